"""Slash commands, derived from the referee's declarations."""

import hashlib
import inspect
import json
from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands

from bot.discord_app.interactions.desk import Desk
from bot.files import Upload
from bot.referee.declaring.declare import GROUPS, Command, Option
from rules.battle.units import Person
from rules.names import clipped

DESCRIPTION_LENGTH = 100

# A member who has left the server can still be named, as when a GM takes back their units.
_DISCORD_TYPES: dict[type, type] = {Person: discord.User, Upload: discord.Attachment}


class Tree(app_commands.CommandTree[discord.Client]):
    """Every command, for servers that have invited the bot: without it there, nothing could be posted."""

    def __init__(self, client: discord.Client, desk: Desk, commands: Iterable[Command]) -> None:
        super().__init__(
            client,
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            allowed_installs=app_commands.AppInstallationType(guild=True),
        )
        self._desk = desk
        for command in commands:
            group, _, name = command.name.rpartition(" ")
            (self._group(group) if group else self).add_command(_slash_command(name, command, desk))

    def fingerprint(self) -> str:
        """Changes when the list that Discord should hold changes."""
        listed = [command.to_dict(self) for command in self.get_commands()]
        return hashlib.sha256(json.dumps(listed, sort_keys=True).encode()).hexdigest()

    async def on_error(self, interaction: discord.Interaction, error: app_commands.AppCommandError, /) -> None:
        await self._desk.mismatch(interaction, error)

    def _group(self, name: str) -> app_commands.Group:
        group = self.get_command(name)
        if not isinstance(group, app_commands.Group):
            group = app_commands.Group(name=name, description=GROUPS[name])
            self.add_command(group)
        return group


def _slash_command(name: str, command: Command, desk: Desk) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: discord.Interaction, **_: object) -> None:
        await desk.run(interaction, command.name)

    options = command.options.values()
    first = inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_ONLY)
    callback.__signature__ = inspect.Signature([first, *map(_parameter, options)])  # type: ignore[attr-defined]
    for option in options:
        _describe(callback, command, option, desk)
    return app_commands.Command(name=name, description=clipped(command.help, DESCRIPTION_LENGTH), callback=callback)


def _parameter(option: Option) -> inspect.Parameter:
    ranged: Any = app_commands.Range
    bounds = option.about.bounds
    return inspect.Parameter(
        option.parameter,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if option.required else None,
        annotation=ranged[int, *bounds] if bounds else _DISCORD_TYPES.get(option.kind, option.kind),
    )


def _describe(callback: Any, command: Command, option: Option, desk: Desk) -> None:
    async def suggest(interaction: discord.Interaction, _: str) -> list[app_commands.Choice[Any]]:
        return await desk.suggest(interaction, command.name, option)

    key, about = option.parameter, option.about
    app_commands.rename(**{key: option.name})(callback)
    app_commands.describe(**{key: clipped(about.help, DESCRIPTION_LENGTH)})(callback)
    if about.choices:
        app_commands.choices(**{key: [app_commands.Choice(name=each, value=each) for each in about.choices]})(callback)
    elif about.suggest:
        app_commands.autocomplete(**{key: suggest})(callback)
