"""Trails, plans and their courses of failure."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist

from PIL import Image

from renders import palette
from renders.layout import Layout
from renders.palette import WHITE, line_colour, mix
from renders.pen import CLEAR, XY, around, bearing, between, dart, dot, pill, stamp, stroke
from renders.room import LINE, SOLID, Room
from renders.scene import Colour, Path
from renders.tokens import cross

_ORDER = ("past", "moved", "failure", "plan")


def draw_paths(sheet: Image.Image, layout: Layout, paths: Sequence[Path], room: Room, *, in_zones: bool) -> None:
    width = 6 * layout.zoom if in_zones else max(3.5, min(8, round(layout.cell / 4.5) / 2))
    for path in sorted(paths, key=lambda each: _ORDER.index(each.kind)):
        points = [layout.at(point) for point in path.points]
        if path.kind == "past":
            _draw_past(sheet, points, [layout.at(each) for each in path.turns], path.colour, width)
            continue
        if path.kind == "failure":
            stroke(sheet, points, WHITE, width + 2, dash=width * 1.8)
            stroke(sheet, points, palette.DANGER, width - 1, dash=width * 1.8)
        else:
            _draw_course(sheet, points, [layout.at(each) for each in path.turns], line_colour(path.colour), width)
        for start, end in pairwise(points):
            pieces = round(dist(start, end) / 12) + 1
            for index in range(pieces):
                room.take(around(between(start, end, index / pieces), 14, 14), LINE)


def flag_paths(sheet: Image.Image, layout: Layout, paths: Sequence[Path], room: Room) -> None:
    """Drawn over the tokens, since a fall or a round may end where one stands."""
    for path in paths:
        x, y = layout.at(path.points[-1])
        size = max(layout.px(20), min(36, round(layout.cell * 0.55)))
        aside = max(size, layout.cell * 0.5)
        spots = [(x, y), *((x + across * aside, y + down * aside) for down in (1, -1) for across in (1, -1))]
        if room.cost((x, y), (size, size)) < SOLID / 2:
            spots = spots[:1]
        if path.kind == "failure":
            stamp(sheet, cross(size, palette.DANGER), room.take_best(spots, (size, size)))
        elif path.flag:
            flag = pill(path.flag, layout.px(19), WHITE, line_colour(path.colour), WHITE)
            stamp(sheet, flag, room.take_best(spots, flag.size))


def _draw_past(sheet: Image.Image, points: Sequence[XY], turns: Sequence[XY], colour: Colour, width: float) -> None:
    pale = mix(line_colour(colour), palette.PAPER, 0.45)
    stroke(sheet, points, pale, width * 0.55)
    stamp(sheet, dot(width * 0.7, pale), points[0])
    for turn in turns:
        stamp(sheet, dot(width * 0.4, WHITE, pale, width * 0.35), turn)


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
