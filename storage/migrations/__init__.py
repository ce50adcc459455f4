"""Alembic's migrations, run whenever a store is opened."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, inspect, select

from storage.database import Database
from storage.errors import StorageError

_LOCK = int.from_bytes(b"wingover")


async def migrate(database: Database) -> None:
    """Bring the database to today's schema in one transaction. Processes that start together take turns."""
    await database.prepare()
    async with database.writing() as connection:
        if not database.file:
            await connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
        await connection.run_sync(_upgrade, database.name)


async def require_current(database: Database) -> None:
    async with database.snapshot() as connection:
        if not await connection.run_sync(_is_current, database.name):
            raise StorageError(f"{database.name} does not have this version's tables. Start the bot on it once.")


def _upgrade(connection: Connection, name: str) -> None:
    if not _is_current(connection, name):
        command.upgrade(_config(connection), "head")


def _is_current(connection: Connection, name: str) -> bool:
    newest_first = [script.revision for script in ScriptDirectory.from_config(_config(connection)).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current is None and connection.dialect.name == "sqlite" and inspect(connection).get_table_names():
        raise StorageError(f"{name} is another program's database.")
    if current is not None and current not in newest_first:
        raise StorageError(
            f"{name} was written by a newer Wingover (schema {current}), or by another program. Upgrade to open it."
        )
    return current == newest_first[0]


def _config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config
