"""The steps that are open somewhere in an arena, with their stencils at hand: forward, and backward."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import Places, Stencil
from rules.search.sweeping.helms import Edge, Node, StepFan

_Step = tuple[float, Node, int, int]  # the price, the next helm, where it is open (0: anywhere) and the shift


class OpenSteps(dict[Node, tuple[list[_Step], list[StepFan]]]):
    """Each helm's free steps and fans, less those that are risky or open nowhere."""

    def __init__(self, arena: Arena) -> None:
        super().__init__()
        self.arena = arena
        self.fans: dict[StepFan, list[_Step]] = {}
        self._into: dict[Node, list[tuple[Node, Edge, Stencil | None, int]]] = defaultdict(list)
        self._indexed: set[Node] = set()

    def __missing__(self, node: Node) -> tuple[list[_Step], list[StepFan]]:
        arena, fans, open_fans, free = self.arena, self.fans, [], []
        for fan in node.fans():
            if fan not in fans:
                fans[fan] = [
                    (price, to, stencil[0], delta)
                    for price, to, stride in fan.steps
                    if not to.risky
                    for stencil, delta in (arena[stride] if stride.legs else _ON_THE_SPOT)
                ]
            if fans[fan]:
                open_fans.append(fan)
        for price, to, stride, _, _ in node.edges()[0]:
            for stencil, delta in () if to.risky else arena[stride] if stride.legs else _ON_THE_SPOT:
                free.append((price, to, stencil[0], delta))
        self[node] = free, open_fans
        return free, open_fans

    @property
    def size(self) -> int:
        """How many helms and strides it knows."""
        return max(len(self), len(self._indexed)) + len(self.arena)

    def index(self, nodes: Iterable[Node]) -> None:
        """Make ready to go backward from those helms."""
        arena, into = self.arena, self._into
        for node in [node for node in nodes if node not in self._indexed]:
            for edge in node.all_edges():
                for stencil, delta in arena[edge.stride] if edge.stride.legs else ((None, 0),):
                    into[edge.to].append((node, edge, stencil, delta))
            self._indexed.add(node)

    def before(self, node: Node, places: Places, among: Mapping[Node, Places]) -> list[tuple[Node, Edge, Places]]:
        """Each step that leads to the places with that helm, from any among those of some indexed helms."""
        found, (start, bits) = [], places
        for source, edge, stencil, delta in self._into.get(node, ()):
            if source in among:
                offset, earlier = among[source]
                by = start - delta - offset
                if (earlier := earlier & (bits << by if by > 0 else bits >> -by)) and (
                    stencil is None or (earlier := earlier & stencil[offset])
                ):
                    found.append((source, edge, (offset, earlier)))
        return found


_ON_THE_SPOT = ((Stencil(0), 0),)
