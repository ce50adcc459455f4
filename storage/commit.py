"""The one transaction that saves a command."""

from collections.abc import Collection
from hashlib import sha256

from sqlalchemy import BigInteger, insert, literal, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database
from storage.errors import Conflict, Repeated
from storage.outbox import enqueue
from storage.records import Change, StoredBattle
from storage.schema import battles, entries, images, interactions, next_place, people


def image_id(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


async def commit(database: Database, change: Change) -> StoredBattle | None:
    battle = change.battle
    async with database.writing() as connection:
        if change.interaction is not None:
            await _apply_once(connection, change)
        if change.state is not None:
            battle = await _save_state(connection, change, change.state)
            await _save_entries(connection, change, battle)
            await _save_images(database, connection, change, battle.id)
            if change.people is not None:
                await _save_people(database, connection, change.people, battle.id)
        await enqueue(database, connection, change, battle.id if battle else None)
    return battle


async def _apply_once(connection: AsyncConnection, change: Change) -> None:
    try:
        await connection.execute(insert(interactions), {"id": change.interaction, "at": change.at})
    except IntegrityError:
        raise Repeated from None


async def _save_state(connection: AsyncConnection, change: Change, state: str) -> StoredBattle:
    old = change.battle
    sequence = old.sequence + 1 if old else 1
    count = (old.entries if old else 0) + len(change.entries)
    row = {"sequence": sequence, "state": state, "open": change.open, "entries": count, "wake": change.wake}
    statement = (
        update(battles).where(battles.c.id == old.id, battles.c.sequence == old.sequence)
        if old
        else insert(battles).values(channel=change.channel, server=change.server, place=next_place(change.channel))
    )
    try:
        saved = await connection.scalar(statement.returning(battles.c.id), row)
    except IntegrityError:  # the channel has an open battle already
        raise Conflict from None
    if saved is None:
        raise Conflict
    return StoredBattle(saved, change.channel, change.server, sequence, state, change.open, count)


async def _save_entries(connection: AsyncConnection, change: Change, battle: StoredBattle) -> None:
    rows = [
        {"battle": battle.id, "number": number, "round": new.round, "at": new.at or change.at, "document": new.document}
        for number, new in enumerate(change.entries, battle.entries - len(change.entries) + 1)
    ]
    if rows:
        await connection.execute(insert(entries), rows)


async def _save_images(database: Database, connection: AsyncConnection, change: Change, battle: int) -> None:
    for image, data in change.images.items():
        row = {"battle": battle, "id": image, "data": data}
        await connection.execute(database.insert(images).on_conflict_do_nothing(), row)
    for source, wanted in change.copy_images.items():
        rows = select(literal(battle, BigInteger), images.c.id, images.c.data)
        rows = rows.where(images.c.battle == source, images.c.id.in_(list(wanted)))
        await connection.execute(database.insert(images).from_select(list(images.c), rows).on_conflict_do_nothing())


async def _save_people(database: Database, connection: AsyncConnection, present: Collection[int], battle: int) -> None:
    was = set(await connection.scalars(select(people.c.person).where(people.c.battle == battle, people.c.present)))
    rows = [{"battle": battle, "person": person, "present": person not in was} for person in was ^ set(present)]
    if rows:
        add = database.insert(people)
        upsert = add.on_conflict_do_update(index_elements=people.primary_key, set_={"present": add.excluded.present})
        await connection.execute(upsert, rows)
