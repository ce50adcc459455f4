"""Whole databases: a backup while the bot runs, and a move from one kind to the other."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import Table, func, insert, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import Database
from storage.errors import StorageError
from storage.migrations import migrate, require_current
from storage.schema import battles, images, metadata, outbox


async def backup(address: str | Path, file: Path) -> int:
    """Write the database, as it is at one moment, to a new SQLite file. Returns how many battles it holds.

    The source is never migrated, since an older bot may be running on it.
    """
    async with _existing(address) as source:
        with source.explained(), tempfile.TemporaryDirectory(dir=_folder_for(file), prefix=".backup-") as folder:
            partial = Path(folder, file.name)
            if source.file:
                await source.read(select(battles.c.id).limit(1))  # another program's file fails here
                async with source.engine.connect() as connection:
                    await connection.exec_driver_sql("VACUUM INTO ?", (str(partial),))
            else:
                await require_current(source)
                await _copy(source, partial)
            async with _existing(partial) as written:
                count: int = (await written.read(select(func.count()).select_from(battles)))[0][0]
            _publish(partial, file)
    return count


async def transfer(address: str | Path, target: str | Path) -> int:
    """Copy everything into an empty database, in one transaction. Returns how many battles it holds."""
    async with _existing(address) as source:
        await migrate(source)
        return await _copy(source, target)


def _folder_for(file: Path) -> Path:
    if file.exists():
        raise StorageError(f"{file} exists already. Name a new file.")
    file.parent.mkdir(parents=True, exist_ok=True)
    return file.parent


def _publish(partial: Path, file: Path) -> None:
    partial.chmod(0o600)  # it holds sealed orders and hidden units
    partial.rename(file)


@asynccontextmanager
async def _existing(address: str | Path) -> AsyncIterator[Database]:
    async with Database(address) as database:
        if database.file and not database.file.is_file():
            raise StorageError(f"There is no database at {database.name}.")
        yield database


async def _copy(source: Database, address: str | Path) -> int:
    async with Database(address) as target:
        await migrate(target)
        async with source.snapshot() as reading, target.writing() as writing:
            for table in metadata.sorted_tables:
                if await writing.scalar(select(literal(1)).select_from(table).limit(1)):
                    raise StorageError(f"{target.name} is in use already. Name a new, empty database.")
            for table in metadata.sorted_tables:
                await _copy_table(table, reading, writing)
            if not target.file:
                for table in battles, outbox:
                    serial = func.pg_get_serial_sequence(table.name, "id")
                    await writing.execute(select(func.setval(serial, func.coalesce(func.max(table.c.id), 1))))
            return await writing.scalar(select(func.count()).select_from(battles)) or 0


async def _copy_table(table: Table, reading: AsyncConnection, writing: AsyncConnection) -> None:
    batch = 4 if table is images else 500
    async with reading.stream(select(table).execution_options(yield_per=batch)) as rows:
        async for some in rows.mappings().partitions():
            await writing.execute(insert(table), [dict(row) for row in some])
