"""The helm: a private pad of the steps that are legal now, so that a whole turn needs no typing."""

from dataclasses import replace

from bot.commands import drafts, orders
from bot.commands.drafts import Plan
from bot.commands.reach import reach_of
from bot.referee import wording
from bot.referee.declare import button_id, press
from bot.referee.messages import Button, Reply
from bot.referee.table import Table
from bot.referee.text import bold, clipped, plain
from bot.scenes import Shot
from rules.answers import Course, Key
from rules.battle.units import Unit
from rules.battle.view import View
from storage import Draft

_LABEL = 80


async def show(table: Table, plan: Plan, units: list[Unit], draft: Draft | None = None) -> Reply:
    """A group is steered by its first unit, and the rest follow the same order."""
    view, unit = table.view, units[0]
    judged = await orders.judge(table, units, plan.order, finish=plan.finish, now=False)
    course = judged.courses[0]
    rows = [row for row in view.system.keys(view.field_ahead, unit.piece, plan.order, plan.shift) if row]
    finishing = [Key("Finish the move", course.offers[0])] if course.offers and not course.complete else []
    keys = (*(key for row in rows for key in row), *finishing)
    draft = await drafts.keep(table, replace(plan, keys=keys, outlook=judged.outlook()), draft)
    pressable = (
        Button(clipped(key.label, _LABEL), button_id("key", draft.id, draft.revision, index, in_place=True))
        for index, key in enumerate(keys)
    )
    pad = [tuple(next(pressable) for _ in row) for row in rows]
    back = [Button("Step back", button_id("back", draft.id, draft.revision, in_place=True))] if plan.earlier else []
    ready = all(each.complete for each in judged.courses) and all(map(view.commands, units))
    confirm = [drafts.confirm_button(draft, risky=judged.needs_confirm)] if ready else []
    reach = None
    if view.system.effort(view.field_ahead, unit.piece) != "too big":
        reach = await reach_of(table, view, unit, after=plan.order, risky=False)
    table.shot = Shot(unit=unit.id, course=course, reach=reach)
    return Reply(
        "\n".join(filter(None, [*_words(view, plan, course), judged.left_out()])),
        buttons=(*pad, (*back, *pressable, *confirm, drafts.cancel_button(draft))),
        facts={**orders.facts_of(view, judged), **({"confirm": True} if ready else {})},
    )


def _words(view: View, plan: Plan, course: Course) -> list[str]:
    if plan.order:
        return wording.planned(view, course)
    unit = view.unit(course.piece.id)
    facts = " · ".join([wording.place(view, unit), *view.standing(unit).state, wording.budget(view, course.left)])
    return [
        f"{bold(unit.name)} is {plain(facts)}.",
        "Tap steps to build the move, then Confirm. The shaded places are still in reach.",
        *(f"If it stays as it is: {wording.risk(risk)}" for risk in course.risks),
    ]


@press("key")
async def press_key(table: Table, draft_id: str, revision: str, index: str) -> Reply:
    draft, plan, units = await drafts.reopen(table, draft_id, revision)
    key = plan.keys[int(index)]
    earlier = plan.earlier if key.order == plan.order else (*plan.earlier, plan.order)
    return await show(table, replace(plan, order=key.order, shift=key.shift, earlier=earlier), units, draft)


@press("back")
async def step_back(table: Table, draft_id: str, revision: str) -> Reply:
    draft, plan, units = await drafts.reopen(table, draft_id, revision)
    return await show(table, replace(plan, order=plan.earlier[-1], earlier=plan.earlier[:-1]), units, draft)
