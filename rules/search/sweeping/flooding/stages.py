"""A dense flood in stages, each in a box that is only as wide as the flood can have spread by its end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rules.ground.masks import Box, Mask
from rules.search.sweeping.bitboards import joined
from rules.search.sweeping.bounds import overlap
from rules.search.sweeping.flooding.gates import LEVELS, Aligned, Gates
from rules.search.sweeping.flooding.wiring import Wiring

_ENDS = (0.5, 0.75)  # of the ticks
_LEAST_SIZE = 400_000  # bits: smaller sets stay in the cache, and their length hardly matters
_MOST_SHARE = 0.8  # of the whole box, or the saving would go on laying the sets out again


class FloodStage(NamedTuple):
    """The `seeds` are laid out as its gates are."""

    ticks: range
    gates: Gates
    seeds: Sequence[int]


def stages_of(wiring: Wiring, gates: Gates, seeds: Sequence[int]) -> list[FloodStage]:
    """The last has the whole box. It is the only one if a stride could leap the gutter of another."""
    frame, stages, start = gates.frame, [], 0
    if frame.size >= _LEAST_SIZE and all(stride.across <= 1 for stride in gates):
        cells = np.asarray(frame.mask(frame.octets(joined(seeds))).any(axis=0))
        for last in dict.fromkeys(int(share * wiring.last) for share in _ENDS):
            part = Aligned(_around(frame.box, cells, wiring.spread[last]), LEVELS)
            if part.size <= _MOST_SHARE * frame.size:
                inside = [frame.cropped(bits, part) for bits in seeds]
                stages.append(FloodStage(range(start, last + 1), gates.cropped(part), inside))
                start = last + 1
    return [*stages, FloodStage(range(start, wiring.last + 1), gates, seeds)]


def _around(box: Box, cells: Mask, spread: int) -> Box:
    """All of the box that is so near to some of its cells, given by [y, x]. Its rows begin at whole bytes."""
    ys, xs = (axis.tolist() for axis in np.nonzero(cells))
    across = range((min(xs) - spread) // 8 * 8 + box.xs.start, max(xs) + spread + 1 + box.xs.start)
    down = range(min(ys) - spread + box.ys.start, max(ys) + spread + 1 + box.ys.start)
    return Box(overlap(across, box.xs), overlap(down, box.ys), box.zs)
