"""Slash commands, their replies and their posts, through simcord."""

import asyncio
import io
import re

import discord
import pytest
from PIL import Image

from bot.discord_app.upkeep.departures import GRACE
from bot.discord_app.upkeep.health import WELL, Pulse
from bot.files import File, Upload
from bot.referee.declaring.declare import COMMANDS
from bot.referee.messages import Button, Reply
from rules.battle.units import Person
from rules.refusal import Refusal
from storage.errors import StorageError
from tests.bot.discord_app.club import duel, labels, said

OPTION_TYPES = {str: 3, int: 4, bool: 5, Person: 6, Upload: 11}


def syncs(club):
    return [request.json for request in club.env.http_requests if request.method == "PUT"]


def answer_with(club, reply):
    async def run(*_):
        if isinstance(reply, Exception):
            raise reply
        return reply

    club.host.referee.run = run


async def test_a_move_is_posted_with_its_map_and_notifies_the_next_player(club):
    await club.slash("gm", "battle new", system="skyship", size="30x30")
    await club.slash("gm", "unit add", name="Thorn", at="M21", altitude="5", preset="clipper", owner=club["ann"])
    await club.slash(
        "gm", "unit add", name="Gull", at="C25", altitude="5", preset="clipper", owner=club["bob"], side="red"
    )
    assert club.posts() == []
    await club.slash("gm", "battle begin")
    assert club.pinged() == ["ann"]

    refused = await club.slash("bob", "move", unit="Thorn", order="to M15")
    assert (len(club.posts()), club.pinged(), "Thorn" in said(refused)) == (1, [], True)

    await club.slash("ann", "move", order="to M15", say="@everyone, follow me!")
    _, post = club.posts()
    assert all(words in post.content for words in ("Thorn", "M15", "follow me"))
    assert club.pinged() == ["bob"]
    assert min(club.picture(post).size) >= 350
    assert "Thorn" in post.attachments[0].description
    assert {"Plan", "Reach", "Hold", "Undo"} <= set(labels(post))


async def test_every_command_and_option_reaches_discord_for_servers_only(club):
    [listed] = syncs(club)
    assert {(tuple(root["contexts"]), tuple(root["integration_types"])) for root in listed} == {((0,), (0,))}
    leaves = {root["name"]: root for root in listed if not any(each["type"] == 1 for each in root["options"])}
    leaves |= {
        f"{root['name']} {each['name']}": each for root in listed for each in root["options"] if each["type"] == 1
    }
    assert leaves.keys() == COMMANDS.keys()
    for name, command in COMMANDS.items():
        assert leaves[name]["description"] == command.help, "help that is too long for Discord"
        assert {
            each["name"]: (
                each["type"],
                each["required"],
                each["description"],
                tuple(choice["value"] for choice in each.get("choices", [])),
                each.get("autocomplete", False),
            )
            for each in leaves[name]["options"]
        } == {
            each.name: (
                OPTION_TYPES[each.kind],
                each.required,
                each.about.help,
                each.about.choices,
                bool(each.about.suggest),
            )
            for each in command.options.values()
        }


async def test_commands_are_synced_only_when_they_have_changed(club, monkeypatch):
    await club.restart()
    assert len(syncs(club)) == 1
    monkeypatch.delitem(COMMANDS, list(COMMANDS)[-1])  # the last, so that putting it back keeps their order
    await club.restart()
    assert len(syncs(club)) == 2


async def test_a_command_from_before_an_upgrade_is_explained(club):
    club.env.bot.tree.remove_command("roll")
    assert "changed" in said(await club.slash("ann", "roll", dice="2d6"))
    assert [type(error) for error in club.env.errors] == [discord.app_commands.CommandNotFound]


async def test_autocomplete_sees_the_other_options_and_either_half_of_a_choice_is_accepted(club):
    await duel(club, turns="free")
    assert [each["value"] for each in await club.suggest("gm", "gm place", "unit", "im")] == ["Imp"]
    first, *_ = await club.suggest("gm", "move", "order", "n 2", unit="Imp")
    assert "P8" in first["name"]
    for sent, cell in (first["name"], "P8"), (first["value"], "P6"):
        await club.slash("bob", "move", order=sent)
        assert cell in club.posts()[-1].content
    assert await club.suggest("gm", "unit add", "preset", "haw", owner=club["ann"])


async def test_an_upload_is_fetched_and_a_download_attached(club):
    red = io.BytesIO()
    Image.new("RGB", (400, 400), (200, 0, 0)).save(red, "PNG")
    await duel(club)
    await club.slash("gm", "battle background", file=("cave.png", red.getvalue()))
    exported = (await club.slash("gm", "battle export")).response
    there = club.server.create_text_channel("elsewhere")
    await club.slash("gm", "battle import", there, file=(exported.attachments[0].filename, club.download(exported)))
    picture = club.picture((await club.slash("ann", "map", there)).response).convert("RGB")
    r, g, b = picture.resize((1, 1), Image.Resampling.BOX).getpixel((0, 0))
    assert r > 1.5 * max(g, b)


async def test_an_upload_that_discord_does_not_hand_over_is_asked_for_again(club, monkeypatch):
    async def dropped(_):
        raise ConnectionResetError

    monkeypatch.setattr(discord.Attachment, "read", dropped)
    assert "Attach it again" in said(await club.slash("gm", "battle import", file=("fight.zip", b"PK")))


async def test_a_bot_is_given_no_unit(club):
    await club.slash("gm", "battle new", system="cubes")
    robot = club.server.add_member(club.env.create_user("Dice Bot", bot=True))
    assert "is a bot" in said(await club.slash("gm", "unit add", name="Orc", at="B2", preset="person", owner=robot))
    assert "Orc" not in said(await club.slash("gm", "status"))


async def test_a_gm_role_and_manage_server_come_from_discord(club):
    await duel(club)
    keepers = club.server.create_role("Keepers")
    mods = club.server.create_role("Mods", permissions=discord.Permissions(manage_guild=True))
    club.join("kim", keepers)
    club.join("mod", mods)
    await club.slash("gm", "battle set", option="gm_role", value="keepers")
    assert "Only" in said(await club.slash("mod", "gm place", unit="Imp", at="A1"))
    await club.slash("kim", "gm place", unit="Imp", at="A2")
    assert "A2" in club.posts()[-1].content
    await club.slash("mod", "battle end")
    assert "ended" in said(await club.slash("ann", "hold"))


async def test_a_new_battle_names_the_permissions_that_the_bot_lacks(club):
    denied = discord.PermissionOverwrite(send_messages=False, attach_files=False)
    channel = club.server.create_text_channel("quiet", overwrites={club.env.bot.user: denied})
    text = said(await club.slash("gm", "battle new", channel, system="cubes"))
    assert ["Send Messages" in text, "Attach Files" in text, "View Channel" in text] == [True, True, False]


async def test_a_thread_has_its_own_battle_and_needs_its_own_permission(club):
    async def thread_in(channel):
        await club.env.settle()
        await club.env.bot.get_channel(channel.id).create_thread(name="fight", type=discord.ChannelType.public_thread)
        return channel.threads[0]

    thread = await thread_in(club.channel)
    await duel(club)
    await duel(club, thread)
    await club.slash("ann", "move", thread, order="n 2")
    assert "B8" in club.posts(thread)[-1].content
    assert "B10" in said(await club.slash("ann", "unit show"))

    denied = discord.PermissionOverwrite(send_messages_in_threads=False)
    mute = await thread_in(club.server.create_text_channel("mute", overwrites={club.env.bot.user: denied}))
    assert "Send Messages in Threads" in said(await club.slash("gm", "battle new", mute, system="cubes"))


async def test_a_long_reply_is_split_with_its_picture_and_buttons_last(club):
    lines = [f"line {number} " + "x" * 90 for number in range(50)]
    answer_with(club, Reply("\n".join(lines), File("map.png", b"png", "A map"), buttons=((Button("Go", "go"),),)))
    result = await club.slash("ann", "status")
    assert said(result).split("\n") == lines
    assert [(len(each.attachments), labels(each)) for each in (result.response, *result.followups)] == [
        (0, []),
        (0, []),
        (1, ["Go"]),
    ]


async def test_a_very_long_reply_is_attached_whole(club):
    text = "\n".join(f"竜 {number} " + "x" * 90 for number in range(200))
    answer_with(club, Reply(text))
    result = await club.slash("ann", "status")
    assert (result.followups, club.download(result.response).decode()) == ([], text)


async def test_a_reply_whose_file_is_refused_keeps_its_words(club):
    answer_with(club, Reply("w" * 2000, File("map.png", b"png", "A map")))
    club.env.inject_error("PATCH", "/webhooks/*", status=413, code=40005)
    result = await club.slash("ann", "map")
    assert "w" * 2000 in said(result).replace("\n", "")
    assert "would not take the file" in said(result)


async def test_a_fault_shows_an_id_that_is_in_the_log(club, errors):
    answer_with(club, RuntimeError("f4 r"))
    [error_id] = re.findall(r"\b[0-9a-f]{8}\b", said(await club.slash("ann", "status")))
    logged = errors.pop().getMessage()
    assert (error_id in logged, "f4 r" in logged) == (True, False)


async def test_a_command_that_discord_has_given_up_on_is_not_applied(club):
    await duel(club)
    club.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await club["ann"].slash(club.channel, "move", order="n 2")
    assert "B10" in said(await club.slash("ann", "unit show"))


@pytest.mark.parametrize(
    ("status", "code", "mend"),
    [(403, 50013, "Send Messages"), (403, 50001, "View Channel"), (403, 160005, "Unlock"), (404, 10003, "deleted")],
)
async def test_a_refusing_channel_stops_the_retries_and_its_gm_is_told_what_to_mend(club, status, code, mend):
    other = club.server.create_text_channel("other")
    await duel(club)
    club.env.inject_error("POST", f"/channels/{club.channel.id}/messages", status=status, code=code, times=None)
    await club.slash("ann", "move", order="n 2")
    tried = len(club.env.http_requests)
    await club.wait(days=2)
    assert len(club.env.http_requests) == tried

    await duel(club, other)
    assert len(club.posts(other)) == 1
    assert mend in said(await club.slash("gm", "status", other))

    club.env.backend.faults.clear()
    assert mend in said(await club.slash("gm", "status"))
    assert ["B8" in post.content for post in club.posts()] == [False, True]
    assert mend not in said(await club.slash("gm", "status"))


async def test_without_attach_files_the_words_and_the_ping_still_arrive(club):
    await duel(club)
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=50013)
    await club.slash("ann", "move", order="n 2")
    post = club.posts()[-1]
    assert (post.attachments, "B8" in post.content, "Attach Files" in post.content) == ([], True, True)
    assert club["bob"].mention in post.content


async def test_a_map_that_cannot_be_drawn_loses_neither_words_nor_ping(club, errors, monkeypatch):
    await duel(club)
    monkeypatch.setattr("bot.scenes.pictures.stage", lambda *_, **__: 1 / 0)
    await club.slash("ann", "move", order="n 2")
    assert ("B8" in club.posts()[-1].content, club.pinged()) == (True, ["ann", "bob"])
    assert "ZeroDivisionError" in errors[0].getMessage()
    errors.clear()


async def test_a_late_post_whose_answer_was_lost_is_known_despite_its_new_deadline(club, monkeypatch):
    await duel(club)
    await club.slash("gm", "battle set", option="deadline", value="24h")

    async def unsaved(*_):
        raise StorageError("gone")

    with monkeypatch.context() as patch:
        patch.setattr(club.host.store.outbox, "done", unsaved)
        await club.slash("ann", "move", order="n 2")
    await club.restart(hours=6)
    assert [("<t:" in post.content) for post in club.posts() if "B8" in post.content] == [True]
    assert await club.host.store.outbox.backlog() == (0, None)


async def test_a_database_outage_shows_in_the_health_check_and_is_logged_once(club, errors, monkeypatch):
    async def away(*_):
        raise StorageError("The database does not answer.")

    pulse = Pulse(club.host.settings)
    with monkeypatch.context() as patch:
        patch.setattr(club.host.store.battles, "claim_due", away)
        for _ in range(3):
            await club.wait()
        assert "does not answer" in pulse.read()
    assert "does not answer" in errors.pop().getMessage()
    for _ in range(2):
        await club.wait()
    assert pulse.read() == WELL


async def test_closed_dms_cost_one_try_and_not_the_ping(club):
    await club.slash("ann", "my settings", dm=True)
    club.env.inject_error("POST", f"/channels/{club['ann'].user.dm_channel.id}/messages", status=403, code=50007)
    await duel(club)
    await club.wait(hours=1)
    assert (len(club.posts()), club["ann"].user.dm_channel.history()) == (1, [])
    assert await club.host.store.outbox.backlog() == (0, None)


async def test_a_dm_that_discord_finds_too_hasty_goes_later(club):
    await club.slash("ann", "my settings", dm=True)
    club.env.inject_error("POST", "/users/@me/channels", status=400, code=40003)
    await duel(club)
    await club.wait(minutes=1)
    [dm] = club["ann"].user.dm_channel.history()
    assert club.channel.mention in dm.content


async def test_one_table_is_answered_while_another_waits_for_a_heavy_search(club):
    other = club.server.create_text_channel("other")
    await duel(club, other)
    await club.slash("gm", "battle new", system="vehicles", size="100x100")
    await club.slash(
        "gm", "unit add", name="Roc", at="AX50", altitude="500", stats="mode=fly speed=200 maneuver=average"
    )
    searching, finish = asyncio.Event(), asyncio.Event()

    async def slow_worker(function, *arguments):
        searching.set()
        await club.env.external_wait(finish.wait(), reason="a worker process")
        raise Refusal("limit", "The search is over.")

    club.host.workers = slow_worker
    heavy = await club["gm"].slash(club.channel, "reach")
    assert (searching.is_set(), heavy.acknowledged, heavy.response.flags.loading) == (True, True, True)
    await club.slash("ann", "move", other, order="n 2")
    assert "B8" in club.posts(other)[-1].content
    finish.set()
    await club.env.settle()
    assert "The search is over." in heavy.response.content


async def test_a_server_left_while_offline_is_erased_after_the_grace(club):
    await duel(club)
    del club.env.backend.guilds[club.server.id]
    await club.restart()
    assert await club.host.store.erase.servers() == {club.server.id}
    await club.restart(days=GRACE.days)
    assert await club.host.store.erase.servers() == set()
