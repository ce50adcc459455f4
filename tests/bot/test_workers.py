import asyncio
import multiprocessing
import os
import subprocess
import sys
import time

import psutil
import pytest

from bot.workers import WorkerDied, Workers


async def test_work_runs_in_another_process_that_starts_when_needed_and_outlives_a_death():
    before = set(multiprocessing.active_children())
    with Workers(1) as workers:
        assert set(multiprocessing.active_children()) == before
        first = await workers.run(os.getpid)
        assert first != os.getpid()
        with pytest.raises(ZeroDivisionError):
            await workers.run(divmod, 1, 0)
        psutil.Process(first).kill()
        assert await asyncio.gather(workers.run(pow, 2, 5), workers.run(pow, 3, 2)) == [32, 9]
    assert set(multiprocessing.active_children()) == before


async def test_a_call_that_kills_every_worker_fails_alone():
    with Workers(1) as workers:
        with pytest.raises(WorkerDied):
            await workers.run(os._exit, 1)
        assert await workers.run(abs, -4) == 4


async def test_each_caller_gets_its_own_answer_however_long_and_whoever_gives_up():
    with Workers(1) as workers:
        messages = [bytes([97 + number]) * 10**number for number in (6, 0, 7, 2, 6)]
        abandoned = asyncio.create_task(workers.run(time.sleep, 0.2))
        calls = [asyncio.create_task(workers.run(bytes.upper, each)) for each in messages]
        await asyncio.sleep(0.01)
        abandoned.cancel()
        calls.pop(0).cancel()
        assert await asyncio.gather(*calls) == [each.upper() for each in messages[1:]]
        with pytest.raises(TypeError, match="cannot pickle"):
            await workers.run(memoryview, b"")


async def test_a_second_worker_starts_only_while_the_first_is_busy():
    with Workers(2) as workers:
        assert await workers.run(os.getpid) == await workers.run(os.getpid)
        assert len({*await asyncio.gather(*(workers.run(os.getpid) for _ in range(4)))}) == 2


PARENT = """
import asyncio, os
from bot.cli import main  # as the executable does, which a spawned process imports again
from bot.workers import Workers

async def work():
    workers = Workers(1)
    print(await workers.run(os.getpid))
    print(*await workers.run(eval, "list(__import__('sys').modules)"), flush=True)
    await asyncio.sleep(60)

if __name__ == "__main__":
    asyncio.run(work())
"""


def test_a_worker_is_light_and_dies_with_its_parent_in_silence(tmp_path):
    (tmp_path / "parent.py").write_text(PARENT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, tmp_path / "parent.py"], **pipes) as parent:
        worker, modules = int(parent.stdout.readline()), set(parent.stdout.readline().split())
        parent.kill()
        assert parent.communicate(timeout=30) == ("", "")  # the pipes end only when the worker, too, has gone
    assert worker != parent.pid
    assert not modules & {"discord", "sqlalchemy", "PIL", "storage", "renders", "bot.referee"}


async def test_making_room_stops_an_idle_worker_and_leaves_a_busy_one():
    with Workers() as workers:
        first = await workers.run(os.getpid)
        busy = asyncio.create_task(workers.run(os.getpid))
        await asyncio.sleep(0)
        workers.make_room()
        assert await busy == first
        workers.make_room()
        assert await workers.run(os.getpid) != first
