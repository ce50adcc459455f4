"""Units' silhouettes, from game-icons.net: which one fits a name, and each as a mask."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont, ImageOps

from renders.drawing.cache import sprite
from rules.names import fold

LETTERS = "letters"  # in place of an icon: the unit's initials

_FOLDER = Path(__file__).with_name("game-icons")
_WORD = re.compile(r"[^\W\d_]+")
_PERSON = "person"
_VAGUE_PRESETS = {"person", "human", "fighter", "walker", "runner", "crew", "fixture"}
_INSIDE = 0.985  # of an icon's ink lies in the circle that it is fitted to


@dataclass(frozen=True)
class Icon:
    """As icons.toml explains."""

    art: str
    words: Sequence[str] = ()
    sideways: bool = False


_CATALOGUE = tomllib.loads((_FOLDER / "icons.toml").read_text("utf-8"))
ICONS = {name: Icon(**each) for name, each in _CATALOGUE["icons"].items()}
MEANINGS: dict[str, str] = {fold(word): name for name, icon in ICONS.items() for word in (name, *icon.words)}


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower() if text.isascii() else fold(text)))


_PHRASES = {_words(word): name for word, name in MEANINGS.items()}


@lru_cache(maxsize=2048)
def in_name(name: str) -> str | None:
    """The last word that calls for one decides, since a giant rat is a rat."""
    words = _words(name)
    for end in range(len(words), 0, -1):
        for last in (words[end - 1], words[end - 1].removesuffix("s")):
            if found := _PHRASES.get((*words[max(0, end - 2) : end - 1], last)) or _PHRASES.get((last,)):
                return found
    return None


def of_preset(preset: str, name: str) -> str | None:
    """A creature's kind comes before its trade, as in `goblin warrior`. A vague preset gives way to the unit's name."""
    if preset in _VAGUE_PRESETS and (named := in_name(name)):
        return named
    return MEANINGS.get(fold(preset)) or in_name(re.sub(" (warrior|soldier|guard|captain)$", "", preset))


def usual(system: str, stats: Mapping[str, str]) -> str:
    """For a unit that nothing else fits."""
    for stat, value, icon in _usual_in(system):
        if not stat or (stat in stats and value in ("", stats[stat])):
            return icon
    return _PERSON


@cache
def _usual_in(system: str) -> list[tuple[str, str, str]]:
    rules = ((*case.partition(" "), icon) for case, icon in _CATALOGUE["usual"].items())
    return [(*pair.partition("=")[::2], icon) for its, _, pair, icon in rules if its == system]


@sprite
def silhouette(name: str, width: int, *, west: bool = False) -> Image.Image:
    """A mask, fitted to a circle of that width. One seen from the side looks east, or else `west`."""
    image = ImageOps.mirror(_fitted(name)) if west and ICONS[name].sideways else _fitted(name)
    side = 2 * round(width * 0.6)
    return image.resize((side, side), Image.Resampling.LANCZOS)


@sprite
def _fitted(name: str) -> Image.Image:
    """In the middle of a square that is a fifth wider than its circle."""
    em = 160
    image = Image.new("L", (em, em))
    font = ImageFont.truetype(_FOLDER / "icons.otf", em, layout_engine=ImageFont.Layout.BASIC)
    ImageDraw.Draw(image).text((0, em), _characters()[ICONS[name].art], 255, font, "ls")
    ink = np.argwhere(np.asarray(image) > 127)[::3, ::-1]
    middle = (ink.min(axis=0) + ink.max(axis=0)) * 0.35 + ink.mean(axis=0) * 0.3
    distances = np.sort(np.hypot(*(ink - middle).T))
    half, (x, y) = round(1.2 * distances[int(len(distances) * _INSIDE)]), middle.round().astype(int).tolist()
    return image.crop((x - half, y - half, x + half, y + half))


@cache
def _characters() -> dict[str, str]:
    with TTFont(_FOLDER / "icons.otf", lazy=True) as font:
        return {name: chr(code) for code, name in font.getBestCmap().items()}
