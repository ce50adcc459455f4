"""Posts that wait to be sent. Each channel's leave one at a time, in the order they were committed."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Table, and_, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database
from storage.records import EVERY_SHARD, Change, Outgoing, Shards
from storage.schema import outbox, queues, served

_CHANNEL = 0


async def enqueue(database: Database, connection: AsyncConnection, change: Change, battle: int | None) -> None:
    if not change.posts:
        return
    place = {"channel": change.channel, "server": change.server}
    # The update changes nothing, but locks the queue, so that it is not removed as empty under these posts.
    touch = database.insert(queues).on_conflict_do_update(
        index_elements=queues.primary_key, set_={"server": queues.c.server}
    )
    for person in sorted({post.person or _CHANNEL for post in change.posts}):
        await connection.execute(touch, {**place, "person": person, "due": change.at, "attempts": 0})
    rows = [
        {**place, "person": post.person or _CHANNEL, "battle": battle, "at": change.at, "document": post.document}
        for post in change.posts
    ]
    await connection.execute(insert(outbox), rows)


def _queue(table: Table, channel: int, person: int | None = None) -> ColumnElement[bool]:
    return and_(table.c.channel == channel, table.c.person == (person or _CHANNEL))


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
        claimed = []
        async with self._database.writing() as connection:
            for channel, person, server, _, attempts, _ in (await connection.execute(due)).all():
                leased = {"due": now + lease, "attempts": attempts + 1}
                await connection.execute(update(queues).where(_queue(queues, channel, person)), leased)
                first = select(outbox).where(_queue(outbox, channel, person)).order_by(outbox.c.id).limit(1)
                row = (await connection.execute(first)).one()
                claimed.append(
                    Outgoing(row.id, channel, server, person or None, row.battle, row.document, row.at, attempts + 1)
                )
        return sorted(claimed, key=lambda post: post.id)

    async def done(self, post: Outgoing) -> None:
        """It was sent, or never can be. The next in its queue is due at once."""
        queue = _queue(queues, post.channel, post.person)
        async with self._database.writing() as connection:
            if not self._database.file:
                await connection.execute(select(queues.c.due).where(queue).with_for_update())
            if not (await connection.execute(delete(outbox).where(outbox.c.id == post.id))).rowcount:
                return
            more = select(outbox.c.id).where(_queue(outbox, post.channel, post.person)).exists()
            if not (await connection.execute(delete(queues).where(queue, ~more))).rowcount:
                await connection.execute(update(queues).where(queue).values(due=post.at, attempts=0, blocked=None))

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
            select(outbox.c.id).where(outbox.c.id == post.id).exists(),
        )
        return bool(await self._database.write(held.values(**values)))

    async def blocked(self, channel: int) -> str | None:
        """Why the channel's posts are held, if they are."""
        rows = await self._database.read(select(queues.c.blocked).where(_queue(queues, channel)))
        return rows[0].blocked if rows else None

    async def unblock(self, channel: int, now: datetime) -> None:
        held = update(queues).where(queues.c.channel == channel, queues.c.blocked.is_not(None))
        await self._database.write(held.values(blocked=None, due=now))

    async def release(self, now: datetime, shards: Shards = EVERY_SHARD) -> None:
        """End these shards' leases and waits, for a process that takes over from one known to be gone."""
        waiting = update(queues).where(queues.c.due > now, served(queues.c.server, shards))
        await self._database.write(waiting.values(due=now))

    async def undelivered(self, battle: int) -> bool:
        """Whether the battle's channel has yet to get one of its posts."""
        query = select(outbox.c.id).where(outbox.c.battle == battle, outbox.c.person == _CHANNEL).limit(1)
        return bool(await self._database.read(query))
