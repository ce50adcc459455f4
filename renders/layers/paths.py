"""Trails, plans, their courses of failure, and grapples."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import dist

from PIL import Image, ImageDraw

from renders.drawing import palette
from renders.drawing.layout import Layout
from renders.drawing.palette import WHITE, line_colour, mix
from renders.drawing.pen import CLEAR, XY, around, bearing, between, dart, dot, pill, stamp, stroke
from renders.drawing.room import FAINT, Label, Room
from renders.layers.tokens import cross
from renders.scene import Colour, Trail

_ORDER = ("moved", "failure", "strike", "plan")
_MOST_AVOIDED = 10  # trails: a battle with more has few name tags to keep off them


def draw_paths(sheet: Image.Image, layout: Layout, paths: Sequence[Trail], room: Room, *, in_zones: bool) -> None:
    width = 6 * layout.zoom if in_zones else max(3.5, min(8, round(layout.cell / 4.5) / 2))
    _draw_past(sheet, layout, [path for path in paths if path.kind == "past"], width, room)
    for path in sorted((each for each in paths if each.kind in _ORDER), key=lambda each: _ORDER.index(each.kind)):
        points = [layout.at(point) for point in path.points]
        if path.kind in ("failure", "strike"):
            stroke(sheet, points, WHITE, width + 2, dash=width * 1.8)
            stroke(sheet, points, palette.DANGER, width - 1, dash=width * 1.8)
        else:
            _draw_course(sheet, points, [layout.at(each) for each in path.turns], line_colour(path.colour), width)
        room.take_line(points)


def failure_labels(layout: Layout, paths: Sequence[Trail]) -> Iterator[Label]:
    """A cross where each ends, or beside the token that stands there."""
    size = max(layout.px(20), min(36, round(layout.cell * 0.55)))
    for end in (path.points[-1] for path in paths if path.kind == "failure" and layout.frame.holds(path.points[-1])):
        yield Label(cross(size, palette.DANGER), [layout.at(end)], layout.at(end))


def mark_strikes(sheet: Image.Image, layout: Layout, paths: Sequence[Trail], room: Room) -> None:
    """A warning between each enemy and the cell where it is provoked, which a token may stand on."""
    size = max(layout.px(16), min(32, round(layout.cell * 0.45)))
    for path in (path for path in paths if path.kind == "strike"):
        centre = between(layout.at(path.points[0]), layout.at(path.points[-1]), 0.55)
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


def _draw_past(sheet: Image.Image, layout: Layout, paths: Sequence[Trail], width: float, room: Room) -> None:
    """Thin and pale. Many are drawn with Pillow's plain lines, which are several times quicker than smooth ones."""
    draw = ImageDraw.Draw(sheet)
    for path in paths:
        start, turn, pale = _past_marks(path.colour, width)
        points = [layout.at(point) for point in path.points]
        if len(paths) <= _MOST_AVOIDED:
            stroke(sheet, points := _corners(points), pale, width * 0.55)
            room.take_line(points, FAINT)
        else:
            draw.line(points, pale, round(width * 0.6))
        stamp(sheet, start, points[0])
        for point in path.turns:
            stamp(sheet, turn, layout.at(point))


@lru_cache(maxsize=64)
def _past_marks(colour: Colour, width: float) -> tuple[Image.Image, Image.Image, Colour]:
    pale = mix(line_colour(colour), palette.PAPER, 0.3)
    return dot(width * 0.7, pale), dot(width * 0.4, WHITE, pale, width * 0.35), pale


def _corners(points: Sequence[XY]) -> list[XY]:
    """Without the points along a straight, which would only cost stamps."""
    triples = zip(points, points[1:], points[2:], strict=False)
    return [points[0], *(at for was, at, then in triples if bearing(was, at) != bearing(at, then)), points[-1]]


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
