"""Tokens on the map, over their shadows, the mark of whose turn it is, and the lines that lead to them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil, dist
from operator import attrgetter
from typing import Any

from PIL import Image

from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, line_colour
from renders.drawing.pen import XY, around, bearing, between, dart, dot, pill, stamp, stroke, toward
from renders.drawing.room import Label, Room
from renders.layers.badges import ELBOW, draw_badges, tab_of
from renders.layers.placing import Placed
from renders.layers.tokens import Build, draw_body, draw_shadow, needle, seat, spotlight
from renders.scene import Art, Token

_ICON_AND_TAB_FROM = 32  # pixels
_BAR_STEPS = 16
_SOLID = 200  # of 255 opaque
# What a token's sprite shows, besides its art, label, bar and outline.
_LOOK = ("livery", "icon", "altitude", "conditions", "hidden", "down", "ghost", "choice", "last_seen", "asleep")
_look = attrgetter(*_LOOK)


def draw_beneath(sheet: Image.Image, layout: Layout, placed: Sequence[Placed], room: Room) -> None:
    """Takes the tokens' room."""
    for each in placed:
        for box in each.boxes(layout.grid):
            room.take(box)
        draw_shadow(sheet, each.token, each.centre, each.size, layout.cell)
    for each in placed:
        if each.token.active and not each.riding:
            _draw_spotlight(sheet, layout, each)
    for each in placed:
        token = each.token
        if token.heading is not None and not token.down:
            stamp(sheet, needle(round(token.heading), each.size), each.centre)
            room.take(around(toward(token.heading, each.size * 0.92, each.centre), each.size / 3, each.size / 3))
        if each.home and dist(each.home, each.centre) > each.size * 0.7:
            stroke(sheet, [each.home, each.centre], INK, 1.5)
            stamp(sheet, dot(3, INK, WHITE, 1), each.home)
    for each in placed:
        if each.token.transit:
            _draw_transit(sheet, layout, each, room)


def _draw_spotlight(sheet: Image.Image, layout: Layout, placed: Placed) -> None:
    on_its_cells = placed.size == placed.token.space * layout.cell and not placed.home
    light = spotlight(layout.grid if on_its_cells else None, placed.size, faces=placed.token.facing is not None)
    stamp(sheet, light, placed.centre)


def draw_units(sheet: Image.Image, layout: Layout, placed: Sequence[Placed]) -> None:
    for each in placed:
        if each.token.active and each.riding:
            _draw_spotlight(sheet, layout, each)
        stamp(sheet, _sprite(layout, each), each.centre)


def draw_tabs(sheet: Image.Image, layout: Layout, placed: Iterable[Placed]) -> None:
    """For units that have no name beside them."""
    for each in placed:
        if each.token.tab and (tab := tab_of(_as_it_fits(each), each.build(layout.grid))):
            stamp(sheet, tab[0], (round(each.centre[0]) + tab[1][0], round(each.centre[1]) + tab[1][1]))


def first_touch(layout: Layout, placed: Placed, start: XY, end: XY) -> XY:
    """Where that line first meets the token or one of its badges, or else its end."""
    image, steps = _sprite(layout, placed), max(1, round(dist(start, end) / 2))
    left, top = (middle - side // 2 for middle, side in zip(placed.centre, image.size, strict=True))
    for point in (between(start, end, step / steps) for step in range(steps)):
        x, y = round(point[0] - left), round(point[1] - top)
        if 0 <= x < image.width and 0 <= y < image.height and image.im.getpixel((x, y))[3] > _SOLID:
            return point
    return end


def _sprite(layout: Layout, placed: Placed) -> Image.Image:
    """All of a token but its tab: every battle has its own, and would share no sprite with another."""
    token, build = _as_it_fits(placed), placed.build(layout.grid)
    tab, health = tab_of(token, build), token.health and max(1, round(token.health * _BAR_STEPS)) / _BAR_STEPS
    label = "" if token.icon and not token.art else token.label
    return _finished(token.art, _look(token), label, health, bool(token.riders), build, tab and tab[0].size)


@sprite
def _finished(
    art: Art | None, look: tuple[Any, ...], label: str, health: float | None, ridden: bool, build: Build, tab: XY | None
) -> Image.Image:
    """The token whose `_LOOK` that is. Its centre is the sprite's."""
    token = Token(label, "", point=(0, 0), art=art, health=health, **dict(zip(_LOOK, look, strict=True)))
    side = 2 * ceil(max(seat(build).tip + 2, build.size / 2 + 2 * ELBOW + 1))
    image, centre = Image.new("RGBA", (side, side)), (side // 2, side // 2)
    draw_body(image, token, centre, build)
    draw_badges(image, token, centre, build, tab, ridden=ridden)
    left, top, right, bottom = image.getbbox() or (0, 0, side, side)
    across, down = min(left, side - right), min(top, side - bottom)
    return image.crop((across, down, side - across, side - down))


def _as_it_fits(placed: Placed) -> Token:
    """One that is too small for both an icon and a tab has its letters, which leave its side's colour showing."""
    token = placed.token
    cramped = token.tab and placed.size < _ICON_AND_TAB_FROM and not (placed.riding or token.art)
    return replace(token, icon="", tab="") if cramped else token


def _draw_transit(sheet: Image.Image, layout: Layout, placed: Placed, room: Room) -> None:
    assert placed.token.transit
    goal, progress = placed.token.transit
    start, end = placed.centre, layout.at(goal)
    angle = bearing(start, end)
    length = max(dist(start, end) - layout.px(8), placed.size * 1.05)
    end, colour = toward(angle, length, start), line_colour(placed.token.livery.colour)
    stroke(sheet, [start, end], WHITE, layout.px(7))
    stroke(sheet, [start, end], colour, layout.px(4))
    stamp(sheet, dart(angle, layout.px(18), colour, WHITE), end)
    room.take(around(end, layout.px(18), layout.px(18)))
    made = pill(progress, layout.px(17), WHITE, colour, WHITE)
    middle = between(start, end, 0.5 + placed.size * 0.18 / length)
    aside = [toward(angle + side, made.width * 0.75, end) for side in (-90, 90)]
    room.put(sheet, Label(made, [middle, *aside], middle))
    room.take_line([start, end])
