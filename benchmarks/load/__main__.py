"""Load on one bot process: python -m benchmarks.load

Moves go through the real referee, database, courier and drawing. Only Discord is a stand-in.
"""

import asyncio
import importlib
import json
import os
import random
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from statistics import median

import click

from benchmarks.load.crowd import CHANNELS, UNITS, Seat, crowd, seat, set_up
from benchmarks.load.traffic import TOO_LONG, Bot, flat_out, sustain, too_fast
from bot.loop import run_bot
from bot.referee.documents import RECORD
from bot.referee.referee import Referee
from bot.workers import Workers
from storage.store import Store

DISCORD_TAKES = 0.1  # seconds to accept a post
WARM_UP = 3
LONG_LOG = 10_000
FEW = 100


@dataclass(frozen=True)
class Row:
    """`measured` is a format for the `figures`, which are also the keys of `--json`."""

    what: str
    measured: str
    figures: dict[str, float]
    target: str = ""
    holds: bool = True

    def __str__(self) -> str:
        measured = self.measured.format(*self.figures.values())
        return f"| {self.what} | {measured} | {self.target}{'' if self.holds else ' (missed)'} |"


async def side_by_side(*works: Callable[[], Awaitable[None]], times: int) -> list[float]:
    """The median milliseconds of each, taken in turns so that all meet the same noise."""
    taken: list[list[float]] = [[] for _ in works]
    for _ in range(times):
        for work, spans in zip(works, taken, strict=True):
            start = time.perf_counter()
            await work()
            spans.append(1000 * (time.perf_counter() - start))
    return [median(spans) for spans in taken]


async def long_battle(store: Store, channel: int) -> tuple[Seat, int]:
    """A battle played until its log is long, and its number of events."""
    referee = Referee(store, pictures=False, commands_a_minute=None)
    table, events = await set_up(referee, channel, "cubes"), 0
    while events < LONG_LOG:
        await table.move(referee)
        for post in await store.outbox.claim(referee.services.clock()):
            await store.outbox.done(post)
            [entry] = await store.battles.entries(post.battle or 0, newest_first=True, limit=1)
            events += len(RECORD.read(entry.document).events)
    return table, events


async def measure_load(bot: Bot, tables: list[Seat], rate: float, seconds: float) -> AsyncIterator[Row]:
    spell = await sustain(bot, tables, rate, seconds)
    posted = {"moves": len(spell.waits), "seconds": seconds, "rate": rate}
    middle, p99, discord = 1000 * median(spell.waits), 1000 * spell.p99, 1000 * DISCORD_TAKES
    yield Row("Moves posted with their maps", "{:,} in {:g} s, {:g} a second", posted, "25 a second")
    yield Row("From command to post: median", "{:.0f} ms", {"median_ms": middle})
    yield Row("99th percentile", "{:.0f} ms", {"p99_ms": p99}, "1,000 ms", spell.p99 <= TOO_LONG)
    own = {"own_median_ms": middle - discord, "own_p99_ms": p99 - discord}
    yield Row("The bot's own share of those two", "{:.0f} and {:.0f} ms", own)
    yield Row("Slowest", "{:.0f} ms", {"slowest_ms": 1000 * max(spell.waits)})
    yield Row("Processor time for a move", "{:.1f} ms", {"cpu_ms": 1000 * spell.cpu / len(spell.waits)})
    yield Row("Peak memory, with the workers", "{:.0f} MB", {"peak_mb": spell.peak / 1e6}, "400 MB", spell.peak < 400e6)
    yield Row("Cores that other programs took meanwhile", "{:.2f}", {"other_cores": spell.others / seconds})
    yield Row("Most moves a second", "{:.0f}", {"most_rate": await flat_out(bot, tables, min(10, seconds))})


async def measure_limit(bot: Bot, tables: list[Seat]) -> AsyncIterator[Row]:
    most = await flat_out(bot, tables, 5)
    yield Row("Most moves a second", "{:.0f}", {"most_rate": most})
    carried, failed = await too_fast(bot, tables, most)
    rates = {"carried_rate": carried, "failed_rate": failed}
    yield Row("The 99th percentile passes 1 s", "between {:.0f} and {:.0f} moves a second", rates)


async def measure_growth(store: Store, small: Store, battles: int) -> AsyncIterator[Row]:
    bot, channels = Bot(store), count(CHANNELS + battles)
    few, many = await side_by_side(Bot(small).tick, bot.tick, times=500)
    ticks = {"tick_few_ms": few, "tick_many_ms": many}
    yield Row(
        f"Idle tick, {FEW} and {battles:,} battles", "{:.2f} and {:.2f} ms", ticks, "no growth", many < 1.25 * few
    )
    old, events = await long_battle(store, next(channels))
    new = await set_up(bot.referee, next(channels), "cubes")
    for _ in range(UNITS):  # one round, so that its map has as many trails
        await bot.posted_move(new)
    fresh, long = await side_by_side(lambda: bot.posted_move(new), lambda: bot.posted_move(old), times=60)
    what = f"A move in a new battle, and after {events:,} events"
    moves = {"new_battle_ms": fresh, "long_battle_ms": long, "long_battle_times": long / fresh}
    yield Row(what, "{:.1f} and {:.1f} ms, {:.2f} times", moves, "1.5 times", long <= 1.5 * fresh)


async def measure(
    folder: Path, parts: tuple[str, ...], battles: int, rate: float, seconds: float
) -> AsyncIterator[Row]:
    await crowd(str(folder / "load.db"), battles)
    tables = [seat(number) for number in random.Random(0).sample(range(battles), min(battles, 10_000))]
    async with await Store.open(folder / "load.db") as store:
        with Workers() as workers, Workers(1) as painter:
            bot = Bot(store, DISCORD_TAKES, workers=workers.run, painter=painter.run)
            await asyncio.gather(*(bot.move(table, search=True) for table in tables[-8:]))  # starts the workers
            await bot.courier.deliver()
            await sustain(bot, tables, rate, WARM_UP)
            if "load" in parts:
                async for row in measure_load(bot, tables, rate, seconds):
                    yield row
            if "limit" in parts:
                async for row in measure_limit(bot, tables):
                    yield row
        if "growth" in parts:
            await crowd(str(folder / "few.db"), FEW)
            async with await Store.open(folder / "few.db") as small:
                async for row in measure_growth(store, small, battles):
                    yield row


async def report(rows: AsyncIterator[Row], battles: int, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"battles": battles} | {key: each async for row in rows for key, each in row.figures.items()}))
        return
    print(f"\n{battles:,} stored battles in SQLite, on {os.cpu_count()} cores.\n")
    print("| | Measured | Target |\n|---|---|---|")
    async for row in rows:
        print(row, flush=True)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(["load", "growth", "limit"]))
@click.option("--battles", default=10_000, type=click.IntRange(1_000))
@click.option("--seconds", default=60.0, help="How long the load lasts.")
@click.option("--rate", default=25.0, help="Its moves a second.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as one object.")
def main(parts: tuple[str, ...], battles: int, seconds: float, rate: float, as_json: bool) -> None:
    """With no PARTS, load and growth. limit finds the rate at which the 99th percentile passes 1 s, in two minutes."""
    importlib.import_module("bot.discord_app.client")  # the real process has discord.py in memory too
    with tempfile.TemporaryDirectory() as folder:
        run_bot(report(measure(Path(folder), parts or ("load", "growth"), battles, rate, seconds), battles, as_json))


if __name__ == "__main__":
    main()
