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
_SHADED = "The shaded places are still in reach."
_UNSHADED = "What is still in reach will be shaded once it has less of its move left."


async def show(table: Table, plan: Plan, units: list[Unit], draft: Draft | None = None) -> Reply:
    """A group is steered by its first unit, and the rest follow the same order."""
    view, unit = table.view, units[0]
    judged = await orders.judge(table, units, plan.order, finish=plan.finish, now=False)
    course = judged.courses[0]
    rows = [row for row in view.system.keys(view.field_ahead, unit.piece, plan.order, plan.shift) if row]
    keys = (*(key for row in rows for key in row), *_finishing(view, course))
    draft = await drafts.keep(table, replace(plan, keys=keys, outlook=judged.outlook()), draft)
    pressable = (_button(draft, index, key) for index, key in enumerate(keys))
    pad = [tuple(next(pressable) for _ in row) for row in rows]
    back = [Button("Step back", button_id("back", draft.id, draft.revision, in_place=True))] if plan.earlier else []
    ready = all(each.complete for each in judged.courses) and all(map(view.commands, units))
    confirm = [drafts.confirm_button(draft, risky=judged.needs_confirm)] if ready else []
    shaded = view.system.effort(view.field_ahead, unit.piece, after=plan.order) in ("light", "heavy")
    reach = await reach_of(table, view, unit, after=plan.order, risky=False) if shaded else None
    table.shot = Shot(unit=unit.id, course=course, reach=reach)
    return Reply(
        "\n".join(filter(None, [*_words(view, plan, course, shaded=shaded), judged.left_out()])),
        buttons=(*pad, (*back, *pressable, *confirm, drafts.cancel_button(draft))),
        facts={**orders.facts_of(view, judged), **({"confirm": True} if ready else {})},
    )


def _finishing(view: View, course: Course) -> list[Key]:
    """For a move that is too short to make, or too short to stay in the air."""
    wholes = [order for order in course.offers if not view.system.searches(view.field_ahead, order)]
    return [Key("Finish the move", wholes[0])] if wholes and not (course.complete and course.safe) else []


def _button(draft: Draft, index: int, key: Key) -> Button:
    id = button_id("key", draft.id, draft.revision, index, in_place=True)
    return Button(clipped(key.label, _LABEL), id, disabled=not key.legal)


def _words(view: View, plan: Plan, course: Course, *, shaded: bool) -> list[str]:
    if plan.order:
        return wording.planned(view, course)
    unit = view.unit(course.piece.id)
    facts = " · ".join([wording.place(view, unit), *view.standing(unit).state, wording.budget(view, course.left)])
    return [
        f"{bold(unit.name)} is {plain(facts)}.",
        f"Tap steps to build the move, then Confirm. {_SHADED if shaded else _UNSHADED}",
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
