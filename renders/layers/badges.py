"""What is pinned on a token: its number, altitude, conditions and hit points. None covers another token."""

from collections.abc import Iterator
from functools import lru_cache
from math import dist, hypot

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite, wording
from renders.drawing.palette import INK, WHITE, Paint
from renders.drawing.pen import XY, Pen, Rect, around, dart, stamp, toward, write
from renders.layers.tokens import DETAILED_FROM, draw_body, pointer_span
from renders.scene import Art, Livery, Token
from rules.field import Grid

ELBOW = 6  # pixels by which a badge may stick out to either side, where there is room

# Where each would rather be.
_NUMBER, _ALTITUDE, _STATE = (-1, 1), (1, -1), (-1, -1)
_IN_A_HEX: dict[XY, XY] = {_NUMBER: (-1, 0), _ALTITUDE: (1, 0), _STATE: (-0.5, -1)}  # its corners have most room
_HEX_SLOPE = 3**-0.5


def draw_badges(sheet: Image.Image, token: Token, centre: XY, size: int, grid: Grid, *, alone: bool = False) -> None:
    """Those of a token that stands `alone` stick out a little, to show more of its icon."""
    if size < DETAILED_FROM:
        return
    (x, y), facing = centre, None if token.down else token.facing
    bar = None
    if token.health is not None and not token.down:
        gauge = health_bar(2 * round(size * 0.27), max(4, min(9, size // 9)), round(token.health * 24) / 24)
        down = (size * (0.5 if size < 90 else 0.46) - gauge.height / 2) * (-1 if 100 < (facing or 0) < 260 else 1)
        stamp(sheet, gauge, (x, y + down))
        bar = around((0, down), *gauge.size)
    if badges := list(_badges(token, size)):
        cramped = grid == "hex" and not alone
        wishes = tuple([(image.size, _IN_A_HEX[wish] if cramped else wish) for image, wish in badges])
        pointer = None if facing is None else (facing, *pointer_span(token.livery.shape, facing, size, grid))
        spots = _pinned(wishes, bar, pointer, size, None if alone else grid, not (token.icon or token.art))
        for (image, _), (across, down) in zip(badges, spots, strict=True):
            stamp(sheet, image, (x + across, y + down))


def _badges(token: Token, size: int) -> Iterator[tuple[Image.Image, XY]]:
    letters, widest = min(24, round(size * 0.25 + 5)), round(size * 0.62)
    if token.tab:
        yield tab_badge(token.tab, letters, widest), _NUMBER
    if token.altitude or token.pitch:
        yield altitude_badge(token.altitude, letters, token.pitch, widest), _ALTITUDE
    if token.last_seen or token.asleep:
        yield fog_badge(max(11, letters - 2), asleep=token.asleep), _STATE
    if token.conditions and not token.down:
        yield condition_badge(token.conditions, max(11, letters - 2)), _STATE


@wording
def tab_badge(tab: str, size: int, widest: int) -> Image.Image:
    return _badge(tab, size, WHITE, INK, WHITE, widest)


@sprite
def altitude_badge(altitude: int, size: int, pitch: int = 0, widest: int = 99) -> Image.Image:
    return _badge(str(altitude), size, INK, WHITE, INK, widest, pitch)


@sprite
def condition_badge(count: int, size: int) -> Image.Image:
    return _badge("!" if count == 1 else f"!{count}", size, WHITE, palette.CONDITION, WHITE)


@sprite
def fog_badge(size: int, *, asleep: bool) -> Image.Image:
    return _badge("zz" if asleep else "?", size, WHITE, palette.SLATE, WHITE)


def _badge(
    words: str, size: int, ink: Paint, fill: Paint, edge: Paint, widest: int = 99, arrow: int = 0
) -> Image.Image:
    """As a pill, but no larger than its figures need."""
    line, beside = lettering.shrunk(words, size, ink, widest), round(size * 0.55) * bool(arrow)
    image = _ground(
        max(round(size * 0.8), line.width + beside + size // 4 + 1), 2 * round(size * 0.42 + 1.3), fill, edge
    ).copy()
    right = write(image, line, (image.width - line.width - beside) / 2, image.height / 2)
    if arrow:
        stamp(image, dart(0 if arrow > 0 else 180, size * 0.6, ink), (right + beside / 2, image.height / 2 + arrow))
    return image


@sprite
def _ground(width: int, height: int, fill: Paint, edge: Paint) -> Image.Image:
    pen = Pen(width, height)
    pen.box(2 * -(-width // 2), height, height * 0.3, edge)
    pen.box(2 * -(-width // 2) - 1.6, height - 1.6, height * 0.3 - 0.8, fill)
    return pen.done()


@lru_cache(maxsize=2048)
def _pinned(
    wishes: tuple[tuple[XY, XY], ...],
    bar: Rect | None,
    pointer: tuple[float, ...] | None,
    size: int,
    grid: Grid | None,
    lettered: bool,
) -> list[XY]:
    """For badges of those sizes, the spots where they cover least: of each other, the pointer, the bar and the face."""
    face = (around((0, 0), size * 0.6, size * 0.34), 12) if lettered else (around((0, 0), size * 0.5, size * 0.5), 1)
    taken: list[tuple[Rect, float]] = [face, *([(bar, 20)] if bar else [])]
    if grid == "hex":
        taken += [(around((0, 0), size * 0.4, size * 0.56), 8)]
    if pointer:
        facing, base, tip = pointer
        taken += [
            (around(toward(facing, base + (tip - base) * 0.3), *[(tip - base) * 1.1] * 2), 4 if grid == "hex" else 15)
        ]
        taken += [(around(toward(facing, base + (tip - base) * 0.7), *[(tip - base) * 0.6] * 2), 100)]
    chosen = []
    for extent, (across, down) in wishes:

        def cost(spot: XY, extent: XY = extent, wish: XY = (across * size / 2, down * size / 2)) -> float:
            box = around(spot, *extent)
            return sum(_overlap(box, other) * weight for other, weight in taken) + dist(spot, wish) * size / 40

        chosen.append(min(_spots(extent, size, grid, bar[3] - bar[1] if bar else 0), key=cost))
        taken.append((around(chosen[-1], *extent), 60))
    return chosen


def _spots(extent: XY, size: int, grid: Grid | None, bar: float) -> Iterator[XY]:
    """Along the inside of the cell, or with no `grid` a little wider. On a large token they keep to its rim."""
    width, height = extent
    lowest = (size - height) / 2
    for y in dict.fromkeys(end * each for each in (lowest, lowest - bar, lowest / 2, 0) for end in (1, -1)):
        half = (
            (size - abs(y) - height * 0.36) * _HEX_SLOPE + 1.5 if grid == "hex" else size / 2 + (0 if grid else ELBOW)
        )
        for x in (max(0, half - width / 2) * side for side in (1, -1)):
            share = min(1, (size * 0.42 + 10) / max(1, hypot(x, y)))
            yield int(x * share), int(y * share)


def _overlap(one: Rect, other: Rect) -> float:
    width, height = min(one[2], other[2]) - max(one[0], other[0]), min(one[3], other[3]) - max(one[1], other[1])
    return width * height if width > 0 and height > 0 else 0


@sprite
def health_bar(width: int, height: int, share: float) -> Image.Image:
    pen = Pen(width + 2, height + 2)
    pen.box(width + 2, height + 2, height / 2 + 1, INK)
    filled = max(height * 0.6, (width - 1) * min(1, share))
    colour = palette.HEALTHY if share > 0.5 else palette.GOLD if share > 0.25 else palette.DYING
    if share > 0:
        pen.box(filled, height - 1, height / 3, colour, ((filled - width + 1) / 2, 0))
    return pen.done()


def sign_of(token: Token, size: int, number: str) -> Image.Image:
    """The token for a legend, followed by its tab. That of a series leaves out the `number`."""
    label = "" if token.icon and not token.art else token.label.removesuffix(number)
    return _sign(token.art, token.livery, token.icon, label, token.tab.removesuffix(number), size, token.last_seen)


@sprite
def _sign(art: Art | None, livery: Livery, icon: str, label: str, tab: str, size: int, last_seen: bool) -> Image.Image:
    badge = tab_badge(tab, round(size * 0.47), size) if tab else None
    image = Image.new("RGBA", (size + (badge.width - size // 5 if badge else 0), size))
    draw_body(image, Token(label, "", livery, (0, 0), art=art, last_seen=last_seen, icon=icon), (size / 2,) * 2, size)
    if badge:
        write(image, badge, image.width - badge.width, size * 0.62)
    return image
