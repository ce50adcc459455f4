"""Where a unit can end its move: a wash that the ground shows through, within a solid line. Longer moves are paler."""

from collections.abc import Iterator

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, outline
from renders.drawing.palette import WHITE, faded, mix
from renders.drawing.pen import Pen, around, barb, between, pill, stamp, stroke
from renders.drawing.rims import Rim, draw_rim, sides, weight
from renders.drawing.room import MARKED, SOLID, Label, Room
from renders.scene import VERTICAL, Colour, ShadedCell, Shading
from rules.field import Cell, Grid

ARROWS_FROM = 26  # pixels to a cell
ALTITUDES_FROM = 38
_OVER_ART = 0.76  # how opaque a reach is there, since art may be dark
_BANDS = (0.82, 0.6)  # of the plain move's opacity
_PALE = (palette.FARTHER, mix(palette.FARTHER, palette.PAPER, 0.6))
_FLAT, _FLAT_BELOW = 0.9, 48  # in smaller cells the ground under a band would be only noise, and slow to pack
_NONE = ShadedCell()


def shade_reach(sheet: Image.Image, layout: Layout, reach: Shading, room: Room, *, over_art: bool) -> None:
    opacity, shape = _OVER_ART if over_art else palette.WASH, (layout.grid, layout.cell_width, layout.cell)
    flat = layout.cell < _FLAT_BELOW and not over_art
    for band, (_, cells) in enumerate(reach.farther):
        sheer = _FLAT if flat else opacity if over_art else opacity * _BANDS[band]
        pale = wash(*shape, _PALE[band], sheer)
        for cell in sorted(filter(layout.frame.holds, cells)):
            stamp(sheet, pale, layout.at(cell))
    washes = {colour: wash(*shape, colour, opacity) for colour in {colour_of(reach, c) for c in _shown(layout, reach)}}
    for cell in _shown(layout, reach):
        centre = layout.at(cell)
        stamp(sheet, washes[colour_of(reach, cell)], centre)
        room.take(around(centre, layout.pitch, layout.cell), SOLID if cell in reach.tails else MARKED)


def outline_reach(sheet: Image.Image, layout: Layout, reach: Shading) -> None:
    """A heavy line round the safe cells, a thin one round the next band, and a dotted one round the last."""
    within, lines = {*reach.safe, *reach.risky}, []
    for band, (_, cells) in enumerate(reach.farther):
        within |= cells
        lines.append((list(sides(layout, within)), _band_rim(weight(layout), band)))
    for each in (*reversed(lines), (sides(layout, reach.safe), Rim(palette.NAME_INK, weight(layout) + 1))):
        draw_rim(sheet, layout, *each)


def _band_rim(heavy: float, band: int) -> Rim:
    return Rim(palette.SAFE_INK, max(2, round(heavy * 0.6)), dashes=2 * band)


@sprite
def reach_sign(size: int, band: int | None) -> Image.Image:
    """For the legend: the safe cells, or a band."""
    rim = Rim(palette.SAFE_INK, size / 8) if band is None else _band_rim(size / 8, band)
    image, near, far = Image.new("RGBA", (size, size), WHITE), size / 8, size * 7 / 8
    image.paste((*(palette.SAFE if band is None else _PALE[band]), 255), (2, 2, size - 2, size - 2))
    square = [(near, near), (far, near), (far, far), (near, far), (near, near)]
    stroke(image, square, rim.colour, rim.width, size / 8 * bool(rim.dashes))
    return image


def colour_of(reach: Shading, cell: Cell) -> Colour:
    if cell in reach.tails or cell in reach.vantage:
        return palette.ASTERN
    return palette.SAFE if cell in reach.safe else palette.PROVOKING if cell in reach.provoking else palette.RISKY


def arrows_of(reach: Shading, cell: Cell, size: int) -> Image.Image:
    return _arrows(
        size, reach.safe.get(cell, _NONE).facings, reach.risky.get(cell, _NONE).facings, reach.tails.get(cell)
    )


def _shown(layout: Layout, reach: Shading) -> list[Cell]:
    return sorted(filter(layout.frame.holds, {*reach.safe, *reach.risky}))


def mark_reach(sheet: Image.Image, layout: Layout, reach: Shading) -> None:
    """Facings, and the cells that matter most. They go over any threats."""
    for cell in _shown(layout, reach) if layout.cell >= ARROWS_FROM else ():
        if reach.safe.get(cell, _NONE).facings or reach.risky.get(cell, _NONE).facings or cell in reach.tails:
            stamp(sheet, arrows_of(reach, cell, layout.cell), layout.at(cell))
    for cell in (cell for cell in _shown(layout, reach) if cell in reach.tails or cell in reach.vantage):
        x, y = layout.at(cell)
        corners = [(x + a, y + b) for a, b in outline(layout.grid, layout.cell_width, layout.cell)]
        stroke(
            sheet,
            [*corners, corners[0]],
            palette.TAIL,
            max(layout.px(3), layout.cell // 16) if cell in reach.tails else 2,
        )


def spot_labels(layout: Layout, reach: Shading, counter: int) -> Iterator[Label]:
    """The moves to each position in zones."""
    for spot in (
        spot for spot in reach.spots if (spot.moves or spot in reach.vantage) and layout.frame.holds(spot.point)
    ):
        ink, paint = (WHITE, palette.TAIL) if spot in reach.vantage else (palette.SAFE_INK, palette.SAFE)
        ink, paint = (palette.RISKY_INK, palette.RISKY) if spot.risky else (ink, paint)
        image = pill(f"{spot.moves}{'!' * spot.risky}", max(layout.legible, round(counter * 0.36)), ink, paint, ink)
        yield Label(image, [layout.at(spot.point)], layout.at(spot.point))


@sprite
def wash(grid: Grid, width: float, height: int, colour: Colour, opacity: float = 1) -> Image.Image:
    """A risky cell has a broken border, and a provoking one a dark corner."""
    pen = Pen(width + 2, height + 2)
    gap = 1 if height < 22 else 2
    corners = outline(grid, width - gap * width / height, height - gap)
    pen.polygon(corners, faded(colour, opacity))
    if colour == palette.PROVOKING:
        tip = min(corners, key=lambda corner: corner[1] - corner[0])
        at = corners.index(tip)
        sides = (between(tip, corners[(at + way) % len(corners)], 0.4) for way in (-1, 1))
        pen.polygon([tip, *sides], palette.DANGER)
    if colour == palette.RISKY:
        for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
            for share in (0.12, 0.62):
                dash = [between(start, end, share), between(start, end, share + 0.26)]
                pen.line(dash, mix(palette.RISKY, palette.RISKY_INK, 0.55), max(1, height / 40))
    return pen.done()


@sprite
def _arrows(size: int, safe: tuple[int, ...], risky: tuple[int, ...], tail: int | None) -> Image.Image:
    """An arrowhead at the cell's rim for each facing: solid if it is safe, hollow if it is only risky."""
    pen, length = Pen(size * 1.3), max(8.5, size * 0.17)
    for angle in sorted({*safe, *risky, *([] if tail is None else [tail])}):
        out = size * (0.1 if angle % 90 == 45 else 0)  # a square's corners are farther off
        if angle == VERTICAL:
            pen.disc((0, -size * 0.37), size * 0.07, palette.SAFE_INK if angle in safe else palette.RISKY_INK)
        elif angle == tail:
            pen.polygon(barb(angle, size * 0.25 + out, size * 0.53 + out, size * 0.4), palette.TAIL, WHITE, 1)
        elif angle in safe:
            pen.polygon(barb(angle, size * 0.44 + out - length, size * 0.44 + out, length * 1.4), palette.SAFE_INK)
        else:
            head = barb(angle, size * 0.44 + out - length * 0.85, size * 0.42 + out, length * 0.95)
            pen.polygon(head, WHITE, palette.RISKY_INK, max(1, size / 48))
    return pen.done()
