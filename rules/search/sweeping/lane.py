"""The part of a move that may lead to some endings."""

from dataclasses import dataclass

import numpy as np

from rules.search.sweeping.bitboards import Bitboard, Stencil
from rules.search.sweeping.bounds import cropped
from rules.search.sweeping.chart import Chart
from rules.search.sweeping.shadow import Cells
from rules.search.sweeping.sweep import Layer


@dataclass
class Lane:
    """For each cost, the kinds of helm that are `useful`, and the `cells` of the `flat` frame that each may be over."""

    chart: Chart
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
        cells = cropped(self.flat.unpack(bits), self.flat.box, frame.box._replace(zs=self.flat.box.zs))
        return Stencil(frame.pack(np.broadcast_to(cells, frame.box.shape)))
