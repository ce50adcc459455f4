"""Spells, clouds and auras. Each has a pattern as well as a colour, and leaves what is under it to be seen."""

from collections.abc import Iterator, Sequence
from math import dist

import shapely
from PIL import Image, ImageChops, ImageDraw

from renders.drawing import fonts, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, neighbours, outline
from renders.drawing.pen import CLEAR, XY, Pen, pill, stroke
from renders.drawing.room import Label
from renders.scene import Colour, Marking

_AIMED_WASH, _INKED = 0.38, 0.75
_TOO_PALE = (palette.SIDES["white"], palette.SIDES["yellow"])
_LONGEST_TAG = 18
_PLACES_TRIED = 60


def shown(markings: Sequence[Marking], layout: Layout) -> list[Marking]:
    frame = layout.frame
    return [each for each in markings if any(map(frame.holds, (*each.cells, *each.corners)))]


def draw_markings(sheet: Image.Image, layout: Layout, markings: Sequence[Marking]) -> None:
    for marking in markings:
        mask = _mask(layout, marking)
        if box := mask.getbbox():
            pattern = _tiled(marking.pattern, box[2] - box[0], box[3] - box[1], layout.px(24))
            sheet.paste(_ink(marking.colour), box, ImageChops.multiply(pattern, mask.crop(box)))
    for marking in markings:
        for line in _edges(layout, marking):
            stroke(sheet, line, _ink(marking.colour), max(2, min(layout.px(4), layout.cell // 6)))


def marking_labels(layout: Layout, markings: Sequence[Marking]) -> Iterator[Label]:
    """Each name goes on its area, as near the middle as there is room. The legend has them all."""
    for marking in (each for each in markings if each.pattern != "plain"):
        ink = palette.ink_on(marking.colour)
        tag = pill(fonts.brief(marking.name, _LONGEST_TAG), layout.px(18), ink, marking.colour, palette.WHITE)
        yield Label(tag, _places(layout, marking))


def _ink(colour: Colour) -> Colour:
    return palette.line_colour(colour) if colour in _TOO_PALE else colour


def _places(layout: Layout, marking: Marking) -> list[XY]:
    points = [layout.at(point) for point in (*sorted(marking.cells), *marking.corners) if layout.frame.holds(point)]
    middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
    if marking.corners:
        sides = zip(points, [*points[1:], points[0]], strict=True)
        points = [((a[0] + b[0] + middle[0]) / 3, (a[1] + b[1] + middle[1]) / 3) for a, b in sides]
    return sorted(points, key=lambda point: dist(point, middle))[:_PLACES_TRIED]


def _mask(layout: Layout, marking: Marking) -> Image.Image:
    mask = Image.new("L", layout.size)
    draw, corners = ImageDraw.Draw(mask), outline(layout.grid, layout.cell_width, layout.cell)
    for x, y in map(layout.at, filter(layout.frame.holds, marking.cells)):
        draw.polygon([(x + across, y + down) for across, down in corners], 255)
    if marking.corners:
        draw.polygon([*map(layout.at, marking.corners)], 255)
    return mask


def _edges(layout: Layout, marking: Marking) -> Iterator[list[XY]]:
    corners = outline(layout.grid, layout.cell_width, layout.cell)
    for cell in sorted(filter(layout.frame.holds, marking.cells)):
        x, y = layout.at(cell)
        for index, beyond in enumerate(neighbours(layout.grid, cell)):
            if beyond not in marking.cells:
                yield [(x + a, y + b) for a, b in (corners[index], corners[(index + 1) % len(corners)])]
    if marking.corners:  # just inside the zone, whose own border says where it is closed
        inside = shapely.Polygon(map(layout.at, marking.corners)).buffer(-layout.px(9), join_style="mitre")
        yield from ([(x, y) for x, y in part.exterior.coords] for part in shapely.get_parts(inside))


def _tiled(pattern: str, width: int, height: int, pitch: int) -> Image.Image:
    """How opaque the colour is at each pixel."""
    tile, row, whole = _tile(pattern, pitch), Image.new("L", (width, pitch)), Image.new("L", (width, height))
    for x in range(0, width, pitch):
        row.paste(tile, (x, 0))
    for y in range(0, height, pitch):
        whole.paste(row, (0, y))
    return whole


@sprite
def _tile(pattern: str, size: int) -> Image.Image:
    pen, half, thin, ink = Pen(size), size / 2, size / 12, palette.WHITE
    slopes = {"stripes": (-1,), "lattice": (-1, 1)}.get(pattern, ())
    for slope in slopes:
        for shift in (-size, 0, size):
            pen.line([(-size, shift - slope * size), (size, shift + slope * size)], ink, thin * 1.5 / len(slopes))
    if pattern in ("bars", "grid"):
        pen.line([(-half, 0), (half, 0)], ink, thin * (1.5 if pattern == "bars" else 0.8))
    if pattern == "grid":
        pen.line([(0, -half), (0, half)], ink, thin * 0.8)
    if pattern in ("dots", "rings"):
        pen.disc((0, 0), size * (0.15 if pattern == "dots" else 0.27), ink)
    if pattern == "rings":
        pen.disc((0, 0), size * 0.27 - thin, CLEAR)
    wash = _AIMED_WASH if pattern == "plain" else 0
    return pen.done().getchannel("A").point(lambda alpha: round(255 * wash + alpha * (_INKED - wash)))


@sprite
def swatch(size: int, colour: Colour, pattern: str) -> Image.Image:
    image, ink = Image.new("RGBA", (size, size), palette.PAPER), _ink(colour)
    image.paste((*ink, 255), mask=_tiled(pattern, size, size, 2 * (size // 4)))
    ImageDraw.Draw(image).rectangle((0, 0, size - 1, size - 1), outline=colour, width=max(2, size // 9))
    return image
