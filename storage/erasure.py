"""Removing what is kept about a server or a person."""

from sqlalchemy import delete, select, union

from storage.database import Database
from storage.schema import battles, outbox, queues


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def servers(self) -> set[int]:
        """Every server about which anything is kept."""
        return {row[0] for row in await self._database.read(union(select(battles.c.server), select(queues.c.server)))}

    async def server(self, server: int) -> None:
        """Delete its battles, with their logs, art and drafts, and its waiting posts."""
        async with self._database.writing() as connection:
            for table in battles, queues, outbox:
                await connection.execute(delete(table).where(table.c.server == server))
