"""`auto`, `guard` and `escort` as orders. How well they play is the opponent's own matter."""

import pytest

from bot.referee.documents import BATTLE
from bot.referee.turns import auto
from bot.scenarios import scenarios
from rules.opponent import mind

pytestmark = pytest.mark.usefixtures("hasty")

RAID = """
/battle new system:5e size:20x12 turns:{turns}
/battle set option:difficulty value:easy
/unit add name:Brann at:B6 owner:ann preset:dwarf
/unit add name:Goblin at:P6 preset:goblin attacks:"scimitar 5" count:{count}
/battle begin
"""


async def raid(game, turns="sides", count=3):
    return await game(RAID.format(turns=turns, count=count))


async def places(game):
    return {unit["name"]: unit.get("at") for unit in (await game("/status"))["units"]}


@pytest.fixture
def thoughts(monkeypatch):
    """The view and the difficulty of each call to the opponent."""
    calls = []

    def decide(view, units, stance, difficulty):
        calls.append((view, difficulty))
        return mind.decide(view, units, stance, difficulty)

    monkeypatch.setattr(auto, "decide", decide)
    return calls


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: each.system)
async def test_every_system_takes_all_three_orders(game, scenario):
    await game(f"/battle new scenario:{scenario.name}\n/battle set option:difficulty value:easy")
    await game("/battle begin")
    first, second, third, *rest = [unit for unit in (await game("/status"))["units"] if unit["side"] == "blue"]
    await game(f"/move unit:{first['name']} order:Auto")
    await game(f"/queue unit:{second['name']} order:escort {first['name']}")
    await game(f"/plan unit:{third['name']} order:guard {third['at'].partition(' >')[0]}")
    assert sorted((await game("!press Confirm"))["waiting"]) == sorted(
        unit["name"] for unit in rest or (await game("/status"))["units"] if rest or unit["side"] == "red"
    )


async def test_ten_monsters_take_one_button_and_one_confirm(game, thoughts):
    begun = await raid(game, count=10)
    assert "Auto" not in begun["posts"][-1]["buttons"]
    assert "Auto" in (await game("@ann /hold"))["posts"][-1]["buttons"]
    await game.refused("@ann !press Auto", "not_your_turn")
    before, preview = await places(game), await game("!press Auto")
    assert preview["buttons"] == ["Confirm", "Cancel"]
    assert await places(game) == before
    made = await game("!press Confirm")
    assert made["units"] == preview["units"]
    assert len(made["units"]) == 10
    assert (made["round"], made["waiting"]) == (2, ["Brann"])
    assert [difficulty for _, difficulty in thoughts] == ["easy"]


async def test_a_preview_that_has_become_illegal_is_not_made(game):
    await raid(game, count=1)
    preview = await game("@ann /hold\n/plan order:auto")
    await game(f"/terrain kind:wall cells:{preview['unit']['at']}")
    await game.refused("!press Confirm", "stale")


@pytest.mark.parametrize("turns", ["sides", "initiative", "popcorn", "simultaneous"])
async def test_a_queued_side_moves_in_every_round(game, turns):
    await raid(game, turns)
    await game("/queue unit:red order:auto")
    start = await places(game)
    for _ in range(2):
        result = await game("@ann /hold")
    assert result["waiting"] == ["Brann"]
    assert result["round"] == 3
    assert await places(game) != start
    assert (await game("/queue")).text.count("`auto` queued") == 3


@pytest.mark.parametrize("turns", ["free", "simultaneous"])
async def test_a_side_moves_without_turns_of_its_own(game, turns):
    await raid(game, turns)
    preview = await game("/plan unit:red order:auto")
    await game("!press Confirm\n@ann /hold")
    now = await places(game)
    assert [now[unit["name"]] for unit in preview["units"]] == [unit["at"] for unit in preview["units"]]


async def test_a_battle_of_auto_units_pauses_itself(game):
    await raid(game)
    result = await game("/queue unit:all order:auto")
    assert "paused itself" in result.posted
    assert result["round"] == 2


async def test_a_rider_on_auto_stays_aboard_and_holds_nobody_up(game):
    await game("""
        /battle new system:skyship size:20x20
        /unit add name:Thorn at:J18 altitude:3 preset:clipper side:blue
        /unit add name:Owl at:J19 altitude:3 preset:pegasus side:blue
        /unit add name:Imp at:B2 altitude:3 preset:pegasus owner:bob side:red
        /battle begin
        /move unit:Owl order:board Thorn
        /queue unit:blue order:auto
    """)
    assert (await game("@bob /hold"))["waiting"] == ["Imp"]
    assert [unit.name for unit in BATTLE.read((await game.stored()).state).units if unit.riding] == ["Owl"]


async def test_away_can_leave_a_unit_to_auto(game):
    await raid(game, count=1)
    await game.refused("@ann /my away stand_in:bob auto:true", "ambiguous")
    assert (await game("@ann /my away auto:true"))["waiting"] == ["Goblin"]
    assert (await places(game))["Brann"] != "B6"
    await game("@ann /my back")
    assert (await game("/hold"))["waiting"] == ["Brann"]


async def test_it_knows_only_its_side_even_when_a_gm_asks(game, thoughts):
    await raid(game, count=1)
    await game("/unit add name:Lurker at:N6 owner:ann preset:human hidden:true\n@ann /hold unit:Brann")
    first = await game("/plan unit:Goblin order:auto")
    await game("/gm place unit:Lurker at:R2")
    assert (await game("/plan unit:Goblin order:auto"))["order"] == first["order"]
    assert [[unit.name for unit in view.units] for view, _ in thoughts] == [["Brann", "Goblin"]] * 2


async def test_a_post_never_names_a_hidden_ward(game):
    await raid(game, count=1)
    await game("/unit add name:Lurker at:R11 preset:goblin hidden:true\n@ann /hold")
    assert "Lurker" not in (await game("/move unit:Goblin order:escort Lurker")).posted
    assert "Lurker" not in (await game("@ann /log")).text


async def test_nobody_may_ask_what_anothers_unit_would_do(game):
    await raid(game)
    await game.refused("@ann /plan unit:Goblin 1 order:auto", "forbidden")


@pytest.mark.parametrize(
    ("order", "code"),
    [
        ("guard", "incomplete"),
        ("escort", "incomplete"),
        ("escort Brann", "illegal"),
        ("escort Nobody", "not_found"),
        ("guard Nowhere", "not_found"),
    ],
)
@pytest.mark.parametrize("command", ["move", "queue"])
async def test_a_bad_ward_or_place_is_refused(game, command, order, code):
    await raid(game)
    await game("@ann /hold" if command == "queue" else "/status")
    await game.refused(f"@ann /{command} order:{order}", code)


async def test_an_escort_stops_when_its_ward_is_gone(game):
    await raid(game, count=2)
    await game("/queue unit:Goblin 1 order:escort Goblin 2\n/unit remove unit:Goblin 2")
    result = await game("@ann /hold")
    assert "stopped for new orders" in result.posted
    assert result["waiting"] == ["Goblin 1"]


@pytest.mark.parametrize(
    ("zone", "order"),
    [("Guard Room", "guard room"), ("Guard Room", "Guard"), ("Auto", "auto"), ("Escort Bay", "escort bay")],
)
async def test_the_name_of_a_zone_means_what_it_did(game, zone, order):
    await game(f"""
        /battle new system:zones
        /battle set option:zone_rules value:plain
        /zone grid layout:3x1 names:{zone}, Yard, Room
        /unit add name:Bay at:Room
        /unit add name:Vex at:Yard owner:ann
        /battle begin
        /hold
    """)
    assert (await game(f"@ann /plan order:{order}"))["unit"]["at"] == zone
    assert (await game("@ann /plan order:autopilot"))["confirm"]


async def test_autocomplete_offers_them(game):
    await raid(game)

    async def offered(typed, command="move", **more):
        return [each.value for each in await game.suggest(command, "order", "gm", order=typed, **more)]

    assert "auto" in await offered("", unit="red")
    assert (await offered("au", "queue"))[:2].count("auto") == 1
    assert (await offered("esc", unit="Goblin 1"))[:2] == ["escort Goblin 2", "escort Goblin 3"]


async def test_a_post_never_names_a_marker_in_the_dark(game):
    await game("""
        /battle new system:5e size:30x12
        /battle set option:fog value:sight
        /terrain kind:wall cells:T1:T10
        /marker add name:Vault at:AB2
        /unit add name:Brann at:B2 owner:ann preset:dwarf
        /unit add name:Goblin at:D2 preset:goblin
        /battle begin
        @ann /hold
    """)
    assert "Vault" in (await game("/plan order:guard Vault")).text
    made = await game("!press Confirm")
    assert "**Goblin**" in made.posted
    assert "Vault" not in made.posted


DUNGEON = """
    /battle new system:5e size:20x12
    /terrain kind:wall cells:J1:J10
    /unit add name:Vex at:G3 preset:elf owner:ann
    /unit add name:Orc at:P11 preset:orc
    /battle set option:fog value:sight
"""


@pytest.mark.parametrize("order", ["auto", "guard P4"])
async def test_sleepers_left_to_the_bot_while_the_party_explores_keep_nobody_waiting(game, order):
    await game(f"{DUNGEON}\n/battle begin")
    await game.refused("/queue unit:Orc order:w 1", "illegal")
    assert "once awake" in (await game(f"/queue unit:red order:{order}")).text
    assert "A fight starts" in (await game("@ann /move order:s 6\n/gm place unit:Vex at:G11")).posted
    now = await game("@ann /hold")
    assert "Orc" in now.posted
    assert now["waiting"] == ["Vex"]


async def test_a_hidden_unit_keeps_such_an_order_when_exploring_starts(game):
    await game(f"{DUNGEON}\n/unit add name:Lurker at:C9 hidden:True\n/queue unit:Lurker order:auto")
    assert "dropped" not in (await game("/battle begin")).posted
    assert "`auto` queued" in (await game("/queue unit:Lurker")).text
