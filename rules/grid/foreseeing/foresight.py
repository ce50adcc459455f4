"""Places, closeness and the way round walls, on a board of cells."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from math import prod
from typing import Any, NamedTuple

import numpy as np

from rules.answers import Body
from rules.board.bodies import gap
from rules.field import Field, Marker, Piece
from rules.foresight import NO_PLACES, NO_WAY, Closeness, Numbers, Work, thinned
from rules.geometry.lattice import lattice_of
from rules.grid.flight.track import Track
from rules.grid.foreseeing.cubes import Numbering
from rules.grid.foreseeing.future import GridFuture, Tempo
from rules.grid.orders import seeking
from rules.ground.masks import Box
from rules.ground.passages import Ground
from rules.search.aiming.scent import free_legs
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import joined, shifted
from rules.search.sweeping.bounds import box_around, farthest, ground_levels, top_level, whole_board
from rules.search.sweeping.outset import Outset
from rules.steps import FALLING, Word

_STAND = Word("stand")
_HEADROOM = 3  # levels over the highest thing on the board
_FAR_CUBES = 400_000
_FARTHEST = 45  # cells: a faster piece is not told of the rest of its reach
_A_CROWD = 20
_NEARBY = 8  # cells beyond its reach, from which another piece might still be in its way
_PAIRS = 400_000
# Steps of work. A first move is swept whatever is left, but once they have taken so much in all, only briefly.
_FIRST_MOVES, _A_FIRST_MOVE, _A_BRIEF_MOVE = 6_000_000, 1_500_000, 40_000
_AN_ARENA = 3_000


class MoveRules(NamedTuple):
    """What foresight asks of a grid system."""

    altitude_step: int
    body: Callable[[Field, Piece], Body]
    measure: Callable[[Any, Any, Any], Any]
    track: Callable[[Field, Piece], Track]
    paces: Callable[[Track], Sequence[Tempo]]


class GridForesight:
    """Implements `Foresight`."""

    def __init__(self, system: MoveRules, field: Field, work: Work) -> None:
        self._system, self._field, self._work = system, field, work
        self._lattice, self._step = lattice_of(field.board.grid), system.altitude_step
        self._ground = Ground(field.board, self._step)
        self._flat = whole_board(self._ground)
        self._numbering = Numbering(self._flat)
        self._alone: dict[str, Outset] = {}
        self._arenas: dict[Hashable, Arena] = {}
        self._floods: dict[Hashable, Numbers] = {}
        self._arounds: dict[Hashable, Numbers] = {}
        self._swept = 0
        self._offsets = cache(self._close_offsets)

    @cached_property
    def _ground_levels(self) -> tuple[int, int]:
        return ground_levels(self._ground, self._flat)

    @cached_property
    def _levels(self) -> range:
        """Those worth going to."""
        field = self._field
        altitudes = [*(each.pose.altitude for each in field.pieces), *(each.altitude or 0 for each in field.markers)]
        levels = [*self._ground_levels, *(each // self._step for each in altitudes)]
        lowest = min(*levels, int(self._ground.terrain.bed.min()))
        return range(lowest, min(max(levels) + _HEADROOM, top_level(self._ground)) + 1)

    def place(self, piece: Piece) -> int:
        x, y = self._lattice.coordinates(piece.pose.cell)
        return self._numbering.place(x, y, piece.pose.altitude // self._step)

    def moved(self, piece: Piece, place: int) -> Piece:
        x, y, z = map(int, self._numbering.cubes(np.asarray(place)))
        return replace(piece, pose=replace(piece.pose, cell=self._lattice.cell(x, y), altitude=z * self._step))

    def _space(self, piece: Piece) -> int:
        return self._system.body(self._field, piece).space

    def at(self, piece: Piece, marker: Marker, *, leaving: bool = False) -> Numbers:
        space, board = self._space(piece), self._field.board
        east, south = board.width - space, board.height - space
        corners = {(x - dx, y - dy) for x, y in marker.cells for dx in range(space) for dy in range(space)}
        cells = [(x, y) for x, y in corners if 0 <= x <= east and 0 <= y <= south]
        cells = [(x, y) for x, y in cells if not leaving or x in (0, east) or y in (0, south)]
        x, y = np.array([*map(self._lattice.coordinates, cells)], np.int64).reshape(-1, 2).T
        top = None if marker.altitude is None else marker.altitude // self._step
        levels = self._levels if top is None else range(top - space + 1, top + 1)
        return np.unique(self._numbering.place(x, y, np.array(levels)[:, None]))

    def around(self, piece: Piece, other: Piece, places: Numbers, closeness: Closeness) -> Numbers:
        spaces = self._space(piece), self._space(other)
        if (key := (spaces, places.tobytes(), closeness)) not in self._arounds:
            self._arounds[key] = self._around(places, self._offsets(*spaces, closeness))
        return self._arounds[key]

    def _around(self, places: Numbers, offsets: tuple[Numbers, Numbers, Numbers]) -> Numbers:
        centres = self._numbering.cubes(thinned(places, _PAIRS // len(offsets[0])))
        x, y, z = (at[:, None] + by for at, by in zip(centres, offsets, strict=True))
        self._work.left -= 30 + x.size // 40
        inside = self._numbering.within(self._flat._replace(zs=self._levels), x, y, z)
        return np.unique(self._numbering.place(x[inside], y[inside], z[inside]))

    def _close_offsets(self, space: int, other: int, closeness: Closeness) -> tuple[Numbers, Numbers, Numbers]:
        cells = min(closeness.range // int(self._system.measure(1, 0, 0)), _FARTHEST)
        across, high = np.arange(1 - space - cells, other + cells), min(len(self._levels), _FARTHEST)
        dx, dy, dz = (each.ravel() for each in np.meshgrid(across, across, np.arange(-high, high + 1)))
        x, y, z = (gap(each, space, 0, other) for each in (dx, dy, dz))
        if self._lattice.grid == "hex":
            x, y = np.maximum(np.maximum(x, y), abs(dx + dy)), y * 0
        close = self._system.measure(x, y, z) <= closeness.range
        if closeness.altitude is not None:
            close &= z * self._step <= closeness.altitude
        return dx[close], dy[close], dz[close]

    def distances(self, places: Numbers, place: int) -> Numbers:
        cubes = (self._numbering.cubes(each) for each in (places, np.asarray(place)))
        x, y, z = (at - to for at, to in zip(*cubes, strict=True))
        squared = x * x + y * y + x * y * (self._lattice.grid == "hex") + z * z
        return np.asarray(np.sqrt(100 * squared), np.int64)  # a root is rounded alike on every machine

    def rises(self, places: Numbers, place: int) -> Numbers:
        return self._numbering.cubes(places)[2] - self._numbering.cubes(np.asarray(place))[2]

    def nooks(self, piece: Piece, places: Numbers) -> Numbers:
        """Where some level step is closed or hard going, and not for the edge of the board."""
        arena, plain = self._far(piece), -1
        for leg in free_legs(self._outset(piece))[: len(self._lattice.offsets)]:
            plain &= joined(sources[0] for going, sources, _ in arena.leg(leg) if not going)
        board, (x, y, _) = self._field.board, self._numbering.cubes(places)
        rows = y + x // 2 * (self._lattice.grid == "hex")
        inland = (x > 0) & (x < board.width - 1) & (rows > 0) & (rows < board.height - 1)
        return places[inland & ~arena.frame.unpack(plain)[self._numbering.index(arena.frame.box, places)]]

    def steps(self, piece: Piece, places: Numbers, targets: Numbers, barred: Numbers = NO_PLACES) -> Numbers:
        outset, arena = self._outset(piece), self._far(piece)
        key = id(arena), tuple(free_legs(outset)), targets.tobytes(), barred.tobytes()
        if key not in self._floods:
            self._floods[key] = self._flood(arena, outset, targets, barred)
        box, steps = arena.frame.box, np.full(len(places), NO_WAY)
        inside = self._numbering.within(box, *self._numbering.cubes(places))
        steps[inside] = self._floods[key][self._numbering.index(box, places[inside])]
        if len(targets) and (lost := steps == NO_WAY).any():
            steps[lost] += np.min([self.distances(places[lost], each) for each in thinned(targets, 8)], axis=0) // 10
        return steps

    def _flood(self, arena: Arena, outset: Outset, targets: Numbers, barred: Numbers) -> Numbers:
        """[z, y, x]. The steps are counted in binary, with a set for each digit."""
        frame = arena.frame
        openings = (each for leg in free_legs(outset) for each in arena.leg(leg))
        free = ~self._numbering.bits(frame, barred)
        shifts = [(sources[0] & free, delta) for going, sources, delta in openings if not going & FALLING]
        ring = seen = self._numbering.bits(frame, targets) & free
        digits, count = [0] * NO_WAY.bit_length(), 0
        while ring and (count := count + 1) < NO_WAY:
            met = seen
            for sources, delta in shifts:
                met |= shifted(ring, -delta) & sources
            ring, seen = met ^ seen, met
            digits = [bits | ring if count >> digit & 1 else bits for digit, bits in enumerate(digits)]
        self._work.left -= count * (len(shifts) + 8) * (1 + frame.size // 6_000) // 2
        steps = np.where(frame.unpack(seen), 0, NO_WAY)
        for digit, bits in enumerate(digits[: count.bit_length()]):
            steps[frame.unpack(bits)] += 1 << digit
        return steps

    def _outset(self, piece: Piece) -> Outset:
        """On the empty board, from where it was first asked about."""
        if piece.id not in self._alone:
            afoot = replace(piece, riding=None, grapples=())
            self._alone[piece.id] = seeking.outset(self._system.track(replace(self._field, pieces=()), afoot))
        return self._alone[piece.id]

    def _far(self, piece: Piece) -> Arena:
        """The whole empty board, with as many of the levels that the piece could use as there is room for."""
        outset, (lowest, highest) = self._outset(piece), self._ground_levels
        ground, z = outset.ground, outset.cube[2]
        if all(passage.walks for start in outset.starts for passage in start.mover.passages):
            levels = range(min(lowest, z), max(highest, z) + 1)
        else:
            swims = any(ground.in_water(passage) for start in outset.starts for passage in start.mover.passages)
            levels = range(min(self._levels.start if swims else lowest, z), max(self._levels.stop, z + 1))
        most = max(_FAR_CUBES // prod(self._flat.shape), 1)
        bottom = max(levels.start, min(z - most // 2, levels.stop - most))
        levels = range(bottom, min(levels.stop, bottom + most))
        key = levels, ground.space, (piece.id, ground.tall) if ground.board.areas else None
        if key not in self._arenas:
            self._arenas[key] = Arena(ground, self._flat._replace(zs=levels))
        return self._arenas[key]

    def future(self, field: Field, piece: Piece, *, hurried: bool) -> GridFuture | None:
        track = self._system.track(self._nearby(field, piece), piece)
        if track.riding or track.over or track.stuck:
            return None
        if isinstance(up := track.take(_STAND), Track) and not up.risky:
            track = up
        paces = self._system.paces(track)[: None if hurried else 1]
        outset = replace(seeking.outset(track), starts=[start for pace in paces for start in pace.starts])
        cells, most = (_FARTHEST, _A_FIRST_MOVE) if self._swept < _FIRST_MOVES else (_NEARBY, _A_BRIEF_MOVE)
        box, far = box_around(outset, min(farthest(outset.starts), cells)), self._far(piece).frame.box.zs
        if outset.cube[2] not in far:
            return None
        box = Box(box.xs, box.ys, range(max(box.zs.start, far.start), min(box.zs.stop, far.stop)))
        future = GridFuture(track, paces, Arena(outset.ground, box), partial(self._far, piece), self._numbering)
        now = Work(most)
        has_ending = future.sweep(now, self._work)
        self._work.left -= _AN_ARENA + most - now.left
        self._swept += most - now.left
        return future if has_ending else None

    def _nearby(self, field: Field, piece: Piece) -> Field:
        """In a crowd, most pieces are too far off to matter to a move."""
        if len(field.pieces) <= _A_CROWD:
            return field
        paces = self._system.paces(self._system.track(replace(field, pieces=()), piece))
        most, here = max(farthest(pace.starts) for pace in paces) + _NEARBY, piece.pose.cell
        near = (each for each in field.pieces if self._lattice.distance(here, each.pose.cell) <= most)
        return replace(field, pieces=tuple(near))
