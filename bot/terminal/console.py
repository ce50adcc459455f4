"""What the prompt adds for someone with no script: buttons by number, and a seat in `/play` as “you”."""

import re
import shutil
from pathlib import Path

import click

from bot.referee.documents import BATTLE
from bot.terminal import ids
from bot.terminal.script import GM
from bot.terminal.session import Response, Session
from rules.battle.state import Battle
from rules.names import fold

YOU = "you"

_NUMBER = re.compile(r"(?:@(?P<name>[^/!]+?)\s+)?(?P<number>[0-9]{1,3})\.?")
_OWN_NUMBER = re.compile(r"^\d+\. ")
_PLAY = re.compile(r"/\s*play\b", re.IGNORECASE)
_GMS_OWN = re.compile(r"/\s*battle\s+(?:new|import|bring)\b", re.IGNORECASE)


class Console:
    """The numbers are of the buttons that the last speaker can press."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._speaker = GM

    async def battle(self) -> Battle | None:
        stored = await self._session.store.battles.newest(self._session.channel)
        return BATTLE.read(stored.state) if stored else None

    async def default_speaker(self) -> str:
        """The host, at a `/play` table."""
        battle = await self.battle()
        return battle.game.host.name if battle and battle.game else GM

    async def play(self, typed: str) -> Response:
        outcome = await self._session.play(await self._spelled_out(typed), Path())
        if not outcome.reply.refusal or typed.lstrip().startswith(("@", "/", "!")):
            self._speaker = outcome.speaker.name
        return outcome

    async def _spelled_out(self, typed: str) -> str:
        """The line as a script would have it."""
        line = typed.strip()
        if found := _NUMBER.fullmatch(line):
            self._speaker = found["name"] or self._speaker
            labels, number = self._labels(), int(found["number"])
            return f"@{self._speaker} !press {labels[number - 1] if 0 < number <= len(labels) else number}"
        if line.startswith("@"):
            return line
        if not line.startswith(("/", "!")):  # a button's label will do too
            return f"@{self._speaker} !press {line}" if fold(line) in map(fold, self._labels()) else line
        speaker = YOU if _PLAY.match(line) else GM if _GMS_OWN.match(line) else await self.default_speaker()
        return f"@{speaker} {line}"

    def _labels(self) -> list[str]:
        return self._session.screen.at_hand(self._session.channel, ids.person(self._speaker).id)

    def buttons(self) -> str:
        """As many to a line as fit. A move that is numbered on the map has that number, and a line to itself."""
        width, lines, full = min(shutil.get_terminal_size().columns - 2, 115), list[str](), True
        for number, label in enumerate(self._labels(), 1):
            entry, alone = f"  [{number}] {_OWN_NUMBER.sub('', label)}", bool(_OWN_NUMBER.match(label))
            if full or alone or len(lines[-1] + entry) > width:
                lines.append("")
            lines[-1], full = lines[-1] + entry, alone
        return click.style("\n".join(lines), fg="cyan") if lines else ""
