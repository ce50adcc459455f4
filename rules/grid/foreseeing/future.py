"""One piece's safe moves from here on."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from rules.field import Piece, Pose
from rules.foresight import NO_PLACES, Choice, Numbers, Spent, Ways, Work
from rules.grid.flight.pilot import Pilot
from rules.grid.flight.poses import without_move
from rules.grid.flight.telling import spell
from rules.grid.flight.track import Track
from rules.grid.foreseeing.cubes import Numbering
from rules.grid.orders import seeking
from rules.search.aiming.fire import Fire, Vantage
from rules.search.aiming.goal import Goal
from rules.search.futures import LaterMoves, Swept
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import Stencil, joined
from rules.search.sweeping.helms import Carry
from rules.search.sweeping.moves import MoveSearch, Origin, Traced
from rules.search.sweeping.outset import Outset
from rules.steps import Start, Word

_A_VANTAGE = 1_500  # steps of work
_MOST_ENDINGS = 1_000_000  # each takes some 50 bytes to appraise. Only a fast flier in open sky has more


class Tempo(NamedTuple):
    """The ways to begin one kind of move, and whether it leaves time to attack."""

    starts: Sequence[Start]
    acts: bool


class _Batch(NamedTuple):
    """The endings that differ only in their place. They are those of the future from the `first` on."""

    pace: int
    carry: Carry
    places: Numbers
    first: int

    @property
    def pilot(self) -> Pilot[Any]:
        return cast(Pilot[Any], self.carry.graph.mover)

    @property
    def span(self) -> slice:
        return slice(self.first, self.first + len(self.places))


class GridFuture:
    """Implements `Future`. This move is swept in the `near` arena, and later ones in that which `far` gives."""

    def __init__(
        self, track: Track, paces: Sequence[Tempo], near: Arena, far: Callable[[], Arena], numbering: Numbering
    ) -> None:
        self._track, self._paces, self._near, self._far, self._numbering = track, paces, near, far, numbering
        self._outset = Outset(near.ground, track.position, paces[0].starts)
        self._moves: list[Swept] = []
        self._work = Work(0)
        self._places: dict[tuple[int, bool], Numbers] = {}
        self._bearings: dict[str, Choice] = {}

    def sweep(self, now: Work, later: Work) -> bool:
        """Says whether it has a safe ending. Each longer kind of move is left out if the work for `now` runs out."""
        self._work = later
        for pace in self._paces:
            search = MoveSearch.within(self._near, replace(self._outset, starts=pace.starts), lasting=True)
            try:
                self._moves.append(Swept(search, now))
            except Spent:
                break
        return any(move.ends for move in self._moves)

    @cached_property
    def _batches(self) -> list[_Batch]:
        """An ending belongs to the plainest pace that gives it. Where there are too many, each batch is thinned."""
        batches, given, count = list[_Batch](), dict[Carry, int](), 0
        every = 1 + sum(bits.bit_count() for move in self._moves for bits in move.ends.values()) // _MOST_ENDINGS
        for pace, move in enumerate(self._moves):
            for carry, bits in move.ends.items():
                if new := bits & ~given.get(carry, 0):
                    given[carry] = given.get(carry, 0) | new
                    places = self._numbering.members(self._near.frame, new)
                    first = len(batches) % min(every, len(places))  # so that what one drops, the next keeps
                    batches.append(_Batch(pace, carry, places[first::every].copy(), count))
                    count += len(batches[-1].places)
        return batches

    def _by_batch(self, values: Sequence[Any]) -> Any:
        return np.repeat(values, [len(batch.places) for batch in self._batches])

    @cached_property
    def ends(self) -> Numbers:
        return np.concatenate([batch.places for batch in self._batches])

    @cached_property
    def haste(self) -> Numbers:
        return np.asarray(self._by_batch([batch.pace for batch in self._batches]))

    @cached_property
    def acts(self) -> Choice:
        return np.asarray(self._by_batch([self._paces[batch.pace].acts for batch in self._batches]))

    @cached_property
    def rests(self) -> Choice:
        kinds = [batch.pilot.ending(batch.carry.helm).kind == "safe" for batch in self._batches]
        return np.asarray(self._by_batch(kinds))

    @cached_property
    def nimble(self) -> bool:
        return bool(self.rests.all()) and all(batch.pilot.faces_freely for batch in self._batches)

    @cached_property
    def _later(self) -> LaterMoves:
        arena, ends = self._far(), dict[Carry, int]()
        for batch in self._batches:
            ends[batch.carry] = ends.get(batch.carry, 0) | self._numbering.bits(arena.frame, batch.places)
        return LaterMoves(arena, ends, self._work, double=len(self._paces) > 1)

    def places(self, move: int, *, passing: bool = False) -> Numbers:
        if (move, passing) not in self._places:
            swept = [self._later[move]] if move else self._moves
            bits = joined(each.positions(passing=passing) for each in swept)
            self._places[move, passing] = self._numbering.members(swept[0].search.arena.frame, bits)
        return self._places[move, passing]

    def leading(self, stops: Sequence[Numbers | None], *, passing: bool = False) -> Ways:
        frame, numbering = self._far().frame, self._numbering
        wanted = [-1 if stop is None else numbering.bits(frame, stop) for stop in stops]
        carried, later = self._later.leading(wanted, passing=passing)
        endings = np.zeros(len(self.ends), bool)
        for batch, index in zip(self._batches, self._far_index, strict=True):
            if bits := carried.get(batch.carry):
                endings[batch.span] = frame.unpack(bits)[index]
        later_places = (numbering.members(frame, bits) if carried else NO_PLACES for bits in later)
        return Ways(endings, [np.unique(self.ends[endings]), *later_places])

    @cached_property
    def _far_index(self) -> list[tuple[Numbers, Numbers, Numbers]]:
        return [self._numbering.index(self._far().frame.box, batch.places) for batch in self._batches]

    def _batch_of(self, ending: int) -> _Batch:
        return next(batch for batch in self._batches if ending < batch.span.stop)

    def piece_at(self, ending: int) -> Piece:
        batch, ground, piece = self._batch_of(ending), self._near.ground, self._track.piece
        x, y, z = map(int, self._numbering.cubes(self.ends[ending]))
        carry = {**without_move(piece.pose).carry, **batch.pilot.carry(batch.carry.helm)}
        pose = Pose(ground.lattice.cell(x, y), z * ground.altitude_step, batch.pilot.facing(batch.carry.helm), carry)
        return replace(piece, pose=pose)

    def _fire(self, target: Piece) -> Fire:
        return self._track.gunnery.sure_fire(self._track.piece, target, self._track.piece.attacks)

    def bearing(self, target: Piece) -> Choice:
        if target.id not in self._bearings:
            self._bearings[target.id] = self._bearing(target)
        return self._bearings[target.id]

    def _bearing(self, target: Piece) -> Choice:
        found, box = np.zeros(len(self.ends), bool), self._near.frame.box
        if not self._track.piece.attacks:
            return found
        self._work.left -= _A_VANTAGE
        vantage = Vantage(self._fire(target), self._near.ground, box)
        has_arcs = any(attack.arcs for attack in self._track.piece.attacks)
        for batch in self._batches:
            facing = batch.pilot.compass(batch.carry.helm) if has_arcs else None
            mask = vantage.any_way if has_arcs and batch.pilot.faces_freely else vantage.facing(facing)
            found[batch.span] = mask[self._numbering.index(box, batch.places)]
        return found

    def order(self, ending: int, target: Piece | None = None) -> str:
        batch, frame = self._batch_of(ending), self._near.frame
        move = self._moves[batch.pace]
        place = frame.only(*map(int, self._numbering.cubes(self.ends[ending])))
        end = self._after(move.search.path_to(Origin(move.search.origins[0].launch, place, batch.carry), move.survey))
        if target and self._track.piece.attacks:
            end = seeking.arrived(end, Goal(beside=seeking.body_of(end, target), fire=self._fire(target)))
        return spell(end)

    def way_out(self, places: Numbers) -> str | None:
        rim = self._numbering.bits(self._near.frame, places)
        for move in self._moves:
            if there := rim & move.positions(passing=True):
                search, stencil = move.search, Stencil(there)
                survey = search.survey(lambda _, at: stencil.of(at), search.corridor(there, move.survey))  # noqa: B023
                gone = self._after(search.trace(survey)).take(Word("exit"))
                return spell(gone) if isinstance(gone, Track) else None
        return None

    def _after(self, path: Traced) -> Track:
        return seeking.followed(self._track, self._outset.spell([(path.origin.launch.words, path.edges)])[0])
