"""A drawn picture, as a file: a PNG in one fixed set of colours, or a JPEG if it holds the GM's art or is too busy."""

import struct
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from math import ceil, sqrt

from isal import isal_zlib
from PIL import Image

from renders.files.colours import map_colours
from rules.field import Surface

_PHOTO_BYTES = 1_000_000
_WIDE = 1200  # pixels: Discord shrinks a wider picture so far that half its colour detail is not missed
_QUALITIES = (88, 76, 60, 45)
_MAP_BYTES = 300_000
_MOST_PACKED = _MAP_BYTES - 1000  # leaving room for the palette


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
    if not photographic and (data := _png(bands, map_colours(surface))):
        return Picture(data, "png")
    image = stacked(*bands) if bands[1:] else bands[0]
    return Picture(_jpeg(image, _PHOTO_BYTES if photographic else _MAP_BYTES), "jpg")


def _jpeg(image: Image.Image, most_bytes: int) -> bytes:
    """Rougher, and then smaller, until it fits."""
    for quality in _QUALITIES:
        file = BytesIO()
        image.save(file, "JPEG", quality=quality, subsampling="4:2:0" if image.width > _WIDE else "4:4:4")
        if file.tell() < most_bytes:
            return file.getvalue()
    scale = 0.9 * sqrt(most_bytes / file.tell())
    return _jpeg(image.resize((ceil(image.width * scale), ceil(image.height * scale))), most_bytes)


def _png(bands: Sequence[Image.Image], colours: Image.Image) -> bytes | None:
    """None if it is too big. Pillow's own writer is tied to zlib, which packs tighter than ISA-L and far slower."""
    width, height = bands[0].width, sum(band.height for band in bands)
    indexed = (band.quantize(palette=colours, dither=Image.Dither.NONE) for band in bands)
    # Each row must begin with a zero, for no filter. The one that pads the row before will do.
    rows = memoryview(b"".join([b"\0", *(each.tobytes("raw", "P", width + 1) for each in indexed)]))[:-1]
    packed = isal_zlib.compress(rows, 1)
    if _MOST_PACKED < len(packed) < 2 * _MOST_PACKED:
        packed = zlib.compress(rows)
    if len(packed) > _MOST_PACKED:
        return None
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 3, 0, 0, 0),
        b"PLTE" + bytes(colours.getpalette() or ()),
        b"IDAT" + packed,
        b"IEND",
    )
    framed = (struct.pack(">I", len(each) - 4) + each + struct.pack(">I", isal_zlib.crc32(each)) for each in chunks)
    return b"".join([b"\x89PNG\r\n\x1a\n", *framed])
