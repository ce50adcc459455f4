"""The way to a goal for something that could step in any direction. It knows walls and no helms, so it is cheap."""

from collections.abc import Iterator
from functools import cached_property
from math import prod

import numpy as np

from rules.ground.masks import Box
from rules.search.aiming.goal import Aim, Goal, Numbers
from rules.search.aiming.heights import BRIEF_CUBES, level_tries
from rules.search.sweeping.arena import Arena, Shifts
from rules.search.sweeping.bitboards import shifted, whole
from rules.search.sweeping.bounds import walks, whole_board
from rules.search.sweeping.outset import Outset
from rules.steps import FALLING, Leg

_FLOOD = 100_000_000  # steps times cubes


class Scent:
    """It ends at the goal, or as near as walls allow: `miss` is then above 0."""

    def __init__(self, outset: Outset, goal: Goal, box: Box) -> None:
        self.outset, self.goal = outset, goal
        self.arena = Arena(outset.ground, box)
        self._aim = Aim(self.arena, goal, None)
        self._shifts: Shifts = [
            (stencil, delta)
            for leg in free_legs(outset)
            for going, stencil, delta in self.arena.leg(leg)
            if not going & FALLING
        ]
        self._here = whole(self.arena.frame.only(*outset.cube))
        self.miss, self._ends = self._aim.closest(self._within_reach())
        self._rings = [*self._flood(self._ends, self._here, backward=True)]

    @property
    def length(self) -> int:
        return len(self._rings) - 1

    @cached_property
    def winds(self) -> bool:
        """Whether it is longer than it would be with nothing in the way."""
        lattice, box, here = self.outset.ground.lattice, self.arena.frame.box, self.outset.position.cell
        climbs = not all(map(walks, self.outset.starts))
        return all(
            lattice.distance(here, lattice.cell(box.xs[x], box.ys[y])) + climbs * abs(box.zs[z] - self.outset.cube[2])
            < self.length
            for z, y, x in np.argwhere(self.arena.frame.unpack(self._ends)).tolist()
        )

    def farthest_along(self, positions: int) -> tuple[tuple[int, int], int]:
        """A number that is lower the nearer they come to its end, and those of the positions that come so near."""
        steps = next((steps for steps, ring in enumerate(self._rings) if ring & positions), len(self._rings))
        distance, closest = self._aim.closest(positions & self._rings[steps] if steps <= self.length else positions)
        return (steps, distance), closest

    def steps_over(self, box: Box) -> Numbers:
        """[z, y, x]: the steps still to go. It counts no farther back than one step behind the unit."""
        frame, own = self.arena.frame, self.arena.frame.box
        steps = np.full(own.shape, len(self._rings))
        for count, ring in enumerate(self._rings):
            steps[frame.unpack(ring)] = count
        zs = np.array(box.zs)
        levels = zs.clip(own.zs[0], own.zs[-1])
        part = steps[np.ix_(levels - own.zs.start, np.array(box.ys) - own.ys.start, np.array(box.xs) - own.xs.start)]
        return np.asarray(part + abs(zs - levels)[:, None, None])

    def _within_reach(self) -> int:
        return sum(self._flood(self._here, self._aim.positions(None), backward=False))

    def _flood(self, ring: int, until: int, *, backward: bool) -> Iterator[int]:
        """The positions first met after each number of steps."""
        seen = ring
        for _ in range(_FLOOD // self.arena.frame.size):
            yield ring
            if ring & until:
                return
            met = seen
            for stencil, delta in self._shifts:
                met |= shifted(ring, -delta) & stencil[0] if backward else shifted(ring & stencil[0], delta)
            ring, seen = met ^ seen, met
            if not ring:
                return


def scent_of(outset: Outset, goal: Goal) -> Scent | None:
    """The shortest, and of those the one with the fewest levels. None if the two are too far apart in height."""
    best: Scent | None = None
    for tried, levels in enumerate(level_tries(outset, goal)):
        box = whole_board(outset.ground)._replace(zs=levels)
        if prod(box.shape) > BRIEF_CUBES or (best and not best.miss and (tried > 1 or not best.winds)):
            break
        scent = Scent(outset, goal, box)
        if best is None or (scent.miss, scent.length) < (best.miss, best.length):
            best = scent
    return best


def free_legs(outset: Outset) -> list[Leg]:
    passages = {passage: passage.walks for start in outset.starts for passage in start.mover.passages}
    level = [Leg(dx, dy, 0, passage) for passage in passages for dx, dy in outset.ground.lattice.offsets]
    level += (
        leg for start in outset.starts for leg in start.mover.repertoire if leg.over or leg.passage.gait == "climb"
    )
    return level + [Leg(0, 0, dz, passage) for passage, on_foot in passages.items() if not on_foot for dz in (1, -1)]
