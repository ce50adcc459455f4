"""A command is declared once, as its handler's signature. Slash commands, scripts and help derive from it."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from hashlib import sha256
from types import NoneType
from typing import Any, TypeVar, get_args

from bot.files import Upload
from bot.referee.declaring.asking import Suggester
from bot.referee.messages import Reply
from rules.battle.units import Person

Value = str | int | bool | Person | Upload
Handler = Callable[..., Awaitable[Reply]]
H = TypeVar("H", bound=Handler)

GROUPS = {
    "battle": "Start, set up and end this channel's battle",
    "unit": "Add, change and look at units",
    "area": "Leave spells, clouds and auras on the map",
    "aspect": "Put aspects on zones and units, and take them off",
    "zone": "Draw the map of a zones battle",
    "wall": "Draw thin walls, doors and windows",
    "fog": "Show and hide parts of the map",
    "marker": "Put named places and things on the map",
    "goal": "Say how each side wins, or read it",
    "gm": "The GM's overrides",
    "my": "Your absence, reminders, turns and data",
}


class Who(Enum):
    """Who may use a command. A handler adds finer checks, such as who owns a unit."""

    ANYONE = "anyone"
    GM = "the GM"
    GM_OR_MANAGER = "the GM, or a member with Manage Server"


class Needs(Enum):
    """What must be in the channel first."""

    NOTHING = "nothing"
    ANY_BATTLE = "a battle, even one that has ended"
    BATTLE = "a battle that has not ended"


@dataclass(frozen=True)
class About:
    """Describes an option, inside `Annotated`. `choices` are a closed list; `suggest` feeds autocomplete.

    A `spoken` option keeps its mentions and emoji, for `speech.shown`. A number's `bounds` let Discord refuse it as
    it is typed; its handler still checks it, for scripts and buttons.
    """

    help: str
    suggest: Suggester | None = None
    choices: tuple[str, ...] = ()
    spoken: bool = False
    bounds: tuple[int, int | None] | None = None


@dataclass(frozen=True)
class Option:
    name: str
    parameter: str
    kind: type[Value]
    required: bool
    about: About


@dataclass(frozen=True)
class Command:
    """`name` is as typed after the slash: `move`, `battle new`."""

    name: str
    help: str
    example: str
    who: Who
    needs: Needs
    options: Mapping[str, Option]
    handler: Handler


COMMANDS: dict[str, Command] = {}
PRESSES: dict[str, Handler] = {}

_IN_PLACE = "~"


def command(name: str, example: str, who: Who = Who.ANYONE, needs: Needs = Needs.BATTLE) -> Callable[[H], H]:
    """Register `async def handler(table, option: Annotated[type, About(…)], …)`. Its docstring is the help."""

    def register(handler: H) -> H:
        _, *parameters = inspect.signature(handler).parameters.values()
        options = {option.name: option for option in map(_option, parameters)}
        summary = (inspect.getdoc(handler) or "").partition("\n")[0]
        COMMANDS[name] = Command(name, summary, f"/{name} {example}".strip(), who, needs, options, handler)
        return handler

    return register


def _option(parameter: inspect.Parameter) -> Option:
    annotation, about = get_args(parameter.annotation)
    kind: Any = next(each for each in get_args(annotation) or [annotation] if each is not NoneType)
    return Option(parameter.name.rstrip("_"), parameter.name, kind, parameter.default is parameter.empty, about)


def press(name: str) -> Callable[[H], H]:
    """Register `async def handler(table, *arguments: str)` for the buttons made by `button_id(name, *arguments)`."""

    def register(handler: H) -> H:
        PRESSES[name] = handler
        return handler

    return register


def button_id(name: str, *arguments: object, in_place: bool = False) -> str:
    """With `in_place`, the button is on a private message, and the answer to it replaces that message."""
    return (_IN_PLACE if in_place else "") + ":".join([name, *map(str, arguments)])


def digest(text: str, length: int = 12) -> str:
    """Stands for a text of any length, as in a button's id."""
    return sha256(text.encode()).hexdigest()[:length]


def answers_in_place(button: str) -> bool:
    """A front end must know this when it acknowledges the press, before the referee has answered."""
    return button.startswith(_IN_PLACE)


def read_button(button: str) -> tuple[str, list[str]]:
    name, *arguments = button.removeprefix(_IN_PLACE).split(":")
    return name, arguments
