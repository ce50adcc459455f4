"""Changing the board: /terrain, /battle resize and /gm wind."""

import re
from dataclasses import replace
from itertools import zip_longest
from typing import Annotated, cast, get_args

from bot.commands.settling import resettle, tell_new_ground
from bot.reading.sizes import read_height, read_size
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import queues
from bot.referee.words import wording
from rules import limits
from rules.battle.events import BackgroundSet, BoardSet, FogSet, MarkersSet, TerrainLaid, UnitsSet, WindSet
from rules.battle.parts.fog import Fog, shifted_fog
from rules.battle.rewording import with_cells_shifted
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.shifting import shifted_board, shifted_trail
from rules.field import LOOKS, Board, Cell, Patch, TerrainKind
from rules.geometry.cells import read_cells
from rules.names import fold, listed, quoted
from rules.refusal import Refusal
from rules.weather import STRONGEST, WIND_POINTS, read_wind

_SHIFT_PAIR = re.compile(r"([+-]?\d{1,4}) ?[,; ] ?([+-]?\d{1,4})")
_KINDS = "What is there. Rock to cloud are walls, forest to mud are difficult, and clear removes terrain"
_WAYS = {
    **dict.fromkeys(("n", "north", "up"), (0, -1)),
    **dict.fromkeys(("s", "south", "down"), (0, 1)),
    **dict.fromkeys(("e", "east", "right"), (1, 0)),
    **dict.fromkeys(("w", "west", "left"), (-1, 0)),
}


@command("terrain", "kind:wall cells:B2:D4 F7 height:3", Who.GM)
async def terrain(
    table: Table,
    kind: Annotated[str, About(_KINDS, choices=(*get_args(TerrainKind), *LOOKS))],
    cells: Annotated[str, About("Cells and rectangles, like B2:D4 F7")],
    height: Annotated[str | None, About("A wall's height, or the depth of a pit or water: levels, or feet")] = None,
) -> Reply:
    """Lay walls, pits, water or difficult ground."""
    view = table.view
    if "terrain" not in view.system.map_holds:
        raise Refusal(
            "illegal", "A map of zones has no terrain. Give a zone aspects, or close a side, with /zone edit."
        )
    look = next((each for each in LOOKS if each == kind), None)
    ruled_as = LOOKS[look] if look else cast(TerrainKind, kind)
    if height and ruled_as in ("difficult", "clear"):
        raise Refusal("illegal", f"{kind} has no height. Leave it out.")
    size = read_height(view.system, height, "height") if height else None
    areas = read_cells(view.board, cells)
    patches = tuple(Patch(ruled_as, *area, size, on_top=ruled_as == "difficult", look=look) for area in areas)
    table.emit(TerrainLaid(patches))
    if len(table.battle.board.terrain) > limits.TERRAIN_PATCHES:
        raise Refusal("limit", f"A board may have {limits.TERRAIN_PATCHES:,} patches of terrain. Use rectangles.")
    resettle(table)
    table.announce(f"Terrain: {listed(map(wording.patch, patches), most=8)}.")
    tell_new_ground(table, view)
    return table.done()


@command("battle resize", "size:30x30 shift:10 south", Who.GM)
async def resize(
    table: Table,
    size: Annotated[str, About("The new width and height, like 40x30")],
    shift: Annotated[str | None, About("Slide everything across the board, like 10 south or 4 west, 6 north")] = None,
) -> Reply:
    """Change the board's size, and slide everything on it, so that a chase can outrun the map."""
    old, (width, height) = table.battle.board, read_size(size)
    by = _read_shift(table.view, shift) if shift else (0, 0)
    board = shifted_board(old, width, height, by)
    before = table.battle
    if background := table.battle.background:
        left, top, *extent = background.box or (0, 0, old.width, old.height)
        table.emit(BackgroundSet(replace(background, box=(left + by[0], top + by[1], extent[0], extent[1]))))
    fog = [FogSet(shifted_fog(before.fog, old, board, by))] if before.fog != Fog() else []
    table.emit(
        BoardSet(board), UnitsSet(tuple(_shifted(table.view, each, board, by) for each in table.battle.units)), *fog
    )
    if markers := tuple(replace(it, cells=tuple((x + by[0], y + by[1]) for x, y in it.cells)) for it in before.markers):
        table.emit(MarkersSet(markers))
    resettle(table)
    across, down = (
        f"{abs(n)} {ways[n > 0]}" for n, ways in zip(by, (("west", "east"), ("north", "south")), strict=True)
    )
    slid = listed(text for n, text in zip(by, (across, down), strict=True) if n)
    table.announce(f"The board is now {width} × {height}{f', and everything has slid {slid}' if slid else ''}.")
    for unit in before.units if any(by) and table.system.orders_name_cells else ():
        try:
            moved = with_cells_shifted(unit, before, board, by)
        except Refusal as refusal:
            queues.cancel(table, unit, refusal.message)
        else:
            if moved != unit:
                table.change(unit, queued=moved.queued, sealed=moved.sealed)
    return table.done()


def _shifted(view: View, unit: Unit, board: Board, by: Cell) -> Unit:
    pose = view.system.shifted(unit.pose, by)
    if unit.exited:
        x, y = pose.cell
        pose = replace(pose, cell=(min(max(x, 0), board.width - 1), min(max(y, 0), board.height - 1)))
    return replace(unit, pose=pose, trail=shifted_trail(unit.trail, board, by))


def _read_shift(view: View, text: str) -> Cell:
    typed = fold(text)
    if pair := _SHIFT_PAIR.fullmatch(typed):
        by = int(pair[1]), int(pair[2])
    else:
        words = [
            word
            for word in re.findall(r"\d+|[a-z]+|[^\s,;]", typed)
            if word not in ("and", "cells", "squares", "hexes")
        ]
        by = (0, 0)
        for one, other in zip_longest(words[::2], words[1::2], fillvalue=""):
            count, way = (one, other) if one.isdigit() else (other, one)
            if not (count.isascii() and count.isdigit() and len(count) < 5 and way in _WAYS):
                raise Refusal("unreadable", f"A shift looks like 10 south, or 4 west, 6 north, not {quoted(text)}.")
            by = by[0] + int(count) * _WAYS[way][0], by[1] + int(count) * _WAYS[way][1]
    if view.board.grid == "hex" and by[0] % 2:
        raise Refusal("illegal", "Every other column of hexes sits lower, so shift east or west by an even number.")
    return by


def _wind_points(asking: Asking) -> Suggestions:
    return WIND_POINTS


@command("gm wind", "from:NE strength:3", Who.GM)
async def wind(
    table: Table,
    from_: Annotated[str, About("Where it blows from: N, NNE, NE, E, SE, SSE, S, SSW, SW, W, NW or NNW", _wind_points)],
    strength: Annotated[
        int, About(f"0 (calm) to {STRONGEST}. 2 is a moderate breeze, 4 high winds", bounds=(0, STRONGEST))
    ],
) -> Reply:
    """Set the wind."""
    if not table.system.has_wind:
        raise Refusal("illegal", f"There is no wind in the {table.system.name} rules.")
    blowing = read_wind(from_, strength)
    table.emit(WindSet(blowing))
    table.announce(f"💨 The wind is from {blowing.source}, strength {blowing.strength}.")
    return table.done()
