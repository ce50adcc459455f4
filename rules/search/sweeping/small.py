"""`Sweep` for a box so small that its sets need no pages. Python's own overhead is then nearly all of the work."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from rules.search.sweeping.bitboards import Stencil
from rules.search.sweeping.helms import Node, StepFan
from rules.search.sweeping.openings import OpenSteps
from rules.search.sweeping.sweep import Layer, Seeds


class SmallSweep:
    """It gives the same layers in the same order as `Sweep`, of the safe steps."""

    def __init__(self, steps: OpenSteps, seeds: Seeds, within: Callable[[float], Stencil] | None) -> None:
        self._steps, self._budget, self._within = steps, seeds.budget, within
        self._pending: dict[float, dict[Node, int]] = defaultdict(dict)
        self._pending[0] = {node: bits for node, (_, bits) in seeds.places.items()}
        self._seen: dict[Node, int] = {}

    @property
    def seen(self) -> Layer:
        return {node: (0, bits) for node, bits in self._seen.items()}

    def __iter__(self) -> Iterator[tuple[float, Layer]]:
        while self._pending:
            cost = min(self._pending)
            layer = self._settle(cost, self._pending.pop(cost))
            yield cost, layer
            self._spend(cost, layer)

    def _settle(self, cost: float, arrived: dict[Node, int]) -> Layer:
        layer: Layer = {}
        seen, steps, within = self._seen, self._steps, self._within(cost)[0] if self._within else None
        while arrived:
            for node in list(arrived):
                new = arrived.pop(node) if within is None else arrived.pop(node) & within
                if node in seen:
                    before = seen[node]
                    seen[node] = after = before | new
                    new = after ^ before
                elif new:
                    seen[node] = new
                if not new:
                    continue
                layer[node] = 0, layer[node][1] | new if node in layer else new
                for _, to, sources, delta in steps[node][0]:
                    if moved := new & sources if sources else new:
                        moved = moved << delta if delta > 0 else moved >> -delta if delta else moved
                        arrived[to] = arrived[to] | moved if to in arrived else moved
        return layer

    def _spend(self, cost: float, layer: Layer) -> None:
        steps, pending, left = self._steps, self._pending, self._budget - cost
        leaving: dict[StepFan, int] = {}
        for node, (_, bits) in layer.items():
            for fan in steps[node][1]:
                leaving[fan] = leaving[fan] | bits if fan in leaving else bits
        fans = steps.fans
        for fan, bits in leaving.items():
            for price, to, sources, delta in fans[fan]:
                if price > left:
                    break
                if moved := bits & sources if sources else bits:
                    moved = moved << delta if delta > 0 else moved >> -delta if delta else moved
                    arrived = pending[cost + price]
                    arrived[to] = arrived[to] | moved if to in arrived else moved
