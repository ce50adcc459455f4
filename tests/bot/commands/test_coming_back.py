"""A battle that has paused itself does not keep a player waiting for the GM."""

import pytest

pytestmark = pytest.mark.usefixtures("hasty")


def fight(turns="sides"):
    return f"""
        /battle new system:5e size:20x12
        /battle set option:turns value:{turns}
        /unit add name:Vex at:B6 preset:elf owner:ann
        /unit add name:Goblin at:R6 preset:goblin
        /unit add name:Lurker at:R2 preset:ghoul hidden:True
        /queue unit:Goblin order:auto
        /battle begin
    """


@pytest.mark.parametrize("turns", ["sides", "initiative", "simultaneous", "popcorn"])
async def test_a_player_who_is_back_resumes_it(game, turns):
    assert "paused itself" in (await game(f"{fight(turns)}\n@ann /my away auto:True")).posted
    assert "/my back" in (await game.refused("@ann /hold", "not_your_turn")).text
    await game.refused("@eve /my back", "not_found")
    await game("@ann /my back")
    assert (await game("@ann /status"))["waiting"] == ["Vex"]
    await game("@ann /hold")


async def test_from_another_channel_too_and_whatever_was_said_meanwhile(game):
    await game(f"{fight()}\n@ann /my away\n/gm place unit:Goblin at:K2")
    await game("!channel tavern\n@ann /my back\n!channel table")
    await game("@ann /hold")


async def test_a_player_who_was_never_away_resumes_it_only_in_its_channel(game):
    assert "paused itself" in (await game(f"{fight()}\n@ann /queue order:auto")).posted
    await game("@ann /queue clear:True\n!channel tavern")
    await game.refused("@ann /my back", "not_found")
    await game("!channel table\n@ann /my back\n@ann /hold")


@pytest.mark.parametrize("turns", ["sides", "initiative", "simultaneous"])
@pytest.mark.parametrize("meanwhile", ["", "/unit remove unit:Brann"])
async def test_a_gms_pause_stands(game, turns, meanwhile):
    await game(f"{fight(turns)}\n/unit add name:Brann at:B2 owner:bob\n@ann /my away\n/battle pause\n{meanwhile}")
    await game("@ann /my back")
    await game.refused("@ann /my back", "not_found")
    assert "paused" in (await game.refused("@ann /hold", "not_your_turn")).text
