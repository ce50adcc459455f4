"""The menus under a reach: its places, and what a unit may make for. `turn/picking.py` answers them.

An entry holds no order. The way is sought when it is picked, so an old menu gives a true plan or a refusal.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from math import ceil

from bot.referee.declaring.declare import button_id
from bot.referee.declaring.forms import MOST_ENTRIES, menu
from bot.referee.messages import Button, Buttons
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON, battle_mark
from bot.referee.words import reach_words
from bot.scenes.overlays import is_busy
from rules.answers import Reach, Spot
from rules.battle.goals.progress import wanted_by
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Cell, Grid
from rules.geometry.cells import cell_name
from rules.names import counted
from rules.reaches import Layered

ROWS = 5  # of a message
ALL_NAMED = 30  # the most columns of a reach in which a phone can show every name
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
    if not table.has_battle or table.battle.status == "ended" or mark != battle_mark(table) or not table.view.knows(id):
        raise MOVED_ON
    return Sortie(table.view.unit(id), double == "1", int(altitude) if altitude else None)


@dataclass(frozen=True)
class Destinations:
    """The safe places of a reach. `cells` go down each column in turn, each with the longer move that it takes, if any.

    `levels` are all the reach's altitudes. It is `busy` if its picture leaves out facings and altitudes.
    """

    cells: Mapping[Cell, str]
    spots: Sequence[Spot]
    levels: Sequence[int]
    busy: bool

    @property
    def is_wide(self) -> bool:
        return bool(self.cells) and max(self.cells)[0] - min(self.cells)[0] >= ALL_NAMED


def destinations(grid: Grid, reach: Reach, altitude: int | None) -> Destinations:
    safe, risky = reach.cells(altitude=altitude), reach.cells(risky=True, altitude=altitude)
    bands = reach.bands_at(altitude) if isinstance(reach, Layered) else []
    cells = {cell: name for name, band in bands for cell in band} | dict.fromkeys(safe, "")
    spots = [spot for spot in reach.spots() if not spot.risky]
    return Destinations(dict(sorted(cells.items())), spots, reach_words.levels(reach), is_busy(grid, safe, risky))


def box_of(cells: Sequence[Cell]) -> str:
    """As a `focus`."""
    columns, rows = zip(*cells, strict=True)
    return f"{cell_name((min(columns), min(rows)))}:{cell_name((max(columns), max(rows)))}"


def spot_mark(spot: Spot) -> str:
    return sha256(spot.name.encode()).hexdigest()[:12]


def place_menus(table: Table, sortie: Sortie, found: Destinations, rows: int) -> Buttons:
    if not found.spots:
        return cell_menus(table, sortie, found.cells, rows)
    room = rows * MOST_ENTRIES
    if len(found.spots) <= room:
        return spot_menus(table, sortie, found.spots)
    size = _part_size(len(found.spots), room)
    parts = [(start, found.spots[start : start + size]) for start in range(0, len(found.spots), size)]
    entries = [sortie.button(table, f"{it[0].name} … {it[-1].name}", "spots", at, at + size) for at, it in parts]
    return menu("Go to a place among…", entries)


def spot_menus(table: Table, sortie: Sortie, spots: Sequence[Spot]) -> Buttons:
    entries = [sortie.button(table, it.name, "spot", spot_mark(it), note=counted(it.moves, "move")) for it in spots]
    return menu("Go to a place", entries)


def cell_menus(table: Table, sortie: Sortie, cells: Mapping[Cell, str], rows: int) -> Buttons:
    """Every cell if there is room, or else parts to pick from first."""
    every, room = list(cells), rows * MOST_ENTRIES
    if len(every) > room:
        entries = [
            sortie.button(table, label, "cells", *part[0], *part[-1], note=counted(len(part), "cell"))
            for label, part in _parts(every, room)
        ]
        return menu("Go to a cell in…", entries)
    return tuple(
        row
        for part in _slices(every, MOST_ENTRIES)
        for row in menu(
            f"Go to {_span(part)}",
            [sortie.button(table, cell_name(it), "cell", *it, note=cells[it] and f"with {cells[it]}") for it in part],
        )
    )


def _parts(cells: list[Cell], most: int) -> list[tuple[str, list[Cell]]]:
    columns = [list(column) for _, column in groupby(cells, lambda cell: cell[0])]
    if 1 < len(columns) <= most and max(map(len, columns)) <= (ROWS - 1) * MOST_ENTRIES:
        return [(f"Column {cell_name((column[0][0], 0))[:-1]}", column) for column in columns]
    return [(_span(part), part) for part in _slices(cells, _part_size(len(cells), most))]


def _part_size(places: int, most_parts: int) -> int:
    return MOST_ENTRIES * ceil(places / most_parts / MOST_ENTRIES)


def _slices(cells: list[Cell], size: int) -> list[list[Cell]]:
    return [cells[start : start + size] for start in range(0, len(cells), size)]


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
