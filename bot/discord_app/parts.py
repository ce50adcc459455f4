"""The parts of a message, as discord.py wants them: buttons and files."""

import io
import re
from typing import TYPE_CHECKING, Any, Self, cast

import discord

from bot.referee.messages import Buttons, File
from bot.referee.text import clipped

if TYPE_CHECKING:
    from bot.discord_app.client import Wingover

LABEL_LENGTH = 80
ALT_LENGTH = 1024


class AnyButton(discord.ui.DynamicItem[discord.ui.Button[Any]], template=r"(?s).+"):
    """Every button the bot has ever posted. Its id is all its state, so it works after any restart."""

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(discord.ui.Button(custom_id=match[0]))

    async def callback(self, interaction: discord.Interaction) -> None:
        await cast("Wingover", interaction.client).desk.press(interaction, self.custom_id)


def view_of(buttons: Buttons) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(row for row in buttons if row):
        for button in row:
            label, style = clipped(button.label, LABEL_LENGTH), discord.ButtonStyle[button.style]
            view.add_item(
                discord.ui.Button(label=label, style=style, custom_id=button.id, row=number, disabled=button.disabled)
            )
    view.stop()  # AnyButton takes the presses, so discord.py need not keep this view in memory
    return view


def attachment_of(file: File) -> discord.File:
    return discord.File(io.BytesIO(file.data), file.name, description=clipped(file.alt, ALT_LENGTH) or None)
