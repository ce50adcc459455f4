"""/play: a battle with no GM, which always ends."""

import re

import pytest

from bot.referee.documents import BATTLE
from bot.referee.turns import auto, games
from bot.scenarios import scenarios
from bot.scenes.arcs import arcs_of
from bot.scenes.cast import Cast
from bot.scenes.shot import Shot
from rules import limits
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of

pytestmark = pytest.mark.usefixtures("hasty")

START = "@ann /play scenario:Masquerade Heist difficulty:easy"
EACH = pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: each.system)


def buttons(result):
    return next(post["buttons"] for post in reversed(result["posts"]) if "buttons" in post)


def moves(result):
    return [label for label in buttons(result) if label[0].isdigit()]


async def battle(game):
    return BATTLE.read((await game.stored()).state)


def assert_no_gm(result):
    assert not re.search(r"\bGMs?\b|(?<!no )/gm ", f"{result.text}\n{result.posted}")


@EACH
async def test_three_taps_make_a_first_move(game, scenario):
    menu = await game("@ann /play difficulty:easy")
    assert scenario.play.blurb in menu.text
    begun = await game(f"@ann !press {scenario.name}")
    assert (begun["round"], begun["waiting"], begun.pings) == (1, [scenario.play.lead], ["ann"])
    assert len(moves(begun)) >= 2
    assert [lesson in begun.posted for lesson in scenario.play.lessons[:2]] == [True, False]
    wariest = min(moves(begun), key=lambda label: ("⚠️" in label, "fastest" in label))
    moved = await game(f"@ann !press {wariest}")
    assert moved["unit"]["at"] in wariest or "Picks up" in wariest
    assert (moved["round"], moved["waiting"]) == (2, [scenario.play.lead])
    assert [lesson in moved.posted for lesson in scenario.play.lessons[:2]] == [False, True]
    assert_no_gm(moved)


@EACH
async def test_a_player_who_only_holds_loses(game, scenario, monkeypatch):
    monkeypatch.setattr(games, "choices_for", lambda *_: [])
    result = await game(f"@ann /play scenario:{scenario.name} difficulty:easy")
    while "winner" not in result:
        assert result["round"] <= scenario.play.rounds
        result = await game("@ann !press Hold")
        result = await game("@ann !press Confirm") if result.get("confirm") else result
        assert_no_gm(result)
    assert result["winner"] == "red"
    assert buttons(result) == ["Play again", "Next scenario"]
    assert (await battle(game)).status == "ended"


async def test_leaving_the_map_loses(game):
    await game("@ann /play scenario:Goblin Gate difficulty:easy")
    preview = await game("@ann /move order:exit")
    assert "lose" in preview.text
    assert_no_gm(preview)
    assert (await game("@ann !press Confirm"))["winner"] == "red"


async def test_a_queued_player_is_played_to_the_end_without_a_pause(game):
    await game(START)
    result = await game("@ann /queue order:auto")
    assert "winner" in result
    assert "paused" not in result.posted
    assert result.posted.count("**Round 2**") == 1


@pytest.mark.parametrize(
    "line",
    [
        "/hit unit:Captain damage:99",
        "/heal unit:Magpie amount:1",
        "/move order:teleport Study",
        "/plan order:to Foyer, Teleport Study",
        "/queue order:teleport Study",
        "/queue order:board Countess",
        "/unit add name:Wolf at:Foyer with:Magpie",
        "/unit edit conditions:hasted",
        "/area add shape:zone at:Study effect:hazard",
        "/ready trigger:they move",
        "/gm place unit:Magpie at:Study",
        "/gm add player:ann",
        "/battle set option:difficulty value:hard",
        "/battle pause",
        "/goal remove 1",
        "/move unit:Captain order:to Kitchen",
        "/move unit:Countess order:to Kitchen",
        "/plan unit:Captain order:auto",
        "/unit claim unit:Hound",
        "/undo",
    ],
)
async def test_the_caller_is_only_a_player_and_is_never_sent_to_a_gm(game, line):
    await game(START)
    assert_no_gm(await game.refused(f"@ann {line}", "forbidden", manages_server=True))


async def test_nothing_refused_is_offered(game):
    assert not {"Hit", "Undo", "Auto"} & {*buttons(await game(START))}
    for line in "/help", "/status", "/plan", "/aim shape:zone at:Study", "/plan order:to Ballroom", "!press Confirm":
        result = await game(f"@ann {line}")
        assert_no_gm(result)
        assert not re.search(r"\bhit\b|teleport|leave it", str([result.text, result.get("buttons")]), re.IGNORECASE)
    assert "teleport" not in str([each.value for each in await game.suggest("move", "order", "ann", order="tel")])


async def test_red_is_seen_as_by_a_player(game):
    await game("@ann /play scenario:Goblin Gate")
    units = (await game("@ann /status"))["units"]
    assert {unit["side"] for unit in units if "hp" in unit} == {"blue"}


async def test_it_never_replaces_a_battle(game):
    await game("@ann /play\n/battle new system:5e")
    await game.refused("@ann /play", "illegal")
    await game.refused("@ann !press The Masquerade Heist", "illegal")
    await game(f"!channel other\n{START}")
    await game.refused("@bob /play scenario:skyship", "illegal")
    await game.refused("/battle new system:5e", "illegal")


async def test_a_gms_party_can_still_be_carried_on_after_a_game(game):
    await game(f"""
        /battle new system:5e
        /unit add name:Osric at:B2 owner:bob
        /battle end
        {START}
        @ann /battle end
        /battle new from:last
    """)
    assert [unit.name for unit in (await battle(game)).units] == ["Osric"]


async def test_only_the_caller_or_a_manager_ends_it(game):
    await game(START)
    await game.refused("@bob !press End", "forbidden")
    await game.refused("@bob /battle end", "forbidden")
    await game("@ann !press End")
    assert (await battle(game)).status == "running"
    ended = await game("@ann !press Confirm")
    assert "winner" not in ended
    assert_no_gm(ended)
    await game("@bob !press Next scenario")
    after = await battle(game)
    assert (after.name, after.options.difficulty, after.game.host.name) == (scenarios()[0].name, "easy", "bob")
    assert (await game.send("@eve /battle end", manages_server=True))["ok"]


async def test_old_buttons_do_nothing(game):
    first = (await game(START)).posts[-1].buttons
    await game("@ann !press 1")
    again = (await game("@ann /battle end")).posts[-1].buttons[0][0]
    await game("@ann !press Play again")
    before = await battle(game)
    for button in (*(each for row in first for each in row), again):
        assert (await game.referee.press(game.caller("ann"), button.id)).refusal.code == "stale"
    assert await battle(game) == before
    await game("@ann /battle end\n/battle new system:5e\n/battle end")
    await game.refused("@ann !press Play again", "stale")


async def test_a_move_on_a_button_is_its_players_and_counts_once(game):
    await game(f"{START}\n@bob /unit claim unit:Countess")
    await game.refused("@bob !press 1", "forbidden")
    button = (await game("@eve /unit claim unit:Pot Boy")).posts[-1].buttons[0][0]
    assert not (await game.referee.press(game.caller("ann"), button.id)).refusal
    assert (await game.referee.press(game.caller("ann"), button.id)).refusal.code == "stale"


async def test_a_friend_joins_in_any_round_and_has_moves_to_tap(game):
    await game(f"{START}\n@ann !press Hold")
    await game.refused("@bob !press Claim a unit", "ambiguous")
    assert sorted((await game("@bob !press Countess"))["waiting"]) == ["Countess", "Magpie"]
    assert (await game("@ann !press 1"))["waiting"] == ["Countess"]
    assert (await game("@bob !press 1"))["round"] == 3


@pytest.mark.parametrize("silence", ["!wait 25h", "@bob /my away", "@bob /my forget\n@bob !press Confirm"])
async def test_a_friend_who_goes_quiet_does_not_stall_it(game, silence):
    await game(f"{START}\n@bob /unit claim unit:Countess\n@ann !press 1")
    assert_no_gm(await game(silence))
    status = await game("@ann /status")
    assert (status["round"], status["waiting"]) == (2, ["Magpie"])


async def test_an_abandoned_game_reminds_nobody_and_frees_its_channel(game):
    await game(START)
    assert (await game("!wait 6d")).posts == []
    assert (await game("!wait 25h")).pings == []
    await game("/battle new system:5e")


async def test_it_ends_when_its_caller_is_forgotten(game):
    left = await game(f"{START}\n@ann /my forget\n@ann !press Confirm")
    assert left.posted == "🏁 A player has left, so **The Masquerade Heist** has ended."
    assert (await battle(game)).status == "ended"
    assert '"ann"' not in (await game.stored()).state


@pytest.mark.parametrize(
    "line",
    [
        "@ann /roll dice:1d6 secret:true",
        "@ann /help topic:house rules",
        "@ann /help topic:tables",
        "@ann /battle export",
        "@bob /aspect add name:Dark on:Study",
    ],
)
async def test_no_side_command_speaks_of_a_gm(game, line):
    await game(START)
    assert "GM" not in (await game.send(line)).text


async def test_an_export_plays_on_with_a_gm(game):
    await game(f"{START}\n@ann !press 1")
    file = (await game("@ann /battle export"))["file"]
    await game(f"!channel other\n@ann /battle import file:{file}")
    assert (await game("@ann /hold unit:Magpie"))["round"] == 3
    await game("@ann /gm place unit:Magpie at:Study")


async def test_ending_one_makes_room_for_another(game):
    for number in range(limits.GAMES):
        await game(f"!channel room{number}\n{START}")
    await game("!channel more")
    await game.refused(START, "limit")
    await game(f"@bob /play\n!channel room0\n@ann /battle end\n!channel more\n{START}")


async def test_difficulty_is_the_opponents_and_leaves_the_players_allies_as_they_are(game, monkeypatch):
    levels, decide = set(), auto.decide

    def noted(view, units, stance, difficulty):
        levels.add((view.unit(units[0]).side, difficulty))
        return decide(view, units, stance, difficulty)

    monkeypatch.setattr(auto, "decide", noted)
    await game(f"{START}\n@ann /hold")
    assert levels == {("blue", "normal"), ("red", "easy")}


async def test_a_friend_may_still_pick_a_unit_after_it_has_moved(game):
    await game(START)
    await game.refused("@bob !press Claim a unit", "ambiguous")
    await game("@ann !press Hold")
    assert "Countess" in (await game("@bob !press Countess"))["waiting"]


async def test_being_away_does_not_play_out_a_game_that_keeps_nobody_waiting(game):
    await game(START)
    before = await battle(game)
    assert "auto:True" in (await game.refused("@ann /my away", "illegal")).text
    await game("!channel other\n/battle new system:5e\n/unit add name:Vex at:B2 owner:ann")
    assert "Heist" not in (await game("@ann /my away everywhere:True")).text
    await game("!channel table")
    assert await battle(game) == before
    assert "winner" in await game("@ann /my away auto:True")


@pytest.mark.parametrize("who", ["ann", "bob"])
async def test_one_of_two_who_is_away_is_told_that_auto_plays_for_them(game, who):
    away = await game(f"{START}\n@bob /unit claim unit:Countess\n@{who} /my away")
    assert "on `auto`" in away.text
    assert "on `auto`" in away.posted


async def test_inviting_says_how_friends_join(game):
    await game(START)
    assert "Claim a unit" in (await game.refused("@ann /battle invite", "forbidden")).text


async def test_no_button_of_an_earlier_battle_gives_a_gms_powers(game):
    panel = await game("@ann /battle new system:5e\n@ann /unit add name:Orc at:B2\n@ann /status\n@ann !press Set up")
    old = [*panel.reply.buttons, *(await game("@ann /status")).reply.buttons]
    old += (await game("@ann /battle begin")).posts[-1].buttons
    await game(f"@ann /battle end\n{START}")
    before = await battle(game)
    for button in (each for row in old for each in row):
        assert (await game.referee.press(game.caller("ann"), button.id)).refusal.code in ("stale", "forbidden")
    assert await battle(game) == before


@EACH
async def test_nothing_speaks_of_attacks(game, scenario):
    await game(f"@ann /play scenario:{scenario.name} difficulty:easy")
    for line in "/look", "/help topic:moving", "/plan order:auto":
        assert not re.search(r"bears? on|line of fire|`to attack|`disengage", (await game(f"@ann {line}")).text)
    now = await battle(game)
    view = view_of(now, Viewer(side="blue"))
    shot = Shot(unit=now.game.lead, course=view.system.hold(view.field, view.unit(now.game.lead).piece))
    assert arcs_of(Cast(view, shot, {})) == ()


@pytest.mark.parametrize("name", ["Goblin Gate", "Toll House"])
async def test_the_pad_has_no_key_for_a_fight(game, name):
    await game(f"@ann /play scenario:{name} difficulty:easy")
    assert not {"Disengage", "Act"} & {*(await game("@ann !press Plan"))["buttons"]}
    await game("@ann !press N\n@ann !press Confirm")


async def test_the_map_leaves_out_the_conditions_that_balance_a_scenario(game):
    await game("@ann /play scenario:The Goblin Gate")
    ogre = next(unit for unit in (await battle(game)).units if unit.name == "Ogre")
    token = Cast(view_of(await battle(game)), Shot(), {}).tokens[ogre.id]
    assert ([each.name for each in ogre.conditions], token.conditions, token.notes) == (["no reaction"], 0, ())
