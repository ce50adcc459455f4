"""Of all the courses that take some number of rounds, the plainest.

Movement left over is lost, so within a route cost matters only as a limit. This sweeps back from the goal through
what each round reached, by rising fuss: turns, climbs, dives, steps backward and first words, over the whole route.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from rules.search.bitboards import NOWHERE, Places, add, add_new, common
from rules.search.helms import Carry, Edge, Node
from rules.search.moves import Move, Origin, Path
from rules.search.sweep import Layer

_FIRST_WORD = 2  # a change of sail, band or mode outlasts the move


class Round:
    """A move that has been swept to its end, indexed for going backward."""

    def __init__(self, move: Move, reached: Layer) -> None:
        self.arena = move.arena
        self.reached = reached
        self.origins = move.origins
        self.budget = max(origin.launch.budget for origin in move.origins)
        self.beginning_at: dict[Node, list[Origin]] = defaultdict(list)
        self.into: dict[Node, list[tuple[Node, Edge]]] = defaultdict(list)
        self.leaving: dict[Carry | None, list[Node]] = defaultdict(list)
        for origin in move.origins:
            self.beginning_at[origin.launch.node].append(origin)
        for node, places in reached.items():
            for edge in node.all_edges():
                self.into[edge.to].append((node, edge))
            if self.arena.safe(node, places)[1]:
                self.leaving[node.carry].append(node)

    def cost(self, edge: Edge) -> float:
        """Nothing, where the helm counts its own budget."""
        return edge.cost if self.budget < inf else 0


class _Stage(NamedTuple):
    """What is still to come: fuss in the whole route, rounds after this one, and cost in this one."""

    fuss: int
    rounds: int
    cost: float


class _Try(NamedTuple):
    stage: _Stage
    node: Node
    place: Places
    paths: tuple[Path, ...]


class Smoother:
    """`charge` sees each layer, and may raise."""

    def __init__(self, rounds: Sequence[Round], hit: Layer, charge: Callable[[Layer], None]) -> None:
        self._rounds = rounds[::-1]
        self._arena = rounds[0].arena
        self._hit = hit
        self._charge = charge
        self._pending: dict[_Stage, dict[Node, Places]] = defaultdict(dict, {_Stage(0, 0, 0): dict(hit)})
        self._on_course: dict[_Stage, dict[Node, Places]] = defaultdict(dict)

    def paths(self) -> Sequence[Path]:
        fuss = self._sweep_back()
        first = len(self._rounds) - 1
        stack = list(self._beginnings(self._rounds[first].origins, fuss, first, ()))[::-1]
        tried = set()
        while True:  # free steps can go round in a circle, so this may have to back up
            stage, node, place, paths = here = stack.pop()
            if stage == (0, 0, 0) and common(place, self._hit.get(node, NOWHERE))[1]:
                return paths
            if (stage, node, place) not in tried:
                tried.add((stage, node, place))
                stack += [*self._steps(here), *self._next_rounds(here)][::-1]

    def _sweep_back(self) -> int:
        """The least fuss of a whole route."""
        done: dict[tuple[int, float, Node], Places] = {}
        while (stage := min(self._pending)).rounds < len(self._rounds):
            arrived = self._pending[stage]
            while arrived:
                node, places = arrived.popitem()
                new = add_new(done, (stage.rounds, stage.cost, node), places)
                if new[1]:
                    add(self._on_course[stage], node, *new)
                    self._back_a_step(stage, node, new)
                    self._back_a_round(stage, node, new)
            del self._pending[stage]
            self._charge(self._on_course.get(stage, {}))
        return stage.fuss

    def _back_a_step(self, stage: _Stage, node: Node, places: Places) -> None:
        this = self._rounds[stage.rounds]
        for source, edge in this.into[node]:
            if (cost := stage.cost + this.cost(edge)) <= this.budget:
                for earlier in self._arena.before(edge.stride, places, this.reached[source]):
                    if earlier[1]:
                        add(self._pending[_Stage(stage.fuss + _fuss(edge), stage.rounds, cost)], source, *earlier)

    def _back_a_round(self, stage: _Stage, node: Node, places: Places) -> None:
        for launch, begun, carry in self._rounds[stage.rounds].beginning_at[node]:
            if stage.cost <= launch.budget and (part := common(begun, places))[1]:
                ends = self._pending[_Stage(stage.fuss + _FIRST_WORD * len(launch.words), stage.rounds + 1, 0)]
                for last in self._rounds[stage.rounds + 1].leaving[carry] if carry else ():
                    found = self._arena.safe(last, common(part, self._rounds[stage.rounds + 1].reached[last]))
                    if found[1]:
                        add(ends, last, *found)

    def _holds(self, stage: _Stage, node: Node, place: Places) -> bool:
        return bool(common(place, self._on_course.get(stage, {}).get(node, NOWHERE))[1])

    def _beginnings(self, origins: list[Origin], fuss: int, rounds: int, paths: tuple[Path, ...]) -> Iterator[_Try]:
        """Those that go farthest first, so that the last move is the short one."""
        for stage in sorted(self._on_course, reverse=True):
            for origin in origins if stage.rounds == rounds else ():
                words, node, budget = origin.launch
                fits = stage.fuss == fuss - _FIRST_WORD * len(words) and stage.cost <= budget
                if fits and self._holds(stage, node, origin.places):
                    yield _Try(stage, node, origin.places, (*paths, Path(origin, [])))

    def _steps(self, here: _Try) -> Iterator[_Try]:
        (fuss, rounds, cost), node, place, (*earlier, (origin, edges)) = here
        for edge in node.tidiest_after(edges):
            stage = _Stage(fuss - _fuss(edge), rounds, cost - self._rounds[rounds].cost(edge))
            for to in map(self._arena.frame.paged, self._arena.after(edge.stride, place)):
                if self._holds(stage, edge.to, to):
                    yield _Try(stage, edge.to, to, (*earlier, Path(origin, [*edges, edge])))

    def _next_rounds(self, here: _Try) -> Iterator[_Try]:
        (fuss, rounds, cost), node, place, paths = here
        if rounds and not cost and self._arena.safe(node, place)[1]:
            origins = [
                origin._replace(places=place)
                for origin in self._rounds[rounds - 1].origins
                if origin.carry == node.carry and common(place, origin.places)[1]
            ]
            yield from self._beginnings(origins, fuss, rounds - 1, paths)


def _fuss(edge: Edge) -> int:
    return edge.turns + edge.is_odd
