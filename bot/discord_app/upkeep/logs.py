"""The log, which never holds the token, nor anything a player typed."""

import asyncio
import logging
import traceback
from collections.abc import Iterator
from typing import Any

import aiohttp
import discord

from bot.settings import Settings
from bot.workers import WorkerTraceback
from storage.errors import StorageError

# Any other exception's message may quote an order, and sealed or queued orders are secret even from the host.
_SAFE_TO_QUOTE = (StorageError, discord.HTTPException, discord.ConnectionClosed, OSError, ImportError)


class Discreet(logging.Formatter):
    """Tracebacks keep every frame and each exception's type."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have left the whole traceback there
        return super().format(record).replace(self._token, "[token]")

    def formatException(self, ei: Any) -> str:  # noqa: N802
        return "\n".join(_told(ei[1], set())) if ei[1] else ""


def _told(error: BaseException, seen: set[int]) -> Iterator[str]:
    seen.add(id(error))
    causes = [error.__cause__ or (None if error.__suppress_context__ else error.__context__)]
    for cause in [*causes, *(error.exceptions if isinstance(error, BaseExceptionGroup) else ())]:
        if cause and id(cause) not in seen:
            yield from _told(cause, seen)
            yield "which led to:"
    yield from (frame.rstrip() for frame in traceback.format_tb(error.__traceback__))
    name = type(error).__name__
    if isinstance(error, WorkerTraceback):
        yield from (line for line in str(error).splitlines() if line.startswith('  File "'))
    elif isinstance(error, _SAFE_TO_QUOTE) and not isinstance(error, aiohttp.ClientError):  # those quote addresses
        yield f"{name}: {error}"
    else:
        yield name


def start(settings: Settings, token: str) -> None:
    """LOG_LEVEL opens up Wingover's own log only: at DEBUG, libraries print whole interactions and SQL values."""
    handler = logging.StreamHandler()
    handler.setFormatter(Discreet(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(settings.log_level)
    logging.getLogger("discord.gateway").setLevel(max(logging.INFO, logging.getLogger("bot").level))
    logging.getLogger("discord.app_commands.tree").addFilter(_not_a_late_suggestion)


def _not_a_late_suggestion(record: logging.LogRecord) -> bool:
    """Discord often drops an autocomplete as the player types on, and discord.py logs that as an error."""
    return not (record.exc_info and isinstance(record.exc_info[1], discord.NotFound))


def on_loop_error(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """asyncio's own handler would print the failed task, with its exception's message."""
    logging.getLogger("asyncio").error(context["message"].partition("(")[0], exc_info=context.get("exception"))
