"""Laying markers, going to them, and what others may know of them."""

import pytest

from tests.bot.archive.fights import exported, imported, unzipped
from tests.bot.skirmish import HOVER, battle_of, begun, option, setup

GATE = "/marker add name:Gate at:B7"
PASS = "/marker add name:Pass at:north edge B-D\n/goal add side:blue kind:reach units:Owl marker:Pass exit:true"
YARD = """/battle new system:zones size:30x10
/zone add name:Yard corners:A1:G7 size:1
/zone add name:Hall corners:G1:M7 size:1
/unit add name:Ada at:Yard owner:ann stats:speed=3
/unit add name:Imp at:Hall"""


@pytest.mark.parametrize(
    ("at", "place"),
    [
        ("b2:c3, F7", "B2:C3 and F7"),
        ("the Eastern edge", "T1:T20"),
        ("east edge rows 6–1", "T1:T6"),
        ("south edge C to F", "C20:F20"),
        ("west edge 4", "A4"),
        ("Imp", "P10"),
        ("E5 altitude:3", "E5, altitude 3"),
    ],
)
async def test_where_a_marker_goes(game, at, place):
    assert f"**Gate** is at {place}." in (await game(setup("sides", f"/marker add name:Gate at:{at}"))).text


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ("name:Gate at:A1", "A1 is inside a wall"),
        ("name:Gate at:A2 altitude:2", "solid below altitude 3"),
        ("name:Gate at:E5 altitude:21", "above the ceiling"),
        ("name:Gate at:Z5", "off the board"),
        ("name:Gate at:east edge C-F", "no part of that edge"),
        ("name:owl at:E5", "a unit called"),
        ("name:Z99 at:E5", "a place already"),
        ("name:east edge at:E5", "a place already"),
    ],
)
async def test_a_marker_that_could_not_be_reached_or_named_is_refused(game, options, reason):
    await game(setup("sides", "/terrain kind:wall cells:A1", "/terrain kind:wall cells:A2 height:3"))
    assert reason in (await game.refused(f"/marker add {options}")).text


@pytest.mark.parametrize("order", ["to Gate", "TO the gate", "to “Gate”", "to marker ga", "to gate facing e"])
async def test_its_whole_name_wins_over_the_start_of_a_units(game, order):
    await game(begun("sides", GATE, f"/unit add name:Gate Guard at:F10 {HOVER}"))
    assert (await game(f"@ann /plan order:{order}"))["unit"]["at"] == "B7"
    assert (await game("@bob /plan order:to gate gu"))["unit"]["at"] == "E10"
    await game.refused("@ann /plan order:to ga", "ambiguous")


async def test_no_unit_or_zone_takes_a_markers_name(game):
    await game(f"{YARD}\n/marker add name:Well at:Hall")
    for line in ("/unit edit unit:Ada name:well", "/zone edit zone:Yard name:Well", "/marker add name:Yard at:Hall"):
        await game.refused(line, "ambiguous")


async def test_it_is_a_place_wherever_one_is(game):
    await game(begun("sides", "/marker add name:Perch at:B4:F4 altitude:7"))
    assert (await game("/range from:Bat to:Perch"))["range"] == 7
    assert (await game("/route unit:Bat to:Perch"))["unit"]["altitude"] == 7
    assert (await game("/gm place unit:Imp at:Perch"))["unit"]["altitude"] == 7
    assert "to Perch" in [each.value for each in await game.suggest("move", "order", "ann", order="to p")]
    assert "Perch" in [each.value for each in await game.suggest("route", "to", "ann", to="")]


async def test_one_that_is_carried_stands_for_its_carrier(game):
    await game(begun("sides", "/gm place unit:Imp at:B6", "/marker add name:Egg at:Imp carried:true"))
    assert (await game("@ann /plan order:to Egg"))["unit"]["at"] == "B7"
    assert (await game("/range from:Owl to:Egg"))["range"] == 4


async def test_only_the_unit_whose_goal_it_is_leaves_by_it(game):
    await game(begun("sides", PASS, "/gm place unit:Owl at:B3", "/gm place unit:Bat at:D3"))
    assert (await game("@ann /plan order:to Pass"))["order"] == "n 2, exit"
    assert (await game("@ann /plan order:to Pass, exit"))["order"] == "n 2, exit"
    assert (await game("@bob /plan order:to Pass"))["order"] == "n 2"
    assert "end the order with `exit`" in (await game("@ann /plan order:n 2")).text
    assert "would meet no goal" in (await game("@ann /plan order:w 1, exit")).text


async def test_a_queued_destination_goes_on_to_the_win(game):
    await game(begun("sides", PASS))
    await game("@ann /queue order:to Pass")  # 9 cubes, at 4 a round
    results = [await game("@bob /hold\n/hold") for _ in range(2)]
    assert [each.get("winner") for each in results] == [None, "blue"]


@pytest.mark.parametrize("rules", ["sectors", "plain"])
async def test_in_zones_a_side_is_a_way_out(game, rules):
    await game(f"{YARD}\n{option('zone_rules', rules)}\n/marker add name:Door at:Hall > E")
    await game("/goal add side:blue kind:reach marker:Door exit:true\n/zone edit zone:Hall name:Court\n/battle begin")
    assert (await game("@ann /route to:Door"))["route"][-1].endswith("exit")
    assert (await game("@ann /move order:to Door\n@ann !press Confirm"))["winner"] == "blue"


async def test_the_pad_goes_to_a_marker_or_toward_it(game):
    await game(begun("sides", PASS))
    assert (await game("@ann /plan\n@ann !press 🚩 Toward Pass"))["unit"]["at"] == "B6"
    await game(f"!channel zones\n{YARD}\n/marker add name:Well at:Hall\n/battle begin")
    assert (await game("@ann /plan\n@ann !press Go to…\n@ann !press 🚩 Well"))["unit"]["at"] == "Hall"


async def test_markers_go_with_the_board(game):
    await game(begun("sides", GATE, PASS))
    resized = await game("/battle resize size:24x24 shift:2 east, 1 south")
    assert "can no longer be met: Pass is no way off the map" in resized.text
    assert "**Gate** is at D8." in (await game("/goal list")).text
    assert "Move it first" in (await game.refused("/terrain kind:wall cells:D8")).text
    assert "Pass would be off the board" in (await game.refused("/battle resize size:24x24 shift:4 north")).text
    assert "needed by goal 1" in (await game.refused("/marker remove name:Pass")).text
    assert "is now at A1:X1" in (await game("/marker add name:pass at:north edge")).text
    assert [marker.name for marker in (await game("/marker remove name:gate") and await battle_of(game)).markers] == [
        "pass"
    ]


async def test_a_zone_with_a_marker_in_it_is_not_removed(game):
    await game(f"{YARD}\n/unit remove unit:Imp\n/marker add name:Well at:Hall")
    assert "Well would be left outside every zone" in (await game.refused("/zone remove zone:Hall")).text


async def test_a_carrier_that_goes_down_drops_it_until_that_is_undone(game):
    await game(begun("sides", "/unit edit unit:Imp hp:5", "/marker add name:Egg at:Imp carried:true"))
    assert "**Imp** drops **Egg** at P10" in (await game("@ann /hit unit:Imp damage:5")).posted
    assert "**Egg** is carried by Imp" in (await game("@ann /undo\n/goal list")).text


LURKER = f"/unit add name:Lurker at:B11 hidden:true {HOVER}"


async def test_a_hidden_unit_changes_nothing_that_others_see(game):
    goals = "/marker add name:Ring at:B10:B11\n/goal add side:blue kind:hold marker:Ring rounds:3"
    goals += "\n/goal add side:blue kind:catch\n/goal add side:blue kind:defeat"
    seen = []
    for channel, more in enumerate([[], [LURKER, "/goal add side:blue kind:catch units:Lurker"]]):
        await game(f"!channel {channel}\n{begun('sides', goals, *more)}")
        results = await game.run("@ann /plan order:stay\n@ann /hold\n@bob /hold\n/hold unit:Imp\n@ann /goal list")
        seen.append([(each.posted, number != 3 and each.text) for number, each in enumerate(results)])
    assert seen[0] == seen[1]


async def test_a_hidden_unit_puts_off_a_defeat_only_if_it_is_named(game):
    await game(begun("sides", LURKER, "/goal add side:blue kind:defeat units:Imp, Lurker"))
    assert "winner" not in await game("/unit edit unit:Imp down:true")
    await game("/undo\n/goal add side:blue kind:defeat units:red")
    assert (await game("/unit edit unit:Imp down:true"))["winner"] == "blue"


async def test_under_fog_a_hold_in_the_dark_is_not_told(game):
    await game(setup("sides", option("fog", "sight"), "/terrain kind:wall cells:H1:H20", "/marker add name:Den at:P10"))
    await game(f"/unit add name:Rat at:B3 {HOVER}\n/goal add side:red kind:hold marker:Den rounds:3\n/battle begin")
    result = await game("/gm skip\n/gm skip")
    assert (await battle_of(game)).goals[0].held == 1
    assert "1 of 3" not in result.posted + (await game("@ann /goal list")).text


async def test_a_hidden_catcher_comes_out_to_catch(game):
    await game(begun("sides", LURKER, "/goal add side:red kind:catch units:Owl"))
    result = await game("/gm skip\n/hold unit:Imp")
    assert result["winner"] == "red"
    assert result.posted.index("**Lurker** is revealed") < result.posted.index("caught by **Lurker**")


async def test_what_a_hidden_unit_carries_is_hidden_with_it(game):
    await game(begun("sides", LURKER, "/marker add name:Egg at:B9\n/goal add side:blue kind:reach marker:Egg"))
    assert not (await game("/marker add name:Egg at:Lurker carried:true")).posts
    assert "**Egg** is nowhere that you can see" in (await game("@ann /goal list")).text
    await game.refused("@ann /plan order:to Egg", "not_found")
    data, lurker = await exported(game, "ann"), (await battle_of(game)).units[-1]
    assert not any(word.encode() in file for file in unzipped(data).values() for word in ("Lurker", lurker.id))


async def test_under_fog_markers_are_known_only_where_they_are_seen(game):
    await game(setup("sides", option("fog", "sight"), "/terrain kind:wall cells:H1:H20", GATE))
    await game("/marker add name:Vault at:R3\n/marker add name:Crown at:R5 carried:true\n/battle begin")
    assert not (await game("/marker add name:Altar at:R7")).posts
    await game("/goal add side:blue kind:reach marker:Gate carrying:Crown\n/goal add side:blue kind:defeat units:Imp")
    told = (await game("@ann /goal list")).text
    assert "**Gate** is at B7" in told
    assert "**Crown** is nowhere that you can see" in told
    data = await exported(game, "ann")
    for word in ("Vault", "Altar", "Imp", "R5"):
        assert word not in told
        assert not any(word.encode() in file for file in unzipped(data).values())
    assert (await imported(game, data))["ok"]


@pytest.mark.parametrize("system", ["5e", "cubes"])
async def test_a_word_that_takes_a_cell_takes_a_marker(game, system):
    await game(f"""
        /battle new system:{system} size:12x12
        /unit add name:Vex at:C3 preset:person owner:ann
        /unit add name:Mule at:D3 preset:person owner:ann
        /marker add name:Old Well at:H8
        /marker add name:Step at:E3
        /marker add name:Gate at:K2:K3
        /battle set option:turns value:free
        /battle begin
    """)
    for order in "teleport Old Well", "Teleport to the old well.", "teleport marker old":
        assert (await game(f"@ann /plan unit:Vex order:{order}"))["unit"]["at"] == "H8"
    assert (await game("@ann /plan unit:Vex order:teleport Old Well, n 1"))["unit"]["at"] == "H7"
    await game.refused("@ann /plan unit:Vex order:teleport Gate", "ambiguous")
    assert (await game("@ann !press teleport K3"))["unit"]["at"] == "K3"
    await game("@ann /move unit:Vex order:board Mule" + "\n@ann /done unit:Vex" * (system == "5e"))
    for order in "leave Step", "dismount at Step":
        assert (await game(f"@ann /plan unit:Vex order:{order}"))["unit"]["at"] == "E3"
