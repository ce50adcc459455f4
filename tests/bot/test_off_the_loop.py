"""Heavy work other than searches waits for a worker too, while other tables play on."""

import asyncio
import pickle

import pytest

CAMP = """
/battle new system:5e size:{size} turns:free
/terrain kind:wall cells:J1:J12
/unit add name:Ant at:C9 side:blue owner:ann count:3 stats:speed=30
/unit add name:Orc at:L9 side:red stats:speed=30
/battle begin
"""


class Gate:
    """Workers that answer, through pickles, only while it is `open`."""

    def __init__(self):
        self.open, self.asked = asyncio.Event(), asyncio.Queue()

    async def __call__(self, call):
        self.asked.put_nowait(call)
        await self.open.wait()
        return pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(call))()))


@pytest.mark.parametrize(
    ("name", "values"),
    [("move", {"unit": "Ant 1", "order": "s 2"}), ("map", {"round": 0}), ("replay", {})],
)
async def test_a_small_table_plays_on_while_a_large_one_waits_for_its_worker(game, name, values):
    fog = "/battle set option:fog value:sight\n/move unit:Ant 1 order:e 3"
    await game(f"!channel large{CAMP.format(size='150x150')}{fog}")
    caller = game.caller("gm")
    await game(f"!channel small{CAMP.format(size='20x20')}{fog}")
    await game.restart(workers=(gate := Gate()))
    async with asyncio.timeout(60):
        large = asyncio.create_task(game.referee.run(caller, name, values))
        await gate.asked.get()
        await game('!channel small\n@ann /move unit:Ant 1 order:s 2\n#= {"unit": {"at": "F11"}}')
        assert not large.done()
        gate.open.set()
        reply = await large
    assert not reply.refusal, reply.text


async def test_what_a_worker_sees_is_recorded(game):
    await game(CAMP.format(size="150x150"))
    await game.restart(workers=(gate := Gate()))
    gate.open.set()
    await game("/battle set option:fog value:sight\n/unit add name:Imp at:L11 side:red stats:speed=30")
    assert "Imp" not in (await game("@ann /status")).text
    await game("@ann /move unit:Ant 1 order:dash, s 6, e 6")
    assert "Imp" in (await game("@ann /status")).text
    assert not gate.asked.empty()
