"""Where a player wants to end, and how far each ending is from that."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, reduce
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.answers import Body
from rules.board.bodies import bulk_of, gap
from rules.field import Cell, Grid
from rules.geometry.cells import cell_name, on_board
from rules.geometry.lattice import lattice_of
from rules.ground.masks import Mask
from rules.ground.nearness import wall_between
from rules.ground.passages import Blocked, Ground, Position
from rules.names import listed
from rules.search.aiming.fire import Fire, Vantage
from rules.search.aiming.touch import Touch
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import NOWHERE, Places, Stencil, add, whole
from rules.search.sweeping.helms import Node
from rules.search.sweeping.moves import Wanted

Numbers = NDArray[np.int64]

# After a way, the move is over; or the unit stands there while its turn goes on; or it takes more steps at once.
Then = Literal["finish", "stand", "go on"]

ANY_LEVEL = "a level way"

_AT_ONCE = 100_000  # distances from a box's cells to a goal's


@dataclass(frozen=True)
class Goal:
    """A cell, an `edge` of the board, or `beside` a piece and perhaps `behind` it: that is the piece's level facing.

    A level `facing` also takes the same facing pitched, if nothing level will do. With no `altitude`, the unit keeps
    as near its own as it can, or comes as near to that of the piece. With `fire`, it is to end not next to that piece
    but wherever an attack bears on it, at any height. With `touch`, it is to get where it can ram or grapple that
    piece, and need not be able to end its move there in any other way.
    """

    cell: Cell | None = None
    beside: Body | None = None
    behind: int | None = None
    facing: str | None = None
    altitude: int | None = None
    edge: str | None = None
    fire: Fire | None = None
    touch: Touch | None = None

    @property
    def place(self) -> str:
        """As in "it cannot end at D7"."""
        if self.beside and self.fire:
            return f"where {listed((each.name for each in self.fire.attacks), 'or')} bears on {self.beside.piece.name}"
        if self.beside and self.touch:
            return f"where it can {self.touch.verb} {self.beside.piece.name}"
        if self.beside:
            return f"{'next to' if self.behind is None else 'behind'} {self.beside.piece.name}"
        return f"at {cell_name(self.cell)}" if self.cell else f"at the {self.edge} edge"

    def cells(self, ground: Ground) -> list[Cell]:
        """Where the unit's top left cell may be."""
        if self.fire:
            return self.fire.cells(ground)
        if self.touch:
            return self.touch.cells
        if self.beside is None:
            return [self.cell] if self.cell else _along(ground, self.edge)
        lattice, (piece, space) = ground.lattice, self.beside
        if lattice.grid == "hex":
            ring = list(lattice.offsets)
        else:
            span = range(-ground.space, space + 1)
            ring = [(dx, dy) for dy in span for dx in span if {dx, dy} & {span[0], span[-1]}]
        if self.behind is not None:
            ring = [each for each in ring if _astern(ground, each, space, self.behind)]
        return [lattice.shifted(piece.pose.cell, dx, dy) for dx, dy in ring]

    def wall_at(self, ground: Ground, cell: Cell) -> Blocked | None:
        """What parts one of its `cells` from the piece. A door that the unit could open from there does not."""
        if self.beside is None or self.fire or self.touch or not on_board(ground.board, cell):
            return None
        floor = ground.floor(cell)
        lowest = floor if floor <= ground.board.ceiling else 0
        position = Position(cell, lowest if self.altitude is None else self.altitude)
        wall = wall_between(ground, position, self.beside)
        return wall and wall_between(ground.after_opening(position), position, self.beside)


def _along(ground: Ground, edge: str | None) -> list[Cell]:
    east, south = ground.board.width - ground.space, ground.board.height - ground.space
    if edge in ("north", "south"):
        return [(x, south * (edge == "south")) for x in range(east + 1)]
    return [(east * (edge == "east"), y) for y in range(south + 1)]


def _astern(ground: Ground, offset: tuple[int, int], space: int, facing: int) -> bool:
    """Less than 45° off dead astern, from centre to centre."""
    lattice, between = ground.lattice, (ground.space - space) / 2
    x, y = (part + between for part in lattice.centre(lattice.cell(*offset)))
    ahead_x, ahead_y = lattice.centre(lattice.cell(*lattice.offsets[facing]))
    return -(x * ahead_x + y * ahead_y) > abs(x * ahead_y - y * ahead_x) + 1e-9


class Miss(NamedTuple):
    """How an ending falls short, the gravest first. The last two are only preferences."""

    place: int = 0
    altitude: int = 0
    facing: int = 0
    pitch: int = 0
    height: int = 0

    @property
    def arrives(self) -> bool:
        return not (self.place or self.altitude or self.facing)


class Aim:
    """A goal laid over an arena. `level` is the one to keep near, if the goal names none.

    `detours` are the steps still to go from each position, which count before the straight distance.
    """

    def __init__(
        self, arena: Arena, goal: Goal, level: int | None, *, then: Then = "finish", detours: Numbers | None = None
    ) -> None:
        self._arena, self._goal, self._then = arena, goal, "stand" if goal.touch else then
        self._level, self._detours = level, detours
        self._vantage = Vantage(goal.fire, arena.ground, arena.frame.box) if goal.fire else None

    def target(self, miss: Miss | None) -> Wanted:
        """The endings that miss by exactly so much; with None, all that arrive."""
        stencil = Stencil(self.positions(miss))
        facings: dict[str, bool] = {}
        aimed = cache(lambda facing: Stencil(self._positions(miss, self._distance_facing(facing))))

        def hit(node: Node, places: Places) -> Places:
            places = stencil.of(places)
            if not places[1]:
                return NOWHERE
            facing = _facing(node)
            if facing not in facings:
                turn = self._turn(facing)
                facings[facing] = turn == (miss.facing, miss.pitch) if miss else not turn[0]
            if facings[facing] and (self._vantage or self._goal.touch):
                places = aimed(facing).of(places)
            return self.ends(node, places) if facings[facing] and places[1] else NOWHERE

        return hit

    def positions(self, miss: Miss | None) -> int:
        """Those that miss by so much, or would at some facing."""
        if (self._vantage or self._goal.touch) and miss:
            return self._positions(miss, self._distance) | self._positions(miss, self._distance_unaimed)
        return self._positions(miss, self._distance)

    def _positions(self, miss: Miss | None, distance: Numbers) -> int:
        return self._arena.frame.pack(self._mask(miss, distance))

    def _mask(self, miss: Miss | None, distance: Numbers) -> Mask:
        needed, wished = self._heights
        levels = (needed == miss.altitude) & (wished == miss.height) if miss else needed == 0
        return np.asarray(levels[:, None, None] & (distance == (miss.place if miss else 0)))

    @property
    def spot_on(self) -> Mask:
        """Where an ending misses by nothing, or would at some facing."""
        return self._mask(Miss(), self._distance)

    def ranks(self) -> tuple[Numbers, int]:
        """[z, y, x]: lower where a position misses by less; and the highest of those in the right place.

        It is of no use for a goal whose place depends on the facing.
        """
        needed, wished = self._heights
        heights = needed if self._goal.facing else needed + wished  # one of the two is always 0
        return self._distance * (int(heights.max()) + 1) + heights[:, None, None], int(heights.max())

    def misses(self, reached: Mapping[Node, Places]) -> dict[str, Miss]:
        """The least miss of each facing that has an ending."""
        ends: dict[str, Places] = {}
        for node, places in reached.items():
            if (found := self.ends(node, places))[1]:
                add(ends, _facing(node), *found)
        return {facing: self._least(facing, places) for facing, places in ends.items()}

    def nearest(self, positions: int) -> tuple[int, Cell]:
        """The cell of the position that is nearest the goal, after a number that is lower the nearer it is."""
        frame = self._arena.frame
        zs, ys, xs = np.nonzero(frame.unpack(positions))
        distances = self._distance[zs, ys, xs]
        at = distances.argmin()
        return int(distances[at]), self._arena.ground.lattice.cell(frame.box.xs[xs[at]], frame.box.ys[ys[at]])

    def closest(self, positions: int) -> tuple[int, int]:
        """The same number, and all the positions that are so near."""
        if there := positions & self._in_place:
            return 0, there
        frame = self._arena.frame
        least = int(self._distance[frame.unpack(positions)].min())
        return least, positions & frame.pack(self._distance == least)

    @cached_property
    def _in_place(self) -> int:
        return self._arena.frame.pack(self._distance == 0)

    @cached_property
    def arrivals(self) -> int:
        """The positions that arrive, or would at some facing."""
        return self.positions(None)

    def _least(self, facing: str, places: Places) -> Miss:
        mask, distance = self._arena.frame.unpack(whole(places)), self._distance_facing(facing)
        place = int(distance[mask].min())
        levels = (mask & (distance == place)).any(axis=(1, 2))
        altitude, height = min(zip(*(gaps[levels].tolist() for gaps in self._heights), strict=True))
        return Miss(place, altitude, *self._turn(facing), height)

    def ends(self, node: Node, places: Places) -> Places:
        if self._then == "finish":
            return self._arena.safe(node, places)
        if node.ending.kind == "risky":
            return NOWHERE
        return self._arena.vacant.of(places) if self._then == "stand" else places

    def _turn(self, facing: str) -> tuple[int, int]:
        """The notches from a facing to the goal's, and whether it differs in pitch alone."""
        wanted, lattice = self._goal.facing, self._arena.ground.lattice
        if wanted is None or facing in (wanted, "any") or (facing == ANY_LEVEL and wanted in lattice.facings):
            return 0, 0
        level, wanted_level = facing.partition("+")[0], wanted.partition("+")[0]
        if level == wanted_level:
            return (0, 1) if wanted == wanted_level else (1, 0)
        if level in lattice.facings and wanted_level in lattice.facings:
            notches = lattice.short_turn(lattice.facings.index(level), lattice.facings.index(wanted_level))
            return abs(notches), int(facing != level)
        return len(lattice.facings), 0

    @cached_property
    def _distance(self) -> Numbers:
        """[z, y, x]: 0 at the goal, and higher the farther from it."""
        if self._vantage or self._goal.touch:
            return np.where(self._any_way, 0, self._distance_unaimed)
        return self._with_detours(self._straight_distance())

    @cached_property
    def _any_way(self) -> Mask:
        """Where an attack bears, or the unit makes contact, at some facing."""
        if self._vantage:
            return self._vantage.any_way
        assert self._goal.touch
        return self._goal.touch.mask(self._arena.ground, self._arena.frame.box)

    def _with_detours(self, straight: Numbers) -> Numbers:
        return straight if self._detours is None else self._detours * (int(straight.max()) + 1) + straight

    def _distance_facing(self, facing: str) -> Numbers:
        """Whether an attack bears from a position, or a ram strikes, depends on the facing there."""
        if touch := self._goal.touch:
            facing = (self._goal.facing or facing) if facing in ("any", ANY_LEVEL) else facing
            return np.where(touch.mask(self._arena.ground, self._arena.frame.box, facing), 0, self._distance_unaimed)
        if self._vantage is None:
            return self._distance
        facings, free = self._arena.ground.lattice.facings, facing in ("any", ANY_LEVEL)
        if free and self._goal.facing is None:
            return self._distance
        level = ((self._goal.facing or "") if free else facing).partition("+")[0]
        return np.where(
            self._vantage.facing(facings.index(level) if level in facings else None), 0, self._distance_unaimed
        )

    @cached_property
    def _distance_unaimed(self) -> Numbers:
        """For an ending that will not do: 1 where only its facing is wrong, and more the farther off."""
        ground, box, goal = self._arena.ground, self._arena.frame.box, self._goal
        assert goal.beside
        target = goal.fire.target.bulk if goal.fire else bulk_of(goal.beside, ground.altitude_step)
        flat = _squared_distance(ground.board.grid, box.xs, box.ys, *ground.lattice.coordinates(target.cell))
        rise = np.array(box.zs)[:, None, None] - target.level
        return self._with_detours(np.where(self._any_way, 1, 2 + flat + rise**2))

    def _straight_distance(self) -> Numbers:
        """The square of the straight distance to the nearest place that would do."""
        ground, box, goal = self._arena.ground, self._arena.frame.box, self._goal
        cells = goal.cells(ground)
        if goal.edge and ground.board.grid == "square":  # the nearest to each cell is straight across from it
            cells = [(x, y) for x, y in cells if (x in box.xs if goal.edge in ("north", "south") else y in box.ys)]
        cells = [cell for cell in cells if on_board(ground.board, cell)] or cells
        unwalled = [cell for cell in cells if not goal.wall_at(ground, cell)] if goal.beside else cells
        flat = _to_the_nearest(ground.board.grid, box.xs, box.ys, tuple(unwalled or cells)) + (not unwalled)
        # Range on hexes leaves altitude out, so a neighbouring hex is next to a piece at any height.
        if goal.beside is None or goal.altitude is not None or ground.board.grid == "hex":
            return np.broadcast_to(flat, box.shape)
        level = goal.beside.piece.pose.altitude // ground.altitude_step
        apart = np.maximum(gap(np.array(box.zs), ground.space, level, goal.beside.space) - 1, 0)
        return np.asarray(flat + apart[:, None, None] ** 2)

    @cached_property
    def _heights(self) -> tuple[Numbers, Numbers]:
        """[z]: the levels by which each misses what the goal needs, and what it only prefers."""
        goal, ground = self._goal, self._arena.ground
        z = np.array(self._arena.frame.box.zs)
        if goal.altitude is not None:
            return -(-abs(z * ground.altitude_step - goal.altitude) // ground.altitude_step), z * 0
        level = self._level if goal.beside is None else goal.beside.piece.pose.altitude // ground.altitude_step
        return z * 0, z * 0 if level is None or goal.fire else abs(z - level)


def _facing(node: Node) -> str:
    """A unit on the ground may face any way for nothing, and still not upward."""
    return ANY_LEVEL if node.facing == "any" and node.graph.mover.passage.way == "walk" else node.facing


@lru_cache(maxsize=4)
def _to_the_nearest(grid: Grid, xs: range, ys: range, cells: tuple[Cell, ...]) -> Numbers:
    """[y, x]: the square of the distance. It is kept, since each member of a group asks it of the whole board."""
    spots = np.array([lattice_of(grid).coordinates(cell) for cell in cells])[:, :, None, None]
    batches = np.array_split(spots, min(len(spots), 1 + len(spots) * len(xs) * len(ys) // _AT_ONCE))
    distances = (_squared_distance(grid, xs, ys, each[:, 0], each[:, 1]).min(axis=0) for each in batches)
    return np.asarray(reduce(np.minimum, distances))


def _squared_distance(grid: Grid, xs: range, ys: range, x: int | Numbers, y: int | Numbers) -> Numbers:
    dx, dy = np.array(xs)[None, :] - x, np.array(ys)[:, None] - y
    return np.asarray(dx * dx + dy * dy + (dx * dy if grid == "hex" else 0))
