"""Gate, Yard and Hall lie in a row, above Stables, Well and Chapel."""

import re

import pytest

PLAIN = "/battle set option:zone_rules value:plain"
SECTORS = "/battle set option:zone_rules value:sectors"
MAP = "/zone grid layout:3x2 size:3 names:Gate, Yard, Hall, Stables, Well, Chapel"
UNITS = """/unit add name:Ada at:Gate owner:ann stats:speed=2
    /unit add name:Ogre at:Hall side:red attacks:club 0; rock 1
    /battle begin"""
NEW = "/battle new system:zones turns:free"
WITHIN = re.compile(r"sector|depth|wheel|centre|\bsize\b|\blane|\w > \w", re.IGNORECASE)


@pytest.fixture
async def fate(game):
    await game(f"{NEW}\n{PLAIN}\n{MAP}\n{UNITS}")
    return game


async def test_each_border_is_one_move_and_its_cost(fate):
    await fate("/zone edit zone:Gate side:Stables cost:1")
    assert dict((await fate("@ann /reach"))["reach"]) == {"Gate": 0, "Yard": 1, "Hall": 2, "Well": 2, "Stables": 2}


async def test_range_is_in_zones_whatever_the_borders_cost(fate):
    await fate("/zone edit zone:Gate side:Yard cost:5")
    apart = await fate("/range from:Ada to:Ogre")
    assert (apart["range"], "2 zones" in apart.text) == (2, True)
    await fate("/zone edit zone:Gate side:Yard closed:yes")
    assert (await fate("/range from:Ada to:Ogre"))["range"] == 4


@pytest.mark.parametrize(
    ("order", "at"),
    [
        ("Yard", "Yard"),
        ("to Ogre", "Hall"),
        ("to behind Ogre", "Hall"),
        ("south", "Stables"),
        ("cross south, cross Well", "Well"),
        ("toward Hall 1", "Yard"),
        ("to Yard > Gate 2", "Yard"),
        ("double, to Chapel", "Chapel"),
        ("to east edge", "Hall"),
    ],
)
async def test_orders(fate, order, at):
    moved = await fate(f"@ann /move order:{order}")
    assert moved["unit"]["at"] == at
    assert not WITHIN.search(moved.posted)


@pytest.mark.parametrize(
    ("order", "why"),
    [
        ("wheel north", "nowhere within"),
        ("centre", "nowhere within"),
        ("along north 1", "nowhere within"),
        ("to Yard > Hall", "Name one zone"),
        ("north", "No zone lies beyond"),
        ("cross", "Into which zone"),
        ("cross Hall", "lead only to"),
        ("to Hall, exit", "takes 1 move"),
    ],
)
async def test_refusals(fate, order, why):
    assert why in (await fate.refused(f"@ann /move order:{order}")).text


async def test_a_costly_border_takes_more_than_a_turn(fate):
    await fate("/zone edit zone:Gate side:Yard cost:3")
    unit = (await fate("@ann /move order:cross Yard"))["unit"]
    assert (unit["at"], unit["transit"]) == ("Gate", "2/4")
    assert (await fate("@ann /move order:continue"))["unit"]["at"] == "Yard"


async def test_attacks_and_shoves_count_zones(fate):
    await fate("/zone edit zone:Gate side:Yard cost:2\n/area add shape:zone at:Yard effect:difficult")
    await fate("/gm place unit:Ogre at:Yard")
    assert (await fate("/move unit:Ogre order:to attack Ada with rock"))["unit"]["at"] == "Yard"
    await fate("@ann /hit unit:Ogre push:1 zone to:Hall")
    assert (await fate("/unit show unit:Ogre"))["unit"]["at"] == "Hall"


async def test_nothing_speaks_of_places_within_a_zone(fate):
    lines = ["/status", "/reach", "/threats", "/look", "/plan", "/route to:Chapel", "/unit show", "/help"]
    lines += ["/help topic:moving", "/help topic:stats", "/plan order:fly", "/aim shape:zone at:Yard"]
    for line in lines:
        result = await fate.send(f"@ann {line}")
        assert not WITHIN.search(result.text), line
    for typed in ("", "to ", "whe", "cen", "Yard"):
        offered = await fate.suggest("move", "order", "ann", order=typed)
        assert not WITHIN.search(str(offered)), typed
    assert "wheel" not in str(await fate.suggest("battle set", "option", option="whe")).lower().replace("whet", "")


async def test_switching_in_mid_battle(game):
    await game(f"{NEW}\n{MAP}\n{UNITS}\n/gm place unit:Ada at:Gate > Yard edge\n/gm place unit:Ogre at:Hall > N edge")
    await game("@ann /move order:along north 2\n/move unit:Ogre order:wheel Yard")
    await game(PLAIN)
    units = (await game("/status"))["units"]
    assert [(each["at"], each.get("transit")) for each in units] == [("Gate", None), ("Hall", None)]
    await game(f"@ann /move order:Yard\n{SECTORS}")
    units = (await game("/status"))["units"]
    assert [(each["at"], each.get("transit")) for each in units] == [("Yard", None), ("Hall > N 3", "1/3")]


async def test_a_new_battle_offers_both_ways(game):
    offer = await game(NEW)
    assert "**Sectors**" in offer.text
    await game(f"!press Plain Fate\n{MAP}\n{UNITS}")
    assert (await game("/range from:Gate to:Hall"))["range"] == 2


async def test_under_fog_a_unit_sees_its_neighbours(fate):
    await fate("/battle set option:fog value:sight")
    assert len((await fate("@ann /status"))["units"]) == 1
    await fate("@ann /move order:Yard")
    assert len((await fate("@ann /status"))["units"]) == 2


@pytest.mark.parametrize("rules", [PLAIN, SECTORS])
async def test_done_after_a_move_does_not_say_that_it_stayed(game, rules):
    await game(f"/battle new system:zones\n{rules}\n/battle set option:end_turn value:manual\n{MAP}\n{UNITS}")
    posted = (await game("@ann /move order:toward Yard 1\n@ann /done")).posted
    assert ("ends its move" in posted, "stays" in posted) == (True, False)


@pytest.mark.parametrize(
    ("rules", "speed", "beyond"), [(PLAIN, 3, "`to Hall` (2 moves)"), (SECTORS, 4, "`to Hall` (4 moves)")]
)
async def test_reach_lists_what_lies_beyond_a_hazard_as_risky(game, rules, speed, beyond):
    await game(f"{NEW}\n{rules}\n/zone grid layout:3x1 size:1 names:Gate, Yard, Hall\n{UNITS}")
    await game(f"/unit edit unit:Ada stats:speed={speed}\n/area add shape:zone at:Yard effect:hazard")
    reach = await game("@ann /reach")
    assert beyond in reach.text.partition("Risky")[2]
    assert all(place.startswith("Gate") for place in reach["reach"])


async def test_a_difficult_zone_does_not_shorten_an_attack(game):
    await game(f"{NEW}\n{MAP}\n{UNITS}\n/gm place unit:Ada at:Yard > Hall 2\n/gm place unit:Ogre at:Hall > Yard edge")
    await game("/area add shape:zone at:Yard effect:difficult\n/area add shape:zone at:Hall effect:difficult")
    assert (await game("/move unit:Ogre order:to attack Ada with rock"))["unit"]["at"] == "Hall > Yard 3"


async def test_zones_seen_lets_an_attack_reach_past_the_next_zone(fate):
    await fate("/unit edit unit:Ogre attacks:rifle 2 zones")
    assert (await fate("/plan unit:Ogre order:to attack Ada"))["unit"]["at"] == "Yard"
    await fate("/battle set option:zones_seen value:2")
    assert (await fate("/plan unit:Ogre order:to attack Ada"))["unit"]["at"] == "Hall"
    await fate("/area add shape:zone at:Yard effect:obscuring")
    assert (await fate("/look unit:Ogre"))["sees"] == []


async def test_a_queued_crossing_follows_a_renamed_zone(game):
    await game(f"/battle new system:zones\n{PLAIN}\n{MAP}\n{UNITS}\n/queue unit:Ogre order:cross Yard")
    await game("/zone edit zone:Yard name:Court\n@ann /hold")
    assert (await game("/unit show unit:Ogre"))["unit"]["at"] == "Court"
