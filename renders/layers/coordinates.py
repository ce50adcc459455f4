"""Rulers, and names in cells. All can be read on a phone, so the smaller the cells, the fewer are named."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import compress, product
from typing import Any

import numpy as np
from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, column_name
from renders.drawing.palette import INK, WHITE, Paint, contrast, faded, mix
from renders.drawing.pen import Rect, around, stamp
from renders.layers.terrain import Geology, Whole
from renders.scene import Colour, Frame, Scenery
from renders.textures.props import has_props
from renders.textures.surfaces import LANDS
from renders.textures.tiles import TOPLESS, Stuff, colour_of
from rules.field import Cell, Surface

_STEPS = (1, 2, 3, 5, 10, 20, 25, 50)
_RULER_INK = mix(palette.MUTED, WHITE, 0.4)
_LETTER = 0.62  # of its size, a letter's or a figure's usual width
_ROOMY = 1.8  # times its width, the room that a name needs if it is not to crowd the ground
_TIGHT = 1.2  # is put up with, so that every cell still touches a name
_CONTRAST = 4  # with the ground's own colour, which leaves 3 for its darker patches

Ink = tuple[Paint, Paint | None]  # and its halo

_HALOED: Ink = (WHITE, faded(INK, 0.62))


def named_every(layout: Layout) -> int:
    """Cells are named in every so many columns and rows. Where that leaves gaps, the names are only landmarks."""
    width = _name_width(layout) / layout.cell
    return next((step for step in _STEPS if step >= width * (_TIGHT if step == 2 else _ROOMY)), _STEPS[-1])


def _name_width(layout: Layout) -> float:
    letters = len(column_name(layout.frame.right)) + max(2, len(str(layout.frame.bottom + 1)))
    return letters * layout.legible * _LETTER


def _named(first: int, last: int, every: int) -> range:
    """Rows with round numbers, and the columns that are as far in."""
    return range(first + (-first - 1) % every, last + 1, every)


def _rise(layout: Layout) -> float:
    """How far a name is above its cell's centre: off the line of a move, and clear of a wall along the cell's side."""
    return max(0, layout.cell * 0.38 - layout.legible * 0.42)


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
        _write_names(sheet, layout, [*compress(cells, map(number.__eq__, numbers))], inks[number])


@lru_cache(maxsize=16)
def _named_cells(layout: Layout) -> tuple[list[Cell], Whole]:
    """With a column for each, of the cells that its name lies across, as indices into the flattened survey."""
    frame, every = layout.frame, named_every(layout)
    aside, below = int(_name_width(layout) / 2 / layout.pitch + 0.4), int(layout.legible / 2 / layout.cell + 0.4)
    columns = _named(frame.left + aside, frame.right - aside, every)  # so that none is cut by a ruler
    rows = _named(frame.top + below, frame.bottom - below, every)
    xs, ys = np.array(columns, int) - frame.left + 2, np.array(rows, int) - frame.top + 2
    spread = int(_name_width(layout) / 2 / layout.pitch)
    across = (xs + np.arange(-spread, spread + 1)[:, None]).clip(0, frame.columns + 3)
    return [*product(columns, rows)], (across[..., None] * (frame.rows + 4) + ys).reshape(len(across), -1)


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


def _write_names(sheet: Image.Image, layout: Layout, cells: Sequence[Cell], ink: Ink) -> None:
    """Every row has the same letters and every column the same numbers, so each name is two cached parts."""
    size, paste = layout.legible, sheet.im.paste
    overlap, rise = 1 + 2 * round(size / 8) * bool(ink[1]), _rise(layout)
    letters = {x: (_inked(column_name(x), size, ink), layout.at((x, 0))) for x in {x for x, _ in cells}}
    numbers = {y: _inked(str(y + 1), size, ink) for y in {y for _, y in cells}}
    for column, row in cells:
        ((first, lead, up), (x, y)), (second, width, its_up) = letters[column], numbers[row]
        left, middle = int(x) - (lead + width - overlap) // 2, int(y - rise) + row * layout.cell
        paste(first, (left, middle - up, left + lead, middle + up), first)
        left += lead - overlap
        paste(second, (left, middle - its_up, left + width, middle + its_up), second)


@lru_cache(maxsize=512)
def _inked(words: str, size: int, ink: Ink) -> tuple[Any, int, int]:
    """Its pixels without the blank rows, which take as long to lay as the rest; its width; and half its height."""
    line = lettering.text(words, size, *ink)
    _, top, _, bottom = line.getbbox() or (0, 0, *line.size)
    blank = min(top, line.height - bottom)
    return line.crop((0, blank, line.width, line.height - blank)).im, line.width, line.height // 2 - blank


def draw_rulers(sheet: Image.Image, layout: Layout) -> None:
    """They also cover whatever lies outside the frame. A map without them runs to the sheet's edge."""
    _, top, right, bottom = layout.inner
    if top:
        sheet.paste(_letters(layout), (0, 0))
        sheet.paste(_letters(layout), (0, bottom))
        sheet.paste(_numbers(layout, layout.frame.left), (0, top))
        sheet.paste(_numbers(layout, layout.frame.right), (right, top))


@sprite
def _letters(layout: Layout) -> Image.Image:
    frame, strip = layout.frame, Image.new("RGB", (layout.size[0], layout.inner[1]), palette.SLATE)
    size = max(layout.legible, min(round(layout.legible * 1.2), round(layout.pitch * 0.6)))
    width = size * (0.3 + 0.72 * len(column_name(frame.right)))
    for column in _named(frame.left, frame.right, next(step for step in _STEPS if step * layout.pitch >= width)):
        stamp(
            strip, lettering.text(column_name(column), size, _RULER_INK), (layout.at((column, 0))[0], strip.height / 2)
        )
    return strip


@sprite
def _numbers(layout: Layout, column: int) -> Image.Image:
    """Beside that column, which on hexes may sag."""
    frame, (left, top, _, bottom) = layout.frame, layout.inner
    strip, size = Image.new("RGB", (left, bottom - top), palette.SLATE), layout.legible
    for row in _named(frame.top, frame.bottom, next(step for step in _STEPS if step * layout.cell >= size * 1.1)):
        number = lettering.shrunk(str(row + 1), size, _RULER_INK, left - 2)
        aside = max(top, number.width + 2) / 2
        stamp(strip, number, (left - aside if column == frame.left else aside, layout.at((column, row))[1] - top))
    return strip
