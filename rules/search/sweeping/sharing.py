"""Arenas whose stencils outlast a search, for the units of one side that search the same small box in turn."""

from collections.abc import Hashable
from dataclasses import replace
from functools import cached_property
from math import prod
from threading import Lock

from cachetools import LRUCache, cached

from rules.board.bodies import bulk_of
from rules.ground.footway import Footway
from rules.ground.masks import Box
from rules.ground.passages import Ground
from rules.search.sweeping.arena import Arena, Shifts
from rules.search.sweeping.bitboards import Stencil
from rules.search.sweeping.helms import Stride
from rules.search.sweeping.openings import OpenSteps
from rules.steps import Footing, Going, Leg

_ARENAS = 8
_CUBES = 100_000  # in each
_HELMS = 2_500  # whose open steps each keeps


class SharedArena(Arena):
    """Only where a move may end is its own, since allies are in the way of nothing else."""

    def __init__(self, ground: Ground, box: Box) -> None:
        super().__init__(ground, box)
        enemies = tuple(body for body in ground.others if body.piece.side != ground.side)
        self._common = _common(replace(ground, bodies=enemies), box)

    def __missing__(self, stride: Stride) -> Shifts:
        return self._common.arena[stride]

    def leg(self, leg: Leg) -> list[tuple[Going, Stencil, int]]:
        return self._common.arena.leg(leg)

    @cached_property
    def footings(self) -> dict[Footing, Stencil]:
        return self._common.arena.footings

    @cached_property
    def _landed(self) -> Stencil:
        return Stencil(self.vacant[0] & self._common.arena._landed[0])

    @property
    def steps(self) -> OpenSteps:
        return self._common


def shared_arena(ground: Ground, box: Box) -> Arena:
    """On foot, allies are in the way too, so nothing is shared."""
    return Arena(ground, box) if isinstance(ground, Footway) or prod(box.shape) > _CUBES else SharedArena(ground, box)


def open_steps(arena: Arena) -> OpenSteps:
    return arena.steps if isinstance(arena, SharedArena) else OpenSteps(arena)


def _common(ground: Ground, box: Box) -> OpenSteps:
    if _kept(ground, box).size > _HELMS:
        _kept.cache_clear()
    return _kept(ground, box)


def all_that_legs_depend_on(ground: Ground, box: Box) -> Hashable:
    enemies = tuple(bulk_of(body, ground.altitude_step) for body in ground.others)
    areas = tuple(ground.hazards), tuple(ground.difficult_areas)
    return ground.terrain, box, ground.space, ground.tall, ground.opened, enemies, areas


@cached(LRUCache(_ARENAS), all_that_legs_depend_on, Lock())
def _kept(ground: Ground, box: Box) -> OpenSteps:
    return OpenSteps(Arena(ground, box))
