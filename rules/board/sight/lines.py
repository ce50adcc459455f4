"""A clear line: the one question that sight, cover, areas and fog are built on."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rules.board.sight.faces import BOTTOM, TOP, Faces, joined, of_walls, outline
from rules.board.sight.fan import Fan
from rules.board.sight.plane import ENDLESS, HALF_CELL, Figure, Flags, Ints, Spot, plane_of
from rules.board.sight.points import SIGHT_POINTS, CellPoints
from rules.board.terrain import Terrain
from rules.field import Board, Cell

Obscuring = frozenset[Cell | tuple[int, int, int] | tuple[int, int, int, int]]
"""Cubes, as (column, row, level); stacks of them, with a lowest and a highest level; and cells, at every height."""

_EYES_AT_ONCE = 6
_MANY_CELLS = 500
_DISTRICT = 64 * HALF_CELL


class _Cloud(NamedTuple):
    """The cells, as [row, column], that are obscured from one height to another."""

    bottom: int
    top: int
    cells: Flags


class Lines:
    """A line is blocked where it touches the ground, a thin wall, a closed door or an obscuring cube."""

    def __init__(self, board: Board, terrain: Terrain, obscuring: Obscuring = frozenset()) -> None:
        self.plane, self.width, self.height = plane_of(board.grid), board.width, board.height
        self.ground: Ints = np.clip(2 * terrain.bed.astype(np.int64), -ENDLESS, ENDLESS)
        self._highest = int(self.ground.max())
        top = min(2 * terrain.thin_wall_top, ENDLESS)
        walls = joined(of_walls(self.plane, [wall for wall in board.thin_walls if wall.blocks_sight], top))
        self.low_walls = of_walls(self.plane, [wall for wall in board.thin_walls if wall.kind == "low wall"])
        self.points = CellPoints(self.plane, board.width, board.height, walls, top)
        self._clouds = list(_clouds(board, obscuring))
        sides = [outline(self.plane, self.ground, int(self.ground.min()))]
        for bottom, lid, cells in self._clouds:
            sides.append(outline(self.plane, np.where(cells, lid, bottom), bottom, bottom))
        self._faces = _with_boxes(np.hstack([walls, joined(np.hstack(sides))]))
        self._districts = lru_cache(16)(self._district)
        self._open = not (self._faces.size or self._clouds)  # so every line above the ground is clear

    def clear(self, start: Spot, end: Spot) -> bool:
        ends = np.array([start, end])
        buried = any(self._among(self.ground >= spot[2], spot) for spot in ends if spot[2] <= self._highest)
        return not (buried or self.blocked(ends[0, :, None], ends[1, :, None]).item())

    def blocked(self, eyes: Ints, points: Ints) -> Flags:
        """For the line from each eye to each point, as [eye, point]. Both have x, y and height as their rows.

        All must be above the ground of their own cells, as sight points are.
        """
        if not (eyes.size and points.size):
            return np.ones((eyes.shape[1], points.shape[1]), bool)
        least, most = points.min(1), points.max(1)
        batches = (eyes[:, first : first + _EYES_AT_ONCE] for first in range(0, eyes.shape[1], _EYES_AT_ONCE))
        return np.vstack(
            [self._clouded(some, points, self._fan(some, least, most).blocked(points)) for some in batches]
        )

    def reached(self, eyes: Ints, cells: Ints, heights: Ints) -> Flags:
        """Whether some line is clear from one cell's eyes to the sight points of each cell, numbered row by row."""
        reached = np.full(len(cells), self._open)
        if self._open or not cells.size:
            return reached
        centres, spread = self.points.centres(cells, heights), np.array([*self.points.spread, 0])
        fan = self._fan(eyes, centres.min(1) - spread, centres.max(1) + spread)
        left = np.flatnonzero(fan.may_reach(centres, self.points.spread))
        points = self.points.of(cells[left], heights[left])
        if len(left) > _MANY_CELLS:  # in the open, the first line to a cell mostly settles it
            hidden = self.blocked(eyes[:, :1], points[:, 0])[0]
            reached[left[~hidden]] = True
            left, points = left[hidden], points.compress(hidden, 2)
        if left.size:
            blocked = self._clouded(eyes, points.reshape(3, -1), fan.blocked(points.reshape(3, -1)))
            reached[left] = ~blocked.reshape(-1, len(left)).all(0)
        return reached

    def sight_points(self, figure: Figure, reach: int = SIGHT_POINTS) -> Ints:
        """[x, y or height; corner; cell], for its cells that are on the board and whose ground is below its eyes."""
        cells = [y * self.width + x for x, y in figure.cells if self._holds(x, y, figure.eye_height)]
        return self.points.of(np.array(cells, np.int64), np.array(figure.eye_height), reach)

    def centre(self, figure: Figure) -> Spot:
        """Where a line to its centre ends: just off any wall that the centre is on."""
        x, y, height = self.plane.centre(figure)
        return (*self.points.middle(x, y), height)

    def _fan(self, eyes: Ints, least: Ints, most: Ints) -> Fan:
        """With the faces that lines may touch on their way into that box."""
        least, most = np.minimum(eyes.min(1), least), np.maximum(eyes.max(1), most)
        district = self._districts(*(least[:2] // _DISTRICT).tolist(), *(most[:2] // _DISTRICT).tolist())
        return Fan(eyes, _overlapping(district, least, most)[:6], int(least[2]))

    def _district(self, west: int, north: int, east: int, south: int) -> Ints:
        """Kept, so that a short look does not go through all the faces of a large board."""
        least, most = np.array([(west, north, -1), (east + 1, south + 1, 1)]) * (_DISTRICT, _DISTRICT, ENDLESS)
        return _overlapping(self._faces, least, most)

    def _holds(self, x: int, y: int, height: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height and height > self.ground[y, x]

    def _clouded(self, eyes: Ints, points: Ints, blocked: Flags) -> Flags:
        """Adds the lines that touch no cloud's side, but start within it or come in from above or below."""
        if not self._clouds:
            return blocked
        eye, point = np.divmod(np.flatnonzero(~blocked), points.shape[1])
        start, run = eyes.T[eye], points.T[point] - eyes.T[eye]
        for bottom, top, cells in self._clouds:
            climb = start[:, 2].clip(bottom, top) - start[:, 2]
            share = climb / np.where(run[:, 2] == 0, 1e-9, run[:, 2])
            lines = np.flatnonzero((share >= 0) & (share <= 1))
            inside = lines[self._among(cells, start[lines] + run[lines] * share[lines, None])]
            blocked[eye[inside], point[inside]] = True
        return blocked

    def _among(self, cells: Flags, points: Ints) -> Flags:
        x, y = self.plane.cells_at(points)
        on_board = (x >= 0) & (x < self.width) & (y >= 0) & (y < self.height)
        return np.asarray(on_board & cells[y * on_board, x * on_board])


def _with_boxes(faces: Faces) -> Ints:
    """Six more rows: the least x, y and height of each face, and then the most."""
    one, other = faces[[0, 1, BOTTOM]], faces[[2, 3, TOP]]
    return np.vstack([faces, np.minimum(one, other), np.maximum(one, other)])


def _overlapping(boxed: Ints, least: Ints, most: Ints) -> Ints:
    return boxed.compress(((boxed[6:9] <= most[:, None]) & (boxed[9:] >= least[:, None])).all(0), 1)


def _clouds(board: Board, obscuring: Obscuring) -> Iterator[_Cloud]:
    """Each stack of cubes is one piece, and pieces with the same bottom and top are one cloud."""
    stacks: dict[tuple[int, int], Flags] = defaultdict(lambda: np.zeros((board.height, board.width), bool))
    for x, y, *level in obscuring:
        if not (0 <= x < board.width and 0 <= y < board.height):
            continue
        if not level:
            stacks[-ENDLESS, ENDLESS][y, x] = True
        elif level[1:]:
            stacks[2 * level[0], 2 * level[1] + 2][y, x] = True
        elif (x, y, level[0] - 1) not in obscuring:
            above = level[0] + 1
            while (x, y, above) in obscuring:
                above += 1
            stacks[2 * level[0], 2 * above][y, x] = True
    return (_Cloud(bottom, top, cells) for (bottom, top), cells in stacks.items())
