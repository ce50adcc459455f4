"""/gm initiative: the places of units in the order, and named places that have no token."""

import re
from typing import Annotated

from bot.commands import choosing
from bot.commands.options import any_units
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, Who, command, digest
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import order, rounds
from bot.referee.words import wording
from bot.referee.words.text import bold
from rules import limits
from rules.battle import turns
from rules.battle.events import LairsSet
from rules.battle.state import Lair, Score, joined
from rules.battle.undoing import takeback
from rules.names import fold, new_name, pick, quoted
from rules.refusal import Refusal

_WITH_NUMBER = re.compile(r"(?P<name>.+?)[ ,:;=]+(?P<value>-?\d{1,9})")
_SCORES = -limits.INITIATIVE, limits.INITIATIVE


def _lairs(asking: Asking) -> Suggestions:
    return [lair.name for lair in asking.view.lairs] if asking.view else ()


@command("gm initiative", "unit:Dragon value:17", Who.GM)
async def initiative(
    table: Table,
    unit: Annotated[str | None, About("Everyone, if left out", any_units)] = None,
    value: Annotated[
        int | None, About("Its number, which then stands. Left out, the dice are rolled again", bounds=_SCORES)
    ] = None,
    name: Annotated[str | None, About("A place in the order with no token, like Lair", _lairs)] = None,
    remove: Annotated[bool, About("Take that named place out of the order")] = False,
) -> Reply:
    """Give a unit its initiative, roll it again, or add a named place. A begun move is finished first."""
    view = table.view
    if view.options.turns != "initiative":
        raise Refusal("illegal", "Turns here do not go by initiative. Use /battle set option:turns value:initiative.")
    if unit and name:
        raise Refusal("ambiguous", "Give unit for a unit on the map, or name for a place with no token, not both.")
    if unit and fold(unit) in {fold(each.name) for each in view.lairs} - {fold(each.name) for each in view.units}:
        name = unit
    if name:
        return _remove_lair(table, name) if remove else _set_lair(table, name, value)
    if remove:
        raise Refusal("illegal", "remove is for a place with no token, which name gives. For a unit, use /unit remove.")
    if value is not None and (unit is None or abs(value) > limits.INITIATIVE):
        raise Refusal("illegal", f"Name the unit, and give it a number up to {limits.INITIATIVE:,}.")
    try:
        units = choosing.named(view, unit) if unit else list(view.units)
    except Refusal as refusal:
        hint = " For a place in the order with no token, use name." * (refusal.code == "not_found")
        raise Refusal(refusal.code, refusal.message + hint) from None
    ids = [each.id for each in units]
    scores = {id: score for id, score in table.battle.turns.initiative.items() if id not in ids}
    if value is None:
        table.change_turns(initiative=scores)
        table.announce_each(units, lambda group: f"Initiative is rolled again for {wording.names(group)}.")
        rounds.roll_initiative(table, afresh=True)
    else:
        table.change_turns(initiative={**scores, **dict.fromkeys(ids, Score(value, gave=True))})
        table.announce_each(units, lambda group: f"Initiative is {value} for {wording.names(group)}.")
    if not all(each.hidden for each in units):
        table.emit(takeback.bar_reorders(table.battle))
        order.reorder(table)
    return table.done()


def _set_lair(table: Table, name: str, value: int | None) -> Reply:
    """One whose number has gone by in this round first comes in the next."""
    if value is None and (both := _WITH_NUMBER.fullmatch(name)):
        name, value = both["name"], int(both["value"])
    if value is None or abs(value) > limits.INITIATIVE:
        raise Refusal("illegal", f"Give {quoted(name)} a value: its place in the order, up to {limits.INITIATIVE:,}.")
    battle = table.battle
    lair = Lair(digest(fold(name), 10), new_name(name), value)
    others = [each for each in battle.lairs if each.id != lair.id]
    if len(others) >= limits.LAIRS:
        raise Refusal("limit", f"The order may have {limits.LAIRS} named places. Take one out with remove.")
    table.emit(LairsSet((*others, lair)))
    if battle.turns.rank is not None and turns.rank_of(battle, lair.place) < battle.turns.rank:
        table.change_turns(called=joined(battle.turns.called, [lair.id]))
    table.post.with_map = False
    table.announce(f"{bold(lair.name)} has initiative {value}, and loses ties.")
    return table.done()


def _remove_lair(table: Table, name: str) -> Reply:
    lairs = table.battle.lairs
    if not lairs:
        raise Refusal("not_found", "The order has no named place to remove.")
    lair = pick(name, lairs, "named place", lambda each: each.name)
    table.emit(LairsSet(tuple(each for each in lairs if each != lair)))
    table.post.with_map = False
    table.announce(f"{bold(lair.name)} is taken out of the order.")
    return table.done()
