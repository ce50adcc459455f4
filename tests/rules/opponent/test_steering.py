"""Fliers with too many endings to weigh. Each starts at AY50 of an open sky, facing NE, with forty squares to fly.

DF110 is to its south-east, so flying straight on takes it no nearer.
"""

from dataclasses import replace

import pytest

from rules.battle.parts.goals import Catching
from rules.geometry.cells import cell_name
from rules.opponent.orders import Stance
from tests.rules.opponent.stage import Stage

FAST = "mode=fly speed=200 maneuver=average"


def sky(side=120):
    return Stage("vehicles", side, side, ceiling=1000).add("Roc", "red", "AY50", FAST, facing="NE", altitude="500")


def with_owl(stage, at="DF110", side="blue"):
    return stage.add("Owl", side, at, FAST, facing="NE", altitude="500")


def test_it_turns_for_an_enemy_on_its_beam():
    stage = with_owl(sky())
    before = stage.range("Roc", "Owl")
    assert stage.play("red")["Roc"].reason == "goes after Owl"
    assert stage.range("Roc", "Owl") < before - 100


def test_the_last_of_a_flight_turns_like_the_first():
    stage, names = with_owl(Stage("vehicles", 120, 120, ceiling=1000)), [f"Drake {number}" for number in range(10)]
    for number, name in enumerate(names):
        at = cell_name((60 + 2 * number, 50))
        stage.add(name, "red", at, "mode=fly speed=120 maneuver=average", facing="NE", altitude="500")
    before = {name: stage.range(name, "Owl") for name in names}
    stage.play("red")
    assert [name for name in names if stage.range(name, "Owl") >= before[name]] == []


def test_it_ends_on_a_marker_in_its_reach():
    stage = sky().marker("Nest", "BS50").goal("red", "reach", markers=("Nest",))
    assert stage.play("red")["Roc"].reason == "reaches Nest"
    assert stage.winner == "red"


def test_it_leaves_the_map_for_its_goal():
    stage = sky(70).marker("Home", "BR1:BR70").goal("red", "reach", markers=("Home",), exit=True)
    assert stage.play("red")["Roc"].reason == "leaves by Home"
    assert stage.winner == "red"


@pytest.mark.parametrize("for_a_goal", [True, False])
def test_it_makes_for_a_far_marker(for_a_goal):
    stage = sky().marker("Nest", "DF110")
    if for_a_goal:
        stage.goal("red", "reach", markers=("Nest",))
    before = stage.range("Roc", "DF110")
    assert stage.play("red", Stance(guard=None if for_a_goal else "Nest"))["Roc"].reason == "makes for Nest"
    assert stage.range("Roc", "DF110") < before - 100


def test_it_follows_the_one_it_escorts():
    stage = with_owl(sky(), side="red")
    before = stage.range("Roc", "Owl")
    assert stage.play("red", Stance(escort="Owl"), only=["Roc"])["Roc"].reason == "escorts Owl"
    assert stage.range("Roc", "Owl") < before - 100


def test_it_turns_away_from_a_catcher_ahead():
    stage = with_owl(sky(), "BX25").goal("blue", "catch", catching=Catching(5))
    before = stage.range("Roc", "Owl")
    assert stage.play("red")["Roc"].reason == "keeps away from Owl"
    assert stage.range("Roc", "Owl") > before


def test_it_lands_on_a_hill_that_it_must_hold():
    stage = Stage("vehicles", 60, 60, ceiling=500).add("Jet", "red", "J30", FAST, facing="E", altitude="300")
    stage.add("Man", "blue", "B58", "mode=mech speed=30").marker("Hill", "AC18:AG22")
    stage.goal("red", "hold", markers=("Hill",), rounds=2)
    for _ in range(2):
        stage.play("red")
        stage.end_round()
    assert stage.winner == "red"


def test_it_follows_whoever_carries_the_marker_that_it_guards():
    stage = with_owl(sky()).marker("Egg", "DF110", carried=True)
    stage.change(markers=tuple(replace(each, cells=(), carrier="Owl") for each in stage.battle.markers))
    before = stage.range("Roc", "Owl")
    assert stage.play("red", Stance(guard="Egg"))["Roc"].reason == "goes after Owl"
    assert stage.range("Roc", "Owl") < before - 100
