"""`wingover serve`."""

import asyncio
import logging
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click
import discord

from bot.discord_app.client import Wingover, shards_of
from bot.discord_app.invite import invite_link
from bot.discord_app.messages.replies import NETWORK_ERRORS
from bot.discord_app.upkeep import logins, logs
from bot.discord_app.upkeep.health import AlreadyRunning, Pulse
from bot.discord_app.upkeep.routines import start_watchdog
from bot.loop import run_bot
from bot.referee.referee import Referee
from bot.settings import BadSettings, Settings, load
from bot.workers import Workers
from storage.errors import BadAddress, StorageError
from storage.store import Store

log = logging.getLogger(__name__)

FINISH_SECONDS = 25
MUST_BE_MENDED = 2  # an exit status after which starting again is of no use
MAY_PASS = 1

_WHERE = "In the Discord Developer Portal, open your application, then Bot, and press Reset Token."
NO_TOKEN = f"DISCORD_TOKEN is not set. {_WHERE} To play with no Discord account, try `wingover demo`."
_BAD_TOKEN = f"Discord does not accept DISCORD_TOKEN. {_WHERE}"
_CLOSE_CODES = {
    4004: _BAD_TOKEN,
    4010: "Discord does not accept SHARD_COUNT and SHARD_IDS.",
    4011: "The bot is in too many servers for this SHARD_COUNT. Raise it, or leave it unset.",
}
FAILURES = (AlreadyRunning, BadSettings, StorageError, discord.DiscordException, *NETWORK_ERRORS)


def serve() -> int:
    try:
        settings = load()
        if not settings.discord_token:
            raise BadSettings(NO_TOKEN)
        token = settings.discord_token.get_secret_value()
        logs.start(settings, token)
        with (
            Pulse(settings).alone(),
            _unless_refused(logins.RefusedLogin(settings, token)),
            Workers(settings.search_workers) as workers,
            Workers(1) as painter,
        ):
            run_bot(_serve(settings, token, workers, painter))
    except FAILURES as failure:
        cause, status = explain(failure)
        click.echo(cause, err=True)
        return status
    return 0


@contextmanager
def _unless_refused(refusal: logins.RefusedLogin) -> Iterator[None]:
    """Docker starts the bot again whatever its exit status."""
    refusal.repeat()
    try:
        yield
    except discord.DiscordException as failure:
        cause, status = explain(failure)
        if status == MUST_BE_MENDED:
            refusal.remember(cause)
        raise


def explain(failure: Exception) -> tuple[str, int]:
    """One of FAILURES in plain words, with its exit status."""
    match failure:
        case BadSettings() | BadAddress():
            return str(failure), MUST_BE_MENDED
        case discord.LoginFailure():
            return _BAD_TOKEN, MUST_BE_MENDED
        case discord.ConnectionClosed(code=code) if code in _CLOSE_CODES:
            return _CLOSE_CODES[code], MUST_BE_MENDED
        case AlreadyRunning() | StorageError():
            return str(failure), MAY_PASS
        case discord.HTTPException(status=status):
            return f"Discord answered with status {status}. Try again in a few minutes.", MAY_PASS
    return f"Cannot reach Discord: {str(failure) or type(failure).__name__}", MAY_PASS


async def _serve(settings: Settings, token: str, workers: Workers, painter: Workers) -> None:
    asyncio.get_running_loop().set_exception_handler(logs.on_loop_error)
    told_to_stop = _stop_signal()
    async with await Store.open(settings.database_url) as store:
        log.info("Battles are kept in %s.", store.name)
        referee = Referee(
            store,
            workers=workers.run,
            worker_count=settings.search_workers,
            pools=(workers, painter),
            painter=painter.run,
            shards=shards_of(settings),
        )
        async with Wingover(settings, store, referee, alive=start_watchdog(MAY_PASS)) as client:
            running = asyncio.create_task(_connect(client, token))
            await asyncio.wait([running, told_to_stop], return_when=asyncio.FIRST_COMPLETED)
            if told_to_stop.done():
                await _finish(client)
                running.cancel()
            with suppress(asyncio.CancelledError):
                await running


async def _connect(client: Wingover, token: str) -> None:
    await client.login(token)
    click.echo(f"Invite Wingover to a server: {invite_link(client.application_id or 0)}\nThen type /play there.")
    await logins.wait_for_a_login(client)
    await client.connect()


async def _finish(client: Wingover) -> None:
    log.info("Finishing the work in flight. Signal again to stop at once.")
    try:
        if client.user:  # otherwise it never logged in, and took none
            await asyncio.wait_for(client.finish(), FINISH_SECONDS)
    except TimeoutError:
        log.warning("Stopping after %d s. Posts not yet sent will go at the next start.", FINISH_SECONDS)


def _stop_signal() -> asyncio.Future[None]:
    loop = asyncio.get_running_loop()
    heard: asyncio.Future[None] = loop.create_future()

    def listen(handler: object) -> None:
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, handler)  # type: ignore[arg-type]

    def hear(*_: object) -> None:
        listen(signal.SIG_DFL)
        loop.call_soon_threadsafe(heard.set_result, None)

    listen(hear)
    return heard
