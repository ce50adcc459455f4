"""Discord allows 1,000 logins a day, and then resets the token. No restart policy may use them up."""

import asyncio
import logging
import time
from contextlib import suppress
from hashlib import sha256

import discord

from bot.settings import BadSettings, Settings

log = logging.getLogger(__name__)

_REMEMBERED_SECONDS = 3600
_FREELY_SPENT = 0.25
_KEPT_BACK = 20


class RefusedLogin:
    """Discord's refusal of a token or of the shards, kept in the data folder so that a restart need not ask again."""

    def __init__(self, settings: Settings, token: str) -> None:
        self._file = settings.own_path("refused")
        self._settings = sha256(repr((token, settings.shard_count)).encode()).hexdigest()

    def remember(self, cause: str) -> None:
        with suppress(OSError):  # `wait_for_a_login` still holds
            self._file.write_text(f"{self._settings}\n{cause}", encoding="utf-8")

    def repeat(self) -> None:
        """Raises BadSettings if these very settings were refused within the hour."""
        with suppress(OSError):
            settings, _, cause = self._file.read_text(encoding="utf-8", errors="replace").partition("\n")
            if settings == self._settings and abs(time.time() - self._file.stat().st_mtime) < _REMEMBERED_SECONDS:
                raise BadSettings(f"{cause} Unless that setting changes, Discord is asked again only once an hour.")


async def wait_for_a_login(client: discord.AutoShardedClient) -> None:
    """Discord's own count is used, so this holds for any cause of restarts, and over any number of machines."""
    advised, _, limit = await client.http.get_bot_gateway()
    shards = client.shard_count or advised
    if seconds := pause(limit["total"], limit["remaining"], limit["reset_after"] / 1000, shards):
        log.warning("Only %d of today's logins to Discord are left. Connecting in %d s.", limit["remaining"], seconds)
        await asyncio.sleep(seconds)


def pause(total: int, remaining: int, reset_seconds: float, shards: int) -> float:
    """No pause until a quarter of the day's logins are gone. From then on, one that makes the rest last."""
    if total - remaining < total * _FREELY_SPENT and remaining >= shards:
        return 0
    return reset_seconds * shards / max(remaining - _KEPT_BACK, shards)
