"""A view takes work for every unit, so what is done to a group must not make one for each member."""

import pytest

from bot.referee import sitting


@pytest.mark.parametrize(
    "line",
    [
        "/move unit:{} order:n 2",
        "/hold unit:{}",
        "/hit unit:{} damage:1 push:1 by:Ada",
        "@ann /queue unit:{} order:n 2",
    ],
)
async def test_a_larger_group_takes_no_more_views(game, monkeypatch, line):
    side, owner = ("blue", "ann") if "queue" in line else ("red", "gm")
    made, view_of, counts = [], sitting.view_of, []
    monkeypatch.setattr(sitting, "view_of", lambda *given: made.append(given) or view_of(*given))
    for size in 3, 6:
        await game(f"!channel of-{size}\n/battle new system:cubes size:40x20")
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
