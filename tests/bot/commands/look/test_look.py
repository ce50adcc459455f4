"""/look, and what /range says of sight, cover and flanking."""

from io import BytesIO

import pytest
from PIL import Image

from rules.systems import SYSTEMS
from tests.harness import Game

FIELD = """/battle new system:cubes size:12x12 turns:free
    /unit add name:Ada at:C5 facing:E preset:person side:blue owner:ann"""
ZONES = """/battle new system:zones size:30x12 turns:free
    /zone add name:Yard corners:A1:G7 size:3
    /zone add name:Gate corners:G1:M7 size:3
    /zone add name:Road corners:M1:S7 size:3
    /unit add name:Ada at:Yard owner:ann"""


async def add(game, name, at, side="red", more="preset:person"):
    await game(f"/unit add name:{name} at:{at} side:{side} {more}")


async def test_a_look_lists_the_cells_and_units_seen_nearest_first(game):
    await game(f"{FIELD}\n/terrain kind:wall cells:E1:E12")
    await add(game, "Far", "C11")
    await add(game, "Near", "D5")
    await add(game, "Beyond", "F5")
    await add(game, "Hawk", "C2", more="preset:hawk altitude:2")
    look = await game("@ann /look")
    assert look["visible"] == [f"{column}{row}" for column in "ABCD" for row in range(1, 13)]
    assert look["sees"] == ["Near", "Hawk", "Far"]
    assert "**Ada** sees 48 squares." in look.text
    assert "**Hawk** (red): 3 cubes N, 2 levels higher, port arc; no cover" in look.text
    assert "Beyond" not in look.text


@pytest.mark.parametrize(
    ("option", "stats", "farthest"),
    [("3", "", 3), ("3", "darkvision=5", 5), ("6", "darkvision=2", 6), ("3", "sight=1", 1), ("off", "darkvision=2", 9)],
)
async def test_how_far_a_unit_sees(game, option, stats, farthest):
    await game(f"{FIELD}\n/battle set option:sight value:{option}\n/unit edit unit:Ada stats:init=0 {stats}")
    row = [cell for cell in (await game("@ann /look"))["visible"] if cell[1:] == "5"]
    assert row[-1] == f"{'CDEFGHIJKL'[farthest]}5"


async def test_too_far_to_see_is_no_cover(game):
    await game(f"{FIELD}\n/unit edit unit:Ada stats:sight=4")
    far = await game("/range from:Ada to:H5")
    assert (far["sight"], far["cover"]) == (False, "none")
    assert "past the 4 cubes that can be seen" in far.text
    assert (await game("/range from:H5 to:Ada"))["sight"]


@pytest.mark.parametrize(
    ("system", "typed", "kept"),
    [
        ("cubes", "60 FT.", "12"),
        ("cubes", "6 squares", "6"),
        ("vehicles", "1,000 feet", "1000"),
        ("vehicles", "12 sq", "60"),
        ("skyship", "8 Hexes", "8"),
        ("agility", "No limit", "unlimited"),
        ("zones", "2 moves", "2"),
    ],
)
def test_a_distance_is_read_as_people_type_it(system, typed, kept):
    rules = SYSTEMS[system]
    base = rules.read_stats(next(iter(rules.presets.values())), {})
    assert rules.read_stats(f"darkvision={typed}", base)["darkvision"] == kept
    assert next(rule for rule in rules.house_rules if rule.name == "sight").read(typed) == kept


@pytest.mark.parametrize(("typed", "code"), [("far", "unreadable"), ("20 m", "unreadable"), ("-1", "limit")])
async def test_a_distance_that_cannot_be_used_is_refused(game, typed, code):
    await game(FIELD)
    assert "sight must be" in (await game.refused(f"/battle set option:sight value:{typed}", code)).text


async def test_in_cubes_only_an_enemy_that_is_between_gives_cover(game):
    await game(FIELD)
    await add(game, "Bo", "D5", "blue")
    await add(game, "Orc", "H5")
    shot = await game("/range from:Ada to:Orc")
    assert (shot["between"], shot["cover"]) == (["Bo"], "none")
    await add(game, "Imp", "F5")
    shot = await game("/range from:Ada to:Orc")
    assert (shot["between"], shot["cover"]) == (["Bo", "Imp"], "half")
    assert "In sight, with cover (−2 to attack rolls). Between: Bo and Imp." in shot.text
    assert (await game("/range from:Ada to:F5"))["between"] == ["Bo"]


async def test_the_fallen_are_seen_and_never_between(game):
    await game(FIELD)
    await add(game, "Imp", "F5")
    await add(game, "Orc", "H5")
    await game("/unit edit unit:Imp down:True")
    assert (await game("/range from:Ada to:Orc"))["between"] == []
    assert (await game("@ann /look"))["sees"] == ["Imp", "Orc"]


async def test_a_hidden_unit_shows_in_no_answer_but_the_gms(game):
    await game(FIELD)
    await add(game, "Orc", "H5")
    asks = ("@ann /look", "@ann /range from:Ada to:Orc", "/look unit:Ada public:True")
    before = [(await game(ask)).text for ask in asks]
    await add(game, "Imp", "F5", more="preset:person hidden:True")
    assert [(await game(ask)).text for ask in asks] == before
    assert (await game("/range from:Ada to:Orc"))["between"] == ["Imp"]
    await game.refused("/look unit:Imp public:True", "forbidden")
    await game.refused("@ann /look unit:Imp", "not_found")


async def test_cells_in_the_fog_are_not_taken_for_open_ground(game):
    await game(f"{FIELD}\n/battle set option:fog value:manual\n/wall add line:H1 H13\n/fog reveal cells:A4:D6")
    await game("/battle begin")
    assert (await game("@ann /look"))["visible"] == [f"{column}{row}" for column in "ABCD" for row in (4, 5, 6)]
    far = await game("@ann /range from:Ada to:K5")
    assert (far["range"], far.get("sight")) == (8, None)
    assert "sight and cover are not known" in far.text
    assert (await game("@ann /range from:Ada to:A4"))["sight"]


async def test_a_public_look_is_posted_and_a_group_is_asked_about(game):
    await game(FIELD)
    assert "**Ada** sees 144 squares" in (await game("@ann /look public:True")).posted
    await add(game, "Bo", "D5", "blue")
    assert "Ada or Bo" in (await game.refused("/look unit:blue", "ambiguous")).text


async def test_cover_by_centres_is_an_option(game):
    await game(f"{FIELD}\n/terrain kind:wall cells:D5")
    assert (await game("/range from:Ada to:F6"))["cover"] == "none"
    await game("/battle set option:cover value:Centers")
    assert (await game("/range from:Ada to:F6"))["cover"] == "half"


async def test_flanking_needs_the_option_and_two_who_can_act(game):
    await game(FIELD)
    await add(game, "Orc", "D5")
    for name, at in (("Bo", "E5"), ("Cy", "E6"), ("Di", "F5")):
        await add(game, name, at, "blue")
    assert (await game("/range from:Ada to:Orc"))["flanking"] == []
    await game("/battle set option:flanking value:on")
    flank = await game("/range from:Ada to:Orc")
    assert flank["flanking"] == ["Bo"]
    assert "Flanking with Bo." in flank.text
    await game("/unit edit unit:Ada down:True")
    assert (await game("/range from:Ada to:Orc"))["flanking"] == []
    assert (await game("/range from:Bo to:Orc"))["flanking"] == []


async def test_a_ship_far_above_does_not_flank(game):
    await game("/battle new system:skyship size:12x12 turns:free\n/battle set option:flanking value:on")
    for name, at, side, altitude in (("A", "E4", "blue", 5), ("B", "E5", "red", 5), ("C", "E6", "blue", 6)):
        await add(game, name, at, side, f"preset:clipper altitude:{altitude}")
    assert (await game("/range from:A to:B"))["flanking"] == ["C"]
    await game("/gm place unit:C at:E6 altitude:7")
    assert (await game("/range from:A to:B"))["flanking"] == []


@pytest.mark.parametrize(("feet", "sees"), [(5, False), (10, False), (11, True)])
async def test_a_tall_mech_sees_over_a_wall(game, feet, sees):
    """Eyes 12½ ft up, a wall of 10 ft right in front, and a truck's cab far behind it."""
    await game("/battle new system:vehicles size:20x10 turns:free\n/terrain kind:wall cells:C1:C10 height:10")
    await add(game, "Mech", "B5", "blue", f"preset:mech stats:height={feet}")
    await add(game, "Truck", "P5", more="preset:truck")
    assert (await game("/range from:Mech to:Truck"))["sight"] == sees
    assert (await game("/range from:Truck to:Mech"))["sight"] == sees


async def test_in_zones_depth_decides_who_is_seen(game):
    await game(ZONES)
    await add(game, "Near", "Gate > Yard 2", more="")
    await add(game, "Deep", "Gate > Yard 1", more="")
    await add(game, "Off", "Road > Gate edge", more="")
    look = await game("@ann /look")
    assert look["sees"] == ["Near"]
    assert [place for place in look["visible"] if place.startswith("Gate")] == ["Gate > Yard 2", "Gate > Yard 3"]
    assert "sees all of Yard and part of Gate, with a sight of 4 moves" in look.text
    await game("/unit edit unit:Ada stats:sight=20")
    assert (await game("@ann /look"))["sees"] == ["Near", "Deep"]
    assert (await game("/range from:Ada to:Off"))["cover"] == "total"
    await game("/unit edit unit:Ada stats:sight=0")
    assert (await game("/range from:Ada to:Yard > N edge"))["sight"]


async def test_nothing_is_seen_across_a_closed_side(game):
    await game(f"{ZONES}\n/zone edit zone:Yard side:Gate closed:True")
    assert not any(place.startswith("Gate") for place in (await game("@ann /look"))["visible"])


async def test_the_picture_is_dark_only_where_the_unit_cannot_see(tmp_path):
    async with Game(tmp_path, pictures=True) as game:
        await game(f"{FIELD}\n/terrain kind:wall cells:G1:G12")
        picture = (await game("@ann /look")).reply.picture
    image = Image.open(BytesIO(picture.data)).convert("L")
    west, east = (image.getpixel((image.width * share, image.height * 0.75)) for share in (0.3, 0.72))
    assert west > 160 > 1.4 * east
    assert "What Ada sees" in picture.alt
