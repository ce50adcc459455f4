"""Markdown in which users' words stay words."""

import re
from collections.abc import Iterator
from datetime import datetime

from rules.battle.units import Person

MESSAGE_LENGTH = 2000
FORGOTTEN = "a former player"  # in place of the name of someone who asked to be

_ZERO_WIDTH = "\u200b"
# To Discord, only ASCII makes a word, so an underscore beside any other letter can start italics.
_MARKUP = re.compile(r"[\\*~|`\[\]<]|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])|^\s*(?:[>#]|-(?=[ #]))", re.MULTILINE)
_LIST_NUMBER = re.compile(r"^(\s*\d+)\.(?= )", re.MULTILINE)
_LIVE = re.compile(r"@(?=everyone|here|[!&]?\d)|:(?=//)|discord(?=\.gg|(?:app)?\.com/invite)", re.IGNORECASE)
COMMAND_START = r"(?<![^\s(])/(?=[a-z]{2})"
_COMMAND = re.compile(COMMAND_START)
_QUOTED_OR_COMMAND = re.compile(r"(“[^”]*”)|(?<![^\s(])\\(?=/)")
_ONLY_WORDS = re.compile(r"[a-zA-Z][a-zA-Z0-9 ,-]*\.?")  # as most texts are, with nothing in them to escape
_FENCE = "```"
NAMED = re.compile(r"(?<!\\)<@(?P<id>\d+)\|(?P<name>[^>]*)>")
EMOJI = re.compile(r"<a?(?P<emoji>:\w{1,32}:)\d{1,20}>")
_DRAWN = re.compile(
    rf"\\(?P<escaped>.)|`(?P<code>[^`]+)`|{EMOJI.pattern}|(?P<channel><#\d+>)|<t:\d+(?::\w)?>|\*|~~|__|\|\||^> "
)
_QUOTE = "> "
_FORGOTTEN_FIRST = re.compile(rf"(^[^\w\n>*]*|[.!?] ){FORGOTTEN}", re.MULTILINE)


def plain(text: str) -> str:
    """Text that shows as it is: it cannot format, link or mention."""
    if _ONLY_WORDS.fullmatch(text):
        return text
    escaped = _MARKUP.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text)
    escaped = _COMMAND.sub(r"\\/", _LIST_NUMBER.sub(r"\1\\.", escaped))
    return _LIVE.sub(lambda found: found[0] + _ZERO_WIDTH, escaped)


def prose(text: str) -> str:
    """The bot's own sentences: as `plain`, but a command that they name, outside quotation marks, may be linked."""
    return _QUOTED_OR_COMMAND.sub(r"\1", plain(text))


def bold(text: str) -> str:
    return f"**{plain(text)}**"


def code(text: str) -> str:
    """An order or command to copy. A backtick in it becomes the apostrophe that names treat as the same."""
    return "`" + _LIVE.sub(lambda found: found[0] + _ZERO_WIDTH, text.replace("`", "'")) + "`"


def mention(person: Person) -> str:
    return f"<@{person.id}>"


def named(person: Person) -> str:
    """A person in a stored line. It is shown as their name, and keeps their id so that they can be forgotten."""
    return f"<@{person.id}|{plain(person.name.replace('>', '›'))}>"


def with_names(text: str) -> str:
    return with_capitals(NAMED.sub(r"\g<name>", text))


def with_capitals(text: str) -> str:
    """`FORGOTTEN` is no name, so it takes a capital where it begins a sentence."""
    return _FORGOTTEN_FIRST.sub(rf"\1{FORGOTTEN.capitalize()}", text) if FORGOTTEN in text else text


def bare(line: str) -> str:
    """A stored line for a label, where Discord draws neither Markdown nor codes."""

    def drawn(found: re.Match[str]) -> str:
        return found["escaped"] or found["code"] or found["emoji"] or ("#channel" if found["channel"] else "")

    return _DRAWN.sub(drawn, with_names(line)).replace(_ZERO_WIDTH, "")


def when(moment: datetime, style: str = "R") -> str:
    """A Discord timestamp, which each reader sees in their own time zone."""
    return f"<t:{int(moment.timestamp())}:{style}>"


def pages(text: str, length: int = MESSAGE_LENGTH) -> list[str]:
    """The text as messages that each fit, split between lines where it can be. A code block is closed and reopened."""
    if len(text) <= length:
        return [text]
    room = length - 2 * len(f"{_FENCE}\n")
    done: list[str] = []
    page = ""
    for line in (part for whole in text.split("\n") for part in _wrapped(whole, room)):
        if page and len(page) + len(line) > room:
            fenced = page.count(_FENCE) % 2
            done.append((page + _FENCE * fenced).strip("\n"))
            page = f"{_FENCE}\n" * fenced
        page += line + "\n"
    return [each for each in [*done, page.strip("\n")] if each.strip()]


def _wrapped(line: str, room: int) -> Iterator[str]:
    """Every part of a quotation is quoted, so that none can pass for the bot's own words."""
    quote = _QUOTE * line.startswith(_QUOTE)
    while len(line) > room:
        cut = line.rfind(" ", len(quote) + 1, room)
        if cut < 0:
            cut = len(line[:room].rstrip("\\")) or room  # an escape stays with its character
        yield line[:cut]
        line = quote + line[cut:].lstrip(" ")
    yield line
