"""Areas on a field with cells: where a shape falls when it is aimed, and whom it catches."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import dist
from typing import Any, Protocol

from rules import limits
from rules.answers import Waypoint
from rules.board.areas.effects import holds
from rules.board.areas.shapes import ShapeRules, Stencils
from rules.board.areas.shelter import exposed, in_the_open
from rules.board.bodies import across
from rules.board.sight.plane import Figure
from rules.board.terrain import SKY, terrain_of
from rules.field import Area, Board, Cell, Column, Field, Piece, Point
from rules.geometry.cells import cell_name, is_cell, read_cell, read_cells
from rules.geometry.lattice import SQUARE, Lattice, lattice_of
from rules.grid.notation.compass import level_facing, read_altitude, read_facing
from rules.grid.notation.dialect import Dialect
from rules.instruments import Aiming
from rules.refusal import Refusal


class AreaRules(Protocol):
    """What areas ask of a grid system."""

    altitude_step: int
    has_facing: bool
    dialect: Dialect
    shape_rules: ShapeRules

    def figure(self, field: Field, what: Piece | str) -> Figure: ...
    def measure(self, x: Any, y: Any, z: Any) -> Any: ...


@dataclass(frozen=True)
class GridAimer:
    system: AreaRules
    field: Field

    def lay(self, aiming: Aiming) -> Area:
        if aiming.template.kind == "cells":
            return Area(columns=tuple(self._listed(aiming)))
        origin = self._origin(aiming)
        if aiming.template.kind == "cube":
            return Area(columns=tuple(self._cube(aiming, origin)))
        if self._bed(origin.cell) >= origin.level + origin.tall:
            raise Refusal("illegal", f"{cell_name(origin.cell)} is solid at that height, so nothing spreads from it.")
        return Area(columns=self._spread(aiming, origin))

    def follow(self, aura: Area, piece: Piece) -> Area:
        unit = self.system.figure(self.field, piece)
        return replace(aura, columns=_aura(self._stencils, self.field.board, self._step, unit, aura.radius))

    def catches(self, area: Area, piece: Piece, path: Sequence[Waypoint] = ()) -> bool:
        unit = self.system.figure(self.field, piece)
        steps = ((round(step.point[0]), round(step.point[1]), step.altitude // self._step) for step in path)
        return any(holds(area, each) for each in [unit, *(unit._replace(cell=(x, y), level=z) for x, y, z in steps)])

    @property
    def _step(self) -> int:
        return self.system.altitude_step

    @property
    def _lattice(self) -> Lattice:
        return lattice_of(self.field.board.grid)

    @property
    def _stencils(self) -> Stencils:
        return Stencils(self._lattice, self.system.shape_rules, self.system.measure)

    def _bed(self, cell: Cell) -> int:
        return terrain_of(self.field.board, self._step).bed.item(cell[1], cell[0])

    def _level(self, aiming: Aiming, cell: Cell) -> int:
        """The altitude that was given, or else the cell's ground."""
        if aiming.altitude is None:
            floor: int = terrain_of(self.field.board, self._step).floor.item(cell[1], cell[0])
            return floor if floor < SKY else 0
        altitude = read_altitude(aiming.altitude, self.system.dialect)
        if not -limits.LEVELS * self._step <= altitude <= self.field.board.ceiling:
            where = "above the ceiling" if altitude > 0 else "far below the ground"
            raise Refusal("illegal", f"Altitude {altitude:,} is {where}.")
        return altitude // self._step

    def _origin(self, aiming: Aiming) -> Figure:
        if isinstance(aiming.at, str):
            cell = read_cell(self.field.board, aiming.at)
            return Figure(cell, self._level(aiming, cell))
        unit = self.system.figure(self.field, aiming.at)
        return unit if aiming.altitude is None else unit._replace(level=self._level(aiming, unit.cell))

    def _spread(self, aiming: Aiming, origin: Figure) -> tuple[Column, ...]:
        (kind, size), board, stencils = aiming.template, self.field.board, self._stencils
        if kind == "aura":
            return _aura(stencils, board, self._step, origin, size)
        if kind == "burst":
            shape = stencils.burst(origin.cell, origin.level, size)
        else:
            shape = (stencils.line if kind == "line" else stencils.cone)(origin, self._toward(aiming, origin), size)
        return tuple(exposed(board, self._step, in_the_open(board, self._step, shape), origin))

    def _toward(self, aiming: Aiming, origin: Figure) -> Point | float:
        """A point of the flat map, or degrees. A unit that is given no direction aims the way that it faces."""
        toward, lattice = aiming.toward, self._lattice
        if toward is None:
            if isinstance(aiming.at, str) or not self.system.has_facing:
                raise Refusal("incomplete", f"Say which way the {aiming.template.kind} goes, like toward:N.")
            return float(level_facing(lattice, aiming.at.pose) * lattice.notch)
        if isinstance(toward, str) and not any(map(str.isdigit, toward)) and not is_cell(self.field.board, toward):
            point = read_facing(toward, SQUARE, pitched=False)
            compass = lattice if point in lattice.facings else SQUARE
            return float(compass.facings.index(point) * compass.notch)
        target = self.system.figure(self.field, toward)
        if not across(lattice, origin.bulk, target.bulk):
            raise Refusal("illegal", "That is where it starts. Aim toward somewhere else, or a compass point like N.")
        (x, y), half = lattice.centre(target.cell), (target.space - 1) / 2
        return x + half, y + half

    def _cube(self, aiming: Aiming, corner: Figure) -> list[Column]:
        board, side = self.field.board, aiming.template.size
        if board.grid == "hex":
            raise Refusal("illegal", "A cube does not fit hexes. Use a burst, like shape:burst 1.")
        shape = in_the_open(board, self._step, self._stencils.cube(corner.cell, corner.level, side))
        unit = aiming.unit and self.system.figure(self.field, aiming.unit)
        if unit and across(SQUARE, unit.bulk, corner._replace(space=side).bulk) <= 1:
            return exposed(board, self._step, shape, unit)
        if not shape:
            return []
        middle = [start + (side - 1) / 2 for start in corner.cell]
        free = min(shape, key=lambda column: (column.low > corner.level, dist(column.cell, middle)))
        return exposed(board, self._step, shape, Figure(free.cell, free.low))

    def _listed(self, aiming: Aiming) -> list[Column]:
        """Each rectangle is as tall as its shorter side."""
        assert isinstance(aiming.at, str)
        rectangles = read_cells(self.field.board, aiming.at)
        sizes = [(right - left + 1, bottom - top + 1) for (left, top), (right, bottom) in rectangles]
        if (count := sum(width * height for width, height in sizes)) > limits.AREA_CELLS:
            raise Refusal("limit", f"An area may list {limits.AREA_CELLS:,} cells, and that is {count:,}.")
        heights: dict[Cell, int] = {}
        for ((left, top), _), (width, height) in sorted(zip(rectangles, sizes, strict=True), key=lambda r: min(r[1])):
            cells = ((left + dx, top + dy) for dy in range(height) for dx in range(width))
            heights |= dict.fromkeys(cells, min(width, height))
        feet = ((cell, self._level(aiming, cell), tall) for cell, tall in heights.items())
        return in_the_open(self.field.board, self._step, (Column(*cell, z, z + tall - 1) for cell, z, tall in feet))


@lru_cache(maxsize=2 * limits.AREAS)
def _aura(stencils: Stencils, board: Board, altitude_step: int, unit: Figure, radius: int) -> tuple[Column, ...]:
    """Kept, since every view of a battle lays its auras again."""
    return tuple(exposed(board, altitude_step, in_the_open(board, altitude_step, stencils.aura(unit, radius)), unit))
