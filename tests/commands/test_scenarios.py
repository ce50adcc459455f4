import pytest

from bot.scenarios import scenarios
from rules.systems import SYSTEMS

# Who has to get where for blue to win, by each briefing.
ERRANDS = {
    "The Cloud Wall": ("Wind Thorn", "AD3"),
    "The Wyvern's Egg": ("Goldwing", "U5 altitude 5"),
    "Scrapyard Dash": ("Rattler", "AH8"),
    "Canyon Run": ("Dust Devil", "AD11"),
    "The Masquerade Heist": ("Magpie", "Study"),
}


def test_every_system_has_a_scenario():
    assert {scenario.system for scenario in scenarios()} == set(SYSTEMS)


@pytest.mark.parametrize("scenario", scenarios(), ids=lambda scenario: scenario.system)
async def test_a_player_claims_a_unit_that_can_reach_its_goal(game, scenario):
    unit, goal = ERRANDS[scenario.name]
    await game(f"/battle new system:{scenario.system} scenario:{scenario.name}\n@ann /unit claim unit:{unit}")
    assert "ann" in (await game("/battle begin")).pings
    assert "arrives in" in (await game(f"@ann /route to:{goal}")).text
    await game("/hold unit:blue")
    assert (await game("/hold unit:red"))["round"] == 2
