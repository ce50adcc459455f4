"""Where cells fall on the sheet, which is the frame's cells with a ruler on every side."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from math import ceil, sqrt

from renders.drawing.pen import XY
from renders.scene import Frame, Scenery
from rules.field import Cell, Grid, Point
from rules.geometry.cells import cell_name

# Few sizes, so that battles share their sprites.
_CELL_SIZES = (96, 84, 72, 64, 56, 52, 48, 44, 40, 38, 34, 30, 26, 22, 18, 14, 12, 10, 8)
_USUAL = (1120, 780)  # twice Discord's preview
_LARGEST = 1620
_LARGEST_OVER_ART = 1320  # each pixel of it costs twice as much to encode
_READABLE_CELL = 34
_READABLE_CLOSE = (38, 56)  # as the width allows: lettering grows with a picture, so a wider one is only slower
_WIDE_ENOUGH = 1000
_NARROWEST = 760  # the header needs this much
_PHONE, _LEGIBLE = 550, 9  # the width at which a phone shows a picture, and the least size of bold letters there
_TINY = 1.8  # lines of lettering to a cell
_RULER = 28
STEPS = (1, 2, 3, 5, 10, 20, 25, 50)  # of the columns and rows, where only some can be named
HEX_PITCH = sqrt(3) / 2


@dataclass(frozen=True)
class Layout:
    """`cell` is a cell's height in pixels and `pitch` the distance between columns.

    `zoom` enlarges the lettering of a big picture, which Discord will shrink more. `inner` bounds the cells.
    """

    grid: Grid
    frame: Frame
    cell: int
    pitch: int
    zoom: float
    size: tuple[int, int]
    inner: tuple[int, int, int, int]

    @property
    def cell_width(self) -> float:
        return self.pitch * 4 / 3 if self.grid == "hex" else self.cell

    @property
    def shape(self) -> tuple[Grid, int, int]:
        """All that a cell's drawing depends on."""
        return self.grid, self.pitch, self.cell

    @property
    def legible(self) -> int:
        """The smallest lettering that can be read on a phone."""
        return ceil(_LEGIBLE * self.size[0] / _PHONE)

    @property
    def is_tiny(self) -> bool:
        """Whether a token that filled a cell would be lost on a phone."""
        return self.cell < _TINY * self.legible

    def at(self, point: Point) -> XY:
        column, row = point
        sag = (1 - abs(column % 2 - 1)) / 2 if self.grid == "hex" else 0
        return (
            self.inner[0] + round(self.cell_width / 2) + (column - self.frame.left) * self.pitch,
            self.inner[1] + (row - self.frame.top + 0.5 + sag) * self.cell,
        )

    def cells(self) -> Iterator[Cell]:
        frame = self.frame
        return ((x, y) for x in range(frame.left, frame.right + 1) for y in range(frame.top, frame.bottom + 1))

    def px(self, size: float) -> int:
        """A size of lettering, zoomed."""
        return round(size * self.zoom)


def lay_out(ground: Scenery, frame: Frame) -> Layout:
    """The largest cells that fit the usual picture. If those are too small to read, the picture grows instead."""
    hexes = ground.grid == "hex"
    across = (frame.columns + 1 / 3) * HEX_PITCH if hexes else frame.columns
    down = frame.rows + 0.5 * hexes
    usual = min((_USUAL[0] - 2 * _RULER) / across, (_USUAL[1] - 2 * _RULER) / down)
    least, most = _READABLE_CLOSE if ground.close else (_READABLE_CELL, _READABLE_CELL)
    readable = max(least, min(most, _WIDE_ENOUGH / across))
    largest = _LARGEST_OVER_ART if ground.backdrop and not ground.close else _LARGEST
    room = max(usual, min(readable, (largest - 3 * _RULER) / max(across, down)))
    cell = next((each for each in _CELL_SIZES if each <= room), _CELL_SIZES[-1])
    pitch = round(cell * HEX_PITCH) if hexes else cell
    width, height = round((frame.columns + hexes / 3) * pitch), round(down * cell)
    # A phone fits a picture to its width, so a tall reach keeps its header narrow, and its cells fill the screen.
    shrinks = max(width / _USUAL[0], height / _USUAL[not ground.close])
    zoom = min(1.75, max(1, round(4 * shrinks) / 4))
    ruler = round(_RULER * zoom) if ground.ruled else 0
    beside = max(ruler + 8 * (frame.bottom >= 99 and ground.ruled), (round(_NARROWEST * zoom) - width) // 2)
    inner = (beside, ruler, beside + width, ruler + height)
    return Layout(ground.grid, frame, cell, pitch, zoom, (width + 2 * beside, height + 2 * ruler), inner)


def outline(grid: Grid, width: float, height: float) -> list[XY]:
    """A cell's corners about its centre, clockwise from the left end of its north side."""
    x, y = width / 2, height / 2
    if grid == "hex":
        return [(-x / 2, -y), (x / 2, -y), (x, 0), (x / 2, y), (-x / 2, y), (-x, 0)]
    return [(-x, -y), (x, -y), (x, y), (-x, y)]


def neighbours(grid: Grid, cell: Cell) -> list[Cell]:
    """The cells across each side, in the order of `outline`."""
    x, y = cell
    if grid == "hex":
        low = y + x % 2
        return [(x, y - 1), (x + 1, low - 1), (x + 1, low), (x, y + 1), (x - 1, low), (x - 1, low - 1)]
    return [(x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)]


def every_so_many(first: int, last: int, step: int) -> range:
    """Rows with round numbers, and the columns that are as far in."""
    return range(first + (-first - 1) % step, last + 1, step)


@cache
def column_name(column: int) -> str:
    return cell_name((column, 0)).removesuffix("1")
