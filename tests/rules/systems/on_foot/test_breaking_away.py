"""A chase, a flight or a route that begins in an enemy's reach."""

from dataclasses import replace

import pytest

from rules.field import Board, Field, Piece, Pose, Wind
from rules.systems import SYSTEMS


def melee(name, *cells):
    """A hero at K11, and an orc that can react at each of the cells."""
    system = SYSTEMS[name]
    hero = Piece(
        "hero", "Hero", "blue", system.read_stats("speed=6" if name == "4e" else "speed=30", {}), Pose((10, 10))
    )
    stats = {**hero.stats, "reactive": "yes"}
    orcs = [replace(hero, id=str(cell), name="Orc", side="red", stats=stats, pose=Pose(cell)) for cell in cells]
    return system, Field(Board("square", 30, 21, 20), Wind(), pieces=(hero, *orcs)), hero, orcs


@pytest.mark.parametrize(("name", "word", "squares"), [("5e", "disengage", 6), ("pf2e", "step", 1), ("4e", "shift", 1)])
def test_it_flees_carefully(name, word, squares):
    system, field, hero, [orc] = melee(name, (11, 10))
    course = system.pursue(field, hero, orc, flee=True)
    assert course.order.startswith(word)
    assert course.safe
    assert course.end.cell[0] == 10 - squares


def test_a_chaser_disengages_to_get_past_another_enemy():
    system, field, hero, [_, quarry] = melee("5e", (9, 10), (25, 10))
    course = system.pursue(field, hero, quarry)
    assert (course.order, course.safe) == ("disengage, e 6", True)


def test_a_chaser_that_can_come_alongside_without_it_keeps_its_action():
    system, field, hero, [_, quarry] = melee("5e", (11, 10), (12, 8))
    course = system.pursue(field, hero, quarry)
    assert (course.end.cell, course.safe) == ((12, 9), True)
    assert "disengage" not in course.order


def test_a_route_disengages_in_its_first_round_alone():
    system, field, hero, _ = melee("5e", (9, 10))
    assert [course.order for course in system.route(field, hero, "W11").courses] == ["disengage, e 6", "e 6"]


def test_a_route_within_the_enemys_reach_needs_no_disengage():
    system, field, hero, _ = melee("5e", (9, 10))
    assert [course.order for course in system.route(field, hero, "K10").courses] == ["n"]
