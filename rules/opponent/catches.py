"""Who could be where, when a catch is judged."""

from collections.abc import Sequence

import numpy as np

from rules.battle.goals.catching import keeps_busy, may_catch
from rules.battle.parts.goals import SideGoal
from rules.field import Piece
from rules.foresight import NO_PLACES, Closeness, Numbers
from rules.opponent.situation import Situation

_CATCHERS = 8  # the nearest


def closeness_of(goal: SideGoal) -> Closeness:
    return Closeness(goal.catching.range, goal.catching.altitude)


def catchers_of(situation: Situation, goal: SideGoal, quarry: Piece) -> list[Piece]:
    able = [each for each in situation.field.pieces if may_catch(goal, each) and situation.can_act(each)]
    return situation.nearest(quarry, able)[: max(_CATCHERS, goal.catching.catchers)]


def escorts_of(situation: Situation, goal: SideGoal, quarry: Piece) -> list[Piece]:
    """Those that would keep its catchers busy."""
    pieces = situation.field.pieces if goal.catching.busy else ()
    return [each for each in pieces if keeps_busy(goal, each, quarry) and situation.can_act(each)]


def busy_places(situation: Situation, goal: SideGoal, catcher: Piece, escorts: Sequence[Piece]) -> Numbers:
    around = situation.foresight.around
    near = (around(catcher, each, situation.here(each), closeness_of(goal)) for each in escorts)
    return np.concatenate([NO_PLACES, *near])


def free_spots(situation: Situation, goal: SideGoal, catcher: Piece, quarry: Piece) -> Numbers:
    """Where a catcher could be when its next chance is judged, unless an escort that has moved would keep it busy."""
    moves = goal.catching.rolls or situation.still_to_move(catcher)
    settled = [each for each in escorts_of(situation, goal, quarry) if not situation.still_to_move(each)]
    return np.setdiff1d(situation.reach(catcher, moves), busy_places(situation, goal, catcher, settled))


def is_decisive(situation: Situation, goal: SideGoal, quarry: Piece) -> bool:
    """Whether its catch would win the battle, or leave its own side unable to."""
    needed = (each for each in situation.goals if each.kind in ("reach", "defeat"))
    if any(quarry.id in each.including or each.units == (quarry.id,) for each in needed):
        return True
    return len(goal.done) + 1 >= (goal.count or 1) and set(goal.including) <= {*goal.done, quarry.id}
