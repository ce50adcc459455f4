"""Real battles in, scenes and alt text out."""

import asyncio
from dataclasses import replace
from io import BytesIO

import pytest
from PIL import Image, ImageChops

from bot.referee.documents import BATTLE
from bot.scenes.overlays import spans
from bot.scenes.pictures import picture
from bot.scenes.replay import replay, stills_of
from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.scene import Frame, ShadedCell
from rules.battle.knowledge import Viewer
from rules.battle.state import Background
from rules.battle.view import view_of
from rules.refusal import Refusal

GM = Viewer(is_gm=True)
DUEL = """
    /battle new system:cubes size:100x100 name:Duel
    /unit add name:Hawk at:K11 facing:E altitude:5 stats:speed=2 maneuver=poor owner:ann side:blue
    /unit add name:Wyvern at:N11 facing:E altitude:5 stats:speed=6 maneuver=poor space=2
    /unit add name:Roc at:CA90 altitude:5 stats:speed=6 maneuver=good
    /battle begin
"""


async def viewed(game, viewer=GM):
    return view_of(BATTLE.read((await game.stored()).state), viewer)


def unit(view, name):
    return next(each for each in view.units if each.name == name)


def staged(view, **shot):
    return stage(view, Shot(**shot), {})[0]


def tokens(scene):
    return {token.name: token for token in scene.tokens if not token.ghost}


def with_reach(view, name, **shot):
    mover = unit(view, name)
    return stage(view, Shot(unit=mover.id, reach=view.system.reach(view.field, mover.piece), **shot), {})


async def no_art(id):
    return None


@pytest.mark.parametrize(
    ("altitudes", "step", "words"),
    [({3}, 1, "3"), ({0, 3, 4, 5}, 1, "0, 3–5"), ({10, 15, 25}, 5, "10–15, 25"), ({-2, -1, 0}, 1, "-2 to 0")],
)
def test_altitudes_in_words(altitudes, step, words):
    assert spans(frozenset(altitudes), step) == words


async def test_tokens_say_where_and_how_units_stand(game):
    await game(f"""{DUEL}
        /unit edit unit:Wyvern hp:10/40 conditions:slowed
        /unit edit unit:Roc down:yes
        @ann /move order:e+up 2
        /move unit:Wyvern order:ne+down 2
    """)
    hawk, wyvern, roc = tokens(staged(await viewed(game))).values()
    assert (hawk.point, hawk.facing, hawk.pitch, hawk.altitude, hawk.active) == ((12, 10), 90, 1, 7, True)
    assert (wyvern.point, wyvern.space, wyvern.facing, wyvern.pitch) == ((15.5, 8.5), 2, 45, -1)
    assert (wyvern.health, wyvern.notes[0], wyvern.active) == (0.25, "slowed", False)
    assert roc.down
    assert hawk.livery != wyvern.livery == roc.livery


async def test_a_unit_pointing_straight_up_has_no_facing(game):
    await game("""
        /battle new system:cubes turns:free
        /unit add name:Hawk at:C3 altitude:2 stats:speed=6 maneuver=good
        /battle begin
        /move order:up 2
    """)
    [hawk] = staged(await viewed(game)).tokens
    assert (hawk.facing, hawk.pitch) == (None, 1)


async def test_hex_facings_wind_and_true_headings(game):
    await game(
        "/battle new system:skyship\n/unit add name:Gull at:C3 facing:SE preset:galley\n/gm wind from:NE strength:4"
    )
    scene = staged(await viewed(game))
    assert (scene.tokens[0].facing, scene.header.wind.source, scene.header.wind.strength) == (120, 60, 4)
    await game("""
        !channel harbour
        /battle new system:agility turns:free
        /unit add name:Barge at:E5 stats:agility=-3 band=0
        /battle begin
        /move order:r
    """)
    [barge] = staged(await viewed(game)).tokens
    assert (barge.facing, barge.heading) == (60, 36)


async def test_a_move_is_framed_with_its_trail_and_the_units_near_it(game):
    await game(f"{DUEL}\n@ann /move order:e 1 se 1")
    view = await viewed(game)
    scene, alt = stage(view, Shot(moved=(unit(view, "Hawk").id,)), {})
    [trail] = scene.paths
    assert (trail.kind, trail.points, trail.turns) == ("moved", ((10, 10), (11, 10), (12, 11)), ((11, 10),))
    assert all(map(scene.frame.holds, [(8, 8), (16, 13)]))
    assert scene.frame.columns <= 27
    assert "Round 1. Wyvern and Roc to move" in alt
    assert "Hawk (Ha, blue) at M12, facing SE, altitude 5." in alt
    assert "at CA90, facing N, altitude 5, outside the picture" in alt
    assert staged(view, overview=True).frame.holds(tokens(scene)["Roc"].point)


@pytest.mark.parametrize(
    ("focus", "frame"), [("all", Frame(0, 0, 99, 99)), (" ALL ", Frame(0, 0, 99, 99)), ("h9 - b2", Frame(1, 1, 7, 8))]
)
async def test_focus_on_cells(game, focus, frame):
    await game(DUEL)
    assert staged(await viewed(game), focus=focus).frame == frame


async def test_focus_on_a_unit_and_on_nothing(game):
    await game(f"{DUEL}\n/unit add name:Lurker at:A1 preset:hawk hidden:yes")
    view = await viewed(game, Viewer())
    frame = staged(view, focus="ro").frame
    assert frame.holds((78, 89))
    assert not frame.holds((10, 10))
    for focus, code in (("Lurker", "not_found"), ("Wyvren", "not_found"), ("A1:ZZ300", "illegal")):
        with pytest.raises(Refusal) as raised:
            staged(view, focus=focus)
        assert raised.value.code == code


async def test_a_reach_answers_behind_him_facing_him_and_how_high(game):
    await game(DUEL)
    view = await viewed(game)
    scene, alt = with_reach(view, "Hawk", side_view=True)
    # One step from K11 is east, north-east or south-east, a level up or down or neither.
    assert scene.reach.safe[11, 9].facings[-1] == 45
    assert scene.reach.tails == {(12, 10): 90}
    assert "Behind Wyvern: M11 facing E, altitude 4–7." in alt  # it fills levels 5 and 6
    assert scene.profile.axis == 0
    assert {altitude for column, altitude in scene.profile.safe if column == 12} == {3, 4, 5, 6, 7}
    assert scene.reach.risky[10, 10] == ShadedCell((90,), "0")  # staying put is a fall
    top, _ = with_reach(view, "Hawk", altitude=7)
    assert "altitude 3–7 unless marked" in scene.remarks
    assert not top.reach.risky
    assert "only altitude 7 is shown" in top.remarks


async def test_threats_cover_the_whole_of_a_large_enemy(game):
    await game(DUEL)
    view = await viewed(game)
    wyvern = unit(view, "Wyvern")
    scene, _ = with_reach(view, "Hawk", threats=((wyvern.id, view.system.reach(view.field, wyvern.piece)),))
    assert max(column for column, _ in scene.threats[0].places) == 13 + 6 + 1


async def test_an_enemy_that_can_come_into_the_reach_is_in_the_picture_of_threats(game):
    await game(DUEL + "/unit add name:Falcon at:AE11 facing:W altitude:5 stats:speed=20 maneuver=hover")
    view = await viewed(game)
    threats = tuple((each.id, view.system.reach(view.field, each.piece)) for each in view.units[1:])
    scene, _ = with_reach(view, "Hawk", threats=threats)
    assert [name for name, token in tokens(scene).items() if not scene.frame.holds(token.point)] == ["Roc"]


async def test_the_endings_under_a_token_are_told(game):
    await game("""
        /battle new system:cubes size:30x30
        /unit add name:Wisp at:K11 altitude:5 stats:speed=2 maneuver=hover side:blue
        /unit add name:Imp at:L11 altitude:5 stats:speed=2 maneuver=hover side:red
    """)
    scene, _ = with_reach(await viewed(game), "Wisp")
    assert scene.reach.covered.keys() == {(10, 10), (11, 10)}
    assert scene.reach.covered[11, 10] == "L11 under Imp, altitude 3–4, 6–7"


async def test_the_helm_draws_no_fall_before_the_first_step(game):
    await game(DUEL)
    view = await viewed(game)
    scene, _ = with_reach(view, "Hawk", course=view.system.plan(view.field, unit(view, "Hawk").piece, "stay"))
    assert (scene.header.title, scene.paths, len(scene.tokens)) == ("Hawk: no steps yet", (), 3)


async def test_in_free_play_the_header_says_who_moved(game):
    await game("/battle new system:cubes turns:free\n/unit add name:Ada at:B2 preset:person\n/battle begin\n/move e 2")
    view = await viewed(game)
    assert staged(view, moved=(view.units[0].id,)).header.title == "Ada moved"


async def test_zones_in_play_have_coordinates_only_when_all_is_asked_for(game):
    await game("/battle new system:zones\n/zone grid layout:2x1 names:Gate, Yard\n/unit add name:Ada at:Gate")
    assert staged(await viewed(game)).ground.ruled
    await game("/battle begin")
    view = await viewed(game)
    assert [staged(view, focus=focus).ground.ruled for focus in (None, "All")] == [False, True]


async def test_a_plan_shows_its_end_and_its_failure_and_a_route_its_rounds(game):
    await game("""
        /battle new system:vehicles size:40x12
        /terrain kind:pit cells:E1:F8 height:15
        /unit add name:Strider at:C4 facing:E stats:mode=mech speed=40 maneuver=good
    """)
    view = await viewed(game)
    piece = view.units[0].piece
    scene = staged(view, course=view.system.plan(view.field, piece, "f jump 2"))
    assert {path.kind: path.points[-1] for path in scene.paths} == {"plan": (6, 3), "failure": (5, 3)}
    assert scene.paths[-1].words == "if the roll fails, it comes down at F4, altitude -15"
    assert [token.point for token in scene.tokens if token.ghost] == [(6, 3)]
    route = view.system.route(view.field, piece, "Z4")
    ghosts = [token for token in staged(view, route=route).tokens if token.ghost]
    assert [token.label for token in ghosts] == ["1st", "2nd", "3rd", "4th"]
    assert ghosts[-1].point == (25, 3)


async def test_a_rider_is_part_of_its_mount(game):
    await game("""
        /battle new system:cubes turns:free
        /unit add name:Ada at:B2 preset:person
        /unit add name:Horse at:C2 preset:horse
        /battle begin
        /move unit:Ada order:board Horse
    """)
    scene, alt = stage(await viewed(game), Shot(), {})
    [horse] = scene.tokens
    assert [rider.name for rider in horse.riders] == ["Ada"]
    assert "riding Horse" in alt


async def test_zones_have_areas_and_a_reach_of_spots(game):
    await game("/battle new system:zones\n/zone grid layout:2x1 names:Gate, Yard\n/unit add name:Ada at:Gate")
    scene, alt = with_reach(await viewed(game), "Ada")
    assert [area.name for area in scene.ground.areas] == ["Gate", "Yard"]
    assert sorted(spot.moves for spot in scene.reach.spots) == [0, 1, 1, 1, 1]
    assert "Gate > Yard 1" in alt


async def test_a_hidden_unit_changes_no_byte_for_others_and_is_marked_for_the_gm(game):
    await game(DUEL)
    before = await picture(await viewed(game, Viewer()), Shot(), no_art)
    await game("/unit add name:Harpy at:L12 altitude:3 preset:hawk hidden:yes side:green")
    assert await picture(await viewed(game, Viewer()), Shot(), no_art) == before
    scene, alt = stage(await viewed(game), Shot(), {})
    assert tokens(scene)["Harpy"].hidden
    assert "hidden" in alt


async def test_unit_ids_leave_no_trace(game):
    await game(DUEL)
    view = replace(await viewed(game), waiting=())
    renamed = replace(view, units=tuple(replace(each, id=f"z{9 - n}") for n, each in enumerate(view.units)))
    assert await picture(view, Shot(), no_art) == await picture(renamed, Shot(), no_art)


async def test_alt_text_fits_discord_in_a_crowd(game):
    await game(f"/battle new system:cubes size:30x30\n/unit add name:{'Grim ' * 9} at:M13 preset:person count:60")
    _, alt = stage(await viewed(game), Shot(), {})
    assert len(alt) <= 1024
    assert alt.endswith("/status lists every unit.")


async def test_art_is_fetched_once(game):
    file, asked = BytesIO(), []
    Image.new("RGB", (64, 64), "green").save(file, "JPEG")

    async def source(id):
        asked.append(id)
        return file.getvalue()

    await game("/battle new system:cubes size:8x8")
    view = replace(await viewed(game), background=Background("fetched once"))
    assert await picture(view, Shot(), source) == await picture(view, Shot(), source)
    assert asked == ["fetched once"]


SKIRMISH = """
    /battle new system:cubes size:12x6
    /unit add name:Hawk at:B2 facing:E altitude:2 preset:hawk owner:ann side:blue
    /unit add name:Roc at:K5 facing:W altitude:2 preset:hawk
    /battle begin
"""


async def test_a_replay_flies_each_unit_along_its_course(game):
    await game(SKIRMISH)
    views = [await viewed(game)]
    for move in ("@ann /move order:e 2", "/move order:w 1"):
        await game(move)
        views.append(await viewed(game))
    stills = stills_of(views, {})
    assert [tokens(still.scene)["Hawk"].point[0] for still in stills] == [1, 1.5, 2, 2.5, 3, 3, 3]
    assert [tokens(still.scene)["Roc"].point[0] for still in stills] == [10, 10, 10, 10, 10, 9.5, 9]
    assert {still.scene.header.stage for still in stills} == {"Round 1"}
    roomy = await replay(views, no_art, 10**7, asyncio.to_thread)
    tight = await replay(views, no_art, len(roomy.data) // 2, asyncio.to_thread)
    assert len(tight.data) <= len(roomy.data) // 2
    assert "Hawk from B2 to D2" in tight.alt


async def test_the_replay_command_animates_only_what_the_caller_knows(drawn_game):
    game = drawn_game
    await game(SKIRMISH)
    await game.refused("/replay", "not_found")
    await game("@ann /move order:e 2\n/move order:w 1")
    await game.refused("/replay rounds:11", "limit")
    film = (await game("@ann /replay rounds:1")).reply.picture
    gif = Image.open(BytesIO(film.data))
    first = gif.convert("RGB")
    gif.seek(gif.n_frames - 1)
    assert gif.n_frames == 7
    assert ImageChops.difference(first, gif.convert("RGB")).getbbox()
    await game("/unit add name:Lurker at:F4 preset:hawk hidden:yes")
    assert (await game("@ann /replay rounds:1")).reply.picture == film
    assert (await game("/replay rounds:1 public:yes")).posts[0].picture == film
