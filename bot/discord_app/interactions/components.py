"""What was pressed, picked or typed, read from an interaction."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

import discord
from discord import AppCommandOptionType, ComponentType, app_commands

from bot.discord_app.interactions.callers import value_of
from bot.referee.messages import Answer

_RESOLVED = {
    ComponentType.user_select.value: AppCommandOptionType.user,
    ComponentType.file_upload.value: AppCommandOptionType.attachment,
}
_PICKERS = (ComponentType.user_select.value, ComponentType.role_select.value)


def pressed(interaction: discord.Interaction) -> str:
    """The button's id. A menu's entry has it as its value; a form, or a menu of people or roles, as its own id."""
    data: Mapping[str, Any] = interaction.data or {}
    return str(data.get("custom_id") if is_answer(interaction) else [*data.get("values", ()), data.get("custom_id")][0])


def is_answer(interaction: discord.Interaction) -> bool:
    """Whether this is a form being sent, or a person or role being picked."""
    data: Mapping[str, Any] = interaction.data or {}
    return interaction.type is discord.InteractionType.modal_submit or data.get("component_type") in _PICKERS


def answers(interaction: discord.Interaction) -> list[Answer]:
    """In the order of the form's blanks, with an empty text for one that was left alone."""
    if not is_answer(interaction):
        return []
    data: Mapping[str, Any] = interaction.data or {}
    return [_answer(interaction, part) for part in [part for part in _parts(data) if "custom_id" in part] or [data]]


def _answer(interaction: discord.Interaction, part: Mapping[str, Any]) -> Answer:
    given = str(part.get("value") or [*(part.get("values") or ()), ""][0])
    kind = _RESOLVED.get(part.get("component_type") or part["type"])
    if not (given and kind):
        return given
    data: Any = interaction.data
    option: Any = {"name": "it", "type": kind.value, "value": given}  # it is looked up as a command's option is
    return cast(Answer, value_of(app_commands.Namespace(interaction, data.get("resolved", {}), [option])["it"]))


def label(interaction: discord.Interaction) -> str:
    """Of the button or entry that was pressed."""
    rows = [row.to_dict() for row in interaction.message.components] if interaction.message else []
    button = pressed(interaction)
    found = (part for part in _parts({"components": rows}) if button in (part.get("custom_id"), part.get("value")))
    return str(next(found, {}).get("label", ""))


def _parts(whole: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for part in filter(None, [*whole.get("components", ()), *whole.get("options", ()), whole.get("component")]):
        yield part
        yield from _parts(part)
