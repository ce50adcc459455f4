"""What holds of any order, in any system."""

from dataclasses import replace
from types import SimpleNamespace

from hypothesis import assume, given, reject
from hypothesis import strategies as st

from rules.refusal import Refusal
from tests.rules.conformance.battles import every_system, examples, mirror, orders, recipes


@every_system
@examples(25)
@given(data=st.data())
def test_a_canonical_order_reads_back_the_same(system, data):
    field, piece = data.draw(recipes(system, pace=5, side=7)).build()
    order = data.draw(orders(system, field, piece, most=6))
    course = system.plan(field, piece, order, finish=False)
    assume(course.complete)  # it is not, while on an ally's cell
    again = system.plan(field, piece, course.order, finish=False)
    assert (again.order, again.path, again.end, again.left) == (course.order, course.path, course.end, course.left)


def verdict(system, field, piece, order):
    try:
        course = system.plan(field, piece, order)
    except Refusal as refusal:
        return refusal.code, refusal.step
    return course.complete, course.left, course.end.altitude, [risk.odds for risk in course.risks]


@every_system
@examples(15)
@given(data=st.data())
def test_a_mirrored_order_gets_the_same_verdict_in_the_mirrored_battle(system, data):
    recipe = data.draw(recipes(system, pace=5, side=7))
    assume(recipe.has_mirror_image)
    field, piece = recipe.build()
    # Legal without the thin walls and the other units, and so sometimes refused with them.
    order = data.draw(orders(system, replace(field, board=replace(field.board, thin_walls=()), pieces=()), piece))
    assert verdict(system, *recipe.mirrored().build(), mirror(order)) == verdict(system, field, piece, order)


@every_system
@examples(25)
@given(data=st.data())
def test_hold_is_always_accepted_round_after_round(system, data):
    field, piece = data.draw(recipes(system, pace=5)).build()
    dice = SimpleNamespace(roll=lambda sides: data.draw(st.integers(1, sides)))
    begun = system.plan(field, piece, data.draw(orders(system, field, piece, most=2)), finish=False)
    if data.draw(st.booleans()):
        piece = replace(piece, pose=begun.end)
    for _ in range(3):
        course = system.hold(field, piece)
        assert course.complete
        (flight,) = system.fly(field, [course], dice)
        piece = replace(piece, pose=flight.end)
        assert system.settle(field, piece).cell == piece.pose.cell


@every_system
@examples(12)
@given(data=st.data(), finish=st.booleans(), holds=st.booleans())
def test_a_course_flies_the_same_on_the_field_that_it_was_judged_on_as_a_turn_later(system, data, finish, holds):
    """On its own field it may go as planned, without being flown."""
    field, piece = data.draw(recipes(system, pace=5, side=7)).build()
    order = data.draw(orders(system, field, piece, most=6))
    try:
        course = system.hold(field, piece) if holds else system.plan(field, piece, order, finish=finish)
    except Refusal:
        reject()
    assume(course.complete)
    dice = SimpleNamespace(roll=lambda sides: 1)
    assert system.fly(field, [course], dice) == system.fly(replace(field, turn=field.turn + 1), [course], dice)
