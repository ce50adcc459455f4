"""Where tokens stand, so that every one shows: stacks fan out, and units beyond the frame line its edge."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import repeat
from math import ceil, degrees, dist, pi, sin

import numpy as np
from PIL import Image
from shapely import Polygon, contains_xy

from renders.drawing.layout import Layout
from renders.drawing.palette import INK, SLATE, WHITE, line_colour
from renders.drawing.pen import XY, Rect, around, bearing, between, dart, dot, pill, stamp, stroke, toward
from renders.drawing.room import Label, Room
from renders.layers import tokens as looks
from renders.layers.zones import counter_size
from renders.scene import Token
from rules.answers import ZoneOutline

_SMALLEST = 26  # pixels, before zoom
_BEYOND = 34
_MOST_BEYOND = 16  # the nearest; the inset has them all
_RING = 6  # the most that fan out in a ring


@dataclass(frozen=True)
class Placed:
    """`home` is where the unit really is, if the token had to stand elsewhere. `bearing` points to one far off."""

    token: Token
    centre: XY
    size: int
    home: XY | None = None
    bearing: int | None = None

    @property
    def box(self) -> Rect:
        return around(self.centre, self.size * 1.04, self.size * 1.04)

    @property
    def spread(self) -> float:
        """The side of a square that holds all that is drawn of it: its shadow, badges and riders too."""
        return self.size * 2.2 + 40 + 80 * ceil(len(self.token.riders) / 5)


def place(
    tokens: Sequence[Token], layout: Layout, areas: Sequence[ZoneOutline] = (), marked: Collection[XY] = ()
) -> list[Placed]:
    """In the order to draw them: large under small, and low under high. In zones, each stays inside its own.

    A bystander on a `marked` cell is smaller, so that the marks show around it.
    """
    counter = counter_size(layout, areas)
    zones = [Polygon([layout.at(border.start) for border in area.borders]) for area in areas]
    stacks: dict[tuple[float, float], list[Token]] = {}
    for token in tokens:
        if layout.frame.holds(token.point):
            stacks.setdefault(token.point, []).append(token)
    centres, least = [area.centre for area in areas], _least_sizes(stacks, layout)
    placed = [each for stack in stacks.values() for each in _fan(stack, layout, counter, centres, next(least))]
    inside = max(layout.px(_SMALLEST), 2 * round(layout.cell * 0.37))
    for index, each in enumerate(placed):
        if each.token.point in marked and each.token.space == 1 and not each.token.featured:
            placed[index] = replace(each, size=min(each.size, inside))
    frame = layout.frame
    beyond = [each for each in tokens if not frame.holds(each.point) and not each.ghost]
    middle = ((frame.left + frame.right) / 2, (frame.top + frame.bottom) / 2)
    beyond.sort(key=lambda each: (not each.active, dist(each.point, middle)))
    placed += [_on_edge(each, layout) for each in beyond[:_MOST_BEYOND]]
    placed = _spread(
        sorted(placed, key=lambda each: (each.bearing is not None, not each.token.featured)), layout, zones
    )
    return sorted(placed, key=lambda each: (not each.token.down, -each.size, each.token.altitude))


def _least_sizes(stacks: Mapping[XY, Sequence[Token]], layout: Layout) -> Iterator[int]:
    """On tiny cells a token is larger than its own, as far as its neighbours leave it room."""
    if layout.cell >= _SMALLEST or not stacks:
        return repeat(_SMALLEST)
    centres, largest = np.array([complex(*layout.at(point)) for point in stacks]), layout.px(_SMALLEST)
    apart = abs(centres[:, None] - centres) + np.diag([np.inf] * len(centres))
    sizes = np.clip(apart.min(axis=1), layout.cell, largest).astype(int) // 2 * 2
    for index, stack in enumerate(stacks.values()):
        if any(token.featured for token in stack):
            sizes[index] = largest
    return iter(sizes.tolist())


def _fan(stack: Sequence[Token], layout: Layout, counter: int, centres: Collection[XY], smallest: int) -> list[Placed]:
    """A ring about their place. A crowd, or a stack near a zone's edge, is left for `_spread`."""
    centre = layout.at(stack[0].point)
    sizes = [counter or max(smallest, token.space * layout.cell) for token in stack]
    if len(stack) == 1:
        return [Placed(stack[0], centre, sizes[0])]
    if counter:
        sizes = [max(_SMALLEST, 2 * round(counter * min(0.5, 1.05 / len(stack) ** 0.5)))] * len(stack)
    else:
        sizes = [max(smallest, 2 * round(size * (0.38 if len(stack) == 2 else 0.32))) for size in sizes]
    if len(stack) > _RING or (counter and stack[0].point not in centres):
        return [Placed(token, centre, size) for token, size in zip(stack, sizes, strict=True)]
    radius = max(sizes) * (0.52 if counter else 0.46) / sin(pi / len(stack))
    first = -90 if counter else -60
    return [
        Placed(token, toward(first + 360 * index / len(stack), radius, centre), size, centre)
        for index, (token, size) in enumerate(zip(stack, sizes, strict=True))
    ]


def _on_edge(token: Token, layout: Layout) -> Placed:
    left, top, right, bottom = layout.inner
    size, real = layout.px(_BEYOND), layout.at(token.point)
    inset = size * 0.62
    centre = (min(max(real[0], left + inset), right - inset), min(max(real[1], top + inset), bottom - inset))
    angle = 15 * round(bearing(centre, real) / 15)
    return Placed(
        Token(
            token.label,
            token.name,
            token.livery,
            token.point,
            token.at,
            hidden=token.hidden,
            down=token.down,
            last_seen=token.last_seen,
            active=token.active,
        ),
        centre,
        size,
        bearing=angle,
    )


def _spread(placed: Sequence[Placed], layout: Layout, zones: Sequence[Polygon]) -> list[Placed]:
    """A token that would hide an earlier one, or be hidden by it, takes the nearest free spot."""
    centres = np.array([complex(*each.centre) for each in placed])
    sizes = np.array([each.size for each in placed])
    all_gaps = np.minimum.outer(sizes, sizes) * 0.8
    clashes = np.tril(abs(centres[:, None] - centres) < all_gaps, -1).any(axis=1)
    if not clashes.any():
        return list(placed)
    done, settled = list(placed), ~clashes
    for index in np.flatnonzero(clashes).tolist():
        each, others, gaps = placed[index], centres[settled], all_gaps[index, settled]
        if (abs(others - centres[index]) < gaps).any():
            spot = centres[index] = _free_spot(each, others, gaps * 1.12, layout, zones)
            home = None if each.bearing is not None else each.home or each.centre
            done[index] = Placed(each.token, (spot.real, spot.imag), each.size, home, each.bearing)
        settled[index] = True
    return done


def _free_spot(
    placed: Placed, others: np.ndarray, gaps: np.ndarray, layout: Layout, zones: Sequence[Polygon]
) -> complex:
    """Points are complex numbers. The nearest spots are tried first, and the rest only if they are all taken."""
    centre, step, margin = complex(*placed.centre), min(placed.size, 80) * 0.46, placed.size / 2
    left, top, right, bottom = layout.inner
    zone = next((each for each in zones if contains_xy(each, *placed.centre)), None)
    for ring in _rings(whole=bool(zone) or placed.bearing is not None):
        spots = ring * step + centre
        inward = np.minimum.reduce([spots.real - left, right - spots.real, spots.imag - top, bottom - spots.imag])
        near = abs(others - centre) < abs(ring[-1]) * step + gaps
        free = (inward >= margin) & (abs(spots[:, None] - others[near]) >= gaps[near]).all(axis=1)
        if not free.any():
            continue
        spots = spots[free]
        if placed.bearing is not None:  # along the edge before into the map
            return complex(spots[((inward[free] - margin) // placed.size).argmin()])
        return complex(
            spots[contains_xy(zone.buffer(-placed.size / 3), spots.real, spots.imag).argmax() if zone else 0]
        )
    return centre


@cache
def _rings(*, whole: bool) -> list[np.ndarray]:
    """A triangular lattice, nearest the origin first, in batches. The first is larger if the `whole` area matters."""
    steps = range(-24, 25)
    points = [complex(column + row % 2 / 2, row * 0.866) for column in steps for row in steps]
    return np.split(
        np.array(sorted(points, key=lambda point: round(abs(point), 3))), [600] if whole else [91, 241, 600]
    )


def draw_beneath(sheet: Image.Image, layout: Layout, placed: Sequence[Placed], room: Room) -> None:
    """Shadows and the lines that lead to tokens. Takes the tokens' room."""
    for each in placed:
        room.take(each.box)
        for angle, out in ((each.token.facing, 0.6), (each.token.heading, 0.85)):
            if angle is not None:
                room.take(around(toward(angle, each.size * out, each.centre), each.size / 3, each.size / 3))
        looks.draw_shadow(sheet, each.token, each.centre, each.size, layout.cell)
        if each.home and dist(each.home, each.centre) > each.size * 0.7:
            stroke(sheet, [each.home, each.centre], INK, 1.5)
            stamp(sheet, dot(3, INK, WHITE, 1), each.home)
    for each in placed:
        if each.token.transit:
            _draw_transit(sheet, layout, each, room)


def draw_units(sheet: Image.Image, placed: Sequence[Placed], room: Room) -> None:
    for each in placed:
        if each.bearing is not None:
            arrow = dart(each.bearing, each.size * 0.42, WHITE, SLATE)
            stamp(sheet, arrow, toward(each.bearing, each.size * 0.66, each.centre))
        looks.draw_body(sheet, each.token, each.centre, each.size)
    for each in placed:
        looks.draw_badges(sheet, each.token, each.centre, each.size, each.home and bearing(each.centre, each.home))
        _draw_riders(sheet, each, room)
    for each in placed:
        looks.draw_facing(sheet, each.token, each.centre, each.size)


def _draw_riders(sheet: Image.Image, mount: Placed, room: Room) -> None:
    """Small, in an arc behind their mount."""
    riders = mount.token.riders
    size = max(22, min(40, 2 * round(mount.size * 0.26)))
    astern = 135 if mount.token.facing is None else mount.token.facing + 180
    for index, rider in enumerate(riders):
        row, seat = divmod(index, 5)
        radius = mount.size * 0.44 + size * (0.2 + 0.85 * row)
        swing = degrees(size * 0.88 / radius) * (seat - (min(5, len(riders) - 5 * row) - 1) / 2)
        centre = toward(astern + swing, radius, mount.centre)
        looks.draw_body(sheet, rider, centre, size)
        room.take(around(centre, size, size))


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
    room.take_line([start, end])
    room.take(around(end, layout.px(18), layout.px(18)))
    made = pill(progress, layout.px(17), WHITE, colour, WHITE)
    middle = between(start, end, 0.5 + placed.size * 0.18 / length)
    room.put(
        sheet, Label(made, [middle, *(toward(angle + side, made.width * 0.75, end) for side in (-90, 90))], middle)
    )
