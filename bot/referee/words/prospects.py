"""What a preview says of markers and goals: when a move would win, or leave its unit caught."""

from collections.abc import Collection, Iterator, Sequence

from bot.referee.words import goals, wording
from bot.referee.words.text import bold, code, plain
from rules.answers import Course
from rules.battle.goals.catching import closing_on, counts_for
from rules.battle.goals.foresight import foresee
from rules.battle.goals.judging import Deed
from rules.battle.parts.goals import SideGoal, Victory
from rules.battle.state import Battle
from rules.battle.view import View
from rules.names import counted, listed


def planned_lines(view: View, courses: Sequence[Course], *, finish: bool) -> list[str]:
    """For moves that are made together. One that is not yet whole comes to nothing."""
    if not (view.goals or view.markers) or not all(course.complete for course in courses):
        return []
    seen, ids = foresee(view.as_battle(), courses, finish=finish), {course.piece.id for course in courses}
    when = "As the round ends" if seen.last else "If the round ended so"
    lines = [
        *_deeds(view, seen.first.deeds, ids, "A second move ends the round first, so"),
        *_deeds(view, seen.moves.deeds, ids),
        *_deeds(view, seen.round.deeds, ids, f"{when},"),
    ]
    if view.victory is None:
        sure = seen.moves.battle.victory
        lines += [] if sure else _warnings(view, seen.moves.battle, ids)
        if won := sure or seen.round.battle.victory:
            timed = all(goal.kind == "survive" for goal in view.goals if goal.id in won.goals)
            lines.append(_result(won, "" if sure else when, timed=timed and not seen.last))
    for upshot, lead in ((seen.moves, "That"), (seen.round, f"{when}, that")):
        if exposed := [unit for unit in upshot.exposed if unit.id in ids]:
            lines.append(f"👁️ {lead} would reveal {wording.names(exposed)}.")
    return list(dict.fromkeys(lines))


def _result(won: Victory, when: str, *, timed: bool) -> str:
    outcome = f"{listed(map(bold, won.sides))} would {'draw' if won.sides[1:] else 'win'}"
    if timed:
        return f"⏳ This is the last round: as it ends, {outcome}."
    return f"🏆 {when}, {outcome}." if when else f"🏆 With this move {outcome}."


def _deeds(view: View, deeds: Sequence[Deed], ids: Collection[str], lead: str = "") -> Iterator[str]:
    """Those that concern the movers."""
    for deed in deeds:
        if deed.quarry in ids or any(id in ids for id in deed.units):
            sign, text = _foretold(view, deed)
            yield " ".join(filter(None, ["⚠️" if deed.quarry in ids else sign, lead, text]))


def _foretold(view: View, deed: Deed) -> tuple[str, str]:
    who, marker = wording.names(map(view.unit, deed.units)), bold(goals.marker_names(view, [deed.marker]))
    goal, quarry = deed.goal, bold(goals.name_of(view, deed.quarry or ""))
    if goal is None:
        return "✋", f"{who} would pick up {marker}."
    match deed.kind:
        case "arrives":
            return "🚩", f"{who} would {'get away by' if goal.exit else 'arrive at'} {marker}."
        case "may roll":
            return "🎲", f"{who} would roll to catch {quarry}: {_test(goal)}."
        case "catches":
            return "🕸️", f"{quarry} would be caught by {who}."
        case "closes":
            return "🎯", f"{who} would have been close to {quarry} for {deed.rounds} of {goal.rounds} rounds."
    held = bold(goals.marker_names(view, goal.markers))
    return "🚩", f"{who} would have held {held} for {deed.rounds} of {counted(goal.rounds, 'round')}."


def _test(goal: SideGoal) -> str:
    how = goal.catching
    return plain(f"a {how.check}" if how.check else f"{how.needs} or more on {how.roll}")


def _warnings(view: View, battle: Battle, ids: Collection[str]) -> Iterator[str]:
    """An enemy that could roll from where it is, a way out that is not taken, and one that counts for nothing."""
    field = battle.field_of(battle.units)
    surveyor = view.system.surveyor(field)
    for unit in (unit for unit in battle.units if unit.id in ids):
        own = [goal for goal in battle.goals if goal.kind == "reach" and goal.is_about(unit)]
        if unit.exited and own and not any(unit.id in goal.done for goal in own):
            lost = ", and you would lose" if view.game and view.game.lead == unit.id else ""
            yield f"⚠️ Leaving there would meet no goal of {bold(unit.side)}’s{lost}."
        for goal in (goal for goal in battle.goals if unit.active and counts_for(goal, unit, battle.markers)):
            near = closing_on(surveyor, goal, unit, field.pieces) if goal.catching.rolls else []
            if near and len(near) >= goal.catching.catchers:
                names = wording.names(view.unit(each.id) for each in near)
                yield f"⚠️ From where it is, {names} could roll to catch {bold(unit.name)}: {_test(goal)}."
            ways = (each for each in battle.markers if goal.exit and each.id in goal.markers)
            if way := next((each for each in ways if surveyor.is_at(unit, each)), None):
                yield f"🚩 It would be at {bold(way.name)}. To get away, end the order with {code('exit')}."
