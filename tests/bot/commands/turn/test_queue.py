import pytest

from tests.bot.skirmish import begun, option

ROUND = "@ann /hold\n@bob /hold\n"


async def test_a_destination_is_flown_over_several_rounds_with_no_ping(game):
    await game(f"""{begun()}
        {ROUND}
        @ann /queue order:to L10
        #= {{"posts": null}}
        /hold
        #= {{"pings": ["bob"]}}
        @bob /hold
        /hold
        @bob /hold
        /hold
        #= {{"pings": ["bob"]}}
        @ann /unit show
        #= {{"unit": {{"at": "L10"}}}}
        @bob /hold
        /hold
        #= {{"pings": ["ann", "bob"]}}""")


async def test_a_route_is_queued_from_its_button(game):
    await game(f"""{begun()}
        @ann /route to:L10
        #= {{"rounds": 3, "proven_fastest": true}}
        @ann !press Queue
        #= {{"waiting": ["Bat"]}}""")


@pytest.mark.parametrize(("verb", "distance"), [("chase", 8), ("flee", 15)])
async def test_chase_and_flee(game, verb, distance):
    await game(f"{begun('sides', option('ceiling', '2'))}\n@bob /queue order:{verb} imp")
    assert (await game("/range from:Bat to:Imp"))["range"] == distance


@pytest.mark.parametrize(
    ("queued", "change", "reason"),
    [
        ("order:f2", "/terrain kind:wall cells:B9", "wall"),
        ("order:f2 unless:Enemy within 3", "/gm place unit:Imp at:E12", "Imp is within 3"),
        ("order:chase Imp", "/unit add name:Rat at:T1 preset:stirge\n/unit edit unit:Imp down:true", "no longer"),
    ],
)
async def test_it_cancels_itself_and_only_its_player_learns_why(game, queued, change, reason):
    await game(f"{begun()}\n{ROUND}@ann /queue {queued}\n{change}")
    turn = await game("/hold unit:red")
    assert turn.pings == ["ann", "bob"]
    assert reason not in turn.posted
    assert reason in (await game("@ann !press Why?")).text
    await game.refused("@bob !press Why?", "forbidden")
    assert reason not in (await game("@bob /log unit:Owl")).text


async def test_unless_the_wind_changes(game):
    await game("""/battle new system:skyship
        /unit add name:Gull at:M10 preset:galley
        /unit add name:Oar at:C10 owner:ann preset:galley
        /battle begin
        @ann /queue order:f2 unless:wind changes
        /gm wind from:north-east strength:2
        /hold
        #= {"waiting": ["Oar"], "pings": ["ann"]}""")


async def test_a_queue_can_be_seen_cleared_and_is_checked(game):
    await game(f"""{begun()}
        {ROUND}
        @ann /queue order:f9
        #= {{"error": {{"code": "illegal"}}}}
        @ann /queue order:f1 unless:it rains
        #= {{"error": {{"code": "unreadable"}}}}
        @ann /queue order:e 3
        @ann /queue
        #= {{"says": ["e 3"]}}
        @bob /unit show unit:Owl
        #= {{"absent": ["e 3"]}}
        @ann /queue clear:true
        /hold
        #= {{"waiting": ["Owl", "Bat"]}}""")


async def test_a_queued_order_is_sealed_in_simultaneous_turns(game):
    await game(f"""{begun("simultaneous")}
        @ann /queue order:to B2
        #= {{"waiting": ["Bat", "Imp"]}}
        @bob /hold
        /hold
        #= {{"round": 2, "pings": ["bob", "gm"]}}
        /gm resolve
        /unit show unit:Owl
        #= {{"unit": {{"at": "B2"}}}}""")


async def test_an_undo_is_not_spent_at_once_by_the_next_turns_order(game):
    await game(f"""{begun()}
        @ann /move order:n 2
        @ann /queue order:n 3
        @ann /undo
        #= {{"unit": {{"at": "B10"}}, "waiting": ["Owl", "Bat"], "says": ["is dropped"]}}""")


async def test_withdrawing_a_standing_order_withdraws_it(game):
    await game(f"""{begun("simultaneous")}
        @ann /queue order:chase Imp
        @ann /undo
        #= {{"waiting": ["Owl", "Bat", "Imp"]}}""")


async def test_an_order_queued_after_a_sealed_one_is_for_the_next_round(game):
    await game(f"""{begun("simultaneous")}
        @ann /move order:n 2
        @ann /queue order:n 3
        #= {{"says": ["next round", "B5"]}}
        @bob /hold
        /hold
        #= {{"says": ["B8"], "pings": ["bob", "gm"]}}
        @bob /hold
        /hold
        #= {{"says": ["B5"], "pings": ["ann", "bob", "gm"]}}""")


async def test_a_new_standing_order_replaces_this_rounds_too(game):
    await game(f"""{begun("simultaneous")}
        @ann /queue order:chase Imp
        @ann /queue order:n 3
        @bob /hold
        /hold
        #= {{"says": ["B7"]}}""")


async def test_a_search_that_fails_cancels_the_order_and_holds_nobody_up(game):
    async def out_of_memory(*_):
        raise MemoryError

    await game(f"{begun()}\n{ROUND}@ann /queue order:to L10")
    await game.restart(workers=out_of_memory)
    await game("""/hold
        #= {"round": 2, "pings": ["ann", "bob"]}
        @ann !press Why?
        #= {"says": ["error id"]}""")


async def test_behind_a_unit_is_a_destination_over_several_rounds(game):
    await game(begun() + '\n/queue order:behind Owl\n#= {"says": ["again each round"]}')


async def test_any_unit_but_the_one_ordered_is_offered_to_chase(game):
    await game(begun("sides", "/unit edit unit:Bat owner:gm"))
    offered = await game.suggest("queue", "order", order="chase", unit="Imp")
    assert [each.value for each in offered if "Imp" in each.value or "Bat" in each.value] == ["chase Bat"]


async def test_clearing_a_group_reaches_units_whose_turn_it_is_not(game):
    await game(f"{begun()}\n/queue unit:Imp order:n 1\n/queue unit:all clear:true")
    assert (await game("/hold unit:blue"))["waiting"] == ["Imp"]


@pytest.mark.parametrize("turns", ["sides", "simultaneous"])
async def test_rounds_that_go_by_in_one_post_each_have_one_heading(game, turns):
    posted = (
        await game(f"""
        /battle new system:5e size:30x6
        /battle set option:turns value:{turns}
        /unit add name:Vex at:A3 preset:elf owner:ann
        /battle begin
        @ann /queue order:to S3
    """)
    ).posted
    story = posted.rpartition("\n\n")[0]
    assert story.count("**Round 2") == 1
    assert story.index("A3 → G3") < story.index("**Round 2") < story.index("G3 → M3")
