"""Channels that refuse the bot's posts, and what it asks for so that they do not."""

import discord
import pytest
from simcord.builders import ChannelHandle

from bot.discord_app.invite import PERMISSIONS
from tests.bot.discord_app.club import duel, said


@pytest.fixture
async def thread(club):
    """A private thread of the three players. The bot has only what its invite asks for."""
    backend = club.env.backend
    for role in backend.get_guild(club.server.id).members[backend.bot_user.id].role_ids:
        backend.edit_role(club.server.id, role, {"permissions": PERMISSIONS.value})
    made = backend.create_thread(club.channel.id, "lair", club["gm"].id, type=discord.ChannelType.private_thread.value)
    for name in "ann", "bob":
        backend.add_thread_member(made.id, club[name].id)
    await club.env.settle()
    return ChannelHandle(club.env, club.server, made)


async def let_in(club, thread):
    club.env.backend.add_thread_member(thread.id, club.env.backend.bot_user.id)
    await club.wait()


def refuse_one_post(club, code):
    club.env.inject_error("POST", "/channels/*/messages", status=403, code=code)


async def test_a_private_thread_asks_for_the_bot_before_a_battle_or_a_roll(club, thread):
    for command, options in ("battle new", {"system": "cubes"}), ("roll", {"dice": "d20"}):
        text = said(await club.slash("gm", command, thread, **options))
        assert ("@mention me" in text, "rolls" in text) == (True, False)
    assert await club.host.store.battles.newest(thread.id) is None

    await let_in(club, thread)
    await duel(club, thread)
    assert (len(club.posts(thread)), club.pinged()) == (1, ["ann"])


async def test_held_posts_arrive_as_soon_as_the_bot_is_added(club, thread):
    await let_in(club, thread)
    await duel(club, thread, begin=False)
    club.env.backend.remove_thread_member(thread.id, club.env.backend.bot_user.id)
    await club.env.settle()
    refuse_one_post(club, 50001)
    assert "@mention me" in said(await club.slash("gm", "battle begin", thread))
    await club.wait(hours=1)
    assert club.posts(thread) == []

    await let_in(club, thread)
    assert len(club.posts(thread)) == 1


async def test_one_refused_roll_does_not_silence_a_channel_with_no_battle(club):
    refuse_one_post(club, 50001)
    await club.slash("ann", "roll", dice="d20", reason="first")
    assert club.posts() == []
    assert "did not get through" in said(await club.slash("bob", "roll", dice="d20", reason="second"))
    assert [("first" in post.content, "second" in post.content) for post in club.posts()] == [
        (True, False),
        (False, True),
    ]


async def test_held_posts_arrive_when_a_role_is_mended(club):
    refuse_one_post(club, 50013)
    await club.slash("ann", "roll", dice="d20")
    assert club.posts() == []
    club.env.backend.edit_role(club.server.id, club.server.id, {"permissions": PERMISSIONS.value})
    await club.wait()
    assert len(club.posts()) == 1


def test_the_invite_asks_only_for_what_is_used():
    assert {name for name, asked in PERMISSIONS if asked} == {
        "read_messages",
        "send_messages",
        "send_messages_in_threads",
        "create_public_threads",
        "attach_files",
        "read_message_history",
    }
