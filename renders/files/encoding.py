"""A drawn picture, as a file: a PNG in one fixed set of colours, or a JPEG if it holds the GM's art."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from isal import isal_zlib
from PIL import Image

from renders.drawing import palette
from renders.drawing.palette import INK, WHITE, mix, tones

_PHOTO_BYTES = 1_000_000
_WIDE = 1200  # pixels: Discord shrinks a wider picture so far that half its colour detail is not missed
_QUALITIES = (88, 76, 60, 45)
_COLOURS = 255  # a GIF needs one more, for what has not changed since the last still


@dataclass(frozen=True)
class Picture:
    data: bytes
    extension: str


def stacked(*bands: Image.Image) -> Image.Image:
    image = Image.new("RGB", (bands[0].width, sum(band.height for band in bands)), None)
    top = 0
    for band in bands:
        image.paste(band, (0, top))
        top += band.height
    return image


def encode(*bands: Image.Image, photographic: bool) -> Picture:
    """The bands, all of one width, from top to bottom."""
    if not photographic:
        return Picture(_png(bands), "png")
    image = stacked(*bands) if bands[1:] else bands[0]
    for quality in _QUALITIES:
        file = BytesIO()
        image.save(file, "JPEG", quality=quality, subsampling="4:2:0" if image.width > _WIDE else "4:4:4")
        if file.tell() <= _PHOTO_BYTES:
            break
    return Picture(file.getvalue(), "jpg")


def _png(bands: Sequence[Image.Image]) -> bytes:
    """Pillow's own writer is tied to zlib, which is far slower than ISA-L. docs/performance.md has the figures."""
    width, height = bands[0].width, sum(band.height for band in bands)
    indexed = (band.quantize(palette=map_colours(), dither=Image.Dither.NONE) for band in bands)
    # Each row must begin with a zero, for no filter. The one that pads the row before will do.
    rows = memoryview(b"".join([b"\0", *(each.tobytes("raw", "P", width + 1) for each in indexed)]))[:-1]
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + bytes(map_colours().getpalette() or ()),
        b"IDAT" + isal_zlib.compress(rows, 1),
        b"IEND",
    )
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", isal_zlib.crc32(each)) for each in chunks)
    return b"".join([b"\x89PNG\r\n\x1a\n", *framed])


@cache
def map_colours() -> Image.Image:
    """The palette's own colours, and then whichever blend of two is worst served, until there is no more room.

    Choosing colours for each picture would take longer than drawing it.
    """
    boards = [tone for board in (palette.PAPER, palette.SKY) for tone in tones(board)]
    grounds = [*boards, *palette.GROUNDS]
    washes = [mix(board, palette.SAFE, palette.WASH) for board in (palette.PAPER, palette.SKY)]
    chosen = list(dict.fromkeys([*grounds, *washes, *palette.MARKS, *palette.SIDES.values()]))
    # Shadows and washes spread over the ground, where a wrong colour shows more than along an edge.
    pairs = [(each, INK, 2.5) for each in (*boards, palette.SAFE, palette.SLATE, palette.GOLD, WHITE)]
    pairs += [(each, other, 1.6) for each in grounds for other in (INK, palette.SAFE)]
    pairs += [(each, palette.THREATENED, 1.3) for each in (*boards, palette.RISE, palette.WATER, palette.PIT)]
    pairs += [(each, other, 1.0) for each in chosen for other in (INK, WHITE, palette.PAPER, palette.SKY, palette.SAFE)]
    blends = np.array([mix(one, other, step / 24) for one, other, _ in pairs for step in range(24)], float)
    weights = np.repeat([weight for _, _, weight in pairs], 24)
    errors = np.full(len(blends), np.inf)
    for index in range(_COLOURS):
        if index == len(chosen):
            red, green, blue = map(int, blends[(errors * weights).argmax()])
            chosen.append((red, green, blue))
        errors = np.minimum(errors, np.linalg.norm(blends - chosen[index], axis=1))
    colours = Image.new("P", (1, 1))
    colours.putpalette([part for colour in chosen for part in colour])
    Image.new("RGB", (1, 1)).quantize(palette=colours)  # Pillow makes its look-up table now, before threads share it
    return colours
