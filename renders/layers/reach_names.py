"""What is written in the cells of a reach: each name at a size that a phone can show, and altitudes where they fit."""

from functools import lru_cache
from typing import Literal

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.layout import Layout, column_name
from renders.drawing.pen import XY, around, stamp
from renders.drawing.room import MARKED, Room
from renders.layers.reach import ALTITUDES_FROM
from renders.scene import VERTICAL, ShadedCell, Shading
from rules.field import Cell
from rules.geometry.cells import cell_name

_LINE = 0.84  # of its size, the height of a line of capitals that is set close
_NARROWED = 0.82  # of its width, what a name can be squeezed to
_OVERRUN = 1.85  # times the width of its cell
_NONE = ShadedCell()

Lines = list[tuple[Image.Image, int]]  # each with its size
Naming = Literal["line", "stacked", "chequered"]


@lru_cache(maxsize=32)
def naming(layout: Layout) -> Naming | None:
    """How this picture's cells can be named at a legible size, if at all.

    In a line, or letters over figures, or else only every other cell, where a name may run over its edges.
    """
    frame, size = layout.frame, layout.legible
    columns = map(column_name, range(frame.left, frame.right + 1))
    letters = max(lettering.text(each, size, palette.INK).width for each in columns)
    figures = lettering.text(str(frame.bottom + 1), size, palette.INK).width
    if (letters + figures) * _NARROWED <= _width(layout):
        return "line"
    if max(letters, figures) * _NARROWED <= _width(layout) and 2 * _LINE * size <= layout.cell + 1:
        return "stacked"
    fits = (letters + figures) * _NARROWED <= _width(layout) * _OVERRUN and _LINE * size <= layout.cell
    return "chequered" if fits and layout.grid == "square" else None


def _width(layout: Layout) -> int:
    return layout.pitch - 3


def name_cells(sheet: Image.Image, layout: Layout, reach: Shading, room: Room) -> None:
    form, width, legible = naming(layout), _width(layout), layout.legible
    if form is None:
        return
    size = max(legible, min(22, round(layout.cell * 0.28))) if form == "line" else legible
    widest = round(width * _OVERRUN) if form == "chequered" else width
    for cell in sorted(filter(layout.frame.holds, _named(reach, form) - reach.covered.keys())):
        centre, safe, risky = layout.at(cell), reach.safe.get(cell, _NONE), reach.risky.get(cell, _NONE)
        if (safe.altitudes or risky.altitudes) and layout.cell >= ALTITUDES_FROM:
            _write(sheet, centre, _with_altitudes(layout, cell, safe, risky))
        elif form == "stacked":
            parts = (column_name(cell[0]), str(cell[1] + 1))
            _write(sheet, centre, [(lettering.shrunk(each, size, palette.NAME_INK, widest), size) for each in parts])
        else:
            stamp(sheet, lettering.shrunk(cell_name(cell), size, palette.NAME_INK, widest), centre)
        if cell not in reach.safe:
            room.take(around(centre, width, legible), MARKED)


def _named(reach: Shading, form: Naming) -> set[Cell]:
    """On a chequerboard, the farther bands have names in every other row only."""
    near, far = {*reach.safe, *reach.risky}, {cell for _, cells in reach.farther for cell in cells}
    if form == "chequered":
        return {(x, y) for x, y in near if x % 2 == y % 2} | {(x, y) for x, y in far if x % 2 and y % 2}
    return near | far


def _write(sheet: Image.Image, centre: XY, lines: Lines) -> None:
    x, y = centre[0], centre[1] - sum(size for _, size in lines) * _LINE / 2
    for image, size in lines:
        stamp(sheet, image, (x, y + size * _LINE / 2))
        y += size * _LINE


def _with_altitudes(layout: Layout, cell: Cell, safe: ShadedCell, risky: ShadedCell) -> Lines:
    """The risky go below the safe. The name gives way to them only if both could not be read."""
    legible = layout.legible
    inks = (safe, palette.INK, None), (risky, palette.RISKY_INK, palette.RISKY)  # brown alone is lost over a pit
    figures = [(line, ink, halo) for each, ink, halo in inks for line in each.altitudes.splitlines()]
    left = layout.cell * 0.8 / _LINE - legible
    named = naming(layout) == "line" and left / len(figures) >= legible * 0.85
    size = min(20, round(layout.cell * 0.3), int((left + legible * (not named)) / len(figures)))
    flanked = {*safe.facings, *risky.facings} - {0, 180, VERTICAL}
    width = round(layout.cell * (0.6 if flanked else 0.8))
    name = [(lettering.shrunk(cell_name(cell), legible, palette.SAFE_INK, _width(layout)), legible)] * named
    return name + [(lettering.shrunk(words, size, ink, width, halo), size) for words, ink, halo in figures]
