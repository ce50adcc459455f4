"""The colours of a map's file: one fixed set for each ground, since choosing them for each picture takes too long."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from PIL import Image

from renders.drawing import palette
from renders.drawing.palette import INK, WHITE, mix
from renders.scene import Colour
from renders.textures.floors import FLOORED, FLOORS
from renders.textures.noise import Values
from renders.textures.samples import sample
from renders.textures.surfaces import LANDS
from renders.textures.tiles import TOPLESS, Stuff, colour_of
from rules.field import LOOKS, Surface

_COLOURS = 255  # a GIF needs one more, for what has not changed since the last still
_STEPS = 16
_SAMPLE = 28  # pixels to a cell


@cache
def map_colours(surface: Surface) -> Image.Image:
    """The palette's and the ground's own colours, then whichever other is worst served, until there is no more room."""
    land = LANDS[surface]
    washed = [mix(land.colour, each, palette.WASH) for each in palette.WASHES]
    marks = [*palette.WASHES, palette.PAPER, palette.SKY, *palette.MARKS, *palette.SIDES.values()]
    pits = [colour_of(Stuff("pit", level), surface) for level in range(TOPLESS)]
    chosen = list(dict.fromkeys([*marks, *washed, *land.tones, *palette.TERRAINS, *pits]))
    wanted = np.concatenate([_blends(surface, marks), *_terrain(surface)]).T.copy()
    others, weights, errors = wanted[:3], wanted[3] ** 2, np.full(wanted.shape[1], np.inf, np.float32)
    for index in range(_COLOURS):
        if index == len(chosen):
            red, green, blue = map(round, others[:, (errors * weights).argmax()].tolist())
            chosen.append((red, green, blue))
        errors = np.minimum(errors, np.square(others - np.array(chosen[index], np.float32)[:, None]).sum(axis=0))
    colours = Image.new("P", (1, 1))
    colours.putpalette([part for colour in chosen for part in colour])
    Image.new("RGB", (1, 1)).quantize(palette=colours)  # Pillow makes its look-up table now, before threads share it
    return colours


def _blends(surface: Surface, marks: Sequence[Colour]) -> Values:
    """Rows of a colour and how much it matters. A wrong one shows more in a shadow or a wash than along an edge."""
    land = LANDS[surface]
    pairs = [(each, INK, 3.0) for each in (*land.shades, WHITE, palette.SLATE)]
    pairs += [(each, other, 2.2) for each in land.shades for other in (land.line, *palette.WASHES)]
    for each in (palette.SAFE, palette.PROVOKING):
        pairs += [(mix(land.shades[0], each, palette.WASH), mix(land.shades[-1], each, palette.WASH), 4)]
    for each in (floor.colour for floor in FLOORS.values() if surface == "parchment"):
        floor = mix(land.colour, each, FLOORED)
        pairs += [(mix(floor, INK, 0.2), floor, 4), (floor, mix(floor, WHITE, 0.3), 6)]
    pairs += [(each, INK, 1.7) for each in (palette.WATER, palette.SAFE, palette.GOLD)]
    pairs += [(mix(land.colour, each, palette.WASH), INK, 2.2) for each in (palette.SAFE, palette.FARTHER)]
    pairs += [(each, other, 1) for each in marks for other in (INK, WHITE, land.colour)]
    ends = np.array([((*one, weight), (*other, weight)) for one, other, weight in pairs])
    return np.linspace(ends[:, 0], ends[:, 1], _STEPS + 1, dtype=np.float32).reshape(-1, 4)


def _terrain(surface: Surface) -> Iterator[Values]:
    """The same for each look of terrain. A colour matters by how much it covers, and more in the usual looks."""
    land = LANDS[surface]
    usual = [
        Stuff(land.wall, TOPLESS),
        *(Stuff(land.high, n) for n in range(TOPLESS)),
        Stuff(land.rough),
        Stuff("water"),
    ]
    every = [Stuff(look, level) for look, kind in LOOKS.items() for level in ((1, TOPLESS) if kind == "wall" else (0,))]
    for stuff in dict.fromkeys([*usual, *every, Stuff("pit"), Stuff("pit", 2)]):
        counted = sample(stuff, surface, _SAMPLE, _SAMPLE * 3 // 2).getcolors(_SAMPLE**3) or ()
        counts, colours = (np.array(each, np.float32) for each in zip(*counted, strict=True))
        yield np.column_stack([colours, counts**0.25 * (1.2 if stuff in usual else 1)])[counts > 1]
