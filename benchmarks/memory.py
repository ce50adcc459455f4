"""Peak memory at the limits: python -m benchmarks.memory [CASE]...

Each case is played by a bot whose painter and search workers have all started, and by `wingover play --json`. Last,
one bot plays them all at once. The figure is the resident memory of all its processes, taken every 10 ms.
A plain sum counts shared libraries in each.
"""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import psutil

from storage.commit import image_id

MOST = 500e6
_BOT = "import sys, benchmarks.memory as it; it.play_as_the_bot(sys.argv[1:])"
_TERMINAL = "from bot.cli import main; main()"


@dataclass(frozen=True)
class Case:
    """The bot is given the lines that are `together` at once, each by its own person in its own channel."""

    script: str
    files: dict[str, Callable[[Path], object]] = field(default_factory=dict)
    together: tuple[str, ...] = ()


def sky(system: str, stats: str, altitude: int, *places: str) -> str:
    """The units are halfway to the ceiling."""
    units = (
        f"/unit add name:{name} at:{at} side:{side} facing:NE altitude:{altitude} stats:{stats}"
        for name, side, at in zip(("Roc", "Owl", "Imp"), ("blue", "red", "red"), places, strict=False)
    )
    return "\n".join([f"/battle new system:{system} size:200x200 ceiling:{2 * altitude}", *units, "/battle begin"])


def army(system: str, stats: str, *settings: str) -> str:
    corners = {"Ant": "T20", "Bee": "FX20", "Cat": "T180", "Dog": "FX180"}
    units = (
        f"/unit add name:{name} at:{at} side:blue owner:ann count:50 stats:{stats}" for name, at in corners.items()
    )
    return "\n".join([f"/battle new size:200x200 system:{system}", *settings, *units, "/battle begin"])


def art(name: str, side: int, **saved: object) -> Case:
    def save(path: Path) -> None:
        import pyvips

        small = pyvips.Image.gaussnoise(side // 100, side // 100).cast("uchar")
        coloured = small.bandjoin([small.fliphor(), small.flipver()]).copy(interpretation="srgb")
        coloured.zoom(100, 100).write_to_file(path, **saved)

    return Case(f"/battle new system:5e size:200x200\n/battle background file:{name} size:200x200\n/map", {name: save})


def export(path: Path, log_bytes: int = 0, pictures: int = 0) -> None:
    """A short battle's export, with its last move logged again and again, and with more pictures of 4 MB each."""
    script = f"{sky('cubes', 'speed=6 maneuver=hover', 5, 'C9')}\n/move order:n 1\n/battle export"
    command = [sys.executable, "-c", _TERMINAL, "play", "--json", "--out", path.parent, "-"]
    played = subprocess.run(command, input=script.encode(), capture_output=True, check=True)
    with ZipFile(json.loads(played.stdout.splitlines()[-1])["file"]) as short:
        manifest, log = json.loads(short.read("battle.json")), short.read("log.jsonl").splitlines(keepends=True)
    log += log[-1:] * (log_bytes // len(log[-1]))
    art = {image_id(data): data for data in map(os.urandom, [4 * 2**20] * pictures)}
    with ZipFile(path, "w", ZIP_DEFLATED) as long:
        long.writestr("battle.json", json.dumps(manifest | {"entries": len(log), "art": list(art)}))
        long.writestr("log.jsonl", b"".join(log))
        for id, data in art.items():
            long.writestr(f"art/{id}", data)


_FLOCK = sky("cubes", "speed=60 maneuver=good", 1000, "CV100", "CA90", "DA120")
_WINGS = sky("vehicles", "mode=fly speed=200 maneuver=good", 5000, "CV100", "DA110")
_WHEELING = sky("vehicles", "mode=fly speed=120 maneuver=average", 5000, "CV100")
_SWARM = army("cubes", "speed=6 maneuver=hover")
_PARTY = army("5e", "speed=30", "/battle set option:fog value:sight")
_WARM_UP = Case(sky("cubes", "speed=20 maneuver=good", 50, "C9"), together=("/reach unit:Roc",) * 2)
_LONG_LOG = partial(export, log_bytes=99 * 2**20)
CASES = {
    "idle": Case("/battle new system:cubes"),
    "reach": Case(f"{_FLOCK}\n/reach unit:Roc side_view:True"),
    "group's reach": Case(f"{_FLOCK}\n/reach unit:red"),
    "threats": Case(f"{_FLOCK}\n/threats unit:Roc"),
    "route": Case(f"{_WINGS}\n/route unit:Roc to:GR1"),
    "auto": Case(f"{_WINGS}\n/plan unit:Roc order:auto"),
    "two searches": Case(_WINGS, together=("/reach unit:Roc", "/plan unit:Roc order:to DZ70")),
    "replay": Case(_SWARM + "\n/move unit:blue order:up 1" * 10 + "\n/replay rounds:10"),
    "fog": Case(f"{_PARTY}\n@ann /move unit:Ants order:n 3\n@ann /map focus:all"),
    "many ways to turn": Case(f"{_WHEELING}\n/battle set option:max_turn value:square\n/reach unit:Roc"),
    "import and export": Case("/battle import file:long.zip\n/battle export\n/map round:0", {"long.zip": _LONG_LOG}),
    "import of art": Case("/battle import file:art.zip", {"art.zip": partial(export, pictures=24)}),
    "JPEG": art("map.jpg", 10_000),
    "PNG": art("map.png", 10_000, compression=1),
    "WebP": art("map.webp", 10_000, effort=0),
    "progressive JPEG": art("map.jpg", 6_400, interlace=True),
    "interlaced PNG": art("map.png", 6_400, compression=1, interlace=True),
    "lossless WebP": art("map.webp", 5_600, effort=1, lossless=True),
    "GIF": art("map.gif", 5_600, effort=1),
    "AVIF": art("map.avif", 3_200, effort=0),
}


def play_as_the_bot(names: list[str]) -> None:
    """All of these cases at once. Each has its files in a folder of its name."""
    import bot.commands
    import bot.discord_app.client  # noqa: F401 - the real process has discord.py in memory too
    from bot.loop import run_bot
    from bot.referee.messages import Caller
    from bot.referee.referee import Referee
    from bot.terminal.script import Typed, read_line
    from bot.workers import Workers
    from storage.store import Store

    channels = count(1)

    async def play(referee: Referee, channel: int, script: str, folder: Path) -> None:
        outbox = referee.services.store.outbox
        for line in script.split("\n"):
            speaker, typed = read_line(line if line.startswith("@") else f"@gm{channel} {line}", folder)
            assert isinstance(typed, Typed)
            reply = await referee.run(Caller(speaker, channel, 1), typed.name, typed.values)
            assert not reply.refusal or reply.refusal.code == "unreachable", f"{line}: {reply.text}"
            for post in await outbox.claim(referee.services.clock(), lease=timedelta(hours=1)):
                await referee.compose(post)
                await outbox.done(post)

    async def play_case(referee: Referee, case: Case, folder: Path) -> None:
        tables = [next(channels) for _ in case.together or "1"]
        await asyncio.gather(*(play(referee, each, case.script, folder) for each in tables))
        lines = zip(tables, case.together, strict=False)
        await asyncio.gather(*(play(referee, each, line, folder) for each, line in lines))

    async def main() -> None:
        with Workers() as workers, Workers(1) as painter, TemporaryDirectory() as folder:
            async with await Store.open(Path(folder, "bot.db")) as store:
                referee = Referee(store, workers=workers.run, painter=painter.run, pools=(workers, painter))
                await play_case(referee, _WARM_UP, Path())
                await asyncio.gather(*(play_case(referee, CASES[name], Path(name)) for name in names))

    run_bot(main())


def resident(family: list[psutil.Process]) -> tuple[int, int]:
    """Their bytes with the shared libraries counted once, where the system tells those apart; and the plain sum."""
    sizes = [each.memory_info() for each in family]
    shared, whole = [getattr(each, "shared", 0) for each in sizes], sum(each.rss for each in sizes)
    return whole - sum(shared) + max(shared), whole


def peak(folder: Path, *arguments: str) -> tuple[int, int]:
    """The most that Python and its children hold, while it runs with these arguments."""
    environment, most = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}, (0, 0)
    with psutil.Popen(
        [sys.executable, "-c", *arguments], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    ) as run:
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [run, *run.children()]
                for _ in range(25):
                    most = max(most, resident(family))
                    time.sleep(0.01)
    if run.returncode:
        raise SystemExit(f"{arguments} failed.")
    return most


def row(what: str, *peaks: int) -> str:
    """The bot's figure, its plain sum, and the terminal's if there is one."""
    verdict = " (missed)" * (max(peaks[::2]) > MOST)
    return " ".join([f"| {what}{verdict} |", *(f"{each / 1e6:.0f} MB |" for each in peaks)])


def main(names: list[str]) -> None:
    print(f"| Case (target: {MOST / 1e6:.0f} MB) | The bot | As a plain sum | `play --json` |\n|---|--:|--:|--:|")
    with TemporaryDirectory() as temporary:
        for name in names:
            case, folder = CASES[name], Path(temporary, name)
            folder.mkdir()
            for file, make in case.files.items():
                make(folder / file)
            (folder / "case.play").write_text("\n".join([case.script, *case.together]), encoding="utf-8")
            terminal, _ = peak(folder, _TERMINAL, "play", "--json", "case.play")
            print(row(name, *peak(folder.parent, _BOT, name), terminal), flush=True)
        print(row("all of those at once", *peak(Path(temporary), _BOT, *names)), "|")


if __name__ == "__main__":
    main(sys.argv[1:] or list(CASES))
