"""Commands that the bot names, as mentions that start the command at a tap."""

import re
from collections.abc import Iterable, Mapping

from bot.referee.words.text import COMMAND_START, MESSAGE_LENGTH

_NAMED = re.compile(
    r"\\.|(?s:```.*?```)|^> .*"  # escapes, blocks and speech stay as they are
    r"|`/(?P<example>[^`]+)`|`[^`]*`"
    rf"|{COMMAND_START}(?P<words>[a-z]+(?: [a-z]+)?)\b(?!/)",
    re.MULTILINE,
)
_LINK = re.compile(r"<(/[a-z ]+):\d+>")


class CommandLinks:
    """Until it has learnt the ids that Discord gave the commands, it changes nothing."""

    def __init__(self, commands: Iterable[str]) -> None:
        self._commands = list(commands)
        self._links: dict[str, str] = {}

    def learn(self, ids: Mapping[str, int]) -> None:
        """A subcommand goes by the id of its group."""
        self._links = {name: f"</{name}:{ids[root]}>" for name in self._commands if (root := name.split()[0]) in ids}

    def linked(self, text: str) -> str:
        """As many as a message has room for. An example stays whole, to be copied, once its command has a mention."""
        room, seen = MESSAGE_LENGTH - len(text), set()

        def link(found: re.Match[str]) -> str:
            nonlocal room
            said = found["example"] or found["words"] or ""
            words = said.split(" ")
            name = next(filter(self._links.__contains__, (" ".join(words[:2]), words[0])), None)
            if name is None:
                return found[0]
            rest = said.removeprefix(name)
            if rest and found["example"]:
                if name in seen:
                    return found[0]
                rest = f" `{rest.strip()}`"
            written = self._links[name] + rest
            if len(written) - len(found[0]) > room:
                return found[0]
            room -= len(written) - len(found[0])
            seen.add(name)
            return written

        return _NAMED.sub(link, text)


def unlinked(text: str) -> str:
    """The words that a reader sees."""
    return _LINK.sub(r"\1", text)
