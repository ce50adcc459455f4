"""One open database, and the ways into it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from pathlib import Path
from typing import Generic, Self, TypeVar

from sqlalchemy import Connection, Table, bindparam, delete, select, update

from storage.battles import Battles, newest
from storage.commit import commit
from storage.database import Database, upsert
from storage.drafts import Drafts
from storage.erasure import Erasure
from storage.migrations import migrate
from storage.outbox import NO_OPEN_POST, Outbox, troubles
from storage.records import Change, StoredBattle
from storage.schema import drafts, interactions, notes, queues, settings

K = TypeVar("K", int, str)

_DRAFTS_LAST = timedelta(days=60)
_INTERACTIONS_LAST = timedelta(days=1)  # Discord's own token for one lasts 15 minutes


class TextTable(Generic[K]):
    """Text by key, in a table of two columns."""

    def __init__(self, database: Database, table: Table) -> None:
        self._database, self._table = database, table
        self._key, self._value = table.c
        self._by_keys = select(table).where(self._key.in_(bindparam("keys", expanding=True)))

    async def get(self, key: K) -> str | None:
        return (await self.many([key])).get(key)

    async def many(self, keys: Collection[K]) -> dict[K, str]:
        rows = await self._database.read(self._by_keys, keys=list(keys))
        return {row[0]: row[1] for row in rows}

    async def starting(self, prefix: str) -> dict[K, str]:
        rows = await self._database.read(select(self._table).where(self._key.startswith(prefix, autoescape=True)))
        return {row[0]: row[1] for row in rows}

    async def delete(self, key: K) -> None:
        await self._database.write(delete(self._table).where(self._key == key))

    async def set(self, key: K, value: str) -> None:
        add = upsert(self._database.engine.dialect.name, self._table).values((key, value))
        await self._database.write(add.on_conflict_do_update(index_elements=[self._key], set_={self._value: value}))


class Store:
    """Any call may raise StorageError. Every time handed in or out has a time zone."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.name = database.name
        self.battles = Battles(database)
        self.outbox = Outbox(database)
        self.drafts = Drafts(database)
        self.erase = Erasure(database)
        self.settings: TextTable[int] = TextTable(database, settings)
        self.notes: TextTable[str] = TextTable(database, notes)

    @classmethod
    async def open(cls, address: str | Path) -> Self:
        """Open a URL or a SQLite file's path, creating or migrating the tables. Close it, or use `async with`."""
        database = Database(address)
        try:
            await migrate(database)
        except BaseException:
            await database.close()
            raise
        return cls(database)

    async def close(self) -> None:
        await self._database.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def arrive(self, person: int, channel: int) -> tuple[StoredBattle | None, list[tuple[int, str]]]:
        """What every command starts from: the channel's newest battle, and the person's `troubles`."""
        return await self._database.look(lambda each: (newest(each, channel), troubles(each, person, channel)))

    async def commit(self, change: Change) -> StoredBattle | None:
        """Save a change, and return its battle as it now is. Raises Repeated, Conflict or DiskFull."""
        return await self._database.transact(lambda connection: commit(connection, change))

    async def applied(self, interaction: int) -> bool:
        """Whether a commit has carried this interaction."""
        return bool(await self._database.read(select(interactions.c.id).where(interactions.c.id == interaction)))

    async def prune(self, now: datetime) -> None:
        """Drop old drafts, interaction ids and open posts, and finish any erasure. Once an hour is plenty."""

        def drop(connection: Connection) -> None:
            connection.execute(delete(drafts).where(drafts.c.at < now - _DRAFTS_LAST))
            connection.execute(delete(interactions).where(interactions.c.at < now - _INTERACTIONS_LAST))
            idle = queues.c.due.is_(None) & queues.c.blocked.is_(None)  # a waiting edit may have been made already
            connection.execute(update(queues).where(queues.c.open_until < now, idle), NO_OPEN_POST)

        await self._database.transact(drop)
        await self.erase.scrub()
