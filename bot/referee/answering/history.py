"""The battle's past, read back from its log. Folding a long log takes a while, so it runs in a worker."""

from collections import deque
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from bot.referee.documents import RECORD
from bot.referee.replays import round_of, views_of
from bot.referee.table import Table
from rules.battle.log import Line, Record, replay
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


def _states(entries: Iterable[Entry]) -> Iterator[tuple[int, Battle]]:
    records: Iterator[Record] = (RECORD.read(entry.document) for entry in entries)
    return replay(records)


def _last_two(entries: Iterable[Entry]) -> list[Battle]:
    """The battle after each of the last two entries that changed it."""
    after_each = (deque(states, 1)[0][1] for _, states in groupby(_states(entries), itemgetter(0)))
    return list(deque(after_each, 2))


def _last_in_round(entries: Iterable[Entry], round: int) -> Battle | None:
    last = deque((battle for _, battle in _states(entries) if round_of(battle) == round), 1)
    return last[0] if last else None


async def battle_at(table: Table, entry: int) -> Battle:
    """The battle just after a numbered entry."""
    return (await table.think(_last_two, await _entries(table, entry)))[-1]


async def around(table: Table, entry: int) -> tuple[Battle, Battle]:
    """The battle just before an entry, and just after it."""
    before, after = await table.think(_last_two, await _entries(table, entry))
    return before, after


async def end_of_round(table: Table, round: int) -> Battle | None:
    """Round 0 is the set-up. After a rewind, the round as it was last played."""
    return await table.think(_last_in_round, await _entries(table), round)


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
