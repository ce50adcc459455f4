"""The part of a grid system that needs no step function: places, sizes, ranges and sight."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from rules.answers import Body, Range
from rules.board.areas.effects import obscuring
from rules.board.areas.shapes import SHAPES_4E, ShapeRules
from rules.board.bodies import Bulk, bulk_of, gaps
from rules.board.measuring import arc, bearing, compass_point
from rules.board.sight.cover import PLAIN_COVER, CoverRules
from rules.board.sight.eyesight import IN_CELLS, Eyesight
from rules.board.sight.lines import Obscuring
from rules.board.sight.plane import Figure
from rules.field import Board, Cell, Field, Piece
from rules.geometry.cells import cell_name, is_cell, read_cell
from rules.geometry.lattice import lattice_of
from rules.grid.areas import GridAimer
from rules.grid.gunnery import GridGunnery
from rules.grid.notation.compass import level_facing, read_altitude
from rules.grid.notation.dialect import Dialect
from rules.grid.surveyor import GridSurveyor
from rules.grid.vision import GridVision
from rules.ground.passages import Ground
from rules.instruments import Aimer, Surveyor
from rules.markers import carrier_of, marker_called
from rules.names import counted
from rules.system import System


class GridMeasures(System):
    dialect: Dialect
    eyesight: Eyesight = IN_CELLS
    cover_rules: CoverRules = PLAIN_COVER
    shape_rules: ShapeRules = SHAPES_4E
    map_holds = ("terrain", "thin walls")
    orders_name_cells = True

    @property
    def cell_feet(self) -> int | None:
        return self.dialect.feet

    def measure(self, x: Any, y: Any, z: Any) -> Any:
        """The range from the steps along each axis, which may be numbers or arrays. Altitude is told beside it."""
        return np.maximum(x, y)

    def measuring(self, field: Field) -> Self:
        """The system whose `measure` holds on this field, where a house rule may change it."""
        return self

    def reaches(self, reach: int, x: int, y: int, z: int) -> bool:
        """Whether that reach takes in what is so many steps off. Where range leaves altitude out, it counts here."""
        return bool(max(self.measure(x, y, z), z * self.measure(1, 0, 0)) <= reach)

    def range_words(self, field: Field, distance: int) -> str:
        return lattice_of(field.board.grid).counted(distance)

    def height_words(self, height: int) -> str:
        return f"{height:,} ft" if self.altitude_step > 1 else counted(height, "level")

    def extent(self, board: Board) -> Sequence[str]:
        ceiling = f"ceiling {board.ceiling}{' ft' if self.altitude_unit == 'ft' else ''}"
        size = f"{board.width} × {board.height} {lattice_of(board.grid).nouns}"
        return (ceiling,) if board.dark else (size, ceiling)

    def is_place(self, field: Field, text: str) -> bool:
        return is_cell(field.board, text)

    def _spot(self, field: Field, at: str, altitude: str | None = None) -> tuple[Cell, int | None]:
        """A marker; or a cell, perhaps with an altitude as `Surveyor.nearest` writes it."""
        if marker := marker_called(field, at):
            carrier = carrier_of(field, marker)
            at = cell_name(carrier.pose.cell) if carrier else self.surveyor(field).nearest(marker)
        at, _, written = at.partition(" altitude ")
        typed = altitude or written
        return read_cell(field.board, at), read_altitude(typed, self.dialect) if typed else None

    def body(self, field: Field, piece: Piece) -> Body:
        return Body(piece, 1 if field.board.grid == "hex" else int(piece.stats.get("space", 1)))

    def aimer(self, field: Field) -> Aimer:
        return GridAimer(self.measuring(field), field)

    def surveyor(self, field: Field) -> Surveyor:
        return GridSurveyor(self.measuring(field), field)

    def range(self, field: Field, one: Piece | str, other: Piece | str) -> Range:
        lattice = lattice_of(field.board.grid)
        (name, bulk), (other_name, other_bulk) = self._bulk(field, one), self._bulk(field, other)
        distance = int(self.measuring(field).measure(*gaps(lattice, bulk, other_bulk)))
        words = self.range_words(field, distance)
        rise, degrees = (other_bulk.level - bulk.level) * self.altitude_step, bearing(lattice, bulk, other_bulk)
        height = self.height_words(abs(rise))
        level = f"{height} {'higher' if rise > 0 else 'lower'}" if rise else "at the same altitude"
        facts: dict[str, Any] = {"rise": rise}
        if degrees is None:
            told = f"{words}. {other_name} is in the same place on the map, {level}."
            return Range(distance, told, facts, f"{words}, {level}")
        facts["bearing"] = round(degrees) % 360
        sentences = [words, f"{other_name} bears {facts['bearing']}° ({compass_point(lattice, degrees)}), {level}"]
        for key, piece, seen, way in (("arc", one, other_name, degrees), ("other_arc", other, name, degrees + 180)):
            if isinstance(piece, Piece) and self.has_facing:
                facts[key] = arc(level_facing(lattice, piece.pose) * lattice.notch, way)
                sentences.append(f"{piece.name} has {seen} in its {facts[key]} arc")
        brief = [f"{words} {compass_point(lattice, degrees)}", rise and level, "arc" in facts and f"{facts['arc']} arc"]
        return Range(distance, ". ".join(sentences) + ".", facts, ", ".join(str(part) for part in brief if part))

    def vision(self, field: Field) -> GridVision:
        return GridVision(self.measuring(field), field)

    def gunnery(self, field: Field) -> GridGunnery:
        return GridGunnery(self.measuring(field), field)

    def figure(self, field: Field, what: Piece | str) -> Figure:
        """The cubes that a piece sees from and is seen by. A cell stands for a unit of one cube."""
        _, bulk = self._bulk(field, what)
        return Figure(*bulk, tall=bulk.space)

    def size(self, field: Field, piece: Piece) -> int:
        """Its step of size, where 1 is a person's."""
        return self.body(field, piece).space

    def obscuring(self, field: Field) -> Obscuring:
        """What blocks sight and gives no cover."""
        return obscuring(field.board)

    def _bulk(self, field: Field, what: Piece | str) -> tuple[str, Bulk]:
        """A cell is measured to at the height of its ground."""
        if isinstance(what, Piece):
            return what.name, bulk_of(self.body(field, what), self.altitude_step)
        cell, altitude = self._spot(field, what)
        floor = Ground(field.board, self.altitude_step).floor(cell) if altitude is None else altitude
        return cell_name(cell), Bulk(cell, floor // self.altitude_step if floor <= field.board.ceiling else 0, 1)
