"""Who threatens a unit. Each enemy is ringed and has a mark, which is in every place where it can end its next move."""

from collections.abc import Iterator, Sequence
from itertools import chain

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE
from renders.drawing.pen import CLEAR, XY, Pen, stamp, toward
from renders.drawing.rims import Rim, draw_rim, sides, weight
from renders.drawing.room import Label, Room, beside
from renders.drawing.tiling import stamp_cells, take_cells
from renders.layers.placing import Placed
from renders.scene import MOST_MENACES, Colour, Menace, Scene
from rules.field import Cell, Point

# A diamond, a triangle, a disc and a square, by their corners.
_MARKS = (
    (palette.DANGER, [toward(angle, 0.56) for angle in range(0, 360, 90)]),
    (INK, [toward(angle, 0.58, (0, 0.13)) for angle in range(0, 360, 120)]),
    (palette.TAIL, [toward(angle, 0.44) for angle in range(0, 360, 20)]),
    (palette.RISKY_INK, [toward(angle, 0.54) for angle in range(45, 360, 90)]),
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
    """Beside an enemy, and in the legend."""
    pen = Pen(size * (0.4 + 0.6 * len(row)), size)
    pen.box(size * (0.4 + 0.6 * len(row)), size, size / 2, _MARKS[row[0]][0])
    pen.box(size * (0.24 + 0.6 * len(row)), size * 0.84, size * 0.42, WHITE)
    for index, number in enumerate(row):
        _draw_mark(pen, number, size * 0.54, ((index - (len(row) - 1) / 2) * size * 0.6, -size / 20 * (number == 1)))
    return pen.done()


def _ringed(scene: Scene) -> dict[str, int]:
    """The number of each enemy's mark, by its name. With no threats, those that a reach provokes are all red."""
    if scene.threats:
        return {name: number for number, each in enumerate(scene.threats) for name in each.names}
    return dict.fromkeys(scene.reach.provoked if scene.reach else (), 0)


def draw_rings(sheet: Image.Image, scene: Scene, placed: Sequence[Placed]) -> None:
    """Under the tokens."""
    ringed = _ringed(scene)
    for each in placed if ringed else ():
        if each.token.name in ringed and not (each.token.ghost or each.token.last_seen):
            stamp(sheet, ring(each.size, _MARKS[ringed[each.token.name]][0]), each.centre)


@sprite
def ring(size: int, colour: Colour) -> Image.Image:
    """Like a gun's sight, about a token of that size."""
    width = max(2.5, min(5, size / 12))
    radius = size * 0.5 + width * 1.5
    pen = Pen(2 * radius + 6 * width)
    for paint, more in (WHITE, width / 2), (colour, 0):
        pen.disc((0, 0), radius + width / 2 + more, paint)
        for angle in range(45, 360, 90):
            pen.line([toward(angle, radius), toward(angle, radius + 2.6 * width)], paint, width + 2 * more)
    pen.disc((0, 0), radius - width / 2, WHITE)
    pen.disc((0, 0), radius - width, CLEAR)
    return pen.done()


def threat_labels(layout: Layout, scene: Scene, placed: Sequence[Placed]) -> Iterator[Label]:
    """Each enemy's mark, beside its token. In zones, also the marks of each spot."""
    ringed = _ringed(scene) if scene.threats else {}
    for each in placed:
        if each.token.name in ringed and not (each.token.ghost or each.token.last_seen):
            image = threat_sign(round(layout.legible * 1.6), (ringed[each.token.name],))
            yield Label(image, list(beside(each.centre, each.size, image.size)), each.centre)
    for row, points in rows_of(scene.threats).items() if scene.threats and scene.ground.areas else ():
        image = _marks(row, size := round(layout.legible * 0.9), 2 * size * MOST_MENACES)
        for centre in map(layout.at, filter(layout.frame.holds, points)):
            yield Label(image, [centre, *beside(centre, layout.legible * 1.4, image.size)], centre)
