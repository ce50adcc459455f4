"""Confirm, the helm, offers and autocomplete."""

import pytest

from tests.bot.skirmish import begun, labels, press

THORN = """/battle new system:skyship size:30x30 turns:free
    /gm wind from:E strength:4
    /unit add name:Wind Thorn at:M21 altitude:5 stats:class=C drive=sail rig=1/5/5/4 run=0
    /battle begin"""


async def test_a_plan_made_out_of_turn_is_confirmed_when_the_turn_comes_and_only_once(game):
    await game(f"""{begun()}
        /plan order:w 2 say:Now!
        #= {{"confirm": true, "posts": null}}""")
    plan = (await game("/plan order:w 2 say:Now!")).reply
    assert (await press(game, "gm", plan, "Confirm")).refusal.code == "not_your_turn"
    await game("@ann /hold\n@bob /hold")
    await game.restart()
    assert (await press(game, "ann", plan, "Confirm")).refusal.code == "forbidden"
    assert (await press(game, "gm", plan, "Confirm")).facts["unit"]["at"] == "N10"
    assert (await press(game, "gm", plan, "Confirm")).refusal.code == "stale"


async def test_confirm_does_nothing_if_the_order_would_now_do_something_else(game):
    await game(f"{begun()}\n@ann /plan order:f2\n/gm place unit:Owl at:H10")
    await game.refused("@ann !press Confirm", "stale")


async def test_a_risky_order_shows_its_exact_odds(game):
    await game("""/battle new system:agility turns:free
        /unit add name:Car at:H12 stats:agility=1 skill=2 band=2
        /battle begin
        /move order:push f2 r2
        #= {"confirm": true, "posts": null, "says": ["41.7%", "5 in 12"]}
        !dice 2 6
        !press Confirm
        #= {"check": {"success": true}, "says": ["(2, 6)"]}""")


async def test_a_refusal_offers_a_legal_order_on_a_button(game):
    await game(THORN)
    refused = await game.refused("/move order:f3 r", "illegal")
    assert refused["error"]["step"] == 2
    moved = await game(f"!press {labels(refused.reply)[0]}")
    assert (moved["unit"]["facing"], moved["left"]) == ("NE", 0)


async def test_the_helm_offers_only_legal_steps_and_steps_back(game):
    await game(THORN)
    pad = (await game("!press Plan")).reply
    assert "Confirm" not in labels(pad)
    assert [(key.label, key.disabled) for key in pad.buttons[0][:3]] == [
        ("Left", True),  # with no straight run behind it, it cannot turn yet
        ("Forward", False),
        ("Right", True),
    ]
    first = await press(game, "gm", pad, "Forward")
    assert first.facts["order"] == "f"
    assert (await press(game, "gm", pad, "Forward")).facts["left"] == 7  # a tap on the first drawing counts too
    await game.restart()
    await press(game, "gm", first, "Step back")
    pad = await press(game, "gm", first, "Step back")
    assert pad.facts["left"] == 9
    pad = await press(game, "gm", pad, "Finish the move")
    assert (await press(game, "gm", pad, "Confirm")).facts["unit"]["at"] == "M12"


async def test_autocomplete_says_where_an_order_ends_or_what_is_wrong(game):
    await game(THORN)
    first, *following = await game.suggest("move", "order", order="f4 r")
    assert (first.value, "M17" in first.label, "1 MV left" in first.label) == ("f4 r", True, True)
    assert following
    for each in following:
        assert (await game(f"/plan order:{each.label}"))["order"] == (await game(f"/plan order:{each.value}"))["order"]
    wrong, *_ = await game.suggest("move", "order", order="f3 r")
    assert "Step 2" in wrong.label


@pytest.mark.parametrize(
    ("command", "name", "values"),
    [
        ("unit add", "preset", {"preset": "clip"}),
        ("unit add", "stats", {"preset": "galley", "stats": "cla"}),
        ("battle set", "option", {"option": "shift", "value": "on"}),
    ],
)
async def test_a_suggestions_label_is_taken_for_its_value(game, command, name, values):
    await game(THORN)
    first, *_ = await game.suggest(command, name, **values)
    needed = {"name": "Second", "at": "C9"} if command == "unit add" else {}
    reply = await game.referee.run(game.caller(), command, {**needed, **values, name: first.label})
    assert first.label != first.value
    assert reply.refusal is None


async def test_reach_in_words_by_level_and_in_public(game):
    await game(begun())
    level = await game("@ann /reach altitude:4 public:true")
    assert {tuple(each["any"]) for each in level["reach"].values()} == {(4,)}
    assert len(level["reach"]) == 6 * 9  # columns A to F, rows 6 to 14
    assert "A6–A14" in level.posted
    assert "Side view" in labels(level.reply)


async def test_threats_are_the_enemies_reach(game):
    await game(begun())
    threats = (await game("@ann /threats"))["threats"]
    assert threats == {"Imp": (await game("@ann /reach unit:Imp"))["reach"]}


async def test_autocomplete_finishes_a_word_and_finds_a_short_way(game):
    await game(THORN)
    assert "f2 right" in [each.value for each in await game.suggest("move", "order", order="f2 rig")]
    assert "M17" in (await game.suggest("move", "order", order="f4"))[0].label
    await game("/battle end\n" + begun())
    assert "B7" in (await game.suggest("move", "order", "ann", order="to B7"))[0].label.partition("(")[2]


async def test_a_goal_that_is_too_far_offers_a_route(game):
    await game(THORN)
    await game.refused("/move order:to M3", "unreachable")
    assert "arrives in 2 rounds" in (await game("!press Route there")).text  # 18 hexes at MV 9


async def test_a_plan_says_when_it_lands(game):
    await game("/battle new system:vehicles\n/unit add name:Baron at:C10 facing:E altitude:15 preset:biplane")
    await game("/battle begin")
    assert "It would land at H10" in (await game("/plan order:f2 dive 3")).text
    assert "It would end at O10, 15 ft up" in (await game("/plan order:f12")).text


async def test_one_that_is_stopped_with_nothing_left_is_not_told_to_move_again(game):
    await game("""/battle new system:5e
        /unit add name:Brann at:C10 preset:dwarf owner:ann
        /unit add name:Sneak at:E10 preset:goblin hidden:True
        /battle begin""")
    assert "0 ft left. End the turn with /done." in (await game("@ann /move order:e 3")).reply.text
