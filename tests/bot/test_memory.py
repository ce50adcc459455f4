"""What keeps the largest jobs small. benchmarks/memory.py measures them."""

import asyncio
import json
import pickle
from io import BytesIO
from unittest.mock import Mock

import pytest
import pyvips
from PIL import Image

from bot.files import Upload
from bot.referee.words.reach_words import ReachJson
from bot.terminal.output import json_pieces
from renders.files.art import read_background
from rules import limits
from rules.reaches import Combined, Listed
from rules.refusal import Refusal
from storage.packed import PackedLog
from storage.records import NewEntry
from tests.storage.changes import start


def row(altitudes):
    return Listed({(x, 0): {"N": altitudes, "S": altitudes} for x in range(3)})


def test_the_cells_of_a_groups_reach_share_their_altitudes():
    cells = Combined((row([1, 2]), row([2, 3]))).cells()
    assert {id(each) for ways in cells.values() for each in ways.values()} == {id(cells[0, 0]["N"])}
    assert list(cells[0, 0]["N"]) == [1, 2, 3]


def test_json_comes_a_cell_at_a_time_and_is_the_same_text():
    result = {"ok": True, "text": "é", "threats": {"Roc": ReachJson(row((4, 5)), None), "Owl": {}}, "posts": [{"a": 1}]}
    pieces = list(json_pieces(result))
    assert "".join(pieces) == json.dumps(result, default=dict)
    assert pieces.count('{"N": [4, 5], "S": [4, 5]}') == 3


async def test_a_log_of_many_batches_is_saved_and_read_whole(store):
    documents = [f"🎲{number}" * 1000 for number in range(450)]
    past = PackedLog(NewEntry(1, each) for each in documents)
    battle = await store.commit(start(past=past, entries=[NewEntry(2, "now")]))
    log = await store.battles.log(battle.id, battle.entries)
    assert [(entry.number, entry.document) for entry in log] == list(enumerate([*documents, "now"], 1))
    assert len(await store.battles.log(battle.id, 201)) == 201


def saved(format, **options):
    file = BytesIO()
    Image.new("RGB", (100, 100), "green").save(file, format, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (saved("JPEG", progressive=True), "progressive JPEG"),
        (pyvips.Image.black(100, 100, bands=3).pngsave_buffer(interlace=True), "interlaced PNG"),
        (saved("WEBP", lossless=True, exif=b"odd"), "lossless WebP"),
        (saved("GIF"), "GIF"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_picture_that_must_be_held_whole_is_refused_by_its_kind(monkeypatch, data, kind):
    assert read_background(data).width == 100
    monkeypatch.setattr(limits, "DECODED_BYTES", 100 * 100)
    with pytest.raises(Refusal, match=f"{kind}.*100 × 100"):
        read_background(data)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_picture_that_shrinks_as_it_is_read_has_no_such_limit(monkeypatch, format):
    monkeypatch.setattr(limits, "DECODED_BYTES", 1)
    assert read_background(saved(format)).width == 100


async def test_an_upload_is_not_fetched_until_the_one_before_it_has_been_read(game):
    data, steps, uploads = saved("PNG"), [], []

    async def fetch():
        steps.append("asked")
        await asyncio.sleep(0.05)
        steps.append("fetched")
        return data

    for name in "ann", "bob":
        await game(f"!channel {name}\n@{name} /battle new system:5e")
        values = {"file": Upload("map.png", len(data), fetch)}
        uploads.append(game.referee.run(game.caller(name), "battle background", values))
    assert not any(reply.refusal for reply in await asyncio.gather(*uploads))
    assert steps == ["asked", "fetched"] * 2


@pytest.mark.parametrize(("side", "stops"), [(100, 0), (3_000, 1)])
async def test_idle_processes_stop_only_for_a_picture_that_needs_their_memory(game, side, stops):
    await game.restart(pools=[pool := Mock()])
    Image.new("P", (side, side)).save(game.folder / "map.gif")  # 4 bytes a pixel, so 0.04 and 36 MB
    await game("/battle new system:5e\n/battle background file:map.gif")
    assert pool.make_room.call_count == stops


async def test_a_side_view_of_more_levels_than_pixels_is_drawn(drawn_game):
    reach = await drawn_game("""
        /battle new system:cubes size:9x9 ceiling:2000
        /unit add name:Roc at:E5 altitude:1000 stats:speed=60 maneuver=hover
        /unit add name:Owl at:E6 altitude:10 side:red stats:speed=6 maneuver=hover
        /reach unit:Roc side_view:True
    """)
    assert reach.reply.picture.name == "map.png"


async def test_no_search_makes_a_worker_import_the_commands_or_the_database(game):
    calls = []

    async def in_worker(call):
        calls.append(pickle.dumps(call))
        return call()

    await game.restart(workers=in_worker, pictures=True)
    await game("""
        /battle new system:vehicles size:40x40 turns:free
        /unit add name:Roc at:T20 altitude:100 stats:mode=fly speed=80 maneuver=good attacks:claw 5
        /unit add name:Owl at:T10 altitude:100 side:red preset:biplane
        /battle begin
        /reach unit:Roc target:Owl details:True
        /threats unit:Roc
        /route unit:Roc to:A1
        /look unit:Roc
        /range from:Roc to:Owl
        /plan unit:Roc order:auto
        /move unit:Roc order:to T15
        /replay
    """)
    assert len(calls) > 15
    assert not [call for call in calls if b"bot.commands" in call or b"storage.store" in call]
