"""Markers on the map, in its legend and in its words."""

import pytest

from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.drawing.layout import lay_out
from renders.picture import draw_map
from rules.battle.view import view_of
from tests.bot.skirmish import HOVER, battle_of, begun


async def staged(game, **shot):
    return stage(view_of(await battle_of(game)), Shot(**shot), {})


def drawn(scene):
    return draw_map(scene, lay_out(scene.ground, scene.frame))[0]


async def test_a_marker_is_drawn_in_gold_where_it_lies_and_told_in_words(game):
    await game(begun("sides", "/marker add name:Lawn at:H3:J4 altitude:2"))
    scene, alt = await staged(game, focus="all")
    layout, sheet = lay_out(scene.ground, scene.frame), drawn(scene)
    inside, outside = (sheet.getpixel(tuple(map(round, layout.at(cell)))) for cell in ((9.3, 3.3), (15.3, 3.3)))
    assert inside[0] - inside[2] > outside[0] - outside[2] + 30
    assert "Marker: Lawn at H3:J4, altitude 2." in alt


async def test_one_that_is_carried_is_drawn_on_its_carrier_unless_that_is_hidden(game):
    await game(begun("sides", f"/unit add name:Lurker at:K3 hidden:true {HOVER}"))
    bare, _ = await staged(game)
    await game("/marker add name:Egg at:Lurker carried:true")
    assert (await staged(game))[0] == bare
    await game("/marker add name:Egg at:Imp")
    scene, alt = await staged(game)
    assert "Egg, carried by Imp" in alt
    assert drawn(scene) != drawn(bare)


@pytest.mark.parametrize(("system", "angles"), [("skyship", {90}), ("cubes", {270}), ("zones", {180, 270})])
async def test_a_way_out_points_off_the_map(game, system, angles):
    await game(f"/battle new scenario:{system}")
    scene, _ = await staged(game)
    assert {angle for each in scene.landmarks for _, angle in each.ways_out} == angles


async def test_the_map_can_be_focused_on_one(game):
    await game("/battle new system:cubes size:90x90\n/marker add name:Well at:BZ80")
    assert (await staged(game, focus="well"))[0].frame.holds((77, 79))
