"""Markers on a grid, and how close one piece is to another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from rules import limits
from rules.answers import Body, Vision
from rules.board.bodies import bulk_of, gaps
from rules.field import Cell, Field, Marker, Piece
from rules.geometry.cells import cell_name, cells_in_words, on_board
from rules.geometry.lattice import lattice_of
from rules.grid.notation.compass import read_altitude
from rules.grid.notation.dialect import Dialect
from rules.grid.notation.edges import read_cells_or_edge
from rules.ground.passages import Ground, Position
from rules.refusal import Refusal


@dataclass(frozen=True)
class GridSurveyor:
    field: Field
    dialect: Dialect
    body: Callable[[Field, Piece], Body]
    measure: Callable[[Any, Any, Any], Any]
    vision: Callable[[Field], Vision]

    @cached_property
    def _ground(self) -> Ground:
        return Ground(self.field.board, self.dialect.altitude_step)

    @cached_property
    def _past_thin_walls(self) -> Vision:
        return self.vision(replace(self.field, board=replace(self.field.board, terrain=(), areas=()), pieces=()))

    def lay(self, marker: Marker, at: str, altitude: str | None = None) -> Marker:
        rectangles = read_cells_or_edge(self.field.board, at)
        if sum((x - left + 1) * (y - top + 1) for (left, top), (x, y) in rectangles) > limits.MARKER_CELLS:
            raise Refusal("limit", f"A marker may have {limits.MARKER_CELLS:,} cells at most.")
        cells = {(x, y) for (x0, y0), (x1, y1) in rectangles for x in range(x0, x1 + 1) for y in range(y0, y1 + 1)}
        height = None if altitude is None else read_altitude(altitude, self.dialect)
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
        (x, y), space = piece.pose.cell, self.body(self.field, piece).space
        if marker.altitude is not None and not 0 <= marker.altitude - piece.pose.altitude < space * self._step:
            return False
        return any((x + dx, y + dy) in marker.cell_set for dx in range(space) for dy in range(space))

    @property
    def _step(self) -> int:
        return self.dialect.altitude_step

    def is_way_out(self, marker: Marker) -> bool:
        board = self.field.board
        return any(x in (0, board.width - 1) or y in (0, board.height - 1) for x, y in marker.cells)

    def place_words(self, marker: Marker) -> str:
        height = "" if marker.altitude is None else f", altitude {marker.altitude}{' ft' * (self._step > 1)}"
        return cells_in_words(marker.cells) + height

    def are_close(self, one: Piece, other: Piece, range: int, altitude: int | None = None) -> bool:
        bulks = (bulk_of(self.body(self.field, piece), self._step) for piece in (one, other))
        x, y, z = gaps(lattice_of(self.field.board.grid), *bulks)
        if max(x, y) > range or (altitude is not None and z * self._step > altitude) or self.measure(x, y, z) > range:
            return False
        return not self.field.board.thin_walls or self._past_thin_walls.has_line(one, other)
