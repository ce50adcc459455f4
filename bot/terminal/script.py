"""Reading one line of a script: a command as Discord displays it, or a `!` direction."""

import asyncio
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import pytimeparse2
from rapidfuzz import fuzz, process

from bot.files import Upload
from bot.referee.declaring.declare import COMMANDS, GROUPS, Command, Option, Value
from bot.referee.messages import Answer, Form
from bot.terminal import ids
from rules.battle.units import Person
from rules.names import fold, listed, quoted
from rules.refusal import Refusal

GM = "gm"
LONGEST_WAIT = timedelta(days=3650)

_SPEAKER = re.compile(r"(@.*?)\s+(?=[/!])")
_LIKE_AN_OPTION = re.compile(r"([^\W\d]{2,}):")
_WHOLE_NUMBER = re.compile(r"[+-]?[0-9]{1,15}")  # Discord's own are below 2 ** 53
_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


@dataclass(frozen=True)
class Typed:
    name: str
    values: dict[str, Value]


@dataclass(frozen=True)
class Press:
    label: str


@dataclass(frozen=True)
class FillIn:
    answer: str


@dataclass(frozen=True)
class FixDice:
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Wait:
    time: timedelta


@dataclass(frozen=True)
class GoTo:
    channel: str


Action = Typed | Press | FillIn | FixDice | Wait | GoTo


def is_comment(line: str) -> bool:
    """Blank lines count."""
    return line.lstrip()[:1] in ("", "#")


def read_line(line: str, folder: Path) -> tuple[Person, Action]:
    """Who does what. Attachments are looked for in `folder`."""
    speaker, rest = split_speaker(line.strip())
    if rest.startswith("/"):
        command, options = split_command(rest)
        return speaker, Typed(command.name, _values(command, options, folder))
    if rest.startswith("!"):
        word, argument = [*rest[1:].split(maxsplit=1), "", ""][:2]
        if reader := DIRECTIONS.get(fold(word)):
            return speaker, reader(argument)
    directions = listed((f"!{word}" for word in DIRECTIONS), "or")
    raise Refusal("unreadable", f"{quoted(line)} is not a command. Start with /, as in /help, or with {directions}.")


def split_speaker(line: str) -> tuple[Person, str]:
    found = _SPEAKER.match(line)
    return (ids.person(found[1]), line[found.end() :]) if found else (ids.person(GM), line)


def split_command(text: str) -> tuple[Command, str]:
    """The command that `/text` names, and the text of its options."""
    length = 2 if fold([*text[1:].split(), ""][0]) in GROUPS else 1
    words = text[1:].split(maxsplit=length)
    name = fold(" ".join(words[:length]))
    if name in COMMANDS:
        return COMMANDS[name], "".join(words[length:])
    alike = process.extract(name, list(COMMANDS), scorer=fuzz.ratio, score_cutoff=60, limit=1)
    near = [each for each in COMMANDS if name and each.startswith(name)] or [each for each, *_ in alike]
    hint = f"Did you mean {listed((f'/{each}' for each in near), 'or')}?" if near else "/help lists them."
    raise Refusal("unreadable", f"There is no command {quoted('/' + name)}. {hint}")


def split_options(command: Command, text: str) -> Iterator[tuple[Option, str]]:
    """A value runs up to the next option name of the command. The first option's name may be left out."""
    unnamed, *parts = _by_names(command.options, text)
    if unnamed.strip():
        first = next(iter(command.options.values()), None)
        if first is None or _LIKE_AN_OPTION.match(unnamed):
            takes = listed(f"{name}:" for name in command.options) or "no options"
            raise Refusal("unreadable", f"{quoted(unnamed)} is not an option. /{command.name} takes {takes}")
        yield first, unnamed
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        yield command.options[name.lower()], value


def _values(command: Command, text: str, folder: Path) -> dict[str, Value]:
    typed: dict[str, str] = {}
    for option, value in split_options(command, text):
        if option.name in typed:
            twice = f"as {quoted(typed[option.name])} and as {quoted(value)}"
            raise Refusal("unreadable", f"The option {option.name} is given twice: {twice}.")
        typed[option.name] = value.strip()
    return {name: _value(command.options[name], value, folder) for name, value in typed.items() if value}


def read_form(form: Form, text: str, folder: Path) -> list[Answer]:
    """A form of several blanks is answered as a command's options are given, and the first needs no name."""
    names = [blank.name for blank in form.blanks]
    unnamed, *parts = _by_names(names, text) if names[1:] else [text]
    if names[1:] and _LIKE_AN_OPTION.match(unnamed):
        raise Refusal("unreadable", f"{quoted(unnamed)} is not on this form. It has {listed(f'{n}:' for n in names)}")
    given = [*([(names[0], unnamed)] if unnamed.strip() else []), *zip(parts[::2], parts[1::2], strict=True)]
    typed = {name.lower(): value.strip() for name, value in given}
    if len(typed) < len(given):
        raise Refusal("unreadable", "That answers one question twice.")
    return [_answer(blank.kind, typed.get(blank.name, ""), folder) for blank in form.blanks]


def _answer(kind: str, text: str, folder: Path) -> Answer:
    if text and kind == "person":
        return ids.person(text)
    return _upload(folder, text) if text and kind == "file" else text


def _by_names(names: Iterable[str], text: str) -> list[str]:
    """What comes before any `name:`, and then each name and its value."""
    return re.split(rf"(?<!\S)((?a:{'|'.join(names) or '(?!)'}))\s*:", text, flags=re.IGNORECASE)


def _value(option: Option, text: str, folder: Path) -> Value:
    if option.kind is int:
        return _whole_number(text, option.name)
    if option.kind is bool:
        if fold(text) not in _TRUTH:
            raise Refusal("unreadable", f"{option.name} is true or false, not {quoted(text)}.")
        return _TRUTH[fold(text)]
    if option.kind is Person:
        return ids.person(text)
    return _upload(folder, text) if option.kind is Upload else text


def _whole_number(text: str, what: str) -> int:
    if not _WHOLE_NUMBER.fullmatch(fold(text)):
        raise Refusal("unreadable", f"{what} is a whole number of at most 15 digits, not {quoted(text)}.")
    return int(fold(text))


def _upload(folder: Path, text: str) -> Upload:
    try:
        path = folder / Path(text.strip("\"'“”‘’")).expanduser()
        if path.is_file():
            path.open("rb").close()
            return Upload(path.name, path.stat().st_size, lambda: asyncio.to_thread(path.read_bytes))
        cause = "there is no such file"
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
    raise Refusal("not_found", f"{quoted(text)} cannot be attached from {folder.absolute()}: {cause}.")


def _dice(text: str) -> FixDice:
    faces = tuple(_whole_number(face, "A die's face") for face in text.replace(",", " ").split())
    if not faces or min(faces) < 1:
        raise Refusal("unreadable", "!dice takes the faces to roll next, each 1 or more, as in !dice 3 4.")
    return FixDice(faces)


def _wait(text: str) -> Wait:
    # A bare number could be hours or seconds, and 1:30 is no better.
    seconds = pytimeparse2.parse(fold(text)) if any(map(str.isalpha, text)) else None
    if seconds is None or not seconds >= 0:
        raise Refusal("unreadable", f"{quoted(text)} is not a length of time. Write it like 90m, 25h or 1d 12h.")
    if seconds > LONGEST_WAIT.total_seconds():
        raise Refusal("limit", f"A wait may last {LONGEST_WAIT.days} days.")
    return Wait(timedelta(seconds=seconds))


DIRECTIONS: dict[str, Callable[[str], Action]] = {
    "press": Press,
    "type": FillIn,
    "dice": _dice,
    "wait": _wait,
    "channel": GoTo,
}
