"""On random crowded boards, no label lies on a token or another label, and none that is needed is left out."""

import random
from itertools import combinations, product
from math import dist

import pytest

from renders.drawing import palette
from renders.drawing.layout import lay_out
from renders.drawing.pen import around, overlap
from renders.drawing.room import Room
from renders.layers.coordinates import name_box
from renders.layers.placing import place
from renders.picture import draw_map
from renders.scene import Frame, Marking, Scene, Scenery, Shading, Token
from rules.answers import Border, Spot, ZoneOutline
from rules.field import Patch, ThinWall

LIVERIES = list(palette.liveries(["blue", "red", "green"]).values())
NAMES = ("Ada", "Wind Thorn", "The Very Long Name of a Galleon", "Goblin 7", "Éowyn")


def token(dice, point, grid=None, **more):
    facing = dice.randrange(0, 360, 60 if grid == "hex" else 45) if grid else None
    flags = {flag: dice.random() < 0.2 for flag in ("active", "featured")}
    looks = {"icon": "wolf", "tab": str(dice.randint(1, 12)), "altitude": dice.randint(0, 12), "health": 0.5}
    notes = ("on fire",) * dice.randint(0, 1)
    name, livery = dice.choice(NAMES), dice.choice(LIVERIES)
    return Token("X", name, livery, point, facing=facing, notes=notes, **flags, **looks, **more)


def on_cells(dice, grid):
    """The scene, and how many labels it must have: one for each door and each height."""
    width, height = dice.randint(12, 26), dice.randint(8, 14)
    middle = list(product(range(2, 10), range(1, 7)))
    tokens = tuple(token(dice, dice.choice(middle), grid) for _ in range(dice.choice([6, 10, 25])))
    rises = tuple(Patch("wall", cell, cell, number) for number, cell in enumerate(dice.sample(middle, 5), 1))
    doors = tuple(
        ThinWall((x + 0.5, y - 0.5), (x + 0.5, y + 0.5), number, locked=number == 1)
        for number, (x, y) in enumerate(dice.sample(middle, 5 * (grid == "square")), 1)
    )
    cloud = Marking("Cloud", "", LIVERIES[2].colour, "dots", frozenset(dice.sample(middle, 9)))
    ground = Scenery(grid, width, height, rises, doors)
    return Scene(ground, Frame(0, 0, width - 1, height - 1), tokens=tokens, markings=(cloud,)), len(rises + doors)


def in_zones(dice):
    """The scene, and how many labels it must have: one for each zone and each position in reach."""
    areas, points = [], []
    for left, top in product((0, 8, 16), (0, 7)):
        corners = [(left, top), (left + 8, top), (left + 8, top + 7), (left, top + 7)]
        borders = tuple(Border(a, b) for a, b in zip(corners, [*corners[1:], corners[0]], strict=True))
        x, y = left + 4, top + 3.5
        areas.append(ZoneOutline(dice.choice(NAMES), 2, ("Muddy", "Dark")[: dice.randint(0, 2)], (x, y), borders, ()))
        points += [(x + a * out, y + b * out) for a, b in ((1, 0), (0, 1), (-1, 0), (0, -1)) for out in (1.5, 3)]
        points.append((x, y))
    tokens = tuple(token(dice, dice.choice(points[:27])) for _ in range(dice.choice([5, 10, 20])))
    spots = tuple(Spot("Yard > Gate 2", point, dice.randint(1, 4)) for point in dice.sample(points[:36], 24))
    ground = Scenery("square", 25, 15, areas=tuple(areas), ruled=False)
    return Scene(ground, Frame(0, 0, 24, 14), tokens=tokens, reach=Shading(spots=spots)), len(areas) + len(spots)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("board", ["square", "hex", "zones"])
def test_nothing_hides_anything(board, seed, monkeypatch):
    dice, labels, stamp = random.Random(seed), [], Room._stamp

    def noted(room, sheet, image, centre):
        labels.append(around(centre, *image.size))
        stamp(room, sheet, image, centre)

    monkeypatch.setattr(Room, "_stamp", noted)
    scene, needed = in_zones(dice) if board == "zones" else on_cells(dice, board)
    layout = lay_out(scene.ground, scene.frame)
    draw_map(scene, layout, tags=False)
    assert len(labels) == needed
    labels.clear()
    draw_map(scene, layout)
    placed = place(scene.tokens, layout, scene.ground.areas)
    assert len(placed) == len(scene.tokens)
    assert not [pair for pair in combinations(labels, 2) if overlap(*pair)]
    assert not [(label, each.box) for label in labels for each in placed if overlap(label, each.box)]
    for one, other in combinations(placed, 2):
        assert dist(one.centre, other.centre) >= (one.size + other.size) / 2 - 2
    left, top, right, bottom = layout.inner
    assert all(left - 4 < box[0] and top - 4 < box[1] and box[2] < right + 4 and box[3] < bottom + 4 for box in labels)


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_token_that_has_a_cell_to_itself_is_never_moved_off_it(grid):
    dice = random.Random(1)
    alone = [token(dice, cell, grid) for cell in product(range(4, 7), range(3, 6)) if cell != (5, 4)]
    stack = [token(dice, (5, 4), grid) for _ in range(3)]
    layout = lay_out(Scenery(grid, 20, 12), Frame(0, 0, 19, 11))
    centres = {each.centre for each in place([*stack, *alone], layout)}
    assert centres >= {layout.at(each.point) for each in alone}


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_units_name_keeps_off_the_names_of_cells(grid, monkeypatch):
    plates, dice = [], random.Random(2)
    monkeypatch.setattr(Room, "_stamp", lambda _, __, image, centre: plates.append(around(centre, *image.size)))
    found = 0
    for width, height in ((12, 8), (20, 11), (26, 14)):
        ground, frame = Scenery(grid, width, height), Frame(0, 0, width - 1, height - 1)
        layout, cells = lay_out(ground, frame), list(product(range(width), range(height)))
        plates.clear()
        draw_map(Scene(ground, frame, tokens=tuple(token(dice, at, grid) for at in dice.sample(cells, 8))), layout)
        (left, top, right, bottom), every = name_box(ground, layout)
        centres = [layout.at((x, y)) for x, y in cells if (x + 1) % every == (y + 1) % every == 0]
        names = [(x + left + 2, y + top + 2, x + right - 2, y + bottom - 2) for x, y in centres]  # less their margins
        assert not [plate for plate in plates for name in names if overlap(plate, name)]
        found += len(plates)
    assert found >= 4


@pytest.mark.parametrize("grid", ["square", "hex"])
def test_a_lone_token_on_tiny_cells_is_as_large_as_one_with_distant_neighbours(grid):
    layout = lay_out(Scenery(grid, 100, 100), Frame(0, 0, 99, 99))
    lone, distant = (Token("Ad", "Ada", LIVERIES[0], point) for point in ((3, 3), (90, 90)))
    assert place([lone], layout)[0].size == place([lone, distant], layout)[0].size > layout.cell
