"""A unit's page: its player, its place, its name and stats, and whether it is there at all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.commands.setup.panel import spots
from bot.commands.setup.panel.adding import ALTITUDE, HIT_POINTS, PLACE
from bot.commands.setup.panel.home import back, home, key, page, require_setting_up
from bot.referee.answering.perform import exactly, perform_pressed
from bot.referee.declaring.declare import Value, press
from bot.referee.declaring.forms import form_from, paged
from bot.referee.messages import Answer, Blank, Form, Reply
from bot.referee.table import Table
from bot.referee.words import wording
from rules.battle.units import Person, Unit
from rules.battle.view import View
from rules.names import clipped
from rules.refusal import Refusal

_TOLD = 3
_TYPED = {"none": "Type a place", "altitude": "Cell or altitude", "both": "Cell, facing or altitude"}
_DETAILS = Form(
    (
        Blank("name", "New name", default="", note="Whatever you leave empty stays as it is"),
        HIT_POINTS,
        Blank("side", "Side", "blue, red, or a name of your own", default=""),
        Blank("stats", "Stats to change", "speed=6", default="", note="/help stats lists them"),
        Blank("image", "A picture for its token", kind="file", default=""),
    ),
    "Change a unit",
)


def _chosen(table: Table, mark: str, id: str) -> list[Unit]:
    """The unit with that id, or those that were added together under it."""
    require_setting_up(table, mark)
    if units := [unit for unit in table.view.units if id in (unit.id, unit.band)]:
        return units
    raise Refusal("stale", "That unit has been removed.")


class UnitEntry(NamedTuple):
    id: str
    units: Sequence[Unit]
    label: str
    note: str


def unit_entries(view: View, units: Sequence[Unit]) -> Iterator[UnitEntry]:
    """For a menu: each unit, and before the first of those that were added together, all of them."""
    for unit in units:
        band = [each for each in units if unit.band and each.band == unit.band]
        if band[1:] and unit is band[0]:
            label = f"{clipped(unit.name, 30)} to {clipped(band[-1].name, 30)}"
            yield UnitEntry(unit.band, band, label, f"All {len(band)} together")
        note = f"{unit.side} · {'open' if unit.claimable else unit.owner.name} · {view.standing(unit).at}"
        yield UnitEntry(unit.id, [unit], unit.name, note)


@press("units")
async def pick_a_unit(table: Table, mark: str, number: str) -> Reply:
    require_setting_up(table, mark)
    units = unit_entries(table.view, table.view.units)
    entries = [replace(key(table, each.label, "unit", each.id), note=each.note) for each in units]
    menus = paged("Pick a unit", entries, int(number), lambda n: key(table, "", "units", n).id)
    return page(table, ["**Which unit?**"], (*menus, (back(table),)))


@press("unit")
async def show_unit(table: Table, mark: str, id: str, done: Reply | None = None) -> Reply:
    units, view, on = _chosen(table, mark, id), table.view, partial(key, table)
    first = units[0]
    lines = [wording.unit_line(view, unit) for unit in units[:_TOLD]]
    lines += [f"And {len(units) - _TOLD} more."] * (len(units) > _TOLD)
    buttons = (
        (on("Pick its player", "owner", id),),
        (
            on("Play it myself", "offer", id, "no") if first.claimable else on("Open to players", "offer", id, "yes"),
            on("Reveal", "conceal", id, "no") if first.hidden else on("Hide", "conceal", id, "yes"),
        ),
        (
            on("Move", "whither", id),
            on("Change", "details", id),
            replace(on("Remove", "dismiss", id), style="danger"),
            back(table),
        ),
    )
    return page(table, [*lines, f"Stats: {wording.stats(view, first)}"], buttons, done)


async def _change(table: Table, mark: str, id: str, name: str, values: Mapping[str, Value]) -> Reply:
    done = await perform_pressed(table, name, {"unit": exactly(_chosen(table, mark, id)), **values})
    return await show_unit(table, mark, id, done)


@form_from("owner", lambda *_: Form((Blank("owner", "Player", kind="person"),)))
async def hand_over(table: Table, mark: str, id: str, owner: Person) -> Reply:
    return await _change(table, mark, id, "unit edit", {"owner": owner})


@press("offer")
async def offer(table: Table, mark: str, id: str, claimable: str) -> Reply:
    return await _change(table, mark, id, "unit edit", {"owner": table.person, "claimable": claimable})


@press("conceal")
async def conceal(table: Table, mark: str, id: str, hidden: str) -> Reply:
    return await _change(table, mark, id, "gm hide" if hidden == "yes" else "gm reveal", {})


@form_from("details", lambda *_: _DETAILS)
async def change_details(table: Table, mark: str, id: str, *answers: Answer) -> Reply:
    if not any(answers):
        return await show_unit(table, mark, id)
    return await _change(table, mark, id, "unit edit", _DETAILS.filled(answers))


@press("dismiss")
async def dismiss(table: Table, mark: str, id: str) -> Reply:
    return home(table, await perform_pressed(table, "unit remove", {"unit": exactly(_chosen(table, mark, id))}))


@press("whither")
async def pick_a_new_place(table: Table, mark: str, id: str) -> Reply:
    units, system = _chosen(table, mark, id), table.system
    extras = "none" if not system.altitude_unit else "both" if system.has_facing else "altitude"
    typed = key(table, _TYPED[extras], "put at", id, extras)
    last = (typed, key(table, "Back", "unit", id))
    buttons = spots.spot_buttons(table.view, lambda label, spot: key(table, label, "put", id, spot))
    return page(table, [f"{wording.names(units)}: where to?"], (*buttons, last))


@press("put")
async def put(table: Table, mark: str, id: str, spot: str) -> Reply:
    units, view = _chosen(table, mark, id), table.view
    others = replace(view.field, pieces=tuple(piece for piece in view.field.pieces if piece.id != units[0].id))
    stats, standing = view.system.present_stats(units[0].piece), view.standing(units[0])
    altitude = str(standing.altitude) if standing.airborne else None
    near = spots.place_of(view, spot)
    [at] = view.system.free_places(others, stats, near, altitude, 1)
    return await _change(table, mark, id, "gm place", {"at": at, "facing": spots.inward(view, near)})


def _place_form(_mark: str, _id: str, extras: str) -> Form:
    facing = [Blank("facing", "Facing", "N, SE…", default="")] * (extras == "both")
    altitude = [ALTITUDE] * (extras != "none")
    return Form((replace(PLACE, default="", note="Where it is, if left empty"), *facing, *altitude), "Move a unit")


@form_from("put at", _place_form)
async def put_at(table: Table, mark: str, id: str, extras: str, *answers: Answer) -> Reply:
    given, [first, *_] = _place_form(mark, id, extras).filled(answers), _chosen(table, mark, id)
    return await _change(table, mark, id, "gm place", {**given, "at": given["at"] or table.view.standing(first).at})
