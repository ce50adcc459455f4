"""Goals, how far each has got, and who has won, as they are stored. Units and markers are named by id."""

from dataclasses import dataclass
from typing import Literal

from rules.field import Piece

GoalKind = Literal["reach", "catch", "hold", "defeat", "survive"]


@dataclass(frozen=True)
class Catching:
    """How a unit is caught: by so many `catchers`, of the whole side or those named in `by`, that are close to it.

    Close is within `range`, and within `altitude` of its height if that is given, both in the system's own units.
    A catcher that is as close to another enemy is `busy`, or only to those in `busy_with` if any are named.
    It is judged at the end of each round, unless a catcher rolls as it ends its move: either the dice in `roll`,
    which must come to what it `needs`, or the system's opposed `check` of that kind.
    """

    range: int = 0
    altitude: int | None = None
    catchers: int = 1
    by: tuple[str, ...] = ()
    busy: bool = False
    busy_with: tuple[str, ...] = ()
    roll: str = ""
    needs: int = 0
    check: str = ""

    @property
    def rolls(self) -> bool:
        return bool(self.roll or self.check)


@dataclass(frozen=True)
class Streak:
    """A catcher has been close to its quarry at the end of so many rounds in a row."""

    catcher: str
    quarry: str
    rounds: int


@dataclass(frozen=True)
class SideGoal:
    """One way for a side to win.

    It is about the `units` named. With none, that is any unit of the side itself, or for `catch` and `defeat` any of
    the side it is `against`, or else any enemy. It needs `count` of them, `including` some; a `defeat` with no count
    needs all. They reach, `exit` by or hold any one of the `markers`. Only one that is `carrying` that marker counts.
    `rounds` are those in a row for `catch` and `hold`, and the round to see out for `survive`.

    Its progress is the units that are `done` (arrived or caught), the `streaks`, and the rounds `held`.
    """

    id: str
    side: str
    kind: GoalKind
    units: tuple[str, ...] = ()
    against: str | None = None
    count: int | None = 1
    including: tuple[str, ...] = ()
    markers: tuple[str, ...] = ()
    exit: bool = False
    carrying: str | None = None
    rounds: int = 1
    catching: Catching = Catching()
    done: tuple[str, ...] = ()
    streaks: tuple[Streak, ...] = ()
    held: int = 0

    @property
    def hostile(self) -> bool:
        """Its units are another side's."""
        return self.kind in ("catch", "defeat")

    @property
    def named(self) -> tuple[str, ...]:
        """Every unit that it names."""
        return tuple(dict.fromkeys((*self.units, *self.including, *self.catching.by, *self.catching.busy_with)))

    @property
    def marked(self) -> tuple[str, ...]:
        """Every marker that it names."""
        return (*self.markers, *filter(None, [self.carrying]))

    def is_about(self, piece: Piece) -> bool:
        """Whether it is one of the goal's units, whatever it carries."""
        if (piece.side == self.side) == self.hostile:
            return False
        return piece.id in self.units if self.units else self.against in (None, piece.side)


@dataclass(frozen=True)
class Victory:
    """The `goals` that were met first, and in which round. More `sides` than one is a draw."""

    sides: tuple[str, ...]
    round: int
    goals: tuple[str, ...]


@dataclass(frozen=True)
class RoundEnd:
    """The last round to be judged, and for an undo the goals before that, and those `caught` by it."""

    round: int
    goals: tuple[SideGoal, ...]
    caught: tuple[str, ...] = ()
    seats: tuple[tuple[str, str], ...] = ()  # each rider of theirs, and its mount
    tied: tuple[tuple[str, str], ...] = ()  # the grapples that they were in
