"""Whether a goal can be met as it is written, and keeping goals true as the GM changes the battle."""

from collections.abc import Collection
from dataclasses import replace

from rules.battle.goals.catching import may_catch
from rules.battle.parts.goals import SideGoal
from rules.battle.state import Battle, joined, without
from rules.battle.units import Unit
from rules.names import counted
from rules.systems import SYSTEMS


def flaw_of(battle: Battle, goal: SideGoal) -> str:
    """Why it could never be met, however well its side played; or nothing. Those that are down may be back."""
    return _flaw_in_units(battle, goal) or _flaw_in_markers(battle, goal)


def _flaw_in_units(battle: Battle, goal: SideGoal) -> str:
    if goal.kind == "survive":
        return ""
    for unit in battle.units:
        if unit.id in (*goal.units, *goal.including) and unit.id not in goal.done and not goal.is_about(unit):
            on_side = f"{unit.name} is {'' if goal.hostile else 'not '}on the {goal.side} side"
            return on_side if (unit.side == goal.side) == goal.hostile else f"{unit.name} is not one of its units"
        if unit.id in goal.catching.by and unit.side != goal.side:
            return f"{unit.name} is not on the {goal.side} side, so it is no catcher"
        if unit.id in goal.catching.busy_with and unit.side == goal.side:
            return f"{unit.name} is on the {goal.side} side, so it keeps no catcher busy"
    there = len({*goal.done, *(unit.id for unit in battle.units if goal.is_about(unit))})
    if there < (needed := goal.count or 1):
        return f"it takes {counted(needed, 'unit')}, and it has {there or 'none'} to choose from"
    catchers = sum(may_catch(goal, replace(unit, riding=None)) for unit in battle.units)
    if goal.kind == "catch" and catchers < goal.catching.catchers:
        return f"it takes {counted(goal.catching.catchers, 'catcher')}, and it has {catchers or 'none'}"
    return ""


def _flaw_in_markers(battle: Battle, goal: SideGoal) -> str:
    surveyor = SYSTEMS[battle.system].surveyor(battle.field_of(()))
    for marker in battle.markers:
        if marker.id == goal.carrying and not marker.carried:
            return f"{marker.name} is not a marker that can be carried"
        if marker.id == goal.carrying and marker.id in goal.markers:
            return f"{marker.name} cannot be carried to itself"
        if goal.exit and marker.id in goal.markers and (marker.carried or not surveyor.is_way_out(marker)):
            return f"{marker.name} is no way off the map"
    return ""


def kept_true(goal: SideGoal, battle: Battle, removed: Collection[Unit]) -> SideGoal | None:
    """The goal after some units were `removed`, and others perhaps brought back. None if it has lost one that it needs.

    Once the battle has begun, a unit that is removed counts as defeated, and what it had done still counts.
    """
    gone, back = {unit.id for unit in removed}, {unit.id for unit in battle.units if unit.active}
    done = without(goal.done, back) if goal.hostile or goal.exit else goal.done
    if goal.kind == "defeat" and battle.status != "setup":
        done = joined(done, (each.id for each in removed if goal.is_about(each) and (goal.units or not each.hidden)))
    lost, how = gone - set(done), goal.catching
    units, by, busy_with = without(goal.units, lost), without(how.by, gone), without(how.busy_with, gone)
    too_few = bool(lost & set(goal.units)) and len(units) < (goal.count or 1)
    if too_few or lost & set(goal.including) or (bool(gone & set(how.by)) and len(by) < how.catchers):
        return None
    how = replace(how, by=by, busy_with=busy_with, busy=how.busy and bool(busy_with or not how.busy_with))
    streaks = tuple(each for each in goal.streaks if {each.catcher, each.quarry} <= back)
    return replace(goal, units=units, catching=how, done=done, streaks=streaks)
