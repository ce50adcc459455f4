"""Undo for markers and goals: what a move picked up and counted for, the end of a round, and a win."""

from collections.abc import Collection
from dataclasses import replace

from rules.battle.events import Decided, Event, GoalsSet, Grappled, MarkersSet, RoundJudged, UnitsSet
from rules.battle.goals.judging import all_have_moved
from rules.battle.goals.progress import is_met
from rules.battle.parts.goals import RoundEnd
from rules.battle.state import Battle, Takeback, Turns


def noted(takeback: Takeback, before: Battle, after: Battle) -> Takeback:
    """With what the move between the two did for markers and goals."""
    carriers, done = {each.id: each.carrier for each in after.markers}, {goal.id: goal.done for goal in before.goals}
    reached = (goal for goal in after.goals if goal.kind == "reach")
    return replace(
        takeback,
        taken=tuple(each for each in before.markers if each.lies and carriers[each.id] in takeback.ends),
        arrivals=tuple((goal.id, id) for goal in reached for id in goal.done if id not in done[goal.id]),
    )


def round_reopened(battle: Battle, then: Turns, round: int) -> list[Event]:
    """If the turn goes back to a `round` that has been judged since `then`, nothing came of its end."""
    end = battle.round_end
    if end is None or end.round < round or (end.round == then.round and all_have_moved(battle, then)):
        return []
    was = {goal.id: goal for goal in end.goals}
    earlier = ((goal, was.get(goal.id, goal)) for goal in battle.goals)
    goals = tuple(
        replace(goal, streaks=old.streaks, held=old.held, done=old.done if goal.kind == "catch" else goal.done)
        for goal, old in earlier
    )
    freed = tuple(replace(unit, down=False) for unit in battle.units if unit.id in end.caught)
    mounts, present = dict(end.seats), {unit.id for unit in battle.units}
    seated = (replace(unit, riding=mounts[unit.id]) for unit in battle.units if unit.id in mounts)
    return [
        GoalsSet(goals),
        UnitsSet((*freed, *(replace(unit, down=unit.down and unit.id not in end.caught) for unit in seated))),
        Grappled(tuple(pair for pair in end.tied if present.issuperset(pair))),
        *picked_up_again(battle, [unit.id for unit in freed]),
        RoundJudged(RoundEnd(end.round - 1, goals)),
    ]


def picked_up_again(battle: Battle, ids: Collection[str]) -> list[Event]:
    """These units never went down, so what they dropped, and nobody has taken since, is theirs."""
    markers = tuple(
        replace(each, cells=(), spots=(), carrier=each.dropped_by, dropped_by=None) if each.dropped_by in ids else each
        for each in battle.markers
    )
    return [MarkersSet(markers)] if markers != battle.markers else []


def move_unmade(battle: Battle, takeback: Takeback) -> list[Event]:
    """What it picked up lies where it did, and it has not arrived."""
    if not takeback.taken and not takeback.arrivals:
        return []
    taken = {each.id: each for each in takeback.taken}
    markers = (taken.get(each.id, each) if each.carrier in takeback.ends else each for each in battle.markers)
    goals = (
        replace(goal, done=tuple(id for id in goal.done if (goal.id, id) not in takeback.arrivals))
        for goal in battle.goals
    )
    return [MarkersSet(tuple(markers)), GoalsSet(tuple(goals))]


def win_reviewed(battle: Battle) -> list[Event]:
    """A win stands for as long as each goal that made it is there, and is met."""
    met = {goal.id for goal in battle.goals if is_met(battle, goal)}
    return [Decided(None)] if battle.victory and not met.issuperset(battle.victory.goals) else []
