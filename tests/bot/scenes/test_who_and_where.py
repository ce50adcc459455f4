"""From the picture alone: who threatens a unit, what to type, and what the key explains."""

import random

import numpy as np
import pytest

from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders import picture
from renders.drawing.layout import lay_out
from renders.drawing.palette import PAPER
from renders.drawing.pen import pill
from renders.drawing.room import Room
from renders.layers import fog, legend
from renders.layers.walls import wall_sign
from renders.textures.floors import floor_in
from rules.battle.knowledge import Viewer
from rules.battle.view import view_of
from rules.geometry.cells import cell_name
from tests.bot.skirmish import battle_of

HALL = """
/battle new system:{system} size:15x9 turns:free
/unit add name:Vex at:H4 stats:{stats} owner:ann
"""
KEEP = """
/battle new system:zones size:25x15 turns:free
/zone grid layout:3x2 names:Gate, Yard, Great Hall, Stables, Well, Chapel
/zone edit zone:Chapel side:Well closed:yes
/unit add name:Ada at:Gate preset:runner owner:ann
/unit add name:Bram at:Yard > Gate edge
/battle begin
"""
WALKERS = {"5e": "speed 30 ft", "pf2e": "Speed 25 feet", "4e": "Speed 6"}


def hall(*lines, system="5e"):
    return "\n".join([HALL.format(system=system, stats=WALKERS[system]), *lines, "/battle begin"])


async def looking(game, *, at_threats=False, **shot):
    """The first unit's reach."""
    view = view_of(await battle_of(game), Viewer(is_gm=True))
    mover, reach = view.units[0], lambda unit, **how: view.system.reach(view.field, unit.piece, **how)
    found = tuple((each.id, reach(each, risky=False)) for each in view.enemies(mover) if at_threats)
    return stage(view, Shot(unit=mover.id, reach=reach(mover), threats=found, **shot), {})


def key_of(scene, monkeypatch):
    words, clipped = [], legend.lettering.clipped
    with monkeypatch.context() as patched:
        patched.setattr(legend.lettering, "clipped", lambda text, *more: clipped(words.append(text) or text, *more))
        legend.legend_band(scene, lay_out(scene.ground, scene.frame), ())
    return words


async def test_a_reach_names_whom_it_provokes(game, monkeypatch):
    await game(hall("/unit add name:Orc at:I4 preset:person", "/unit add name:Imp at:N8 preset:person"))
    scene, alt = await looking(game)
    assert "can go, but provokes Orc" in key_of(scene, monkeypatch)
    assert "provoke Orc." in alt
    assert "Only by provoking **Orc**:" in (await game("@ann /reach")).reply.text


@pytest.mark.parametrize("system", WALKERS)
@pytest.mark.parametrize("seed", range(3))
async def test_the_way_to_each_provoking_cell_provokes_one_who_is_named(game, system, seed):
    dice = random.Random(seed)
    near = dice.sample([f"{column}{row}" for column in "FGIJ" for row in range(2, 7)], 9)
    stats = f"stats:{WALKERS[system]}" + " reactive=yes" * (system == "pf2e")
    lines = [f"/unit add name:Orc {n} at:{at} {stats}" for n, at in enumerate([*near[:2], "H5"][: 3 - seed % 2], 1)]
    lines += [f"/unit add name:Ally {n} at:{at} {stats} owner:ann" for n, at in enumerate(near[2:5], 1)]
    await game(hall(f"/terrain kind:wall cells:{' '.join(near[5:])}", *lines, system=system))
    view = view_of(await battle_of(game), Viewer(is_gm=True))
    vex = view.units[0].piece
    reach = view.system.reach(view.field, vex)
    assert reach.provoking
    for cell in sorted(reach.provoking)[::4]:
        course = view.system.plan(view.field, vex, f"to {cell_name(cell)}")
        assert reach.provoked & {each.enemy for each in course.provoked}


@pytest.mark.parametrize(
    ("enemies", "who"),
    [
        (["Orc", "Imp"], ["Orc", "Imp"]),
        (["Rat 1", "Rat 2", "Rat 3", "Orc"], ["Rat 1", "Rat 2", "Rat 3", "Orc"]),
        (["Rat 1", "Rat 2", "Rat 3", "Rat 4", "Orc"], ["any Rat", "Orc"]),
        (["Ape", "Bat", "Cat", "Dog", "Elk"], ["Ape", "Bat", "Cat", "Dog or Elk"]),
    ],
)
async def test_each_enemy_has_its_own_mark_until_there_are_too_many(game, monkeypatch, enemies, who):
    await game(hall(*(f"/unit add name:{name} at:M{row} preset:person" for row, name in enumerate(enemies, 2))))
    scene, alt = await looking(game, at_threats=True)
    told = (words.partition(" can end here") for words in key_of(scene, monkeypatch))
    assert [name for name, marked, _ in told if marked] == who
    assert f"{enemies[-1]} can end in" in alt
    # Six squares from M2 is as far as G8, and row 9 is too far.
    assert (6, 7) in scene.threats[0].places
    assert ((6, 8) in scene.threats[0].places) == (who[0] == "any Rat")


async def test_a_walker_in_a_pit_has_no_altitudes_beside_the_pits_own_depth(game, monkeypatch):
    await game(hall("/terrain kind:pit cells:J4:K5 height:10"))
    scene, _ = await looking(game)
    endings = {**scene.reach.risky, **scene.reach.safe}
    assert (9, 3) in endings
    assert not any(each.altitudes for each in endings.values())
    assert not [words for words in key_of(scene, monkeypatch) if "altitude" in words]


async def test_the_key_leaves_out_what_is_covered_or_outside_the_picture(game, monkeypatch):
    ground = ["/terrain kind:water cells:B2", "/terrain kind:pit cells:B2:C3", "/wall add line:M7 M8 kind:window"]
    await game(hall(*ground, "/wall add line:N7 N8 kind:door"))
    near, whole = [key_of((await looking(game, focus=focus))[0], monkeypatch) for focus in ("A1:E4", "all")]
    assert {"pit", "water", "window", "closed door"} & {*near} == {"pit"}
    assert {"pit", "water", "window", "closed door"} & {*whole} == {"pit", "window", "closed door"}


async def test_the_key_of_a_reach_in_zones_gives_each_cost_its_letters(game, monkeypatch):
    """Four ways out, with two places on each, and one more over each of two borders."""
    await game(KEEP)
    key = key_of((await looking(game))[0], monkeypatch)
    assert {"A–D are 1 move away", "E–J are 2 moves away", "wall: no way through"} <= {*key}


async def test_a_unit_on_a_border_says_which_zone_it_is_in(game):
    await game(KEEP)
    assert [token.notes for token in (await looking(game))[0].tokens] == [(), ("in Yard",)]


@pytest.mark.parametrize(
    ("name", "floor"),
    [("Stables", "boards"), ("The RIVER", "water"), ("River bank", "earth"), ("Yardstick", None), ("竜", None)],
)
def test_a_zones_name_chooses_its_floor(name, floor):
    assert floor_in(name) == floor


async def test_remembered_ground_is_labelled_and_explained_only_where_it_is_shown(game, monkeypatch):
    wall = "/wall add line:G1 G8"
    await game(hall("/battle set option:fog value:sight", wall) + "\n/gm place unit:Vex at:B2")
    view, put = view_of(await battle_of(game), Viewer()), []
    monkeypatch.setattr(fog, "pill", lambda words, *more: pill(put.append(words) or words, *more))
    near, whole = (stage(view, Shot(focus=focus), {})[0] for focus in ("A1:E4", "all"))
    assert "seen before, out of sight now" in {*key_of(whole, monkeypatch)} - {*key_of(near, monkeypatch)}
    monkeypatch.setattr(Room, "_stamp", lambda room, _, image, at: put.append(at))
    picture.draw_map(whole, layout := lay_out(whole.ground, whole.frame))
    assert put[-2] == "out of sight"
    assert put[-1][0] > layout.at((6, 0))[0]


def test_a_closed_door_and_an_open_one_are_far_apart_in_the_key():
    closed, opened = (np.asarray(wall_sign(24, PAPER, f"{each} door").convert("L"), int) for each in ("closed", "open"))
    assert (abs(closed - opened) > 50).sum() > 100
