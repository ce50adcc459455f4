"""Confirm and Cancel, on a preview or on the helm."""

from dataclasses import replace

from bot.commands.choosing import require_command, require_turn, sealed_by_another
from bot.commands.turn import drafts, helm, orders
from bot.commands.turn.drafts import Plan
from bot.commands.turn.hits.buttons import on_the_nearest
from bot.referee.answering.perform import exactly, perform, perform_pressed
from bot.referee.declaring.declare import press
from bot.referee.declaring.forms import form
from bot.referee.messages import Reply
from bot.referee.table import Table
from rules.battle.units import Unit
from rules.refusal import Refusal

_CHANGED = "Things have changed since this plan was made, so nothing was moved."
_LOOK_FIRST = "Nothing has moved yet: you had not been shown this plan. Look it over, then Confirm."
_NOT_AS_PLANNED = "That did not go as planned, so nobody was hit, and the turn goes on."
_CANNOT_END = "The turn cannot end there, so nothing was moved."
_ENDING_DIFFERS = "If the turn ends with this move, it goes as follows. Confirm makes it and ends the turn."


@press("confirm")
async def confirm(table: Table, draft_id: str, revision: str) -> Reply:
    """Make the order that the player was shown, or a safe one that they tapped out in the same breath as Confirm."""
    draft, plan, units = await drafts.reopen(table, draft_id)
    if _unseen(table, plan, draft.revision - int(revision)):
        return await helm.redraw(table, plan, units, draft, _LOOK_FIRST)
    reply = await orders.make(table, await _as_shown(table, plan, units), plan.order, plan.say, finish=plan.finish)
    unit = table.view.unit(units[0].id)
    if plan.finish or units[1:] or not unit.active:
        return reply
    return replace(reply, buttons=(*reply.buttons, *on_the_nearest(table, unit)))


@press("finish")
async def confirm_and_end_turn(table: Table, draft_id: str, revision: str) -> Reply:
    """As Confirm. If ending the turn there brings anything that was not shown, such as a stall, that is shown first."""
    draft, plan, units = await drafts.reopen(table, draft_id)
    if _unseen(table, plan, draft.revision - int(revision)):
        return await helm.redraw(table, plan, units, draft, _LOOK_FIRST)
    await _as_shown(table, plan, units)
    try:
        judged = await orders.judge(table, units, plan.order, finish=True, now=True)
    except Refusal as refusal:
        raise Refusal(refusal.code, f"{_CANNOT_END} {refusal.message}", refusal.step, refusal.offers) from None
    if judged.outlook() == plan.outlook:
        return await orders.make(table, judged, plan.order, plan.say)
    reply = await drafts.preview(table, replace(plan, finish=True), judged)
    return replace(reply, text=f"{_ENDING_DIFFERS}\n{reply.text}")


@form("whole turn", "Damage", "7, or 2d6+3")
async def confirm_hit_and_end_turn(table: Table, draft_id: str, target: str, damage: str) -> Reply:
    """If the damage is refused, nothing moves. A move that is cut short, or shows a new enemy, is all that is done."""
    _, plan, units = await drafts.reopen(table, draft_id)
    judged, enemies = await _as_shown(table, plan, units), {each.id for each in table.view.enemies(units[0])}
    moved = await orders.make(table, judged, plan.order, plan.say, finish=False)
    unit, planned = table.view.unit(units[0].id), judged.courses[0].arrived
    if not (unit.active and table.view.may_move(unit)):
        return moved
    there = table.view.standing(unit).at == table.view.system.standing(table.view.field, planned).at
    if not there or {each.id for each in table.view.enemies(unit)} - enemies:
        return replace(moved, text=f"{moved.text}\n{_NOT_AS_PLANNED}", buttons=on_the_nearest(table, unit))
    hit = await perform_pressed(table, "hit", {"unit": f"id:{target}", "damage": damage, "by": exactly([unit])})
    if hit.facts.get("asked") or table.battle.status != "running" or not table.view.may_move(table.view.unit(unit.id)):
        return hit
    return await perform(table, "done", {"unit": exactly([unit])})


def _unseen(table: Table, plan: Plan, revisions: int) -> bool:
    return bool(revisions) and not (plan.routine and revisions <= table.caller.presses_ahead)


async def _as_shown(table: Table, plan: Plan, units: list[Unit]) -> orders.Judged:
    """The order judged again. It is refused unless it still does what it did."""
    for unit in units:
        require_command(table.view, unit)
    if len(units) == 1:
        require_turn(table.view, units[0])
    if sealed := [unit for unit in units if sealed_by_another(table.view, unit) and unit.id not in plan.overrules]:
        raise Refusal("stale", f"{_CHANGED} {sealed[0].name} has sealed an order. Look at it again with /plan.")
    try:
        if plan.chosen:
            judged = await orders.judge_chosen(table, plan.chosen)
        else:
            found = await _as_found(table, plan, units)
            judged = found or await orders.judge(table, units, plan.order, finish=plan.finish, now=True)
    except Refusal as refusal:
        raise Refusal("stale", f"{_CHANGED} {refusal.message}", refusal.step, refusal.offers) from None
    if judged.outlook() != plan.outlook:
        raise Refusal("stale", f"{_CHANGED} Look at it again with /plan.")
    return judged


async def _as_found(table: Table, plan: Plan, units: list[Unit]) -> orders.Judged | None:
    """The steps that the preview's search found, judged again. While nothing has changed, it would find the same."""
    if table.stored is None or table.stored.sequence != plan.sequence:
        return None
    left_out = {unit.id: plan.order for unit in units if unit.id not in plan.found}
    try:
        judged = await orders.judge_each(table, plan.found | left_out, finish=plan.finish, now=True)
    except Refusal:
        return None
    return judged if judged.outlook() == plan.outlook else None


@press("cancel")
async def cancel(table: Table, draft_id: str, *_revision: str) -> Reply:
    """Close the plan, whatever has become of it."""
    try:
        _, _, units = await drafts.reopen(table, draft_id)
        untouched = not any(unit.sealed for unit in units)
    except Refusal as refusal:
        if refusal.code != "stale":
            raise
        untouched = False
    await table.store.drafts.remove(draft_id)
    return Reply(f"Cancelled. {'Nothing has changed.' if untouched else 'Any order already given stands.'}")
