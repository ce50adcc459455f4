"""Ending where an attack bears on an enemy, and few of theirs can: flanking, cover and keeping the range."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from rules.field import Piece
from rules.foresight import NO_PLACES, Choice, Closeness, Numbers, thinned
from rules.opponent.appraisal import ROUND, Appraisal
from rules.opponent.errands import errand_of
from rules.opponent.forecasts import Forecaster, middle
from rules.opponent.situation import Situation

_ARMS_LENGTH = 3  # cells: a longer range is a shot
_BOWSHOT = 8  # cells: one that shoots as far would rather not come close
_TARGETS, _THREATS = 4, 4
_A_SIGHTING = 700  # steps of work

_BEARING, _AT_CLOSE_QUARTERS, _FLANKING, _IN_RANGE_NEXT = ROUND, 400, 350, 200
_CROWDED, _UNDER_FIRE, _IN_HAZARD = 25, 120, 3 * ROUND // 2
_WADING_IN, _STANDING_FAST = 10, 20
_SHELTER = {"none": 0, "lesser": 1, "half": 2, "three-quarters": 3, "total": 4}  # quarters


class _Mark(NamedTuple):
    """An enemy, the endings from which an attack `bears` on it, those of them that are `close`, and their `points`."""

    piece: Piece
    bears: Choice
    close: Choice
    points: Numbers


def _within(situation: Situation, range: int) -> Closeness:
    return Closeness(range, range // situation.system.range_step * situation.system.altitude_step)


def _reach(situation: Situation, piece: Piece) -> Closeness | None:
    """Of its attacks at arm's length. One with none at all closes in."""
    step = situation.system.range_step
    if not piece.attacks:
        return situation.next_to if situation.system.body(situation.field, piece) else Closeness(0)
    ranges = [attack.range for attack in piece.attacks if attack.range <= _ARMS_LENGTH * step and not attack.arcs]
    return _within(situation, max(ranges)) if ranges else None


def shoots(situation: Situation, piece: Piece) -> bool:
    """Whether it would rather fight from afar."""
    longest = max((attack.range for attack in piece.attacks), default=0)
    return _reach(situation, piece) is None or longest >= _BOWSHOT * situation.system.range_step


def _priority(situation: Situation, enemy: Piece) -> int:
    hit_points = situation.view.unit(enemy.id).hit_points
    wanted = any(goal.is_about(enemy) for goal in situation.goals_of("defeat", ours=True))
    hurt = 4 - hit_points.roughly().current if hit_points else 0
    runs, harmless = errand_of(situation, enemy) is not None, not situation.can_act(enemy)
    return 600 * wanted + 60 * runs + 15 * hurt - 100 * harmless


def targets_of(situation: Situation, piece: Piece) -> list[Piece]:
    """The nearest, after the nearest that a goal wants defeated."""
    nearest = situation.nearest(piece, [each for each in situation.enemies if not each.riding])
    goals = situation.goals_of("defeat", ours=True)
    wanted = [each for each in nearest if any(goal.is_about(each) for goal in goals)][:1]
    return [*wanted, *(each for each in nearest[: _TARGETS + 1] if each not in wanted)][:_TARGETS]


def close_in(appraisal: Appraisal, forecaster: Forecaster) -> None:
    """On the first target, or on where it will be. One that shoots comes no nearer than it must."""
    situation, piece, foresight = appraisal.situation, appraisal.piece, appraisal.foresight
    target = targets_of(situation, piece)[0]
    reach = _reach(situation, piece)
    if reach is None or shoots(situation, piece):
        longest = max(attack.range for attack in piece.attacks)
        reach = _within(situation, min(longest, _BOWSHOT * situation.system.range_step))
    if shoots(situation, piece) and appraisal.future.nimble:
        if (appraisal.future.bearing(target) & appraisal.future.acts).any():
            return
        reach = situation.next_to
    toward = foresight.around(piece, target, situation.here(target), reach)
    try:
        if not appraisal.future.nimble:
            forecast = forecaster(target)
            ahead = middle(foresight, forecast.places[forecast.weights == forecast.weights.max()])
            toward = foresight.around(piece, target, np.array([ahead]), reach)
            appraisal.add(_IN_RANGE_NEXT, appraisal.future.leading([toward]).endings)
    finally:
        appraisal.claim(2, appraisal.approach(toward, 2), f"closes on {target.name}", target)
        appraisal.claim(1, appraisal.everywhere, f"watches {target.name}", target)


def attack(appraisal: Appraisal) -> None:
    """Then the best endings are looked at one by one, for as long as the work lasts. In a game nobody attacks."""
    situation, piece = appraisal.situation, appraisal.piece
    if situation.view.game:
        return
    targets = targets_of(situation, piece)[: None if situation.work.left > 0 else 1]
    marks = [mark for each in targets if (mark := _mark(appraisal, each)).bears.any()]
    for mark in marks if situation.work.left > 0 else ():
        _flank(appraisal, mark)
    if marks:
        appraisal.points += np.max([mark.points for mark in marks], axis=0)
    try:
        _keep_the_range(appraisal)
        _take_cover(appraisal, marks)
    finally:
        _tell(appraisal, marks)


def _mark(appraisal: Appraisal, target: Piece) -> _Mark:
    situation, piece, future = appraisal.situation, appraisal.piece, appraisal.future
    reach = _reach(situation, piece)
    near = appraisal.at(
        appraisal.foresight.around(piece, target, situation.here(target), reach) if reach else NO_PLACES
    )
    bears = (future.bearing(target) if piece.attacks else near) & future.acts
    points = _BEARING + _priority(situation, target) - _CROWDED * len(_on(situation, piece, target))
    close = bears & near
    return _Mark(target, bears, close, points * bears + _AT_CLOSE_QUARTERS * (not shoots(situation, piece)) * close)


def _on(situation: Situation, piece: Piece, target: Piece) -> list[Piece]:
    """Its allies that are by the target. Those that are undecided will mostly stay there."""
    allies = situation.allies(piece)
    near = (
        situation.foresight.distances(situation.places(allies), situation.foresight.place(target)) <= 10 * _ARMS_LENGTH
    )
    return [each for each, is_near in zip(allies, near, strict=True) if is_near]


def _flank(appraisal: Appraisal, mark: _Mark) -> None:
    situation, piece = appraisal.situation, appraisal.piece
    if not (allies := _on(situation, piece, mark.piece)):
        return
    vision = situation.system.vision(replace(situation.field, pieces=(piece, mark.piece, *allies)))
    for place in thinned(np.unique(appraisal.future.ends[mark.close]), 2 * situation.wits.shortlist):
        situation.work.left -= _A_SIGHTING
        flanking = vision.sighting(appraisal.foresight.moved(piece, place), mark.piece).flanking
        there = mark.close & (appraisal.future.ends == place)
        mark.points[there] += _FLANKING * bool(flanking)
        for ally in [each for each in flanking if each.id not in situation.undecided][:1]:
            appraisal.claim(6, there, f"flanks {mark.piece.name} with {ally.name}", mark.piece, ally, target=mark.piece)


def _keep_the_range(appraisal: Appraisal) -> None:
    """Out of the arms of those that could come next. That matters most to one that shoots, or that they must defeat."""
    situation, piece = appraisal.situation, appraisal.piece
    precious = any(piece.id in goal.units for goal in situation.goals_of("defeat", ours=False))
    if not (precious or shoots(situation, piece)):
        return
    threats = [each for each in situation.nearest(piece, situation.enemies)[:_THREATS] if situation.can_act(each)]
    if threats:
        gap = np.min([appraisal.distances(appraisal.foresight.place(each)) for each in threats], axis=0)
        appraisal.add(1, np.minimum(gap, 10 * _BOWSHOT))
    for enemy in threats:
        if reach := _reach(situation, enemy):
            arms = appraisal.foresight.around(piece, enemy, situation.reach(enemy, hurried=False), reach)
            appraisal.add(-_UNDER_FIRE // 2, appraisal.at(arms))


def _take_cover(appraisal: Appraisal, marks: Sequence[_Mark]) -> None:
    """Those that are not looked at are taken to be under fire from all. It counts for little while it is wading in."""
    situation, future, shortlist = appraisal.situation, appraisal.future, appraisal.situation.wits.shortlist
    armed = [each for each in situation.enemies if each.attacks and situation.can_act(each)]
    threats = situation.nearest(appraisal.piece, armed)[:_THREATS]
    if not threats:
        return
    each_shot = _UNDER_FIRE if shoots(situation, appraisal.piece) else _WADING_IN
    good = appraisal.points >= appraisal.points.max() - each_shot * len(threats)
    staying = appraisal.at(situation.here(appraisal.piece))
    appraisal.add(_STANDING_FAST * any(mark.bears[staying].any() for mark in marks), staying)
    nooks = good & appraisal.at(appraisal.foresight.nooks(appraisal.piece, appraisal.places))
    endings = dict.fromkeys(
        [*appraisal.best(1, good & staying), *appraisal.best(shortlist // 3, good), *appraisal.best(shortlist, nooks)]
    )
    field = replace(situation.field, pieces=())
    gunnery, vision = situation.system.gunnery(field), situation.system.vision(field)
    for ending in endings:
        situation.work.spend(_A_SIGHTING * len(threats))
        there = future.piece_at(ending)
        firing = [each for each in threats if gunnery.bearing(each, there)]
        shelter = [_SHELTER[vision.sighting(each, there).cover] for each in firing]
        relief = each_shot * (len(threats) - len(firing)) + each_shot * sum(shelter) // 4
        appraisal.add(relief, at := future.ends == future.ends[ending])
        if firing and all(shelter) and each_shot == _UNDER_FIRE:
            cover = f"cover from {firing[0].name}"
            appraisal.claim(3, at, f"takes {cover}", firing[0], still=f"stays in {cover}")
            for mark in (mark for mark in marks if mark.bears[ending] and not mark.close[ending]):
                words = f"has a shot at {mark.piece.name} from cover"
                appraisal.claim(6, at & mark.bears, words, mark.piece, target=mark.piece)


def _tell(appraisal: Appraisal, marks: Sequence[_Mark]) -> None:
    best = np.argmax([mark.points for mark in marks], axis=0) if marks else None
    for index, mark in enumerate(marks):
        target, chosen = mark.piece, mark.bears & (best == index)
        appraisal.claim(4, chosen & mark.close, f"engages {target.name}", target, target=target)
        appraisal.claim(4, chosen, partial(_bringing, appraisal, target), target, target=target)


def _bringing(appraisal: Appraisal, target: Piece, piece: Piece) -> str:
    """For the piece as it ends its move."""
    situation, place = appraisal.situation, appraisal.foresight.place
    attacks = situation.system.gunnery(situation.field).bearing(piece, target)
    if not attacks:
        return f"{'watches' if place(piece) == place(appraisal.piece) else 'closes on'} {target.name}"
    return f"brings its {min(attacks, key=lambda each: each.range).name} to bear on {target.name}"


def leave_hazards(appraisal: Appraisal) -> None:
    """No safe move enters one, but it may be in one already."""
    situation, piece = appraisal.situation, appraisal.piece
    hazards = [each for each in situation.field.board.areas if each.effect == "hazard" and piece.id not in each.party]
    aimer = situation.system.aimer(situation.field)
    for area in (each for each in hazards if aimer.catches(each, piece)):
        tried = thinned(appraisal.places, 300)
        clear = [not aimer.catches(area, appraisal.foresight.moved(piece, place)) for place in tried]
        appraisal.add(_IN_HAZARD, out := appraisal.at(tried[np.array(clear, bool)]))
        appraisal.claim(3, out, "gets out of a hazard")
