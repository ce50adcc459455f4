"""Keep a small database and an export of this release: python -m tests.released

Run it once for each release that changes a stored format. Files from earlier releases stay as they are.
"""

import asyncio
import gzip
import json
import tempfile
from importlib.metadata import version
from pathlib import Path

from bot.scenarios import DEMOS
from storage.copies import backup
from tests.bot.archive.fights import exported, paint
from tests.harness import Game

FOLDER = Path(__file__).parent / version("wingover")

# Fog with a sleeper, a mark and a room that has changed since; an area; a hit; and a request that waits.
DUNGEON = """
!channel dungeon
/battle new system:5e size:16x12
/battle set option:fog value:sight
/wall add line:F1 F13
/wall add line:F5 F6 kind:door
/wall add line:M1 M13
/wall add line:M2 M3 kind:secret door
/unit add name:Ada at:C5 owner:ann hp:20 attacks:bow 60
/unit add name:Orc at:K5 hp:15
/unit add name:Ogre at:O5 hp:40
@eve /unit add name:Spy at:A1
/battle begin
@ann /move order:e 2, open, e
@ann /hit unit:Orc damage:4 conditions:slowed until end of my next turn
@ann /area add shape:5 ft burst at:H9 name:Web effect:difficult rounds:3
@ann /unit edit conditions:ammo=11
@ann /move order:n 3
/terrain kind:water cells:K6
"""

# Markers, one of them carried; goals part met; a standing `auto`; a chosen ground, look and icon. Then a game.
GOALS = """
!channel goals
/battle new system:cubes size:16x10
/battle set option:ground value:snow
/battle set option:difficulty value:easy
/terrain kind:forest cells:H1:J2
/unit add name:Swift at:F5 facing:W altitude:2 preset:hawk owner:ann icon:dragon
/unit add name:Hookjaw at:N5 facing:W altitude:3 preset:wyvern
/marker add name:Egg at:E5 altitude:2 carried:True
/marker add name:Pass at:west edge 3-7
/goal add side:blue kind:reach marker:Pass exit:True carrying:Egg
/goal add side:red kind:catch marker:Egg rounds:2
/battle begin
/queue unit:Hookjaw order:auto
@ann /move order:to Egg
"""
GAME = """
!channel game
@ann /play scenario:The Cloud Wall difficulty:easy
@ann /hold
"""

# It leaves something in every table, and a turn half played.
LAST_BATTLE = """
!channel table
/battle new system:cubes size:16x16 name:Café Ambush
/battle background file:art.png
/battle set option:deadline value:2d
/terrain kind:wall cells:F6:G7 height:2
/unit add name:Owl at:B10 owner:ann image:art.png stats:speed=4 maneuver=hover
/unit add name:Bat at:D10 owner:bob stats:speed=4 maneuver=hover
/unit add name:Imp at:M10 stats:speed=4 maneuver=hover
/unit add name:Lurker at:M3 hidden:true stats:speed=4 maneuver=hover
/unit edit unit:Imp hp:5/9 conditions:dazed notes:a traitor
/battle begin
@ann /my settings timezone:Europe/Helsinki dm:true
@bob /move order:f2 say:Onward!
@bob /queue order:e 2
@ann /plan order:f3
"""


async def keep(scratch):
    paint(scratch / "art.png", side=16)
    places = {}
    async with Game(scratch) as game:
        for script in DEMOS:
            await game(f"!channel {script.stem}\n{script.read_text('utf-8')}")
            places[script.stem] = (await game("/status"))["units"]
        for channel, script in {"dungeon": DUNGEON, "goals": GOALS, "game": GAME}.items():
            places[channel] = (await game(script + "/status"))["units"]
        await game(LAST_BATTLE)
        (FOLDER / "export.zip").write_bytes(await exported(game))
        await game.referee.run(game.caller(interaction=1), "gm place", {"unit": "Imp", "at": "N10"})  # not yet posted
    await backup(game.database, scratch / "copy.db")
    (FOLDER / "wingover.db.gz").write_bytes(gzip.compress((scratch / "copy.db").read_bytes(), mtime=0))
    (FOLDER / "units.json").write_text(json.dumps(places, indent=1) + "\n")


if __name__ == "__main__":
    if FOLDER.exists():
        raise SystemExit(f"{FOLDER.name} is released, so its files stay as they are. Raise the version first.")
    FOLDER.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(keep(Path(scratch)))
    print(f"Wrote {FOLDER}. Add its files' SHA-256 to AS_RELEASED in test_released.py.")
