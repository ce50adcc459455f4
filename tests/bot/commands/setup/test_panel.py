import pytest

from bot.commands.setup.settings import settings_of
from bot.referee.messages import BUTTON_ID_LENGTH
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of
from rules.systems import SYSTEMS
from tests.bot.skirmish import battle_of, labels, press

DWARF = "/battle new system:5e size:20x10\n!press Add heroes\n!press Dwarf\n!press West\n!type Brann hp:24"


def fits(reply):
    ids = [button.id for row in reply.buttons for button in row]
    assert len(reply.buttons) <= 5
    assert all(len(row) <= (25 if row[0].menu else 5) for row in reply.buttons)
    assert len(set(ids)) == len(ids)
    assert max(map(len, ids)) <= BUTTON_ID_LENGTH
    assert len(reply.text) <= 2000
    return labels(reply)


async def units(game):
    return {unit.name: unit for unit in (await battle_of(game)).units}


@pytest.mark.parametrize("system", SYSTEMS)
async def test_every_system_is_set_up_and_joined_by_taps(game, system):
    await game(f"/battle new\n!press {SYSTEMS[system].title}")
    west, east = "West", "East"
    if system == "zones":
        await game("!press Lay out zones\n!type layout:2x2 names:Gate, Yard, Hall, Well")
        west, east = "Gate", "Well"
    kind = fits((await game("!press Add heroes")).reply)[0]
    fits((await game(f"!press {kind}")).reply)
    await game(f"""!press {west}
        !type Ada
        !press Add foes
        !press {kind}
        !press {east}
        !type Foe count:2
        !press Invite players
        @ann !press Join
        @ann !press Ada
        @bob !press Join
        @bob !press New {kind}
        @bob !type Bo
        !press Begin
        #= {{"waiting": ["Ada", "Bo"], "pings": ["ann", "bob"]}}""")
    assert {name: (unit.side, unit.owner.name) for name, unit in (await units(game)).items()} == {
        "Ada": ("blue", "ann"),
        "Foe 1": ("red", "gm"),
        "Foe 2": ("red", "gm"),
        "Bo": ("blue", "bob"),
    }


async def test_a_ready_made_battle_is_two_taps_from_its_start(game):
    (post,) = (await game("/battle new\n!press The Cloud Wall\n!press Begin")).posts
    assert "Claim a unit" in labels(post)


@pytest.mark.parametrize(
    ("spot", "cell", "facing"), [("West", (2, 5), "E"), ("North-east", (17, 1), "SW"), ("South", (10, 8), "N")]
)
async def test_a_unit_starts_a_tenth_of_the_way_in_and_faces_the_middle(game, spot, cell, facing):
    await game(f"/battle new system:cubes size:20x10\n!press Add foes\n!press Hawk\n!press {spot}\n!type")
    pose = (await units(game))["Hawk"].pose
    assert (pose.cell, pose.facing) == (cell, facing)


async def test_a_second_of_a_kind_is_numbered_and_stands_beside_the_first(game):
    await game("/battle new system:5e\n" + "!press Add foes\n!press Wolf\n!press Middle\n!type\n" * 2)
    one, other = (await units(game)).values()
    assert one.name != other.name
    assert max(abs(a - b) for a, b in zip(one.pose.cell, other.pose.cell, strict=True)) == 1


async def test_a_typed_cell_is_exact_and_a_refused_form_stays_open(game):
    await game(f"{DWARF}\n!press Add heroes\n!press Elf\n!press Type a cell")
    assert "Brann is already there" in (await game.refused("!type at:C6")).text
    assert "How many" in (await game.refused("!type at:D7 count:lots")).text
    assert "not on this form" in (await game.refused("!type cell:D7")).text
    await game("!type at:d7 owner:@Ann side:GREEN")
    elf = (await units(game))["Elf"]
    assert (elf.pose.cell, elf.owner.name, elf.side, elf.claimable) == ((3, 6), "Ann", "green", False)


async def test_a_unit_is_handed_over_moved_changed_and_removed(game):
    await game(f"{DWARF}\n!press Edit units\n!press Brann\n!press Pick its player\n!type ann")
    assert ((brann := (await units(game))["Brann"]).owner.name, brann.claimable) == ("ann", False)
    await game("!press Open to players\n!press Move\n!press South-east\n!press Hide\n!press Change\n!type Bron hp:9")
    bron = (await units(game))["Bron"]
    assert (bron.owner.name, bron.claimable, bron.hidden) == ("gm", True, True)
    assert (bron.pose.cell, bron.hit_points.current) == ((17, 8), 9)
    page = (await game("!press Reveal")).reply
    await game("!press Remove")
    assert not await units(game)
    assert (await press(game, "gm", page, "Remove")).refusal.code == "stale"


async def test_a_group_takes_off_where_it_stands(game):
    await game("/battle new system:cubes\n!press Add foes\n!press Hawk\n!press East\n!type count:3\n!press Edit units")
    await game("!press Hawk 1 to Hawk 3\n!press Move\n!press Cell, facing or altitude\n!type altitude:4 facing:S")
    assert {(unit.pose.altitude, unit.pose.facing) for unit in (await units(game)).values()} == {(4, "S")}


async def test_a_full_battle_still_fits_its_pages(game):
    await game("/battle new system:5e size:40x40\n!press Add foes\n!press Goblin\n!press Middle")
    fits((await game("!type count:200")).reply)
    pages = await game.run("!press Edit units\n!press Page 2\n!press Page 3")
    assert {f"Goblin {n}" for n in range(1, 201)} <= {label for page in pages for label in fits(page.reply)}


async def test_the_map_is_resized_and_the_wind_set(game):
    await game("/battle new system:skyship\n!press Map\n!press Board size\n!type 30 height:12\n!press Wind\n!type sw")
    battle = await battle_of(game)
    assert (battle.board.width, battle.board.height, battle.wind.source, battle.wind.strength) == (30, 12, "SW", 2)


async def test_zones_are_laid_afresh_only_while_they_are_empty(game):
    await game("/battle new system:zones\n!press Lay out zones\n!type\n!press Map\n!press Lay out zones\n!type 2x2")
    await game("!press Add foes\n!press Walker\n!press Zone D\n!type\n!press Map\n!press Lay out zones")
    await game.refused("!type 3x3", "illegal")
    assert len((await battle_of(game)).board.zones) == 4


async def every_button(game):
    """One of each kind on the GM's pages."""
    taps = "Add foes, Goblin, Back, Back, Edit units, Brann, Move, Back, Back, Map, Back, Goals, Hill, Back, Add a goal"
    taps += ", Survive, Back, Back, Back, Settings, Fog, Back, GM role"
    pages = [
        await game(f"{DWARF}\n/marker add name:Hill at:K5\n/goal add side:blue kind:survive rounds:3\n!press Refresh")
    ]
    pages += await game.run("\n".join(f"!press {label}" for label in taps.split(", ")))
    ids = (button.id for page in pages for row in page.reply.buttons for button in row)
    return list({id.partition(":")[0]: id for id in ids}.values())


async def refusals(game, who, buttons):
    before = await game.stored()
    replies = [await game.referee.press(game.caller(who), button, "1", "1") for button in buttons]
    assert await game.stored() == before
    return {reply.refusal and reply.refusal.code for reply in replies}


async def test_only_a_gm_may_press_and_only_in_that_battle(game):
    buttons = await every_button(game)
    assert len(buttons) > 20
    assert await refusals(game, "ann", buttons) == {"forbidden"}
    await game("/battle begin")
    assert await refusals(game, "gm", [each for each in buttons if not each.startswith(("~set", "~house"))]) == {
        "stale"
    }
    await game("/battle end\n/battle new system:5e")
    assert await refusals(game, "gm", buttons) == {"stale"}


@pytest.mark.parametrize("command", ["/status", "/battle new"])
async def test_the_panel_can_be_got_back_after_a_restart(game, command):
    await game(DWARF)
    await game.restart()
    assert "Set up" not in labels((await game.send(f"@ann {command}")).reply)
    assert "Set up" in labels((await game.send(command)).reply)
    assert "Brann (open)" in (await game("!press Set up")).text


async def test_joining_tells_of_no_hidden_unit_and_asks_for_a_closed_side(game):
    await game(f"""{DWARF}
        /unit add name:Lurker at:K5 preset:goblin side:red hidden:true claimable:true
        /unit add name:Orc at:R5 preset:orc
        /battle invite
        #= {{"absent": ["Lurker", "Orc", "Brann"]}}
        @ann !press Join
        #= {{"absent": ["Lurker"]}}
        @ann !press New Elf
        @ann !type side:red
        #= {{"asked": true, "pings": ["gm"]}}""")
    assert "Elf" not in await units(game)
    await game('!press Refresh\n#= {"says": ["asks to add"]}\n!press Allow')
    assert (await units(game))["Elf"].owner.name == "ann"


async def test_two_who_want_one_unit_and_one_who_comes_late(game):
    await game(f"{DWARF}\n/battle invite\n@ann !press Join\n@bob !press Join\n@ann !press Brann")
    await game.refused("@bob !press Brann", "forbidden")
    await game("@bob !press New Elf\n/battle begin")
    await game.refused("@bob !type Vex", "forbidden")
    await game.refused("@bob !press Join", "not_found")
    await game.refused("/battle invite", "incomplete")


@pytest.mark.parametrize("system", ["5e", "skyship", "vehicles", "zones"])
async def test_the_menus_hold_every_setting_with_its_value(game, system):
    pages = await game.run(f"/battle new system:{system}\n/battle set\n!press House rules")
    if "Page 2" in labels(pages[-1].reply):
        pages.append(await game("!press Page 2"))
    entries = [
        each for page in pages[1:] if fits(page.reply) for row in page.reply.buttons for each in row if each.menu
    ]
    view = view_of(await battle_of(game), Viewer(is_gm=True))
    assert [each.id.rpartition(":")[2] for each in entries] == [each.name for each in settings_of(view)]
    assert all(each.note.startswith("Now ") for each in entries)


async def test_settings_are_picked_typed_and_put_back_in_mid_battle(game):
    await game("/battle new scenario:skyship\n/battle begin\n/battle set")
    assert labels((await game("!press Difficulty")).reply) == ["easy", "normal", "hard", "Back"]
    assert "Difficulty: **hard**" in (await game("!press hard")).text
    await game("!press Ground\n!press road\n!press Deadline\n!press Type a value\n!type 30h")
    await game("!press House rules\n!press Turn modifiers\n!press 3>9:-3 9>3:+3")
    battle = await battle_of(game)
    assert (battle.options.difficulty, battle.options.ground) == ("hard", "road")
    assert (battle.options.deadline.total_seconds(), list(battle.house)) == (30 * 3600, ["turn_modifiers"])
    await game("/battle set option:turn_modifiers\n!press Back to the default")
    assert not (await battle_of(game)).house
    await game.refused("/battle set value:3", "unreadable")
    await game.refused("@ann /battle set", "forbidden")


@pytest.mark.parametrize("option", ["turns", "end_turn", "fog"])
async def test_values_that_a_new_gm_would_not_know_are_explained(game, option):
    entries, _ = (await game(f"/battle new system:5e\n/battle set option:{option}")).reply.buttons
    assert all(each.note for each in entries)


async def test_at_the_terminal_a_thread_is_another_channel(game):
    await game("/battle new scenario:heist\n/battle begin")
    await game.refused("/battle thread", "illegal")
    for channel in "Ambush", "Ambush 2":
        await game.refused("/battle new system:5e name:Ambush", "illegal")
        assert f"`!channel {channel}`" in (await game("!press Start in a new thread")).text
    assert (await battle_of(game)).system == "zones"
    assert "Add heroes" in labels((await game("!channel Ambush 2\n!press Set up")).reply)


async def test_a_party_that_goes_on_in_a_thread_stays_out_of_the_players_log(game):
    await game(f"{DWARF}\n/battle end\n/battle new from:last keep:all name:Next thread:true\n!channel Next")
    await game('/gm hide unit:Brann\n@ann /log\n#= {"absent": ["Brann"]}')


@pytest.mark.parametrize(
    ("system", "flier", "altitude", "walker"),
    [("agility", "Grav Bike", 3, "Ground Car"), ("cubes", "Wyvern", 3, "Horse"), ("vehicles", "Biplane", 15, "Truck")],
)
async def test_a_flier_starts_aloft_and_a_walker_on_the_ground(game, system, flier, altitude, walker):
    await game(f"/battle new system:{system}")
    for preset, count in (flier, 1), (flier, 2), (walker, 1):
        await game(f"!press Add foes\n!press {preset}\n!press West\n!type count:{count}")
    await game(f"!press Add foes\n!press {flier}\n!press Type a cell\n!type at:K3 name:Last")
    assert [unit["altitude"] for unit in (await game("/status"))["units"]] == [*[altitude] * 3, 0, altitude]
