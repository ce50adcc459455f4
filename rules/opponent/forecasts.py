"""Where another piece is likely to go."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rules.field import Piece
from rules.foresight import Foresight, Numbers, thinned
from rules.opponent.errands import Errand, errand_of
from rules.opponent.situation import Situation

_FASTEST, _SLOWER = 6, 1
_LEVEL = 3  # times as likely, if it neither climbs nor dives
_LEEWAY = 4  # steps short of the best ending, past which all are as unlikely
_A_ROUND = 10
_WEIGHED = 400


class Forecast(NamedTuple):
    """The `places` of its next move with their `weights`, and the `line` of those on its fastest way, move by move.

    It `arrives` with the last of those, unless that is beyond the horizon. One with no `errand` has no line.
    `losses` are the steps that each place gives away, with a round as `_A_ROUND` of them.
    """

    places: Numbers
    weights: Numbers
    line: Sequence[Numbers] = ()
    errand: Errand | None = None
    arrives: bool = False
    losses: Numbers | None = None

    @property
    def gets_away(self) -> bool:
        """Whether it is past catching at the end of its line."""
        return self.arrives and self.errand is not None and self.errand.kind in ("reach", "exit")


class Forecaster:
    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._known: dict[tuple[str, int], Forecast] = {}

    def __call__(self, piece: Piece) -> Forecast:
        key = piece.id, self._situation.foresight.place(piece)
        if key not in self._known:
            self._known[key] = self._forecast(piece)
        return self._known[key]

    def _forecast(self, piece: Piece) -> Forecast:
        situation, foresight = self._situation, self._situation.foresight
        future, errand = situation.future(piece), errand_of(situation, piece)
        if future is None:
            return Forecast(situation.here(piece), np.ones(1, np.int64))
        if errand is None:
            held = situation.system.hold(situation.field, piece)
            places, ahead = future.places(0), foresight.place(replace(piece, pose=held.end))
            return Forecast(places, 1 + 2_000 // (10 + foresight.distances(places, ahead)) ** 2 * 10)
        run = errand.run(situation, piece, future)
        fastest = run.fastest.places[0]
        places = np.union1d(fastest, future.places(0))
        steps, is_fastest = foresight.steps(piece, places, errand.places), np.isin(places, fastest)
        best = steps[is_fastest].min() if is_fastest.any() else steps.min()
        likely = is_fastest | (steps < best + _LEEWAY)
        places, steps, is_fastest = places[likely], steps[likely], is_fastest[likely]
        weights = np.where(is_fastest, _FASTEST, _SLOWER) * (1 + _LEEWAY - np.clip(steps - best, 0, _LEEWAY))
        weights *= np.where(foresight.rises(places, foresight.place(piece)) == 0, _LEVEL, 1)
        line, losses = [each for each in run.fastest.places if len(each)], steps - best + _A_ROUND * ~is_fastest
        return Forecast(places, weights, line, errand, run.arrives, losses)


def middle(foresight: Foresight, places: Numbers) -> int:
    """The one that is nearest to the rest."""
    return int(places[np.argmin(sum(foresight.distances(places, each) ** 2 for each in thinned(places, 8)))])


def guesses(foresight: Foresight, places: Numbers, weights: Numbers, most: int) -> list[tuple[int, int]]:
    """A few places to stand for them all, each with the weight of those that are nearest to it."""
    if len(places) > _WEIGHED:
        scale, heaviest = weights.sum(), np.sort(np.argsort(-weights, kind="stable")[: 4 * _WEIGHED])
        places, weights = (thinned(each[heaviest], _WEIGHED) for each in (places, weights))
        weights = weights * scale // weights.sum()
    apart = [foresight.distances(places, middle(foresight, places[weights == weights.max()]))]
    while len(apart) < most and (neglect := weights * np.min(apart, axis=0)).any():
        apart.append(foresight.distances(places, places[neglect.argmax()]))
    nearest = np.argmin(apart, axis=0)
    return [(int(places[each.argmin()]), int(weights[nearest == index].sum())) for index, each in enumerate(apart)]
