"""The GM's pictures: read as phones and map tools save them, and stored small, upright and in sRGB."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from math import sqrt
from threading import Lock
from typing import Any

from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from renders.drawing import palette
from renders.scene import Art
from rules import limits
from rules.refusal import Refusal

_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF", "GIF")
_BACKGROUND_PIXELS = 8_000_000
_BACKGROUND_SIDE = 4096
_TOKEN_SIDE = 256
_MODEST = 30 * 2**20  # bytes. Even a picture that shrinks as it is read takes about one for each pixel
_NEARLY = 0.87  # of the size wanted will do, if art can then be decoded in a quarter of the time and memory
_SMALL_FILE = 1_000_000
_PNG_DEPTH = 24  # where its header gives the bits in a sample
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError)  # what Pillow's decoders raise
_ONE_AT_A_TIME = Lock()  # a progressive or interlaced file must still be decoded whole

Image.MAX_IMAGE_PIXELS = None  # `_opened` applies our own limit, with a refusal that names it
logging.getLogger("pyvips").setLevel(logging.ERROR)  # it narrates each step


@dataclass(frozen=True)
class Stored:
    """An upload as it is kept, and its size in pixels."""

    data: bytes
    width: int
    height: int


def check_upload_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        most = limits.UPLOAD_BYTES // 2**20
        raise Refusal("limit", f"A file may be {most} MB at most; this one is {size / 2**20:.1f} MB. Save it smaller.")


def read_background(data: bytes) -> Stored:
    """Transparent parts become the plain board."""
    with _shrinking(data, _BACKGROUND_SIDE) as small:
        flat = small.flatten(background=palette.PAPER) if small.hasalpha() else small
        # With no subsampling its blocks are small, so that fog can cut it finely.
        return Stored(flat.jpegsave_buffer(Q=88, subsample_mode="off", keep="none"), flat.width, flat.height)


def read_token(data: bytes) -> Stored:
    """A square from the middle of the picture, without any transparent margin."""
    with _shrinking(data, 4 * _TOKEN_SIDE) as small:
        sheer = small if small.hasalpha() else small.addalpha()
        image = Image.frombytes("RGBA", (sheer.width, sheer.height), sheer.write_to_memory())
    image = ImageOps.fit(image.crop(image.getbbox()), (_TOKEN_SIDE, _TOKEN_SIDE), centering=(0.5, 0.3))
    file = BytesIO()
    image.save(file, "WEBP", quality=90)
    return Stored(file.getvalue(), *image.size)


def decoded(art: Art, mode: str, wanted: tuple[int, int]) -> Image.Image | None:
    """Stored art, no larger than it needs to be. None if it is not what we store, as in a doctored import.

    Only its longer side is checked: the shorter one is rounded as it is stored, so its area is not exact.
    """
    try:
        image = _opened(art.data)
        if max(image.size) > _BACKGROUND_SIDE:
            return None
        image.draft("RGB", (max(1, int(wanted[0] * _NEARLY)), max(1, int(wanted[1] * _NEARLY))))
        image.load()
        return image if image.mode == mode else image.convert(mode)
    except (Refusal, *_DAMAGE):
        return None


def _opened(data: bytes) -> Image.Image:
    """Reads the header alone."""
    try:
        image = Image.open(BytesIO(data), formats=_FORMATS)
    except _DAMAGE:
        raise Refusal("unreadable", "That file is not a picture I can read. Save it as PNG, JPEG or WebP.") from None
    if image.width * image.height > limits.IMAGE_PIXELS:
        raise Refusal(
            "limit",
            f"A picture may have {limits.IMAGE_PIXELS // 10**6} megapixels at most; this one is "
            f"{image.width:,} × {image.height:,}. Save it smaller.",
        )
    return image


@contextmanager
def _shrinking(data: bytes, side: int) -> Iterator[Any]:
    """A libvips image: upright, in sRGB, and within the stored size. It is decoded as the block uses it.

    libvips works on a few rows at a time. Pillow would hold them all, which for the largest WebP takes 1.6 GB.
    """
    import pyvips  # only here, since the processes that draw and search would pay for it in memory

    check_upload_size(len(data))
    image = _opened(data)
    _require_room(image, data)
    width, height = image.size
    longest = min(side, int(max(width, height) * sqrt(_BACKGROUND_PIXELS / (width * height))))
    pyvips.cache_set_max(0)
    pyvips.concurrency_set(1)  # each thread has buffers of its own
    try:
        with _ONE_AT_A_TIME:
            if image.mode == "CMYK" and "icc_profile" not in image.info:
                data = _as_on_screen(image, longest)
            yield pyvips.Image.thumbnail_buffer(
                data, longest, size="down", output_profile="srgb", option_string="fail_on=truncated"
            ).colourspace("srgb")
    except (pyvips.Error, *_DAMAGE):
        raise Refusal("unreadable", "That picture is damaged or cut short. Save it again and upload that.") from None


def needs_room(upload: bytes) -> bool:
    """Whether reading it may take more memory than a slow search. Any file but a picture may hold one that does."""
    try:
        image = _opened(upload)
    except Refusal:
        return len(upload) > _SMALL_FILE
    return len(upload) + image.width * image.height * (_held_whole(image, upload)[1] or 1) > _MODEST


def _require_room(image: Image.Image, data: bytes) -> None:
    kind, each = _held_whole(image, data)
    if image.width * image.height * each > limits.DECODED_BYTES:
        raise Refusal(
            "limit",
            f"That picture is {kind}, and I can read one like it up to {limits.DECODED_BYTES / each // 10**6:.0f} "
            f"megapixels; this one is {image.width:,} × {image.height:,}. Save it smaller, or as a plain JPEG or PNG.",
        )


def _held_whole(image: Image.Image, data: bytes) -> tuple[str, float]:
    """What kind of file it is, and the bytes that each of its pixels takes at once as it is decoded, if any do."""
    if isinstance(image, JpegImageFile) and image.info.get("progressive"):
        samples = [across * down for _, across, down, _ in image.layer]
        return "a progressive JPEG", 2 * sum(samples) / max(1, *samples)
    if image.format == "PNG" and image.info.get("interlace"):
        return "an interlaced PNG", (4 if image.has_transparency_data else 3) * (2 if data[_PNG_DEPTH] == 16 else 1)
    if image.format == "WEBP" and b"VP8L" in _chunks(data):
        return "a lossless WebP", 4
    return {"GIF": ("a GIF", 4), "AVIF": ("an AVIF", 12)}.get(image.format or "", ("", 0))


def _chunks(webp: bytes) -> Iterator[bytes]:
    """The name of each. Pillow does not say whether a WebP is lossless."""
    at = 12
    while (name := webp[at : at + 4]).strip(b"\0"):
        yield name
        at += 8 + (int.from_bytes(webp[at + 4 : at + 8], "little") + 1) // 2 * 2


def _as_on_screen(cmyk: Image.Image, longest: int) -> bytes:
    """With no profile, a browser takes the inks at face value. libvips would guess at a press, and dull them."""
    cmyk.thumbnail((longest, longest), reducing_gap=1)
    file = BytesIO()
    cmyk.convert("RGB").save(file, "JPEG", quality=98, exif=cmyk.getexif())
    return file.getvalue()
