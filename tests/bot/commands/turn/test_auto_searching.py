"""Under fog, `auto` goes to where its side last saw an enemy, and knows no more than that."""

import pytest

from rules.geometry.cells import cell_name
from tests.bot.archive.fights import exported, imported
from tests.bot.skirmish import battle_of, replayed

# A corridor along row 1, with a way south at column K that bends east at row 9. From the corridor, K2 is the last cell
# that shows a corner.
CORRIDOR = """/battle new system:5e size:20x10 turns:sides
    /terrain kind:wall cells:A2:J10 L2:T8 L1:T1
    /unit add name:Vex at:H1 stats:speed=90 owner:ann
    /unit add name:Orc at:A1 stats:speed=15
    /battle set option:end_turn value:move
    /battle set option:fog value:{}
    /fog reveal cells:A1:K1
    /battle begin"""


async def lost(game):
    return {mark.name: cell_name(mark.pose.cell) for mark in (await battle_of(game)).fog.lost.get("red", ())}


async def round_of(game, order="hold"):
    await game(f"@ann /move order:{order}")
    return await game("/move unit:Orc order:auto")


@pytest.mark.parametrize(("fog", "hideout"), [("sight", "e 7"), ("sight", "e 3, s 1"), ("manual", "e 7")])
async def test_a_gms_unit_goes_to_the_corner_that_its_enemy_ran_round_and_stops_there(game, fog, hideout):
    await game(CORRIDOR.format(fog))
    first = await round_of(game, f"e 3, s 8, {hideout}")
    assert await lost(game) == {"Vex": "K2"}
    assert (first["unit"]["at"], "searches where it last saw an enemy" in first.text) == ("G1", True)  # with a Dash
    assert (await round_of(game))["unit"]["at"] == "K2"
    assert ((await round_of(game))["unit"]["at"], await lost(game)) == ("K2", {})
    assert await replayed(game) == await battle_of(game)


async def test_it_remembers_an_enemy_that_it_has_itself_walked_away_from(game):
    await game(CORRIDOR.format("sight") + "\n@ann /move order:e 3, s 5\n/gm place unit:Orc at:K1")
    await game("/gm place unit:Orc at:D1")
    assert await lost(game) == {"Vex": "K6"}


async def test_what_it_remembers_slides_with_the_board_and_goes_with_an_export(game):
    await game(CORRIDOR.format("sight") + "\n@ann /move order:e 3, s 8, e 5\n/battle resize size:22x10 shift:2 east")
    assert await lost(game) == {"Vex": "M2"}
    assert (await imported(game, await exported(game)))["ok"]
    assert await lost(game) == {"Vex": "M2"}


@pytest.mark.parametrize("line", ["/gm hide unit:Vex", "/unit remove unit:Vex", "/unit remove unit:Orc"])
async def test_it_forgets_one_that_is_hidden_or_gone_and_all_when_none_of_its_side_is_left(game, line):
    await game(CORRIDOR.format("sight") + "\n/unit add name:Bo at:T10 owner:bob\n@ann /move order:e 3, s 8, e 5")
    assert await lost(game) == {"Vex": "K2"}
    await game(line)
    assert await lost(game) == {}


async def test_a_players_unit_searches_too(game):
    await game(CORRIDOR.format("sight") + "\n/unit edit unit:Orc stats:speed=120\n@ann /move order:w 3")
    await game("/move unit:Orc order:e 3\n@ann /move order:hold\n/gm place unit:Orc at:J1\n@ann /status")
    await game("/move unit:Orc order:e 1, s 8, e 5")
    assert (await game("@ann /move order:auto"))["unit"]["at"] == "K2"


async def test_in_zones_it_goes_to_the_zone_and_forgets_one_that_is_removed(game):
    await game("""/battle new system:zones turns:sides
        /battle set option:zone_rules value:plain
        /zone grid layout:4x1 names:Gate, Yard, Hall, Keep
        /unit add name:Vex at:Yard stats:speed=3 owner:ann
        /unit add name:Orc at:Gate stats:speed=1 sight=1
        /battle set option:end_turn value:move
        /battle set option:fog value:sight
        /battle begin
        @ann /move order:to Hall""")
    assert (await game("/plan unit:Orc order:auto"))["unit"]["at"] == "Yard"
    await game("/zone remove zone:Yard")
    assert (await battle_of(game)).fog.lost == {}
