"""A group's countdown agrees with a route that is searched forward, and never depends on what is kept."""

import random
from contextlib import suppress
from dataclasses import replace
from unittest.mock import patch

import pytest

from rules.field import Board, Field, Patch, Piece, Wind
from rules.geometry.cells import cell_name
from rules.grid.orders import seeking
from rules.refusal import Refusal
from rules.search.aiming.goal import Goal
from rules.search.aiming.leads import lead_of
from rules.search.aiming.scent import scent_of
from rules.systems import SYSTEMS

SIDE = 22
UNITS = [
    ("vehicles", "mode=fly speed=30 maneuver=average"),
    ("vehicles", "mode=land speed=30 maneuver=average"),
    ("cubes", "speed=5 maneuver=average"),
    ("cubes", "speed=3 maneuver=hover space=2"),
    ("skyship", "class=A drive=sail rig=1/4/4/3"),
    ("agility", SYSTEMS["agility"].presets["air/raft"]),
]


def joined_by(system, field, stats, at, side, facing="N"):
    [pose] = system.place(field, stats, at, facing=facing, altitude="0")
    name = f"Unit {len(field.pieces)}"
    return replace(field, pieces=(*field.pieces, Piece(name, name, side, stats, pose)))


def hunt(system, stats, dice, chasers):
    """The quarry, and then its chasers, beyond a long wall among pillars. The board has one level to move in."""
    stats = system.read_stats(stats, {})
    pillars = [(dice.randrange(SIDE), dice.randrange(SIDE)) for _ in range(8)]
    walls = (Patch("wall", (11, 5), (11, 16)), *(Patch("wall", cell, cell) for cell in pillars))
    ceiling = (int(stats.get("space", 1)) - 1) * system.altitude_step
    field = Field(Board(system.grids[0], SIDE, SIDE, ceiling, walls), Wind("NE", 3))
    while len(field.pieces) <= chasers:
        left, side = (3, "red") if field.pieces else (15, "blue")
        with suppress(Refusal):
            at = cell_name((left + dice.randrange(4), dice.randrange(7, 15)))
            field = joined_by(system, field, stats, at, side, dice.choice(["N", "S", "SE"]))
    return field


def moved(system, field, chaser):
    after = replace(chaser, pose=system.pursue(field, chaser, field.pieces[0]).end)
    return replace(field, pieces=tuple(after if each is chaser else each for each in field.pieces))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("name", "stats"), UNITS)
def test_a_chaser_counts_down_the_rounds_of_the_fastest_route(name, stats, seed):
    system = SYSTEMS[name]
    field = hunt(system, stats, random.Random(f"{stats} {seed}"), 1)
    quarry = system.body(field, field.pieces[0])
    route = system.route(field, field.pieces[1], "Unit 0")
    assert route.proven_fastest
    for left in reversed(range(len(route.courses))):
        outset = seeking.outset(system._track(field, field.pieces[1]))
        assert lead_of(scent_of(outset, Goal(beside=quarry))).rounds == left
        field = moved(system, field, field.pieces[1])


@pytest.mark.parametrize("work", [3_000, 160_000])
@pytest.mark.parametrize(("name", "stats"), UNITS)
def test_an_order_is_the_same_whoever_was_asked_before(name, stats, work, monkeypatch):
    monkeypatch.setattr("rules.search.sweeping.countdown._WORK", work)
    system = SYSTEMS[name]
    field = hunt(system, stats, random.Random(f"{stats} {work}"), 4)
    quarry, *chasers = field.pieces
    together = [system.pursue(field, each, quarry).order for each in chasers]
    with (
        patch("rules.search.sweeping.sharing._HELMS", -1),  # so nothing is kept
        patch("rules.search.sweeping.bitboards._LEAST_PAGE", 1),
    ):
        assert [system.pursue(field, each, quarry).order for each in chasers] == together


def test_a_chaser_takes_the_far_gap_when_its_allies_fill_the_near_one():
    """Four stand in a passage that it cannot clear in one move of three squares."""
    system = SYSTEMS["cubes"]
    stats = system.read_stats("speed=3 maneuver=hover", {})
    walls = (Patch("wall", (9, 0), (12, 1)), Patch("wall", (9, 3), (12, 14)))
    field = joined_by(system, Field(Board("square", SIDE, SIDE, 0, walls)), stats, "Q3", "blue")
    for at in ("F3", "J3", "K3", "L3", "M3"):
        field = joined_by(system, field, stats, at, "red")
    for _ in system.route(field, field.pieces[1], "Unit 0").courses:
        field = moved(system, field, field.pieces[1])
    assert system.range(field, field.pieces[1], field.pieces[0]).distance == 1


def open_sky(system, stats, ceiling, quarry, *allies):
    """The quarry, and then its chasers, all facing east at altitude 0."""
    stats = system.read_stats(stats, {})
    field = joined_by(system, Field(Board("square", SIDE, SIDE, ceiling)), stats, quarry, "blue")
    for at in allies:
        field = joined_by(system, field, stats, at, "red", "E")
    return field


def test_a_chaser_whose_best_place_is_taken_keeps_its_level_if_that_costs_no_round():
    """From C10 to U10 is 17 cubes to go, so any move of three eastward leaves five more."""
    system = SYSTEMS["cubes"]
    field = open_sky(system, "speed=3 maneuver=hover", 9, "U10", "C10", "F10")
    end = system.pursue(field, field.pieces[1], field.pieces[0]).end
    assert (cell_name(end.cell), end.altitude) in {("F9", 0), ("F11", 0)}


def test_a_chaser_goes_over_allies_that_would_cost_it_a_round():
    """It has 15 cubes to go at three a move, and they fill every level place that is three farther east."""
    system = SYSTEMS["cubes"]
    field = open_sky(system, "speed=3 maneuver=hover", 9, "S10", "C10", *(f"F{row}" for row in range(7, 14)))
    for _ in range(5):
        field = moved(system, field, field.pieces[1])
    assert system.range(field, field.pieces[1], field.pieces[0]).distance == 1


def test_a_chaser_comes_alongside_from_above_when_allies_have_the_level_places_in_reach():
    system = SYSTEMS["cubes"]
    field = open_sky(system, "speed=3 maneuver=hover", 9, "G10", "C10", "F9", "F10", "F11")
    end = system.pursue(field, field.pieces[1], field.pieces[0]).end
    assert (cell_name(end.cell), end.altitude) == ("F10", 1)
