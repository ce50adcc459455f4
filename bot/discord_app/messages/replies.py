"""Acknowledging an interaction, and giving it its private reply within Discord's limits."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any

import aiohttp
import discord

from bot.discord_app.messages.links import CommandLinks
from bot.discord_app.messages.parts import attachment_of, modal_of, view_of
from bot.files import File
from bot.referee.messages import Buttons, Form, Reply
from bot.referee.words.text import MESSAGE_LENGTH, pages

log = logging.getLogger(__name__)

MOST_PAGES = 5
NETWORK_ERRORS = (aiohttp.ClientError, OSError)

_ALREADY_ACKNOWLEDGED = 40060
_INTERACTION_GONE = {10062, 50027, 10015}
_ORIGINAL: Any = "@original"  # Discord takes this in place of a message's id
_PAUSES = (0.2, 1.0)
_ATTACHED = "\n-# The whole reply is attached."
_NOT_ATTACHED = "-# Discord would not take the file that goes with this reply."


@dataclass(frozen=True)
class _Page:
    text: str
    files: tuple[File, ...] = ()
    buttons: Buttons = ()


async def acknowledge(interaction: discord.Interaction, in_place: bool) -> bool:
    """False when Discord has already told the user that it failed. They will try again, so nothing may be done."""
    try:
        await _persist(lambda: interaction.response.defer(ephemeral=True, thinking=not in_place))
    except (discord.HTTPException, *NETWORK_ERRORS) as error:
        if getattr(error, "code", None) == _ALREADY_ACKNOWLEDGED:  # by an earlier try, whose answer was lost
            return True
        log.warning("Interaction %d could not be acknowledged, and was not applied: %s", interaction.id, _cause(error))
        return False
    return True


async def open_form(interaction: discord.Interaction, button: str, title: str, form: Form) -> None:
    """In place of an acknowledgement. Nothing has been done yet, so a failure costs only another press."""
    try:
        await _persist(lambda: interaction.response.send_modal(modal_of(button, title, form)))
    except (discord.HTTPException, *NETWORK_ERRORS) as error:
        log.warning("The form for interaction %d could not be opened: %s", interaction.id, _cause(error))


async def send(interaction: discord.Interaction, reply: Reply, links: CommandLinks, in_place: bool) -> bool:
    """Whether it got there. A refused press leaves its pad standing, and is answered beneath it."""
    replaces = not (in_place and reply.refusal)
    most = 1 if in_place and replaces else MOST_PAGES
    first, *rest = (replace(page, text=links.linked(page.text)) for page in _pages(reply, most))
    try:
        await _send_page(interaction, first, replaces)
        for page in rest:
            await _send_page(interaction, page, replaces=False)
    except (discord.HTTPException, *NETWORK_ERRORS) as error:
        if isinstance(error, discord.HTTPException) and _our_fault(error):
            raise
        log.warning("The reply to interaction %d could not be given: %s", interaction.id, _cause(error))
        return False
    return True


async def stop_thinking(client: discord.Client, token: str, text: str) -> bool:
    """Give the text as an interaction's reply, unless it has one. False if that is worth trying again."""
    webhook = discord.Webhook.partial(client.application_id or 0, token, client=client)
    try:
        if (await webhook.fetch_message(_ORIGINAL)).flags.loading:
            await webhook.edit_message(_ORIGINAL, content=text)
    except (discord.HTTPException, *NETWORK_ERRORS) as error:
        return isinstance(error, discord.HTTPException) and error.status < 500 and error.status != 429
    return True


def _pages(reply: Reply, most: int) -> list[_Page]:
    """Files and buttons go on the last page, which is the one on the screen."""
    texts = pages(reply.text) or [""]
    files = tuple(file for file in (reply.picture, reply.download) if file)
    if len(texts) > most:
        texts = [pages(reply.text, MESSAGE_LENGTH - len(_ATTACHED))[0] + _ATTACHED]
        files += (File("reply.md", reply.text.encode()),)
    last = texts[-1] if texts[-1].strip() or files else "Done."
    return [*map(_Page, texts[:-1]), _Page(last, files, reply.buttons)]


async def _send_page(interaction: discord.Interaction, page: _Page, replaces: bool) -> None:
    try:
        await _persist(lambda: _request(interaction, page, replaces))
    except discord.HTTPException as error:
        if not (page.files and _our_fault(error)):
            raise
        log.warning("A file for interaction %d was refused: %s", interaction.id, _cause(error))
        *before, last = pages(f"{page.text}\n{_NOT_ATTACHED}".strip())
        for number, bare in enumerate([*map(_Page, before), replace(page, text=last, files=())]):
            await _send_page(interaction, bare, replaces and number == 0)


async def _request(interaction: discord.Interaction, page: _Page, replaces: bool) -> None:
    files, view = [attachment_of(file) for file in page.files], view_of(page.buttons)
    if replaces:
        await interaction.edit_original_response(content=page.text, attachments=files, view=view)
    else:
        await interaction.followup.send(page.text, files=files, view=view, ephemeral=True)


async def _persist(request: Callable[[], Awaitable[object]]) -> object:
    """discord.py retries Discord's own errors, but not a connection that drops."""
    for pause in _PAUSES:
        try:
            return await request()
        except NETWORK_ERRORS:
            await asyncio.sleep(pause)
    return await request()


def _our_fault(error: discord.HTTPException) -> bool:
    return error.status < 500 and error.status != 429 and error.code not in _INTERACTION_GONE


def _cause(error: Exception) -> str:
    """aiohttp's messages may quote the address, which holds the interaction's token."""
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
