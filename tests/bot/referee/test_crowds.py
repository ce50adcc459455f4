"""The work done for each member of a group must not grow with the group."""

import pytest

from bot.referee import sitting
from bot.referee.documents import RECORD
from bot.referee.turns import moving
from tests.bot.skirmish import HOVER, battle_of, replayed


@pytest.mark.parametrize(
    ("line", "turns"),
    [
        ("/move unit:{} order:n 2", "sides"),
        ("/move unit:{} order:n 2", "simultaneous"),
        ("/move unit:{} order:auto", "sides"),
        ("/hold unit:{}", "sides"),
        ("/hit unit:{} damage:1 push:1 by:Ada", "sides"),
        ("@ann /queue unit:{} order:n 2", "sides"),
    ],
)
async def test_a_larger_group_takes_no_more_views(game, monkeypatch, line, turns):
    side, owner = ("blue", "ann") if "queue" in line else ("red", "gm")
    made, view_of, counts = [], sitting.view_of, []
    monkeypatch.setattr(sitting, "view_of", lambda *given: made.append(given) or view_of(*given))
    for size in 3, 6:
        await game(f"!channel of-{size}\n/battle new system:cubes size:40x20 turns:{turns}")
        await game("/area add shape:burst 1 at:AM2 name:Cloud")
        await game("/unit add name:Imp at:A1 side:red stats:speed=6 maneuver=hover")
        await game("/unit add name:Ada at:T19 side:green owner:bob stats:speed=6 maneuver=hover")
        for column in "DGJMPS"[:size]:
            await game(
                f"/unit add name:Orc{column} at:{column}9 side:{side} owner:{owner} hp:9 stats:speed=6 maneuver=hover"
            )
        await game("/battle begin")
        made.clear()
        await game(line.format(",".join(f"Orc{column}" for column in "DGJMPS"[:size])))
        counts.append(len(made))
    assert counts[0] == counts[1]


async def column(game, *more):
    """Orcs A to H in column C, with the last in front as they go south."""
    orcs = [f"/unit add name:Orc{name} at:C{row} {HOVER}" for row, name in enumerate("ABCDEFGH", 1)]
    ada = f"/unit add name:Ada at:J1 side:green owner:ann {HOVER}"
    await game("\n".join(["/battle new system:cubes size:10x10", *orcs, ada, *more, "/battle begin"]))


async def test_a_column_that_is_listed_from_the_rear_is_judged_no_more_than_twice_over(game, monkeypatch):
    await column(game)
    judged, plan = [], moving.plan
    monkeypatch.setattr(moving, "plan", lambda *given, **more: judged.append(given) or plan(*given, **more))
    moved = await game("/move unit:red order:s 1")
    assert sorted(unit["at"] for unit in moved["units"]) == [f"C{row}" for row in range(2, 10)]
    assert len(judged) <= 16


async def test_those_behind_one_that_cannot_move_are_told_who_is_in_the_way(game):
    await column(game, "/terrain kind:wall cells:C9")
    refused = await game.refused("/move unit:OrcF,OrcG,OrcH order:s 1", "illegal")
    assert "through OrcG at C7" in refused.text
    assert "through OrcH at C8" in refused.text
    assert "a wall at C9" in refused.text


async def test_a_groups_log_entry_does_not_list_who_is_due_after_each_move(game):
    await column(game)
    await game("/move unit:red order:e 1")
    [entry] = await game.store.battles.entries((await game.stored()).id, newest_first=True, limit=1)
    kinds = [event.kind for event in RECORD.read(entry.document).events]
    assert (kinds.count("moved"), kinds.count("turns") <= 3) == (8, True)
    assert await replayed(game) == await battle_of(game)
