"""The way to a goal for something that could step in any direction. It knows walls and no helms, so it is cheap."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from math import prod
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from rules.answers import Body
from rules.board.bodies import bulk_of
from rules.board.same import Same
from rules.ground.masks import Box
from rules.search.aiming.goal import Aim, Goal, Numbers
from rules.search.aiming.heights import BRIEF_CUBES, level_tries
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import joined, shifted, whole
from rules.search.sweeping.bounds import farthest, top_level, walks, whole_board
from rules.search.sweeping.openings import OpenSteps
from rules.search.sweeping.outset import Outset
from rules.search.sweeping.shadow import flat_arena
from rules.search.sweeping.sharing import SharedArena, shared_arena
from rules.steps import FALLING, Leg, Passage

_FLOOD = 100_000_000  # steps times cubes
_AIMS = 8


class Scent:
    """It ends at the goal, or as near as walls allow: `miss` is then above 0."""

    def __init__(self, outset: Outset, goal: Goal, box: Box) -> None:
        self.outset, self.goal = outset, goal
        self.arena = shared_arena(outset.ground, box)
        self._aim = _aim_at(goal, self.arena)
        self.wanted = self._aim.arrivals
        shifts, most = leg_shifts(self.arena, free_legs(outset)), _FLOOD // self.arena.frame.size
        self._shifts, here = shifts, whole(self.arena.frame.only(*outset.cube))
        self.miss, self._ends = self._aim.closest(joined(flood(shifts, here, self.wanted, most)))
        back = {-delta: shifted(sources, delta) for delta, sources in shifts.items()}
        self._rings = [*flood(back, self._ends, here, most)]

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

    @property
    def is_long_way_round(self) -> bool:
        """Whether it winds, and is more than one move long even without its climbs and dives."""
        return self.length - 2 * (len(self.arena.frame.box.zs) - 1) > farthest(self.outset.starts) and self.winds

    def steps_left(self, positions: int) -> int:
        """From the one that is farthest along."""
        return next((steps for steps, ring in enumerate(self._rings) if ring & positions), len(self._rings))

    def is_crowded(self, positions: int, across: int) -> bool:
        """Whether allies leave so little room to stop that moves of so many steps from there need a round more."""
        vacant = self.arena.vacant[0]
        free = stopping = positions
        while not free & self.wanted & vacant:
            before, free = free, joined(flood(self._shifts, free, 0, across + 1))
            if free == before:
                return True
            stopping = joined(flood(self._shifts, stopping, 0, across + 1)) & vacant
        return not stopping & self.wanted

    def farthest_along(self, positions: int) -> tuple[tuple[int, int], int]:
        """A number that is lower the nearer they come to its end, and those of the positions that come so near."""
        steps = self.steps_left(positions)
        distance, closest = self._aim.closest(positions & self._rings[steps] if steps <= self.length else positions)
        return (steps, distance), closest

    def steps_over(self, box: Box) -> Numbers:
        """[z, y, x]: the steps still to go. It counts no farther back than one step behind the unit."""
        frame, own = self.arena.frame, self.arena.frame.box
        digits = [0] * len(self._rings).bit_length()  # each is where one binary digit of the steps saved is set
        for saved, ring in enumerate(reversed(self._rings), 1):
            for digit in range(saved.bit_length()):
                if saved >> digit & 1:
                    digits[digit] |= ring
        steps = np.full(own.shape, len(self._rings))
        for digit, bits in enumerate(digits):
            steps -= frame.unpack(bits) * (1 << digit)
        zs = np.array(box.zs)
        levels = zs.clip(own.zs[0], own.zs[-1])
        part = steps[np.ix_(levels - own.zs.start, np.array(box.ys) - own.ys.start, np.array(box.xs) - own.xs.start)]
        return np.asarray(part + abs(zs - levels)[:, None, None])

    def is_shortest(self) -> bool:
        """Whether no height would shorten a flier's way: not even at the ceiling, and with no unit in the way."""
        outset, ground, z = self.outset, self.outset.ground, self.outset.cube[2]
        if any(passage != Passage("fly") for start in outset.starts for passage in start.mover.passages):
            return False
        wanted, top = self.arena.frame.unpack(self.wanted), top_level(ground)
        rise = int(abs(np.array(self.arena.frame.box.zs)[wanted.any(axis=(1, 2))] - z).min())
        above = flat_arena(outset, whole_board(ground)._replace(zs=range(top, top + 1)))
        shifts = leg_shifts(above, [leg for leg in free_legs(outset) if not leg.dz])
        here = whole(above.frame.only(*outset.cube[:2], top))
        cells = above.frame.pack(np.asarray(wanted.any(axis=0, keepdims=True)))
        return rise + sum(1 for _ in flood(shifts, here, cells, self.length + 1)) > self.length


def _aim_at(goal: Goal, arena: Arena) -> Aim:
    """Those who chase one unit share where its sides are open."""
    if isinstance(arena, SharedArena) and goal.beside and goal == Goal(beside=goal.beside):
        return _aim_beside(goal.beside, arena.steps)
    return Aim(arena, goal, None)


@cached(LRUCache(_AIMS), lambda body, steps: (bulk_of(body, 1), Same(steps)), Lock())
def _aim_beside(body: Body, steps: OpenSteps) -> Aim:
    return Aim(steps.arena, Goal(beside=body), None)


def leg_shifts(arena: Arena, legs: list[Leg]) -> dict[int, int]:
    """For each distance that a leg moves the bits by, where one does."""
    shifts: dict[int, int] = defaultdict(int)
    for leg in legs:
        for going, stencil, delta in arena.leg(leg):
            if not going & FALLING:
                shifts[delta] |= stencil[0]
    return shifts


def flood(shifts: dict[int, int], ring: int, until: int, rings: int) -> Iterator[int]:
    """The positions first met after each number of steps, from none, for so many rings at most."""
    seen = ring
    for _ in range(rings):
        yield ring
        if ring & until:
            return
        met = seen
        for delta, sources in shifts.items():
            met |= (ring & sources) << delta if delta > 0 else (ring & sources) >> -delta
        ring, seen = met ^ seen, met
        if not ring:
            return


def scent_of(outset: Outset, goal: Goal) -> Scent | None:
    """The shortest, and of those the one with the fewest levels. None if the two are too far apart in height."""
    best: Scent | None = None
    for tried, levels in enumerate(level_tries(outset, goal)):
        box = whole_board(outset.ground)._replace(zs=levels)
        if prod(box.shape) > BRIEF_CUBES:
            break
        if best and not best.miss and (tried > 1 or not best.winds or best.is_shortest()):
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
