"""Who may use a command, and whose a shortcut is."""

from dataclasses import replace

import pytest

from bot.referee.answering.perform import Shortcut, perform, shortcuts
from bot.referee.declaring.declare import COMMANDS, answers_in_place
from rules.battle.state import Options
from tests.bot.skirmish import labels
from tests.bot.tables import NOON, Drafts, press, refusal, table_for
from tests.rules.battle.cast import ANN, BOB, EVE, GM, battle, unit

OWL = unit("Owl", ANN, moves=3)
FIGHT = battle(OWL, unit("Imp"), options=Options(gm_role=77))
MANAGERS_TOO = {"battle end", "gm add", "gm remove"}
GMS_ONLY = {name for name in COMMANDS if name.startswith(("gm ", "wall ", "zone ", "fog "))} | {
    "terrain",
    "unit party",
    "unit monsters",
    *(
        f"battle {word}"
        for word in ("begin", "pause", "resume", "end", "set", "resize", "background", "thread", "invite")
    ),
    *(f"{group} {word}" for group in ("marker", "goal") for word in ("add", "remove")),
}


async def lets_in(table, name):
    """An option that no command has is refused just after the caller is let in."""
    code = (await refusal(perform(table, name, {"nonsense": "1"}))).code
    assert code in ("unreadable", "forbidden")
    return code == "unreadable"


@pytest.mark.parametrize(
    ("who", "caller", "barred"),
    [
        (GM, {}, set()),
        (EVE, {"held_roles": frozenset({77})}, set()),
        (ANN, {"held_roles": frozenset({78})}, GMS_ONLY),
        (EVE, {"manages_server": True}, GMS_ONLY - MANAGERS_TOO),
    ],
    ids=["GM", "GM by role", "player", "manager"],
)
async def test_who_may_use_which_command(who, caller, barred):
    table = table_for(who, FIGHT, **caller)
    assert {name for name in COMMANDS if not await lets_in(table, name)} == barred


async def test_a_refusal_names_the_gm():
    assert "The GM here is gm." in (await refusal(perform(table_for(ANN, FIGHT), "gm skip", {}))).message


async def test_an_ended_battle_can_be_looked_at_but_not_played():
    ended, none = table_for(GM, replace(FIGHT, status="ended")), table_for(GM, None)
    assert await lets_in(ended, "status")
    assert await lets_in(none, "roll")
    for table, name in [(ended, "move"), (none, "status"), (none, "no such")]:
        assert (await refusal(perform(table, name, {}))).code == "not_found"


async def offered(who, fight, *choices):
    table = table_for(who, fight, drafts := Drafts())
    return drafts, *(await shortcuts(table, choices))[0]


SHOW = Shortcut("Show", "unit show", {"unit": "id:owl"}, {"owl": 3})


async def test_a_shortcut_runs_its_own_command_for_its_own_person():
    drafts, _, button = await offered(ANN, FIGHT, Shortcut("Help", "help", {}), SHOW)
    assert [(each.at, each.battle, each.person) for each in drafts.values()] == [(NOON, 1, ANN.id)]
    table = table_for(ANN, FIGHT, drafts)
    assert ((await press(table, button)).facts["unit"]["name"], table.command) == ("Owl", "unit show")
    for other in GM, BOB:
        assert (await refusal(press(table_for(other, FIGHT, drafts), button))).code == "forbidden"


@pytest.mark.parametrize(
    ("now", "id"),
    [(FIGHT, 2), (None, 1), (battle(replace(OWL, moves=4)), 1), (battle(replace(OWL, hidden=True)), 1)],
    ids=["another battle", "no battle", "moved", "hidden"],
)
async def test_a_shortcut_goes_stale(now, id):
    drafts, button = await offered(EVE, FIGHT, SHOW)
    for kept in drafts, Drafts():
        assert (await refusal(press(table_for(EVE, now, kept, id), button))).code == "stale"


async def test_a_shortcut_made_with_no_battle_works_in_any():
    drafts, button = await offered(EVE, None, Shortcut("Help", "help", {}))
    assert "/move" in (await press(table_for(EVE, FIGHT, drafts), button)).text


async def test_the_shortcut_of_one_who_is_no_longer_a_gm_is_refused():
    drafts, button = await offered(GM, FIGHT, Shortcut("Skip", "gm skip", {}))
    assert (await refusal(press(table_for(GM, replace(FIGHT, gms=(BOB,)), drafts), button))).code == "forbidden"


async def test_a_question_about_the_unit_offers_only_the_callers_own_and_keeps_what_was_typed():
    moths = [unit(f"Moth {number}", ANN) for number in range(1, 26)]
    fight = battle(OWL, unit("Bat", BOB), *moths, due=["owl", "bat", "moth 1"])
    asked = await perform(table_for(ANN, fight, drafts := Drafts()), "hold", {"say": "Hoo"})
    assert (asked.refusal.code, labels(asked)) == ("ambiguous", ["Owl", "Moth 1", "All of them"])
    await press(table := table_for(ANN, fight, drafts), every := asked.buttons[0][2])
    assert (table.view.due, "Hoo" in table.lines[-1].text) == (("bat",), True)
    assert (await refusal(press(table_for(ANN, table.battle, drafts), every))).code == "stale"
    many = await perform(table_for(ANN, fight), "unit edit", {"hp": "3"})
    assert [len(row) for row in many.buttons] == [5, 5, 5, 5, 4]


async def test_a_question_about_the_unit_has_no_button_that_would_drop_a_person():
    refused = await refusal(perform(table_for(GM, FIGHT.with_units(unit("Orc"))), "unit edit", {"owner": BOB}))
    assert (refused.code, "again, with unit" in refused.message) == ("ambiguous", True)


async def test_a_shortcut_replaces_its_message_only_if_asked_to():
    _, *buttons = await offered(ANN, FIGHT, SHOW, replace(SHOW, in_place=True))
    assert [answers_in_place(each.id) for each in buttons] == [False, True]
    assert (await shortcuts(table_for(ANN, FIGHT, drafts := Drafts()), []), drafts) == ((), {})
