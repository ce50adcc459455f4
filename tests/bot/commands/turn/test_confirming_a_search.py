"""Confirm makes the steps that the preview's search found, and searches again only if the battle has changed."""

import pytest

from tests.harness import Game

FAST = "altitude:3 stats:speed=20 maneuver=average"


@pytest.fixture
async def game(tmp_path):
    async def worker(search):
        game.searches += 1
        return search()

    async with Game(tmp_path, workers=worker) as game:
        game.searches = 0
        await game(f"""/battle new system:cubes size:40x40
            /unit add name:Kite at:C30 {FAST}
            /unit add name:Hawk at:F30 {FAST}
            /unit add name:Imp at:E20 side:green owner:ann {FAST}
            /battle begin""")
        yield game


async def test_confirm_needs_no_second_search_even_after_a_restart(game):
    planned = await game("/plan unit:red order:to Imp")
    await game.restart()
    assert game.searches == 2
    moved = await game("!press Confirm")
    assert (moved["units"], game.searches) == (planned["units"], 2)


async def test_one_that_was_left_out_is_searched_for_once_and_told_why(game):
    await game("/plan unit:red order:to D22 altitude 3")
    assert game.searches == 2
    moved = await game("!press Confirm")
    assert ([unit["at"] for unit in moved["units"]], moved["refused"], game.searches) == (["D22"], ["Hawk"], 3)


async def test_the_old_steps_are_not_made_once_the_goal_has_moved(game):
    await game("/plan unit:Kite order:to Imp\n/gm place unit:Imp at:M25")
    await game.refused("!press Confirm", "stale")
