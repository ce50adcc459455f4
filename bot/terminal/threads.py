"""At the terminal a thread is one more channel, named for its battle."""

from itertools import count

from bot.terminal import ids
from rules import limits
from storage.store import Store


class ScriptThreads:
    """`name` is that of the channel that was opened, if any."""

    has_room = True

    def __init__(self, store: Store, parent: int) -> None:
        self._store, self._parent = store, parent
        self.name = ""

    def require_permission(self) -> None:
        pass

    async def open(self, name: str) -> int:
        stem = name.lstrip("# ")[: limits.NAME_LENGTH - 5].strip() or "thread"
        for number in count(1):
            self.name = f"{stem} {number}" if number > 1 else stem
            if (id := ids.channel(self.name)) != self._parent and await self._store.battles.newest(id) is None:
                break
        return id

    async def close(self) -> None:
        self.name = ""
