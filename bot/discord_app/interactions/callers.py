"""Discord's objects as the referee's."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import discord

from bot.discord_app.interactions.threads import DiscordThreads
from bot.discord_app.messages.replies import NETWORK_ERRORS
from bot.files import Upload
from bot.referee.declaring.declare import Value
from bot.referee.messages import Caller
from rules.battle.units import Person
from rules.names import quoted
from rules.refusal import Refusal


def caller_of(interaction: discord.Interaction) -> Caller:
    member, server = interaction.user, interaction.guild
    if not (isinstance(member, discord.Member) and server and interaction.channel_id):
        raise ValueError("a caller must be in a server's channel")
    return Caller(
        person=_person(member),
        channel=interaction.channel_id,
        server=server.id,
        interaction=interaction.id,
        held_roles=frozenset(role.id for role in member.roles),
        roles={role.id: role.name for role in server.roles},
        manages_server=interaction.permissions.manage_guild or interaction.permissions.administrator,
        missing_permissions=_missing_permissions(interaction),
        attachment_limit=interaction.filesize_limit,
        channels={each.id: each.name for each in (*server.channels, *server.threads)},
        threads=DiscordThreads(interaction),
    )


async def shut_out(interaction: discord.Interaction) -> bool:
    """A private thread sends the bot commands and lists its permissions, yet takes no post until it is added."""
    thread, held = interaction.channel, interaction.app_permissions
    if not (isinstance(thread, discord.Thread) and thread.is_private() and interaction.client.user):
        return False
    if thread.me or held.manage_threads or held.administrator:
        return False
    try:
        await thread.fetch_member(interaction.client.user.id)  # a thread that was archived is not in the cache
    except (discord.Forbidden, discord.NotFound):
        return True
    except (discord.HTTPException, *NETWORK_ERRORS):
        pass  # a post that is refused after all is kept
    return False


def values_of(options: Iterable[tuple[str, Any]]) -> dict[str, Value]:
    return {name: value_of(given) for name, given in options}


def value_of(given: str | int | discord.Member | discord.User | discord.Attachment) -> Value:
    if isinstance(given, discord.Attachment):
        return Upload(given.filename, given.size, partial(_fetch, given))
    if isinstance(given, str | int):
        return given
    if given.bot:
        raise Refusal("illegal", f"{given.display_name} is a bot, and would never take a turn. Choose a person.")
    return _person(given)


async def _fetch(attachment: discord.Attachment) -> bytes:
    try:
        return await attachment.read()
    except (discord.HTTPException, *NETWORK_ERRORS):
        cause = f"Discord did not hand over {quoted(attachment.filename)}, so nothing was changed. Attach it again."
        raise Refusal("not_found", cause) from None


def _person(user: discord.Member | discord.User) -> Person:
    return Person(user.id, user.display_name)


def _missing_permissions(interaction: discord.Interaction) -> tuple[str, ...]:
    """A reply needs none of these, so without the check a battle would start and never be able to post."""
    held, channel = interaction.app_permissions, interaction.channel
    if held.administrator:
        return ()
    needed = {"View Channel": held.view_channel}
    if isinstance(channel, discord.Thread):
        needed["Send Messages in Threads"] = held.send_messages_in_threads
        needed["Manage Threads (or unlock this thread)"] = held.manage_threads or not channel.locked
    else:
        needed["Send Messages"] = held.send_messages
    needed["Attach Files"] = held.attach_files
    return tuple(name for name, has in needed.items() if not has)
