"""Putting a marker on the map, moving it and taking it off."""

from dataclasses import replace
from functools import partial

from bot.commands.setup.panel import spots
from bot.commands.setup.panel.adding import ALTITUDE, PLACE
from bot.commands.setup.panel.home import key, page, require_setting_up
from bot.commands.setup.panel.winning import show_goals
from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.declare import press
from bot.referee.declaring.forms import form_from
from bot.referee.messages import Blank, Button, Form, Reply
from bot.referee.table import Table
from bot.referee.words import goals
from bot.referee.words.text import bold, plain
from rules.field import Marker
from rules.names import fold, quoted
from rules.refusal import Refusal

_NAME = Blank("name", "Name", "Gate, Egg, Altar…")
_WHERE = replace(PLACE, example="A cell like D7, a block like B2:D4, a zone, or a unit")
_CARRIED = Blank("carried", "Can a unit pick it up?", choices=("no", "yes"), default="no")
_FLAT = "flat"  # in place of its altitude, where the rules have none


def _chosen(table: Table, mark: str, id: str) -> Marker:
    require_setting_up(table, mark)
    if marker := next((each for each in table.view.markers if each.id == id), None):
        return marker
    raise Refusal("stale", "That marker has been removed.")


@press("marker")
async def pick_a_place(table: Table, mark: str, id: str = "") -> Reply:
    """For the marker with that id, or for a new one."""
    require_setting_up(table, mark)
    marker, view, on = _chosen(table, mark, id) if id else None, table.view, partial(key, table)
    height = (
        _FLAT if not view.system.altitude_unit else "" if not marker or marker.altitude is None else marker.altitude
    )

    def button(label: str, spot: str) -> Button:
        return on(label, "marker to" if marker and spot != spots.TYPED else "marker form", id, spot, height)

    places = (*spots.spot_buttons(view, button), *spots.ways_out(view, button))[: spots.MOST_ROWS]
    remove = [replace(on("Remove", "marker off", id), style="danger")] * bool(marker)
    buttons = (*places, (spots.typed_button(view, button), *remove, on("Back", "goals")))
    if marker:
        return page(table, [f"{bold(marker.name)} is {plain(goals.whereabouts(view, marker))}. Where to?"], buttons)
    return page(table, ["**Where does the marker go?** At an edge, it can be a way off the map."], buttons)


def _form(_mark: str, id: str, spot: str, height: str) -> Form:
    where = [_WHERE] * (spot == spots.TYPED)
    where += [replace(ALTITUDE, default=height, note="Leave empty, and any altitude will do")] * (height != _FLAT)
    return Form(tuple(where), "Move a marker") if id else Form((_NAME, *where, _CARRIED), "Add a marker")


@press("marker to")
@form_from("marker form", _form)
async def lay(table: Table, mark: str, id: str, spot: str, height: str, *answers: str) -> Reply:
    require_setting_up(table, mark)
    values = _form(mark, id, spot, height).filled(answers) if answers else {"altitude": height * (height != _FLAT)}
    if id:
        values["name"] = _chosen(table, mark, id).name
    elif any(fold(marker.name) == fold(values["name"]) for marker in table.view.markers):
        raise Refusal("ambiguous", f"There is a marker called {quoted(values['name'])}. Choose another name.")
    values |= {} if spot == spots.TYPED else {"at": spots.place_of(table.view, spot)}
    return await show_goals(table, mark, await perform_pressed(table, "marker add", values))


@press("marker off")
async def remove(table: Table, mark: str, id: str) -> Reply:
    done = await perform_pressed(table, "marker remove", {"name": _chosen(table, mark, id).name})
    return await show_goals(table, mark, done)
