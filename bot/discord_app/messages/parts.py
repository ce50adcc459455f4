"""The parts of a message, as discord.py wants them: buttons, menus, forms and files."""

import io
from typing import Any

import discord

from bot.files import File
from bot.referee.declaring.forms import form_of
from bot.referee.messages import LABEL_LENGTH, Blank, Button, Buttons, Form
from rules import limits
from rules.names import clipped

ALT_LENGTH = 1024

_HINT_LENGTH = 100
_TITLE_LENGTH = 45


def view_of(buttons: Buttons) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, row in enumerate(row for row in buttons if row):
        if row[0].menu:
            view.add_item(_menu_of(row, number))
            continue
        if (form := form_of(row[0].id)) and form.is_menu:
            picker = discord.ui.RoleSelect if form.blanks[0].kind == "role" else discord.ui.UserSelect
            view.add_item(picker(custom_id=row[0].id, placeholder=clipped(row[0].label, _HINT_LENGTH), row=number))
            continue
        for button in row:
            label, style = clipped(button.label, LABEL_LENGTH), discord.ButtonStyle[button.style]
            view.add_item(
                discord.ui.Button(label=label, style=style, custom_id=button.id, row=number, disabled=button.disabled)
            )
    view.stop()  # the client takes every press itself, so discord.py need not keep this view in memory
    return view


def _menu_of(entries: tuple[Button, ...], row: int) -> discord.ui.Select[discord.ui.View]:
    options = [
        discord.SelectOption(
            label=clipped(entry.label, LABEL_LENGTH),
            value=entry.id,
            description=clipped(entry.note, _HINT_LENGTH) or None,
        )
        for entry in entries
    ]
    prompt = clipped(entries[0].menu, _HINT_LENGTH)
    return discord.ui.Select(custom_id=f"menu:{row}", placeholder=prompt, options=options, row=row)


def modal_of(button: str, title: str, form: Form) -> discord.ui.Modal:
    title = form.title or title or form.blanks[0].question
    modal = discord.ui.Modal(title=clipped(title, _TITLE_LENGTH), custom_id=button)
    for blank in form.blanks:
        question, note = clipped(blank.question, _TITLE_LENGTH), clipped(blank.note, _HINT_LENGTH) or None
        modal.add_item(discord.ui.Label(text=question, description=note, component=_field_of(blank)))
    modal.stop()  # as with a view: the form that comes back is known by its id, after a restart too
    return modal


def _field_of(blank: Blank) -> discord.ui.Item[Any]:
    required, hint = blank.default is None, clipped(blank.example, _HINT_LENGTH) or None
    if blank.kind == "text" and not blank.choices:
        return discord.ui.TextInput(
            custom_id=blank.name,
            placeholder=hint,
            default=blank.default or None,
            required=required,
            max_length=limits.OPTION_LENGTH,
        )
    one: dict[str, Any] = {"custom_id": blank.name, "required": required, "min_values": int(required), "max_values": 1}
    if blank.kind == "file":
        return discord.ui.FileUpload(**one)
    if blank.choices:
        options = [discord.SelectOption(label=each, default=each == blank.default) for each in blank.choices]
        return discord.ui.Select(placeholder=hint, options=options, **one)
    return (discord.ui.RoleSelect if blank.kind == "role" else discord.ui.UserSelect)(placeholder=hint, **one)


def attachment_of(file: File) -> discord.File:
    return discord.File(io.BytesIO(file.data), file.name, description=clipped(file.alt, ALT_LENGTH) or None)
