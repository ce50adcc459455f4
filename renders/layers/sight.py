"""What a unit sees: the rest of the map is in shadow, and a bright line runs between the two."""

from collections.abc import Iterator

from PIL import Image, ImageChops, ImageDraw

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, outline
from renders.drawing.pen import XY, Pen, stroke
from renders.drawing.rims import sides
from renders.scene import Colour, Lit

_SHADOW = 0.6


def shade_unseen(sheet: Image.Image, layout: Layout, lit: Lit) -> None:
    shadow = Image.new("L", sheet.size)
    draw = ImageDraw.Draw(shadow)
    shadow.paste(round(255 * _SHADOW), layout.inner)
    corners = outline(layout.grid, layout.cell_width, layout.cell)
    for x, y in map(layout.at, filter(layout.frame.holds, lit.cells)):
        draw.polygon([(x + across, y + down) for across, down in corners], 0)
    if lit.outlines:
        shadow.paste(0, mask=_within(layout, lit))
    sheet.paste(palette.SLATE, mask=shadow)
    for line in _edges(layout, lit):
        stroke(sheet, line, palette.GOLD, max(2, min(layout.px(4), layout.cell // 6)))


def _within(layout: Layout, lit: Lit) -> Image.Image:
    inside = Image.new("1", layout.size)
    for points in lit.outlines:
        one = Image.new("1", layout.size)
        ImageDraw.Draw(one).polygon([*map(layout.at, points)], 1)
        inside = ImageChops.logical_xor(inside, one)
    return inside


def _edges(layout: Layout, lit: Lit) -> Iterator[list[XY]]:
    yield from sides(layout, lit.cells, at_frame=False)
    yield from ([*map(layout.at, points)] for points in lit.outlines)


@sprite
def light_sign(size: int, paper: Colour, *, seen: bool) -> Image.Image:
    pen = Pen(size)
    pen.box(size - 2, size - 2, 3, palette.GOLD if seen else palette.MUTED)
    pen.box(size - 6, size - 6, 2, paper if seen else palette.mix(paper, palette.SLATE, _SHADOW))
    return pen.done()
