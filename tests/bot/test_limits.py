"""Each limit allows its own number, and refuses one more with a message that names it."""

import re

import pytest
from PIL import Image

from bot.referee.referee import Referee
from rules import limits
from tests.bot.archive.fights import exported, unzipped
from tests.bot.skirmish import HOVER, begun, option, setup
from tests.renders.files.test_uploads import line, vtt

ZONES = "/battle new system:zones size:200x200 turns:free"
YARD = f"{ZONES}\n/zone add name:Yard corners:A1:G7 size:2"
WIDE = "/battle new system:cubes size:200x200"


def each(count, text, between="\n"):
    return between.join(text.format(number) for number in range(1, count + 1))


def corners(count):
    """A saw's edge, closed by one corner far below it."""
    return " ".join([*(f"{'AC'[row % 2]}{2 * row}" for row in range(1, count)), f"Z{count}"])


def flier(stats):
    return f"{WIDE}\n{option('ceiling', 4)}\n/unit add name:Owl at:A1 altitude:1 stats:maneuver=hover {stats}"


# For a number, a script whose last line asks for that many.
SCRIPTS = [
    ("BOARD_SIDE", lambda n: f"/battle new system:cubes size:{n}x5"),
    ("BOARD_SIDE", lambda n: f"{setup()}\n/battle resize size:20x{n}"),
    ("LEVELS", lambda n: f"{setup()}\n{option('ceiling', n)}"),
    ("LEVELS", lambda n: f"{setup()}\n/terrain kind:pit cells:A1 height:{n}"),
    ("UNITS", lambda n: f"{setup()}\n/unit add name:Rat at:K10 count:{n - 3} {HOVER}"),
    ("INITIATIVE", lambda n: f"{setup('initiative')}\n@ann /initiative value:{n}"),
    ("LAIRS", lambda n: f"{setup('initiative')}\n" + each(n, "/gm initiative name:Trap{} value:1")),
    ("TRIGGER_LENGTH", lambda n: f"{begun()}\n@ann /ready trigger:{'x' * n}"),
    ("GMS", lambda n: f"{setup()}\n" + each(n - 1, "/gm add player:helper{}")),
    ("GAMES", lambda n: each(n, f"!channel room{n}-{{}}\n@host{n} /play scenario:zones")),
    ("REQUESTS", lambda n: f"{setup()}\n" + each(n, f"@eve /unit add name:Spy{{}} at:A1 side:red {HOVER}")),
    ("TERRAIN_PATCHES", lambda n: f"{setup()}\n/terrain kind:wall cells:" + each(n, "A{0}:B{0}", " ")),
    ("WALL_CORNERS", lambda n: f"{WIDE}\n/wall add line:" + each(n, "A{}", " ")),
    ("ATTACKS", lambda n: f"{setup()}\n/unit add name:Rat at:K10 {HOVER} attacks:" + each(n, "gun{} 1", "; ")),
    ("ATTACK_RANGE", lambda n: f"{setup()}\n/unit add name:Rat at:K10 {HOVER} attacks:gun {n}"),
    ("AREAS", lambda n: f"{WIDE}\n" + each(n, "/area add shape:cells at:A{}")),
    ("AREA_SIZE", lambda n: f"{WIDE}\n/aim shape:cone {n} at:A1 toward:SE"),
    ("AREA_CELLS", lambda n: f"{WIDE}\n/aim shape:cells at:A1:AW100 " + each(n - 4_900, "AZ{}", " ")),
    ("AREA_ROUNDS", lambda n: f"{WIDE}\n/area add shape:cells at:A1 rounds:{n}"),
    ("MARKERS", lambda n: f"{WIDE}\n" + each(n, "/marker add name:Flag {0} at:A{0}")),
    ("MARKER_CELLS", lambda n: f"{WIDE}\n/marker add name:Lawn at:A1:S20 " + each(n - 380, "Z{}", " ")),
    ("MARKER_PLACES", lambda n: f"{YARD}\n/marker add name:Well at:" + each(n, "Yard", "; ")),
    ("GOALS", lambda n: f"{setup()}\n" + each(n, "/goal add side:blue kind:survive rounds:{}")),
    ("GOAL_ROUNDS", lambda n: f"{setup()}\n/goal add side:blue kind:survive rounds:{n}"),
    ("ZONES", lambda n: f"{ZONES}\n/zone grid layout:{n}x1"),
    ("ZONES", lambda n: f"{ZONES}\n" + each(n, "/zone add name:Room{0} corners:A{0}0:G{0}6 size:1")),
    ("ZONE_CORNERS", lambda n: f"{ZONES}\n/zone add name:Yard size:1 corners:{corners(n)}"),
    ("ZONE_SIZE", lambda n: f"{YARD}\n/zone edit zone:Yard size:{n}"),
    ("ZONE_ASPECTS", lambda n: f"{YARD} aspects:" + each(n, "Smoke {}", ", ")),
    *(
        (
            "ZONE_ASPECTS",
            lambda n, on=on: f"{YARD}\n/unit add name:Ada at:Yard\n" + each(n, "/aspect add name:S{} on:" + on),
        )
        for on in ("Yard", "Ada")
    ),
    ("ZONE_MOVES", lambda n: f"{YARD}\n/unit add name:Ada at:Yard stats:speed={n}"),
    ("NAME_LENGTH", lambda n: f"{setup()}\n/unit edit unit:Owl name:{'x' * n}"),
    ("NAME_LENGTH", lambda n: f"{setup()}\n/unit edit unit:Owl side:{'x' * n}"),
    ("NAME_LENGTH", lambda n: f"{setup()}\n{option('name', 'x' * n)}"),
    *(
        ("ORDER_LENGTH", lambda n, command=command: f"{begun()}\n/{command} unit:Owl order:{'f1'.ljust(n - 2, ',')}f1")
        for command in ("move", "plan", "queue", "gm force")
    ),
    ("STATS_LENGTH", lambda n: f"{setup()}\n/unit edit unit:Owl stats:{'speed=4'.ljust(n - 7, ',')}space=1"),
    ("SAY_LENGTH", lambda n: f"{begun()}\n@ann /hold say:{'x' * n}"),
    ("SAY_LENGTH", lambda n: f"/roll dice:d6 reason:{'x' * n}"),
    ("NOTES_LENGTH", lambda n: f"{setup()}\n/unit edit unit:Owl notes:{'x' * n}"),
    ("OPTION_LENGTH", lambda n: f"{setup()}\n/terrain kind:wall cells:{'A1'.ljust(n - 2, ',')}A2"),
    ("CONDITIONS", lambda n: f"{setup()}\n/unit edit unit:Owl conditions:" + each(n, "hex{}ed", ", ")),
    ("CONDITION_NUMBER", lambda n: f"{setup()}\n/unit edit unit:Owl conditions:gold={n}"),
    ("SHOVE", lambda n: f"{begun()}\n/hit unit:Owl slide:{n} to:A1"),
    ("REQUESTS", lambda n: f"{begun()}\n{option('trust', 'gm')}\n" + each(n, "@ann /hit unit:Owl damage:{}")),
    ("DICE", lambda n: f"/roll dice:{n}d6"),
    ("DIE_SIDES", lambda n: f"/roll dice:d{n}"),
    ("DICE_LENGTH", lambda n: f"/roll dice:d6 [{'x' * (n - 5)}]"),
    ("DICE_THROWN", lambda n: f"!dice {'6 ' * (n - 1)}1\n/roll dice:d6!"),
    ("ROUTE_ROUNDS", lambda n: f"{flier('speed=1')}\n/route to:A{n + 1}"),
    ("REPLAY_ROUNDS", lambda n: f"{begun()}\n@ann /move order:f1\n/replay rounds:{n}"),
    ("SEARCHES", lambda n: f"{setup()}\n/unit add name:Rat at:K3 side:rats count:{n} {HOVER}\n/reach unit:rats"),
    ("SEARCH_CELLS", lambda n: f"{flier(f'speed={n}')}\n/reach"),
    ("SEARCH_CELLS_ON_GROUND", lambda n: f"{WIDE}\n/unit add name:Ada at:A1 stats:land={n}/good\n/reach"),
]
# These take seconds to reach, so they are lowered.
LOWERED = {"TERRAIN_PATCHES": 3, "ZONES": 3, "GMS": 3, "SEARCHES": 3, "SEARCH_CELLS": 5, "SEARCH_CELLS_ON_GROUND": 7}


def names(figure, text):
    return re.search(rf"(?<!\d){figure}(?!\d)", text.replace(",", ""))


@pytest.mark.parametrize(("limit", "script"), SCRIPTS, ids=[name for name, _ in SCRIPTS])
async def test_what_is_typed(game, monkeypatch, limit, script):
    monkeypatch.setattr(limits, limit, most := LOWERED.get(limit, getattr(limits, limit)))
    await game(script(most))
    before, _, last = script(most + 1).rpartition("\n")
    await game(f"!channel another\n{before}")
    assert names(most, (await game.refused(last)).text)


async def picture(game):
    Image.new("RGB", (100, 100), "teal").save(game.folder / "art.png")
    return "/unit edit unit:Owl image:art.png"


async def weight(game):
    return await picture(game), (game.folder / "art.png").stat().st_size


async def pixels(game):
    return await picture(game), 100 * 100


async def decoded(game):
    """A progressive JPEG is held as two bytes for each sample, and this one has three samples to a pixel."""
    Image.new("RGB", (160, 80)).save(game.folder / "map.jpg", progressive=True, subsampling=0)
    return "/battle background file:map.jpg", 160 * 80 * 6


async def walls(game):
    (game.folder / "map.dd2vtt").write_bytes(vtt(line_of_sight=[line((11, 20), (11, 21), (12, 21), (12, 20))]))
    await game("!channel another\n/battle new system:cubes")
    return "/battle background file:map.dd2vtt", 3


async def export(game):
    (game.folder / "saved.zip").write_bytes(await exported(game))
    await game("!channel another")
    return "/battle import file:saved.zip"


async def unpacked(game):
    size = sum(map(len, unzipped(await exported(game)).values()))
    return await export(game), size


async def entries(game):
    return await export(game), len(setup().splitlines())


async def cubes(game):
    await game(f"{option('ceiling', 2)}\n/unit edit unit:Owl stats:speed=20")
    return "/reach unit:Owl", 20 * 20 * 3


# Each gives a line, and how much of the limit it takes. The limit is lowered to meet it.
SIZES = {
    "UPLOAD_BYTES": weight,
    "IMAGE_PIXELS": pixels,
    "DECODED_BYTES": decoded,
    "THIN_WALLS": walls,
    "IMPORT_BYTES": unpacked,
    "IMPORT_ENTRIES": entries,
    "SEARCH_CUBES": cubes,
}


@pytest.mark.parametrize("limit", SIZES)
async def test_what_is_measured(game, monkeypatch, limit):
    await game(setup())
    asked, size = await SIZES[limit](game)
    monkeypatch.setattr(limits, limit, size - 1)
    await game.refused(asked, "limit")
    monkeypatch.setattr(limits, limit, size)
    await game(asked)


async def test_commands_a_minute_by_default(game):
    referee = Referee(game.store, clock=game.clock)
    replies = [await referee.run(game.caller(), "my settings", {}) for _ in range(limits.COMMANDS_A_MINUTE + 1)]
    assert [reply.refusal and reply.refusal.code for reply in replies] == [None] * limits.COMMANDS_A_MINUTE + ["limit"]
    assert names(limits.COMMANDS_A_MINUTE, replies[-1].text)


async def test_a_house_rule_cannot_take_a_search_past_its_memory(game, monkeypatch):
    await game("""
        /battle new system:vehicles size:100x100 ceiling:2000
        /battle set option:max_turn value:square
        /unit add name:Roc at:AY51 facing:NE altitude:1000 stats:mode=fly speed=200 maneuver=average
    """)
    assert names(80, (await game.refused("/reach", "limit")).text)
    monkeypatch.setattr(limits, "SEARCH_BYTES", 2**20)
    assert "1 MB" in (await game.refused("/plan order:to AY80 facing N", "limit")).text
    await game("/plan order:f20")


def test_every_limit_is_tried():
    tried = {*dict(SCRIPTS), *SIZES, "COMMANDS_A_MINUTE", "SEARCH_BYTES"}
    assert tried == {name for name in vars(limits) if name.isupper()}
