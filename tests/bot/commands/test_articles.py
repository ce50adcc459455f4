"""A name means the same with and without “the”, wherever it is typed."""

import pytest

FIGHT = """
    /battle new system:5e size:20x12
    /unit add name:Vex at:H6 preset:elf owner:ann
    /unit add name:Goblin at:R2 preset:goblin count:3
    /unit add name:Ogre at:R9 preset:ogre
    /unit add name:The Captain at:N9 preset:bandit
    /unit add name:Gatekeeper at:H9 preset:guard
    /marker add name:The Gate at:K6
    /marker add name:Idol at:F6
    /battle begin
"""


@pytest.mark.parametrize(
    "pairs",
    [
        [("@ann /plan order:to {}", "gate", "The Gate"), ("@ann /plan order:to {}", "the idol", "Idol")],
        [("@ann /route to:{}", "the ogre", "Ogre"), ("@ann /route to:{}", "Captain", "The Captain")],
        [("@ann /range from:Vex to:{}", "GATE", "The Gate"), ("@ann /range from:Vex to:{}", "The Ogre", "Ogre")],
        [("/plan unit:{} order:w 1", "the goblins", "Goblin 1-3"), ("/plan unit:{} order:w 1", "the ogre", "Ogre")],
        [("/plan unit:{} order:w 1", "the goblins 1-2 and the ogre", "Goblin 1, Goblin 2, Ogre")],
        [
            ("/plan unit:Ogre order:guard {}", "gate.", "The Gate"),
            ("/plan unit:Ogre order:guard {}", "the idol", "Idol"),
        ],
        [("/plan unit:Goblin 1 order:escort {}", "the ogre", "Ogre")],
        [("/goal add side:blue kind:reach marker:{}", "gate", "The Gate")],
        [("/goal add side:blue kind:defeat units:{}", "the ogre and captain", "Ogre, The Captain")],
    ],
)
async def test_it_means_what_the_exact_name_does(game, pairs):
    await game(FIGHT)
    for line, loose, exact in pairs:
        said = (await game(line.format(loose))).text
        if line.startswith("/goal"):
            await game("/undo")
        assert said == (await game(line.format(exact))).text


async def test_a_name_that_has_it_is_not_taken_for_one_that_has_not(game):
    await game(f"{FIGHT}\n/unit add name:The Ogre at:B2\n/unit add name:The Goblin at:B9 count:2")
    assert (await game("/plan unit:the ogre order:stay"))["unit"]["name"] == "The Ogre"
    for typed in "the goblins", "the goblins 1-2":
        units = (await game(f"/plan unit:{typed} order:stay"))["units"]
        assert [unit["name"] for unit in units] == ["The Goblin 1", "The Goblin 2"]


async def test_in_zones(game):
    await game("/battle new scenario:Masquerade Heist")
    for loose, exact in ("the ledger", "Ledger"), ("the captain", "Captain"), ("the study", "Study"):
        routes = [(await game(f"/route unit:Magpie to:{name}"))["route"] for name in (loose, exact)]
        assert routes[0] == routes[1]
