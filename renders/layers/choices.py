"""The moves that a game offers on buttons: a line to each, the cells that it would fill, and its words in the key."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.layout import Layout
from renders.drawing.palette import WHITE, faded, ink_on
from renders.drawing.pen import XY, around, bearing, plate, stamp, stroke, toward
from renders.drawing.room import MARKED, Room
from renders.layers.legend_entry import LegendEntry
from renders.layers.tokens import body
from renders.scene import Scene, Token

_ALL_SAFE = "none of them rolls, crashes or provokes"


def draw_choices(sheet: Image.Image, layout: Layout, scene: Scene, room: Room) -> None:
    """Lines that set out together keep to lanes of their own, so that each can be followed to its number."""
    for token in (each for each in scene.tokens if each.choice and each.space > 1 and layout.grid == "square"):
        side, centre = token.space * layout.cell - 4, layout.at(token.point)
        stamp(sheet, plate(side, side, faded(token.livery.colour, 0.3), token.livery.colour, 4), centre)
        room.take(around(centre, side, side), MARKED)
    ways = [(each.colour, [*map(layout.at, each.points)]) for each in scene.paths if each.kind == "choice"]
    ways = [(colour, points) for colour, points in ways if points[1:]]
    ahead, width = bearing(*ways[0][1][:2]) if ways else 0, layout.px(4)
    ways.sort(key=lambda way: (bearing(way[1][0], way[1][-1]) - ahead + 180) % 360)
    for index, (colour, points) in enumerate(ways):
        lane = _aside(points, (index - (len(ways) - 1) / 2) * (width + 3))
        stroke(sheet, lane, WHITE, width + 4)
        stroke(sheet, lane, colour, width)
        room.take_line(lane)


def _aside(points: Sequence[XY], gap: float) -> list[XY]:
    """The line, moved that far to its right."""
    rights = [bearing(*step) + 90 for step in pairwise(points)]
    sides = zip(points, [rights[0], *rights], [*rights, rights[-1]], strict=True)
    return [toward(after, gap / 2, toward(before, gap / 2, point)) for point, before, after in sides]


def choice_entries(tokens: Sequence[Token], size: int) -> Iterator[LegendEntry]:
    choices = [each for each in tokens if each.choice]
    if choices:
        yield LegendEntry(None, "tap a button:")
    for each in choices:
        number = lettering.shrunk(each.label, size - 7, ink_on(each.livery.colour), size - 8)
        yield LegendEntry(body(each.livery, size + 2), ", ".join(each.notes), number)
    if safe := sum(each.livery.colour == palette.BUTTON for each in choices):
        yield LegendEntry(None, _ALL_SAFE if safe == len(choices) else "only a ! marks a risk")
