"""Signs that point at the units and markers beyond the picture. In a strip under the map, they hide nothing."""

from collections.abc import Sequence

from PIL import Image

from renders.drawing import fonts, lettering, palette
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, mix
from renders.drawing.pen import dart, plate, stamp, write
from renders.layers.badges import sign_of
from renders.layers.landmarks import sign
from renders.scene import Pointer, Token

_LONGEST_NAME = 16


def pointer_band(pointers: Sequence[Pointer], layout: Layout) -> Image.Image | None:
    if not pointers:
        return None
    size, gap, width = max(layout.legible, layout.px(18)), layout.px(8), layout.size[0]
    rows = [[lettering.text("Off the picture:", size, palette.MUTED)]]
    for image in (_signpost(each, size) for each in pointers):
        if sum(each.width + gap for each in (*rows[-1], image)) + gap > width:
            rows.append([])
        rows[-1].append(image)
    pitch = rows[-1][-1].height + gap // 2
    band = Image.new("RGB", (width, len(rows) * pitch + gap // 2), palette.SLATE)
    for index, row in enumerate(rows):
        left = 0.0
        for image in row:
            left = write(band, image, left + gap, (index + 0.5) * pitch)
    return band


def _signpost(pointer: Pointer, size: int) -> Image.Image:
    """In the colours of a name: dark for a unit, gold for one that may move, and white for a marker."""
    to, height = pointer.to, round(size * 1.4)
    if isinstance(to, Token):
        icon, fill = sign_of(to, height + 2, ""), palette.GOLD if to.active else palette.PANEL
    else:
        icon, fill = sign(to, height), WHITE
    ink = WHITE if fill == palette.PANEL else INK
    words = [(fonts.brief(to.name, _LONGEST_NAME), ink), (f"· {pointer.words}", mix(ink, fill, 0.2))]
    parts = [icon, *(lettering.text(f" {line}", size, colour) for line, colour in words)]
    width = sum(part.width for part in parts) + height + 6
    image = plate(4 * -(-width // 4), height, fill, WHITE if ink == WHITE else INK).copy()
    left = 2.0
    for part in parts:
        left = write(image, part, left, image.height / 2)
    arrow = dart(pointer.angle, size * 0.85, palette.GOLD if ink == WHITE else INK)
    stamp(image, arrow, (image.width - height / 2 - 3, image.height / 2))
    return image
