"""From a set that a sweep has met, back to the steps that lead there.

Its layers are swept back from the target counting turns, and then walked forward along what is left. Keeping every
layer of a long flight would take gigabytes, so such a sweep is first run again inside a corridor.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from math import inf

from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bearing import Bearing
from rules.search.sweeping.bitboards import NOWHERE, Places, Stencil, add, add_new, common, shifted
from rules.search.sweeping.helms import Edge, Node, Stride
from rules.search.sweeping.sweep import Layer, Seeds

_Pending = dict[tuple[int, float], Layer]  # by the fuss still to come, and the negative of the cost so far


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
        self._into: dict[Node, dict[tuple[float, Stride], list[tuple[Node, int]]]] = {}
        self._done: dict[tuple[float, Node], Places] = {}  # by the cost so far and the helm
        # By the fuss still to come, the cost so far and the helm.
        self._on_course: dict[tuple[int, float, Node], Places] = {}

    def sweep_back(self) -> tuple[int, Layer]:
        """The least fuss, and the seeds from which it is enough."""
        pending: _Pending = defaultdict(dict)
        pending[0, -self._seeds.budget] = dict(self._hit)
        while True:
            fuss, negative = key = min(pending)
            cost, arrived = -negative, pending[key]
            while arrived:
                node, places = arrived.popitem()
                new = add_new(self._done, (cost, node), places)
                if new[1]:
                    add(self._on_course, (fuss, cost, node), *new)
                    self._back_a_step(fuss, cost, node, new, pending)
            del pending[key]
            if not cost and (beginnings := self._beginnings(fuss)):
                return fuss, beginnings

    def _back_a_step(self, fuss: int, cost: float, node: Node, places: Places, pending: _Pending) -> None:
        for (price, stride), sources in self._steps_into(node).items():
            layer, start, before = self._layers.get(cost - price, {}), -1, 0
            for source, more in sources:
                if source in layer:
                    offset, bits = layer[source]
                    if offset != start:
                        start, before = offset, self._arena.before(stride, places, offset)
                    if bits := bits & before:
                        add(pending[fuss + more, price - cost], source, offset, bits)

    def _steps_into(self, node: Node) -> dict[tuple[float, Stride], list[tuple[Node, int]]]:
        """By their price and stride: the helms that take them, each with the fuss."""
        if node not in self._into:
            steps = self._into[node] = {}
            for source in filter(self._met.__contains__, node.sources):
                for edge in source.all_edges():
                    if edge.to is node:
                        steps.setdefault((edge.cost, edge.stride), []).append((source, edge.fuss))
        return self._into[node]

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
                if (cost + edge.cost, edge.to) in self._done
                and (key := (fuss - edge.fuss, cost + edge.cost, edge.to)) in self._on_course
            }
            edges = [edge for edge, tries in onward.items() if tries]
            if len(edges) > 1:
                edges = [edge for edge, _ in bearing.choices(edges, place, path)]
            stack += [each for edge in reversed(edges) for each in onward[edge]]

    def _after(self, edge: Edge, place: Places, among: Places) -> list[Places]:
        return [
            to for to in map(self._arena.frame.paged, self._arena.after(edge.stride, place)) if common(to, among)[1]
        ]
