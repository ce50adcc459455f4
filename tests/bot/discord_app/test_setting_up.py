import io

import discord
import pytest
from PIL import Image

from bot.referee.documents import BATTLE
from storage.errors import DiskFull
from tests.bot.discord_app.club import duel, labels, said


async def battle_in(club, channel):
    stored = await club.host.store.battles.newest(channel.id)
    return stored and BATTLE.read(stored.state)


def picture():
    Image.new("RGB", (400, 200), "olive").save(data := io.BytesIO(), "PNG")
    return data.getvalue()


async def test_from_nothing_to_a_battle_with_two_players_by_taps_on_one_message(club):
    panel = (await club.slash("gm", "battle new")).response
    first = panel.id

    async def tap(*taps):
        nonlocal panel
        for label in taps:
            on_a_button = any(part.get("label") == label for row in panel.components for part in row["components"])
            result = await (club.press if on_a_button else club.pick)("gm", panel, label)
            panel = panel if result.modal else result.response
        return result

    await tap("D&D 5e", "Map")
    panel = (await club.fill_in("gm", await tap("Upload a map"), file=("cave.png", picture()), size="20x10")).response
    panel = (await club.fill_in("gm", await tap("Back", "Add heroes", "Dwarf", "West"), name="Brann")).response
    form = await tap("Add heroes", "Elf", "North-west")
    await club.restart()
    panel = (await club.fill_in("gm", form, name="Mira", owner=[club["cy"]])).response
    panel = (await club.fill_in("gm", await tap("Add foes", "Goblin", "East"), count="2", side=["green"])).response
    form = await tap("Goals", "Add a marker", "Middle")
    panel = (await club.fill_in("gm", form, name="Idol", carried=["yes"])).response
    form = await tap("Add a goal", "Catch enemies", "Green", "Whoever carries Idol", "By being near")
    panel = (await club.fill_in("gm", form, catchers="2", busy=["any enemy"])).response
    await tap("Back", "Invite players")
    assert club.picture(panel).width > 500

    (invitation,) = club.posts()
    await club.pick("ann", (await club.press("ann", invitation, "Join")).response, "Brann")
    form = await club.pick("bob", (await club.press("bob", invitation, "Join")).response, "New Halfling")
    assert "You are in" in said(await club.fill_in("bob", form, name="Pip"))
    await tap("Edit units", "Goblin 2")
    panel = (await club.choose("gm", panel, club["dee"])).response
    assert "Brann (ann), Mira (cy) and Pip (bob)" in said(await tap("Back"))
    await tap("Begin")

    battle = await battle_in(club, club.channel)
    assert (panel.id, labels(panel), club.pinged()) == (first, [], ["ann", "bob", "cy"])
    assert (battle.status, battle.board.width, bool(battle.background)) == ("running", 20, True)
    assert [(goal.carrying, goal.catching.catchers, goal.catching.busy) for goal in battle.goals] == [
        (battle.markers[0].id, 2, True)
    ]
    assert [(unit.side, unit.owner.name) for unit in battle.units[2:4]] == [("green", "gm"), ("green", "dee")]


async def test_the_gm_role_is_picked_from_discords_own_menu(club):
    await club.stop_drawing()
    role = club.server.create_role("Referees")
    await club.slash("gm", "battle new", system="zones")
    page = (await club.pick("gm", (await club.slash("gm", "battle set")).response, "GM role")).response
    assert "GM role: **Referees**" in said(await club.choose("gm", page, role))
    assert (await battle_in(club, club.channel)).options.gm_role == role.id


class TestThreads:
    @pytest.fixture(autouse=True)
    async def _no_pictures(self, club):
        await club.stop_drawing()

    async def test_a_battle_being_set_up_moves_to_its_thread(self, club):
        panel = (await club.slash("gm", "battle new", system="cubes", name="Storm")).response
        moved = await club.press("gm", panel, "Use a thread")
        (thread,) = club.channel.threads
        assert (thread.name, await battle_in(club, club.channel), club.pinged()) == ("Storm", None, ["gm"])
        assert f"<#{thread.id}>" in said(moved)
        (post,) = club.posts(thread)
        assert "for the GM" in said(await club.press("ann", post, "Set up"))
        there = labels((await club.press("gm", post, "Set up")).response)
        assert ("Add heroes" in there, "Use a thread" in there) == (True, False)
        assert "no threads of its own" in said(await club.slash("gm", "battle new", thread, system="5e", thread=True))

    async def test_play_offers_a_thread_where_a_battle_is_running(self, club):
        await duel(club)
        offer = (await club.slash("cy", "play")).response
        scenarios = (await club.press("cy", offer, "Start in a new thread")).response
        await club.press("cy", scenarios, "The Masquerade Heist")
        (thread,) = club.channel.threads
        assert (await battle_in(club, thread)).game.host.name == "cy"
        assert len(club.posts(thread)) == 1
        assert (await battle_in(club, club.channel)).system == "cubes"

    @pytest.mark.parametrize(("lacks", "words"), [("bot", "I need Create Public Threads."), ("gm", "not let you")])
    async def test_both_need_the_permission(self, club, lacks, words):
        allowed = discord.Permissions(view_channel=True, send_messages=True, attach_files=True)
        allowed.update(use_application_commands=True, send_messages_in_threads=True)
        backend, server = club.env.backend, club.server.id
        for role in backend.get_guild(server).roles:
            backend.edit_role(server, role, {"permissions": allowed.value})
        if lacks == "bot":
            club.join("gm", club.server.create_role("GMs", permissions=discord.Permissions(create_public_threads=True)))
        assert words in said(await club.slash("gm", "battle new", system="5e", thread=True))
        assert not club.channel.threads

    async def test_a_refused_battle_opens_no_thread_and_a_refused_thread_moves_no_battle(self, club):
        await club.slash("gm", "battle new", system="5e", size="huge", thread=True)
        await club.slash("gm", "battle new", system="5e")
        club.env.inject_error("POST", f"/channels/{club.channel.id}/threads", status=400, code=160006)
        assert "nothing was changed" in said(await club.slash("gm", "battle thread"))
        assert (club.channel.threads, (await battle_in(club, club.channel)).system) == ([], "5e")

    async def test_a_thread_whose_battle_cannot_be_saved_is_put_away(self, club, errors, monkeypatch):
        async def full(change):
            raise DiskFull("full")

        await club.slash("gm", "battle new", system="5e")
        monkeypatch.setattr(club.host.store, "commit", full)
        assert "nothing was changed" in said(await club.slash("gm", "battle thread"))
        errors.clear()
        (thread,) = club.channel.threads
        assert club.env.backend.get_channel(thread.id).thread_metadata.archived
        assert await battle_in(club, club.channel)
