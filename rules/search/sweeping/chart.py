"""Every helm that a flier's safe steps lead to from its first, numbered, and the steps between them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rules.search.sweeping.helms import Node, Stride

LevelSteps = list[list[tuple[float, int, int]]]  # for each helm: a price, the other helm, and a stride's number


class ChartLink(NamedTuple):
    """A step between two numbered helms, or two kinds."""

    source: int
    to: int
    cost: float
    stride: Stride


class HelmChart:
    """Helms that step alike are of one *kind*, even if they would end differently.

    `onward` and `back` have the steps as seen from above, and `costs` is all that steps add up to within the budget.
    """

    def __init__(self, firsts: Sequence[Node], budget: float) -> None:
        self.nodes = {node: number for number, node in enumerate(firsts)}
        self.firsts = range(len(firsts))
        leaving = self._explore()
        self.costs = _sums({link.cost for links in leaving for link in links}, budget)
        self.endings: dict[str, list[int]] = defaultdict(list)
        for node, number in self.nodes.items():
            self.endings[node.ending.kind].append(number)
        self.kinds = kinds = _kinds(leaving)
        self.kind_links = [
            ChartLink(kinds[source], kinds[to], cost, stride)
            for links in dict(zip(kinds, leaving, strict=True)).values()
            for source, to, cost, stride in links
        ]
        self.strides: list[Stride] = []
        self.onward: LevelSteps = [[] for _ in leaving]
        self.back: LevelSteps = [[] for _ in leaving]
        self._level(leaving)

    def row(self, cost: float) -> int:
        """The place in `costs` of the highest that is no more than that; -1 if it is negative."""
        return bisect_right(self.costs, cost) - 1

    def at_most(self, cost: float) -> float:
        return self.costs[self.row(cost)]

    def _explore(self) -> list[list[ChartLink]]:
        found, leaving = list(self.nodes), []
        for number, node in enumerate(found):
            edges = [edge for edge in node.all_edges() if not edge.to.risky]
            for edge in edges:
                if self.nodes.setdefault(edge.to, len(found)) == len(found):
                    found.append(edge.to)
            leaving.append([ChartLink(number, self.nodes[edge.to], edge.cost, edge.stride) for edge in edges])
        return leaving

    def _level(self, leaving: list[list[ChartLink]]) -> None:
        """Of steps that look alike from above, only the cheapest is kept, which comes first."""
        strides = dict.fromkeys(link.stride for links in leaving for link in links)
        level = [tuple(leg._replace(dz=0) for leg in each.legs if leg.dx or leg.dy) for each in strides]
        numbers = dict(zip(strides, _numbered(level), strict=True))
        self.strides = [Stride(legs, 0) for legs in dict.fromkeys(level)]
        for source, links in enumerate(leaving):
            for (to, stride), cost in {(to, numbers[stride]): cost for _, to, cost, stride in links[::-1]}.items():
                if to != source or self.strides[stride].legs:
                    self.onward[source].append((cost, to, stride))
                    self.back[to].append((cost, source, stride))


def _kinds(leaving: list[list[ChartLink]]) -> list[int]:
    """Split until the same steps lead from all of one kind to the same kinds."""
    kinds, count = _numbered([tuple(link[2:] for link in links) for links in leaving]), 0
    while count < (count := max(kinds) + 1):
        kinds = _numbered([(kinds[at], *[kinds[link.to] for link in links]) for at, links in enumerate(leaving)])
    return kinds


def _numbered(keys: Sequence[object]) -> list[int]:
    numbers: dict[object, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def _sums(prices: set[float], budget: float) -> list[float]:
    sums, new = set[float](), {0.0}
    while new:
        sums |= new
        new = {cost + price for cost in new for price in prices if cost + price <= budget} - sums
    return sorted(sums)
