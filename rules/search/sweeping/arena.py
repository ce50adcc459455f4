"""The board within one box, as stencils: where each stride is open, and where a move may end."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from rules.ground.footmasks import masks_of
from rules.ground.masks import Box
from rules.ground.passages import Ground
from rules.search.sweeping.bitboards import NOWHERE, Bitboard, Places, Stencil, shifted
from rules.search.sweeping.helms import Goings, Node, Stride, family
from rules.steps import Footing, Going, Leg, Mover

Shifts = list[tuple[Stencil, int]]


class Arena(dict[Stride, Shifts]):
    """Gives each stride's sources, and how far their bits move. On uneven ground there is a pair for each rise."""

    def __init__(self, ground: Ground, box: Box) -> None:
        super().__init__()
        self.ground = ground
        self.frame = Bitboard(box)
        self.masks = masks_of(ground, box)
        self._legs: dict[Leg, list[tuple[Going, Stencil, int]]] = {}

    def framed(self, frame: Bitboard) -> "Arena":
        """The same board, with its bits laid out in another way."""
        arena = Arena(self.ground, frame.box)
        arena.frame, arena.masks = frame, self.masks
        return arena

    def __missing__(self, stride: Stride) -> Shifts:
        """The last leg says what going a stride meets."""
        *earlier, last = stride.legs
        shifts = [(stencil, delta) for going, stencil, delta in self.leg(last) if going == stride.going]
        for leg in reversed(earlier):
            sources: dict[int, int] = defaultdict(int)
            for _, stencil, delta in self.leg(leg):
                for then, further in shifts:
                    sources[delta + further] |= stencil[0] & shifted(then[0], -delta)
            shifts = [(Stencil(bits), delta) for delta, bits in sources.items() if bits]
        self[stride] = shifts
        return shifts

    def goings(self, mover: Mover[Any]) -> Goings:
        """What the mover's legs can meet here, besides plain going."""
        if legs := mover.repertoire:
            return frozenset((family(leg), going) for leg in legs for going, _, _ in self.leg(leg) if going)
        return mover.passage.walks and self.masks.has_rough

    def leg(self, leg: Leg) -> list[tuple[Going, Stencil, int]]:
        if leg not in self._legs:
            cells, frame = leg.over + 1, self.frame
            self._legs[leg] = [
                (going, Stencil(frame.pack(sources)), frame.delta(leg.dx * cells, leg.dy * cells, dz))
                for dz, going, sources in self.masks.openings(leg)
            ]
        return self._legs[leg]

    def after(self, stride: Stride, places: Places) -> Iterator[Places]:
        """Where the stride leads from paged places."""
        if not stride.legs:
            yield places
            return
        for stencil, delta in self[stride]:
            if bits := places[1] & stencil[places[0]]:
                yield places[0] + delta, bits

    def before(self, stride: Stride, places: Places, offset: int) -> int:
        """From where the stride leads to `places`, as the bits from the start of a page."""
        if not stride.legs:
            return shifted(places[1], places[0] - offset)
        bits = 0
        for stencil, delta in self[stride]:
            bits |= shifted(places[1], places[0] - delta - offset) & stencil[offset]
        return bits

    def safe(self, node: Node, places: Places) -> Places:
        """Those of some paged places at which the move can safely end with that helm."""
        if node.risky or node.ending.kind in ("short", "risky"):
            return NOWHERE
        return (self.vacant if node.ending.kind == "safe" else self._landed).of(places)

    @cached_property
    def footings(self) -> dict[Footing, Stencil]:
        """The box, split by what the first words of a move may depend on."""
        masks = self.masks
        parts = {
            Footing(grounded, wet): self.frame.pack((masks.grounded == grounded) & (masks.wet == wet))
            for grounded in (False, True)
            for wet in (False, True)
        }
        return {footing: Stencil(bits) for footing, bits in parts.items() if bits}

    @cached_property
    def vacant(self) -> Stencil:
        return Stencil(self.frame.pack(self.masks.vacant))

    @cached_property
    def _landed(self) -> Stencil:
        return Stencil(self.frame.pack(self.masks.vacant & self.masks.grounded))
