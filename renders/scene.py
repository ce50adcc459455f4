"""Everything a picture shows, as plain data. Equal scenes give equal bytes.

Points are in cells, as in `rules.field`. Angles are degrees clockwise from north.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.answers import Spot, ZoneOutline
from rules.field import Cell, Grid, Patch, Point, Surface, ThinWall

Colour = tuple[int, int, int]
Shape = Literal["circle", "square", "hexagon", "diamond", "flower", "cog", "shield"]
TrailKind = Literal["past", "moved", "plan", "choice", "failure", "grapple", "strike"]

VERTICAL = -1  # in place of an angle: pointing straight up or down
MOST_MENACES = 4  # whose marks fit in a cell


@dataclass(frozen=True)
class Livery:
    """How one side's tokens look."""

    colour: Colour
    shape: Shape


@dataclass(frozen=True)
class Art:
    """A stored picture. `id` is a hash of `data`, and stands for it in every comparison."""

    id: str
    data: bytes = field(compare=False, repr=False)


@dataclass(frozen=True)
class Backdrop:
    """The GM's art, stretched over a box that is measured in cells from the board's top left corner."""

    art: Art
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Frame:
    """The cells shown: both corners are inside."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def columns(self) -> int:
        return self.right - self.left + 1

    @property
    def rows(self) -> int:
        return self.bottom - self.top + 1

    def holds(self, point: Point) -> bool:
        return self.left - 0.5 <= point[0] <= self.right + 0.5 and self.top - 0.5 <= point[1] <= self.bottom + 0.5


@dataclass(frozen=True)
class Expanse:
    """Some cells, as the bits `row * width + column`, or some zones."""

    cells: int = 0
    width: int = 1
    outlines: tuple[tuple[Point, ...], ...] = ()


@dataclass(frozen=True)
class Haze:
    """What the players have seen under fog, and what they see now."""

    explored: Expanse
    visible: Expanse


@dataclass(frozen=True)
class Scenery:
    """What stays the same from move to move.

    `step` is the height of one cube. A `ruled` board shows its cells and their coordinates. A `close` one lies under a
    reach, which needs larger cells and names its own. For a player under fog, all is dark but what is `explored`, and
    nothing tells how far the board runs beyond the part that is `known`.
    """

    grid: Grid
    width: int
    height: int
    terrain: tuple[Patch, ...] = ()
    thin_walls: tuple[ThinWall, ...] = ()
    areas: tuple[ZoneOutline, ...] = ()
    backdrop: Backdrop | None = None
    surface: Surface = "parchment"
    step: int = 1
    ruled: bool = True
    close: bool = False
    secret_doors: tuple[ThinWall, ...] = ()
    explored: Expanse | None = None
    known: Frame | None = None

    @property
    def extent(self) -> Frame:
        return self.known or Frame(0, 0, self.width - 1, self.height - 1)


@dataclass(frozen=True)
class Token:
    """A unit. `point` is its centre, and `at` the name of its place.

    `facing` is None for one that has none or points straight up or down; `pitch` is 1 nose up and -1 nose down.
    It shows its art, or else its `icon`, or else its `label`. A `tab` tells it from others that look the same.
    `lift` is its height in cubes above the ground, for the shadow. `notes` follow its name. A `ghost` is where a
    unit would be, and a `choice` is one that a numbered button leads to. `featured` units are named first. One that is
    `last_seen` is only a mark. The `subject` is the one whose reach, plan or route is shown.
    """

    label: str
    name: str
    livery: Livery
    point: Point
    at: str = ""
    space: int = 1
    facing: float | None = None
    heading: float | None = None
    pitch: int = 0
    altitude: int = 0
    lift: int = 0
    health: float | None = None
    conditions: int = 0
    notes: tuple[str, ...] = ()
    transit: tuple[Point, str] | None = None
    art: Art | None = None
    riders: tuple["Token", ...] = ()
    active: bool = False
    featured: bool = False
    subject: bool = False
    hidden: bool = False
    down: bool = False
    ghost: bool = False
    choice: bool = False
    last_seen: bool = False
    asleep: bool = False
    icon: str = ""
    tab: str = ""


@dataclass(frozen=True)
class Trail:
    """A line through centres. `turns` are marked on it.

    A `strike` is from an enemy to where it can get at a unit. It and a `failure` may have `words` for the legend.
    """

    kind: TrailKind
    colour: Colour
    points: tuple[Point, ...]
    turns: tuple[Point, ...] = ()
    words: str = ""


@dataclass(frozen=True)
class ShadedCell:
    """The ways to end a move in one cell: facings as angles (none for any facing), and lines of altitudes."""

    facings: tuple[int, ...] = ()
    altitudes: str = ""


@dataclass(frozen=True)
class Shading:
    """A reach. `tails` gives the facing that, in that cell, ends right behind an enemy and pointing at it.

    `covered` are its cells that a token stands on, with the words for any that the legend should show again. From
    those of `vantage`, an attack bears on the unit named as `target`. `provoking` are risky cells that it gets
    to only by provoking, and `farther` are bands of other cells, each with the name of the longer move that it takes.
    `provoked` names the enemies that it would provoke first.
    """

    safe: Mapping[Cell, ShadedCell] = field(default_factory=dict)
    risky: Mapping[Cell, ShadedCell] = field(default_factory=dict)
    tails: Mapping[Cell, int] = field(default_factory=dict)
    spots: tuple[Spot, ...] = ()
    covered: Mapping[Cell, str] = field(default_factory=dict)
    vantage: frozenset[Cell | Spot] = frozenset()
    target: str = ""
    provoking: frozenset[Cell] = frozenset()
    farther: tuple[tuple[str, frozenset[Cell]], ...] = ()
    provoked: tuple[str, ...] = ()


@dataclass(frozen=True)
class Arc:
    """The cells that one attack covers, and its words in the legend."""

    words: str
    cells: frozenset[Cell]


@dataclass(frozen=True)
class Menace:
    """The enemies that share a mark, by their `names`, and how many can end their next move in each cell or spot."""

    who: str
    names: tuple[str, ...]
    places: Mapping[Point, int]


@dataclass(frozen=True)
class Lit:
    """What a unit sees: cells, or in zones the ground within an odd number of the `outlines`."""

    cells: frozenset[Cell] = frozenset()
    outlines: tuple[tuple[Point, ...], ...] = ()


@dataclass(frozen=True)
class Marking:
    """A spell, a cloud or the like, over some cells or within a zone's corners. One that is only aimed is `plain`."""

    name: str
    notes: str
    colour: Colour
    pattern: str
    cells: frozenset[Cell] = frozenset()
    corners: tuple[Point, ...] = ()


@dataclass(frozen=True)
class Landmark:
    """A marker: at some cells or spots, or with the token named as its `carrier`. `words` say where, in the legend.

    `ways_out` are those of its `points` from which units leave the map for a goal, each with the angle that they go at.
    """

    name: str
    words: str
    points: tuple[Point, ...] = ()
    height: str = ""
    carried: bool = False
    ways_out: tuple[tuple[Point, int], ...] = ()
    carrier: str = ""


@dataclass(frozen=True)
class Pointer:
    """To a unit or a marker outside the frame, at an `angle`. `words` say how far off it is."""

    to: Token | Landmark
    angle: int
    words: str


@dataclass(frozen=True)
class Profile:
    """The side view. `axis` 0 looks north across the columns and 1 looks east across the rows.

    A place in it is (column or row, altitude); `step` is the altitude of one cube.
    """

    axis: int
    step: int = 1
    safe: frozenset[tuple[int, int]] = frozenset()
    risky: frozenset[tuple[int, int]] = frozenset()
    tails: frozenset[tuple[int, int]] = frozenset()
    path: tuple[tuple[float, int], ...] = ()


@dataclass(frozen=True)
class Rose:
    """The wind: the angle it blows from, and its strength."""

    source: float
    strength: int
    words: str


@dataclass(frozen=True)
class Header:
    stage: str = ""
    title: str = ""
    subtitle: str = ""
    livery: Livery | None = None
    wind: Rose | None = None
    icon: str = ""


@dataclass(frozen=True)
class Scene:
    """`remarks` end the legend, which also names the `sides`."""

    ground: Scenery
    frame: Frame
    header: Header = Header()
    tokens: tuple[Token, ...] = ()
    paths: tuple[Trail, ...] = ()
    reach: Shading | None = None
    threats: tuple[Menace, ...] = ()
    profile: Profile | None = None
    markings: tuple[Marking, ...] = ()
    remarks: tuple[str, ...] = ()
    arcs: tuple[Arc, ...] = ()
    lit: Lit | None = None
    haze: Haze | None = None
    landmarks: tuple[Landmark, ...] = ()
    pointers: tuple[Pointer, ...] = ()
    sides: tuple[tuple[str, Livery], ...] = ()

    @property
    def has_art(self) -> bool:
        return self.ground.backdrop is not None or any(
            each.art for token in self.tokens for each in (token, *token.riders)
        )
