"""Reading battles, their logs and their art; claiming their timers."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Executable, and_, bindparam, select, update
from sqlalchemy.exc import IntegrityError

from storage.database import Database
from storage.errors import Conflict
from storage.outbox import redirect
from storage.packed import PackedLog
from storage.prepared import Prepared
from storage.records import EVERY_SHARD, Entry, Shards, StoredBattle
from storage.schema import battles, entries, images, next_place, people, served

BATCH = 200  # entries of a long log that are read or written at once

_BATTLE = [battles.c[name] for name in StoredBattle.__dataclass_fields__]
_ENTRY = [entries.c[name] for name in Entry.__dataclass_fields__]
_IN_CHANNEL = (
    select(*_BATTLE).where(battles.c.channel == bindparam("channel")).order_by(battles.c.place.desc()).limit(1)
)
_NEWEST = Prepared(_IN_CHANNEL)


def unchanged(battle: StoredBattle) -> ColumnElement[bool]:
    return and_(battles.c.id == battle.id, battles.c.sequence == battle.sequence)


def rehouse(connection: Connection, battle: StoredBattle, channel: int) -> StoredBattle:
    moved = replace(battle, channel=channel, sequence=battle.sequence + 1)
    move = update(battles).where(unchanged(battle))
    move = move.values(channel=channel, sequence=moved.sequence, place=next_place(channel))
    try:
        if not connection.execute(move).rowcount:
            raise Conflict
    except IntegrityError:
        raise Conflict from None
    redirect(connection, battle, channel)
    return moved


def newest(connection: Connection, channel: int) -> StoredBattle | None:
    rows = _NEWEST.rows(connection, {"channel": channel})
    return StoredBattle(*rows[0]) if rows else None


class Battles:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def newest(self, channel: int) -> StoredBattle | None:
        return await self._database.look(lambda connection: newest(connection, channel))

    async def get(self, battle: int) -> StoredBattle | None:
        return await self._one(select(*_BATTLE).where(battles.c.id == battle))

    async def before(self, battle: StoredBattle) -> StoredBattle | None:
        """The battle that its channel had before this one."""
        place = select(battles.c.place).where(battles.c.id == battle.id).correlate(None).scalar_subquery()
        return await self._one(_IN_CHANNEL.where(battles.c.place < place), channel=battle.channel)

    async def _one(self, query: Executable, **values: object) -> StoredBattle | None:
        rows = await self._database.read(query, **values)
        return StoredBattle(*rows[0]) if rows else None

    async def of_person(self, person: int, server: int | None = None) -> list[StoredBattle]:
        """The open battles that a person is in, oldest first."""
        query = select(*_BATTLE).join(people).where(people.c.person == person, people.c.present, battles.c.open)
        if server is not None:
            query = query.where(battles.c.server == server)
        return [StoredBattle(*row) for row in await self._database.read(query.order_by(battles.c.id))]

    async def rehome(self, battle: StoredBattle, channel: int) -> StoredBattle:
        """Make it another channel's newest battle, with its waiting posts.

        Raises Conflict if it has changed since it was read, or if that channel has an open battle.
        """
        return await self._database.transact(lambda connection: rehouse(connection, battle, channel))

    async def entries(
        self,
        battle: int,
        *,
        first: int | None = None,
        last: int | None = None,
        first_round: int | None = None,
        last_round: int | None = None,
        newest_first: bool = False,
        limit: int | None = None,
    ) -> list[Entry]:
        """Part of a log, in order of number. Every bound is inclusive."""
        query = select(*_ENTRY).where(entries.c.battle == battle)
        for column, low, high in (entries.c.number, first, last), (entries.c.round, first_round, last_round):
            query = query if low is None else query.where(column >= low)
            query = query if high is None else query.where(column <= high)
        # Sorting on an expression keeps the planner on the index of rounds, away from a walk of the whole log.
        order = entries.c.number if first_round is None else entries.c.number + 0
        query = query.order_by(order.desc() if newest_first else order).limit(limit)
        return [Entry(*row) for row in await self._database.read(query)]

    async def log(self, battle: int, last: int) -> PackedLog[Entry]:
        """The whole of a log, up to that entry."""
        log: PackedLog[Entry] = PackedLog()
        for first in range(1, last + 1, BATCH):
            log.extend(await self.entries(battle, first=first, last=last, limit=BATCH))
        return log

    async def image(self, battle: int, image: str) -> bytes | None:
        rows = await self._database.read(select(images.c.data).where(images.c.battle == battle, images.c.id == image))
        return rows[0].data if rows else None

    async def claim_due(
        self, now: datetime, shards: Shards = EVERY_SHARD, lease: timedelta = timedelta(minutes=1), limit: int = 50
    ) -> list[StoredBattle]:
        """Battles whose wake time has come. Each is due again after the lease, unless a commit sets its time anew."""
        due = select(battles.c.id).where(battles.c.wake <= now, served(battles.c.server, shards))
        if not await self._database.read(due.limit(1)):
            return []
        due = due.order_by(battles.c.wake).limit(limit).with_for_update(skip_locked=True)

        def lease_all(connection: Connection) -> list[StoredBattle]:
            ids = connection.scalars(due).all()
            claim = update(battles).where(battles.c.id.in_(ids)).values(wake=now + lease).returning(*_BATTLE)
            return [StoredBattle(*row) for row in connection.execute(claim)]

        return await self._database.transact(lease_all, reads_first=True)

    async def timed(self, shards: Shards = EVERY_SHARD) -> list[int]:
        """The id of each battle that has a wake time."""
        query = select(battles.c.id).where(battles.c.wake.is_not(None), served(battles.c.server, shards))
        return [row.id for row in await self._database.read(query)]

    async def next_wake(self, shards: Shards = EVERY_SHARD) -> datetime | None:
        waking = select(battles.c.wake).where(battles.c.wake.is_not(None), served(battles.c.server, shards))
        rows = await self._database.read(waking.order_by(battles.c.wake).limit(1))
        return rows[0].wake if rows else None

    async def set_wake(self, battle: StoredBattle, wake: datetime | None) -> None:
        """Change the wake time alone, unless a commit has set it since the battle was read."""
        await self._database.write(update(battles).where(unchanged(battle)).values(wake=wake))
