"""Text in any script. Pillow uses one font at a time, so each character is given the first font that has it."""

import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from threading import Lock

import regex
from fontTools import unicodedata as scripts
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from renders.cache import sprite
from renders.palette import Paint

_BUNDLED = Path(__file__).with_name("noto") / "NotoSans-Bold.ttf"
_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts", "/System/Library/Fonts")
_WINDOWS = "C:/Windows/Fonts"
_EMOJI_FONT = "NotoColorEmoji.ttf"
_EMOJI_SIZE = 109  # the one size at which that font has bitmaps
_CJK_FONTS = ("NotoSansCJK-Bold.ttc", "NotoSansCJK-Regular.ttc", "Hiragino Sans GB.ttc", "msyhbd.ttc", "malgunbd.ttf")
_LAST_RESORTS = (
    "NotoSansSymbols-Bold.ttf",
    "NotoSansSymbols2-Regular.ttf",
    "NotoSansMath-Regular.ttf",
    "DejaVuSans-Bold.ttf",
    "Arial Unicode.ttf",
    "segoeuib.ttf",
    "seguisym.ttf",
)
_MISSING = "\ufffd"
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")
_UNSEEN = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_FREETYPE = Lock()  # a face may be used by one thread at a time


def characters(text: str) -> list[str]:
    """As a reader counts them: a letter with its accents, or a whole emoji, is one."""
    return regex.findall(r"\X", text)


def brief(words: str, most: int) -> str:
    if len(words) <= most:
        return words
    signs = characters(words)
    return words if len(signs) <= most else "".join(signs[: most - 1]).rstrip(" ,·") + "…"


def can_draw(character: str) -> bool:
    return _font_for(character) is not None


def font_report() -> dict[str, str | None]:
    """The font file in use for each kind of name, or None where this machine has none."""
    samples = {"Latin, Greek and Cyrillic": "é", "Chinese, Japanese and Korean": "竜", "Emoji": "🐉"}
    samples |= {"Arabic": "ت", "Hebrew": "ד", "Devanagari": "ड", "Thai": "ม"}
    return {what: font.name if (font := _font_for(sample)) else None for what, sample in samples.items()}


@sprite
def text(words: str, size: int, colour: Paint, halo: Paint | None = None) -> Image.Image:
    """One line, with its capitals centred in the image's height."""
    edge = max(1, round(size / 8)) if halo else 0
    height = 2 * (round(size * 0.72) + edge)
    with _FREETYPE:
        runs = [
            _emoji(run, font, size)
            if font.name == _EMOJI_FONT
            else _letters(run, font, size, height, colour, halo, edge)
            for font, run in _runs(words)
        ]
    line = Image.new("RGBA", (max(1, sum(run.width for run in runs)), height))
    left = 0
    for run in runs:
        line.paste(run, (left, (height - run.height) // 2))
        left += run.width
    return line


@sprite
def clipped(words: str, size: int, colour: Paint, width: int, halo: Paint | None = None) -> Image.Image:
    """As `text`, ending in an ellipsis if it is too wide. Never cut inside a character."""
    kept = characters(words)
    line = text(words, size, colour, halo)
    while line.width > width and len(kept) > 1:
        kept = kept[: max(1, min(len(kept) - 1, len(kept) * width // line.width))]
        line = text("".join(kept).rstrip(" ,·") + "…", size, colour, halo)
    return line


@sprite
def shrunk(words: str, size: int, colour: Paint, width: int, halo: Paint | None = None) -> Image.Image:
    """As `text`, but whole within `width`: condensed a little, then made smaller."""
    line = text(words, size, colour, halo)
    if line.width * 0.8 > width:
        line = text(words, max(6, int(size * width / (line.width * 0.8))), colour, halo)
    return line.resize((max(1, width), line.height), Image.Resampling.LANCZOS) if line.width > width else line


def _runs(words: str) -> list[tuple[Path, str]]:
    """Stretches of one font, from left to right."""
    chosen: list[tuple[Path, str]] = []
    for character in characters(words.replace("−", "–")):
        font = _font_for(character)
        if character == " " and chosen and chosen[-1][0].name != _EMOJI_FONT:
            font = chosen[-1][0]
        chosen.append((font, character) if font else (_BUNDLED, _MISSING))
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
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC if path == _BUNDLED else None)


@lru_cache(maxsize=4096)
def _font_for(character: str) -> Path | None:
    needed = {ord(each) for each in _UNSEEN.sub("", character)}
    emoji = _EMOJI.search(character)
    if not emoji and needed <= _coverage(_BUNDLED):
        return _BUNDLED
    family = "NotoSans" + scripts.script_name(scripts.script(character[0]), "").replace(" ", "")
    names = [f"{family}-Bold.ttf", f"{family}-Regular.ttf", *_LAST_RESORTS, *_CJK_FONTS, _EMOJI_FONT]
    if unicodedata.east_asian_width(character[0]) in "WF":
        names = [*_CJK_FONTS, *names]
    fonts = (_installed().get(name) for name in ([_EMOJI_FONT, *names] if emoji else names))
    return next((font for font in fonts if font and needed <= _coverage(font)), None)


@lru_cache(maxsize=24)
def _coverage(path: Path) -> frozenset[int]:
    with TTFont(path, fontNumber=0, lazy=True) as font:
        if path.name == _EMOJI_FONT and "CBDT" not in font:
            return frozenset()  # its vector edition, which Pillow draws blank
        # Placeholder glyph names spare fontTools from parsing the outlines of a CJK font to learn the real ones.
        font.setGlyphOrder([str(number) for number in range(font["maxp"].numGlyphs)])
        return frozenset(font.getBestCmap() or ())


@cache
def _installed() -> dict[str, Path]:
    folders = [Path(folder).expanduser() for folder in (*_FOLDERS, _WINDOWS)]
    return {path.name: path for folder in folders for path in sorted(folder.rglob("*.tt[fc]"))}
