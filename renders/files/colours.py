"""The colours of a map's file: one fixed set for each ground, since choosing them for each picture takes too long."""

from functools import cache

import numpy as np
from PIL import Image

from renders.drawing import palette
from renders.drawing.palette import INK, WHITE, mix
from renders.scene import Colour
from renders.textures.surfaces import LANDS
from renders.textures.tiles import TOPLESS, Material, Stuff, colour_of
from rules.field import Surface

_COLOURS = 255  # a GIF needs one more, for what has not changed since the last still
_STEPS = 16
_RAISED: tuple[Material, ...] = ("rock", "masonry", "building", "cloud")


@cache
def map_colours(surface: Surface) -> Image.Image:
    """The palette's and the ground's own colours, then whichever blend is worst served, until there is no more room."""
    land = LANDS[surface]
    terrain = [colour_of(Stuff(each, level), surface) for each in _RAISED for level in (0, 2, TOPLESS)]
    terrain += [colour_of(Stuff("rubble"), surface), land.rock, land.bank, *palette.TERRAINS]
    washed = mix(land.colour, palette.SAFE, palette.WASH)
    marks = [*palette.WASHES, washed, *palette.MARKS, *palette.SIDES.values()]
    chosen = list(dict.fromkeys([*marks, *land.tones, *terrain]))
    # Shadows and washes spread over the ground, where a wrong colour shows more than along an edge.
    pairs: list[tuple[Colour, Colour, float]] = [(each, INK, 2.6) for each in (*land.shades, WHITE, palette.SLATE)]
    pairs += [(each, other, 2) for each in land.shades for other in (land.line, palette.SAFE, palette.THREATENED)]
    pairs += [(land.colour, each, 3) for each in palette.ZONES if surface == "parchment"]
    pairs += [(each, INK, 1.7) for each in (*terrain, palette.SAFE, palette.GOLD)]
    pairs += [(each, other, 1) for each in (*marks, *terrain) for other in (INK, WHITE, land.colour, palette.SAFE)]
    ones, others, weights = (np.array(each, np.float32) for each in zip(*pairs, strict=True))
    shares = np.arange(_STEPS + 1, dtype=np.float32)[:, None, None] / _STEPS
    blends = np.rint(ones + (others - ones) * shares).reshape(-1, 3).T.copy()
    errors, weights = np.full(blends.shape[1], np.inf, np.float32), np.tile(weights**2, _STEPS + 1)
    for index in range(_COLOURS):
        if index == len(chosen):
            red, green, blue = map(int, blends[:, (errors * weights).argmax()])
            chosen.append((red, green, blue))
        errors = np.minimum(errors, np.square(blends - np.array(chosen[index], np.float32)[:, None]).sum(axis=0))
    colours = Image.new("P", (1, 1))
    colours.putpalette([part for colour in chosen for part in colour])
    Image.new("RGB", (1, 1)).quantize(palette=colours)  # Pillow makes its look-up table now, before threads share it
    return colours
