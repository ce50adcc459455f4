"""Spells, clouds and auras. Each has a pattern as well as a colour, and leaves what is under it to be seen."""

from collections.abc import Iterator, Sequence
from math import dist, inf

import shapely
from PIL import Image, ImageChops, ImageDraw

from renders.drawing import fonts, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, outline
from renders.drawing.pen import CLEAR, XY, Pen, Rect, pill
from renders.drawing.rims import Rim, draw_rim, sides, weight
from renders.drawing.room import MARKED, Label
from renders.drawing.tiling import tiled
from renders.layers.coordinates import name_box
from renders.scene import Colour, Marking, Scenery

_AIMED_WASH, _INKED, _FAINT = 0.38, 0.75, 0.62
_TOO_PALE = (palette.SIDES["white"], palette.SIDES["yellow"])
_LONGEST_TAG = 18
_PLACES_TRIED = 60


def shown(markings: Sequence[Marking], layout: Layout) -> list[Marking]:
    frame = layout.frame
    return [each for each in markings if any(map(frame.holds, (*each.cells, *each.corners)))]


def draw_markings(sheet: Image.Image, layout: Layout, markings: Sequence[Marking], ground: Scenery) -> None:
    """A pattern keeps off the names of cells, or is faint under those of a reach."""
    for marking in markings:
        mask = _mask(layout, marking, name_box(ground, layout))
        if box := mask.getbbox():
            tile = _tile(marking.pattern, marking.colour, layout.px(24), _FAINT if ground.close else _INKED)
            pattern = tiled(tile, box[2] - box[0], box[3] - box[1])
            sheet.paste(pattern, box, ImageChops.multiply(pattern.getchannel("A"), mask.crop(box)))
    for marking in markings:
        colour = _ink(marking.colour)
        draw_rim(sheet, layout, _edges(layout, marking), Rim(colour, weight(layout), casing=palette.ink_on(colour)))


def marking_labels(layout: Layout, markings: Sequence[Marking], *, shy: bool) -> Iterator[Label]:
    """Each name goes on its area, as near the middle as there is room. The legend has them all.

    A `shy` one is left to the legend rather than hide the name of a cell in reach.
    """
    for marking in (each for each in markings if each.pattern != "plain"):
        ink, size = palette.ink_on(marking.colour), max(layout.legible, layout.px(18))
        tag = pill(fonts.brief(marking.name, _LONGEST_TAG), size, ink, marking.colour, palette.WHITE)
        yield Label(tag, _places(layout, marking), most=MARKED / 8 if shy else inf)


def _ink(colour: Colour) -> Colour:
    return palette.line_colour(colour) if colour in _TOO_PALE else colour


def _places(layout: Layout, marking: Marking) -> list[XY]:
    points = [layout.at(point) for point in (*sorted(marking.cells), *marking.corners) if layout.frame.holds(point)]
    middle = sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
    if marking.corners:
        sides = zip(points, [*points[1:], points[0]], strict=True)
        points = [((a[0] + b[0] + middle[0]) / 3, (a[1] + b[1] + middle[1]) / 3) for a, b in sides]
    below = layout.cell / 5 * bool(marking.cells)  # the cell's name
    return [(x, y + below) for x, y in sorted(points, key=lambda point: dist(point, middle))[:_PLACES_TRIED]]


def _mask(layout: Layout, marking: Marking, names: tuple[Rect, int] | None) -> Image.Image:
    mask = Image.new("L", layout.size)
    draw, corners = ImageDraw.Draw(mask), outline(layout.grid, layout.cell_width, layout.cell)
    for x, y in map(layout.at, filter(layout.frame.holds, marking.cells)):
        draw.polygon([(x + across, y + down) for across, down in corners], 255)
    if names and marking.pattern != "plain":
        (left, top, right, bottom), every = names
        for x, y in (layout.at(cell) for cell in marking.cells if not ((cell[0] + 1) % every or (cell[1] + 1) % every)):
            draw.rectangle((x + left, y + top, x + right, y + bottom), 0)
    if marking.corners:
        draw.polygon([*map(layout.at, marking.corners)], 255)
    return mask


def _edges(layout: Layout, marking: Marking) -> Iterator[list[XY]]:
    yield from sides(layout, marking.cells)
    if marking.corners:  # just inside the zone, whose own border says where it is closed
        inside = shapely.Polygon(map(layout.at, marking.corners)).buffer(-layout.px(9), join_style="mitre")
        yield from ([(x, y) for x, y in part.exterior.coords] for part in shapely.get_parts(inside))


@sprite
def _tile(pattern: str, colour: Colour, size: int, inked: float) -> Image.Image:
    """A pattern has a light edge and a dark one, so that it shows on ground of its own tone."""
    ink = _ink(colour)
    if pattern == "plain":
        return Image.new("RGBA", (size, size), palette.faded(ink, _AIMED_WASH))
    shape = _shape(pattern, size).resize((size, size))
    tile = Image.new("RGBA", (size, size))
    for paint, shift in ((palette.WHITE, -2), (palette.mix(ink, palette.INK, 0.6), 1), (ink, 0)):
        layer = Image.new("RGBA", (size, size), paint)
        layer.putalpha(ImageChops.offset(shape, shift // 2, shift))
        tile.alpha_composite(layer)
    tile.putalpha(tile.getchannel("A").point(lambda alpha: round(alpha * inked)))
    return tile


def _shape(pattern: str, size: int) -> Image.Image:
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
    return pen.done().getchannel("A")


@sprite
def swatch(size: int, colour: Colour, pattern: str) -> Image.Image:
    image = Image.new("RGBA", (size, size), palette.PAPER)
    image.alpha_composite(tiled(_tile(pattern, colour, 2 * (size // 4), _INKED), size, size))
    ImageDraw.Draw(image).rectangle((0, 0, size - 1, size - 1), outline=colour, width=max(2, size // 9))
    return image
