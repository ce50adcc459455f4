"""Reach: every ending of a move, the safe ones and those that only a risky order gives."""

from dataclasses import replace

import numpy as np

from rules.answers import Reach
from rules.ground.masks import Box, Mask, Masks
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bounds import move_box
from rules.search.sweeping.endings import Endings
from rules.search.sweeping.flooding.flood import Unpack, flood
from rules.search.sweeping.helms import Node
from rules.search.sweeping.moves import MoveSearch
from rules.search.sweeping.outset import Outset
from rules.steps import Ending


def reach(outset: Outset, *, risky: bool = True, arena: Arena | None = None) -> Reach:
    """Without `risky`, only safe endings are sought. Searches on one ground may share an `arena` that holds all."""
    move = MoveSearch.first(outset, move_box(outset)) if arena is None else MoveSearch.within(arena, outset)
    reached = _flood(move, risky)
    masks = move.arena.masks
    if risky and masks.hazards:
        heedless = replace(outset, ground=replace(outset.ground, heedless=True), risky=True)
        reached += _flood(MoveSearch.first(heedless, masks.box), risky)
    box = _with_falls(masks, max((ending.fall for (_, ending, _), _ in reached), default=0) if risky else 0)
    below = masks.box.zs.start - box.zs.start

    def layers(facing: str) -> tuple[Mask, Mask]:
        safe, unsafe = np.zeros(box.shape, bool), np.zeros(box.shape, bool)
        for (_, ending, rolled), places in (each for each in reached if each[0][0] == facing):
            stays, falls = _split(move.arena, ending, places() & masks.roomy)
            if stays is not None and (risky or not rolled):
                (unsafe if rolled else safe)[below:] |= stays
            if falls is not None and risky:
                _drop(masks, falls, ending.fall, unsafe)
        return safe, unsafe

    return Endings(outset.ground, box, {facing for (facing, _, _), _ in reached}, layers)


def _flood(move: MoveSearch, risky: bool) -> list[tuple[tuple[str, Ending, bool], Unpack]]:
    """Positions by facing, by what ending there means, and by whether it ran a risk on the way."""
    return flood(move.arena, move.seeds, _outcome, risky=risky)


def _outcome(node: Node) -> tuple[str, Ending, bool] | None:
    return None if node.ending.kind == "short" else (node.facing, node.ending, node.risky)


def _split(arena: Arena, ending: Ending, ends: Mask) -> tuple[Mask | None, Mask | None]:
    """Where the ending is harmless, and where it is not."""
    if ending.kind == "grounded":
        return ends & arena.masks.grounded, ends & ~arena.masks.grounded
    return (ends, None) if ending.kind == "safe" else (None, ends)


def _with_falls(masks: Masks, fall: int) -> Box:
    zs = masks.box.zs
    return masks.box._replace(zs=range(min(zs.start, max(zs.start - fall, int(masks.floor.min()))), zs.stop))


def _drop(masks: Masks, falling: Mask, cubes: int, into: Mask) -> None:
    """`Ground.fall` for a whole set. `into` has the same top as the box, and may go lower."""
    below = len(into) - len(falling)
    aloft = falling & masks.at_or_above(masks.floor + cubes)
    lost = max(cubes - below, 0)  # levels from which so long a fall would leave `into`, and so meets the ground
    into[below - cubes + lost :][: len(aloft[lost:])] |= aloft[lost:]
    if (stopped := falling ^ aloft).any():
        landing = stopped & masks.at_or_above(masks.floor)
        into[below:] |= stopped ^ landing  # under water, it stays where it is
        ys, xs = np.nonzero(landing.any(axis=0))
        into[masks.floor[ys, xs] - masks.box.zs.start + below, ys, xs] = True
