"""A board's terrain as arrays of heights, in whole cubes."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.board.same import Same
from rules.board.thin_walls import ThinWalls
from rules.field import Board, Patch

SKY = 1 << 24  # the height of a wall that goes all the way up, and of everything off the board
_DEFAULT_DEPTH = 4  # cubes, for water or a pit with no height


class Terrain:
    """Arrays are indexed [row, column]. `bed` is the top of what is solid, and `floor` of what is solid or water."""

    def __init__(self, board: Board, altitude_step: int) -> None:
        self.board = board
        self.altitude_step = altitude_step
        self.ceiling = board.ceiling // altitude_step
        self.bed: NDArray[np.int32] = np.zeros((board.height, board.width), np.int32)
        self.water: NDArray[np.bool_] = np.zeros(self.bed.shape, bool)
        self.rough: NDArray[np.bool_] = np.zeros(self.bed.shape, bool)
        for patch in board.terrain:
            self._lay(patch)
        self.floor: NDArray[np.int32] = np.where(self.water, 0, self.bed)
        self.has_water = bool(self.water.any())
        self.uneven = bool(((self.floor != 0) & (self.floor < SKY)).any())
        high, low = ([wall for wall in board.thin_walls if (wall.kind == "low wall") == each] for each in (False, True))
        self.thin_walls = ThinWalls(board.grid, high) if high else None
        self.low_walls = ThinWalls(board.grid, low) if low else None
        self.thin_wall_top = SKY if board.wall_height is None else self._cubes(board.wall_height)

    def _lay(self, patch: Patch) -> None:
        (left, top), (right, bottom) = patch.first, patch.last
        area = np.s_[max(top, 0) : max(bottom + 1, 0), max(left, 0) : max(right + 1, 0)]
        if patch.on_top:
            self.rough[area] = ~self.water[area]  # a boat floats over it
            return
        self.bed[area] = self._bed(patch)
        self.water[area] = patch.kind == "water"
        self.rough[area] = patch.kind == "difficult"

    def _bed(self, patch: Patch) -> int:
        if patch.kind == "wall":
            return SKY if patch.height is None else self._cubes(patch.height)
        if patch.kind in ("pit", "water"):
            return -(_DEFAULT_DEPTH if patch.height is None else self._cubes(patch.height))
        return 0

    def _cubes(self, height: int) -> int:
        """Part of a cube counts as all of it."""
        return min(-(-height // self.altitude_step), SKY)


def terrain_of(board: Board, altitude_step: int) -> Terrain:
    return _of_this_board(Same(board), altitude_step)


@lru_cache(maxsize=8)
def _of_this_board(same: Same[Board], altitude_step: int) -> Terrain:
    return _of_an_equal_board(replace(same.thing, areas=()), altitude_step)


_of_an_equal_board = lru_cache(maxsize=16)(Terrain)
