"""A GM chooses the ground and the look of terrain, and a post on a big board stays close enough to move by."""

import pytest

from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.drawing.layout import lay_out
from renders.layers.coordinates import named_every
from renders.picture import render
from rules.battle.view import view_of
from rules.field import Patch
from tests.bot.archive.test_export import exported, imported
from tests.bot.referee.test_fog import dungeon
from tests.bot.skirmish import battle_of


async def staged(game, **shot):
    return stage(view_of(await battle_of(game)), Shot(**shot), {})[0]


@pytest.mark.parametrize(
    ("system", "surface"),
    [("skyship", "sky"), ("cubes", "grass"), ("vehicles", "road"), ("5e", "dungeon"), ("zones", "parchment")],
)
async def test_each_system_has_its_ground_until_the_gm_chooses(game, system, surface):
    await game(f"/battle new system:{system}")
    assert (await staged(game)).ground.surface == surface
    await game("/battle set option:ground value: SNOW ")
    await game.restart()
    assert (await staged(game)).ground.surface == "snow"
    assert "desert" in (await game.refused("/battle set option:ground value:lava", "not_found")).text
    await game("/battle set option:ground value:default")
    assert (await staged(game)).ground.surface == surface


async def test_the_next_battle_keeps_a_chosen_ground_and_otherwise_has_its_own_systems(game):
    await game("/battle new system:skyship\n/battle end\n/battle new from:last system:5e")
    assert (await staged(game)).ground.surface == "dungeon"
    await game("/battle set option:ground value:desert\n/battle end\n/battle new from:last")
    assert (await staged(game)).ground.surface == "desert"


async def test_an_export_holds_the_ground_and_the_looks(game):
    await game("/battle new system:5e\n/battle set option:ground value:snow\n/terrain kind:mud cells:B2")
    before = await staged(game)
    assert (await imported(game, await exported(game)))["ok"]
    assert (await staged(game)).ground == before.ground


async def test_a_look_is_stored_and_told_with_the_kind_whose_rules_it_has(game):
    await game("/battle new system:5e\n/terrain kind:Forest cells:B1:C1\n/terrain kind:building cells:A3 height:20")
    await game.refused("/terrain kind:mud cells:A5 height:5", "illegal")
    await game.restart()
    assert (await battle_of(game)).board.terrain == (
        Patch("difficult", (1, 0), (2, 0), on_top=True, look="forest"),
        Patch("wall", (0, 2), (0, 2), 20, look="building"),
    )
    assert "forest (difficult) at B1:C1" in (await game("/status")).text
    await game("/unit add name:Ada at:A1 preset:human\n/battle begin")
    await game.refused("/move order:e 5")  # 35 ft, with two squares of forest
    await game("/move order:e 4")


async def test_under_fog_a_look_shows_where_it_is_known_and_nothing_shows_of_the_rest(game):
    await game(
        dungeon("/terrain kind:mud cells:B2", "/terrain kind:rock cells:C8 height:2", "/terrain kind:rubble cells:C8")
    )
    before = await staged(game)
    assert set(before.ground.terrain) == {
        Patch("difficult", (1, 1), (1, 1), on_top=True, look="mud"),
        Patch("wall", (2, 7), (2, 7), 2, look="rock"),
        Patch("difficult", (2, 7), (2, 7), on_top=True, look="rubble"),
    }
    await game("/terrain kind:forest cells:F1:H3\n/terrain kind:cloud cells:F8:G10")
    assert render(await staged(game)) == render(before)


async def test_a_post_on_a_big_board_is_cropped_to_who_is_due_and_the_map_has_everyone(game):
    await game(
        "/battle new system:cubes size:200x200\n"
        "/unit add name:Ada at:GA190 preset:person owner:ann side:blue\n"
        "/unit add name:Orc at:C3 preset:person\n"
        "/battle set option:sides value:blue, red\n/battle begin"
    )
    post, overview = await staged(game), await staged(game, overview=True)
    assert post.frame.holds((182, 189))
    assert named_every(lay_out(post.ground, post.frame)) <= 2
    assert all(overview.frame.holds(token.point) for token in overview.tokens)
