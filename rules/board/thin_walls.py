"""Thin walls and closed doors, and the centre-to-centre lines that they block."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from rules.field import Cell, Grid, ThinWall

# A line through the very end of a wall touches it, however the wall's coordinates were rounded.
_TOUCH = 1e-6
# Centres are taken to be this far east and south, so that none is on a wall: less than walls are rounded to, at a slope
# that no wall has.
_NUDGE = (1e-5, 0.6180339887e-5)
_SHORT_OF_CENTRE = 1e-3
_QUESTIONS = 32

UNKNOWN = -1


class ThinWalls:
    def __init__(self, grid: Grid, walls: Iterable[ThinWall]) -> None:
        self._hexes = grid == "hex"
        self._walls = [wall for wall in walls if wall.door is None or wall.closed]
        self._opens = np.array([wall.door is not None and not wall.locked for wall in self._walls], bool)
        self._doors = np.array([-1 if wall.door is None else wall.door for wall in self._walls], int)
        self.doors = frozenset(wall.door for wall in self._walls if wall.door is not None)
        self._ends = np.array([(wall.start, wall.end) for wall in self._walls], float).reshape(-1, 2, 2)
        self._tree = shapely.STRtree(self._lines(self._ends))
        # For a number of cells and a question about these walls, room to note each cell's answer.
        self.notes = lru_cache(_QUESTIONS)(lambda cells, *_: np.full(cells, UNKNOWN, np.int8))

    def touched(self, steps: Iterable[tuple[Cell, Cell]]) -> list[ThinWall]:
        """The walls and closed doors that block any of the steps."""
        _, walls = self._touches(np.array(list(steps)))
        return [self._walls[index] for index in sorted(set(walls.tolist()))]

    def stop(self, steps: NDArray[np.int64], opened: frozenset[int], *, may_open: bool) -> NDArray[np.bool_]:
        """Which steps, given as [step, end, axis], are blocked. With `may_open`, an unlocked door blocks none."""
        near = self._near(steps)
        lines, walls = self._touches(steps[near])
        yields = np.isin(self._doors[walls], list(opened)) | (self._opens[walls] & may_open)
        stopped = np.zeros(len(steps), bool)
        stopped[near[lines[~yields]]] = True
        return stopped

    def _near(self, steps: NDArray[np.int64]) -> NDArray[np.intp]:
        """The steps whose box may meet a wall's. Making a line of each step costs far more than this."""
        if self._hexes or not len(steps):
            return np.arange(len(steps))
        corners = np.minimum(steps[:, 0], steps[:, 1])
        longest, origin = abs(steps[:, 1] - steps[:, 0]).max(axis=0), corners.min(axis=0)
        size = corners.max(axis=0) - origin + 1
        low = np.ceil(self._ends.min(axis=1) - longest - _SHORT_OF_CENTRE)
        high = np.floor(self._ends.max(axis=1) + _SHORT_OF_CENTRE) + 1
        (left, top), (right, bottom) = (np.clip(each - origin, 0, size).astype(int).T for each in (low, high))
        edges = np.zeros(size + 1, int)  # summed along both axes, the number of boxes over each corner
        for x, y, sign in ((left, top, 1), (right, top, -1), (left, bottom, -1), (right, bottom, 1)):
            np.add.at(edges, (x, y), sign)
        return np.flatnonzero(edges.cumsum(axis=0).cumsum(axis=1)[tuple((corners - origin).T)])

    def _touches(self, steps: NDArray[np.int64]) -> NDArray[np.int64]:
        """Pairs of step and wall. A straight step must cross a wall, and any other need only touch it on the way."""
        if self._hexes:
            return self._tree.query(self._lines(steps), "dwithin", _TOUCH)
        crossed = self._tree.query(self._lines(steps + _NUDGE), "intersects")
        diagonal = np.flatnonzero((steps[:, 0] != steps[:, 1]).all(axis=1))
        if not diagonal.size:
            return crossed
        ends = steps[diagonal]
        lines, walls = self._tree.query(
            self._lines(ends + (ends[:, ::-1] - ends) * _SHORT_OF_CENTRE), "dwithin", _TOUCH
        )
        return np.hstack([crossed, [diagonal[lines], walls]])

    def _lines(self, ends: NDArray[Any]) -> NDArray[np.object_]:
        points = ends.astype(float).reshape(-1, 2, 2)
        if self._hexes:  # odd columns sit half a hex lower
            points[..., 1] += (1 - abs(points[..., 0] % 2 - 1)) / 2
        lines = np.asarray(shapely.linestrings(points), object)
        dots = (points[:, 0] == points[:, 1]).all(axis=1)
        lines[dots] = shapely.points(points[dots, 0])  # GEOS does not measure from a line of no length
        return lines
