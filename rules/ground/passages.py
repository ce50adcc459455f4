"""One leg at a time: where it leads, or what is in the way. `masks.py` says the same of a whole box at once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from rules.field import Board, Cell, Piece, ThinWall
from rules.geometry import Lattice, cell_name, lattice_of, on_board
from rules.grid.steps import Footing, Leg, Passage
from rules.ground import shape
from rules.ground.terrain import SKY, Terrain, terrain_of


class Position(NamedTuple):
    """A unit's top left, lowest cube. The altitude is in the system's own unit, and a whole number of cubes."""

    cell: Cell
    altitude: int


class Body(NamedTuple):
    """A piece and the cells along each side of it."""

    piece: Piece
    space: int


class Moved(NamedTuple):
    """`rough` says that the leg walked onto difficult ground. `over` are the positions of a leap before it lands."""

    position: Position
    rough: bool = False
    over: tuple[Position, ...] = ()


class Blocked(NamedTuple):
    """`what` is the thing met ("a wall at D7"), and `why` follows "Step 2, forward: "."""

    kind: Literal["edge", "ceiling", "ground", "wall", "drop", "water", "shore", "door", "unit", "no gap"]
    what: str
    why: str
    piece: Piece | None = None


@dataclass(frozen=True)
class Ground:
    """The board as one unit meets it. `replace` gives another cheaply, with other `bodies` or more doors `opened`.

    The unit itself and riders may be among the bodies: they block nobody.
    """

    board: Board
    altitude_step: int = 1
    space: int = 1
    id: str = ""
    side: str = ""
    bodies: tuple[Body, ...] = ()
    opened: frozenset[int] = frozenset()

    @cached_property
    def lattice(self) -> Lattice:
        return lattice_of(self.board.grid)

    @cached_property
    def terrain(self) -> Terrain:
        return terrain_of(self.board, self.altitude_step)

    @cached_property
    def others(self) -> tuple[Body, ...]:
        return tuple(body for body in self.bodies if body.piece.id != self.id and body.piece.riding is None)

    # Standing

    def cells(self, cell: Cell) -> list[Cell]:
        """The cells that the unit covers."""
        return self._around(cell, shape.footprint(self.space))

    def floor(self, cell: Cell) -> int:
        """The altitude of the highest ground or water under the unit; far above any ceiling if it cannot be there."""
        return self._highest(self.cells(cell)) * self.altitude_step

    def fall(self, position: Position, cubes: int) -> Position:
        """Where a fall ends: that far down, or on the ground or water if that is nearer. Units do not stop it."""
        lowest = max(position.altitude - cubes * self.altitude_step, self.floor(position.cell))
        return Position(position.cell, min(lowest, position.altitude))

    def footing(self, position: Position) -> Footing:
        """The surface of water counts as ground and its bank as wet, or nothing amphibious could get in or out."""
        steps = ((0, 0), *self.lattice.offsets) if self.terrain.has_water and position.altitude <= 0 else ()
        near = (cell for step in steps for cell in self.cells(self.lattice.shifted(position.cell, *step)))
        return Footing(position.altitude == self.floor(position.cell), any(map(self._water, near)))

    def overlapping(self, position: Position) -> list[Piece]:
        """The other pieces, of any side, that share a cube with the unit."""
        (x, y), step = position.cell, self.altitude_step
        return [
            piece
            for piece, space in self.others
            if -self.space < x - piece.pose.cell[0] < space
            and -self.space < y - piece.pose.cell[1] < space
            and -self.space * step < position.altitude - piece.pose.altitude < space * step
        ]

    def solid(self, position: Position) -> Blocked | None:
        """What keeps any unit from being there: the edge, the ceiling, or something solid. Water does not."""
        z = position.altitude // self.altitude_step
        return self._in_the_way(self.cells(position.cell), z, swims=True) or self._over_ceiling(z)

    def unfit(self, position: Position, passage: Passage) -> Blocked | None:
        """`solid`, and also water for those that it is closed to and dry land for those that keep to it."""
        z, cells = position.altitude // self.altitude_step, self.cells(position.cell)
        if blocked := self.solid(position) or self._wrong_element(cells, passage):
            return blocked
        return (
            self._above_water(z)
            if self.in_water(passage) and z > 0
            else self._in_the_way(cells, z, passage.way == "swim")
        )

    def doors_beside(self, position: Position) -> list[ThinWall]:
        """The closed doors, locked or not, that one step in some direction would touch."""
        found = [wall for dx, dy in self.lattice.offsets for wall in self._thin_walls(position.cell, dx, dy)]
        return [wall for wall in dict.fromkeys(found) if wall.door is not None]

    def after_opening(self, position: Position) -> "Ground":
        """The ground once the unit has said `open` there."""
        doors = {wall.door for wall in self.doors_beside(position) if wall.door is not None and not wall.locked}
        return replace(self, opened=self.opened | doors)

    def in_water(self, passage: Passage) -> bool:
        """Whether the passage keeps to water. On a board with none, swimmers go as fliers do and boats as cars."""
        return passage.way in ("swim", "float") and self.terrain.has_water

    # Moving

    def go(self, position: Position, leg: Leg) -> Moved | Blocked:
        if leg.passage.way in ("fly", "swim"):
            return self._glide(position, leg)
        over = []
        for _ in range(leg.over):
            leapt = self._leap(position, leg)
            if isinstance(leapt, Blocked):
                return leapt
            position = leapt.position
            over.append(position)
        landed = self._walk(position, leg)
        return landed._replace(over=tuple(over)) if over and isinstance(landed, Moved) else landed

    def _glide(self, position: Position, leg: Leg) -> Moved | Blocked:
        z = position.altitude // self.altitude_step
        to, swims = z + leg.dz, self.in_water(leg.passage)
        cells = self._around(position.cell, shape.swept(self.board.grid, self.space, leg.dx, leg.dy))
        blocked = self._in_the_way(cells, to if self.board.grid == "hex" else min(z, to), swims)
        if swims and not blocked:
            blocked = (
                self._above_water(to) if to > 0 else self._wrong_element(self._entered(position, leg), leg.passage)
            )
        return blocked or self._arrive(position, leg, to)

    def _walk(self, position: Position, leg: Leg) -> Moved | Blocked:
        z, new = position.altitude // self.altitude_step, self._entered(position, leg)
        cells = self.cells(self.lattice.shifted(position.cell, leg.dx, leg.dy))
        to = self._highest(cells)
        blocked = (
            self._in_the_way(new, SKY - 1)
            or self._wrong_element(new, leg.passage)
            or self._too_steep(max(cells, key=self._height), to - z, leg.passage.clearance)
            or self._in_the_way(self._corners(position, leg), max(z, to))
        )
        return blocked or self._arrive(position, leg, to, rough=any(self.terrain.rough.item(y, x) for x, y in cells))

    def _leap(self, position: Position, leg: Leg) -> Moved | Blocked:
        z, new = position.altitude // self.altitude_step, self._entered(position, leg)
        if blocked := self._in_the_way(new + self._corners(position, leg), z):
            return blocked
        if not any(self._water(cell) or self._height(cell) < z for cell in new):
            at = cell_name(new[0])
            return Blocked("no gap", f"level ground at {at}", f"a jump goes over pits or water, and {at} is neither")
        return self._arrive(position, leg, z)

    def _arrive(self, position: Position, leg: Leg, z: int, rough: bool = False) -> Moved | Blocked:
        """What stops every passage alike: the ceiling, thin walls and enemies."""
        to = Position(self.lattice.shifted(position.cell, leg.dx, leg.dy), z * self.altitude_step)
        if blocked := self._over_ceiling(z):
            return blocked
        low = min(z, position.altitude // self.altitude_step) < self.terrain.thin_wall_top
        if low and (walls := self._thin_walls(position.cell, leg.dx, leg.dy)):
            return _thin_wall(walls, f"between {cell_name(position.cell)} and {cell_name(to.cell)}")
        for piece in self.overlapping(to):
            if piece.side != self.side:
                return Blocked("unit", piece.name, f"{piece.name} is in the way at {cell_name(piece.pose.cell)}", piece)
        return Moved(to, rough)

    # Each rule, in cubes

    def _in_the_way(self, cells: list[Cell], z: int, swims: bool = False) -> Blocked | None:
        for cell in cells:
            if not on_board(self.board, cell):
                return Blocked("edge", "the edge of the board", "that is off the edge of the board")
        for cell in cells:
            if (self.terrain.bed if swims else self.terrain.floor).item(cell[1], cell[0]) > z:
                return self._obstacle(cell, swims)
        return None

    def _obstacle(self, cell: Cell, swims: bool) -> Blocked:
        at, top = cell_name(cell), self.terrain.bed.item(cell[1], cell[0])
        if self._water(cell) and not swims:
            return Blocked("water", f"the water at {at}", f"only a swimmer can go under the water at {at}")
        if top <= 0:
            what = f"the {'bottom' if top else 'ground'} at {at}"
            return Blocked("ground", what, f"{what} is at altitude {top * self.altitude_step}")
        high = "" if top >= SKY else f", {self.measure(top * self.altitude_step)} high"
        return Blocked("wall", f"a wall at {at}", f"there is a wall at {at}{high}")

    def _over_ceiling(self, z: int) -> Blocked | None:
        if z + self.space - 1 <= self.terrain.ceiling:
            return None
        return Blocked(
            "ceiling", "the ceiling", f"no part of it may be above the ceiling, at {self.measure(self.board.ceiling)}"
        )

    def _above_water(self, z: int) -> Blocked:
        return Blocked(
            "shore", "the surface", f"it keeps to the water, and altitude {z * self.altitude_step} is above the surface"
        )

    def _wrong_element(self, cells: list[Cell], passage: Passage) -> Blocked | None:
        if self.in_water(passage):
            dry = next((cell_name(cell) for cell in cells if not self._water(cell)), None)
            return Blocked("shore", f"the shore at {dry}", f"it keeps to the water, and {dry} is dry") if dry else None
        wet = next((cell_name(cell) for cell in cells if self._water(cell)), None)
        if wet and passage.way == "walk":
            return Blocked("water", f"the water at {wet}", f"it moves on the ground, and {wet} is water")
        return None

    def _too_steep(self, cell: Cell, rise: int, clearance: int | None) -> Blocked | None:
        size = abs(rise) * self.altitude_step
        if clearance is None or size <= clearance:
            return None
        at, way = cell_name(cell), "up" if rise > 0 else "down"
        limit = f"can step {way} {self.measure(clearance)} at most" if clearance else f"cannot step {way} at all"
        why = f"the ground at {at} is {self.measure(size)} {'higher' if rise > 0 else 'lower'}, and it {limit}"
        return Blocked("wall", f"a wall at {at}", why) if rise > 0 else Blocked("drop", f"a drop at {at}", why)

    # Looking things up

    def _around(self, cell: Cell, offsets: shape.Offsets) -> list[Cell]:
        x, y = self.lattice.coordinates(cell)
        return [self.lattice.cell(x + dx, y + dy) for dx, dy in offsets]

    def _entered(self, position: Position, leg: Leg) -> list[Cell]:
        return self._around(position.cell, shape.entered(self.space, leg.dx, leg.dy))

    def _corners(self, position: Position, leg: Leg) -> list[Cell]:
        return self._around(position.cell, shape.corners(self.board.grid, self.space, leg.dx, leg.dy))

    def _height(self, cell: Cell) -> int:
        return self.terrain.floor.item(cell[1], cell[0]) if on_board(self.board, cell) else SKY

    def _highest(self, cells: Iterable[Cell]) -> int:
        return max(map(self._height, cells))

    def _water(self, cell: Cell) -> bool:
        return on_board(self.board, cell) and self.terrain.water.item(cell[1], cell[0])

    def _thin_walls(self, cell: Cell, dx: int, dy: int) -> list[ThinWall]:
        if self.terrain.thin_walls is None or not (dx or dy):
            return []
        steps = [(each, self.lattice.shifted(each, dx, dy)) for each in self.cells(cell)]
        return [wall for wall in self.terrain.thin_walls.touched(steps) if wall.door not in self.opened]

    def measure(self, altitude: int) -> str:
        if self.altitude_step > 1:
            return f"{altitude:,} ft"
        return f"{altitude} level" if altitude == 1 else f"{altitude} levels"


def _thin_wall(walls: list[ThinWall], where: str) -> Blocked:
    if any(wall.door is None for wall in walls):
        return Blocked("wall", f"a wall {where}", f"there is a wall {where}")
    if any(wall.locked for wall in walls):
        return Blocked("door", f"a locked door {where}", f"the door {where} is locked")
    return Blocked("door", f"a closed door {where}", f"the door {where} is closed; say “open” first")
