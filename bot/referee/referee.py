"""The one pipeline: authorise, decide, move the turn on, commit, answer."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from random import SystemRandom
from weakref import WeakValueDictionary

from greenback import with_portal_run

from bot.referee import posting, saving
from bot.referee.answering import requests, threads, trouble
from bot.referee.answering.pace import Pace
from bot.referee.answering.perform import perform
from bot.referee.clock import timers
from bot.referee.declaring.asking import Asking, offered
from bot.referee.declaring.declare import COMMANDS, PRESSES, Value, read_button
from bot.referee.declaring.forms import form_of, read_answers
from bot.referee.messages import Answer, Caller, Post, Reply, Suggestion
from bot.referee.sitting import Services
from bot.referee.table import Table
from bot.referee.turns import popcorn
from bot.referee.words import errors, goals, wording
from bot.referee.words.no_gm import without_gm
from bot.referee.words.text import with_names
from bot.scenes.pictures import Painter
from bot.workers import InWorker, Rota, Workers
from rules import limits
from rules.dice.pools import Dice
from rules.refusal import Refusal
from storage.errors import Conflict, DiskFull, Repeated
from storage.records import EVERY_SHARD, Outgoing, Shards
from storage.store import Store

Decide = Callable[[Table], Awaitable[Reply]]

_TRIES = 20
_ALREADY_DONE = Refusal("stale", "That has already been done.")
_DISK_FULL = Refusal("limit", "The bot's disk is full, so nothing was changed. Tell its host, then try again.")


class FairDice:
    def roll(self, sides: int) -> int:
        return SystemRandom().randint(1, sides)


class Referee:
    """Everything that a front end may ask. Refusals and faults come back as replies, and are never raised."""

    def __init__(
        self,
        store: Store,
        *,
        dice: Dice | None = None,
        clock: Callable[[], datetime] = lambda: datetime.now(UTC),
        workers: InWorker | None = None,
        worker_count: int = 2,
        pools: Sequence[Workers] = (),
        painter: Painter = asyncio.to_thread,
        shards: Shards = EVERY_SHARD,
        pictures: bool = True,
        commands_a_minute: int | None = limits.COMMANDS_A_MINUTE,
    ) -> None:
        rota = Rota(worker_count)
        self.services = Services(store, dice or FairDice(), clock, workers, pictures, painter, rota, pools)
        self._shards = shards
        self._pace = Pace(commands_a_minute)
        self._contended: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    async def run(self, caller: Caller, name: str, values: Mapping[str, Value]) -> Reply:
        """Carry out a slash command."""
        return await self._answer(caller, name, lambda table: perform(table, name, values))

    async def press(self, caller: Caller, button: str, *answers: Answer) -> Reply:
        """Press a button, or pick it from a menu. One that opens a form comes with the `answers` given there."""
        name, arguments = read_button(button)

        async def decide(table: Table) -> Reply:
            if name not in PRESSES:
                raise Refusal("stale", "That button no longer works. Use /status to see where things stand.")
            table.pressed = button
            given = read_answers(form, answers) if (form := form_of(button)) else []
            return await PRESSES[name](table, *arguments, *given)

        return await self._answer(caller, name, decide)

    async def suggest(self, caller: Caller, name: str, option: str, values: Mapping[str, object]) -> list[Suggestion]:
        """Autocomplete for one option. `values` hold what has been typed so far, that option's text included."""
        about = COMMANDS[name].options[option].about
        texts = {key: str(value)[: limits.ORDER_LENGTH] for key, value in values.items() if value is not None}
        typed = texts.get(option, "")
        try:
            table = await self._table(caller)
            asking = Asking(caller, table.view if table.has_battle else None, typed, texts, table.store)
            found = about.suggest(asking) if about.suggest else about.choices
            return offered(await found if inspect.isawaitable(found) else found, typed)
        except Refusal:
            return []
        except Exception as error:
            errors.report(error)
            return []

    async def tick(self) -> None:
        """Do what has fallen due: reminders, deadlines and returns from absence."""
        await timers.tick(self.services, self._shards)

    async def compose(self, row: Outgoing) -> Post:
        """The message for an outbox row, with its map."""
        return await posting.compose(self.services, row)

    async def _table(self, caller: Caller) -> Table:
        return Table(self.services, caller, await self.services.store.battles.newest(caller.channel))

    async def _answer(self, caller: Caller, name: str, decide: Decide) -> Reply:
        try:
            self._pace.count(caller.person.id, self.services.clock())
            stored, troubles = await self.services.store.arrive(caller.person.id, caller.channel)
            warning = await trouble.warning(self.services, caller, troubles)
            table = Table(self.services, caller, stored)
            reply = await with_portal_run(self._until_unopposed, table, name, decide)  # for `Sitting.look_out`
            return replace(reply, text=with_names("\n".join(filter(None, [warning, reply.text]))))
        except Refusal as refusal:
            return wording.refused(refusal)
        except Repeated:
            return wording.refused(_ALREADY_DONE)
        except DiskFull as error:
            errors.report(error)
            return wording.refused(_DISK_FULL)
        except Exception as error:
            return errors.apology(error)

    async def _until_unopposed(self, table: Table, name: str, decide: Decide) -> Reply:
        """Whoever loses a race is decided afresh on the winner's result. Losers queue, so that each gets through."""
        try:
            return await self._attempt(table, name, decide)
        except Conflict:
            caller = table.caller
        async with self._contended.setdefault(caller.channel, asyncio.Lock()):
            for _ in range(_TRIES):
                try:
                    return await self._attempt(await self._table(caller), name, decide)
                except Conflict:
                    continue
        raise Refusal("stale", "The battle is changing too fast for that to go through. Try again in a moment.")

    async def _attempt(self, table: Table, name: str, decide: Decide) -> Reply:
        caller = table.caller
        try:
            reply = await decide(table)
        except Refusal as refusal:
            reply = wording.refused(refusal)
        if reply.refusal:
            if caller.interaction and await table.store.applied(caller.interaction):
                raise Repeated
            return _with_standing(reply, await self._table(caller) if table.events else table)
        async with threads.opened(table):
            await saving.conclude(table, table.command or name)
        reply = table.once_saved(reply)
        if table.shot and not reply.picture:
            try:
                reply = replace(reply, picture=await table.picture(table.shot))
            except Exception as error:  # the change is saved, and must be reported as made
                errors.report(error)
        reply = popcorn.with_menu(_with_standing(reply, table), table)
        return requests.with_questions(reply, table) if table.events or name in ("status", "set up") else reply


def _with_standing(reply: Reply, table: Table) -> Reply:
    """Add the round, who is waited for and who has won. Only a reply may say that a hidden unit can move."""
    if not table.has_battle:
        return reply
    view = table.view
    waiting = [view.unit(id) for id in view.waiting]
    hidden = [unit for unit in waiting if unit.hidden and unit.id in view.mine]
    text = without_gm(reply.text) if view.game else reply.text
    if hidden and table.events and view.turn_mode != "free" and view.status == "running":
        text += f"\n🌫️ Hidden, and free to move now: {wording.names(hidden)}."
    text = "\n".join([text, *(table.post.notices if table.is_gm else ())])
    facts = {"round": view.round, "waiting": [unit.name for unit in waiting], **goals.winner_facts(view)}
    return replace(reply, text=text, facts={**facts, **reply.facts})
