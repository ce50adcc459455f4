"""The bare ground, as a sheet that repeats. Each surface is painted once, in tones from dark to light."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from renders.drawing.cache import original, texture
from renders.drawing.layout import HEX_PITCH, outline
from renders.drawing.palette import SLATE, faded, mix
from renders.drawing.pen import XY, Pen, toward
from renders.textures.cells import DETAILED, within
from renders.textures.noise import Chance, Values, chance_of, noise
from renders.textures.surfaces import LANDS, TONES
from rules.field import Grid, Surface

_PERIOD = (14, 10)  # cells
_TENS = (20, 20)
_CELL = 72  # pixels, as painted
_SIZE = (_PERIOD[0] * _CELL, _PERIOD[1] * _CELL)
_LINED = 12  # pixels to a cell, below which it has no border
_LINES = 4  # strengths of a cell's border


@texture
@original
def paving(surface: Surface, grid: Grid, pitch: int, cell: int, *, ruled: bool) -> Image.Image:
    """From the centre of A1. Very small cells are only chequered: a texture would be noise, and fill the file."""
    land, size, fine = LANDS[surface], (_PERIOD[0] * pitch, _PERIOD[1] * cell), cell >= DETAILED
    inside, light, column, row = _cells(grid, pitch, cell, _PERIOD if fine else _TENS)
    if fine:
        tones = np.asarray(_painted(surface).resize(size, Image.Resampling.HAMMING), np.float32) / 255
    else:
        tones = 0.5 + (column // 10 + row // 10) % 2 * ruled / 16
    if surface == "dungeon" and ruled and fine:  # each cell is a flagstone
        tones += chance_of("flagstones").uniform(-0.11, 0.11, _PERIOD)[column, row]
        tones += np.where(inside < 0.075, 0.2 * light, 0)
    strength = (ruled and cell >= _LINED) * (0.3 if not fine else 1 if surface == "dungeon" else 0.7)
    lines = np.rint(np.clip(1.4 - inside * cell, 0, 1) * strength * (_LINES - 1)).astype(np.uint8)
    shown = np.rint(np.clip(tones, 0, 1) * (TONES - 1)).astype(np.uint8)
    sheet = Image.fromarray(shown + lines * TONES)
    colours = (mix(tone, land.line, 0.13 * line) for line in range(_LINES) for tone in land.tones)
    sheet.putpalette([part for colour in colours for part in colour])
    return sheet.convert("RGB")


def _cells(grid: Grid, pitch: int, cell: int, period: tuple[int, int]) -> tuple[Values, Values, np.ndarray, np.ndarray]:
    """For each pixel: how far inside its cell it is, how the nearest side faces the light, and which cell that is."""
    across, sag = (HEX_PITCH, 0.5) if grid == "hex" else (1, 0)
    x, y = np.meshgrid((np.arange(2 * pitch) + 0.5) / pitch * across, (np.arange(cell) + 0.5) / cell)
    near = np.array(list(product(range(3), range(-1, 2))))
    offsets = np.array([(x - column * across, y - row - sag * (column % 2)) for column, row in near], np.float32)
    depths = np.array([within(grid, *each) for each in offsets])
    inside, times = depths.max(axis=0), (period[1], period[0] // 2)
    light = np.sign(np.round(sum(np.gradient(inside)) * cell, 1))
    column, row = (np.tile(near[depths.argmax(axis=0), axis], times) for axis in (0, 1))
    column += np.arange(column.shape[1]) // (2 * pitch) * 2
    row += np.arange(row.shape[0])[:, None] // cell
    return np.tile(inside, times), np.tile(light, times), column % period[0], row % period[1]


@original
def _painted(surface: Surface) -> Image.Image:
    tones = 0.5 + _PAINTERS[surface](chance_of(surface))
    return Image.fromarray((255 * np.clip(tones, 0, 1)).astype(np.uint8))


def _bumps(chance: Chance, *scales: tuple[float, float]) -> Values:
    """Each scale is the width of its bumps in cells, and their strength."""
    counts = ((round(_PERIOD[0] / width), round(_PERIOD[1] / width), strength) for width, strength in scales)
    return noise(chance, _SIZE, *counts)


def _spots(chance: Chance, count: int) -> Iterator[XY]:
    return ((x, y) for x, y in (chance.rand(count, 2) * _SIZE).tolist())


def _strokes(lines: Sequence[Sequence[XY]], width: int) -> Values:
    """1 on the lines, which wrap round the sheet's edges."""
    sheet = Image.new("L", (_SIZE[0] + 2 * _CELL, _SIZE[1] + 2 * _CELL))
    draw = ImageDraw.Draw(sheet)
    for line, across, down in product(lines, (-1, 0, 1), (-1, 0, 1)):
        draw.line([(x + across * _SIZE[0], y + down * _SIZE[1]) for x, y in line], 1, width, "curve")
    return np.asarray(sheet.crop((0, 0, *_SIZE)), np.float32)


def _cracks(chance: Chance, count: int, pieces: int) -> Values:
    lines = []
    for start in _spots(chance, count):
        line, angle = [start], chance.uniform(0, 360)
        for _ in range(chance.randint(2, pieces)):
            line.append(toward(angle + chance.uniform(-50, 50), chance.uniform(6, 14), line[-1]))
        lines += [line, [line[1], toward(angle + 70, 10, line[1])]]
    return _strokes(lines, 2)


def _tufts(chance: Chance, count: int) -> Values:
    blades = [
        [(x + lean / 9, y), toward(lean + chance.uniform(-9, 9), chance.uniform(7, 13), (x + lean / 9, y))]
        for x, y in _spots(chance, count)
        for lean in (-32, 0, 32)
    ]
    return _strokes(blades, 2)


def _specks(chance: Chance, count: int) -> Values:
    return _strokes([[(x, y), (x + chance.uniform(2, 5), y)] for x, y in _spots(chance, count)], 3)


def _terraced(values: Values, step: float) -> Values:
    """In flat washes with soft edges, as a brush would lay them."""
    steps = values / step
    flat: Values = (np.floor(steps) + np.clip((steps % 1 - 0.5) * 7 + 0.5, 0, 1)) * step
    return flat


def _sky(chance: Chance) -> Values:
    """A patchwork of fields far below, blue with haze, and fair-weather cloud between."""
    down, across = np.indices(_SIZE[::-1], np.float32)
    across, down = across / _SIZE[0] + _bumps(chance, (2, 0.012)), down / _SIZE[1] + _bumps(chance, (2, 0.016))
    strips = np.floor(7 * across + 21 * down).astype(int) % 7
    plots = np.floor(20 * across - 5 * down + chance.rand(7)[strips]).astype(int) % 5
    fields = 0.3 + chance.uniform(-0.13, 0.13, (7, 5))[strips, plots]
    land = fields * np.clip(_bumps(chance, (4.5, 1), (1.8, 0.3)) * 1.3 + 0.7, 0, 1)
    puffs = Image.new("L", _SIZE)
    for x, y in ((0.14, 0.2), (0.56, 0.1), (0.86, 0.42), (0.38, 0.6), (0.1, 0.86), (0.7, 0.84)):
        width = chance.uniform(0.7, 1.25) * _CELL
        for along in chance.uniform(-1, 1, 16):
            radius = (1.15 - abs(along)) * width * chance.uniform(0.2, 0.42)
            centre = (x * _SIZE[0] + along * width, y * _SIZE[1] - radius * chance.uniform(0, 0.9))
            ImageDraw.Draw(puffs).circle(centre, radius, 255)
    cloud = np.asarray(puffs.filter(ImageFilter.BoxBlur(2)), np.float32) / 255
    veil = _terraced(np.clip(noise(chance, _SIZE, (2, 6, 0.8), (6, 16, 0.35), (18, 40, 0.12)), 0, 0.67), 1 / 3)
    below = 0.3 * veil - land * (1 - veil)
    return np.asarray(below + cloud * (0.26 + 0.16 * np.roll(cloud, (-12, -5), (0, 1)) - below))


def _grass(chance: Chance) -> Values:
    meadow = _terraced(_bumps(chance, (3.5, 0.17), (1.2, 0.09), (0.35, 0.05), (0.12, 0.025)), 1 / 8)
    return meadow - 0.3 * _tufts(chance, 110) + 0.26 * _tufts(chance, 60) + 0.4 * _specks(chance, 50)


def _dungeon(chance: Chance) -> Values:
    wear = _terraced(_bumps(chance, (3, 0.07), (0.6, 0.05), (0.2, 0.035)), 1 / 16)
    return wear - 0.42 * _cracks(chance, 26, 6) - 0.2 * _specks(chance, 160)


def _road(chance: Chance) -> Values:
    """Worn asphalt, with what is left of its white lines, drifts of dust, oil and the marks of tyres."""
    wear = _terraced(_bumps(chance, (3.5, 0.09), (1, 0.05), (0.25, 0.03)), 1 / 16) - 0.04
    dust = _terraced(np.clip(_bumps(chance, (4.5, 0.4), (1.2, 0.16), (0.25, 0.1)) - 0.1, 0, 0.25), 1 / 8)
    oil = _bumps(chance, (1, 1), (0.2, 0.25)) > 0.98
    skids = []
    for centre in _spots(chance, 6):
        radius, start = chance.uniform(2.5, 5) * _CELL, chance.randint(360)
        skids += [[toward(start + turn, radius + gap, centre) for turn in range(0, 60, 4)] for gap in (0, 30)]
    lanes = [[((x + 0.5 + along) * _CELL, y * _CELL) for along in (0, 1)] for x in range(0, 14, 2) for y in (2, 8)]
    worn = _bumps(chance, (0.7, 1), (0.1, 0.6)) > -0.7
    tones = wear + dust - 0.2 * (oil + _strokes(skids, 8) * worn) - 0.4 * _cracks(chance, 18, 9)
    return np.where(_strokes(lanes, 11) * worn, 0.5, tones + 0.16 * (_specks(chance, 120) - _specks(chance, 120)))


def _drifts(chance: Chance, count: int) -> Values:
    """Ridges that the wind has left: each rises slowly, and falls at once."""
    down, across = np.indices(_SIZE[::-1], np.float32)
    phase = (count * down / _SIZE[1] + 2 * across / _SIZE[0] + _bumps(chance, (3, 0.7), (1.1, 0.14))) % 1
    ridges: Values = (np.minimum(phase / 0.94, (1 - phase) / 0.06) - 0.5) * np.clip(
        _bumps(chance, (3, 0.7)) + 0.6, 0, 1
    )
    return ridges


def _desert(chance: Chance) -> Values:
    dunes = 0.42 * _drifts(chance, 5) + _bumps(chance, (3.5, 0.1))
    return dunes - 0.34 * _specks(chance, 110) - 0.45 * _tufts(chance, 12)


def _snow(chance: Chance) -> Values:
    return 0.08 + 0.4 * _drifts(chance, 4) + _bumps(chance, (2.5, 0.14), (0.6, 0.04)) - 0.6 * _tufts(chance, 10)


def _parchment(chance: Chance) -> Values:
    stains = _bumps(chance, (4, 0.13), (1.4, 0.08), (0.4, 0.045), (0.14, 0.02))
    return stains - 0.14 * _cracks(chance, 30, 4) - 0.16 * _specks(chance, 50)


_PAINTERS: Mapping[Surface, Callable[[Chance], Values]] = {
    "sky": _sky,
    "grass": _grass,
    "dungeon": _dungeon,
    "road": _road,
    "desert": _desert,
    "snow": _snow,
    "parchment": _parchment,
}


@texture
@original
def lattice(grid: Grid, pitch: int, cell: int) -> Image.Image:
    """The borders alone, to lay over art. A light line beside the dark one shows on dark art."""
    inside, light, _, _ = _cells(grid, pitch, cell, _PERIOD)
    opacity = np.clip(1.5 - inside * cell, 0, 1) * np.where(light > 0, 40, 80)
    return Image.fromarray(np.dstack([255 * (light > 0), opacity]).astype(np.uint8)).convert("RGBA")


@texture
def off_board(pitch: int, cell: int) -> Image.Image:
    """The shade on a hex that is no part of the picture."""
    pen = Pen(pitch * 4 / 3 + 2, cell + 2)
    pen.polygon(outline("hex", pitch * 4 / 3 - 0.5, cell - 0.5), faded(SLATE, 0.55))
    return pen.done()
