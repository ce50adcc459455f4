"""Opening a public thread under the channel of an interaction."""

import logging
from contextlib import suppress
from typing import Final

import discord

from bot.discord_app.messages.replies import NETWORK_ERRORS
from rules.names import listed
from rules.refusal import Refusal

log = logging.getLogger(__name__)

_WEEK: Final = 10080  # minutes of quiet before Discord hides it: the longest


class DiscordThreads:
    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._thread: discord.Thread | None = None

    @property
    def has_room(self) -> bool:
        return isinstance(self._interaction.channel, discord.TextChannel)

    def require_permission(self) -> None:
        """Nobody gets a thread through the bot that they could not open themselves."""
        own, held = self._interaction.permissions, self._interaction.app_permissions
        if not (own.administrator or (own.create_public_threads and own.send_messages_in_threads)):
            raise Refusal("forbidden", "This server does not let you open threads here. Ask a moderator for one.")
        needed = {
            "View Channel": held.view_channel,
            "Create Public Threads": held.create_public_threads,
            "Send Messages in Threads": held.send_messages_in_threads,
            "Attach Files": held.attach_files,
        }
        if not held.administrator and (lacking := [name for name, has in needed.items() if not has]):
            raise Refusal(
                "forbidden",
                f"To open a thread here I need {listed(lacking)}. A moderator can give my role that in Server "
                "Settings, Roles. Or open a thread yourself, and start the battle there.",
            )

    async def open(self, name: str) -> int:
        channel = self._interaction.channel
        assert isinstance(channel, discord.TextChannel)
        kind = discord.ChannelType.news_thread if channel.is_news() else discord.ChannelType.public_thread
        try:
            self._thread = self._thread or await channel.create_thread(
                name=name, type=kind, auto_archive_duration=_WEEK
            )
        except (discord.HTTPException, *NETWORK_ERRORS) as error:
            log.warning("No thread for interaction %d: %s", self._interaction.id, type(error).__name__)
            said = f" It said: {error.text}." if isinstance(error, discord.HTTPException) and error.code else ""
            raise Refusal(
                "illegal",
                f"Discord would not open the thread, so nothing was changed.{said} Try again, or open one yourself.",
            ) from None
        return self._thread.id

    async def close(self) -> None:
        """Whoever opened a thread may archive it, but deleting it takes Manage Threads."""
        if self._thread:
            with suppress(discord.HTTPException, *NETWORK_ERRORS):
                await self._thread.edit(archived=True)
