"""Taking things back: /undo, and the GM's rewind. Both are announced, and the log keeps what was undone."""

from dataclasses import replace
from typing import Annotated

from bot.referee import history, wording
from bot.referee.buttons import MOVED_ON, require_fresh
from bot.referee.declare import About, Needs, Who, command, press
from bot.referee.documents import RECORD
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.text import bold, named, plain
from rules.battle import takeback
from rules.battle.events import Restored, TakebackSet
from rules.battle.log import Secret
from rules.battle.state import Takeback, Turns
from rules.battle.units import Unit
from rules.refusal import Refusal


@command("undo", "")
async def undo(table: Table) -> Reply:
    """Take back your last move or sealed order, or a GM's last edit."""
    last = _last(table)
    sealed = [
        unit for unit in table.view.units if unit.sealed and unit.sealed.by and unit.sealed.by.id == table.person.id
    ]
    if sealed and (last is None or last.barred):
        return _unseal(table, sealed)
    if last is None:
        raise Refusal("forbidden", "You have nothing to undo.")
    if last.barred:
        raise takeback.cannot_undo(last.barred)
    reply = _undo_move(table, last, last.turns) if last.turns else await _undo_edit(table, last.entry or 1)
    table.emit(TakebackSet(table.person.id, None))
    return reply


@press("undo")
async def undo_button(table: Table, made_at: str, moves: str) -> Reply:
    """It undoes only a move that its post could have shown."""
    require_fresh(table, made_at)
    if (last := _last(table)) and last.number > int(moves):
        raise MOVED_ON
    if last and last.entry:
        raise Refusal("stale", "Your last change was an edit, not a move. To take that back, use /undo.")
    return await undo(table)


def _last(table: Table) -> Takeback | None:
    return next((each for each in table.battle.takebacks if each.person == table.person.id), None)


def _unseal(table: Table, units: list[Unit]) -> Reply:
    """A queued order goes too, or it would be sealed at once in the other's place."""
    if table.view.status == "paused":
        raise takeback.cannot_undo("the battle is paused")
    table.with_map = False
    for unit in units:
        table.change(unit, sealed=None, queued=None)
        table.tell(f"↩️ {bold(unit.name)} has withdrawn its order.", unit)
    return table.done(wording.dropped(units))


def _undo_move(table: Table, last: Takeback, then: Turns) -> Reply:
    dropped = wording.dropped(unit for unit in table.view.units if unit.id in last.ends)
    table.emit(*takeback.undo_move(table.battle, table.view, last, then))
    view = table.view
    units = [view.unit(id) for id in last.ends]
    for unit in units:
        back = plain(wording.place(view, unit))
        table.tell(f"↩️ {named(table.person)} takes back the move: {bold(unit.name)} is {back} again.", unit)
    return table.done(dropped, facts=wording.facts_of(view, units))


async def _undo_edit(table: Table, entry: int) -> Reply:
    if not table.is_gm or table.stored is None:
        raise takeback.cannot_undo("you are no longer a GM")
    before, after = await history.around(table, entry)
    (made,) = await table.store.battles.entries(table.stored.id, first=entry, last=entry)
    table.emit(Restored(takeback.undo_edit(before, after, table.battle)))
    lines = [line for line in RECORD.read(made.document).lines if not line.followed]
    for line in [line for line in lines if line.secret is None][:1] or lines[:1]:
        what = line.text.partition(">: ")[2] or line.text
        speaker = table.person if line.speaker else None
        table.tell(f"↩️ {named(table.person)} takes back the edit: {what}", secret=line.secret, speaker=speaker)
    return table.done()


@command("gm rewind", "entry:12", Who.GM, Needs.ANY_BATTLE)
async def rewind(table: Table, entry: Annotated[int, About("The number of an entry in /log")]) -> Reply:
    """Put the battle back to just after a numbered entry of the log."""
    entries, now = table.stored.entries if table.stored else 0, table.battle
    if not 1 <= entry <= entries:
        raise Refusal("not_found", f"The log has entries 1 to {entries}, and no entry {entry}. See /log.")
    then = await history.battle_at(table, entry)
    moves = {unit.id: unit.moves for unit in now.units}
    restored = replace(
        then,
        gms=now.gms,
        options=replace(then.options, gm_role=now.options.gm_role, role_holders=now.options.role_holders),
        absences=now.absences,
        misses={},
        takebacks=(),
        paused_at=then.paused_at and table.now,
        turns=replace(then.turns, clocks=(), pinged=()),
        units=tuple(replace(unit, moves=moves.get(unit.id, unit.moves) + 1) for unit in then.units),
        moves=now.moves,
        rewinds=now.rewinds + 1,
    )
    table.emit(Restored(restored))
    table.aloud = now.status != "setup"
    point = "the set-up" if then.status == "setup" else f"round {then.turns.round}"
    table.tell(f"⏪ GM {named(table.person)} has rewound the battle to {point}.")
    table.note(f"That is entry {entry}. To take the rewind back, rewind to {entries}.", secret=Secret())
    return table.done(f"To take this back, use /gm rewind entry:{entries}.")
