"""The page of goals and markers, and the taps that add or remove a goal."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from bot.commands.setup.panel import goal_questions
from bot.commands.setup.panel.goal_questions import Pick
from bot.commands.setup.panel.home import back, key, page, require_setting_up
from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.declare import press
from bot.referee.declaring.forms import form_from, menu, paged
from bot.referee.messages import Button, Form, Reply
from bot.referee.table import Table
from bot.referee.words import goals as words
from bot.referee.words.text import bare, bold, pages
from rules.refusal import Refusal

_ROOM = 1_000  # of a message, under what has just been done
_ABOUT = (
    "A **goal** is one way for a side to win, and I keep the score. With none, you say who wins.\n"
    "A **marker** is a place or a thing for a goal to name: a gate to reach, a hill to hold, an egg to carry off."
)


@press("goals")
async def show_goals(table: Table, mark: str, done: Reply | None = None) -> Reply:
    require_setting_up(table, mark)
    view, on = table.view, partial(key, table)
    told, *rest = pages("\n".join(words.briefing(view)).strip() or _ABOUT, _ROOM)
    markers = [replace(on(it.name, "marker", it.id), note=words.whereabouts(view, it)) for it in view.markers]
    goals = [
        replace(on(f"Goal {number}", "goal off", goal.id), note=bare(words.stated(view, goal)))
        for number, goal in enumerate(view.goals, 1)
    ]
    row = (replace(on("Add a goal", "goal", 0), disabled=not view.units), on("Add a marker", "marker"), back(table))
    early = len({unit.side for unit in view.units}) < 2
    hints = ["… /goal list has them all." * bool(rest), "-# A side can have a goal once it has a unit." * early]
    buttons = (*menu("Move or remove a marker", markers), *menu("Remove a goal", goals), row)
    return page(table, [told, *hints], buttons, done)


@press("goal")
async def ask_about_goal(table: Table, mark: str, number: str, *answers: str) -> Reply:
    """The next question, at that page of its menus. With none left, the goal is added."""
    require_setting_up(table, mark)
    picks = goal_questions.picked(table.view, answers)
    question = goal_questions.next_question(table.view, picks)
    if question is None:
        return await _add(table, mark, picks, {})
    entries = [_entry(table, [*picks, pick]) for pick in question.picks(table.view, goal_questions.values_of(picks))]
    menus = paged(question.prompt, entries, int(number), lambda n: key(table, "", "goal", n, *answers).id)
    earlier = key(table, "Back", "goal", 0, *answers[:-1]) if answers else key(table, "Back", "goals")
    row = (earlier,) if entries else (replace(key(table, "Add a marker", "marker"), style="primary"), earlier)
    so_far = f"New goal: {' · '.join(bold(pick.label) for pick in picks)}\n"
    asked = question.prompt if entries else "That needs a marker, and the map has none that would do."
    return Reply(so_far * bool(picks) + asked, buttons=(*menus, row))


def _entry(table: Table, picks: Sequence[Pick]) -> Button:
    """The last pick opens a form, if any of them leaves something to type."""
    last, answers, blanks = picks[-1], [pick.answer for pick in picks], goal_questions.blanks_of(picks)
    asks = blanks and not goal_questions.next_question(table.view, picks)
    button = key(table, last.label, *(("goal form", blanks, "/".join(answers)) if asks else ("goal", "0", *answers)))
    return replace(button, note=last.note)


def _form(_mark: str, blanks: str, _answers: str) -> Form:
    return Form(tuple(goal_questions.BLANKS[letter] for letter in blanks), "Add a goal")


@form_from("goal form", _form)
async def add_with_form(table: Table, mark: str, blanks: str, answers: str, *typed: str) -> Reply:
    require_setting_up(table, mark)
    picks = goal_questions.picked(table.view, answers.split("/"))
    return await _add(table, mark, picks, _form(mark, blanks, answers).filled(typed))


async def _add(table: Table, mark: str, picks: Sequence[Pick], typed: dict[str, str]) -> Reply:
    done = await perform_pressed(table, "goal add", {**goal_questions.values_of(picks), **typed})
    return await show_goals(table, mark, done)


@press("goal off")
async def remove_goal(table: Table, mark: str, id: str) -> Reply:
    require_setting_up(table, mark)
    for number, goal in enumerate(table.view.goals, 1):
        if goal.id == id:
            return await show_goals(table, mark, await perform_pressed(table, "goal remove", {"goal": number}))
    raise Refusal("stale", "That goal has been removed.")
