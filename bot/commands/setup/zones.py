"""`/zone`: the GM draws the map of a zones battle."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated
from zlib import crc32

from bot.commands.settling import resettle
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, Who, button_id, command, press
from bot.referee.messages import Button, Reply
from bot.referee.table import Table
from bot.referee.words.text import bold, code, plain
from rules import limits
from rules.battle.events import BoardSet
from rules.field import Field, Zone
from rules.names import counted, fold, listed
from rules.refusal import Refusal
from rules.systems.zones import blocks, editing
from rules.systems.zones.house import is_plain

_NAMES_SHOWN = 12


def _zones(asking: Asking) -> Suggestions:
    return [zone.name for zone in asking.view.board.zones] if asking.view else []


def _zones_or_all(asking: Asking) -> Suggestions:
    names = list(_zones(asking))
    return [*names, "all"] if names[1:] else names


def _sides(asking: Asking) -> Suggestions:
    if not asking.view:
        return []
    return editing.side_names(asking.view.field, editing.find_zone(asking.view.field, asking.values.get("zone", "")))


def _corners(asking: Asking) -> Suggestions:
    if not asking.view:
        return []
    zone = editing.find_zone(asking.view.field, asking.values.get("zone", ""))
    return [*map(editing.corner_name, zone.corners), "all"]


_CORNERS = "Its corners in order, like A1 F1 F6 A6, or a rectangle, like A1:F6"
_SIZES = 1, limits.ZONE_SIZE
_SIZE = "Moves from its centre to an edge"
_ASPECTS = "Descriptions, with commas between them, like Dark, Slippery"


@command("zone add", "name:Yard corners:A1 F1 F6 A6 size:2", Who.GM)
async def add(
    table: Table,
    name: Annotated[str, About("What players will call it")],
    corners: Annotated[str, About(_CORNERS)],
    size: Annotated[int, About(f"{_SIZE} (2). Plain Fate has none", bounds=_SIZES)] = 2,
    aspects: Annotated[str, About(_ASPECTS)] = "",
) -> Reply:
    """Draw one zone."""
    board = _field(table).board
    [zone] = editing.new_zones(board, [(name, editing.read_corners(board, corners))], size, aspects)
    _redraw(table, editing.checked(board.zones, [zone]))
    table.announce(f"Added {_described(table, zone)}.")
    return _shown(table, zone)


@command("zone grid", "layout:3x2 names:Gate, Yard, Hall, Stables, Well, Chapel", Who.GM)
async def grid(
    table: Table,
    layout: Annotated[str, About("Columns by rows (3x2)", lambda _: ("3x2", "2x2", "3x3", "4x3", "4x1"))] = "3x2",
    names: Annotated[str, About("Their names row by row, with commas between them (Zone A, Zone B…)")] = "",
    size: Annotated[int, About("Moves from each centre to an edge (2)", bounds=_SIZES)] = 2,
    shape: Annotated[str, About("Square or hexagonal zones (square)", choices=("square", "hex"))] = "square",
    area: Annotated[str | None, About("The part of the board to fill, like A1:M9 (all of it)")] = None,
) -> Reply:
    """Lay out a block of zones at once."""
    board = _field(table).board
    zones = editing.new_zones(board, blocks.block(board, layout, shape, area, names), size)
    _redraw(table, editing.checked(board.zones, zones))
    table.announce(f"Laid out {counted(len(zones), 'zone')}{_sized(table, f' of size {size}')}: {_names(zones)}.")
    if table.view.units:
        return table.done()
    first_unit = code(f"/unit add name:Ada at:{zones[0].name}")
    return table.done(f"Change any of them with `/zone edit`, or go on to {first_unit}.")


@command("zone edit", "zone:Yard side:Gate closed:yes", Who.GM)
async def edit(
    table: Table,
    zone: Annotated[str, About("The zone to change, or all", _zones_or_all)],
    name: Annotated[str | None, About("Its new name")] = None,
    size: Annotated[int | None, About(_SIZE, bounds=_SIZES)] = None,
    aspects: Annotated[str | None, About(f"{_ASPECTS}; none removes them")] = None,
    corners: Annotated[str | None, About(_CORNERS)] = None,
    side: Annotated[str | None, About("The side that side_name, closed and cost apply to", _sides)] = None,
    side_name: Annotated[str | None, About("A name for that side, like river bank; none removes it")] = None,
    closed: Annotated[bool | None, About("Whether that side is closed, from both directions")] = None,
    cost: Annotated[
        int | None, About("Extra moves to cross that side; 0 for none", bounds=(0, limits.ZONE_MOVES))
    ] = None,
    mark: Annotated[str | None, About("Corners to count as right angles, like A1 F1, or all", _corners)] = None,
    unmark: Annotated[str | None, About("Corners to count as gentle bends, like A1 F1, or all", _corners)] = None,
    cut: Annotated[bool, About("Cut it across its length into squarish zones")] = False,
) -> Reply:
    """Change a zone, one of its sides, or its corners."""
    old, *others = editing.find_zones(_field(table), zone)
    of_a_side = side or side_name or closed is not None or cost is not None
    if is_plain(table.view.house) and (size is not None or mark or unmark):
        raise Refusal(
            "illegal", "In plain Fate a zone has no size or marked corners. To slow a border, give it a cost."
        )
    some_corners = any(cells and fold(cells) != "all" for cells in (mark, unmark))
    if others and (name or corners or of_a_side or some_corners or cut):
        raise Refusal(
            "illegal", "That change is for one zone. With zone:all, give size, aspects, mark:all or unmark:all."
        )
    edited = [_edited(table, each, name, size, aspects, corners) for each in (old, *others)]
    if changes := edited[0][1]:
        _change(table, *(each for each, _ in edited))
    if of_a_side:
        changes += _change_side(table, old.id, side, side_name, closed, cost)
    changes += _change_marks(table, (old, *others), mark, unmark)
    if changes:
        table.announce(f"{'Every zone' if others else bold(old.name)}: {listed(changes)}.")
    if cut:
        return _cut(table, _current(table, old.id))
    if not changes:
        parts = f"name, {_sized(table, 'size, ')}aspects, corners, a side{_sized(table, ', mark, unmark')} or cut"
        raise Refusal("unreadable", f"Say what to change: {parts}.")
    return table.done() if others else _shown(table, _current(table, old.id))


@command("zone remove", "zone:Yard", Who.GM)
async def remove(table: Table, zone: Annotated[str, About("The zone to remove, or all", _zones_or_all)]) -> Reply:
    """Remove a zone that has no units in it."""
    field = _field(table)
    gone = editing.find_zones(field, zone)
    for one in gone:
        if inside := [each.name for each in table.view.units if not each.exited and editing.is_in(field, each, one)]:
            raise Refusal("illegal", f"First move {listed(inside, most=5)} out of {one.name}, with /gm place.")
    _redraw(table, tuple(other for other in field.board.zones if other not in gone))
    table.announce(f"Removed the zone{'s' * (len(gone) > 1)} {_names(gone)}.")
    return table.done()


@press("cut")
async def cut_pressed(table: Table, stamp: str) -> Reply:
    if not table.is_gm:
        raise Refusal("forbidden", "Only the GM may change the map.")
    zone = next((zone for zone in table.view.board.zones if _stamp(table, zone) == stamp), None)
    if zone is None or table.view.status == "ended":
        raise Refusal("stale", "That zone has changed since. To cut it as it is now, use /zone edit with cut:yes.")
    return _cut(table, zone)


def _field(table: Table) -> Field:
    if "zones" not in table.system.map_holds:
        raise Refusal("illegal", f"A {table.system.name} battle is played on cells, not zones. Use /terrain.")
    return table.view.field


def _current(table: Table, id: int) -> Zone:
    return next(zone for zone in table.view.board.zones if zone.id == id)


def _change(table: Table, *zones: Zone) -> None:
    _redraw(table, editing.checked(table.view.board.zones, zones))


def _redraw(table: Table, zones: tuple[Zone, ...]) -> None:
    board, ids = table.battle.board, {None, *(zone.id for zone in zones)}
    table.emit(BoardSet(replace(board, zones=zones, areas=tuple(area for area in board.areas if area.zone in ids))))
    resettle(table)


def _edited(
    table: Table, old: Zone, name: str | None, size: int | None, aspects: str | None, corners: str | None
) -> tuple[Zone, list[str]]:
    """The zone as it will be, and each change in words."""
    zone, changes = old, []
    if name:
        zone = replace(zone, name=editing.read_name(name))
        changes.append(f"it is now called {bold(zone.name)}")
    if size is not None:
        zone = replace(zone, size=editing.read_size(size))
        changes.append(f"its size is {zone.size}")
    if aspects:
        zone = replace(zone, aspects=editing.read_aspects(aspects))
        changes.append(f"its aspects are {plain(', '.join(zone.aspects))}" if zone.aspects else "it has no aspects")
    if corners:
        zone = editing.reshaped(zone, editing.read_corners(table.view.board, corners))
        changes.append(f"its corners are {' '.join(map(editing.corner_name, zone.corners))}")
        if (zone.sides, zone.marks) != (old.sides, old.marks):
            changes.append("the sides and corners that moved have lost their names, closures, costs and marks")
    return zone, changes


def _change_marks(table: Table, zones: Sequence[Zone], mark: str | None, unmark: str | None) -> list[str]:
    changes = []
    for cells, marked in ((mark, True), (unmark, False)):
        if cells:
            field, now = _field(table), [_current(table, zone.id) for zone in zones]
            _change(table, *(editing.with_marks(field, zone, cells, marked=marked) for zone in now))
            which = "all corners" if cells.lower() == "all" else f"the corners at {plain(cells.upper())}"
            changes.append(f"{which} are {'marked' if marked else 'unmarked'}")
    return changes


def _change_side(
    table: Table, id: int, side: str | None, name: str | None, closed: bool | None, cost: int | None
) -> list[str]:
    field, zone = _field(table), _current(table, id)
    if not side:
        raise Refusal("unreadable", f"Say which side: {listed(editing.side_names(field, zone), 'or', _NAMES_SHOWN)}.")
    called = editing.find_side(field, zone, side).name
    zones = editing.with_side(field, zone, side, name, closed, cost)
    ruling = zones[0].sides[-1]
    states = [f"is called {bold(ruling.name)}" if ruling.name else "has no name of its own"] if name else []
    states += [] if closed is None else ["is closed" if closed else "is open"]
    states += [] if cost is None else [f"takes {counted(cost + is_plain(field.house), 'move')} to cross"]
    if not states:
        raise Refusal("unreadable", f"Say what to do with the {called} side: side_name, closed or cost.")
    _change(table, *zones)
    return [f"its {plain(called)} side {listed(states)}"]


def _cut(table: Table, zone: Zone) -> Reply:
    board = table.view.board
    parts = editing.cut(board, zone)
    _redraw(table, editing.checked([other for other in board.zones if other.id != zone.id], parts))
    table.announce(f"Cut {bold(zone.name)} into {_names(parts)}{_sized(table, f', each of size {zone.size}')}.")
    return table.done()


def _shown(table: Table, zone: Zone) -> Reply:
    """The change, the zone's sides as players will type them, and what a GM may want to mend."""
    field = table.view.field
    lines = [f"Its sides: {plain(listed(editing.side_names(field, zone), most=_NAMES_SHOWN))}."]
    if len(field.board.zones) > 1 and editing.is_island(field, zone):
        lines.append("⚠️ It borders no other zone. Neighbours share their corners: `A1:F6` meets `F1:K6`.")
    proportion = editing.too_long(field, zone)
    if proportion is None:
        return table.done("\n".join(lines))
    lines.append(f"⚠️ It is {proportion:.3g} times as long as it is wide, yet takes the same moves to cross either way.")
    button = Button("Cut into squarish zones", button_id("cut", _stamp(table, zone)), "primary")
    return table.done("\n".join(lines), ((button,),))


def _stamp(table: Table, zone: Zone) -> str:
    """A button cuts only the outline that it was offered for."""
    return f"{table.stored.id if table.stored else 0}-{zone.id}-{crc32(repr(zone.corners).encode())}"


def _sized(table: Table, words: str) -> str:
    """Words that plain Fate has no use for."""
    return "" if is_plain(table.view.house) else words


def _described(table: Table, zone: Zone) -> str:
    details = ": ".join(filter(None, [_sized(table, f"size {zone.size}"), plain(", ".join(zone.aspects))]))
    return f"the zone {bold(zone.name)}{f' ({details})' if details else ''}"


def _names(zones: Sequence[Zone]) -> str:
    return listed((bold(zone.name) for zone in zones), most=_NAMES_SHOWN)
