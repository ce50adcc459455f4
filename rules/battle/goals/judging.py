"""What follows, for markers and goals, from a move ending and from a round ending.

A hidden unit is never caught, and keeps nobody busy or off a marker. One that does something for a goal is `exposed`.
Once a side has won, markers are still picked up and nothing else is judged.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from rules.answers import CheckRequest, Roll
from rules.battle.events import Decided, Event, GoalsSet, MarkersSet, Rolled, RoundJudged, UnitsSet, fold
from rules.battle.goals.catching import closing_on, counts_for, may_catch, streak
from rules.battle.goals.progress import victory_in
from rules.battle.parts.goals import RoundEnd, SideGoal, Streak
from rules.battle.state import Battle, Turns, joined, without
from rules.battle.units import Unit
from rules.dice.notation import read_dice
from rules.dice.pools import Dice
from rules.field import Marker
from rules.refusal import Refusal
from rules.systems import SYSTEMS


@dataclass(frozen=True)
class Deed:
    """Something to tell of, done by some `units`, perhaps to a `quarry` or at a `marker`. All are named by id.

    A catcher `may roll` where there are no dice; else its `rolls` make a `catch` or it `misses`. One that `closes` has
    been close for some `rounds`, but too few. A marker that was being held is `lost`.
    """

    kind: Literal["picks up", "arrives", "may roll", "misses", "catches", "closes", "holds", "lost"]
    units: tuple[str, ...]
    goal: SideGoal | None = None
    quarry: str | None = None
    marker: str | None = None
    rounds: int = 0
    rolls: tuple[Roll, ...] = ()
    riders: tuple[str, ...] = ()  # those who lose their mount by a catch, and are set down


@dataclass(frozen=True)
class Upshot:
    """The `events` to record, the `battle` after them, and the hidden units that are then to be revealed."""

    battle: Battle
    events: tuple[Event, ...] = ()
    deeds: tuple[Deed, ...] = ()

    @property
    def exposed(self) -> list[Unit]:
        ids = dict.fromkeys(id for deed in self.deeds for id in deed.units)
        return [unit for unit in map(self.battle.unit, ids) if unit.hidden]


def move_ended(battle: Battle, movers: Sequence[str], dice: Dice | None, *, finish: bool = True) -> Upshot:
    """These units have just moved, at the same time. Without `dice`, no catch is rolled for.

    Part of a move counts only in a system whose turns are made of several, and then not for a roll.
    """
    if not battle.markers and not battle.goals:
        return Upshot(battle)
    judge, whole = _Judge(battle), finish or SYSTEMS[battle.system].ends_by_hand
    ended = [unit for unit in battle.units if unit.id in movers and not unit.down and (whole or unit.exited)]
    for unit in ended:
        judge.pick_up(unit)
    if battle.victory is None:
        ids = {unit.id for unit in ended}
        judge.arrive([unit for unit in battle.units if not unit.down and (unit.id in ids or unit.riding in ids)])
        for unit in ended if finish else ():
            judge.roll_for(unit, dice)
    return judge.upshot()


def round_ended(battle: Battle) -> Upshot:
    """The present round is over. It is judged once, however often this is asked."""
    judged = battle.round_end and battle.round_end.round >= battle.turns.round
    if judged or not battle.goals or battle.victory:
        return Upshot(battle)
    judge = _Judge(battle)
    catches = [deed for goal in battle.goals if goal.kind == "catch" for deed in judge.close_in(goal)]
    caught = tuple(dict.fromkeys(deed.quarry for deed in catches if deed.quarry))
    judge.catch(catches)
    for goal in judge.battle.goals:
        if goal.kind == "hold":
            judge.hold(goal)
    seats = tuple((unit.id, unit.riding) for unit in battle.units if unit.riding and unit.riding in caught)
    tied = tuple((id, other) for id in caught for other in battle.unit(id).grapples)
    judge.emit(RoundJudged(RoundEnd(battle.turns.round, battle.goals, caught, seats, tied)))
    return judge.upshot()


def all_have_moved(battle: Battle, turns: Turns) -> bool:
    """With no turns, a round is judged once this holds, or else as some unit moves again."""
    moved = without(turns.called, turns.underway) if battle.turn_mode == "free" else ()
    return bool(moved) and all(
        unit.id in moved or unit.hidden or unit.riding or not unit.takes_turns for unit in battle.units
    )


class _Judge:
    """Positions are those of the battle that it starts with, so that what happens at once has no order."""

    def __init__(self, battle: Battle) -> None:
        self.battle, self.system = battle, SYSTEMS[battle.system]
        self.field = battle.field_of(battle.units)
        self.surveyor = self.system.surveyor(self.field)
        self.events: list[Event] = []
        self.deeds: list[Deed] = []

    def emit(self, *events: Event) -> None:
        self.battle = fold(self.battle, events)
        self.events += events

    def upshot(self) -> Upshot:
        if self.battle.victory is None and (victory := victory_in(self.battle)):
            self.emit(Decided(victory))
        return Upshot(self.battle, tuple(self.events), tuple(self.deeds))

    def _advance(self, goal: SideGoal) -> None:
        if goal not in self.battle.goals:
            self.emit(GoalsSet(tuple(goal if each.id == goal.id else each for each in self.battle.goals)))

    def _marker_at(self, unit: Unit, goal: SideGoal) -> Marker | None:
        markers = (each for each in self.battle.markers if each.id in goal.markers)
        return next((each for each in markers if each.carrier == unit.id or self.surveyor.is_at(unit, each)), None)

    def pick_up(self, unit: Unit) -> None:
        for marker in self.battle.markers:
            if (
                marker.carried
                and self.surveyor.is_at(unit, marker)
                and not guards(self.battle.goals, unit.side, marker)
            ):
                taken = replace(marker, cells=(), spots=(), carrier=unit.id, dropped_by=None)
                self.emit(MarkersSet(tuple(taken if each is marker else each for each in self.battle.markers)))
                self.deeds.append(Deed("picks up", (unit.id,), marker=marker.id))

    def arrive(self, units: Sequence[Unit]) -> None:
        for goal in (goal for goal in self.battle.goals if goal.kind == "reach"):
            for unit in units:
                due = unit.id not in goal.done and (unit.exited or not goal.exit)
                if due and counts_for(goal, unit, self.battle.markers) and (marker := self._marker_at(unit, goal)):
                    self._advance(goal := replace(goal, done=(*goal.done, unit.id)))
                    self.deeds.append(Deed("arrives", (unit.id,), goal, marker=marker.id))

    def _quarries(self, goal: SideGoal) -> list[Unit]:
        seen = (unit for unit in self.battle.units if unit.active and not unit.hidden)
        return [unit for unit in seen if counts_for(goal, unit, self.battle.markers)]

    def _closing(self, goal: SideGoal, quarry: Unit) -> list[Unit]:
        """Nothing that is asleep or cannot act is a catcher, or keeps one busy."""
        able = [unit for unit in self.battle.units if unit.takes_turns and not self._helpless(unit)]
        near = closing_on(self.surveyor, goal, quarry, able, {unit.id for unit in able if unit.hidden})
        return [self.battle.unit(each.id) for each in near]

    def _helpless(self, unit: Unit) -> bool:
        return bool(unit.conditions and self.system.hindrance(self.field, unit).helpless)

    def roll_for(self, catcher: Unit, dice: Dice | None) -> None:
        """Once for each quarry that it is close to, however many goals it would serve, until its side has won."""
        tried: set[str] = set()
        for goal in self.battle.goals:
            if goal.kind != "catch" or not goal.catching.rolls or not may_catch(goal, catcher):
                continue
            for quarry in self._quarries(goal):
                near = [] if quarry.id in tried else [each.id for each in self._closing(goal, quarry)]
                if catcher.id not in near or len(near) < goal.catching.catchers or self._has_won(goal.side):
                    continue
                tried.add(quarry.id)
                deed = Deed("may roll", (catcher.id,), goal, quarry.id)
                deed = self._rolled(deed, goal, self.battle.unit(catcher.id), quarry, dice) if dice else deed
                if deed.kind == "catches":
                    self.catch([deed])
                else:
                    self.deeds.append(deed)

    def _has_won(self, side: str) -> bool:
        return bool((victory := victory_in(self.battle)) and side in victory.sides)

    def _rolled(self, deed: Deed, goal: SideGoal, catcher: Unit, quarry: Unit, dice: Dice) -> Deed:
        how = goal.catching
        if how.check:
            result = self.system.check(self.field, catcher.piece, CheckRequest(how.check, against=quarry.piece), dice)
            rolls, made = result.rolls, result.facts["check"]["success"]
            self.emit(UnitsSet(tuple(replace(self.battle.unit(id), pose=pose) for id, pose in result.poses.items())))
        else:
            rolled = read_dice(how.roll).roll(dice)
            rolls, made = (Roll(rolled.faces, rolled.working),), rolled.total >= how.needs
        self.emit(Rolled(rolls))
        return replace(deed, kind="catches" if made else "misses", rolls=rolls)

    def close_in(self, goal: SideGoal) -> list[Deed]:
        """Count another round for each catcher that is close. Gives the catches, which are not yet made."""
        if goal.catching.rolls:
            return []
        streaks, catches = list[Streak](), []
        for quarry in self._quarries(goal):
            near = self._closing(goal, quarry)
            if len(near) < goal.catching.catchers:
                continue
            near = _fewest_hidden(near, goal.catching.catchers)
            runs = [Streak(each.id, quarry.id, streak(goal, each, quarry) + 1) for each in near]
            rounds = sorted(run.rounds for run in runs)[-goal.catching.catchers]
            ids = tuple(run.catcher for run in runs if run.rounds >= min(rounds, goal.rounds))
            if rounds >= goal.rounds:
                catches.append(Deed("catches", ids, goal, quarry.id))
            else:
                streaks += runs
                self.deeds.append(Deed("closes", tuple(run.catcher for run in runs), goal, quarry.id, rounds=rounds))
        self._advance(replace(goal, streaks=tuple(streaks)))
        return catches

    def catch(self, deeds: Iterable[Deed]) -> None:
        """A catch counts for each of the side's goals that is about the quarry, as it was before it let anything go."""
        markers, made = self.battle.markers, {(deed.goal and deed.goal.side, deed.quarry): deed for deed in deeds}
        for (side, id), deed in made.items():
            quarry = self.battle.unit(id or "")
            for goal in self.battle.goals:
                if goal.kind == "catch" and goal.side == side and counts_for(goal, quarry, markers):
                    self._advance(replace(goal, done=joined(goal.done, [quarry.id])))
            riders = tuple(unit.id for unit in self.battle.units if unit.riding == quarry.id)
            self.emit(UnitsSet((replace(quarry, down=True),)))
            self.deeds.append(replace(deed, riders=riders))
            for rider in map(self.battle.unit, riders):
                with suppress(Refusal):
                    self.emit(UnitsSet((replace(rider, pose=self.system.settle(self.field, rider.piece)),)))

    def hold(self, goal: SideGoal) -> None:
        there = [unit for unit in self.battle.units if unit.active and self._marker_at(unit, goal)]
        needed = goal.count or 1
        holders = _fewest_hidden([unit for unit in there if counts_for(goal, unit, self.battle.markers)], needed)
        alone = all(unit.side == goal.side or unit.hidden for unit in there)
        held = goal.held + 1 if alone and len(holders) >= needed else 0
        self._advance(replace(goal, held=held))
        if held:
            self.deeds.append(Deed("holds", tuple(unit.id for unit in holders), goal, rounds=held))
        elif goal.held:
            self.deeds.append(Deed("lost", (), goal))


def _fewest_hidden(units: list[Unit], needed: int) -> list[Unit]:
    """Hidden units come out only where those in sight are too few."""
    seen = [unit for unit in units if not unit.hidden]
    return seen if len(seen) >= needed else units


def guards(goals: Iterable[SideGoal], side: str, marker: Marker) -> bool:
    """Whether the side leaves the marker lying, because the goals have a use for it only in the hands of others."""
    wanted = [(goal.side == side) != goal.hostile for goal in goals if marker.id in goal.marked]
    return bool(wanted) and not any(wanted)
