"""With no goals: where a fighter ends, and what it says of it."""

from dataclasses import replace

import pytest

from rules.field import Area, Column, Condition, ThinWall
from rules.opponent.orders import Stance
from rules.opponent.situation import WITS
from rules.refusal import Refusal
from tests.rules.opponent.stage import Stage
from tests.rules.systems.zone_maps import drawn

WALKS = "speed=30"


def hall(system="5e", **more):
    return Stage(system, **more).add("Brann", "blue", "F5", "speed=6" if system == "4e" else WALKS, "axe 5")


@pytest.mark.parametrize(("system", "stats", "bite"), [("5e", WALKS, 5), ("pf2e", WALKS, 5), ("4e", "speed=6", 1)])
def test_the_second_wolf_flanks_with_the_first(system, stats, bite):
    stage = hall(system, **{"flanking": "on"} if system == "5e" else {})
    stage.add("Wolf 1", "red", "G5", stats, f"bite {bite}").add("Wolf 2", "red", "F1", stats, f"bite {bite}")
    decisions = stage.play("red")
    assert (stage.at("Wolf 1"), stage.at("Wolf 2")) == ("G5", "E5")
    assert decisions["Wolf 2"].reason == "flanks Brann with Wolf 1"
    assert decisions["Wolf 2"].named == ("Brann", "Wolf 1")


def test_it_dashes_only_when_a_plain_move_would_not_get_there():
    near = hall(width=30).add("Wolf", "red", "M5", WALKS, "bite 5")
    assert "dash" not in near.play("red")["Wolf"].order
    assert near.range("Wolf", "Brann") == 5
    far = hall(width=30).add("Wolf", "red", "Z5", WALKS, "bite 5")
    assert far.play("red")["Wolf"].reason == "closes on Brann"
    assert far.range("Wolf", "Brann") == 100 - 60


def test_it_goes_round_a_wall_and_opens_a_door():
    stage = hall(width=20)
    walls = ThinWall((8.5, -0.5), (8.5, 7.5)), ThinWall((8.5, 7.5), (8.5, 8.5), door=1)
    stage.change(board=replace(stage.battle.board, thin_walls=walls)).add("Wolf", "red", "J5", WALKS, "bite 5")
    assert stage.play("red")["Wolf"].course.opened == {1}
    stage.end_round().play("red")
    assert stage.bears("Wolf", "Brann") == ["bite"]


def test_it_does_not_provoke_one_enemy_to_get_at_a_weaker():
    stage = hall().add("Mira", "blue", "K5", WALKS).add("Wolf", "red", "G5", WALKS, "bite 5")
    assert not stage.play("red")["Wolf"].course.provoked
    assert stage.bears("Wolf", "Brann")


def test_an_archer_shoots_from_beyond_a_move_and_a_blow():
    stage = hall(width=20).add("Goblin", "red", "I5", WALKS, "scimitar 5; shortbow 80")
    assert stage.play("red")["Goblin"].reason == "brings its shortbow to bear on Brann"
    assert stage.range("Goblin", "Brann") > 30 + 5


def test_an_archer_takes_cover_from_another():
    stage = Stage("5e", 24, 9).add("Vex", "blue", "A5", WALKS, "longbow 150")
    stage.change(board=replace(stage.battle.board, thin_walls=(ThinWall((17.5, 0.5), (17.5, 2.5), kind="low wall"),)))
    stage.add("Goblin", "red", "T6", WALKS, "shortbow 150")
    assert stage.play("red")["Goblin"].reason == "has a shot at Vex from cover"
    assert stage.system.vision(stage.field).sighting(stage.unit("Vex"), stage.unit("Goblin")).cover != "none"
    assert stage.bears("Goblin", "Vex")


def test_a_pack_spreads_round_its_prey_and_then_stands_its_ground():
    stage = hall()
    for number, at in enumerate(["I3", "I4", "I5", "I6", "I7"]):
        stage.add(f"Wolf {number}", "red", at, WALKS, "bite 5")
    wolves = list(stage.play("red"))
    places = [stage.at(each) for each in wolves]
    assert len(set(places)) == 5
    assert all(stage.bears(each, "Brann") for each in wolves)
    stage.end_round().play("red")
    assert [stage.at(each) for each in wolves] == places


def test_one_with_no_attacks_closes_in():
    stage = hall().add("Blob", "red", "K5", WALKS)
    stage.play("red")
    assert stage.range("Blob", "Brann") == 5


def test_one_that_is_prone_gets_up_and_one_in_a_hazard_gets_out():
    stage = Stage("5e").add("Wolf", "red", "C3", WALKS, conditions=(Condition("prone"),))
    fire = Area("1", "Fire", columns=(Column(2, 2, 0, 1),), effect="hazard")
    stage.change(board=replace(stage.battle.board, areas=(fire,)))
    assert stage.play("red")["Wolf"].reason == "gets out of a hazard"
    assert stage.at("Wolf") != "C3"
    assert not stage.unit("Wolf").conditions


def test_one_that_cannot_move_holds_and_so_does_one_with_no_enemy():
    held = hall().add("Wolf", "red", "K5", WALKS, "bite 5", conditions=(Condition("restrained"),))
    alone = Stage("5e").add("Wolf", "red", "K5", WALKS, "bite 5")
    assert [stage.play("red")["Wolf"].reason for stage in (held, alone)] == ["holds", "keeps watch"]
    assert held.at("Wolf") == alone.at("Wolf") == "K5"


def test_a_ship_turns_its_broadside_and_keeps_out_of_the_enemys():
    stage = Stage("skyship", 16, 14, ceiling=0)
    stage.add("Hulk", "blue", "H7", "drive=engine speed=1 class=D", "guns 3 port starboard", facing="N")
    stage.add("Kestrel", "red", "H12", "drive=engine speed=5 class=A", "ballistas 3 port starboard", facing="N")
    assert stage.play("red")["Kestrel"].reason == "brings its ballistas to bear on Hulk"
    assert stage.bears("Kestrel", "Hulk")
    assert not stage.bears("Hulk", "Kestrel")


def test_a_flier_that_cannot_stop_does_not_follow_its_prey_into_a_dead_end():
    stage = Stage("cubes", 20, 12, walls="L5:T5 L7:T7")
    stage.add("Mouse", "blue", "T6", "speed=1 maneuver=hover")
    stage.add("Wyvern", "red", "C6", "speed=6 maneuver=poor", "bite 1", facing="E", altitude="0")
    for _ in range(5):
        stage.play("red")
        stage.end_round()
        assert stage.system.reach(stage.field, stage.unit("Wyvern").piece, risky=False).count()


def test_a_guard_strikes_what_comes_near_and_is_not_drawn_off():
    stage = hall(width=20).add("Ogre", "red", "P5", WALKS, "club 5").marker("Gate", "M5")
    assert stage.play("red", Stance(guard="gate"))["Ogre"].reason == "guards Gate"
    assert stage.range("Ogre", "M5") <= 10
    stage.end_round().order("Brann", "e 4").play("red", Stance(guard="M5"))
    assert stage.bears("Ogre", "Brann")


def test_an_escort_keeps_by_its_ward_on_the_side_of_the_enemy():
    stage = hall(width=30).add("Queen", "red", "Y5", WALKS).add("Knight", "red", "AB8", WALKS, "sword 5")
    assert (
        stage.has_moved("red").play("red", Stance(escort="Queen"), only=["Knight"])["Knight"].reason == "guards Queen"
    )
    assert stage.range("Knight", "Queen") <= 10
    assert stage.range("Knight", "Brann") < stage.range("Queen", "Brann")


@pytest.mark.parametrize("stance", [Stance(guard="nowhere"), Stance(guard="Z99"), Stance(escort="Nobody")])
def test_a_post_or_a_ward_that_is_not_there_is_refused(stance):
    with pytest.raises(Refusal):
        hall().decide("blue", stance)


def test_in_zones_it_goes_to_the_enemys_zone():
    stage = Stage("zones", zone_rules="plain")
    stage.change(board=drawn({"Yard": ("A1:D4", 1), "Hall": ("D1:H4", 1), "Keep": ("H1:K4", 1)}).board)
    stage.add("Brann", "blue", "Keep", "speed=1").add("Orc", "red", "Yard", "speed=1", "axe 0")
    for _ in range(2):
        decision = stage.end_round().play("red")["Orc"]
    assert (stage.at("Orc"), decision.reason) == ("Keep", "engages Brann")


def test_with_no_work_to_spare_it_still_attacks_or_closes_in(monkeypatch):
    monkeypatch.setitem(WITS, "normal", WITS["normal"]._replace(work=0))
    stage = hall(width=30).add("Near", "red", "K5", WALKS, "bite 5").add("Far", "red", "Z5", WALKS, "bite 5")
    stage.play("red")
    assert (stage.range("Near", "Brann"), stage.range("Far", "Brann")) == (5, 100 - 60)


def test_a_flier_too_fast_for_reach_still_closes_in():
    stage = Stage("cubes", 120, 9).add("Hare", "blue", "DP5", "speed=1 maneuver=hover")
    stage.add("Roc", "red", "A5", "speed=100 maneuver=good", "beak 1", facing="E").play("red")
    assert stage.system.effort(stage.field, stage.unit("Roc").piece) == "too big"
    assert stage.range("Roc", "Hare") < 119 - 40


def test_a_brute_comes_straight_on_under_fire_and_throws_as_it_comes():
    stage = Stage("5e", 20, 9, walls="J8").add("Vex", "blue", "D5", WALKS, "longbow 150")
    stage.add("Ogre", "red", "O5", WALKS, "club 5; javelin 30")
    assert stage.play("red")["Ogre"].reason == "brings its javelin to bear on Vex"
    assert stage.range("Ogre", "Vex") == 55 - 30


def test_a_flier_with_too_many_endings_to_weigh_still_comes_alongside(monkeypatch):
    monkeypatch.setattr("rules.grid.foreseeing.future._MOST_ENDINGS", 3_000)
    stage = Stage("cubes", 21, 21, ceiling=20)
    stage.add("Owl", "blue", "N11", "speed=4 maneuver=hover", altitude="10")
    stage.add("Roc", "red", "K11", "speed=8 maneuver=good", facing="E", altitude="10")
    stage.play("red")
    assert stage.range("Roc", "Owl") == 1
