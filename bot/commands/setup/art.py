"""The GM's own map: `/battle background`."""

from dataclasses import replace
from functools import partial
from math import ceil
from typing import Annotated

from bot.commands.settling import resettle
from bot.commands.setup import fitting
from bot.commands.setup.board import resize
from bot.files import Upload
from bot.reading.sizes import read_size
from bot.referee.declaring.declare import About, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words.text import code
from bot.scenes.shot import Shot
from renders.files.art import Stored, check_upload_size, read_background
from renders.files.vtt import Vtt, is_vtt, read_vtt
from rules.battle.events import BackgroundSet, BoardSet
from rules.battle.state import Background, Battle
from rules.board.doors import doors_of, wall_counts
from rules.field import Board, ThinWall
from rules.refusal import Refusal

_WALLS_KEPT = "The walls and doors are as they were. If they do not fit it, use `/battle background walls:remove`."
_ADVICE = {
    "door": "A unit beside a door opens it with the word `open`. Lock one with `/gm door`.",
    "window": "Windows stop movement. If they are meant to be doors, upload the file again with `windows:no`.",
}


@command("battle background", "file:cave.jpg size:22x30", Who.GM)
async def background(
    table: Table,
    file: Annotated[Upload | None, About("A PNG, JPEG, WebP or AVIF picture, or a Universal VTT file")] = None,
    size: Annotated[str | None, About("The cells it covers, like 22x30. The board takes that size")] = None,
    offset: Annotated[str | None, About("Cells to move it right and down, like 0.25 -0.5")] = None,
    clear: Annotated[bool, About("Take it away, with any walls and doors that came with it")] = False,
    walls: Annotated[
        str | None, About("What becomes of the walls and doors that are there now", choices=("keep", "remove"))
    ] = None,
    windows: Annotated[bool | None, About("No, if a Universal VTT file's open doors arrive as windows")] = None,
) -> Reply:
    """Put your own map under the grid, or adjust it."""
    if clear and (file or size or offset):
        raise Refusal("unreadable", "Use clear by itself. A new file replaces the old one without it.")
    if windows is not None and not file:
        raise Refusal("incomplete", "windows says how to read a Universal VTT file. Attach it again as file.")
    cells = read_size(size) if size else None
    shift = fitting.read_offset(offset) if offset else None
    keep, advice = walls == "keep", ""
    if walls == "remove" or (clear and not keep):
        _remove_walls(table)
    if file:
        check_upload_size(file.size)
        read = await table.read_file(file, partial(_read_map, file.name, windows=windows is not False))
        if isinstance(read, Vtt):
            advice = await _lay_vtt(table, read, cells, shift, keep=keep)
        else:
            advice = await _lay_picture(table, file.name, read, cells, shift, keep=keep)
    elif table.battle.background and clear:
        table.emit(BackgroundSet(None))
        table.announce("The background is gone.")
    elif table.battle.background and (cells or shift):
        await _adjust(table, table.battle.background, cells, shift)
    elif cells or shift or not table.edited:
        has = "Give a file, or a size or offset to adjust it" if table.battle.background else "Attach one as file"
        raise Refusal("not_found", f"This battle has {'a' if table.battle.background else 'no'} background. {has}.")
    table.shot = Shot(focus="all")
    return table.done(advice)


def _read_map(name: str, data: bytes, *, windows: bool) -> Vtt | Stored:
    return read_vtt(data, windows=windows) if is_vtt(name, data) else read_background(data)


async def _lay_picture(
    table: Table, name: str, picture: Stored, cells: fitting.Size | None, shift: fitting.Shift | None, *, keep: bool
) -> str:
    board, pixels = table.battle.board, (picture.width, picture.height)
    named = None if cells else fitting.size_in_name(name, pixels, board.grid)
    size = cells or named
    if box := _same_place(table.battle, size, pixels):
        _show(table, picture, shift or box[:2], box[2:])
        return _WALLS_KEPT
    board = await _reshape(table, size, keep=keep)
    _show(table, picture, shift, size or fitting.within(board, pixels))
    if board.thin_walls:
        return _WALLS_KEPT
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


def _same_place(
    battle: Battle, size: fitting.Size | None, pixels: fitting.Size
) -> tuple[float, float, float, float] | None:
    """Where the walls' own picture lies, if the new one has its size and shape: the same map by night, say."""
    box = battle.background.box if battle.background and battle.board.thin_walls else None
    if box is None or min(box[2:]) <= 0:
        return None
    covers = (ceil(box[2]), ceil(box[3]))
    return box if size == covers or not (size or fitting.distorts(covers, pixels, "square")) else None


async def _lay_vtt(
    table: Table, vtt: Vtt, cells: fitting.Size | None, shift: fitting.Shift | None, *, keep: bool
) -> str:
    """Its walls follow squares, so on hexes and in zones only its picture is used."""
    old, pixels = table.battle.board, (vtt.picture.width, vtt.picture.height)
    if old.grid != "square" or "thin walls" not in table.system.map_holds:
        board = await _reshape(table, cells, keep=keep)
        _show(table, vtt.picture, shift, cells or fitting.within(board, pixels))
        return "I used only the picture: its walls and doors need a battle on squares."
    if cells not in (None, vtt.cells):
        raise Refusal("illegal", f"That file says that it is {vtt.cells[0]} × {vtt.cells[1]}. Leave out size.")
    if old.thin_walls and (keep or not vtt.thin_walls):
        if not (box := _same_place(table.battle, vtt.cells, pixels)):
            await _reshape(table, vtt.cells, keep=keep)
        _show(table, vtt.picture, shift or (box[:2] if box else None), vtt.size)
        return _WALLS_KEPT
    if vtt.thin_walls:
        table.emit(BoardSet(replace(old, thin_walls=(), secret_doors=())))
    board = await _reshape(table, vtt.cells, keep=False)
    if vtt.thin_walls:
        table.emit(BoardSet(replace(board, thin_walls=_as_they_stand(vtt.thin_walls, old))))
        resettle(table)
    parts = f", with {wall_counts(vtt.thin_walls)}{' in place of the old ones' * bool(old.thin_walls)}"
    _show(table, vtt.picture, shift, vtt.size, parts * bool(vtt.thin_walls))
    return "\n".join(advice for name, advice in _ADVICE.items() if any(wall.name == name for wall in vtt.thin_walls))


def _as_they_stand(walls: tuple[ThinWall, ...], old: Board) -> tuple[ThinWall, ...]:
    """A door that was there already stays open, closed or locked."""
    were = {(door.start, door.end): door for door in doors_of(old).values()}
    return tuple(replace(were.get((new.start, new.end), new), door=new.door) if new.door else new for new in walls)


async def _adjust(table: Table, old: Background, cells: fitting.Size | None, shift: fitting.Shift | None) -> None:
    board = table.battle.board
    if cells and board.thin_walls:
        raise Refusal(
            "illegal",
            "This map's walls fix its size. To add room around it, use /battle resize; to drop them, add walls:remove.",
        )
    left, top, *extent = old.box or (0, 0, board.width, board.height)
    shift, (width, height) = shift or (left, top), cells or extent
    await _reshape(table, cells, keep=False)
    _put(table, old.image, shift, (width, height))
    table.announce(f"The background covers {width:.3g} × {height:.3g} cells{fitting.offset_words(shift)}.")


def _show(
    table: Table, picture: Stored, shift: fitting.Shift | None, extent: tuple[float, float], brings: str = ""
) -> None:
    _put(table, table.keep_image(picture.data), shift or (0, 0), extent)
    table.announce(f"The map has a new background{brings}.")


def _put(table: Table, image: str, shift: fitting.Shift, extent: tuple[float, float]) -> None:
    board = table.battle.board
    if not (-extent[0] < shift[0] < board.width and -extent[1] < shift[1] < board.height):
        raise Refusal("illegal", "That offset puts the whole picture off the board. It counts cells, not pixels.")
    table.emit(BackgroundSet(Background(image, (*shift, *extent))))


def _remove_walls(table: Table) -> None:
    if (board := table.battle.board).thin_walls:
        table.emit(BoardSet(replace(board, thin_walls=(), secret_doors=())))
        table.announce("The old map's walls and doors are gone.")


async def _reshape(table: Table, size: fitting.Size | None, *, keep: bool) -> Board:
    """Walls that were drawn for another size may belong to another map, so the GM must have said to `keep` them."""
    old = table.battle.board
    if size and size != (old.width, old.height):
        becomes = f"The board would become {size[0]} × {size[1]}."
        if old.thin_walls and not keep:
            raise Refusal(
                "ambiguous",
                f"{becomes} Should its {wall_counts(old.thin_walls)} stay? "
                "Send the command again with walls:keep or walls:remove.",
            )
        try:
            await resize(table, f"{size[0]}x{size[1]}")
        except Refusal as refusal:
            raise Refusal(refusal.code, f"{becomes} {refusal.message}") from None
    return table.battle.board
