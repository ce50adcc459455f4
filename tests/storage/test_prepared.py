from datetime import UTC, datetime

import pytest
from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError

from storage.prepared import Prepared
from storage.schema import interactions

TIMES = {id: datetime(2026, 1, id, 12, 30, 5, 7, UTC) for id in (1, 2, 3)}


async def test_values_keep_their_types_on_the_way_in_and_out(store):
    add, after = Prepared(insert(interactions)), interactions.c.at > bindparam("after")
    find = Prepared(select(interactions).where(after, interactions.c.id.in_([1, 3]), interactions.c.at <= TIMES[3]))
    await store._database.transact(lambda each: add.rows(each, *({"id": id, "at": at} for id, at in TIMES.items())))
    [found] = await store._database.look(lambda each: find.rows(each, {"after": TIMES[1]}))
    assert found._asdict() == {"id": 3, "at": TIMES[3]}
    assert await store._database.look(lambda each: find.scalar(each, {"after": TIMES[3]})) is None


async def test_a_statement_that_fails_takes_its_transaction_with_it(store):
    add, row = Prepared(insert(interactions)), {"id": 1, "at": TIMES[1]}

    def twice(connection):
        add.rows(connection, row)
        try:
            add.rows(connection, row)
        except IntegrityError:
            raise LookupError from None

    with pytest.raises(LookupError):
        await store._database.transact(twice)
    assert not await store.applied(1)
