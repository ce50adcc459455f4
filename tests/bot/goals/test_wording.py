"""What previews and the score say, to the word."""

FIGHT = """
    /battle new system:5e size:30x12
    /unit add name:Vex at:B6 preset:elf owner:ann
    /unit add name:Goblin at:C6 preset:goblin
    /unit add name:Lurker at:Y3 preset:ghoul hidden:True
    /marker add name:Altar at:AB3 altitude:0
"""


async def test_a_preview_warns_that_holding_a_marker_would_reveal_a_unit(game):
    await game(f"{FIGHT}\n/goal add side:red kind:hold marker:Altar rounds:3\n/battle begin")
    text = (await game("/plan unit:Lurker order:to Altar")).text
    assert "held **Altar** for 1 of 3 rounds." in text
    assert "would reveal **Lurker**" in text
    assert "reveal" not in (await game("/plan unit:Lurker order:e 1")).text


async def test_the_score_names_a_lone_quarry_once(game):
    await game(f"{FIGHT}\n/goal add side:red kind:catch units:Vex rounds:2\n/battle begin\n@ann /hold")
    assert "Catch Vex, close for 1 of 2 rounds" in (await game("/hold unit:Goblin")).posted


async def test_a_walker_that_falls_short_of_a_marker_hears_of_no_altitude(game):
    await game(FIGHT)
    assert "altitude" not in (await game.refused("@ann /plan order:to Altar", "unreachable")).text
