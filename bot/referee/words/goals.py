"""Markers, goals, progress and winning in words. Everything here is made from a view."""

from collections.abc import Iterable, Sequence

from bot.referee.words import wording
from bot.referee.words.text import bold, plain
from rules.battle.goals.judging import Deed
from rules.battle.goals.progress import tally
from rules.battle.parts.goals import SideGoal, Victory
from rules.battle.view import View
from rules.field import Marker
from rules.names import counted, listed

_NAMES_SHOWN = 6


def name_of(view: View, id: str) -> str:
    """Of a unit, even one that has been lost from sight or removed."""
    known = (*view.units, *(view.fog.marks if view.fog else ()))
    return next((each.name for each in known if each.id == id), "a unit that has gone")


def _names(view: View, ids: Iterable[str], last: str = "and") -> str:
    return listed((name_of(view, id) for id in ids), last, _NAMES_SHOWN)


def marker_names(view: View, ids: Iterable[str | None]) -> str:
    names = {marker.id: marker.name for marker in view.markers}
    return listed((names.get(id or "", "a marker") for id in ids), "or")


def whereabouts(view: View, marker: Marker) -> str:
    """As plain text, to follow "is"."""
    if marker.lies:
        return f"at {view.system.surveyor(view.field).place_words(marker)}"
    if marker.carrier is None:
        return "nowhere that you can see"
    carrier = view.unit(marker.carrier)
    return f"{'off the map with' if carrier.exited else 'carried by'} {carrier.name}"


def _who(view: View, goal: SideGoal) -> tuple[str, bool]:
    """The goal's units as the subject of a sentence, and whether that is several."""
    count, foe = goal.count, f"{goal.against} unit" if goal.against else "enemy"
    if goal.units and count in (None, len(goal.units)):
        who, count = _names(view, goal.units), len(goal.units)
    elif goal.units:
        who = _names(view, goal.units, "or") if count == 1 else f"any {count} of {_names(view, goal.units)}"
    elif not goal.hostile:
        who = "any of its units" if count == 1 else f"any {count} of its units"
    else:
        who = f"every {foe}" if count is None else f"any {foe}" if count == 1 else f"any {count} {_plural(foe)}"
    if goal.including and count == 1 and not goal.units:
        who = _names(view, goal.including)
    elif goal.including:
        who += f", {_names(view, goal.including)} among them,"
    carrying = f" carrying {marker_names(view, [goal.carrying])}" if goal.carrying else ""
    return who + carrying, count not in (None, 1)


def _plural(foe: str) -> str:
    return "enemies" if foe == "enemy" else f"{foe}s"


def _condition(view: View, goal: SideGoal) -> str:
    """What follows "wins if"."""
    if goal.kind == "survive":
        return f"round {goal.rounds} ends"
    (who, many), where = _who(view, goal), marker_names(view, goal.markers)
    if goal.kind == "reach":
        return f"{who} {'exit' if goal.exit else 'end'}{'s' * (not many)} {'by' if goal.exit else 'a move at'} {where}"
    if goal.kind == "hold":
        rounds = "a round" if goal.rounds == 1 else f"{goal.rounds} rounds in a row"
        return f"{who} {'are' if many else 'is'} at {where}, with no enemy there, at the end of {rounds}"
    return f"{who} {'are' if many else 'is'} {'caught' if goal.kind == 'catch' else 'down or gone'}"


def _how_to_catch(view: View, goal: SideGoal) -> str:
    how = goal.catching
    close = view.system.surveyor(view.field).close_words(how.range, how.altitude)
    number = "one" if how.catchers == 1 else str(how.catchers)
    catchers = f"{number} of {_names(view, how.by) if how.by else f'{goal.side}’s units'}"
    catchers = _names(view, how.by) if len(how.by) == how.catchers else catchers
    if how.rolls:
        test = f"wins a {how.check} against it" if how.check else f"rolls {how.needs} or more on {how.roll}"
        text = f"A catch takes {catchers} {close} it, where one ends its move and {test}. I roll that."
    else:
        rounds = "a round" if goal.rounds == 1 else f"{goal.rounds} rounds in a row"
        same = (", the same one each time" if how.catchers == 1 else ", the same ones each time") * (goal.rounds > 1)
        text = f"A catch takes {catchers} {close} it at the end of {rounds}{same}."
    others = _names(view, how.busy_with, "or") or "another enemy"
    return text + f" One that is also {close} {others} is too busy to count." * how.busy


def stated(view: View, goal: SideGoal) -> str:
    """The goal in whole sentences."""
    how = f" {_how_to_catch(view, goal)}" if goal.kind == "catch" else ""
    return f"{bold(goal.side)} wins if {plain(_condition(view, goal))}.{plain(how)}"


def briefing(view: View) -> list[str]:
    """Each goal, numbered as `/goal remove` takes them, and each marker."""
    goals = [f"`{number}` {stated(view, goal)}" for number, goal in enumerate(view.goals, 1)]
    markers = [
        f"• {bold(each.name)} is {plain(whereabouts(view, each))}."
        + " End a move on it to pick it up." * (each.carried and each.lies)
        for each in view.markers
    ]
    return [
        *(["\n**Goals**", *goals, progress(view)] if goals else []),
        *(["\n**Markers**", *markers] if markers else []),
    ]


def score(view: View, goal: SideGoal) -> str:
    """How far it has got, in a few words of plain text."""
    where = marker_names(view, goal.markers)
    if goal.kind == "survive":
        return f"Last out round {goal.rounds}"
    if goal.kind == "hold":
        blind = view.fog and not view.viewer.is_gm and goal.side not in view.eyes and not goal.held
        return f"Hold {where}" if blind else f"Held {where} {goal.held} of {counted(goal.rounds, 'round')}"
    done, needed = tally(goal, view.units, view.goals)
    if goal.kind == "reach" and needed == 1:
        return _on_its_way(view, goal, where)
    did = {"reach": "Out" if goal.exit else f"At {where}", "catch": "Caught", "defeat": "Defeated"}[goal.kind]
    if needed == 1 and len(goal.units) == 1 and not done:
        text = f"{goal.kind.capitalize()} {_names(view, goal.units)}"
    else:
        text = f"{did} {len(done)} of {needed}" if goal.count or goal.units or not view.fog else f"{did} {len(done)}"
    if goal.streaks:
        longest = max(goal.streaks, key=lambda streak: streak.rounds)
        to_whom = f" to {name_of(view, longest.quarry)}" * (goal.units != (longest.quarry,))
        text += f", close{to_whom} for {longest.rounds} of {goal.rounds} rounds"
    lacking = [id for id in goal.including if id not in done]
    return text + f", with {_names(view, lacking)} still to come" * bool(done and lacking)


def _on_its_way(view: View, goal: SideGoal, where: str) -> str:
    way = f"{'out by' if goal.exit else 'to'} {where}"
    marker = next((each for each in view.markers if each.id == goal.carrying), None)
    if marker is None:
        return f"Get {_names(view, goal.including or goal.units, 'or') or 'a unit'} {way}"
    if marker.carrier and view.unit(marker.carrier).side == goal.side and view.unit(marker.carrier).active:
        return f"{name_of(view, marker.carrier)} has {marker.name}: take it {way}"
    return f"Pick up {marker.name}"


def told(view: View, deed: Deed) -> list[str]:
    """The story of something that has happened."""
    goal, units = deed.goal, [view.unit(id) for id in deed.units]
    who, quarry = wording.names(units), bold(name_of(view, deed.quarry or ""))
    marker = bold(marker_names(view, goal.markers if goal and not deed.marker else [deed.marker]))
    if goal is None:
        return [f"✋ {who} picks up {marker}."]
    how = goal.catching
    lead, needs = (f"{who}, to catch {quarry}: ", f", needing {how.needs}") if how.roll else ("", "")
    rolls = [f"🎲 {lead}{plain(roll.working)}{needs}" for roll in deed.rolls]
    match deed.kind:
        case "arrives":
            return [f"🚩 {who} {'gets away by' if goal.exit else 'arrives at'} {marker}."]
        case "catches":
            return [*rolls, f"🕸️ {quarry} is caught by {who}!"]
        case "misses":
            return [*rolls, f"{quarry} slips away from {who}."]
        case "closes":
            return [f"⚠️ {wording.are(units)} close to {quarry}: {deed.rounds} of the {goal.rounds} rounds of a catch."]
        case "holds":
            return [f"🚩 {bold(goal.side)} holds {marker}: round {deed.rounds} of {goal.rounds}."]
    return [f"🚩 {bold(goal.side)} no longer holds {marker}."]


def progress(view: View) -> str:
    """One line for every side's goals, or for who has won."""
    if won := view.victory:
        return f"🏆 {_winners(won, 'won')} in round {won.round}."
    sides = {goal.side: [each for each in view.goals if each.side == goal.side] for goal in view.goals}
    scores = {side: dict.fromkeys(score(view, goal) for goal in goals) for side, goals in sides.items()}
    parts = (f"{bold(side)}: {plain(' · '.join(each))}" for side, each in scores.items())
    return f"🎯 {' ┃ '.join(parts)}" if sides else ""


def _winners(won: Victory, verb: str) -> str:
    sides = listed(map(bold, won.sides))
    return f"{sides} {verb}" if len(won.sides) == 1 else f"{sides} {'drew' if verb == 'won' else 'draw'}"


def victory(view: View) -> str:
    """Who has just won, in which round, and by which of the goals that the viewer knows."""
    assert view.victory
    met = (goal for goal in view.goals if goal.id in view.victory.goals)
    how = listed(dict.fromkeys(_met(view, goal) for goal in met))
    return f"🏆 {_winners(view.victory, 'wins')} in round {view.victory.round}{f': {plain(how)}' * bool(how)}!"


def _met(view: View, goal: SideGoal) -> str:
    where, (done, _) = marker_names(view, goal.markers), tally(goal, view.units, view.goals)
    if goal.kind == "survive":
        return f"{goal.side} has lasted out the time"
    if goal.kind == "hold":
        return f"{goal.side} has held {where}"
    if not (known := [id for id in done if view.knows(id)]):
        return f"{goal.side} has met its goal"
    if goal.kind == "reach":
        did = f"{'got away' if goal.exit else 'arrived'}" + f" with {marker_names(view, [goal.carrying])}" * bool(
            goal.carrying
        )
        return f"{_names(view, known)} {_has(known)} {did}"
    return f"{_names(view, known)} {_has(known)} been {'caught' if goal.kind == 'catch' else 'defeated'}"


def _has(units: Sequence[str]) -> str:
    return "have" if units[1:] else "has"


def winner_facts(view: View) -> dict[str, str]:
    """The `winner` key of `--json`."""
    sides = view.victory.sides if view.victory else ()
    return {"winner": "draw" if sides[1:] else sides[0]} if sides else {}
