"""One leg at a time: where it leads, or what is in the way. `masks.py` says the same of a whole box at once."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from rules.answers import Body
from rules.board import shape
from rules.board.areas.effects import acting_on, holds
from rules.board.bodies import Bulk, bulk_of, overlap
from rules.board.crowd import Crowd
from rules.board.fog.cells import unpacked
from rules.board.sight.plane import Figure
from rules.board.terrain import SKY, Terrain, terrain_of
from rules.field import Area, Board, Cell, Piece, ThinWall
from rules.geometry.cells import cell_name, on_board
from rules.geometry.lattice import Lattice, lattice_of
from rules.steps import Footing, Going, Leg, Passage


class Position(NamedTuple):
    """A unit's top left, lowest cube. The altitude is in the system's own unit, and a whole number of cubes."""

    cell: Cell
    altitude: int


class Passed(NamedTuple):
    """The `going` is rough if the leg walked onto difficult ground or over a low wall. `over` is a leap, in the air."""

    position: Position
    going: Going = 0
    over: tuple[Position, ...] = ()


class Blocked(NamedTuple):
    """`what` is the thing met ("a wall at D7"), and `why` follows "Step 2, forward: ".

    `tried` are the doors that the unit has just found to be locked.
    """

    kind: Literal["edge", "ceiling", "ground", "wall", "drop", "water", "shore", "door", "unit", "no gap"]
    what: str
    why: str
    piece: Piece | None = None
    tried: frozenset[int] = frozenset()


@dataclass(frozen=True)
class Ground:
    """The board as one unit meets it. `replace` gives another cheaply, with other `bodies` or more doors `opened`.

    The unit itself and riders may be among the bodies: they block nobody. `tried` are the doors whose secret locks it
    has found. A `heedless` unit takes no notice of hazards. It is `tall` cubes high, if that is more than its space.
    """

    board: Board
    altitude_step: int = 1
    space: int = 1
    id: str = ""
    side: str = ""
    bodies: tuple[Body, ...] = ()
    opened: frozenset[int] = frozenset()
    tried: frozenset[int] = frozenset()
    heedless: bool = False
    tall: int = 1
    height_unit: str = "level"  # where heights are not in feet

    @cached_property
    def lattice(self) -> Lattice:
        return lattice_of(self.board.grid)

    @cached_property
    def terrain(self) -> Terrain:
        return terrain_of(self.board, self.altitude_step)

    @cached_property
    def others(self) -> tuple[Body, ...]:
        return tuple(filter(self._is_other, self.bodies))

    @cached_property
    def hazards(self) -> list[Area]:
        return [] if self.heedless else acting_on(self.board, self.id, "hazard")

    @cached_property
    def difficult_areas(self) -> list[Area]:
        return acting_on(self.board, self.id, "difficult")

    # Standing

    def bulk(self, position: Position) -> Bulk:
        """The cubes that the unit fills there."""
        return Bulk(position.cell, position.altitude // self.altitude_step, self.space)

    def cells(self, cell: Cell) -> list[Cell]:
        """The cells that the unit covers."""
        return [cell] if self.space == 1 else self._around(cell, shape.footprint(self.space))

    def floor(self, cell: Cell) -> int:
        """The altitude of the highest ground or water under the unit; far above any ceiling if it cannot be there."""
        return self._highest(self.cells(cell)) * self.altitude_step

    def fall(self, position: Position, cubes: int) -> Position:
        """Where a fall ends: that far down, or on the ground or water if that is nearer. Units do not stop it."""
        lowest = max(position.altitude - cubes * self.altitude_step, self.floor(position.cell))
        return Position(position.cell, min(lowest, position.altitude))

    def footing(self, position: Position) -> Footing:
        """The surface of water counts as ground and its bank as wet, or nothing amphibious could get in or out."""
        grounded = position.altitude == self.floor(position.cell)
        if position.altitude > 0 or not self.terrain.has_water:
            return Footing(grounded, False)
        steps = (0, 0), *self.lattice.offsets
        near = (cell for step in steps for cell in self.cells(self.lattice.shifted(position.cell, *step)))
        return Footing(grounded, any(map(self._water, near)))

    def overlapping(self, position: Position) -> list[Piece]:
        """The other pieces, of any side, that share a cube with the unit."""
        return [
            body.piece
            for body in self._crowd.covering(position.cell, self.space)
            if self._is_other(body) and overlap(self.bulk(position), bulk_of(body, self.altitude_step))
        ]

    @cached_property
    def _crowd(self) -> Crowd:
        return self.bodies if isinstance(self.bodies, Crowd) else Crowd(self.bodies)

    def _is_other(self, body: Body) -> bool:
        return body.piece.id != self.id and body.piece.riding is None

    def solid(self, position: Position) -> Blocked | None:
        """What keeps any unit from being there: the edge, the ceiling, a thin wall or something solid. Not water."""
        z = position.altitude // self.altitude_step
        if blocked := self._in_the_way(self.cells(position.cell), z, swims=True) or self._over_ceiling(z):
            return blocked
        walls = self._astride(position)
        return self._through(walls, position)._replace(why=_runs_through(walls[0])) if walls else None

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
        """The closed doors, locked or not, that would block one step in some direction."""
        found = []
        for step in self.lattice.offsets:
            found += self._thin_walls(position.cell, *step) + self._inside(self.lattice.shifted(position.cell, *step))
        return [wall for wall in dict.fromkeys(found) if wall.door is not None]

    def after_opening(self, position: Position) -> "Ground":
        """The ground once the unit has said `open` there."""
        doors = {wall.door: wall for wall in self.doors_beside(position) if wall.door is not None}
        opened = {number for number, door in doors.items() if not door.locked}
        tried = {number for number, door in doors.items() if door.locked and door.secret}
        return replace(self, opened=self.opened | opened, tried=self.tried | tried)

    def hazards_at(self, position: Position) -> list[Area]:
        bulk = self.bulk(position)
        unit = Figure(*bulk, max(bulk.space, self.tall))
        return [area for area in self.hazards if holds(area, unit)]

    def hazards_entered(self, path: Iterable[Position]) -> list[tuple[Area, Position]]:
        """Each time that the unit comes into one, and where. Going on within one, or out of it, is no risk."""
        steps = pairwise((position, self.hazards_at(position)) for position in path) if self.hazards else ()
        return [(area, position) for (_, before), (position, now) in steps for area in now if area not in before]

    def in_water(self, passage: Passage) -> bool:
        """Whether the passage keeps to water. On a board with none, swimmers go as fliers do and boats as cars."""
        return passage.way in ("swim", "float") and self.terrain.has_water

    # Moving

    def go(self, position: Position, leg: Leg) -> Passed | Blocked:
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
        return landed._replace(over=tuple(over)) if over and isinstance(landed, Passed) else landed

    def _glide(self, position: Position, leg: Leg) -> Passed | Blocked:
        z = position.altitude // self.altitude_step
        to, swims = z + leg.dz, self.in_water(leg.passage)
        cells = self._around(position.cell, shape.swept(self.board.grid, self.space, leg.dx, leg.dy))
        blocked = self._in_the_way(cells, to if self.board.grid == "hex" else min(z, to), swims)
        if swims and not blocked:
            blocked = (
                self._above_water(to) if to > 0 else self._wrong_element(self._entered(position, leg), leg.passage)
            )
        return blocked or self._arrive(position, leg, to)

    def _walk(self, position: Position, leg: Leg) -> Passed | Blocked:
        z, new = position.altitude // self.altitude_step, self._entered(position, leg)
        cells = self.cells(self.lattice.shifted(position.cell, leg.dx, leg.dy))
        to = self._highest(cells)
        blocked = (
            self._in_the_way(new, SKY - 1)
            or self._wrong_element(new, leg.passage)
            or self._too_steep(max(cells, key=self._height), to - z, leg.passage.clearance)
            or self._in_the_way(self._corners(position, leg), max(z, to))
        )
        if blocked:
            return blocked
        rough = any(map(self._rough, cells)) or self._crosses_low_wall(position.cell, leg)
        return self._arrive(position, leg, to, rough)

    def _leap(self, position: Position, leg: Leg) -> Passed | Blocked:
        z, new = position.altitude // self.altitude_step, self._entered(position, leg)
        if blocked := self._in_the_way(new + self._corners(position, leg), z):
            return blocked
        if not any(self._water(cell) or self._height(cell) < z for cell in new):
            at = cell_name(new[0])
            return Blocked("no gap", f"level ground at {at}", f"a jump goes over pits or water, and {at} is neither")
        return self._arrive(position, leg, z)

    def _arrive(self, position: Position, leg: Leg, z: int, rough: bool = False) -> Passed | Blocked:
        """What stops every passage alike: the ceiling, thin walls and enemies."""
        to = Position(self.lattice.shifted(position.cell, leg.dx, leg.dy), z * self.altitude_step)
        if blocked := self._over_ceiling(z):
            return blocked
        low = min(z, position.altitude // self.altitude_step) < self.terrain.thin_wall_top
        if low and (walls := self._thin_walls(position.cell, leg.dx, leg.dy)):
            return self._thin_wall(walls, f"between {cell_name(position.cell)} and {cell_name(to.cell)}")
        # One that is astride a wall already, having fallen on it, may work its way off.
        if (walls := self._astride(to)) and all(wall.door is not None for wall in self._astride(position)):
            return self._through(walls, to)
        for piece in self.overlapping(to):
            if piece.side != self.side:
                return in_the_way(piece)
        return Passed(to, rough)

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
        if unpacked(self.board.dark) >> cell[1] * self.board.width + cell[0] & 1:  # a search takes it for a wall
            return Blocked("wall", f"the dark at {at}", f"{at} is unexplored, and only typed steps go into the dark")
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
        if wet and passage.way == "walk" and not passage.gait:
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

    def _rough(self, cell: Cell) -> bool:
        return self.terrain.rough.item(cell[1], cell[0]) or any(
            holds(area, Figure(cell, self._height(cell))) and not self._water(cell) for area in self.difficult_areas
        )

    def _water(self, cell: Cell) -> bool:
        return on_board(self.board, cell) and self.terrain.water.item(cell[1], cell[0])

    def _thin_walls(self, cell: Cell, dx: int, dy: int) -> list[ThinWall]:
        if self.terrain.thin_walls is None or not (dx or dy):
            return []
        touched = self.terrain.thin_walls.touched(self._steps(cell, dx, dy))
        return [wall for wall in touched if wall.door not in self.opened]

    def _crosses_low_wall(self, cell: Cell, leg: Leg) -> bool:
        walls = self.terrain.low_walls
        return bool(walls and (leg.dx or leg.dy) and walls.touched(self._steps(cell, leg.dx, leg.dy)))

    def _steps(self, cell: Cell, dx: int, dy: int) -> list[tuple[Cell, Cell]]:
        return [(each, self.lattice.shifted(each, dx, dy)) for each in self.cells(cell)]

    def _inside(self, cell: Cell) -> list[ThinWall]:
        """The thin walls between two of the unit's own cells."""
        if self.terrain.thin_walls is None or self.space == 1:
            return []
        x, y = cell
        seams = [((x + a[0], y + a[1]), (x + b[0], y + b[1])) for a, b in shape.seams(self.space)]
        return [wall for wall in self.terrain.thin_walls.touched(seams) if wall.door not in self.opened]

    def _astride(self, position: Position) -> list[ThinWall]:
        low = self.space > 1 and position.altitude // self.altitude_step < self.terrain.thin_wall_top
        return self._inside(position.cell) if low else []

    def _through(self, walls: list[ThinWall], position: Position) -> Blocked:
        return self._thin_wall(walls, f"through its space at {cell_name(position.cell)}")

    def _thin_wall(self, walls: list[ThinWall], where: str) -> Blocked:
        """`what` is told to the table, so walking into a door does not show a secret lock."""
        if fixed := next((wall for wall in walls if wall.door is None), None):
            return Blocked("wall", f"a {fixed.kind} {where}", f"there is a {fixed.kind} {where}")
        locked = [wall for wall in walls if wall.locked]
        known = any(not wall.secret or wall.door in self.tried for wall in locked)
        why = f"the door {where} is {'locked' if locked else 'closed; say “open” first'}"
        return Blocked("door", f"a {'locked' if known else 'closed'} door {where}", why)

    def measure(self, altitude: int) -> str:
        if self.altitude_step > 1:
            return f"{altitude:,} ft"
        return f"{altitude} {self.height_unit}" + "s" * (altitude != 1)


def in_the_way(piece: Piece) -> Blocked:
    return Blocked("unit", piece.name, f"{piece.name} is in the way at {cell_name(piece.pose.cell)}", piece)


def _runs_through(wall: ThinWall) -> str:
    return f"{f'a {wall.kind}' if wall.door is None else f'door {wall.door}'} would run through its space"


def floor_under(board: Board, altitude_step: int, cell: Cell, space: int) -> int:
    """As `Ground.floor`, for asking once of each of many units."""
    if space > 1 or not on_board(board, cell):
        return Ground(board, altitude_step, space).floor(cell)
    return terrain_of(board, altitude_step).floor.item(cell[1], cell[0]) * altitude_step
