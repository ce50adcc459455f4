"""Fixtures for every test. Set WINGOVER_TEST_POSTGRES to a server's URL to run the database tests there too."""

import asyncio
import os
import shutil
import uuid

import pytest
from hypothesis import HealthCheck, Phase, settings
from sqlalchemy import make_url

from rules.opponent.situation import WITS
from storage.database import Database
from storage.store import Store

POSTGRES = os.environ.get("WINGOVER_TEST_POSTGRES")

settings.register_profile(
    "wingover",
    deadline=None,
    derandomize=True,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # shrinking a whole battle takes many minutes
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("wingover")


async def _administer(statement):
    async with Database(POSTGRES) as server, server.engine.connect() as connection:
        await connection.execution_options(isolation_level="AUTOCOMMIT")
        await connection.exec_driver_sql(statement)


@pytest.fixture
def postgres_url():
    """A new, empty PostgreSQL database."""
    if not POSTGRES:
        pytest.skip("WINGOVER_TEST_POSTGRES is not set")
    name = f"wingover_{uuid.uuid4().hex}"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(_administer(f"CREATE DATABASE {name}"))
        yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
        runner.run(_administer(f"DROP DATABASE {name} WITH (FORCE)"))


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def database_url(request, tmp_path):
    """A new, empty database of each kind that is at hand."""
    return str(tmp_path / "wingover.db") if request.param == "sqlite" else request.getfixturevalue("postgres_url")


@pytest.fixture
async def store(database_url):
    async with await Store.open(database_url) as store:
        yield store


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """To copy, since running the migrations takes as long as a short test."""
    path = tmp_path_factory.mktemp("empty") / "wingover.db"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(runner.run(Store.open(path)).close())
    return path


@pytest.fixture
async def game(tmp_path, empty_database):
    """A table that draws no pictures. See tests/harness.py."""
    from tests.harness import Game  # here, so that the tests of one layer do not import all the others

    shutil.copy(empty_database, tmp_path / "game.db")
    async with Game(tmp_path) as game:
        yield game


@pytest.fixture
async def drawn_game(game):
    await game.restart(pictures=True)
    return game


@pytest.fixture
def hasty(monkeypatch):
    """An opponent that hardly thinks, for tests of what goes on around it."""
    for difficulty, wits in WITS.items():
        monkeypatch.setitem(WITS, difficulty, wits._replace(work=20_000))
