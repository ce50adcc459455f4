"""Names, trails and the side view: what each mark belongs to, and what it must not be taken for."""

import random
from dataclasses import replace
from itertools import product
from math import dist

import numpy as np
import pytest

from renders.drawing import palette
from renders.drawing.layout import lay_out
from renders.drawing.pen import between
from renders.layers import tags
from renders.layers.placing import place
from renders.layers.profile import side_view
from renders.picture import draw_map
from renders.scene import Frame, Profile, Scene, Scenery, Token, Trail
from rules.field import Patch

BLUE, RED = palette.liveries(["blue", "red"]).values()
GRIDS = ["square", "hex"]


def staged(grid="square", terrain=(), **parts):
    scene = Scene(Scenery(grid, 20, 11, terrain), Frame(0, 0, 19, 10), **parts)
    return scene, lay_out(scene.ground, scene.frame)


def where(image, colour, within=12):
    """The rows and the columns of the pixels of that colour."""
    return np.nonzero(np.abs(np.asarray(image, int) - colour).max(axis=2) <= within)


@pytest.mark.parametrize("grid", GRIDS)
def test_units_with_room_are_all_named_on_the_map_and_so_is_a_small_series(grid):
    names = ["Ada", "Wind Thorn", "Goblin 1", "Goblin 2"]
    tokens = tuple(Token("X", name, RED, (3 + 4 * n, 5), icon="wolf") for n, name in enumerate(names))
    assert draw_map(*staged(grid, tokens=tokens))[1] == []


def test_a_crowd_of_numbered_units_leaves_the_others_their_names():
    goblins = [Token("G", f"Goblin {n}", RED, (12 + n % 4, 3 + n // 4), icon="goblin") for n in range(16)]
    unnamed = draw_map(*staged(tokens=(Token("Ad", "Ada", BLUE, (3, 5), icon="archer"), *goblins)))[1]
    assert {each.name for each in unnamed} == {each.name for each in goblins}


@pytest.mark.parametrize(("grid", "seed"), [*product(GRIDS, range(5))])
def test_a_name_is_tied_to_its_own_token_by_a_stalk_that_crosses_no_other(grid, seed, monkeypatch):
    dice, stalks = random.Random(seed), []
    cells = dice.sample(list(product(range(4, 13), range(2, 9))), 10)
    tokens = tuple(Token("X", f"Unit {chr(65 + n)}", RED, at, icon="wolf") for n, at in enumerate(cells))
    monkeypatch.setattr(tags, "stroke", lambda _, ends, *__: stalks.append(ends))
    scene, layout = staged(grid, tokens=tokens)
    unnamed = draw_map(scene, layout)[1]
    centres = [layout.at(each.point) for each in tokens if each not in unnamed]
    assert len(stalks) == len(centres) >= 5
    for (root, end), centre in zip(stalks, centres, strict=True):
        assert dist(end, centre) < layout.cell / 2 + 1
        others = [layout.at(each.point) for each in tokens if layout.at(each.point) != centre]
        assert min(dist(between(root, end, step / 4), other) for step in range(5) for other in others) > layout.cell / 2


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize(("kind", "unbroken"), [("plan", True), ("moved", False), ("past", False)])
def test_what_may_happen_is_a_line_and_what_has_happened_is_dotted(grid, kind, unbroken):
    scene, layout = staged(grid, paths=(Trail(kind, RED.colour, tuple((5, y) for y in range(1, 9))),))
    (x, top), (_, bottom) = layout.at((5, 2)), layout.at((5, 7))
    along = draw_map(scene, layout)[0].crop((x, top, x + 1, bottom))
    share = len(where(along, RED.colour, 60)[0]) / along.height
    assert share == 1 if unbroken else 0.2 < share < 0.7


def test_a_choice_to_stay_stands_beside_its_unit_and_leaves_it_in_its_cell():
    ada = Token("Ad", "Ada", BLUE, (5, 5), featured=True)
    _, layout = staged()
    placed = {each.token.label: each for each in place([ada, replace(ada, label="1", ghost=True, choice=True)], layout)}
    assert (placed["Ad"].centre, placed["Ad"].size) == (layout.at((5, 5)), layout.cell)
    assert dist(placed["1"].centre, placed["Ad"].centre) >= layout.cell - 2


def from_the_side(tokens=(), terrain=(), axis=0, **more):
    profile = Profile(axis, **{"safe": frozenset({(0, 0), (0, 8)}), **more})
    scene, layout = staged(terrain=terrain, tokens=tuple(tokens))
    return side_view(scene, profile, layout)


@pytest.mark.parametrize(("axis", "count"), [*product((0, 1), (2, 5))])
def test_units_that_share_a_column_stay_in_it_in_the_side_view(axis, count):
    column = where(from_the_side(axis=axis, safe=frozenset({(7, 0), (7, 8)})), palette.SAFE)[1]
    bats = [Token("B", f"Bat {n}", RED, (n, 7) if axis else (7, n), altitude=4, icon="bat") for n in range(count)]
    across = where(from_the_side(bats, axis=axis), RED.colour)[1]
    assert column.min() - 3 <= across.min() < across.max() <= column.max() + 3


def test_a_large_unit_fills_its_columns_and_levels_in_the_side_view():
    cubes = where(from_the_side(safe=frozenset({(0, 0), (0, 8), *product((7, 8), (4, 5))})), palette.SAFE)
    cubes = [each[cubes[1] > 200] for each in cubes]
    wyvern = where(from_the_side([Token("Wy", "Wyvern", RED, (7.5, 3.5), space=2, altitude=4)]), RED.colour)
    for filled, wanted in zip(wyvern, cubes, strict=True):
        assert (filled.min(), filled.max()) == pytest.approx((wanted.min(), wanted.max()), abs=4)


def test_rock_stands_behind_a_reach_in_the_side_view():
    reach = frozenset(product([7], range(9)))
    over_air, over_rock = (
        from_the_side(terrain=each, safe=reach) for each in ((), (Patch("wall", (7, 0), (8, 1), 3),))
    )
    rows, columns = where(over_air, palette.SAFE)
    assert len(where(over_rock, palette.SAFE)[0]) == len(rows)
    beside = (int(columns.max()) + 12, int(rows.max()) - 12)
    assert over_rock.getpixel(beside) == palette.DOWN != over_air.getpixel(beside)
