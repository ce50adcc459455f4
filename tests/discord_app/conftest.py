import logging

import pytest

from storage import Store
from tests.discord_app.club import Club, Host
from tests.discord_app.process import Processes
from tests.discord_app.standin import StandIn


@pytest.fixture
async def host(tmp_path):
    async with await Store.open(tmp_path / "wingover.db") as store:
        yield Host(store, tmp_path)


@pytest.fixture
def simcord_bot(host):
    return host.bot()


@pytest.fixture
def errors():
    """The ERROR records logged. A test that expects one takes it out."""
    handler, records = logging.Handler(logging.ERROR), []
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert [handler.format(record) for record in records] == []


@pytest.fixture
async def club(errors, simcord_env, host):
    simcord_env.settle_timeout = 60  # a limit for a hang, which a busy machine must not meet
    club = Club(simcord_env, host)
    yield club
    club.check()


@pytest.fixture
async def standin():
    async with StandIn() as standin:
        yield standin


@pytest.fixture
async def processes(standin, tmp_path):
    processes = Processes(standin, tmp_path)
    yield processes
    await processes.end()
