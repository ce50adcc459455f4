"""A bot under load: the real referee, database, courier and drawing. Only Discord is a stand-in."""

import asyncio
import random
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from statistics import quantiles

import psutil

from benchmarks.load.crowd import Seat
from bot.courier import Courier
from bot.referee.messages import Post
from bot.referee.referee import Referee
from bot.workers import InWorker
from storage.records import Outgoing
from storage.store import Store

SEARCHES = 0.1  # the share of moves given as `to CELL`, which need a search
TOO_LONG = 1.0  # seconds, for the 99th percentile

_TRIALS = 6
_TRIAL_SECONDS = 15


class StandIn:
    """Takes posts as Discord would, and notes how long after its move each arrived."""

    def __init__(self, takes: float = 0) -> None:
        self._takes = takes
        self.asked: dict[int, deque[float]] = defaultdict(deque)
        self.waits: list[float] = []

    async def send(self, row: Outgoing, post: Post) -> None:
        if post.picture is None:
            raise SystemExit(f"A post came with no map: {post.text}")
        await asyncio.sleep(self._takes)
        self.waits.append(time.perf_counter() - self.asked[row.channel].popleft())

    async def edit(self, row: Outgoing, message: int, post: Post) -> None:
        await self.send(row, post)

    async def find(self, row: Outgoing, texts: list[str]) -> None:
        return None


class Bot:
    def __init__(self, store: Store, takes: float = 0, **pools: InWorker) -> None:
        self.referee = Referee(store, commands_a_minute=None, **pools)  # type: ignore[arg-type]
        self.discord = StandIn(takes)
        self.courier = Courier(store, self.referee.compose, self.discord)

    async def move(self, table: Seat, *, search: bool = False, asked: float | None = None) -> None:
        self.discord.asked[table.channel].append(asked or time.perf_counter())
        await table.move(self.referee, search=search)
        self.courier.wake()

    async def posted_move(self, table: Seat) -> None:
        await self.move(table)
        await self.courier.deliver()

    async def tick(self) -> None:
        await self.referee.tick()
        await self.courier.deliver()


@dataclass(frozen=True)
class Spell:
    """Each move's wait in seconds, the most bytes in use, and processor seconds: the bot's, and other programs'."""

    waits: list[float]
    peak: int
    cpu: float
    others: float

    @property
    def p99(self) -> float:
        return quantiles(self.waits, n=100, method="inclusive")[-1]


def _family() -> list[psutil.Process]:
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def _cpu_seconds() -> float:
    return sum(sum(process.cpu_times()[:2]) for process in _family())


def _busy_seconds() -> float:
    """Of the whole machine."""
    times = psutil.cpu_times()
    return times.user + times.nice + times.system


async def sustain(bot: Bot, tables: list[Seat], rate: float, seconds: float) -> Spell:
    """Moves arrive at random, whether or not the bot keeps up."""
    chance, peak = random.Random(0), 0
    arrivals = sorted(chance.uniform(0, seconds) for _ in range(round(rate * seconds)))
    bot.discord.waits = []

    async def every_second() -> None:
        nonlocal peak
        while True:
            await bot.referee.tick()
            bot.courier.wake()
            peak = max(peak, sum(process.memory_info().rss for process in _family()))
            await asyncio.sleep(1)

    cpu, busy = _cpu_seconds(), _busy_seconds()
    ticking, start = asyncio.create_task(every_second()), time.perf_counter()
    async with asyncio.TaskGroup() as moves:
        for arrival in arrivals:
            await asyncio.sleep(start + arrival - time.perf_counter())
            tables.append(table := tables.pop(0))  # always the battle longest untouched, so no cache has its map
            moves.create_task(bot.move(table, search=chance.random() < SEARCHES, asked=start + arrival))
    await bot.courier.deliver()
    ticking.cancel()
    if len(bot.discord.waits) != len(arrivals):
        raise SystemExit(f"{len(arrivals)} moves made {len(bot.discord.waits)} posts.")
    cpu = _cpu_seconds() - cpu
    return Spell(list(bot.discord.waits), peak, cpu, max(0, _busy_seconds() - busy - cpu))


async def flat_out(bot: Bot, tables: list[Seat], seconds: float) -> float:
    """Moves a second, when 32 tables each move as soon as their last post is out."""
    start, before = time.perf_counter(), len(bot.discord.waits)

    async def keep_moving() -> None:
        while time.perf_counter() - start < seconds:
            tables.append(table := tables.pop(0))
            await bot.move(table)
            while bot.discord.asked[table.channel]:  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    await asyncio.gather(*(keep_moving() for _ in range(32)))
    await bot.courier.deliver()
    return (len(bot.discord.waits) - before) / (time.perf_counter() - start)


async def too_fast(bot: Bot, tables: list[Seat], most: float) -> tuple[float, float]:
    """The highest rate tried whose 99th percentile was short enough, and the lowest whose was not: 0 for neither.

    It is a bisection, from the `most` moves that the bot made flat out.
    """
    rate, carried, failed = 0.9 * most, 0.0, 0.0
    for _ in range(_TRIALS):
        spell = await sustain(bot, tables, rate, _TRIAL_SECONDS)
        carried, failed = (rate, failed) if spell.p99 <= TOO_LONG else (carried, rate)
        rate = (carried + failed) / 2 if carried and failed else 1.2 * carried or 0.7 * failed
    return carried, failed
