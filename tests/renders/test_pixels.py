"""Scenes in, decoded pixels out."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from itertools import combinations
from math import dist
from sys import getrefcount

import numpy as np
import pytest
from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import Shelf, base_layer, original, sprite, terrain_tile, texture, wording
from renders.drawing.layout import lay_out
from renders.drawing.pen import toward
from renders.files.encoding import encode
from renders.layers.header import header_band
from renders.layers.placing import place
from renders.picture import render
from renders.scene import (
    Art,
    Backdrop,
    Frame,
    Header,
    Marking,
    Menace,
    Profile,
    Scene,
    Scenery,
    ShadedCell,
    Shading,
    Token,
    Trail,
)
from renders.textures.floors import FLOORED, FLOORS
from renders.textures.surfaces import LANDS
from renders.textures.tiles import TOPLESS, Stuff, colour_of
from rules.answers import Border, ZoneOutline
from rules.field import Patch, ThinWall

BLUE, RED = palette.liveries(["blue", "red"]).values()
SQUARES, HEXES = Scenery("square", 13, 8), Scenery("hex", 13, 8)
BARE = pytest.approx(LANDS["parchment"].colour, abs=24)
HAWK = Token("Ha", "Hawk", BLUE, (6, 4))


def scene(ground=SQUARES, **parts):
    return Scene(ground, **{"frame": Frame(0, 0, ground.width - 1, ground.height - 1), **parts})


class Seen:
    """A rendered scene, looked at by cell."""

    def __init__(self, shown):
        self.layout = lay_out(shown.ground, shown.frame)
        self.image = Image.open(BytesIO(render(shown).data)).convert("RGB")
        self.top = header_band(shown.header, self.layout).height

    def at(self, point, angle=0, cells=0.0):
        x, y = toward(angle, cells * self.layout.cell, self.layout.at(point))
        return self.image.getpixel((round(x), round(y) + self.top))

    def count(self, colour, point=None, cells=0.5):
        """Pixels of a colour, near a point or anywhere."""
        image = self.image
        if point:
            (x, y), half = self.layout.at(point), cells * self.layout.cell
            image = image.crop((x - half, y + self.top - half, x + half, y + self.top + half))
        return int((np.abs(np.asarray(image, int) - colour).max(axis=2) <= 12).sum())


def near(colour, within=14):
    return pytest.approx(colour, abs=within)


def washed(colour):
    return near(palette.mix(LANDS["parchment"].colour, colour, palette.WASH), 20)


def art(colour, other=None):
    image = Image.new("RGB", (260, 160), other or colour)
    image.paste(colour, (0, 0, 130, 160))
    file = BytesIO()
    image.save(file, "JPEG", quality=95)
    return Art(f"{colour}{other}", file.getvalue())


def test_a_true_heading_is_drawn_beside_the_facing():
    seen = Seen(scene(HEXES, tokens=(replace(HAWK, facing=60, heading=36),)))
    assert seen.at(HAWK.point, 36, 0.84) == near(palette.TAIL)
    assert seen.at(HAWK.point, 60, 0.37) == near(palette.INK)


def test_sides_differ_in_shape_and_a_big_unit_fills_its_space():
    seen = Seen(scene(tokens=(replace(HAWK, point=(2, 2), space=3), Token("Og", "Ogre", RED, (8, 2), space=3))))
    assert seen.at((2, 2), 0, 1) == near(BLUE.colour)
    assert seen.at((8, 2), 315, 1.3) == near(RED.colour)
    assert seen.at((2, 2), 315, 1.3) != near(BLUE.colour, 60)


def test_only_the_active_unit_stands_on_gold():
    seen = Seen(scene(tokens=(replace(HAWK, active=True), Token("Og", "Ogre", RED, (2, 2)))))
    assert seen.count(palette.GOLD, HAWK.point) > 300
    assert seen.count(palette.GOLD, (2, 2)) == 0


@pytest.mark.parametrize("state", ["hidden", "down", "ghost"])
def test_a_unit_that_is_not_plainly_there_loses_its_solid_colour(state):
    solid, other = (Seen(scene(tokens=(token,))) for token in (HAWK, replace(HAWK, **{state: True})))
    assert other.count(BLUE.colour, HAWK.point) < solid.count(BLUE.colour, HAWK.point) / 2


def test_a_flier_casts_its_shadow_farther():
    low, high = (Seen(scene(tokens=(replace(HAWK, lift=lift),))).at(HAWK.point, 143, 0.65) for lift in (0, 10))
    assert sum(high) < sum(low) - 120


@pytest.mark.parametrize("count", [2, 3, 6, 12])
def test_units_that_share_a_cell_all_show(count):
    looks = list(palette.liveries([f"side {n}" for n in range(count)]).values())
    stack = tuple(Token(str(n), f"Bat {n}", livery, (6, 4)) for n, livery in enumerate(looks))
    seen = Seen(scene(tokens=stack))
    assert all(seen.count(livery.colour, (6, 4), 2) > 250 for livery in looks)
    placed = place(stack, seen.layout)
    assert min(dist(one.centre, other.centre) / one.size for one, other in combinations(placed, 2)) >= 0.75


def test_a_rider_shows_on_its_mount():
    seen = Seen(scene(tokens=(replace(HAWK, facing=0, riders=(Token("An", "Ann", RED, HAWK.point),)),)))
    assert seen.count(RED.colour, (6, 4.5)) > 200


@pytest.mark.parametrize("ground", [SQUARES, HEXES], ids=["squares", "hexes"])
def test_each_terrain_has_its_colour_and_later_patches_cover_earlier(ground):
    kinds = [("wall", None), ("wall", 3), ("pit", 2), ("water", 4), ("difficult", None)]
    patches = [Patch(kind, (2 * n, 1), (2 * n, 6), height) for n, (kind, height) in enumerate(kinds)]
    seen = Seen(scene(replace(ground, terrain=(*patches, Patch("clear", (0, 6), (12, 6))))))
    stuffs = [Stuff("masonry", TOPLESS), Stuff("rock", 1), Stuff("pit", 1), Stuff("water"), Stuff("rubble")]
    for n, stuff in enumerate(stuffs):
        assert seen.count(colour_of(stuff, "parchment"), (2 * n, 3), 0.3) > 250
    assert seen.at((0, 6), 180, 0.2) == Seen(scene(ground)).at((0, 6), 180, 0.2)


def test_odd_columns_of_hexes_sit_half_a_hex_lower():
    layout = lay_out(HEXES, Frame(1, 0, 12, 7))
    assert layout.at((1, 3))[1] - layout.at((2, 3))[1] == layout.cell / 2


def test_a_door_shows_whether_it_is_closed_or_locked():
    doors = (
        ThinWall((1.5, 0.5), (1.5, 2.5), 1),
        ThinWall((4.5, 0.5), (4.5, 2.5), 2, locked=True),
        ThinWall((7.5, 0.5), (7.5, 2.5), 3, closed=False),
        ThinWall((10.5, 0.5), (10.5, 2.5)),
    )
    seen = Seen(scene(replace(SQUARES, thin_walls=doors)))
    wanted = [near(palette.DOOR), near(palette.DANGER), BARE]
    assert [seen.at((x + 0.53, 0.8)) for x in (1, 4, 7)] == wanted
    assert max(seen.at((10.53, 0.8))) < 180


def test_a_plan_follows_its_points_and_a_failure_ends_in_a_die():
    paths = (
        Trail("plan", BLUE.colour, ((1, 1), (4, 1), (6, 3)), turns=((4, 1),)),
        Trail("failure", BLUE.colour, ((4, 1), (9, 1))),
    )
    seen = Seen(scene(paths=paths))
    assert seen.at((2, 1)) == seen.at((5.5, 2.5)) == near(BLUE.colour)
    assert seen.at((4, 1)) != near(BLUE.colour, 60)
    assert seen.at((9.12, 0.88)) == near(palette.RISKY)


def test_a_reach_shows_its_cells_facings_and_risks():
    reach = Shading(
        {(3, 3): ShadedCell((0, 90)), (4, 3): ShadedCell((90,))}, {(3, 5): ShadedCell((180,))}, {(4, 3): 90}
    )
    seen = Seen(scene(reach=reach))
    assert [seen.at((3, 3), angle, 0.39) == near(palette.SAFE_INK) for angle in (0, 90, 180, 270)] == [1, 1, 0, 0]
    assert seen.at((3, 3), 225, 0.5) == washed(palette.SAFE)
    assert seen.at((3, 5), 225, 0.5) == washed(palette.RISKY)
    assert seen.at((4, 3), 90, 0.4) == near(palette.TAIL)
    assert seen.at((8, 3)) == BARE


def test_the_cell_behind_an_enemy_is_purple_all_over():
    seen = Seen(scene(reach=Shading({(4, 3): ShadedCell((90,))}, tails={(4, 3): 90})))
    assert seen.at((4, 3), 225, 0.45) == washed(palette.ASTERN)


def test_a_bystander_in_a_reach_leaves_the_arrows_showing_and_the_legend_repeats_them():
    ogre = Token("Og", "Og", RED, (3, 3))
    told, untold = (
        Seen(scene(tokens=(ogre,), reach=Shading({(3, 3): ShadedCell((0,))}, covered={(3, 3): words})))
        for words in ("D4 under Og", "")
    )
    assert told.at((3, 3), 0, 0.39) == near(palette.SAFE_INK)
    assert told.count(palette.SAFE_INK) > untold.count(palette.SAFE_INK) + 15


def test_neither_tags_nor_the_inset_cover_a_reach():
    frame = Frame(10, 10, 22, 17)
    cells = {(x, y): ShadedCell() for x in range(10, 23) for y in range(10, 18)}
    hawk = replace(HAWK, point=(16, 14), featured=True)
    seen = Seen(scene(Scenery("square", 80, 80), frame=frame, tokens=(hawk,), reach=Shading(cells)))
    assert not [cell for cell in cells if cell != hawk.point and seen.at(cell, 90, 0.36)[1] < 180]
    legend = np.asarray(seen.image, int)[seen.top + seen.layout.size[1] :, -120:]
    assert (np.abs(legend - BLUE.colour).max(axis=2) < 12).any()  # the inset's dot


def test_the_legend_explains_no_reach_that_is_out_of_the_picture():
    away = scene(Scenery("square", 80, 80), frame=Frame(40, 40, 52, 47), reach=Shading({(3, 3): ShadedCell((0,))}))
    assert Seen(away).count(palette.SAFE) == 0


def test_a_legend_full_of_areas_still_explains_the_terrain():
    ground = replace(SQUARES, terrain=(Patch("pit", (0, 0), (1, 1), 2), Patch("water", (3, 0), (4, 1), 2)))
    names = [f"A great and lasting cloud, number {number}" for number in range(8)]
    clouds = tuple(Marking(name, "", RED.colour, "dots", frozenset({(x, 6)})) for x, name in enumerate(names))
    seen = Seen(scene(ground, markings=clouds))
    legend = np.asarray(seen.image, int)[seen.top + seen.layout.size[1] :]
    for colour in (colour_of(Stuff("pit", 1), "parchment"), palette.WATER):
        assert (np.abs(legend - colour).max(axis=2) < 12).sum() > 50


def test_the_inset_shows_the_art():
    green, purple = (20, 120, 40), (120, 30, 140)
    ground = Scenery("square", 80, 50, backdrop=Backdrop(art(green, purple), 0, 0, 80, 50))
    assert Seen(scene(ground, frame=Frame(0, 0, 12, 7))).count(purple) > 4000


def test_a_portrait_keeps_colours_that_the_palette_lacks():
    assert Seen(scene(tokens=(replace(HAWK, art=art((250, 0, 250))),))).at(HAWK.point) == near((250, 0, 250))


def test_a_shelf_does_not_keep_the_art_that_it_drew_from():
    drawn, data = Shelf(1)(lambda _: Image.new("RGB", (1, 1))), bytes(1000)
    holders = getrefcount(data)
    for key in (lambda: Art("id", data), lambda: replace(SQUARES, backdrop=Backdrop(Art("id", data), 0, 0, 1, 1))):
        assert drawn(key()) is drawn(key())
    assert getrefcount(data) == holders


def test_threats_are_marked_and_leave_the_reach_visible():
    orc = Menace("Orc", ("Orc",), {(3, 3): 1, (4, 3): 1})
    seen = Seen(scene(reach=Shading({(3, 3): ShadedCell((0,))}), threats=(orc,)))
    assert seen.at((3, 3.29)) == seen.at((4, 3.29)) == near(palette.DANGER)
    assert seen.at((4, 2.8)) == seen.at((5, 3.29)) == BARE
    assert seen.at((3, 3), 0, 0.39) == near(palette.SAFE_INK)


def test_the_side_view_puts_higher_endings_higher():
    plain = Seen(scene()).image
    image = Seen(scene(profile=Profile(0, safe=frozenset({(2, 5)}), risky=frozenset({(9, 1)})))).image
    panel = np.asarray(image, int)[plain.height :]
    safe, risky = (np.argwhere(np.abs(panel - c).max(axis=2) < 12).mean(axis=0) for c in (palette.SAFE, palette.RISKY))
    assert (safe < risky).all()


def test_a_zone_is_filled_and_its_closed_side_is_heavy():
    corners = [(1, 1), (9, 1), (9, 6), (1, 6)]
    borders = tuple(Border(a, b, closed=a == (9, 1)) for a, b in zip(corners, [*corners[1:], corners[0]], strict=True))
    seen = Seen(scene(replace(SQUARES, areas=(ZoneOutline("Yard", 1, ("Muddy",), (5, 3.5), borders, tuple(corners)),))))
    assert seen.at((5, 5.2)) == near(palette.mix(LANDS["parchment"].colour, FLOORS["grass"].colour, FLOORED), 24)
    assert max(seen.at((9.04, 3.2))) < 170 < max(seen.at((1.04, 3.2)))


def test_art_covers_its_box_and_no_more():
    green, purple = (20, 120, 40), (120, 30, 140)
    seen = Seen(scene(replace(SQUARES, backdrop=Backdrop(art(green, purple), 2, 0, 10, 8))))
    assert [seen.at((x, 4)) for x in (1, 2, 6, 7, 11, 12)] == [
        near(each) for each in (palette.PAPER, green, green, purple, purple, palette.PAPER)
    ]


def test_token_art_keeps_the_sides_rim():
    seen = Seen(scene(tokens=(replace(HAWK, art=art((20, 160, 40))),)))
    assert seen.at(HAWK.point) == near((20, 160, 40))
    assert seen.at(HAWK.point, 270, 0.365) == near(BLUE.colour, 24)


def test_stored_art_that_is_damaged_is_left_out():
    broken = Art("broken", b"no picture")
    seen = Seen(scene(replace(SQUARES, backdrop=Backdrop(broken, 0, 0, 13, 8)), tokens=(replace(HAWK, art=broken),)))
    assert seen.at((2, 2)) == BARE
    assert seen.count(BLUE.colour, HAWK.point) > 1000


def test_bytes_depend_on_neither_the_caches_nor_the_thread():
    scenes = [
        scene(ground, header=Header("Round 1", f"Hawk {n}"), tokens=(replace(HAWK, facing=0, altitude=n),))
        for ground in (SQUARES, HEXES)
        for n in range(3)
    ]
    warm = [render(each) for each in scenes * 2][len(scenes) :]
    sprite.clear()
    wording.clear()
    base_layer.clear()
    texture.clear()
    original.clear()
    terrain_tile.clear()
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(render, scenes[::-1])) == warm[::-1]


def test_a_shelf_keeps_what_it_can_within_its_budget():
    shelf = Shelf(1)
    square = shelf(lambda side: Image.new("RGB", (side, side)))
    assert square(100) is square(100)
    assert [square(side).width for side in (300, 301, 302, 303, 2000)] == [300, 301, 302, 303, 2000]
    assert 0 < shelf.weight <= 2**20


@pytest.mark.parametrize("size", [(1, 1), (200, 1), (1, 200), (200, 200)])
def test_the_largest_and_smallest_boards_fit_an_upload(size):
    units = tuple(Token(f"G{n}", f"Goblin {n}", RED, (n * 7 % size[0], n * 13 % size[1]), facing=0) for n in range(200))
    drawn = render(scene(Scenery("hex", *size), tokens=units))
    assert len(drawn.data) < 2_000_000
    assert max(Image.open(BytesIO(drawn.data)).size) < 2400


@pytest.mark.parametrize("size", [(1, 1), (37, 5)])
@pytest.mark.parametrize("surface", LANDS)
def test_a_png_is_well_formed_and_keeps_the_palettes_colours(size, surface):
    for colour in (*LANDS[surface].shades, *palette.TERRAINS, *palette.WASHES, *palette.MARKS, *palette.SIDES.values()):
        data = encode(Image.new("RGB", size, colour), surface=surface, photographic=False).data
        Image.open(BytesIO(data)).verify()
        [(pixels, found)] = Image.open(BytesIO(data)).convert("RGB").getcolors()
        assert (pixels, found) == (size[0] * size[1], near(colour, 6))
