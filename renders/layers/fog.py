"""Fog: what is unexplored is dark, and what is only remembered is dimmed, with mist. A GM sees through both."""

from collections.abc import Iterator
from functools import partial
from heapq import nsmallest
from math import ceil, dist

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout, outline
from renders.drawing.pen import XY, Pen, pill, stamp
from renders.drawing.room import FAINT, Label
from renders.scene import Colour, Expanse, Frame, Haze
from rules.field import Cell

DARK = palette.INK

_VEIL = (22, 34, 78)  # as at night, and bluer than any stone
_DIM = 112  # of 255
_DIM_FOR_GM = 50
_STRIPES = (72, 118)
_STRIPE = 9  # pixels
_WISP, _WISP_OVER_ART = (150, 166, 214), palette.MUTED
_MIST = (132, 76)  # the pixels in which its pattern repeats, which is out of step with any cells
_PLACES_TRIED = 16


def darken(sheet: Image.Image, layout: Layout, explored: Expanse) -> None:
    mask = _outside(layout, explored, 255)
    if box := mask.getbbox():
        left, top = layout.inner[0] + box[0], layout.inner[1] + box[1]
        sheet.paste(DARK, (left, top, left + box[2] - box[0], top + box[3] - box[1]), mask.crop(box))


def dim(sheet: Image.Image, layout: Layout, haze: Haze, *, for_gm: bool, over_art: bool) -> None:
    """A player's dark is there already. A GM has stripes in its place."""
    shade = _outside(layout, haze.visible, _DIM_FOR_GM if for_gm else _DIM)
    dark = _outside(layout, haze.explored, 255)
    if for_gm:
        shade.paste(_stripes(shade.size), mask=dark)
    mask = shade if for_gm else ImageChops.subtract(shade, dark)
    if box := mask.getbbox():
        _veil(sheet, layout.inner[:2], mask, box, _WISP_OVER_ART if over_art else _WISP)


def _veil(
    sheet: Image.Image, corner: tuple[int, int], mask: Image.Image, box: tuple[int, int, int, int], wisp: Colour
) -> None:
    """Through the part of the mask that is in the box, a strip of mist at a time."""
    left, top, right, bottom = box
    strip = _mist(mask.width, wisp).crop((left, 0, right, _MIST[1]))
    for y in range(top - top % _MIST[1], bottom, _MIST[1]):
        sheet.paste(strip, (corner[0] + left, corner[1] + y), mask.crop((left, y, right, y + _MIST[1])))


@sprite
def _mist(width: int, wisp: Colour) -> Image.Image:
    """Dark, with small pale clouds. Dimming alone would not show on dark art."""
    (across, down), strip, pen = _MIST, Image.new("RGB", (width, _MIST[1]), _VEIL), Pen(48, 28)
    pen.box(44, 12, 6, wisp, (0, 6))
    for centre, radius in ((-7, 0), 8), ((5, -2), 10):
        pen.disc(centre, radius, wisp)
    cloud = pen.done()
    for left in range(0, width, across):
        for x, y in ((left + 24, down // 4), (left + 24 + across // 2, down * 3 // 4)):
            stamp(strip, cloud, (x, y))
    return strip


def remembered(haze: Haze, frame: Frame) -> set[Cell]:
    """The cells of the frame that have been seen and are out of sight."""
    dimmed = np.argwhere(cells_of(haze.explored, frame) & ~cells_of(haze.visible, frame))
    return {(x + frame.left, y + frame.top) for y, x in dimmed.tolist()}


def memory_labels(layout: Layout, haze: Haze) -> Iterator[Label]:
    """Words on what is only remembered, where they cover no name and no token."""
    image = pill("out of sight", layout.legible, palette.WHITE, _VEIL, _WISP)
    span = ceil(image.width / layout.pitch / 2 - 0.5)
    cells = remembered(haze, layout.frame)
    roomy = [(x, y) for x, y in sorted(cells) if (x - span, y) in cells and (x + span, y) in cells]
    if roomy:
        middle = np.mean(roomy, axis=0).tolist()
        places = [layout.at((x, y + 0.15)) for x, y in nsmallest(_PLACES_TRIED, roomy, partial(dist, middle))]
        yield Label(image, places, most=FAINT)


def _outside(layout: Layout, expanse: Expanse, level: int) -> Image.Image:
    """A mask of the layout's cells, clear within the expanse."""
    left, top, right, bottom = layout.inner
    size = (right - left, bottom - top)
    if layout.grid == "square" and not expanse.outlines:
        cells = np.where(cells_of(expanse, layout.frame), 0, level).astype(np.uint8)
        return Image.fromarray(cells.repeat(layout.cell, axis=1).repeat(layout.cell, axis=0))
    mask = Image.new("L", size, level)
    draw = ImageDraw.Draw(mask)
    for points in polygons(layout, expanse, layout.frame):
        draw.polygon([(x - left, y - top) for x, y in points], 0)
    return mask


def cells_of(expanse: Expanse, frame: Frame) -> np.ndarray:
    """Whether each cell of the frame is in the expanse, as [row, column]."""
    part = np.zeros((frame.rows, frame.columns), bool)
    row, length = (1 << expanse.width) - 1, expanse.width // 8 + 1
    rows = (expanse.cells >> y * expanse.width & row for y in range(frame.top, frame.bottom + 1))
    data = np.frombuffer(b"".join(each.to_bytes(length, "little") for each in rows), np.uint8)
    bits = np.unpackbits(data.reshape(frame.rows, length), axis=1, bitorder="little")[:, frame.left : frame.right + 1]
    part[:, : bits.shape[1]] = bits
    return part


def polygons(layout: Layout, expanse: Expanse, frame: Frame) -> Iterator[list[XY]]:
    """On the sheet: its zones, and those of its cells that are in this frame."""
    corners = outline(layout.grid, layout.cell_width, layout.cell)
    for row, column in np.argwhere(cells_of(expanse, frame)).tolist():
        x, y = layout.at((frame.left + column, frame.top + row))
        yield [(x + across, y + down) for across, down in corners]
    yield from ([*map(layout.at, points)] for points in expanse.outlines)


def _stripes(size: tuple[int, int]) -> Image.Image:
    line = np.array(_STRIPES, np.uint8)[np.arange(size[0] + size[1]) // _STRIPE % 2]
    return Image.fromarray(np.lib.stride_tricks.sliding_window_view(line, size[0])[: size[1]].copy())


@sprite
def fog_sign(size: int, paper: Colour, *, explored: bool, for_gm: bool) -> Image.Image:
    level = (_DIM_FOR_GM if for_gm else _DIM) if explored else 255
    inside = Image.new("RGBA", (size - 6, size - 6), paper)
    mask = _stripes(inside.size) if for_gm and not explored else Image.new("L", inside.size, level)
    inside.paste(
        _mist(48, _WISP).resize(inside.size, box=(0, 0, 48, 40)) if level < 255 or for_gm else (*DARK, 255), mask=mask
    )
    pen = Pen(size)
    pen.box(size - 2, size - 2, 3, palette.MUTED)
    sign = pen.done()
    sign.paste(inside, ((sign.width - inside.width) // 2,) * 2)
    return sign
