"""The bot: its connection, and the work it does unasked."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime

import discord

import bot.commands  # noqa: F401 (fills COMMANDS)
from bot.courier import Courier
from bot.discord_app.interactions.desk import Desk
from bot.discord_app.interactions.slash import Tree
from bot.discord_app.interactions.unanswered import Unanswered
from bot.discord_app.messages.links import CommandLinks
from bot.discord_app.messages.sender import DiscordSender
from bot.discord_app.upkeep import departures
from bot.discord_app.upkeep.health import WELL, Pulse
from bot.discord_app.upkeep.routines import Routine, Sleep
from bot.referee.clock.outages import Uptime
from bot.referee.declaring.declare import COMMANDS
from bot.referee.referee import Referee
from bot.settings import Settings
from storage.errors import NoAnswer, StorageError
from storage.records import Shards
from storage.store import Store

log = logging.getLogger(__name__)

_UNWELL_SECONDS = 120
_LOWEST_SERVER = 2**22  # Discord's ids begin with a date. Below them is the terminal's, which may share the database

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # no voice here, so no advice about it


def shards_of(settings: Settings) -> Shards:
    if settings.shard_ids and settings.shard_count:
        return Shards(settings.shard_ids, settings.shard_count, _LOWEST_SERVER)
    return Shards(lowest=_LOWEST_SERVER)


class Wingover(discord.AutoShardedClient):
    """`alive` is called each time the timers come round, unless the database was silent."""

    def __init__(
        self,
        settings: Settings,
        store: Store,
        referee: Referee,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        *,
        sleep: Sleep = asyncio.sleep,
        alive: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            shard_count=settings.shard_count,
            shard_ids=settings.shard_ids and list(settings.shard_ids),  # type: ignore[arg-type]
        )
        self._store, self._clock, self._alive = store, clock, alive
        self._served = shards_of(settings)
        self._pulse = Pulse(settings)
        self._ticking = asyncio.Lock()
        self._troubles: dict[str, str] = {}
        self._offline: set[int] = set()
        self._synced = False
        self._ticked = time.monotonic()
        self.uptime = Uptime(referee.services, self._served)
        self.posts = Routine(self._posts, 1, sleep)
        self.timers = Routine(self._timers, 2, sleep)
        self.answers = Routine(self._answers, 5, sleep)
        self.chores = Routine(self._chores, 3600, sleep)
        self._links = CommandLinks(COMMANDS)
        self.courier = Courier(store, referee.compose, DiscordSender(self, self._links), clock, self._served)
        self._unanswered = Unanswered(settings.own_path("unanswered"), store.applied)
        self.desk = Desk(referee, self._unanswered, self._links, self.courier.wake)
        self.tree = Tree(self, self.desk, COMMANDS.values())

    async def setup_hook(self) -> None:
        # Only one process serves a shard, so any lease on its posts is from the one that this replaces.
        with suppress(StorageError):  # the leases will run out by themselves
            await self._store.outbox.release(self._clock(), self._served)
        await self._attempt("Syncing commands", self._sync())
        self.posts.start()
        self.timers.start()
        self.answers.start()

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d servers.", self.user, len(self.guilds))
        self.chores.start()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """A button's id is all its state. A view would drop a press on a message that has since been redrawn."""
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            await self.desk.press(interaction)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        await self._post_again(thread.guild, thread.id)

    async def on_thread_remove(self, thread: discord.Thread) -> None:
        thread.me = None  # discord.py leaves it set

    async def on_thread_update(self, before: discord.Thread, after: discord.Thread) -> None:
        if before.locked and not after.locked:
            await self._post_again(after.guild, after.id)

    async def on_guild_available(self, server: discord.Guild) -> None:
        """The bot may have been added to a private thread while it was away."""
        if joined := [thread.id for thread in server.threads if thread.is_private()]:
            await self._post_again(server, *joined)

    async def on_guild_join(self, server: discord.Guild) -> None:
        await self._post_again(server)

    async def on_guild_channel_update(self, before: discord.abc.GuildChannel, after: discord.abc.GuildChannel) -> None:
        if (me := after.guild.me) and before.permissions_for(me) != after.permissions_for(me):
            await self._post_again(after.guild)

    async def on_guild_role_update(self, before: discord.Role, after: discord.Role) -> None:
        if before.permissions != after.permissions:
            await self._post_again(after.guild)

    async def _post_again(self, server: discord.Guild, *channels: int) -> None:
        """What held the posts of these channels, or of any in the server, may just have been mended."""
        with suppress(StorageError):  # the next command there tries them too
            await self._store.outbox.unblock_in(server.id, channels, self._clock())
        self.courier.wake()

    async def on_shard_disconnect(self, shard: int) -> None:
        self._offline.add(shard)

    async def on_shard_connect(self, shard: int) -> None:
        self._offline.discard(shard)

    async def on_shard_resumed(self, shard: int) -> None:
        self._offline.discard(shard)

    async def finish(self) -> None:
        """Take no more work, and complete what was taken: commands, their replies, the tick and the posts."""
        await self.desk.close()
        async with self._ticking:
            await self.timers.stop()
        await self.courier.deliver()
        await self.desk.close()  # those turned away meanwhile are owed their answer too

    async def close(self) -> None:
        for routine in self.posts, self.timers, self.answers, self.chores:
            await routine.stop()
        await self.courier.stop()
        self._pulse.end()
        await super().close()

    async def _posts(self) -> None:
        self.courier.wake()
        self._pulse.say(self._state())

    async def _timers(self) -> None:
        """No deadline falls while the bot cannot hear the players."""
        failure = None
        if self.is_ready() and not self._offline:
            async with self._ticking:
                failure = await self._attempt("Running timers", self.uptime.tick())
            self.courier.wake()
        if not isinstance(failure, NoAnswer):
            self._ticked = time.monotonic()
            self._alive()

    async def _answers(self) -> None:
        with suppress(StorageError):  # the timers report that
            await self._unanswered.settle(self)

    async def _chores(self) -> None:
        present = {server.id for server in self.guilds}
        await self._attempt("Syncing commands", self._sync())
        await self._attempt("Pruning", self._store.prune(self._clock()))
        await self._attempt("Cleaning up", departures.sweep(self._store, self._served, present, self._clock()))

    async def _sync(self) -> None:
        """A sync replaces the whole list and is rationed, so it is made only when the list has changed."""
        if self._synced:
            return
        note, fingerprint = f"commands:{self.application_id}", self.tree.fingerprint()
        listed = await self.tree.fetch_commands()
        if {command.name for command in listed} != {command.name for command in self.tree.get_commands()} or (
            await self._store.notes.get(note) != fingerprint
        ):
            listed = await self.tree.sync()
            await self._store.notes.set(note, fingerprint)
            log.info("Synced %d commands with Discord.", len(COMMANDS))
        self._links.learn({command.name: command.id for command in listed})
        self._synced = True

    async def _attempt(self, job: str, work: Awaitable[object]) -> Exception | None:
        """A failure shows in the health check until the job next succeeds, is logged once, and stops no loop."""
        try:
            await work
        except Exception as error:
            trouble = f"{job} failed: {error if isinstance(error, StorageError) else type(error).__name__}"
            if self._troubles.get(job) != trouble:
                log.error(trouble, exc_info=not isinstance(error, StorageError))
            self._troubles[job] = trouble
            return error
        self._troubles.pop(job, None)
        return None

    def _state(self) -> str:
        if not self.is_ready():
            return "Wingover is still connecting to Discord."
        if time.monotonic() - self._ticked > _UNWELL_SECONDS:
            return "The timers are stuck. The database may not be answering."
        offline = (f"Shard {shard} has lost its connection to Discord." for shard in sorted(self._offline))
        return "\n".join([*offline, *self._troubles.values()]) or WELL
