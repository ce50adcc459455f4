"""The map's page: a picture, the board's size, the zones and the wind."""

from dataclasses import replace
from functools import partial

from bot.commands.setup.panel.home import back, home, key, page, require_setting_up
from bot.commands.setup.panel.spots import in_zones
from bot.files import Upload
from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.declare import press
from bot.referee.declaring.forms import form_from
from bot.referee.messages import Blank, Form, Reply
from bot.referee.table import Table
from rules.names import counted
from rules.weather import STRONGEST, WIND_POINTS

_UPLOAD = Form(
    (
        Blank("file", "Your map", kind="file", note="A picture, or a Universal VTT file with its walls and doors"),
        Blank("size", "Cells across and down", "22x30", default="", note="Only if the picture has a grid of its own"),
    ),
)
_WALLS = Blank("walls", "The walls and doors that are there now", choices=("remove", "keep"), default="remove")
_SIZE = Form((Blank("width", "Cells across", "26"), Blank("height", "Cells down", "18")), "Board size")
_ZONES = Form(
    (
        Blank("layout", "Across and down", choices=("3x2", "2x2", "3x3", "4x3", "4x1"), default="3x2"),
        Blank("names", "Their names, row by row", "Gate, Yard, Hall, Stables, Well, Chapel", default=""),
    ),
    "Lay out zones",
)
_WIND = Form(
    (
        Blank("from", "It blows from", choices=tuple(WIND_POINTS)),
        Blank("strength", "Strength", choices=tuple(map(str, range(STRONGEST + 1))), default="2", note="0 is calm"),
    ),
    "Wind",
)


@press("board")
async def show_board(table: Table, mark: str, done: Reply | None = None) -> Reply:
    require_setting_up(table, mark)
    view, on = table.view, partial(key, table)
    board, zoned = view.board, in_zones(view)
    facts = [f"{board.width} × {board.height} cells"]
    first = [on("Upload a map", "upload", "walls" * bool(board.thin_walls)), on("Board size", "size")]
    second = [on("Remove the picture", "bare")] if table.battle.background else []
    if zoned:
        facts.append(counted(len(board.zones), "zone"))
        first.insert(0, replace(on("Lay out zones", "zones"), style="secondary" if board.zones else "primary"))
    if view.system.has_wind:
        facts.append(f"wind from {view.wind.source}, strength {view.wind.strength}")
        second.append(on("Wind", "wind"))
    more = "/zone add draws any other shape." if zoned else "/terrain lays walls, pits, water and forest."
    return page(
        table, [f"**The map** · {' · '.join(facts)}", f"-# {more}"], (tuple(first), (*second, back(table))), done
    )


@form_from("upload", lambda _mark, walls: Form((*_UPLOAD.blanks, *[_WALLS] * bool(walls)), "Upload a map"))
async def upload(table: Table, mark: str, _walls: str, file: Upload, size: str, walls: str = "") -> Reply:
    require_setting_up(table, mark)
    done = await perform_pressed(table, "battle background", {"file": file, "size": size, "walls": walls})
    return await show_board(table, mark, done)


@press("bare")
async def remove_picture(table: Table, mark: str) -> Reply:
    require_setting_up(table, mark)
    return await show_board(table, mark, await perform_pressed(table, "battle background", {"clear": True}))


@form_from("size", lambda _mark: _SIZE)
async def resize(table: Table, mark: str, width: str, height: str) -> Reply:
    require_setting_up(table, mark)
    return await show_board(table, mark, await perform_pressed(table, "battle resize", {"size": f"{width}x{height}"}))


@form_from("zones", lambda _mark: _ZONES)
async def lay_out_zones(table: Table, mark: str, layout: str, names: str) -> Reply:
    """In place of any that are there, so long as those are empty."""
    require_setting_up(table, mark)
    if table.view.board.zones:
        await perform_pressed(table, "zone remove", {"zone": "all"})
    await perform_pressed(table, "zone grid", {"layout": layout, "names": names})
    return home(table, table.done())


@form_from("wind", lambda _mark: _WIND)
async def set_wind(table: Table, mark: str, source: str, strength: str) -> Reply:
    require_setting_up(table, mark)
    done = await perform_pressed(table, "gm wind", {"from": source, "strength": strength})
    return await show_board(table, mark, done)
