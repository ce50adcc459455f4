"""The cells that a unit's attacks cover. Each attack has a dash as well as a colour."""

from collections.abc import Sequence

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.pen import Pen, dot, stamp, stroke
from renders.drawing.rims import sides
from renders.scene import Arc, Colour

_COLOURS = (palette.DANGER, palette.SIDES["blue"], palette.TAIL, palette.SAFE_INK)
_DASHES = (0, 0.17, 0.09)  # of a cell


def draw_arcs(sheet: Image.Image, layout: Layout, arcs: Sequence[Arc], *, dotted: bool) -> None:
    """Each outline lies a little farther in than the last, so that none hides another. Dots show which side is in."""
    for number, arc in enumerate(arcs):
        colour, dash = _style(number)
        cells, width = sorted(filter(layout.frame.holds, arc.cells)), max(2, min(layout.px(4), layout.cell // 12))
        inset = min(width * (1 + 2 * (number % 3)), layout.cell // 3)
        for x, y in map(layout.at, cells if dotted else ()):
            aside = (number - (len(arcs) - 1) / 2) * layout.cell / max(len(arcs) + 1, 5)
            stamp(sheet, dot(max(1.5, layout.cell / 15), colour, palette.WHITE, 1), (x + aside, y + layout.cell / 8))
        edge = list(sides(layout, arc.cells, inset))
        for paint, thickness in ((palette.WHITE, width + 2), (colour, width)):
            for side in edge:
                stroke(sheet, side, paint, thickness, dash * layout.cell)


def _style(number: int) -> tuple[Colour, float]:
    return _COLOURS[number % len(_COLOURS)], _DASHES[number % len(_DASHES)]


@sprite
def arc_sign(size: int, number: int) -> Image.Image:
    colour, dash = _style(number)
    pen = Pen(size)
    pen.box(size - 2, size - 2, 3, palette.PAPER)
    image = pen.done()
    stroke(
        image,
        [(3, image.height / 2), (image.width - 3, image.height / 2)],
        colour,
        max(2, size // 8),
        dash * size * 1.3,
    )
    return image
