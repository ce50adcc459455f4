"""One token on a plain sheet."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from renders.drawing import palette
from renders.drawing.icons import ICONS, silhouette
from renders.drawing.layout import outline
from renders.drawing.pen import toward
from renders.layers.badges import draw_badges
from renders.layers.tokens import draw_body, draw_shadow
from renders.scene import Token

LIVERIES = list(palette.liveries([f"side {n}" for n in range(7)]).values())
FACINGS = [("square", angle) for angle in (None, *range(0, 360, 45))] + [("hex", a) for a in (None, *range(0, 360, 60))]
SHIP = Token("WT", "Wind Thorn", LIVERIES[0], (0, 0), icon="ship")
MIDDLE = (100, 100)


def drawn(token, size, grid="square"):
    sheet = Image.new("RGBA", (200, 200))
    draw_body(sheet, token, MIDDLE, size, grid)
    draw_badges(sheet, token, MIDDLE, size, grid)
    return sheet


@pytest.mark.parametrize(("grid", "facing"), FACINGS)
def test_a_token_with_its_facing_and_badges_stays_in_its_cell(grid, facing):
    for size in (40, 56, 96):
        outside = Image.new("L", (200, 200), 255)
        corners = outline(grid, (size + 3) * (1.155 if grid == "hex" else 1), size + 3)  # and the line about it
        ImageDraw.Draw(outside).polygon([(100 + x, 100 + y) for x, y in corners], 0)
        for livery in LIVERIES:
            busy = replace(SHIP, livery=livery, facing=facing, tab="12", altitude=120, health=0.5, conditions=1)
            inked = np.asarray(drawn(busy, size, grid).getchannel("A")) > 128
            assert not (inked & (np.asarray(outside) > 0)).any(), (size, livery.shape)


@pytest.mark.parametrize(("grid", "facing"), [each for each in FACINGS if each[1] is not None])
@pytest.mark.parametrize("icon", ["ship", ""])
def test_the_pointer_shows_the_facing_and_no_badge_covers_it(grid, facing, icon):
    for livery in LIVERIES[:4]:
        bare = replace(SHIP, livery=livery, facing=facing, icon=icon)
        ahead = [tuple(map(int, toward(facing, out, MIDDLE))) for out in range(16, 40)]
        dark = [at for at in ahead if drawn(bare, 56, grid).getpixel(at) == (*palette.INK, 255)]
        assert len(dark) >= 6
        busy = drawn(replace(bare, tab="3", altitude=12, health=0.5, conditions=2), 56, grid)
        assert all(busy.getpixel(at) == (*palette.INK, 255) for at in dark[2:])


def test_every_icon_has_ink_of_its_own():
    masks = [silhouette(name, 40, None) for name in ICONS]
    assert len({mask.tobytes() for mask in masks}) == len(ICONS)
    assert min(np.asarray(mask).mean() for mask in masks) > 12


def weight(mask):
    """Where its ink lies, about its middle."""
    ink = np.asarray(mask, float)
    return np.array([(ink.sum(axis) * (np.arange(len(ink)) - len(ink) / 2 + 0.5)).sum() for axis in (0, 1)]) / ink.sum()


@pytest.mark.parametrize("facing", [0, 45, 60, 90, 120, 135, 180, 225, 240, 270, 300, 315])
def test_a_craft_lies_along_its_course_and_keeps_its_keel_down(facing):
    hull = np.argwhere(np.asarray(silhouette("submarine", 100, facing)) > 127)[:, ::-1] - 59.5
    along = np.array(toward(facing, 1))
    assert np.ptp(hull @ along) > 2 * np.ptp(hull @ np.array(toward(facing + 90, 1)))
    across = hull @ np.array(toward(facing + 90, 1))
    tower = hull[abs(across - np.median(across)).argmax()] - np.median(hull, axis=0)
    assert facing % 180 == 0 or tower[1] < 0


def test_a_head_looks_the_way_it_faces_and_stays_upright():
    east, west = silhouette("wolf", 60, 45), silhouette("wolf", 60, 225)
    assert east == silhouette("wolf", 60, None) != west
    assert np.abs(np.asarray(ImageOps.mirror(west), int) - np.asarray(east)).max() <= 2


def test_a_shadow_falls_farther_off_the_higher_a_unit_is():
    def offset(lift):
        sheet = Image.new("RGBA", (200, 200))
        draw_shadow(sheet, replace(SHIP, lift=lift), MIDDLE, 56, 56)
        return np.hypot(*weight(sheet.getchannel("A"))) if sheet.getbbox() else None

    low, middling, high = map(offset, (1, 4, 12))
    assert offset(0) is None
    assert 8 < low < middling - 5 < high - 10
