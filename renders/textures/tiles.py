"""Each look of terrain, painted on a piece of the board. The light is in the north-west, and we look from the south."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np
from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import original, terrain_tile
from renders.drawing.palette import INK, WHITE, mix
from renders.scene import Colour
from renders.textures.cells import DETAILED, Cut, Tile
from renders.textures.noise import Values
from renders.textures.surfaces import LANDS, Land
from rules.field import Surface, TerrainLook

Material = TerrainLook | Literal["water", "deeps", "pit"]

TOPLESS = 3  # the level of a wall that goes all the way up. Those with a top are 0 to 2

_FACES = (0.13, 0.2, 0.27, 0.27)  # how much of a cell the side takes, by level
_SHADOWS = (0.12, 0.2, 0.28, 0.28)
_LIGHT = (-0.7, -0.7)


class Stuff(NamedTuple):
    """What a cell's terrain is drawn as. `level` is how high or deep it is."""

    material: Material
    level: int = 0


def colour_of(stuff: Stuff, surface: Surface) -> Colour:
    """Its main colour, seen from above."""
    land, topless = LANDS[surface], stuff.level == TOPLESS
    match stuff.material:
        case "rock":
            return mix(land.rock, INK, 0.3) if topless else mix(land.upland, WHITE, 0.12 * stuff.level)
        case "masonry":
            return palette.WALL if topless else mix(land.stone, WHITE, 0.1 * stuff.level)
        case "building":
            return palette.WALL if topless else mix(land.roof, WHITE, 0.06 * stuff.level)
        case "cloud":
            return palette.STORM if topless else palette.CLOUD
        case "rubble":
            return mix(land.colour, palette.MUD, 0.36)
        case "pit":
            return mix(palette.PIT, INK, 0.3 * stuff.level)
        case flat:
            return {"forest": palette.FOREST, "mud": palette.MUD}.get(flat, palette.WATER)


@terrain_tile
def tile(stuff: Stuff, surface: Surface, cut: Cut, opacity: float) -> Image.Image:
    """With no alpha if it is opaque, which is quicker to lay."""
    image = resized(_painted(stuff, surface, cut.as_painted()), cut.size, opacity)
    return image.convert("RGB") if image.getchannel("A").getextrema()[0] == 255 else image


def resized(painted: Image.Image, size: tuple[int, int], opacity: float) -> Image.Image:
    image = painted.resize(size, Image.Resampling.HAMMING).convert("RGBA")
    if opacity < 1:
        image.putalpha(image.getchannel("A").point(lambda alpha: alpha * opacity))
    return image


@original
def _painted(stuff: Stuff, surface: Surface, cut: Cut) -> Image.Image:
    land = LANDS[surface]
    paint, rough = _PAINTERS[stuff.material]
    piece = Tile(cut, 0 if land.built and stuff.material in ("water", "deeps", "pit") else rough)
    paint(piece, land, colour_of(stuff, surface), stuff.level)
    return piece.done()


def _mottle(tile: Tile, colour: Colour, cover: Values, bumps: int, least: float = 0.35) -> None:
    if tile.cut.cell >= DETAILED:
        tile.lay(colour, cover * np.clip((tile.grain(bumps) - least) * 9, 0, 1))


def _band(tile: Tile, depth: Values, first: float, last: float) -> Values:
    return tile.over(depth, first) - tile.over(depth, last)


def _water(tile: Tile, land: Land, colour: Colour, _: int) -> None:
    depth = tile.depth()
    wet, shallows = tile.over(depth, 0.02), mix(colour, palette.SHALLOWS, 0.5)
    tile.lay(mix(land.bank, INK, 0.3), tile.over(depth, -0.095) * (1 if land.built else 0.2))
    tile.lay(land.bank, tile.over(depth, -0.075))
    tile.lay(palette.SHALLOWS, wet)
    tile.lay(shallows, tile.over(depth, 0.13))
    tile.lay(colour, tile.over(depth, 0.24))
    if land.built:
        tile.lay(INK, 0.3 * (wet - tile.over(tile.along(-0.1, -0.12).min(axis=0), 0.02)))
    else:
        tile.lay(WHITE, 0.85 * _band(tile, depth, 0.02, 0.05))
    tile.lay(INK, 0.17 * wet * tile.borders())
    if tile.cut.cell >= DETAILED and tile.cut.variant % (3 if tile.cut.grid == "hex" else 1) == 0:
        x, y = tile.chance.uniform(0.3, 0.6), tile.y.max() * tile.chance.choice((0.2, 0.3, 0.72, 0.8))
        wave = np.abs(tile.y - y + 0.045 * np.abs(np.sin((tile.x - x) * 17)))
        ripple = tile.over(-wave, -0.02 * np.clip(2.5 - np.abs(tile.x - x) * 10, -1, 1))
        tile.lay(WHITE, 0.5 * ripple * tile.over(depth, 0.2))


def _deeps(tile: Tile, *_: object) -> None:
    """Over water, where it is deeper than the rest."""
    tile.lay(palette.DEEPS, 0.3 * tile.over(tile.depth(), 0.1))


def _pit(tile: Tile, land: Land, colour: Colour, level: int) -> None:
    """Its far side shows, fading into the dark."""
    depth, side = tile.depth(), mix(mix(land.rock, palette.MUD, 0.4), WHITE, 0.12)
    hole, drop = tile.over(depth, 0.01), 0.2 + 0.045 * level
    tile.lay(mix(land.colour, WHITE, 0.4), 0.8 * tile.over(depth, -0.05))
    tile.lay(side, hole)
    if land.built:
        _lay_courses(tile, hole, 8, 4, 0.4)
    else:
        tile.lay(INK, 0.25 * hole * (tile.grain(9, 2) > 0.2))
    for share, opacity in (0.5, 0.3), (0.78, 0.45), (1, 1):
        below = tile.over(tile.along(-0.4 * drop * share, -drop * share).min(axis=0), 0.02 + 0.06 * share)
        tile.lay(colour, below * opacity)
    _mottle(tile, side, 0.16 * below, 9, 0.7)
    tile.lay(INK, 0.8 * _band(tile, depth, -0.005, 0.025))
    tile.lay(WHITE, 0.1 * hole * tile.borders())


def _flat(tile: Tile, _: Land, colour: Colour, __: int) -> None:
    """The floor of a wood or of rubble."""
    depth = tile.depth()
    tile.lay(colour, 0.45 * tile.over(depth, -0.02))
    tile.lay(colour, inside := tile.over(depth, 0.06))
    _mottle(tile, INK, 0.12 * inside, 9)
    tile.lay(INK, 0.2 * inside * tile.borders())


def _raise(tile: Tile, level: int, side: Colour, top: Colour) -> tuple[Values, Values]:
    """A block with its shadow and its sides. Returns the depth within its top, and where its sides show."""
    depth, shadow, face = tile.depth(), _SHADOWS[level], _FACES[level]
    tile.lay(INK, 0.1 * tile.over(depth, -0.06))
    tile.lay(INK, 0.3 * np.clip(tile.along(-shadow, -0.8 * shadow).max(axis=0) * 16 + 0.5, 0, 1))
    summit = tile.along(0.3 * face, face).min(axis=0) - 0.02
    tile.lay(mix(side, INK, 0.7), tile.over(depth, -0.015))
    tile.lay(side, body := tile.over(depth, 0.015))
    sides = body * (1 - tile.over(summit))
    tile.lay(INK, 0.3 * sides * np.clip(tile.facing(1, 0), 0, 1))
    tile.lay(top, tile.over(summit))
    return summit, sides


def _rock(tile: Tile, land: Land, colour: Colour, level: int) -> None:
    summit, sides = _raise(tile, level, mix(land.rock, INK, 0.5 if level == TOPLESS else 0.12), colour)
    top, cracks = tile.over(summit), tile.grain(10, 2)
    tile.lay(INK, 0.3 * sides * np.clip(cracks * 8 - 1, 0, 1))
    tile.lay(WHITE, 0.16 * sides * np.clip(-cracks * 8 - 2, 0, 1))
    _mottle(tile, land.rock, 0.22 * top, 4, 0.4)
    _mottle(tile, land.rock, 0.5 * top, 12, 0.75)
    tile.lay(WHITE, (0.14 if level == TOPLESS else 0.4) * _band(tile, summit, 0, 0.045))
    tile.lay(INK, 0.2 * top * tile.borders())


def _courses(tile: Tile, rows: int, across: int) -> tuple[Values, Values]:
    """The joints between blocks laid in so many rows to a cell, and a tone from -1 to 1 for each block."""
    row, down = np.divmod(tile.y * rows, 1)
    column, along = np.divmod((np.arange(tile.size[0]) + 0.5) / tile.size[0] * across + row % 2 / 2, 1)
    joints = np.maximum(tile.over(-down / rows, -0.026), tile.over(-along / across, -0.026))
    tones = tile.chance.uniform(-1, 1, (rows, across + 1))
    tones[1::2, 0] = tones[1::2, -1] = 0  # these are shared with the next piece
    detail = np.float32(tile.cut.cell >= DETAILED)
    return joints * detail, tones[row.astype(int), column.astype(int)].astype(np.float32) * detail


def _lay_courses(tile: Tile, cover: Values, rows: int, across: int, mortar: float) -> None:
    joints, tones = _courses(tile, rows, across)
    tile.lay(WHITE, min(0.11, mortar / 3) * cover * (tones > 0.35))
    tile.lay(INK, cover * np.maximum(min(0.11, mortar / 3) * (tones < -0.35), mortar * joints))


def _masonry(tile: Tile, _: Land, colour: Colour, level: int) -> None:
    summit, sides = _raise(tile, level, mix(colour, INK, 0.45), colour)
    _lay_courses(tile, sides, 8, 4, 0.4)
    _lay_courses(tile, tile.over(summit), 4 if level == TOPLESS else 2, 2, 0.45 if level == TOPLESS else 0.2)
    tile.lay(mix(colour, WHITE, 0.3), _band(tile, summit, 0, 0.05))
    tile.lay(INK, 0.2 * tile.over(summit) * tile.borders() * (level != TOPLESS))


def _building(tile: Tile, _: Land, colour: Colour, level: int) -> None:
    """A tiled roof that slopes to its eaves, over a wall with windows."""
    summit, sides = _raise(tile, level, palette.PLASTER, colour)
    panes = np.abs(np.arange(tile.size[0]) / tile.size[0] * 3 % 1 - 0.5) < 0.2
    tile.lay(palette.WALL, sides * panes * tile.over(-summit, 0.05) * tile.over(tile.depth(0, 0.05), 0.015))
    roof, slope = tile.over(summit), _band(tile, summit, 0, 0.2)
    _lay_courses(tile, roof, 6, 4, 0.2)
    down, across = np.gradient(summit * tile.cut.cell)
    tile.lay(WHITE, 0.24 * slope * np.clip(across + down, 0, 1))
    tile.lay(INK, 0.26 * slope * np.clip(-across - down, 0, 1))
    tile.lay(INK, 0.55 * _band(tile, summit, -0.02, 0.015) + 0.25 * _band(tile, summit, 0.185, 0.21))
    tile.lay(INK, 0.4 * roof * tile.borders() * (level != TOPLESS))


def _cloud(tile: Tile, _: Land, colour: Colour, level: int) -> None:
    """Its shadow and its underside. The billows stand on it."""
    shadow = _SHADOWS[level]
    tile.lay(INK, 0.22 * np.clip(tile.depth(-shadow, -shadow) * 8 + 0.5, 0, 1))
    tile.lay(mix(colour, palette.DEEPS, 0.14), tile.over(tile.depth(), 0.1))


_PAINTERS: Mapping[Material, tuple[Callable[[Tile, Land, Colour, int], None], float]] = {
    "water": (_water, 0.065),
    "deeps": (_deeps, 0.05),
    "pit": (_pit, 0.05),
    "forest": (_flat, 0.06),
    "rubble": (_flat, 0.08),
    "mud": (_flat, 0.08),
    "rock": (_rock, 0.065),
    "masonry": (_masonry, 0),
    "building": (_building, 0),
    "cloud": (_cloud, 0.04),
}
