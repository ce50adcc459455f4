"""Dijkstra's search on sets: for each cost in rising order, and each helm, the positions first reached with it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import Places, Stencil, add, add_new, shifted
from rules.search.sweeping.bounds import require_room
from rules.search.sweeping.helms import Node, StepFan, Stride

Layer = dict[Node, Places]  # every set is paged, and none is empty

_SMALL = 50_000_000  # bits, if every helm had the whole box: not worth weighing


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
        self._page_of = arena.frame.page_of
        self._budget = seeds.budget
        self._risky = risky
        self._within = within
        self._pending: dict[float, Layer] = {
            0: {node: arena.frame.paged(places) for node, places in seeds.places.items()}
        }
        self.seen: dict[Node, Places] = {}

    def __iter__(self) -> Iterator[tuple[float, Layer]]:
        while self._pending:
            cost = min(self._pending)
            layer = self._settle(cost, self._pending.pop(cost))
            yield cost, layer
            self._spend(cost, layer)
            if len(self.seen) * self._arena.frame.size > _SMALL:
                kept = (self.seen, layer, *self._pending.values())
                require_room(sum(bits.bit_length() for each in kept for _, bits in each.values()))

    def _settle(self, cost: float, arrived: Layer) -> Layer:
        """Keep what is new, and follow free steps until they bring nothing more."""
        layer: Layer = {}
        paged, within = self._arena.frame.paged, self._within and self._within(cost)
        while arrived:
            for node in list(arrived):
                places = arrived.pop(node)
                if within is not None:
                    places = within.of(places)
                new = add_new(self.seen, node, places) if places[1] else places
                if new[1]:
                    if new[0] != places[0]:
                        new = paged(new)
                    add(layer, node, *new)
                    for _, to, stride, _, _ in node.edges()[0]:
                        self._follow(to, stride, new, arrived)
        return layer

    def _spend(self, cost: float, layer: Layer) -> None:
        leaving: dict[StepFan, Places] = {}
        for node, (offset, bits) in layer.items():
            for fan in node.fans():
                add(leaving, fan, offset, bits)
        pending, budget, follow = self._pending, self._budget, self._follow
        for fan, places in leaving.items():
            for price, to, stride in fan.steps:
                total = cost + price
                if total > budget:
                    break
                if total not in pending:
                    pending[total] = {}
                follow(to, stride, places, pending[total])

    def _follow(self, to: Node, stride: Stride, places: Places, arrived: Layer) -> None:
        """`Arena.after`, written out: the search spends its time here.

        A shift costs five times what a mask does, so each set is shifted once, to the page where it will stay.
        """
        if to.risky and not self._risky:
            return
        offset, bits = places
        if not stride.legs:
            add(arrived, to, offset, bits)
            return
        for stencil, delta in self._arena[stride]:
            if moved := bits & stencil[offset]:
                at, old = offset + delta, arrived.get(to)
                start = old[0] if old and old[0] <= at else self._page_of(at, moved)
                if old and old[0] <= start:
                    arrived[to] = old[0], old[1] | shifted(moved, at - old[0])
                else:
                    add(arrived, to, start, shifted(moved, at - start))
