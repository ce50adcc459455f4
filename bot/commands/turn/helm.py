"""The helm: a private pad of the steps that are legal now, so that a whole turn needs no typing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.commands.searching import reach_of
from bot.commands.turn import drafts, orders
from bot.commands.turn.drafts import Plan
from bot.commands.turn.hits import targets
from bot.referee.declaring.declare import button_id, digest, press
from bot.referee.messages import LABEL_LENGTH, Button, Reply
from bot.referee.table import Table
from bot.referee.words import attacks, prospects, wording
from bot.referee.words.text import bold, plain
from bot.scenes.shot import Shot
from rules.answers import Course, Key
from rules.battle.goals.progress import wanted_by
from rules.battle.parts.games import is_of_use
from rules.battle.units import Unit
from rules.battle.view import View
from rules.markers import LEAD
from rules.names import clipped
from rules.refusal import Refusal
from storage.records import Draft

_ROWS = 4  # of keys, above the row with Confirm
_MARKER_KEYS = 2
_SHADED = "The shaded places are still in reach."
_UNSHADED = "What is still in reach will be shaded once it has less of its move left."


async def show(table: Table, plan: Plan, units: list[Unit], draft: Draft | None = None) -> Reply:
    """A group is steered by its first unit, and the rest follow the same order."""
    view, unit = table.view, units[0]
    judged = await orders.judge(table, units, plan.order, finish=plan.finish, now=False)
    course = judged.courses[0]
    rows = [row for row in _keys(view, plan, unit) if row]
    ready = all(each.complete for each in judged.courses) and all(map(view.commands, units))
    effort = view.system.effort(view.field_ahead, unit.piece, after=plan.order)
    shaded = effort in ("light", "heavy")
    reach = await reach_of(table, view, unit, after=plan.order, risky=False) if shaded else None
    closing_in = await _closing_in(table, plan, unit) if shaded and not units[1:] else []
    if shaded and not units[1:] and (bound := await _to_markers(table, plan, unit)):
        rows, closing_in = ([*rows, bound], closing_in) if len(rows) < _ROWS else (rows, closing_in or bound[:1])
    keys = (*(key for row in rows for key in row), *closing_in, *_finishing(view, course))
    routine = ready and not (judged.needs_confirm or judged.refused or plan.missed)
    draft = await drafts.keep(table, replace(plan, keys=keys, outlook=judged.outlook(), routine=routine), draft)
    pressable = (_button(draft, mark, key) for mark, key in _marked(keys).items())
    pad = [tuple(next(pressable) for _ in row) for row in rows]
    back = [Button("Step back", button_id("back", draft.id, in_place=True))] if plan.earlier else []
    confirm = drafts.confirm_buttons(draft, plan, risky=judged.needs_confirm) if ready else []
    table.shot = Shot(unit=unit.id, course=course, reach=reach, effort=effort if shaded else "light")
    missed = plan.missed and f"⚠️ {plain(plan.missed)}"
    found = attacks.at_the_end(view, course)
    words = [*_words(view, plan, course, shaded=shaded), *attacks.planned_lines(view, course, found)]
    words += prospects.planned_lines(view, judged.courses, finish=plan.finish) if plan.order else []
    facts = {**orders.facts_of(view, judged), **attacks.bearing_facts(view, found)}
    return Reply(
        "\n".join(filter(None, [missed, *words, judged.left_out()])),
        buttons=(*pad, (*back, *pressable, *confirm, drafts.cancel_button(draft))),
        facts={**facts, **({"confirm": True} if ready else {})},
    )


def _keys(view: View, plan: Plan, unit: Unit) -> Sequence[Sequence[Key]]:
    rows = view.system.keys(view.field_ahead, unit.piece, plan.order, plan.shift)
    if view.game:
        return [[key for key in row if is_of_use(f"{key.label} {key.order.removeprefix(plan.order)}")] for row in rows]
    return rows


async def _closing_in(table: Table, plan: Plan, unit: Unit) -> list[Key]:
    """Where a blow may follow the move, one key makes the whole way to the nearest enemy, if there is a safe one."""
    if plan.finish or plan.order or plan.earlier or not (enemies := targets.nearest_enemies(table.view, unit)):
        return []
    try:
        [course] = (await orders.judge(table, [unit], f"to {enemies[0].name}", finish=False, now=False)).courses
    except Refusal:
        return []
    return [Key(f"To {enemies[0].name}", course.order)] if course.safe and course.path[1:] else []


async def _to_markers(table: Table, plan: Plan, unit: Unit) -> list[Key]:
    """Before the first step, keys that go to the markers that it has business at, or as near as is safe."""
    view, keys = table.view, []
    if plan.order or plan.earlier or not view.system.orders_name_cells:  # a pad of zones lists its own places
        return []
    for marker in wanted_by(view.goals, view.markers, unit)[:_MARKER_KEYS]:
        try:
            judged = await orders.judge(table, [unit], f"to {LEAD}{marker.name}", finish=plan.finish, now=False)
        except Refusal as refusal:
            keys += [Key(f"🚩 Toward {marker.name}", order) for order in refusal.offers[:1] if order != "stay"]
        else:
            keys += [Key(f"🚩 To {marker.name}", it.order) for it in judged.courses if it.path[1:] or it.exits]
    return keys


def _finishing(view: View, course: Course) -> list[Key]:
    """For a move that is too short to make, or too short to stay in the air, or that provokes for nothing."""
    wholes = [order for order in course.offers if not view.system.searches(view.field_ahead, order)]
    label = "Go there safely" if course.provoked and course.complete else "Finish the move"
    return [Key(label, wholes[0])] if wholes and not (course.complete and course.safe) else []


def _marked(keys: Sequence[Key]) -> dict[str, Key]:
    """Each key by a mark that it keeps from one drawing of the pad to the next."""
    marked: dict[str, Key] = {}
    seen: Counter[str] = Counter()
    for key in keys:
        name = key.name or key.label
        seen[name] += 1
        marked[digest(f"{seen[name]} {name}")] = key
    return marked


def _button(draft: Draft, mark: str, key: Key) -> Button:
    return Button(
        clipped(key.label, LABEL_LENGTH), button_id("tap", draft.id, mark, in_place=True), disabled=not key.legal
    )


def _words(view: View, plan: Plan, course: Course, *, shaded: bool) -> list[str]:
    if plan.order:
        return wording.planned(view, course)
    unit = view.unit(course.piece.id)
    facts = " · ".join([wording.place(view, unit), *view.standing(unit).state, wording.budget(view, course.left)])
    return [
        f"{bold(unit.name)} is {plain(facts)}.",
        f"Tap steps to build the move, then Confirm, or pick a place under Reach. {_SHADED if shaded else _UNSHADED}",
        *(f"If it stays as it is: {wording.risk(risk)}" for risk in course.risks),
    ]


async def redraw(table: Table, plan: Plan, units: list[Unit], draft: Draft, note: str = "") -> Reply:
    """Show the pad again. Steps that the battle has since made illegal are taken back."""
    while True:
        try:
            reply = await show(table, plan, units, draft)
            return replace(reply, text="\n".join(filter(None, [note, reply.text])))
        except Refusal as refusal:
            if not plan.earlier:
                raise
            plan = replace(_back(plan), missed=f"Things have changed, so steps were taken back. {refusal.message}")


def _back(plan: Plan) -> Plan:
    return replace(plan, order=plan.earlier[-1], earlier=plan.earlier[:-1]) if plan.earlier else plan


def _after(plan: Plan, key: Key | None) -> Plan:
    if key is None or not key.legal:
        which = f"Your tap on {key.label}" if key else "One of your taps"
        return replace(plan, missed=f"{which} did not count: it could not follow the steps before it.")
    earlier = plan.earlier if key.order == plan.order else (*plan.earlier, plan.order)
    return replace(plan, order=key.order, shift=key.shift, earlier=earlier)


async def _reopen(table: Table, draft_id: str) -> tuple[Draft, Plan, list[Unit]]:
    """Word of a missed tap stays up until the player has had time to read it."""
    draft, plan, units = await drafts.reopen(table, draft_id)
    return draft, plan if table.caller.presses_ahead else replace(plan, missed=""), units


@press("tap")
async def tap(table: Table, draft_id: str, mark: str) -> Reply:
    """A key adds its step to the plan as it now stands, whichever drawing of the pad it was on."""
    draft, plan, units = await _reopen(table, draft_id)
    return await redraw(table, _after(plan, _marked(plan.keys).get(mark)), units, draft)


@press("key")
async def press_numbered_key(table: Table, draft_id: str, revision: str, index: str) -> Reply:
    """A key on a pad drawn by release 1.0.0, whose number holds for that drawing alone."""
    draft, plan, units = await _reopen(table, draft_id)
    key = plan.keys[int(index)] if str(draft.revision) == revision else None
    return await redraw(table, _after(plan, key), units, draft)


@press("back")
async def step_back(table: Table, draft_id: str, *_revision: str) -> Reply:
    draft, plan, units = await _reopen(table, draft_id)
    return await redraw(table, _back(plan), units, draft)
