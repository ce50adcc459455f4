"""The part of a move that may lead to some endings."""

from dataclasses import dataclass

from rules.search.sweeping.bitboards import Bitboard, Stencil
from rules.search.sweeping.chart import HelmChart
from rules.search.sweeping.shadow import Cells
from rules.search.sweeping.sweep import Layer


@dataclass
class Airlane:
    """For each cost, the kinds of helm that are `useful`, and the `cells` of the `flat` frame that each may be over."""

    chart: HelmChart
    useful: dict[float, list[bool]]
    cells: Cells
    flat: Bitboard

    def trim(self, cost: float, layer: Layer, frame: Bitboard) -> None:
        """Take out of a layer all that lies outside. Its frame lies over a part of the flat one."""
        if cost not in self.cells:
            layer.clear()
            return
        cells, useful, stencils = self.cells[cost], self.useful[cost], {}
        for node, places in list(layer.items()):
            number = self.chart.nodes[node]
            if (bits := cells[number]) and useful[self.chart.kinds[number]]:
                if bits not in stencils:
                    stencils[bits] = self._columns(bits, frame)
                if (kept := stencils[bits].of(places))[1]:
                    layer[node] = frame.paged(kept)
                    continue
            del layer[node]

    def _columns(self, bits: int, frame: Bitboard) -> Stencil:
        """Every level over the cells."""
        flat, (xs, ys, _) = self.flat, frame.box
        width, across, along = len(xs), flat.delta(0, 1, 0), frame.delta(0, 1, 0)
        bits >>= flat.delta(xs.start - flat.box.xs.start, ys.start - flat.box.ys.start, 0)
        whole_row, every_level, columns = (1 << width) - 1, ((1 << along) - 1) // ((1 << width) - 1), 0
        for y in range(len(ys)):
            if row := bits & whole_row:
                columns |= row * every_level << y * along
            if not (bits := bits >> across):
                break
        return Stencil(columns)
