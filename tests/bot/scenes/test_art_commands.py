import base64
import json
from io import BytesIO

import pytest
from PIL import Image

from bot.commands.setup.fitting import read_offset, size_in_name
from bot.files import Upload
from bot.referee.documents import BATTLE
from rules.refusal import Refusal

GREEN = (20, 130, 40)
WALKER = "stats:mode=land speed=6 maneuver=hover"


def paint(game, name, size=(220, 300)):
    Image.new("RGB", size, GREEN).save(game.folder / name)


def cellar(game, closed=True):
    """Six by four, with a wall between columns C and D, and a door in it at row 2."""
    file = BytesIO()
    Image.new("RGB", (120, 80), GREEN).save(file, "WEBP")

    def line(*rows):
        return [{"x": 43, "y": 10 + row} for row in rows]

    vtt = {
        "format": 0.2,
        "resolution": {"map_origin": {"x": 40, "y": 10}, "map_size": {"x": 6, "y": 4}},
        "line_of_sight": [line(0, 1), line(2, 4)],
        "portals": [{"bounds": line(1, 2), "closed": closed}],
        "image": base64.b64encode(file.getvalue()).decode(),
    }
    (game.folder / "cellar.dd2vtt").write_text(json.dumps(vtt))


async def battle(game):
    return BATTLE.read((await game.stored()).state)


def share_of_green(picture):
    image = Image.open(BytesIO(picture.data)).convert("RGB").resize((40, 40), Image.Resampling.NEAREST)
    pixels = [image.getpixel((x, y)) for x in range(40) for y in range(40)]
    return sum(pixel == pytest.approx(GREEN, abs=20) for pixel in pixels) / len(pixels)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("Cave [22x30].jpg", (22, 30)),
        ("Cave_22_X_30.jpg", (22, 30)),
        ("Cave (22 × 30) night.png", (22, 30)),
        ("Cave 30x22.jpg", (22, 30)),
        ("Cave 70x70px 22x30.jpg", (22, 30)),
        ("Cave 1540x2100.jpg", None),
        ("Cave 10x10.jpg", None),
        ("IMG_2041.jpg", None),
    ],
)
def test_the_size_in_a_files_name(name, size):
    assert size_in_name(name, (1540, 2100), "square") == size


@pytest.mark.parametrize("text", ["0.25 -0.5", ".25, −.5", "0,25 -0,5", "1/4 -1/2", "(+0.25; -0.5)", "¼ -½"])
def test_offsets_as_people_type_them(text):
    assert read_offset(text) == (0.25, -0.5)


@pytest.mark.parametrize("text", ["left", "0.5", "1 2 3", "1/0 1", "900 0", "nan nan"])
def test_what_is_no_offset(text):
    with pytest.raises(Refusal):
        read_offset(text)


async def test_a_background_sets_the_size_shows_on_the_map_and_outlives_its_file(drawn_game):
    game = drawn_game
    paint(game, "Cave [22x30].jpg")
    await game("/battle new system:cubes size:10x10\n/battle background file:Cave [22x30].jpg")
    (game.folder / "Cave [22x30].jpg").unlink()
    await game.restart()
    board = (await battle(game)).board
    assert (board.width, board.height) == (22, 30)
    assert share_of_green((await game("/map")).reply.picture) > 0.5
    assert share_of_green((await game("/battle background clear:yes")).reply.picture) == 0


async def test_a_picture_with_no_size_keeps_its_shape_and_can_be_adjusted(game):
    paint(game, "photo.png", (400, 200))
    await game("/battle new system:cubes size:10x10\n/battle background file:photo.png")
    assert (await battle(game)).background.box == (0, 0, 10, 5)
    await game("/battle background size:16x8\n/battle background offset:0.25 -0.5")
    after = await battle(game)
    assert (after.background.box, after.board.width, after.board.height) == ((0.25, -0.5, 16, 8), 16, 8)
    await game("/undo")
    assert (await battle(game)).background.box == (0, 0, 16, 8)


async def test_a_size_that_stretches_the_picture_is_pointed_out(game):
    paint(game, "photo.png", (400, 200))
    assert "size:20x10" in (await game("/battle new system:cubes\n/battle background file:photo.png size:20x20")).text


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("/battle background file:notes.png", "unreadable"),
        ("/battle background file:map.png size:201x10", "limit"),
        ("/battle background file:map.png size:5x5", "illegal"),  # the hawk would be off the board
        ("/battle background file:map.png offset:a bit", "unreadable"),
        ("/battle background file:map.png clear:yes", "unreadable"),
        ("/battle background file:cellar.dd2vtt size:12x12", "illegal"),
        ("/battle background file:map.png offset:70 70", "illegal"),  # none of it would show
        ("/battle background walls:remove", "not_found"),
        ("/battle background offset:1 1", "not_found"),
        ("@ann /battle background file:map.png", "forbidden"),
        ("/unit edit unit:Hawk image:notes.png", "unreadable"),
        ("/gm door door:1", "not_found"),
    ],
)
async def test_a_refusal_leaves_the_battle_unchanged(game, line, code):
    paint(game, "map.png")
    cellar(game)
    (game.folder / "notes.png").write_text("my notes")
    await game("/battle new system:cubes size:10x10\n/unit add name:Hawk at:H8 preset:hawk")
    before = await battle(game)
    await game.refused(line, code)
    assert await battle(game) == before


async def test_a_file_over_the_limit_is_not_even_fetched(game):
    async def fetch():
        pytest.fail("it was fetched")

    await game("/battle new system:cubes")
    reply = await game.referee.run(game.caller(), "battle background", {"file": Upload("big.png", 26 * 2**20, fetch)})
    assert reply.refusal.code == "limit"


async def test_vtt_walls_block_and_doors_open_unless_locked(game):
    cellar(game)
    await game(f"""
        /battle new system:cubes turns:free
        /battle background file:cellar.dd2vtt
        #= {{"says": ["6 × 4", "2 walls and 1 door"]}}
        /unit add name:Ada at:C2 owner:ann {WALKER}
        /battle begin
        @ann /move order:e 1
        #= {{"error": {{"code": "illegal"}}}}
        @ann /move order:s 1 e 1
        #= {{"error": {{"code": "illegal", "step": 2}}}}
        /gm door door:1 action:lock
        #= {{"says": ["Door 1 is locked"]}}
        /move unit:Ada order:open e 1
        #= {{"error": {{"code": "illegal", "step": 1}}}}
        /gm door door:#1 action:unlock
        @ann /move order:open e 1
        #= {{"unit": {{"at": "D2"}}}}
        /gm door door:all action:close
        @ann /move order:w 1
        #= {{"error": {{"code": "illegal"}}}}
        /gm door door:2
        #= {{"error": {{"code": "not_found"}}}}
    """)
    [first, _] = await game.suggest("gm door", "door", door="")
    await game(f"/gm door door:{first.label} action:open\n@ann /move order:w 1")


async def test_a_window_stops_movement_and_is_no_door_unless_the_gm_says_so(game):
    cellar(game, closed=False)
    await game(f"""
        /battle new system:cubes turns:free
        /battle background file:cellar.dd2vtt
        #= {{"says": ["2 walls and 1 window", "windows:no"]}}
        /unit add name:Ada at:C2 owner:ann {WALKER}
        /battle begin
        /status
        #= {{"says": ["2 walls and 1 window"]}}
        @ann /move order:e 1
        #= {{"error": {{"code": "illegal"}}, "says": ["there is a window between C2 and D2"]}}
        @ann /move order:open e 1
        #= {{"error": {{"code": "illegal", "step": 1}}}}
        /gm door door:1 action:open
        #= {{"error": {{"code": "not_found"}}}}
        /battle background file:cellar.dd2vtt windows:no
        #= {{"says": ["2 walls and 1 door"]}}
        @ann /move order:e 1
        #= {{"unit": {{"at": "D2"}}}}
    """)


async def test_a_new_background_keeps_walls_and_doors_or_asks(game):
    cellar(game)
    paint(game, "night.png", (600, 400))
    await game("""
        /battle new system:cubes
        /battle background file:cellar.dd2vtt
        /gm door door:1 action:lock
        /battle resize size:9x9 shift:2 east
    """)
    before = await battle(game)
    await game("/battle background file:night.png")
    after = await battle(game)
    assert (after.board, after.background.box) == (before.board, (2, 0, 6, 4))
    assert after.background.image != before.background.image
    asked = await game.refused("/battle background file:night.png size:12x8", "ambiguous")
    assert "walls:keep or walls:remove" in asked.text
    await game("/battle background file:night.png size:12x8 walls:keep\n/battle background clear:yes walls:keep")
    assert (await battle(game)).board.thin_walls == before.board.thin_walls
    await game("/battle background walls:remove")
    assert not (await battle(game)).board.thin_walls


async def test_the_same_map_uploaded_again_keeps_its_locks(game):
    cellar(game)
    await game("/battle new system:cubes\n/battle background file:cellar.dd2vtt\n/gm door door:1 action:lock")
    before = await battle(game)
    await game("/battle background file:cellar.dd2vtt")
    assert (await battle(game)).board == before.board
    await game("/battle background clear:yes")
    assert not (await battle(game)).board.thin_walls


async def test_nothing_puts_a_thin_wall_through_a_unit(game):
    cellar(game)
    await game(f"/battle new system:cubes\n/unit add name:Ogre at:C1 {WALKER} space=2")
    assert "Move Ogre first" in (await game.refused("/battle background file:cellar.dd2vtt", "illegal")).text
    await game(f"/gm place unit:Ogre at:A1\n/battle background file:cellar.dd2vtt\n/unit add name:Ada at:C3 {WALKER}")
    for line in (
        "/gm place unit:Ogre at:C1",
        "/unit edit unit:Ada stats:space=2",
        f"/unit add name:Troll at:C1 {WALKER} space=2",
    ):
        assert "through its space" in (await game.refused(line, "illegal")).text


async def test_walls_need_squares(game):
    cellar(game)
    told = await game("!channel sky\n/battle new system:skyship\n/battle background file:cellar.dd2vtt")
    assert "only the picture" in told.text
    assert not (await battle(game)).board.thin_walls


async def test_token_art_shows_on_the_token(drawn_game):
    paint(drawn_game, "face.png")
    plain = await drawn_game("/battle new system:cubes size:6x4\n/unit add name:Ogre at:B1 preset:hawk stats:space=3")
    await drawn_game("/unit edit unit:Ogre image:face.png")
    assert share_of_green(plain.reply.picture) == 0
    assert share_of_green((await drawn_game("/map")).reply.picture) > 0.03
