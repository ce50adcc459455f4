"""A reach shows where first, the rest on request, and all of its bands."""

import pytest

from bot.referee.table import Table
from bot.scenes.staging import stage


@pytest.fixture
def scenes(monkeypatch):
    """Those that would have been drawn."""
    staged = []

    async def picture(table, shot, view=None):
        staged.append(stage(view or table.view, shot, {})[0])

    monkeypatch.setattr(Table, "picture", picture)
    return staged


def arrows(scene):
    return sum(len(each.facings) for layer in (scene.reach.safe, scene.reach.risky) for each in layer.values())


async def test_a_nimble_vehicles_facings_come_on_request_by_button_or_option(game, scenes):
    await game("""/battle new system:agility size:26x16 turns:free
        /unit add name:Bike at:H8 facing:NE altitude:2 preset:grav bike stats:band=4
        /battle begin""")
    await game("/reach\n!press Details\n!press Hide details\n/reach details:yes")
    where, details, again, typed = scenes[-4:]
    assert (arrows(where), again, typed) == (0, where, details)
    assert arrows(details) > 2 * len(details.reach.safe)
    assert where.reach.safe.keys() == details.reach.safe.keys()


async def test_a_reach_with_few_facings_shows_them_at_once(game, scenes):
    await game("""/battle new system:agility size:26x16 turns:free
        /unit add name:Car at:H8 preset:ground car stats:band=2
        /battle begin""")
    await game("/reach")
    assert arrows(scenes[-1])


async def test_the_details_tell_each_speed_band_that_can_be_had(game):
    await game("""/battle new system:agility size:26x16 turns:free
        /unit add name:Car at:H8 stats:agility=-6 band=1 max_band=2
        /battle begin""")
    assert "faster" not in (await game("/reach")).reply.text
    *_, slower, faster = (await game("!press Details")).reply.text.splitlines()
    assert (slower.endswith("in H8."), "Stopped" in slower) == (True, True)
    assert (faster.endswith("in H6."), "Very Slow" in faster) == (True, True)
    await game("/unit edit unit:Car stats:band=2")
    assert "faster" not in (await game("/reach details:yes")).reply.text


async def test_the_picture_is_of_the_plain_move_and_the_last_band_is_a_tap_away(game, scenes):
    await game("""/battle new system:pf2e size:60x60 turns:free
        /unit add name:Vex at:AD30 stats:speed=30
        /battle begin
        /reach
        !press Farther
        !press Close up""")
    close, whole, again = (scene.frame for scene in scenes[-3:])
    assert all(whole.holds((29 + x, 29 + y)) for x, y in ((-18, 0), (18, 0), (0, -18), (0, 18)))
    assert (close.columns, close.rows, again) == (15, 15, close)
