"""/queue: leave an order for when the turn comes."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.commands import choosing
from bot.commands.options import MyUnit
from bot.commands.turn import following
from bot.commands.turn.typing_orders import next_steps
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, command, press
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import auto, flow, queues
from bot.referee.words import wording
from bot.referee.words.text import bold, code, plain
from rules import limits
from rules.answers import Course
from rules.battle.groups import read_unit
from rules.battle.moves import require_in_play
from rules.battle.parts.games import require_no_ruling
from rules.battle.units import Queued, Sealed, Unit
from rules.battle.view import View, side_view
from rules.names import fold, quoted, within
from rules.refusal import Refusal

_ORDER = "Steps, to D7 (over several rounds), chase NAME, flee NAME, auto, guard PLACE or escort NAME"
_PURSUIT = re.compile(r"(?P<verb>chase|follow|flee(?: from)?)\s+(?P<name>.+)", re.IGNORECASE)
_GOAL = re.compile(r"(?:go\s+)?(?:to\s+|(?=behind\s))(?P<goal>.+)", re.IGNORECASE)
_ENEMY = re.compile(r"(?:an |any )?enem(?:y|ies) (?:is |are |comes? )?within (?P<n>\d{1,5}) ?(?P<unit>[a-z]*)\.?")
_WIND = re.compile(r"(?:the )?wind (?:changes?|changed|shifts?)\.?")
_CELLS = ("sq", "square", "squares", "hex", "hexes", "cube", "cubes", "cell", "cells", "move", "moves")


def _orders(asking: Asking) -> Suggestions:
    """Anyone but the unit being ordered can be chased, other people's units first."""
    if (view := asking.view) is None:
        return ()
    ordered: list[Unit] = []
    with suppress(Refusal):
        ordered = choosing.commanded(view, asking.values.get("unit") or None, any_time=True)
    others = sorted((each for each in view.units if each.active and each not in ordered), key=view.commands)
    standing = [f"{verb} {unit.name}" for verb in ("chase", "flee") for unit in others]
    return standing if re.match("ch|fl", fold(asking.typed)) else [*next_steps(asking), *standing]


def _conditions(asking: Asking) -> Suggestions:
    step = asking.view.system.range_step if asking.view else 1
    near = [f"enemy within {cells * step}{' ft' if step > 1 else ''}" for cells in (1, 3, 6)]
    return [*near, *(["wind changes"] if asking.view and asking.view.system.has_wind else [])]


@command("queue", "order:chase Dragon unless:enemy within 3")
async def queue(
    table: Table,
    order: Annotated[str | None, About(_ORDER, _orders)] = None,
    unit: MyUnit = None,
    unless: Annotated[str | None, About("Cancel it if: enemy within 3, or wind changes", _conditions)] = None,
    clear: Annotated[bool, About("Drop the queued order")] = False,
) -> Reply:
    """Leave a secret order for when the turn comes. With no order, see what you have queued."""
    view = table.view
    if order is None and unless:
        raise Refusal("unreadable", "unless needs an order to go with it.")
    if order and clear:
        raise Refusal("ambiguous", "Give an order or clear, not both. A new order replaces the old one.")
    if order is None:
        units = choosing.commanded(view, unit, any_time=True) if unit else [view.unit(id) for id in view.mine]
        return _clear(table, units) if clear else _show(units)
    if leader := following.leader_named(view, order):
        return await following.follow(table, unit, leader)
    within(order, limits.ORDER_LENGTH, "order")
    lines, refused = [], []
    units = choosing.commanded(view, unit, all_too=True, any_time=True)
    loose = unit is not None and choosing.named_group(view, unit).loose
    stance, conditions, left = auto.stance_of(view, units[0], order), _read_unless(view, unless or ""), []
    if view.turn_mode == "free" and not (stance and view.options.turns != "free"):  # a stance waits for the next fight
        raise Refusal("illegal", "There are no turns just now, so there is nothing to wait for. Use /move.")
    for each in units:
        try:
            if loose and each.queued and each.id not in view.mine:
                raise Refusal("illegal", f"An order is already queued for {each.name}. To replace it, name the unit.")
            if stance:
                left.append(_leave_to_auto(table, each, auto.as_queued(replace(conditions, order=order), stance)))
            else:
                choosing.require_afoot(each, units, order)
                lines.append(await _leave(table, view, each, order, conditions))
        except Refusal as refusal:
            refused.append((each, refusal))
    if left:
        woken = " once awake" if any(each.asleep for each in left) else " of the next fight" * view.turns.exploring
        lines.append(f"{_described(left)} It runs each turn{woken}, until you /move or use /queue with clear.")
    if not lines:
        raise refused[0][1]
    return Reply("\n".join([*lines, wording.left_out(refused)]).strip())


def _seal_that_stands(unit: Unit) -> Sealed | None:
    """An order sealed for this round stands, and a queued one is for the next. A standing order's seal goes with it."""
    standing = unit.queued and unit.sealed and unit.sealed.typed == unit.queued.order
    return unit.sealed if unit.sealed and unit.sealed.by and not standing else None


def _leave_to_auto(table: Table, unit: Unit, queued: Queued) -> Unit:
    """It thinks only when the turn comes."""
    require_in_play(unit)
    auto.require_a_ward(side_view(table.battle, unit.side, table.viewer), unit, auto.queued_stance(queued))
    if not unit.hidden:
        flow.human_acted(table)
    return table.change(unit, queued=queued, cancelled="", sealed=_seal_that_stands(unit))


async def _leave(table: Table, view: View, unit: Unit, order: str, unless: Queued) -> str:
    """`view` serves a whole group, since one unit's queued order changes nothing for the next."""
    queued, sealed = replace(unless, order=order), _seal_that_stands(unit)
    if view.game:
        require_no_ruling(order)
    if sealed:
        unit = wording.at_end(view, (await flow.unsealed(table, unit)).course)
        if unit.exited:
            raise Refusal("illegal", f"{unit.name}'s sealed order takes it off the map. /undo withdraws that.")
        view = replace(view, units=tuple(unit if each.id == unit.id else each for each in view.units))
    if pursuit := _PURSUIT.fullmatch(order):
        quarry = read_unit(pursuit["name"], [other for other in view.units if other.active and other.id != unit.id])
        queued = replace(queued, quarry=quarry.id, flee=fold(pursuit["verb"]).startswith("flee"))
    elif goal := _GOAL.fullmatch(order):
        queued = replace(queued, goal=goal["goal"])
    elif " " not in order and view.system.searches(view.field, order):
        queued = replace(queued, goal=order)
    try:
        course, stands, unless_free = await _foreseen(table, view, unit, queued)
    except Refusal as refusal:
        if queued.goal is None or refusal.code not in ("unreadable", "not_found") or "," not in order:
            raise
        queued = replace(queued, goal=None)  # a destination with more steps after it
        course, stands, unless_free = await _foreseen(table, view, unit, queued)
    replaced = f" It replaces {code(unit.queued.order)}." if unit.queued and unit.queued.order != order else ""
    left = table.change(unit, queued=queued, cancelled="", sealed=sealed)
    if not unit.hidden:
        flow.human_acted(table)
    when = "now" if unit.id in (*view.due, *view.passengers) and view.status == "running" else "when its turn comes"
    if sealed:
        when = "next round, after the order that is sealed"
    ending = plain(wording.place(view, wording.at_end(view, course)))
    return (
        f"{_described([left])} It runs {when}{', and again each round' if stands else ''}. "
        f"As things stand it would end {ending}.{unless_free}{replaced}"
    )


async def _foreseen(table: Table, view: View, unit: Unit, queued: Queued) -> tuple[Course, bool, str]:
    """An order may count on the end of a condition that is running out, and then comes with a warning."""
    try:
        return *await queues.next_course(table, view, unit, queued), ""
    except Refusal:
        timed = [each for each in unit.conditions if each.until or each.waits]
        freed = replace(unit, conditions=tuple(each for each in unit.conditions if each not in timed))
        if unit.id in view.waiting or view.system.hindrance(view.field, freed) == view.system.hindrance(
            view.field, unit
        ):
            raise
    warning = (
        f" It is cancelled if its conditions still forbid it then: {plain(', '.join(each.label for each in timed))}."
    )
    return *await queues.next_course(table, view, freed, queued), warning


def _read_unless(view: View, text: str) -> Queued:
    queued = Queued("")
    for part in filter(None, re.split(r"\s*(?:[,;]|\bor\b|\band\b)\s*", fold(text).removeprefix("unless "))):
        if enemy := _ENEMY.fullmatch(part):
            queued = replace(queued, unless_within=_distance(view, int(enemy["n"]), enemy["unit"]))
        elif _WIND.fullmatch(part) and view.system.has_wind:
            queued = replace(queued, unless_wind_leaves=view.wind)
        elif _WIND.fullmatch(part):
            raise Refusal("illegal", f"There is no wind in the {view.system.name} rules.")
        else:
            raise Refusal(
                "unreadable", f"I cannot read {quoted(part)}. unless takes “enemy within 3” or “wind changes”."
            )
    return queued


def _distance(view: View, number: int, unit: str) -> int:
    """In the unit of /range. A bare number is cells, as in an order, unless it could as well be feet."""
    step = view.system.range_step
    if unit in ("ft", "feet", "foot") and step > 1:
        return number
    if not unit and step > 1 and number and number % step == 0:
        raise Refusal("ambiguous", f"Is that {number} squares or {number} ft? Write “{number} sq” or “{number} ft”.")
    if unit and unit not in _CELLS:
        raise Refusal("unreadable", f"These rules do not measure range in {quoted(unit)}. Give the number alone.")
    return number * step


def _described(units: list[Unit]) -> str:
    """They have the same order."""
    queued = units[0].queued
    assert queued is not None
    near = [] if queued.unless_within is None else [f"an enemy is within range {queued.unless_within}"]
    unless = " or ".join([*near, *(["the wind changes"] if queued.unless_wind_leaves else [])])
    who = f"{wording.names(units)} {'have' if units[1:] else 'has'}"
    return f"{who} {code(queued.order)} queued{', unless ' + unless if unless else ''}."


def _show(units: list[Unit]) -> Reply:
    lines = [_described([unit]) for unit in units if unit.queued]
    lines += [f"{bold(unit.name)}: {plain(unit.cancelled)}" for unit in units if unit.cancelled]
    return Reply("\n".join(lines) or "You have nothing queued.")


def _clear(table: Table, units: list[Unit]) -> Reply:
    cleared = [table.change(unit, queued=None) for unit in units if unit.queued]
    text = f"Cleared the queued order of {wording.names(cleared)}." if cleared else "You have nothing queued."
    sealed = any(unit.sealed and unit.sealed.by for unit in units)
    return Reply(text + (" This round's order is already sealed: /undo withdraws it." if sealed else ""))


@press("why")
async def why(table: Table) -> Reply:
    """A view holds the reasons only for the units that its viewer commands."""
    units = [unit for unit in table.view.units if unit.cancelled]
    if not units:
        raise Refusal("forbidden", "Only the unit's player can see why, until it next moves.")
    return _show(units)
