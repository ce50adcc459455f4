"""The navigator's questions: /reach, /threats and /route."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commands import choosing, places
from bot.commands.options import AnyUnit, Focus, Public, one_unit, units_and_places
from bot.commands.searching import effort_to_read, reach_of
from bot.reading.sizes import read_height
from bot.referee.answering.perform import Shortcut, WhichUnit, exactly, moves_of, shortcuts
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, command
from bot.referee.destinations import Destinations, destinations
from bot.referee.messages import MOST_ROWS, Buttons, Reply
from bot.referee.table import Table
from bot.referee.words import reach_words, wording
from bot.referee.words.text import bold, code, plain
from bot.scenes.framing import fits_close
from bot.scenes.shot import Shot
from bot.scenes.threats import closing_on
from rules import limits
from rules.answers import Reach, Route
from rules.attacks import chosen
from rules.battle.groups import read_unit
from rules.battle.sight.bearing import vantages
from rules.battle.units import Unit
from rules.battle.view import View
from rules.geometry.cells import cell_name
from rules.names import counted, fold
from rules.reaches import Combined, Layered, together
from rules.refusal import Refusal
from rules.system import Effort

_UNPROVEN = "That is not proven fastest, as I could not try every way."


async def _reach_of_all(
    table: Table, view: View, units: Sequence[Unit], *, double: bool = False
) -> tuple[Reach, Effort]:
    """With the effort of reading it."""
    _require_few(units)
    effort = effort_to_read(view, units, double=double)
    found = [await reach_of(table, view, unit, double=double, light=effort == "light") for unit in units]
    return together(found), effort


def _require_few(units: Sequence[Unit]) -> None:
    if len(units) > limits.SEARCHES:
        raise Refusal("limit", f"I can search for {limits.SEARCHES} units at once, and that is {len(units)}.")


@command("reach", "unit:Dragon altitude:4")
async def reach(
    table: Table,
    unit: AnyUnit = None,
    altitude: Annotated[str | None, About("Show only the endings at this height")] = None,
    double: Annotated[bool, About("With a double move, where the rules have one")] = False,
    public: Public = False,
    side_view: Annotated[bool, About("Add a view from the side, to show heights")] = False,
    focus: Focus = None,
    target: Annotated[str | None, About("Mark the endings from which an attack bears on this unit", one_unit)] = None,
    details: Annotated[bool, About("Show every facing, altitude and change of speed, however busy")] = False,
) -> Reply:
    """See where a unit can end its next move, and pick a place."""
    view, units = choosing.shown(table, unit, public=public)
    level = None if altitude is None else read_height(view.system, altitude, "altitude", -limits.LEVELS)
    quarry = _target(view, units, target) if target else None
    found, effort = await _reach_of_all(table, view, units, double=double)
    text = await table.search(effort, reach_words.describe, view, units, found, level)
    ends = await table.search(effort, destinations, view.board.grid, view.system.has_facing, found, level)
    if details and not units[1:]:
        text = "\n".join([text, *await _changes_of_pace(table, view, units[0], level)])
    shot = Shot(unit=units[0].id, reach=found, altitude=level, side_view=side_view, focus=focus, details=details)
    if not units[1:] and table.view.commands(units[0]):
        shot = replace(shot, command=_move_command(table.view, units[0], double=double))
    facts = {**wording.facts_of(view, units), "reach": reach_words.ReachJson(found, level)}
    if isinstance(found, Layered):
        facts["provoking"] = [cell_name(cell) for cell in sorted(found.provoking_at(level))]
    if quarry:
        by_attack = await table.search(
            "slow" if effort == "slow" else "heavy",
            vantages,
            view.system,
            view.field,
            units[0].piece,
            quarry.piece,
            found,
        )
        text += "\n" + await table.search(effort, reach_words.describe_vantages, view, quarry, by_attack, level)
        shot = replace(shot, target=(quarry.id, Combined(tuple(by_attack.values()))))
        facts["bears_from"] = {name: reach_words.ReachJson(each, level) for name, each in by_attack.items()}
    picture = await table.picture(replace(shot, effort=effort), view)
    if public:
        table.publish(text, picture)
    values: dict[str, str | int | bool] = {
        "unit": exactly(units),
        "double": double,
        "details": details,
        **({"focus": focus} if focus else {}),
        **({"target": quarry.name} if quarry else {}),
    }
    buttons = await _reach_buttons(table, units, shot, ends, values)
    if not (units[1:] or public) and units[0].active and table.view.commands(units[0]):
        sortie = places.Sortie(units[0], double, level)
        aims = places.aim_menu(table, sortie)
        buttons = (*places.place_menus(table, sortie, ends, MOST_ROWS - len(aims) - len(buttons)), *aims, *buttons)
    return Reply(text, picture, buttons=buttons, facts=facts)


def _move_command(view: View, unit: Unit, *, double: bool) -> str:
    """Out of turn it is a plan. It names the unit, unless that is the player's only one."""
    only = not view.viewer.is_gm and len(view.mine) == 1
    command = "/move" if view.may_move(unit) or view.turn_mode == "free" else "/plan"
    return f"{command} {'' if only else f'unit:{unit.name} '}order:{'double, ' * double}"


async def _changes_of_pace(table: Table, view: View, unit: Unit, altitude: int | None) -> list[str]:
    lines, effort = [], effort_to_read(view, [unit])
    for word in view.system.changes_of_pace:
        with suppress(Refusal):  # as at its top speed
            words = view.system.plan(view.field_ahead, unit.piece, word, finish=False).words
            after = await reach_of(table, view, unit, after=word, risky=False)
            lines.append(await table.search(effort, reach_words.describe_pace, word, words, after, altitude))
    return lines


def _target(view: View, units: list[Unit], text: str) -> Unit:
    if len(units) > 1:
        raise WhichUnit(units)
    chosen(units[0].piece)
    target = read_unit(text, [unit for unit in view.units if not unit.exited])
    if target.id == units[0].id:
        raise Refusal("illegal", f"{target.name} is the unit that moves. Name another as its target.")
    return target


async def _reach_buttons(
    table: Table, units: list[Unit], shot: Shot, ends: Destinations, values: dict[str, str | int | bool]
) -> Buttons:
    choices, levels = [], ends.levels
    same = {
        **values,
        "side_view": shot.side_view,
        **({} if shot.altitude is None else {"altitude": str(shot.altitude)}),
    }
    if (ends.busy and not shot.target) or (table.view.system.changes_of_pace and not units[1:]):
        label = "Hide details" if shot.details else "Details"
        choices.append(Shortcut(label, "reach", {**same, "details": not shot.details}, in_place=True))
    if any(ends.cells.values()) and not fits_close([*ends.cells]):
        turned = {**same, "focus": "" if shot.focus else places.box_of([*ends.cells])}
        choices.append(Shortcut("Close up" if shot.focus else "Farther", "reach", turned, in_place=True))
    if len(levels) > 1:
        side = {**values, "side_view": shot.side_view}
        at = units[0].pose.altitude if shot.altitude is None else shot.altitude
        flip = {**same, "side_view": not shot.side_view}
        choices.append(Shortcut("Hide side view" if shot.side_view else "Side view", "reach", flip, in_place=True))
        beside = [*[each for each in levels if each < at][-1:], *[each for each in levels if each > at][:1]]
        for each in sorted([*beside, *([at] if shot.altitude is None and at in levels else [])]):
            label = wording.height(table.view, each).capitalize()
            choices.append(Shortcut(label, "reach", {**side, "altitude": str(each)}, in_place=True))
        if shot.altitude is not None:
            choices.append(Shortcut("All heights", "reach", side, in_place=True))
    if len(units) == 1 and table.view.commands(units[0]) and not ends.is_vast:  # it would take the row of a menu
        choices.append(Shortcut("Plan", "plan", {"unit": values["unit"]}))
    return await shortcuts(table, choices)


@command("threats", "")
async def threats(table: Table, unit: AnyUnit = None, focus: Focus = None) -> Reply:
    """See where the enemies can be after their next move, over your own reach."""
    view, units = table.view, choosing.looked_at(table.view, unit)
    _require_few(units)
    searchable = [each for each in units if view.system.effort(view.field_ahead, each.piece) != "too big"]
    own = (await _reach_of_all(table, view, searchable))[0] if searchable else None
    enemies = sorted(
        (each for each in view.enemies(units[0]) if not each.riding), key=lambda e: _apart(view, units[0], e)
    )
    found, unsearched = [], enemies[limits.SEARCHES :]
    for enemy in enemies[: limits.SEARCHES]:
        try:
            free = replace(enemy, grapples=())  # cutting free costs it nothing
            found.append((enemy, await reach_of(table, view, free, risky=False)))
        except Refusal:
            unsearched.append(enemy)
    effort = effort_to_read(view, [*searchable, *(enemy for enemy, _ in found)])
    closing = await table.search("slow" if effort == "slow" else "heavy", closing_on, view, units[0], found)
    text = await table.search(effort, reach_words.describe_threats, view, units, own, found, closing)
    if unsearched:
        text += f"\nNot shown, as the search would be too big: {wording.names(unsearched)}."
    shot = Shot(unit=units[0].id, reach=own, threats=tuple((enemy.id, each) for enemy, each in found), focus=focus)
    facts = {"threats": {enemy.name: reach_words.ReachJson(each, None) for enemy, each in found}}
    return Reply(
        text,
        await table.picture(replace(shot, closing=closing, effort=effort)),
        facts={**wording.facts_of(view, units), **facts},
    )


def _apart(view: View, one: Unit, other: Unit) -> float:
    distance = view.system.range(view.field, one.piece, other.piece).distance
    return float("inf") if distance is None else distance


def _goals(asking: Asking) -> Suggestions:
    """After their first two letters, also the goals that begin with a word: attack, ram and grapple."""
    view, begun = asking.view, fold(asking.typed)[:2]
    leads = {lead for verb in view.system.verbs for lead in verb.leads if lead.startswith("to ")} if view else set()
    words = [word for word in sorted({"attack", *(lead[3:] for lead in leads)}) if word[:2] == begun]
    units = [unit for unit in (view.units if view else ()) if unit.active]
    return [*units_and_places(asking), *(f"{word} {unit.name}" for word in words for unit in units)]


@command("route", "to:T4")
async def route(
    table: Table,
    to: Annotated[
        str,
        About("A cell (facing and altitude too), a unit, a zone, east edge, or attack, ram or grapple a unit", _goals),
    ],
    unit: AnyUnit = None,
) -> Reply:
    """Find a course over several rounds, and queue it if you like."""
    view, units = table.view, choosing.looked_at(table.view, unit)
    _require_few(units)
    goal = to[3:] if fold(to).startswith("to ") else to
    system, field = view.system, view.field_ahead
    routes = [
        await table.search(system.effort_to_route(field, each.piece), system.route, field, each.piece, goal)
        for each in units
    ]
    ways = zip(units, routes, strict=True)
    text = "\n".join(line for each, way in ways for line in _route_words(view, each, goal, way))
    way = routes[0]
    table.shot = Shot(unit=units[0].id, route=way)
    facts = {
        "route": [course.order for course in way.courses],
        "rounds": len(way.courses),
        "proven_fastest": way.proven_fastest,
        "unit": wording.unit_facts(view, wording.at_end(view, way.courses[-1]) if way.courses else units[0]),
    }
    choices = []
    if way.courses and all(map(view.commands, units)):
        values = {"unit": exactly(units)}
        if view.turn_mode != "free" and way.courses[0].safe:
            choices.append(Shortcut("Queue", "queue", {**values, "order": f"to {goal}"}, moves_of(units)))
        if len(units) == 1 and way.courses[0].order:
            choices.append(Shortcut("Plan round 1", "plan", {**values, "order": way.courses[0].order}, moves_of(units)))
    return Reply(text, buttons=await shortcuts(table, choices), facts=facts)


def _route_words(view: View, unit: Unit, goal: str, way: Route) -> list[str]:
    if not way.courses:
        return [f"{bold(unit.name)} is there already."]
    proof = "No way is faster, as things stand now." if way.proven_fastest else _UNPROVEN
    now, then = view.standing(unit), view.standing(wording.at_end(view, way.courses[-1]))
    drifts = now.airborne and then.altitude != now.altitude and not re.search(r"\b(?:alt|height)", fold(goal))
    return [
        f"{bold(unit.name)} arrives in {counted(len(way.courses), 'round')}. {proof}",
        *(
            f"{number}. {code(course.order or 'hold')} ends {plain(wording.place(view, wording.at_end(view, course)))}"
            for number, course in enumerate(way.courses, 1)
        ),
        *(["The last round is risky, so a queue stops before it."] if way.courses[-1].risks else []),
        *([f"To arrive at its present height, ask for {code(f'{goal} altitude {now.altitude}')}."] if drifts else []),
    ]
