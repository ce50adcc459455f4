"""How many more moves each ending needs to get somewhere. It is swept back from there once, for a whole group.

What it answers, and where it gives up, depend on the endings asked about and never on who asked before.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import inf
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache, cached

from rules.board.same import Same
from rules.search.sweeping.helms import Carry, Helms, Launch, Node, StepFan
from rules.search.sweeping.openings import OpenSteps

Carried = Mapping[Carry, int]  # the positions at which moves end, by what they leave to the next

_Source = tuple[float, float, Node | StepFan]  # a step's price, the most left to spend before it, and who takes it

_KEPT = 8
_HELMS = 1_200
_WORK = 160_000  # steps on small sets
_BITS_A_STEP = 20_000


class _Span(NamedTuple):
    """The helms of one move, wherever it is made, with the most that each has left to spend; and what they carry on."""

    left: dict[Node, float]
    carries: frozenset[Carry]


class _Moves:
    """The moves that can follow one another in an arena, with no regard to positions."""

    def __init__(self, steps: OpenSteps) -> None:
        self.steps = steps
        self._helms = Helms(lasting=True, goings=steps.arena.goings)
        self._spans: dict[Carry, _Span] = {}

    def launches(self, carry: Carry) -> list[tuple[Launch, int]]:
        """Each with the positions at which it can be made."""
        footings = self.steps.arena.footings.items()
        return [(each, where[0]) for footing, where in footings for each in self._helms.next_round(carry, footing)]

    def closure(self, carries: Iterable[Carry]) -> frozenset[Carry] | None:
        """Those and all that can come after them. None if that makes too many helms."""
        found = set(carries)
        pending, helms = [*found], set[Node]()
        while pending:
            span = self.span(pending.pop())
            helms.update(span.left)
            if len(helms) > _HELMS:
                return None
            pending += span.carries - found
            found |= span.carries
        return frozenset(found)

    def span(self, carry: Carry) -> _Span:
        """It is cut short once it has too many helms."""
        if carry not in self._spans:
            steps, left = self.steps, dict[Node, float]()
            pending: dict[float, list[Node]] = defaultdict(list)
            for launch, _ in self.launches(carry):
                pending[launch.budget].append(launch.node)
            while pending and len(left) <= _HELMS:
                for node in pending[most := max(pending)]:
                    if node not in left and len(left) <= _HELMS:
                        left[node], (free, fans) = most, steps[node]
                        for some in (free, *(steps.fans[fan] for fan in fans)):
                            for price, to, _, _ in some:
                                if price <= most and to not in left:
                                    pending[most - price].append(to)
                del pending[most]
            self._spans[carry] = _Span(left, frozenset(node.carry for node in left if _may_end(node)))
        return self._spans[carry]


class _Countdown:
    """Each round is swept when it is first needed. Only the arena's own units are in the way."""

    def __init__(self, moves: _Moves, carries: frozenset[Carry], goal: int) -> None:
        self._arena = moves.steps.arena
        self._rounds: list[Carried] = [dict.fromkeys(carries, goal)]
        self._known = dict(self._rounds[0])
        self._work, self._lock = _WORK, Lock()
        self._launches = {carry: moves.launches(carry) for carry in carries}
        self._left: dict[Node, float] = {}
        for carry in carries:
            for node, left in moves.span(carry).left.items():
                self._left[node] = max(left, self._left.get(node, 0))
        self._endings = [node for node in self._left if _may_end(node)]
        self._into: dict[Node, list[tuple[int, int, list[_Source]]]] = defaultdict(list)
        self._takers: dict[Node | StepFan, list[Node]] = defaultdict(list)
        self._index(moves.steps)

    def _index(self, steps: OpenSteps) -> None:
        """A helm's free steps are filed under the helm, and the others under their fan."""
        for node in self._left:
            self._takers[node].append(node)
            for fan in steps[node][1]:
                self._takers[fan].append(node)
        alike: dict[tuple[Node, int, int], list[_Source]] = defaultdict(list)
        for source, takers in self._takers.items():
            left = max(self._left[node] for node in takers)
            for price, to, open_at, delta in steps.fans[source] if isinstance(source, StepFan) else steps[source][0]:
                if price <= left:  # steps cost nothing where the helm counts its own budget
                    alike[to, delta, open_at].append((price * (left < inf), left, source))
        for (to, delta, open_at), sources in alike.items():
            self._into[to].append((delta, open_at, sources))

    def soonest(self, endings: Carried) -> tuple[int, Carried] | None:
        count = 0
        while this := self._round(count):
            if found := {carry: hit for carry, bits in endings.items() if (hit := bits & this.get(carry, 0))}:
                return count, found
            count += 1
        return None

    def _round(self, count: int) -> Carried:
        """The endings that need just so many moves more."""
        with self._lock:
            if count == len(self._rounds):
                self._rounds.append(self._before(self._rounds[-1]) if self._work > 0 else {})
            return self._rounds[count]

    def _before(self, ends: Carried) -> Carried:
        safe, found = self._arena.safe, {}
        last = {node: bits for node in self._endings if (bits := safe(node, (0, ends.get(node.carry, 0)))[1])}
        layers = self._sweep_back(last)
        for carry, launches in self._launches.items():
            begun = 0
            for (_, node, budget), where in launches:
                for cost, bits in layers[node].items():
                    begun |= bits & where if cost <= budget else 0
            if new := begun & ~self._known[carry]:
                found[carry] = new
                self._known[carry] |= new
        return found

    def _sweep_back(self, last: dict[Node, int]) -> dict[Node, dict[float, int]]:
        """For each helm that a move begins with, and each cost, the positions from which that is enough."""
        layers: dict[Node, dict[float, int]] = {each.node: {} for some in self._launches.values() for each, _ in some}
        pending: dict[float, dict[Node | StepFan, int]] = defaultdict(dict)
        seen, into = dict.fromkeys(self._left, 0), self._into
        cost, arrived = 0.0, last
        while True:
            for node, bits in arrived.items():
                if (met := bits | seen[node]) == seen[node]:
                    continue
                new, seen[node] = met ^ seen[node], met
                if node in layers:
                    layers[node][cost] = met
                for delta, open_at, sources in into[node]:
                    moved = new >> delta if delta > 0 else new << -delta if delta else new
                    if moved := moved & open_at if open_at else moved:
                        for price, most, source in sources:
                            if cost + price <= most:
                                layer = pending[cost + price]
                                layer[source] = layer[source] | moved if source in layer else moved
            self._work -= sum([3 + len(into[node]) for node in arrived]) * (1 + self._arena.frame.size // _BITS_A_STEP)
            if not pending:
                return layers
            cost = min(pending)
            arrived = self._taken(pending.pop(cost), cost)

    def _taken(self, steps: dict[Node | StepFan, int], cost: float) -> dict[Node, int]:
        """By the helms that take those steps and can have so much left."""
        arrived: dict[Node, int] = {}
        for source, bits in steps.items():
            for node in self._takers[source]:
                if cost <= self._left[node]:
                    arrived[node] = arrived[node] | bits if node in arrived else bits
        return arrived


def _may_end(node: Node) -> bool:
    return node.ending.kind not in ("short", "risky")


def fewest_moves(endings: Carried, goal: int, steps: OpenSteps) -> tuple[int, Carried] | None:
    """How many more any of the endings needs to end at the goal, and those that need no more. None if it gives up."""
    moves = _moves(Same(steps))
    return _countdown(moves, closure, goal).soonest(endings) if (closure := moves.closure(endings)) else None


@cached(LRUCache(_KEPT), lock=Lock())
def _moves(steps: Same[OpenSteps]) -> _Moves:
    return _Moves(steps.thing)


_countdown = cached(LRUCache(_KEPT), lock=Lock())(_Countdown)
