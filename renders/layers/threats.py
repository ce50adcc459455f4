"""Where enemies can end their next move: red diamonds within a broken red line, which no other overlay has."""

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, outline
from renders.drawing.palette import WHITE, faded
from renders.drawing.pen import Pen, around, dot, stamp
from renders.drawing.rims import Rim, draw_rim, sides, weight
from renders.drawing.room import MARKED, Room
from renders.scene import Threats
from rules.field import Grid

_TINT = 0.4


def shade_threats(sheet: Image.Image, layout: Layout, threats: Threats) -> None:
    """Under the reach, whose green a red tint would turn to mud."""
    tint = _tint(layout.grid, layout.cell_width, layout.cell)
    for cell in sorted(filter(layout.frame.holds, threats.cells)):
        stamp(sheet, tint, layout.at(cell))


def draw_threats(sheet: Image.Image, layout: Layout, threats: Threats, room: Room, counter: int) -> None:
    """The diamonds lie low in a cell, clear of its name and between its arrowheads."""
    sign = diamond(max(5, layout.cell * 0.24))
    for cell, enemies in sorted(threats.cells.items()):
        if layout.frame.holds(cell):
            x, y = layout.at(cell)
            for side in (-1, 1)[:enemies]:
                stamp(sheet, sign, (x + side * layout.cell * 0.22, y + layout.cell * 0.31))
            room.take(around((x, y), layout.pitch, layout.cell), 1)
    for point, enemies in sorted(threats.spots.items()):
        width = 2 if enemies == 1 else 5
        stamp(sheet, dot(counter * 0.3, faded(WHITE, 0.5), WHITE, width + 1.5), layout.at(point))
        ring = dot(counter * 0.3, faded(palette.DANGER, 0.25), palette.DANGER, width)
        stamp(sheet, ring, layout.at(point))
        room.take(around(layout.at(point), *ring.size), MARKED)
    dashes = 3 if layout.grid == "square" and layout.cell >= 40 else 1
    draw_rim(sheet, layout, sides(layout, threats.cells), Rim(palette.DANGER, weight(layout) + 1, dashes))


@sprite
def diamond(size: float) -> Image.Image:
    pen, half = Pen(size * 1.4 + 2), size / 2
    pen.polygon([(0, -half), (half, 0), (0, half), (-half, 0)], palette.DANGER, WHITE, max(1, size / 9))
    return pen.done()


@sprite
def _tint(grid: Grid, width: float, height: int) -> Image.Image:
    pen = Pen(width + 2, height + 2)
    pen.polygon(outline(grid, width - 1, height - 1), faded(palette.THREATENED, _TINT))
    return pen.done()


@sprite
def threat_sign(size: int, enemies: int) -> Image.Image:
    image = Image.new("RGBA", (size, size), palette.mix(palette.PAPER, palette.THREATENED, _TINT))
    for aside in (0,) if enemies == 1 else (-0.22, 0.22):
        stamp(image, diamond(size * (0.5 if enemies == 1 else 0.36)), (size * (0.5 + aside), size / 2))
    return image
