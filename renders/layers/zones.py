"""A map of zones: their ground, and their names, which move aside for the counters."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from math import cos, dist, radians
from statistics import mean, median

import numpy as np
import shapely
from PIL import Image, ImageDraw
from shapely.geometry.base import BaseGeometry

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.labels import briefs
from renders.drawing.layout import Layout
from renders.drawing.palette import BORDER, INK, WHITE, faded, mix
from renders.drawing.pen import XY, Pen, bearing, between, dot, pill, plate, stamp, stroke, toward
from renders.drawing.room import Label
from renders.drawing.tiling import tiled
from renders.layers.walls import draw_masonry
from renders.scene import Colour
from renders.textures.floors import FLOORED, floor_in, floor_sheet
from rules.answers import Border, ZoneOutline
from rules.field import Point

_FEWEST_LETTERS = 6
_SEPIA = (84, 58, 38)
_POOLING = ((0, 140), (5, 108), (11, 80), (20, 58))  # pixels in from the side, and the opacity from there on
_FLOORING = ((0, 255), (8, round(255 * FLOORED)))
_UNNAMED = ("cobbles", "boards", "flagstones", "tiles", "flagstones", "earth")  # for each tint
_PATH = mix(_SEPIA, palette.PAPER, 0.25)


def draw_areas(sheet: Image.Image, layout: Layout, areas: Sequence[ZoneOutline], *, over_art: bool) -> None:
    """A floor plan. Over the GM's art, each zone is only tinted."""
    if not areas:
        return
    rooms = [shapely.Polygon([layout.at(border.start) for border in area.borders]).buffer(0) for area in areas]
    if not over_art:
        _hatch_round(sheet, layout, shapely.union_all(rooms))
    for area, room, tint, floor in zip(areas, rooms, _tints(areas), floors_of(areas), strict=True):
        _wash(sheet, layout, room, tint if over_art else floor_sheet(floor, layout.px(26)))
        _draw_ways(sheet, layout, area, room)
    borders = [border for area in areas for border in area.borders]
    for border in (border for border in borders if not border.closed):
        _draw_border(sheet, layout, border)
    closed = dict.fromkeys(tuple(sorted(map(layout.at, (each.start, each.end)))) for each in borders if each.closed)
    draw_masonry(sheet, list(closed), layout.px(11))
    for area in areas:
        for corner in area.marked_corners:
            _mark_corner(sheet, layout, area, corner)


def _wash(sheet: Image.Image, layout: Layout, room: BaseGeometry, paint: Colour | Image.Image) -> None:
    """A colour, or a floor. The paint is thin in the middle, and pools along the sides."""
    left, top, right, bottom = np.clip(np.nan_to_num(shapely.bounds(room)), 0, sheet.size * 2).astype(int).tolist()
    mask = Image.new("L", (right - left + 1, bottom - top + 1))
    for inset, opacity in _POOLING if isinstance(paint, tuple) else _FLOORING:
        for ring in shapely.get_rings(shapely.get_parts(room.buffer(-layout.px(inset)))):
            ImageDraw.Draw(mask).polygon([(x - left, y - top) for x, y in ring.coords], opacity)
    sheet.paste(paint if isinstance(paint, tuple) else tiled(paint, *mask.size), (left, top), mask)


def _hatch_round(sheet: Image.Image, layout: Layout, plan: BaseGeometry) -> None:
    """Clusters of pen strokes along the outside of the whole plan, as a mapmaker shades the ground that is left."""
    size = layout.px(13)
    for out, ink in (0.55, 0.6), (1.35, 0.28):
        for ring in shapely.get_rings(shapely.get_parts(plan.buffer(size * out))):
            spots = shapely.line_interpolate_point(ring, np.arange(0, ring.length, size * 0.95))
            for number, (x, y) in enumerate(shapely.get_coordinates(spots).tolist()):
                stamp(sheet, _strokes(size, number * 67 % 180 // 20 * 20, ink), (x, y))


@sprite
def _strokes(size: int, angle: int, opacity: float) -> Image.Image:
    pen = Pen(size * 1.5)
    for aside in (-0.3, 0, 0.3):
        middle = toward(angle + 90, aside * size)
        pen.line([toward(angle, way * size * 0.42, middle) for way in (-1, 1)], faded(_SEPIA, opacity), size / 11)
    return pen.done()


def counter_size(layout: Layout, areas: Sequence[ZoneOutline]) -> int:
    """In zones a unit has no size, so its counter suits the middling zone. 0 on a map without zones."""
    insides = [min(dist(area.centre, between(side.start, side.end, 0.5)) for side in area.borders) for area in areas]
    return 4 * round(min(64 * layout.zoom, max(32, median(insides) * layout.cell * 0.44)) / 4) if areas else 0


def floors_of(areas: Sequence[ZoneOutline]) -> list[str]:
    """One that its name does not settle differs from its neighbours as their tints do."""
    tinted = zip(areas, _tints(areas), strict=True)
    return [floor_in(area.name) or _UNNAMED[palette.ZONES.index(tint)] for area, tint in tinted]


def _tints(areas: Sequence[ZoneOutline]) -> list[Colour]:
    """In turn, passing over any that a zone with a corner in common has."""
    at_corner: dict[XY, list[Colour]] = {}
    chosen = []
    for index, area in enumerate(areas):
        beside = [at_corner.setdefault(border.start, []) for border in area.borders]
        first = index % len(palette.ZONES)
        in_turn = palette.ZONES[first:] + palette.ZONES[:first]
        chosen.append(min(in_turn, key=[tint for used in beside for tint in used].count))
        for used in beside:
            used.append(chosen[-1])
    return chosen


def _draw_ways(sheet: Image.Image, layout: Layout, area: ZoneOutline, room: BaseGeometry) -> None:
    """A stepping stone for each place to stand, where they can be told apart, on a path out to each side."""
    centre, stone = layout.at(area.centre), stepping_stone(layout.px(6))
    for end in area.edges:
        edge, apart = layout.at(end), _has_stones(layout, area, end)
        if room.covers(shapely.LineString([centre, edge])):
            stroke(sheet, [centre, edge], _PATH, layout.px(2.5), dash=layout.px(8))
        for place in (between(centre, edge, depth / area.size) for depth in range(area.size + 1)):
            if (apart or place == centre) and shapely.contains_xy(room, *place):
                stamp(sheet, stone, place)


def _has_stones(layout: Layout, area: ZoneOutline, edge: Point) -> bool:
    """Whether the places on the way out to that edge can be told apart, and so counted."""
    return dist(layout.at(area.centre), layout.at(edge)) / area.size >= stepping_stone(layout.px(6)).width


def stepping_stone(radius: float) -> Image.Image:
    return dot(radius, palette.PAPER, _PATH, radius / 4)


def _draw_border(sheet: Image.Image, layout: Layout, border: Border) -> None:
    ends = [layout.at(border.start), layout.at(border.end)]
    stroke(sheet, ends, _SEPIA, layout.px(3))
    if border.cost:
        stroke(sheet, ends, palette.RISKY_INK, layout.px(6), dash=layout.px(9))


def _mark_corner(sheet: Image.Image, layout: Layout, area: ZoneOutline, corner: tuple[float, float]) -> None:
    """Just inside its own zone, since a corner may be marked for one zone and not for its neighbour."""
    at = layout.at(corner)
    ends = [
        border.end if border.start == corner else border.start
        for border in area.borders
        if corner in (border.start, border.end)
    ]
    halfway = mean(bearing(at, layout.at(end)) for end in ends)
    inward = cos(radians(halfway - bearing(at, layout.at(area.centre)))) >= 0
    inside = toward(halfway if inward else halfway + 180, layout.px(15), at)
    stamp(sheet, corner_post(layout.px(10)), inside)


def corner_post(size: int) -> Image.Image:
    return plate(size, size, BORDER, WHITE, 1)


def zone_labels(layout: Layout, areas: Sequence[ZoneOutline]) -> Iterator[Label]:
    """The names of the borders, and then of the zones."""
    sides: dict[frozenset[XY], Border] = {}  # neighbours each list the side between them
    for border in sorted((border for area in areas for border in area.borders), key=lambda each: bool(each.name)):
        sides[frozenset((border.start, border.end))] = border
    names = briefs((border.name for border in sides.values()), 22)
    for border in sides.values():
        cost = f"+{border.cost}" if border.cost and not border.closed else ""
        words = " ".join(filter(None, [names[border.name], cost]))
        if words and layout.frame.holds(between(border.start, border.end, 0.5)):
            image = pill(words, layout.px(16), WHITE, palette.RISKY_INK if cost else BORDER, WHITE)
            spots = [layout.at(between(border.start, border.end, share)) for share in (0.5, 0.28, 0.72, 0.14, 0.86)]
            left, right = layout.inner[0] + image.width / 2 + 4, layout.inner[2] - image.width / 2 - 4
            yield Label(image, [(min(max(x, left), right), y) for x, y in spots], spots[0])
    for area in areas:
        if layout.frame.holds(area.centre):
            yield _zone_label(layout, area, [each.name for each in areas])


def _title(name: str, names: Sequence[str], size: int, width: int, halo: palette.Paint) -> Image.Image:
    """A zone's name, cut to its width where that leaves it unlike the others."""
    line, most = lettering.text(name, size, INK, halo), len(name)
    while line.width > width and most > _FEWEST_LETTERS:
        most = max(_FEWEST_LETTERS, min(most - 1, most * width // line.width))
        line = lettering.text(briefs(names, most)[name], size, INK, halo)
    return line if line.width <= width else lettering.clipped(name, size, INK, width, halo)


def _zone_label(layout: Layout, area: ZoneOutline, names: Sequence[str]) -> Label:
    corners = tuple(layout.at(border.start) for border in area.borders)
    across, down = (max(axis) - min(axis) for axis in zip(*corners, strict=True))
    size, width = max(13, min(layout.px(25), round(across / 7.5))), round(across * 0.86)
    halo = faded(mix(palette.PAPER, WHITE, 0.4), 0.85)
    lines = [_title(area.name, names, size, width, halo)]
    details = [
        *[f"size {area.size}"] * (not all(_has_stones(layout, area, edge) for edge in area.edges)),
        *area.aspects,
    ]
    if details and lettering.text(" · ".join(details), layout.legible, BORDER, halo).width <= width * 0.5:
        details = [" · ".join(details)]
    small, ink = max(12, min(size, layout.legible)), mix(BORDER, INK, 0.5)
    most = max(2, int(down / 2.6 / size))
    if len(details) > most:
        details[most - 1 :] = [f"and {len(details) - most + 1} more"]
    lines += [lettering.clipped(each, small, ink, width, halo) for each in details]
    centre, block = layout.at(area.centre), lettering.block(lines)
    least = _title(area.name, names, small, width // 2, halo)
    squeezed = Label(least, _places(layout, corners, centre, least.size), centre)
    alone = Label(lines[0], _places(layout, corners, centre, lines[0].size), shorter=squeezed)
    return Label(block, _places(layout, corners, centre, block.size), shorter=alone)


@lru_cache(maxsize=128)
def _places(layout: Layout, corners: tuple[XY, ...], centre: XY, size: XY) -> list[XY]:
    """Wholly inside the zone, and nearest first to just above its centre."""
    steps = np.linspace(0, 1, 9)
    margin = np.array(size) / 2 + layout.px(10)
    low, high = np.min(corners, axis=0) + margin, np.max(corners, axis=0) - margin
    spots = low + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2) * (high - low)
    ends = shapely.box(*(spots - np.array(size) / 2).T, *(spots + np.array(size) / 2).T)
    inside = spots[shapely.contains(shapely.Polygon(corners).buffer(0), ends)].tolist()
    best = (centre[0], centre[1] - size[1] / 2 - layout.px(34))
    return sorted(((x, y) for x, y in inside), key=partial(dist, best))
