"""Searches share the workers fairly. The workers here finish only when a test lets them."""

import asyncio
from dataclasses import replace

import pytest

from bot.terminal import ids
from bot.workers import Rota
from renders.scene import Scene

UNITS = {
    "Wren": "mode=fly speed=20 maneuver=good",  # light
    "Hawk": "mode=fly speed=90 maneuver=average",  # heavy
    "Roc": "mode=fly speed=200 maneuver=average",  # slow
    "Comet": "mode=fly speed=400 maneuver=average",  # too big
}


async def settle():
    for _ in range(5):
        await asyncio.sleep(0)


class Searches:
    """Each is named by its channel and its person, and runs until it is ended."""

    def __init__(self, workers):
        self.rota, self.running, self.tasks = Rota(workers), [], {}

    async def start(self, *names, slow=False):
        for name in names:
            self.tasks[name] = asyncio.create_task(self._search(name, slow))
        await settle()

    async def _search(self, name, slow):
        channel, person = name.split()[:2]
        async with self.rota.turn(channel, person, slow=slow):
            self.running.append(name)
            await asyncio.Event().wait()

    async def end(self, name):
        self.running = [each for each in self.running if each != name]
        self.tasks[name].cancel()
        await settle()


@pytest.mark.parametrize("others", [("a bob", "a cat"), ("b ann", "c ann")])
async def test_one_channel_or_person_has_one_worker(others):
    searches = Searches(3)
    await searches.start("a ann", *others, "z zed")
    assert searches.running == ["a ann", "z zed"]
    await searches.end("a ann")
    assert searches.running == ["z zed", others[0]]


async def test_a_search_that_waits_for_its_person_does_not_hold_up_its_channel():
    searches = Searches(2)
    await searches.start("a ann", "b ann", "b bob")
    assert searches.running == ["a ann", "b bob"]


async def test_whoever_has_just_had_the_worker_goes_to_the_back():
    searches = Searches(1)
    await searches.start("a ann 1", "a ann 2", "b ann 3", "c cat", "d dan")
    served = []
    while searches.running:
        served += searches.running
        await searches.end(served[-1])
    assert served == ["a ann 1", "c cat", "d dan", "a ann 2", "b ann 3"]


async def test_a_job_that_needs_all_the_memory_waits_for_those_under_way_and_lets_no_more_start():
    searches = Searches(3)
    await searches.start("a ann", "b bob", "c cat")
    first, second = (asyncio.create_task(searches.rota.clear_for(channel)) for channel in "ab")
    await searches.start("d dan")
    assert (first.done(), second.done()) == (False, False)
    await searches.end("c cat")
    assert (first.done(), second.done(), searches.running) == (False, True, ["a ann", "b bob"])
    await searches.end("b bob")
    assert (first.done(), searches.running) == (True, ["a ann"])
    await searches.end("a ann")
    assert searches.running == ["d dan"]


async def test_slow_searches_leave_a_worker_free_unless_there_is_only_one():
    two, one = Searches(2), Searches(1)
    for searches in two, one:
        await searches.start("a ann", "b bob", slow=True)
        await searches.start("c cat")
    assert (two.running, one.running) == (["a ann", "c cat"], ["a ann"])
    await two.end("a ann")
    assert two.running == ["c cat", "b bob"]


async def test_a_search_that_is_given_up_while_it_waits_takes_no_worker():
    searches = Searches(1)
    await searches.start("a ann", "b bob", "c cat")
    await searches.end("b bob")
    await searches.end("a ann")
    assert searches.running == ["c cat"]


class TwoWorkers:
    """While `jammed`, a search takes a worker and never gives it back."""

    def __init__(self):
        self.jammed, self.free = True, asyncio.Semaphore(2)

    async def __call__(self, search):
        assert not self.free.locked(), "a search was sent to busy workers"
        async with self.free:
            return await asyncio.Event().wait() if self.jammed else search()


@pytest.fixture
async def evening(game):
    """Three tables with the same fliers, and a way to start searches there that never end."""
    for channel in "abc":
        await game(f"!channel {channel}\n/battle new system:vehicles size:100x100 turns:free")
        for row, (name, stats) in enumerate(UNITS.items(), 50):
            await game(f"/unit add name:{name} at:AX{row} facing:E altitude:500 owner:cat stats:{stats}")
        await game("/battle begin")
    game.workers, tasks = TwoWorkers(), []
    await game.restart(workers=game.workers)
    rota = game.referee.services.rota
    turn, asked = rota.turn, asyncio.Queue()
    rota.turn = lambda *who, **how: asked.put_nowait(who) or turn(*who, **how)

    async def jam(person, channel, unit):
        caller = replace(game.caller(person), channel=ids.channel(channel))
        tasks.append(asyncio.create_task(game.referee.run(caller, "reach", {"unit": unit})))
        await asked.get()

    game.jam = jam
    yield game
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


@pytest.mark.parametrize(
    "searches",
    [
        [("ann", "a", "Hawk"), ("ann", "b", "Hawk"), ("ann", "a", "Roc")],
        [("ann", "a", "Hawk"), ("bob", "a", "Hawk"), ("dan", "a", "Roc")],
        [("ann", "a", "Roc"), ("bob", "b", "Roc")],
    ],
    ids=["one person's", "one channel's", "the slowest"],
)
async def test_heavy_searches_leave_a_worker_for_another_channels_move(evening, searches):
    for search in searches:
        await evening.jam(*search)
    evening.workers.jammed = False
    async with asyncio.timeout(60):
        await evening('@cat /move unit:Hawk order:to BJ51\n#= {"unit": {"at": "BJ51"}}')


async def test_with_every_worker_busy_small_searches_are_answered_and_too_big_ones_refused(evening):
    await evening.jam("ann", "a", "Roc")
    await evening.jam("bob", "b", "Hawk")
    async with asyncio.timeout(60):
        await evening('@cat /move unit:Wren order:to BA50\n#= {"unit": {"at": "BA50"}}\n@cat /reach unit:Wren')
        await evening("@cat /move unit:Hawk order:f12")
        for line in "/reach unit:Comet", "/move unit:Comet order:to CA53", "/plan unit:Comet order:f2 to CA53":
            await evening.refused(f"@cat {line}", "limit")


async def test_a_heavy_reach_is_read_by_a_worker_and_the_painter_only_draws_it(evening):
    painted = []

    async def painter(work):
        painted.append(work.args[0])
        return work()

    evening.workers.jammed = False
    await evening.restart(pictures=True, painter=painter)
    assert "image" in await evening("@cat /reach unit:Hawk")
    assert [type(each) for each in painted] == [Scene]
