"""The real process: starting, checking and stopping it."""

import asyncio
import os
import time

import pytest

from bot.discord_app.upkeep.health import WELL, Pulse
from bot.settings import Settings
from tests.bot.discord_app.process import answered, until
from tests.bot.discord_app.standin import APPLICATION, TOKEN, Channel


@pytest.mark.parametrize(
    ("settings", "status", "words"),
    [
        ({"DISCORD_TOKEN": ""}, 2, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "hunter2"}, 2, "does not accept DISCORD_TOKEN"),
        ({"DATABASE_URL": "mysql://me:hunter2@127.0.0.1/battles"}, 2, "postgresql://"),
    ],
    ids=["no token", "bad token", "bad database"],
)
async def test_what_stops_it_starting_is_said_plainly(processes, settings, status, words):
    code, output = await processes.run("serve", **settings)
    assert (code, words in output, "Traceback" in output, "hunter2" in output) == (status, True, False, False), output


async def test_a_token_reset_while_it_runs_ends_it_with_no_more_logins(standin, processes):
    standin.gateway_refusal = 4004
    code, output = await processes.run("serve")
    assert (code, "does not accept DISCORD_TOKEN" in output, "Traceback" in output) == (2, True, False), output
    assert standin.count("me") == 1


async def test_it_prints_its_invite_link_and_is_healthy_only_while_connected(standin, processes, tmp_path):
    pulse = Pulse(Settings(_env_file=None, wingover_data=tmp_path, shard_ids=None))
    bot = await processes.serve()
    assert f"client_id={APPLICATION}&scope=bot+applications.commands&permissions=309237746688" in processes.log
    await until(lambda: pulse.read() == WELL)
    assert await processes.run("health") == (0, "Wingover is well.\n")

    standin.gateway_open.clear()
    await standin.drop_gateway()
    await until(lambda: "Shard 0 has lost its connection" in pulse.read())
    standin.gateway_open.set()
    await until(lambda: pulse.read() == WELL)

    bot.terminate()
    assert await asyncio.wait_for(bot.wait(), 60) == 0
    code, output = await processes.run("health")
    assert (code, "not running" in output) == (1, True)
    assert "ERROR" not in processes.log


async def test_a_second_start_is_refused_until_the_first_has_gone(standin, processes, tmp_path):
    first = await processes.serve()
    code, output = await processes.run("serve")
    assert (code, "already running" in output, standin.count("me")) == (1, True, 1), output
    assert (tmp_path / "wingover.db").stat().st_mode & 0o077 == 0
    first.kill()
    await first.wait()
    await processes.serve()


async def test_a_server_with_the_commands_but_not_the_bot_is_given_the_invite_link(standin, processes):
    await processes.serve()
    asked = await answered(standin.slash(Channel(standin.new_id(), 9 << 22), 11, "battle new", system="cubes"))
    assert f"client_id={APPLICATION}&scope=bot" in asked.text


def test_a_bot_that_has_hung_is_not_healthy(tmp_path):
    pulse = Pulse(Settings(_env_file=None, wingover_data=tmp_path, shard_ids=None))
    pulse.say(WELL)
    os.utime(tmp_path / "health", (time.time() - 100,) * 2)
    assert "silent" in pulse.read()


async def test_the_doctor_passes_a_sound_setup_without_joining_the_gateway(standin, processes):
    code, output = await processes.run("doctor")
    assert code == 0, output
    assert [line.split()[:2] for line in output.splitlines()][:3] == [
        ["ok", part] for part in ("token", "database", "fonts")
    ]
    assert (standin.sessions, TOKEN in output) == ({}, False)


async def test_the_doctor_names_every_fault_at_once(standin, processes, tmp_path):
    (tmp_path / "wingover.db").write_text("These are my campaign notes, and not a database at all.")
    standin.application["interactions_endpoint_url"] = "https://example.invalid/"
    code, output = await processes.run("doctor")
    to_mend = [line for line in output.splitlines() if line.startswith("MEND")]
    assert code == 1
    assert ["Interactions Endpoint URL" in to_mend[0], "not a database" in to_mend[1]] == [True, True]
