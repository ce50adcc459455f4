"""The moves that can follow one another in an arena, with no regard to positions."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from rules.search.sweeping.helms import Carry, Helms, Launch, Node
from rules.search.sweeping.openings import OpenSteps

_HELMS = 1_200


class Budgets(dict[float, float | None]):
    """Of all that a helm can have left to spend, it gives the least that covers a cost, if any does."""

    def __init__(self, amounts: tuple[float, ...]) -> None:
        super().__init__()
        self._amounts, self.most = amounts, max(amounts)

    def __missing__(self, cost: float) -> float | None:
        self[cost] = least = min((amount for amount in self._amounts if cost <= amount), default=None)
        return least


@dataclass(frozen=True, eq=False)
class Cycle:
    """Moves that lead only to one another. `launches` come with the positions at which each can be made."""

    launches: dict[Carry, list[tuple[Launch, int]]]
    left: dict[Node, Budgets]


class _Span(NamedTuple):
    """The helms of one move, wherever it is made, and what they carry on."""

    helms: set[Node]
    carries: frozenset[Carry]


class Succession:
    def __init__(self, steps: OpenSteps) -> None:
        self._steps = steps
        self._helms = Helms(lasting=True, goings=steps.arena.goings)
        self._spans: dict[Carry, _Span] = {}
        self._cycles: dict[frozenset[Carry], Cycle | None] = {}

    def cycle(self, carries: Iterable[Carry]) -> Cycle | None:
        """The moves after those, and all that can come later. None if that makes too many helms."""
        if (first := frozenset(carries)) not in self._cycles:
            closure = self._closure(set(first))
            self._cycles[first] = (self._cycles.get(closure) or self._cycle(closure)) if closure else None
        return self._cycles[first]

    def _closure(self, found: set[Carry]) -> frozenset[Carry] | None:
        pending, helms = [*found], set[Node]()
        while pending:
            span = self._span(pending.pop())
            helms |= span.helms
            if len(helms) > _HELMS:
                return None
            pending += span.carries - found
            found |= span.carries
        return frozenset(found)

    def _span(self, carry: Carry) -> _Span:
        """It is cut short once it has too many helms."""
        if carry not in self._spans:
            steps, helms = self._steps, set[Node]()
            pending: dict[float, list[Node]] = defaultdict(list)
            for launch, _ in self._launches(carry):
                pending[launch.budget].append(launch.node)
            while pending and len(helms) <= _HELMS:
                for node in pending[most := max(pending)]:
                    if node not in helms and len(helms) <= _HELMS:
                        helms.add(node)
                        free, fans = steps[node]
                        for some in (free, *(steps.fans[fan] for fan in fans)):
                            for price, to, _, _ in some:
                                if price <= most and to not in helms:
                                    pending[most - price].append(to)
                del pending[most]
            self._spans[carry] = _Span(helms, frozenset(node.carry for node in helms if may_end(node)))
        return self._spans[carry]

    def _cycle(self, carries: frozenset[Carry]) -> Cycle:
        steps, launches = self._steps, {carry: self._launches(carry) for carry in carries}
        left: dict[Node, list[float]] = defaultdict(list)
        pending: dict[float, set[Node]] = defaultdict(set)
        for launch, _ in (each for some in launches.values() for each in some):
            pending[launch.budget].add(launch.node)
        while pending:
            nodes, met = pending[most := max(pending)], set[Node]()
            while new := nodes - met:
                met |= new
                fans = {fan for node in new for fan in steps[node][1]}
                for some in (*(steps[node][0] for node in new), *(steps.fans[fan] for fan in fans)):
                    for price, to, _, _ in some:
                        if price <= most:
                            pending[most - price].add(to)
            for node in pending.pop(most):
                left[node].append(most)
        budgets = cache(Budgets)
        self._cycles[carries] = cycle = Cycle(launches, {node: budgets(tuple(each)) for node, each in left.items()})
        return cycle

    def _launches(self, carry: Carry) -> list[tuple[Launch, int]]:
        footings = self._steps.arena.footings.items()
        return [(each, where[0]) for footing, where in footings for each in self._helms.next_round(carry, footing)]


def may_end(node: Node) -> bool:
    return node.ending.kind not in ("short", "risky")
