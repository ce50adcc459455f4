"""Every /play scenario can be won at `normal`. The same moves meet the same replies.

After retuning a scenario or `auto`, find new orders with `python -m benchmarks.strength SYSTEM --pairs normal:normal
--starts 0 --moves`.
"""

import pytest

from bot.scenarios import scenarios

SCRIPTS = {
    "5e": ["dash, ne 6, e 2", "e", "dash, e 2, se 2, e 2", "dash, jump se 1, e, se 4, e", "dash, e 4, ne 4"],
    "4e": ["double, ne 4, e 4", "double, e, se 6", "se 2, e 2", "double, ne 2, e 4, ne 2", "e 2, ne 2"],
    "pf2e": [
        "double, ne, e 5",
        "double, double, ne 5, e 2",
        "double, double, e 7, se, e",
        "double, double, e 3, s, e 4, se",
    ],
    "skyship": ["f7 down", "f6 l", "f5 r f", "shorten tight l f", "f3 up 2", "hoist f5 l up 2", "f2 exit"],
    "cubes": [
        "double, nw 3, n",
        "double, face nw, nw 3, w 3",
        "double, w, down 2, w+down",
        "double, w+down, w+up 2, w+down 3",
        "double, face w, w 6, exit",
    ],
    "vehicles": [
        "double f8",
        "double f4 r f2 r f",
        "double f l f4 l f",
        "double r f l f3",
        "double f5 l f2 l",
        "double f4 r f2 exit",
    ],
    "agility": [
        "faster f3 l f2 r down",
        "faster f4 l f2 r",
        "faster f2 r f4 l f r",
        "slower f3 l f l2 f2",
        "faster f r f6",
        "to Starport",
    ],
    "zones": ["to Study", "double, to Library > Study 1", "to Library", "double, to Kitchen > back door 2, exit"],
}
DICE = {"agility": "3 3 4 4 3 3 4 4"}  # customs has 2 more than Needle to add, so both dogfights are tied
EACH = pytest.mark.parametrize("scenario", scenarios(), ids=lambda each: each.system)


@EACH
async def test_a_script_wins_at_normal(game, scenario):
    result = await game(f"@ann /play scenario:{scenario.name} difficulty:normal")
    if faces := DICE.get(scenario.system):
        await game(f"!dice {faces}")
    for order in SCRIPTS[scenario.system]:
        assert "winner" not in result
        result = await game(f"@ann /move order:{order}")
        result = await game("@ann !press Confirm") if result.get("confirm") else result
    assert result["winner"] == "blue"


@EACH
def test_the_briefing_names_the_last_round(scenario):
    assert f"by the end of round {scenario.play.rounds}." in scenario.play.briefing
