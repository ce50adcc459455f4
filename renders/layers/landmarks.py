"""Markers: gold ground with a flag, or with chevrons where it leads off the map, and a gem for one that is carried."""

from collections.abc import Iterator, Sequence
from math import dist

from PIL import Image

from renders.drawing import fonts, lettering
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, neighbours, outline
from renders.drawing.palette import GOLD, INK, WHITE, faded, mix
from renders.drawing.pen import XY, Pen, around, plate, stamp, stroke, toward, write
from renders.drawing.room import MARKED, SOLID, Label, Room, beside
from renders.layers.placing import Placed
from renders.scene import Frame, Landmark, Scene
from rules.field import Grid

_LONGEST_TAG = 18
_PLACES_TRIED = 12
_SHADE, _SHINE = mix(GOLD, (190, 110, 0), 0.55), mix(GOLD, WHITE, 0.6)


def in_frame(landmarks: Sequence[Landmark], frame: Frame) -> list[Landmark]:
    """Those that lie, at least partly, in the picture."""
    return [each for each in landmarks if any(map(frame.holds, each.points))]


def draw_landmarks(sheet: Image.Image, layout: Layout, scene: Scene, room: Room, counter: int) -> None:
    """Under the tokens. In zones, a place is as large as a `counter`. Cells under a reach get only a rim."""
    size = _size(layout, counter)
    for landmark in in_frame(scene.landmarks, layout.frame):
        centres = _centres(landmark, layout)
        ways = {layout.at(point): angle for point, angle in landmark.ways_out}
        for centre in centres:
            if counter:
                stamp(sheet, _ring(size), centre)
            elif not scene.ground.close:
                stamp(sheet, _gilt(layout.grid, layout.cell_width, layout.cell), centre)
            signed = counter or (centre == centres[0] and not ways)
            if (signed or centre in ways) and not scene.ground.close:
                across = size if counter else layout.cell
                stamp(sheet, chevrons(across, ways[centre]) if centre in ways else sign(landmark, size), centre)
            room.take(around(centre, size * 0.8, size * 0.8), SOLID if signed else MARKED)
        if not counter:
            _rim(sheet, layout, landmark)


def draw_carried(
    sheet: Image.Image, layout: Layout, landmarks: Sequence[Landmark], placed: Sequence[Placed], room: Room
) -> None:
    """Over the tokens: a gem on the shoulder of its carrier, of the carrier's mount, or of a choice that hides it."""
    for each in placed if landmarks else ():
        names = {token.name for token in (each.token, *each.token.riders) if not token.ghost}
        under = each.token.choice and any(it.carried and each.token.point in it.points for it in landmarks)
        if under or any(landmark.carrier in names for landmark in landmarks):
            size = max(layout.px(32), round(each.size * 0.55))
            stamp(sheet, gem(size), centre := toward(-50, each.size * 0.52, each.centre))
            room.take(around(centre, size, size))


def landmark_labels(layout: Layout, landmarks: Sequence[Landmark], counter: int) -> Iterator[Label]:
    """Beside its middle, or else beside another part of it."""
    size = _size(layout, counter)
    for landmark in in_frame(landmarks, layout.frame):
        name, centres = fonts.brief(landmark.name, _LONGEST_TAG), _centres(landmark, layout)
        label = None
        for words in dict.fromkeys([name, f"{name} · {landmark.height}" if landmark.height else name]):
            tag = _tag(words, max(layout.legible, layout.px(18)), sign(landmark, layout.px(24)))
            places = [place for centre in centres[:_PLACES_TRIED] for place in beside(centre, size, tag.size)]
            label = Label(tag, places, centres[0], shorter=label)
        yield from filter(None, [label])


def _tag(words: str, size: int, icon: Image.Image) -> Image.Image:
    """White, and with its sign, so that it is never taken for a unit's name."""
    line = lettering.text(words, size, INK)
    image = plate(icon.width + line.width + size // 3, round(size * 1.3), WHITE, INK).copy()
    write(image, line, icon.width + 2, image.height / 2)
    image.alpha_composite(
        icon, (2, max(0, (image.height - icon.height) // 2)), (0, max(0, (icon.height - image.height) // 2))
    )
    return image


def _size(layout: Layout, counter: int) -> int:
    return round(counter * 0.8) or max(layout.px(26), layout.cell)


def _centres(landmark: Landmark, layout: Layout) -> list[XY]:
    """Those in the picture, from the middle outward."""
    centres = [layout.at(point) for point in landmark.points if layout.frame.holds(point)]
    middle = sum(x for x, _ in centres) / len(centres), sum(y for _, y in centres) / len(centres)
    return sorted(centres, key=lambda centre: dist(centre, middle))


def _rim(sheet: Image.Image, layout: Layout, landmark: Landmark) -> None:
    cells, width = {(round(x), round(y)) for x, y in landmark.points}, max(2, min(layout.px(4), layout.cell // 8))
    corners, lines = outline(layout.grid, layout.cell_width, layout.cell), []
    for cell in sorted(filter(layout.frame.holds, cells)):
        x, y = layout.at(cell)
        for index, beyond in enumerate(neighbours(layout.grid, cell)):
            if beyond not in cells:
                lines.append([(x + a, y + b) for a, b in (corners[index], corners[(index + 1) % len(corners)])])
    for paint, thickness in ((INK, width + 3), (GOLD, width)):
        for line in lines:
            stroke(sheet, line, paint, thickness)


def sign(landmark: Landmark, size: int) -> Image.Image:
    if landmark.ways_out:
        return chevrons(size, landmark.ways_out[len(landmark.ways_out) // 2][1])
    return gem(size) if landmark.carried else flag(size)


@sprite
def _gilt(grid: Grid, width: float, height: int) -> Image.Image:
    pen = Pen(width + 2, height + 2)
    pen.polygon(outline(grid, width, height), faded(GOLD, 0.42))
    return pen.done()


@sprite
def _ring(size: int) -> Image.Image:
    pen, radius = Pen(size * 1.1 + 8), size * 0.55
    for extra, paint in ((3.5, INK), (2, GOLD), (-2, INK), (-3, faded(_SHINE, 0.8))):
        pen.disc((0, 0), radius + extra, paint)
    return pen.done()


@sprite
def flag(size: int) -> Image.Image:
    pen, s = Pen(size + 4), size
    pole = [(-0.2 * s, 0.34 * s), (-0.2 * s, -0.34 * s)]
    pennant = [(-0.2 * s, -0.34 * s), (0.34 * s, -0.14 * s), (-0.2 * s, 0.08 * s)]
    pen.line(pole, WHITE, 0.17 * s)
    pen.polygon(pennant, WHITE, WHITE, 0.085 * s)
    pen.polygon(pennant, GOLD, INK, 0.05 * s)
    pen.polygon([(-0.2 * s, -0.14 * s), *pennant[1:]], _SHADE)
    pen.line(pole, INK, 0.09 * s)
    return pen.done()


@sprite
def gem(size: int) -> Image.Image:
    pen, s = Pen(size + 4), size
    left, right, foot = (-0.36 * s, -0.08 * s), (0.36 * s, -0.08 * s), (0, 0.36 * s)
    whole = [left, (-0.19 * s, -0.29 * s), (0.19 * s, -0.29 * s), right, foot]
    pen.polygon(whole, WHITE, WHITE, 0.1 * s)
    pen.polygon(whole, GOLD, INK, 0.055 * s)
    pen.polygon(whole[:4], _SHINE)
    pen.polygon([(0.12 * s, -0.08 * s), right, foot], _SHADE)
    pen.line([(-0.3 * s, -0.08 * s), (0.3 * s, -0.08 * s)], _SHADE, 0.025 * s)
    return pen.done()


@sprite
def chevrons(size: int, angle: int) -> Image.Image:
    pen = Pen(size + 4)
    for paint, width in ((INK, 0.17), (GOLD, 0.085)):
        for tip in (toward(angle, size * 0.26), toward(angle, -size * 0.03)):
            pen.line(
                [toward(angle + 135, size * 0.28, tip), tip, toward(angle - 135, size * 0.28, tip)], paint, size * width
            )
    return pen.done()
