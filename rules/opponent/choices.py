"""A few different moves for a player to choose among. Which of them is best is left to the player."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from rules.answers import Course
from rules.battle.view import View
from rules.field import Piece
from rules.foresight import Choice, Future, Spent
from rules.opponent import running
from rules.opponent.appraisal import DECISIVE, ROUND, Appraisal
from rules.opponent.errands import errand_of
from rules.opponent.mind import Mind
from rules.opponent.orders import AUTO
from rules.opponent.situation import Situation

_MOST = 4
EAGER = 8  # of ways that take as many rounds, the rash take the one that gets farthest now
_APART = 15  # tenths of a cell at least, and a third of the longest move


@dataclass(frozen=True)
class Alternative:
    """A safe move. It may do a `deed` for a goal, be the `fastest` way to one, or end `exposed` to catchers."""

    course: Course
    deed: str = ""
    fastest: bool = False
    exposed: bool = False


def choices_for(view: View, unit: str) -> list[Alternative]:
    """From north to south: the rashest, the wariest, and the next best of each that end well apart from those.

    A way out for its goal comes alone. So does its hold, where it has no safe move.
    """
    escorts = [id for id in view.due if id != unit and view.unit(id).side == view.unit(unit).side]
    mind = Mind(view, [unit, *escorts], AUTO, "normal")
    piece = mind.situation.piece(unit)
    future = mind.situation.choices(piece)
    if future and (way_out := mind.way_out(piece, future)):
        return [Alternative(way_out.course, way_out.reason)]
    found = _spread(mind, piece, future) if future else []
    found = found or [Alternative(mind.decide(piece).course)]
    return sorted(found, key=lambda each: (each.course.path[-1].point[::-1], each.course.end.altitude))


def _spread(mind: Mind, piece: Piece, future: Future) -> list[Alternative]:
    situation, found = mind.situation, list[Alternative]()
    exposed, wary = _exposed(situation, piece, future), mind.appraise(piece, future)
    rash, fastest, arrives = in_haste(situation, piece, future)
    left = _with_a_way_on(situation, future, wary.ends_well | rash.ends_well)
    apart = max(_APART, int(wary.distances(situation.foresight.place(piece)).max()) // 3)
    near = ~left
    for number, appraisal in enumerate(islice(cycle((rash if fastest.any() else wary, wary)), 2 * _MOST)):
        among = left if number < 2 else left & ~near  # the wariest is offered even beside the rashest
        if len(found) == _MOST or not among.any():
            break
        ending = appraisal.best(1, among)[0]
        near |= appraisal.distances(int(future.ends[ending])) < apart
        decision = mind.decision(rash if arrives[ending] else appraisal, ending)
        if decision and _has_its_own_spot(decision.course, found):
            deed, wins = decision.reason * bool(arrives[ending]), arrives[ending] and rash.ends_well[ending]
            first = bool(fastest[ending]) and not number
            found.append(Alternative(decision.course, deed, first, bool(exposed[ending] and not wins)))
            near |= arrives & arrives[ending]
    return found


def _has_its_own_spot(course: Course, others: list[Alternative]) -> bool:
    """On the map, one above another would hide its number."""
    return all(each.course.path[-1].point != course.path[-1].point for each in others)


def _afresh(situation: Situation) -> None:
    situation.work.left = situation.wits.work // 4


def _exposed(situation: Situation, piece: Piece, future: Future) -> Choice:
    appraisal = Appraisal(situation, piece, future)
    before = appraisal.points.copy()
    with suppress(Spent):
        running.dodge(appraisal)
    return before - appraisal.points > ROUND


def in_haste(situation: Situation, piece: Piece, future: Future) -> tuple[Appraisal, Choice, Choice]:
    """As if there were no enemy. With the endings that are on a fastest way to its goal, and those that are there."""
    appraisal = Appraisal(situation, piece, future)
    fastest = arrives = ~appraisal.everywhere
    if errand := errand_of(situation, piece):
        _afresh(situation)
        arrives = appraisal.at(errand.places) & (errand.kind != "exit")
        with suppress(Spent):
            running.head_for(appraisal, errand)
            appraisal.draw_toward(errand.places, EAGER)
            run = errand.run(situation, piece, future)
            appraisal.add(DECISIVE, fastest := run.fastest.endings)
            appraisal.ends_well |= fastest & (run.arrives and errand.kind == "exit")
    return appraisal, fastest, arrives


def _with_a_way_on(situation: Situation, future: Future, ends_well: Choice) -> Choice:
    """No move on a button leads to a crash two moves later, while any does not."""
    able = future.rests | ends_well
    for moves in (2, 1):
        _afresh(situation)
        with suppress(Spent):
            if (lasting := able if future.nimble else able | future.leading([None] * moves).endings).any():
                return lasting.copy()
    return np.ones_like(able)
