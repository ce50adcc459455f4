"""Reach, threat, areas and fog on top of each other, at a phone's width, as people with each kind of sight see them."""

from dataclasses import replace
from functools import cache
from io import BytesIO
from itertools import combinations, cycle, product
from typing import get_args

import numpy as np
import pytest
from PIL import Image

from renders.drawing import palette
from renders.drawing.layout import lay_out
from renders.layers.header import header_band
from renders.picture import draw_map, render
from renders.scene import (
    MOST_MENACES,
    Art,
    Backdrop,
    Expanse,
    Frame,
    Haze,
    Marking,
    Menace,
    Scene,
    Scenery,
    ShadedCell,
    Shading,
)
from rules.battle.sight.areas import COLOURS, PATTERNS
from rules.field import Patch, Surface

PHONE = 550
OVERLAYS = ("reach", "threat", "area", "fog")
# On linear RGB: luminance, and the dichromacies of Machado, Oliveira and Fernandes (2009).
SIGHTS = {
    "greyscale": [[0.2126, 0.7152, 0.0722]] * 3,
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deuteranopia": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanopia": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
XYZ = np.array([[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]])  # white is 1, 1, 1
PLAIN = 10  # a difference in CIELAB of about four times the least that can be noticed
ENOUGH = 1 / 40  # of a cell, which is a mark of about six pixels by six
ARTS = {"dark art": (26, 24, 32), "light art": (240, 236, 224)}
PATCH = frozenset(product(range(4, 9), range(1, 6)))
FRAME = Frame(0, 0, 12, 6)


def lab(pixels, sight):
    shown = pixels / 255
    linear = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    seen = (linear @ np.array(SIGHTS[sight]).T).clip(0, 1) @ XYZ.T
    x, y, z = np.moveaxis(np.where(seen > 0.008856, np.cbrt(seen), 7.787 * seen + 16 / 116), -1, 0)
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], -1)


def apart(one, other):
    """The share of pixels that plainly differ."""
    return (np.linalg.norm(one - other, axis=-1) > PLAIN).mean()


@cache
def ground_of(under):
    ground = Scenery("square", 13, 7, close=True, explored=Expanse((1 << 91) - 1, 13))
    if under not in ARTS:
        return replace(ground, surface=under)
    grain = np.random.default_rng(1).integers(-12, 13, (35, 65, 1))
    file = BytesIO()
    Image.fromarray((grain + ARTS[under]).astype(np.uint8)).save(file, "PNG")
    return replace(ground, backdrop=Backdrop(Art(under, file.getvalue()), 0, 0, 13, 7))


def middle(under, overlays, colour="orange", pattern="stripes", threats=()):
    """Nine cells well inside them all, where no outline helps."""
    ground, dimmed = ground_of(under), sum(1 << y * 13 + x for x, y in PATCH)
    scene = Scene(
        ground,
        FRAME,
        reach=Shading(dict.fromkeys(PATCH if "reach" in overlays else [(0, 0)], ShadedCell())),
        threats=threats or (Menace("Orc", ("Orc",), dict.fromkeys(PATCH, 1)),) * ("threat" in overlays),
        markings=(Marking("Web", "", palette.SIDES[colour], pattern, PATCH),) * ("area" in overlays),
        haze=Haze(ground.explored, Expanse(ground.explored.cells - dimmed * ("fog" in overlays), 13)),
    )
    layout, image = lay_out(ground, FRAME), Image.open(BytesIO(render(scene).data)).convert("RGB")
    top, (left, up), (right, down) = header_band(scene.header, layout).height, *map(layout.at, [(5, 2), (7, 4)])
    half, side = layout.cell / 2, round(3 * layout.cell * PHONE / image.width)
    box = (left - half, top + up - half, right + half, top + down + half)
    return np.asarray(image.resize((side, side), Image.Resampling.LANCZOS, box), float)


@pytest.fixture(autouse=True)
def without_names(monkeypatch):
    """A reach must show by its own look, and not by the names in it."""
    monkeypatch.setattr("renders.picture.name_cells", lambda *_: None)


@pytest.mark.parametrize("under", [*ARTS, *get_args(Surface)])
def test_every_pile_of_overlays_is_told_from_every_other_by_any_eye(under):
    piles = {each: middle(under, each) for count in range(5) for each in combinations(OVERLAYS, count)}
    for sight in SIGHTS:
        seen = {pile: lab(pixels, sight) for pile, pixels in piles.items()}
        share, *pair = min((apart(seen[one], seen[other]), one, other) for one, other in combinations(piles, 2))
        assert share > ENOUGH, (sight, pair)


@pytest.mark.parametrize("under", ["dark art", "grass"])
def test_an_area_of_any_colour_and_pattern_shows_in_grey_with_or_without_a_reach(under):
    for others in ((), ("reach",)):
        bare = lab(middle(under, others), "greyscale")
        for colour, pattern in zip(COLOURS, cycle(PATTERNS)):
            marked = lab(middle(under, (*others, "area"), colour, pattern), "greyscale")
            assert apart(bare, marked) > ENOUGH, (others, colour, pattern)


@pytest.mark.parametrize("under", [*ARTS, "dungeon"])
def test_each_enemys_mark_is_told_from_the_others_by_any_eye(under):
    def marked(number):
        far = [Menace("", ("",), {(0, 0): 1})] * MOST_MENACES
        far[number] = Menace("", ("",), dict.fromkeys(PATCH, 1))
        return middle(under, ("reach",), threats=tuple(far))

    marks = [marked(number) for number in range(MOST_MENACES)]
    for sight in SIGHTS:
        assert min(apart(lab(one, sight), lab(other, sight)) for one, other in combinations(marks, 2)) > ENOUGH / 2


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize("layer", ["safe", "risky", "provoking", "threat"])
def test_a_pit_and_water_show_through(grid, layer):
    terrain = (Patch("pit", (4, 1), (5, 5), 10), Patch("water", (7, 1), (8, 5)))
    cells = dict.fromkeys(PATCH, ShadedCell())
    reach = {"safe": Shading(cells), "risky": Shading(risky=cells), "provoking": Shading(risky=cells, provoking=PATCH)}
    threats = (Menace("Orc", ("Orc",), dict.fromkeys(PATCH, 1)),) * (layer == "threat")
    bare = Scene(Scenery(grid, 13, 7, terrain, surface="dungeon", close=True), FRAME, reach=Shading())
    layout = lay_out(bare.ground, FRAME)

    def contrasts(scene):
        sheet = draw_map(scene, layout)[0]
        pit, floor, water = (np.array(sheet.getpixel(layout.at((x, 4.75)))) for x in (4, 6, 8))
        return np.linalg.norm([pit - floor, water - floor], axis=1)

    assert (contrasts(replace(bare, reach=reach.get(layer, Shading()), threats=threats)) > 0.6 * contrasts(bare)).all()
