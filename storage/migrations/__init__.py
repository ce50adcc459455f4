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
    async with database.writing() as connection:
        if not database.file:
            await connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
        await connection.run_sync(_upgrade, database.name)


def _upgrade(connection: Connection, name: str) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    newest_first = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current is None and connection.dialect.name == "sqlite" and inspect(connection).get_table_names():
        raise StorageError(f"{name} is another program's database.")
    if current is not None and current not in newest_first:
        raise StorageError(f"{name} was written by a newer Wingover (schema {current}). Upgrade this one to open it.")
    if current != newest_first[0]:
        command.upgrade(config, "head")
