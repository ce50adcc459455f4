"""Markers and goals from the set-up panel, each held to the command that it stands for."""

from dataclasses import replace

import pytest

from rules.systems import SYSTEMS
from tests.bot.commands.setup.test_panel import fits
from tests.bot.skirmish import battle_of, labels, press

YARD = """/battle new system:5e size:20x10
    /unit add name:Ada at:B2 side:blue
    /unit add name:Bo at:B4 side:blue
    /unit add name:Orc at:R5 side:red count:3
    /unit add name:Wolf at:K9 side:green
    /marker add name:Gate at:east edge
    /marker add name:Hill at:K5
    /marker add name:Egg at:F5 carried:true
    /status
    !press Set up
    !press Goals"""


def taps(text):
    """`A, B | x` presses A and B, and then sends the form with x."""
    presses, form, typed = text.partition(" |")
    return "\n".join([*(f"!press {label}" for label in presses.split(", ")), *[f"!type{typed}"] * bool(form)])


@pytest.mark.parametrize(
    ("tapped", "typed"),
    [
        ("Reach a marker, Hill, Blue, Ada, Nothing", "side:blue kind:reach marker:Hill units:Ada"),
        ("Reach a marker, Hill, Blue, Any of its units, Nothing | 2", "side:blue kind:reach marker:Hill count:2"),
        ("Escape by a marker, Gate, Blue, Bo, Egg", "side:blue kind:reach marker:Gate exit:true units:Bo carrying:Egg"),
        (
            "Hold a marker, Egg, Red, Orc 1 to Orc 3 | 2 rounds:3",
            "side:red kind:hold marker:Egg units:Orcs count:2 rounds:3",
        ),
        ("Defeat enemies, Blue, Any or all of them |", "side:blue kind:defeat"),
        ("Defeat enemies, Blue, The red side | 2", "side:blue kind:defeat units:red count:2"),
        ("Defeat enemies, Green, Ada", "side:green kind:defeat units:Ada"),
        ("Survive, Green | 8", "side:green kind:survive rounds:8"),
        (
            "Catch enemies, Red, Whoever carries Egg, By being near | 2 catchers:3 range:2 cells busy:any enemy",
            "side:red kind:catch marker:Egg rounds:2 catchers:3 range:10 busy:any",
        ),
        (
            "Catch enemies, Red, Any or all of them, By a roll of dice | 2 roll:1d20+3 needs:12",
            "side:red kind:catch count:2 roll:1d20+3 needs:12",
        ),
    ],
)
async def test_a_goal_by_taps_is_the_goal_as_typed(game, tapped, typed):
    for page in await game.run(f"{YARD}\n!press Add a goal\n{taps(tapped)}"):
        assert page.reply.buttons == () or fits(page.reply)
    [goal] = (await battle_of(game)).goals
    await game(f"!press Goal 1\n/goal add {typed}")
    assert [replace(each, id=goal.id) for each in (await battle_of(game)).goals] == [goal]


@pytest.mark.parametrize("system", [*SYSTEMS, "plain Fate"])
async def test_in_every_system_a_unit_escapes_by_an_edge_that_was_picked(game, system):
    zoned, edge, west, east = system in ("zones", "plain Fate"), "East edge", "West", "East"
    await game(f"/battle new system:{'zones' if zoned else system}")
    if zoned:
        await game(taps(f"{'Sectors' if system == 'zones' else 'Plain Fate'}, Lay out zones | 2x2 names:A, B, C, Well"))
        edge, west, east = "Well > E 2" if system == "zones" else "Well", "A", "Well"
    kind = labels((await game("!press Add heroes")).reply)[0]
    await game("\n".join([taps(f"{kind}, {west} | Ada"), taps(f"Add foes, {kind}, {east} | Foe")]))
    assert "needs a marker" in (await game(taps("Goals, Add a goal, Escape by a marker"))).text
    fits((await game("!press Add a marker")).reply)
    await game(taps(f"{edge} | Out"))
    assert "wins if Ada exits by Out" in (await game(taps("Add a goal, Escape by a marker, Out, Blue, Ada"))).text
    assert "1 goal and 1 marker" in (await game("!press Back")).text


async def test_only_what_could_do_is_offered(game):
    await game(f"{YARD}\n!press Add a goal")
    assert labels((await game("!press Escape by a marker")).reply) == ["Gate", "Back"]
    assert labels((await game(taps("Gate, Blue"))).reply) == ["Any of its units", "Ada", "Bo", "Back"]
    enemies = labels((await game(taps("Back, Back, Back, Defeat enemies, Red"))).reply)
    assert enemies == ["Any or all of them", "The blue side", "The green side", "Ada", "Bo", "Wolf", "Back"]


async def test_a_dogfight_is_offered_where_the_rules_have_one(game):
    await game("/battle new system:agility\n" + taps("Add heroes, Grav Bike, West | Ada"))
    await game(taps("Add foes, Grav Bike, East | Foe"))
    await game(taps("Goals, Add a goal, Catch enemies, Red, Ada, By winning a dogfight |"))
    assert (await battle_of(game)).goals[0].catching.check == "dogfight"


async def test_a_marker_is_put_down_moved_and_removed(game):
    async def egg():
        return [(it.cells, it.altitude, it.carried) for it in (await battle_of(game)).markers]

    await game("/battle new system:cubes size:20x10\n" + taps("Goals, Add a marker, West | Egg altitude:2 carried:yes"))
    assert await egg() == [(((2, 5),), 2, True)]
    await game(taps("Add a marker, East"))
    await game.refused("!type EGG", "ambiguous")
    await game(taps("Back, Egg, North"))
    assert await egg() == [(((10, 1),), 2, True)]
    await game(taps("Egg, Type a cell | b2:b3 altitude:4"))
    assert await egg() == [(((1, 1), (1, 2)), 4, True)]
    page = (await game("!press Egg")).reply
    await game("!press Remove")
    assert (await egg(), (await press(game, "gm", page, "South")).refusal.code) == ([], "stale")


async def test_an_old_page_never_means_another_unit_or_goal(game):
    units = (await game(f"{YARD}\n{taps('Add a goal, Defeat enemies, Red')}")).reply
    goals = (await game("!press Bo")).reply
    await game("/goal add side:red kind:survive rounds:4\n/unit remove unit:Bo")
    assert [(await press(game, "gm", *each)).refusal.code for each in [(units, "Bo"), (goals, "Goal 1")]] == [
        "stale"
    ] * 2
    assert [goal.kind for goal in (await battle_of(game)).goals] == ["survive"]


async def test_a_full_battle_with_long_names_fits_its_pages(game):
    long = "x" * 44
    await game(f"/battle new system:5e size:40x40\n/unit add name:{long} at:T20 side:{long} count:199")
    await game("/unit add name:Ada at:A1 side:blue")
    await game("\n".join(f"/marker add name:{long}m{n} at:A{n + 2} carried:true" for n in range(20)))
    await game("\n".join(f"/goal add side:blue kind:catch units:{long} 1-9 rounds:{n + 1}" for n in range(11)))
    pages = await game.run("/status\n" + taps("Set up, Goals, Add a goal, Catch enemies, Blue, Page 2, Page 3"))
    pages += await game.run(taps(f"{long} 199, By being near |"))
    assert {f"{long} {n}" for n in range(1, 200)} <= {
        label for page in pages[1:] for label in page.reply.buttons and fits(page.reply)
    }
    assert len((await battle_of(game)).goals) == 12
