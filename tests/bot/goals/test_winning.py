"""Each kind of goal, in each turn mode, and taking a win back."""

import pytest

from tests.bot.archive.fights import exported, imported, with_manifest
from tests.bot.skirmish import ARENAS, HOVER, battle_of, begun, labels, replayed, setup
from tests.harness import Game

GATE = "/marker add name:Gate at:B8:D8"
REACH = f"{GATE}\n/goal add side:blue kind:reach marker:Gate"
CATCH = "/gm place unit:Imp at:B12\n/goal add side:red kind:catch"
EGG = "/marker add name:Egg at:B9 carried:true"
MODES = ["sides", "initiative", "popcorn", "simultaneous", "free"]


async def play_round(game, **orders):
    """Each unit holds, unless it has an order. Gives the last result."""
    left = ["Owl", "Bat", "Imp"]
    while ready := [name for name in (await game("/status"))["waiting"] if name in left]:
        left.remove(name := ready[0])
        result = await game(f"/move unit:{name} order:{orders[name]}" if name in orders else f"/hold unit:{name}")
    return result


@pytest.mark.parametrize("turns", MODES)
@pytest.mark.parametrize(
    ("goal", "orders", "rounds", "winner"),
    [
        (REACH, {"Owl": "to Gate"}, 1, "blue"),
        (f"{GATE}\n/goal add side:blue kind:hold marker:Gate rounds:2", {"Owl": "to Gate"}, 2, "blue"),
        (f"{CATCH} range:2 units:Owl rounds:2", {}, 2, "red"),
        ("/goal add side:red kind:survive rounds:3", {}, 3, "red"),
    ],
    ids=["reach", "hold", "catch", "survive"],
)
async def test_each_kind_in_each_turn_mode(game, turns, goal, orders, rounds, winner):
    await game(begun(turns, goal))
    results = [await play_round(game, **orders if number == 0 else {}) for number in range(rounds)]
    assert [each.get("winner") for each in results] == [None] * (rounds - 1) + [winner]
    assert (await battle_of(game)).victory.round == rounds
    assert await replayed(game) == await battle_of(game)


@pytest.mark.parametrize("arena", ARENAS, ids=lambda each: each.system)
async def test_a_marker_is_picked_up_and_its_carrier_caught_in_each_system(game, arena):
    await game("\n".join(arena.setup("sides")))
    await game("/marker add name:Egg at:Owl\n/marker add name:Egg at:Owl carried:true")
    await game("/goal add side:red kind:catch marker:Egg range:100\n/battle begin\n/gm skip")
    result = await game("/gm skip")
    assert result["winner"] == "red"
    assert "**Owl** drops **Egg**" in result.posted


async def test_the_winning_post_has_the_replay_and_the_battle_goes_on_until_end(tmp_path):
    async with Game(tmp_path, pictures=True) as game:
        await game(begun("sides", REACH))
        won = await game("@ann /move order:to Gate")
        assert "**blue** wins in round 1" in won.posts[0].text
        assert (won.posts[-1].picture.name.split(".")[0], labels(won.posts[-1])) == ("replay", ["End"])
        assert (await game("@bob /hold"))["winner"] == "blue"
        await game.refused("@ann !press End", "forbidden")
        await game("!press End")
        assert (await battle_of(game)).status == "ended"


async def test_two_sides_at_once_is_a_draw(game):
    await game(begun("simultaneous", REACH, "/marker add name:Den at:P8\n/goal add side:red kind:reach marker:Den"))
    result = await play_round(game, Owl="to Gate", Imp="to Den")
    assert result["winner"] == "draw"
    assert "**blue** and **red** draw in round 1" in result.posted


async def test_the_count_must_include_the_unit_named(game):
    await game(begun("sides", f"/unit add name:Jay at:C10 side:blue {HOVER}", f"{REACH} count:2 including:Jay"))
    await game("@ann /move order:to Gate")
    assert "Jay still to come" in (two := await game("@bob /move order:to Gate")).posted
    assert "winner" not in two
    assert (await game("/move unit:Jay order:to Gate"))["winner"] == "blue"


async def test_an_enemy_at_the_marker_starts_the_hold_afresh(game):
    await game(begun("sides", GATE, "/goal add side:blue kind:hold marker:Gate rounds:2"))
    assert "Held Gate 1 of 2" in (await play_round(game, Owl="to Gate")).posted
    await game("/gm place unit:Imp at:D8")
    assert "Held Gate 0 of 2" in (await play_round(game)).posted


async def test_a_thin_wall_keeps_a_catcher_off(game):
    await game(begun("sides", "/wall add line:A11 F11", "/gm place unit:Imp at:B11\n/goal add side:red kind:catch"))
    assert "winner" not in await play_round(game)


@pytest.mark.parametrize("fall", ["/unit edit unit:Imp down:true", "/unit remove unit:Imp", "/hit unit:Imp damage:9"])
async def test_defeat_and_its_undoing(game, fall):
    await game(begun("sides", "/unit edit unit:Imp hp:5", "/goal add side:blue kind:defeat units:red"))
    assert (await game(fall))["winner"] == "blue"
    assert "winner" not in (undone := await game("/undo"))
    assert "The win is taken back" in undone.posted


async def test_getting_away_is_no_defeat(game):
    goals = "/goal add side:blue kind:reach marker:Pass exit:true count:2\n/goal add side:red kind:defeat units:Owl"
    await game(begun("sides", "/marker add name:Pass at:west edge", goals))
    assert "winner" not in await game("@ann /move order:to Pass\n@ann !press Confirm")


@pytest.mark.parametrize("turns", ["sides", "free"])
async def test_undo_takes_back_an_arrival_and_what_was_picked_up(game, turns):
    await game(
        begun(turns, EGG, "/marker add name:Nest at:B9\n/goal add side:blue kind:reach marker:Nest carrying:Egg")
    )
    before = await battle_of(game)
    assert (await game("@ann /move order:to Egg"))["winner"] == "blue"
    assert "winner" not in await game("@ann /undo")
    after = await battle_of(game)
    assert (after.markers, after.goals) == (before.markers, before.goals)
    await game.refused("!press End", "stale")


@pytest.mark.parametrize("turns", ["sides", "free"])
async def test_undo_takes_back_the_end_of_the_round(game, turns):
    await game(begun(turns, "/marker add name:Egg at:Owl carried:true", f"{CATCH} units:Owl"))
    before = await battle_of(game)
    assert (await play_round(game, Imp="n 1"))["winner"] == "red"
    assert "winner" not in await game("/undo")
    after = await battle_of(game)
    assert (after.markers, after.goals, after.units[0].down) == (before.markers, before.goals, False)
    assert "winner" not in await game("/hold unit:Imp")


async def test_the_rider_of_a_caught_mount_is_set_down_until_that_is_undone(game):
    await game(begun("sides", "/unit add name:Elf at:A10 side:blue stats:land=6/good", f"{CATCH} units:Owl busy:any"))
    await game("/move unit:Elf order:board Owl\n@ann /move order:up 1\n@bob /hold")
    assert "**Elf** has lost its mount, and is at B10, facing" in (await game("/move unit:Imp order:n 1")).posted
    await game("/undo")
    owl, *_, elf = (await battle_of(game)).units
    assert (elf.riding, elf.pose.altitude) == (owl.id, 1)


async def test_a_round_that_is_played_again_counts_once(game):
    await game(begun("sides", GATE, "/goal add side:blue kind:hold marker:Gate rounds:2"))
    await play_round(game, Owl="to Gate")
    assert "Held Gate 1 of 2" in (await game("/undo\n/hold unit:Imp")).posted


async def test_with_no_turns_a_second_move_ends_the_round_first(game):
    await game(begun("free", f"{CATCH} units:Owl"))
    await game("@ann /move order:s 1")
    assert "**Owl** would be caught by **Imp**" in (await game("@ann /plan order:n 4")).text
    result = await game("@ann /move order:n 4")
    assert (result["winner"], result["unit"]["at"]) == ("red", "B11")


async def test_rewind_takes_a_win_back_and_so_does_removing_its_goal(game):
    await game(begun("sides", REACH))
    entry = (await game.stored()).entries
    await game("@ann /move order:to Gate")
    assert "winner" not in await game(f"/gm rewind entry:{entry}")
    await game("@ann /move order:to Gate")
    assert "winner" not in await game("/goal remove goal:1")


async def test_a_catch_roll_needs_no_confirm_and_is_rolled_once_and_for_all(game):
    await game(begun("sides", f"{CATCH} roll:1d6 needs:6", "/goal add side:red kind:catch units:Owl roll:1d6 needs:6"))
    await game("/gm skip")
    plan = await game("/plan unit:Imp order:n 1")
    assert (plan["safe"], plan.text.count("would roll to catch **Owl**: 6 or more on 1d6")) == (True, 1)
    moved = await game("!dice 5 6\n/move unit:Imp order:n 1")
    assert "slips away" in moved.posted
    assert "winner" not in moved
    await game.refused("/undo", "forbidden")


async def test_previews_say_who_would_win_or_be_caught(game):
    await game(begun("sides", REACH, f"{CATCH} units:Owl"))
    assert "With this move **blue** would win" in (await game("@ann /plan order:to Gate")).text
    assert "If the round ended so, **Owl** would be caught by **Imp**" in (await game("@ann /plan order:s 1")).text
    assert "caught" not in (await game("@ann /plan order:n 1")).text
    assert "would win" in (await game("@ann /plan\n@ann !press 🚩 To Gate")).text


async def test_a_caught_unit_that_is_brought_back_no_longer_counts(game):
    await game(begun("sides", f"{CATCH} count:2"))
    assert "Caught 1 of 2" in (await play_round(game, Imp="n 1")).posted
    assert "Caught 0 of 2" in (await game("/unit edit unit:Owl down:false\n/goal list")).text


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("side:green kind:survive rounds:3", "no side called"),
        ("side:blue kind:reach marker:Tower", "no marker called"),
        ("side:blue kind:reach", "needs a marker"),
        ("side:blue kind:reach marker:Gate count:3", "takes 3 units, and it has 2"),
        ("side:blue kind:reach marker:Gate units:Imp", "Imp is not on the blue side"),
        ("side:blue kind:reach marker:Gate units:Owl including:Bat", "Bat is not one of its units"),
        ("side:blue kind:reach marker:Gate exit:true", "Gate is no way off the map"),
        ("side:blue kind:reach marker:Egg carrying:Gate", "Gate is not a marker that can be carried"),
        ("side:blue kind:reach marker:Gate range:2", "has no range"),
        ("side:red kind:catch count:3", "takes 3 units, and it has 2"),
        ("side:red kind:catch count:0", "count"),
        ("side:red kind:catch units:red", "Imp is on the red side"),
        ("side:red kind:catch catchers:2", "takes 2 catchers, and it has 1"),
        ("side:red kind:catch by:Owl", "no catcher"),
        ("side:red kind:catch roll:4dF needs:5", "4 at most"),
        ("side:red kind:catch roll:4dF", "must come to"),
        ("side:red kind:catch roll:4dF needs:2 rounds:2", "takes no rounds"),
        ("side:red kind:catch range:near", "whole number"),
        ("side:red kind:survive", "which round"),
    ],
)
async def test_a_goal_that_cannot_be_met_is_refused_with_the_reason(game, options, reason):
    await game(setup("sides", GATE, EGG))
    assert reason in (await game.refused(f"/goal add {options}")).text


@pytest.mark.parametrize("roll", ["task", "trip"])
async def test_only_an_opposed_check_makes_a_catch(game, roll):
    await game("/battle new scenario:agility")
    await game.refused(f"/goal add side:blue kind:catch roll:{roll}")


async def test_a_range_in_feet_is_never_taken_for_squares(game):
    await game("/battle new scenario:5e")
    assert "steps of 5" in (await game.refused("/goal add side:red kind:catch range:2")).text
    assert "within 10 ft" in (await game("/goal add side:red kind:catch range:2 squares")).text


async def test_goals_follow_their_units(game):
    await game(begun("sides", f"{REACH} units:Owl", f"{CATCH} count:2"))
    assert "wins if Hoot ends" in (await game("/unit edit unit:Owl name:Hoot\n/goal list")).text
    removed = (await game("/unit remove unit:Hoot")).text
    assert "This goal has gone with a unit that it needed" in removed
    assert "can no longer be met: it takes 2 units, and it has 1" in removed
    assert "wins if Hoot ends" in (await game("/undo\n/goal list")).text


async def test_goals_are_told_as_the_battle_begins_and_stay_behind_when_it_ends(game):
    assert "**blue** wins if any of its units ends a move at Gate." in (await game(begun("sides", REACH))).posted
    await game("/battle end\n/battle new from:last")
    assert ((battle := await battle_of(game)).goals, battle.markers) == ((), ())


@pytest.mark.parametrize("who", ["gm", "ann"])
async def test_an_export_plays_on_to_the_win(game, who):
    await game(begun("sides", EGG, f"{CATCH} marker:Egg range:3 rounds:2"))
    await play_round(game, Owl="to Egg")
    assert (await imported(game, await exported(game, who)))["ok"]
    assert (await play_round(game))["winner"] == "red"


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("markers", {"cells": [[99, 0]]}),
        ("markers", {"cells": [], "carried": True, "carrier": "nobody"}),
        ("markers", {"name": "a\nb"}),
        ("goals", {"markers": ["none"]}),
        ("goals", {"count": 0}),
        ("goals", {"catching": {"roll": "fish"}}),
        ("goals", {"catching": {"check": "dogfight"}}),
    ],
)
async def test_an_unsound_export_is_refused(game, part, change):
    await game(begun("sides", REACH))
    data = with_manifest(await exported(game), lambda manifest: manifest["battle"][part][0].update(change))
    assert "damaged" in (await imported(game, data)).text
