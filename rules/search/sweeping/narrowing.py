"""A long move, searched only where it may lead to the endings that are wanted, and more widely until one is found."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, reduce
from math import inf
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rules.ground.masks import Box, Mask
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import union
from rules.search.sweeping.bounds import cropped, farthest, is_light, overlap
from rules.search.sweeping.envelope import Envelope, Offsets, envelope_of
from rules.search.sweeping.lane import Airlane
from rules.search.sweeping.moves import MoveSearch, Wanted
from rules.search.sweeping.outset import Outset
from rules.search.sweeping.shadow import Shadow, flat_arena

Ranks = NDArray[np.int64]  # [z, y, x] over the whole move's box. Lower is better
_Places = NDArray[np.int64]

_FIRST_FEW = 4  # endings
_WIDER = 8  # times as many at each try
_MOST_PLACES = 30_000  # past this many, little can be left out


class Narrowing:
    """Only a long flight with a budget of its own is narrowed. The only part of any other move is the `whole`.

    Unless the move is to `finish` at the endings sought, they need not be safe ones.
    """

    def __init__(
        self, outset: Outset, box: Box, *, lasting: bool = False, narrow: bool = True, finish: bool = True
    ) -> None:
        self.whole = MoveSearch.first(outset, box, lasting=lasting)
        self._outset, self._finish, across = outset, finish, farthest(outset.starts)
        xs, ys = (range(at - across, at + across + 1) for at in outset.cube[:2])
        self._box = Box(overlap(xs, box.xs), overlap(ys, box.ys), box.zs)  # the whole box may hold the next move too
        seeds = self.whole.seeds
        flies = all(passage.way == "fly" for start in outset.starts for passage in start.mover.passages)
        narrows = narrow and flies and all(each.budget < inf for each in seeds) and not is_light(outset, box)
        self._envelopes: dict[float, Envelope] = {
            each.budget: envelope_of(tuple(each.places), each.budget) for each in seeds if narrows
        }

    @property
    def narrows(self) -> bool:
        return bool(self._envelopes)

    def by_cost(self, positions: Callable[[], Mask]) -> Iterator[MoveSearch]:
        """Parts that hold every way to any of the positions, up to a higher cost each. The last has no such limit."""
        if not self.narrows or len(places := self._places(self._near(positions()))) > _MOST_PLACES:
            yield self.whole
        elif len(places):
            first, *others = self._envelopes.values()
            parts = (self._part(places, limit) for limit in ([inf] if others else first.limits(self._offsets(places))))
            yield from filter(None, parts)

    def by_rank(self, ranks: Ranks, worst: float = inf) -> Iterator[tuple[MoveSearch, float]]:
        """Parts that hold every way to every position up to a rank, with that rank. It rises as far as `worst`."""
        if self.narrows:
            ranks = self._near(ranks)
            ranked = ranks[self._covered]
            ranked, count, mark = ranked[ranked <= worst], _FIRST_FEW, -inf
            while (left := ranked[ranked > mark]).size:
                mark = int(np.partition(left, nth := min(count, left.size) - 1)[nth])
                if np.count_nonzero(ranked <= mark) > _MOST_PLACES:
                    break
                if part := self._part(self._places(ranks <= mark), inf):
                    yield part, mark
                count *= _WIDER
            else:
                return
        yield self.whole, worst

    def ranks_in(self, part: MoveSearch, ranks: Ranks) -> Ranks:
        return cropped(ranks, self.whole.arena.frame.box, part.arena.frame.box)

    def marks(self, part: MoveSearch, ranks: Ranks, ends: Wanted, worst: float) -> list[int]:
        """The ranks of a part's endings as far as `worst`, the best first."""
        positions = union(ends(*each) for each in part.survey(None).reached.items())
        ranked = self.ranks_in(part, ranks)[part.arena.frame.unpack(positions)]
        ranked = np.sort(ranked[ranked <= worst])
        return list(ranked[np.diff(ranked, prepend=ranked[:1] - 1) > 0].tolist())

    def _near(self, values: NDArray[Any]) -> NDArray[Any]:
        return cropped(values, self.whole.arena.frame.box, self._box)

    @cached_property
    def _flat(self) -> Arena:
        return flat_arena(self._outset, self._box)

    @cached_property
    def _shadows(self) -> dict[float, Shadow]:
        return {budget: Shadow(self._flat, each.chart, self._outset) for budget, each in self._envelopes.items()}

    @cached_property
    def _covered(self) -> Mask:
        """Where the move may end."""
        box, covered = _moved(self._box, [-at for at in self._outset.cube]), np.zeros(self._box.shape, bool)
        for budget, envelope in self._envelopes.items():
            within = envelope.covers(box)
            for kind, allowed in self._endings.items():
                covered |= within & self._flat.frame.unpack(self._shadows[budget].ending(kind)) & allowed
        return covered

    @cached_property
    def _endings(self) -> dict[str, Mask]:
        """The kinds of ending that will do, and where."""
        anywhere = np.broadcast_to(True, self._box.shape)
        if self._finish:
            return {"safe": anywhere, "grounded": self._near(self.whole.arena.masks.grounded)}
        return dict.fromkeys(("safe", "grounded", "short"), anywhere)

    def _places(self, positions: Mask) -> _Places:
        """[place, axis]: the z, y and x of those at which the move may end, from the box's corner."""
        return np.stack(np.unravel_index(np.flatnonzero(positions & self._covered), self._box.shape), axis=1)

    def _offsets(self, places: _Places) -> Offsets:
        corner = [axis.start - at for axis, at in zip(self._box, self._outset.cube, strict=True)]
        return np.asarray(places[:, ::-1] + corner, np.int64)

    def _part(self, places: _Places, limit: float) -> MoveSearch | None:
        found = {budget: self._lane(budget, places, min(limit, budget)) for budget in self._envelopes}
        if not (used := {budget: use for budget, use in found.items() if use}):
            return None
        axes = zip(*(box for box, _ in used.values()), strict=True)
        box = Box(*(range(min(each.start for each in axis), max(each.stop for each in axis)) for axis in axes))
        arena = Arena(self._outset.ground, box)
        origins = [each._replace(places=arena.frame.only(*self._outset.cube)) for each in self.whole.origins]
        return MoveSearch(arena, self.whole.helms, origins, {budget: lane for budget, (_, lane) in used.items()})

    def _lane(self, budget: float, places: _Places, limit: float) -> tuple[Box, Airlane] | None:
        """What both the envelope and the shadow leave for a way to the places; None if there is none."""
        envelope, flat = self._envelopes[budget], self._flat.frame
        if not (bounds := envelope.bounds(self._offsets(places), limit)):
            return None
        ends = {kind: self._under(places[allowed[*places.T]]) for kind, allowed in self._endings.items()}
        cells = self._shadows[budget].towards(ends, limit)
        if not any(cells[0][number] for number in envelope.chart.firsts):
            return None
        _, ys, xs = np.nonzero(flat.unpack(reduce(or_, filter(None, cells[0]))))
        seen = Box(flat.box.xs[xs.min() : xs.max() + 1], flat.box.ys[ys.min() : ys.max() + 1], self._box.zs)
        box = Box(*map(overlap, _moved(bounds.box, self._outset.cube), seen))
        return box, Airlane(envelope.chart, bounds.useful, cells, flat)

    def _under(self, places: _Places) -> int:
        cells = np.zeros(self._flat.frame.box.shape, bool)
        cells[0, places[:, 1], places[:, 2]] = True
        return self._flat.frame.pack(cells)


def _moved(box: Box, by: Sequence[int]) -> Box:
    return Box(*(range(axis.start + step, axis.stop + step) for axis, step in zip(box, by, strict=True)))
