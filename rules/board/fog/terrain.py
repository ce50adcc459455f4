"""The terrain of some cells, in one form whatever lies beyond them and whatever order it was laid in."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from rules.board.fog.cells import as_grid, unpacked
from rules.board.terrain import terrain_of
from rules.field import LOOKS, Board, Patch, TerrainKind, TerrainLook
from rules.geometry.bits import as_bits
from rules.geometry.lattice import lattice_of

Codes = NDArray[np.int64]

_KINDS: tuple[TerrainKind, ...] = ("clear", "wall", "pit", "water")
_LOOKS: tuple[TerrainLook | None, ...] = (None, *LOOKS)
# A cell's code is the sum of multiples of these. Its rough's look and its height are counted from 1.
_ROUGH, _KIND, _LOOK, _HEIGHT = 1, 16, 64, 1024


@lru_cache(32)
def _codes(terrain: tuple[Patch, ...], width: int, height: int) -> Codes:
    codes = np.zeros((height, width), np.int64)
    for patch in terrain:
        (left, top), (right, bottom) = patch.first, patch.last
        area = np.s_[top : bottom + 1, left : right + 1]
        look = _LOOKS.index(patch.look)
        if patch.kind == "difficult":
            codes[area] = (codes[area] // _KIND * _KIND if patch.on_top else 0) + (look + 1) * _ROUGH
        else:
            tall = 0 if patch.height is None else patch.height + 1
            codes[area] = _KINDS.index(patch.kind) * _KIND + look * _LOOK + tall * _HEIGHT
    return codes


@lru_cache(32)
def terrain_on(terrain: tuple[Patch, ...], width: int, height: int, cells: int) -> tuple[Patch, ...]:
    if not terrain:
        return ()
    codes = np.where(as_grid(cells, width, height), _codes(terrain, width, height), 0)
    return (*_patches(codes // _KIND * _KIND), *_patches(codes % _KIND))


def _patches(codes: Codes) -> Iterator[Patch]:
    """Each row's runs, joined to the same run in the rows above."""
    tops: dict[tuple[int, int, int], int] = {}
    rows: list[list[int]] = [*codes.tolist(), []]
    for y, row in enumerate(rows):
        runs = set(_runs(row)) if any(row) else set()
        for code, left, right in sorted(tops.keys() - runs):
            first, last = (left, tops.pop((code, left, right))), (right, y - 1)
            if code < _KIND:
                yield Patch("difficult", first, last, on_top=True, look=_LOOKS[code // _ROUGH - 1])
            else:
                height = code // _HEIGHT - 1 if code >= _HEIGHT else None
                yield Patch(_KINDS[code % _LOOK // _KIND], first, last, height, look=_LOOKS[code % _HEIGHT // _LOOK])
        tops |= dict.fromkeys(runs - tops.keys(), y)


def _runs(row: list[int]) -> Iterator[tuple[int, int, int]]:
    left = 0
    for code, run in groupby(row):
        length = len(list(run))
        if code:
            yield code, left, left + length - 1
        left += length


def differing(one: tuple[Patch, ...], other: tuple[Patch, ...], width: int, height: int) -> int:
    """The cells whose terrain is not the same in both."""
    return 0 if one == other else as_bits(_codes(one, width, height) != _codes(other, width, height))


def walled(board: Board) -> int:
    """The cells of wall terrain."""
    codes = _codes(board.terrain, board.width, board.height)
    return as_bits(codes % _LOOK // _KIND == _KINDS.index("wall")) if board.terrain else 0


def walls_round(board: Board, cells: int, altitude_step: int) -> int:
    """The cells of wall terrain that bound these, with no thin wall between."""
    return bounding(board, cells, walled(board), altitude_step)


def bounding(board: Board, cells: int, among: int, altitude_step: int) -> int:
    """Those `among` some others that bound these cells, with no thin wall between."""
    if not (solid := among & ~cells):
        return 0
    lattice, seen = lattice_of(board.grid), as_grid(cells, board.width, board.height)
    found, candidates = np.zeros_like(seen), as_grid(solid, board.width, board.height)
    thin_walls = terrain_of(board, altitude_step).thin_walls
    y, x = np.nonzero(seen)
    for dx, dy in lattice.offsets:
        to_x = x + dx
        to_y = y + dy + (to_x // 2 - x // 2 if board.grid == "hex" else 0)
        steps = np.stack([x, y, to_x, to_y], axis=1)[
            (to_x >= 0) & (to_x < board.width) & (to_y >= 0) & (to_y < board.height)
        ]
        steps = steps[candidates[steps[:, 3], steps[:, 2]]]
        if thin_walls and len(steps):
            steps = steps[~thin_walls.stop(steps.reshape(-1, 2, 2), frozenset(), may_open=False)]
        found[steps[:, 3], steps[:, 2]] = True
    return as_bits(found)


@lru_cache(8)
def with_the_dark_walled(board: Board) -> Board:
    """The board for a search, which keeps to the cells that are known."""
    dark = as_grid(unpacked(board.dark), board.width, board.height)
    return replace(board, terrain=(*board.terrain, *_patches(dark * _KINDS.index("wall") * _KIND)))
