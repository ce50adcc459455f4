"""A mover's step function, remembered as a graph of helms. It holds no positions, so every search can share it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from rules.steps import ROUGH, Footing, Going, Leg, Mover, Start, Step, Word

_A_TURN = 1_000
_PLAIN = (0,)  # going
_GRAPHS = 32
_NODES = 20_000  # a graph that has grown past this is begun again by the next search

# What each family of legs can meet; or for a mover with no repertoire, whether any ground is rough.
Goings = frozenset[tuple[Hashable, Going]] | bool


def family(leg: Leg) -> Hashable:
    """Legs that differ only in their direction."""
    return leg.passage, leg.over, bool(leg.dx or leg.dy or leg.dz)


class Stride:
    """A step as the board sees it. Equal strides are one object, which is quick to look up."""

    __slots__ = ("going", "kind", "legs", "vertical")

    def __init__(self, legs: tuple[Leg, ...], going: Going) -> None:
        self.legs = legs
        self.going = going
        self.vertical = any(leg.dz for leg in legs)
        self.kind = any(leg.dx or leg.dy for leg in legs), any(leg.dz > 0 for leg in legs)

    @property
    def across(self) -> int:
        """It goes no more cells than this along x or y."""
        return sum(max(abs(leg.dx), abs(leg.dy)) * (leg.over + 1) for leg in self.legs)


class Edge(NamedTuple):
    cost: float
    to: "Node"
    stride: Stride
    word: Word
    turns: int

    @property
    def is_odd(self) -> bool:
        """Whether a player would wonder at it where a plain step would do."""
        return self.stride.vertical or self.word.verb == "back"

    @property
    def fuss(self) -> int:
        """To choose between ways of one cost: turns count most."""
        return self.turns * _A_TURN + self.is_odd


class StepFan:
    """Paid steps of one kind, from the cheapest up. Helms that have the same ones share a fan, and take them as one."""

    __slots__ = ("steps",)

    def __init__(self, steps: tuple[tuple[float, "Node", Stride], ...]) -> None:
        self.steps = steps


class Launch(NamedTuple):
    """A way to begin a move. `budget` is infinite for a mover that counts its own."""

    words: tuple[Word, ...]
    node: "Node"
    budget: float


class Carry(NamedTuple):
    """What one move leaves to the next."""

    graph: "Graph"
    helm: Hashable


class Node:
    """A merged helm, less its budget where the mover can spare that. A `risky` one lies beyond a risky step.

    Its `sources` have an edge to it, of the nodes whose edges have been asked for.
    """

    __slots__ = ("_carry", "_edges", "_fans", "ending", "facing", "graph", "helm", "risky", "sources")

    def __init__(self, graph: "Graph", helm: Hashable, risky: bool) -> None:
        self.graph = graph
        self.helm = helm
        self.risky = risky
        self.ending = graph.mover.ending(helm)
        self.facing = "any" if graph.mover.faces_freely else graph.mover.facing(helm)
        self.sources: list[Node] = []
        self._edges: tuple[list[Edge], list[Edge]] | None = None
        self._fans: list[StepFan] | None = None
        self._carry: Carry | None = None

    @property
    def carry(self) -> Carry:
        if self._carry is None:
            self._carry = Carry(self.graph, self.graph.mover.next_round(self.helm))
        return self._carry

    def edges(self) -> tuple[list[Edge], list[Edge]]:
        """Those that cost nothing, and the others from the cheapest up."""
        if self._edges is None:
            edges = sorted(self.graph.leaving(self), key=lambda edge: edge.cost)
            for to in {edge.to for edge in edges}:
                to.sources.append(self)
            self._edges = [edge for edge in edges if not edge.cost], [edge for edge in edges if edge.cost]
        return self._edges

    def all_edges(self) -> list[Edge]:
        free, paid = self.edges()
        return free + paid

    def fans(self) -> list[StepFan]:
        """The paid edges that a sweep needs to find every least cost."""
        if self._fans is None:
            kinds: dict[Hashable, list[tuple[float, Node, Stride]]] = {}
            for cost, to, stride, _, _ in self.edges()[1]:
                if stride.legs or not self._turns_by_halves(to, cost):
                    kinds.setdefault(stride.kind, []).append((cost, to, stride))
            self._fans = [self.graph.fan(tuple(steps)) for steps in kinds.values()]
        return self._fans

    def _turns_by_halves(self, to: "Node", cost: float) -> bool:
        """Whether two steps on the spot lead there as cheaply. Free steps could otherwise stand in for each other."""
        return any(
            second.to is to and not second.stride.legs and first.cost + second.cost <= cost
            for first in self.all_edges()
            if not first.stride.legs and first.cost < cost and (first.cost or not first.to.edges()[0])
            for second in first.to.edges()[1]
        )


class Graph:
    """Grows as searches ask. Threads may share one: it is only added to, and each key is set once."""

    def __init__(self, mover: Mover[Any], lasting: bool, goings: Goings) -> None:
        self.mover = mover
        self._lasting = lasting
        self._rough = goings is True
        self._goings: dict[Hashable, list[Going]] = {}
        for kind, going in () if isinstance(goings, bool) else sorted(goings, key=lambda each: each[1]):
            self._goings.setdefault(kind, [0]).append(going)
        self.nodes: dict[tuple[Hashable, bool], Node] = {}
        self._strides: dict[tuple[tuple[Leg, ...], Going], Stride] = {}
        self._fans: dict[Hashable, StepFan] = {}
        self._beginnings: dict[tuple[Hashable, Footing], list[Launch | Start]] = {}

    def node(self, helm: Hashable, risky: bool) -> tuple[Node, float]:
        """The helm's node, and the budget that the node leaves out."""
        helm = self.mover.merged(helm, self._lasting)
        helm, budget = self.mover.spare(helm) or (helm, inf)
        key = helm, risky
        return self.nodes.get(key) or self.nodes.setdefault(key, Node(self, helm, risky)), budget

    def beginnings(self, helm: Hashable, footing: Footing) -> list[Launch | Start]:
        """Those of another mover are left as starts, since its graph depends on the board."""
        if (helm, footing) not in self._beginnings:
            self._beginnings[helm, footing] = [
                Launch(start.words, *self.node(start.helm, False)) if start.mover == self.mover else start
                for start in self.mover.beginnings(helm, footing)
            ]
        return self._beginnings[helm, footing]

    def leaving(self, node: Node) -> Iterator[Edge]:
        mover, plain_only = self.mover, not (self._rough or self._goings)
        for word in mover.words(node.helm):
            if not isinstance(plain := mover.step(node.helm, word), Step):
                continue
            for going in _PLAIN if plain_only or not plain.legs else self._met_by(plain.legs):
                if isinstance(step := mover.step_on(node.helm, word, going) if going else plain, Step):
                    to, _ = self.node(step.helm, node.risky or step.risky)
                    if step.legs or to is not node:
                        yield Edge(step.cost, to, self._stride(step.legs, going), word, step.turns)

    def _met_by(self, legs: tuple[Leg, ...]) -> Sequence[Going]:
        if self._rough:
            return (0, ROUGH) if legs[-1].passage.walks else _PLAIN
        return self._goings.get(family(legs[-1]), _PLAIN)

    def fan(self, steps: tuple[tuple[float, Node, Stride], ...]) -> StepFan:
        return self._fans.get(steps) or self._fans.setdefault(steps, StepFan(steps))

    def _stride(self, legs: tuple[Leg, ...], going: Going) -> Stride:
        return self._strides.get((legs, going)) or self._strides.setdefault((legs, going), Stride(legs, going))


class Helms:
    """The graphs of one search. `lasting` keeps what matters to later moves; `goings` asks the board."""

    def __init__(self, *, lasting: bool, goings: Callable[[Mover[Any]], Goings]) -> None:
        self._lasting = lasting
        self._goings = goings
        self._graphs: dict[Mover[Any], Graph] = {}
        self._launches: dict[tuple[Carry, Footing], list[Launch]] = {}

    def launch(self, start: Start, risky: bool = False) -> Launch:
        return Launch(start.words, *self._graph(start.mover).node(start.helm, risky))

    def next_round(self, carry: Carry, footing: Footing) -> list[Launch]:
        if (carry, footing) not in self._launches:
            found = carry.graph.beginnings(carry.helm, footing)
            self._launches[carry, footing] = [self.launch(each) if isinstance(each, Start) else each for each in found]
        return self._launches[carry, footing]

    def _graph(self, mover: Mover[Any]) -> Graph:
        if mover not in self._graphs:
            key = mover, self._lasting, self._goings(mover)
            if len(_shared_graph(*key).nodes) > _NODES:
                forget()
            self._graphs[mover] = _shared_graph(*key)
        return self._graphs[mover]


_shared_graph = lru_cache(maxsize=_GRAPHS)(Graph)


def forget() -> None:
    """Drop every remembered graph."""
    _shared_graph.cache_clear()
