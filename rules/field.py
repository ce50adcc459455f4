"""What a rule system is told: the board, the wind and the pieces. All of it is stored as JSON.

A `Cell` is (column, row), both from 0, so A1 is (0, 0), on hexes too. A `Point` is the same with fractions; whole
numbers are cell centres. Altitudes and heights are in the system's own unit: levels, or feet.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

Cell = tuple[int, int]
Point = tuple[float, float]
Moment = tuple[int, int]  # a round, and a turn within it
Grid = Literal["square", "hex"]
TerrainKind = Literal["wall", "pit", "difficult", "water", "clear"]
TerrainLook = Literal["rock", "masonry", "building", "cloud", "forest", "rubble", "mud"]
Surface = Literal["sky", "grass", "dungeon", "road", "desert", "snow", "parchment"]
Effect = Literal["difficult", "obscuring", "hazard"]
Cover = Literal["none", "lesser", "half", "three-quarters", "total"]
LOOKS: Mapping[TerrainLook, TerrainKind] = {
    "rock": "wall",
    "masonry": "wall",
    "building": "wall",
    "cloud": "wall",
    "forest": "difficult",
    "rubble": "difficult",
    "mud": "difficult",
}
ARCS = ("fore", "aft", "port", "starboard")


@dataclass(frozen=True)
class Patch:
    """A rectangle of terrain, from its top left cell to its bottom right.

    A later patch replaces an earlier one, unless it is difficult terrain that lies `on_top` of it. Its `look`
    changes no rule, and without one it is drawn as suits the ground.
    """

    kind: TerrainKind
    first: Cell
    last: Cell
    height: int | None = None
    on_top: bool = False
    look: TerrainLook | None = None

    @property
    def name(self) -> str:
        return f"{self.look} ({self.kind})" if self.look else self.kind


@dataclass(frozen=True)
class ThinWall:
    """A line that blocks movement, unless it is a low wall. One with a `door` number blocks only while closed.

    A lock is `secret` until a unit in sight has tried it. Till then the GM knows of it, and the sides it is `known_to`.
    """

    start: Point
    end: Point
    door: int | None = None
    closed: bool = True
    locked: bool = False
    kind: Literal["wall", "window", "low wall"] = "wall"
    secret: bool = False
    known_to: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.kind if self.door is None else "door"

    @property
    def blocks_sight(self) -> bool:
        return self.kind not in ("window", "low wall") and (self.door is None or self.closed)


@dataclass(frozen=True)
class SideRule:
    """What the GM has said of the side of a zone that runs between two points."""

    start: Point
    end: Point
    name: str = ""
    closed: bool = False
    cost: int = 0


@dataclass(frozen=True)
class Zone:
    """A polygon with a size in moves. `marks` holds the GM's rulings on single corners: marked or not."""

    id: int
    name: str
    corners: tuple[Point, ...]
    size: int
    aspects: tuple[str, ...] = ()
    sides: tuple[SideRule, ...] = ()
    marks: tuple[tuple[Point, bool], ...] = ()


class Column(NamedTuple):
    """An area's cubes in one cell, from level `low` to `high`. One that only passes over is not `shown`."""

    x: int
    y: int
    low: int
    high: int
    shown: bool = True

    @property
    def cell(self) -> Cell:
        return self.x, self.y


@dataclass(frozen=True)
class Area:
    """A spell, a cloud or the like: some `columns`, or the zone with that id. `shape` is in words, as "20 ft burst".

    It lasts `until` a round and a turn, and whoever plays the unit that it was left `by` may remove it. An aura
    `follows` a unit at a `radius` in cells. Its place, and the `party` that it moves with, are found afresh in each
    state of the battle.
    """

    id: str = ""
    name: str = ""
    shape: str = ""
    columns: tuple[Column, ...] = ()
    zone: int | None = None
    colour: str = "orange"
    pattern: int = 0
    effect: Effect | None = None
    until: tuple[int, int] | None = None
    by: str | None = None
    follows: str | None = None
    radius: int = 0
    party: tuple[str, ...] = ()

    @property
    def cells(self) -> list[Cell]:
        return [column.cell for column in self.columns if column.shown]

    @cached_property
    def by_cell(self) -> Mapping[Cell, Column]:
        return {column.cell: column for column in self.columns}

    def lasts(self, now: tuple[int, int]) -> bool:
        return self.until is None or now < self.until


@dataclass(frozen=True)
class Board:
    """Each of the `secret_doors` marks a stretch of plain thin wall. They are numbered apart, and block nothing."""

    grid: Grid
    width: int
    height: int
    ceiling: int
    terrain: tuple[Patch, ...] = ()
    thin_walls: tuple[ThinWall, ...] = ()
    wall_height: int | None = None
    zones: tuple[Zone, ...] = ()
    areas: tuple[Area, ...] = ()
    secret_doors: tuple[ThinWall, ...] = ()
    dark: str = ""  # on a board as someone knows it under fog, the cells that they do not


@dataclass(frozen=True)
class Wind:
    source: str = "W"
    strength: int = 2


@dataclass(frozen=True)
class Pose:
    """Where a piece is. `carry` is whatever else its system remembers between moves; only that system reads it.

    A system whose places are not cells keeps the place under the key `place` of its carry.
    """

    cell: Cell
    altitude: int = 0
    facing: str = "N"
    carry: Mapping[str, Any] = field(default_factory=dict)

    def carrying(self, changes: Mapping[str, Any]) -> "Pose":
        """The same place, with these keys of its carry changed. An empty value takes its key away."""
        carry = {key: value for key, value in {**self.carry, **changes}.items() if value or key not in changes}
        return Pose(self.cell, self.altitude, self.facing, carry)

    def beside(self, mount: "Pose") -> "Pose":
        """A rider's pose: in its mount's place, with all else its own."""
        place = {"place": mount.carry["place"]} if "place" in mount.carry else {}
        return Pose(mount.cell, mount.altitude, self.facing, {**self.carry, **place})


@dataclass(frozen=True)
class Marker:
    """A named place or thing: some `cells`, at any altitude unless it has one, or in zones some `spots`.

    One that can be `carried` has neither while it has a `carrier`, and remembers whom it was last `dropped_by`.
    Nor has it, or a carrier, for a viewer who does not know where it is.
    """

    id: str
    name: str
    cells: tuple[Cell, ...] = ()
    altitude: int | None = None
    spots: tuple[Pose, ...] = ()
    carried: bool = False
    carrier: str | None = None
    dropped_by: str | None = None

    @property
    def lies(self) -> bool:
        """It has a place of its own on the map."""
        return bool(self.cells or self.spots)

    @cached_property
    def cell_set(self) -> frozenset[Cell]:
        return frozenset(self.cells)


@dataclass(frozen=True)
class Attack:
    """Its `range` is in the system's own unit. With no `arcs`, it bears all round."""

    name: str
    range: int
    arcs: tuple[str, ...] = ()

    def covers(self, arc: str) -> bool:
        return not self.arcs or arc in self.arcs


@dataclass(frozen=True)
class Condition:
    """One with a duration ends at the same point of a later round. It stays stored, so an undo brings it back.

    One that `waits` for the start or the end of the first turn of the unit `turn_of` after `since` gets its `until`
    when that comes. The `value` of a `counter` is a number that the table keeps, perhaps `out_of` another.
    """

    name: str
    until: Moment | None = None
    value: int | None = None
    out_of: int | None = None
    counter: bool = False
    save_ends: bool = False
    waits: Literal["start", "end"] | None = None
    turn_of: str | None = None
    since: Moment | None = None

    @property
    def label(self) -> str:
        """With its value, but not its duration."""
        if self.value is None:
            return self.name
        return f"{self.name}{'=' if self.counter else ' '}{self.value}{f'/{self.out_of}' * bool(self.out_of)}"

    def lasts(self, now: Moment) -> bool:
        return self.until is None or now < self.until

    def rounds_left(self, now: Moment) -> int | None:
        return self.until and self.until[0] - now[0] + (now[1] < self.until[1])


@dataclass(frozen=True)
class Piece:
    """A unit as the movement rules know it.

    A rider has its mount's id in `riding`, shares its mount's cell and altitude, and blocks nobody; `carried` says
    that the mount has moved since the rider's last turn. `Rulebook.hindrance` says what its `conditions` do to it.
    `grapples` are the ids of the pieces that it is grappled with.
    """

    id: str
    name: str
    side: str
    stats: Mapping[str, str]
    pose: Pose
    riding: str | None = None
    carried: bool = False
    attacks: tuple[Attack, ...] = ()
    conditions: tuple[Condition, ...] = ()
    grapples: tuple[str, ...] = ()


@dataclass(frozen=True)
class Field:
    """A battle as one viewer knows it, without its turns. `house` holds only the rules that the GM has changed.

    `pieces` are those that take up room. The piece being moved may be among them or not, and never blocks itself.
    Where all are to move `together`, none is in the way of a plan: who meets whom is found when they are flown.
    But those that are `bound` stand where their own plans end, and an ally's plan may not end there too.
    While others may still be `making_way`, a plan that ends on one may raise `Crowded`, with no offers.
    """

    board: Board
    wind: Wind = Wind()
    house: Mapping[str, str] = field(default_factory=dict)
    pieces: tuple[Piece, ...] = ()
    round: int = 1
    turn: int = 0
    together: bool = False
    unhurried: bool = False  # nobody is waiting, so a walker's `to` goes any distance
    making_way: bool = False
    bound: frozenset[str] = frozenset()
    markers: tuple[Marker, ...] = ()
    ways_out: frozenset[tuple[str, str]] = frozenset()  # a marker, and a piece that meets a goal by leaving from it
