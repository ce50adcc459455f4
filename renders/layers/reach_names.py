"""What is written in the cells of a reach: each name at a size that a phone can show, and altitudes where they fit."""

from functools import lru_cache
from typing import Literal

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cell_names import LINE, NARROWEST, Typesetting, width_of, write_names
from renders.drawing.layout import Layout, column_name
from renders.drawing.palette import WHITE, faded
from renders.drawing.pen import around, stamp
from renders.layers.coordinates import crossed
from renders.layers.reach import ALTITUDES_FROM
from renders.layers.terrain import lies
from renders.scene import VERTICAL, Scene, ShadedCell, Shading
from rules.field import Cell

_OVERRUN = 1.85  # times the width of its cell
_HALO = faded(WHITE, 0.72)  # the ground shows through a reach, and may be dark
_INK = (palette.NAME_INK, _HALO)
_NONE = ShadedCell()

Naming = Literal["line", "stacked", "chequered"]


@lru_cache(maxsize=32)
def naming(layout: Layout) -> Naming | None:
    """How this picture's cells can be named at a legible size, if at all.

    In a line, or letters over figures, or else only every other cell, where a name may run over its edges.
    """
    frame, size, room = layout.frame, layout.legible, _width(layout) * 10 / NARROWEST
    letters = max(width_of(column_name(each), size) for each in range(frame.left, frame.right + 1))
    figures = width_of(str(frame.bottom + 1), size)
    if letters + figures <= room:
        return "line"
    if max(letters, figures) <= room + size / 4 and 2 * LINE * size <= layout.cell + 1:
        return "stacked"
    fits = letters + figures <= room * _OVERRUN and LINE * size <= layout.cell
    return "chequered" if fits and layout.grid == "square" else None


def _width(layout: Layout) -> int:
    return layout.pitch - 3


def name_cells(sheet: Image.Image, layout: Layout, scene: Scene) -> None:
    reach, form, legible = scene.reach, naming(layout), layout.legible
    if reach is None or form is None:
        return
    cells = {*filter(layout.frame.holds, _named(reach, form) - reach.covered.keys())}
    if layout.cell >= ALTITUDES_FROM:
        high = cells & {cell for layer in (reach.safe, reach.risky) for cell, each in layer.items() if each.altitudes}
        for cell in sorted(high):
            _write_altitudes(sheet, layout, cell, reach.safe.get(cell, _NONE), reach.risky.get(cell, _NONE))
        cells -= high
    size = max(legible, min(22, round(layout.cell * 0.28))) if form == "line" else legible
    width = _width(layout) * (_OVERRUN if form == "chequered" else 1)
    bare = _on_bare_ground(layout, scene, cells)
    for ink, these in ((palette.NAME_INK, None), bare), (_INK, cells - bare):
        write_names(sheet, layout, these, Typesetting(size, ink, width, stacked=form == "stacked"))


def _on_bare_ground(layout: Layout, scene: Scene, cells: set[Cell]) -> set[Cell]:
    """Where a name needs no halo."""
    ground = scene.ground
    if ground.backdrop or scene.lit or (scene.haze and scene.haze.visible != scene.haze.explored):
        return set()
    walled = crossed(layout, ground.thin_walls, around((0, 0), layout.pitch * 0.6, layout.cell * 0.6))
    return cells.difference(lies(ground.terrain, layout.frame), walled, *(each.cells for each in scene.markings))


def _named(reach: Shading, form: Naming) -> set[Cell]:
    """On a chequerboard, the farther bands have names in every other row only."""
    near, far = {*reach.safe, *reach.risky}, {cell for _, cells in reach.farther for cell in cells}
    if form == "chequered":
        return {(x, y) for x, y in near if x % 2 == y % 2} | {(x, y) for x, y in far if x % 2 and y % 2}
    return near | far


def _write_altitudes(sheet: Image.Image, layout: Layout, cell: Cell, safe: ShadedCell, risky: ShadedCell) -> None:
    """Under its name, and the risky below the safe. The name is left to the rulers only if both could not be read."""
    legible, (x, y) = layout.legible, layout.at(cell)
    halos = (safe, _HALO), (risky, palette.RISKY)
    figures = [(line, halo) for each, halo in halos for line in each.altitudes.splitlines()]
    left = layout.cell * 0.8 / LINE - legible
    named = naming(layout) == "line" and left / len(figures) >= legible * 0.85
    size = min(20, round(layout.cell * 0.3), int((left + legible * (not named)) / len(figures)))
    flanked = {*safe.facings, *risky.facings} - {0, 180, VERTICAL}
    width, block = round(layout.cell * (0.66 if flanked else 0.86)), size * LINE * len(figures)
    top = y - (block - legible * LINE * named) / 2
    for index, (words, halo) in enumerate(figures):
        stamp(sheet, lettering.shrunk(words, size, palette.INK, width, halo), (x, top + (index + 0.5) * size * LINE))
    if named:
        write_names(sheet, layout, [cell], Typesetting(legible, _INK, _width(layout), block / 2 + 1))
