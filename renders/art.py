"""The GM's pictures: read as phones and map tools save them, and stored small, upright and in sRGB."""

from dataclasses import dataclass
from io import BytesIO
from math import sqrt
from threading import Lock

from PIL import Image, ImageCms, ImageOps

from renders import palette
from renders.scene import Art
from rules import limits
from rules.refusal import Refusal

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_BACKGROUND_PIXELS = 8_000_000
_BACKGROUND_SIDE = 4096
_TOKEN_SIDE = 256
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError)  # what Pillow's decoders raise
_ONE_AT_A_TIME = Lock()  # an upload at the limit decodes to 400 MB

Image.MAX_IMAGE_PIXELS = None  # `_opened` applies our own limit, with a refusal that names it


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
    image = _read(data, _BACKGROUND_SIDE)
    if image.mode == "RGBA":
        flat = Image.new("RGB", image.size, palette.PAPER)
        flat.paste(image, mask=image)
        image = flat
    file = BytesIO()
    image.save(file, "JPEG", quality=88)
    return Stored(file.getvalue(), *image.size)


def read_token(data: bytes) -> Stored:
    """A square from the middle of the picture, without any transparent margin."""
    image = _read(data, 4 * _TOKEN_SIDE).convert("RGBA")
    image = ImageOps.fit(image.crop(image.getbbox()), (_TOKEN_SIDE, _TOKEN_SIDE), centering=(0.5, 0.3))
    file = BytesIO()
    image.save(file, "WEBP", quality=90)
    return Stored(file.getvalue(), *image.size)


def decoded(art: Art, mode: str, wanted: tuple[int, int]) -> Image.Image | None:
    """Stored art, no larger than it needs to be. None if it is not what we store, as in a doctored import."""
    try:
        image = _opened(art.data)
        if image.width * image.height > _BACKGROUND_PIXELS:
            return None
        image.draft("RGB", (max(1, wanted[0]), max(1, wanted[1])))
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


def _read(data: bytes, side: int) -> Image.Image:
    """Upright, in RGB or RGBA, within the stored size, and with none of the file's metadata."""
    check_upload_size(len(data))
    image = _opened(data)
    scale = min(1, side / max(image.size), sqrt(_BACKGROUND_PIXELS / (image.width * image.height)))
    size = (max(1, int(image.width * scale)), max(1, int(image.height * scale)))
    try:
        with _ONE_AT_A_TIME:
            image.draft(None, size)
            image = _resized(_full_colour(image), size)
            image = _in_srgb(ImageOps.exif_transpose(image))
    except _DAMAGE:
        raise Refusal("unreadable", "That picture is damaged or cut short. Save it again and upload that.") from None
    image.info.clear()
    return image


def _full_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # 16-bit grey, which a plain conversion would clip to white
        return image.point(lambda value: value / 257).convert("L")
    mode = "RGBA" if image.has_transparency_data else "RGB" if image.mode in ("P", "1") else image.mode
    return image if image.mode == mode else image.convert(mode)


def _resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    """In bands, since Pillow copies the whole of a transparent image to resize it."""
    if image.size == size:
        return image
    small = Image.new(image.mode, size)
    ratio = image.height / size[1]
    for top in range(0, size[1], 256):
        rows = min(256, size[1] - top)
        first, last = max(0, int((top - 4) * ratio)), min(image.height, int((top + rows + 4) * ratio))
        band = image.crop((0, first, image.width, last))
        part = (0, top * ratio - first, band.width, min(band.height, (top + rows) * ratio - first))
        small.paste(band.resize((size[0], rows), Image.Resampling.BICUBIC, part), (0, top))
    small.info = image.info
    return small


def _in_srgb(image: Image.Image) -> Image.Image:
    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile := image.info.get("icc_profile"):
        try:
            converted = ImageCms.profileToProfile(
                image, BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode=mode
            )
        except ImageCms.PyCMSError:  # a profile that does not match its picture: viewers ignore it too
            converted = None
        image = converted or image
    return image.convert(mode)
