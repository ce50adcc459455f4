"""Today's code against release 1.0.0, turn about: python -m benchmarks.against_release [GROUP]...

Shared machines drift, so each target is a ratio. The release comes from git's history, and runs on today's libraries.
"""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.against_release.probe import CHASERS, Figures
from benchmarks.load.__main__ import DISCORD_TAKES

RELEASE = "c4767f3"
TODAY = Path(__file__).parents[2]
_PROBE = Path(__file__).with_name("probe.py")

# The targets for waiting were set where 25 moves a second, at 67 ms each, kept two cores 84% busy. On a machine that
# takes 37 ms for one, this rate does the same.
_BUSIER = 45

# How many times faster, by the first pattern that a row's name has.
TARGETS = {
    "memory": 1,
    "Reach, fly 200": 5,
    "Reach, fly 120": 4,
    "Reach, fly 60": 2,
    "fly 200": 8,
    "10 chasers": 5,
    "Processor time": 2,
    "median|percentile|200 units": 4,
    "over art": 1.5,
    "whole": 3,
}
_LOAD_ROWS = {
    "Processor time for a move": "Processor time for a move",
    "From command to post: median": "{rate} moves a second: median",
    "99th percentile": "{rate} moves a second: 99th percentile",
}


def _python(tree: Path, *arguments: str | Path, errors: int | None = None) -> subprocess.Popen[str]:
    command, environment = [sys.executable, *arguments], os.environ | {"PYTHONPATH": str(tree)}
    return subprocess.Popen(command, cwd=tree, env=environment, stdout=subprocess.PIPE, stderr=errors, text=True)


def probe(*arguments: str, tree: Path) -> Figures:
    figures: Figures = json.loads(_python(tree, _PROBE, *arguments).communicate()[0])
    return figures


def load(rate: int, *, tree: Path) -> Figures:
    """From the table of the tree's own load benchmark, which is stopped once those rows are out."""
    with _python(tree, "-m", "benchmarks.load", f"--rate={rate}", errors=subprocess.STDOUT) as run:
        table = "".join(takewhile(lambda line: "Most moves" not in line, run.stdout or ()))
        run.send_signal(signal.SIGINT)
        run.communicate()
    rows = dict(re.findall(r"^\| (.+?) \| ([\d,.]+) ms \|", table, re.MULTILINE))
    if not rows.keys() >= _LOAD_ROWS.keys():
        raise SystemExit(table)
    figures = {name.format(rate=rate): float(rows[row].replace(",", "")) for row, name in _LOAD_ROWS.items()}
    waits = {name: wait for name, wait in figures.items() if "moves a second" in name}
    return figures | {f"{name}, less Discord's time": wait - 1000 * DISCORD_TAKES for name, wait in waits.items()}


GROUPS: dict[str, list[Callable[..., Figures]]] = {
    "reach": [partial(probe, "reach", speed, how) for speed in ("200", "120", "60") for how in ("average", "good")],
    "navigator": [partial(probe, "navigator")],
    "chasers": [partial(probe, "chasers", system) for system in CHASERS],
    "crowd": [partial(probe, "crowd")],
    "maps": [partial(probe, "maps")],
    "load": [partial(load, 25)],
    "busier": [partial(load, _BUSIER)],
}


def _row(name: str, old: float, new: float) -> str:
    target = next(times for pattern, times in TARGETS.items() if re.search(pattern, name))
    unit, verdict = "MB" if "memory" in name else "ms", "" if old / new >= target else " (missed)"
    return f"| {name} | {old:,.0f} {unit} | {new:,.0f} {unit} | {old / new:.1f} | {target}{verdict} |"


def compared(measure: Callable[..., Figures], release: Path, turns: int) -> Iterator[str]:
    """The best of each tree's turns."""
    runs = [(measure(tree=release), measure(tree=TODAY)) for _ in range(turns)]
    for name in runs[0][0]:
        yield _row(name, min(old[name] for old, _ in runs), min(new[name] for _, new in runs))


def scaling(system: str, turns: int) -> str:
    runs = [
        [max(probe("chasers", system, count, tree=TODAY).values()) for count in ("10", "100")] for _ in range(turns)
    ]
    ten, hundred = map(min, zip(*runs, strict=True))
    verdict = "" if hundred <= 10 * ten else " (missed)"
    return f"| {system} | {ten:,.0f} ms | {hundred:,.0f} ms | {hundred / ten:.1f}{verdict} |"


@click.command(help=__doc__)
@click.argument("groups", nargs=-1, type=click.Choice([*GROUPS, "scaling"]))
@click.option("--turns", default=1, type=click.IntRange(1), help="How often each tree is measured. The best counts.")
def main(groups: tuple[str, ...], turns: int) -> None:
    with TemporaryDirectory() as folder:
        archive, release = Path(folder, "release.zip"), Path(folder, "release")
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=TODAY, check=True)
        with zipfile.ZipFile(archive) as files:
            files.extractall(release)
        print("| Work | 1.0.0 | Today | Times better | Target |\n|---|--:|--:|--:|--:|")
        for measure in (each for name, group in GROUPS.items() if name in (groups or GROUPS) for each in group):
            print(*compared(measure, release, turns), sep="\n", flush=True)
    if "scaling" in groups or not groups:
        print("\n| Chasers | 10 | 100 | Times as long (target 10) |\n|---|--:|--:|--:|")
        for system in CHASERS:
            print(scaling(system, turns), flush=True)


if __name__ == "__main__":
    main()
