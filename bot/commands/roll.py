"""`/roll`: dice for everyone to see, with or without a battle."""

from typing import Annotated

from bot.referee.asking import Asking, annotated, without_note
from bot.referee.declare import About, Needs, Suggestions, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.text import named, plain
from bot.referee.values import within
from rules import limits
from rules.answers import Roll
from rules.battle.events import Rolled
from rules.dice import read_dice
from rules.refusal import Refusal

_USUAL = ("d20", "2d6", "2d20kh1", "2d20kl1", "4dF", "d%")


def _formulas(asking: Asking) -> Suggestions:
    try:
        formula = read_dice(asking.typed)
    except Refusal:
        return _USUAL
    return [annotated(asking.typed.strip(), f"{formula.lowest} to {formula.highest}")]


@command("roll", "dice:2d6+1 reason:to spot the ambush", needs=Needs.NOTHING)
async def roll(
    table: Table,
    dice: Annotated[str, About("Such as d20+5, 2d6, 2d20kh1 (keep the highest), 4dF, d% or 2D", _formulas)],
    reason: Annotated[str, About("What the roll is for")] = "",
) -> Reply:
    """Roll dice for the channel to see."""
    formula = read_dice(without_note(dice) if dice.endswith(")") and " to " in dice else dice)
    if not formula.count:
        raise Refusal("unreadable", f"{formula} has no dice in it. For one die with that many sides, put d before it.")
    if lacking := table.caller.missing_permissions:
        raise Refusal("forbidden", f"I could not post the roll here. I need these permissions: {', '.join(lacking)}.")
    why = f" ({plain(within(reason, limits.SAY_LENGTH, 'reason'))})" if reason else ""
    rolled = formula.roll(table.dice)
    line = f"🎲 {named(table.person)} rolls **{rolled.total}**{why}: {plain(rolled.working)}"
    if table.has_battle and table.battle.status != "ended":
        table.emit(Rolled((Roll(rolled.faces, rolled.working),)))
        table.note(line)
    table.publish(line)
    return Reply(line, facts={"total": rolled.total, "faces": list(rolled.faces)})
