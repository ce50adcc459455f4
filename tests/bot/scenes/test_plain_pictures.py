"""A picture speaks plainly: of places in zones, of a game's choices, and of who is who."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

from bot.scenes.choices import spoken
from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.animation import Still
from renders.drawing import lettering, palette
from renders.drawing.cache import clear_all
from renders.drawing.labels import lettered
from renders.drawing.layout import lay_out
from renders.drawing.room import Room
from renders.layers.choices import draw_choices
from renders.picture import draw, draw_map
from renders.scene import Frame, Pointer, Scene, Scenery, Token, Trail
from rules.answers import Risk, Spot
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of
from tests.bot.scenes.test_framing import first_turn
from tests.bot.skirmish import battle_of
from tests.renders.test_animation import frames

BLUE, RED = palette.liveries(["blue", "red"]).values()
BOARD = Scene(Scenery("square", 13, 8), Frame(0, 0, 12, 7))
GOBLIN = Token("G2", "Goblin 2", RED, (6, 4), icon="goblin", tab="2")
KEEP = """
    /battle new system:zones size:17x9
    /zone grid layout:2x1 names:Gate, Yard
    /unit add name:Ada at:Gate preset:runner owner:ann
    /battle begin
"""
DUEL = """
    /battle new system:5e size:12x8
    /unit add name:Ada at:C3 stats:speed=30 fly=30 owner:ann side:blue
    /unit add name:Orc at:D3 preset:orc side:red
    /unit add name:Spy at:K7 preset:human side:green hidden:yes
    /battle begin
"""


@pytest.fixture
def written(monkeypatch):
    """All the words in a scene's picture."""

    def words_in(scene):
        words = []
        clear_all()
        with monkeypatch.context() as patch:
            for name in ("text", "shrunk"):
                real = getattr(lettering, name)
                patch.setattr(lettering, name, lambda it, *rest, real=real: words.append(it) or real(it, *rest))
            draw(scene)
        return words

    return words_in


async def seen(game, script, *, gm=False):
    await game(script)
    return view_of(await battle_of(game), Viewer(is_gm=gm))


def test_letters_run_from_the_nearest_place_to_the_risky_ones():
    spots = [Spot("Pit", (0, 0), 1, True), Spot("Far", (1, 0), 2), Spot("Here", (2, 0), 0), Spot("Near", (3, 0), 1)]
    assert [(letter, it.name) for letter, it in lettered(spots)] == [
        ("", "Here"),
        ("A", "Near"),
        ("B", "Far"),
        ("C", "Pit"),
    ]


@pytest.mark.parametrize("pick", ["D", "Gate > Yard 1"])
async def test_a_place_has_one_letter_in_the_words_and_the_menu(game, pick):
    """One move from the centre are the ways north, south, west and to the Yard, in the order of their names."""
    reach = await game(KEEP + "@ann /reach")
    assert "**D** `to Gate > Yard 1`" in reach.text
    await game(f"@ann !press {pick}\n@ann !press Confirm")
    view = view_of(await battle_of(game), Viewer(is_gm=True))
    assert view.standing(view.units[0]).at == "Gate > Yard 1"


async def test_a_reach_in_zones_is_drawn_with_letters_and_no_notation(game, written):
    view = await seen(game, KEEP)
    ada = view.units[0]
    words = written(stage(view, Shot(unit=ada.id, reach=view.system.reach(view.field, ada.piece)), {})[0])
    assert {*"ABCD", "A–D are 1 move away"} <= {*words}
    assert not [each for each in words if ">" in each or "edge" in each]


async def test_a_game_in_zones_is_drawn_with_no_notation(game, monkeypatch, written):
    words = written(await first_turn(game, monkeypatch, "The Masquerade Heist"))
    assert "tap a button:" in words
    assert not [each for each in words if ">" in each]
    assert (spoken("Great Hall > front drive 2"), spoken("Yard")) == ("Great Hall, front drive side", "Yard")


async def test_the_key_says_where_each_choice_ends_and_what_it_risks(game, written):
    view = await seen(game, DUEL)
    ada = view.units[0]
    stays_close, flees, climbs = (view.system.plan(view.field, ada.piece, it) for it in ("n 1", "w 2", "fly s 1 up 1"))
    calm, _ = stage(view, Shot(choices=(stays_close, climbs)), {})
    assert {"to C2", "to C4, altitude 5 ft", "none of them rolls, crashes or provokes"} <= {*written(calm)}
    rolled = replace(climbs, risks=(Risk("A gust", Fraction(1, 2), "it falls"),))
    tense, _ = stage(view, Shot(choices=(stays_close, flees, rolled)), {})
    assert [each.label for each in tense.tokens if each.choice] == ["1", "2!", "3!"]
    words = written(tense)
    assert {"to A3, provokes Orc", "to C4, altitude 5 ft, needs a roll", "only a ! marks a risk"} <= {*words}


async def test_the_key_names_the_cells_where_a_plan_and_a_routes_rounds_end(game, written):
    view = await seen(game, DUEL.replace("at:D3", "at:L8").replace("12x8", "20x8"))
    ada = view.units[0]
    plan, _ = stage(view, Shot(unit=ada.id, course=view.system.plan(view.field, ada.piece, "n 1")), {})
    assert "the plan would end at C2" in written(plan)
    way = view.system.route(view.field, ada.piece, "T3")
    route, _ = stage(view, Shot(unit=ada.id, route=way), {})
    assert [each for each in written(route) if each.startswith("round ends")][-1] == "round ends at T3"
    assert route.header.subtitle.startswith("Only a preview · At C3")


async def test_a_cell_that_takes_a_fall_as_well_as_provoking_is_shown_as_a_risk(game):
    """With 15 ft, the pit at A3 is reached only by stepping off its edge. B2 and A1 are level ground."""
    view = await seen(game, f"{DUEL.replace('speed=30 fly=30', 'speed=15')}/terrain kind:pit cells:A3 height:20")
    ada = view.units[0]
    reach = view.system.reach(view.field, ada.piece)
    shading = stage(view, Shot(unit=ada.id, reach=reach), {})[0].reach
    assert {(0, 2), (1, 1), (0, 0)} <= reach.provoking
    assert {(1, 1), (0, 0)} <= shading.provoking
    assert shading.risky.keys() - shading.provoking - shading.safe.keys() == {(0, 2)}
    assert "With a risk, other endings in: A3." in (await game("@ann /reach")).text


def test_choices_that_set_out_together_keep_apart_and_a_large_one_shows_its_cells():
    ways = [Trail("choice", BLUE.colour, ((1, 4), (6, 4), (8, y))) for y in (2, 4, 6)]
    end = Token("1", "Roc", BLUE, (10.5, 1.5), space=2, ghost=True, choice=True)
    layout = lay_out(BOARD.ground, BOARD.frame)
    sheet = Image.new("RGB", layout.size)
    draw_choices(sheet, layout, replace(BOARD, paths=tuple(ways), tokens=(end,)), Room(layout))
    inked = (np.asarray(sheet)[:, round(layout.at((3, 4))[0])] == BLUE.colour).all(axis=1)
    assert (np.diff(inked.astype(int)) == 1).sum() == 3
    assert [any(sheet.getpixel(layout.at(cell))) for cell in ((10, 1), (11, 2), (9, 1))] == [True, True, False]


def test_a_unit_has_its_tab_only_where_its_name_is_not_beside_it():
    def has_tab(tokens):
        scenes = (replace(BOARD, tokens=(replace(GOBLIN, tab=tab), *tokens)) for tab in "27")
        one, other = (draw_map(each, lay_out(BOARD.ground, BOARD.frame))[0] for each in scenes)
        return one != other

    assert not has_tab([])
    assert has_tab([replace(GOBLIN, name=f"Goblin {x + 3}", point=(x, 0)) for x in range(13)])


@pytest.mark.parametrize(("gm", "sides"), [(True, ["blue", "red", "green"]), (False, [])])
async def test_the_key_names_the_sides_when_three_are_known(game, written, gm, sides):
    words = written(stage(await seen(game, DUEL, gm=gm), Shot(), {})[0])
    assert [*dict.fromkeys(each[6:] for each in words if each.startswith("side: "))] == sides


def test_signs_hide_nothing_on_the_map_and_each_keeps_its_distance(written):
    signs = tuple(Pointer(replace(GOBLIN, name=f"Ogre {n}"), 90, f"{n}0 ft E") for n in range(1, 10))
    assert draw(replace(BOARD, pointers=signs))[1] == draw(BOARD)[1]
    assert {f" · {each.words}" for each in signs} <= {*written(replace(BOARD, pointers=signs))}


def test_a_replay_names_the_unit_that_is_moving_and_leaves_no_name_behind():
    def gold(frame, cell):
        """In the row above that cell."""
        x, y = map(round, layout.at((cell[0], cell[1] - 0.8)))
        part = frame[top + y - 10 : top + y + 10, x - 50 : x + 50]
        return (part == palette.GOLD).all(axis=2).sum()

    layout, top = lay_out(BOARD.ground, BOARD.frame), draw(BOARD)[0].height
    stills = [Still(replace(BOARD, tokens=(replace(GOBLIN, point=(x, 4), active=True),)), 100) for x in (2, 9)]
    (before, _), (after, _) = frames(stills)
    assert min(gold(before, (2, 4)), gold(after, (9, 4))) > 500
    assert gold(after, (2, 4)) == 0
