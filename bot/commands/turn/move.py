"""Taking a turn: /move, /plan, /hold and /done, and the turn post's buttons for them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from bot.commands import choosing
from bot.commands.options import AnyUnit, MyUnit, Say
from bot.commands.turn import drafts, following, helm, orders
from bot.commands.turn.typing_orders import next_steps
from bot.referee.answering.perform import Shortcut, exactly, moves_of, perform, shortcuts
from bot.referee.declaring.declare import About, command, press
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import moving
from bot.referee.turns.buttons import MOVED_ON, claim_button, require_fresh
from bot.referee.turns.games import OFFER
from bot.referee.words import speech, wording
from bot.referee.words.text import bold, code, plain
from rules.answers import Course
from rules.battle.units import Unit
from rules.names import fold
from rules.opponent.orders import AUTO
from rules.refusal import Refusal

_ORDER = "A destination like to D7, auto, or steps, as /help topic:moving lists"
_SWERVES = 5  # a row of buttons


@command("move", "order:to D7")
async def move(
    table: Table, order: Annotated[str, About(_ORDER, next_steps)], unit: MyUnit = None, say: Say = None
) -> Reply:
    """Move by steps, or to a destination. A risky order shows its odds and waits for Confirm."""
    if leader := following.leader_named(table.view, order):
        return await following.follow(table, unit, leader)
    units = choosing.commanded(table.view, unit)
    words, finish = speech.read(say), not table.view.ends_by_hand
    try:
        judged = await orders.judge(table, units, order, finish=finish, now=True)
    except Refusal as refusal:
        return await _refused(table, refusal, "move", units, words)
    if judged.needs_confirm:
        return await _preview(table, drafts.new_plan(table, units, order, words, finish=finish), units, judged, "move")
    reply = await orders.make(table, judged, order, words, finish=finish)
    if offers := judged.courses[0].offers:
        undoable = any(each.person == table.person.id and not each.barred for each in table.battle.takebacks)
        if undoable or reply.facts.get("sealed"):
            advice = f"If you meant the cell, {'/undo and ' if undoable else ''}send {code(offers[0])}."
            return replace(reply, text=f"{reply.text}\n{advice}")
    return reply


@command("plan", "order:to D7")
async def plan(
    table: Table,
    order: Annotated[str | None, About(f"{_ORDER}. Leave out for buttons", next_steps)] = None,
    unit: AnyUnit = None,
    say: Say = None,
) -> Reply:
    """Try a move in private, even out of turn. With no order, steer by buttons."""
    units = choosing.planned_for(table.view, unit)
    words = speech.read(say)
    draft = drafts.new_plan(table, units, order or "", words, finish=not table.view.ends_by_hand)
    if order is None:
        return await helm.show(table, draft, units)
    try:
        judged = await orders.judge(table, units, order, finish=draft.finish, now=False)
    except Refusal as refusal:
        return await _refused(table, refusal, "plan", units, words)
    return await _preview(table, draft, units, judged, "plan")


async def _preview(table: Table, plan: drafts.Plan, units: list[Unit], judged: orders.Judged, name: str) -> Reply:
    """The preview, and the order that finishes it, avoids its risk, or reads it the other way."""
    reply, course = await drafts.preview(table, plan, judged), judged.courses[0]
    if fold(plan.order) == "hold":
        return await _with_swerves(table, reply, await _swerves(table, judged), name, plan.say)
    if not course.offers:
        return reply
    lead = "Try" if not course.complete else "Or, safely:" if course.risks else "If you meant the cell:"
    offered = await shortcuts(table, _offers(course.offers, name, units, plan.say))
    return replace(reply, text=f"{reply.text}\n{lead} {code(course.offers[0])}.", buttons=(*reply.buttons, *offered))


async def _refused(table: Table, refusal: Refusal, name: str, units: list[Unit], say: str) -> Reply:
    choices = _offers(refusal.offers, name, units, say)
    if refusal.goal:
        choices.append(Shortcut("Route there", "route", {"unit": exactly(units), "to": refusal.goal}, moves_of(units)))
    return replace(wording.refused(refusal), buttons=await shortcuts(table, choices))


def _offers(offers: Sequence[str], name: str, units: list[Unit], say: str) -> list[Shortcut]:
    values = {"unit": exactly(units), "say": say}
    return [Shortcut(order, name, {**values, "order": order}, moves_of(units)) for order in offers[:3] if order]


@command("hold", "")
async def hold(table: Table, unit: MyUnit = None, say: Say = None) -> Reply:
    """Do the least that the rules force: stay put, or go straight on. It asks before a needless crash."""
    judged, units = orders.Judged(), choosing.commanded(table.view, unit, all_too=True)
    able = []
    for each in units:
        try:
            choosing.require_turn(table.view, each)
            able.append(each)
        except Refusal as refusal:
            judged.refused.append((each, refusal))
    if not able:
        raise judged.refused[0][1]
    words = speech.read(say)
    judged.courses = [each.course for each in await moving.holds(table, able, view=table.view)]
    if swerves := await _swerves(table, judged):
        in_order = [table.view.unit(course.piece.id) for course in judged.courses]
        preview = await drafts.preview(table, drafts.new_plan(table, in_order, "hold", words, finish=True), judged)
        return await _with_swerves(table, preview, swerves, "move", words)
    if any(each.hidden for each in table.view.units):
        judged.courses = [each.course for each in await moving.holds(table, able)]
    return await orders.make(table, judged, None, words)


async def _swerves(table: Table, holds: orders.Judged) -> list[Course]:
    """Safe orders in place of the first few holds that would end badly."""
    view, swerves = table.view, list[Course]()
    for course in holds.courses:
        if not course.safe and len(swerves) < _SWERVES:
            swerves += filter(None, [await moving.swerve(table, view.field_ahead, course.piece)])
    return swerves


async def _with_swerves(table: Table, reply: Reply, swerves: list[Course], name: str, say: str) -> Reply:
    lines, choices = [reply.text], []
    for course in swerves:
        unit = table.view.unit(course.piece.id)
        ending = plain(wording.place(table.view, wording.at_end(table.view, course)))
        lines.append(f"Or, safely: {code(course.order)}, and {bold(unit.name)} ends {ending}.")
        [choice] = _offers([course.order], name, [unit], say)
        choices.append(choice if "unit" in reply.facts else replace(choice, label=f"{unit.name}: {course.order}"))
    return replace(reply, text="\n".join(lines), buttons=(*reply.buttons, *await shortcuts(table, choices)))


@command("done", "")
async def done(table: Table, unit: MyUnit = None) -> Reply:
    """End a unit's turn, in a battle where turns end by hand."""
    if not table.view.ends_by_hand and not table.view.turns.underway:
        raise Refusal("illegal", "In this battle a move ends the turn by itself. To pass, use /hold.")
    units = choosing.commanded(table.view, unit, all_too=True)
    try:
        judged = await orders.judge(table, units, "", finish=True, now=True)
    except Refusal as refusal:
        return await _refused(table, refusal, "move", units, "")
    if judged.needs_confirm:
        return await drafts.preview(table, drafts.new_plan(table, units, "", "", finish=True), judged)
    return await orders.make(table, judged, "done", "")


@press("choice")
async def take_choice(table: Table, made_at: str, draft_id: str, number: str) -> Reply:
    """One of the moves on a game's post. Each is safe, and leaves the map only for a goal, so it needs no Confirm."""
    require_fresh(table, made_at)
    draft = await table.store.drafts.get(draft_id)
    offer = OFFER.read(draft.document) if draft else None
    if offer is None or (unit := table.view.unit(offer.unit)).moves != offer.moves:
        raise MOVED_ON
    if not table.view.commands(unit):
        return _not_theirs(table, f"Those moves are for {unit.name}, which is {unit.owner.name}'s.")
    table.command, order = "move", offer.orders[int(number) - 1]
    judged = await orders.judge(table, [unit], order, finish=True, now=True)
    if not judged.courses[0].safe:
        return await drafts.preview(table, drafts.new_plan(table, [unit], order, "", finish=True), judged)
    return await orders.make(table, judged, order, "")


def _not_theirs(table: Table, why: str) -> Reply:
    claim = () if table.view.mine else tuple(claim_button(table))
    looking = "Claim one first." if claim else "/map and /reach show it to anyone."
    advice = "Tap Plan to move your own." if table.view.mine else f"You have no unit in this battle. {looking}"
    return replace(wording.refused(Refusal("forbidden", f"{why} {advice}".strip())), buttons=(claim,) if claim else ())


@press("auto")
async def preview_auto(table: Table, made_at: str) -> Reply:
    """For all the caller's units that are waited for."""
    require_fresh(table, made_at)
    view = table.view
    waiting = [view.unit(id) for id in view.waiting]
    own = [unit for unit in waiting if unit.id in view.mine or (table.is_gm and table.battle.gm_keeps(unit))]
    if not own:
        raise Refusal("not_your_turn", "Auto chooses moves for your own units, and none of them is to move.")
    judged = await orders.choose(table, own, AUTO, now=True)
    return await drafts.preview(table, drafts.new_plan(table, own, "auto", "", finish=True), judged)


def _turn_button(name: str) -> None:
    @press(name)
    async def pressed(table: Table, made_at: str) -> Reply:
        require_fresh(table, made_at)
        if not table.is_gm and not table.view.mine:
            return _not_theirs(table, "")
        return await perform(table, name, {})


for _name in ("plan", "reach", "hold", "done"):
    _turn_button(_name)
