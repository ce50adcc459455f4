"""Each enemy has a mark, which is in every place where it can end its next move."""

from collections.abc import Iterator, Sequence
from itertools import chain

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE
from renders.drawing.pen import XY, Pen, toward
from renders.drawing.rims import Rim, draw_rim, sides, weight
from renders.drawing.room import Label, Room, beside
from renders.drawing.tiling import stamp_cells, take_cells
from renders.scene import MOST_MENACES, Menace, Scene
from rules.field import Cell, Point

_ARM = ((-0.17, -0.17), (-0.17, -0.52), (0.17, -0.52))
# A diamond, a disc, a square and a plus, by their corners. None has a point that could be taken for a facing.
_MARKS = (
    (palette.DANGER, [toward(angle, 0.56) for angle in range(0, 360, 90)]),
    (palette.TAIL, [toward(angle, 0.44) for angle in range(0, 360, 20)]),
    (palette.RISKY_INK, [toward(angle, 0.54) for angle in range(45, 360, 90)]),
    (INK, [((it := complex(*corner) * 1j**turn).real, it.imag) for turn in range(4) for corner in _ARM]),
)
_OUTLINED_BELOW = 2.4  # lines of lettering to a cell

Row = tuple[int, ...]  # the marks in one place, by number


def rows_of(menaces: Sequence[Menace]) -> dict[Row, list[Point]]:
    """The places that have each row of marks. A shared mark is doubled where two can come, if there is room."""
    most, rows = min(2, MOST_MENACES // len(menaces)), dict[Row, list[Point]]()
    for place in sorted({*chain.from_iterable(each.places for each in menaces)}):
        counts = (min(most, each.places.get(place, 0)) for each in menaces)
        rows.setdefault(tuple(number for number, count in enumerate(counts) for _ in range(count)), []).append(place)
    return rows


def is_outlined(layout: Layout) -> bool:
    """Whether the marks are so small that a broken line runs round them all."""
    return layout.cell < _OUTLINED_BELOW * layout.legible


def draw_threats(sheet: Image.Image, layout: Layout, scene: Scene, room: Room) -> None:
    """The marks lie low in a cell, clear of its name."""
    hexes, size, every = layout.grid == "hex", max(6, min(layout.legible, round(layout.cell * 0.24))), set[Cell]()
    for row, points in rows_of(scene.threats).items():
        every |= (cells := {(int(x), int(y)) for x, y in points})
        image = _marks(row, size, round(layout.cell * (0.7 if hexes else 0.86)))
        stamp_cells(sheet, layout, image, cells, (0, layout.cell * 0.29))
    take_cells(room, layout, every, 1)
    if is_outlined(layout):
        draw_rim(sheet, layout, sides(layout, every), Rim(palette.DANGER, weight(layout), 1))


@sprite
def _marks(row: Row, size: int, widest: int) -> Image.Image:
    pitch = min(size * 1.25, widest / len(row))
    pen = Pen(pitch * (len(row) - 1) + size * 1.4, size * 1.4)
    for index, number in enumerate(row):
        _draw_mark(pen, number, min(size, pitch), ((index - (len(row) - 1) / 2) * pitch, 0))
    return pen.done()


def _draw_mark(pen: Pen, number: int, size: float, centre: XY = (0, 0)) -> None:
    colour, corners = _MARKS[number]
    pen.polygon([(centre[0] + x * size, centre[1] + y * size) for x, y in corners], colour, WHITE, max(1, size / 10))


@sprite
def threat_sign(size: int, row: Row) -> Image.Image:
    """For the legend."""
    pen = Pen(size * (0.4 + 0.6 * len(row)), size)
    pen.box(size * (0.4 + 0.6 * len(row)) - 2, size - 2, 3, WHITE)
    for index, number in enumerate(row):
        _draw_mark(pen, number, size * 0.62, ((index - (len(row) - 1) / 2) * size * 0.6, 0))
    return pen.done()


def threat_labels(layout: Layout, scene: Scene) -> Iterator[Label]:
    """In zones, the marks of each spot."""
    for row, points in rows_of(scene.threats).items() if scene.threats and scene.ground.areas else ():
        image = _marks(row, size := round(layout.legible * 0.9), 2 * size * MOST_MENACES)
        for centre in map(layout.at, filter(layout.frame.holds, points)):
            yield Label(image, [centre, *beside(centre, layout.legible * 1.4, image.size)], centre)
