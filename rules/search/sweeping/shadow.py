"""A flier's move as seen from above: the cells that it can be over with each helm, for each cost.

Heights are left out, and only what is in the way at the top of the box counts. So it is quick, and allows all that the
move itself does.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import or_

from rules.ground.masks import Box
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import shifted, whole
from rules.search.sweeping.chart import HelmChart, LevelSteps
from rules.search.sweeping.helms import Stride
from rules.search.sweeping.outset import Outset
from rules.search.sweeping.sharing import shared_arena

Cells = dict[float, list[int]]  # by cost and by the helm's number, as the bits of the flat arena

_ALL = -1


def flat_arena(outset: Outset, box: Box) -> Arena:
    return shared_arena(replace(outset.ground, bodies=(), heedless=True), box._replace(zs=box.zs[-1:]))


class Shadow:
    def __init__(self, arena: Arena, chart: HelmChart, outset: Outset) -> None:
        self._chart = chart
        self._shifts = [_shift(arena, stride) for stride in chart.strides]
        here = whole(arena.frame.only(*outset.cube[:2], arena.frame.box.zs.start))
        everywhere = [_ALL] * len(chart.nodes)
        begun = dict.fromkeys(chart.firsts, here)
        self._gone = _spread(chart.onward, self._shifts, begun, chart.costs, lambda _: everywhere)

    def ending(self, kind: str) -> int:
        """The cells over which the move may have that kind of ending."""
        reached = self._gone[self._chart.costs[-1]]
        return reduce(or_, (reached[number] for number in self._chart.endings[kind]), 0)

    def towards(self, ends: dict[str, int], limit: float) -> Cells:
        """Where it may be on a way of no more than that cost to any of some cells, given for each kind of ending."""
        chart = self._chart
        costs = [cost for cost in chart.costs if cost <= limit]
        begun = {number: cells for kind, cells in ends.items() for number in chart.endings[kind]}
        shifts = [(shifted(sources, delta), -delta) for sources, delta in self._shifts]
        ahead = _spread(chart.back, shifts, begun, costs, lambda cost: self._gone[chart.at_most(limit - cost)])
        return {cost: ahead[chart.at_most(limit - cost)] for cost in costs}


def _shift(arena: Arena, stride: Stride) -> tuple[int, int]:
    """Where it is open, and how far the bits move."""
    return next(((stencil[0], delta) for stencil, delta in arena[stride]), (0, 0)) if stride.legs else (_ALL, 0)


def _spread(
    steps: LevelSteps,
    shifts: list[tuple[int, int]],
    begun: dict[int, int],
    costs: list[float],
    allowed: Callable[[float], list[int]],
) -> Cells:
    """All that is reached for each cost or less."""
    seen, most, cells = [0] * len(steps), costs[-1], {}
    pending: dict[float, dict[int, int]] = defaultdict(dict, {0: begun})
    for cost in costs:
        arrived, within = pending[cost], allowed(cost)
        while arrived:
            number, bits = arrived.popitem()
            before = seen[number]
            if (after := before | bits & within[number]) != before:
                seen[number], new = after, after ^ before
                for price, to, stride in steps[number]:
                    sources, delta = shifts[stride]
                    if cost + price <= most and (moved := new & sources):
                        later = pending[cost + price]
                        moved = moved << delta if delta >= 0 else moved >> -delta
                        later[to] = later[to] | moved if to in later else moved
        del pending[cost]
        cells[cost] = seen.copy()
    return cells
