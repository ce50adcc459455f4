"""However a file is damaged or edited, it is refused, or it imports and every later command works."""

import asyncio
import json
import os
import tempfile
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.archive.packing import unpack
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from tests.bot.archive.fights import exported, fight, imported, unzipped, zipped
from tests.harness import Game

EXAMPLES = int(os.environ.get("WINGOVER_FUZZ", "3"))  # for each system; each takes about a second
MORE = """
/unit edit unit:Owl hp:5/9 conditions:dazed 2
@ann /queue order:chase Imp
@bob /my away until:3d
"""
LATER = """/status
/map
/reach unit:Owl
/plan unit:Owl
/unit show unit:Owl
/range from:Owl to:Imp
/log
/hold
/undo
!wait 3d
/gm rewind entry:7
/map round:1
/hold
@ann /battle export
@ann /my forget
@ann !press Confirm"""
ODD = [None, True, 0, -1, 1, 3, 17, 999, -999, 10**9, 10**30, 0.5, 1e308, "", " ", "x", "N", "0", "\0", [], {}, [0, 0]]
ODD += ["0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z", "2026-01-01T00:00:00", "P99999D", "paused", "initiative"]
GONE = object()


@cache
def original(system):
    async def play(folder):
        async with Game(folder) as game:
            await game(fight(system))
            for line in MORE.strip().split("\n"):
                await game.send(line)
            return await exported(game)

    with tempfile.TemporaryDirectory() as folder:
        return asyncio.run(play(Path(folder)))


def places(document):
    """Every (container, key) in a JSON document."""
    keys = document if isinstance(document, dict) else range(len(document)) if isinstance(document, list) else ()
    for key in keys:
        yield document, key
        yield from places(document[key])


def edited(system, choose):
    files = unzipped(original(system))
    manifest, log = json.loads(files["battle.json"]), list(map(json.loads, files["log.jsonl"].splitlines()))
    container, key = choose(list(places(choose([manifest, manifest, log]))))
    container[key] = value = choose([*ODD, GONE])
    if value is GONE:
        del container[key]
    return zipped({"battle.json": json.dumps(manifest), "log.jsonl": "\n".join(map(json.dumps, log))})


async def play_on(data, folder):
    async with Game(folder, pictures=True) as game:
        assert (result := await imported(game, data))["ok"], result.text
        for line in LATER.split("\n"):
            assert "fault" not in await game.send(line), line


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 2**16), st.binary(max_size=4), st.integers(0, 4)), min_size=1, max_size=3))
def test_damaged_bytes_are_refused_or_harmless(changes):
    data = bytearray(original("cubes"))
    for at, new, dropped in changes:
        data[at % len(data) : at % len(data) + dropped] = new
    with suppress(Refusal):
        read, whole = (replace(each := unpack(file), log=list(each.log)) for file in (bytes(data), original("cubes")))
        assert read == whole


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_edited_file_is_refused_or_plays_on(system, caplog):
    @settings(max_examples=EXAMPLES)
    @given(st.randoms(use_true_random=True))
    def check(chance):
        """Most edits are refused at once, so keep on until one is not."""
        while True:
            with suppress(Refusal):
                unpack(data := edited(system, chance.choice))
                break
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(play_on(data, Path(folder)))
        assert not [record.message for record in caplog.records if record.levelname == "ERROR"]

    check()
