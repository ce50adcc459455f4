"""A log entry keeps only the changes to the turn that its past needs."""

from dataclasses import replace

from rules.battle.events import TurnsSet, UnitsSet
from rules.battle.log import condensed
from rules.battle.state import Turns

MOVE = UnitsSet(())
START = Turns(turn=1, called=("a", "b", "c", "d"), due=("a", "b", "c", "d"))


def turns(**changes):
    return TurnsSet(replace(START, **changes))


def test_a_groups_moves_keep_the_first_and_last_of_the_turns_that_they_spend():
    first, second, third, last = (turns(due=START.due[spent:]) for spent in (1, 2, 3, 4))
    events = [MOVE, first, MOVE, second, MOVE, third, MOVE, last]
    assert condensed(events) == (MOVE, first, MOVE, MOVE, MOVE, last)


def test_a_move_stays_in_its_own_turn_and_a_round_keeps_its_end():
    second, spent, new_round = turns(turn=2), turns(turn=2, due=()), turns(round=2)
    events = (turns(), MOVE, second, MOVE, spent, new_round, MOVE, turns(round=2, due=()))
    assert condensed(events) == events


def test_of_several_changes_in_a_row_only_the_last_is_kept():
    assert condensed([turns(due=()), turns(turn=2), turns(turn=3), MOVE]) == (turns(turn=3), MOVE)
