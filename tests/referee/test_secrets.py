"""Two battles that differ only in a secret must look the same to an opponent, by every route."""

import asyncio
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.battle.view import view_of
from tests.harness import Game
from tests.referee.skirmish import HOVER, battle_of, begun, labels, option, setup

FILLER = "/status"  # takes the secret line's place, so that both clocks agree
LOOKS = [
    "/status",
    "/map",
    "/map focus:Lurker",
    "/map round:1",
    "/log",
    "/log unit:Lurker",
    "/catchup",
    "/reach",
    "/reach unit:red",
    "/threats",
    "/route to:T2",
    "/route to:Lurker",
    "/plan",
    "/plan order:f3",
    "/plan order:to B7",
    "/range from:Owl to:Lur",
    "/unit show unit:Lurkr",
    "/unit show unit:all",
    "/queue order:chase Lurker",
    "/hold unit:Lurker",
    "/my turns",
    "/replay",
    "/help",
    "!press Reach",
]
ACTS = [
    "@ann /move order:s 1",
    "@ann /hold",
    "@ann /undo",
    "@ann !press Undo",
    "@ann !press Hold",
    "@ann /queue order:s 1 unless:enemy within 4",
    "@bob /move order:e 1",
    "@bob /hold",
    "/hold unit:Imp",
    "/gm skip",
    "/gm resolve",
    "/map public:true",
    "/reach unit:Imp public:true",
    "!wait 13h",
    "!wait 30h",
]
SECRET_ACTS = [
    "/move unit:Lurker order:n 1",
    "/hold unit:Lurker",
    "/unit edit unit:Lurker hp:9 conditions:asleep 1",
    "/gm place unit:Lurker at:C6",
    "/queue unit:Lurker order:n 1",
    "/gm skip unit:Lurker",
]
ASKS = [
    ("move", "order"),
    ("move", "unit"),
    ("reach", "unit"),
    ("range", "to"),
    ("queue", "order"),
    ("unit add", "side"),
]


def shown(message):
    return message.text, message.picture and (message.picture.data, message.picture.alt), labels(message)


async def as_ann_sees(lines):
    seen = []
    with tempfile.TemporaryDirectory() as folder:
        async with Game(Path(folder), pictures=True) as game:
            for line in lines:
                result = await game.send(line)
                seen.append([(*shown(post), post.pings, post.buttons) for post in result.posts])
                if line.startswith("@ann"):
                    facts = {key: value for key, value in result.items() if key not in ("ms", "image", "posts")}
                    seen.append((line, shown(result.reply), facts))
            for command, name in ASKS:
                seen += [await game.suggest(command, name, "ann", **{name: typed}) for typed in ("", "l", "to L", "f2")]
    return seen


def assert_alike(one, other):
    for here, there in zip(asyncio.run(as_ann_sees(one)), asyncio.run(as_ann_sees(other)), strict=True):
        assert here == there


@settings(max_examples=16)
@given(
    turns=st.sampled_from(["sides", "initiative", "simultaneous", "free"]),
    side=st.sampled_from(["red", "green"]),
    owner=st.sampled_from(["gm", "cy"]),
    position=st.sampled_from([1, 2, 4]),
    play=st.lists(st.sampled_from(ACTS + SECRET_ACTS + [f"@ann {look}" for look in LOOKS]), min_size=8, max_size=16),
)
def test_a_hidden_unit_shows_by_no_route(turns, side, owner, position, play):
    lurker = f"/unit add name:Lurker at:B7 side:{side} owner:{owner} hidden:true {HOVER}"
    lines = [*begun(turns, option("deadline", "24h")).split("\n"), *play]
    lines.insert(position, lurker)
    assert_alike(lines, [FILLER if line in (lurker, *SECRET_ACTS) else line for line in lines])


def test_every_way_of_looking_misses_a_hidden_unit():
    lurker = f"/unit add name:Lurker at:B7 side:green hidden:true {HOVER}"
    lines = [*begun("sides", lurker).split("\n"), SECRET_ACTS[2], *(f"@ann {look}" for look in LOOKS)]
    assert_alike(lines, [FILLER if line in (lurker, *SECRET_ACTS) else line for line in lines])


@settings(max_examples=5)
@given(
    orders=st.lists(
        st.sampled_from(["/move order:w 4", "/move order:up 2 say:Boo", "/hold"]), min_size=2, max_size=2, unique=True
    ),
    looks=st.lists(st.sampled_from(LOOKS), min_size=4, max_size=8),
)
def test_a_sealed_order_shows_by_no_route(orders, looks):
    start, looking = begun("simultaneous").split("\n"), [f"@ann {look}" for look in looks]
    assert_alike([*start, orders[0], *looking], [*start, orders[1], *looking])


async def test_a_hidden_unit_acts_alongside_the_next_visible_one(game):
    await game(f"""{begun("sides", f"/unit add name:Lurker at:B3 side:red hidden:true {HOVER}")}
        @ann /hold
        @bob /hold
        /hold unit:Imp
        #= {{"round": 2, "waiting": ["Owl", "Bat", "Lurker"], "pings": ["ann", "bob"]}}
        /move unit:Lurker order:e 2
        #= {{"waiting": ["Owl", "Bat"], "posts": null}}
        /gm reveal unit:Lurker
        #= {{"says": ["revealed at D3"]}}
        @ann /log
        #= {{"absent": ["B3"]}}""")


async def test_its_side_knows_a_hidden_unit_but_joining_unasked_shows_nothing(game):
    await game(f"""{setup("sides", f"/unit add name:Lurker at:B3 side:blue hidden:true {HOVER}")}
        @ann /status
        #= {{"says": ["Lurker"]}}
        @eve /unit add name:Spy at:A1 side:blue {HOVER}
        @eve /status
        #= {{"absent": ["Lurker"]}}
        @eve /unit add name:lurker at:B3 side:red {HOVER}
        /status
        #= {{"says": ["Lurker 2"]}}
        @ann /map public:true
        #= {{"absent": ["Lurker 2"]}}""")


async def test_notes_and_exact_hit_points_stay_with_the_side(game):
    await game(begun())
    edit = await game("@ann /unit edit hp:37/83\n/unit edit unit:Imp hp:41/97 notes:fears iron")
    assert "badly hurt" in edit.posted
    assert "41" not in edit.posted
    for look in ("/status", "/unit show unit:all", "/log", "/catchup"):
        await game(f'@bob {look}\n#= {{"says": ["37/83"], "absent": ["41/97", "iron"]}}')


@pytest.mark.parametrize("hiding", ["/gm hide unit:Lurker", f"/undo\n/unit add name:Lurker at:B7 hidden:true {HOVER}"])
async def test_a_unit_hidden_during_set_up_was_never_there(game, hiding):
    await game(begun("sides", f"/unit add name:Lurker at:B7 side:green {HOVER}", hiding))
    for look in ("/log", "/catchup", "/map round:0"):
        assert "Lurker" not in str(await game(f"@ann {look}"))
    assert "Lurker" in (await game("/log")).text
    assert "green" not in view_of(await battle_of(game)).sides


async def test_the_undo_hint_is_given_only_where_undo_works(game):
    await game(begun("sides", f"/unit add name:Lurker at:B8 hidden:true {HOVER}"))
    await game('@ann /move order:f3\n#= {"says": ["revealed"], "absent": ["/undo"]}')
    await game('@bob /move order:f3\n#= {"says": ["/undo and send"]}')
