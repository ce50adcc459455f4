"""/check: the rule system's own checks."""

from dataclasses import asdict, replace
from typing import Annotated

from bot.commands import choosing
from bot.commands.options import MyUnit, one_unit
from bot.referee.answering.perform import Shortcut, exactly, moves_of, shortcuts
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, button_id, command, digest, press
from bot.referee.messages import Button, Reply, in_rows
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON
from bot.referee.words import wording
from bot.referee.words.text import bold, plain
from rules.answers import CheckRequest, CheckResult
from rules.battle.events import Rolled, TakebacksBarred
from rules.battle.groups import read_unit
from rules.battle.units import Unit


def _kinds(asking: Asking) -> Suggestions:
    return asking.view.system.check_kinds if asking.view else ()


def _difficulties(asking: Asking) -> Suggestions:
    return asking.view.system.difficulties if asking.view else ()


@command("check", "difficulty:Difficult")
async def check(
    table: Table,
    unit: MyUnit = None,
    kind: Annotated[str | None, About("Which check, such as trip or dogfight", _kinds)] = None,
    difficulty: Annotated[str | None, About("The number to reach, or its name", _difficulties)] = None,
    duration: Annotated[str | None, About("Agility: the rounds that the task takes, like 1D")] = None,
    hurry: Annotated[int | None, About("Agility: Effect to spend on finishing sooner", bounds=(0, 6))] = None,
    minor_actions: Annotated[
        int | None, About("Agility: minor actions spent against low Agility, up to 3", bounds=(0, 3))
    ] = None,
    against: Annotated[str | None, About("The other unit in a dogfight", one_unit)] = None,
    keep: Annotated[
        int | None, About("Agility: minor actions to keep for the next check, with no roll now", bounds=(0, 3))
    ] = None,
    give_up: Annotated[bool, About("Agility: give up a long task that is still under way")] = False,
) -> Reply:
    """Roll one of the rule system's own checks, with the working shown."""
    units = choosing.commanded(table.view, unit, any_time=True)
    others = [read_unit(against, table.view.units)] if against else []
    in_turns = table.view.options.turns != "free"
    request = CheckRequest(kind, difficulty, duration, hurry, minor_actions, keep=keep, in_turns=in_turns)
    if in_turns and not give_up and (busy := _busy(table, units)):
        return await _ask(table, busy, units, request, against)
    table.post.aloud, table.post.with_map = True, False
    results = [_roll(table, each.id, request, others) for each in units]
    buttons = [
        Button(choice.label, button_id("choose", units[0].id, _mark(table.view.unit(units[0].id)), index))
        for index, choice in enumerate(results[0].choices if len(units) == 1 else ())
    ]
    rows = in_rows(buttons)
    checked = [table.view.unit(each.id) for each in units]
    return table.done(buttons=rows, facts={**wording.facts_of(table.view, checked), **results[0].facts})


def _busy(table: Table, units: list[Unit]) -> list[str]:
    """A sentence for each unit that is still on a long task."""
    ends = ((unit, table.view.standing(unit).facts.get("task_until")) for unit in units)
    return [f"{bold(unit.name)} is on a task until the end of round {until}." for unit, until in ends if until]


async def _ask(table: Table, busy: list[str], units: list[Unit], request: CheckRequest, against: str | None) -> Reply:
    options = {**asdict(request), "against": against, "unit": exactly(units), "give_up": True}
    values = {name: value for name, value in options.items() if value is not None and name != "in_turns"}
    buttons = await shortcuts(table, [Shortcut("Confirm", "check", values, moves_of(units))])
    text = "\n".join([*busy, "Give that up, and make this check now?"])
    return Reply(text, buttons=buttons, facts={"confirm": True})


def _roll(table: Table, id: str, request: CheckRequest, others: list[Unit]) -> CheckResult:
    view = table.view
    unit, against = view.unit(id), view.unit(others[0].id).piece if others else None
    result = view.system.check(view.field, unit.piece, replace(request, against=against), table.dice)
    table.emit(Rolled(result.rolls))
    for changed, pose in result.poses.items():
        table.change(view.unit(changed), pose=pose)
    if result.choices or unit.choices:
        table.change(unit, choices=result.choices)
    if rolled_on := tuple(each.person for each in table.battle.takebacks if id in each.ends and result.rolls):
        table.emit(TakebacksBarred(rolled_on, "the unit has rolled a check since"))
    opponent = f" against {bold(others[0].name)}" if others else ""
    for line in (f"🎲 {bold(unit.name)} checks{opponent}.", *map(plain, result.lines)):
        table.tell(line, unit, *others)
    return result


def _mark(unit: Unit) -> str:
    return digest(repr((unit.moves, unit.choices)), 8)


@press("choose")
async def choose(table: Table, id: str, mark: str, index: str) -> Reply:
    """Take a rolled check another way, once."""
    view = table.view
    if view.status == "ended" or not view.knows(id) or _mark(view.unit(id)) != mark:
        raise MOVED_ON
    unit = view.unit(id)
    choosing.require_command(view, unit)
    choice = unit.choices[int(index)]
    table.change(unit, choices=(), pose=unit.pose.carrying(choice.carry))
    table.post.aloud, table.post.with_map = True, False
    table.tell(f"🎲 {bold(unit.name)}: {plain(choice.words)}", unit)
    return table.done(facts={**wording.facts_of(table.view, [table.view.unit(id)]), "check": choice.facts})
