"""Thin walls and closed doors, and the centre-to-centre lines that touch them."""

from collections.abc import Iterable

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.field import Board, Cell, ThinWall

# A line through the very end of a wall touches it, however the wall's coordinates were rounded.
_TOUCH = 1e-6


class ThinWalls:
    def __init__(self, board: Board) -> None:
        self._hexes = board.grid == "hex"
        self._walls = [wall for wall in board.thin_walls if wall.door is None or wall.closed]
        self._opens = np.array([wall.door is not None and not wall.locked for wall in self._walls], bool)
        self._doors = np.array([-1 if wall.door is None else wall.door for wall in self._walls], int)
        self._tree = shapely.STRtree(self._lines(np.array([(wall.start, wall.end) for wall in self._walls])))

    def touched(self, steps: Iterable[tuple[Cell, Cell]]) -> list[ThinWall]:
        """The walls and closed doors that any of the steps touch."""
        _, walls = self._touches(np.array(list(steps)))
        return [self._walls[index] for index in sorted(set(walls.tolist()))]

    def stop(self, steps: NDArray[np.int64], opened: frozenset[int], *, may_open: bool) -> NDArray[np.bool_]:
        """Which steps, given as [step, end, axis], are blocked. With `may_open`, an unlocked door blocks none."""
        lines, walls = self._touches(steps)
        yields = np.isin(self._doors[walls], list(opened)) | (self._opens[walls] & may_open)
        stopped = np.zeros(len(steps), bool)
        stopped[lines[~yields]] = True
        return stopped

    def _touches(self, steps: NDArray[np.int64]) -> NDArray[np.int64]:
        return self._tree.query(self._lines(steps), "dwithin", _TOUCH)

    def _lines(self, ends: NDArray[np.int64]) -> NDArray[np.object_]:
        points = ends.astype(float).reshape(-1, 2, 2)
        if self._hexes:  # odd columns sit half a hex lower
            points[..., 1] += (1 - abs(points[..., 0] % 2 - 1)) / 2
        lines = np.asarray(shapely.linestrings(points), object)
        dots = (points[:, 0] == points[:, 1]).all(axis=1)
        lines[dots] = shapely.points(points[dots, 0])  # GEOS does not measure from a line of no length
        return lines
