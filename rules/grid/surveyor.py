"""Markers on a grid, and how close one piece is to another."""

import math
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

from rules import limits
from rules.answers import Body
from rules.board.bodies import bulk_of, gaps
from rules.field import Cell, Field, Marker, Piece
from rules.geometry.cells import cell_name, cells_in_words, on_board, parse_cell
from rules.geometry.lattice import lattice_of
from rules.grid.notation.compass import read_altitude
from rules.grid.notation.dialect import Dialect
from rules.grid.notation.edges import EDGE, WHOLE_EDGES, read_cells_or_edge
from rules.ground.passages import Ground, Position
from rules.instruments import Vision
from rules.names import fold, quoted
from rules.refusal import Refusal


class Surveying(Protocol):
    """What a surveyor asks of its system."""

    dialect: Dialect
    range_step: int

    def body(self, field: Field, piece: Piece) -> Body: ...

    def measure(self, x: Any, y: Any, z: Any) -> Any: ...

    def vision(self, field: Field) -> Vision: ...

    def range_words(self, field: Field, distance: int) -> str: ...

    def height_words(self, height: int) -> str: ...


@dataclass(frozen=True)
class GridSurveyor:
    rules: Surveying
    field: Field

    @cached_property
    def _ground(self) -> Ground:
        return Ground(self.field.board, self.rules.dialect.altitude_step)

    @cached_property
    def _past_thin_walls(self) -> Vision:
        return self.rules.vision(replace(self.field, board=replace(self.field.board, terrain=(), areas=()), pieces=()))

    def lay(self, marker: Marker, at: str, altitude: str | None = None) -> Marker:
        board, name = self.field.board, fold(marker.name)
        rectangles = read_cells_or_edge(board, at)
        is_cell = parse_cell(board, name) and not re.match("[a-z]{3}", name)
        if is_cell or (re.fullmatch(EDGE, name) and read_cells_or_edge(board, name) != rectangles):
            raise Refusal("ambiguous", f"In an order, {quoted(marker.name)} is a place already. Choose another name.")
        if sum((x - left + 1) * (y - top + 1) for (left, top), (x, y) in rectangles) > limits.MARKER_CELLS:
            raise Refusal("limit", f"A marker may have {limits.MARKER_CELLS:,} cells at most.")
        cells = {(x, y) for (x0, y0), (x1, y1) in rectangles for x in range(x0, x1 + 1) for y in range(y0, y1 + 1)}
        height = None if altitude is None else read_altitude(altitude, self.rules.dialect)
        laid = self.settle(replace(marker, cells=tuple(sorted(cells)), altitude=height))
        return replace(laid, cells=tuple(cell for cell in laid.cells if not self._solid(cell, height)))

    def settle(self, marker: Marker) -> Marker:
        cells = tuple(cell for cell in marker.cells if on_board(self.field.board, cell))
        if not cells:
            raise Refusal("illegal", f"{marker.name} would be off the board.")
        if all(self._solid(cell, marker.altitude) for cell in cells):
            raise Refusal("illegal", f"No unit could get to {marker.name}: {self._solid(cells[0], marker.altitude)}.")
        return replace(marker, cells=cells)

    def _solid(self, cell: Cell, altitude: int | None) -> str:
        """Why nothing can be there. With no altitude, the top of a wall will do if it is under the ceiling."""
        top = self.field.board.ceiling
        if altitude is not None and altitude > top:
            return f"altitude {altitude} is above the ceiling of {top}"
        if not self._ground.solid(Position(cell, top if altitude is None else altitude)):
            return ""
        floor, name = self._ground.floor(cell), cell_name(cell)
        return f"{name} is inside a wall" if floor > top else f"{name} is solid below altitude {floor}"

    def dropped(self, marker: Marker, piece: Piece) -> Marker:
        cell, altitude = piece.pose.cell, piece.pose.altitude
        floor = None if marker.altitude is None else min(altitude, self._ground.floor(cell))
        return replace(marker, cells=(cell,), altitude=floor, carrier=None)

    def is_at(self, piece: Piece, marker: Marker) -> bool:
        (x, y), space = piece.pose.cell, self.rules.body(self.field, piece).space
        if marker.altitude is not None and not 0 <= marker.altitude - piece.pose.altitude < space * self._step:
            return False
        return any((x + dx, y + dy) in marker.cell_set for dx in range(space) for dy in range(space))

    @property
    def _step(self) -> int:
        return self.rules.dialect.altitude_step

    def is_way_out(self, marker: Marker) -> bool:
        board = self.field.board
        return any(x in (0, board.width - 1) or y in (0, board.height - 1) for x, y in marker.cells)

    def ways_out(self) -> tuple[str, ...]:
        return WHOLE_EDGES

    def nearest(self, marker: Marker, to: Piece | str | None = None) -> str:
        """With no altitude of its own, it is as high as the piece."""
        board, middle = self.field.board, marker.cells[len(marker.cells) // 2]
        start = to.pose.cell if isinstance(to, Piece) else parse_cell(board, (to or "").partition(" altitude")[0])
        start, lattice = start or middle, lattice_of(board.grid)
        cell = min(marker.cells, key=lambda cell: (lattice.distance(start, cell), math.dist(start, cell)))
        altitude = marker.altitude
        if altitude is None and isinstance(to, Piece):
            altitude = min(max(to.pose.altitude, self._ground.floor(cell)), board.ceiling)
        return cell_name(cell) + ("" if altitude is None else f" altitude {altitude}")

    def place_words(self, marker: Marker) -> str:
        height = "" if marker.altitude is None else f", altitude {marker.altitude}{' ft' * (self._step > 1)}"
        return cells_in_words(marker.cells) + (", on the ground" if marker.altitude == 0 else height)

    def are_close(self, one: Piece, other: Piece, range: int, altitude: int | None = None) -> bool:
        bulks = (bulk_of(self.rules.body(self.field, piece), self._step) for piece in (one, other))
        x, y, z = gaps(lattice_of(self.field.board.grid), *bulks)
        if (
            max(x, y) > range
            or (altitude is not None and z * self._step > altitude)
            or self.rules.measure(x, y, z) > range
        ):
            return False
        return not self.field.board.thin_walls or self._past_thin_walls.has_line(one, other)

    def close_words(self, range: int, altitude: int | None = None) -> str:
        if (range, altitude, self.field.board.grid) == (self.rules.range_step, self._step, "square"):
            return "next to"
        height = (
            "" if altitude is None else f" and {self.rules.height_words(altitude)}{' of height' * (self._step > 1)}"
        )
        return f"within {self.rules.range_words(self.field, range)}{height} of"
