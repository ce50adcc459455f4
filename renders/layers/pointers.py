"""Signs on the picture's edge, each pointing at a unit or a marker beyond it."""

from collections.abc import Iterator, Sequence
from math import inf

from PIL import Image

from renders.drawing import fonts, lettering, palette
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, mix
from renders.drawing.pen import XY, bearing, dart, plate, stamp, write
from renders.drawing.room import MARKED, Label, Room
from renders.layers.badges import sign_of
from renders.layers.landmarks import sign
from renders.scene import Pointer, Token

_LONGEST_NAME = 16
_SLIDE, _SLIDES = 10, 8  # pixels along the edge, and how many such steps each way


def draw_pointers(
    sheet: Image.Image, layout: Layout, pointers: Sequence[Pointer], room: Room, *, shy: bool
) -> list[Token]:
    """Returns the units that are left unnamed: a `shy` sign drops its words rather than lie on a reach."""
    unnamed, most = [], MARKED / 4 if shy else inf
    for each in pointers:
        left, top, right, bottom = layout.inner
        real = layout.at(each.point)
        edge = (min(max(real[0], left), right), min(max(real[1], top), bottom))
        angle = 45 * round(bearing(edge, real) / 45) % 360
        full = _signpost(each, angle, layout, worded=True)
        if not room.put(sheet, Label(full, _along_the_edge(layout, edge, angle, full.size), most=most)):
            brief = _signpost(each, angle, layout, worded=False)
            room.put(sheet, Label(brief, _along_the_edge(layout, edge, angle, brief.size)))
            unnamed += [each.to] if isinstance(each.to, Token) else []
    return unnamed


def _along_the_edge(layout: Layout, spot: XY, angle: int, size: XY) -> Iterator[XY]:
    """Nearest first. From a corner, they run along both of its edges."""
    left, top, right, bottom = layout.inner
    across, down = size[0] / 2 + 4, size[1] / 2 + 4
    x, y = min(max(spot[0], left + across), right - across), min(max(spot[1], top + down), bottom - down)
    for step in sorted(range(-_SLIDES, _SLIDES + 1), key=abs):
        if angle % 180:
            yield x, y + step * _SLIDE
        if angle % 180 != 90:
            inward = 1 if angle in (315, 0, 45) else -1
            yield from ((x + step * 4 * _SLIDE, y + inward * rise * _SLIDE) for rise in (0, 2))


def _signpost(pointer: Pointer, angle: int, layout: Layout, *, worded: bool) -> Image.Image:
    """In the colours of a name: dark for a unit, gold for one that may move, and white for a marker."""
    to, size = pointer.to, max(layout.legible, layout.px(18))
    height = round(size * 1.4)
    if isinstance(to, Token):
        icon, fill = sign_of(to, height + 2, ""), palette.GOLD if to.active else palette.PANEL
    else:
        icon, fill = sign(to, height), WHITE
    ink = WHITE if fill == palette.PANEL else INK
    words = [(fonts.brief(to.name, _LONGEST_NAME), ink), (f"· {pointer.words}", mix(ink, fill, 0.2))] * worded
    parts = [icon, *(lettering.text(f" {line}", size, colour) for line, colour in words)]
    width = sum(part.width for part in parts) + height + 2
    image = plate(4 * -(-width // 4), height, fill, WHITE if ink == WHITE else INK).copy()
    leftward = angle > 180
    left = float(height if leftward else 2)
    for part in parts:
        left = write(image, part, left, image.height / 2)
    arrow = dart(angle, size * 0.85, palette.GOLD if ink == WHITE else INK)
    stamp(image, arrow, (height / 2 + 3 if leftward else image.width - height / 2 - 3, image.height / 2))
    return image
