"""The same thing done in each of many cells, quickly."""

from collections.abc import Iterable

from PIL import Image

from renders.drawing.layout import Layout
from renders.drawing.pen import XY
from renders.drawing.room import Room
from rules.field import Cell


def by_column(layout: Layout, cells: Iterable[Cell]) -> list[tuple[int, list[int]]]:
    """Those in the frame: each column with its rows, in order."""
    frame, columns = layout.frame, dict[int, list[int]]()
    for column, row in cells:
        columns.setdefault(column, []).append(row)
    rows = range(frame.top, frame.bottom + 1)
    return [
        (x, sorted(filter(rows.__contains__, columns[x]))) for x in sorted(columns) if frame.left <= x <= frame.right
    ]


def stamp_cells(
    sheet: Image.Image, layout: Layout, image: Image.Image, cells: Iterable[Cell], off: XY = (0, 0)
) -> None:
    """So far `off` the centre of each. Premultiplied pixels are laid more than twice as fast."""
    (width, height), ink, paste = image.size, image.convert("RGBa").im, sheet.im.paste
    for column, rows in by_column(layout, cells):
        x, y = layout.at((column, 0))
        left, first = round(x + off[0]) - width // 2, round(y + off[1]) - height // 2
        for top in [first + row * layout.cell for row in rows]:
            paste(ink, (left, top, left + width, top + height), ink)


def take_cells(room: Room, layout: Layout, cells: Iterable[Cell], cost: int) -> None:
    """A run of them at a time."""
    for column, rows in by_column(layout, cells):
        (x, y), taken = layout.at((column, -0.5)), {*rows}
        starts, ends = ([row for row in rows if row + way not in taken] for way in (-1, 1))
        for first, last in zip(starts, ends, strict=True):
            top, bottom = y + first * layout.cell, y + (last + 1) * layout.cell
            room.take((x - layout.pitch / 2, top, x + layout.pitch / 2, bottom), cost)


def tiled(tile: Image.Image, width: int, height: int) -> Image.Image:
    """A square tile, repeated to that size."""
    row, whole = Image.new(tile.mode, (width, tile.width)), Image.new(tile.mode, (width, height))
    for x in range(0, width, tile.width):
        row.paste(tile, (x, 0))
    for y in range(0, height, tile.width):
        whole.paste(row, (0, y))
    return whole
