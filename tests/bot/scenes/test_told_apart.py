"""What must not be mistaken for something else: areas, marks under fog, and the moves on offer."""

import pytest

from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of
from tests.bot.referee.test_fog import MEET, dungeon
from tests.bot.skirmish import battle_of

GM = Viewer(is_gm=True)
IN_THE_DARK = [f"/area add shape:cells at:M{row} name:Trap {row}" for row in (1, 3, 7, 9)]


async def scene_for(game, viewer=None):
    return stage(view_of(await battle_of(game), viewer or Viewer()), Shot(), {})[0]


async def test_areas_that_a_gm_leaves_under_fog_differ_in_colour_and_pattern(game):
    await game(dungeon(*IN_THE_DARK))
    markings = (await scene_for(game, GM)).markings
    assert len({each.colour for each in markings}) == len({each.pattern for each in markings}) == 4


async def test_an_area_in_plain_sight_tells_nothing_of_those_in_the_dark_and_differs_from_them(game):
    await game(dungeon(*IN_THE_DARK) + "\n/area add shape:cells at:B2 name:Grease")
    (seen,) = (await scene_for(game)).markings
    assert seen.pattern == "stripes"
    assert len({each.pattern for each in (await scene_for(game, GM)).markings}) == 5


@pytest.mark.parametrize(("chosen", "icon"), [("orc", "orc"), ("barrel", "barrel"), ("letters", "")])
async def test_a_mark_keeps_the_icon_that_was_seen(game, chosen, icon):
    await game(dungeon(f"/unit edit unit:Orc icon:{chosen}"))
    await game(f"{MEET}\n/gm place unit:Ada at:A1\n/unit edit unit:Orc icon:dragon")
    (mark,) = [each for each in (await scene_for(game)).tokens if each.last_seen]
    assert mark.icon == icon


async def test_marks_of_one_group_keep_their_numbers(game):
    await game(dungeon("/unit remove unit:Orc", "/unit add name:Goblin at:K5 preset:person count:2"))
    await game(f"{MEET}\n/gm place unit:Ada at:A1")
    marks = [each for each in (await scene_for(game)).tokens if each.last_seen]
    assert sorted((each.icon, each.tab) for each in marks) == [("goblin", "1"), ("goblin", "2")]


async def test_the_moves_on_offer_go_by_number_in_the_alt_text_too(game):
    await game.restart(pictures=True)
    outcome = await game("@ann /play scenario:The Goblin Gate difficulty:easy")
    *_, alt = (post.picture.alt for post in outcome.posts if post.picture)
    assert "Move 1: Vex" in alt
    assert "Move 2: Vex" in alt


async def test_a_picture_says_which_way_its_unit_faces_and_who_threatens_it(game):
    await game(dungeon("/gm place unit:Ada at:C5 facing:SE", "/unit add name:Imp at:K7 preset:person", fog="off"))
    view = view_of(await battle_of(game), GM)
    ada, *enemies = view.units
    threats = tuple((each.id, view.system.reach(view.field, each.piece)) for each in enemies)
    scene, _ = stage(view, Shot(unit=ada.id, threats=threats), {})
    assert scene.header.subtitle.startswith("At C5, facing SE")
    assert [each.who for each in scene.threats] == ["Orc", "Imp"]
