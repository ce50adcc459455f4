"""The points that each ending of one move earns, and what could truly be said of it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from rules.field import Piece
from rules.foresight import Choice, Future, Numbers, Spent
from rules.opponent.errands import Run
from rules.opponent.situation import Situation

ROUND = 1_000  # the points for gaining one
DECISIVE = 30 * ROUND  # for what settles the battle

_A_STEP = 8
_MOST_STEPS = 120
_HASTE = 20
_ON_THE_WAY = 100

Words = str | Callable[[Piece], str]  # or made for the piece as it ends its move


class Claim(NamedTuple):
    """A reason that holds `where` it is true. It may be about a `target` to turn toward.

    Where its words tell of a movement, `still` is what to say of a piece that stays put.
    """

    where: Choice
    words: Words
    named: Sequence[Piece]
    target: Piece | None
    rank: int
    still: str = ""


class Appraisal:
    """All else being equal, a piece makes a plain move, and a short one.

    An ending `ends_well` if it wins, or leads out of the battle for a goal, so that it is no dead end.
    """

    def __init__(self, situation: Situation, piece: Piece, future: Future) -> None:
        self.situation, self.piece, self.future, self.foresight = situation, piece, future, situation.foresight
        self.places, self._index = np.unique(future.ends, return_inverse=True)
        self.everywhere = np.ones(len(future.ends), bool)
        self.ends_well = ~self.everywhere
        self.points = -_HASTE * future.haste - self.distances(self.foresight.place(piece)) // 10
        self._claims: list[Claim] = []

    def by_ending(self, by_place: Numbers) -> Numbers:
        return by_place[self._index]

    def at(self, places: Numbers) -> Choice:
        return np.isin(self.places, places)[self._index]

    def distances(self, place: int) -> Numbers:
        return self.by_ending(self.foresight.distances(self.places, place))

    def steps(self, targets: Numbers) -> Numbers:
        return self.by_ending(self.foresight.steps(self.piece, self.places, targets))

    def add(self, points: int, where: Choice | Numbers) -> None:
        self.points += points * where

    def hurry(self) -> None:
        """For one that has nothing to do but move: a single step gained is worth a longer move."""
        self.add(_HASTE - 1, self.future.haste)

    def draw_toward(self, targets: Numbers, strength: int = 1) -> Choice:
        """By the way round walls, and of equals the straightest. Gives the endings that come nearer."""
        if not len(targets):
            return ~self.everywhere
        steps, here = self.steps(targets), self.situation.here(self.piece)
        self.add(-_A_STEP * strength, np.minimum(steps - steps.min(), _MOST_STEPS))
        nearest = targets[self.foresight.distances(targets, here[0]).argmin()]
        distances = self.distances(nearest)
        self.points -= (distances - distances.min()) // 5 * (steps > 0)
        return steps < int(self.foresight.steps(self.piece, here, targets)[0])

    def approach(self, targets: Numbers, strength: int = 1) -> Choice:
        """The same, and allowing for the turning that it takes, as far as the work lasts."""
        nearer = self.draw_toward(targets, strength)
        if len(targets) and not self.future.nimble:
            with suppress(Spent):
                run = Run(self.situation, self.piece, self.future, targets, 2)
                self.add(_ON_THE_WAY * strength, run.fastest.endings)
                nearer |= run.fastest.endings & ~self.at(self.situation.here(self.piece))
        return nearer

    def best(self, most: int, among: Choice | None = None) -> list[int]:
        """The best ending at each of the best places."""
        endings = np.flatnonzero(self.everywhere if among is None else among)
        ranked = endings[np.argsort(-self.points[endings], kind="stable")]
        _, firsts = np.unique(self._index[ranked], return_index=True)
        return [*ranked[np.sort(firsts)[:most]].tolist()]

    def claim(
        self, rank: int, where: Choice, words: Words, *named: Piece, target: Piece | None = None, still: str = ""
    ) -> None:
        """The reason given is the true one of the highest `rank`, and of those the first."""
        self._claims.append(Claim(where, words, named, target, rank, still))

    def reason(self, ending: int) -> Claim:
        true = (claim for claim in self._claims if claim.where[ending])
        return max(true, key=lambda claim: claim.rank, default=Claim(self.everywhere, "keeps watch", (), None, 0))

    def target(self, ending: int) -> Piece | None:
        """Whom it should turn toward there."""
        aimed = [claim for claim in self._claims if claim.target and claim.where[ending]]
        return max(aimed, key=lambda claim: claim.rank).target if aimed else None
