"""The grounds that a battle can be fought on: the colours of each, and what its terrain is made of."""

from collections.abc import Mapping
from dataclasses import dataclass

from renders.drawing.palette import mix
from renders.scene import Colour
from rules.field import Surface, TerrainLook

TONES = 17  # few, so that a picture is mostly runs of one colour, and its file is small


@dataclass(frozen=True)
class Land:
    """`shades` run from the ground's lowest tone to its highest, and the middle one is its own colour.

    `wall` and `rough` are how a wall and difficult terrain look unless the GM says, and `high` a wall with a top. The
    water and pits of a `built` place have straight sides.
    """

    shades: tuple[Colour, ...]
    line: Colour
    rock: Colour
    upland: Colour
    bank: Colour
    wall: TerrainLook = "rock"
    high: TerrainLook = "rock"
    rough: TerrainLook = "rubble"
    stone: Colour = (214, 204, 184)
    roof: Colour = (186, 104, 76)
    built: bool = False
    snowy: bool = False

    @property
    def colour(self) -> Colour:
        return self.shades[len(self.shades) // 2]

    @property
    def tones(self) -> list[Colour]:
        steps = (divmod(tone * (len(self.shades) - 1), TONES - 1) for tone in range(TONES - 1))
        blends = (mix(self.shades[at], self.shades[at + 1], part / (TONES - 1)) for at, part in steps)
        return [*blends, self.shades[-1]]


LANDS: Mapping[Surface, Land] = {
    "sky": Land(
        ((158, 198, 160), (152, 198, 196), (160, 204, 236), (204, 227, 246), (244, 249, 254)),
        line=(52, 96, 140),
        rock=(132, 130, 140),
        upland=(164, 184, 128),
        bank=(232, 224, 184),
        rough="forest",
        snowy=True,
    ),
    "grass": Land(
        ((138, 168, 96), (178, 200, 122), (214, 220, 152)),
        line=(58, 84, 36),
        rock=(140, 134, 126),
        upland=(208, 210, 146),
        bank=(226, 208, 156),
        rough="forest",
    ),
    "dungeon": Land(
        ((160, 148, 132), (200, 190, 172), (228, 220, 204)),
        line=(62, 52, 46),
        rock=(122, 114, 110),
        upland=(190, 180, 164),
        bank=(146, 140, 132),
        wall="masonry",
        high="masonry",
        stone=(152, 154, 160),
        built=True,
    ),
    "road": Land(
        ((136, 140, 150), (158, 162, 170), (176, 178, 182), (196, 192, 180), (244, 238, 214)),
        line=(52, 54, 62),
        rock=(146, 132, 116),
        upland=(198, 184, 156),
        bank=(216, 212, 200),
        wall="masonry",
        high="building",
        roof=(172, 108, 84),
        built=True,
    ),
    "desert": Land(
        ((208, 168, 112), (232, 202, 148), (248, 228, 182)),
        line=(120, 78, 36),
        rock=(182, 112, 74),
        upland=(226, 166, 112),
        bank=(158, 176, 104),
        roof=(204, 150, 104),
    ),
    "snow": Land(
        ((188, 206, 228), (226, 235, 245), (252, 253, 255)),
        line=(74, 100, 140),
        rock=(122, 130, 146),
        upland=(178, 190, 208),
        bank=(186, 220, 236),
        rough="forest",
        snowy=True,
    ),
    "parchment": Land(
        ((214, 190, 146), (238, 222, 186), (250, 240, 214)),
        line=(104, 76, 44),
        rock=(150, 130, 106),
        upland=(216, 196, 156),
        bank=(206, 184, 140),
        wall="masonry",
    ),
}
