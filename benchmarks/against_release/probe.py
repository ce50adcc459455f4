"""One group of measurements, as JSON. It is run by its path in either tree, so it uses only names that both have.

Times are processor milliseconds. No search is timed twice from one place, so that a kept answer cannot flatter it.
"""

import asyncio
import json
import random
import resource
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, redirect_stdout, suppress
from dataclasses import replace
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.search import Case, cell_name, flier
from rules.refusal import Refusal

Figures = dict[str, float]

CHASERS = {
    "skyship": "preset:small airship altitude:3",
    "cubes": "stats:speed=12 maneuver=average altitude:3",
    "vehicles": "stats:mode=fly speed=60 maneuver=average altitude:30",
    "agility": "preset:air/raft altitude:3",
}


def warm(case: Case, search: Callable[..., object], runs: int) -> float:
    """The best of some runs after a first, each from a cell farther east."""
    system, field, piece = case.build()
    (x, y), times = piece.pose.cell, []
    for step in range(-1, runs):
        moved = replace(piece, pose=replace(piece.pose, cell=(x + step, y)))
        with suppress(Refusal):
            started = time.process_time()
            search(system, field, moved)
        times.append(1000 * (time.process_time() - started))
    return min(times[1:])


def reach(speed: str, maneuver: str) -> Figures:
    """The slower of two skies: facing NE among walls, and N in the open."""
    case, name = flier(int(speed), maneuver), f"Reach, fly {speed}, {maneuver}"
    skies = case, case._replace(facing="N", walls=0)
    took = max(warm(sky, lambda system, *on: system.reach(*on), 1 if speed == "200" else 3) for sky in skies)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return {name: took} | ({f"{name}: memory": peak} if speed == "200" else {})


def navigator() -> Figures:
    """In open sky. The destination is near the edge of its reach, and the other unit far behind it or on the ground."""
    case = flier(200, "average")._replace(walls=0)
    piece = case.build()[2]
    other = replace(piece, id="other", side="red", pose=replace(piece.pose, cell=(5, 90)))
    far_below, below = (replace(other, pose=replace(other.pose, cell=at, altitude=0)) for at in ((99, 20), (60, 44)))
    searches: dict[str, Callable[..., object]] = {
        "`to`": lambda system, *on: system.plan(*on, f"to {case.cell(24, -24)}"),
        "`to` out of reach": lambda system, *on: system.plan(*on, "to A100"),
        "`chase`": lambda system, *on: system.pursue(*on, other),
        "`chase` in a long dive": lambda system, *on: system.pursue(*on, far_below),
        "`chase` straight down": lambda system, *on: system.pursue(*on, below),
        "`flee`": lambda system, *on: system.pursue(*on, other, flee=True),
    }
    return {f"{name}, fly 200": warm(case, search, 1) for name, search in searches.items()}


@asynccontextmanager
async def table(*, pictures: bool) -> AsyncIterator[Any]:
    from tests.harness import Game  # here, to keep the bot out of the processes whose memory is measured

    with TemporaryDirectory() as folder:
        async with Game(Path(folder), pictures=pictures) as game:
            yield game


async def played(game: Any, line: str) -> float:
    started = time.process_time()
    outcome = await game.session.play(line, Path())
    assert not outcome.reply.refusal, f"{line}: {outcome.reply.text}"
    return 1000 * (time.process_time() - started)


def pillars(side: int, columns: range) -> Iterator[str]:
    """Commands that make one cell in twenty of those columns a wall."""
    dice = random.Random(1)
    cells = [cell_name((x, y)) for x in columns for y in range(side) if dice.random() < 0.05]
    return (f"/terrain kind:wall cells:{' '.join(cells[at : at + 40])}" for at in range(0, len(cells), 40))


async def chasers(system: str, count: str = "10") -> Figures:
    """The mean of rounds 2 and 3, with no pictures. A long wall and many pillars hide the quarry."""
    async with table(pictures=False) as game:
        await game(f"/battle new system:{system} size:60x60\n/terrain kind:wall cells:AJ12:AK48")
        await game("\n".join(pillars(60, range(16, 54))))
        quarry = CHASERS[system].replace("speed=12 maneuver=average", "speed=6 maneuver=hover")
        await game(f"/unit add name:Quarry at:BE40 facing:N side:blue owner:ann {quarry}")
        for name, at in (("Hound", "H22"), ("Wolf", "H38"))[: 1 + (int(count) > 50)]:
            await game(
                f"/unit add name:{name} at:{at} facing:SE side:red count:{min(int(count), 50)} {CHASERS[system]}"
            )
        await game("/battle begin\n/queue unit:red order:chase Quarry")
        times = [await played(game, "@ann /hold") for _ in range(3)]
        assert (await game("/status"))["round"] == 4
    return {f"{count} chasers, {system}": sum(times[1:]) / 2}


async def crowd() -> Figures:
    """200 units on a 200 × 200 board, with pictures: the second round's move, and its replay."""
    async with table(pictures=True) as game:
        await game("/battle new system:cubes size:200x200")
        await game("\n".join(pillars(200, range(90, 110))))
        for name, at in {"Ant": "T20", "Bee": "FX20", "Cat": "T180", "Dog": "FX180"}.items():
            await game(f"/unit add name:{name} at:{at} side:red count:50 altitude:3 stats:speed=6 maneuver=hover")
        await game("/battle begin\n/move unit:red order:up 1")
        figures = {
            "200 units' group `/plan`": await played(game, "/plan unit:red order:n 3"),
            "200 units' group `/move`": await played(game, "/move unit:red order:n 3"),
            "200 units' `/replay`": await played(game, "/replay rounds:1"),
        }
        assert (await game("/status"))["round"] == 3
    return figures


def maps() -> Figures:
    """The warm column of the tree's own drawing benchmark."""
    from benchmarks import drawing

    photo = drawing.Art("photo", drawing.read_background(drawing.jpeg(drawing.riverside(40, 34, 60))).data)
    battles = {
        "A map over art": (drawing.battle_of(40, 34, 20, drawing.Background("photo")), "all", {"photo": photo}, 16),
        "A whole 200 × 200 board": (drawing.battle_of(200, 200, 200), "all", {}, 8),
    }
    with redirect_stdout(StringIO()) as printed:
        for title, arguments in battles.items():
            drawing.measure(title, *arguments)
    rows = (line.split("|") for line in printed.getvalue().splitlines())
    return {row[1].strip(): float(row[3]) for row in rows}


def as_the_bot(playing: Awaitable[Figures]) -> None:
    """With the tree's own event loop and settings for the garbage collector."""
    import tests.harness  # noqa: F401 - as in the bot, its objects are made before the collector is told to skip them
    from bot.loop import run_bot

    async def report() -> None:
        print(json.dumps(await playing))

    run_bot(report())


if __name__ == "__main__":
    figures = globals()[sys.argv[1]](*sys.argv[2:])
    if asyncio.iscoroutine(figures):
        as_the_bot(figures)
    else:
        print(json.dumps(figures))
