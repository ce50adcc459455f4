"""Catching: being close when it counts, and until then keeping the quarry's ways in reach."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from rules.battle.goals.catching import counts_for, may_catch, streak
from rules.battle.parts.goals import SideGoal
from rules.field import Piece
from rules.foresight import Choice, Closeness, Numbers, thinned
from rules.opponent.appraisal import DECISIVE, ROUND, Appraisal
from rules.opponent.catches import busy_places, catchers_of, closeness_of, escorts_of, is_decisive
from rules.opponent.errands import errand_of
from rules.opponent.forecasts import Forecast, Forecaster, guesses, middle
from rules.opponent.situation import Situation

Hunt = tuple[SideGoal, Piece]

_QUARRIES = 3
_NEXT_TIME = 3 * ROUND  # for having all of its likely endings in reach
_MEETINGS = (600, 400, 300, 200)  # for each later round in which it could still be met, from the first
_A_STEP_LOST, _NO_GAP = 120, 20  # points for each that the quarry must give away, and the most
_IN_THE_WAY = 3 * ROUND // 2
_CHECKED = 40  # places, for a wall between
_AT = 40  # tenths of a cell from a marker


def hunts_of(situation: Situation, piece: Piece) -> list[Hunt]:
    """The nearest few, and first any whose catch would win. One that is bound for a prize is hunted already."""
    found: dict[str, Hunt] = {}
    goals = [goal for goal in situation.goals_of("catch", ours=True) if may_catch(goal, piece)]
    for quarry in situation.nearest(piece, situation.enemies) if goals else ():
        wanted = [goal for goal in goals if quarry.id not in goal.done and _is_quarry(situation, goal, quarry)]
        if wanted:
            found[quarry.id] = max(wanted, key=lambda goal: _urgency(situation, goal, quarry)), quarry
    return sorted(found.values(), key=lambda hunt: _urgency(situation, *hunt), reverse=True)[:_QUARRIES]


def _is_quarry(situation: Situation, goal: SideGoal, quarry: Piece) -> bool:
    if counts_for(goal, quarry, situation.field.markers) or not goal.is_about(quarry):
        return goal.is_about(quarry)
    errand = errand_of(situation, quarry)
    return errand is not None and errand.kind == "fetch" and errand.markers[0].id == goal.carrying


def _urgency(situation: Situation, goal: SideGoal, quarry: Piece) -> int:
    """From 1 to 4."""
    counts = counts_for(goal, quarry, situation.field.markers)
    return 1 + counts * (is_decisive(situation, goal, quarry) + 1) + (errand_of(situation, quarry) is not None)


def _moves_first(situation: Situation, goal: SideGoal, quarry: Piece) -> bool:
    """Whether the quarry moves again before this move is judged."""
    return situation.still_to_move(quarry) and (not goal.catching.rolls or situation.field.together)


def pounce(appraisal: Appraisal, goal: SideGoal, quarry: Piece) -> None:
    """On a quarry that will still be where it is."""
    situation, piece, how = appraisal.situation, appraisal.piece, goal.catching
    if _moves_first(situation, goal, quarry) or not counts_for(goal, quarry, situation.field.markers):
        return
    if not (close := appraisal.at(_spots(situation, goal, piece, quarry, appraisal.places))).any():
        return
    others = (each for each in catchers_of(situation, goal, quarry) if each.id != piece.id)
    spots = [
        (each, _spots(situation, goal, each, quarry, situation.reach(each, situation.still_to_move(each))))
        for each in (others if how.catchers > 1 else ())
    ]
    fellows = [each for each, places in spots if len(places)]
    if len(fellows) + 1 < how.catchers:
        appraisal.add(ROUND // 20, close)
        appraisal.claim(3, close, f"harries {quarry.name}", quarry)
        return
    sure = not how.rolls and streak(goal, piece, quarry) + 1 >= goal.rounds
    appraisal.add((DECISIVE if sure else DECISIVE // 5) * _urgency(situation, goal, quarry) // 2, close)
    for each, places in spots:
        if situation.still_to_move(each) and len(places) == 1:
            appraisal.add(-DECISIVE // 10, appraisal.at(places))
    helper = fellows[: min(how.catchers - 1, 1)]
    whom = quarry.name + "".join(f" with {each.name}" for each in helper)
    appraisal.claim(8, close, f"closes on {whom}", quarry, *helper, still=f"stays close to {whom}")


def _spots(situation: Situation, goal: SideGoal, catcher: Piece, quarry: Piece, reach: Numbers) -> Numbers:
    """Those of its places from which it would count."""
    foresight, closeness = situation.foresight, closeness_of(goal)
    spots = np.intersect1d(reach, foresight.around(catcher, quarry, situation.here(quarry), closeness))
    if len(spots):
        spots = np.setdiff1d(spots, busy_places(situation, goal, catcher, escorts_of(situation, goal, quarry)))
    if situation.field.board.thin_walls and len(spots) <= _CHECKED:
        clear = [situation.surveyor.are_close(foresight.moved(catcher, each), quarry, *closeness) for each in spots]
        return np.compress(clear, spots)
    return spots


def hunt(appraisal: Appraisal, forecaster: Forecaster, hunts: Sequence[Hunt]) -> None:
    """Each quarry that it could reach next time counts. Beyond that, it goes for the first."""
    situation, piece = appraisal.situation, appraisal.piece
    goal, quarry = hunts[0]
    appraisal.hurry()
    toward = appraisal.foresight.around(piece, quarry, situation.here(quarry), closeness_of(goal))
    try:
        toward = _head_off(appraisal, forecaster(quarry), goal, quarry, toward)
    finally:
        appraisal.claim(2, appraisal.approach(toward), f"goes after {quarry.name}", quarry)
        appraisal.claim(1, appraisal.everywhere, f"waits for its chance at {quarry.name}", quarry)
    for goal, quarry in hunts[1:] if situation.wits.depth > 1 else ():
        move = 1 - _moves_first(situation, goal, quarry)
        theirs = appraisal.foresight.around(piece, quarry, situation.reach(quarry), closeness_of(goal))
        if np.isin(appraisal.future.places(move), theirs).any():
            _cover_next(appraisal, forecaster(quarry), goal, quarry, _urgency(situation, *hunts[0]) + 1)
    if situation.wits.replies and not _moves_first(situation, *hunts[0]):
        _leave_no_gap(appraisal, forecaster(hunts[0][1]), *hunts[0])


def _leave_no_gap(appraisal: Appraisal, forecast: Forecast, goal: SideGoal, quarry: Piece) -> None:
    """A quarry that sees what they can reach takes the best ending that is left to it, however few those are."""
    situation, piece, foresight = appraisal.situation, appraisal.piece, appraisal.foresight
    if forecast.losses is None:
        return
    others = sum(_others_near(appraisal, goal, quarry, forecast.places, 1))
    points, most = appraisal.points, situation.wits.replies // (3 if appraisal.future.nimble else 1)
    good = np.flatnonzero(points >= points.max() - ROUND)
    ranked = good[np.argsort(-points[good], kind="stable")][: 4 * most]
    for ending in thinned(ranked, most).tolist():
        situation.work.spend(0)
        there = appraisal.future.piece_at(ending)
        if onward := foresight.future(situation.field, there, hurried=True):
            near = np.isin(forecast.places, foresight.around(quarry, piece, onward.places(0), closeness_of(goal)))
            is_open = np.isin(forecast.places, _past(situation, quarry, there)) if onward.nimble else True
            gaps = forecast.losses[is_open & (others + near < goal.catching.catchers)]
            appraisal.points[ending] += _A_STEP_LOST * max(int(gaps.min(initial=_NO_GAP)), 0)


def _past(situation: Situation, quarry: Piece, catcher: Piece) -> Numbers:
    """Where it could end with the catcher, and all the rest, standing there."""
    pieces = tuple(catcher if each.id == catcher.id else each for each in situation.field.pieces)
    future = situation.foresight.future(replace(situation.field, pieces=pieces), quarry, hurried=True)
    return future.places(0) if future else situation.here(quarry)


def _others_near(
    appraisal: Appraisal, goal: SideGoal, quarry: Piece, places: Numbers, move: int
) -> tuple[Numbers, Numbers]:
    """How many other catchers could be close to each place with that move: those that have moved, and the rest."""
    situation, (sure, able) = appraisal.situation, np.zeros((2, len(places)), np.int64)
    for other in (each for each in catchers_of(situation, goal, quarry) if each.id != appraisal.piece.id):
        to_move = situation.still_to_move(other)
        near = appraisal.foresight.around(quarry, other, situation.reach(other, move + to_move), closeness_of(goal))
        (able if to_move else sure)[np.isin(places, near)] += 1
    return sure, able


def _head_off(appraisal: Appraisal, forecast: Forecast, goal: SideGoal, quarry: Piece, toward: Numbers) -> Numbers:
    """Gives where to make for."""
    situation, closeness = appraisal.situation, closeness_of(goal)
    _cover_next(appraisal, forecast, goal, quarry, _urgency(situation, goal, quarry))
    if not forecast.line or situation.wits.depth < 2:
        return toward
    if forecast.errand and appraisal.future.nimble and situation.system.body(situation.field, quarry):
        _stand_in_the_way(appraisal, quarry, forecast.errand.places)
    met, toward = meet(appraisal, forecast, quarry, closeness, 1 - _moves_first(situation, goal, quarry))
    words = f"heads off {quarry.name}{_landmark(appraisal, toward)}"
    appraisal.claim(4, met, words, quarry, still=f"lies in wait for {quarry.name}")
    return toward


def _stand_in_the_way(appraisal: Appraisal, quarry: Piece, goal: Numbers) -> None:
    """Right in front of it, where it must go round, and perhaps provoke. Going round alone costs it too little."""
    situation, foresight, here = appraisal.situation, appraisal.foresight, appraisal.situation.here(quarry)
    if situation.system.hindrance(situation.field, appraisal.piece).no_reaction:
        return
    beside = appraisal.at(foresight.around(appraisal.piece, quarry, here, situation.next_to))
    ahead = beside & (appraisal.steps(goal) < foresight.steps(appraisal.piece, here, goal)[0])
    appraisal.add(_IN_THE_WAY // 3, beside)
    appraisal.add(_IN_THE_WAY, ahead)
    appraisal.claim(6, ahead, f"stands in {quarry.name}'s way", quarry)


def _cover_next(appraisal: Appraisal, forecast: Forecast, goal: SideGoal, quarry: Piece, out_of: int) -> None:
    situation, closeness = appraisal.situation, closeness_of(goal)
    if forecast.gets_away and not forecast.line[1:]:
        return
    move = 1 - _moves_first(situation, goal, quarry)

    def worth(places: Numbers) -> Numbers:
        """In tenths. Most where just enough others could be too."""
        sure, able = _others_near(appraisal, goal, quarry, places, move)
        needed = goal.catching.catchers
        spare = 6 if goal.catching.rolls else 3
        return np.select([sure >= needed, sure + 1 >= needed, sure + able + 1 >= needed], [spare, 10, 8], 2)

    points = _NEXT_TIME * _urgency(situation, goal, quarry) // out_of
    covered = cover(appraisal, forecast, quarry, closeness, move, points, worth)
    words = f"heads off {quarry.name}" if forecast.line else f"cuts off {quarry.name}"
    appraisal.claim(5, covered, words, quarry, still=f"lies in wait for {quarry.name}")


def cover(
    appraisal: Appraisal,
    forecast: Forecast,
    other: Piece,
    closeness: Closeness,
    move: int,
    points: int,
    worth: Callable[[Numbers], Numbers] | None = None,
) -> Choice:
    """Share the points by how likely that move of its own is to get close to the other's next ending.

    Gives the endings from which it may.
    """
    foresight, piece, future = appraisal.foresight, appraisal.piece, appraisal.future
    covered = ~appraisal.everywhere
    in_reach = np.isin(forecast.places, foresight.around(other, piece, future.places(move), closeness))
    if not in_reach.any():
        return covered
    places = forecast.places[in_reach]
    weights = forecast.weights[in_reach] * (worth(places) if worth else 10)
    for place, weight in guesses(foresight, places, weights, appraisal.situation.wits.guesses * (1 if move else 4)):
        near = foresight.around(piece, other, np.array([place]), closeness)
        able = future.leading([near]).endings if move else appraisal.at(near)
        appraisal.add(points * weight // (10 * int(forecast.weights.sum())), able)
        covered |= able
    return covered


def meet(
    appraisal: Appraisal, forecast: Forecast, other: Piece, closeness: Closeness, first: int
) -> tuple[Choice, Numbers]:
    """The endings from which it could be close to the other later on its line, and where it first could.

    Its own move `first` goes with the other's next. If they cannot meet, it is the end of the line.
    """
    foresight, piece, future = appraisal.foresight, appraisal.piece, appraisal.future
    line, depth = forecast.line[: -1 if forecast.gets_away else None], appraisal.situation.wits.depth
    met, meetings, prizes = ~appraisal.everywhere, [], list(_MEETINGS[: depth // 2])
    for move, places in enumerate(line[:depth], first):
        if not prizes:
            break
        near = foresight.around(piece, other, np.array([middle(foresight, places)]), closeness)
        if not np.isin(future.places(move), near).any():
            continue
        meetings.append(near)
        if move > first:
            appraisal.add(prizes.pop(0), able := future.leading([*[None] * (move - 1), near]).endings)
            met |= able
    last = np.array([middle(foresight, (line or forecast.line)[-1])])
    return met, meetings[0] if meetings else foresight.around(piece, other, last, closeness)


def _landmark(appraisal: Appraisal, places: Numbers) -> str:
    """As in "heads off Roc at the Gate", where the places are by a marker."""
    foresight = appraisal.foresight
    for marker in appraisal.situation.field.markers if len(places) else ():
        at = foresight.at(appraisal.piece, marker)
        if len(at) and foresight.distances(at, middle(foresight, places)).min() <= _AT:
            return f" near {marker.name}"
    return ""
