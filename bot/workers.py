"""Heavy searches and drawing run in other processes, because they hold the GIL and would stall every table."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

T = TypeVar("T")

log = logging.getLogger(__name__)

_TIDIED = "ignore:resource_tracker:UserWarning:multiprocessing.resource_tracker"


class Workers:
    """A small pool of spawned processes. None starts until there is work for it."""

    def __init__(self, count: int = 2) -> None:
        self._count = count
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a pure, top-level function in a worker. It, its arguments and its answer must pickle.

        One worker's death breaks every call in the pool, so each is tried once more in a new pool.
        """
        try:
            return await self._submit(function, arguments)
        except BrokenProcessPool:
            log.warning("A worker died, perhaps for lack of memory. Starting another.")
            return await self._submit(function, arguments)

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            pool.shutdown(cancel_futures=True)

    async def _submit(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        if self._pool is None:
            _tidy_up_quietly()
            self._pool = ProcessPoolExecutor(self._count, multiprocessing.get_context("spawn"), _start_worker)
        pool = self._pool
        try:
            return await asyncio.wrap_future(pool.submit(function, *arguments))
        except BrokenProcessPool:
            if self._pool is pool:
                self._pool = None
            raise


@dataclass(eq=False)
class _Search:
    channel: int
    person: int | None
    slow: bool
    admitted: asyncio.Event = field(default_factory=asyncio.Event)

    def shares_with(self, other: "_Search") -> bool:
        return self.channel == other.channel or (self.person is not None and self.person == other.person)


class Rota:
    """Who gets the next worker. No channel or person has two, and whoever has just had one goes to the back.

    Slow searches leave a worker for the others, if there are several. That also bounds the memory that they take.
    """

    def __init__(self, workers: int) -> None:
        self._workers, self._most_slow = workers, max(1, workers - 1)
        self._waiting: list[_Search] = []
        self._running: list[_Search] = []

    @asynccontextmanager
    async def turn(self, channel: int, person: int | None, *, slow: bool = False) -> AsyncIterator[None]:
        """Wait until a worker is free for this search, and keep it for the block."""
        search = _Search(channel, person, slow)
        self._waiting.append(search)
        try:
            self._admit()
            await search.admitted.wait()
            yield
        finally:
            (self._running if search.admitted.is_set() else self._waiting).remove(search)
            self._waiting.sort(key=search.shares_with)
            self._admit()

    def _admit(self) -> None:
        for search in list(self._waiting):
            if len(self._running) < self._workers and self._may_join(search):
                self._waiting.remove(search)
                self._running.append(search)
                search.admitted.set()

    def _may_join(self, search: _Search) -> bool:
        slow = sum(each.slow for each in (search, *self._running))
        return slow <= self._most_slow and not any(map(search.shares_with, self._running))


def _tidy_up_quietly() -> None:
    """If the bot is killed, a helper process of Python's frees the pool's semaphores, and would call that a leak."""
    filters = os.environ.get("PYTHONWARNINGS", "")
    if _TIDIED not in filters:
        os.environ["PYTHONWARNINGS"] = f"{filters},{_TIDIED}".lstrip(",")


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent decides when to stop
    if hasattr(os, "nice"):
        os.nice(5)  # on a small machine, acknowledgements come before searches
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """A pool's workers would otherwise wait for ever once the bot is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
