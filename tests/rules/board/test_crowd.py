"""Bodies found by their cells, and the quick copies that a group's move makes."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.answers import Body
from rules.board.bodies import Bulk, overlap
from rules.board.copies import altered
from rules.board.crowd import Crowd
from rules.field import Marker, Piece, Pose

CELLS, SPACES = st.tuples(st.integers(0, 5), st.integers(0, 5)), st.integers(1, 3)
PIECES = st.builds(lambda cell, space: Piece("", "", "", {"space": space}, Pose(cell)), CELLS, SPACES)


def body_of(piece):
    return Body(piece, piece.stats["space"])


@given(st.lists(PIECES, min_size=4, max_size=4), st.lists(st.tuples(st.integers(0, 4), PIECES)), CELLS, SPACES)
def test_each_crowd_finds_its_own_bodies_whatever_it_has_become(pieces, changes, cell, space):
    crowds = [(pieces, Crowd().become(pieces, body_of))]
    for index, piece in changes:
        pieces = [*pieces[:index], piece, *pieces[index + 1 :]]
        crowds.append((pieces, crowds[-1][1].become(pieces, body_of)))
    for pieces, crowd in crowds:
        bodies = [body_of(piece) for piece in pieces]
        there = [each for each in bodies if overlap(Bulk(cell, 0, space), Bulk(each.piece.pose.cell, 0, each.space))]
        assert (list(crowd), crowd.covering(cell, space)) == (bodies, there)


def test_a_quick_copy_keeps_nothing_that_was_worked_out_from_the_old_values():
    gate = Marker("a", "Gate", ((0, 0),))
    assert gate.cell_set == {(0, 0)}
    moved = altered(gate, cells=((1, 1),))
    assert (moved, moved.cell_set, gate.cells) == (replace(gate, cells=((1, 1),)), {(1, 1)}, ((0, 0),))
    with pytest.raises(AssertionError, match="cels"):
        altered(gate, cels=())
