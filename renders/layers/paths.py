"""What has happened is dotted, and what may happen is a line with arrows. Also courses of failure, and grapples."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import WHITE, faded, line_colour
from renders.drawing.pen import (
    CLEAR,
    XY,
    around,
    bearing,
    between,
    dart,
    dot,
    pill,
    plate,
    stamp,
    stamp_each,
    stroke,
    toward,
)
from renders.drawing.room import FAINT, MARKED, Label, Room
from renders.layers.placing import Placed
from renders.scene import Colour, Trail

_ORDER = ("past", "moved", "failure", "strike", "plan")
_MOST_AVOIDED = 10  # trails: a battle with more has few name tags to keep off them
_SWELLS = 4  # sizes of dot along a trail


def draw_paths(sheet: Image.Image, layout: Layout, paths: Sequence[Trail], room: Room, *, in_zones: bool) -> None:
    width = 6 * layout.zoom if in_zones else max(3.5, min(8, round(layout.cell / 4.5) / 2))
    few = len(paths) <= _MOST_AVOIDED
    if not few:
        _draw_many(sheet, layout, [each for each in paths if each.kind == "past"], width)
    kinds = _ORDER if few else _ORDER[1:]
    for path in sorted((each for each in paths if each.kind in kinds), key=lambda each: kinds.index(each.kind)):
        points = [layout.at(point) for point in path.points]
        if path.kind in ("past", "moved"):
            _draw_steps(sheet, points, path.colour, width, fresh=path.kind == "moved")
        elif path.kind in ("failure", "strike"):
            stroke(sheet, points, WHITE, width + 2, dash=width * 1.8)
            stroke(sheet, points, palette.DANGER, width - 1, dash=width * 1.8)
        else:
            _draw_course(sheet, points, [layout.at(each) for each in path.turns], line_colour(path.colour), width)
        room.take_line(points, FAINT if path.kind == "past" else MARKED)


def failure_labels(layout: Layout, paths: Sequence[Trail]) -> Iterator[Label]:
    """A die where each ends, or beside the token that stands there."""
    size = max(layout.px(20), min(36, round(layout.cell * 0.5)))
    for end in (path.points[-1] for path in paths if path.kind == "failure" and layout.frame.holds(path.points[-1])):
        yield Label(mishap(size), [layout.at(end)], layout.at(end))


@sprite
def mishap(size: int) -> Image.Image:
    """A die, in the colour of a risk."""
    image = plate(size, size, palette.RISKY, palette.RISKY_INK, size / 5).copy()
    pips = [(image.width / 2 + way * size * 0.23, image.height / 2 + way * size * 0.23) for way in (-1, 0, 1)]
    stamp_each(image, dot(size / 10, palette.INK), pips)
    return image


def mark_strikes(
    sheet: Image.Image, layout: Layout, paths: Sequence[Trail], placed: Sequence[Placed], room: Room
) -> None:
    """A warning on each cell where an enemy may strike. Where a token stands, it is on the rim towards that enemy."""
    size = max(layout.px(16), min(32, round(layout.cell * 0.45)))
    strikes = {path.points[-1]: path.points[0] for path in paths if path.kind == "strike"}
    for point, enemy in (each for each in strikes.items() if layout.frame.holds(each[0])):
        rim = max((each.size * 0.48 for each in placed if each.token.point == point), default=0)
        centre = toward(bearing(layout.at(point), layout.at(enemy)), rim, layout.at(point))
        stamp(sheet, warning(size), centre)
        room.take(around(centre, size, size))


def warning(size: int) -> Image.Image:
    return pill("!", size, WHITE, palette.DANGER, WHITE)


def mark_grapples(sheet: Image.Image, layout: Layout, paths: Sequence[Trail], room: Room) -> None:
    """A bar with a ring at each end, laid over the rims of both tokens."""
    width = max(3.0, min(5, layout.cell / 12))
    for path in (path for path in paths if path.kind == "grapple"):
        one, other = (layout.at(point) for point in path.points)
        ends = [between(one, other, 0.36), between(one, other, 0.64)]
        stroke(sheet, ends, WHITE, width + 3)
        stroke(sheet, ends, palette.INK, width)
        for end in ends:
            stamp(sheet, dot(width * 0.8, WHITE, palette.INK, width * 0.6), end)
        room.take_line(ends)


def _draw_many(sheet: Image.Image, layout: Layout, paths: Sequence[Trail], width: float) -> None:
    """Earlier moves in a large battle: a plain dot for each half step, which is several times quicker."""
    for path in paths:
        points = [layout.at(point) for point in path.points]
        halves = [((x + a) / 2, (y + b) / 2) for (x, y), (a, b) in pairwise(points)]
        stamp_each(sheet, _dots(path.colour, width, False)[1], [*points[:-1], *halves])


def _draw_steps(sheet: Image.Image, points: Sequence[XY], colour: Colour, width: float, *, fresh: bool) -> None:
    """A row of dots that swell towards the unit, from a ring where it set out.

    In the move just made, which is `fresh`, the dot in each cell is larger, so that steps can be counted.
    """
    spacing, dots = width * 2.8, _dots(colour, width, fresh)
    stamp(sheet, _origin(colour, width, fresh), points[0])
    for index, (start, end) in enumerate(pairwise(points), 1):
        count, small = round(dist(start, end) / spacing), dots[index * _SWELLS // len(points)]
        stamp_each(sheet, small, [between(start, end, step / count) for step in range(1, count)])
        stamp(sheet, dots[-1] if fresh else small, end)


@lru_cache(maxsize=64)
def _dots(colour: Colour, width: float, fresh: bool) -> list[Image.Image]:
    """From the oldest to the latest, and then that of a whole step."""
    ink, radii = line_colour(colour), [0.46 + 0.22 * swell / _SWELLS for swell in range(_SWELLS)]
    if fresh:
        return [dot(width * radius, ink, WHITE, 1.2) for radius in (*radii, 0.92)]
    return [dot(width * radius, ink, faded(WHITE, 0.8), 1) for radius in radii]


def _origin(colour: Colour, width: float, fresh: bool) -> Image.Image:
    ink = line_colour(colour)
    return dot(width, WHITE, ink, width * 0.55) if fresh else dot(width * 0.7, CLEAR, ink, width * 0.4)


@sprite
def trail_sign(size: int, *, planned: bool) -> Image.Image:
    """For a legend: a move that may be made, or one that was."""
    image, colour = plate(2 * size, size - 5, palette.PAPER, radius=3).copy(), palette.SIDES["blue"]
    y, left, right, width = image.height / 2, size * 0.4, size * 1.7, size / 5
    if planned:
        stroke(image, [(left, y), (right - width, y)], colour, width)
        stamp(image, dart(90, width * 2.9, colour), (right - width, y))
        return image
    stamp(image, _origin(colour, width * 0.8, True), (left, y))
    for step, each in enumerate(_dots(colour, width, True)[1:], 1):
        stamp(image, each, (left + 2 + (right - left) * step / _SWELLS, y))
    return image


def _draw_course(sheet: Image.Image, points: Sequence[XY], turns: Sequence[XY], colour: Colour, width: float) -> None:
    """An arrowhead for each step, so that they can be counted, and a ring at each turn."""
    stamp(sheet, dot(width * 1.5, CLEAR, WHITE, 1.5), points[0])
    stroke(sheet, points, WHITE, width + 3)
    stroke(sheet, points, colour, width)
    stamp(sheet, dot(width * 1.5, colour), points[0])
    for start, end in pairwise(points):
        if dist(start, end) >= width * 6:
            stamp(sheet, dart(bearing(start, end), width * 2.9, colour), between(start, end, 0.5))
    for turn in turns:
        stamp(sheet, dot(width * 0.95, WHITE, colour, width * 0.65), turn)
