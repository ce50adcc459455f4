"""Conditions that last until the start or the end of a unit's next turn.

Nobody knows beforehand at what moment that turn will come, so such a condition gets its `until` when it does. An undo
goes back to an earlier moment, where the condition lasts again.
"""

from dataclasses import replace
from typing import Literal

from rules.battle import turns
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Condition, Moment


def waiting_for(
    view: View, condition: Condition, unit: Unit, edge: Literal["start", "end"], present: bool
) -> Condition:
    """With `present`, a turn that is under way counts. With no turns, a unit's next is its next move."""
    round, turn = view.moment
    if view.turn_mode == "free":
        present = edge == "end" and (unit.id not in view.turns.called or (present and unit.id in view.turns.underway))
    else:
        present = present and unit.id in view.due
    return replace(condition, waits=edge, turn_of=unit.id, since=(round, turn - present))


def brought_up_to_date(battle: Battle) -> list[Unit]:
    """The units with a condition whose turn has come, ended or been given back, as they should now be."""
    waiting = [unit for unit in battle.units if unit.conditions and any(each.waits for each in unit.conditions)]
    now = (tuple(replace(each, until=_until(battle, each)) for each in unit.conditions) for unit in waiting)
    return [replace(unit, conditions=new) for unit, new in zip(waiting, now, strict=True) if new != unit.conditions]


def _until(battle: Battle, condition: Condition) -> Moment | None:
    now, since, until = battle.turns.moment, condition.since, condition.until
    if not condition.waits or since is None or (until and until < now):
        return until
    if now <= since:
        return None
    unit, next_turn = next((each for each in battle.units if each.id == condition.turn_of), None), (now[0], now[1] + 1)
    if unit and _is_acting(battle, unit):
        return now if condition.waits == "start" else next_turn
    begun = until == now or (until == next_turn and condition.waits == "end")
    if begun and unit and _is_put_off(battle, unit, until):
        return None
    if begun or (unit and battle.turn_mode == "free" and unit.id in battle.turns.called):
        return now
    # One that has no more turns would have had its next a round later.
    overdue = (since[0] + 2, 0) if unit and unit.takes_turns else (since[0] + 1, since[1])
    return now if now >= overdue else None


def _is_put_off(battle: Battle, unit: Unit, until: Moment | None) -> bool:
    """Its turn came, and then went to another by a delay, a pick or a change of the order."""
    this_round = until is not None and until[0] == battle.turns.round and battle.turn_mode != "free"
    return this_round and not unit.hidden and unit in turns.uncalled(battle)


def _is_acting(battle: Battle, unit: Unit) -> bool:
    """A rider with no turn of its own acts with its mount."""
    state = battle.turns
    if battle.turn_mode == "free":
        return unit.takes_turns and (unit.id not in state.called or unit.id in state.underway)
    due = {each.id for each in turns.due(battle)}
    return unit.id in due or (unit.takes_turns and turns.is_carried(battle, unit) and unit.riding in due)
