"""How one unit looks. A token is stamped from parts, so that all battles share the cached ones.

Its `size` is that of the cells that it fills, and its body and facing stay inside them.
"""

from functools import cache, lru_cache
from math import cos, dist, radians, sin

from PIL import Image, ImageChops, ImageFilter

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.icons import silhouette
from renders.drawing.layout import outline
from renders.drawing.palette import INK, WHITE, faded, ink_on, mix
from renders.drawing.pen import XY, Pen, between, stamp, toward
from renders.files.art import decoded
from renders.scene import Art, Livery, Shape, Token
from rules.field import Grid

DETAILED_FROM = 24  # pixels: a smaller token has no badges and no portrait
_MARKED_FROM = 14  # and one smaller than this is only its colour and shape
_RADIUS = 0.44  # of its size, rim included
_MAKES_WAY = 0.88  # how much smaller a body is behind its pointer


def draw_shadow(sheet: Image.Image, token: Token, centre: XY, size: int, cell: int) -> None:
    """The higher a unit is above the ground, the farther off its shadow falls, and the smaller it is.

    On tiny cells it has none, which would fall on other cells than its own or its neighbour's.
    """
    if token.lift and cell >= _MARKED_FROM and not (token.ghost or token.down or token.last_seen):
        high = token.lift / (token.lift + 4)
        drop = max(cell, min(size, DETAILED_FROM)) * (0.14 + 0.62 * high)
        shadow = _shadow(4 * round(size * (1 - 0.3 * high) / 4))
        stamp(sheet, shadow, (centre[0] + drop * 0.75, centre[1] + drop))


def draw_body(sheet: Image.Image, token: Token, centre: XY, size: int, grid: Grid = "square") -> None:
    """With its icon, portrait or letters, and its facing."""
    livery = Livery(mix(token.livery.colour, palette.DOWN, 0.75), token.livery.shape) if token.down else token.livery
    hollow = token.hidden or token.ghost or token.last_seen
    facing = None if token.facing is None or token.down else round(token.facing)
    face = token.art and _portrait(token, _seat(centre, size, facing)[1])
    icon = token.icon if size >= _MARKED_FROM and not face else ""
    stamp(sheet, figure(livery, icon, size, facing, grid, hollow), centre)
    if icon and not token.down:
        return
    middle, inner = _seat(centre, size, facing)
    if face:
        stamp(sheet, face, middle)
    if token.down:
        stamp(sheet, cross(round(size * 0.7), mix(INK, palette.DOWN, 0.25)), centre)
    if token.ghost and token.label.isdigit() and not icon:
        _draw_number(sheet, token, centre, size, grid)
        return
    if not (face or icon) and size >= _MARKED_FROM:
        ink, halo = INK if hollow else ink_on(livery.colour), livery.colour if token.down else None
        width = round(inner * (0.6 if livery.shape == "diamond" else 0.66))
        stamp(sheet, lettering.shrunk(token.label, max(9, min(64, round(inner * 0.44))), ink, width, halo), middle)
    if facing is not None and not icon:
        stamp(sheet, _pointer(livery.shape, facing, size, grid), centre)


def _draw_number(sheet: Image.Image, token: Token, centre: XY, size: int, grid: Grid) -> None:
    """That of a choice or a round is what a player looks for, so it is large, and goes over the pointer."""
    facing = None if token.facing is None else round(token.facing)
    if facing is not None:
        stamp(sheet, _pointer(token.livery.shape, facing, size, grid), centre)
    height = max(9, min(64, round(max(size * 0.44, min(size * 0.7, 24)))))
    stamp(sheet, lettering.shrunk(token.label, height, INK, round(size * 0.7), WHITE), _seat(centre, size, facing)[0])


@sprite
def figure(
    livery: Livery, icon: str, size: int, facing: int | None = None, grid: Grid = "square", hollow: bool = False
) -> Image.Image:
    """A body with its icon and pointer. With no icon it has no pointer either, which must go over the letters."""
    image = Image.new("RGBA", (size + 4, size + 4))
    centre = (image.width // 2, image.height // 2)
    middle, inner = _seat(centre, size, facing)
    stamp(image, body(livery, inner, hollow=hollow), middle)
    if icon:
        mask = silhouette(icon, round(inner * _ICONS[livery.shape]), facing)
        left, top = round(middle[0]) - mask.width // 2, round(middle[1]) - mask.height // 2
        ink = palette.line_colour(livery.colour) if hollow else ink_on(livery.colour)
        if ink == WHITE:
            image.paste((*mix(livery.colour, INK, 0.55), 255), (left, top + max(1, size // 40)), mask)
        image.paste((*ink, 255), (left, top), mask)
        if facing is not None:
            stamp(image, _pointer(livery.shape, facing, size, grid), centre)
    return image


_ICONS = {"circle": 0.7, "square": 0.73, "hexagon": 0.68, "diamond": 0.66, "flower": 0.66, "cog": 0.66, "shield": 0.7}


def _seat(centre: XY, size: int, facing: int | None) -> tuple[XY, int]:
    """The body's centre and size. It draws back to make way for a pointer."""
    if facing is None:
        return centre, size
    return toward(facing, (_behind(size) - size) * 0.7, centre), _behind(size)


def _behind(size: int) -> int:
    return 2 * round(size * _MAKES_WAY / 2)


@lru_cache(maxsize=1024)
def pointer_span(name: Shape, facing: float, size: int, grid: Grid) -> tuple[float, float]:
    """How far from the centre the pointer begins and ends. Towards the corner of a square it has more room."""
    length = min(size * 0.4, 14 + size * 0.18)
    front = _behind(size) * _RADIUS * _extent(name, facing) + (_behind(size) - size) * 0.7
    tip = min(size * (0.66 if grid == "square" and facing % 90 == 45 else 0.5) - 0.5, front + length * 0.6)
    return tip - length, tip


@sprite
def _pointer(name: Shape, angle: int, size: int, grid: Grid) -> Image.Image:
    """Its wings sweep back round the body, so that it cannot be read as pointing another way."""
    (base, tip), pen = pointer_span(name, angle, size, grid), Pen(size + 4)
    length, rim = tip - base, max(1.1, (tip - base) / 14)
    wings = [toward(angle + side, length * 0.66, toward(angle, base)) for side in (90, -90)]
    pen.polygon(
        [toward(angle, tip - rim / 3), wings[0], toward(angle, base + length * 0.44), wings[1]], INK, WHITE, rim
    )
    return pen.done()


def shape(name: Shape, radius: float) -> list[XY]:
    return [(x * radius, y * radius) for x, y in _outline(name)]


@cache
def _outline(name: Shape) -> list[XY]:
    return [toward(angle, _extent(name, angle)) for angle in range(0, 360, 3)]


def _extent(name: Shape, angle: float) -> float:
    """How far the outline is from the centre. All are blunt, so that only the pointer looks like a direction."""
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
    if not token.art or token.ghost or size < _behind(DETAILED_FROM):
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
    """The true heading: a pin that reaches past the pointer."""
    width, end = max(2, min(4, size / 18)), size * 0.5 + min(size * 0.36, 40)
    pen = Pen(2 * end + 5 * width + 4)
    for paint, rim in ((WHITE, 1.2), (palette.TAIL, 0)):
        pen.line([(0, 0), toward(angle, end)], paint, width + 2 * rim)
        pen.disc(toward(angle, end), width * 1.5 + rim, paint)
    return pen.done()


@sprite
def spotlight(grid: Grid | None, size: int, facing: int | None) -> Image.Image:
    """Under a unit that may move: its cell in gold, in a heavy frame. Off a grid it is a disc.

    The middle of a square's side is left bare, for a wall or a door. The frame is open where the unit faces, or its
    pointer would be lost in it.
    """
    band = max(4, min(7, size / 11))
    pen = Pen(size * 1.16 + 3 * band)
    if grid is None:
        for radius, paint in ((band * 0.9 + 1.5, palette.GOLD), (band * 0.9, INK), (band * 0.2, palette.GOLD)):
            pen.disc((0, 0), size / 2 + radius, paint)
        if facing is not None:
            pen.line(
                [toward(facing + side, size / 2 + band * 0.4) for side in range(-30, 31, 10)], palette.GOLD, band + 3
            )
        return pen.done()
    corners = outline(grid, size * (1.155 if grid == "hex" else 1), size)
    if grid == "hex":
        pen.polygon(corners, INK, palette.GOLD, band * 0.7 + 1.5)
        pen.polygon(corners, palette.GOLD, INK, band * 0.7)
        if facing is not None:
            edge = sorted(corners, key=lambda corner: dist(corner, toward(facing, size)))[:2]
            pen.line(edge, palette.GOLD, band * 1.4 + 3)
        return pen.done()
    pen.polygon([between((0, 0), corner, 1 - 5 / size) for corner in corners], palette.GOLD)
    for paint, width in ((palette.GOLD, band + 3), (INK, band)):
        for index, corner in enumerate(corners):
            if facing is not None and dist(corner, toward(facing, size * 0.7)) < size * 0.2:
                continue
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
