"""Each shortcut of a search with a destination gives what the plain sweep gives."""

import random
from contextlib import ExitStack, suppress
from dataclasses import replace
from unittest.mock import patch

import pytest

from rules.field import Board, Field, Patch, Piece, ThinWall, Wind
from rules.geometry.cells import cell_name
from rules.refusal import Refusal
from rules.systems import SYSTEMS

SIDE = 20
NARROWED = "rules.search.sweeping.narrowing.is_light"
SHORTCUTS_OFF = {
    NARROWED: lambda *_: True,
    "rules.search.sweeping.moves._KEPT_BITS": 0,
    "rules.search.sweeping.bitboards._LEAST_PAGE": 1,
    "rules.search.sweeping.sharing._CUBES": 0,
    "rules.search.routes._goes_through": lambda *_: False,
    "rules.search.pursuit.plainly_goes_on": lambda *_: False,
    "rules.search.aiming.scent.Scent.is_shortest": lambda _: False,
}
UNITS = [
    ("vehicles", "mode=fly speed=40 maneuver=average"),
    ("vehicles", "mode=fly speed=50 maneuver=poor space=2"),
    ("vehicles", "mode=fly speed=30 maneuver=good"),
    ("cubes", "speed=5 maneuver=average"),
    ("cubes", "speed=4 maneuver=hover space=2"),
    ("skyship", "drive=engine speed=3"),
]


def skirmish(system, stats, dice):
    """Two units of each side, at any height, among walls of any height, a thin wall and a door."""
    step, grid = system.altitude_step, system.grids[0]
    corners = [(dice.randrange(SIDE), dice.randrange(SIDE - 6)) for _ in range(8)]
    walls = tuple(Patch("wall", (x, y), (x, y + dice.randrange(6)), dice.choice([None, 2 * step])) for x, y in corners)
    thin = (ThinWall((9, 2), (9, 10)), ThinWall((9, 10), (9, 11), door=1)) * (grid == "square")
    field = Field(Board(grid, SIDE, SIDE, 6 * step, walls, thin, dice.choice([None, 3 * step])), Wind("S", 3))
    stats, altitude = system.read_stats(stats, {}), dice.randrange(1, 5)
    while (count := len(field.pieces)) < 4:
        with suppress(Refusal):
            height = str(step * dice.choice([altitude, altitude, dice.randrange(5)]))
            [pose] = system.place(field, stats, any_cell(dice), facing=dice.choice(["N", "SE", "SW"]), altitude=height)
            piece = Piece(str(count), ("Roc", "Imp", "Bat", "Owl")[count], ("red", "blue")[count % 2], stats, pose)
            field = replace(field, pieces=(*field.pieces, piece))
    return field


def any_cell(dice):
    return cell_name((dice.randrange(SIDE), dice.randrange(SIDE)))


def answers(system, field, orders):
    roc, imp, bat, _ = field.pieces

    def planned(order):
        try:
            return system.plan(field, roc, order).order
        except Refusal as refusal:
            return refusal.message, refusal.offers

    pursuits = [(roc, imp, False), (bat, imp, False), (imp, roc, False), (roc, imp, True)]
    return [*map(planned, orders), *(system.pursue(field, *units, flee=flee).order for *units, flee in pursuits)]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("name", "stats"), UNITS)
def test_shortcuts_change_no_answer(name, stats, seed, monkeypatch):
    monkeypatch.setattr("rules.grid.orders.chasing.lead_of", lambda _: None)  # it may choose another way, as fast
    system, dice = SYSTEMS[name], random.Random(f"{stats} {seed}")
    field = skirmish(system, stats, dice)
    reached = sorted(system.reach(field, field.pieces[0]).cells()) or [(0, 0)]
    near = cell_name(dice.choice(reached))
    orders = [f"to {near}", f"to {near} facing S", f"to {near} altitude 0", f"to {any_cell(dice)}", "to Imp"]
    with ExitStack() as stack:
        for target, value in SHORTCUTS_OFF.items():
            stack.enter_context(patch(target, value))
        plain = answers(system, field, orders)
    with patch(NARROWED, lambda *_: False):
        assert answers(system, field, orders) == plain
