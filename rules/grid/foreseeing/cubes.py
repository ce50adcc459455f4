"""The cubes of a board, numbered level by level and row by row in lattice coordinates."""

import numpy as np

from rules.board.bodies import Along
from rules.foresight import Choice, Numbers
from rules.ground.masks import Box
from rules.search.sweeping.bitboards import Bitboard


class Numbering:
    def __init__(self, board: Box) -> None:
        self._xs, self._ys, _ = board

    def place(self, x: Along, y: Along, z: Along) -> Along:
        place: Along = (z * len(self._ys) + y - self._ys.start) * len(self._xs) + x
        return place

    def cubes(self, places: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        rest, x = np.divmod(places, len(self._xs))
        z, y = np.divmod(rest, len(self._ys))
        return x, y + self._ys.start, z

    def within(self, box: Box, x: Numbers, y: Numbers, z: Numbers) -> Choice:
        inside = [(axis.start <= at) & (at < axis.stop) for axis, at in zip(box, (x, y, z), strict=True)]
        return np.asarray(inside[0] & inside[1] & inside[2])

    def index(self, box: Box, places: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """Into an array over a box that holds them all."""
        x, y, z = self.cubes(places)
        return z - box.zs.start, y - box.ys.start, x - box.xs.start

    def members(self, frame: Bitboard, bits: int) -> Numbers:
        """In rising order."""
        (z, y, x), (xs, ys, zs) = np.nonzero(frame.unpack(bits)), frame.box
        return self.place(x + xs.start, y + ys.start, z + zs.start)

    def bits(self, frame: Bitboard, places: Numbers) -> int:
        """Those that lie in the frame."""
        mask = np.zeros(frame.box.shape, bool)
        mask[self.index(frame.box, places[self.within(frame.box, *self.cubes(places))])] = True
        return frame.pack(mask)
