"""Of all the courses that take some number of rounds, the plainest.

Movement left over is lost, so within a route cost matters only as a limit. This sweeps back from the goal through
what each round reached, by rising fuss: turns, climbs, dives, steps backward and first words, over the whole route.
A unit whose turns are not counted is held to the shortest way instead.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rules.search.sweeping.bearing import Bearing
from rules.search.sweeping.bitboards import NOWHERE, Places, add, add_new, common
from rules.search.sweeping.helms import Edge, Node
from rules.search.sweeping.moves import Origin, Traced
from rules.search.sweeping.rounds import Round
from rules.search.sweeping.sweep import Layer

_A_TURN = 10_000  # in steps
_FIRST_WORD = 2 * _A_TURN  # a change of sail, band or mode outlasts the move


class _Stage(NamedTuple):
    """What is still to come: fuss in the whole route, rounds after this one, and cost in this one."""

    fuss: int
    rounds: int
    cost: float


class _Try(NamedTuple):
    """Going forward, a stage's cost is what is left to spend in this round."""

    stage: _Stage
    node: Node
    place: Places
    paths: tuple[Traced, ...]


class Smoother:
    """`charge` sees each layer, and may raise."""

    def __init__(self, rounds: Sequence[Round], hit: Layer, charge: Callable[[Layer], None]) -> None:
        self._rounds = rounds[::-1]
        self._arena = rounds[0].arena
        self._hit = hit
        self._charge = charge
        self._pending: dict[tuple[int, int, float], Layer] = defaultdict(dict, {_Stage(0, 0, 0): dict(hit)})
        # By the fuss and the rounds to come and the helm, and then by the cost to come.
        self._on_course: dict[tuple[int, int, Node], dict[float, Places]] = defaultdict(dict)
        self._bearing = Bearing(self._arena, hit.values())

    def paths(self) -> Sequence[Traced]:
        fuss = self._sweep_back()
        first = len(self._rounds) - 1
        stack = [self._beginnings(self._rounds[first].origins, fuss, first, ())]
        tried = set()
        while True:  # free steps can go round in a circle, so this may have to back up
            if (here := next(stack[-1], None)) is None:
                stack.pop()
                continue
            stage, node, place, paths = here
            if not (stage.fuss or stage.rounds) and common(place, self._hit.get(node, NOWHERE))[1]:
                return paths
            if (stage, node, place) not in tried:
                tried.add((stage, node, place))
                stack.append(self._onward(here))

    def _sweep_back(self) -> int:
        """The least fuss of a whole route."""
        done: dict[tuple[int, float, Node], Places] = {}
        while (stage := _Stage(*min(self._pending))).rounds < len(self._rounds):
            arrived = self._pending[stage]
            layer: Layer = {}
            while arrived:
                node, places = arrived.popitem()
                new = add_new(done, (stage.rounds, stage.cost, node), places)
                if new[1]:
                    add(layer, node, *new)
                    add(self._on_course[stage.fuss, stage.rounds, node], stage.cost, *new)
                    self._back_a_step(stage, node, new)
                    self._back_a_round(stage, node, new)
            del self._pending[stage]
            self._charge(layer)
        return stage.fuss

    def _back_a_step(self, stage: _Stage, node: Node, places: Places) -> None:
        (fuss, rounds, spent), pending = stage, self._pending
        this = self._rounds[rounds]
        for source, edge, (offset, bits) in this.before(node, places):
            if (cost := spent + edge.cost * this.priced) <= this.budget:
                add(pending[fuss + _fuss(edge), rounds, cost], source, offset, bits)

    def _back_a_round(self, stage: _Stage, node: Node, places: Places) -> None:
        for launch, begun, carry in self._rounds[stage.rounds].beginning_at[node]:
            if stage.cost <= launch.budget and (part := common(begun, places))[1]:
                ends = self._pending[_Stage(stage.fuss + _FIRST_WORD * len(launch.words), stage.rounds + 1, 0)]
                for last, found in self._rounds[stage.rounds + 1].ending_with(carry, part) if carry else ():
                    add(ends, last, *found)

    def _holds(self, stage: _Stage, node: Node, place: Places) -> bool:
        by_cost = self._on_course.get((stage.fuss, stage.rounds, node), {})
        return any(common(place, places)[1] for cost, places in by_cost.items() if cost <= stage.cost)

    def _beginnings(self, origins: list[Origin], fuss: int, rounds: int, paths: tuple[Traced, ...]) -> Iterator[_Try]:
        for origin in origins:
            words, node, budget = origin.launch
            stage = _Stage(fuss - _FIRST_WORD * len(words), rounds, budget)
            if self._holds(stage, node, origin.places):
                yield _Try(stage, node, origin.places, (*paths, Traced(origin, [])))

    def _onward(self, here: _Try) -> Iterator[_Try]:
        """A round goes on while that brings the goal no farther off, so that the last move is the short one."""
        choices = self._bearing.choices(here.node.all_edges(), here.place, here.paths[-1].edges)
        yield from self._steps(here, [edge for edge, away in choices if not away])
        yield from self._next_rounds(here)
        yield from self._steps(here, [edge for edge, away in choices if away])

    def _steps(self, here: _Try, choices: list[Edge]) -> Iterator[_Try]:
        (fuss, rounds, left), _, place, (*earlier, (origin, edges)) = here
        for edge in choices:
            stage = _Stage(fuss - _fuss(edge), rounds, left - edge.cost * self._rounds[rounds].priced)
            for to in map(self._arena.frame.paged, self._arena.after(edge.stride, place)):
                if self._holds(stage, edge.to, to):
                    yield _Try(stage, edge.to, to, (*earlier, Traced(origin, [*edges, edge])))

    def _next_rounds(self, here: _Try) -> Iterator[_Try]:
        (fuss, rounds, _), node, place, paths = here
        if rounds and self._arena.safe(node, place)[1]:
            origins = [
                origin._replace(places=place)
                for origin in self._rounds[rounds - 1].origins
                if origin.carry == node.carry and common(place, origin.places)[1]
            ]
            yield from self._beginnings(origins, fuss, rounds - 1, paths)


def _fuss(edge: Edge) -> int:
    return (edge.turns + edge.is_odd) * _A_TURN + (not edge.to.graph.mover.counts_turns)
