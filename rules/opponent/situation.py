"""What one side has to go on while it decides, and how hard it thinks."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rules.answers import Course
from rules.battle.goals.judging import guards
from rules.battle.moves import field_after
from rules.battle.parts.goals import SideGoal
from rules.battle.state import Difficulty
from rules.battle.view import View
from rules.field import Marker, Piece
from rules.foresight import Closeness, Future, Numbers, Work
from rules.refusal import Refusal


class Wits(NamedTuple):
    work: int  # for the whole group
    horizon: int  # the moves that it looks ahead along a route
    depth: int  # and at what the enemy may do
    foes: int  # the nearest catchers that a runner minds, if fewer could catch it
    guesses: int  # at where a quarry goes next
    shortlist: int  # the endings that are looked at one by one
    replies: int  # and those of them for which the enemy's best reply is worked out


WITS: Mapping[Difficulty, Wits] = {
    "easy": Wits(400_000, horizon=1, depth=1, foes=1, guesses=1, shortlist=4, replies=0),
    "normal": Wits(1_500_000, horizon=7, depth=4, foes=8, guesses=5, shortlist=12, replies=0),
    "hard": Wits(5_000_000, horizon=9, depth=6, foes=8, guesses=12, shortlist=32, replies=20),
}


class Situation:
    """The `field` and its markers change as each of the group is settled. The others are `undecided`."""

    def __init__(self, view: View, group: Sequence[str], wits: Wits) -> None:
        self.view, self.system, self.wits, self.work = view, view.system, wits, Work(wits.work)
        self.side, self.undecided = view.unit(group[0]).side, list(group)
        self.field = view.field_ahead
        self.foresight = self.system.foresight(self.field, self.work)
        self.surveyor = self.system.surveyor(self.field)
        self.goals = () if view.victory else view.goals
        self.next_to = Closeness(self.system.range_step, self.system.altitude_step)
        self._group = set(group)
        self._futures: dict[tuple[str, bool], tuple[Future | None, int]] = {}

    def piece(self, id: str) -> Piece:
        return next(piece for piece in self.field.pieces if piece.id == id)

    def marker(self, id: str | None) -> Marker | None:
        return next((marker for marker in self.field.markers if marker.id == id), None)

    @cached_property
    def enemies(self) -> list[Piece]:
        return [piece for piece in self.field.pieces if piece.side != self.side]

    def allies(self, piece: Piece) -> list[Piece]:
        return [each for each in self.field.pieces if each.side == piece.side and each.id != piece.id]

    def goals_of(self, *kinds: str, ours: bool) -> list[SideGoal]:
        return [goal for goal in self.goals if goal.kind in kinds and (goal.side == self.side) == ours]

    def can_act(self, piece: Piece) -> bool:
        awake = piece.id in self._group or piece.id not in self._asleep
        return awake and not (piece.conditions and self.system.hindrance(self.field, piece).helpless)

    @cached_property
    def _asleep(self) -> set[str]:
        return {unit.id for unit in self.view.units if unit.asleep}

    def nearest(self, piece: Piece, others: Sequence[Piece]) -> list[Piece]:
        """The nearest first."""
        order = np.argsort(self.foresight.distances(self.places(others), self.foresight.place(piece)), kind="stable")
        return [others[index] for index in order.tolist()]

    def here(self, piece: Piece) -> Numbers:
        return self.places([piece])

    def places(self, pieces: Sequence[Piece]) -> Numbers:
        return np.array([self.foresight.place(each) for each in pieces], np.int64)

    def still_to_move(self, piece: Piece) -> bool:
        """Before this round ends."""
        turns = self.view.turns
        if piece.id in self._group:
            return piece.id in self.undecided
        if self.view.turn_mode == "free":
            return piece.id not in turns.called or not self._group.isdisjoint(turns.called)
        return piece.id in turns.due or piece.id not in turns.called

    def future(self, piece: Piece, *, hurried: bool = True) -> Future | None:
        """From where it stands. No enemy's way is barred by those of the group, which may yet move."""
        if (piece.id, hurried) not in self._futures:
            self.work.spend(0)
            field = self.field
            if piece.side != self.side:
                field = replace(field, pieces=tuple(each for each in field.pieces if each.id not in self._group))
            future = self.foresight.future(field, piece, hurried=hurried)
            self._futures[piece.id, hurried] = future, len(self.undecided)
        return self._futures[piece.id, hurried][0]

    def choices(self, piece: Piece) -> Future | None:
        """The future of the one whose turn it is, among the others as they now stand, whatever work is left."""
        future, when = self._futures.get((piece.id, True), (None, -1))
        if when != len(self.undecided):
            future = self.foresight.future(self.field, piece, hurried=True)
            self._futures[piece.id, True] = future, len(self.undecided)
        return future

    def reach(self, piece: Piece, moves: int = 1, *, hurried: bool = True) -> Numbers:
        """Where it could be after so many moves."""
        future = self.future(piece, hurried=hurried) if moves > 0 else None
        return future.places(moves - 1) if future else self.here(piece)

    def judged(self, piece: Piece, order: str) -> Course | None:
        """By the same judge as anyone's order. None unless it is whole and safe."""
        with suppress(Refusal):
            course = self.system.plan(self.field, piece, order)
            if course.complete and course.safe and not course.stopped and (course.exits or not course.caution):
                return course
        return None

    def settle(self, course: Course, onward: Future | None = None) -> None:
        """`onward` is its future from there, if that has been worked out."""
        id = course.piece.id
        self.undecided.remove(id)
        self._futures = {key: each for key, each in self._futures.items() if key[0] != id}
        if onward:
            self._futures[id, True] = onward, len(self.undecided)
        field = field_after(self.field, [course])
        moved = replace(course.piece, pose=course.end)
        markers = (
            replace(each, cells=(), spots=(), carrier=id)
            if self.picks_up(moved, each) and self.surveyor.is_at(moved, each)
            else each
            for each in field.markers
        )
        pieces = (each for each in field.pieces if not (course.exits and id in (each.id, each.riding)))
        seated = (replace(each, pose=each.pose.beside(course.end)) if each.riding == id else each for each in pieces)
        self.field = replace(field, pieces=tuple(seated), markers=tuple(markers))

    def picks_up(self, piece: Piece, marker: Marker) -> bool:
        """Whether it would, by ending its move there."""
        return marker.carried and marker.lies and not guards(self.goals, piece.side, marker)
