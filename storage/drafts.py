"""Orders in the making. A button carries only a draft's id and revision."""

import secrets
from datetime import datetime

from sqlalchemy import delete, insert, select, update

from storage.database import Database
from storage.errors import Conflict
from storage.records import Draft
from storage.schema import drafts


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(self, document: str, now: datetime, *, battle: int | None = None, person: int | None = None) -> Draft:
        """A draft at revision 1. It is deleted with its battle, or when its person is forgotten."""
        draft = Draft(secrets.token_hex(8), 1, document)
        await self._database.write(insert(drafts).values(**vars(draft), at=now, battle=battle, person=person))
        return draft

    async def get(self, draft: str) -> Draft | None:
        query = select(drafts.c.id, drafts.c.revision, drafts.c.document).where(drafts.c.id == draft)
        rows = await self._database.read(query)
        return Draft(*rows[0]) if rows else None

    async def revise(self, draft: Draft, document: str, now: datetime) -> Draft:
        """The next revision. Raises Conflict if the draft has changed or gone since it was read."""
        unchanged = update(drafts).where(drafts.c.id == draft.id, drafts.c.revision == draft.revision)
        if not await self._database.write(unchanged.values(revision=draft.revision + 1, document=document, at=now)):
            raise Conflict
        return Draft(draft.id, draft.revision + 1, document)

    async def remove(self, draft: str) -> None:
        await self._database.write(delete(drafts).where(drafts.c.id == draft))
