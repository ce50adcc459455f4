"""Takes each interaction to the referee, and its reply back."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

import discord
from discord import app_commands

from bot.discord_app.interactions import components
from bot.discord_app.interactions.callers import caller_of, shut_out, values_of
from bot.discord_app.interactions.mentions import spelled_out
from bot.discord_app.interactions.taps import Taps
from bot.discord_app.interactions.unanswered import Unanswered
from bot.discord_app.invite import invite_link
from bot.discord_app.messages import replies
from bot.discord_app.messages.links import CommandLinks
from bot.referee.declaring.asking import MOST_SUGGESTIONS, SUGGESTION_LENGTH
from bot.referee.declaring.declare import COMMANDS, Option, answers_in_place
from bot.referee.declaring.forms import form_of
from bot.referee.messages import Caller, Reply
from bot.referee.referee import Referee
from bot.referee.words import errors, wording
from rules.names import clipped, tidy
from rules.refusal import Refusal

_RESTARTING = Refusal("stale", "Wingover is restarting, so that was not done. Try again in a minute.")
_OUT_OF_DATE = Refusal("stale", "That command has changed. Close Discord, open it again, and type the command afresh.")
_NOT_INVITED = Refusal(
    "forbidden", "Wingover is not a member of this server, so it cannot post. Anyone with Manage Server can invite it:"
)


class Desk:
    """`on_answer` is called as soon as the referee has decided, since there may then be something to post."""

    def __init__(
        self, referee: Referee, unanswered: Unanswered, links: CommandLinks, on_answer: Callable[[], None]
    ) -> None:
        self._referee = referee
        self._unanswered = unanswered
        self._links = links
        self._on_answer = on_answer
        self._recent: deque[int] = deque(maxlen=1000)
        self._in_flight: set[asyncio.Task[Any]] = set()
        self._taps = Taps()
        self._closed = False

    async def run(self, interaction: discord.Interaction, name: str) -> None:
        async def ask(caller: Caller) -> Reply:
            values = await spelled_out(interaction, COMMANDS[name], values_of(interaction.namespace))
            return await self._referee.run(caller, name, values)

        await self._take(interaction, ask)

    async def press(self, interaction: discord.Interaction) -> None:
        """A button, a pick from a menu, or the form that either opened."""
        button = components.pressed(interaction)
        if not components.is_answer(interaction) and (form := form_of(button)):
            await replies.open_form(interaction, button, components.label(interaction), form)
            return
        private = interaction.message is not None and interaction.message.flags.ephemeral
        in_place = private and answers_in_place(button)
        await self._take(
            interaction, lambda caller: self._referee.press(caller, button, *components.answers(interaction)), in_place
        )

    async def suggest(
        self, interaction: discord.Interaction, name: str, option: Option
    ) -> list[app_commands.Choice[Any]]:
        values = {name: given for name, given in interaction.namespace if isinstance(given, str | int)}
        found = await self._referee.suggest(caller_of(interaction), name, option.name, values)
        return [
            app_commands.Choice(
                name=clipped(tidy(each.label), SUGGESTION_LENGTH),
                value=int(each.value) if option.kind is int else each.value,
            )
            for each in found
            if 0 < len(each.value) <= SUGGESTION_LENGTH  # a clipped order would be another order
        ][:MOST_SUGGESTIONS]

    async def mismatch(self, interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
        """Answer a command that never reached the referee: as a rule, one from before an upgrade."""

        async def refuse(_: Caller) -> Reply:
            if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
                return wording.refused(_OUT_OF_DATE)
            raise error

        if interaction.type is not discord.InteractionType.autocomplete:
            await self._take(interaction, refuse)

    async def close(self) -> None:
        """Turn new interactions away, and wait for those already taken."""
        self._closed = True
        if self._in_flight:
            await asyncio.wait(self._in_flight)

    async def _take(
        self, interaction: discord.Interaction, ask: Callable[[Caller], Awaitable[Reply]], in_place: bool = False
    ) -> None:
        if interaction.id in self._recent:  # a gateway that resumes may repeat itself
            return
        self._recent.append(interaction.id)
        if task := asyncio.current_task():
            self._in_flight.add(task)
            task.add_done_callback(self._in_flight.discard)
        if in_place:  # it shows no "thinking…"
            await self._answer(interaction, ask, in_place)
        else:
            await self._unanswered.keep(interaction, self._answer(interaction, ask, in_place))

    async def _answer(
        self, interaction: discord.Interaction, ask: Callable[[Caller], Awaitable[Reply]], in_place: bool
    ) -> bool:
        closed = self._closed
        acknowledged = asyncio.create_task(replies.acknowledge(interaction, in_place))  # it cannot wait its turn
        pad = interaction.message if in_place else None
        async with self._taps.turn((pad or interaction).id) as burst:
            ahead = burst.begin()
            if not await acknowledged:
                return False
            try:
                reply = wording.refused(_RESTARTING) if closed else await self._ask(interaction, ask, ahead)
                answered = await replies.send(interaction, reply, self._links, in_place)
                if not reply.refusal:
                    burst.count()
            except Exception as error:
                answered = await replies.send(interaction, errors.apology(error), self._links, in_place)
        return answered

    async def _ask(
        self, interaction: discord.Interaction, ask: Callable[[Caller], Awaitable[Reply]], ahead: int
    ) -> Reply:
        # Discord's own Add App button can install the commands without the bot.
        if interaction.client.get_guild(interaction.guild_id or 0) is None:
            return Reply(f"{_NOT_INVITED.message} <{invite_link(interaction.application_id)}>", refusal=_NOT_INVITED)
        try:
            return await ask(replace(caller_of(interaction), shut_out=await shut_out(interaction), presses_ahead=ahead))
        except Refusal as refusal:
            return wording.refused(refusal)
        finally:
            self._on_answer()
