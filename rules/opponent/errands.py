"""Where the goals send a piece of any side, and the fastest ways there."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from rules.battle.goals.catching import counts_for
from rules.battle.parts.goals import SideGoal
from rules.field import Marker, Piece
from rules.foresight import NO_PLACES, Future, Numbers, Ways
from rules.opponent.situation import Situation

ErrandKind = Literal["fetch", "reach", "exit", "hold"]

_AS_GOOD, _NEARLY_AS_GOOD = 1, 4  # steps more to go, where the end of the way is not in sight


class Errand(NamedTuple):
    """To get to one of some `markers`, at those `places`, and what to do there."""

    goal: SideGoal
    kind: ErrandKind
    markers: Sequence[Marker]
    places: Numbers

    def marker_near(self, situation: Situation, piece: Piece) -> Marker:
        def steps(marker: Marker) -> int:
            return int(foresight.steps(piece, situation.here(piece), foresight.at(piece, marker))[0])

        foresight = situation.foresight
        return min(self.markers, key=steps) if self.markers[1:] else self.markers[0]

    def run(self, situation: Situation, piece: Piece, future: Future) -> "Run":
        """To leave the map by a place, it need not end a move there."""
        return Run(situation, piece, future, self.places, situation.wits.horizon, passing=self.kind == "exit")


def errand_of(situation: Situation, piece: Piece) -> Errand | None:
    """For the nearest of its side's goals that needs it."""
    goals = (goal for goal in situation.goals if goal.kind in ("reach", "hold") and _needs(situation, goal, piece))
    errands = [errand for goal in goals if (errand := _errand(situation, goal, piece)) and len(errand.places)]
    if not errands[1:]:
        return errands[0] if errands else None
    return min(errands, key=lambda each: situation.foresight.steps(piece, situation.here(piece), each.places)[0])


def _needs(situation: Situation, goal: SideGoal, piece: Piece) -> bool:
    """A mount goes on its rider's errand."""
    party = [each for each in situation.field.pieces if piece.id in (each.id, each.riding)]
    ids = {each.id for each in party if goal.is_about(each) and each.id not in goal.done}
    owed = set(goal.including).difference(goal.done)
    return bool(ids) and bool(ids & owed or (goal.count or 1) - len(goal.done) > len(owed))


def _errand(situation: Situation, goal: SideGoal, piece: Piece) -> Errand | None:
    if goal.carrying and not counts_for(goal, piece, situation.field.markers):
        prize = situation.marker(goal.carrying)
        return Errand(goal, "fetch", [prize], situation.foresight.at(piece, prize)) if prize and prize.lies else None
    return delivery(situation, goal, piece)


def delivery(situation: Situation, goal: SideGoal, piece: Piece) -> Errand:
    """The errand once it carries whatever it must."""
    markers = [marker for id in goal.markers if (marker := situation.marker(id)) and marker.lies]
    places = [situation.foresight.at(piece, marker, leaving=goal.exit) for marker in markers]
    kind: ErrandKind = "hold" if goal.kind == "hold" else "exit" if goal.exit else "reach"
    return Errand(goal, kind, markers, np.unique(np.concatenate([NO_PLACES, *places])))


class Run:
    """The fastest ways to some places, which end with move `last`. Unless they `arrive`, they only get nearest."""

    def __init__(
        self,
        situation: Situation,
        piece: Piece,
        future: Future,
        places: Numbers,
        horizon: int,
        *,
        passing: bool = False,
    ) -> None:
        self._situation, self._piece, self._future, self._places = situation, piece, future, places
        self._passing, reserve = passing, situation.work.left * 2 // 3
        for self.last in range(horizon + 1):
            self.arrives = bool(np.isin(future.places(self.last, passing=passing), places).any())
            if self.arrives or situation.work.left <= reserve:
                break
        self.fastest = self.ways()

    def ways(self, *, slow: bool = False, second: Numbers | None = None) -> Ways:
        """Those that are `slow` may lose a round. With `second`, move 1 ends at one of those places."""
        last, end = self.last + (slow and self.arrives), self._places
        if not self.arrives:
            ends = self._future.places(last)
            steps = self._situation.foresight.steps(self._piece, ends, end)
            end = ends[steps <= steps.min(initial=np.iinfo(np.int32).max) + (_NEARLY_AS_GOOD if slow else _AS_GOOD)]
        passing = self._passing and self.arrives
        if not last:
            places = np.intersect1d(self._future.places(0, passing=passing), end)
            return Ways(np.isin(self._future.ends, end), [places])
        return self._future.leading([*[second, *[None] * last][: last - 1], end], passing=passing)
