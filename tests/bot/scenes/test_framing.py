"""A turn's map is of the action, large enough for a phone, and points at what it leaves out."""

import re

import pytest

from bot.scenarios import scenarios
from bot.scenes import pictures
from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.drawing.layout import lay_out
from renders.scene import Frame
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of
from tests.bot.skirmish import battle_of

ROAD = """
    /battle new system:5e size:60x12
    /unit add name:Ada at:C5 preset:human owner:ann
    /unit add name:Bram at:AZ2 preset:human owner:ann
    /unit add name:Orc at:P5 preset:orc
    /unit add name:Ogre at:AG5 preset:orc
    /unit add name:Goblin at:AN9 preset:goblin count:3
    /marker add name:Gate at:BH3:BH8
    /battle set option:turns value:free
    /battle begin
    @ann /move unit:Ada order:e 2
"""


def on_a_phone(scene):
    layout = lay_out(scene.ground, scene.frame)
    return layout.cell * 550 / layout.size[0]


async def first_turn(game, monkeypatch, name):
    scenes, draw = [], pictures._draw
    monkeypatch.setattr(pictures, "_draw", lambda scene, alt: scenes.append(scene) or draw(scene, alt))
    await game.restart(pictures=True)
    await game(f"@ann /play scenario:{name} difficulty:easy")
    return scenes[-1]


async def after_adas_move(game, script=ROAD, **shot):
    await game(script)
    view = view_of(await battle_of(game), Viewer())
    return stage(view, Shot(moved=(view.units[0].id,), **shot), {})[0]


@pytest.mark.parametrize("name", [each.name for each in scenarios() if each.system != "zones"])
async def test_a_games_first_turn_is_up_close_with_every_choice_and_a_way_to_each_goal(game, monkeypatch, name):
    scene = await first_turn(game, monkeypatch, name)
    assert on_a_phone(scene) >= 26
    assert all(scene.frame.holds(token.point) for token in scene.tokens if token.ghost or token.featured)
    pointed = {each.to.name for each in scene.pointers}
    for each in scene.landmarks:
        assert any(map(scene.frame.holds, each.points)) != (each.name in pointed)
    assert {token.name for token in scene.tokens if not scene.frame.holds(token.point)} <= pointed


async def test_a_game_names_no_side_that_is_no_way_out(game, monkeypatch):
    scene = await first_turn(game, monkeypatch, "The Masquerade Heist")
    assert {border.name for area in scene.ground.areas for border in area.borders} == {"", "ivy"}
    assert {each.name for each in scene.landmarks if each.ways_out} == {"Front drive", "Back door"}


async def test_a_wide_board_shows_the_move_and_the_nearest_enemy_and_points_at_the_rest(game):
    scene = await after_adas_move(game)
    assert on_a_phone(scene) >= 26
    assert scene.frame.holds((15, 4))
    told = [(each.to.name.split()[0], each.words) for each in scene.pointers]
    assert [name for name, _ in told] == ["Gate", "Ogre", "Goblin", "Bram"]
    assert told[:2] == [("Gate", "275 ft E"), ("Ogre", "140 ft E")]  # from column E to BH, and to AG


async def test_the_whole_board_can_still_be_asked_for(game):
    scene = await after_adas_move(game, focus="all")
    assert (scene.frame, scene.pointers) == (Frame(0, 0, 59, 11), ())


async def test_with_nobody_to_measure_from_a_pointer_gives_the_place(game):
    scene = await after_adas_move(game, focus="U1:Z8")
    assert {each.to.name: each.words for each in scene.pointers}["Ogre"] == "AG5"


@pytest.mark.parametrize("grid", ["square", "hex"])
async def test_each_pointer_points_towards_its_unit(game, grid):
    around = {"North": "AD2", "East": "BG30", "South": "AD59", "West": "B30"}
    units = "\n".join(f"/unit add name:{name} at:{at}" for name, at in {"Ada": "AD30", **around}.items())
    scene = await after_adas_move(game, f"/battle new system:agility grid:{grid} size:60x60\n{units}\n/battle begin")
    assert {each.to.name: each.angle for each in scene.pointers} == {"North": 0, "East": 90, "South": 180, "West": 270}


@pytest.mark.parametrize("name", [each.name for each in scenarios()])
async def test_in_every_system_a_close_view_of_a_unit_tells_how_far_off_the_rest_are(game, name):
    await game(f"/battle new scenario:{name}\n/battle begin")
    view = view_of(await battle_of(game), Viewer(is_gm=True))
    unit = view.units[0]
    scene, _ = stage(view, Shot(unit=unit.id, focus=unit.name), {})
    assert scene.pointers
    for each in scene.pointers:
        assert re.fullmatch(r"\d+ (ft|squares|hexes|cubes|moves) [NESW]{1,3}", each.words), each.to.name
        assert ["N", "NE", "E", "SE", "S", "SW", "W", "NW"][each.angle // 45] == each.words.split()[-1]
