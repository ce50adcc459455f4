"""Removing what is kept about a server or a person."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from sqlalchemy import Connection, bindparam, delete, select, union, update

from storage.battles import unchanged
from storage.database import Database, upsert
from storage.errors import Conflict, StorageError
from storage.outbox import NO_OPEN_POST
from storage.records import StoredBattle
from storage.schema import battles, drafts, entries, notes, outbox, people, queues, settings

_UNSCRUBBED = "unscrubbed"
_QUICK_TO_REBUILD = 50_000_000  # bytes. Every table waits meanwhile, so a larger file is not rebuilt for each request


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def servers(self) -> set[int]:
        """Every server about which anything is kept."""
        return {row[0] for row in await self._database.read(union(select(battles.c.server), select(queues.c.server)))}

    async def server(self, server: int) -> None:
        """Delete its battles, with their logs, art and drafts, and its waiting posts."""

        def erase(connection: Connection) -> None:
            for table in battles, queues, outbox:
                connection.execute(delete(table).where(table.c.server == server))

        await self._database.transact(erase)
        await self._erased()

    async def battles_of(self, person: int) -> list[int]:
        """The id of every battle, open or not, that the person was ever in."""
        query = select(people.c.battle).where(people.c.person == person).order_by(people.c.battle)
        return [row.battle for row in await self._database.read(query)]

    async def from_battle(
        self, person: int, battle: StoredBattle, state: str, log: Mapping[int, str], post: Callable[[str], str]
    ) -> None:
        """Take a person out of a battle: replace its state and these entries, and rewrite its posts with `post`.

        Its channel's open post is dropped, so that no edit says their words again.
        Raises Conflict if the battle has changed since it was read.
        """
        rewrite = update(entries).where(entries.c.battle == battle.id, entries.c.number == bindparam("entry"))

        def erase(connection: Connection) -> None:
            new_state = update(battles).where(unchanged(battle)).values(state=state, sequence=battle.sequence + 1)
            if not connection.execute(new_state).rowcount:
                raise Conflict
            if log:
                connection.execute(rewrite, [{"entry": entry, "document": new} for entry, new in log.items()])
            connection.execute(update(queues).where(queues.c.channel == battle.channel), NO_OPEN_POST)
            for row in connection.execute(select(outbox).where(outbox.c.battle == battle.id)).all():
                connection.execute(update(outbox).where(outbox.c.id == row.id), {"document": post(row.document)})
            connection.execute(delete(people).where(people.c.battle == battle.id, people.c.person == person))

        await self._database.transact(erase)

    async def person(self, person: int) -> None:
        """Delete their settings, their drafts, the drafts that mention them and the DMs that wait for them."""

        def erase(connection: Connection) -> None:
            for table in settings, drafts, queues, outbox:
                connection.execute(delete(table).where(table.c.person == person))
            connection.execute(delete(drafts).where(drafts.c.document.contains(f"<@{person}|")))

        await self._database.transact(erase)
        await self._erased()

    async def scrub(self) -> None:
        """Finish clearing SQLite's files of whatever has been erased."""
        # The note goes first, so that a rebuild which brings the process down is not tried at every start.
        if not await self._database.write(delete(notes).where(notes.c.key == _UNSCRUBBED)):
            return
        clean = False
        try:
            await self._database.rebuild()
            clean = await self._database.empty_log()
        finally:
            if not clean:
                await self._note_unscrubbed()

    async def _erased(self) -> None:
        if file := self._database.file:
            await self._note_unscrubbed()
            with suppress(StorageError):  # the rows are gone, and the next `scrub` does the rest
                await (self.scrub() if file.stat().st_size <= _QUICK_TO_REBUILD else self._database.empty_log())

    async def _note_unscrubbed(self) -> None:
        await self._database.write(upsert("sqlite", notes).values((_UNSCRUBBED, "")).on_conflict_do_nothing())
