"""A replay shows a unit up to where it leaves the map, however it does."""

import pytest

from bot.referee.documents import BATTLE
from bot.scenes.replay import stills_of
from rules.battle.view import view_of

AIR = """
    /battle new system:cubes size:12x8
    /battle set option:turns value:free
    /unit add name:Imp at:C4 facing:W altitude:2 preset:stirge owner:ann
    /unit add name:Bat at:J4 facing:W altitude:2 preset:stirge
    /battle begin
"""


async def names_in_each_still(game, lines):
    views = []
    for line in lines:
        await game(line)
        views.append(view_of(BATTLE.read((await game.stored()).state)))
    return [{token.name for token in still.scene.tokens if not token.ghost} for still in stills_of(views, {})]


@pytest.mark.parametrize(
    "leaving",
    [
        "@ann /move order:to west edge, exit\n@ann !press Confirm",
        "@ann /move order:f1\n/unit remove unit:Imp",
        "@ann /move order:f1\n/gm hide unit:Imp",
    ],
)
async def test_it_is_there_at_first_and_gone_at_last(drawn_game, leaving):
    stills = await names_in_each_still(drawn_game, [AIR, "/move unit:Bat order:f1", leaving, "/move unit:Bat order:f1"])
    assert (stills[0], stills[-1]) == ({"Imp", "Bat"}, {"Bat"})
    for viewer in "gm", "ann", "bob":
        assert (await drawn_game(f"@{viewer} /replay")).reply.picture


async def test_one_that_comes_and_goes_between_two_stills_breaks_nothing(game):
    away = "@ann /move order:to west edge, exit\n@ann !press Confirm"
    stills = await names_in_each_still(game, [f"{AIR}\n{away}", f"/gm place unit:Imp at:C6\n{away}"])
    assert all(names == {"Bat"} for names in stills)


@pytest.mark.parametrize(
    "script",
    [
        f"{AIR}\n/marker add name:Pass at:west edge\n/goal add side:blue kind:reach marker:Pass exit:True",
        """
        /battle new scenario:Masquerade Heist
        /marker add name:Pass at:Foyer > front drive
        /goal add side:blue kind:reach marker:Pass exit:True
        /unit edit unit:Magpie name:Imp owner:ann
        /battle begin
        """,
    ],
    ids=["grid", "zones"],
)
async def test_a_win_by_leaving_has_its_replay(drawn_game, script):
    won = await drawn_game(f"{script}\n@ann /move unit:Imp order:to Pass\n@ann !press Confirm")
    assert won["winner"] == "blue"
    assert "Imp from" in won.posts[-1].picture.alt
    assert "off the board" in won.posts[-1].picture.alt
