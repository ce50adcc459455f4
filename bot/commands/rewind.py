"""/gm rewind. It is announced, and erases nothing, so it can be rewound in its turn."""

import re
from dataclasses import replace
from typing import Annotated

from bot.referee import history
from bot.referee.asking import Asking, annotated, without_note
from bot.referee.declare import About, Needs, Suggestions, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.text import named, with_names
from rules.battle.events import Restored
from rules.battle.log import Line, Secret
from rules.battle.state import Battle
from rules.names import fold, quoted
from rules.refusal import Refusal

_SEARCHED = 200
_NUMBER = re.compile(r"#? ?(-?[0-9]{1,18})")
_MARKUP = re.compile(r"\\(.)|\*\*|`|<t:\d+:\w>")


async def _entries(asking: Asking) -> Suggestions:
    """The newest entries, found by their number or their words."""
    stored = await asking.store.battles.newest(asking.caller.channel)
    if not (stored and asking.view and asking.view.viewer.is_gm):
        return ()
    wanted, offers = fold(asking.typed).removeprefix("#"), []
    async for entry in history.told(asking.store, stored, asking.view):
        if entry.number <= stored.entries - _SEARCHED:
            break
        words = _MARKUP.sub(r"\1", with_names(entry.lines[0].text))
        if str(entry.number).startswith(wanted) if wanted.isdigit() else wanted in fold(words):
            offers.append(annotated(str(entry.number), words))
    return offers


@command("gm rewind", "entry:12", Who.GM, Needs.ANY_BATTLE)
async def rewind(table: Table, entry: Annotated[str, About("The last entry of /log to keep", _entries)]) -> Reply:
    """Put the battle back to just after a numbered entry of the log."""
    typed = _NUMBER.fullmatch(fold(without_note(entry)))
    if typed is None:
        raise Refusal("unreadable", f"Pick an entry from the list, or give its number in /log, not {quoted(entry)}.")
    number, entries, now = int(typed[1]), table.stored.entries if table.stored else 0, table.battle
    if not 1 <= number <= entries:
        raise Refusal("not_found", f"The log has entries 1 to {entries}, and no entry {number}. See /log.")
    then = await history.battle_at(table, number)
    table.emit(Restored(_taken_up(table, then)))
    table.aloud = now.status != "setup"
    if then.status == "setup":
        table.with_map, point = False, "the set-up."  # its map may show a unit that was hidden later
    else:
        last = await _last_public_line(table, number)
        point = f"round {then.turns.round}" + (f", just after: {last.text}" if last else ".")
    table.tell(f"⏪ GM {named(table.person)} has rewound the battle to {point}")
    table.note(f"That is entry {number}. To take the rewind back, rewind to {entries}.", secret=Secret())
    return table.done(f"To take this back, use /gm rewind entry:{entries}.")


def _taken_up(table: Table, then: Battle) -> Battle:
    """The old position at today's table: who runs it and who is away stay, and every clock and button starts anew."""
    now = table.battle
    moves = {unit.id: unit.moves for unit in now.units}
    return replace(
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


async def _last_public_line(table: Table, entry: int) -> Line | None:
    """Players see no numbers, so they are told the last thing that stands."""
    async for each in history.told(table.store, table.stored, table.public_view, entry):
        line = each.lines[0]
        return None if line.speaker or each.command == "gm rewind" else line
    return None
