"""The battle's past, read back from its log. Folding a long log takes a while, so it runs in a worker."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from datetime import datetime

from bot.referee.documents import RECORD
from bot.referee.replays import last_in_round, last_two, views_of
from bot.referee.table import Table
from rules.battle.log import Line
from rules.battle.state import Battle
from rules.battle.view import View
from storage.records import Entry, StoredBattle
from storage.store import Store

_BATCH = 200


@dataclass(frozen=True)
class Told:
    """A log entry as one viewer knows it. Its `number` is for GMs alone: gaps in the numbers would show secrets."""

    number: int
    at: datetime
    by: int | None
    command: str
    lines: tuple[Line, ...]


async def _entries(table: Table, last: int | None = None) -> Iterable[Entry]:
    if table.stored is None:
        return []
    return await table.store.battles.log(table.stored.id, last or table.stored.entries)


async def battle_at(table: Table, entry: int) -> Battle:
    """The battle just after a numbered entry."""
    return (await table.think(last_two, await _entries(table, entry)))[-1]


async def around(table: Table, entry: int) -> tuple[Battle, Battle]:
    """The battle just before an entry, and just after it."""
    before, after = await table.think(last_two, await _entries(table, entry))
    return before, after


async def end_of_round(table: Table, round: int) -> Battle | None:
    """Round 0 is the set-up. After a rewind, the round as it was last played."""
    return await table.think(last_in_round, await _entries(table), round)


async def recent_views(table: Table, rounds: int, most: int, *, public: bool = False) -> list[View]:
    """As `replays.views_of`, for the caller or a spectator."""
    viewer = table.public_view.viewer if public else table.viewer
    return await table.think(views_of, await _entries(table), viewer, table.battle.turns.round, rounds, most)


async def told(store: Store, stored: StoredBattle | None, view: View, last: int | None = None) -> AsyncIterator[Told]:
    """The entries that show the viewer something, from the `last` back to the first."""
    if stored is None:
        return
    for top in range(last or stored.entries, 0, -_BATCH):
        for entry in await store.battles.entries(stored.id, last=top, newest_first=True, limit=_BATCH):
            record = RECORD.read(entry.document)
            if lines := tuple(line for line in record.lines if view.hears(line.secret)):
                yield Told(entry.number, entry.at, record.by.id if record.by else None, record.command, lines)
