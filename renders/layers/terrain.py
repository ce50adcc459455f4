"""Terrain, thin walls, windows and doors. Each kind has a pattern as well as a colour."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from heapq import nsmallest
from math import dist, pi, sin

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, neighbours, outline
from renders.drawing.palette import INK, WHITE, faded, mix
from renders.drawing.pen import CLEAR, XY, Pen, arrowhead, between, dot, pill, stamp, stroke
from renders.drawing.room import Label
from renders.scene import Colour, Frame, Scenery
from rules.board.doors import secret_name
from rules.field import Cell, Grid, Patch, ThinWall

COLOURS = {
    "wall": palette.WALL,
    "high ground": palette.RISE,
    "pit": palette.PIT,
    "water": palette.WATER,
    "difficult": palette.ROUGH,
}
Lie = tuple[str, int | None]  # a key of COLOURS, and the height

KEYHOLE = "•"

_SMALLEST_LETTERED = 22
_PLACES_TRIED = 12


def kind_of(patch: Patch) -> str:
    return "high ground" if patch.kind == "wall" and patch.height else patch.kind


def layers(patches: tuple[Patch, ...], frame: Frame) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """[x, y] over the frame: the index of the patch that a cell shows, or -1; and where rubble lies on that patch."""
    topmost = np.full((frame.right + 1, frame.bottom + 1), -1)
    strewn = np.zeros(topmost.shape, bool)
    # No rubble shows on water or on a wall with no top. The last entry is for -1.
    bears = np.array([*(kind_of(patch) in ("pit", "high ground") for patch in patches), False])
    for index, patch in enumerate(patches):
        area = np.s_[patch.first[0] : patch.last[0] + 1, patch.first[1] : patch.last[1] + 1]
        cells = topmost[area]
        strewn[area] = patch.on_top and bears[cells]
        cells[cells < 0 if patch.on_top else ...] = -1 if patch.kind == "clear" else index
    return topmost[frame.left :, frame.top :], strewn[frame.left :, frame.top :]


def lies(patches: tuple[Patch, ...], frame: Frame) -> dict[Cell, Lie]:
    """The terrain of each cell in the frame that has any."""
    shown, _ = layers(patches, frame)
    kinds = [(kind_of(patch), patch.height) for patch in patches]
    return {(x + frame.left, y + frame.top): kinds[shown[x, y]] for x, y in np.argwhere(shown >= 0).tolist()}


def draw_terrain(sheet: Image.Image, layout: Layout, terrain: Mapping[Cell, Lie], *, over_art: bool) -> None:
    for cell, lie in terrain.items():
        beyond = neighbours(layout.grid, cell)
        rims = tuple(terrain.get(each) != lie and layout.frame.holds(each) for each in beyond)
        stamp(sheet, tile(layout.grid, layout.cell_width, layout.cell, lie[0], rims, over_art), layout.at(cell))


def draw_rubble(sheet: Image.Image, layout: Layout, patches: tuple[Patch, ...]) -> None:
    """Difficult terrain in a pit or on high ground, which keep their own colours."""
    if any(patch.on_top for patch in patches):
        frame = layout.frame
        for x, y in np.argwhere(layers(patches, frame)[1]).tolist():
            stamp(sheet, _rubble(layout.cell), layout.at((x + frame.left, y + frame.top)))


@sprite
def _rubble(size: int) -> Image.Image:
    pen = Pen(size)
    for x, y in ((-0.26, 0.24), (0.24, -0.12), (-0.04, -0.26)):
        pen.polygon(arrowhead(0, 0, size * 0.17, size * 0.22, (size * x, size * y)), palette.ROUGH, INK, 1)
    return pen.done()


@lru_cache(maxsize=16)
def height_labels(patches: tuple[Patch, ...], layout: Layout) -> list[Label]:
    """One figure for each stretch of terrain that has a height or depth, as near its middle as there is room."""
    size, labels = max(layout.px(14), min(22, round(layout.cell * 0.42))), []
    for (kind, height), cells in _stretches(layout.grid, lies(patches, layout.frame)):
        if height and kind != "difficult" and (layout.cell >= _SMALLEST_LETTERED or len(cells) >= 9):
            middle = (sum(x for x, _ in cells) / len(cells), sum(y for _, y in cells) / len(cells))
            nearest = map(layout.at, nsmallest(_PLACES_TRIED, cells, key=partial(dist, middle)))
            places = [(x, y + layout.cell * 0.16) for x, y in nearest]
            words = f"{'+' if kind == 'high ground' else '–'}{abs(height)}"
            labels.append(Label(pill(words, size, WHITE, mix(COLOURS[kind], INK, 0.55)), places, places[0]))
    return labels


def _stretches(grid: Grid, terrain: Mapping[Cell, Lie]) -> Iterator[tuple[Lie, list[Cell]]]:
    unseen = {cell: lie for cell, lie in terrain.items() if lie[1]}
    while unseen:
        start, lie = unseen.popitem()
        cells = [start]
        for cell in cells:
            for each in neighbours(grid, cell):
                if unseen.get(each) == lie:
                    del unseen[each]
                    cells.append(each)
        yield lie, cells


@sprite
def tile(grid: Grid, width: float, height: int, kind: str, rims: tuple[bool, ...], over_art: bool) -> Image.Image:
    """One cell of terrain, with a rim along the sides where it ends. Over art it is a wash."""
    colour = COLOURS[kind]
    pen = Pen(width + 4, height + 4)
    corners = outline(grid, width, height)
    bleed = 0.8 * (grid == "hex")
    pen.polygon(outline(grid, width + bleed, height + bleed), faded(colour, 0.5 if over_art else 1))
    pen.line(corners[-1:] + corners[:3], faded(mix(colour, INK, 0.14), 0.5 if over_art else 1), 1)
    if height >= _SMALLEST_LETTERED:
        _pattern(pen, kind, height)
    for index in (index for index, rim in enumerate(rims) if rim):
        pen.line([corners[index], corners[(index + 1) % len(corners)]], mix(colour, INK, 0.42), max(1.5, height / 22))
    return pen.done()


def _pattern(pen: Pen, kind: str, size: int) -> None:
    colour, thin = COLOURS[kind], max(1.2, size / 32)
    if kind == "water":
        for x, y in ((-0.3, 0.04), (-0.06, 0.26)):
            wave = [(size * (x + step * 0.03), size * (y + 0.03 * sin(step * pi / 3))) for step in range(13)]
            pen.line(wave, mix(colour, WHITE, 0.62), thin)
    elif kind == "difficult":
        for x, y in ((-0.22, 0.1), (0.2, -0.02), (0.05, 0.3)):
            pen.polygon(arrowhead(0, 0, size * 0.13, size * 0.17, (size * x, size * y)), mix(colour, INK, 0.27))
    elif kind == "pit":
        for x, y in ((-0.2, 0.02), (0.18, 0.16)):
            vee = [(size * (x - 0.09), size * y), (size * x, size * (y + 0.09)), (size * (x + 0.09), size * y)]
            pen.line(vee, mix(colour, INK, 0.45), thin)
    elif kind == "high ground":
        for x, y in ((-0.2, 0.14), (0.18, 0.26)):
            peak = [(size * (x - 0.1), size * y), (size * x, size * (y - 0.11)), (size * (x + 0.1), size * y)]
            pen.line(peak, mix(colour, WHITE, 0.45), thin)
    else:
        for x in (-0.16, 0, 0.16):
            slash = [(size * (x - 0.1), size * (x + 0.1)), (size * (x + 0.1), size * (x - 0.1))]
            pen.line(slash, mix(colour, WHITE, 0.13), thin)


def draw_thin_walls(sheet: Image.Image, layout: Layout, ground: Scenery) -> None:
    width = max(2, round(layout.cell / (16 if ground.backdrop else 10)))
    walls = [(layout.at(wall.start), layout.at(wall.end)) for wall in ground.thin_walls if wall.name == "wall"]
    for paint, rim in ((WHITE, 2), (INK, 0)) if ground.backdrop or ground.explored else ((INK, 0),):
        for ends in walls:
            stroke(sheet, ends, paint, width + rim)
    for wall in ground.thin_walls:
        if wall.kind == "window":
            _draw_window(sheet, [layout.at(wall.start), layout.at(wall.end)], max(2, round(layout.cell / 18)))
        elif wall.kind == "low wall":
            _draw_low_wall(sheet, [layout.at(wall.start), layout.at(wall.end)], max(3, round(layout.cell / 9)))
    for wall in ground.thin_walls:
        if wall.door is not None and _is_shown(layout, wall):
            _draw_door(sheet, layout, wall, numbered=not ground.explored)
    for door in ground.secret_doors:
        if _is_shown(layout, door):
            _draw_secret_door(sheet, layout, door)


def _is_shown(layout: Layout, door: ThinWall) -> bool:
    frame, (xs, ys) = layout.frame, zip(door.start, door.end, strict=True)
    across = max(xs) >= frame.left - 0.5 and min(xs) <= frame.right + 0.5
    return across and max(ys) >= frame.top - 0.5 and min(ys) <= frame.bottom + 0.5


def _draw_low_wall(sheet: Image.Image, ends: list[XY], width: int) -> None:
    """A row of stones."""
    stroke(sheet, ends, INK, width + 3, dash=width * 1.3)
    stroke(sheet, ends, palette.ROUGH, width, dash=width * 1.3)


@sprite
def low_wall_sign(size: int) -> Image.Image:
    image = Image.new("RGBA", (size, size), palette.PAPER)
    _draw_low_wall(image, [(1, size / 2), (size - 1, size / 2)], max(3, size // 6))
    return image


def _draw_secret_door(sheet: Image.Image, layout: Layout, door: ThinWall) -> None:
    ends, width = [layout.at(door.start), layout.at(door.end)], max(3, round(layout.cell / 8))
    stroke(sheet, ends, WHITE, width + 3)
    stroke(sheet, ends, palette.TAIL, width)


def _draw_window(sheet: Image.Image, ends: list[XY], width: int) -> None:
    """A pale pane between two dark lines, as on a floor plan."""
    stroke(sheet, ends, INK, 2 * width + 3)
    stroke(sheet, ends, palette.GLASS, 2 * width)
    stroke(sheet, ends, WHITE, max(1, width // 2))


@sprite
def window_sign(size: int) -> Image.Image:
    image = Image.new("RGBA", (size, size), palette.PAPER)
    _draw_window(image, [(size * 0.2, size / 2), (size * 0.8, size / 2)], max(2, size // 9))
    return image


def _draw_door(sheet: Image.Image, layout: Layout, door: ThinWall, *, numbered: bool) -> None:
    """A closed door is a bar, red if it is locked. An open one is its two posts. One with no number is bolder."""
    ends: list[XY] = [layout.at(door.start), layout.at(door.end)]
    width = max(3, round(layout.cell / 8))
    _draw_doorway(sheet, ends, width if numbered else round(width * 1.4), _door_colour(door) if door.closed else None)


def _door_colour(door: ThinWall) -> Colour:
    return palette.DANGER if door.locked else palette.DOOR if door.closed else WHITE


def _draw_doorway(sheet: Image.Image, ends: list[XY], width: int, leaf: Colour | None) -> None:
    if leaf:
        stroke(sheet, ends, INK, width + 3)
        stroke(sheet, ends, leaf, width)
    else:
        for end in ends:
            stamp(sheet, dot(width / 2, WHITE, INK, 1.5), end)


def door_labels(ground: Scenery, layout: Layout) -> Iterator[Label]:
    """Under fog a door has no number, which would tell of other doors."""
    doors = [
        (door, KEYHOLE if ground.explored else str(door.door), _door_colour(door))
        for door in ground.thin_walls
        if door.door is not None and (door.locked or not ground.explored)
    ]
    doors += [(door, secret_name(door), palette.TAIL) for door in ground.secret_doors]
    size = max(layout.px(14), min(22, round(layout.cell * 0.42)))
    for door, name, colour in doors if layout.cell >= _SMALLEST_LETTERED else ():
        if _is_shown(layout, door):
            places = [layout.at(between(door.start, door.end, share)) for share in (0.5, 0.15, 0.85)]
            yield Label(door_sign(name, size, colour, locked=door.locked), places, places[0])


@sprite
def plain_door_sign(size: int, *, closed: bool) -> Image.Image:
    image = Image.new("RGBA", (size, size), palette.PAPER)
    _draw_doorway(image, [(size * 0.2, size / 2), (size * 0.8, size / 2)], size // 5, palette.DOOR if closed else None)
    return image


@sprite
def door_sign(name: str, size: int, colour: Colour, *, locked: bool) -> Image.Image:
    """A locked door's number is on a padlock."""
    sign = pill(name, size, palette.ink_on(colour), colour, WHITE if locked else INK)
    pen = Pen(sign.width, sign.height + size * 1.3 * locked)
    for paint, radius in ((WHITE, 0.5), (colour, 0.41), (WHITE, 0.22), (CLEAR, 0.14)) if locked else ():
        pen.box(2 * size * radius, size * (0.8 + 2 * radius), size * radius, paint, (0, -size * 0.4))
    image = pen.done()
    stamp(image, sign, (image.width / 2, image.height / 2))
    return image
