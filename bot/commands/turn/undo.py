"""/undo. It is announced, and the log keeps what was undone."""

from bot.commands.turn import aspects
from bot.commands.turn.hits import taking_back
from bot.referee.answering import history
from bot.referee.declaring.declare import command, press
from bot.referee.documents import RECORD
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON, require_fresh
from bot.referee.words import wording
from bot.referee.words.text import bold, named, plain
from rules.battle.events import Restored, TakebackSet
from rules.battle.state import Takeback, Turns
from rules.battle.undoing import takeback, unwinning
from rules.battle.units import Unit
from rules.refusal import Refusal


@command("undo", "")
async def undo(table: Table) -> Reply:
    """Take back your last move, hit, aspect or sealed order, or a GM's last edit."""
    last, table.post.present = _last(table), table.person
    sealed = [
        unit for unit in table.view.units if unit.sealed and unit.sealed.by and unit.sealed.by.id == table.person.id
    ]
    if sealed and (last is None or last.barred):
        return _unseal(table, sealed)
    if last is None:
        raise Refusal("forbidden", "You have nothing to undo.")
    if last.barred and last.hit:
        raise Refusal("forbidden", f"That cannot be undone: {last.barred}. A GM can, with the button on its post.")
    if last.barred:
        raise takeback.cannot_undo(last.barred)
    if last.aspect:
        return aspects.take_back(table, last.aspect)
    if last.hit:
        if not table.is_gm and table.battle.status == "paused":
            raise takeback.cannot_undo("the battle is paused")
        return await taking_back.take_back(table, last.hit)
    if last.summons:
        reply = _undo_summons(table, last)
    elif last.turns:
        reply = (_undo_reorder if last.reorder else _undo_move)(table, last, last.turns)
    else:
        reply = await _undo_edit(table, last.entry or 1)
    table.emit(TakebackSet(table.person.id, None))
    return reply


@press("undo")
async def undo_button(table: Table, made_at: str, moves: str) -> Reply:
    """It undoes only a move or a hit that its post could have shown."""
    require_fresh(table, made_at)
    if (last := _last(table)) and last.number > int(moves):
        raise MOVED_ON
    if last and (last.entry or last.aspect):
        raise Refusal("stale", "Your last change was an edit, not a move. To take that back, use /undo.")
    return await undo(table)


def _last(table: Table) -> Takeback | None:
    return next((each for each in table.battle.takebacks if each.person == table.person.id), None)


def _unseal(table: Table, units: list[Unit]) -> Reply:
    """A queued order goes too, or it would be sealed at once in the other's place."""
    if table.view.status == "paused":
        raise takeback.cannot_undo("the battle is paused")
    table.post.with_map = False
    for unit in units:
        table.change(unit, sealed=None, queued=None)
        table.tell(f"↩️ {bold(unit.name)} has withdrawn its order.", unit)
    return table.done(wording.dropped(units))


def _undo_move(table: Table, last: Takeback, then: Turns) -> Reply:
    dropped = wording.dropped(unit for unit in table.view.units if unit.id in last.ends)
    table.emit(*unwinning.round_reopened(table.battle, then, takeback.round_back(table.battle, last, then)))
    table.emit(*takeback.undo_move(table.battle, table.view, last, then), *unwinning.move_unmade(table.battle, last))
    table.emit(*unwinning.win_reviewed(table.battle))
    view = table.view
    units = [view.unit(id) for id in last.ends]
    for unit in units:
        back = plain(wording.place(view, unit))
        table.tell(f"↩️ {named(table.person)} takes back the move: {bold(unit.name)} is {back} again.", unit)
    return table.done(dropped, facts=wording.facts_of(view, units))


def _undo_reorder(table: Table, last: Takeback, then: Turns) -> Reply:
    table.emit(takeback.undo_reorder(table.battle, last, then))
    about = last.units if all(unit.hidden for unit in last.units) else ()
    table.tell(f"↩️ {named(table.person)} takes back the change to the order of turns.", *about)
    return table.done()


def _undo_summons(table: Table, last: Takeback) -> Reply:
    table.emit(takeback.undo_summons(table.battle, last))
    for group in table.alike(last.summons):
        table.tell(f"↩️ {named(table.person)} takes back the summoning of {wording.names(group)}.", *group)
    return table.done()


async def _undo_edit(table: Table, entry: int) -> Reply:
    if not table.is_gm or table.stored is None:
        raise takeback.cannot_undo("you are no longer a GM")
    before, after = await history.around(table, entry)
    (made,) = await table.store.battles.entries(table.stored.id, first=entry, last=entry)
    table.emit(Restored(takeback.undo_edit(before, after, table.battle)))
    lines = [line for line in RECORD.read(made.document).lines if not line.followed]
    if told := [line for line in lines if line.secret is None] or lines[:1]:
        what = told[0].text.partition(">: ")[2] or told[0].text
        rest = " (and all that came with it)" if told[1:] else ""
        speaker = table.person if told[0].speaker else None
        text = f"↩️ {named(table.person)} takes back the edit: {what}{rest}"
        table.tell(text, secret=told[0].secret, speaker=speaker)
    return table.done()
