"""Maps under fog. Ada's room is columns A to E, and a window at F5 looks into the rest."""

from io import BytesIO

import pytest
from PIL import Image

from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.drawing.layout import lay_out
from renders.drawing.palette import INK
from renders.files.art import read_background
from renders.picture import draw_map, render
from renders.scene import Art, Backdrop, Expanse, Frame, Scene, Scenery
from renders.textures.surfaces import LANDS
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of
from tests.bot.referee.test_fog import MEET, dungeon
from tests.bot.skirmish import battle_of

GM = Viewer(is_gm=True)
GRASS = LANDS["grass"].colour


async def staged(game, viewer=None, **shot):
    return stage(view_of(await battle_of(game), viewer or Viewer()), Shot(**shot), {})


def colour_at(scene, cell):
    layout = lay_out(scene.ground, scene.frame)
    x, y = layout.at(cell)
    return draw_map(scene, layout, tags=False)[0].getpixel((x + layout.cell // 4, y + layout.cell // 4))


async def test_the_unexplored_is_dark_and_the_remembered_dim(game):
    await game(dungeon("/unit remove unit:Orc"))
    assert colour_at((await staged(game))[0], (5, 9)) == INK
    await game(f"{MEET}\n@ann /move order:to E1")
    scene, _ = await staged(game)
    assert sum(INK) + 200 < sum(colour_at(scene, (10, 9))) < sum(GRASS) - 100
    assert colour_at(scene, (0, 0)) == pytest.approx(GRASS, abs=25)


@pytest.mark.parametrize("focus", [None, "all", "Ada"])
async def test_a_picture_is_the_same_however_far_the_board_runs_on(game, focus):
    await game(dungeon("/wall add line:A12 F12"))
    small, alt = await staged(game, focus=focus)
    await game("/battle resize size:90x70")
    large, same_alt = await staged(game, focus=focus)
    assert (large.frame, same_alt, render(large) == render(small)) == (small.frame, alt, True)
    assert small.frame.right == 5
    await game(
        '@ann /status\n#= {"absent": ["90"]}\n@ann /aim shape:burst 1 at:CZ1\n#= {"error": {}, "absent": ["CL70"]}'
    )


async def test_a_gm_sees_through_the_fog_and_a_player_has_no_door_numbers(game):
    await game(dungeon("/gm door door:1 action:lock"))
    (theirs, told), (whole, alt) = await staged(game), await staged(game, GM)
    assert ("Door by F5, closed" in told, "Orc" in told, "60 squares in sight" in told) == (True, False, True)
    assert ("Door 1 by F5, locked" in alt, "asleep" in alt, whole.frame) == (True, True, Frame(0, 0, 15, 11))
    assert [token.name for token in theirs.tokens] == ["Ada"]
    assert sum(INK) + 200 < sum(colour_at(whole, (10, 9))) < sum(GRASS) - 70


async def test_a_unit_lost_from_sight_leaves_a_mark_and_the_trail_that_was_seen(game):
    await game(dungeon("/gm place unit:Orc at:G5", "/gm place unit:Ada at:A5", door="window"))
    await game("@ann /hold\n/move order:n 4\n@ann /hold")
    scene, alt = await staged(game)
    assert [(token.name, token.point) for token in scene.tokens if token.last_seen] == [("Orc", (6, 3))]
    assert [path.points for path in scene.paths] == [((6, 4), (6, 3))]
    assert (scene.header.title, "was last seen at G4" in alt) == ("Something unseen to move", True)


async def test_nothing_claims_to_know_what_is_in_the_dark(game):
    await game(dungeon("/battle set option:sight value:2", "/gm place unit:Ada at:A1"))
    assert len((await game("@ann /look"))["visible"]) == 9
    assert "16 unexplored cells" in (await game("@ann /aim shape:burst 2 at:C3")).text


@pytest.mark.parametrize("subsampling", [0, 2])
@pytest.mark.parametrize("pixels", [23, 70, 410])
def test_no_art_bleeds_out_of_the_dark(pixels, subsampling):
    """Columns A to C of six are explored. 1.0.0 stored colour at half the resolution."""

    def drawn(colour):
        art, file = Image.new("RGB", (6 * pixels, 2 * pixels), (0, 160, 0)), BytesIO()
        art.paste(colour, (3 * pixels, 0, *art.size))
        art.save(file, "JPEG" if subsampling else "PNG", subsampling=subsampling)
        data = file.getvalue() if subsampling else read_background(file.getvalue()).data
        backdrop = Backdrop(Art(repr((colour, pixels, subsampling)), data), 0, 0, 6, 2)
        return Scene(Scenery("square", 6, 2, backdrop=backdrop, explored=Expanse(0b111000111, 6)), Frame(0, 0, 3, 1))

    assert render(drawn((255, 0, 0))) == render(drawn((0, 0, 255)))
    assert colour_at(drawn((255, 0, 0)), (2, 0)) == pytest.approx((0, 160, 0), abs=4)
