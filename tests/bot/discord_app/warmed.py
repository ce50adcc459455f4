"""Importing this plays one move, so that a bot forked afterwards has its fonts, textures and grammar ready."""

import asyncio
import gc
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.harness import Game

_MOVE = """
/battle new system:cubes size:8x6
/unit add name:Owl at:B2 owner:ann stats:speed=4 maneuver=hover
/unit add name:Imp at:E5 stats:speed=4 maneuver=hover
/battle begin
@ann /move order:e 1 w 1
"""


async def _play():
    with TemporaryDirectory() as folder:
        async with Game(Path(folder), pictures=True) as game:
            await game(_MOVE)


asyncio.run(_play())
gc.freeze()
