"""`wingover play` at a prompt."""

import pytest

from bot.terminal import play, window
from bot.terminal.output import Folder


@pytest.fixture
def typing(hasty, game, monkeypatch, capsys):
    """Types the lines at the prompt, and gives what was printed before the first and after each."""

    async def type_lines(*lines, desktop=False):
        screens = []

        async def typed(*_):
            for line in lines:
                screens.append(capsys.readouterr().out)
                yield line

        monkeypatch.setattr(play, "typed_lines", typed)
        monkeypatch.setattr(play, "has_a_desktop", lambda: desktop)
        await play.converse(game.session, Folder(game.folder))
        return [*screens, capsys.readouterr().out]

    return type_lines


async def test_numbers_choose_a_scenario_and_a_move(typing):
    menu, begun, wrong, moved, status = await typing("1", "99", " 1 ", "/status")
    assert "[1] The Goblin Gate" in menu
    assert "@you: Vex" in begun
    assert "  [1] To " in begun
    assert "Refused" in wrong
    assert "Round 2" in moved
    assert "Vex (you)" in status
    assert "  [1] " in status


async def test_the_turns_moves_keep_their_numbers_while_the_pad_is_open(typing):
    _, begun, pad, cancelled = await typing("1", "plan", "Cancel")
    first = next(line for line in begun.splitlines() if "[1]" in line)
    assert first in pad
    assert "] Cancel" in pad
    assert first in cancelled
    assert "] Cancel" not in cancelled


async def test_a_battle_of_ones_own_is_the_gms_as_in_a_script(typing):
    *_, begun, plan, made = await typing(
        "/battle new system:5e",
        "/unit add name:Ada at:B2 owner:ann",
        "/unit add name:Orc at:K2",
        "/battle begin",
        "@ann /plan order:e 2",
        "confirm and end turn",
    )
    assert "@ann: Ada" in begun
    assert "] Confirm" in plan
    assert "@gm: Orc" in made


async def test_one_window_follows_the_pictures(drawn_game, typing, monkeypatch):
    opened = []
    monkeypatch.setattr(window.webbrowser, "open", lambda url, **_: opened.append(url.rpartition("/")[2]))
    await typing("8", "1", desktop=True)
    assert opened == ["wingover.html"]
