"""The base layer: art, grid, terrain, zones, coordinates and rulers."""

from math import ceil

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import base_layer, blank_board, sprite
from renders.drawing.layout import Layout, column_name, outline
from renders.drawing.palette import INK, WHITE, Paint, faded, mix
from renders.drawing.pen import CLEAR, Pen, Rect, stamp, write
from renders.files.art import decoded
from renders.layers.explored_art import explored_part
from renders.layers.fog import darken
from renders.layers.terrain import draw_rubble, draw_terrain, draw_thin_walls, lies
from renders.layers.zones import draw_areas
from renders.scene import Backdrop, Colour, Expanse, Scenery
from rules.field import Cell, Grid
from rules.geometry.cells import cell_name

_NAME_INK = faded(INK, 0.35)
_QUICKLY_DRAWN = 32  # cells of terrain
_SMALLEST_NAMED_CELL = 38
_SMALLEST_NAMED_OVER_ART = 56


def base(ground: Scenery, layout: Layout) -> Image.Image:
    """A sheet to draw on. A little terrain on a blank board is drawn afresh, which is about as quick as copying it."""
    cells = sum((patch.last[0] - patch.first[0] + 1) * (patch.last[1] - patch.first[1] + 1) for patch in ground.terrain)
    if ground.backdrop or ground.areas or ground.thin_walls or ground.explored or cells > _QUICKLY_DRAWN:
        return _kept(ground, layout).copy()
    return _drawn(ground, layout)


def _drawn(ground: Scenery, layout: Layout) -> Image.Image:
    terrain = lies(ground.terrain, layout.frame)
    sheet = ground.backdrop and _painted(ground.backdrop, layout, ground.explored)
    over_art, named = sheet is not None, not (ground.areas or ground.close) and layout.cell >= _SMALLEST_NAMED_CELL
    if not sheet:
        sheet = _blank(layout, paper(ground), ruled=ground.ruled, named=named).copy()
    elif ground.ruled:
        _draw_cells(sheet, layout, None)
    draw_terrain(sheet, layout, terrain, over_art=over_art)
    draw_rubble(sheet, layout, ground.terrain)
    if named and over_art and layout.cell >= _SMALLEST_NAMED_OVER_ART:
        _name_cells(sheet, layout, over_art)
    elif named and not over_art:
        _name_terrain(sheet, layout, [cell for cell, (kind, _) in terrain.items() if kind not in ("wall", "pit")])
    if ground.explored:
        darken(sheet, layout, ground.explored)
    draw_areas(sheet, layout, ground.areas, over_art=over_art, in_the_dark=bool(ground.explored))
    if over_art or ground.thin_walls or ground.areas:
        finish(sheet, layout, ground)
    return sheet


_kept = base_layer(_drawn)


@blank_board
def _blank(layout: Layout, colour: Colour, *, ruled: bool, named: bool) -> Image.Image:
    """What battles with the same frame have in common."""
    sheet = Image.new("RGB", layout.size, palette.SLATE)
    if ruled:
        _draw_cells(sheet, layout, colour)
    else:
        sheet.paste(colour, layout.inner)
    if named:
        _name_cells(sheet, layout, over_art=False)
    draw_rulers(sheet, layout)
    return sheet


def finish(sheet: Image.Image, layout: Layout, ground: Scenery) -> None:
    """The top of the base layer, which is drawn again over a reach that would hide its walls."""
    draw_thin_walls(sheet, layout, ground)
    draw_rulers(sheet, layout)


def paper(ground: Scenery) -> Colour:
    return palette.SKY if ground.sky else palette.PAPER


def _painted(backdrop: Backdrop, layout: Layout, explored: Expanse | None) -> Image.Image | None:
    """None if the stored art cannot be decoded: the battle goes on over a plain board."""
    left, top, right, bottom = layout.inner
    x = left + (backdrop.left - layout.frame.left) * layout.pitch
    y = top + (backdrop.top - layout.frame.top) * layout.cell
    # On hexes the art also covers the points and half rows that stick out of the board.
    width = backdrop.width * layout.pitch + (right - left - layout.frame.columns * layout.pitch)
    height = backdrop.height * layout.cell + (bottom - top - layout.frame.rows * layout.cell)
    art = decoded(backdrop.art, "RGB", (ceil(width), ceil(height)))
    if art is None:
        return None
    sheet = Image.new("RGB", layout.size, palette.SLATE)
    sheet.paste(palette.PAPER, layout.inner)
    x0, y0 = max(left, ceil(x)), max(top, ceil(y))
    x1, y1 = min(right, int(x + width)), min(bottom, int(y + height))
    if x0 < x1 and y0 < y1:
        across, down = art.width / width, art.height / height
        part = ((x0 - x) * across, (y0 - y) * down, min(art.width, (x1 - x) * across), min(art.height, (y1 - y) * down))
        if explored:
            sheet.paste(explored_part(art, part, (x0, y0, x1, y1), layout, explored), (x0, y0))
        else:
            sheet.paste(art.resize((x1 - x0, y1 - y0), Image.Resampling.HAMMING, part), (x0, y0))
    return sheet


def _draw_cells(sheet: Image.Image, layout: Layout, colour: Colour | None) -> None:
    frame, hexes = layout.frame, layout.grid == "hex"
    tones = palette.tones(colour)[: 2 + hexes] if colour else [None]
    tiles = [_cell(layout.grid, layout.cell_width, layout.cell, tone) for tone in tones]
    solid = colour is not None and not hexes
    tiles = [each.convert("RGB") if solid else each for each in tiles]
    for column in range(frame.left, frame.right + 1):
        x, y = layout.at((column, frame.top))
        left, top = round(x) - tiles[0].width // 2, round(y) - tiles[0].height // 2
        if not hexes and solid and column >= frame.left + 2:
            sheet.paste(sheet.crop((left - 2 * layout.cell, top, left - layout.cell, layout.inner[3])), (left, top))
            continue
        for row in range(frame.rows):
            tile = tiles[(frame.top + row + column % 2 * (1 + hexes)) % len(tiles)]
            sheet.paste(tile, (left, top + row * layout.cell), None if solid else tile)


@sprite
def _cell(grid: Grid, width: float, height: int, colour: Colour | None) -> Image.Image:
    line: Paint = mix(colour, INK, 0.2 if height > 20 else 0.1) if colour else faded(INK, 0.3)
    if grid == "square":
        image = Image.new("RGBA", (height, height), line)
        if not colour:  # a light line beside the dark one shows on dark art
            image.paste(faded(WHITE, 0.16), (1, 1, height, height))
        image.paste(colour or CLEAR, (2 - bool(colour), 2 - bool(colour), height, height))
        return image
    pen = Pen(width + 4, height + 4)
    pen.polygon(outline(grid, width + 1.4, height + 1.2), line)
    if not colour:
        pen.polygon(outline(grid, width - 1, height - 0.8), faded(WHITE, 0.14))
    inset = 1.2 if colour else 2.6
    pen.polygon(outline(grid, width - inset * 1.15, height - inset), colour or CLEAR)
    return pen.done()


def _name_cells(sheet: Image.Image, layout: Layout, over_art: bool) -> None:
    """Every row has the same letters and every column the same numbers, so each is written once, on a strip."""
    frame, size = layout.frame, _name_size(layout)
    ink, halo = (faded(WHITE, 0.62), faded(INK, 0.3)) if over_art else (_NAME_INK, None)
    digits = [lettering.text(str(row + 1), size, ink, halo) for row in range(frame.top, frame.bottom + 1)]
    line = digits[0].height
    numbers = Image.new("RGBA", (digits[-1].width, frame.rows * layout.cell))
    for row, each in enumerate(digits):
        numbers.paste(each, (0, row * layout.cell))
    strips: dict[int, Image.Image] = {}
    for column in range(frame.left, frame.right + 1):
        letters = lettering.text(column_name(column), size, ink, halo)
        x, y = layout.at((column, frame.top))
        left = round(x - (letters.width + numbers.width) / 2 if layout.grid == "hex" else x - layout.cell / 2 + 4)
        top = round(y - layout.cell / 2 + 1)
        sheet.paste(numbers, (left + letters.width - (4 if halo else 1), top), numbers)
        if top not in strips:
            strips[top] = Image.new("RGBA", (sheet.width, line))
        strips[top].paste(letters, (left, 0))
    for top, strip in strips.items():
        for row in range(frame.rows):
            sheet.paste(strip, (0, top + row * layout.cell), strip)


def _name_terrain(sheet: Image.Image, layout: Layout, cells: list[Cell]) -> None:
    """Terrain has covered these names."""
    for cell in cells:
        name, (x, y) = _name(cell, _name_size(layout)), layout.at(cell)
        left = x - name.width / 2 if layout.grid == "hex" else x - layout.cell / 2 + 4
        write(sheet, name, left, y - layout.cell / 2 + 1 + name.height / 2)


@sprite
def _name(cell: Cell, size: int) -> Image.Image:
    return lettering.text(cell_name(cell), size, _NAME_INK)


def name_box(ground: Scenery, layout: Layout) -> Rect | None:
    """Where each cell's name is, about the cell's centre. None if cells are not named."""
    least = _SMALLEST_NAMED_OVER_ART if ground.backdrop else _SMALLEST_NAMED_CELL
    if ground.areas or ground.close or layout.cell < least:
        return None
    size = _name_size(layout)
    left, top = -size if layout.grid == "hex" else 4 - layout.cell / 2, 1 - layout.cell / 2 + size * 0.3
    return left, top, left + 2 * size, top + size * 0.85


def _name_size(layout: Layout) -> int:
    return max(11, min(16, round(layout.cell * 0.24)))


def draw_rulers(sheet: Image.Image, layout: Layout) -> None:
    """They also cover whatever part of a wall or zone lies outside the frame."""
    frame, (left, top, right, bottom) = layout.frame, layout.inner
    width, height = layout.size
    for margin in ((0, 0, width, top - 2), (0, bottom + 2, width, height), (0, 0, left - 2, height)):
        sheet.paste(palette.SLATE, margin)
    sheet.paste(palette.SLATE, (right + 2, 0, width, height))
    if not top:
        return
    size = min(layout.px(19), max(layout.px(14), round(layout.pitch * 0.55)))
    every = next(step for step in (1, 2, 5, 10) if step * layout.pitch >= size * (1.75 if frame.right >= 26 else 1.1))
    for column in range(frame.left + -frame.left % every, frame.right + 1, every):
        for y in (top / 2, bottom + top / 2):
            stamp(sheet, lettering.text(column_name(column), size, palette.MUTED), (layout.at((column, 0))[0], y))
    for row in (row for row in range(frame.top, frame.bottom + 1) if (row + 1) % every == 0):
        number = lettering.shrunk(str(row + 1), size, palette.MUTED, left - 5)
        aside = max(top, number.width + 5) / 2
        for column, x in ((frame.left, left - aside), (frame.right, right + aside)):
            stamp(sheet, number, (x, layout.at((column, row))[1]))
