"""A battle in a thread of its own. The thread is opened last, once nothing but saving is left to fail."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from bot.referee.table import Table
from storage.errors import Repeated


@asynccontextmanager
async def opened(table: Table) -> AsyncIterator[None]:
    """Inside, a table that is bound for a thread is saved there. If that fails, the thread is closed again."""
    threads = table.caller.threads
    if not (table.to_thread and threads and (table.events or table.post.letters)):  # a question saves nothing
        yield
        return
    if table.caller.interaction and await table.store.applied(table.caller.interaction):
        raise Repeated
    table.channel = await threads.open(table.battle.name)
    try:
        yield
    except Exception:  # another try is given the same thread, and its first post reopens it
        await threads.close()
        raise
