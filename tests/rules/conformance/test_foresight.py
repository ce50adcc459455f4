"""What an opponent is told of the moves to come is what the judge and reach say, and its orders are safe."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from rules.battle.state import Battle
from rules.battle.units import Person, Unit
from rules.battle.view import side_view
from rules.foresight import Closeness, Work, thinned
from rules.opponent.mind import decide
from rules.systems import SYSTEMS
from tests.rules.conformance.battles import every_system, examples, may_squeeze, recipes
from tests.rules.conformance.endings import listed


def foreseen(system, field, piece, hurried=False):
    foresight = system.foresight(field, Work(10**9))
    return foresight, foresight.future(field, piece, hurried=hurried)


@every_system
@examples(8)
@given(data=st.data())
def test_each_ending_has_a_safe_order_that_ends_there_and_reach_has_no_other(system, data):
    field, piece = data.draw(recipes(system)).build()
    foresight, future = foreseen(system, field, piece, hurried=True)
    in_reach = {(at, altitude) for at, _, altitude in listed(system.reach(field, piece, risky=False))}
    if future is None:
        assert len(in_reach) <= 1
        return
    standings = (system.standing(field, foresight.moved(piece, place)) for place in future.places(0))
    offered = {(each.at, each.altitude) for each in standings}
    assert {each for each in in_reach if each[1] <= 3 * system.altitude_step} <= offered
    for ending in thinned(np.arange(len(future.ends)), 5).tolist():
        course = system.plan(field, piece, future.order(ending))
        assert course.safe
        assert course.complete
        assert foresight.place(replace(piece, pose=course.end)) == future.ends[ending]


@every_system
@examples(6)
@given(data=st.data())
def test_the_endings_that_lead_to_a_place_are_those_whose_next_move_can_end_there(system, data):
    field, piece = data.draw(recipes(system)).build()
    field = replace(field, pieces=(piece,))
    foresight, future = foreseen(system, field, piece)
    assume(future and len(future.places(1)) and not any(wall.door for wall in field.board.thin_walls))
    place = data.draw(st.sampled_from(future.places(1).tolist()))
    leads = future.leading([np.array([place])]).endings
    for ending in [*thinned(np.flatnonzero(leads), 3).tolist(), *thinned(np.flatnonzero(~leads), 3).tolist()]:
        moved = replace(piece, pose=system.plan(field, piece, future.order(ending)).end)
        onward = foresight.future(field, moved, hurried=False)
        assert leads[ending] == bool(onward and place in onward.places(0))


@every_system
@examples(6)
@given(data=st.data())
def test_what_is_around_a_piece_is_what_a_catch_would_count_as_close(system, data):
    field, piece = data.draw(recipes(system)).build()
    other, field = field.pieces[-1], replace(field, board=replace(field.board, thin_walls=()))
    foresight, future = foreseen(system, field, piece)
    assume(future and not may_squeeze(system, piece))
    closeness = Closeness(data.draw(st.integers(0, 2)) * system.range_step, data.draw(st.sampled_from([None, 0])))
    around = foresight.around(piece, other, np.array([foresight.place(other)]), closeness)
    for place in future.places(0):
        assert (place in around) == system.surveyor(field).are_close(foresight.moved(piece, place), other, *closeness)


@every_system
@examples(6)
@given(data=st.data())
def test_auto_moves_safely_wherever_a_safe_move_is_left(system, data):
    field, piece = data.draw(recipes(system)).build()
    gm = Person(1, "gm")
    units = (Unit(**vars(each), owner=gm) for each in field.pieces)
    battle = Battle("Any", system.name, field.board, (gm,), "running", house=field.house, wind=field.wind)
    with patch.dict(SYSTEMS, {system.name: SYSTEMS.get(system.name, system)}):
        [decision] = decide(side_view(battle.with_units(*units), piece.side), [piece.id])
    assert system.plan(field, piece, decision.order).end == decision.course.end
    assert decision.course.safe or not system.reach(field, piece, risky=False).count()
    assert not decision.course.exits
