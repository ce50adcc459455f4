"""Writing the names of many cells. A column shares its letters and a row its number, so a name is two cached parts."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from typing import Any, NamedTuple

from PIL import Image, ImageFilter

from renders.drawing import lettering
from renders.drawing.layout import Layout, column_name
from renders.drawing.palette import INK, Paint
from renders.drawing.tiling import by_column
from rules.field import Cell

LINE = 0.84  # of its size, the height of a line of capitals that is set close
NARROWEST = 8  # tenths of a letter's proper width

Ink = tuple[Paint, Paint | None]  # and its halo


class Typesetting(NamedTuple):
    """A name is `rise` above its cell's centre, and condensed towards `width`."""

    size: int
    ink: Ink
    width: float = inf
    rise: float = 0


class _Part(NamedTuple):
    pixels: Any
    width: int
    half_height: int


def write_names(sheet: Image.Image, layout: Layout, cells: Iterable[Cell], setting: Typesetting) -> None:
    size, ink, width, rise = setting
    paste, figures, edge = sheet.im.paste, width_of(str(layout.frame.bottom + 1), size), _halo_width(size, ink)
    for column, rows in by_column(layout, cells):
        (x, y), letters = layout.at((column, 0)), column_name(column)
        tenths = max(NARROWEST, int(min(10, 10 * width / (width_of(letters, size) + figures))))
        first, lead, up = _part(letters, size, ink, tenths)
        for row in rows:
            second, length, its_up = _part(str(row + 1), size, ink, tenths, True)
            left, middle = int(x) - (lead + length - edge) // 2, int(y - rise) + row * layout.cell
            paste(first, (left, middle - up, left + lead, middle + up), first)
            left += lead - edge
            paste(second, (left, middle - its_up, left + length, middle + its_up), second)


def width_of(words: str, size: int) -> int:
    return _part(words, size, (INK, None), 10).width


def _halo_width(size: int, ink: Ink) -> int:
    return max(2, round(size / 9)) if ink[1] else 0


@lru_cache(maxsize=1024)
def _part(words: str, size: int, ink: Ink, tenths: int, follows: bool = False) -> _Part:
    """Without its blank rows, which take as long to lay as the rest. One that `follows` has no halo on its left."""
    (colour, halo), edge = ink, _halo_width(size, ink)
    line = lettering.condensed(words, size, colour, tenths)
    _, top, _, bottom = line.getbbox() or (0, 0, *line.size)
    blank = min(top, line.height - bottom) - edge
    line = line.crop((0 if follows else -edge, blank, line.width + edge, line.height - blank))
    if halo:
        spread = line.getchannel("A").filter(ImageFilter.BoxBlur(edge))
        under = Image.new("RGBA", line.size, halo)
        under.putalpha(spread.point([min(level * 12, (*halo, 255)[3]) for level in range(256)]))
        line = Image.alpha_composite(under, line)
    return _Part(line.convert("RGBa").im, line.width, line.height // 2)
