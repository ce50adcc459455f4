"""`wingover health`: the running bot says how it is in a small file, and the check reads that."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
from filelock import FileLock, Timeout

from bot.settings import BadSettings, Settings, load

WELL = "well"

_REWRITE_SECONDS = 30
_SILENT_SECONDS = 90


class AlreadyRunning(Exception):
    """Two processes on one shard would both answer each command."""


class Pulse:
    def __init__(self, settings: Settings) -> None:
        self._file = settings.own_path("health")
        self._said, self._at = "", 0.0

    @contextmanager
    def alone(self) -> Iterator[None]:
        """Keeps a second process off these shards. The lock ends with this one, however it ends."""
        lock = FileLock(self._file.with_suffix(".lock"), blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise AlreadyRunning(f"Wingover is already running on {self._file.parent}. Stop that one first.") from None
        except OSError:
            pass  # with PostgreSQL the folder need not be writable, and the health check says that it is not
        try:
            yield
        finally:
            lock.release()

    def say(self, state: str) -> None:
        """An unchanged state is seldom written, to spare an SD card."""
        if state == self._said and time.monotonic() - self._at < _REWRITE_SECONDS:
            return
        with suppress(OSError):  # the check will find the file old or missing
            self._file.parent.mkdir(parents=True, exist_ok=True)
            fresh = self._file.with_suffix(".new")
            fresh.write_text(state, encoding="utf-8")
            fresh.replace(self._file)
            self._said, self._at = state, time.monotonic()

    def end(self) -> None:
        with suppress(OSError):
            self._file.unlink()

    def read(self) -> str:
        try:
            silent, state = time.time() - self._file.stat().st_mtime, self._file.read_text(encoding="utf-8")
        except OSError:
            return f"Wingover is not running, or cannot write {self._file}."
        if silent > _SILENT_SECONDS:
            return f"Wingover has been silent for {silent:.0f} s: it has stopped, or cannot write {self._file}."
        return state


def is_running(folder: Path) -> bool:
    """Whether a bot, on any shards, has this as its data folder."""
    try:
        for file in folder.glob("health*.lock"):
            with FileLock(file, blocking=False):
                pass
    except Timeout:
        return True
    return False


def health() -> int:
    try:
        state = Pulse(load()).read()
    except BadSettings as bad:
        state = str(bad)
    click.echo("Wingover is well." if state == WELL else state)
    return 0 if state == WELL else 1
