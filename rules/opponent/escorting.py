"""Shielding a ward, by keeping its catchers busy."""

from collections.abc import Mapping

import numpy as np

from rules.battle.goals.catching import counts_for, keeps_busy, streak
from rules.battle.parts.goals import SideGoal
from rules.field import Piece
from rules.foresight import Numbers, thinned
from rules.opponent.appraisal import DECISIVE, ROUND, Appraisal
from rules.opponent.catches import catchers_of, closeness_of, escorts_of, free_spots
from rules.opponent.forecasts import Forecaster
from rules.opponent.hunting import cover, meet
from rules.opponent.situation import Situation

Spots = Mapping[str, Numbers]  # by the catcher's id

_SPOTS = 32  # of one catcher


def _beside(situation: Situation, goal: SideGoal, ward: Piece, spots: Spots) -> Spots:
    """Those from which a catcher would count."""
    found, here, solid = {}, situation.here(ward), situation.system.body(situation.field, ward)
    for id, places in spots.items():
        close = situation.foresight.around(situation.piece(id), ward, here, closeness_of(goal))
        if len(close := np.intersect1d(places, np.setdiff1d(close, here) if solid else close)):
            found[id] = thinned(close, _SPOTS)
    return found


def _left_free(situation: Situation, goal: SideGoal, escort: Piece, places: Numbers, spots: Spots) -> list[Numbers]:
    """For each catcher, [spot, place]: 1 if the escort at that place would not keep it busy at that spot."""

    def free(catcher: Piece, spot: int) -> Numbers:
        busy = situation.foresight.around(escort, catcher, np.array([spot]), closeness_of(goal))
        return np.asarray(np.searchsorted(busy, places) == np.searchsorted(busy, places, "right"), np.int64)

    return [np.array([free(situation.piece(id), spot) for spot in each]) for id, each in spots.items()]


def _peril(goal: SideGoal, free: list[Numbers]) -> Numbers:
    """[place]: the spots still to be shut before too few catchers are left."""
    counts = np.sort([each.sum(axis=0) for each in free], axis=0)
    return np.asarray(counts[: len(free) - goal.catching.catchers + 1].sum(axis=0))


def would_be_shielded(situation: Situation, goal: SideGoal, ward: Piece, spots: Spots) -> bool:
    """Whether the escorts that are undecided could, each doing its best in turn, leave too few catchers free."""
    spots, taken = _beside(situation, goal, ward, spots), situation.here(ward)
    for escort in (each for each in escorts_of(situation, goal, ward) if each.id in situation.undecided):
        places = np.setdiff1d(situation.reach(escort), taken)
        if len(spots) >= goal.catching.catchers and len(places):
            free = _left_free(situation, goal, escort, places, spots)
            best = _peril(goal, free).argmin()
            left = ((id, each[open[:, best] > 0]) for (id, each), open in zip(spots.items(), free, strict=True))
            spots, taken = {id: each for id, each in left if len(each)}, np.append(taken, places[best])
    return len(spots) < goal.catching.catchers


def threats_to(situation: Situation, escort: Piece, ward: Piece) -> list[SideGoal]:
    """The goals whose catchers it could keep off the ward."""
    goals = (goal for goal in situation.goals_of("catch", ours=False) if goal.is_about(ward))
    return [goal for goal in goals if goal.catching.busy and keeps_busy(goal, escort, ward)]


def shield(appraisal: Appraisal, goal: SideGoal, ward: Piece) -> None:
    """Of a ward that has moved: shut the places from which it would be caught."""
    situation, piece = appraisal.situation, appraisal.piece
    if situation.still_to_move(ward) or not counts_for(goal, ward, situation.field.markers):
        return
    catchers = catchers_of(situation, goal, ward)
    spots = _beside(situation, goal, ward, {each.id: free_spots(situation, goal, each, ward) for each in catchers})
    if len(spots) < goal.catching.catchers:
        return
    free = _left_free(situation, goal, piece, appraisal.places, spots)
    peril, worst = appraisal.by_ending(_peril(goal, free)), sum(map(len, spots.values()))
    ripe = any(streak(goal, situation.piece(id), ward) + 1 >= goal.rounds for id in spots)
    appraisal.add(DECISIVE if ripe else DECISIVE // 5, peril == 0)
    appraisal.points -= 6 * ROUND * peril // worst
    for (id, places), open in zip(spots.items(), free, strict=True):
        catcher, left = situation.piece(id), appraisal.by_ending(open.sum(axis=0))
        appraisal.claim(8, left == 0, f"keeps {catcher.name} off {ward.name}", catcher, ward)
        appraisal.claim(7, left < len(places), f"shields {ward.name} from {catcher.name}", ward, catcher)


def keep_up(appraisal: Appraisal, forecaster: Forecaster, ward: Piece) -> None:
    """Be able to get next to it after its next move, or failing that as soon as can be."""
    situation, foresight, piece = appraisal.situation, appraisal.foresight, appraisal.piece
    toward = beside = foresight.around(piece, ward, situation.here(ward), situation.next_to)
    move = 1 - situation.still_to_move(ward)
    appraisal.hurry()
    appraisal.add(ROUND // 10 * move, appraisal.at(beside))
    appraisal.claim(3, appraisal.at(beside), f"stays by {ward.name}", ward)
    try:
        forecast = forecaster(ward)
        covered = cover(appraisal, forecast, ward, situation.next_to, move, ROUND)
        appraisal.claim(2, covered, f"keeps up with {ward.name}", ward)
        if forecast.line and not covered.any():
            _, toward = meet(appraisal, forecast, ward, situation.next_to, move)
    finally:
        appraisal.approach(toward)
        appraisal.claim(1, appraisal.everywhere, f"escorts {ward.name}", ward)
