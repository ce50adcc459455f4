"""Each sentence of each scenario's briefing that says who wins, as a case."""

import pytest

from bot.scenarios import scenarios
from tests.bot.skirmish import battle_of


async def start(game, system, *places):
    """Begun, with units put at `Name: place and options`."""
    placed = (f"/gm place unit:{name} at:{at}" for name, _, at in (each.partition(": ") for each in places))
    await game("\n".join([f"/battle new scenario:{system}", *placed, "/battle begin"]))


async def end_round(game):
    """Nobody moves."""
    round = (await battle_of(game)).turns.round
    while (result := await game("/gm skip"))["round"] == round:
        pass
    return result


async def leave(game, unit, order="exit"):
    await game(f"/move unit:{unit} order:{order}")
    return await game("!press Confirm")


async def down(game):
    return [unit.name for unit in (await battle_of(game)).units if unit.down]


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: each.system)
async def test_no_briefing_asks_for_a_roll_and_every_marker_has_a_use(game, scenario):
    await game(f"/battle new scenario:{scenario.name}")
    battle = await battle_of(game)
    assert "/roll" not in scenario.briefing
    assert "/check" not in scenario.briefing
    assert {goal.side for goal in battle.goals} == {"blue", *["red"] * ("Red wins" in scenario.briefing)}
    assert {id for goal in battle.goals for id in goal.marked} == {marker.id for marker in battle.markers}


@pytest.mark.parametrize(
    ("unit", "at", "winner"),
    [
        ("Wind Thorn", "AD6", "blue"),
        ("Wind Thorn", "AD1", "blue"),
        ("Wind Thorn", "AD7", None),
        ("Wind Thorn", "AC1", None),
        ("Kestrel", "AD6", None),
    ],
)
async def test_she_exits_by_the_east_edge_north_of_row_7(game, unit, at, winner):
    await start(game, "skyship", f"{unit}: {at} altitude:2")
    assert (await leave(game, unit)).get("winner") == winner


@pytest.mark.parametrize(
    ("others", "winner"),
    [
        (["Ember: E9 altitude:4", "Tollkeeper: E11 altitude:2"], "red"),
        (["Ember: E9 altitude:4"], None),
        (["Ember: E9 altitude:5", "Tollkeeper: E11 altitude:2"], None),
        (["Ember: E8 altitude:3", "Tollkeeper: E11 altitude:3"], None),
        (["Ember: E9 altitude:4", "Tollkeeper: E11 altitude:2", "Kestrel: E8 altitude:5"], None),
        (["Ember: E9 altitude:4", "Tollkeeper: E11 altitude:2", "Kestrel: E8 altitude:6"], "red"),
        (["Ember: E9 altitude:4", "Tollkeeper: E11 altitude:2", "Kestrel: E7 altitude:4"], "red"),
    ],
)
async def test_two_blockaders_within_1_hex_and_1_level_and_no_escort_as_close(game, others, winner):
    await start(game, "skyship", "Snowmane: A18", "Wind Thorn: E10 altitude:3", *others)
    assert (await end_round(game)).get("winner") == winner


async def test_blockaders_catch_only_her(game):
    await start(game, "skyship", "Kestrel: G3 altitude:3", "Ember: G2 altitude:3", "Tollkeeper: G4 altitude:3")
    assert "winner" not in await end_round(game)
    assert await down(game) == []


@pytest.mark.parametrize(("altitude", "takes"), [(5, True), (6, False)])
async def test_the_egg_is_at_u5_altitude_5(game, altitude, takes):
    await start(game, "cubes", f"Thistle: T5 altitude:{altitude}")
    assert ("picks up **Egg**" in (await game("/move unit:Thistle order:e 1")).posted) == takes


async def test_flying_through_the_egg_does_not_take_it(game):
    await start(game, "cubes", "Thistle: T5 altitude:5")
    assert "picks up" not in (await game("/move unit:Thistle order:e 2")).posted


async def with_the_egg(game, *places):
    await start(game, "cubes", "Thistle: U5 altitude:5")
    await game("/hold unit:Thistle")
    for name, _, at in (each.partition(": ") for each in places):
        await game(f"/gm place unit:{name} at:{at}")


@pytest.mark.parametrize(
    ("unit", "at", "winner"), [("Thistle", "A9", "blue"), ("Thistle", "C1", None), ("Swift", "A9", None)]
)
async def test_it_is_carried_off_the_west_edge(game, unit, at, winner):
    await with_the_egg(game, f"{unit}: {at} altitude:3")
    await end_round(game)
    assert (await leave(game, unit)).get("winner") == winner


NEAR = "E13 altitude:3"  # a wyvern is two cubes across, and the carrier is at D13


@pytest.mark.parametrize(
    ("rounds", "winner"),
    [
        ([[f"Hookjaw: {NEAR}"]], None),
        ([[f"Hookjaw: {NEAR}"], []], "red"),
        ([[f"Hookjaw: {NEAR}"], ["Hookjaw: F13"], [f"Hookjaw: {NEAR}"]], None),
        ([[f"Hookjaw: {NEAR}"], ["Hookjaw: U14", f"Old Sting: {NEAR}"]], None),
        ([["Hookjaw: E13 altitude:5"], []], None),
        ([[f"Hookjaw: {NEAR}", "Swift: G13 altitude:3"], []], None),
        ([[f"Hookjaw: {NEAR}", "Swift: H13 altitude:3"], []], "red"),
    ],
)
async def test_a_wyvern_next_to_the_carrier_for_two_rounds_and_not_busy(game, rounds, winner):
    await with_the_egg(game, "Thistle: D13 altitude:3")
    for places in rounds:
        for name, _, at in (each.partition(": ") for each in places):
            await game(f"/gm place unit:{name} at:{at}")
        result = await end_round(game)
    assert result.get("winner") == winner


async def test_a_wyvern_neither_takes_the_egg_nor_catches_a_flier_without_it(game):
    await start(game, "cubes", "Thistle: D13 altitude:3", f"Hookjaw: {NEAR}", "Old Sting: V5 altitude:5 facing:W")
    await game("/gm skip")
    assert "picks up" not in (await game("/move unit:Old Sting order:w 1")).posted
    await end_round(game)
    assert "winner" not in await end_round(game)


@pytest.mark.parametrize(
    ("unit", "at", "winner"),
    [("Rattler", "AH7", "blue"), ("Rattler", "AH13", "blue"), ("Rattler", "A7", None), ("Longshanks", "AH7", None)],
)
async def test_rattler_exits_by_the_gate(game, unit, at, winner):
    await start(game, "vehicles", f"{unit}: {at}")
    assert (await leave(game, unit)).get("winner") == winner


@pytest.mark.parametrize(
    ("others", "winner"),
    [
        (["Hauler: E5", "Watchdog: E3"], "red"),
        (["Hauler: E5"], None),
        (["Hauler: F5", "Watchdog: E3"], None),
        (["Hauler: E5", "Watchdog: E3", "Longshanks: D6"], None),
        (["Hauler: E5", "Watchdog: E3", "Moth: E2 altitude:5"], None),
    ],
)
async def test_two_machines_next_to_rattler_and_not_to_its_escorts(game, others, winner):
    await start(game, "vehicles", "Moth: B19", "Rattler: D4", *others)
    assert (await end_round(game)).get("winner") == winner


async def test_any_two_vehicles_exit_by_the_east_edge(game):
    await start(game, "agility", "Needle: AD2", "Old Faithful: A5", "Dust Devil: AD17")
    assert "Out 1 of 2" in (await leave(game, "Needle")).posted
    assert "winner" not in await leave(game, "Old Faithful")
    assert (await leave(game, "Dust Devil"))["winner"] == "blue"


@pytest.mark.parametrize(
    ("at", "dice", "stopped"),
    [("E3", "6 6 1 1", ["Needle"]), ("E3", "1 1 6 6", []), ("E2", "6 6 1 1", [])],
)
async def test_a_vehicle_is_stopped_by_a_dogfight_within_2_hexes(game, at, dice, stopped):
    await start(game, "agility", "Needle: E5", f"Patrol: {at} altitude:2")
    await game(f"/unit edit unit:Patrol stats:band=0\n/gm skip\n!dice {dice}")
    assert "confirm" not in await game("/hold unit:Patrol")
    assert await down(game) == stopped


async def test_red_wins_by_stopping_two(game):
    await start(game, "agility", "Needle: E5", "Dust Devil: E1", "Patrol: E3")
    await game("/unit edit unit:Patrol stats:band=0\n/gm skip\n!dice 6 6 1 1 6 6 1 1")
    assert (await game("/hold unit:Patrol"))["winner"] == "red"


@pytest.mark.parametrize(
    ("unit", "at", "winner"),
    [
        ("Magpie", "Terrace > river steps 1", "blue"),
        ("Magpie", "Foyer > front drive 2", "blue"),
        ("Magpie", "Kitchen > S 2", None),
        ("Pot Boy", "Terrace > river steps 1", None),
    ],
)
async def test_the_ledger_leaves_by_the_river_steps_or_the_front_drive(game, unit, at, winner):
    await start(game, "zones", "Magpie: Study")
    await game(f"/hold unit:Magpie\n/gm place unit:{unit} at:{at}")
    await end_round(game)
    assert (await leave(game, unit)).get("winner") == winner


async def test_the_ledger_is_at_the_centre_of_the_study(game):
    await start(game, "zones", "Magpie: Study > Library 1")
    assert "picks up" not in (await game("/hold unit:Magpie")).posted


@pytest.mark.parametrize(
    ("at", "dice", "caught"),
    [("Kitchen", "3 3 2 2", ["Pot Boy"]), ("Kitchen", "3 2 2 2", []), ("Kitchen > S 1", "3 3 3 3", [])],
)
async def test_a_guard_at_range_0_catches_on_plus_2(game, at, dice, caught):
    await start(game, "zones", f"Guard: {at}")
    await game(f"/gm skip\n!dice {dice}\n/hold unit:Guard")
    assert await down(game) == caught


async def test_a_caught_thief_drops_the_ledger_and_two_lose(game):
    await start(game, "zones", "Magpie: Study", "Guard: Library", "Hound: Kitchen")
    await game("/hold unit:Magpie\n/gm place unit:Magpie at:Library\n/gm skip\n!dice 3 3 3 3 3 3 3 3")
    first = await game("/hold unit:Guard")
    assert "drops **Ledger** at Library" in first.posted
    assert "Caught 1 of 2" in first.posted
    assert "winner" not in first
    assert (await game("/hold unit:Hound"))["winner"] == "red"


@pytest.mark.parametrize("system", ["5e", "pf2e", "4e"])
@pytest.mark.parametrize(("to", "winner"), [("N6", "blue"), ("N5", None)])
async def test_on_foot_any_unit_gets_to_n6(game, system, to, winner):
    await start(game, system, "Pip: O6")
    assert (await game(f"/move unit:Pip order:to {to}")).get("winner") == winner
