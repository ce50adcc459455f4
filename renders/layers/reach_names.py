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

_FILL = 0.8  # of its cell's width, what a name may take without running into the next
_OVERRUN = 2  # times that, where the next has none
_CALM = 3  # lines of lettering to a cell: in smaller ones, only some of the farther bands' are named
_HALO = faded(WHITE, 0.72)  # the ground shows through a reach, and may be dark
_INK = (palette.NAME_INK, _HALO)
_NONE = ShadedCell()

Naming = Literal["line", "chequered"]


@lru_cache(maxsize=32)
def naming(layout: Layout) -> Naming | None:
    """How this picture's cells can be named at a legible size, if at all.

    All of them, or else only every other cell, where a name may run over its edges.
    """
    size, room = layout.legible, _width(layout) * 10 / NARROWEST
    if _longest(layout, size) <= room:
        return "line"
    return "chequered" if _longest(layout, size) <= room * _OVERRUN and size * 1.2 <= layout.cell else None


def _longest(layout: Layout, size: int) -> int:
    letters = max(width_of(column_name(each), size) for each in range(layout.frame.left, layout.frame.right + 1))
    return letters + width_of(str(layout.frame.bottom + 1), size)


def _width(layout: Layout) -> float:
    return layout.pitch * _FILL


def name_cells(sheet: Image.Image, layout: Layout, scene: Scene) -> None:
    reach, form, legible = scene.reach, naming(layout), layout.legible
    if reach is None or form is None:
        return
    cells = {*filter(layout.frame.holds, _named(layout, reach, busy=bool(scene.threats)) - reach.covered.keys())}
    if layout.cell >= ALTITUDES_FROM:
        high = cells & {cell for layer in (reach.safe, reach.risky) for cell, each in layer.items() if each.altitudes}
        for cell in sorted(high):
            _write_altitudes(sheet, layout, cell, reach.safe.get(cell, _NONE), reach.risky.get(cell, _NONE))
        cells -= high
    size = max(legible, min(22, round(layout.cell * 0.28))) if form == "line" else legible
    size = size if _longest(layout, size) <= _width(layout) else legible
    width = _width(layout) * (_OVERRUN if form == "chequered" else 1)
    bare = _on_bare_ground(layout, scene, cells)
    for ink, these in ((palette.NAME_INK, None), bare), (_INK, cells - bare):
        write_names(sheet, layout, these, Typesetting(size, ink, width))


def _on_bare_ground(layout: Layout, scene: Scene, cells: set[Cell]) -> set[Cell]:
    """Where a name needs no halo."""
    ground = scene.ground
    if ground.backdrop or scene.lit or (scene.haze and scene.haze.visible != scene.haze.explored):
        return set()
    walled = crossed(layout, ground.thin_walls, around((0, 0), layout.pitch * 0.6, layout.cell * 0.6))
    return cells.difference(lies(ground.terrain, layout.frame), walled, *(each.cells for each in scene.markings))


def _named(layout: Layout, reach: Shading, *, busy: bool) -> set[Cell]:
    """The farther bands have fewer names than the plain move, unless there is room for them all."""
    near, far = {*reach.safe, *reach.risky}, {cell for _, cells in reach.farther for cell in cells}
    if naming(layout) == "chequered":
        near = {(x, y) for x, y in near if x % 2 == (1 if layout.grid == "hex" else y % 2)}
        return near | {(x, y) for x, y in far if x % 4 == y % 4 == 3}
    calm = layout.cell >= _CALM * layout.legible and not busy
    return near | {(x, y) for x, y in far if calm or x % 2 == y % 2 == 1}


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
