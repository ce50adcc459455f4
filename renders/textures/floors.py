"""What a zone is floored with, going by a word in its name. Each floor is a small sheet that repeats."""

from collections.abc import Callable, Mapping
from itertools import product
from typing import NamedTuple

import regex
from PIL import Image

from renders.drawing.cache import texture
from renders.drawing.palette import INK, WHITE, ZONES, mix
from renders.drawing.pen import XY, Pen, toward
from renders.scene import Colour
from renders.textures.noise import Chance, chance_of
from rules.names import fold

FLOORED = 0.8  # how opaque a floor is
_UNITS = 6  # stones or boards along each side of the sheet


class Floor(NamedTuple):
    """`words` name the places that have it."""

    colour: Colour
    words: str


FLOORS: Mapping[str, Floor] = {
    "flagstones": Floor((176, 176, 184), "hall keep crypt tomb dungeon tower cell vault corridor stair room chamber"),
    "cobbles": Floor((190, 172, 146), "gate street square market bridge alley well plaza courtyard lane wall rampart"),
    "tiles": Floor((200, 146, 138), "chapel temple shrine church altar throne palace ballroom roof kitchen lobby"),
    "boards": Floor((216, 164, 104), "stable barn deck tavern inn bar dock pier cabin hold loft library mill"),
    "grass": Floor(ZONES[0], "yard garden field meadow lawn park hill forest wood grove orchard glade clearing marsh"),
    "earth": Floor((204, 164, 108), "road path trail bank beach shore cave mine camp arena pit dune desert ruin"),
    "water": Floor(ZONES[2], "river lake sea pond pool moat ford stream canal harbour harbor water bay sewer"),
}
_BY_WORD = {word: name for name, floor in FLOORS.items() for word in floor.words.split()}


def floor_in(name: str) -> str | None:
    """The last such word decides, as in `River bank`."""
    words = reversed(regex.findall(r"\p{L}+", fold(name)))
    return next(filter(None, (_BY_WORD.get(each) or _BY_WORD.get(each.removesuffix("s")) for each in words)), None)


@texture
def floor_sheet(floor: str, unit: int) -> Image.Image:
    """`unit` is the width of a flagstone in pixels."""
    pen, side, colour = Pen(unit * _UNITS), unit * _UNITS, FLOORS[floor].colour
    pen.box(side + 4, side + 4, 0, colour)
    _PAINTERS[floor](pen, chance_of(floor), unit, colour)
    return pen.done().convert("RGB")


def _wrapped(spot: XY, unit: int) -> list[XY]:
    """A place in units, and its repeats that may show on the sheet."""
    repeats = ((spot[0] + across * _UNITS, spot[1] + down * _UNITS) for across, down in product((-1, 0, 1), repeat=2))
    return [(x * unit, y * unit) for x, y in repeats if max(abs(x), abs(y)) < _UNITS]


def _laid(width: float, height: float, rounding: float) -> Callable[[Pen, Chance, int, Colour], None]:
    """Courses of stones or boards of that size in units, which break their joints."""

    def paint(pen: Pen, chance: Chance, unit: int, colour: Colour) -> None:
        pen.box(unit * _UNITS + 4, unit * _UNITS + 4, 0, mix(colour, INK, 0.2))
        for row, column in product(range(round(_UNITS / height)), range(round(_UNITS / width))):
            tone = mix(colour, WHITE, chance.choice((0.04, 0.12, 0.2)))
            spot = ((column + row % 2 / 2) * width - _UNITS / 2, row * height - _UNITS / 2)
            for centre in _wrapped(spot, unit):
                pen.box(width * unit - 1.5, height * unit - 1.5, rounding * unit, tone, centre)

    return paint


def _tiles(pen: Pen, _: Chance, unit: int, colour: Colour) -> None:
    for x, y in product(range(-_UNITS // 2, _UNITS // 2 + 1), repeat=2):
        corners = [toward(angle, unit / 2, (x * unit, y * unit)) for angle in range(0, 360, 90)]
        pen.polygon(corners, mix(colour, WHITE, 0.3))


def _strewn(count: int, shape: list[list[XY]]) -> Callable[[Pen, Chance, int, Colour], None]:
    """Pale patches, and so many of a shape, whose strokes are in units."""

    def paint(pen: Pen, chance: Chance, unit: int, colour: Colour) -> None:
        for x, y, width in chance.uniform((-3, -3, 1), (3, 3, 2.4), (7, 3)).tolist():
            for centre in _wrapped((x, y), unit):
                pen.box(width * unit, width * unit / 2, width * unit / 4.2, mix(colour, WHITE, 0.12), centre)
        for number in range(count):  # spread evenly, by the golden ratio
            spot = (number / count * _UNITS - 3, (number * 0.618 + chance.uniform(0, 0.12)) % 1 * _UNITS - 3)
            ink = mix(colour, INK, 0.34) if number % 3 else mix(colour, WHITE, 0.55)
            for (x, y), line in product(_wrapped(spot, unit), shape):
                pen.line([(x + across * unit, y + down * unit) for across, down in line], ink, unit / 15)

    return paint


_PAINTERS: Mapping[str, Callable[[Pen, Chance, int, Colour], None]] = {
    "flagstones": _laid(1.5, 1, 0.06),
    "cobbles": _laid(0.75, 0.6, 0.22),
    "tiles": _tiles,
    "boards": _laid(3, 0.5, 0),
    "grass": _strewn(21, [[(lean / 3, 0), (lean, -0.26)] for lean in (-0.16, 0, 0.16)]),
    "earth": _strewn(21, [[(0, 0), (0.1, 0)], [(0.26, 0.12), (0.29, 0.12)]]),
    "water": _strewn(13, [[(step * 0.16, step % 2 * -0.09) for step in range(5)]]),
}
