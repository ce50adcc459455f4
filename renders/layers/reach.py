"""Where a unit can end its move, and where its enemies can. Each layer has a pattern as well as a colour."""

from collections.abc import Iterator

from PIL import Image, ImageChops

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, neighbours, outline
from renders.drawing.palette import INK, WHITE, faded, mix
from renders.drawing.pen import Pen, around, barb, between, dot, pill, stamp, stroke
from renders.drawing.room import MARKED, SOLID, Label, Room
from renders.scene import VERTICAL, Colour, ShadedCell, Shading, Threats
from rules.field import Cell, Grid
from rules.geometry.cells import cell_name

ARROWS_FROM = 26  # pixels to a cell
ALTITUDES_FROM = 38
_NAMES_FROM = 64
_BANDS = (0.9, 0.5)  # of a cell's width
_NONE = ShadedCell()


def shade_reach(sheet: Image.Image, layout: Layout, reach: Shading, room: Room, *, over_art: bool) -> None:
    opacity = 0.8 if over_art else palette.WASH
    for band, (_, cells) in enumerate(reach.farther):
        pale = band_wash(layout.grid, layout.cell_width, layout.cell, band, opacity)
        for cell in sorted(filter(layout.frame.holds, cells)):
            stamp(sheet, pale, layout.at(cell))
    for cell in _shown(layout, reach):
        centre, colour = layout.at(cell), colour_of(reach, cell)
        stamp(sheet, wash(layout.grid, layout.cell_width, layout.cell, colour, opacity), centre)
        room.take(around(centre, layout.pitch, layout.cell), SOLID if cell in reach.tails else MARKED)


def colour_of(reach: Shading, cell: Cell) -> Colour:
    if cell in reach.tails or cell in reach.vantage:
        return palette.ASTERN
    return palette.SAFE if cell in reach.safe else palette.PROVOKING if cell in reach.provoking else palette.RISKY


def band_wash(grid: Grid, width: float, height: int, band: int, opacity: float = 1) -> Image.Image:
    """The bands are paler than the plain move, and each fills less of its cells than the last."""
    return wash(grid, width * _BANDS[band], round(height * _BANDS[band]), palette.FARTHER, opacity)


def arrows_of(reach: Shading, cell: Cell, size: int) -> Image.Image:
    return _arrows(
        size, reach.safe.get(cell, _NONE).facings, reach.risky.get(cell, _NONE).facings, reach.tails.get(cell)
    )


def _shown(layout: Layout, reach: Shading) -> list[Cell]:
    return sorted(filter(layout.frame.holds, {*reach.safe, *reach.risky}))


def mark_reach(sheet: Image.Image, layout: Layout, reach: Shading) -> None:
    """Facings and altitudes, which go over any threats."""
    for cell in _shown(layout, reach) if layout.cell >= ARROWS_FROM else ():
        if reach.safe.get(cell, _NONE).facings or reach.risky.get(cell, _NONE).facings or cell in reach.tails:
            stamp(sheet, arrows_of(reach, cell, layout.cell), layout.at(cell))
        if layout.cell >= ALTITUDES_FROM and cell not in reach.covered:
            _letter(sheet, layout, cell, reach.safe.get(cell), reach.risky.get(cell))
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
        image = pill(f"{spot.moves}{'!' * spot.risky}", max(14, round(counter * 0.36)), ink, paint, ink)
        yield Label(image, [layout.at(spot.point)], layout.at(spot.point))


def _letter(sheet: Image.Image, layout: Layout, cell: Cell, safe: ShadedCell | None, risky: ShadedCell | None) -> None:
    """Its altitudes, the risky ones below the safe; and its name, where there is room."""
    lines = [
        (line, ink)
        for endings, ink in ((safe, INK), (risky, palette.RISKY_INK))
        for line in (endings or _NONE).altitudes.splitlines()
    ]
    named = not lines or (layout.cell >= _NAMES_FROM and len(lines) < 2)
    size = min(22, round(layout.cell * (0.36 if layout.cell < 50 else 0.3) * 0.82 ** max(0, len(lines) - 1)))
    flanked = {*(safe or _NONE).facings, *(risky or _NONE).facings} - {0, 180, VERTICAL}
    width = round(layout.cell * (0.58 if flanked else 0.8))
    images = [lettering.shrunk(words, size, ink, width) for words, ink in lines]
    if named:
        name = cell_name(cell)
        ink = palette.SAFE_INK if safe else palette.RISKY_INK
        images.insert(0, lettering.shrunk(name, round(size * (0.68 if lines else 0.95)), ink, width))
    x, y = layout.at(cell)
    y -= sum(image.height for image in images) * 0.32
    for image in images:
        stamp(sheet, image, (x, y + image.height * 0.32))
        y += image.height * 0.64


@sprite
def wash(grid: Grid, width: float, height: int, colour: Colour, opacity: float = 1) -> Image.Image:
    """A risky cell has a broken border, and a provoking one a dark corner."""
    pen = Pen(width + 2, height + 2)
    gap = 1 if height < 22 else 2.5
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


def shade_threats(sheet: Image.Image, layout: Layout, threats: Threats) -> None:
    """Under the reach, whose green a red tint would turn to mud. It lets the stripes show on dark art."""
    for cell in sorted(filter(layout.frame.holds, threats.cells)):
        stamp(sheet, wash(layout.grid, layout.cell_width, layout.cell, palette.THREATENED, 0.5), layout.at(cell))


def draw_threats(sheet: Image.Image, layout: Layout, threats: Threats, room: Room, counter: int) -> None:
    for cell, enemies in sorted(threats.cells.items()):
        if layout.frame.holds(cell):
            centre = layout.at(cell)
            stamp(sheet, hatch(layout.grid, layout.cell_width, layout.cell, crossed=enemies > 1), centre)
            room.take(around(centre, layout.pitch, layout.cell), 1)
    for point, enemies in sorted(threats.spots.items()):
        ring = dot(counter * 0.3, faded(palette.DANGER, 0.25), palette.DANGER, 2 if enemies == 1 else 5)
        stamp(sheet, ring, layout.at(point))
        room.take(around(layout.at(point), *ring.size), MARKED)
    _outline_threats(sheet, layout, threats)


def _outline_threats(sheet: Image.Image, layout: Layout, threats: Threats) -> None:
    corners = outline(layout.grid, layout.cell_width, layout.cell)
    for cell in sorted(filter(layout.frame.holds, threats.cells)):
        x, y = layout.at(cell)
        for index, beyond in enumerate(neighbours(layout.grid, cell)):
            if beyond not in threats.cells:
                side = [(x + a, y + b) for a, b in (corners[index], corners[(index + 1) % len(corners)])]
                stroke(sheet, side, palette.DANGER, max(layout.px(3), layout.cell // 14))


@sprite
def hatch(grid: Grid, width: float, height: int, *, crossed: bool) -> Image.Image:
    """Stripes for one enemy, a net for more."""
    stripes, cell = Pen(width + 2, height + 2), Pen(width + 2, height + 2)
    step = height / (2 if height >= 30 else 1)
    for lean in (1, -1) if crossed else (1,):
        for index in range(-5, 6):
            line = [(index * step - height, lean * height), (index * step + height, -lean * height)]
            stripes.line(line, faded(palette.DANGER, 0.5), max(1.5, height / 22))
    cell.polygon(outline(grid, width, height), WHITE)
    return ImageChops.multiply(stripes.done(), cell.done())
