"""The battle's past, read back from its log. Folding a long log takes a while, so it runs in a worker."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from bot.referee.documents import RECORD
from bot.referee.replays import last_in_round, last_two, views_of
from bot.referee.table import Table
from rules.battle.log import Line
from rules.battle.state import Battle
from rules.battle.view import View
from storage.packed import PackedLog
from storage.records import Entry, StoredBattle
from storage.store import Store

T = TypeVar("T")

_BATCH = 200
_LONG_LOG, _CROWD = 2_000, 50  # entries and units: with more of either, folding is a slow search


@dataclass(frozen=True)
class Told:
    """A log entry as one viewer knows it. Its `number` is for GMs alone: gaps in the numbers would show secrets."""

    number: int
    at: datetime
    by: int | None
    command: str
    lines: tuple[Line, ...]


async def _folded(table: Table, fold: Callable[..., T], *arguments: object, last: int | None = None) -> T:
    """`fold` is given the log up to its `last` entry, and the arguments."""
    stored = table.stored
    entries = await table.store.battles.log(stored.id, last or stored.entries) if stored else PackedLog[Entry]()
    slow = len(entries) > _LONG_LOG or len(table.battle.units) > _CROWD
    return await table.search("slow" if slow else "heavy", fold, entries, *arguments)


async def battle_at(table: Table, entry: int) -> Battle:
    """The battle just after a numbered entry."""
    return (await _folded(table, last_two, last=entry))[-1]


async def around(table: Table, entry: int) -> tuple[Battle, Battle]:
    """The battle just before an entry, and just after it."""
    before, after = await _folded(table, last_two, last=entry)
    return before, after


async def end_of_round(table: Table, round: int) -> Battle | None:
    """Round 0 is the set-up. After a rewind, the round as it was last played."""
    return await _folded(table, last_in_round, round)


async def recent_views(table: Table, rounds: int, most: int, *, public: bool = False) -> list[View]:
    """As `replays.views_of`, for the caller or a spectator."""
    viewer = table.public_view.viewer if public else table.viewer
    return await _folded(table, views_of, viewer, table.battle.turns.round, rounds, most)


async def told(store: Store, stored: StoredBattle | None, view: View, last: int | None = None) -> AsyncIterator[Told]:
    """The entries that show the viewer something, from the `last` back to the first."""
    if stored is None:
        return
    for top in range(last or stored.entries, 0, -_BATCH):
        for entry in await store.battles.entries(stored.id, last=top, newest_first=True, limit=_BATCH):
            record = RECORD.read(entry.document)
            if lines := tuple(line for line in record.lines if view.hears(line.secret)):
                yield Told(entry.number, entry.at, record.by.id if record.by else None, record.command, lines)
