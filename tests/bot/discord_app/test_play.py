"""From /play to a win, in Discord, by buttons alone."""

from bot.scenarios import scenarios
from tests.bot.discord_app.club import labels


def best(moves):
    """What does something for the goal, or else the fastest that no enemy can answer, or else any that none can."""
    return min(moves, key=lambda label: (" To " in label or " Stay " in label, "⚠️" in label, "fastest" not in label))


async def play_out(club):
    while moves := [label for label in labels(club.posts()[-1]) if label[0].isdigit()]:
        await club.press("ann", club.posts()[-1], best(moves))
    return club.posts()[-1]


async def test_a_newcomer_wins_by_buttons_alone(club):
    """She tries one scenario after another, so that retuning any of them does not matter."""
    await club.stop_drawing()
    menu = await club.slash("ann", "play", difficulty="easy")
    await club.press("ann", menu.response.message, "The Cloud Wall")
    assert club.pinged() == ["ann"]
    for _ in scenarios():
        last = await play_out(club)
        assert labels(last) == ["Play again", "Next scenario"]
        if "You win" in last.content:
            break
        await club.press("ann", last, "Next scenario")
    assert "**blue** wins" in club.posts()[-2].content
    await club.restart()
    await club.press("ann", last, "Play again")
    assert "Round 1" in club.posts()[-1].content
