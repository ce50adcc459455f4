"""Popcorn order: whoever ends a turn picks who goes next. The table never waits for the pick."""

from dataclasses import replace

from bot.referee.declaring.declare import button_id
from bot.referee.declaring.forms import MOST_ENTRIES, menu
from bot.referee.messages import MOST_ROWS, Button, Buttons, Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import stamp
from bot.referee.words import wording
from rules.battle import turns
from rules.battle.units import Unit


def _plays(table: Table, ids: tuple[str, ...]) -> bool:
    return any(id in table.view.mine for id in ids)


def is_late(table: Table) -> bool:
    """Whether the caller's pick is for the present turn: they ended the last without one, and this has not begun."""
    state = table.battle.turns
    begun = any(id in state.underway or id not in state.due for id in state.acting)
    return not begun and _plays(table, state.pickers)


def may_pick(table: Table) -> bool:
    return table.is_gm or is_late(table) or _plays(table, table.battle.turns.acting)


def choices(table: Table) -> list[Unit]:
    """Those that the caller knows, of all who have not acted. The last to act picks from everyone."""
    battle = table.battle
    if is_late(table):
        battle = replace(battle, turns=turns.reopen(battle))
    left = [unit for unit in turns.uncalled(battle) if not unit.hidden]
    left = left or [unit for unit in turns.in_line(battle) if not unit.hidden]
    ids = {unit.id for unit in left}
    leaders = (unit for unit in left if (leader := turns.leader_of(battle, unit)) is unit or leader.id not in ids)
    return [unit for unit in leaders if table.view.knows(unit.id)]


def _acting(table: Table) -> str:
    known = (table.view.unit(id) for id in table.battle.turns.acting if table.view.knows(id))
    return wording.names(known) or "something unseen"


def question(table: Table) -> str:
    return f"Who goes {'now, in place of' if is_late(table) else 'after'} {_acting(table)}?"


def menu_of(table: Table, rows: int = MOST_ROWS) -> Buttons:
    entries = [
        Button(unit.name, button_id("pick", stamp(table), unit.id, in_place=True), note=unit.side)
        for unit in choices(table)[: rows * MOST_ENTRIES]
    ]
    return menu("Who goes next?", entries)


def with_menu(reply: Reply, table: Table) -> Reply:
    """The reply to whatever ended the caller's turn without a pick."""
    if not table.events or table.battle.turn_mode != "popcorn" or table.battle.status != "running":
        return reply
    ended = table.battle.turns.pickers == table.turns_at_start.acting
    if not (
        ended and table.battle.turns.moment != table.turns_at_start.moment and is_late(table) and choices(table)[1:]
    ):
        return reply
    text = f"{reply.text}\n🍿 Next is {_acting(table)}, unless you pick another before it acts."
    return replace(reply, text=text, buttons=(*reply.buttons, *menu_of(table, MOST_ROWS - len(reply.buttons))))


def close_pick(table: Table) -> None:
    """A turn has also begun once its player has struck in it, for all to see."""
    state = table.battle.turns
    struck = table.at_start and table.at_start.blows != table.battle.blows
    if struck and _plays(table, state.acting) and any(line.secret is None for line in table.post.story):
        table.change_turns(pickers=())
