"""On a phone, each cell that a player may have to type is named in it, beside it or by both rulers."""

from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.layout import column_name, lay_out
from renders.layers import reach_legend, reach_names, rulers
from renders.layers.coordinates import name_box
from renders.picture import draw_map
from renders.scene import Expanse, Frame, Haze, Marking, Scene, Scenery, ShadedCell, Shading
from rules.field import ThinWall
from rules.geometry.cells import cell_name

PHONE, LEAST = 550, 9
GRIDS = pytest.mark.parametrize("grid", ["square", "hex"])
CORNERS = pytest.mark.parametrize("far", [False, True], ids=["at A1", "at GR200"])
BLUE = palette.liveries(["blue"])["blue"]


def reach_of(grid, side, far):
    """A reach that fills a frame of so many cells each way, half of it a longer move."""
    first = (200 - side) * far
    frame = Frame(first, first, first + side - 1, first + side - 1)
    cells = list(product(range(first, first + side), repeat=2))
    reach = Shading(dict.fromkeys(cells[::2], ShadedCell()), farther=(("Dash", frozenset(cells[1::2])),))
    scene = Scene(Scenery(grid, 200, 200, close=True), frame, reach=reach)
    return scene, lay_out(scene.ground, frame), set(cells)


def on_ruler(monkeypatch, ruler, layout, **side):
    """Each name on it, with the box of its ink. All are large enough, and none touches another or is cut."""
    words, boxes, condensed = {}, {}, lettering.condensed

    def lettered(text, size, *more):
        assert size * PHONE / layout.size[0] >= LEAST
        words[id(image := condensed(text, size, *more))] = text
        return image

    def stamped(_, image, at):
        corner = np.array(at) - np.array(image.size) / 2
        boxes[words[id(image)]] = np.tile(corner, 2) + image.getchannel("A").point(lambda a: a > 128).getbbox()

    with monkeypatch.context() as patched:
        patched.setattr(lettering, "condensed", lettered)
        patched.setattr(lettering, "shrunk", lettering.shrunk.__wrapped__)
        patched.setattr(rulers, "stamp", stamped)
        strip = ruler.__wrapped__(layout, **side)
    every = list(boxes.values())
    for one, other in (*pairwise(every), *pairwise(every[::2]), *pairwise(every[1::2])):
        assert (one[2:] <= other[:2]).any() or (other[2:] <= one[:2]).any()
    assert all((box[:2] >= -1).all() and (box[2:] <= np.array(strip.size) + 1).all() for box in every)
    return boxes


def in_cells(monkeypatch, scene, layout):
    named = set()

    def written(_, __, cells, setting):
        assert setting.size * PHONE / layout.size[0] >= LEAST
        named.update(cells)

    monkeypatch.setattr(reach_names, "write_names", written)
    reach_names.name_cells(Image.new("RGB", (1, 1)), layout, scene)
    return named


@GRIDS
@pytest.mark.parametrize(("side", "far"), [(5, True), (9, True), (14, True), (5, False), (17, False), (23, False)])
def test_every_cell_of_a_usual_reach_holds_its_name(grid, side, far, monkeypatch):
    scene, layout, cells = reach_of(grid, side, far)
    assert in_cells(monkeypatch, scene, layout) >= (cells if side <= 17 else scene.reach.safe.keys())


@CORNERS
@pytest.mark.parametrize("side", [9, 14, 17, 20, 27])
def test_the_names_in_a_reach_do_not_run_together(side, far):
    scene, layout, cells = reach_of("square", side, far)
    row = {cell: ShadedCell() for cell in cells if cell[1] == scene.frame.top + 1}
    scene, sheet = replace(scene, reach=Shading(row)), Image.new("RGB", layout.size, palette.WHITE)
    reach_names.name_cells(sheet, layout, scene)
    inked = np.flatnonzero((np.asarray(sheet.convert("L")) < 128).any(axis=0))
    names = np.split(inked, np.flatnonzero(np.diff(inked) > layout.legible * 0.4) + 1)
    assert len(names) >= side // 2
    assert all(np.ptp(each) < 2 * layout.pitch for each in names)


@GRIDS
@CORNERS
@pytest.mark.parametrize("side", [5, 17, 27, 31, 34, 35, 39])
def test_the_rulers_name_every_column_and_row_of_a_wide_one(grid, side, far, monkeypatch):
    _, layout, cells = reach_of(grid, side, far)
    assert on_ruler(monkeypatch, rulers._letters, layout).keys() == {column_name(x) for x, _ in cells}
    left, right = (on_ruler(monkeypatch, rulers._numbers, layout, at_left=each) for each in (True, False))
    assert left.keys() == right.keys() == {str(y + 1) for _, y in cells}
    assert all(left[row][1] == right[row][1] for row in left)
    for x, y in cells:  # its own number is the nearest to each cell, high or low
        middle = left[str(y + 1)][1::2].mean() + layout.inner[1]
        assert abs(middle - layout.at((x, y))[1]) < layout.cell * 0.4


@GRIDS
@CORNERS
@pytest.mark.parametrize("side", [9, 27, 31, 36, 45, 60, 83, 130, 200])
def test_a_reach_that_cannot_hold_its_names_says_how_to_see_a_part(grid, side, far, monkeypatch):
    scene, layout, cells = reach_of(grid, side, far)
    assert on_ruler(monkeypatch, rulers._letters, layout)
    assert on_ruler(monkeypatch, rulers._numbers, layout, at_left=True)
    told = [entry.words for entry in reach_legend._closer(scene, layout)]
    plain = replace(scene, reach=Shading(dict.fromkeys(cells, ShadedCell())))
    assert bool(told) == (in_cells(monkeypatch, plain, layout) != cells)
    assert all(words.partition("/reach focus:")[2] in map(cell_name, cells) for words in told)


@pytest.mark.parametrize("size", [(13, 8), (17, 11), (26, 14)])
@pytest.mark.parametrize("over", ["walls", "an area", "mist"])
def test_no_wall_area_or_mist_lies_on_a_letter_of_a_name(size, over):
    bare = Scene(ground := Scenery("square", *size, surface="snow"), ground.extent)
    layout = lay_out(ground, bare.frame)
    ends = [((2.5, 2.5), (9.5, 2.5)), ((3.5, 0.5), (3.5, 6.5)), ((4.5, 4.5), (8.5, 6.5)), ((4.5, 3), (9.5, 2.6))]
    area = Marking("Web", "", palette.SIDES["orange"], "lattice", frozenset(product(range(3, 8), range(3, 6))))
    walled = replace(ground, thin_walls=tuple(ThinWall(*each) for each in ends))
    scene = replace(bare, ground=walled) if over == "walls" else replace(bare, markings=(area,))
    if over == "mist":
        seen = Expanse((1 << size[0] * size[1]) - 1, size[0])
        scene = replace(bare, ground=replace(ground, explored=seen), haze=Haze(seen, Expanse(0, size[0])))
    plain, covered = (draw_map(each, layout, tags=False)[0].convert("L") for each in (bare, scene))
    (left, top, right, bottom), every = name_box(ground, layout)
    for x, y in map(layout.at, product(range(every - 1, 11, every), range(every - 1, 8, every))):
        before, after = (np.asarray(each.crop((x + left, y + top, x + right, y + bottom))) for each in (plain, covered))
        ink = before < before.min() + 12
        beside = (np.roll(ink, 1, 1) | np.roll(ink, -1, 1) | np.roll(ink, 1, 0) | np.roll(ink, -1, 0)) & (before > 205)
        assert after[ink].max() < 135
        assert np.percentile(after[beside], 12) > 160
