"""What each release stored must open today, whole, and play on. `python -m tests.released` adds a release."""

import gzip
import hashlib
import json
from pathlib import Path

import pytest

from bot.referee.documents import RECORD
from rules.battle.log import replay
from storage.copies import transfer
from tests.bot.archive.fights import imported, state
from tests.harness import Game

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))
AS_RELEASED = {
    "1.0.0": {
        "export.zip": "4fb759b35af7781c4ed7524212bac38c4140fa5013f581d9af3f9229a4a652b9",
        "units.json": "6f4824e126b9e334ad624aa50f4099967f89734a4bdc17f9367eb8708d07a8f6",
        "wingover.db.gz": "97fd7e44737f2fc09b83449c261dea2e18b6ac796a1033f50420e98b2784a339",
    },
    "1.1.0": {
        "export.zip": "bf434add40802002c8bed5d23a389368752b45b863abd7daded0269055df3360",
        "units.json": "808c04323a99559823bfec03ed34ad389add32db21405f3849e1bb45596a7b8d",
        "wingover.db.gz": "1f442ba98b637cb5573d8c6bf113fe072c2b878a525177be9618987e904cca26",
    },
    "1.2.0": {
        "export.zip": "30fe5f8c215c165441f75aa07ec1830221ab9259b9f9ef926687e6a22dc09d0d",
        "units.json": "c61f9dba184083b171c9920e3815755c0e4a99f4705b57cf9e57645e5f959236",
        "wingover.db.gz": "6581f4e5a114fd6f4ecc402bb58c2278833ea380fffe73a49b5f7e4a1fbee7f5",
    },
}
PLAY_ON = """
@ann /status
#= {"absent": ["Lurker", "traitor"]}
/unit show unit:Imp
#= {"says": ["5/9", "dazed", "traitor"]}
/log
#= {"says": ["Onward!"]}
/hold unit:Lurker
/hold unit:Imp
#= {"round": 2, "waiting": ["Owl"], "pings": ["ann"]}
/unit show unit:Bat
#= {"unit": {"at": "F8"}}
/map round:1
"""

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def test_its_files_are_never_made_again(release):
    found = {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in release.iterdir()}
    assert found == AS_RELEASED[release.name]
    assert [folder.name for folder in RELEASES] == list(AS_RELEASED)


async def test_its_database(release, tmp_path, database_url):
    (tmp_path / "old.db").write_bytes(gzip.decompress((release / "wingover.db.gz").read_bytes()))
    await transfer(tmp_path / "old.db", database_url)
    async with Game(tmp_path, database_url, pictures=True) as game:
        first = await game("@ann /my settings")
        assert ("Helsinki" in first.text, "N10" in first.posted) == (True, True)
        assert first.posts[0].picture
        assert "ann" in (await game("!wait 13h")).pings
        assert (await game("@ann !press Confirm"))["unit"]["at"] == "B7"
        await game(PLAY_ON)
        for channel, units in json.loads((release / "units.json").read_text()).items():
            now = (await game(f"!channel {channel}\n/status"))["units"]
            assert [{key: new[key] for key in old} for old, new in zip(units, now, strict=True)] == units
            log = await game.store.battles.entries((await game.stored()).id)
            assert list(replay(RECORD.read(entry.document) for entry in log))[-1][1] == await state(game)


async def test_its_goals_and_its_game_play_on(release, tmp_path):
    if "goals" not in json.loads((release / "units.json").read_text()):
        pytest.skip("it had none")
    (tmp_path / "old.db").write_bytes(gzip.decompress((release / "wingover.db.gz").read_bytes()))
    async with Game(tmp_path, tmp_path / "old.db") as game:
        await game("!channel goals\n@ann /move order:to Pass")
        assert (await game("@ann !press Confirm"))["winner"] == "blue"
        assert (await game("!channel game\n@ann /hold"))["round"] == 3


async def test_its_export(release, drawn_game):
    game = drawn_game
    assert (await imported(game, (release / "export.zip").read_bytes())).pings == ["ann"]
    battle, id = await state(game), (await game.stored()).id
    images = {battle.background.image, *(unit.art for unit in battle.units if unit.art)}
    assert [bool(await game.store.battles.image(id, image)) for image in images] == [True, True]
    await game("@ann /move order:f3" + PLAY_ON)
