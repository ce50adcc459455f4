"""Dijkstra's search on sets: for each cost in rising order, and each helm, the positions first reached with it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rules.search.arena import Arena
from rules.search.bitboards import Places, Stencil, add, add_new
from rules.search.helms import Edge, Node

Layer = dict[Node, Places]  # every set is paged, and none is empty


class Seeds(NamedTuple):
    """Where moves with one budget begin."""

    budget: float
    places: Layer


class Sweep:
    """A helm and position met again at no lower cost is dropped: the first meeting has all its futures.

    With `risky` it follows steps that need a check. `within` gives, for a cost, the only positions worth keeping.
    """

    def __init__(
        self, arena: Arena, seeds: Seeds, *, risky: bool = False, within: Callable[[float], Stencil] | None = None
    ) -> None:
        self._arena = arena
        self._budget = seeds.budget
        self._risky = risky
        self._within = within
        self._pending: dict[float, dict[Node, Places]] = {0: dict(seeds.places)}
        self.seen: dict[Node, Places] = {}

    def __iter__(self) -> Iterator[tuple[float, Layer]]:
        while self._pending:
            cost = min(self._pending)
            layer = self._settle(cost, self._pending.pop(cost))
            yield cost, layer
            for node, places in layer.items():
                self._spend(cost, node.edges()[1], places)

    def _settle(self, cost: float, arrived: dict[Node, Places]) -> Layer:
        """Keep what is new, and follow free steps until they bring nothing more."""
        layer: Layer = {}
        paged, within = self._arena.frame.paged, self._within and self._within(cost)
        while arrived:
            for node in list(arrived):
                places = paged(arrived.pop(node))
                if within is not None:
                    places = within.of(places)
                new = add_new(self.seen, node, places) if places[1] else places
                if new[1]:
                    if new[0] != places[0]:
                        new = paged(new)
                    add(layer, node, *new)
                    for edge in node.edges()[0]:
                        self._follow(edge, new, arrived)
        return layer

    def _spend(self, cost: float, edges: list[Edge], places: Places) -> None:
        pending = self._pending
        for edge in edges:
            total = cost + edge.cost
            if total > self._budget:
                return
            if total not in pending:
                pending[total] = {}
            self._follow(edge, places, pending[total])

    def _follow(self, edge: Edge, places: Places, arrived: dict[Node, Places]) -> None:
        """`Arena.after`, written out: the search spends its time here."""
        _, to, stride, _, _ = edge
        if to.risky and not self._risky:
            return
        offset, bits = places
        if not stride.legs:
            add(arrived, to, offset, bits)
            return
        for stencil, delta in self._arena[stride]:
            if moved := bits & stencil[offset]:
                add(arrived, to, offset + delta, moved)
