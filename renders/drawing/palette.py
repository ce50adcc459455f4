"""One palette for both of Discord's themes: a light board inside a slate frame."""

from collections.abc import Sequence
from itertools import chain, cycle
from typing import get_args

from renders.scene import Colour, Livery, Shape
from rules.names import fold

Paint = tuple[int, int, int] | tuple[int, int, int, int]

WHITE = (255, 255, 255)
INK = (24, 28, 38)
SLATE = (37, 44, 60)
PANEL = (27, 33, 46)
CHIP = (50, 59, 80)
MUTED = (172, 183, 202)
GOLD = (255, 200, 46)

PAPER = (242, 233, 212)
SKY = (218, 236, 250)

WALL = (82, 84, 96)
RISE = (172, 164, 152)
PIT = (70, 54, 48)
WATER = (72, 150, 204)
SHALLOWS = (150, 214, 226)
DEEPS = (52, 82, 150)
MUD = (140, 114, 82)
FOREST = (96, 132, 74)
LEAVES = ((70, 128, 66), (92, 146, 66), (58, 116, 80))
SUNLIT = (220, 232, 120)
PLASTER = (226, 214, 188)
CLOUD = (238, 242, 250)
STORM = (128, 138, 156)
DOOR = (226, 158, 66)
OPEN_DOOR = (246, 212, 160)  # not white, which is for altitudes
GLASS = (110, 214, 255)
BORDER = (96, 92, 88)

SAFE = (96, 232, 170)
FARTHER = (214, 250, 230)
SAFE_INK = (5, 84, 64)
NAME_INK = (4, 46, 38)
RISKY = (255, 202, 92)
RISKY_INK = (150, 72, 0)
PROVOKING = (244, 238, 120)
DANGER = (206, 32, 48)
TAIL = (122, 44, 196)
ASTERN = (210, 164, 255)
WASH = 0.32  # how opaque a reach is
CONDITION = (112, 52, 176)
BUTTON = (88, 101, 242)  # as Discord's own
DOWN = (140, 143, 150)
HEALTHY = (96, 222, 132)
DYING = (255, 96, 88)
PROVOKING_RIM = DYING  # a red that a PNG holds exactly

ZONES = ((150, 190, 110), (236, 168, 88), (110, 170, 204), (216, 124, 116), (164, 136, 200), (96, 186, 164))

# A PNG holds these exactly, and any other colour nearly.
TERRAINS = (WALL, RISE, PIT, WATER, SHALLOWS, MUD, FOREST, *LEAVES, PLASTER)
WASHES = (SAFE, FARTHER, RISKY, PROVOKING, ASTERN)
MARKS = (
    WHITE,
    INK,
    SLATE,
    PANEL,
    CHIP,
    MUTED,
    GOLD,
    DOOR,
    OPEN_DOOR,
    GLASS,
    BORDER,
    SAFE_INK,
    NAME_INK,
    RISKY_INK,
    DANGER,
    TAIL,
    CONDITION,
    BUTTON,
    DOWN,
    HEALTHY,
    DYING,
)

# The first six follow Okabe and Ito's set, which stays apart in every common form of colour blindness.
SIDES: dict[str, Colour] = {
    "blue": (16, 104, 200),
    "red": (210, 62, 24),
    "green": (0, 138, 104),
    "yellow": (244, 214, 56),
    "purple": (166, 70, 158),
    "cyan": (104, 196, 240),
    "black": (46, 46, 54),
    "orange": (240, 152, 16),
    "white": (246, 246, 246),
    "pink": (246, 156, 196),
    "brown": (124, 82, 46),
    "grey": (108, 116, 128),
}
_ALSO = {"gray": "grey", "silver": "grey", "gold": "yellow", "violet": "purple", "crimson": "red", "teal": "cyan"}


def liveries(sides: Sequence[str]) -> dict[str, Livery]:
    """A look for each side. Shapes go in order; a side named for a colour gets it, and the rest take what is left."""
    named: dict[str, Colour] = {}
    for side in sides:
        colours = [SIDES.get(_ALSO.get(word, word)) for word in fold(side).split()]
        if colour := next((each for each in colours if each and each not in named.values()), None):
            named[side] = colour
    spare = chain((each for each in SIDES.values() if each not in named.values()), cycle(SIDES.values()))
    shapes = cycle(get_args(Shape))
    return {side: Livery(named.get(side) or next(spare), next(shapes)) for side in sides}


def mix(one: Colour, other: Colour, share: float) -> Colour:
    """`one`, moved that share of the way to `other`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue


def faded(colour: Colour, opacity: float) -> Paint:
    return *colour, round(255 * opacity)


def contrast(one: Colour, other: Colour) -> float:
    """From 1 to 21, as the Web Content Accessibility Guidelines reckon it."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (part / 3294.6 if part <= 10 else ((part / 255 + 0.055) / 1.055) ** 2.4 for part in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def ink_on(colour: Colour) -> Colour:
    """Dark or white, whichever reads better on it."""
    return INK if 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2] > 150 else WHITE


def line_colour(colour: Colour) -> Colour:
    """A side's colour, dark enough for a thin line on the board."""
    return mix(colour, INK, 0.35) if ink_on(colour) == INK else colour
