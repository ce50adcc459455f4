from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.board.bodies import Bulk, bulk_of, cells_touching, gap, gaps, overlap
from rules.field import Board, Field, Piece, Pose
from rules.geometry.lattice import HEX, SQUARE
from rules.systems import SYSTEMS

along = st.integers(0, 6)
bulks = st.builds(Bulk, st.tuples(along, along), st.integers(-3, 3), st.integers(1, 3))


def cubes(bulk):
    return set(product(*(range(at, at + bulk.space) for at in bulk.corner)))


@given(bulks, bulks)
def test_gaps_and_overlap_agree_with_counting_cubes(one, other):
    pairs = list(product(cubes(one), cubes(other)))
    assert gaps(SQUARE, one, other) == tuple(min(abs(a[axis] - b[axis]) for a, b in pairs) for axis in range(3))
    assert overlap(one, other) == bool(cubes(one) & cubes(other))


def test_a_gap_is_found_for_many_starts_at_once():
    assert gap(np.arange(10), 2, 4, 3).tolist() == [3, 2, 1, 0, 0, 0, 0, 1, 2, 3]


def test_the_cells_that_touch_a_unit():
    assert set(cells_touching(SQUARE, 2, Bulk((5, 5), 0, 3))) == set(product(range(3, 9), repeat=2))
    assert cells_touching(HEX, 1, Bulk((1, 1), 0, 1)) == [(1, 0), (0, 1), (1, 1), (2, 1), (0, 2), (1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("name", "grid", "bulk"),
    [
        ("cubes", "square", Bulk((2, 3), 10, 2)),
        ("vehicles", "square", Bulk((2, 3), 2, 2)),
        ("agility", "hex", Bulk((2, 3), 10, 1)),
        ("zones", "square", None),
    ],
)
def test_a_system_says_what_room_a_piece_takes_up(name, grid, bulk):
    system = SYSTEMS[name]
    body = system.body(Field(Board(grid, 9, 9, 20)), Piece("a", "Ada", "red", {"space": "2"}, Pose((2, 3), 10)))
    assert (body and bulk_of(body, system.altitude_step)) == bulk
