import pytest
from sqlalchemy import select

from bot.referee.documents import RECORD
from bot.terminal.ids import SHARDS, person
from rules.battle.log import replay
from storage.database import Database
from storage.schema import metadata
from tests.bot.archive.fights import SECRETS, exported, imported, state
from tests.harness import Game

FORGET = "@annika /my forget\n@annika !press Confirm"
TRACES = "annika", str(person("annika").id), "rosebud", "Helsinki"


@pytest.fixture
async def game(tmp_path, database_url):
    async with Game(tmp_path, database_url) as game:
        yield game


async def traces(game):
    """Those found anywhere in the database."""
    async with Database(game.database) as database:
        kept = str([await database.read(select(table)) for table in metadata.sorted_tables])
    return [trace for trace in TRACES if trace in kept]


async def test_nothing_is_left_in_any_battle(game):
    await game(
        SECRETS
        + """
        @annika /my settings timezone:Europe/Helsinki
        @annika /move order:f1 say:rosebud
        /battle end
        /battle new system:cubes from:last keep:blue turns:simultaneous
        /unit add name:Imp at:M10 stats:speed=4 maneuver=hover
        /battle set option:deadline value:1d
        /battle begin
        !wait 25h
        @annika /plan order:f2 say:rosebud
        @annika /move order:f1 say:rosebud
        @bob /my away stand_in:annika
        """
    )
    assert (await imported(game, await exported(game)))["ok"]
    await game("@annika /my forget")
    assert await traces(game) == list(TRACES)
    assert "3 battles" in (await game("@annika !press Confirm")).text
    assert await traces(game) == []
    log = await game.store.battles.entries((await game.stored()).id)
    assert list(replay(RECORD.read(entry.document) for entry in log))[-1][1] == await state(game)


async def test_the_battle_goes_on_without_them(game):
    await game(SECRETS + "@bob /move order:f1 say:tally-ho")
    assert (await game(FORGET)).pings == ["gm"]
    assert "tally-ho" in (await game("/log")).text
    assert (await game("@cy /unit claim unit:Owl\n@cy /move order:f1"))["waiting"] == ["Imp"]
    rewound = await game("/gm rewind entry:5")
    assert (rewound["waiting"], rewound.pings) == (["Owl", "Bat"], ["bob", "cy"])
    assert await traces(game) == []


async def test_the_only_gm_may_go_too(game):
    await game(SECRETS + "/my forget\n!press Confirm")
    assert (await game("@bob /move order:f1\n@annika /move order:f1"))["round"] == 2
    await game.refused("/gm skip", "forbidden")
    assert (await game.send("@cy /gm add player:cy", manages_server=True))["ok"]
    await game("@cy /gm place unit:Imp at:A1")


async def test_someone_who_is_only_in_an_imported_log(game):
    await game(SECRETS + "@annika /move order:f1 say:rosebud\n/unit remove unit:Owl\n@bob /hold")
    await imported(game, await exported(game))
    await game("/hold\n" + FORGET)
    assert await traces(game) == []


async def test_a_post_that_is_still_waiting_loses_their_words(game):
    await game(SECRETS)
    await game.referee.run(game.caller("annika"), "move", {"order": "f1", "say": "rosebud"})
    [post] = await game.store.outbox.claim(game.clock(), SHARDS)
    await game.store.outbox.block(post, "The thread is locked.")
    await game("!channel other\n" + FORGET)
    assert await traces(game) == []
    assert "B9" in (await game("!channel table\n@bob /status")).posted


async def test_a_gm_by_role_is_forgotten_and_exported(game):
    await game(SECRETS + "/unit remove unit:Owl")
    role = {"roles": {7 << 50: "Masters"}}
    assert (await game.send("/battle set option:gm_role value:Masters", **role))["ok"]
    assert (await game.send("@annika /gm place unit:Imp at:A1", held_roles=frozenset({7 << 50}), **role))["ok"]
    assert (await imported(game, await exported(game)))["ok"]
    await game.refused("@annika /gm place unit:Imp at:A2", "forbidden")
    await game(FORGET)
    assert await traces(game) == []


async def test_a_former_player_takes_a_capital_only_where_it_begins_a_sentence(game):
    await game(f"{SECRETS}@annika /roll dice:1d6\n/unit edit unit:Bat owner:annika\n@annika /my away\n{FORGET}")
    log = (await game("/log")).text
    assert all(words in log for words in ("🎲 A former player rolls", "💤 A former player is", "by a former player"))
