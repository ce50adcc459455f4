"""Commands that Discord shows as "thinking…" until they are answered, kept so that a kill cannot leave them so.

Each is a file that holds its token. A file can be written before the acknowledgement, which cannot wait for the
database, and a process's death does not undo the write.
"""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import discord

from bot.discord_app.messages import replies

_TOKEN_LASTS = timedelta(minutes=15)
_DONE = "That was done, but Wingover was interrupted before it could answer. Use /status to see where things stand."
_NOT_DONE = "Wingover was interrupted before it could answer. The battle is as it was, so please do that again."


class Unanswered:
    """`applied` says whether an interaction changed a battle. A folder that cannot be written costs only this."""

    def __init__(self, folder: Path, applied: Callable[[int], Awaitable[bool]]) -> None:
        self._folder, self._applied = folder, applied
        self._owed: dict[int, str] = {}
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._owed = {int(file.name): file.read_text("ascii") for file in folder.iterdir() if file.name.isdecimal()}

    async def keep(self, interaction: discord.Interaction, answering: Awaitable[bool]) -> None:
        """Until `answering` says that the reply has got there, or else until it is settled."""
        with suppress(OSError):
            (self._folder / str(interaction.id)).write_text(interaction.token, "ascii")
        answered = False
        try:
            answered = await answering
        finally:
            if answered:
                self._drop(interaction.id)
            else:
                self._owed[interaction.id] = interaction.token

    async def settle(self, client: discord.Client) -> None:
        """Say what became of each that this process or the last could not answer. A failure waits for the next call."""
        for interaction, token in list(self._owed.items()):
            if token and discord.utils.utcnow() - discord.utils.snowflake_time(interaction) < _TOKEN_LASTS:
                text = _DONE if await self._applied(interaction) else _NOT_DONE
                if not await replies.stop_thinking(client, token, text):
                    continue
            self._drop(interaction)

    def _drop(self, interaction: int) -> None:
        self._owed.pop(interaction, None)
        with suppress(OSError):
            (self._folder / str(interaction)).unlink()
