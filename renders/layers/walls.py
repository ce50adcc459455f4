"""Thin walls, windows and doors, and the numbers on doors."""

from collections.abc import Iterator, Sequence
from math import ceil, dist

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, mix
from renders.drawing.pen import CLEAR, XY, Pen, bearing, between, plate, stamp, stroke, toward
from renders.drawing.rims import draw_bar, is_square
from renders.drawing.room import Label
from renders.scene import Colour, Scenery
from rules.board.doors import secret_name
from rules.field import ThinWall

KEYHOLE = "•"

Ends = Sequence[XY]

_SMALLEST_LETTERED = 22
_STONE = mix(palette.WALL, WHITE, 0.25)
_STONES_TO_A_PIECE = 4


def draw_thin_walls(sheet: Image.Image, layout: Layout, ground: Scenery) -> None:
    """The GM's art has walls of its own, so over it they are only lines."""
    kinds: dict[str, list[tuple[ThinWall, Ends]]] = {"wall": [], "window": [], "low wall": [], "door": []}
    for wall in (wall for wall in ground.thin_walls if is_shown(layout, wall)):
        kinds[wall.name].append((wall, (layout.at(wall.start), layout.at(wall.end))))
    width = max(3, round(layout.cell / 6.5))
    for _, ends in kinds["low wall"]:
        _draw_low_wall(sheet, ends, max(3, round(layout.cell / 9)))
    for _, ends in kinds["window"]:
        _draw_window(sheet, ends, max(2, round(layout.cell / 18)))
    if ground.backdrop:
        for paint, rim in (WHITE, 2), (INK, 0):
            for _, ends in kinds["wall"]:
                stroke(sheet, ends, paint, max(2, round(layout.cell / 16)) + rim)
    else:
        draw_masonry(sheet, [ends for _, ends in kinds["wall"]], width)
    for door, ends in kinds["door"]:
        _draw_door(sheet, ends, width, _door_colour(door) if door.closed else None)
    for door in (door for door in ground.secret_doors if is_shown(layout, door)):
        for paint, rim in (WHITE, 3), (palette.TAIL, 0):
            stroke(sheet, (layout.at(door.start), layout.at(door.end)), paint, width + rim)


def is_shown(layout: Layout, wall: ThinWall) -> bool:
    frame, (x, y), (to_x, to_y) = layout.frame, wall.start, wall.end
    left, top, right, bottom = frame.left - 0.5, frame.top - 0.5, frame.right + 0.5, frame.bottom + 0.5
    return not (x < left > to_x or x > right < to_x or y < top > to_y or y > bottom < to_y)


def draw_masonry(sheet: Image.Image, walls: Sequence[Ends], width: int) -> None:
    """Courses of stone, with a dark side to the south-east. They join up where they meet."""
    for ends in walls:
        dark = [(round(x) + width // 6, round(y) + width // 5) for x, y in ends]
        (draw_bar if is_square(dark) else stroke)(sheet, dark, INK, round(width * 1.2 + 2))
    for start, end in walls:
        stones = max(1, round(dist(start, end) / (width * 2.2)))
        pieces = ceil(stones / _STONES_TO_A_PIECE)
        run = (round((end[0] - start[0]) / pieces), round((end[1] - start[1]) / pieces))
        course = _course(run, round(stones / pieces), width)
        for piece in range(pieces):
            stamp(sheet, course, between(start, end, (piece + 0.5) / pieces))


@sprite
def _course(run: XY, stones: int, width: int) -> Image.Image:
    pen = Pen(abs(run[0]) + 2 * width, abs(run[1]) + 2 * width)
    start, end = between((0, 0), run, -0.5), between((0, 0), run, 0.5)
    for stone in range(stones):
        ends = [between(start, end, (stone + share) / stones) for share in (0.035, 0.965)]
        pen.polygon(_bar(ends, width - 1), mix(_STONE, WHITE, (0.2, 0.04, 0.3, 0.1)[stone % 4]))
    return pen.done().convert("RGBa")


def _bar(ends: Ends, width: float) -> list[XY]:
    """The corners of a line with square ends."""
    angle = bearing(*ends)
    return [toward(angle + turn, width / 2, ends[end]) for end, turn in ((0, 90), (1, 90), (1, -90), (0, -90))]


def _draw_low_wall(sheet: Image.Image, ends: Ends, width: int) -> None:
    """A row of stones."""
    stroke(sheet, ends, INK, width + 3, dash=width * 1.3)
    stroke(sheet, ends, palette.PLASTER, width, dash=width * 1.3)


def _draw_window(sheet: Image.Image, ends: Ends, width: int) -> None:
    """A pale pane between two dark lines, as on a floor plan."""
    stroke(sheet, ends, INK, 2 * width + 3)
    stroke(sheet, ends, palette.GLASS, 2 * width)
    stroke(sheet, ends, WHITE, max(1, width // 2))


def _draw_door(sheet: Image.Image, ends: Ends, width: int, leaf: Colour | None) -> None:
    """Two white posts, and between them a leaf with iron bands if it is closed."""
    angle = bearing(*ends)
    if leaf:
        stroke(sheet, ends, INK, width + 3)
        stroke(sheet, ends, leaf, width)
        for share in (0.28, 0.72):
            stamp(
                sheet, _block(angle, width / 3.5, width + 1, mix(leaf, INK, 0.6), 0), between(ends[0], ends[1], share)
            )
    for end in ends:
        stamp(sheet, _block(angle, width, width * 1.3, WHITE, 1.5), end)


@sprite
def _block(angle: int, length: float, width: float, colour: Colour, rim: float) -> Image.Image:
    pen = Pen(length + width + 2 * rim + 2)
    pen.polygon(_bar([toward(angle, -length / 2), toward(angle, length / 2)], width), colour, INK if rim else None, rim)
    return pen.done()


def _door_colour(door: ThinWall) -> Colour:
    return palette.DANGER if door.locked else palette.DOOR if door.closed else palette.OPEN_DOOR


def door_labels(ground: Scenery, layout: Layout) -> Iterator[Label]:
    """Under fog a door has no number, which would tell of other doors."""
    doors = [
        (door, KEYHOLE if ground.explored else f"#{door.door}", _door_colour(door))
        for door in ground.thin_walls
        if door.door is not None and (door.locked or not ground.explored)
    ]
    doors += [(door, secret_name(door), palette.TAIL) for door in ground.secret_doors]
    size = layout.legible
    for door, name, colour in doors if layout.cell >= _SMALLEST_LETTERED else ():
        if is_shown(layout, door):
            places = [layout.at(between(door.start, door.end, share)) for share in (0.5, 0.15, 0.85)]
            yield Label(door_sign(name, size, colour, locked=door.locked), places, places[0])


@sprite
def wall_sign(size: int, paper: Colour, name: str) -> Image.Image:
    """For the legend: a window, a low wall, a plain wall, or a closed or open door, which has its wall to each side."""
    width = size * (2 if name.endswith("door") else 1)
    image, ends = Image.new("RGB", (width, size), paper), ((width * 0.2, size / 2), (width * 0.8, size / 2))
    if name == "window":
        _draw_window(image, ends, max(2, size // 9))
    elif name == "low wall":
        _draw_low_wall(image, ((1, size / 2), (size - 1, size / 2)), max(3, size // 6))
    elif name.endswith("door"):
        draw_masonry(image, [((0, size / 2), ends[0]), (ends[1], (width, size / 2))], size // 4)
        _draw_door(image, ends, size // 4, palette.DOOR if name == "closed door" else None)
    else:
        draw_masonry(image, [((0, size / 2), (size, size / 2))], size // 4)
    return image.convert("RGBA")


@sprite
def door_sign(name: str, size: int, colour: Colour, *, locked: bool) -> Image.Image:
    """A plaque with sharp corners, unlike any token or badge. That of a locked door is a padlock."""
    line = lettering.text(name, size, palette.ink_on(colour))
    sign = plate(max(size, line.width + 3), size, colour, WHITE if locked else INK, 0.5).copy()
    stamp(sign, line, (sign.width / 2, sign.height / 2))
    pen = Pen(sign.width, sign.height + size * 1.3 * locked)
    for paint, radius in ((WHITE, 0.5), (colour, 0.41), (WHITE, 0.22), (CLEAR, 0.14)) if locked else ():
        pen.box(2 * size * radius, size * (0.8 + 2 * radius), size * radius, paint, (0, -size * 0.4))
    image = pen.done()
    stamp(image, sign, (image.width / 2, image.height / 2))
    return image
