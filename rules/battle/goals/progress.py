"""How far a goal has got, and who has won."""

from collections.abc import Sequence

from rules.battle.goals.catching import counts_for
from rules.battle.parts.goals import SideGoal, Victory
from rules.battle.state import Battle, joined
from rules.battle.units import Unit
from rules.field import Marker


def tally(goal: SideGoal, units: Sequence[Unit], goals: Sequence[SideGoal] = ()) -> tuple[tuple[str, ...], int]:
    """The units that have arrived, been caught or been defeated, and how many it takes.

    To leave the map for one of the `goals` is no defeat. A hidden unit need be defeated only if it is named.
    """
    if goal.kind != "defeat":
        return goal.done, goal.count or 1
    foes = [unit for unit in units if goal.is_about(unit) and (goal.units or not unit.hidden)]
    escaped = {id for each in goals if each.exit for id in each.done}
    beaten = joined(goal.done, (unit.id for unit in foes if not unit.active and unit.id not in escaped))
    return beaten, goal.count or max(1, len({*beaten, *(unit.id for unit in foes)}))


def is_met(battle: Battle, goal: SideGoal) -> bool:
    if goal.kind == "survive":
        return battle.round_end is not None and battle.round_end.round >= goal.rounds
    if goal.kind == "hold":
        return goal.held >= goal.rounds
    done, needed = tally(goal, battle.units, battle.goals)
    return len(done) >= needed and set(done).issuperset(goal.including)


def victory_in(battle: Battle) -> Victory | None:
    """What the goals come to as they stand, whatever has been decided before."""
    met = [goal for goal in battle.goals if is_met(battle, goal)]
    if not met:
        return None
    return Victory(tuple(dict.fromkeys(goal.side for goal in met)), battle.turns.round, tuple(goal.id for goal in met))


def wanted_by(goals: Sequence[SideGoal], markers: Sequence[Marker], unit: Unit) -> list[Marker]:
    """The markers that the unit has next to go to for its side, in the goals' order. With no goals, any will do."""
    wanted: list[str | None] = []
    for goal in goals:
        if goal.side == unit.side and goal.is_about(unit) and unit.id not in goal.done:
            wanted += goal.markers if counts_for(goal, unit, markers) else [goal.carrying]
    lying = {marker.id: marker for marker in markers if marker.lies}
    return [lying[id] for id in (dict.fromkeys(wanted) if goals else lying) if id in lying]
