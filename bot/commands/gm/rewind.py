"""/gm rewind. It is announced, and erases nothing, so it can be rewound in its turn."""

import re
from dataclasses import replace
from typing import Annotated

from bot.commands import roster
from bot.referee.answering import history
from bot.referee.answering.perform import Shortcut, shortcuts
from bot.referee.declaring.asking import Asking, Suggestions, annotated, without_note
from bot.referee.declaring.declare import About, Needs, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words.text import bare, named, plain
from rules.battle.events import Restored
from rules.battle.knowledge import Secret
from rules.battle.log import Line
from rules.battle.sides import with_trust_of
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import clipped, fold, quoted
from rules.refusal import Refusal
from storage.records import StoredBattle
from storage.store import Store

_SEARCHED = 200
_OFFERED = 5
_QUOTED = 150
_NUMBER = re.compile(r"#? ?(-?[0-9]{1,18})")


async def _matching(store: Store, stored: StoredBattle | None, view: View, text: str) -> list[tuple[int, str]]:
    """The newest entries with this number or all these words, each with its line that fits."""
    wanted, found = fold(text).removeprefix("#").strip("\"' "), []
    async for entry in history.told(store, stored, view):
        if stored and entry.number <= stored.entries - _SEARCHED:
            break
        lines = [bare(line.text) for line in entry.lines]
        if wanted.isdigit():
            lines = lines if str(entry.number).startswith(wanted) else []
        else:
            lines = [line for line in lines if all(word in fold(line) for word in wanted.split())]
        found += [(entry.number, line) for line in lines[:1]]
    return found


async def _entries(asking: Asking) -> Suggestions:
    if not (asking.view and asking.view.viewer.is_gm):
        return ()
    stored = await asking.store.battles.newest(asking.caller.channel)
    found = await _matching(asking.store, stored, asking.view, asking.typed)
    return [annotated(str(number), line) for number, line in found]


async def _which_entry(table: Table, text: str) -> Reply:
    """Even one match is asked about, since the whole table sees a rewind."""
    found = await _matching(table.store, table.stored, table.view, text)
    if not found:
        raise Refusal("not_found", f"No recent entry has the words {quoted(text)}. Give its number in /log.")
    offered = found[:_OFFERED]
    more = ["There are older ones too: give more words, or see /log."] if found[_OFFERED:] else []
    question = Refusal("ambiguous", "Which entry is the last to keep?")
    lines = [question.message, *(f"`#{number}` {plain(clipped(line, _QUOTED))}" for number, line in offered), *more]
    choices = [Shortcut(f"Rewind to {number}", "gm rewind", {"entry": str(number)}) for number, _ in offered]
    return Reply("\n".join(lines), buttons=await shortcuts(table, choices), refusal=question)


@command("gm rewind", "entry:12", Who.GM, Needs.ANY_BATTLE)
async def rewind(
    table: Table,
    entry: Annotated[str, About("The last entry of /log to keep: its number, or some of its words", _entries)],
) -> Reply:
    """Put the battle back to just after a numbered entry of the log."""
    typed = _NUMBER.fullmatch(fold(without_note(entry)))
    if typed is None:
        return await _which_entry(table, entry)
    number, entries, now = int(typed[1]), table.stored.entries if table.stored else 0, table.battle
    if not 1 <= number <= entries:
        raise Refusal("not_found", f"The log has entries 1 to {entries}, and no entry {number}. See /log.")
    then = await history.battle_at(table, number)
    table.emit(Restored(_taken_up(table, then)))
    table.post.aloud = now.status != "setup"
    if then.status == "setup":
        table.post.with_map, point = False, "the set-up."  # its map may show a unit that was hidden later
    else:
        last = await _last_public_line(table, number)
        point = f"round {then.turns.round}" + (f", just after: {last.text}" if last else ".")
    table.tell(f"⏪ GM {named(table.person)} has rewound the battle to {point}")
    table.note(f"That is entry {number}. To take the rewind back, rewind to {entries}.", secret=Secret())
    return table.done(f"To take this back, use /gm rewind entry:{entries}.")


def _taken_up(table: Table, then: Battle) -> Battle:
    """The old position at today's table: its GMs, claims and absences stay, and every clock and button starts anew."""
    now = table.battle
    today = {unit.id: unit for unit in now.units}
    return replace(
        then,
        gms=now.gms,
        options=replace(then.options, gm_role=now.options.gm_role, role_holders=now.options.role_holders),
        absences=now.absences,
        misses={},
        takebacks=(),
        paused_at=then.paused_at and table.now,
        turns=replace(then.turns, clocks=(), pinged=()),
        requests=now.requests,
        units=tuple(_as_played_today(now, unit, today.get(unit.id, unit)) for unit in then.units),
        moves=now.moves,
        rewinds=now.rewinds + 1,
        imported_at=now.imported_at,
        game=now.game,
    )


def _as_played_today(now: Battle, then: Unit, today: Unit) -> Unit:
    """Whoever has claimed it since keeps it, and what a GM has said since of its player's trust stands."""
    unit = replace(then, moves=today.moves + 1)
    if then.owner.id != today.owner.id and (then.claimable or now.has_left(then.owner.id)):
        unit = replace(roster.handed(unit, today.owner), claimable=today.claimable)
        unit = replace(unit, vouched=False, welcome=False, kept_out=False)  # trust on another side does not count
    return with_trust_of(unit, today) if (unit.owner.id, unit.side) == (today.owner.id, today.side) else unit


async def _last_public_line(table: Table, entry: int) -> Line | None:
    """Players see no numbers, so they are told the last thing that stands."""
    async for each in history.told(table.store, table.stored, table.public_view, entry):
        line = each.lines[0]
        return None if line.speaker or each.command == "gm rewind" else line
    return None
