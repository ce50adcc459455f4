"""From a set that a sweep has met, back to the steps that lead there.

Its layers are swept back from the target counting turns, and then walked forward along what is left. Keeping every
layer of a long flight would take gigabytes, so such a sweep is first run again inside a corridor.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from math import inf

from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bearing import Bearing
from rules.search.sweeping.bitboards import NOWHERE, Places, Stencil, add, add_new, common, shifted
from rules.search.sweeping.helms import Edge, Node, Stride
from rules.search.sweeping.sweep import Layer, Seeds


class Corridor:
    """The positions near enough to a goal for each cost, if any of the nodes' steps could be taken with any helm."""

    def __init__(self, arena: Arena, goal: int, nodes: Iterable[Node], limit: float) -> None:
        self._arena, self._goal, self._nodes, self._limit = arena, goal, nodes, limit

    @cached_property
    def _near(self) -> dict[float, int]:
        near: dict[float, int] = {}
        strides = _cheapest_strides(self._nodes)
        pending: dict[float, int] = defaultdict(int, {0: self._goal})
        seen = 0
        while pending and (cost := min(pending)) <= self._limit:
            arrived = pending.pop(cost)
            if new := arrived ^ (arrived & seen):
                seen |= new
                near[cost] = seen
                for stride, price in strides.items():
                    for stencil, delta in self._arena[stride]:
                        pending[cost + price] |= shifted(new, -delta) & stencil[0]
        return near

    def within(self, budget: float) -> Callable[[float], Stencil]:
        """For a cost already paid, where the goal may still be in reach."""
        limit, costs = min(budget, self._limit), list(self._near)

        def near(cost: float) -> Stencil:
            return Stencil(self._near[costs[bisect_right(costs, limit - cost) - 1]] if cost <= limit else 0)

        return near


def _cheapest_strides(nodes: Iterable[Node]) -> dict[Stride, float]:
    prices: dict[Stride, float] = {}
    for node in nodes:
        for cost, to, stride, _, _ in node.all_edges():
            if stride.legs and not to.risky and cost < prices.get(stride, inf):
                prices[stride] = cost
    return prices


class Tracer:
    """`seeds.budget` is the cost at which `hit` was met."""

    def __init__(self, arena: Arena, seeds: Seeds, hit: Layer, layers: dict[float, Layer]) -> None:
        self._arena = arena
        self._seeds = seeds
        self._hit = hit
        self._layers = layers
        self._met = set[Node]().union(*layers.values())
        self._into: dict[Node, list[tuple[Node, Edge]]] = {}
        # By the fuss still to come, the cost so far and the helm.
        self._on_course: dict[tuple[int, float, Node], Places] = {}

    def sweep_back(self) -> tuple[int, Layer]:
        """The least fuss, and the seeds from which it is enough."""
        pending: dict[tuple[int, float], dict[Node, Places]] = defaultdict(dict)
        pending[0, -self._seeds.budget] = dict(self._hit)
        done: dict[tuple[float, Node], Places] = {}
        while True:
            fuss, negative = key = min(pending)
            cost, arrived = -negative, pending[key]
            while arrived:
                node, places = arrived.popitem()
                new = add_new(done, (cost, node), places)
                if new[1]:
                    add(self._on_course, (fuss, cost, node), *new)
                    for source, edge, earlier in self._sources(cost, node, new):
                        add(pending[fuss + edge.fuss, edge.cost - cost], source, *earlier)
            del pending[key]
            if not cost and (beginnings := self._beginnings(fuss)):
                return fuss, beginnings

    def _sources(self, cost: float, node: Node, places: Places) -> Iterator[tuple[Node, Edge, Places]]:
        if node not in self._into:
            sources = [source for source in node.sources if source in self._met]
            self._into[node] = [(source, edge) for source in sources for edge in source.all_edges() if edge.to is node]
        for source, edge in self._into[node]:
            layer = self._layers.get(cost - edge.cost)
            if layer and source in layer:
                for earlier in self._arena.before(edge.stride, places, layer[source]):
                    if earlier[1]:
                        yield source, edge, earlier

    def _beginnings(self, fuss: int) -> Layer:
        return {
            node: found
            for node, places in self._seeds.places.items()
            if (found := common(places, self._on_course.get((fuss, 0, node), NOWHERE)))[1]
        }

    def walk(self, node: Node, place: Places, fuss: int) -> list[Edge]:
        """One of the best paths, chosen to read well."""
        stack: list[tuple[int, float, Node, Places, list[Edge]]] = [(fuss, 0, node, place, [])]
        tried, bearing = set(), Bearing(self._arena, self._hit.values())
        while True:  # free steps can go round in a circle, so this may have to back up
            fuss, cost, node, place, path = stack.pop()
            if (node, cost, place) in tried:
                continue
            tried.add((node, cost, place))
            if cost == self._seeds.budget and common(place, self._hit.get(node, NOWHERE))[1]:
                return path
            onward = {
                edge: [(*key, to, [*path, edge]) for to in self._after(edge, place, self._on_course[key])]
                for edge in node.all_edges()
                if (key := (fuss - edge.fuss, cost + edge.cost, edge.to)) in self._on_course
            }
            edges = [edge for edge, tries in onward.items() if tries]
            if len(edges) > 1:
                edges = [edge for edge, _ in bearing.choices(edges, place, path)]
            stack += [each for edge in reversed(edges) for each in onward[edge]]

    def _after(self, edge: Edge, place: Places, among: Places) -> list[Places]:
        return [
            to for to in map(self._arena.frame.paged, self._arena.after(edge.stride, place)) if common(to, among)[1]
        ]
