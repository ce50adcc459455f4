"""Posts that wait to be sent. Each channel's leave one at a time, in the order they were committed."""

import secrets
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Table, and_, case, delete, func, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database
from storage.records import EVERY_SHARD, Change, Outgoing, Shards, StoredBattle
from storage.schema import battles, outbox, people, queues, served

_CHANNEL = 0
_UNTRIED = {"attempts": 0, "first_tried": None, "blocked": None}


async def enqueue(database: Database, connection: AsyncConnection, change: Change, battle: int | None) -> None:
    if not change.posts:
        return
    place = {"channel": change.channel, "server": change.server}
    for person in sorted({post.person or _CHANNEL for post in change.posts}):
        await _open_queue(database, connection, **place, person=person, due=change.at)
    origin = {**place, "battle": battle, "at": change.at}
    rows = [
        {**origin, "person": post.person or _CHANNEL, "nonce": secrets.token_hex(12), "document": post.document}
        for post in change.posts
    ]
    await connection.execute(insert(outbox), rows)


async def redirect(database: Database, connection: AsyncConnection, battle: StoredBattle, channel: int) -> None:
    """Move a battle's waiting posts to another channel's queue."""
    old = _queue(queues, battle.channel)
    await connection.execute(select(queues.c.due).where(old).with_for_update())
    its_posts = and_(_queue(outbox, battle.channel), outbox.c.battle == battle.id)
    if oldest := await connection.scalar(select(func.min(outbox.c.at)).where(its_posts)):
        await _open_queue(database, connection, channel=channel, server=battle.server, person=_CHANNEL, due=oldest)
        await connection.execute(update(outbox).where(its_posts).values(channel=channel))
        await connection.execute(update(queues).where(old).values(due=_first_at(battle.channel), **_UNTRIED))


async def _open_queue(database: Database, connection: AsyncConnection, **queue: object) -> None:
    """This also locks the queue before posts are numbered, so their order is the order of the commits."""
    add = database.insert(queues)
    due = case((queues.c.blocked.is_(None), func.coalesce(queues.c.due, add.excluded.due)))
    upsert = add.on_conflict_do_update(index_elements=queues.primary_key, set_={"due": due})
    await connection.execute(upsert, {**queue, "attempts": 0})


def _queue(table: Table, channel: int, person: int | None = None) -> ColumnElement[bool]:
    return and_(table.c.channel == channel, table.c.person == (person or _CHANNEL))


def _first_at(channel: int, person: int | None = None) -> ColumnElement[datetime]:
    return select(outbox.c.at).where(_queue(outbox, channel, person)).order_by(outbox.c.id).limit(1).scalar_subquery()


async def _lease(connection: AsyncConnection, queue: Any, now: datetime, lease: timedelta) -> Outgoing:
    attempts, first_tried = queue.attempts + 1, queue.first_tried or now
    leased = {"due": now + lease, "attempts": attempts, "first_tried": first_tried}
    await connection.execute(update(queues).where(_queue(queues, queue.channel, queue.person)), leased)
    first = select(outbox).where(_queue(outbox, queue.channel, queue.person)).order_by(outbox.c.id).limit(1)
    post = (await connection.execute(first)).one()._asdict()
    post["person"] = queue.person or None
    return Outgoing(**post, attempts=attempts, first_tried_at=first_tried, previous_message=queue.previous_message)


class Outbox:
    """Answer each claimed post with `done`, `retry` or `block`. Otherwise it is offered again when its lease ends."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(
        self, now: datetime, shards: Shards = EVERY_SHARD, lease: timedelta = timedelta(minutes=1), limit: int = 50
    ) -> list[Outgoing]:
        """The first post of each queue that is due, so all of them may be sent at once."""
        due = select(queues).where(queues.c.due <= now, served(queues.c.server, shards))
        if not await self._database.read(due.limit(1)):
            return []
        due = due.order_by(queues.c.due).limit(limit).with_for_update(skip_locked=True)
        async with self._database.writing() as connection:
            claimed = [await _lease(connection, queue, now, lease) for queue in await connection.execute(due)]
        return sorted(claimed, key=lambda post: post.id)

    async def done(self, post: Outgoing, message: int | None = None) -> None:
        """It was sent as that message, or never can be. The next in its queue is due at once."""
        queue = _queue(queues, post.channel, post.person)
        sent = delete(outbox).where(outbox.c.id == post.id, outbox.c.channel == post.channel)
        async with self._database.writing() as connection:
            if not self._database.file:
                await connection.execute(select(queues.c.due).where(queue).with_for_update())
            if (await connection.execute(sent)).rowcount:
                advance = update(queues).where(queue).values(due=_first_at(post.channel, post.person))
                await connection.execute(advance, {**_UNTRIED, "previous_message": message or post.previous_message})

    async def retry(self, post: Outgoing, at: datetime) -> bool:
        """Offer it again at that time and no sooner, which also renews a lease. False if the claim was lost."""
        return await self._if_held(post, due=at)

    async def block(self, post: Outgoing, cause: str) -> bool:
        """Keep this post and those behind it, and offer none until `unblock`. False if the claim was lost."""
        return await self._if_held(post, due=None, blocked=cause)

    async def _if_held(self, post: Outgoing, **values: object) -> bool:
        held = update(queues).where(
            _queue(queues, post.channel, post.person),
            queues.c.attempts == post.attempts,
            queues.c.blocked.is_(None),
            select(outbox.c.id).where(outbox.c.id == post.id, outbox.c.channel == post.channel).exists(),
        )
        return bool(await self._database.write(held.values(**values)))

    async def blocked(self, channel: int) -> str | None:
        """Why the channel's posts are held, if they are."""
        rows = await self._database.read(select(queues.c.blocked).where(_queue(queues, channel)))
        return rows[0].blocked if rows else None

    async def troubles(self, person: int) -> list[tuple[int, str]]:
        """The blocked channels of the open battles that a person is in, each with its cause."""
        its_queue = and_(queues.c.channel == battles.c.channel, queues.c.person == _CHANNEL)
        query = select(queues.c.channel, queues.c.blocked).select_from(people.join(battles).join(queues, its_queue))
        query = query.where(people.c.person == person, people.c.present, battles.c.open, queues.c.blocked.is_not(None))
        return [(row.channel, row.blocked) for row in await self._database.read(query)]

    async def unblock(self, channel: int, now: datetime) -> None:
        held = update(queues).where(queues.c.channel == channel, queues.c.blocked.is_not(None))
        await self._database.write(held.values(blocked=None, due=now))

    async def release(self, now: datetime, shards: Shards = EVERY_SHARD) -> None:
        """End these shards' leases and waits, for a process that takes over from one known to be gone."""
        waiting = update(queues).where(queues.c.due > now, served(queues.c.server, shards))
        await self._database.write(waiting.values(due=now))

    async def backlog(self, shards: Shards = EVERY_SHARD) -> tuple[int, datetime | None]:
        """How many posts wait in queues that are not blocked, and when the oldest was committed."""
        in_queue = and_(outbox.c.channel == queues.c.channel, outbox.c.person == queues.c.person)
        query = select(func.count(), func.min(outbox.c.at)).select_from(queues.join(outbox, in_queue))
        [row] = await self._database.read(query.where(queues.c.due.is_not(None), served(queues.c.server, shards)))
        return row[0], row[1]

    async def undelivered(self, battle: int) -> bool:
        """Whether the battle's channel has yet to get one of its posts."""
        query = select(outbox.c.id).where(outbox.c.battle == battle, outbox.c.person == _CHANNEL).limit(1)
        return bool(await self._database.read(query))
