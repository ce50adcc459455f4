"""Moves made at the same time, each spread evenly over the round.

Every decision is made for all movers at once, from the same state, so their order changes nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from rules.answers import Body
from rules.board.bodies import Bulk, overlap
from rules.grid.flight import riders
from rules.grid.flight.outcome import backed_off, meeting
from rules.grid.flight.track import Track
from rules.ground.passages import Blocked


class _Runner:
    """`steps` are the tracks that change its position, of which it has `made` some and will make up to `most`."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self.start, *history = track.history()
        self.steps = [track for track in history if track.passed]
        self.most = len(self.steps)
        self.made = 0
        self.near: list[_Runner] = []
        self.bulks = [self.start.ground.bulk(track.position) for track in (self.start, *self.steps)]
        corners = (bulk.corner for bulk in self.bulks)
        self.bounds = [(min(axis), max(axis) + self.start.ground.space) for axis in zip(*corners, strict=True)]

    def time(self, step: int) -> Fraction:
        return Fraction(step, len(self.steps) or 1)

    def bulk(self, made: int) -> Bulk | None:
        """Where it is after so many steps; nowhere, while it rides."""
        return None if self.start.riding and not made else self.bulks[made]

    def touches(self, made: int, other: "_Runner", other_made: int) -> bool:
        own, theirs = self.bulk(made), other.bulk(other_made)
        return own is not None and theirs is not None and overlap(own, theirs)

    def allied(self, other: "_Runner") -> bool:
        return self.start.piece.side == other.start.piece.side

    @property
    def stays(self) -> bool:
        """Whether it takes up room at the end of the round."""
        return not (self.track.riding or self.track.exited)

    @property
    def boards(self) -> bool:
        track = self.track
        return bool(track.riding and track.word and track.word.verb == "board")

    def stop(self, made: int, other: "_Runner") -> None:
        before = self.steps[made].before
        assert before
        self._end(before, meeting(other.start.piece))

    def misses(self, mount: "_Runner") -> bool:
        """One that boards without moving is aboard at once. Any other needs its mount beside it as the round ends."""
        before, end = self.track.before, mount.track
        assert before
        if end.riding or end.exited:
            return True
        pose = replace(end.piece.pose, cell=end.position.cell, altitude=end.position.altitude)
        body = Body(replace(end.piece, pose=pose), end.ground.space)
        return bool(self.steps) and bool(riders.out_of_reach(before.ground, before.position, body))

    def stay_off(self) -> None:
        track = self.track
        assert track.before
        self._end(replace(track, position=track.before.position, riding=track.before.riding, failed=True, contact=None))

    def _end(self, track: Track, met: Blocked | None = None) -> None:
        self.track = backed_off(track, met)
        self.most = sum(bool(track.passed) for track in self.track.history())


def untangled(tracks: Sequence[Track]) -> list[Track]:
    """Each track, cut short where it would meet an enemy or end on an ally. `tracks` are in the order of their ids."""
    if not tracks or (len(tracks) == 1 and not tracks[0].riding):
        return list(tracks)
    movers = [_Runner(track) for track in tracks]
    low, high = np.array([mover.bounds for mover in movers]).transpose(2, 0, 1)
    crossing = ((low[:, None] < high) & (low < high[:, None])).all(axis=2)
    for mover, row in zip(movers, crossing, strict=True):
        mover.near = [movers[index] for index in np.flatnonzero(row) if movers[index] is not mover]
    close = [mover for mover in movers if mover.near]
    while _stop_at_enemies(close) or _stop_at_allies(close) or _miss_mounts(movers):
        pass
    return [mover.track for mover in movers]


def _miss_mounts(movers: Sequence[_Runner]) -> bool:
    """Nobody boards a unit that has gone elsewhere, or is itself boarding another."""
    by_id = {mover.start.piece.id: mover for mover in movers}
    missing = [
        mover
        for mover in movers
        if mover.boards and (mount := by_id.get(mover.track.riding or "")) and mover.misses(mount)
    ]
    for mover in missing:
        mover.stay_off()
    return bool(missing)


def _stop_at_enemies(movers: Sequence[_Runner]) -> bool:
    """Play the round through once, and say whether anyone had to stop."""
    moments: dict[Fraction, list[_Runner]] = defaultdict(list)
    for mover in movers:
        mover.made = 0
        for step in range(mover.most):
            moments[mover.time(step + 1)].append(mover)
    stopped = False
    for moment in sorted(moments):
        stepping = {mover for mover in moments[moment] if mover.made < mover.most}
        # One that stops stays where it was, which may be where another was stepping.
        while clashes := {mover: other for mover in stepping if (other := _clash(mover, stepping))}:
            for mover, other in clashes.items():
                mover.stop(mover.made, other)
            stepping -= clashes.keys()
            stopped = True
        for mover in stepping:
            mover.made += 1
    return stopped


def _clash(mover: _Runner, stepping: set[_Runner]) -> _Runner | None:
    """The enemy whose space its next step would enter, or swap with."""
    for other in mover.near:
        if not mover.allied(other):
            steps = other in stepping
            swaps = (
                steps
                and mover.touches(mover.made + 1, other, other.made)
                and mover.touches(mover.made, other, other.made + 1)
            )
            if swaps or mover.touches(mover.made + 1, other, other.made + steps):
                return other
    return None


def _stop_at_allies(movers: Sequence[_Runner]) -> bool:
    """Of two allies that would end in one space, the later to arrive stops a step short; both, if they tie."""
    late = {
        mover: other
        for mover in movers
        for other in reversed(mover.near)
        if mover.most
        and mover.stays
        and other.stays
        and mover.touches(mover.most, other, other.most)
        and mover.time(mover.most) >= other.time(other.most)
    }
    for mover, other in late.items():
        mover.stop(mover.most - 1, other)
    return bool(late)
