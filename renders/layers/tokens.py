"""How one unit looks.

Its `size` is that of the cells that it fills. It stays inside them, but for its nose where no token is ahead.
"""

from functools import cache, lru_cache
from math import acos, ceil, cos, degrees, hypot, radians, sin
from typing import NamedTuple

from PIL import Image, ImageChops, ImageFilter

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.craft import PLANS, draw_craft
from renders.drawing.icons import silhouette
from renders.drawing.layout import outline
from renders.drawing.palette import INK, WHITE, faded, ink_on, mix
from renders.drawing.pen import XY, Pen, between, stamp, toward
from renders.files.art import decoded
from renders.scene import Art, Colour, Livery, Shape, Token
from rules.field import Grid

DETAILED_FROM = 24  # pixels: a smaller token has no badges and no portrait
_MARKED_FROM = 14  # and one smaller than this is only its colour and shape
_RADIUS = 0.44  # of its size, rim included
_LARGEST_NOSE = 88  # that of a larger token grows no further


def draw_shadow(sheet: Image.Image, token: Token, centre: XY, size: int, cell: int) -> None:
    """The higher a unit is above the ground, the farther off its shadow falls, and the smaller it is.

    On tiny cells it has none, which would fall on other cells than its own or its neighbour's.
    """
    if token.lift and cell >= _MARKED_FROM and not (token.ghost or token.down or token.last_seen):
        high = token.lift / (token.lift + 4)
        drop = max(cell, min(size, DETAILED_FROM)) * (0.14 + 0.62 * high)
        shadow = _shadow(4 * round(size * (1 - 0.3 * high) / 4))
        stamp(sheet, shadow, (centre[0] + drop * 0.75, centre[1] + drop))


class Build(NamedTuple):
    """All that a token's outline depends on. A craft is seen from above, unless it is `side_on`.

    With no neighbours it has some pixels of `elbow` room for its badges. If it is `open_ahead`, its nose is long.
    """

    shape: Shape
    size: int
    facing: int | None = None
    grid: Grid = "square"
    elbow: int = 0
    open_ahead: bool = False
    side_on: bool = False


class Seat(NamedTuple):
    """From a token's centre: its nose's `tip`, and the `middle` of its body, which is that of a token of `size`."""

    middle: XY
    size: int
    tip: float

    @property
    def radius(self) -> float:
        return self.size * _RADIUS


def facing_of(token: Token) -> int | None:
    return None if token.facing is None or token.down else round(token.facing)


def overhang(size: int) -> float:
    """How far a nose reaches past its cell, where that is open."""
    return min(size, _LARGEST_NOSE) / 4


@lru_cache(maxsize=1024)
def seat(build: Build) -> Seat:
    """A body draws back to make way for a nose. Towards the corner of a square there is more room for one."""
    name, size, facing, grid, elbow, open_ahead, _ = build
    if facing is None:
        return Seat((0, 0), size, 0)
    unit, diagonal = min(size, _LARGEST_NOSE), grid == "square" and facing % 90 == 45
    back = unit * (0.06 if elbow else 0.1 if diagonal else 0.135)
    corners = 1.06 if name == "diamond" or (grid == "hex" and name not in ("circle", "cog", "flower")) else 1
    body = 2 * round(min(size * 0.92, (size * 0.485 - back * (0.7 if diagonal else 1)) / _RADIUS) / corners / 2)
    beyond = overhang(size) * (0.55 if facing == 180 else 1)  # a cell's name is at its top
    farthest = size * (0.68 if diagonal else 0.5) + (beyond if open_ahead else -1)
    tip = min(farthest, body * _RADIUS * _extent(name, facing) - back + unit * 0.44)
    return Seat(toward(facing, -back), body, tip)


def draw_body(sheet: Image.Image, token: Token, centre: XY, build: Build) -> None:
    """With its icon, portrait or letters, and its nose."""
    livery = Livery(mix(token.livery.colour, palette.DOWN, 0.75), token.livery.shape) if token.down else token.livery
    hollow = token.hidden or token.last_seen or (token.ghost and not token.choice)
    (across, down), inner, _ = seat(build)
    middle, size = (centre[0] + across, centre[1] + down), build.size
    face = token.art and _portrait(token, inner)
    icon = token.icon if size >= _MARKED_FROM and not face else ""
    stamp(sheet, figure(livery.colour, icon, build, hollow), centre)
    if face:
        stamp(sheet, face, middle)
    if token.down:
        stamp(sheet, cross(round(size * 0.7), mix(INK, palette.DOWN, 0.25)), centre)
    if not (face or icon) and size >= _MARKED_FROM:
        ink, halo = INK if hollow else ink_on(livery.colour), livery.colour if token.down else None
        width = round(inner * (0.6 if livery.shape == "diamond" else 0.66))
        share = 0.66 if token.choice else 0.44  # a choice's number is what a player looks for
        stamp(sheet, lettering.shrunk(token.label, max(9, min(64, round(inner * share))), ink, width, halo), middle)


@sprite
def figure(colour: Colour, icon: str, build: Build, hollow: bool = False) -> Image.Image:
    """A body with its icon and nose."""
    place, facing = seat(build), build.facing
    from_above = build.size >= DETAILED_FROM and not build.side_on
    image = Image.new("RGBA", (2 * ceil(max(place.tip, build.size / 2)) + 6,) * 2)
    centre = (image.width // 2, image.height // 2)
    middle = (centre[0] + place.middle[0], centre[1] + place.middle[1])
    if facing is not None:
        stamp(image, _nose(place, facing, build.size), centre)
    stamp(image, body(Livery(colour, build.shape), place.size, hollow=hollow), middle)
    if facing is not None and from_above and icon in PLANS:
        craft = draw_craft(icon, colour, (place.size * 0.88,) * 2, facing)
        stamp(image, craft, toward(facing, place.size * 0.03, middle))
    elif icon:
        _draw_icon(image, icon, colour, build, middle, hollow=hollow)
    return image


def _draw_icon(image: Image.Image, icon: str, colour: Colour, build: Build, middle: XY, *, hollow: bool) -> None:
    mask = silhouette(icon, round(seat(build).size * _ICONS[build.shape]), west=(build.facing or 0) > 180)
    left, top = round(middle[0]) - mask.width // 2, round(middle[1]) - mask.height // 2
    ink = palette.line_colour(colour) if hollow else ink_on(colour)
    if ink == WHITE:
        image.paste((*mix(colour, INK, 0.55), 255), (left, top + max(1, build.size // 40)), mask)
    image.paste((*ink, 255), (left, top), mask)


_ICONS = {"circle": 0.7, "square": 0.73, "hexagon": 0.68, "diamond": 0.66, "flower": 0.66, "cog": 0.66, "shield": 0.7}


def _nose(place: Seat, facing: int, size: int) -> Image.Image:
    """It tapers from under the body, so that the whole token is a drop that points one way, and hides no icon."""
    rim = max(1.1, min(2.4, size / 34))
    pen, length = Pen(2 * max(place.tip, size / 2) + 4), place.tip + hypot(*place.middle)
    radius = place.radius * 0.94
    spread = min(degrees(acos(radius / length)), 70)  # to where its sides touch the body
    shoulders = [toward(facing + side, radius, place.middle) for side in (spread, -spread)]
    pen.polygon([toward(facing, place.tip - rim / 2), *shoulders], INK, WHITE, rim)
    return pen.done()


def shape(name: Shape, radius: float) -> list[XY]:
    return [(x * radius, y * radius) for x, y in _outline(name)]


@cache
def _outline(name: Shape) -> list[XY]:
    return [toward(angle, _extent(name, angle)) for angle in range(0, 360, 3)]


def _extent(name: Shape, angle: float) -> float:
    """How far the outline is from the centre. All are blunt, so that only the nose looks like a direction."""
    x, y = abs(sin(radians(angle))), abs(cos(radians(angle)))
    match name:
        case "square":
            return float(0.92 / (x**5 + y**5) ** (1 / 5))
        case "diamond":
            return float(0.9 / (((x + y) / 2**0.5) ** 5 + (abs(x - y) / 2**0.5) ** 5) ** (1 / 5))
        case "hexagon":
            return 0.94 / cos(radians(angle % 60 - 30))
        case "cog":
            return 1.04 if (angle + 12) % 45 < 25 else 0.88
        case "flower":
            return 0.86 + 0.2 * abs(cos(radians(3 * angle)))
        case "shield":
            return float(0.9 / (x**6 + y**6) ** (1 / 6)) if cos(radians(angle)) > 0 else 0.9 + 0.12 * y
        case "circle":
            return 1


@sprite
def body(livery: Livery, size: int, *, hollow: bool = False) -> Image.Image:
    """A hollow one, pale with a broken rim, is a unit that is hidden, not there yet, or perhaps there no longer."""
    radius, rim = size * _RADIUS, _rim(size)
    pen = Pen(size + 4)
    if hollow:
        edge = shape(livery.shape, radius - rim)
        pen.polygon(shape(livery.shape, radius), faded(mix(livery.colour, WHITE, 0.8), 0.92))
        for start in range(0, len(edge), 12):
            pen.line(edge[start : start + 7], palette.line_colour(livery.colour), rim * 1.8)
    else:
        pen.polygon(shape(livery.shape, radius + rim * 0.3), mix(livery.colour, INK, 0.8))
        if size >= _MARKED_FROM:
            pen.polygon(shape(livery.shape, radius - rim * 0.6), WHITE)
        pen.polygon(shape(livery.shape, radius - rim * (1.5 if size >= _MARKED_FROM else 0.5)), livery.colour)
    return pen.done()


def _rim(size: int) -> float:
    return max(1.2, min(4, size / 30))


def _portrait(token: Token, size: int) -> Image.Image | None:
    """None if it has no art that can be shown."""
    if not token.art or token.ghost or size < DETAILED_FROM * 0.8:
        return None
    face = _cut_out(token.art, token.livery.shape, size, 0.45 if token.down or token.hidden else 1)
    return face if face.getbbox() else None


@sprite
def _cut_out(art: Art, name: Shape, size: int, opacity: float) -> Image.Image:
    pen = Pen(size * 0.8)
    pen.polygon(shape(name, size * _RADIUS - 3.2 * _rim(size)), faded(WHITE, opacity))
    mask = pen.done().getchannel("A")
    face = decoded(art, "RGBA", mask.size)
    face = face.resize(mask.size, Image.Resampling.LANCZOS) if face else Image.new("RGBA", mask.size)
    face.putalpha(ImageChops.multiply(face.getchannel("A"), mask))
    return face


@sprite
def needle(angle: int, size: int) -> Image.Image:
    """The true heading: a pin that reaches past the nose."""
    width, end = max(2, min(4, size / 18)), size * 0.5 + min(size * 0.5, 50)
    pen = Pen(2 * end + 5 * width + 4)
    for paint, rim in ((WHITE, 1.2), (palette.TAIL, 0)):
        pen.line([(0, 0), toward(angle, end)], paint, width + 2 * rim)
        pen.disc(toward(angle, end), width * 1.5 + rim, paint)
    return pen.done()


@sprite
def spotlight(grid: Grid | None, size: int, *, faces: bool) -> Image.Image:
    """Under a unit that may move: its cell in gold, in a heavy frame. Off a grid it is a disc.

    The middle of a square's side is left bare, for a wall or a door. Under a unit that `faces` some way the frame is
    light, so that its nose is the one black thing there.
    """
    band, ink = (2.2, mix(palette.GOLD, INK, 0.6)) if faces else (max(4, min(7, size / 11)), INK)
    pen = Pen(size * 1.16 + 3 * band + 2)
    if grid is None:
        for radius, paint in ((band * 0.9 + 1.5, palette.GOLD), (band * 0.9, ink), (band * 0.2, palette.GOLD)):
            pen.disc((0, 0), size / 2 + radius, paint)
        return pen.done()
    corners = outline(grid, size * (1.155 if grid == "hex" else 1), size)
    if grid == "hex":
        pen.polygon(corners, ink, palette.GOLD, band * 0.7 + 1.5)
        pen.polygon(corners, palette.GOLD, ink, band * 0.7)
        return pen.done()
    pen.polygon([between((0, 0), corner, 1 - 5 / size) for corner in corners], palette.GOLD)
    for paint, width in ((palette.GOLD, band + 3), (ink, band)):
        for index, corner in enumerate(corners):
            before, after = (between(corner, corners[(index + way) % len(corners)], 0.26) for way in (-1, 1))
            pen.line([before, corner, after], paint, width)
    return pen.done()


@sprite
def _shadow(size: int) -> Image.Image:
    blur = min(8, size / 14)
    pen = Pen(size * 0.8 + 4 * blur)
    pen.disc((0, 0), size * 0.4, faded(INK, 0.46))
    image = pen.done()
    shadow = Image.new("RGBA", image.size, INK)
    shadow.putalpha(image.getchannel("A").filter(ImageFilter.GaussianBlur(blur)))
    return shadow


@sprite
def cross(size: int, colour: palette.Paint) -> Image.Image:
    pen, arm, width = Pen(size + 4), size * 0.37, max(2.5, min(10, size / 7))
    for paint, rim in ((WHITE, 2.5), (colour, 0)):
        for lean in (1, -1):
            pen.line([(-arm, -arm * lean), (arm, arm * lean)], paint, width + rim)
    return pen.done()
