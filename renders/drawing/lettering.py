"""Lines of text, as sprites with their capitals centred in the image's height."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from pathlib import Path
from threading import Lock

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from renders.drawing.cache import sprite, wording
from renders.drawing.fonts import BUNDLED, EMOJI_FONT, characters, font_for, is_plain
from renders.drawing.palette import Paint

_EMOJI_SIZE = 109  # the one size at which that font has bitmaps
_MISSING = "\ufffd"
_NARROWEST = 8  # tenths of a letter's proper width
_OVERHANG = 2  # pixels by which a letter may stick out of its advance
_FREETYPE = Lock()  # a face may be used by one thread at a time


@wording
def text(words: str, size: int, colour: Paint, halo: Paint | None = None) -> Image.Image:
    words = words.replace("−", "–").replace("≈", "~")  # the bundled font lacks these
    if not halo and is_plain(words):
        return condensed(words, size, colour)
    edge = max(1, round(size / 8)) if halo else 0
    height = _height(size) + 2 * edge
    with _FREETYPE:
        runs = [
            _emoji(run, font, size)
            if font.name == EMOJI_FONT
            else _letters(run, font, size, height, colour, halo, edge)
            for font, run in _runs(words)
        ]
    line = Image.new("RGBA", (max(1, sum(run.width for run in runs)), height))
    left = 0
    for run in runs:
        line.paste(run, (left, (height - run.height) // 2))
        left += run.width
    return line


def clipped(words: str, size: int, colour: Paint, width: int, halo: Paint | None = None) -> Image.Image:
    """As `text`, ending in an ellipsis if it is too wide. Never cut inside a character."""
    line = text(words, size, colour, halo)
    kept = characters(words) if line.width > width else []
    while line.width > width and len(kept) > 1:
        kept = kept[: max(1, min(len(kept) - 1, len(kept) * width // line.width))]
        line = text("".join(kept).rstrip(" ,·") + "…", size, colour, halo)
    return line


@sprite
def shrunk(words: str, size: int, colour: Paint, width: int, halo: Paint | None = None) -> Image.Image:
    """As `text`, but whole within `width`: condensed a little, then made smaller."""
    if not halo and is_plain(words):
        tenths = 10
        while size > 6 and sum(len(_glyph(each, size, tenths)) for each in words) >= width * _height(size):
            size, tenths = (size, tenths - 1) if tenths > _NARROWEST else (size - 1, tenths)
        return condensed(words, size, colour, tenths)
    line = text(words, size, colour, halo)
    if line.width * _NARROWEST / 10 > width:
        line = text(words, max(6, int(size * width * 10 / (line.width * _NARROWEST))), colour, halo)
    return line.resize((max(1, width), line.height), Image.Resampling.LANCZOS) if line.width > width else line


def block(lines: Sequence[Image.Image]) -> Image.Image:
    """Lines set close, one under another, and centred."""
    tops = [0, *accumulate(round(line.height * 0.76) for line in lines[:-1])]
    image = Image.new("RGBA", (max(line.width for line in lines), tops[-1] + lines[-1].height))
    for line, top in zip(lines, tops, strict=True):
        image.alpha_composite(line, ((image.width - line.width) // 2, top))
    return image


def _height(size: int) -> int:
    return 2 * round(size * 0.72)


def condensed(words: str, size: int, colour: Paint, tenths: int = 10) -> Image.Image:
    """Plain words at so many tenths of their width. Cached letters are ten times as quick as FreeType."""
    height = _height(size)
    columns = b"".join([bytes((*colour[:3], 0)) * height, *[_inked(each, size, tenths, colour) for each in words]])
    line = Image.frombuffer("RGBA", (height, len(columns) // (4 * height)), columns, "raw", "RGBA", 0, 1)
    return line.transpose(Image.Transpose.TRANSPOSE)


@lru_cache(maxsize=1536)
def _inked(letter: str, size: int, tenths: int, colour: Paint) -> bytes:
    """`_glyph` as RGBA."""
    ink = np.frombuffer(_glyph(letter, size, tenths), np.uint8)
    pixels = np.tile(np.array((*colour[:3], 0), np.uint8), (len(ink), 1))
    pixels[:, 3] = ink.astype(int) * (*colour, 255)[3] // 255
    return pixels.tobytes()


@lru_cache(maxsize=4096)
def _glyph(letter: str, size: int, tenths: int) -> bytes:
    """Its ink, column by column, so that a line is its letters joined. One that would stick out is given room."""
    with _FREETYPE:
        font = _face(BUNDLED, size)
        advance = round(font.getlength(letter))
        image = Image.new("L", (advance + 2 * _OVERHANG, _height(size)))
        ImageDraw.Draw(image).text((_OVERHANG, image.height // 2 + round(size * 0.36)), letter, 255, font, "ls")
    if tenths < 10:
        advance = round(advance * tenths / 10)
        narrow = image.resize((round(image.width * tenths / 10), image.height), Image.Resampling.LANCZOS)
        image = Image.new("L", (advance + 2 * _OVERHANG, image.height))
        image.paste(narrow, ((image.width - narrow.width + 1) // 2, 0))
    inked = np.flatnonzero(np.asarray(image).max(axis=0) > 128).tolist()
    left, right = min([_OVERHANG, *inked]), max([_OVERHANG + advance - 1, *inked])
    return np.asarray(image).T[left : right + 1].tobytes()


def _runs(words: str) -> list[tuple[Path, str]]:
    """Stretches of one font, from left to right."""
    chosen: list[tuple[Path, str]] = []
    for character in characters(words):
        font = font_for(character)
        if character == " " and chosen and chosen[-1][0].name != EMOJI_FONT:
            font = chosen[-1][0]
        chosen.append((font, character) if font else (BUNDLED, _MISSING))
    return [(font, "".join(each for _, each in run)) for font, run in groupby(chosen, lambda pair: pair[0])]


def _letters(run: str, path: Path, size: int, height: int, colour: Paint, halo: Paint | None, edge: int) -> Image.Image:
    font = _face(path, size)
    if unicodedata.bidirectional(run[0]) in ("R", "AL"):
        run = f"\u200e{run}" if font.layout_engine == ImageFont.Layout.RAQM else run[::-1]
    image = Image.new("RGBA", (round(font.getlength(run)) + 2 * edge + 1, height), (*(halo or colour)[:3], 0))
    baseline = height // 2 + round(size * 0.36)
    ImageDraw.Draw(image).text((edge, baseline), run, colour, font, "ls", stroke_width=edge, stroke_fill=halo)
    return image


def _emoji(run: str, path: Path, size: int) -> Image.Image:
    font = _face(path, _EMOJI_SIZE)
    image = Image.new("RGBA", (max(1, round(font.getlength(run))), 128))
    ImageDraw.Draw(image).text((0, 0), run, font=font, embedded_color=True)
    height = round(size * 1.25)
    return image.resize((max(1, image.width * height // image.height), height), Image.Resampling.LANCZOS)


@lru_cache(maxsize=48)
def _face(path: Path, size: int) -> ImageFont.FreeTypeFont:
    # The bundled scripts need no shaping, and the basic engine is the same on every machine.
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC if path == BUNDLED else None)
