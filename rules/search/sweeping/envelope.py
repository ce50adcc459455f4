"""How far a flier can get in each of many directions, with nothing in its way.

It holds no positions, so it is worked out once for a stat block and a helm. What it rules out can be done on no board.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import product
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from rules.ground.masks import Box, Mask
from rules.search.sweeping.chart import ChartLink, HelmChart
from rules.search.sweeping.helms import Node

Gains = NDArray[np.int16]
Offsets = NDArray[np.int64]  # [place, axis]: x, y and z from where the move begins

# These bound a move closely where a diagonal costs half as much again, a dive half, and a climb far more.
_LEVEL = [(x, y) for x, y in product((-4, -2, 0, 2, 4), repeat=2) if 4 in (abs(x), abs(y))]
_AXES = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (0, -1, 0), (0, 0, -1)]
_DIRECTIONS = np.array([*_AXES, *((x, y, z) for z in (0, -4, -8, 1, 2, 4, 8) for x, y in _LEVEL)], np.int16)
_NEVER = -10_000
_SLACK = (1, 4, 12, 30)  # costs beyond the least, at each try
_CACHE_BYTES = 16_000_000
_NODE_BYTES = 1_200


class Bounds(NamedTuple):
    """All that a move may use on its way to some places: a box of offsets, and for each cost the kinds of helm."""

    box: Box
    useful: dict[float, list[bool]]


class Envelope:
    """Its tables are [cost, kind, direction]: the most gained for that cost on the way to that kind, and from it."""

    def __init__(self, chart: HelmChart) -> None:
        self.chart = chart
        anywhere = np.zeros((max(chart.kinds) + 1, len(_DIRECTIONS)), np.int16)
        begun = anywhere + _NEVER
        begun[[chart.kinds[number] for number in chart.firsts]] = 0
        self._gone = self._gains(chart.kind_links, begun)
        self._ahead = self._gains(
            [ChartLink(link.to, link.source, link.cost, link.stride) for link in chart.kind_links], anywhere
        )
        self._most = self._gone.max(axis=1)
        self._corner = -self._most[-1, 3:6]
        self._bottoms, self._tops = self._columns()
        self.size = 2 * self._gone.nbytes + _NODE_BYTES * len(chart.nodes)  # in bytes, roughly

    def covers(self, box: Box) -> Mask:
        """Over a box of offsets: where the move may end."""
        (height, width), zs = self._tops.shape, np.array(box.zs, np.int16)[:, None, None]
        xs, ys = np.array(box.xs) - self._corner[0], np.array(box.ys)[:, None] - self._corner[1]
        at = ys.clip(0, height - 1), xs.clip(0, width - 1)
        tops = np.where((at[0] == ys) & (at[1] == xs), self._tops[at], _NEVER)
        return np.asarray((self._bottoms[at] <= zs) & (zs <= tops))

    def limits(self, places: Offsets) -> list[float]:
        """Costs to try in turn: about the least that any of the places may cost, and more up to the budget."""
        gains, costs, last = _gained(places), self.chart.costs, len(self.chart.costs) - 1
        least = bisect_left(range(last), True, key=lambda at: bool((gains <= self._most[at]).all(axis=1).any()))
        return [*(costs[least + more] for more in _SLACK if least + 2 * more < last), costs[last]]

    def bounds(self, places: Offsets, limit: float) -> Bounds | None:
        """None if no way to any of the places costs so little."""
        gains, costs = _gained(places), self.chart.costs[: self.chart.row(limit) + 1]
        gone, ahead = self._gone[: len(costs)], self._ahead[[self.chart.row(limit - cost) for cost in costs]]
        useful = (gone + ahead >= gains.min(axis=0)).all(axis=2)
        if not useful.any():
            return None
        axes = np.s_[..., : len(_AXES)]
        back = np.roll(ahead[axes][useful], 3, axis=1)
        most = np.minimum(gone[axes][useful], gains[axes].max(axis=0) + back).max(axis=0).clip(0).tolist()
        box = Box(*(range(-low, high + 1) for high, low in zip(most[:3], most[3:], strict=True)))
        return Bounds(box, dict(zip(costs, useful.tolist(), strict=True)))

    def _columns(self) -> tuple[Gains, Gains]:
        """[y, x] from the corner: the lowest and the highest that the move may end at."""
        xs, ys = (np.arange(self._corner[axis], self._most[-1, axis] + 1, dtype=np.int16) for axis in (0, 1))
        (x, y, z), rise = _DIRECTIONS.T[:, :, None, None], _DIRECTIONS[:, 2]
        room = self._most[-1][:, None, None] - x * xs - y * ys[:, None]
        tops = np.where((room[rise == 0] >= 0).all(axis=0), (room[rise > 0] // z[rise > 0]).min(axis=0), _NEVER)
        return -(room[rise < 0] // -z[rise < 0]).min(axis=0), tops

    def _gains(self, links: list[ChartLink], begun: Gains) -> Gains:
        chart = self.chart
        table = np.full((len(chart.costs) + 1, *begun.shape), _NEVER, np.int16)  # the last row is for a negative cost
        paid, free = (_gathered([each for each in links if bool(each.cost) == kind], len(begun)) for kind in (1, 0))
        for at, cost in enumerate(chart.costs):
            rows = np.searchsorted(chart.costs, cost - paid.costs, "right") - 1
            best = np.maximum(table[at - 1] if at else begun, (table[rows, paid.sources] + paid.gains).max(axis=0))
            while ((turned := (best[free.sources] + free.gains).max(axis=0)) > best).any():
                best = np.maximum(best, turned)
            table[at] = np.where(best > _NEVER // 2, best, _NEVER)
        return table[:-1]


class _Gathered(NamedTuple):
    """[link, kind]: the links that lead to each kind, made up to one number with links that gain nothing."""

    sources: NDArray[np.int64]
    costs: NDArray[np.float64]
    gains: Gains


def _gathered(links: list[ChartLink], kinds: int) -> _Gathered:
    into: list[list[tuple[float, ...]]] = [[] for _ in range(kinds)]
    for source, to, cost, stride in links:
        into[to].append((source, cost, *map(sum, zip((0, 0, 0), *(leg[:3] for leg in stride.legs), strict=True))))
    most = max(1, *map(len, into))
    filled = np.array([each + [(-1, 0, 0, 0, 0)] * (most - len(each)) for each in into]).swapaxes(0, 1)
    sources, gains = filled[..., 0].astype(int), _gained(filled[..., 2:])
    gains[sources < 0] = _NEVER
    return _Gathered(sources, filled[..., 1], gains)


def _gained(places: NDArray[Any]) -> Gains:
    """[place, direction]"""
    return np.asarray(np.einsum("...a,ad->...d", places.astype(np.int16), _DIRECTIONS.T.copy()))


@cached(LRUCache(_CACHE_BYTES, lambda envelope: envelope.size), lock=Lock())
def envelope_of(firsts: Sequence[Node], budget: float) -> Envelope:
    """For a flier that can spare its budget."""
    return Envelope(HelmChart(firsts, budget))
