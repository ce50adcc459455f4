"""The moves after this one, as whole sets: forward to all that each can reach, and back from what is wanted."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import inf

from rules.foresight import Work
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import joined, shifted, whole
from rules.search.sweeping.countdown import Carried
from rules.search.sweeping.helms import Carry, Helms, Node, Stride
from rules.search.sweeping.moves import MoveSearch, Origin
from rules.search.sweeping.sweep import Layer

_BITS_A_STEP = 12_000


class _Sources(dict[Node, dict[tuple[float, Stride], list[Node]]]):
    """For each helm, those that lead to it, by the price and the stride. It grows as more are swept back from."""

    def __init__(self) -> None:
        self._known: set[Node] = set()

    def add(self, move: MoveSearch, nodes: Iterable[Node]) -> None:
        """A step is free where the helm counts its own budget."""
        priced = {launch.node.graph for launch, _, _ in move.origins if launch.budget < inf}
        for node in [node for node in nodes if node not in self._known]:
            self._known.add(node)
            for cost, to, stride, _, _ in node.all_edges():
                self.setdefault(to, {}).setdefault((cost if node.graph in priced else 0, stride), []).append(node)


class Swept:
    """One move, swept to its end."""

    def __init__(self, search: MoveSearch, work: Work) -> None:
        self.search, self._work = search, work
        self._weight = 1 + search.arena.frame.size // _BITS_A_STEP
        self.survey = search.survey(None, watch=self._charge)
        self._reached = {node: whole(places) for node, places in self.survey.reached.items()}
        self._safe = {node: bits for node, places in self._reached.items() if (bits := self._ending(node, places))}
        self.ends: dict[Carry, int] = defaultdict(int)
        for node, bits in self._safe.items():
            self.ends[node.carry] |= bits

    def _charge(self, layer: Layer) -> None:
        self._work.spend(self._weight * sum(2 + len(edges) for node in layer for edges in node.edges()))

    def _ending(self, node: Node, bits: int) -> int:
        return whole(self.search.arena.safe(node, (0, bits)))

    def positions(self, *, passing: bool) -> int:
        return joined((self._reached if passing else self.ends).values())

    def beginnings(
        self, positions: int, carried: Carried | None, into: _Sources, *, passing: bool
    ) -> tuple[Carried, int]:
        """From where it can end at some positions, with what is `carried` if that is given; and those that it does."""
        ends = self._reached if passing else self._safe
        found = ((node, bits if carried is None else bits & carried.get(node.carry, 0)) for node, bits in ends.items())
        wanted = {node: hit for node, bits in found if (hit := bits & positions)}
        return self._sweep_back(dict(wanted), into) if wanted else {}, joined(wanted.values())

    def _sweep_back(self, wanted: dict[Node, int], into: _Sources) -> Carried:
        """Dijkstra's search on sets again, backward, and only through what the move reached."""
        into.add(self.search, reached := self._reached)
        begun: dict[Carry, int] = defaultdict(int)
        pending, seen, most = {0.0: wanted}, dict.fromkeys(self._reached, 0), self._most
        while pending:
            arrived = pending[cost := min(pending)]
            while arrived:
                steps = 0
                for node in self._latest_first:
                    if node not in arrived or not (new := arrived.pop(node) & ~seen[node]):
                        continue
                    seen[node] |= new
                    for launch, places, carry in self._origins.get(node, ()):
                        if carry and cost <= launch.budget:
                            begun[carry] |= new & whole(places)
                    for (price, stride), sources in into.get(node, {}).items():
                        steps += 2 + len(sources)
                        if cost + price <= most and (before := self._before(stride, new)):
                            layer = pending.setdefault(cost + price, {})
                            for source in sources:
                                if bits := before & reached.get(source, 0):
                                    layer[source] = layer.get(source, 0) | bits
                self._work.spend(self._weight * steps // 2 + len(seen) // 16)
            del pending[cost]
        return {carry: bits for carry, bits in begun.items() if bits}

    def _before(self, stride: Stride, bits: int) -> int:
        if not stride.legs:
            return bits
        before = 0
        for stencil, delta in self.search.arena[stride]:
            before |= shifted(bits, -delta) & stencil[0]
        return before

    @cached_property
    def _latest_first(self) -> list[Node]:
        return [*self._reached][::-1]

    @cached_property
    def _most(self) -> float:
        return max((launch.budget for launch, _, _ in self.search.origins if launch.budget < inf), default=0)

    @cached_property
    def _origins(self) -> Mapping[Node, list[Origin]]:
        found = defaultdict(list)
        for origin in self.search.origins:
            found[origin.launch.node].append(origin)
        return found


class LaterMoves:
    """Those that follow some endings, each swept when it is first asked for. The first of them is move 1."""

    def __init__(self, arena: Arena, ends: Carried, work: Work, *, double: bool) -> None:
        self._arena, self._ends, self._work, self._double = arena, ends, work, double
        self._helms = Helms(lasting=True, goings=arena.goings)
        self._moves: list[Swept] = []
        self._into = _Sources()

    def __getitem__(self, move: int) -> Swept:
        while len(self._moves) < move:
            origins = self._after(self._moves[-1].ends if self._moves else self._ends)
            self._moves.append(Swept(MoveSearch(self._arena, self._helms, origins), self._work))
        return self._moves[move - 1]

    def _after(self, ends: Carried) -> list[Origin]:
        self._work.spend(50 * len(ends))
        return [
            Origin(self._helms.launch(start), (0, part), carry)
            for carry, bits in ends.items()
            for footing, stencil in self._arena.footings.items()
            if (part := bits & stencil[0])
            for start in carry.graph.mover.beginnings(carry.helm, footing, double=self._double)
        ]

    def leading(self, stops: Sequence[int], *, passing: bool) -> tuple[Carried, list[int]]:
        """The endings from which the moves can end at those positions in turn, and where each of them then does."""
        carried: Carried | None = None
        places: list[int] = []
        for move in range(len(stops), 0, -1):
            carried, ends = self[move].beginnings(stops[move - 1], carried, self._into, passing=passing and not places)
            places.insert(0, ends)
        return carried or {}, places
