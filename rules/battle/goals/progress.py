"""How far a goal has got, and who has won."""

from collections.abc import Sequence

from rules.battle.parts.goals import SideGoal, Victory
from rules.battle.state import Battle
from rules.battle.units import Unit


def tally(goal: SideGoal, units: Sequence[Unit]) -> tuple[tuple[str, ...], int]:
    """The units that have arrived, been caught or been defeated, and how many it takes."""
    if goal.kind != "defeat":
        return goal.done, goal.count or 1
    foes = [unit for unit in units if goal.is_about(unit)]
    beaten = tuple(dict.fromkeys((*goal.done, *(unit.id for unit in foes if not unit.active))))
    return beaten, goal.count or max(1, len(beaten) + sum(unit.active for unit in foes))


def is_met(battle: Battle, goal: SideGoal) -> bool:
    if goal.kind == "survive":
        return battle.round_end is not None and battle.round_end.round >= goal.rounds
    if goal.kind == "hold":
        return goal.held >= goal.rounds
    done, needed = tally(goal, battle.units)
    return len(done) >= needed and set(done).issuperset(goal.including)


def victory_in(battle: Battle) -> Victory | None:
    """What the goals come to as they stand, whatever has been decided before."""
    met = [goal for goal in battle.goals if is_met(battle, goal)]
    if not met:
        return None
    return Victory(tuple(dict.fromkeys(goal.side for goal in met)), battle.turns.round, tuple(goal.id for goal in met))
