"""One token on a plain sheet."""

import random
from dataclasses import replace
from itertools import cycle, product

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from renders.drawing import palette
from renders.drawing.craft import PLANS, draw_craft
from renders.drawing.icons import ICONS, silhouette
from renders.drawing.layout import lay_out, outline
from renders.drawing.pen import bearing, toward
from renders.layers.placing import Placed, place
from renders.layers.tokens import draw_shadow
from renders.layers.units import draw_tabs, draw_units, first_touch
from renders.scene import Frame, Scenery, Token

LIVERIES = list(palette.liveries([f"side {n}" for n in range(7)]).values())
FACINGS = [("square", angle) for angle in (None, *range(0, 360, 45))] + [("hex", a) for a in (None, *range(0, 360, 60))]
FACED = [each for each in FACINGS if each[1] is not None]
STEPS = {"square": 45, "hex": 60}
WOLF = Token("Wo", "Wolf", LIVERIES[0], (0, 0), icon="wolf")
MIDDLE = (100, 100)


def drawn(token, size, grid="square", *, roomy=False):
    """As on a map, among neighbours unless it is `roomy`."""
    sheet, layout = Image.new("RGBA", (200, 200)), lay_out(Scenery(grid, 9, 9), Frame(0, 0, 8, 8))
    for draw in (draw_units, draw_tabs):
        draw(sheet, layout, [Placed(token, MIDDLE, size, alone=roomy, open_ahead=roomy)])
    return sheet


def inked(sheet):
    return np.asarray(sheet.getchannel("A")) > 128


@pytest.mark.parametrize(("grid", "facing"), FACINGS)
@pytest.mark.parametrize("icon", ["ship", "plane", "wolf"])
def test_among_neighbours_a_token_with_its_nose_and_badges_stays_in_its_cell(grid, facing, icon):
    for size in (40, 56, 96):
        outside = Image.new("L", (200, 200), 255)
        corners = outline(grid, (size + 3) * (1.155 if grid == "hex" else 1), size + 3)  # and the line about it
        ImageDraw.Draw(outside).polygon([(100 + x, 100 + y) for x, y in corners], 0)
        for livery in LIVERIES:
            busy = replace(WOLF, icon=icon, livery=livery, facing=facing, tab="12", altitude=120, health=0.5)
            spilt = inked(drawn(replace(busy, conditions=1), size, grid)) & (np.asarray(outside) > 0)
            assert spilt.sum() <= 2, (size, livery.shape)


@pytest.mark.parametrize(("grid", "facing"), FACED)
@pytest.mark.parametrize("icon", ["wolf", "", "ship"])
def test_the_nose_shows_the_facing_and_no_badge_covers_it(grid, facing, icon):
    for livery in LIVERIES[:4]:
        bare = replace(WOLF, livery=livery, facing=facing, icon=icon)
        ahead, plain = [tuple(map(int, toward(facing, out, MIDDLE))) for out in range(12, 40)], drawn(bare, 56, grid)
        dark = [at for at in ahead if plain.getpixel(at) == (*palette.INK, 255)]
        assert len(dark) >= 6
        busy = drawn(replace(bare, tab="3", altitude=12, health=0.5, conditions=2), 56, grid)
        assert all(busy.getpixel(at) == (*palette.INK, 255) for at in dark)


@pytest.mark.parametrize(("grid", "facing"), FACED)
def test_whatever_its_icon_a_tokens_farthest_point_is_the_way_it_faces(grid, facing):
    for livery, icon in zip(cycle(LIVERIES), ["wolf", "", *PLANS]):
        ink = np.argwhere(inked(drawn(replace(WOLF, livery=livery, icon=icon, facing=facing), 48, grid, roomy=True)))
        y, x = max(ink - 99.5, key=lambda point: np.hypot(*point))
        assert abs((bearing((0, 0), (x, y)) - facing + 180) % 360 - 180) <= 6, icon
        assert np.hypot(x, y) > 0.58 * 48


@pytest.mark.parametrize(("grid", "facing"), FACINGS)
def test_in_a_tight_cell_badges_leave_the_icon_showing(grid, facing):
    for livery in LIVERIES[:2]:
        bare = replace(WOLF, livery=livery, facing=facing)
        plain, blank = (np.asarray(drawn(replace(bare, icon=icon, label=" "), 48, grid), int) for icon in ("wolf", ""))
        icon = np.abs(plain - blank).max(axis=2) > 100
        busy = np.asarray(drawn(replace(bare, tab="3", altitude=6, health=0.5, conditions=1), 48, grid), int)
        assert (np.abs(busy - plain).max(axis=2)[icon] > 40).mean() < 0.12


@pytest.mark.parametrize("grid", ["square", "hex"])
@pytest.mark.parametrize("seed", range(6))
def test_in_a_crowd_no_token_touches_another(grid, seed):
    dice, layout = random.Random(seed), lay_out(Scenery(grid, 20, 12), Frame(0, 0, 19, 11))
    looks = {"tab": "7", "altitude": 4, "health": 1}
    crowd = [
        replace(WOLF, point=at, icon=dice.choice(["ship", "wolf"]), facing=dice.randrange(0, 360, STEPS[grid]), **looks)
        for at in dice.sample(list(product(range(6), range(5))), 13)
    ]
    layers = np.zeros(layout.size[::-1], int)
    for each in place(crowd, layout):
        sheet = Image.new("RGBA", layout.size)
        draw_units(sheet, layout, [each])
        draw_tabs(sheet, layout, [each])
        layers += inked(sheet)
    assert (layers > 1).sum() <= 12  # the edges of badges in neighbouring cells may meet


def test_every_craft_has_an_icon_and_a_plan_of_its_own():
    assert PLANS.keys() <= ICONS.keys()
    assert len({draw_craft(name, LIVERIES[0].colour, (40, 40), 0).tobytes() for name in PLANS}) == len(PLANS)


def test_every_icon_has_ink_of_its_own():
    masks = [silhouette(name, 40) for name in ICONS]
    assert len({mask.tobytes() for mask in masks}) == len(ICONS)
    assert min(np.asarray(mask).mean() for mask in masks) > 12


def weight(mask):
    """Where its ink lies, about its middle."""
    ink = np.asarray(mask, float)
    return np.array([(ink.sum(axis) * (np.arange(len(ink)) - len(ink) / 2 + 0.5)).sum() for axis in (0, 1)]) / ink.sum()


@pytest.mark.parametrize("facing", [0, 45, 60, 90, 120, 135, 180, 225, 240, 270, 300, 315])
def test_a_ship_lies_along_its_course_with_a_sharp_bow_and_a_blunt_stern(facing):
    hull = np.argwhere(inked(draw_craft("ironclad", LIVERIES[0].colour, (100, 100), facing)))[:, ::-1]
    along, across = (hull @ np.array(toward(facing + turn, 1)) for turn in (0, 90))
    assert np.ptp(along) > 1.8 * np.ptp(across)
    assert np.ptp(across[along > along.max() - 10]) < 0.7 * np.ptp(across[along < along.min() + 10])


def test_a_head_looks_the_way_it_faces_and_stays_upright():
    east, west = silhouette("wolf", 60), silhouette("wolf", 60, west=True)
    assert east != west
    assert np.abs(np.asarray(ImageOps.mirror(west), int) - np.asarray(east)).max() <= 2


def test_a_shadow_falls_farther_off_the_higher_a_unit_is():
    def offset(lift):
        sheet = Image.new("RGBA", (200, 200))
        draw_shadow(sheet, replace(WOLF, lift=lift), MIDDLE, 56, 56)
        return np.hypot(*weight(sheet.getchannel("A"))) if sheet.getbbox() else None

    low, middling, high = map(offset, (1, 4, 12))
    assert offset(0) is None
    assert 8 < low < middling - 5 < high - 10


@pytest.mark.parametrize("angle", range(0, 360, 15))
def test_the_stalk_of_a_name_stops_short_of_any_badge(angle):
    token = replace(WOLF, altitude=12, conditions=2, facing=45)
    layout, start = lay_out(Scenery("square", 9, 9), Frame(0, 0, 8, 8)), toward(angle, 70, MIDDLE)
    end = first_touch(layout, Placed(token, MIDDLE, 56, alone=True, open_ahead=True), start, MIDDLE)
    solid = np.asarray(drawn(token, 56, roomy=True).getchannel("A")) == 255
    xs, ys = np.rint(np.linspace(start, end, 100)).astype(int).T
    assert not solid[ys[:85], xs[:85]].any()
    assert solid[ys[-1] - 2 : ys[-1] + 3, xs[-1] - 2 : xs[-1] + 3].any()
