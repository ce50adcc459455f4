"""Which silhouette a unit gets, and what tells it from its fellows."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from bot.referee.documents import BATTLE
from bot.scenes.cast import Cast
from bot.scenes.shot import Shot
from renders.drawing import icons
from rules.battle.view import view_of
from rules.systems import SYSTEMS


async def tokens(game):
    cast = Cast(view_of(BATTLE.read((await game.stored()).state)), Shot(), {})
    return {token.name: token for token in cast.tokens.values()}


async def icon_of(game, name):
    return (await tokens(game))[name].icon


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_preset_has_an_icon(system):
    assert [each for each in SYSTEMS[system].presets if icons.of_preset(each, "Nobody") not in icons.ICONS] == []


def test_no_word_calls_for_two_icons():
    words = [word for name, icon in icons.ICONS.items() for word in {name, *icon.words}]
    assert len(set(words)) == len(words)


@pytest.mark.parametrize(
    ("system", "options", "icon"),
    [
        ("skyship", "name:Kestrel preset:small airship", "airship"),
        ("skyship", "name:Ember preset:large dragon", "dragon"),
        ("skyship", "name:Nameless stats:drive=sail masts=2", "ship"),
        ("skyship", "name:Nameless stats:drive=wings size=horse speed=3", "wings"),
        ("vehicles", "name:Hauler preset:Truck", "truck"),
        ("vehicles", "name:Strider stats:mode=mech speed=40 maneuver=good", "mech"),
        ("agility", "name:Needle stats:agility=3 max_band=9 flier", "jet"),
        ("pf2e", "name:Lookout preset:goblin warrior", "goblin"),
        ("5e", "name:Elf Archer preset:human", "archer"),
        ("5e", "name:GIANT RATS stats:speed=30", "rat"),
        ("5e", "name:Ratchet stats:speed=30", "person"),
        ("5e", "name:Vex preset:elf icon:Wizard", "mage"),
        ("5e", "name:Vex preset:elf icon:“red dragon”", "dragon"),
        ("5e", "name:Vex preset:elf icon:minot", "minotaur"),
        ("5e", "name:Vex preset:elf icon:letters", ""),
    ],
)
async def test_a_choice_comes_first_then_the_preset_the_name_and_the_system(game, system, options, icon):
    await game(f"/battle new system:{system} size:12x12\n/unit add at:E5 {options}")
    assert [token.icon for token in (await tokens(game)).values()] == [icon]


async def test_an_unknown_icon_is_refused_with_the_nearest(game):
    await game("/battle new system:5e size:8x8")
    assert "Did you mean dragon?" in (await game.refused("/unit add name:X at:B2 preset:elf icon:dargon")).reply.text
    assert await tokens(game) == {}


async def test_suggestions_find_an_icon_by_its_other_words(game):
    await game("/battle new system:skyship")
    values = [[each.value for each in await game.suggest("unit add", "icon", icon=typed)] for typed in ("", "Zepp")]
    assert {"letters", "ship", "airship", "dragon"} <= {*values[0]}
    assert values[1] == ["airship"]


async def test_a_new_preset_changes_the_icon_unless_it_was_chosen(game):
    await game("/battle new system:5e size:8x8\n/unit add name:Mira at:B2 preset:elf\n/unit edit unit:Mira preset:wolf")
    assert await icon_of(game, "Mira") == "wolf"
    assert "has the icon rogue" in (await game("/unit edit unit:Mira icon:rogue")).text
    await game("/unit edit unit:Mira preset:zombie")
    assert await icon_of(game, "Mira") == "rogue"


async def test_a_disguise_is_exported_and_its_preset_is_not(game):
    await game("""
        /battle new system:5e size:8x8
        /unit add name:Ada at:B2 preset:human owner:ann
        /unit add name:Old Man at:E5 preset:wraith icon:monk
    """)
    with ZipFile(BytesIO((await game("@ann /battle export")).reply.download.data)) as export:
        told = b"".join(map(export.read, export.namelist()))
    assert b'"monk"' in told
    assert b"wraith" not in told


async def test_units_of_a_side_with_one_icon_are_told_apart(game):
    await game("""
        /battle new system:5e size:14x14
        /unit add name:Brann at:A1 preset:dwarf side:blue
        /unit add name:Borin at:A2 preset:dwarf side:blue
        /unit add name:Dain at:A3 preset:dwarf side:blue
        /unit add name:Vex at:A4 preset:elf side:blue
        /unit add name:Grim at:A5 preset:dwarf side:red
        /unit add name:Wolf at:F2 preset:wolf count:2
        /unit add name:Sentry at:F6 preset:goblin count:2
        /unit add name:Archer at:F10 preset:goblin count:2
        /unit add name:Lurker at:M2 preset:elf side:blue hidden:yes
    """)
    tabs = [token.tab for token in (await tokens(game)).values()]
    assert tabs == ["Br", "Bo", "D", "", "", "1", "2", "S1", "S2", "A1", "A2"]


async def test_a_shadow_shows_the_height_above_the_ground_beneath(game):
    await game("""
        /battle new system:cubes size:8x8
        /terrain kind:wall cells:E5:F5 height:4
        /unit add name:Low at:E5 altitude:6 preset:hawk
        /unit add name:High at:B2 altitude:6 preset:hawk
        /unit add name:Perched at:F5 altitude:4 preset:hawk
    """)
    assert [token.lift for token in (await tokens(game)).values()] == [2, 6, 0]
