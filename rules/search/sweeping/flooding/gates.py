"""The board as a flood needs it: rows of whole bytes, and a mask only for the strides that cannot do without."""

from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.ground.masks import Box, Mask
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import Bitboard, Stencil, shifted
from rules.search.sweeping.helms import Stride

Octets = NDArray[np.uint8]

LEVELS, ROWS = 0, 1  # axes of a mask


class Aligned(Bitboard):
    """Bits run along x, and last along the `outer` axis. Only a step along x moves them within their bytes.

    The two inner axes end in a gutter, so a step out of the box lands where nothing can be.
    """

    def __init__(self, box: Box, outer: int) -> None:
        super().__init__(box)
        self.outer = outer
        self._padded = box.shape[outer], box.shape[1 - outer] + 2, len(box.xs) // 8 * 8 + 8
        self.size = self._padded[0] * self._padded[1] * self._padded[2]

    def delta(self, dx: int, dy: int, dz: int) -> int:
        outer, middle = (dy, dz) if self.outer == ROWS else (dz, dy)
        return (outer * self._padded[1] + middle) * self._padded[2] + dx

    def pack(self, mask: Mask) -> int:
        padded = np.zeros(self._padded, bool)
        self._inside(padded)[:] = mask
        return int.from_bytes(np.packbits(padded, bitorder="little").tobytes(), "little")

    def mask(self, octets: Octets) -> Mask:
        return self._inside(np.unpackbits(octets, bitorder="little").view(bool).reshape(self._padded))

    def _inside(self, padded: Mask) -> Mask:
        return padded[:, :-2, : len(self.box.xs)].swapaxes(0, self.outer)


class Gate(NamedTuple):
    """How far a stride moves the bits, and the number of the screen that they must then pass, if any."""

    delta: int = 0
    screen: int | None = None


class Gates(dict[Stride, Gate]):
    """For strides that keep off the ground, and so move all bits alike.

    `room` is where a unit begins, or any stride can bring it. A stride is open wherever it ends in the room, except at
    the positions of its screen. Strides in one direction share a screen where that shuts none of them wrongly.
    """

    def __init__(self, arena: Arena, frame: Aligned, strides: Iterable[Stride], seeds: Iterable[int]) -> None:
        super().__init__()
        self.frame = frame
        aligned = arena.framed(frame)
        ends: dict[Stride, tuple[int, int]] = {}
        for stride in strides:
            self[stride] = Gate()
            if stride.legs:
                [(stencil, delta)] = aligned[stride] or [(Stencil(0), 0)]
                ends[stride] = shifted(stencil[0], delta), delta
        self.room: int = reduce(or_, (*seeds, *(passed for passed, _ in ends.values())))
        self.longest = max((abs(delta) for _, delta in ends.values()), default=0)
        self.screens: list[int] = []
        self._served: list[tuple[int, int]] = []  # by each screen: the shift within a byte, and what must pass
        for stride, (passed, delta) in ends.items():
            fits = self.room & shifted(self.room, delta)
            shut = fits ^ (fits & passed)
            self[stride] = Gate(delta, self._screen(delta % 8, shut, fits & passed) if shut else None)

    def _screen(self, shift: int, shut: int, passed: int) -> int:
        for number, (its_shift, its_passed) in enumerate(self._served):
            if shift == its_shift and not (shut & its_passed or passed & self.screens[number]):
                self.screens[number] |= shut
                self._served[number] = shift, its_passed | passed
                return number
        self.screens.append(shut)
        self._served.append((shift, passed))
        return len(self.screens) - 1
