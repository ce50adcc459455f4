"""Smooth shapes. Pillow's are jagged, so sprites are drawn large, reduced, cached, and stamped by their centres."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import atan2, ceil, cos, degrees, dist, radians, sin

from PIL import Image, ImageDraw

from renders.drawing import lettering
from renders.drawing.cache import sprite
from renders.drawing.palette import Paint

XY = tuple[float, float]
Rect = tuple[float, float, float, float]

CLEAR = (0, 0, 0, 0)
_PIECE = 120  # pixels: a long slanting line as one sprite would be mostly empty


class Pen:
    """A transparent sheet with (0, 0) at its centre. Paint replaces what is under it, so `CLEAR` erases."""

    def __init__(self, width: float, height: float | None = None) -> None:
        self._size = (2 * ceil(width / 2), 2 * ceil((height or width) / 2))
        self._zoom = 4 if max(self._size) <= 132 else 2 if max(self._size) <= 600 else 1
        self._image = Image.new("RGBA", (self._size[0] * self._zoom, self._size[1] * self._zoom))
        self._draw = ImageDraw.Draw(self._image)

    def polygon(self, points: Iterable[XY], fill: Paint, edge: Paint | None = None, width: float = 0) -> None:
        """`edge` is a rim of that `width` outside the shape."""
        corners = list(points)
        if edge:
            self.line([*corners, corners[0]], edge, 2 * width)
        self._draw.polygon([self._at(each) for each in corners], fill)

    def line(self, points: Sequence[XY], paint: Paint, width: float) -> None:
        self._draw.line([self._at(each) for each in points], paint, max(1, round(width * self._zoom)))
        for each in points:
            self.disc(each, width / 2, paint)

    def disc(self, centre: XY, radius: float, paint: Paint) -> None:
        self._draw.circle(self._at(centre), max(0.0, radius * self._zoom - 0.5), paint)

    def box(self, width: float, height: float, radius: float, paint: Paint, centre: XY = (0, 0)) -> None:
        x, y = self._at(centre)
        across, down = (max(0.0, each * self._zoom / 2 - 0.5) for each in (width, height))
        self._draw.rounded_rectangle((x - across, y - down, x + across, y + down), radius * self._zoom, paint)

    def done(self) -> Image.Image:
        return self._image.reduce(self._zoom)

    def _at(self, point: XY) -> XY:
        return (point[0] + self._size[0] / 2) * self._zoom - 0.5, (point[1] + self._size[1] / 2) * self._zoom - 0.5


def toward(angle: float, length: float, start: XY = (0, 0)) -> XY:
    return start[0] + length * sin(radians(angle)), start[1] - length * cos(radians(angle))


def bearing(start: XY, end: XY) -> int:
    return round(degrees(atan2(end[0] - start[0], start[1] - end[1]))) % 360


def between(start: XY, end: XY, share: float) -> XY:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def arrowhead(angle: float, base: float, tip: float, width: float, start: XY = (0, 0)) -> list[XY]:
    """A triangle that points along `angle`, from `base` to `tip` away from `start`."""
    foot = toward(angle, base, start)
    return [toward(angle, tip, start), toward(angle + 90, width / 2, foot), toward(angle - 90, width / 2, foot)]


def barb(angle: float, base: float, tip: float, width: float) -> list[XY]:
    """An arrowhead with a notch. A plain triangle at 60° could be read as pointing three ways."""
    point, right, left = arrowhead(angle, base, tip, width)
    return [point, right, toward(angle, base + (tip - base) * 0.33), left]


def around(centre: XY, width: float, height: float) -> Rect:
    return centre[0] - width / 2, centre[1] - height / 2, centre[0] + width / 2, centre[1] + height / 2


def overlap(one: Rect, other: Rect) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def stamp(sheet: Image.Image, image: Image.Image, centre: XY) -> None:
    width, height = image.size
    left, top = round(centre[0]) - width // 2, round(centre[1]) - height // 2
    if sheet.mode == "RGBA":
        sheet.alpha_composite(image, (left, top))
    else:
        ink = image.im  # `Image.paste` spends longer on its checks than on a sprite's pixels
        sheet.im.paste(ink, (left, top, left + width, top + height), ink)


def stamp_each(sheet: Image.Image, image: Image.Image, centres: Iterable[XY]) -> None:
    """As `stamp`, many times over, on an opaque sheet."""
    (width, height), ink, paste = image.size, image.im, sheet.im.paste
    for x, y in centres:
        left, top = round(x) - width // 2, round(y) - height // 2
        paste(ink, (left, top, left + width, top + height), ink)


def write(sheet: Image.Image, image: Image.Image, left: float, middle: float) -> float:
    """Stamp by the left edge, and return the right one."""
    stamp(sheet, image, (round(left) + image.width // 2, middle))
    return left + image.width


def stroke(sheet: Image.Image, points: Sequence[XY], paint: Paint, width: float, dash: float = 0) -> None:
    """A line with round ends and joints, in opaque paint. Parts off the sheet are skipped."""
    right, bottom = sheet.width + _PIECE, sheet.height + _PIECE
    mode = "RGBa" if sheet.mode == "RGB" else "RGBA"  # premultiplied pixels are laid more than twice as fast
    for start, end in pairwise(points):
        length = dist(start, end)
        count = max(1, round(length / (2 * dash))) if dash else ceil(length / _PIECE)
        for index in range(count):
            x, y = between(start, end, (index + 0.5) / count)
            if -_PIECE < x < right and -_PIECE < y < bottom:
                across, down = between((0, 0), (end[0] - start[0], end[1] - start[1]), (0.4 if dash else 1) / count)
                # Quarter pixels keep a slanting line straight, and still let the sprites be used again.
                nudge = (round(4 * (x - round(x))) / 4, round(4 * (y - round(y))) / 4)
                stamp(sheet, _segment(round(2 * across) / 4, round(2 * down) / 4, nudge, paint, width, mode), (x, y))


@sprite
def _segment(across: float, down: float, centre: XY, paint: Paint, width: float, mode: str) -> Image.Image:
    pen = Pen(2 * abs(across) + width + 3, 2 * abs(down) + width + 3)
    pen.line([(centre[0] - across, centre[1] - down), (centre[0] + across, centre[1] + down)], paint, width)
    return pen.done().convert(mode)


@sprite
def dot(radius: float, fill: Paint, edge: Paint | None = None, width: float = 0) -> Image.Image:
    pen = Pen(2 * (radius + width) + 2)
    if edge:
        pen.disc((0, 0), radius + width, edge)
    pen.disc((0, 0), radius, fill)
    return pen.done()


@sprite
def dart(angle: int, size: float, fill: Paint, edge: Paint | None = None) -> Image.Image:
    pen = Pen(size * 1.8 + 4)
    pen.polygon(barb(angle, -size * 0.45, size * 0.65, size), fill, edge, size / 9)
    return pen.done()


@sprite
def plate(width: int, height: int, fill: Paint, edge: Paint | None = None, radius: float = 0) -> Image.Image:
    pen, radius = Pen(width + 3, height + 3), radius or height * 0.36
    if edge:
        pen.box(width + 3, height + 3, radius + 1.5, edge)
    pen.box(width, height, radius, fill)
    return pen.done()


@sprite
def pill(words: str, size: int, ink: Paint, fill: Paint, edge: Paint | None = None, arrow: int = 0) -> Image.Image:
    """Words on a plate, followed by an upward or downward triangle if `arrow` is 1 or -1."""
    line = lettering.text(words, size, ink)
    width = line.width + (round(size * 0.75) if arrow else 0)
    height = round(size * 1.2)
    image = plate(max(height, width + round(size * 0.36)), height, fill, edge).copy()
    right = write(image, line, (image.width - width + 1) / 2, image.height / 2)
    if arrow:
        centre = (right + size * 0.34, image.height / 2 + arrow * size * 0.06)
        stamp(image, dart(0 if arrow > 0 else 180, size * 0.7, ink), centre)
    return image
