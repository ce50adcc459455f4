"""The base layer: the ground or the GM's art, and on it terrain, zones, walls and coordinates."""

from collections.abc import Collection
from functools import lru_cache
from math import ceil

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import base_layer, sprite
from renders.drawing.layout import Layout
from renders.files.art import decoded
from renders.layers.coordinates import draw_names, name_on_top
from renders.layers.explored_art import explored_part
from renders.layers.fog import darken
from renders.layers.rulers import draw_rulers
from renders.layers.terrain import draw_terrain, survey
from renders.layers.walls import draw_thin_walls
from renders.layers.zones import draw_areas
from renders.scene import Backdrop, Colour, Expanse, Scenery
from renders.textures.paving import lattice, off_board, paving
from renders.textures.surfaces import LANDS
from rules.field import Cell

Box = tuple[int, int, int, int]

_QUICKLY_DRAWN = 160  # cells of terrain


def base(ground: Scenery, layout: Layout) -> Image.Image:
    """A sheet to draw on. A little terrain on bare ground is drawn afresh: the next map is seldom of this battle."""
    cells = sum((patch.last[0] - patch.first[0] + 1) * (patch.last[1] - patch.first[1] + 1) for patch in ground.terrain)
    walled = ground.thin_walls and not ground.close
    if ground.backdrop or ground.areas or walled or ground.explored or cells > _QUICKLY_DRAWN:
        return _kept(ground, layout).copy()
    return _drawn(ground, layout)


def _drawn(ground: Scenery, layout: Layout) -> Image.Image:
    sheet, shape = ground.backdrop and _painted(ground.backdrop, layout, ground.explored), layout.shape
    over_art = sheet is not None
    if not sheet:
        sheet = Image.new("RGB", layout.size, None)
        _cover(sheet, layout, paving(ground.surface, *shape, ruled=ground.ruled))
    elif ground.ruled:
        _cover(sheet, layout, lattice(*shape))
    plan = survey(ground, layout.frame)
    draw_terrain(sheet, layout, plan, ground.surface, over_art=over_art)
    if ground.grid == "hex":
        _trim(sheet, layout)
    if not (ground.areas or ground.close):
        draw_names(sheet, layout, ground, plan, over_art=over_art)
    if ground.explored:
        darken(sheet, layout, ground.explored)
    draw_areas(sheet, layout, ground.areas, over_art=over_art)
    if not ground.close:  # its walls go over the reach
        finish(sheet, layout, ground)
    return sheet


_kept = base_layer(_drawn)


def finish(sheet: Image.Image, layout: Layout, ground: Scenery, marked: Collection[Cell] = ()) -> None:
    """The top of the base layer, which is drawn again over what would hide its walls, or names in `marked` cells."""
    draw_thin_walls(sheet, layout, ground)
    name_on_top(sheet, layout, ground, marked)
    draw_rulers(sheet, layout)


def paper(ground: Scenery) -> Colour:
    return LANDS[ground.surface].colour


def _cover(sheet: Image.Image, layout: Layout, pattern: Image.Image) -> None:
    """The pattern repeats from the centre of A1, wherever the frame is."""
    (x, y), (width, height) = map(round, layout.at((0, 0))), pattern.size
    left, top, right, bottom = _showing(layout)
    for down in range(top - (top - y) % height, bottom, height):
        for across in range(left - (left - x) % width, right, width):
            sheet.paste(pattern, (across, down), pattern if pattern.mode == "RGBA" else None)


def _trim(sheet: Image.Image, layout: Layout) -> None:
    """Shade the parts of hexes that stick in from outside the frame."""
    for shade, box in _shades(layout):
        sheet.im.paste(shade.im, box, shade.im)


@lru_cache(maxsize=16)
def _shades(layout: Layout) -> list[tuple[Image.Image, Box]]:
    """Only as much of each as the rulers leave showing, which is a small part."""
    frame, (width, height) = layout.frame, off_board(layout.pitch, layout.cell).size
    around = [(x, y) for x in range(frame.left, frame.right + 1) for y in (frame.top - 1, frame.bottom + 1)]
    around += [(x, y) for x in (frame.left - 1, frame.right + 1) for y in range(frame.top - 1, frame.bottom + 2)]
    (left, top, right, bottom), shades = _showing(layout), []
    for x, y in ((round(x) - width // 2, round(y) - height // 2) for x, y in map(layout.at, around)):
        x0, y0, x1, y1 = box = max(x, left), max(y, top), min(x + width, right), min(y + height, bottom)
        if x0 < x1 and y0 < y1:
            shades.append((_shade(layout.pitch, layout.cell, (x0 - x, y0 - y, x1 - x, y1 - y)), box))
    return shades


@sprite
def _shade(pitch: int, cell: int, part: Box) -> Image.Image:
    return off_board(pitch, cell).crop(part)


def _showing(layout: Layout) -> Box:
    return layout.inner if layout.inner[1] else (0, 0, *layout.size)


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
