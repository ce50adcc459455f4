"""Lines round sets of cells. Each is dark on light, so that it shows on any ground and in any light."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from PIL import Image

from renders.drawing.layout import Layout, neighbours, outline
from renders.drawing.palette import WHITE
from renders.drawing.pen import XY, stroke
from renders.scene import Colour
from rules.field import Cell


@dataclass(frozen=True)
class Rim:
    """`dashes` is how many there are to a cell's side, if the line is broken."""

    colour: Colour
    width: float
    dashes: int = 0
    casing: Colour = WHITE


def sides(layout: Layout, cells: Collection[Cell], inset: float = 0, *, at_frame: bool = True) -> Iterator[list[XY]]:
    """Those with no cell of the set beyond them, `inset` pixels smaller across. Some may lie `at_frame`."""
    corners = outline(layout.grid, layout.cell_width - inset * layout.cell_width / layout.cell, layout.cell - inset)
    steps = [[(x - column, y) for x, y in neighbours(layout.grid, (column, 0))] for column in (0, 1)]
    holds = layout.frame.holds
    for index, ends in enumerate(zip(corners, [*corners[1:], corners[0]], strict=True)):
        (across, even), (_, odd) = steps[0][index], steps[1][index]
        for x, y in sorted([(x, y) for x, y in cells if (x + across, y + (odd if x & 1 else even)) not in cells]):
            if holds((x, y)) and (at_frame or holds((x + across, y + (odd if x & 1 else even)))):
                left, top = layout.at((x, y))
                yield [(left + a, top + b) for a, b in ends]


def draw_rim(sheet: Image.Image, layout: Layout, lines: Iterable[Sequence[XY]], rim: Rim) -> None:
    side = layout.cell * (0.58 if layout.grid == "hex" else 1)
    every, dash = list(lines), side / (2 * rim.dashes) if rim.dashes else 0
    cased = rim.width + 2 * max(1, int(rim.width / 2.5))
    for paint, width, length in ((rim.casing, cased, 0), (rim.colour, rim.width, dash)):
        for line in every:
            if is_square(line):
                draw_bar(sheet, line, paint, round(width), rim.dashes * bool(length))
            else:
                stroke(sheet, line, paint, width, length)


def is_square(line: Sequence[XY]) -> bool:
    return len(line) == 2 and (line[0][0] == line[1][0] or line[0][1] == line[1][1])


def draw_bar(sheet: Image.Image, line: Sequence[XY], paint: Colour, width: int, dashes: int = 0) -> None:
    """A side that is level or upright needs no smoothing, and is ten times quicker without."""
    (left, top), (right, bottom) = sorted(line)
    across, down = right - left, bottom - top
    for start, end in [((n + 0.3) / dashes, (n + 0.7) / dashes) for n in range(dashes)] or [(0, 1)]:
        x, y = int(left + across * start) - width // 2, int(top + down * start) - width // 2
        box = (x, y, x + round(across * (end - start)) + width, y + round(down * (end - start)) + width)
        sheet.im.paste(paint, box)


def weight(layout: Layout) -> int:
    """Of a line that a phone must show, as far as the cells have room for it."""
    return max(2, min(round(layout.legible / 4), layout.cell // 8))
