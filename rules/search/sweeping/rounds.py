"""Moves that follow one another, gone through backward."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from rules.search.sweeping.bitboards import Places, add, add_new, common
from rules.search.sweeping.helms import Carry, Edge, Node
from rules.search.sweeping.moves import MoveSearch, Origin
from rules.search.sweeping.sweep import Layer


class Round:
    """A move that has been swept to its end, indexed for going backward."""

    def __init__(self, move: MoveSearch, reached: Layer) -> None:
        self.arena = move.arena
        self.reached = reached
        self.origins = move.origins
        self.budget = max(seeds.budget for seeds in move.seeds)
        self.priced = self.budget < inf  # steps cost nothing where the helm counts its own budget
        self.beginning_at: dict[Node, list[Origin]] = defaultdict(list)
        self.leaving: dict[Carry | None, list[Node]] = defaultdict(list)
        self._steps = move.open_steps
        self._steps.index(reached)
        for origin in move.origins:
            self.beginning_at[origin.launch.node].append(origin)
        for node in reached:
            if node.ending.kind != "short":
                self.leaving[node.carry].append(node)

    def before(self, node: Node, places: Places) -> list[tuple[Node, Edge, Places]]:
        """Each step that leads there, with the helm and the places that it is taken from."""
        return self._steps.before(node, places, self.reached)

    def ending_with(self, carry: Carry | None, places: Places) -> Iterator[tuple[Node, Places]]:
        """Its safe endings among those places that leave that to the next move."""
        for node in self.leaving[carry]:
            if (found := self.arena.safe(node, common(places, self.reached[node])))[1]:
                yield node, found

    def leading_to(self, ends: Layer) -> Iterator[tuple[float, Node, Places]]:
        """All that it reached from which it can end there, with the least that the rest of the move costs."""
        pending: dict[float, Layer] = defaultdict(dict, {0: dict(ends)})
        done: Layer = {}
        while pending:
            arrived = pending[spent := min(pending)]
            while arrived:
                node, places = arrived.popitem()
                if (new := add_new(done, node, places))[1]:
                    yield spent, node, new
                    for source, edge, earlier in self.before(node, new):
                        if (cost := spent + edge.cost * self.priced) <= self.budget:
                            add(pending[cost], source, *earlier)
            del pending[spent]


def leads_there(rounds: Sequence[Round], ends: Layer, origins: Sequence[Origin]) -> bool:
    """Whether a move from one of the origins, as the first round, can go on to one of the last round's ends."""
    for earlier, this in reversed(list(pairwise(rounds))):
        carried: dict[Carry | None, Places] = {}
        for cost, node, places in this.leading_to(ends):
            for launch, begun, carry in this.beginning_at.get(node, ()):
                if cost <= launch.budget and (part := common(begun, places))[1]:
                    add(carried, carry, *part)
        ends = {node: found for each in carried.items() for node, found in earlier.ending_with(*each)}
    return any(
        node is launch.node and cost <= launch.budget and common(place, places)[1]
        for cost, node, places in rounds[0].leading_to(ends)
        for launch, place, _ in origins
    )
