"""The menus under a reach: its places, and what a unit may make for. `turn/picking.py` answers them.

An entry holds no order. The way is sought when it is picked, so an old menu gives a true plan or a refusal.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil
from typing import TypeVar

from bot.referee.declaring.declare import button_id, digest
from bot.referee.declaring.forms import MOST_ENTRIES, menu
from bot.referee.destinations import Destinations, Tier
from bot.referee.messages import Button, Buttons, in_rows
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON, battle_mark, is_under_way
from bot.referee.words import wording
from rules.answers import Spot
from rules.battle.goals.progress import wanted_by
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Cell
from rules.geometry.cells import cell_name
from rules.names import counted

T = TypeVar("T")

_MARKERS = 5


@dataclass(frozen=True)
class Sortie:
    """The reach that a menu is of."""

    unit: Unit
    double: bool = False
    altitude: int | None = None

    def button(self, table: Table, label: str, name: str, *arguments: object, note: str = "") -> Button:
        ticket = (battle_mark(table), self.unit.id, int(self.double), "" if self.altitude is None else self.altitude)
        return Button(label, button_id(name, "/".join(map(str, ticket)), *arguments, in_place=True), note=note)


def read_sortie(table: Table, ticket: str) -> Sortie:
    mark, id, double, altitude = ticket.split("/")
    if not is_under_way(table, mark) or not table.view.knows(id):
        raise MOVED_ON
    return Sortie(table.view.unit(id), double == "1", int(altitude) if altitude else None)


def box_of(cells: Sequence[Cell]) -> str:
    """As a `focus`."""
    columns, rows = zip(*cells, strict=True)
    return f"{cell_name((min(columns), min(rows)))}:{cell_name((max(columns), max(rows)))}"


def place_menus(table: Table, sortie: Sortie, found: Destinations, rows: int) -> Buttons:
    if not found.spots:
        return cell_menus(table, sortie, found, rows)
    room = rows * MOST_ENTRIES
    if len(found.spots) <= room:
        return spot_menus(table, sortie, found.spots)
    size = _part_size(len(found.spots), room)
    parts = [(start, found.spots[start : start + size]) for start in range(0, len(found.spots), size)]
    entries = [
        sortie.button(table, f"{_spot_label(*it[0])} … {_spot_label(*it[-1])}", "spots", at, at + size)
        for at, it in parts
    ]
    return menu("Go to a place among…", entries)


def spot_menus(table: Table, sortie: Sortie, spots: Sequence[tuple[str, Spot]]) -> Buttons:
    entries = [
        sortie.button(table, _spot_label(letter, it), "spot", digest(it.name), note=counted(it.moves, "move"))
        for letter, it in spots
    ]
    return menu("Go to a place", entries)


def _spot_label(letter: str, spot: Spot) -> str:
    return f"{letter}. {spot.name}" if letter else spot.name


def cell_menus(table: Table, sortie: Sortie, found: Destinations, rows: int) -> Buttons:
    """Every cell if there is room, in its tiers if there is room for those. Or else parts to pick from first."""
    room = rows * MOST_ENTRIES
    if len(found.cells) > room:
        parts = [
            sortie.button(table, label, "cells", *part[0], *part[-1], note=counted(len(part), "cell"))
            for label, part in _parts(found, room)
        ]
        return menu("Go to a cell in…", parts)
    tiers = found.tiers if sum(map(found.entries, found.cells)) <= room else {}
    entries = [
        (cell, _cell_entry(table, sortie, cell, band, tier))
        for cell, band in found.cells.items()
        for tier in tiers.get(cell, [()])
    ]
    return tuple(
        row
        for part in in_rows(entries, MOST_ENTRIES)
        for row in menu(f"Go to {_span([cell for cell, _ in part])}", [entry for _, entry in part])
    )


def _cell_entry(table: Table, sortie: Sortie, cell: Cell, band: str, tier: Tier) -> Button:
    if not tier:
        return sortie.button(table, cell_name(cell), "cell", *cell, note=band and f"with {band}")
    return sortie.button(table, f"{cell_name(cell)}, {wording.heights(table.view, *tier)}", "cell", *cell, *tier)


def _parts(found: Destinations, most: int) -> list[tuple[str, Sequence[Cell]]]:
    """Each fits one message, tiers and all, and keeps to one column, so far as `most` parts allow."""
    cells = list(found.cells)
    columns = [found.parts(column) for _, column in groupby(cells, lambda cell: cell[0])]
    if 1 < sum(map(len, columns)) <= most:
        return [(_span(part) if parts[1:] else _column(part[0]), part) for parts in columns for part in parts]
    if not found.tiers:
        return [(_span(part), part) for part in in_rows(cells, _part_size(len(cells), most))]
    parts = found.parts(cells)
    return [(_span(part), part) for part in parts] if len(parts) <= most else _parts(replace(found, tiers={}), most)


def _column(cell: Cell) -> str:
    return f"Column {cell_name((cell[0], 0))[:-1]}"


def _part_size(places: int, most_parts: int) -> int:
    return MOST_ENTRIES * ceil(places / most_parts / MOST_ENTRIES)


def _span(cells: Sequence[Cell]) -> str:
    return " … ".join(map(cell_name, dict.fromkeys([cells[0], cells[-1]])))


def aim_menu(table: Table, sortie: Sortie) -> Buttons:
    """Markers, its own first, and as many of the nearest enemies as fit."""
    entries = list(_aims(table, table.view, sortie))[:MOST_ENTRIES]
    lying = any(marker.lies for marker in table.view.markers)
    return menu("Close in, get away" + ", or go to a marker" * lying, entries)


def _aims(table: Table, view: View, sortie: Sortie) -> Iterator[Button]:
    unit = sortie.unit
    markers = {each.id: each for each in (*wanted_by(view.goals, view.markers, unit), *view.markers) if each.lies}
    for marker in list(markers.values())[:_MARKERS]:
        yield sortie.button(table, f"🚩 To {marker.name}", "make for", marker.id)
    ranges = [(view.system.range(view.field, unit.piece, enemy.piece), enemy) for enemy in view.enemies(unit)]
    for far, enemy in sorted(ranges, key=lambda each: (each[0].distance is None, each[0].distance or 0)):
        note = far.brief.partition(",")[0]
        yield sortie.button(table, f"Close on {enemy.name}", "close on", enemy.id, note=note)
        yield sortie.button(table, f"Get away from {enemy.name}", "get away", enemy.id, note=note)
