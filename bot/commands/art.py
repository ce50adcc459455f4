"""The GM's own map: `/battle background`, and `/gm door` for the doors that come with a Universal VTT file."""

import asyncio
import re
from dataclasses import replace
from typing import Annotated

from bot.commands import fitting
from bot.commands.board import read_size, resize
from bot.referee.asking import Asking, annotated, without_note
from bot.referee.declare import About, Suggestions, Who, command
from bot.referee.messages import Reply, Upload
from bot.referee.table import Table
from bot.referee.text import code, counted
from bot.scenes import Shot, read_upload
from renders.art import read_background
from renders.vtt import Vtt, is_vtt, read_vtt
from rules.battle.events import BackgroundSet, BoardSet
from rules.battle.state import Background
from rules.field import Board, ThinWall
from rules.geometry import cell_name
from rules.names import fold, listed, quoted
from rules.refusal import Refusal

_ACTIONS = {"lock": "locked", "unlock": "unlocked", "open": "open", "close": "closed"}


@command("battle background", "file:cave.jpg size:22x30", Who.GM)
async def background(
    table: Table,
    file: Annotated[Upload | None, About("A PNG, JPEG or WebP picture, or a Universal VTT file")] = None,
    size: Annotated[str | None, About("The cells it covers, like 22x30. The board takes that size")] = None,
    offset: Annotated[str | None, About("Cells to move it right and down, like 0.25 -0.5")] = None,
    clear: Annotated[bool, About("Take it away, with any walls and doors that came with it")] = False,
) -> Reply:
    """Put your own map under the grid, or adjust it."""
    if clear and (file or size or offset):
        raise Refusal("unreadable", "Use clear by itself. A new file replaces the old one without it.")
    cells = read_size(size) if size else None
    shift = fitting.read_offset(offset) if offset else None
    if file:
        data = await read_upload(file)
        if is_vtt(file.name, data):
            advice = await _lay_vtt(table, await asyncio.to_thread(read_vtt, data), cells, shift or (0, 0))
        else:
            advice = await _lay_picture(table, file.name, data, cells, shift or (0, 0))
    elif table.battle.background is None or not (clear or cells or shift):
        has = "Give a file, or a size or offset to adjust it" if table.battle.background else "Attach one as file"
        raise Refusal("not_found", f"This battle has {'a' if table.battle.background else 'no'} background. {has}.")
    else:
        advice = await (_clear(table) if clear else _adjust(table, table.battle.background, cells, shift))
    table.shot = Shot(focus="all")
    return table.done(advice)


async def _lay_picture(table: Table, name: str, data: bytes, cells: fitting.Size | None, shift: fitting.Shift) -> str:
    picture, board = await asyncio.to_thread(read_background, data), table.battle.board
    pixels = (picture.width, picture.height)
    named = None if cells else fitting.size_in_name(name, pixels, board.grid)
    size = cells or named
    board = await _reshape(table, size, ())
    extent: tuple[float, float] = size or fitting.within(board, pixels)
    table.emit(BackgroundSet(Background(table.keep_image(picture.data), (*shift, *extent))))
    table.announce("The map has a new background.")
    if size and fitting.distorts(size, pixels, board.grid):
        better = code(f"/battle background size:{size[0]}x{fitting.rows_for(size[0], pixels, board.grid)}")
        return f"That size stretches the picture. {better} would keep its shape."
    if size:
        source = "I took the size from the file's name. " if named else ""
        return f"{source}If its grid and mine are out of step, try `/battle background offset:0.25 -0.5`."
    return (
        f"I fitted it to the {board.width} × {board.height} board. If it has a grid of its own, count the cells and "
        "give them, like `/battle background size:22x30`."
    )


async def _lay_vtt(table: Table, vtt: Vtt, cells: fitting.Size | None, shift: fitting.Shift) -> str:
    """Its walls follow squares, so on hexes and in zones only its picture is used."""
    board, image = table.battle.board, table.keep_image(vtt.picture.data)
    if board.grid != "square" or table.system.has_zones:
        board = await _reshape(table, cells, ())
        extent: tuple[float, float] = cells or fitting.within(board, (vtt.picture.width, vtt.picture.height))
        table.emit(BackgroundSet(Background(image, (*shift, *extent))))
        table.announce("The map has a new background.")
        return "I used only the picture: its walls and doors need a battle on squares."
    if cells not in (None, vtt.cells):
        raise Refusal("illegal", f"That file says that it is {vtt.cells[0]} × {vtt.cells[1]}. Leave out size.")
    board = await _reshape(table, vtt.cells, vtt.thin_walls)
    table.emit(BackgroundSet(Background(image, (*shift, *vtt.size))))
    doors = len(_doors(board))
    parts = f", with {counted(len(vtt.thin_walls) - doors, 'wall')} and {counted(doors, 'door')}"
    table.announce(f"The map has a new background{parts * bool(vtt.thin_walls)}.")
    return "A unit beside a door opens it with the word `open`. Lock one with `/gm door`." if doors else ""


async def _adjust(table: Table, old: Background, cells: fitting.Size | None, shift: fitting.Shift | None) -> str:
    board = table.battle.board
    if cells and board.thin_walls:
        raise Refusal("illegal", "This map's walls fix its size. To add room around it, use /battle resize.")
    left, top, *extent = old.box or (0, 0, board.width, board.height)
    shift, (width, height) = shift or (left, top), cells or extent
    await _reshape(table, cells, board.thin_walls)
    table.emit(BackgroundSet(Background(old.image, (*shift, width, height))))
    table.announce(f"The background covers {width:.3g} × {height:.3g} cells{fitting.offset_words(shift)}.")
    return ""


async def _clear(table: Table) -> str:
    await _reshape(table, None, ())
    table.emit(BackgroundSet(None))
    table.announce("The background is gone.")
    return ""


async def _reshape(table: Table, size: fitting.Size | None, thin_walls: tuple[ThinWall, ...]) -> Board:
    """Walls and doors come and go with their picture."""
    old = table.battle.board
    if old.thin_walls and not thin_walls:
        table.announce("The old map's walls and doors are gone.")
    if size and size != (old.width, old.height):
        try:
            await resize(table, f"{size[0]}x{size[1]}")
        except Refusal as refusal:
            raise Refusal(refusal.code, f"The board would become {size[0]} × {size[1]}. {refusal.message}") from None
    if thin_walls != table.battle.board.thin_walls:
        table.emit(BoardSet(replace(table.battle.board, thin_walls=thin_walls)))
    return table.battle.board


def _doors(board: Board) -> dict[int, ThinWall]:
    return {wall.door: wall for wall in board.thin_walls if wall.door is not None}


def _door_numbers(asking: Asking) -> Suggestions:
    for number, door in _doors(asking.view.board).items() if asking.view else ():
        if str(number).startswith(asking.typed.strip()):
            beside = cell_name((max(0, round(door.start[0])), max(0, round(door.start[1]))))
            state = "locked" if door.locked else "closed" if door.closed else "open"
            yield annotated(str(number), f"by {beside}, {state}")
    yield "all"


@command("gm door", "door:2 action:lock", Who.GM)
async def set_door(
    table: Table,
    door: Annotated[str, About("Its number on the map; several, like 1 3-5; or all", _door_numbers)],
    action: Annotated[
        str, About("Locking closes it too, and opening unlocks it (lock)", choices=(*_ACTIONS,))
    ] = "lock",
) -> Reply:
    """Lock, unlock, open or close a door."""
    board = table.battle.board
    numbers = _read_doors(board, door)
    walls = tuple(_worked(wall, action) if wall.door in numbers else wall for wall in board.thin_walls)
    table.emit(BoardSet(replace(board, thin_walls=walls)))
    which = f"Door {numbers[0]} is" if len(numbers) == 1 else f"Doors {listed(map(str, numbers), most=12)} are"
    table.announce(f"{which} {_ACTIONS[action]}.")
    return table.done()


def _worked(door: ThinWall, action: str) -> ThinWall:
    closed = door.closed if action == "unlock" else action != "open"
    return replace(door, closed=closed, locked=door.locked if action == "close" else action == "lock")


def _read_doors(board: Board, text: str) -> list[int]:
    doors, typed = _doors(board), fold(without_note(text))
    if not doors:
        raise Refusal("not_found", "This map has no doors. They come with a Universal VTT file: /battle background.")
    if typed == "all":
        return sorted(doors)
    numbers: set[int] = set()
    for part in re.sub(r" ?(?:-|to) ?", "-", re.sub(r"doors?|and|[#,;&]", " ", typed)).split() or [""]:
        if not (found := re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", part)):
            raise Refusal("unreadable", f"{quoted(text)} is not a door. Give its number on the map, like 2.")
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        if absent := [each for each in (first, last) if each not in doors]:
            raise Refusal("not_found", f"There is no door {absent[0]}. The doors are 1 to {max(doors)}.")
        numbers.update(each for each in doors if first <= each <= last)
    return sorted(numbers)
