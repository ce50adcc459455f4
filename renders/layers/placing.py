"""Where tokens stand, so that every one shows: stacks fan out."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress, islice, repeat
from math import dist
from typing import NamedTuple

import numpy as np
from shapely import Polygon, contains_xy

from renders.drawing.layout import Layout
from renders.drawing.pen import XY, Rect, around, toward
from renders.layers.badges import ELBOW, astern, elbow_room
from renders.layers.tokens import Build, facing_of, overhang, seat
from renders.layers.zones import counter_size
from renders.scene import Token
from rules.answers import ZoneOutline
from rules.field import Grid

_SMALLEST = 26  # pixels, before zoom
_ENLARGED = 3.2  # lines of lettering
_FANNED = 36  # the least that leaves an icon showing between its badges
_RING = 6  # the most that fan out in a ring


class Placed(NamedTuple):
    """`home` is where the unit really is, if the token had to stand elsewhere.
    One that is `alone` has room about it for its badges, and one that is `open_ahead` for a long nose.
    """

    token: Token
    centre: XY
    size: int
    home: XY | None = None
    riding: bool = False
    alone: bool = False
    open_ahead: bool = False

    def build(self, grid: Grid) -> Build:
        elbow = elbow_room(self.token) * self.alone
        return Build(self.token.livery.shape, self.size, facing_of(self.token), grid, elbow, self.open_ahead)

    @property
    def box(self) -> Rect:
        return around(self.centre, self.size + 2 * elbow_room(self.token) * self.alone, self.size)

    def boxes(self, grid: Grid) -> Iterator[Rect]:
        """Its `box`, and that of its nose if it sticks out."""
        yield self.box
        if self.open_ahead and self.token.facing is not None:
            yield around(toward(self.token.facing, seat(self.build(grid)).tip - 8, self.centre), 16, 16)

    @property
    def spread(self) -> float:
        """The side of a square that holds all that is drawn of it, with its shadow."""
        return self.size * 2.4 + 32


def place(
    tokens: Sequence[Token], layout: Layout, areas: Sequence[ZoneOutline] = (), marked: Collection[XY] = ()
) -> list[Placed]:
    """In the order to draw them: large under small, and low under high. In zones, each stays inside its own.

    A bystander on a `marked` cell is smaller, so that the marks show around it.
    """
    counter = counter_size(layout, areas)
    zones = [Polygon([layout.at(border.start) for border in area.borders]) for area in areas]
    stacks: dict[tuple[XY, bool], list[Token]] = {}  # a choice stands aside, and never moves a unit
    for token in tokens:
        if layout.frame.holds(token.point):
            stacks.setdefault((token.point, token.choice), []).append(token)
    enlarged = not areas and is_lost(layout, tokens)
    centres, least = [area.centre for area in areas], _least_sizes(stacks, layout, enlarged=enlarged)
    placed = [each for stack in stacks.values() for each in _fan(stack, layout, counter, centres, next(least))]
    inside = max(layout.px(_SMALLEST), 2 * round(layout.cell * 0.37))
    for index, each in enumerate(placed):
        if each.token.point in marked and each.token.space == 1 and not (each.token.featured or enlarged):
            placed[index] = each._replace(size=min(each.size, inside))
    placed.sort(key=lambda each: (each.token.choice, each.home is not None, not each.token.featured))
    placed = _settled(placed, layout, zones)
    placed.sort(key=lambda each: (not each.token.down, -each.size, each.token.altitude))
    for mount in [each for each in placed if each.token.riders]:
        for rider in mount.token.riders:
            placed.append(_seated(rider, mount, placed))
    return placed


def is_lost(layout: Layout, tokens: Iterable[Token]) -> bool:
    """Whether the picture is about a unit, and its cells are too small to find that one and its enemies by."""
    return layout.is_tiny and any(token.subject for token in tokens)


def _least_sizes(stacks: Mapping[tuple[XY, bool], Sequence[Token]], layout: Layout, *, enlarged: bool) -> Iterator[int]:
    """On tiny cells a token is larger than its own, as far as its neighbours leave it room."""
    if not stacks or (layout.cell >= _SMALLEST and not enlarged):
        return repeat(_SMALLEST)
    centres = np.array([complex(*layout.at(point)) for point, _ in stacks])
    largest = round(layout.legible * _ENLARGED) if enlarged else layout.px(_SMALLEST)
    apart = _apart(centres[:, None] - centres, layout)
    np.fill_diagonal(apart, largest + 4)  # so that none is its own neighbour
    sizes = np.clip(apart.min(axis=1) // 4 * 4, layout.cell, largest // 2 * 2)
    for index, stack in enumerate(stacks.values()):
        if any(token.featured for token in stack):
            sizes[index] = max(sizes[index], layout.px(_SMALLEST) // 2 * 2)
    return map(int, sizes)


def _fan(stack: Sequence[Token], layout: Layout, counter: int, centres: Collection[XY], smallest: int) -> list[Placed]:
    """A ring about their place. A crowd, or a stack near a zone's edge, is left for `_spread`."""
    centre = layout.at(stack[0].point)
    sizes = [counter or max(smallest, (1 if token.choice else token.space) * layout.cell) for token in stack]
    if len(stack) == 1:
        return [Placed(stack[0], centre, sizes[0])]
    if counter:
        sizes = [max(_SMALLEST, 2 * round(counter * min(0.5, 1.05 / len(stack) ** 0.5)))] * len(stack)
    else:
        sizes = [max(smallest, min(size, _FANNED), 2 * round(size * 0.38)) for size in sizes]
    if len(stack) > _RING or (counter and stack[0].point not in centres):
        return [Placed(token, centre, size, centre) for token, size in zip(stack, sizes, strict=True)]
    first = -70 if len(stack) == 2 else 180 / len(stack) * (len(stack) % 2 - 1)
    ring = [complex(*toward(first + 360 * index / len(stack), 1)) for index in range(len(stack))]
    spots = np.array(ring) * max(sizes) / _apart(np.roll(ring, 1) - ring, layout).min() + complex(*centre)
    return [
        Placed(token, (spot.real, spot.imag), size, centre)
        for token, size, spot in zip(stack, sizes, spots.tolist(), strict=True)
    ]


def _apart(offsets: np.ndarray, layout: Layout) -> np.ndarray:
    """Points are complex numbers. Two tokens touch when they are as far apart as they are wide."""
    return abs(offsets) if layout.grid == "hex" else np.maximum(abs(offsets.real), abs(offsets.imag))


def _seated(rider: Token, mount: Placed, others: Sequence[Placed]) -> Placed:
    """Small, at its mount's stern, or as near to that as the others leave room."""
    size = max(24, min(40, 2 * round(mount.size * 0.26)))
    stern = astern(mount.token.facing)
    near = [
        each for each in others if each is not mount and dist(each.centre, mount.centre) < 4 * mount.size + each.size
    ]
    seats = [
        toward(stern + swing, mount.size * 0.44 + size * out, mount.centre)
        for out in (0.42, 1.3, 2.2)
        for swing in (0, -25, 25, -50, 50, -75, 75, -100, 100)
    ]

    def squeeze(seat: XY) -> float:
        return max([0, *((size + each.size) * 0.45 - dist(seat, each.centre) for each in near)])

    # On the mount itself, if its neighbours leave no other seat beside it.
    seats = (
        seats
        if any(each.riding for each in near)
        else [*seats[:9], toward(stern, (mount.size - size) / 2, mount.centre)]
    )
    seen = replace(rider, altitude=0, pitch=0, lift=0, health=None, conditions=0, transit=None)
    return Placed(seen, min(seats, key=squeeze), size, riding=True)


def _settled(placed: Sequence[Placed], layout: Layout, zones: Sequence[Polygon]) -> list[Placed]:
    """Spread out if any are too close, and each knowing what room it has."""
    near = _neighbours(placed)
    crowded = not all(_fills_one_cell(each, layout) for each in compress(placed, near))
    if crowded and (spread := _spread(placed, layout, zones)) != placed:
        near = _neighbours(placed := spread)
    return [
        Placed(each.token, each.centre, each.size, each.home, False, not others, _is_open_ahead(each, others, layout))
        for each, others in zip(placed, near, strict=True)
    ]


def _fills_one_cell(placed: Placed, layout: Layout) -> bool:
    x, y = placed.token.point
    return placed.size == layout.cell and placed.home is None and x % 1 == y % 1 == 0 and not placed.token.choice


def _neighbours(placed: Sequence[Placed]) -> list[list[Placed]]:
    """For each, the others that its nose or its badges might touch if they stuck out."""
    near, widest = [list[Placed]() for _ in placed], max((each.size for each in placed), default=0)
    most = _gap(widest, widest)
    downwards = sorted((each.centre[1], each.centre[0], each.size, index) for index, each in enumerate(placed))
    for rank, (y, x, size, index) in enumerate(downwards, 1):
        for below, across, its_size, other in islice(downwards, rank, None):
            if below - y >= (size + widest) / 2 + most:
                break
            between = max(below - y, abs(across - x)) - (size + its_size) / 2
            if between < most and between < _gap(size, its_size):
                near[index].append(placed[other])
                near[other].append(placed[index])
    return near


def _gap(one: int, other: int) -> float:
    """That which two tokens of those sizes need between them."""
    return max(2 * ELBOW, overhang(one) + overhang(other))


def _is_open_ahead(placed: Placed, others: Sequence[Placed], layout: Layout) -> bool:
    """Whether a long nose would touch neither another token nor a ruler."""
    if placed.token.facing is None:
        return False
    x, y = toward(placed.token.facing, placed.size / 2 + overhang(placed.size), placed.centre)
    left, top, right, bottom = layout.inner
    if not (left < x < right and top < y < bottom):
        return False
    reach = placed.size * 0.2 * (placed.token.facing % 90 == 45) + 2
    return all(max(abs(each.centre[0] - x), abs(each.centre[1] - y)) > each.size / 2 + reach for each in others)


def _spread(placed: Sequence[Placed], layout: Layout, zones: Sequence[Polygon]) -> list[Placed]:
    """A token that would cover an earlier one takes the nearest free spot. A small one may stand on a large one."""
    centres = np.array([complex(*each.centre) for each in placed])
    sizes = np.array([each.size for each in placed])
    large = np.array([each.token.space > 1 and each.size > layout.cell for each in placed], bool)
    touching = np.add.outer(sizes, sizes) / 2
    gaps = np.where(large[:, None] | large, np.minimum.outer(sizes, sizes) * 0.8, touching - 1.5)
    clashes = np.tril(_apart(centres[:, None] - centres, layout) < gaps, -1).any(axis=1)
    if not clashes.any():
        return list(placed)
    done, settled = list(placed), ~clashes
    for index in np.flatnonzero(clashes).tolist():
        each, others = placed[index], centres[settled]
        if (_apart(others - centres[index], layout) < gaps[index, settled]).any():
            spot = centres[index] = _free_spot(each, others, touching[index, settled], layout, zones)
            done[index] = Placed(each.token, (spot.real, spot.imag), each.size, each.home or each.centre)
        settled[index] = True
    return done


def _free_spot(
    placed: Placed, others: np.ndarray, gaps: np.ndarray, layout: Layout, zones: Sequence[Polygon]
) -> complex:
    """The nearest spots are tried first, and the rest only if they are all taken."""
    centre, step, margin = complex(*placed.centre), min(placed.size, 80) * 0.35, placed.size / 2
    left, top, right, bottom = layout.inner
    zone = next((each for each in zones if contains_xy(each, *placed.centre)), None)
    for ring in _rings(whole=bool(zone)):
        spots = ring * step + centre
        inward = np.minimum.reduce([spots.real - left, right - spots.real, spots.imag - top, bottom - spots.imag])
        near = abs(others - centre) < abs(ring[-1]) * step + gaps * 1.5
        free = (inward >= margin) & (_apart(spots[:, None] - others[near], layout) >= gaps[near]).all(axis=1)
        if not free.any():
            continue
        spots = spots[free]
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
