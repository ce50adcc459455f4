"""A token's notes and a picture's heading use the players' words, and a game's choices are unlike a route."""

import pytest

from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of
from tests.bot.skirmish import battle_of


async def staged(game, script):
    await game(script)
    return stage(view_of(await battle_of(game), Viewer()), Shot(), {})


@pytest.mark.parametrize(
    ("facing", "note", "heading"),
    [
        ("E+up", "climbing", "At E5, facing E, climbing ·"),
        ("SW+down", "diving", "At E5, facing SW, diving ·"),
        ("up", "climbing straight up", "At E5, climbing straight up ·"),
        ("N", None, "At E5, facing N ·"),
    ],
)
async def test_a_flier_is_climbing_or_diving(game, facing, note, heading):
    add = f"/unit add name:Roc at:E5 altitude:5 facing:{facing} stats:speed=6 maneuver=poor"
    scene, alt = await staged(game, f"/battle new system:cubes\n{add}\n/battle begin")
    assert scene.tokens[0].notes == ((note,) if note else ())
    assert scene.header.subtitle.startswith(heading)
    assert f"facing {facing}, altitude 5." in alt


@pytest.mark.parametrize(
    ("house", "note"), [("", "speed 3"), ("/battle set option:band_cells value:2", "speed band 3")]
)
async def test_a_band_is_called_a_speed_only_where_it_is_that_many_cells(game, house, note):
    scene, _ = await staged(game, f"/battle new system:agility\n{house}\n/unit add name:Car at:E5 stats:band=3")
    assert scene.tokens[0].notes == (note,)
