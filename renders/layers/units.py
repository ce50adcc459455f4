"""Tokens on the map, over their shadows, the mark of whose turn it is, and the lines that lead to them."""

from collections.abc import Sequence
from dataclasses import replace
from math import dist

from PIL import Image

from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, line_colour
from renders.drawing.pen import around, bearing, between, dart, dot, pill, stamp, stroke, toward
from renders.drawing.room import Label, Room
from renders.layers.badges import draw_badges
from renders.layers.placing import Placed
from renders.layers.tokens import draw_body, draw_shadow, needle, spotlight
from renders.scene import Token

_ICON_AND_TAB_FROM = 32  # pixels


def draw_beneath(sheet: Image.Image, layout: Layout, placed: Sequence[Placed], room: Room) -> None:
    """Takes the tokens' room."""
    for each in placed:
        room.take(each.box)
        draw_shadow(sheet, each.token, each.centre, each.size, layout.cell)
    for each in placed:
        if each.token.active and not each.riding:
            _draw_spotlight(sheet, layout, each)
    for each in placed:
        token = each.token
        if token.heading is not None and not token.down:
            stamp(sheet, needle(round(token.heading), each.size), each.centre)
            room.take(around(toward(token.heading, each.size * 0.78, each.centre), each.size / 3, each.size / 3))
        if each.home and dist(each.home, each.centre) > each.size * 0.7:
            stroke(sheet, [each.home, each.centre], INK, 1.5)
            stamp(sheet, dot(3, INK, WHITE, 1), each.home)
    for each in placed:
        if each.token.transit:
            _draw_transit(sheet, layout, each, room)


def _draw_spotlight(sheet: Image.Image, layout: Layout, placed: Placed) -> None:
    on_its_cells = placed.size == placed.token.space * layout.cell and not placed.home
    facing = None if placed.token.facing is None else round(placed.token.facing)
    stamp(sheet, spotlight(layout.grid if on_its_cells else None, placed.size, facing), placed.centre)


def draw_units(sheet: Image.Image, layout: Layout, placed: Sequence[Placed]) -> None:
    tokens = [_as_it_fits(each) for each in placed]
    for each, token in zip(placed, tokens, strict=True):
        if token.active and each.riding:
            _draw_spotlight(sheet, layout, each)
        draw_body(sheet, token, each.centre, each.size, layout.grid)
    for each, token in zip(placed, tokens, strict=True):
        draw_badges(sheet, token, each.centre, each.size, layout.grid, alone=each.alone)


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
