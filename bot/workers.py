"""Heavy searches and drawing run in other processes, because they hold the GIL and would stall every table."""

import asyncio
import gc
import logging
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import threading
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from time import process_time
from typing import Any, Self, TypeVar

from bot.memory import give_back

T = TypeVar("T")
InWorker = Callable[..., Awaitable[Any]]

log = logging.getLogger(__name__)

_LENGTH = struct.Struct("Q")  # goes before each message
# In seconds of processor time. A job that takes less cannot have used much memory, or left much in cycles.
_LARGE_JOB, _LONG_JOB = 0.06, 0.4


class WorkerDied(Exception):
    """Its process ended before it answered."""


class WorkerTraceback(Exception):
    """The cause of whatever a worker raises. Its message is the traceback there."""


class Workers:
    """A small pool of spawned processes. None starts until there is work for it.

    The event loop talks to them itself: the threads and queues of a ProcessPoolExecutor cost a tenth of a map.
    """

    def __init__(self, count: int = 2) -> None:
        self._count = count
        self._started: list[_Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        """Call a pure, top-level function in a worker. It, its arguments and its answer must pickle.

        A worker's death breaks every call that waits for it, so each is tried once more in another.
        """
        try:
            return await self._submit(function, arguments)
        except WorkerDied:
            log.warning("A worker died, perhaps for lack of memory. Starting another.")
            return await self._submit(function, arguments)

    def make_room(self) -> None:
        """Stop the idle workers, to give back their memory. They start again when there is work for them."""
        for each in self._started:
            if each.alive and not each.calls:
                each.stop()

    def close(self) -> None:
        while self._started:
            self._started.pop().stop()

    async def _submit(self, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        call = pickle.dumps((function, arguments), pickle.HIGHEST_PROTOCOL)
        self._started = [each for each in self._started if each.alive]
        if len(self._started) < self._count and all(each.calls for each in self._started):
            self._started.append(_Worker())
        answer: T
        answer, error, frames = pickle.loads(await min(self._started, key=lambda each: each.calls).ask(call))
        if error is not None:
            raise error from WorkerTraceback(frames)
        return answer


class _Worker:
    """One process, which answers its `calls` in order. The next is sent while it works, so that it never waits."""

    def __init__(self) -> None:
        self.calls, self.alive = 0, True
        self._sending, self._receiving = asyncio.Lock(), asyncio.Lock()
        self._line, its_end = socket.socketpair()
        self._line.setblocking(False)
        with its_end:
            self._process = multiprocessing.get_context("spawn").Process(target=_work, args=(its_end,), daemon=True)
            self._process.start()

    async def ask(self, call: bytes) -> bytearray:
        """If the caller is cancelled, its answer is still taken off the line."""
        self.calls += 1
        return await asyncio.shield(self._exchange(call))

    def stop(self) -> None:
        self.alive = False
        self._process.kill()
        self._process.join()
        if not self.calls:
            self._line.close()

    async def _exchange(self, call: bytes) -> bytearray:
        answer = None
        try:
            async with self._sending:
                await asyncio.get_running_loop().sock_sendall(self._line, _framed(call))
            async with self._receiving:
                answer = await self._receive(*_LENGTH.unpack(await self._receive(_LENGTH.size)))
            return answer
        except OSError:
            raise WorkerDied from None
        finally:
            self.calls -= 1
            if answer is None or not self.alive:
                self.stop()

    async def _receive(self, length: int) -> bytearray:
        left = memoryview(message := bytearray(length))
        while left:
            if not (count := await asyncio.get_running_loop().sock_recv_into(self._line, left)):
                raise WorkerDied
            left = left[count:]
        return message


@dataclass(eq=False)
class _Search:
    channel: int
    person: int | None
    slow: bool
    alone: bool = False
    admitted: asyncio.Event = field(default_factory=asyncio.Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)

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
            search.ended.set()
            self._waiting.sort(key=search.shares_with)
            self._admit()

    async def clear_for(self, channel: int) -> None:
        """During that channel's turn: wait for the other searches to end, and start no more until the turn is over."""
        next(each for each in self._running if each.channel == channel).alone = True
        for other in [each for each in self._running if not each.alone]:
            await other.ended.wait()

    def _admit(self) -> None:
        for search in list(self._waiting):
            if len(self._running) < self._workers and self._may_join(search):
                self._waiting.remove(search)
                self._running.append(search)
                search.admitted.set()

    def _may_join(self, search: _Search) -> bool:
        slow = sum(each.slow for each in (search, *self._running))
        return slow <= self._most_slow and not any(each.alone or each.shares_with(search) for each in self._running)


def _framed(message: bytes) -> bytes:
    return _LENGTH.pack(len(message)) + message


def _work(line: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent decides when to stop
    if hasattr(os, "nice"):
        os.nice(5)  # on a small machine, acknowledgements come before searches
    threading.Thread(target=_die_with_parent, daemon=True).start()
    line.setblocking(True)
    with suppress(OSError), line.makefile("rb") as calls:
        while length := calls.read(_LENGTH.size):
            began = process_time()
            line.sendall(_framed(_answer(calls.read(*_LENGTH.unpack(length)))))
            if (spent := process_time() - began) > _LONG_JOB:
                gc.collect()
            if spent > _LARGE_JOB:
                give_back()


def _answer(call: bytes) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        return pickle.dumps((function(*arguments), None, ""), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        return pickle.dumps((None, error, traceback.format_exc()))


def _die_with_parent() -> None:
    """A long search would otherwise outlive a bot that is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
