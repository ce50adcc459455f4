"""The battle in words and in `--json` facts. Everything here is made from a view."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

from bot.referee.messages import Reply
from bot.referee.words import conditions
from bot.referee.words.text import bold, code, mention, named, plain, prose, when
from rules.answers import Course, Flight, Risk, Standing
from rules.battle.groups import in_short
from rules.battle.state import Absence
from rules.battle.units import Person, Unit
from rules.battle.view import View
from rules.board.copies import altered
from rules.conditions import without_level
from rules.field import Patch
from rules.geometry.cells import cell_name
from rules.names import capitalised, listed
from rules.refusal import Refusal
from rules.system import System

_NAMES_SHOWN = 8
_REMINDERS = 6


def refused(refusal: Refusal) -> Reply:
    offers = f" Try {listed(map(code, refusal.offers[:3]), 'or')}." if refusal.offers else ""
    return Reply(prose(refusal.message) + offers, refusal=refusal)


def left_out(refusals: Iterable[tuple[Unit, Refusal]]) -> str:
    """The units of a group that could not obey."""
    return "\n".join(f"✖️ {bold(unit.name)}: {refused(why).text}" for unit, why in refusals)


def names(units: Iterable[Unit]) -> str:
    return listed(map(bold, in_short(units)), most=_NAMES_SHOWN)


def are(units: Sequence[Unit]) -> str:
    return f"{names(units)} {'is' if len(units) == 1 else 'are'}"


def dropped(units: Iterable[Unit]) -> str:
    """For units, as they were, that have lost any queued order."""
    queued = [unit for unit in units if unit.queued]
    return f"The queued order of {names(queued)} is dropped." if queued else ""


def height(view: View, altitude: int) -> str:
    return _height(view.system, altitude)


def heights(view: View, low: int, high: int) -> str:
    if low == high:
        return height(view, low)
    return f"{low:,} to {high:,} ft" if view.system.altitude_unit == "ft" else f"altitude {low} to {high}"


def _height(system: System, altitude: int) -> str:
    return f"{altitude:,} ft" if system.altitude_unit == "ft" else f"altitude {altitude}"


def place(view: View, unit: Unit) -> str:
    """ "at N16, altitude 7, facing NE", as plain text."""
    if unit.exited:
        return "off the map"
    if unit.riding and view.knows(unit.riding):
        mount = view.unit(unit.riding)
        return f"riding {mount.name} at {view.standing(mount).at}"
    return position(view.system, view.standing(unit))


def position(system: System, standing: Standing) -> str:
    """The `place` of a unit that is on the map, and rides nothing."""
    parts = [f"at {standing.at}"]
    if standing.altitude and system.altitude_unit:
        parts.append(_height(system, standing.altitude) + (" up" if system.altitude_unit == "ft" else ""))
        if standing.altitude < 0:
            parts[-1] = parts[-1].replace("-", "").replace(" up", " down").replace("altitude", "depth")
    if standing.facing:
        parts.append(f"facing {standing.facing}")
    return ", ".join(parts)


def unit_facts(view: View, unit: Unit) -> dict[str, Any]:
    standing, points = view.standing(unit), unit.hit_points if unit.hit_points and unit.hit_points.exact else None
    facts = {
        "name": unit.name,
        "at": None if unit.exited else standing.at,
        "altitude": standing.altitude if view.system.altitude_unit else None,
        "facing": standing.facing,
        **standing.facts,
        "side": unit.side,
        "owner": unit.owner.name,
        "ready": unit.ready and unit.ready.trigger,
        "hp": [points.current, points.maximum] if points else None,
        "temporary_hp": (points and points.temporary) or None,
        "conditions": [without_level(each.name) for each in unit.conditions],
        "aspects": list(unit.aspects) or None,
        "down": unit.down or None,
    }
    return {key: value for key, value in facts.items() if value is not None}


def facts_of(view: View, units: Iterable[Unit]) -> dict[str, Any]:
    """The `unit` key, or `units` for a group, as they are in this view."""
    facts = [unit_facts(view, view.unit(unit.id)) for unit in units]
    return {"unit": facts[0]} if len(facts) == 1 else {"units": facts}


def course_facts(course: Course) -> dict[str, Any]:
    return {
        "order": course.order,
        "left": whole(max(course.left, 0)),
        "complete": course.complete,
        "safe": course.safe,
        **course.facts,
    }


def whole(value: float) -> float:
    return int(value) if value == int(value) else float(value)


def at_end(view: View, course: Course) -> Unit:
    return altered(view.unit(course.piece.id), pose=course.end, riding=course.boards, exited=course.exits)


def budget(view: View, left: float) -> str:
    unit = view.system.budget_unit
    return f"{max(left, 0):g} {unit.removesuffix('s') if left == 1 else unit} left"


def sentence(text: str) -> str:
    return text if not text or text[-1] in ".!?…" else text + "."


def flown(unit: Unit, flight: Flight, where: str, riders: Sequence[Unit] = ()) -> list[str]:
    """The story of one move. `where` is the unit's `place` after it, and the `riders` are those known to be on it."""
    still = flight.order == "stay" and len(flight.path) < 2
    outcome = "" if still else f" Now {plain(where)}." + (f" {code(flight.order)}" if flight.order else "")
    return [
        f"{bold(unit.name)} {plain(sentence(flight.words))}{outcome}",
        *(_with_it(riders, "left the map") if flight.exited else ()),
        *(f"🎲 {plain(roll.working)}" for roll in flight.rolls),
        *(plain(sentence(note)) for note in flight.notes),
        *(f"⚠️ For the GM: {plain(sentence(note))}" for note in flight.for_gm),
    ]


def _with_it(riders: Sequence[Unit], went: str) -> list[str]:
    """Every one of them is named, since each loses its turns too."""
    return [f"{listed(map(bold, in_short(riders)))} {went} with it."] if riders else []


def planned(view: View, course: Course) -> list[str]:
    unit = at_end(view, course)
    order = f"{code(course.order)}: " if course.order else ""
    lands = course.safe and view.system.standing(view.field, course.piece).airborne and not view.standing(unit).airborne
    ending = f"It would {'land' if lands else 'end'} {plain(place(view, unit))}, with {budget(view, course.left)}."
    return [
        f"{order}{bold(unit.name)} {plain(sentence(course.words))}",
        *(_with_it(view.riders(unit), "would leave the map") if unit.exited else [ending]),
        *(plain(sentence(note)) for note in course.notes),
        *map(risk, course.risks),
        *([f"⚠️ {plain(sentence(course.caution))}"] if course.caution else []),
        *([] if course.complete else [f"Not finished: {plain(sentence(course.lacking))}"]),
    ]


def in_brief(view: View, course: Course) -> list[str]:
    """A plan as one of many: a line, and any risks."""
    unit = at_end(view, course)
    ending = f"To end {plain(place(view, unit))}. {code(course.order or 'hold')}"
    return [f"{bold(unit.name)} {plain(sentence(course.words))} {ending}", *map(risk, course.risks)]


def risk(risk: Risk) -> str:
    if not risk.odds:
        return f"⚠️ {plain(sentence(risk.what))} {plain(sentence(capitalised(risk.failure)))}".strip()
    return f"🎲 {plain(sentence(risk.what))} Chance: {odds(risk.odds)}. On a failure, {plain(sentence(risk.failure))}"


def odds(chance: Fraction) -> str:
    percent = f"{float(chance) * 100:.1f}".removesuffix(".0")
    return f"**{percent}%** ({chance.numerator} in {chance.denominator})" if chance < 1 else "**100%**"


def stats(view: View, unit: Unit) -> str:
    return code(" ".join(f"{key}={value}" for key, value in view.system.present_stats(unit.piece).items()))


def unit_line(view: View, unit: Unit) -> str:
    """All that the map shows of a unit, in words."""
    facts = [
        *(["down"] if unit.down else []),
        *(["hidden"] if unit.hidden else []),
        *(["asleep"] if unit.asleep else []),
        *([f"follows {view.unit(unit.follows).name}"] if unit.follows and view.knows(unit.follows) else []),
        *([f"with {view.unit(unit.summoner).name}"] if unit.summoner else []),
        *([f"ready for: {unit.ready.trigger}"] if unit.ready else []),
        *(view.standing(unit).state if unit.active else ()),
        *([str(unit.hit_points)] if unit.hit_points else []),
        *(conditions.told(view, unit, each) for each in unit.conditions),
        *(f"“{aspect}”" for aspect in unit.aspects),
    ]
    player = "free to claim" if unit.claimable else named(unit.owner)
    return " · ".join([f"{bold(unit.name)} ({player}) {plain(place(view, unit))}", *map(plain, facts)])


def patch(patch: Patch) -> str:
    cells = cell_name(patch.first) + ("" if patch.first == patch.last else f":{cell_name(patch.last)}")
    size = "" if patch.height is None else f" ({patch.height} {'high' if patch.kind == 'wall' else 'deep'})"
    return f"{patch.name} at {cells}{size}"


def by(deadline: datetime) -> str:
    return f"by {when(deadline, 'f')} ({when(deadline)})"


def absence(away: Absence) -> str:
    until = f"until {when(away.until, 'f')}" if away.until else "until they use /my back"
    alone = "Their units are on `auto`" if away.auto else "Their units hold"
    meanwhile = f"{named(away.stand_in)} plays their units" if away.stand_in else alone
    return f"💤 {named(away.person)} is away {until}. {meanwhile}."


def heading(view: View) -> str:
    if view.status != "running":
        return {"setup": "Setting up", "paused": f"Round {view.round} · paused", "ended": "Ended"}[view.status]
    if view.turns.exploring:
        return "Exploring · no turns"
    if view.turn_mode == "simultaneous":
        return f"Round {view.round} · seal your orders"
    return f"Round {view.round}" + (f" · {view.turn_side} to move" if view.turn_side else "")


def _on_the_side(view: View, pinged: Sequence[Person]) -> list[str]:
    """Those who may act now, though nobody waits for them."""
    riders: dict[Person, list[Unit]] = {}
    for id in filter(view.players.__contains__, view.passengers):
        riders.setdefault(view.players[id], []).append(view.unit(id))
    lines = []
    for player, units in riders.items():
        who = mention(player) if any(each.id == player.id for each in pinged) else named(player)
        lines.append(f"▸ {who}: {are(units)} riding, and may `leave` or /hit. Nobody waits for that.")
        lines += _reminders(view, units) if any(each.id == player.id for each in pinged) else ()
    ready: dict[str, list[Unit]] = {}
    for unit in view.units:
        if unit.ready:
            ready.setdefault(unit.ready.trigger, []).append(unit)
    told = [f"⏱️ {are(units)} ready for: {plain(trigger)}" for trigger, units in ready.items()]
    return [*lines, *told[:_NAMES_SHOWN]]


def _reminders(view: View, units: Sequence[Unit]) -> list[str]:
    """The conditions of units whose turn has come, with a line for those that fare alike."""
    alike: dict[str, list[Unit]] = {}
    for unit in (unit for unit in units if unit.conditions):
        alike.setdefault(conditions.at_its_turn(view, unit), []).append(unit)
    lines = [f"↳ {names(group)}: {plain(text)}." for text, group in alike.items()]
    return lines if len(lines) <= _REMINDERS else [*lines[: _REMINDERS - 1], "↳ /status has the others' conditions."]


def whose_turn(view: View, pinged: Sequence[Person] = ()) -> str:
    """Who still owes a move, one player to a line. Only those `pinged` are mentioned."""
    if view.status != "running" or view.turn_mode == "free":
        return bold(heading(view)) if view.status == "paused" else ""
    players = {player.id: player for player in (*filter(None, map(view.players.get, view.waiting)), *view.unseen)}
    lines = [bold(heading(view))]
    for id, player in players.items():
        units = [view.unit(each) for each in view.waiting if each in view.players and view.players[each].id == id]
        owed = [names(units)] * bool(units) + ["something unseen"] * any(each.id == id for each in view.unseen)
        who = mention(player) if any(each.id == id for each in pinged) else named(player)
        deadline = f", {by(view.deadlines[id])}" if id in view.deadlines else ""
        lines.append(f"▸ {who}: {', and '.join(owed)}{deadline}")
        lines += _reminders(view, units) if any(each.id == id for each in pinged) else ()
    lines += _on_the_side(view, pinged)
    if not any(unit.active for unit in view.units) and not view.unseen:
        lines.append("No unit is left to move. A GM can add one, or use /battle end.")
    return "\n".join(lines)
