"""Moves for a player to choose among."""

from dataclasses import dataclass

from rules.answers import Course
from rules.battle.view import View
from rules.opponent.mind import decide


@dataclass(frozen=True)
class Alternative:
    """A safe move. It may do a `deed` for a goal, lie on a `fastest` way to one, or end `exposed` to catchers."""

    course: Course
    deed: str = ""
    fastest: bool = False
    exposed: bool = False


def choices_for(view: View, unit: str) -> list[Alternative]:
    return [Alternative(each.course) for each in decide(view, [unit])]
