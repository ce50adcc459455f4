import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import event, make_url, select, text

from storage.copies import backup, transfer
from storage.database import Database, read_address
from storage.errors import DiskFull, StorageError
from storage.records import NewEntry, NewPost
from storage.schema import metadata
from storage.store import Store
from tests.storage.changes import CHANNEL, MINUTE, NOW, drain, say, start, then

OPEN_ON_CUE = """
import asyncio, sys, storage.store
async def main():
    print(flush=True), input()
    async with await storage.store.Store.open(sys.argv[1]) as store:
        await store.notes.set(sys.argv[2], "")
asyncio.run(main())
"""


async def fill(store):
    everything = {"entries": [NewEntry(1, '"é"')], "posts": [NewPost("a")], "people": [5], "images": {"i": b"\x00"}}
    battle = await store.commit(start(wake=NOW, interaction=1, **everything))
    await store.drafts.add("f", NOW, battle=battle.id, person=5)
    await store.settings.set(5, "{}")
    await store.notes.set("k", "v")
    return battle


async def contents(address):
    async with Database(address) as database:
        return {table.name: set(map(tuple, await database.read(select(table)))) for table in metadata.sorted_tables}


async def test_the_migrations_build_the_schema_that_the_code_uses(store, database_url):
    async with Database(database_url) as database, database.snapshot() as connection:
        assert (
            await connection.run_sync(lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)) == []
        )


async def test_processes_that_start_together_all_open_a_new_database(database_url):
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE, "cwd": Path(__file__).parents[2]}
    command = sys.executable, "-c", OPEN_ON_CUE, database_url
    started = [await asyncio.create_subprocess_exec(*command, name, **pipes) for name in "abc"]
    await asyncio.gather(*(each.stdout.readline() for each in started))
    await asyncio.gather(*(each.communicate(b"\n") for each in started))
    assert (await contents(database_url))["notes"] == {("a", ""), ("b", ""), ("c", "")}


async def test_a_newer_schema_is_refused(store, database_url):
    async with Database(database_url) as database:
        await database.write(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(StorageError, match="newer Wingover"):
        await Store.open(database_url)


async def test_files_that_are_not_ours_are_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 20)
    with closing(sqlite3.connect(tmp_path / "shop.db")) as shop:
        shop.execute("CREATE TABLE orders (id)")
    for name, cause in ("notes.txt", "not a database"), ("shop.db", "another program's"), (".", "unable to open"):
        with pytest.raises(StorageError, match=cause):
            await Store.open(tmp_path / name)
    assert (tmp_path / "notes.txt").read_text() == "Not a database. " * 20


@pytest.mark.parametrize("address", ["mysql://u:secret@h/d", "postgres://u:secret@h:port/d", "sqlite://", "://secret"])
def test_a_bad_address_is_refused_without_its_password(address):
    with pytest.raises(StorageError, match="must be") as refused:
        read_address(address)
    assert "secret" not in str(refused.value)


def test_addresses_as_hosts_hand_them_out():
    assert read_address("postgres://u:p@h/d") == make_url("postgresql+asyncpg://u:p@h/d")
    assert read_address("sqlite:////data/a.db") == read_address("/data/a.db")
    assert read_address("/data/what? 100%.db").database == "/data/what? 100%.db"


async def test_a_missing_postgres_database_is_named_without_the_password(postgres_url):
    url = make_url(postgres_url)
    url = url.set(database="absent", password=url.password or "secret")
    with pytest.raises(StorageError, match='"absent" does not exist') as refused:
        await Store.open(url.render_as_string(hide_password=False))
    assert f":{url.password}@" not in str(refused.value)


async def test_a_full_disk_is_named_and_leaves_the_database_whole(tmp_path):
    async with await Store.open(tmp_path / "a.db") as store:
        battle = await fill(store)
        before = await contents(tmp_path / "a.db")
        engine = store._database.threads.engine
        big = then(battle, state="1", entries=[NewEntry(1, "")], images={"big": bytes(10**6)}, interaction=2)

        @event.listens_for(engine, "checkout")
        def no_room(connection, *_):
            connection.cursor().execute("PRAGMA max_page_count=1")  # SQLite then fails as it does on a full disk

        with pytest.raises(DiskFull, match="is full"):
            await store.commit(big)
        assert await contents(tmp_path / "a.db") == before
        event.remove(engine, "checkout", no_room)
        engine.dispose()
        assert (await store.commit(big)).sequence == 2


async def test_no_query_of_a_tick_or_a_move_walks_a_table(tmp_path):
    async with await Store.open(tmp_path / "a.db") as store:
        battle, queries = await fill(store), []

        @event.listens_for(store._database.threads.engine, "checkout")
        def record(connection, *_):
            connection.set_trace_callback(queries.append)

        await store.battles.newest(CHANNEL)
        await store.commit(then(battle, entries=[NewEntry(1, "")], posts=[NewPost("b")], people=[6], wake=NOW))
        await store.battles.entries(battle.id, first_round=1)
        await store.battles.of_person(6)
        await store.battles.claim_due(NOW)
        await store.outbox.undelivered(battle.id)
        await store.outbox.backlog()
        await store.arrive(6, CHANNEL)
        await drain(store)
        await store.prune(NOW)
    with closing(sqlite3.connect(tmp_path / "a.db")) as plain:
        steps = [row[3] for query in queries for row in plain.execute(f"EXPLAIN QUERY PLAN {query}")]
    assert len(steps) > 15
    assert [step for step in steps if step.startswith("SCAN") and "outbox" not in step] == []


async def test_a_backup_taken_during_play_is_one_whole_moment(store, database_url, tmp_path):
    battle = await fill(store)
    copying = asyncio.create_task(backup(database_url, tmp_path / "backups" / "it's.db"))
    while not copying.done():
        battle = await store.commit(then(battle, entries=[NewEntry(1, "")]))
    assert await copying == 1
    assert [file.name for file in (tmp_path / "backups").iterdir()] == ["it's.db"]
    async with await Store.open(tmp_path / "backups" / "it's.db") as restored:
        saved = await restored.battles.newest(CHANNEL)
        assert saved.sequence == len(await restored.battles.entries(saved.id))
        assert await restored.battles.image(saved.id, "i") == b"\x00"


async def test_a_backup_overwrites_nothing_and_invents_nothing(store, database_url, tmp_path):
    (tmp_path / "old.db").write_text("precious")
    with pytest.raises(StorageError, match="exists already"):
        await backup(database_url, tmp_path / "old.db")
    with pytest.raises(StorageError, match="no database at"):
        await backup(tmp_path / "typo.db", tmp_path / "new.db")
    assert (tmp_path / "old.db").read_text() == "precious"
    assert not (tmp_path / "typo.db").exists()


async def test_a_transfer_carries_every_row_and_play_goes_on(database_url, tmp_path):
    async with await Store.open(tmp_path / "source.db") as source:
        old = await fill(source)
    assert await transfer(tmp_path / "source.db", database_url) == 1
    carried = await contents(database_url)
    assert carried == await contents(tmp_path / "source.db")
    assert all(carried.values())
    with pytest.raises(StorageError, match="in use already"):
        await transfer(tmp_path / "source.db", database_url)
    async with await Store.open(database_url) as moved:
        assert (await moved.commit(start(channel=7))).id > old.id
        await moved.commit(say("b"))
        assert await drain(moved, NOW + MINUTE) == ["a", "b"]
