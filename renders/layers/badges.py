"""What is pinned on a token: its number, altitude, conditions and hit points.

Each touches its own token's rim, and keeps off its icon and nose. Beside a neighbour, none leaves its own cell.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite, wording
from renders.drawing.craft import PLANS, draw_craft
from renders.drawing.palette import INK, WHITE, Paint, mix
from renders.drawing.pen import XY, Pen, Rect, around, stamp, toward, write
from renders.layers.tokens import DETAILED_FROM, Build, body, draw_body, seat
from renders.scene import Art, Colour, Livery, Token

ELBOW = 8  # pixels by which a badge may stick out to either side, where there is room

_NUMBER, _ALTITUDE, _STATE = 240, 60, 300  # the angle at which each would rather be
_HEX_SLOPE = 3**-0.5
_FACE = 0.72  # of a body's radius holds its icon


def draw_badges(sheet: Image.Image, token: Token, centre: XY, build: Build, tab: XY | None, *, ridden: bool) -> None:
    """All but its tab, for which room of that size is left, as it is for a rider."""
    if build.size < DETAILED_FROM:
        return
    (x, y), taken = centre, _fixtures(build, _has_bar(token), ridden)
    if token.health is not None and _has_bar(token):
        left, top, right, bottom = taken[0]
        gauge = health_bar(round(right - left) - 2, round(bottom - top) - 2, token.health)
        stamp(sheet, gauge, (x + (left + right) / 2, y + (top + bottom) / 2))
    if tab:
        taken += (around(_spot(build, taken, tab, _NUMBER), *tab),)
    for image, wish in _badges(token, build):
        across, down = _spot(build, taken, image.size, wish)
        stamp(sheet, image, (x + across, y + down))
        taken += (around((across, down), *image.size),)


def tab_of(token: Token, build: Build) -> tuple[Image.Image, XY] | None:
    """With its place from the token's centre."""
    if not token.tab or build.size < DETAILED_FROM:
        return None
    image = tab_badge(token.tab, token.livery.colour, *_lettering(build, only=not (token.altitude or token.conditions)))
    return image, _spot(build, _fixtures(build, _has_bar(token), bool(token.riders)), image.size, _NUMBER)


def _has_bar(token: Token) -> bool:
    return token.health is not None and not token.down


def _lettering(build: Build, *, only: bool = False) -> tuple[int, int]:
    """The size of a badge's letters, and the width that they are condensed to. The `only` one has more room."""
    size, more = build.size, 9 if build.elbow else 8 if only else 3
    return min(26, round(size * 0.25 + more)), round(size * (0.56 if build.elbow else 0.42 if only else 0.3) + 4)


def _badges(token: Token, build: Build) -> Iterator[tuple[Image.Image, int]]:
    letters, widest = _lettering(build)
    if token.altitude:
        yield altitude_badge(token.altitude, letters, max(widest, 7 * len(str(token.altitude)))), _ALTITUDE
    if token.last_seen or token.asleep:
        yield fog_badge(max(11, min(letters - 2, 18)), asleep=token.asleep), _STATE
    if token.conditions and not token.down:
        yield condition_badge(token.conditions, max(11, min(letters - 2, 18))), _STATE


@wording
def tab_badge(tab: str, colour: Colour, size: int, widest: int) -> Image.Image:
    """In a dark shade of its side's colour, so that it reads as a part of its token."""
    return _badge(tab, size, WHITE, mix(palette.line_colour(colour), INK, 0.58), WHITE, widest)


@sprite
def altitude_badge(altitude: int, size: int, widest: int = 99) -> Image.Image:
    return _badge(str(altitude), size, INK, WHITE, INK, widest)


@sprite
def condition_badge(count: int, size: int) -> Image.Image:
    return _badge("!" if count == 1 else f"!{count}", size, WHITE, palette.CONDITION, WHITE)


@sprite
def fog_badge(size: int, *, asleep: bool) -> Image.Image:
    return _badge("zz" if asleep else "?", size, WHITE, palette.SLATE, WHITE)


def _badge(words: str, size: int, ink: Paint, fill: Paint, edge: Paint, widest: int = 99) -> Image.Image:
    """As a pill, but no larger than its figures need."""
    line = lettering.shrunk(words, size, ink, widest)
    width, height = max(round(size * 0.8), line.width + size // 4 + 1), 2 * round(size * 0.42 + 1.3)
    image = _ground(width, height, fill, edge).copy()
    write(image, line, (image.width - line.width) / 2, image.height / 2)
    return image


@sprite
def _ground(width: int, height: int, fill: Paint, edge: Paint) -> Image.Image:
    pen = Pen(width, height)
    pen.box(2 * -(-width // 2), height, height * 0.3, edge)
    pen.box(2 * -(-width // 2) - 1.6, height - 1.6, height * 0.3 - 0.8, fill)
    return pen.done()


@lru_cache(maxsize=1024)
def _fixtures(build: Build, bar: bool, ridden: bool) -> tuple[Rect, ...]:
    """Where its bar is, on the rim away from its nose; and then its rider."""
    place, size, boxes = seat(build), build.size, []
    if bar:
        height, (x, y) = max(4, min(9, size // 10)) + 2, place.middle
        side = -1 if 100 < (build.facing or 0) < 260 else 1
        down = min(side * y + place.radius + 1, (size - height) / 2)
        x = 0 if build.grid == "hex" and not build.elbow else x
        boxes.append(around((round(x), side * int(down)), 2 * round(place.size * 0.29) + 2, height))
    if ridden:
        boxes.append(around(toward(astern(build.facing), size * 0.6), size * 0.6, size * 0.6))
    return tuple(boxes)


def elbow_room(token: Token) -> int:
    """How far its badges may stick out to either side. A wide one needs more, to keep off its icon."""
    wide = token.asleep or token.conditions > 1 or token.tab[1:] or not 0 <= token.altitude < 10
    return 2 * ELBOW if wide else ELBOW


def astern(facing: float | None) -> float:
    """Where a rider sits."""
    return 135 if facing is None else facing + 180


@lru_cache(maxsize=4096)
def _spot(build: Build, taken: tuple[Rect, ...], extent: XY, wish: int) -> XY:
    """For a badge of that size, where on the rim it covers least: of what is `taken`, the nose and the icon."""
    place, (width, height) = seat(build), extent
    xs, ys = _spots(build, extent)

    def gap(point: XY) -> np.ndarray:
        across, down = abs(xs - point[0]) - width / 2, abs(ys - point[1]) - height / 2
        return np.asarray(np.hypot(across.clip(0), down.clip(0)))

    off, wanted = gap(place.middle), toward(wish, place.radius + height / 4, place.middle)
    cost = 3 * np.maximum(place.radius * _FACE - off, 0) ** 2 + 30 * np.maximum(off - place.radius * 0.85, 0)
    cost += np.hypot(xs - wanted[0], ys - wanted[1]) * 0.5
    if build.facing is not None:
        length = place.tip + np.hypot(*place.middle) - place.radius
        for back in (0, 0.35, 0.7):
            clear = 2 + length * back * 0.7
            cost += 40 * np.maximum(clear - gap(toward(build.facing, place.tip - length * back)), 0)
    for left, top, right, bottom in taken:
        across = np.minimum(xs + width / 2, right) - np.maximum(xs - width / 2, left)
        down = np.minimum(ys + height / 2, bottom) - np.maximum(ys - height / 2, top)
        cost += 6 * np.maximum(across, 0) * np.maximum(down, 0)
    best = cost.argmin()
    return int(xs[best]), int(ys[best])


def _spots(build: Build, extent: XY) -> tuple[np.ndarray, np.ndarray]:
    """Centres at which a badge is within its cell, or its `elbow` room."""
    (width, height), size = extent, build.size
    lowest = max(0, (size - height) // 2)
    ys = np.linspace(-lowest, lowest, 21).astype(int)
    if build.grid == "hex" and not build.elbow:
        half = (size - abs(ys) - height * 0.36) * _HEX_SLOPE + 1
    else:
        half = np.full(len(ys), size / 2 + build.elbow)
    xs = np.outer(np.maximum(half - width / 2, 0), np.linspace(-1, 1, 21)).astype(int)
    return xs.ravel(), ys.repeat(xs.shape[1])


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
    label, tab = (
        "" if token.icon and not token.art else token.label.removesuffix(number),
        token.tab.removesuffix(number),
    )
    from_above = token.facing is not None and not token.art
    return _sign(token.art, token.livery, token.icon, label, tab, size, token.last_seen, from_above)


@sprite
def _sign(
    art: Art | None, livery: Livery, icon: str, label: str, tab: str, size: int, last_seen: bool, from_above: bool
) -> Image.Image:
    badge = tab_badge(tab, livery.colour, round(size * 0.47), size) if tab else None
    image = Image.new("RGBA", (size + (badge.width - size // 5 if badge else 0), size))
    token, centre = Token(label, "", livery, (0, 0), art=art, last_seen=last_seen, icon=icon), (size / 2, size / 2)
    if from_above and icon in PLANS:  # as on the map, but with no nose, which would tell of a facing
        stamp(image, body(livery, size), centre)
        stamp(image, draw_craft(icon, livery.colour, (size * 0.86,) * 2, 45), centre)
    else:
        draw_body(image, token, centre, Build(livery.shape, size))
    if badge:
        write(image, badge, image.width - badge.width, size * 0.62)
    return image
