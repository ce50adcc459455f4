"""Where a unit can end its move: tiles that the ground shows through, within a solid line. Longer moves are paler."""

from functools import partial

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import HEX_PITCH, Layout, outline
from renders.drawing.palette import WHITE, faded, mix
from renders.drawing.pen import XY, Pen, barb, between, stamp, stroke
from renders.drawing.rims import Rim, draw_rim, sides, weight
from renders.drawing.room import MARKED, SOLID, Room
from renders.drawing.tiling import stamp_cells, take_cells
from renders.scene import VERTICAL, Colour, ShadedCell, Shading
from rules.field import Cell, Grid

ARROWS_FROM = 26  # pixels to a cell
ALTITUDES_FROM = 38
_PALE = (palette.FARTHER, mix(palette.FARTHER, palette.PAPER, 0.6))
_RIMMED_FROM = 2.4  # lines of lettering to a cell: in a smaller one a rim would crowd the name
_RIMLESS = 0.52  # how opaque a tile is without one, or if it is pale
_NONE = ShadedCell()


def shade_reach(sheet: Image.Image, layout: Layout, reach: Shading, room: Room) -> None:
    rimmed, near = layout.cell >= _RIMMED_FROM * layout.legible, {*reach.safe, *reach.risky}
    tinted = partial(_tile, layout.grid, layout.cell_width, layout.cell, rimmed=rimmed)
    for band, (_, cells) in enumerate(reach.farther):
        stamp_cells(sheet, layout, tinted(_PALE[band]), cells)
    alike: dict[Colour, list[Cell]] = {}
    for cell in sorted(near):
        alike.setdefault(colour_of(reach, cell), []).append(cell)
    for colour, members in alike.items():
        scarce = colour == palette.SAFE and len(members) < len(reach.provoking)
        stamp_cells(sheet, layout, tinted(colour, solid=scarce), members)
    if not layout.is_tiny:
        take_cells(room, layout, near.union(*(cells for _, cells in reach.farther)), MARKED)
    take_cells(room, layout, reach.tails, SOLID)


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
def reach_sign(size: int, paper: Colour, band: int | None) -> Image.Image:
    """For the legend: the safe cells, or a band."""
    if band is None:
        return tile_sign(size, paper, palette.SAFE)
    image, rim, near, far = tile_sign(size, paper, _PALE[band]).copy(), _band_rim(size / 8, band), 4, size - 2
    square = [(near, near), (far, near), (far, far), (near, far), (near, near)]
    stroke(image, square, rim.colour, rim.width, size / 8 * bool(rim.dashes))
    return image


def colour_of(reach: Shading, cell: Cell) -> Colour:
    if cell in reach.tails or cell in reach.vantage:
        return palette.ASTERN
    return palette.SAFE if cell in reach.safe else palette.PROVOKING if cell in reach.provoking else palette.RISKY


def arrows_of(reach: Shading, cell: Cell, size: int) -> Image.Image:
    """Premultiplied, for an opaque sheet."""
    return _arrows(
        size, reach.safe.get(cell, _NONE).facings, reach.risky.get(cell, _NONE).facings, reach.tails.get(cell)
    )


def mark_reach(sheet: Image.Image, layout: Layout, reach: Shading) -> None:
    """Facings, and the cells that matter most. They go over any threats."""
    turned = {cell for layer in (reach.safe, reach.risky) for cell, each in layer.items() if each.facings}
    for cell in sorted(filter(layout.frame.holds, turned.union(reach.tails))) if layout.cell >= ARROWS_FROM else ():
        stamp(sheet, arrows_of(reach, cell, layout.cell), layout.at(cell))
    vantage = [cell for cell in reach.safe if cell in reach.vantage] if reach.vantage else []
    for cell in sorted(filter(layout.frame.holds, [*reach.tails, *vantage])):
        x, y = layout.at(cell)
        corners = [(x + a, y + b) for a, b in outline(layout.grid, layout.cell_width, layout.cell)]
        stroke(
            sheet,
            [*corners, corners[0]],
            palette.TAIL,
            max(layout.px(3), layout.cell // 16) if cell in reach.tails else 2,
        )


@sprite
def _tile(
    grid: Grid, width: float, height: int, colour: Colour, *, rimmed: bool = True, solid: bool = False
) -> Image.Image:
    """A pane of tinted glass, whose rim is light within and dark without, to show on any ground.

    A risky one has a broken rim, and a provoking one a red rim and corner. A `solid` one stands out from those.
    """
    pen, thin = Pen(width + 2, height + 2), max(1, height / 48)

    def inset(by: float) -> list[XY]:
        return outline(grid, width - 2 * by * width / height, height - 2 * by)

    if not rimmed:
        pen.polygon(corners := inset(0.5 if height < 22 else 1), faded(colour, 1 if solid else _RIMLESS))
    else:
        pen.polygon(corners := inset(1.5 * thin), mix(colour, palette.INK, 0.3 if colour in _PALE else 0.5))
        pen.polygon(inset(2.5 * thin), palette.PROVOKING_RIM if colour == palette.PROVOKING else colour)
        pen.polygon(inset(4 * thin), faded(colour, 1 if solid else _RIMLESS if colour in _PALE else palette.WASH))
    if colour == palette.PROVOKING:
        tip = min(corners, key=lambda corner: corner[1] - corner[0])
        at = corners.index(tip)
        sides = (between(tip, corners[(at + way) % len(corners)], 0.34) for way in (-1, 1))
        pen.polygon([tip, *sides], palette.DANGER)
    if colour == palette.RISKY:
        corners = inset(2.5 * thin)
        for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
            for share in (0.14, 0.64):
                pen.line([between(start, end, share), between(start, end, share + 0.22)], palette.RISKY_INK, 2.4 * thin)
    return pen.done()


@sprite
def tile_sign(size: int, paper: Colour, colour: Colour, grid: Grid = "square") -> Image.Image:
    """For the legend, as it looks on the ground."""
    width = size / HEX_PITCH if grid == "hex" else size
    pen = Pen(width + 2, size + 2)
    pen.polygon(outline(grid, width - 2, size - 2), paper)
    return Image.alpha_composite(pen.done(), _tile(grid, width, size, colour))


@sprite
def _arrows(size: int, safe: tuple[int, ...], risky: tuple[int, ...], tail: int | None) -> Image.Image:
    """An arrowhead at the cell's rim for each facing: solid if it is safe, hollow if it is only risky."""
    few = len({*safe, *risky}) <= 3
    pen, length, rim = Pen(size * 1.4), max(8.5, size * (0.27 if few else 0.17)), size * (0.53 if few else 0.44)
    for angle in sorted({*safe, *risky, *([] if tail is None else [tail])}):
        out = size * (0.1 if angle % 90 == 45 else 0)  # a square's corners are farther off
        if angle == VERTICAL:
            pen.disc((0, -size * 0.37), size * 0.07, palette.SAFE_INK if angle in safe else palette.RISKY_INK)
        elif angle == tail:
            pen.polygon(barb(angle, size * 0.25 + out, size * 0.53 + out, size * 0.4), palette.TAIL, WHITE, 1)
        elif angle in safe:
            head = barb(angle, rim + out - length, rim + out, length * 1.4)
            pen.polygon(head, palette.SAFE_INK, mix(palette.SAFE, WHITE, 0.6), 1.25)
        else:
            head = barb(angle, rim + out - length * 0.85, rim + out - size * 0.02, length * 0.95)
            pen.polygon(head, WHITE, palette.RISKY_INK, max(1, size / 48))
    return pen.done().convert("RGBa")
