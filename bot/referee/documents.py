"""The JSON documents that the referee keeps in the store."""

from dataclasses import dataclass
from datetime import datetime, time
from typing import Any, Generic, Literal, TypeVar

from pydantic import TypeAdapter

from bot.referee.messages import Button, Buttons
from rules.answers import Course
from rules.battle.log import Record
from rules.battle.state import Battle
from rules.battle.units import Person
from rules.battle.view import View
from rules.field import Moment

T = TypeVar("T")


@dataclass(frozen=True)
class Part:
    """What makes a letter part of one person's turn. `turn` is the count of rewinds, the round and the turn.

    `actors` were given an order. The last `tail` lines of the text say what comes next, and give way to those of a
    later part, as all buttons do but those `kept`. A part that `ends` a unit's turn, or the whole turn, is the last.
    """

    by: int
    turn: tuple[int, int, int]
    actors: tuple[str, ...]
    tail: int
    kept: tuple[Button, ...]
    ends: Literal["unit", "turn"] | None


@dataclass(frozen=True)
class Letter:
    """A post waiting in the outbox. Its map is drawn from `view` as it is sent, unless it has a `picture` in base 64.

    One that `announces` a turn starts the clocks of its `pings`, and its text may hold their `deadline`.
    With `replay_to`, its picture is the replay up to that entry of the log, in that round.
    """

    text: str
    pings: tuple[Person, ...] = ()
    buttons: Buttons = ()
    view: View | None = None
    moved: tuple[str, ...] = ()
    picture: tuple[str, str, str] | None = None  # file name, data, alt text
    announces: Moment | None = None
    deadline: datetime | None = None
    part: Part | None = None
    replay_to: tuple[int, int] | None = None
    choices: tuple[Course, ...] = ()  # drawn on its map, by number


@dataclass(frozen=True)
class Preferences:
    """One person's settings, for all their battles."""

    timezone: str = "UTC"
    quiet_hours: tuple[time, time] | None = None
    dms: bool = False


class Document(Generic[T]):
    def __init__(self, kind: Any) -> None:
        self.adapter: TypeAdapter[T] = TypeAdapter(kind)

    def read(self, text: str) -> T:
        return self.adapter.validate_json(text)

    def write(self, value: T) -> str:
        return self.adapter.dump_json(value).decode()


BATTLE: Document[Battle] = Document(Battle)
RECORD: Document[Record] = Document(Record)
LETTER: Document[Letter] = Document(Letter)
PREFERENCES: Document[Preferences] = Document(Preferences)
