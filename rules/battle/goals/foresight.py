"""What some planned moves would come to, for a preview. No die is rolled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.answers import Course
from rules.battle import turns
from rules.battle.goals.judging import Upshot, all_have_moved, move_ended, round_ended
from rules.battle.state import Battle


@dataclass(frozen=True)
class Prospect:
    """What follows from the `moves`, and from the `round` if it then ended. If they are the `last`, it will.

    With no turns a second move ends the round `first`, before it is made.
    """

    first: Upshot
    moves: Upshot
    round: Upshot
    last: bool


def foresee(battle: Battle, courses: Sequence[Course], *, finish: bool) -> Prospect:
    """`battle` is one that was made from a view."""
    ids, state = [course.piece.id for course in courses], battle.turns
    first = Upshot(battle)
    if battle.turn_mode == "free" and any(id in state.called and id not in state.underway for id in ids):
        first = first if all_have_moved(battle, state) else round_ended(battle)
        battle = replace(first.battle, turns=turns.begin_round(first.battle))
    able = [course for course in courses if not battle.unit(course.piece.id).down]
    moved = (replace(battle.unit(it.piece.id), pose=it.end, riding=it.boards, exited=it.exits) for it in able)
    moves = move_ended(battle.with_units(*moved), ids, None, finish=finish)
    to_come = [*turns.uncalled(battle), *(turns.due(battle) if battle.turn_mode != "free" else ())]
    last = finish and battle.status == "running" and all(unit.id in ids or unit.hidden for unit in to_come)
    return Prospect(first, moves, round_ended(moves.battle), last and battle.turn_mode != "simultaneous")


def gets_away(battle: Battle, course: Course) -> bool:
    """Whether it leaves the map in a way that counts for a goal."""
    deeds = foresee(battle, [course], finish=True).moves.deeds if course.exits and battle.goals else ()
    return any(deed.kind == "arrives" for deed in deeds)
