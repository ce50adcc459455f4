"""Posts that wait to be sent. Each channel's leave one at a time, in the order they were committed."""

import secrets
from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from sqlalchemy import (
    Connection,
    and_,
    bindparam,
    case,
    delete,
    func,
    insert,
    select,
    tuple_,
    union,
    update,
)

from storage.database import Database, upsert
from storage.prepared import Prepared
from storage.records import EVERY_SHARD, Change, OpenPost, Outgoing, Shards, StoredBattle
from storage.schema import battles, outbox, people, queues, served

_CHANNEL = 0

NO_OPEN_POST = {"open_message": None, "open_document": None, "open_until": None}

# Building a statement costs more than running it, so these are built once. `_to` gives their parameters.
_QUEUE = and_(queues.c.channel == bindparam("to_channel"), queues.c.person == bindparam("to_person"))
_IN_QUEUE = and_(outbox.c.channel == bindparam("to_channel"), outbox.c.person == bindparam("to_person"))
_THE_POST = and_(_IN_QUEUE, outbox.c.id == bindparam("post"))
_ADD = Prepared(insert(outbox))
_OLDEST = select(outbox).where(_IN_QUEUE).order_by(outbox.c.id).limit(1)
_FIRST = Prepared(_OLDEST)
_LOCK = select(queues.c.due).where(_QUEUE).with_for_update()
_SET = update(queues).where(_QUEUE)
_SENT = Prepared(delete(outbox).where(_THE_POST).returning(outbox.c.document))
_OPEN = select(queues.c.open_document).where(_QUEUE)
_NEXT = Prepared(
    _SET.values(
        due=_OLDEST.with_only_columns(outbox.c.at).scalar_subquery(), attempts=0, first_tried=None, blocked=None
    ).returning(queues.c.due)
)
_SET_IF_HELD = _SET.where(
    queues.c.attempts == bindparam("claim"), queues.c.blocked.is_(None), select(outbox.c.id).where(_THE_POST).exists()
)
_HELD = select(queues.c.channel, queues.c.blocked).where(queues.c.person == _CHANNEL, queues.c.blocked.is_not(None))
_TROUBLES = Prepared(
    union(
        _HELD.select_from(people.join(battles).join(queues, queues.c.channel == battles.c.channel)).where(
            people.c.person == bindparam("person"), people.c.present, battles.c.open
        ),
        _HELD.where(queues.c.channel == bindparam("here")),
    )
)


def _to(channel: int, person: int | None = None, **more: object) -> dict[str, object]:
    return {"to_channel": channel, "to_person": person or _CHANNEL, **more}


@cache
def _leasing(shards: Shards) -> Prepared:
    """Leases the queues that are due, and returns them."""
    key, now = queues.primary_key.columns, bindparam("now", type_=queues.c.due.type)
    due = select(*key).where(queues.c.due <= now, served(queues.c.server, shards)).correlate(None)
    due = due.order_by(queues.c.due).limit(bindparam("limit")).with_for_update(skip_locked=True)
    lease = update(queues).where(tuple_(*key).in_(due)).returning(queues)
    return Prepared(lease.values(attempts=queues.c.attempts + 1, first_tried=func.coalesce(queues.c.first_tried, now)))


@cache
def _opening(dialect: str) -> Prepared:
    """Makes a queue due. It also locks the queue before posts are numbered, so their order is that of the commits."""
    add = upsert(dialect, queues).values(attempts=0)
    due = case((queues.c.blocked.is_(None), func.coalesce(queues.c.due, add.excluded.due)))
    return Prepared(add.on_conflict_do_update(index_elements=queues.primary_key, set_={"due": due}))


def enqueue(connection: Connection, change: Change, battle: int | None) -> None:
    if not change.posts:
        return
    place = {"channel": change.channel, "server": change.server}
    for person in sorted({post.person or _CHANNEL for post in change.posts}):
        _opening(connection.dialect.name).rows(connection, {**place, "person": person, "due": change.at})
    origin = {**place, "battle": battle, "at": change.at}
    rows = [
        {**origin, "person": post.person or _CHANNEL, "nonce": secrets.token_hex(12), "document": post.document}
        for post in change.posts
    ]
    _ADD.rows(connection, *rows)


def redirect(connection: Connection, battle: StoredBattle, channel: int) -> None:
    """Move a battle's waiting posts to another channel's queue."""
    old, its_posts = _to(battle.channel), and_(_IN_QUEUE, outbox.c.battle == battle.id)
    connection.execute(_SET, {**old, **NO_OPEN_POST})  # which locks the queue too
    if oldest := connection.scalar(select(func.min(outbox.c.at)).where(its_posts), old):
        new = {"channel": channel, "server": battle.server, "person": _CHANNEL, "due": oldest}
        _opening(connection.dialect.name).rows(connection, new)
        connection.execute(update(outbox).where(its_posts).values(channel=channel), old)
        _NEXT.rows(connection, old)


def troubles(connection: Connection, person: int, here: int) -> list[tuple[int, str]]:
    """The blocked channels among `here` and those of a person's open battles, each with its cause."""
    return [(row.channel, row.blocked) for row in _TROUBLES.rows(connection, {"person": person, "here": here})]


def _first_of(connection: Connection, queue: Any) -> Outgoing | None:
    to = _to(queue.channel, queue.person)
    found = _FIRST.rows(connection, to)
    if not found:  # erased as they were being added
        _NEXT.rows(connection, to)
        return None
    post = found[0]._asdict()
    post["person"] = queue.person or None
    post["open_post"] = queue.open_message and OpenPost(queue.open_document, queue.open_until, queue.open_message)
    return Outgoing(
        **post, attempts=queue.attempts, first_tried_at=queue.first_tried, previous_message=queue.previous_message
    )


def _to_keep(connection: Connection, post: Outgoing, document: str, open_post: OpenPost | None) -> Mapping[str, object]:
    """The open post's columns. It is dropped if what it was made from has been erased since the claim."""
    if open_post is None or document != post.document:
        return NO_OPEN_POST
    if post.open_post and not connection.scalar(_OPEN, _to(post.channel, post.person)):
        return NO_OPEN_POST
    return {"open_message": open_post.message, "open_document": open_post.document, "open_until": open_post.until}


class Outbox:
    """Answer each claimed post with `done`, `retry` or `block`. Otherwise it is offered again when its lease ends."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def claim(
        self, now: datetime, shards: Shards = EVERY_SHARD, lease: timedelta = timedelta(minutes=1), limit: int = 50
    ) -> list[Outgoing]:
        """The first post of each queue that is due, so all of them may be sent at once."""

        def lease_all(connection: Connection) -> list[Outgoing]:
            due = _leasing(shards).rows(connection, {"now": now, "due": now + lease, "limit": limit})
            claimed = [_first_of(connection, queue) for queue in due]
            return sorted(filter(None, claimed), key=lambda post: post.id)

        return await self._database.transact(lease_all)

    async def done(self, post: Outgoing, message: int | None = None, open_post: OpenPost | None = None) -> bool:
        """It was sent as that message, or as an edit, or never can be. The queue's next post comes with `open_post`.

        Says whether there is one, which is due at once.
        """
        to = _to(post.channel, post.person)

        def remove(connection: Connection) -> bool:
            if not self._database.file:
                connection.execute(_LOCK, to)
            if (document := _SENT.scalar(connection, {**to, "post": post.id})) is None:
                return False
            kept = _to_keep(connection, post, document, open_post)
            return bool(_NEXT.scalar(connection, {**to, **kept, "previous_message": message or post.previous_message}))

        return await self._database.transact(remove)

    async def retry(self, post: Outgoing, at: datetime) -> bool:
        """Offer it again at that time and no sooner, which also renews a lease. False if the claim was lost."""
        return await self._if_held(post, due=at)

    async def block(self, post: Outgoing, cause: str) -> bool:
        """Keep this post and those behind it, and offer none until `unblock`. False if the claim was lost."""
        return await self._if_held(post, due=None, blocked=cause)

    async def _if_held(self, post: Outgoing, **values: object) -> bool:
        held = _to(post.channel, post.person, post=post.id, claim=post.attempts)
        return bool(await self._database.write(_SET_IF_HELD, **held, **values))

    async def blocked(self, channel: int) -> str | None:
        """Why the channel's posts are held, if they are."""
        rows = await self._database.read(select(queues.c.blocked).where(_QUEUE), **_to(channel))
        return rows[0].blocked if rows else None

    async def unblock(self, channel: int, now: datetime) -> None:
        held = update(queues).where(queues.c.channel == channel, queues.c.blocked.is_not(None))
        await self._database.write(held.values(blocked=None, due=now))

    async def unblock_in(self, server: int, channels: Collection[int], now: datetime) -> None:
        """Unblock these channels of a server, or all of them if none is given."""
        held = update(queues).where(queues.c.server == server, queues.c.blocked.is_not(None))
        held = held.where(queues.c.channel.in_(channels)) if channels else held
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
