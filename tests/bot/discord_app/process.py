"""The real executable, run against the stand-in."""

import asyncio
import multiprocessing
import os
import sys
from pathlib import Path

from bot.settings import Settings
from tests.bot.discord_app.loopback import serve_in_a_fork
from tests.bot.discord_app.standin import TOKEN

_LAUNCHER = Path(__file__).with_name("loopback.py")
_PATIENCE = 90  # a limit for a hang, which a busy machine must not meet


async def until(condition):
    async with asyncio.timeout(_PATIENCE):
        while not (found := condition()):
            await asyncio.sleep(0.02)
    return found


async def answered(asking):
    asked = await asking
    await until(lambda: asked.replies)
    return asked


class _Fork:
    """The bot, started quickly, with as much of an asyncio process as the tests use."""

    def __init__(self, *arguments):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["bot.cli", "bot.discord_app.serve", "tests.bot.discord_app.warmed"])
        self._process = context.Process(target=serve_in_a_fork, args=arguments)
        self._process.start()
        self.kill, self.terminate = self._process.kill, self._process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    async def wait(self):
        await until(lambda: self.returncode is not None)
        return self.returncode


class Processes:
    """All write to one log, and share a data folder."""

    def __init__(self, standin, folder):
        self.standin, self.folder = standin, folder
        self._log = folder / "log"
        self._log.touch()
        self._started = []

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    async def serve(self, *, forked=False, **settings):
        before = self.log.count("Ready as")
        if forked:
            self._started.append(process := _Fork(self.folder, self._environment(settings), self._log))
        else:
            with self._log.open("a") as log:
                process = await self._start("serve", log, settings)
        await until(lambda: self.log.count("Ready as") > before or process.returncode is not None)
        assert process.returncode is None, self.log
        return process

    async def run(self, command, **settings):
        """Its exit status and all that it printed."""
        process = await self._start(command, asyncio.subprocess.PIPE, settings)
        output, _ = await asyncio.wait_for(process.communicate(), _PATIENCE)
        return process.returncode, output.decode()

    async def end(self):
        for process in self._started:
            if process.returncode is None:
                process.kill()
            await process.wait()
        print(self.log[-20_000:], file=sys.stderr)  # shown when a test fails

    def _environment(self, settings):
        inherited = {name: value for name, value in os.environ.items() if name.lower() not in Settings.model_fields}
        own = {"DISCORD_TOKEN": TOKEN, "WINGOVER_DATA": str(self.folder), "LOG_LEVEL": "DEBUG", "PYTHONUTF8": "1"}
        return inherited | own | settings | {"STAND_IN_PORT": str(self.standin.port)}

    async def _start(self, command, output, settings):
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            _LAUNCHER,
            command,
            cwd=self.folder,
            env=self._environment(settings),
            stdout=output,
            stderr=asyncio.subprocess.STDOUT,
        )
        self._started.append(process)
        return process
