"""Playing for its side's goals, and against the others'. These walkers go six squares, or twelve with a dash."""

import pytest

from rules.battle.parts.goals import Catching
from tests.rules.opponent.stage import Stage

WALKS, SLOW, STILL = "speed=30", "speed=10", "speed=0"
BESIDE = Catching(5)
every_level = pytest.mark.parametrize("difficulty", ["easy", "normal", "hard"])


@every_level
def test_it_takes_a_win_in_one_though_that_needs_a_dash_into_danger(difficulty):
    stage = Stage("5e", 20).add("Thief", "blue", "A5", WALKS).add("Guard", "red", "N6", WALKS).marker("Gate", "M5")
    stage.goal("blue", "reach", markers=("Gate",)).goal("red", "catch", catching=BESIDE)
    assert stage.play("blue", difficulty=difficulty)["Thief"].reason == "reaches Gate"
    assert stage.winner == "blue"


def test_it_fetches_what_it_must_carry_and_leaves_the_map_only_with_that():
    stage = Stage("5e", 20).add("Thief", "blue", "A5", WALKS).marker("Home", "A1:A9").marker("Egg", "T5", carried=True)
    stage.goal("blue", "reach", markers=("Home",), carrying="Egg", exit=True)
    reasons = [stage.end_round().play("blue")["Thief"].reason for _ in range(4)]
    assert reasons == ["makes for Egg", "picks up Egg", "makes for Home", "leaves by Home"]
    assert stage.winner == "blue"


def test_an_ally_leaves_the_prize_and_the_marker_to_the_one_that_the_goal_needs():
    stage = Stage("5e", 30).add("Lead", "blue", "A5", SLOW).add("Page", "blue", "G5", WALKS)
    stage.marker("Home", "A1").marker("Egg", "F5", carried=True)
    stage.goal("blue", "reach", markers=("Home",), carrying="Egg", including=("Lead",))
    for _ in range(4):
        stage.end_round().play("blue")
    assert stage.winner == "blue"


@every_level
def test_a_runner_stops_short_of_what_a_catcher_can_reach(difficulty):
    stage = Stage("5e", 30, 3).add("Thief", "blue", "A2", WALKS).add("Guard", "red", "P2", SLOW).marker("Gate", "AD2")
    stage.goal("blue", "reach", markers=("Gate",)).goal("red", "catch", catching=BESIDE)
    stage.play("blue", difficulty=difficulty)
    assert stage.range("Thief", "Guard") > 20 + 5


def test_a_runner_with_one_chance_left_takes_it():
    stage = Stage("5e", 25, 3).add("Thief", "blue", "A2", WALKS).add("Guard", "red", "P1", SLOW).marker("Gate", "Y2")
    stage.goal("blue", "reach", markers=("Gate",)).goal("red", "catch", catching=BESIDE)
    stage.goal("red", "survive", rounds=2).play("blue")
    assert stage.range("Thief", "Y2") == 60


@every_level
def test_two_catchers_close_together_where_the_escort_keeps_neither_busy(difficulty):
    stage = Stage("5e").add("Thief", "blue", "E5", WALKS).add("Friend", "blue", "F5", WALKS)
    stage.add("Guard 1", "red", "J2", WALKS).add("Guard 2", "red", "J8", WALKS)
    stage.goal("red", "catch", units=("Thief",), catching=Catching(5, catchers=2, busy=True))
    decisions = stage.has_moved("blue").play("red", difficulty=difficulty)
    assert decisions["Guard 1"].reason == "closes on Thief with Guard 2"
    assert stage.end_round().winner == "red"


def test_a_slow_catcher_makes_for_the_pass_and_not_for_the_runner():
    stage = Stage("5e", 40, 15, walls="Y1:Y12").add("Thief", "blue", "A1", "speed=20").marker("Gate", "AN14")
    stage.add("Guard", "red", "W2", SLOW).goal("blue", "reach", markers=("Gate",)).goal("red", "catch", catching=BESIDE)
    assert stage.has_moved("blue").play("red")["Guard"].reason.startswith("heads off Thief")
    for order in ("dash, se 8", "dash, se 4, e 4", "dash, e 8"):
        if not stage.end_round().winner:
            stage.order("Thief", order).play("red")
    assert stage.end_round().winner == "red"


def test_an_escort_keeps_the_catcher_busy_wherever_it_could_come():
    stage = Stage("5e").add("Queen", "blue", "A1", STILL).add("Knight", "blue", "D5", WALKS)
    stage.add("Guard", "red", "H1", WALKS).marker("Gate", "L9").goal(
        "blue", "reach", units=("Queen",), markers=("Gate",)
    )
    stage.goal("red", "catch", units=("Queen",), catching=Catching(5, busy=True))
    assert stage.play("blue")["Knight"].reason == "keeps Guard off Queen"
    stage.play("red")
    assert not stage.end_round().winner


def test_a_catcher_stays_with_its_quarry_for_the_rounds_that_it_takes():
    stage = Stage("cubes", 20, 12, ceiling=3).add("Hare", "blue", "J6", "speed=1 maneuver=hover", altitude="1")
    stage.add("Wyvern", "red", "C6", "speed=6 maneuver=poor", facing="E", altitude="2")
    stage.goal("red", "catch", rounds=2, catching=Catching(1))
    for _ in range(2):
        stage.has_moved("blue").play("red")
        stage.end_round()
    assert stage.winner == "red"


def test_it_holds_a_marker_and_an_enemy_spoils_that_in_time():
    stage = Stage("5e").add("Brann", "blue", "A5", WALKS).marker("Hill", "E5:F5")
    stage.goal("blue", "hold", markers=("Hill",), rounds=2)
    assert stage.play("blue")["Brann"].reason == "holds Hill"
    stage.end_round().add("Orc", "red", "L1", WALKS, "bow 150").play("blue")
    assert stage.play("red")["Orc"].reason == "contests Hill"
    assert not stage.end_round().winner


def test_it_stands_on_the_marker_that_an_enemy_would_reach_next():
    stage = Stage("5e").add("Thief", "blue", "A5", WALKS).add("Orc", "red", "K1", WALKS, "axe 5").marker("Gate", "K5")
    assert stage.goal("blue", "reach", markers=("Gate",)).play("red")["Orc"].reason == "bars Thief's way to Gate"
    assert stage.at("Orc") == "K5"


def test_it_passes_a_nearer_enemy_for_the_one_that_it_must_defeat():
    stage = Stage("5e").add("Page", "blue", "H3", WALKS).add("King", "blue", "E7", WALKS)
    stage.add("Orc", "red", "J5", WALKS, "axe 5").goal("red", "defeat", units=("King",), count=None)
    assert stage.play("red")["Orc"].reason == "engages King"


def test_one_that_need_only_survive_keeps_away():
    stage = Stage("5e", 30, 20).add("Hare", "blue", "J10", WALKS).add("Hound", "red", "C10", "speed=15")
    stage.goal("blue", "survive", rounds=4).goal("red", "catch", catching=BESIDE)
    for _ in range(4):
        stage.play("blue")
        stage.play("red")
        stage.end_round()
    assert stage.winner == "blue"


def test_a_runner_goes_the_long_way_round_an_enemy_in_the_doorway():
    stage = Stage("5e", 12, 20, walls="F1:F2 F4:F19").add("Thief", "blue", "C3", WALKS).add("Orc", "red", "F3", STILL)
    stage.marker("Gate", "J3").goal("blue", "reach", markers=("Gate",))
    assert stage.play("blue")["Thief"].reason == "makes for Gate by a way round"
    for _ in range(2):
        stage.end_round().play("blue")
    assert stage.winner == "blue"


@pytest.mark.parametrize(("difficulty", "caught"), [("easy", True), ("normal", False)])
def test_only_an_easy_runner_overlooks_a_fast_catcher_behind_a_slow_one(difficulty, caught):
    stage = Stage("5e", 30, 3).add("Thief", "blue", "A2", WALKS).marker("Gate", "AD2")
    stage.add("Statue", "red", "E1", STILL).add("Hound", "red", "T2", "speed=20")
    stage.goal("blue", "reach", markers=("Gate",)).goal("red", "catch", catching=BESIDE).play(
        "blue", difficulty=difficulty
    )
    stage.play("red")
    assert (stage.end_round().winner == "red") == caught


def test_a_catcher_on_foot_that_cannot_catch_alone_stands_in_the_runners_way():
    stage = Stage("5e", 30).add("Thief", "blue", "C5", SLOW).add("Guard", "red", "H1", WALKS).marker("Gate", "AD5")
    stage.goal("blue", "reach", markers=("Gate",)).goal("red", "catch", catching=Catching(5, catchers=2))
    assert stage.has_moved("blue").play("red")["Guard"].reason == "stands in Thief's way"
    assert stage.at("Guard") in ("D4", "D5", "D6")


def test_one_that_stays_put_is_not_said_to_move():
    stage = Stage("5e", 20, 3, walls="A1:T1 A3:T3").add("Thief", "blue", "A2", WALKS).marker("Gate", "T2")
    stage.add("Guard", "red", "M2", "speed=0").goal("blue", "reach", markers=("Gate",))
    stage.goal("red", "catch", catching=BESIDE)
    assert stage.has_moved("blue").play("red")["Guard"].reason == "lies in wait for Thief"
    stage.end_round().order("Thief", "dash, e 11")
    assert stage.play("red")["Guard"].reason == "stays close to Thief"
