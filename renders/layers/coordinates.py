"""Names in cells. All can be read on a phone, so the smaller the cells, the fewer are named."""

from collections.abc import Collection
from functools import cache, lru_cache
from itertools import compress, product

import numpy as np
import shapely
from PIL import Image

from renders.drawing import palette
from renders.drawing.cell_names import Ink, Typesetting, write_names
from renders.drawing.layout import STEPS, Layout, column_name, every_so_many
from renders.drawing.palette import INK, WHITE, contrast, faded, mix
from renders.drawing.pen import Rect, around
from renders.layers.fog import cells_of
from renders.layers.terrain import Geology, Whole, lies
from renders.scene import Colour, Frame, Scenery
from renders.textures.props import has_props
from renders.textures.surfaces import LANDS
from renders.textures.tiles import TOPLESS, Stuff, colour_of
from rules.field import Cell, Surface, ThinWall

_LETTER = 0.62  # of its size, a letter's or a figure's usual width
_ROOMY = 1.8  # times its width, the room that a name needs if it is not to crowd the ground
_TIGHT = 1.2  # is put up with, so that every cell still touches a name
_CONTRAST = 4  # with the ground's own colour, which leaves 3 for its darker patches

_HALOED: Ink = (WHITE, faded(INK, 0.62))
_ON_TOP: Ink = (mix(INK, WHITE, 0.1), mix(palette.PAPER, WHITE, 0.4))


def named_every(layout: Layout) -> int:
    """Cells are named in every so many columns and rows. Where that leaves gaps, the names are only landmarks."""
    width = _name_width(layout) / layout.cell
    return next((step for step in STEPS if step >= width * (_TIGHT if step == 2 else _ROOMY)), STEPS[-1])


def _name_width(layout: Layout) -> float:
    letters = len(column_name(layout.frame.right)) + max(2, len(str(layout.frame.bottom + 1)))
    return letters * layout.legible * _LETTER


def _rise(layout: Layout) -> float:
    """How far a name is above its cell's centre: off the line of a move, and clear of a wall along the cell's side."""
    return max(0, layout.cell * 0.35 - layout.legible * 0.42)


def _usual(layout: Layout, ink: Ink) -> Typesetting:
    return Typesetting(layout.legible, ink, rise=_rise(layout))


def name_box(ground: Scenery, layout: Layout) -> tuple[Rect, int] | None:
    """Where a named cell's name is, about its centre, and `named_every`. None if no cells are named."""
    if ground.areas or ground.close:
        return None
    return around((0, -_rise(layout)), _name_width(layout), layout.legible * 0.84), named_every(layout)


def draw_names(sheet: Image.Image, layout: Layout, ground: Scenery, plan: Geology, *, over_art: bool) -> None:
    """A wall with no top has none. One that lies across several kinds of ground has a halo."""
    inks, which = _inks(ground, plan, layout.frame, over_art=over_art)
    cells, beneath = _named_cells(layout)
    under = which.take(beneath)
    numbers = np.where((under == under[0]).all(axis=0), under[0], inks.index(_HALOED)).tolist()
    for number in {*numbers} - {-1}:
        write_names(sheet, layout, [*compress(cells, map(number.__eq__, numbers))], _usual(layout, inks[number]))


@lru_cache(maxsize=16)
def _named_cells(layout: Layout) -> tuple[list[Cell], Whole]:
    """With a column for each, of the cells that its name lies across, as indices into the flattened survey."""
    frame, every = layout.frame, named_every(layout)
    aside, below = int(_name_width(layout) / 2 / layout.pitch + 0.4), int(layout.legible / 2 / layout.cell + 0.4)
    columns = every_so_many(frame.left + aside, frame.right - aside, every)  # so that none is cut by a ruler
    rows = every_so_many(frame.top + below, frame.bottom - below, every)
    xs, ys = np.array(columns, int) - frame.left + 2, np.array(rows, int) - frame.top + 2
    spread = int(_name_width(layout) / 2 / layout.pitch)
    across = (xs + np.arange(-spread, spread + 1)[:, None]).clip(0, frame.columns + 3)
    return [*product(columns, rows)], (across[..., None] * (frame.rows + 4) + ys).reshape(len(across), -1)


def name_on_top(sheet: Image.Image, layout: Layout, ground: Scenery, marked: Collection[Cell] = ()) -> None:
    """Write again each name that a thin wall crosses, and those of the `marked` cells, on a halo that clears them."""
    if not (ground.areas or ground.close) and (marked or ground.thin_walls):
        frame, wall = layout.frame, layout.cell / 4
        box = around((0, -_rise(layout)), _name_width(layout) * 0.9 + wall, layout.legible * 0.72 + wall)
        hidden = crossed(layout, ground.thin_walls, box, named_every(layout))
        cells = [cell for cell in _named_cells(layout)[0] if cell in hidden or cell in marked]
        if cells and ground.terrain:
            terrain = lies(ground.terrain, frame)
            cells = [cell for cell in cells if terrain.get(cell, ("",))[0] != "wall"]  # which has no name
        if cells and ground.explored:
            known = cells_of(ground.explored, frame)
            cells = [(x, y) for x, y in cells if known[y - frame.top, x - frame.left]]
        write_names(sheet, layout, cells, _usual(layout, _ON_TOP))


@lru_cache(maxsize=8)
def crossed(layout: Layout, walls: tuple[ThinWall, ...], box: Rect, every: int = 1) -> frozenset[Cell]:
    """Of the cells in every so many columns and rows, those where a wall goes through that box about the centre."""
    frame = layout.frame
    cells = [*product(every_so_many(frame.left, frame.right, every), every_so_many(frame.top, frame.bottom, every))]
    if not (cells and walls):
        return frozenset()
    boxes = shapely.STRtree(shapely.box(*(np.tile([*map(layout.at, cells)], 2) + box).T))
    lines = shapely.linestrings([(layout.at(wall.start), layout.at(wall.end)) for wall in walls])
    return frozenset(cells[index] for index in boxes.query(lines, "intersects")[1].tolist())


def name_over_wash(sheet: Image.Image, layout: Layout, ground: Scenery) -> None:
    """For a close picture, whose base layer has no names, when what lies over it gives none either."""
    draw_names(sheet, layout, ground, Geology(), over_art=True)


def _inks(ground: Scenery, plan: Geology, frame: Frame, *, over_art: bool) -> tuple[list[Ink], Whole]:
    """Some inks, and the number of the one for each cell of the survey, or -1."""
    land = LANDS[ground.surface]
    inks = [_HALOED if over_art else _ink_on(land.colour, land.line), _HALOED]
    which = np.zeros((frame.columns + 4, frame.rows + 4), int)
    for stuff, cells in (*((each.stuff, each.own) for each in plan.strata), *plan.strewn):
        inks.append(_HALOED if over_art else _ink_for(stuff, ground.surface))
        which[cells] = -1 if stuff.level == TOPLESS else inks.index(inks[-1])
    return inks, which


@cache
def _ink_for(stuff: Stuff, surface: Surface) -> Ink:
    if has_props(stuff) or stuff.material in ("building", "water", "deeps", "pit"):
        return _HALOED
    return _ink_on(colour_of(stuff, surface), LANDS[surface].line)


@cache
def _ink_on(ground: Colour, hue: Colour) -> Ink:
    """The faintest that can be read."""
    far = mix(hue, INK, 0.6) if contrast(ground, INK) > contrast(ground, WHITE) else WHITE
    shades = (mix(ground, far, step / 20) for step in range(21))
    return next((each for each in shades if contrast(each, ground) >= _CONTRAST), far), None
