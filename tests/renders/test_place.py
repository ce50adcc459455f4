"""The ground, its terrain and its coordinates, as pictures."""

import random
import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from renders.drawing import cell_names, lettering, palette
from renders.drawing.layout import lay_out
from renders.layers import ground, rulers
from renders.layers.coordinates import name_box, named_every
from renders.layers.ground import base
from renders.picture import render
from renders.scene import Expanse, Frame, Scene, Scenery, Token
from renders.textures.surfaces import LANDS
from rules.field import LOOKS, Patch

PHONE = 550
GRIDS = pytest.mark.parametrize("grid", ["square", "hex"])
KINDS = [
    *(Patch(kind, (0, 0), (0, 0), on_top=kind == "difficult", look=look) for look, kind in LOOKS.items()),
    *(Patch(kind, (0, 0), (0, 0), height) for kind in ("wall", "water", "pit") for height in (1, 5)),
]


def strewn(width, height, count, seed=1):
    dice = random.Random(seed)
    corners = [(dice.randrange(width), dice.randrange(height)) for _ in range(count)]
    ends = [(min(width - 1, x + dice.randrange(4)), min(height - 1, y + dice.randrange(3))) for x, y in corners]
    return tuple(replace(dice.choice(KINDS), first=a, last=b) for a, b in zip(corners, ends, strict=True))


def drawn(scenery, frame=None):
    layout = lay_out(scenery, frame or scenery.extent)
    return base(scenery, layout), layout


def about(sheet, layout, point, cells=0.3):
    (x, y), half = layout.at(point), round(cells * layout.cell)
    return np.asarray(sheet.crop((round(x) - half, round(y) - half, round(x) + half, round(y) + half)), int)


def block(kind, height=None, look=None, **scenery):
    """Terrain at D3:F5."""
    patch = Patch(kind, (3, 2), (5, 4), height, on_top=kind == "difficult", look=look)
    return drawn(Scenery("square", 10, 7, (patch,), close=True, **scenery))


def contrast(one, other):
    """From the Web Content Accessibility Guidelines."""
    parts = np.array([one, other]) / 255
    light = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ (0.2126, 0.7152, 0.0722)
    return (light.max() + 0.05) / (light.min() + 0.05)


@GRIDS
def test_a_crop_is_a_part_of_the_whole(grid):
    scenery = Scenery(grid, 40, 40, strewn(40, 40, 90), surface="grass", close=True)
    (one, first), (other, second) = (drawn(scenery, Frame(x, y, x + 16, y + 11)) for x, y in ((10, 12), (15, 15)))
    assert (about(one, first, (21, 19), 3.5) == about(other, second, (21, 19), 3.5)).all()


def test_another_process_draws_the_same_bytes():
    scene = Scene(Scenery("hex", 12, 8, strewn(12, 8, 14), surface="sky"), Frame(0, 0, 11, 7))
    script = "import sys; from renders.picture import render; from renders.scene import *; from rules.field import *\n"
    script += f"sys.stdout.buffer.write(render({scene!r}).data)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout == render(scene).data


@GRIDS
@pytest.mark.parametrize("patch", KINDS, ids=lambda each: f"{each.name} {each.height}")
def test_terrain_fills_its_own_cell_and_leaves_the_middle_of_the_next(grid, patch):
    bare = Scenery(grid, 26, 14, surface="grass")
    (plain, layout), (sheet, _) = (
        drawn(bare),
        drawn(replace(bare, terrain=(replace(patch, first=(5, 4), last=(5, 4)),))),
    )
    changed = {
        (x, y)
        for x in range(3, 8)
        for y in range(2, 7)
        if np.abs(about(sheet, layout, (x, y), 0.15) - about(plain, layout, (x, y), 0.15)).mean() > 12
    }
    assert changed == {(5, 4)}


def test_each_ground_and_each_look_is_unlike_the_others():
    grounds = [about(*drawn(Scenery("square", 10, 7, surface=each)), (4, 3), 3).mean((0, 1)) for each in LANDS]
    assert min(np.abs(one - other).max() for one, other in combinations(grounds, 2)) > 15
    looks = [block(kind, 2 if kind == "wall" else None, look) for look, kind in LOOKS.items()]
    looks = [about(*each, (4, 3), 1.5) for each in (*looks, block("water"), block("pit"), block("wall"))]
    assert min(np.abs(one - other).mean() for one, other in combinations(looks, 2)) > 15


@pytest.mark.parametrize(("surface", "usual"), [("grass", "forest"), ("dungeon", "rubble")])
def test_difficult_terrain_suits_the_ground(surface, usual):
    assert block("difficult", surface=surface)[0] == block("difficult", look=usual, surface=surface)[0]


def test_a_higher_wall_throws_a_longer_shadow_to_the_south_east():
    def shade(height, point, **scenery):
        return (about(*block("clear"), point) - about(*block("wall", height, **scenery), point)).sum()

    low, middling, high = (shade(height, (5.85, 3)) for height in (1, 3, 6))
    assert 0 < low < middling < high
    assert shade(6, (2.15, 3)) < low / 2
    assert shade(5, (5.85, 3), step=5) == low


def test_water_that_runs_into_the_dark_has_no_shore_there():
    """Columns A to E are explored."""
    explored = Expanse(sum(0b11111 << 10 * row for row in range(7)), 10)
    seen, whole = (
        drawn(Scenery("square", 10, 7, (Patch("water", (2, 0), (last, 6)),), explored=fog))
        for last, fog in ((4, explored), (9, None))
    )
    assert (about(*seen, (4, 3), 0.48) == about(*whole, (4, 3), 0.48)).all()
    assert (about(*seen, (6, 3), 1.48) == palette.INK).all()


@pytest.mark.parametrize("surface", LANDS)
def test_the_ground_is_calm_beside_a_token(surface):
    sheet, layout = drawn(Scenery("square", 26, 14, surface=surface, close=True))
    pixels = np.asarray(sheet.crop(layout.inner).reduce(4)).reshape(-1, 3)
    dark, light = np.percentile(pixels, (2, 98), axis=0)
    assert contrast(dark, light) < 1.7
    assert contrast(dark, palette.INK) > 4.5


SIZES = [(5, 5), (13, 8), (17, 12), (26, 14), (27, 18), (36, 36), (60, 20), (10, 120), (120, 120), (200, 200)]


@GRIDS
@pytest.mark.parametrize("size", SIZES)
def test_no_coordinate_is_under_nine_pixels_on_a_phone(grid, size, monkeypatch):
    cell_names._part.cache_clear()
    written, text = {}, lettering.condensed
    monkeypatch.setattr(
        lettering, "condensed", lambda words, size, *ink: text(words, written.setdefault(size, size), *ink)
    )
    scenery = Scenery(grid, *size)
    layout = lay_out(scenery, scenery.extent)
    rulers._letters.__wrapped__(layout)
    sheet = ground._drawn(scenery, layout)
    assert min(written) * PHONE / sheet.width >= 9
    (left, _, right, _), every = name_box(scenery, layout)
    assert right - left < every * layout.pitch


@GRIDS
@pytest.mark.parametrize(
    ("frame", "every"),
    [(Frame(0, 0, 12, 7), 1), (Frame(0, 0, 15, 11), 1), (Frame(0, 0, 26, 17), 2), (Frame(170, 180, 196, 197), 2)],
)
def test_in_a_picture_to_move_by_each_cell_is_named_or_touches_one_that_is(grid, frame, every):
    assert named_every(lay_out(Scenery(grid, 200, 200), frame)) <= every


@pytest.mark.parametrize("surface", LANDS)
def test_names_and_rulers_stand_out_from_what_they_are_on(surface):
    patches = [replace(each, first=(n, 0), last=(n, 1)) for n, each in enumerate(KINDS) if each.height or each.on_top]
    scenery = Scenery("square", 13, 8, tuple(patches), surface=surface)
    sheet, layout = drawn(scenery)
    (left, top, right, bottom), _ = name_box(scenery, layout)
    for x, y in map(layout.at, layout.cells()):
        pixels = sorted(
            np.asarray(sheet.crop((x + left, y + top, x + right, y + bottom))).reshape(-1, 3).tolist(), key=sum
        )
        assert contrast(pixels[20], pixels[-20]) >= 3
    ruler = sorted(np.asarray(sheet.crop((0, 0, sheet.width, layout.inner[1]))).reshape(-1, 3).tolist(), key=sum)
    assert contrast(ruler[200], ruler[-200]) >= 7


@pytest.mark.parametrize(
    ("grid", "size", "surface", "patches"),
    [
        ("hex", (30, 18), "sky", 40),
        ("square", (34, 20), "road", 40),
        ("hex", (44, 44), "grass", 300),
        ("hex", (80, 60), "desert", 60),
        ("square", (200, 200), "dungeon", 200),
    ],
)
def test_a_map_with_no_art_is_under_300_kb(grid, size, surface, patches):
    red, dice = palette.liveries(["red"])["red"], random.Random(3)
    cells = dice.sample([(x, y) for x in range(size[0]) for y in range(size[1])], min(200, size[0]))
    units = tuple(Token(f"G{n}", f"Goblin {n}", red, cell, facing=0, health=1) for n, cell in enumerate(cells))
    scenery = Scenery(grid, *size, strewn(*size, patches), surface=surface)
    data = render(Scene(scenery, scenery.extent, tokens=units)).data
    Image.open(BytesIO(data)).load()
    assert len(data) < 300_000
