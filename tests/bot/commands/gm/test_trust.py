"""A side's secrets do not come with a later battle, a departed player's unit or a stand-in's job."""

import pytest

from tests.bot.skirmish import HOVER, begun, labels, setup

BLUE_SECRETS = (
    f"/unit add name:Lurker at:H8 side:blue hidden:true {HOVER}",
    "/unit edit unit:Bat hp:17",
    "/unit edit unit:Owl hp:13 notes:fears iron",
)
JOINS = f"@eve /unit add name:Spy at:A1 {HOVER}"
UNSEEN = '#= {"absent": ["Lurker", "17/17"]}'
SEEN = '#= {"says": ["Lurker", "17/17"]}'


@pytest.mark.parametrize(
    ("answer", "expected", "buttons"),
    [
        ("/status", UNSEEN, ["Allow", "Refuse"]),
        ("/gm refuse player:eve", UNSEEN, []),
        ("/gm allow player:eve", SEEN, []),
    ],
    ids=["unanswered", "refused", "allowed"],
)
async def test_the_gms_answer_carries_over_to_the_next_battle(game, answer, expected, buttons):
    await game(f"{begun('sides', *BLUE_SECRETS, JOINS, answer)}\n/battle end\n/battle new from:last keep:blue")
    await game(f"@eve /status\n{expected}")
    assert labels((await game("/status")).reply) == ["Set up", *buttons]


async def test_a_unit_on_the_side_is_no_way_to_a_departed_players_notes(game):
    await game(f"{begun('sides', *BLUE_SECRETS, JOINS)}\n@ann /my forget\n@ann !press Confirm")
    await game(
        '@eve /unit claim unit:Owl\n#= {"asked": true}\n@eve /unit show unit:Owl\n#= {"absent": ["iron", "13/13"]}'
    )
    await game('@bob /unit claim unit:Owl\n#= {"unit": {"owner": "bob"}}')


@pytest.mark.parametrize("answer", ["/status\n!press Allow", "/gm allow player:eve"])
async def test_a_players_stand_in_knows_only_what_they_play_until_a_gm_agrees(game, answer):
    await game(f"{begun('sides', *BLUE_SECRETS)}\n@ann /my away stand_in:eve")
    await game(f"@eve /status\n{UNSEEN}\n@eve /log\n{UNSEEN}")
    await game('@eve /unit edit hp:-1\n#= {"says": ["12/13"]}\n@eve /log\n#= {"says": ["12/13"]}')
    await game(f"{answer}\n@eve /status\n{SEEN}")
    assert labels((await game("/status")).reply) == []
    await game(f"@ann /my away stand_in:fay\n@fay /status\n{UNSEEN}\n@eve /status\n{UNSEEN}")


async def test_a_refused_stand_in_is_not_asked_about_again(game):
    await game(f"{begun('sides', *BLUE_SECRETS)}\n@ann /my away stand_in:eve\n/gm refuse player:eve")
    assert labels((await game("/status")).reply) == []
    await game(f"@eve /status\n{UNSEEN}")


async def test_a_stand_in_does_not_read_the_owners_secret_rolls(game):
    await game(f"{begun()}\n@ann /roll dice:1d20 reason:to lie secret:True\n@ann /my away stand_in:eve")
    await game('@eve /log\n#= {"absent": ["to lie"]}')


async def test_a_stand_in_whom_the_gm_names_shares_the_secrets(game):
    await game(f"{setup('sides', *BLUE_SECRETS)}\n/gm away player:ann stand_in:eve\n@eve /status\n{SEEN}")


async def test_a_rewind_keeps_the_claim_on_a_unit_that_has_changed_sides_since(game):
    await game(begun("sides", *BLUE_SECRETS, f"/unit add name:Elk at:A1 claimable:true {HOVER}"))
    await game("@eve /unit claim\n/unit edit unit:Elk side:green\n/gm rewind entry:9")
    await game('/unit show unit:Elk\n#= {"unit": {"owner": "eve", "side": "blue"}}')
    await game(f"@eve /status\n{UNSEEN}")
