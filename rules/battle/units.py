"""A unit: a piece with an owner and everything that a table tracks about it."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

from rules.answers import CheckOutcome, Waypoint
from rules.field import Piece, Wind

_HEALTH = ("out of hit points", "near death", "badly hurt", "hurt", "unhurt")


@dataclass(frozen=True)
class Person:
    id: int
    name: str


@dataclass(frozen=True)
class HitPoints:
    """Other sides see them only roughly: not `exact`, as so many parts of four."""

    current: int
    maximum: int
    exact: bool = True
    temporary: int = 0

    def roughly(self) -> "HitPoints":
        quarters = 4 if self.current >= self.maximum else min(3, max(0, ceil(4 * self.current / self.maximum)))
        return HitPoints(quarters, 4, exact=False)

    def hurt(self, damage: int) -> "HitPoints":
        """Temporary hit points go first, and the rest stop at 0."""
        spare = self.temporary - damage
        return replace(self, current=max(self.current + min(spare, 0), min(self.current, 0)), temporary=max(spare, 0))

    def healed(self, amount: int) -> "HitPoints":
        return replace(self, current=max(self.current, min(max(self.current, 0) + amount, self.maximum)))

    def __str__(self) -> str:
        if not self.exact:
            return _HEALTH[self.roughly().current]
        return f"{self.current}/{self.maximum} hp" + f" and {self.temporary} temporary" * bool(self.temporary)


@dataclass(frozen=True)
class Queued:
    """An order left for when the turn comes: steps, or a standing `goal` to reach or `quarry` to chase or flee.

    One for `auto` stands for good, and escorts any `quarry`.
    """

    order: str
    goal: str | None = None
    quarry: str | None = None
    flee: bool = False
    unless_within: int | None = None
    unless_wind_leaves: Wind | None = None
    auto: bool = False


@dataclass(frozen=True)
class Purpose:
    """Why `auto` chose a move, in `words` that follow the unit's name. They name the units with these ids."""

    words: str
    named: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sealed:
    """A simultaneous order, or a hold where `order` is None. `risky` says that its player accepted a risk."""

    order: str | None
    by: Person | None = None
    typed: str = ""
    say: str = ""
    risky: bool = False
    purpose: Purpose | None = None


@dataclass(frozen=True)
class Readied:
    """What a unit waits for, since it ended its turn in this round."""

    trigger: str
    round: int


@dataclass(frozen=True, kw_only=True)
class Unit(Piece):
    """`moves` only ever counts up, so that a Confirm button is good for one move.

    `vouched` is false where a player joined the unit's side unasked, which shows them none of its secrets. If they are
    `welcome`, they still see their fellow players' notes and hit points. They are `kept_out` once a GM has said no.
    Its `icon` comes from its preset unless it was chosen; with none, its name decides.
    Under fog it is `asleep` until players have seen it, or again if a GM has `lulled` it in their sight. While
    exploring, it `follows` the unit with that id.
    `cancelled` is why its last queued order did not run, and `choices` are the other ways in which its last check may
    still be taken. It shares the turn of its `summoner`, and one roll of initiative with those of its `band`.
    """

    owner: Person
    claimable: bool = False
    vouched: bool = True
    welcome: bool = False
    kept_out: bool = False
    hidden: bool = False
    asleep: bool = False
    lulled: bool = False
    follows: str | None = None
    down: bool = False
    exited: bool = False
    hit_points: HitPoints | None = None
    aspects: tuple[str, ...] = ()
    notes: str = ""
    art: str | None = None
    icon: str = ""
    icon_chosen: bool = False
    trail: tuple[Waypoint, ...] = ()
    moves: int = 0
    queued: Queued | None = None
    cancelled: str = ""
    sealed: Sealed | None = None
    choices: tuple[CheckOutcome, ...] = ()
    summoner: str | None = None
    band: str = ""
    ready: Readied | None = None

    @cached_property
    def piece(self) -> Piece:
        """Only what the movement rules may know."""
        return Piece(
            self.id,
            self.name,
            self.side,
            self.stats,
            self.pose,
            self.riding,
            self.carried,
            self.attacks,
            self.conditions,
            self.grapples,
        )

    # Each queued order of a round is judged on a view of its own, so what views ask of a unit is worked out once.

    @cached_property
    def without_orders(self) -> "Unit":
        """A sealed order is known only to exist."""
        return replace(self, queued=None, cancelled="", sealed=self.sealed and Sealed(None))

    @cached_property
    def from_outside(self) -> "Unit":
        """Without its notes or its exact hit points."""
        return replace(self, notes="", hit_points=self.hit_points and self.hit_points.roughly())

    @cached_property
    def active(self) -> bool:
        """It is in play, and takes up room."""
        return not (self.down or self.exited)

    @cached_property
    def takes_turns(self) -> bool:
        return self.active and not self.asleep
