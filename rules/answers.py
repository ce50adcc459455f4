"""What a rule system answers. Every string is plain text, and everything here can be pickled."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from rules.field import Cell, Piece, Point, Pose, Wind


@dataclass(frozen=True)
class Waypoint:
    """One point of a trail. A turn on the spot is a second waypoint at the same point, with `turn` set."""

    point: Point
    altitude: int = 0
    facing: str = "N"
    turn: bool = False


@dataclass(frozen=True)
class Risk:
    """One thing that may go wrong, with the exact chance that it goes right (0 for a certain fall).

    `what` reads like "Scale the wall: d20 + 2 against 15", `failure` like "it stays at P30".
    """

    what: str
    odds: Fraction
    failure: str
    failure_path: tuple[Waypoint, ...] = ()


@dataclass(frozen=True)
class Course:
    """A legal order, worked out but not flown.

    `words` follow the unit's name: "flies 4 hexes and turns right to NE". `path` starts where the piece stands, and
    with `end` supposes that every roll succeeds. An order that is not `complete` says why in `lacking`, and has whole
    orders that finish it in `offers`; a complete one may have another reading there (the cell F3 for `f3`).
    `caution` is set on a safe order that needs Confirm all the same (`exit`). `facts` are extra keys for `--json`.
    `opened` and `closed` are door numbers. `plot` is the system's own record of the course, for `fly`.
    It `exits` if it leaves the map. A hold is `stopped` if it cannot be flown to a proper end, so that only `hold`
    spells it. `named` are the ids of the pieces that it drags or charges.
    """

    piece: Piece
    order: str
    words: str
    path: tuple[Waypoint, ...]
    end: Pose
    left: float
    complete: bool = True
    lacking: str = ""
    offers: tuple[str, ...] = ()
    risks: tuple[Risk, ...] = ()
    caution: str = ""
    exits: bool = False
    stopped: bool = False
    notes: tuple[str, ...] = ()
    boards: str | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)
    plot: Any = None
    opened: frozenset[int] = frozenset()
    closed: frozenset[int] = frozenset()
    provoked: tuple["Provocation", ...] = ()
    named: tuple[str, ...] = ()

    @property
    def safe(self) -> bool:
        return not self.risks

    @cached_property
    def arrived(self) -> Piece:
        """The piece, once it has made this move."""
        return replace(self.piece, pose=self.end, riding=self.boards)


@dataclass(frozen=True)
class Stage:
    """A course at one of its steps: the piece there, and the doors that it has opened and closed so far.

    If it could stop there and go on later, `stop` gives the course that does so.
    """

    piece: Piece
    waypoint: Waypoint
    opened: tuple[int, ...] = ()
    closed: tuple[int, ...] = ()
    stop: Callable[[], Course] | None = None


@dataclass(frozen=True)
class Roll:
    """Dice that were rolled. `working` shows every face: "Scale: d20 (13) + 2 = 15 against 15, a success"."""

    faces: tuple[int, ...]
    working: str


@dataclass(frozen=True)
class Provocation:
    """The piece whose id is `enemy` may make its `reaction` ("an opportunity attack") on a mover at a `cell`."""

    enemy: str
    cell: Cell
    reaction: str


@dataclass(frozen=True)
class Flight:
    """A course as it really went. Stored in the log as JSON.

    `for_gm` is what the GM must rule on: damage, a collision, a `come about`. `met` are the ids of the pieces that
    it ran into. `riding` is the mount that it ends on; `opened` and `closed` are door numbers, and `tried`
    those that it found to be locked; `exited` says it left the board. It `gains` and `sheds` conditions.
    `touched` is the piece that it rammed, boarded as an enemy or, with `grapples`, grappled. It first `cuts` free.
    `dragged` is the id of a piece that it brought along, and where to.
    """

    piece: str
    order: str
    words: str
    path: tuple[Waypoint, ...]
    end: Pose
    left: float = 0
    rolls: tuple[Roll, ...] = ()
    notes: tuple[str, ...] = ()
    for_gm: tuple[str, ...] = ()
    met: tuple[str, ...] = ()
    riding: str | None = None
    opened: tuple[int, ...] = ()
    tried: tuple[int, ...] = ()
    exited: bool = False
    facts: Mapping[str, Any] = field(default_factory=dict)
    gains: tuple[str, ...] = ()
    sheds: tuple[str, ...] = ()
    touched: str | None = None
    grapples: bool = False
    cuts: bool = False
    provoked: tuple[Provocation, ...] = ()
    dragged: tuple[str, Pose] | None = None
    closed: tuple[int, ...] = ()


class Body(NamedTuple):
    """A piece and the cells along each side of it. `rules.board.bodies` measures between them."""

    piece: Piece
    space: int


@dataclass(frozen=True)
class Standing:
    """How to tell and draw where a piece is.

    `at` is "D7" or "Yard > Gate 2"; `point` is its top left cell, or its spot in a zone. `facing` is None where
    pieces have none. `heading` is a true heading in degrees, where that is kept apart from the facing. `state` holds
    short phrases that matter to the next move ("MV 9, beam reach", "stalled"), and `badges` the one or two of them
    that belong on the map. `transit` is where a piece is bound and its progress ("1/3"). `facts` are extra keys for
    `unit` in `--json`.
    """

    at: str
    point: Point
    altitude: int
    facing: str | None
    space: int = 1
    airborne: bool = False
    floor: int = 0  # the height of the ground under it
    heading: float | None = None
    state: tuple[str, ...] = ()
    badges: tuple[str, ...] = ()
    transit: tuple[Point, str] | None = None
    facts: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Spot:
    """A place in reach that is no cell: a position in a zone, and the moves it takes. It may be `risky`."""

    name: str
    point: Point
    moves: int
    risky: bool = False


class Reach(Protocol):
    """Where a piece can end its move. Risky endings are those that no safe order gives. Facing `any` stands alone."""

    def cells(self, *, risky: bool = False, altitude: int | None = None) -> Mapping[Cell, Mapping[str, Sequence[int]]]:
        """Cell, then facing, then its altitudes in rising order; only those at `altitude` if one is given."""

    def spots(self) -> Sequence[Spot]:
        """The endings on a map without cells, safe and risky."""

    def count(self, *, risky: bool = False) -> int:
        """The number of endings."""

    def as_json(self) -> Mapping[str, Any]:
        """The safe endings, as the `reach` key of `--json`."""


@dataclass(frozen=True)
class Key:
    """A button of the helm. Pressing it makes `order` the whole order so far, and `shift` the state of the pad.

    One that is not `legal` now cannot be pressed, and only keeps its neighbours in their places.
    A key whose label changes with the shift has a `name` that does not.
    """

    label: str
    order: str
    shift: str = ""
    legal: bool = True
    name: str = ""


@dataclass(frozen=True)
class Route:
    """One course a round, each starting where the last ends. No courses means the piece is there already."""

    courses: tuple[Course, ...]
    proven_fastest: bool


@dataclass(frozen=True)
class Range:
    """`distance` is None where there is no way. `words` give it with its unit, the bearing and the arcs.

    `brief` is the same for a line of a list: "5 cubes NE, 2 levels higher, fore arc".
    """

    distance: float | None
    words: str
    facts: Mapping[str, Any] = field(default_factory=dict)
    brief: str = ""


@dataclass(frozen=True)
class CheckRequest:
    """The options of `/check`, as typed. Unless the battle is played `in_turns`, the table keeps its own time."""

    kind: str | None = None
    difficulty: str | None = None
    duration: str | None = None
    hurry: int | None = None
    minor_actions: int | None = None
    against: Piece | None = None
    keep: int | None = None
    in_turns: bool = True


@dataclass(frozen=True)
class CheckOutcome:
    """One way to take a rolled check: a button's label, the sentence to post and the `check` key of `--json`.

    `carry` is what taking it changes in the piece's pose.
    """

    label: str
    words: str
    facts: Mapping[str, Any]
    carry: Mapping[str, Any] = field(default_factory=dict, repr=False)  # a button's mark is made from the rest


@dataclass(frozen=True)
class CheckResult:
    """`poses` are those that change, by piece id. `choices` are other outcomes that the player may still take."""

    lines: tuple[str, ...]
    rolls: tuple[Roll, ...] = ()
    facts: Mapping[str, Any] = field(default_factory=dict)
    poses: Mapping[str, Pose] = field(default_factory=dict)
    choices: tuple[CheckOutcome, ...] = ()


@dataclass(frozen=True)
class Initiative:
    """A place in the order of turns. `tiebreak` is compared when scores are equal, and the higher goes first."""

    score: int
    tiebreak: int = 0
    roll: Roll | None = None


@dataclass(frozen=True)
class Weather:
    """What the start of a round does to the wind."""

    wind: Wind
    roll: Roll


@dataclass(frozen=True)
class Border:
    """One side of a zone, to draw."""

    start: Point
    end: Point
    name: str = ""
    closed: bool = False
    cost: int = 0


@dataclass(frozen=True)
class ZoneOutline:
    """A zone, to draw. A border's `name` is set only where the GM gave one. In plain Fate its `size` is 0.

    `edges` are where a unit stands that has gone all the way out towards each side.
    """

    name: str
    size: int
    aspects: tuple[str, ...]
    centre: Point
    borders: tuple[Border, ...]
    marked_corners: tuple[Point, ...]
    edges: tuple[Point, ...] = ()


@dataclass(frozen=True)
class RuleTable:
    """A table in force, for `/help`. A cell that the GM has changed ends in an asterisk."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
