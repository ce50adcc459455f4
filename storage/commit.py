"""What the one transaction that saves a command does."""

from collections.abc import Collection
from dataclasses import replace
from hashlib import sha256
from itertools import chain, islice

from sqlalchemy import BigInteger, Connection, bindparam, insert, literal, select, update
from sqlalchemy.exc import IntegrityError

from storage.battles import BATCH, rehouse
from storage.database import upsert
from storage.errors import Conflict, Repeated
from storage.outbox import enqueue
from storage.prepared import Prepared
from storage.records import Change, StoredBattle
from storage.schema import battles, entries, images, interactions, next_place, people

_APPLY = Prepared(insert(interactions))
_LOG = Prepared(insert(entries))
_START = Prepared(insert(battles).values(place=next_place(bindparam("in_channel"))).returning(battles.c.id))
_REPLACE = Prepared(
    update(battles)
    .where(battles.c.id == bindparam("battle"), battles.c.sequence == bindparam("expected"))
    .returning(battles.c.id)
)
_PRESENT = select(people.c.person).where(people.c.battle == bindparam("battle"), people.c.present)


def image_id(data: bytes) -> str:
    return sha256(data).hexdigest()[:32]


def commit(connection: Connection, change: Change) -> StoredBattle | None:
    """A change made in another channel than its battle's moves the battle there."""
    if change.interaction is not None:
        _apply_once(connection, change)
    if change.battle and change.battle.channel != change.channel:
        change = replace(change, battle=rehouse(connection, change.battle, change.channel))
    battle = change.battle
    if change.state is not None:
        battle = _save_state(connection, change, change.state)
        _save_entries(connection, change, battle)
        _save_images(connection, change, battle.id)
        if change.people is not None:
            _save_people(connection, change.people, battle.id)
    enqueue(connection, change, battle.id if battle else None)
    return battle


def _apply_once(connection: Connection, change: Change) -> None:
    try:
        _APPLY.rows(connection, {"id": change.interaction, "at": change.at})
    except IntegrityError:
        raise Repeated from None


def _save_state(connection: Connection, change: Change, state: str) -> StoredBattle:
    old = change.battle
    sequence = old.sequence + 1 if old else 1
    count = (old.entries if old else 0) + len(change.past) + len(change.entries)
    row = {"sequence": sequence, "state": state, "open": change.open, "entries": count, "wake": change.wake}
    place = {"channel": change.channel, "in_channel": change.channel, "server": change.server}
    which = {"battle": old.id, "expected": old.sequence} if old else place
    try:
        saved = (_REPLACE if old else _START).scalar(connection, {**which, **row})
    except IntegrityError:  # the channel has an open battle already
        raise Conflict from None
    if saved is None:
        raise Conflict
    return StoredBattle(saved, change.channel, change.server, sequence, state, change.open, count)


def _save_entries(connection: Connection, change: Change, battle: StoredBattle) -> None:
    first = battle.entries - len(change.past) - len(change.entries) + 1
    rows = (
        {"battle": battle.id, "number": number, "round": new.round, "at": new.at or change.at, "document": new.document}
        for number, new in enumerate(chain(change.past, change.entries), first)
    )
    while batch := list(islice(rows, BATCH)):
        _LOG.rows(connection, *batch)


def _save_images(connection: Connection, change: Change, battle: int) -> None:
    for image, data in change.images.items():
        row = {"battle": battle, "id": image, "data": data}
        connection.execute(upsert(connection.dialect.name, images).on_conflict_do_nothing(), row)
    for source, wanted in change.copy_images.items():
        rows = select(literal(battle, BigInteger), images.c.id, images.c.data)
        rows = rows.where(images.c.battle == source, images.c.id.in_(list(wanted)))
        connection.execute(
            upsert(connection.dialect.name, images).from_select(list(images.c), rows).on_conflict_do_nothing()
        )


def _save_people(connection: Connection, present: Collection[int], battle: int) -> None:
    was = set(connection.scalars(_PRESENT, {"battle": battle}))
    rows = [{"battle": battle, "person": person, "present": person not in was} for person in was ^ set(present)]
    if rows:
        add = upsert(connection.dialect.name, people)
        change = add.on_conflict_do_update(index_elements=people.primary_key, set_={"present": add.excluded.present})
        connection.execute(change, rows)
