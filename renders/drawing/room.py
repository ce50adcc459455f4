"""The one rule by which labels are placed, so that none hides a token or another label."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import ceil, dist, inf

import numpy as np
from PIL import Image

from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE
from renders.drawing.pen import XY, Rect, around, between, dot, stamp

_GRAIN = 4  # pixels
_FARTHEST = 48  # grains that a label may stand from what it is about

SOLID = 1 << 24  # more than any label can cover of all the rest
MARKED = 40  # a cell of a reach, or the line of a move
NAMED = 2000  # a cell's name, which only a label that is needed will cover
FAINT = 6


@dataclass(frozen=True)
class Label:
    """`places` are centres, best first. It is left out rather than cover things of more than `most` mean cost.

    One that says what it is `about` is needed: with none of its places free it stands aside, with a line to there.
    Before that, or before it is left out, a `shorter` form is tried.
    """

    image: Image.Image
    places: Iterable[XY]
    about: XY | None = None
    most: float = inf
    shorter: "Label | None" = None


class Room:
    """How much it would cost to cover each part of the sheet. What is solid is never covered."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._cost = np.full(_grains(layout), SOLID, np.int32)
        self._part(layout.inner)[:] = 0

    def take(self, box: Rect, cost: int = SOLID) -> None:
        part = self._part(box)
        if cost == SOLID:
            part.fill(SOLID)
        else:
            np.maximum(part, cost, out=part)

    def take_line(self, points: Iterable[XY], cost: int = MARKED) -> None:
        for start, end in pairwise(points):
            pieces = round(dist(start, end) / 20) + 1
            for index in range(pieces):
                self.take(around(between(start, end, (index + 0.5) / pieces), 16, 16), cost)

    def take_in_cells(self, box: Rect, every: int, cost: int) -> None:
        """The same box about the centre of the cell in the last of `every` so many columns and rows."""
        np.maximum(self._cost, _in_cells(self._layout, box, every, cost), out=self._cost)

    def cheapest(self, box: Rect) -> int:
        """What the freest part of it costs."""
        return int(self._part(box).min(initial=SOLID))

    def put(self, sheet: Image.Image, label: Label) -> XY | None:
        """In the free place where it covers least; the first of equals wins. None if it is left out."""
        return self._in_place(sheet, label) or self._aside(sheet, label)

    def put_all(self, sheet: Image.Image, labels: Iterable[Label]) -> None:
        """Those that must stand aside go last, so that they take no other's place."""
        for label in [each for each in labels if not self._in_place(sheet, each)]:
            self._aside(sheet, label)

    def _in_place(self, sheet: Image.Image, label: Label) -> XY | None:
        centre, cost = self._best(label.places, label.image.size)
        if centre is None or cost > label.most:
            return self._in_place(sheet, label.shorter) if label.shorter else None
        self._stamp(sheet, label.image, centre)
        return centre

    def _aside(self, sheet: Image.Image, label: Label) -> XY | None:
        if label.shorter:
            return self._aside(sheet, label.shorter)
        if not (label.about and (centre := self._nearest(label.about, label.image.size))):
            return None
        self._lead(sheet, label.about, around(centre, *label.image.size))
        self._stamp(sheet, label.image, centre)
        return centre

    def _stamp(self, sheet: Image.Image, image: Image.Image, centre: XY) -> None:
        stamp(sheet, image, centre)
        self.take(around(centre, *image.size))

    def _best(self, centres: Iterable[XY], size: XY) -> tuple[XY | None, float]:
        found, least = None, inf
        for x, y in centres:
            box = around(centre := (round(x), round(y)), *size)
            part = self._part(box)
            inside = min(box) >= 0 and box[2] <= self._layout.size[0] and box[3] <= self._layout.size[1]
            total = int(part.sum(dtype=np.int64)) if part.size and inside else SOLID
            if not total:
                return centre, 0
            if total < SOLID and total / part.size < least:
                found, least = centre, total / part.size
        return found, least

    def _nearest(self, point: XY, size: XY) -> XY | None:
        """The free spot nearest a point, from a table of how much is solid above and to the left of each grain."""
        width, height = (ceil((each + 1) / _GRAIN) for each in size)
        left, top = (
            max(0, int(at / _GRAIN) - _FARTHEST - half)
            for at, half in zip(point, (width // 2, height // 2), strict=True)
        )
        solid = self._cost[left : left + 2 * _FARTHEST + width, top : top + 2 * _FARTHEST + height] == SOLID
        sums = np.pad(solid.cumsum(0).cumsum(1), (1, 0))
        free = sums[width:, height:] + sums[:-width, :-height] == sums[width:, :-height] + sums[:-width, height:]
        centres = (np.argwhere(free) + np.array((left + width / 2, top + height / 2))) * _GRAIN
        if not len(centres):
            return None
        x, y = centres[np.hypot(*(centres - point).T).argmin()].tolist()
        return x, y

    def _lead(self, sheet: Image.Image, point: XY, box: Rect) -> None:
        """A line from a label to what it is about, which stops short of anything solid."""
        start = (min(max(point[0], box[0]), box[2]), min(max(point[1], box[1]), box[3]))
        steps = ceil(dist(start, point) / _GRAIN)
        spots = [between(start, point, step / steps) for step in range(1, steps + 1)]
        clear = [each for each in spots if self._part(around(each, 1, 1)).max(initial=0) < SOLID]
        for each in clear[::2]:
            stamp(sheet, dot(1.6, INK, WHITE, 1), each)

    def _part(self, box: Rect) -> np.ndarray:
        """Every grain that the box touches."""
        left, top, right, bottom = box
        return self._cost[
            int(left / _GRAIN) if left > 0 else 0 : ceil(right / _GRAIN) if right > 0 else 0,
            int(top / _GRAIN) if top > 0 else 0 : ceil(bottom / _GRAIN) if bottom > 0 else 0,
        ]


def _grains(layout: Layout) -> tuple[int, int]:
    return layout.size[0] // _GRAIN + 1, layout.size[1] // _GRAIN + 1


@lru_cache(maxsize=8)
def _in_cells(layout: Layout, box: Rect, every: int, cost: int) -> np.ndarray:
    costs = np.zeros(_grains(layout), np.int16)
    xs, ys = ((np.arange(length) + 0.5) * _GRAIN for length in costs.shape)
    for column in range(every - 1, 2 * every, every):  # on hexes, every other one sags
        x, y = layout.at((column, every - 1))
        across = (xs - x - box[0]) % (2 * every * layout.pitch) < box[2] - box[0]
        down = (ys - y - box[1]) % (every * layout.cell) < box[3] - box[1]
        costs[np.ix_(across, down)] = cost
    return costs


def beside(centre: XY, width: float, size: XY) -> Iterator[XY]:
    """Places for a label of that `size` by a thing of that `width`: above (off its shadow), below, aside, askew."""
    x, y = centre
    for gap in (width / 2 + _GRAIN, width * 0.6 + 3 * _GRAIN):
        across, down, slide = gap + size[0] / 2, gap + size[1] / 2, max(0, size[0] - width) / 2
        yield from ((x, y - down), (x, y + down), (x - across, y), (x + across, y))
        yield from ((x + side * across, y + end * width / 5) for end in (1, -1) for side in (1, -1))
        yield from ((x + side * slide, y + end * down) for end in (-1, 1) for side in (1, -1))
        yield from ((x + side * (across - gap / 3), y + end * down) for end in (1, -1) for side in (1, -1))
