"""Getting to a marker, and keeping out of the catchers' reach on the way."""

from collections.abc import Mapping, Sequence

import numpy as np

from rules.battle.goals.catching import counts_for, streak
from rules.battle.parts.goals import SideGoal
from rules.field import Piece
from rules.foresight import NO_PLACES, NO_WAY, Choice, Closeness, Numbers
from rules.opponent.appraisal import DECISIVE, ROUND, Appraisal
from rules.opponent.catches import catchers_of, closeness_of, escorts_of, free_spots, is_decisive
from rules.opponent.errands import Errand, delivery
from rules.opponent.escorting import would_be_shielded
from rules.opponent.forecasts import guesses
from rules.opponent.situation import Situation

_ARRIVING = {"fetch": "picks up", "reach": "reaches", "hold": "holds"}
_A_ROLL = 3 * ROUND // 2
_IMPATIENCE, _PATIENT_ROUNDS = 400, 12  # waiting does not make a roll any safer
_HARRIED = 60  # for each catcher that could come close, though too few could
_A_WAY_ON = 300
_BLOCKERS, _DETOUR, _A_STEP_ROUND = 12, 2, 150  # the nearest enemies; steps; points


def head_for(appraisal: Appraisal, errand: Errand) -> None:
    """What takes no looking ahead."""
    situation, piece, goal = appraisal.situation, appraisal.piece, errand.goal
    name = errand.marker_near(situation, piece).name
    appraisal.claim(2, appraisal.draw_toward(errand.places), f"makes for {name}")
    appraisal.claim(1, appraisal.everywhere, f"waits for a way to {name}")
    if errand.kind == "exit":
        return
    appraisal.add(4 * DECISIVE if errand.kind == "reach" else 2 * ROUND, there := appraisal.at(errand.places))
    if errand.kind == "reach" and len(goal.done) + 1 >= (goal.count or 1):
        appraisal.ends_well |= there
    for marker in errand.markers:
        at = appraisal.at(appraisal.foresight.at(piece, marker))
        appraisal.claim(9, at, f"{_ARRIVING[errand.kind]} {marker.name}")
    if errand.kind == "hold" and there.any():
        appraisal.add(ROUND, there & (appraisal.future.rests | appraisal.future.leading([errand.places]).endings))


def run(appraisal: Appraisal, errand: Errand) -> None:
    """By the fewest rounds, and where it can by a way whose next ending is safe too."""
    situation, piece, future = appraisal.situation, appraisal.piece, appraisal.future
    name = errand.marker_near(situation, piece).name
    if (steps := _way_round(appraisal, errand)) is not None:
        appraisal.add(-_A_STEP_ROUND, np.minimum(steps - steps.min(), 30))
        appraisal.claim(3, appraisal.everywhere, f"makes for {name} by a way round", still=f"waits for a way to {name}")
        return
    way = errand.run(situation, piece, future)
    appraisal.add(ROUND + _IMPATIENCE * min(situation.view.round - 1, _PATIENT_ROUNDS), way.fastest.endings)
    appraisal.claim(2, way.fastest.endings & ~appraisal.at(situation.here(piece)), f"makes for {name}")
    if way.arrives and errand.kind == "exit" and way.last:
        appraisal.ends_well |= way.fastest.endings
    if way.arrives and way.last == _rounds_to_spare(situation) and errand.kind != "fetch":
        appraisal.add(2 * DECISIVE, way.fastest.endings)  # its last chance
    if way.arrives and not way.last:
        if errand.kind == "fetch" and len((onward := delivery(situation, errand.goal, piece)).places):
            home = onward.run(situation, piece, future)
            appraisal.add(ROUND // 2, way.fastest.endings & home.fastest.endings)
        return
    if not way.fastest.endings[appraisal.points.argmax()]:
        appraisal.add(ROUND, way.fastest.endings | way.ways(slow=True).endings)
    if situation.wits.depth > 1 and way.last > 1 and (safe := _safe_next_time(appraisal)) is not None:
        appraisal.add(_A_WAY_ON, way.ways(second=safe).endings)
        if situation.wits.replies:
            _keep_ways_open(appraisal, way.fastest.places[1])


def _way_round(appraisal: Appraisal, errand: Errand) -> Numbers | None:
    """The steps from each ending, where enemies stand across the short way and there is a longer one."""
    situation, piece, foresight = appraisal.situation, appraisal.piece, appraisal.foresight
    if not (appraisal.future.nimble and situation.system.body(situation.field, piece)):
        return None
    enemies = situation.nearest(piece, situation.enemies)[:_BLOCKERS]
    rooms = (foresight.around(piece, each, situation.here(each), Closeness(0, 0)) for each in enemies)
    barred = np.concatenate([NO_PLACES, *rooms])
    past, through = (foresight.steps(piece, appraisal.places, errand.places, each) for each in (barred, NO_PLACES))
    return appraisal.by_ending(past) if through.min() + _DETOUR < past.min() < NO_WAY else None


def _keep_ways_open(appraisal: Appraisal, places: Numbers) -> None:
    """The catchers must choose before it does, so the more of these places it could go on to, the better."""
    situation, piece, foresight = appraisal.situation, appraisal.piece, appraisal.foresight
    ways = guesses(foresight, places, np.ones_like(places), situation.wits.guesses) if len(places) else []
    for place, _ in ways:
        near = np.intersect1d(places, foresight.around(piece, piece, np.array([place]), situation.next_to))
        appraisal.add(2 * _A_WAY_ON // len(ways), appraisal.future.leading([near]).endings)


def _rounds_to_spare(situation: Situation) -> int:
    """Those after this one, before an enemy has survived."""
    return min((goal.rounds for goal in situation.goals_of("survive", ours=False)), default=-1) - situation.view.round


def hunts_for(situation: Situation, piece: Piece) -> list[SideGoal]:
    """The enemy's goals that would catch it, now or once it has picked something up."""
    goals = [goal for goal in situation.goals_of("catch", ours=False) if goal.is_about(piece)]
    prizes = {marker.id for marker in situation.field.markers if situation.picks_up(piece, marker)}
    return [goal for goal in goals if counts_for(goal, piece, situation.field.markers) or goal.carrying in prizes]


def dodge(appraisal: Appraisal) -> None:
    """Keep out of where enough catchers could come. Of several goals, the worst counts."""
    situation, piece = appraisal.situation, appraisal.piece
    losses, threats = np.zeros_like(appraisal.points), dict[str, Choice]()
    for goal in hunts_for(situation, piece):
        catchers = catchers_of(situation, goal, piece)[: max(situation.wits.foes, goal.catching.catchers)]
        spots = {each.id: free_spots(situation, goal, each, piece) for each in catchers}
        wanted = _wanted(appraisal, goal)
        near = {id: wanted & _in_reach(appraisal, goal, situation.piece(id), places) for id, places in spots.items()}
        loss = _loss(appraisal, goal, near)
        for ending in appraisal.best(situation.wits.shortlist, loss > ROUND) if _has_escorts(appraisal, goal) else ():
            place = appraisal.future.ends[ending]
            if would_be_shielded(situation, goal, appraisal.foresight.moved(piece, place), spots):
                loss[appraisal.future.ends == place] = ROUND // 4
        losses, threats = np.maximum(losses, loss), near | threats
    appraisal.points -= losses
    best = appraisal.points.argmax()
    for id, in_reach in threats.items():
        tempting = in_reach & (losses > ROUND) & (appraisal.points + losses > appraisal.points[best])
        if tempting.any():
            appraisal.claim(5, ~in_reach, f"keeps out of {situation.piece(id).name}'s reach", situation.piece(id))


def _has_escorts(appraisal: Appraisal, goal: SideGoal) -> bool:
    situation = appraisal.situation
    return any(each.id in situation.undecided for each in escorts_of(situation, goal, appraisal.piece))


def _wanted(appraisal: Appraisal, goal: SideGoal) -> Choice:
    situation = appraisal.situation
    prize = None if counts_for(goal, appraisal.piece, situation.field.markers) else situation.marker(goal.carrying)
    return appraisal.at(appraisal.foresight.at(appraisal.piece, prize)) if prize else appraisal.everywhere


def _in_reach(appraisal: Appraisal, goal: SideGoal, catcher: Piece, spots: Numbers) -> Choice:
    return appraisal.at(appraisal.foresight.around(appraisal.piece, catcher, spots, closeness_of(goal)))


def _loss(appraisal: Appraisal, goal: SideGoal, near: Mapping[str, Choice]) -> Numbers:
    situation, piece, how = appraisal.situation, appraisal.piece, goal.catching
    nobody = np.zeros_like(appraisal.points)
    close = sum(near.values(), nobody)
    ripe = (each for id, each in near.items() if streak(goal, situation.piece(id), piece) + 1 >= goal.rounds)
    stake = 2 if is_decisive(situation, goal, piece) else 1
    if how.rolls:
        return np.asarray(stake * _A_ROLL // 2 * close * (close >= how.catchers))
    caught = sum(ripe, nobody) >= how.catchers
    return np.asarray(np.where(caught, stake * DECISIVE // 2, _HARRIED * close + _A_ROLL * (close >= how.catchers)))


def slip_away(appraisal: Appraisal) -> None:
    """Leave itself somewhere to go next round that too few catchers could get to by then."""
    if appraisal.situation.wits.depth > 1 and (safe := _safe_next_time(appraisal)) is not None:
        appraisal.add(_A_WAY_ON, appraisal.future.leading([safe]).endings)


def _safe_next_time(appraisal: Appraisal) -> Numbers | None:
    """The places of its next move that are so. None where all are."""
    situation, piece = appraisal.situation, appraisal.piece
    if not (goals := hunts_for(situation, piece)):
        return None
    places = appraisal.future.places(1)
    unsafe = np.zeros(len(places), bool)
    for goal in goals:
        near = [_near_next_time(situation, goal, piece, each) for each in catchers_of(situation, goal, piece)]
        unsafe |= _counts(places, near) >= goal.catching.catchers
    return places[~unsafe] if unsafe.any() else None


def _near_next_time(situation: Situation, goal: SideGoal, piece: Piece, catcher: Piece) -> Numbers:
    spots = situation.reach(catcher, 1 + (goal.catching.rolls or situation.still_to_move(catcher)))
    return situation.foresight.around(piece, catcher, spots, closeness_of(goal))


def _counts(places: Numbers, sets: Sequence[Numbers]) -> Numbers:
    return np.asarray(np.sum([np.isin(places, each) for each in (NO_PLACES, *sets)], axis=0))


def keep_away(appraisal: Appraisal) -> None:
    """For one that is hunted and has nowhere to go."""
    situation, piece = appraisal.situation, appraisal.piece
    catchers = [each for goal in hunts_for(situation, piece) for each in catchers_of(situation, goal, piece)]
    if catchers:
        gaps = [appraisal.distances(appraisal.foresight.place(each)) for each in catchers]
        appraisal.add(1, np.minimum(np.min(gaps, axis=0), 200))
        appraisal.claim(1, appraisal.everywhere, f"watches {catchers[0].name}", catchers[0])
        away = gaps[0] > appraisal.foresight.distances(situation.here(piece), appraisal.foresight.place(catchers[0]))
        appraisal.claim(2, away, f"keeps away from {catchers[0].name}", catchers[0])


def leave_lying(appraisal: Appraisal, errand: Errand | None) -> None:
    """It picks up nothing that is for another to carry, and takes up no room on a marker that another is bound for."""
    situation, piece = appraisal.situation, appraisal.piece
    own = {marker.id for marker in errand.markers} if errand else set()
    wanted = {id for goal in situation.goals_of("reach", ours=True) for id in goal.marked if id not in own}
    markers = (marker for marker in situation.field.markers if marker.id in wanted and marker.lies)
    places = [appraisal.foresight.at(piece, marker) for marker in markers]
    appraisal.add(-DECISIVE // 4, appraisal.at(np.concatenate([NO_PLACES, *places])))
