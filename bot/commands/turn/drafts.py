"""An order that waits for Confirm. It is stored, so its buttons outlive a restart; Confirm carries its revision."""

from dataclasses import dataclass, field, replace

from bot.commands.choosing import sealed_by_another
from bot.commands.turn import orders
from bot.commands.turn.hits import targets
from bot.referee.answering.perform import moves_of
from bot.referee.declaring.declare import button_id
from bot.referee.declaring.forms import MOST_ENTRIES, menu
from bot.referee.documents import Document
from bot.referee.messages import Button, Buttons, Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON
from bot.referee.words import attacks, prospects, wording
from bot.scenes.shot import Shot
from rules.answers import Course, Key
from rules.battle.units import Unit
from rules.battle.view import View
from rules.refusal import Refusal
from storage.records import Draft


@dataclass(frozen=True)
class Plan:
    """`moves` are its units, with how many moves each had made. `overrules` already had someone else's sealed order.

    `keys`, `shift`, `earlier`, `missed` and `routine` belong to the helm. `missed` says why some taps did not count.
    A `routine` plan is whole, and holds nothing that its player must read before it is made. Where its order is
    `auto`, what that has `chosen` is what Confirm makes. Where it took a search, the steps `found` for each unit
    spare Confirm another, while the battle is at that `sequence`.
    """

    battle: int
    person: int
    moves: dict[str, int]
    order: str
    say: str
    finish: bool
    outlook: str = ""
    keys: tuple[Key, ...] = ()
    shift: str = ""
    earlier: tuple[str, ...] = ()
    overrules: tuple[str, ...] = ()
    missed: str = ""
    routine: bool = False
    chosen: tuple[orders.Chosen, ...] = ()
    found: dict[str, str] = field(default_factory=dict)
    sequence: int | None = None


_PLAN: Document[Plan] = Document(Plan)


def new_plan(table: Table, units: list[Unit], order: str, say: str, *, finish: bool) -> Plan:
    battle = table.stored.id if table.stored else 0
    overrules = tuple(unit.id for unit in units if sealed_by_another(table.view, unit))
    return Plan(battle, table.person.id, moves_of(units), order, say, finish, overrules=overrules)


async def keep(table: Table, plan: Plan, draft: Draft | None = None) -> Draft:
    if draft:
        return await table.store.drafts.revise(draft, _PLAN.write(plan), table.now)
    return await table.store.drafts.add(_PLAN.write(plan), table.now, battle=plan.battle, person=plan.person)


async def reopen(table: Table, draft_id: str) -> tuple[Draft, Plan, list[Unit]]:
    draft = await table.store.drafts.get(draft_id)
    if draft is None:
        raise MOVED_ON
    plan = _PLAN.read(draft.document)
    if plan.person != table.person.id:
        raise Refusal("forbidden", "That plan is someone else's. Make your own with /plan.")
    if table.stored is None or table.stored.id != plan.battle or not table.stored.open:
        raise MOVED_ON
    view = table.view
    if any(not view.knows(id) or view.unit(id).moves != moves for id, moves in plan.moves.items()):
        raise Refusal("stale", "That unit has moved since this plan was made. Make a new one with /plan.")
    return draft, plan, [view.unit(id) for id in plan.moves]


def confirm_buttons(draft: Draft, plan: Plan, *, risky: bool) -> list[Button]:
    """Two, where the move would leave the turn open."""
    labels = {"confirm": "Confirm"} | ({} if plan.finish else {"finish": "Confirm and end turn"})
    return [
        Button(label, button_id(name, draft.id, draft.revision, in_place=True), "danger" if risky else "success")
        for name, label in labels.items()
    ]


def cancel_button(draft: Draft) -> Button:
    return Button("Cancel", button_id("cancel", draft.id, in_place=True))


def _hit_menu(view: View, draft: Draft, course: Course) -> Buttons:
    """The enemies, nearest to the move's end first."""
    entries = [
        Button(f"Hit {enemy.name}", button_id("whole turn", draft.id, enemy.id, in_place=True), note=far)
        for enemy, far in targets.nearest_first(view, wording.at_end(view, course))
        if enemy.active and enemy.side != view.unit(course.piece.id).side
    ]
    return menu("Confirm, hit and end turn", entries[:MOST_ENTRIES])


async def preview(table: Table, plan: Plan, judged: orders.Judged, *, with_hits: bool = False) -> Reply:
    """Show what the order would do. It has a Confirm button if it could be made as it stands.

    `with_hits`, a safe move that leaves the turn open also has a menu to make it, hit and end the turn at once.
    """
    view, courses = table.view, judged.courses
    lines, facts = [], orders.facts_of(view, judged)
    plan = replace(plan, finish=plan.finish or bool(judged.purposes), chosen=judged.chosen)
    for course in courses:
        if purpose := judged.purposes.get(course.piece.id):
            course = replace(course, words=purpose.words)
            if courses[1:]:
                lines += wording.in_brief(view, course)
                continue
        found = attacks.at_the_end(view, course)
        lines += [*wording.planned(view, course), *attacks.planned_lines(view, course, found)]
        facts |= attacks.bearing_facts(view, found) if "unit" in facts else {}
        await table.breathe()
    lines += [*prospects.planned_lines(view, courses, finish=plan.finish), judged.left_out()]
    together = judged.purposes and courses[1:]
    table.shot = Shot(group=tuple(courses)) if together else Shot(unit=courses[0].piece.id, course=courses[0])
    if not all(course.complete and view.commands(view.unit(course.piece.id)) for course in courses):
        return Reply("\n".join(filter(None, lines)), facts=facts)
    if table.stored and not plan.chosen and view.system.searches(view.field_ahead, plan.order):
        plan = replace(plan, found={each.piece.id: each.order for each in courses}, sequence=table.stored.sequence)
    draft = await keep(table, replace(plan, outlook=judged.outlook()))
    ready = view.status == "running" and all(view.may_move(view.unit(course.piece.id)) for course in courses)
    lines.append("Nothing has happened yet." if ready else "Confirm will work once its turn comes.")
    hits = _hit_menu(view, draft, courses[0]) if with_hits and not (plan.finish or judged.needs_confirm) else ()
    buttons = (*hits, (*confirm_buttons(draft, plan, risky=judged.needs_confirm), cancel_button(draft)))
    return Reply("\n".join(filter(None, lines)), buttons=buttons, facts={**facts, "confirm": True})
