"""The board as a flood needs it: rows of whole bytes, and a mask only for the strides that cannot do without."""

from collections.abc import Iterable
from copy import copy
from functools import reduce
from operator import or_
from typing import Any, NamedTuple, Self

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
        self._packing = np.zeros(self._padded, bool)

    def delta(self, dx: int, dy: int, dz: int) -> int:
        outer, middle = (dy, dz) if self.outer == ROWS else (dz, dy)
        return (outer * self._padded[1] + middle) * self._padded[2] + dx

    def pack(self, mask: Mask) -> int:
        self._inside(self._packing)[:] = mask
        return int.from_bytes(np.packbits(self._packing, bitorder="little").tobytes(), "little")

    def mask(self, octets: Octets) -> Mask:
        return self._inside(np.unpackbits(octets, bitorder="little").view(bool).reshape(self._padded))

    def octets(self, bits: int) -> Octets:
        return np.frombuffer(bits.to_bytes(self.size // 8, "little"), np.uint8)

    def cropped(self, bits: int, part: "Aligned") -> int:
        """Those in a part of the box, and some in its gutter. It has every level, and begins at a whole byte."""
        octets = np.zeros(part.size // 8, np.uint8)
        part._rows(octets, part)[...] = self._rows(self.octets(bits), part)
        return int.from_bytes(octets.tobytes(), "little")

    def widen(self, sets: Iterable[Octets], used: range, wider: "Aligned") -> None:
        """Lay sets out again, in place, for a box of which this is such a part. They have only the `used` bytes."""
        plane = self.delta(0, 0, 1) // 8
        levels = slice(used.start // plane, min(used.stop // plane + 1, len(self.box.zs)))
        span, old = slice(levels.start * plane, levels.stop * plane), np.zeros(wider.size // 8, np.uint8)
        rows = self._rows(old, self)[levels]
        for octets in sets:
            old[span], octets[span] = octets[span], 0
            wider._rows(octets, self)[levels] = rows

    def _rows(self, octets: Octets, part: "Aligned") -> NDArray[Any]:
        """A view of the rows of a part, each as one item, since NumPy is slow to copy short rows."""
        (xs, ys, _), (depth, height, width) = part.box, self._padded
        x, y, length = (xs.start - self.box.xs.start) // 8, ys.start - self.box.ys.start, -(-len(xs) // 8)
        cubes = octets[: self.size // 8].reshape(depth, height, width // 8)
        return cubes[:, y : y + len(ys), x : x + length].view(f"V{length}")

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

    def cropped(self, part: Aligned) -> Self:
        """The same, for a part of the box that nothing leaves except over the box's own edge."""
        gates, frame = copy(self), self.frame
        gates.frame, gates.screens = part, [frame.cropped(screen, part) for screen in self.screens]
        gates.room = frame.cropped(self.room, part) & part.pack(np.broadcast_to(True, part.box.shape))
        for stride, gate in self.items():
            if gate.delta:
                gates[stride] = gate._replace(delta=sum(part.delta(*leg[:3]) for leg in stride.legs))
        return gates

    def _screen(self, shift: int, shut: int, passed: int) -> int:
        for number, (its_shift, its_passed) in enumerate(self._served):
            if shift == its_shift and not (shut & its_passed or passed & self.screens[number]):
                self.screens[number] |= shut
                self._served[number] = shift, its_passed | passed
                return number
        self.screens.append(shut)
        self._served.append((shift, passed))
        return len(self.screens) - 1
