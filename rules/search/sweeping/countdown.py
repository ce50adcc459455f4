"""How many more moves each ending needs to get somewhere. It is swept back from there once, for a whole group.

What it answers, and where it gives up, depend on the endings asked about and never on who asked before.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from math import inf
from threading import Lock

from cachetools import LRUCache, cached

from rules.board.same import Same
from rules.ground.masks import Box
from rules.ground.passages import Ground
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.helms import Carry, Node, StepFan
from rules.search.sweeping.openings import OpenSteps
from rules.search.sweeping.sharing import all_that_legs_depend_on
from rules.search.sweeping.succession import Budgets, Cycle, Succession, may_end

Carried = Mapping[Carry, int]  # the positions at which moves end, by what they leave to the next

_Source = tuple[float, float, Node | StepFan]  # a step's price, the most left to spend before it, and who takes it

_KEPT = 8
_WORK = 160_000  # steps on small sets
_BITS_A_STEP = 20_000


class _Countdown:
    """Each round is swept when it is first needed. Only the arena's own units are in the way."""

    def __init__(self, cycle: Cycle, goal: int, steps: Same[OpenSteps]) -> None:
        self._arena, self._launches, self._left = steps.thing.arena, cycle.launches, cycle.left
        self._rounds: list[Carried] = [dict.fromkeys(cycle.launches, goal)]
        self._known = dict(self._rounds[0])
        self._work, self._lock = _WORK, Lock()
        self._endings = list(filter(may_end, self._left))
        self._into: dict[Node, list[tuple[int, int, list[_Source]]]] = defaultdict(list)
        self._takers: dict[Node | StepFan, list[tuple[Node, Budgets]]] = defaultdict(list)
        self._index(steps.thing)

    def _index(self, steps: OpenSteps) -> None:
        """A helm's free steps are filed under the helm, and the others under their fan."""
        for node, budgets in self._left.items():
            self._takers[node].append((node, budgets))
            for fan in steps[node][1]:
                self._takers[fan].append((node, budgets))
        alike: dict[tuple[Node, int, int], list[_Source]] = defaultdict(list)
        for source, takers in self._takers.items():
            if some := steps.fans[source] if isinstance(source, StepFan) else steps[source][0]:
                left = max([budgets.most for _, budgets in takers])
                for price, to, open_at, delta in some:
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
        last = ((node, safe(node, (0, ends.get(node.carry, 0)))[1]) for node in self._endings)
        layers = self._sweep_back({node: bits for node, bits in last if bits})
        for carry, launches in self._launches.items():
            begun = 0
            for (_, node, budget), where in launches:
                for cost, bits in layers[node].items():
                    begun |= bits & where if cost <= budget else 0
            if new := begun & ~self._known[carry]:
                found[carry] = new
                self._known[carry] |= new
        return found

    def _sweep_back(self, last: dict[Node | StepFan, int]) -> dict[Node, dict[float, int]]:
        """For each helm that a move begins with, and each cost, the positions from which that is enough."""
        layers: dict[Node, dict[float, int]] = {each.node: {} for some in self._launches.values() for each, _ in some}
        steps: dict[float, dict[Node | StepFan, int]] = defaultdict(dict, {0: last})
        waiting: dict[float, dict[Node, int]] = defaultdict(dict)
        seen, into = dict.fromkeys(self._left, 0), self._into
        while steps or waiting:
            cost = min([*steps, *waiting])
            self._take(steps.pop(cost, {}), cost, waiting)
            arrived = waiting.pop(cost, {})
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
                                layer = steps[cost + price]
                                layer[source] = layer[source] | moved if source in layer else moved
            self._work -= sum([3 + len(into[node]) for node in arrived]) * (1 + self._arena.frame.size // _BITS_A_STEP)
        return layers

    def _take(self, steps: dict[Node | StepFan, int], cost: float, waiting: dict[float, dict[Node, int]]) -> None:
        """Each helm that takes one of those steps waits for the least that it can have left and that is enough."""
        for source, bits in steps.items():
            for node, budgets in self._takers[source]:
                if (enough := budgets[cost]) is not None:
                    arrived = waiting[enough]
                    arrived[node] = arrived[node] | bits if node in arrived else bits


def fewest_moves(endings: Carried, goal: int, steps: OpenSteps) -> tuple[int, Carried] | None:
    """How many more any of the endings needs to end at the goal, and those that need no more. None if it gives up."""
    cycle = _succession(replace(steps.arena.ground, bodies=()), steps.arena.frame.box).cycle(endings)
    return _countdown(cycle, goal, Same(steps)).soonest(endings) if cycle else None


@cached(LRUCache(_KEPT), all_that_legs_depend_on, Lock())
def _succession(ground: Ground, box: Box) -> Succession:
    """On the empty board, so that it outlasts the quarry's moves."""
    return Succession(OpenSteps(Arena(ground, box)))


_countdown = cached(LRUCache(_KEPT), lock=Lock())(_Countdown)
