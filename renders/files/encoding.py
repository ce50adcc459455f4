"""A drawn picture, as a file: a PNG in one fixed set of colours, or a JPEG if it holds the GM's art."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

from isal import isal_zlib
from PIL import Image

from renders.files.colours import map_colours
from rules.field import Surface

_PHOTO_BYTES = 1_000_000
_WIDE = 1200  # pixels: Discord shrinks a wider picture so far that half its colour detail is not missed
_QUALITIES = (88, 76, 60, 45)
_PNG_BYTES = 300_000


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


def encode(*bands: Image.Image, surface: Surface, photographic: bool) -> Picture:
    """The bands, all of one width, from top to bottom."""
    if not photographic:
        return Picture(_png(bands, map_colours(surface)), "png")
    image = stacked(*bands) if bands[1:] else bands[0]
    for quality in _QUALITIES:
        file = BytesIO()
        image.save(file, "JPEG", quality=quality, subsampling="4:2:0" if image.width > _WIDE else "4:4:4")
        if file.tell() <= _PHOTO_BYTES:
            break
    return Picture(file.getvalue(), "jpg")


def _png(bands: Sequence[Image.Image], colours: Image.Image) -> bytes:
    """Pillow's own writer is tied to zlib, which is far slower than ISA-L. docs/performance.md has the figures."""
    width, height = bands[0].width, sum(band.height for band in bands)
    indexed = (band.quantize(palette=colours, dither=Image.Dither.NONE) for band in bands)
    # Each row must begin with a zero, for no filter. The one that pads the row before will do.
    rows = memoryview(b"".join([b"\0", *(each.tobytes("raw", "P", width + 1) for each in indexed)]))[:-1]
    packed = isal_zlib.compress(rows, 1)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + bytes(colours.getpalette() or ()),
        b"IDAT" + (packed if len(packed) < _PNG_BYTES - 1000 else zlib.compress(rows)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", isal_zlib.crc32(each)) for each in chunks)
    return b"".join([b"\x89PNG\r\n\x1a\n", *framed])
