"""Adding units: a preset from a menu, a place from buttons, and the rest on a form."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from string import capwords

from bot.commands.setup import encounter
from bot.commands.setup.panel import spots
from bot.commands.setup.panel.home import back, home, key, page, require_setting_up
from bot.commands.setup.units import preset_stats
from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.declare import Value, press
from bot.referee.declaring.forms import form_from, menu
from bot.referee.messages import Answer, Blank, Button, Buttons, Form, Reply
from bot.referee.table import Table
from bot.referee.words.text import bold
from rules import limits
from rules.battle.knowledge import PLAYERS_SIDE
from rules.battle.view import View
from rules.house import whole_number
from rules.refusal import Refusal

SIDE = Blank("side", "Side", choices=(PLAYERS_SIDE, "red", "green", "yellow"), default=PLAYERS_SIDE)
HIT_POINTS = Blank("hp", "Hit points", "20, or 2d6+3", default="")
PLACE = Blank("at", "Where", "A cell like D7, or a zone")
ALTITUDE = Blank("altitude", "Altitude", "3, or 30 where the rules use feet", default="")

_ALOFT = 3  # cubes
_COUNT = Blank("count", "How many", default="1")
_OWNER = Blank("owner", "Player", kind="person", default="", note="Leave empty, and any player may take it")


def preset_menus(view: View, prompt: str, button: Callable[[str, str], Button]) -> Buttons:
    """`button` makes an entry from its label and its preset."""
    return menu(
        prompt, [replace(button(_called(name), name), note=stats) for name, stats in view.system.presets.items()]
    )


def _called(preset: str) -> str:
    return capwords(preset) if preset.islower() else preset


@press("presets")
async def pick_a_preset(table: Table, mark: str, kind: str) -> Reply:
    require_setting_up(table, mark)
    whose = "Heroes are for the players." if kind == "heroes" else "Foes are yours to play."
    text = f"{whose} **What kind?** Pick the nearest: **Edit units** changes its stats afterwards."
    menus = preset_menus(table.view, "Pick a kind", lambda label, preset: key(table, label, "where", kind, preset))
    return Reply(text, buttons=(*menus, (back(table),)))


@press("where")
async def pick_a_place(table: Table, mark: str, kind: str, preset: str) -> Reply:
    require_setting_up(table, mark)

    def button(label: str, spot: str) -> Button:
        return key(table, label, "add", kind, preset, spot)

    typed = spots.typed_button(table.view, button)
    buttons = (*spots.spot_buttons(table.view, button), (typed, key(table, "Back", "presets", kind)))
    return page(table, [f"{bold(_called(preset))}: where does it start?"], buttons)


def _form(_mark: str, kind: str, preset: str, spot: str) -> Form:
    """A form holds five, so a hero's hit points give way to a typed place."""
    name = Blank("name", "Name", _called(preset), default="", note="Several are numbered")
    side = (SIDE, _OWNER) if kind == "heroes" else (replace(SIDE, default="red"),)
    blanks = (*[PLACE] * (spot == spots.TYPED), name, _COUNT, *side, HIT_POINTS)
    return Form(blanks[:5], f"Add {kind}: {_called(preset)}")


@form_from("add", _form)
async def add_units(table: Table, mark: str, kind: str, preset: str, spot: str, *answers: Answer) -> Reply:
    require_setting_up(table, mark)
    given = _form(mark, kind, preset, spot).filled(answers)
    near = None if spot == spots.TYPED else spots.place_of(table.view, spot)
    count = whole_number(str(given["count"]), 1, limits.UNITS, "How many")
    values = {**given, "count": count, "claimable": kind == "heroes" and not given["owner"]}
    return home(table, await add_from_preset(table, preset, near, values))


async def add_from_preset(table: Table, preset: str, near: str | None, values: Mapping[str, Value]) -> Reply:
    """`/unit add`, facing the middle, and aloft if it flies.

    Unless `values` say otherwise, it is named for its preset and put `near`.
    """
    view, count = table.view, values.get("count", 1)
    altitude = _aloft(view, preset, near or str(values["at"]))
    at = encounter.free_place(view, preset, near, altitude) if near else str(values["at"])
    name = values["name"] or (encounter.unused_name(table, _called(preset)) if count == 1 else _called(preset))
    placed = {"name": name, "preset": preset, "at": at, "facing": spots.inward(view, near or at)}
    return await perform_pressed(table, "unit add", {**values, **placed, "altitude": altitude or ""})


def _aloft(view: View, preset: str, at: str) -> str | None:
    """A little above the ground there. None for one that cannot be."""
    system, empty = view.system, replace(view.field, pieces=())
    stats = system.read_stats(preset_stats(view, preset), {})
    with suppress(Refusal):
        ground = system.place(empty, stats, system.free_places(empty, stats, at, None, 1)[0])[0].altitude
        altitude = str(min(ground + _ALOFT * system.altitude_step, view.board.ceiling))
        return altitude if system.place(empty, stats, at, altitude=altitude)[0].altitude > ground else None
    return None
