"""A picture about one unit: who can get at it, what to type, and that it is the one that stands out."""

import pytest

from bot.referee.table import Table
from bot.scenes.staging import stage
from renders.drawing import lettering, palette
from renders.drawing.layout import lay_out
from renders.layers import header, tags
from renders.layers.reach import arrows_of
from renders.picture import draw_board, draw_map
from renders.scene import ShadedCell, Shading
from rules.geometry.cells import cell_name
from tests.bot.scenes.test_who_and_where import hall, key_of
from tests.bot.skirmish import battle_of


@pytest.fixture
def shown(monkeypatch):
    """Each scene with its alt text, and nothing drawn."""
    staged = []

    async def picture(table, shot, view=None):
        staged.append(stage(view or table.view, shot, {}))

    monkeypatch.setattr(Table, "picture", picture)
    return staged


async def test_threats_say_who_can_get_at_the_unit_and_who_cannot(game, shown, monkeypatch):
    await game("""/battle new system:5e size:30x9 turns:free
        /unit add name:Vex at:A4 stats:speed=30 owner:ann
        /unit add name:Orc at:H4 stats:speed=30 attacks:axe 5
        /unit add name:Ogre at:I5 stats:speed=30 attacks:club 5
        /unit add name:Archer at:S4 stats:speed=30 attacks:bow 60
        /unit add name:Dog at:H3 stats:speed=30
        /unit add name:Cat at:I3 stats:speed=30
        /battle begin""")
    text = (await game("@ann /threats")).reply.text
    scene, alt = shown[-1]
    for words in (
        "Orc and Archer can attack Vex",
        "Dog can be alongside Vex",
        "Ogre cannot attack Vex",
        "Cat cannot be alongside Vex",
    ):
        assert all(
            f"{words} within one safe move" in each for each in (text, alt, "\n".join(key_of(scene, monkeypatch)))
        )
    assert {path.points for path in scene.paths} == {(at, (0, 3)) for at in ((7, 3), (18, 3), (7, 2))}
    assert scene.header.title.startswith("Threats to Vex: Orc")


FLIERS = "system:cubes size:20x9\n/unit add name:Vex at:A4 owner:ann preset:person\n/unit add name:Foe facing:W "
ZONES = "system:zones\n/zone grid layout:4x1 names:A, B, C, D\n/unit add name:Vex at:A owner:ann\n/unit add name:Foe "
WALLED = "system:5e size:9x3\n/wall add line:B1 B4\n/unit add name:Vex at:A2 owner:ann\n/unit add name:Foe "


@pytest.mark.parametrize(
    ("battle", "can"),
    [
        (FLIERS + "at:D4 altitude:1 stats:speed=4 maneuver=good", True),
        (FLIERS + "at:D4 altitude:15 stats:speed=4 maneuver=good", False),
        (ZONES + "at:A", True),
        (ZONES + "at:D", False),
        (WALLED + "at:C2", False),
        (WALLED + "at:A1 stats:speed=0 attacks:bite 5", True),
    ],
)
async def test_height_zones_and_walls_count(game, shown, battle, can):
    await game(f"/battle new {battle}\n/battle begin\n@ann /threats")
    assert shown[-1][0].header.title == f"Threats to Vex: {'Foe' if can else 'none where it is now'}"


@pytest.mark.parametrize(
    ("system", "unit", "options", "words"),
    [
        ("5e", "preset:human", "", ()),
        ("5e", "preset:ogre", "double:yes", ("double,",)),
        ("pf2e", "stats:speed=25 fly=30", "altitude:10", ("altitude 10",)),
        ("4e", "stats:Speed 6", "focus:J8:M12", ()),
        ("skyship", "preset:clipper altitude:5", "", ("facing", "altitude")),
        ("cubes", "preset:wyvern altitude:4", "", ("facing", "altitude")),
        ("cubes", "preset:person", "", ("facing",)),
        ("vehicles", "preset:truck", "", ("facing",)),
        ("agility", "preset:grav bike altitude:2 stats:band=4", "", ("facing",)),
    ],
)
@pytest.mark.parametrize("company", [False, True])
async def test_the_example_under_a_reach_is_accepted(game, shown, system, unit, options, words, company):
    await game(f"/battle new system:{system} size:20x20\n/unit add name:Old Roc at:J10 owner:ann {unit}")
    await game(f"/unit add name:Old Roc 2 at:B2 owner:ann {unit}\n" * company + "/battle begin")
    await game(f"/gm turn unit:Old Roc\n@ann /reach unit:Old Roc {options}")
    scene, alt = shown[-1]
    command = scene.remarks[0].partition("for example: ")[2]
    assert all(word in command for word in ("/move", *words))
    assert command in alt
    await game(f"@ann {command}")
    cell = (await battle_of(game)).units[0].pose.cell
    assert (f"to {cell_name(cell)} " in f"{command} ", cell in scene.reach.safe, cell != (9, 9)) == (True, True, True)


async def test_out_of_turn_the_example_is_a_plan_and_a_riders_gets_it_off(game, shown):
    await game("""/battle new system:cubes size:16x10
        /unit add name:Griffon at:G9 altitude:3 stats:speed=4 maneuver=poor owner:ann
        /unit add name:Sir at:F9 altitude:3 preset:hawk owner:ann
        /battle begin
        @ann /move unit:Sir order:board Griffon""")
    for first, wanted in ("", "/plan"), ("@ann /hold unit:Griffon\n", "/move"):
        await game(first + "@ann /reach unit:Sir")
        command = shown[-1][0].remarks[0].partition("for example: ")[2]
        assert command.startswith(wanted)
        await game(f"@ann {command}")
    assert not (await battle_of(game)).units[1].riding


async def test_only_the_nearest_of_a_horde_have_lines_but_the_reply_names_all(game, shown):
    await game(hall("/unit add name:Rat at:K4 stats:speed=30 count:7"))
    verdict = (await game("@ann /threats")).reply.text.partition(" can be alongside")[0]
    assert (verdict.count("Rat"), len(shown[-1][0].paths)) == (7, 4)


def test_a_lone_facing_is_a_fifth_of_its_cell_long():
    arrow = arrows_of(Shading({(0, 0): ShadedCell((0,))}), (0, 0), 60).convert("RGBA")
    _, top, _, bottom = arrow.getchannel("A").point(lambda alpha: alpha > 200).getbbox()
    assert bottom - top > 60 / 5


async def test_an_enemys_reach_gives_no_example(game, shown):
    await game(hall("/unit add name:Orc at:M4 preset:person") + "\n@ann /reach unit:Orc")
    assert "/move" not in shown[-1][1]


async def test_on_tiny_cells_the_unit_and_its_enemy_are_large_and_give_their_cells(game, shown, monkeypatch):
    await game("""/battle new system:5e size:60x60 turns:free
        /unit add name:Jet at:AD30 stats:speed=120 owner:ann
        /unit add name:Bandit at:AN20 stats:speed=30
        /battle begin
        @ann /reach""")
    scene, told, image = shown[-1][0], set(), tags._tag_image
    layout = lay_out(scene.ground, scene.frame)
    assert [each.size * 550 / layout.size[0] >= 26 for each in draw_board(scene, layout)[1]] == [True, True]
    monkeypatch.setattr(tags, "_tag_image", lambda name, *more, **how: image(told.add(name) or name, *more, **how))
    assert not draw_map(scene, layout)[1]
    assert told == {("Jet · AD30",), ("Bandit · AN20",)}


@pytest.mark.parametrize(("system", "preset", "tag"), [("skyship", "clipper", "Gull · E4"), ("5e", "human", "Gull")])
async def test_on_hexes_a_name_gives_its_cell(game, shown, monkeypatch, system, preset, tag):
    await game(f"/battle new system:{system}\n/unit add name:Gull at:E4 preset:{preset}\n/battle begin\n/map")
    scene, told, image = shown[-1][0], set(), tags._tag_image
    monkeypatch.setattr(tags, "_tag_image", lambda name, *more, **how: image(told.add(name) or name, *more, **how))
    assert not draw_map(scene, lay_out(scene.ground, scene.frame))[1]
    assert told == {(tag,)}


async def test_a_token_that_stands_aside_from_a_stack_gives_its_cell(game, shown, monkeypatch):
    await game("/battle new system:cubes size:20x20")
    for level, (name, at) in enumerate(zip(("Ant", "Bee", "Cat", "Dog"), ("K9", "K9", "K9", "L9"), strict=True), 1):
        await game(f"/unit add name:{name} at:{at} altitude:{level} stats:speed=6 maneuver=hover")
    await game("/map")
    scene, told, image = shown[-1][0], set(), tags._tag_image
    monkeypatch.setattr(tags, "_tag_image", lambda name, *more, **how: image(told.add(name) or name, *more, **how))
    draw_map(scene, lay_out(scene.ground, scene.frame))
    assert told & {("Ant · K9",), ("Bee · K9",), ("Cat · K9",)}


async def test_the_one_safe_cell_among_those_that_provoke_is_solid_green(game, shown):
    await game(hall("/unit add name:Orc at:I4 preset:person", "/unit add name:Imp at:I3 preset:person"))
    await game("@ann /reach")
    scene = shown[-1][0]
    layout = lay_out(scene.ground, scene.frame)
    sheet = draw_board(scene, layout)[0]
    safe, provoking = (sheet.getpixel(tuple(map(round, layout.at((x, 2.3))))) for x in (7, 4))
    assert safe == palette.SAFE
    assert provoking[0] - provoking[1] < 10  # no pink


async def test_a_plan_is_a_preview_that_says_who_strikes_where_and_only_its_unit_is_gold(game, shown, monkeypatch):
    await game("""/battle new system:4e size:15x9
        /unit add name:Ilsa at:E6 stats:Speed 6 owner:ann
        /unit add name:Odo at:C7 stats:Speed 5 owner:bob
        /unit add name:Scorpion at:G5 stats:Speed 6
        /battle set option:sides value:blue, red
        /battle begin
        @ann /plan order:e 5""")
    scene = shown[-1][0]
    layout = lay_out(scene.ground, scene.frame)
    assert scene.header.subtitle.startswith("Only a preview · Ilsa: at E6 · Ilsa and Odo to move")
    assert [token.name for token in scene.tokens if token.active] == ["Ilsa"]
    assert "Scorpion may strike at F6" in key_of(scene, monkeypatch)
    assert draw_board(scene, layout)[0].getpixel(tuple(map(round, layout.at((5.13, 5))))) == palette.DANGER


def test_a_subtitle_loses_whole_parts():
    kept = lettering.text("Facing SE · Ember to move", 18, palette.MUTED)
    assert header._subtitle("Facing SE · Ember to move · The Narrows", 18, kept.width + 50).size == kept.size
