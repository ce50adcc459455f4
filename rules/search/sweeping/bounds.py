"""The box that a search needs, and whether it is too big to try."""

from collections.abc import Sequence
from math import prod
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached
from numpy.typing import NDArray

from rules import limits
from rules.ground.masks import Box, Heights, Masks
from rules.ground.passages import Ground
from rules.refusal import Refusal
from rules.search.sweeping.outset import Outset
from rules.steps import Extent, Start
from rules.system import Effort

_LIGHT_STEPS = 130  # its cells times the words that it can start with
_LIGHT_CUBES = 16_000
_HEAVY_CUBES = 400_000
_FLOORS = 8


def effort(outset: Outset) -> Effort:
    """Looks only at how far the unit can go, so it answers at once."""
    try:
        box = move_box(outset)
    except Refusal:
        return "too big"
    return "light" if is_light(outset, box) else "heavy" if prod(box.shape) <= _HEAVY_CUBES else "slow"


def is_light(outset: Outset, box: Box) -> bool:
    steps = farthest(outset.starts) * max(len(start.mover.words(start.helm)) for start in outset.starts)
    return steps <= _LIGHT_STEPS and prod(box.shape) <= _LIGHT_CUBES


def farthest(starts: Sequence[Start]) -> int:
    """No move goes more cells than this."""
    return max(start.mover.extent(start.helm).across for start in starts)


def walks(start: Start) -> bool:
    """Whether it keeps to the ground for the whole move."""
    return all(passage.walks for passage in start.mover.passages)


def move_box(outset: Outset) -> Box:
    """All that the unit can reach in this move. Refuses a search that is past the limits."""
    for start in outset.starts:
        cells = start.mover.extent(start.helm).across
        most = limits.SEARCH_CELLS_ON_GROUND if walks(start) else limits.SEARCH_CELLS
        if cells > most:
            raise _too_big(f"it could go {outset.ground.lattice.counted(cells)}, and the limit is {most}")
    box = box_around(outset, farthest(outset.starts))
    cubes = prod(box.shape)
    if cubes > limits.SEARCH_CUBES:
        raise _too_big(f"it spans {cubes:,} cubes of the board, and the limit is {limits.SEARCH_CUBES:,}")
    return box


def require_room(bits: int) -> None:
    """House rules can multiply the helms, which the size of the box does not show."""
    if bits > 8 * limits.SEARCH_BYTES:
        raise _too_big(f"it has so many ways to turn that they would pass the limit of {limits.SEARCH_BYTES >> 20} MB")


def _too_big(why: str) -> Refusal:
    return Refusal("limit", f"This move is too big to search: {why}. Orders given step by step still work.")


def box_around(outset: Outset, across: int, headroom: int = 0) -> Box:
    """The board within some cells of the unit, at the heights that it can reach in this move and `headroom` more."""
    ground, (x, y, z) = outset.ground, outset.cube
    flat = _clipped(ground, range(x - across, x + across + 1), range(y - across, y + across + 1), z)
    lowest, highest = ground_levels(ground, flat)
    levels = [z]
    for start in outset.starts:
        extent = start.mover.extent(start.helm)
        if start.mover.passage.gait:  # it may drop by any height, and climb as far as it can walk
            levels += [lowest, min(z + across, highest)]
        if walks(start):
            rise = _most_rise(outset, start, extent) + headroom
            levels += [max(z - rise, lowest), min(z + rise, highest)]
        else:
            deepest = int(ground.terrain.bed.min()) if any(map(ground.in_water, start.mover.passages)) else lowest
            levels += [max(z - extent.down - headroom, deepest), min(z + extent.up + headroom, top_level(ground))]
    return flat._replace(zs=range(min(levels), max(levels) + 1))


def whole_board(ground: Ground) -> Box:
    """Every cell, at level 0."""
    width, height = ground.board.width, ground.board.height
    return _clipped(ground, range(width), range(-width, height), 0)


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def cropped(values: NDArray[Any], box: Box, part: Box) -> NDArray[Any]:
    """A view of an array over a box, for a box within it."""
    x, y, z = (slice(own.start - axis.start, own.stop - axis.start) for own, axis in zip(part, box, strict=True))
    return values[z, y, x]


def top_level(ground: Ground) -> int:
    return ground.terrain.ceiling - ground.space + 1


def ground_levels(ground: Ground, flat: Box) -> tuple[int, int]:
    """The lowest and highest ground in a box that the unit could stand on."""
    board = whole_board(ground)
    floor = cropped(_floor(ground)[None], board, flat._replace(zs=board.zs))
    usable = floor[floor <= top_level(ground)]
    return (int(usable.min()), int(usable.max())) if usable.size else (flat.zs.start, flat.zs.start)


@cached(LRUCache(_FLOORS), lambda ground: (ground.terrain, ground.space), Lock())
def _floor(ground: Ground) -> Heights:
    return Masks(ground, whole_board(ground)).floor


def _most_rise(outset: Outset, start: Start, extent: Extent) -> int:
    """Its clearance at every step, or the height of a neighbouring cell, which it might scale."""
    ground, (x, y, z) = outset.ground, outset.cube
    lowest, highest = ground_levels(ground, _clipped(ground, range(x - 1, x + 2), range(y - 1, y + 2), z))
    return max((start.mover.passage.clearance or 0) // ground.altitude_step * extent.across, z - lowest, highest - z)


def _clipped(ground: Ground, xs: range, ys: range, z: int) -> Box:
    xs = range(max(xs.start, 0), min(xs.stop, ground.board.width))
    _, top = ground.lattice.coordinates((xs[-1], 0))
    _, bottom = ground.lattice.coordinates((xs[0], ground.board.height))
    return Box(xs, range(max(ys.start, top), min(ys.stop, bottom)), range(z, z + 1))
