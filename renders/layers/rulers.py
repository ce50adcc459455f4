"""The letters and numbers round a map. Every column and row has its own, for as long as a phone can show them."""

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import STEPS, Layout, column_name, every_so_many
from renders.drawing.palette import WHITE, mix
from renders.drawing.pen import stamp

_INK = mix(palette.MUTED, WHITE, 0.4)
_STRIPE = mix(palette.SLATE, WHITE, 0.1)
_LETTER = 0.68  # of its size, the usual width of a capital
_CLOSEST = 0.66  # of its size, what a condensed capital needs, with its share of the gap between two names
_ROW = 0.84  # of its size, what a row's number needs


def draw_rulers(sheet: Image.Image, layout: Layout) -> None:
    """They also cover whatever lies outside the frame. A map without them runs to the sheet's edge."""
    _, top, right, bottom = layout.inner
    if top:
        sheet.paste(_letters(layout), (0, 0))
        sheet.paste(_letters(layout), (0, bottom))
        sheet.paste(_numbers(layout, at_left=True), (0, top))
        sheet.paste(_numbers(layout, at_left=False), (right, top))


@sprite
def _letters(layout: Layout) -> Image.Image:
    frame, (width, height) = layout.frame, (layout.size[0], layout.inner[1])
    strip, letters = Image.new("RGB", (width, height), palette.SLATE), len(column_name(frame.right))
    size = max(layout.legible, min(round(layout.legible * 1.2), round(layout.pitch * 0.6 / letters)))
    needed = size * (_CLOSEST * letters + 0.1)
    step = next(step for step in STEPS if step * layout.pitch >= needed * (1 if step == 1 else 1.3))
    narrow = step * layout.pitch < size * (_LETTER * letters + 0.4)
    for column in every_so_many(frame.left, frame.right, step):
        x = layout.at((column, 0))[0]
        stamp(strip, lettering.condensed(column_name(column), size, _INK, 8 if narrow else 10), (x, height / 2))
    return strip


@sprite
def _numbers(layout: Layout, *, at_left: bool) -> Image.Image:
    """Both sides are level. A row of hexes zigzags, and its number is on the line that it zigzags about."""
    frame, (left, top, _, bottom) = layout.frame, layout.inner
    strip, size = Image.new("RGB", (left, bottom - top), palette.SLATE), layout.legible
    step = next(step for step in STEPS if step * layout.cell >= size * _ROW)
    for row in every_so_many(frame.top, frame.bottom, step):
        number, y = lettering.shrunk(str(row + 1), size, _INK, left - 2), layout.at((0.5, row))[1] - top
        if step == 1 and row % 2 and layout.cell < 2 * size:
            strip.paste(_STRIPE, (0, round(y - layout.cell / 2), left, round(y + layout.cell / 2)))
        aside = min(left, max(top, number.width + 2)) / 2
        if size * 0.36 <= y <= strip.height - size * 0.36:
            stamp(strip, number, (left - aside if at_left else aside, y))
    return strip
