"""The log: what each command did, as events for the machine and lines for people."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from pydantic import Discriminator

from rules.battle.events import Event, TurnsSet, fold
from rules.battle.knowledge import Secret
from rules.battle.state import Battle, Turns
from rules.battle.units import Person
from rules.board.copies import altered


@dataclass(frozen=True)
class Line:
    """One sentence of the story, about some `units`. `speaker` is whose own words it holds.

    A line that `followed` tells what the referee did next, not what was asked for. `round` is 0 during set-up.
    """

    text: str
    units: tuple[str, ...] = ()
    secret: Secret | None = None
    speaker: int | None = None
    followed: bool = False
    round: int = 0


@dataclass(frozen=True)
class Record:
    """One entry of the log. `by` is None for what the clock did."""

    by: Person | None
    command: str
    events: tuple[Annotated[Event, Discriminator("kind")], ...]
    lines: tuple[Line, ...]


def condensed(events: Sequence[Event]) -> tuple[Event, ...]:
    """Without the changes to the turn that a later one in their round makes needless.

    Those are the ones that it follows at once, and those that only spend some units' turns. Each lists every unit, so
    a group's entry would otherwise grow with the square of its size.
    """
    changes = [(place, event.turns) for place, event in enumerate(events) if isinstance(event, TurnsSet)]
    needless, kept = set(), None
    for (place, turns), (next_place, later) in pairwise(changes):
        if turns.round == later.round and (next_place == place + 1 or (kept and _only_spends(kept, turns))):
            needless.add(place)
        else:
            kept = turns
    return tuple(event for place, event in enumerate(events) if place not in needless)


def _only_spends(was: Turns, now: Turns) -> bool:
    return was == altered(now, due=was.due, underway=was.underway, undone=was.undone)


def replay(records: Iterable[Record]) -> Iterator[tuple[int, Battle]]:
    """The battle after each event of a whole log, with the number of the entry that holds the event."""
    battle = None
    for number, record in enumerate(records, 1):
        for event in record.events:
            yield number, (battle := fold(battle, [event]))
