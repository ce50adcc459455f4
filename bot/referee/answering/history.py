"""The battle's past, read back from its log. Folding a long log takes a while, so it runs off the event loop."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TypeVar

from bot.referee.documents import RECORD
from bot.referee.table import Table
from bot.scenes.replay import evenly
from rules.battle.knowledge import Knowledge, Viewer
from rules.battle.log import Line, Record, replay
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.battle.view import View, view_of
from storage.records import Entry, StoredBattle
from storage.store import Store

K = TypeVar("K", bound=Hashable)

_BATCH = 200


@dataclass(frozen=True)
class Told:
    """A log entry as one viewer knows it. Its `number` is for GMs alone: gaps in the numbers would show secrets."""

    number: int
    at: datetime
    by: int | None
    command: str
    lines: tuple[Line, ...]


async def _entries(table: Table, last: int | None = None) -> list[Entry]:
    if table.stored is None:
        return []
    return list(await table.store.battles.entries(table.stored.id, last=last or table.stored.entries))


def _states(entries: list[Entry]) -> Iterator[tuple[int, Battle]]:
    records: Iterator[Record] = (RECORD.read(entry.document) for entry in entries)
    return replay(records)


async def _last_of_each(table: Table, key: Callable[[int, Battle], K], last: int | None = None) -> dict[K, Battle]:
    entries = await _entries(table, last)
    return await asyncio.to_thread(lambda: {key(number, battle): battle for number, battle in _states(entries)})


async def battle_at(table: Table, entry: int) -> Battle:
    """The battle just after a numbered entry."""
    return (await _last_of_each(table, lambda *_: None, entry))[None]


async def around(table: Table, entry: int) -> tuple[Battle, Battle]:
    """The battle just before an entry, and just after it."""
    states = await _last_of_each(table, lambda number, _: number == entry, entry)
    return states[False], states[True]


async def end_of_round(table: Table, round: int) -> Battle | None:
    """Round 0 is the set-up. After a rewind, the round as it was last played."""
    states = await _last_of_each(table, lambda _, battle: _round(battle) == round)
    return states.get(True)


def _round(battle: Battle) -> int:
    return 0 if battle.status == "setup" else battle.turns.round


async def recent_views(table: Table, rounds: int, most: int, *, public: bool = False) -> list[View]:
    """The last rounds with a move in them, as the caller (or a spectator) saw them. Empty if nothing has moved.

    The start, then a view for each change of position, or for `most` of them, evenly spread.
    """
    viewer = table.public_view.viewer if public else table.viewer
    first, entries = table.battle.turns.round - rounds, await _entries(table)  # this round may have no move yet

    def views() -> list[View]:
        states = _changes((battle for _, battle in _states(entries)), viewer, first)
        if len(states) < 2:
            return []
        last = states[-2].turns.round  # a move belongs to the round of the state before it
        states = [each for each in states if each.turns.round > last - rounds]
        if len(states) > most + 1:  # the last move is kept apart, since it says which round the replay ends with
            states = [*evenly(states[:-1], most - 1), states[-1]]
        return [view_of(each, viewer) for each in states]

    return await asyncio.to_thread(views)


def _changes(states: Iterable[Battle], viewer: Viewer, first: int) -> list[Battle]:
    """From round `first`, the last state in which the viewer saw each position. Moves taken back are left out."""
    kept: list[Battle] = []
    seen: list[object] = []
    for battle in states:
        if _round(battle) < max(first, 1):
            kept, seen = [], []
        if kept and replace(kept[-1], turns=battle.turns) == battle:  # only the turn has passed
            kept[-1] = battle
        elif _round(battle) >= first - 1:
            positions = _positions(Knowledge(battle, viewer).units)
            again = seen.index(positions) if positions in seen else len(seen)
            kept[again:], seen[again:] = [battle], [positions]
    return kept


def _positions(units: Iterable[Unit]) -> object:
    return [each for unit in units for each in (unit.id, unit.pose, unit.trail, unit.exited, unit.down)]


async def told(store: Store, stored: StoredBattle | None, view: View, last: int | None = None) -> AsyncIterator[Told]:
    """The entries that show the viewer something, from the `last` back to the first."""
    if stored is None:
        return
    for top in range(last or stored.entries, 0, -_BATCH):
        for entry in await store.battles.entries(stored.id, last=top, newest_first=True, limit=_BATCH):
            record = RECORD.read(entry.document)
            if lines := tuple(line for line in record.lines if view.hears(line.secret)):
                yield Told(entry.number, entry.at, record.by.id if record.by else None, record.command, lines)
