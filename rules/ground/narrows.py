"""Where a big creature squeezes: in a gap one size too small for it, and at either mouth of one."""

from functools import lru_cache

import numpy as np

from rules.board.terrain import SKY, Terrain, terrain_of
from rules.field import Board
from rules.ground.masks import Box, Mask, Masks, pulled
from rules.ground.passages import Ground


def narrows(board: Board, altitude_step: int, space: int) -> Mask:
    """[row, column]: the top left cells at which a creature of that space fills one less. Doors count as open.

    A gap is a straight, level step that the smaller space can take, and that the full one covers from nowhere.
    """
    return _narrows(terrain_of(board, altitude_step), space)


@lru_cache(maxsize=16)
def _narrows(terrain: Terrain, space: int) -> Mask:
    board, altitude_step = terrain.board, terrain.altitude_step
    walls, box = terrain.thin_walls, Box(range(board.width), range(board.height), range(-1, 0))
    full, small = (Masks(Ground(board, altitude_step, each), box) for each in (space, space - 1))
    doors, low = walls.doors if walls else frozenset[int](), small.floor < terrain.thin_wall_top

    def astride(masks: Masks) -> Mask:
        split = walls and masks.ground.space > 1
        return masks.astride(doors, False)[0] & low if split else np.zeros(low.shape, bool)

    level = np.where(astride(small), SKY, small.floor)
    needs = np.pad(np.where(astride(full), SKY, full.floor), ((1, 0), (1, 0)), constant_values=SKY)
    beyond = np.pad(level, ((0, 1), (0, 1)), constant_values=SKY)
    at_a_gap = np.zeros(level.shape, bool)
    for dx, dy, ahead, aside in ((1, 0, beyond[:-1, 1:], needs[:-1, 1:]), (0, 1, beyond[1:, :-1], needs[1:, :-1])):
        gap = (level < SKY) & (ahead == level) & (np.minimum(needs[1:, 1:], aside) > level)
        if walls:
            gap &= ~(Masks(Ground(board, altitude_step, space - 1, opened=doors), box).thin_walls(dx, dy, False) & low)
        at_a_gap |= gap | pulled(gap, -dy, -dx)
    return np.asarray(at_a_gap & (needs[1:, 1:] > level))
