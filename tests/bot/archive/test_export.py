import json
from dataclasses import replace
from zipfile import ZIP_BZIP2

import pytest

from bot.files import Upload
from bot.referee.documents import RECORD
from bot.scenarios import DEMOS, scenarios
from rules import limits
from rules.battle.log import replay
from tests.bot.archive.fights import SECRETS, exported, fight, imported, paint, state, unzipped, with_manifest, zipped
from tests.bot.skirmish import labels, press
from tests.harness import Game


async def log_of(game):
    return await game.store.battles.entries((await game.stored()).id)


@pytest.mark.parametrize("script", DEMOS, ids=lambda script: script.stem)
async def test_a_battle_comes_back_whole(game, script):
    await game(script.read_text("utf-8"))
    battle, log = await state(game), await log_of(game)
    assert (await imported(game, await exported(game)))["ok"]
    again, new_log = await state(game), await log_of(game)
    assert replace(again, turns=None, takebacks=(), paused_at=None, imported_at=None) == replace(
        battle, turns=None, takebacks=(), paused_at=None
    )
    assert (again.turns.moment, again.turns.due) == (battle.turns.moment, battle.turns.due)
    assert new_log[:-1] == log
    assert list(replay(RECORD.read(entry.document) for entry in new_log))[-1][1] == again


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda scenario: scenario.name)
async def test_each_scenario_can_be_imported(game, scenario):
    await game(f"/battle new system:{scenario.system} scenario:{scenario.name}")
    result = await imported(game, await exported(game))
    assert result["ok"], result.text


async def test_the_buttons_of_an_import_work_for_that_import_alone(game):
    await game("/battle new scenario:heist\n/battle begin")
    data = await exported(game)
    (first,) = (await imported(game, data)).posts
    await game("@ann /unit claim unit:Magpie")
    assert "Confirm" in labels(await press(game, "ann", first, "Plan"))
    await game("/gm rewind entry:2")
    assert "Countess" in labels(await press(game, "bob", first, "Claim a unit"))
    await game("/battle end")
    await imported(game, data)
    for label in ("Plan", "Claim a unit"):
        assert (await press(game, "gm", first, label)).refusal.code == "stale"


async def test_art_and_history_reach_another_bot(drawn_game, database_url):
    game = drawn_game
    paint(game.folder / "cave.png")
    paint(game.folder / "owl.png", seed=1)
    await game(fight("cubes") + "/battle background file:cave.png\n/unit edit unit:Owl image:owl.png\n/hold")
    looks = "/map focus:all\n/map round:1"
    pictures, data = [each.reply.picture.data for each in await game.run(looks)], await exported(game)
    async with Game(game.folder, database_url, pictures=True) as other:
        await other("!wait 30d")
        result = await imported(other, data, who="cy")
        assert result.pings == ["ann"]
        assert [each.reply.picture.data for each in await other.run(looks)] == pictures
        assert (await other("!wait 1h")).posts == []  # the month in the file passed no deadline
        assert (await other("@ann /hold\n@cy /hold"))["round"] == 3
        assert (await other("@cy /gm rewind entry:6"))["round"] == 1


async def test_a_player_s_export_is_the_same_with_and_without_the_secrets(tmp_path):
    secrets = """
    /unit add name:Lurker at:H3 side:green hidden:true image:lurker.png stats:speed=4 maneuver=hover
    /unit edit unit:Imp notes:a traitor
    /gm place unit:Lurker at:H4
    @bob /queue order:n 2 unit:Bat
    """

    async def play(name, between):
        (tmp_path / name).mkdir()
        paint(tmp_path / name / "lurker.png")
        async with Game(tmp_path / name) as game:
            await game(SECRETS + "@bob /move order:f1\n@annika /move order:f1")
            await game(between)
            await game("/move unit:Imp order:f1")
            return await exported(game, "annika"), await exported(game)

    plain, _ = await play("plain", "/status\n" * 3 + "@bob /queue order:n 2 unit:Bat")
    players, gms = await play("secret", secrets)
    assert unzipped(players) == unzipped(plain)
    assert b"Lurker" in unzipped(gms)["battle.json"]
    assert len(unzipped(gms)) == len(unzipped(players)) + 1


async def test_a_player_s_export_plays_on(game):
    await game(SECRETS + "/unit add name:Lurker at:H3 hidden:true stats:speed=4\n@bob /move order:f1 say:Onward!")
    result = await imported(game, await exported(game, "annika"), who="annika")
    assert result["waiting"] == ["Owl"]
    assert "Onward!" in (await game("@annika /log")).text
    assert (await game("@annika /move order:f1"))["waiting"] == ["Imp"]


async def test_what_does_not_fit_discord_is_left_out_and_named(game):
    for seed, side in enumerate([300, 300]):
        paint(game.folder / f"{seed}.png", side, seed)
    await game(fight("cubes") + "/battle background file:0.png\n/battle background file:1.png")
    data = await exported(game)
    for missing, pictures in ("no longer in use", 1), ("the background", 0), ("the log", 0):
        result = await game.send("/battle export", attachment_limit=len(data) - 1)
        assert len(result.reply.download.data) < len(data)
        data = result.reply.download.data
        assert missing in result.text
        assert len(unzipped(data)) == 2 + pictures
    await game.refused("/battle export", "limit", attachment_limit=len(data) - 1)
    assert (await imported(game, data))["ok"]
    await game.restart(pictures=True)
    assert (await game("/hold")).posts[0].picture


async def test_a_file_that_was_unpacked_saved_and_packed_again(game):
    await game(fight("cubes"))
    files = unzipped(await exported(game))
    saved = {f"The Café/{name}": b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for name, data in files.items()}
    assert (await imported(game, zipped({**saved, "__MACOSX/._battle.json": b"?"})))["ok"]


def edited(*path, to):
    def change(document):
        for key in path[:-1]:
            document = document[key]
        document[path[-1]] = to

    return lambda data: with_manifest(data, change)


def with_file(name, change):
    return lambda data: zipped({**unzipped(data), name: change(unzipped(data).get(name))})


def without_first_entry(data):
    shorter = with_file("log.jsonl", lambda log: log.partition(b"\n")[2])(data)
    return with_manifest(shorter, lambda manifest: manifest.update(entries=manifest["entries"] - 1))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"", "not a file from /battle export"),
        (lambda _: zipped({"photo.jpg": b"?"}), "not a file from /battle export"),
        (lambda data: data[:-30], "cut short"),
        (lambda data: data[:100] + bytes(8) + data[108:], "battle.json cannot be unpacked"),
        (lambda data: zipped({"battle.json": unzipped(data)["battle.json"]}), "log.jsonl is missing"),
        (lambda data: zipped(unzipped(data), ZIP_BZIP2), "other than Deflate"),
        (lambda _: zipped({"battle.json": json.dumps({"format": "wingover-battle", "version": 4})}), "newer Wingover"),
        (lambda _: zipped(dict.fromkeys(map(str, range(11_000)), b"")), "5,000 files"),
        (with_file("log.jsonl", lambda _: bytes(limits.IMPORT_BYTES)), "when unpacked"),
        (with_file("log.jsonl", lambda log: log.partition(b"\n")[0]), "1 of its 7 entries"),
        (
            with_file("log.jsonl", lambda log: log.replace(b'"width":16', b'"width":900')),
            "log entry 1, the board is 900",
        ),
        (with_file("battle.json", lambda _: b"[" * 100_000), "Invalid JSON"),
        (without_first_entry, "does not begin with a battle"),
        (lambda data: edited("art", to=["a" * 32])(with_file("art/" + "a" * 32, lambda _: b"?")(data)), "been changed"),
        (edited("entries", to=limits.IMPORT_ENTRIES + 1), "100,000 log entries"),
        (edited("battle", "units", 0, "name", to="Owl\n# Imp wins"), "line break"),
        (edited("battle", "gms", 0, "name", to="gm\n# Imp wins"), "control character"),
        (edited("battle", "system", to="chess"), "no system called"),
        (edited("battle", "status", to="won"), "battle.status"),
        (edited("battle", "units", 0, "pose", "cell", to=[16, 0]), "Owl is off the board"),
        (edited("battle", "units", 0, "stats", "speed", to="fast"), "speed"),
        (edited("battle", "units", 0, "pose", "carry", "run", to=0.5), "Owl carries"),
        (edited("battle", "units", 0, "owner", "id", to=2**63), "not a person"),
    ],
)
async def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(game, spoil, cause):
    await game(fight("cubes"))
    result = await imported(game, spoil(await exported(game)))
    assert cause in result.reply.refusal.message
    assert (result.posts, await game.stored()) == ([], None)


async def test_an_oversized_file_is_not_even_fetched(game):
    upload = Upload("big.zip", limits.IMPORT_BYTES + 1, read=None)
    reply = await game.referee.run(game.caller(), "battle import", {"file": upload})
    assert "100 MB at most" in reply.refusal.message


async def test_an_import_never_replaces_a_battle(game):
    await game(fight("cubes"))
    before = await game.stored()
    assert "already has a battle" in (await imported(game, await exported(game), "table")).text
    assert await game.stored() == before


async def test_a_player_s_export_has_nothing_that_was_hidden_during_set_up(game):
    lurker = "/unit add name:Lurker at:H3 stats:speed=4\n/gm hide unit:Lurker\n/battle begin"
    await game(SECRETS.replace("/battle begin", lurker))
    data = await exported(game, "annika")
    assert not any(b"Lurker" in member for member in unzipped(data).values())
    assert (await imported(game, data))["ok"]
