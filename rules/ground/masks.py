"""The rules of `passages.py`, asked of every cube of a box at once. A test holds the two to the same answers."""

from collections.abc import Iterable
from functools import cached_property, reduce
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.answers import Body
from rules.board import shape
from rules.board.areas.effects import heights_of, rough_with
from rules.board.terrain import SKY
from rules.board.thin_walls import UNKNOWN, ThinWalls
from rules.field import Area
from rules.ground.passages import Ground
from rules.steps import Going, Leg

Mask = NDArray[np.bool_]
Heights = NDArray[np.int32]

_MARGIN = 4  # cells


class Box(NamedTuple):
    """Positions in lattice coordinates and cubes. Arrays over a box are indexed [z, y, x] from its low corner."""

    xs: range
    ys: range
    zs: range

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.zs), len(self.ys), len(self.xs)


class Opening(NamedTuple):
    """The positions from which a leg is open, stays in the box, rises by `dz`, and meets that `going`."""

    dz: int
    going: Going
    sources: Mask


class Masks:
    """An unlocked door counts as open, since a unit about to go through one is beside it and `open` is free.

    A leg that enters a hazard counts as closed, unless the ground is `heedless`.
    """

    def __init__(self, ground: Ground, box: Box) -> None:
        self.ground, self.box = ground, box
        self._z = np.arange(box.zs.start, box.zs.stop, dtype=np.int32)[:, None, None]
        self._windows: dict[tuple[str, int], NDArray[Any]] = {}
        self._heights: dict[tuple[str, shape.Offsets], Heights] = {}
        self._thin: dict[tuple[int, int, bool], Mask] = {}
        self._split: dict[tuple[frozenset[int], bool], Mask] = {}
        self._gaps: dict[tuple[int, int], list[Mask]] = {}

    @cached_property
    def floor(self) -> Heights:
        """[y, x]: the highest ground or water under the unit."""
        return self._highest("floor", self._footprint)

    @cached_property
    def grounded(self) -> Mask:
        return np.equal(self._z, self.floor)

    @cached_property
    def wet(self) -> Mask:
        near = {(x + dx, y + dy) for x, y in self._footprint for dx, dy in ((0, 0), *self.ground.lattice.offsets)}
        return self._any("water", near) & (self._z <= 0)

    @property
    def has_rough(self) -> bool:
        return self.ground.terrain.low_walls is not None or bool(self._any("rough", self._footprint).any())

    @cached_property
    def vacant(self) -> Mask:
        """Where the unit overlaps no other."""
        return self._clear_of(self.ground.others)

    @property
    def roomy(self) -> Mask:
        """Where a reach shows an ending."""
        return self.vacant

    def openings(self, leg: Leg) -> list[Opening]:
        found = [self._glide(leg)] if leg.passage.way in ("fly", "swim") else self._walk(leg)
        if self.hazards:
            found = [each._replace(sources=each.sources & ~self._enters_hazard(leg, each.dz)) for each in found]
        return [opening for opening in found if opening.sources.any()]

    @cached_property
    def hazards(self) -> list[Mask]:
        """For each that comes into the box, where the unit is in it."""
        return [inside for inside in map(self.inside, self.ground.hazards) if inside.any()]

    def inside(self, area: Area) -> Mask:
        tall, (low, high) = max(self.ground.space, self.ground.tall), heights_of(self.ground.terrain, area)
        spans = ((self._part(low, *cell), self._part(high, *cell)) for cell in self._footprint)
        return reduce(np.logical_or, ((foot < self._z + tall) & (self._z <= top) for foot, top in spans))

    @cached_property
    def awash(self) -> Mask:
        """Where part of the unit is in water."""
        return self._any("water", self._footprint) & (self._z <= 0)

    def _enters_hazard(self, leg: Leg, dz: int) -> Mask:
        """In any cell of the leg. A leap keeps its height until the last."""
        path = [(dz * (cells > leg.over), leg.dy * cells, leg.dx * cells) for cells in range(leg.over + 2)]
        steps = (pairwise(pulled(inside, *offset) for offset in path) for inside in self.hazards)
        return reduce(np.logical_or, (now & ~before for before, now in chain.from_iterable(steps)))

    def _glide(self, leg: Leg) -> Opening:
        ground, swims = self.ground, self.ground.in_water(leg.passage)
        lowest = self._highest(
            "bed" if swims else "floor", shape.swept(ground.board.grid, ground.space, leg.dx, leg.dy)
        )
        sources = self.at_or_above(lowest - (leg.dz if ground.board.grid == "hex" else min(leg.dz, 0)))
        if swims:
            sources &= (self._z + leg.dz <= 0) & self._all("water", shape.entered(ground.space, leg.dx, leg.dy))
        sources &= self._arrives(leg, 0, leg.dz)
        return Opening(leg.dz, False, sources)

    def at_or_above(self, lowest: Heights) -> Mask:
        """For heights by [y, x]. Counted from the box's bottom they fit a small type, which compares faster."""
        zs = self.box.zs
        small = np.min_scalar_type(len(zs))
        levels = np.minimum(np.maximum(lowest - zs.start, 0), len(zs)).astype(small)
        above: Mask = np.less_equal(levels, np.arange(len(zs), dtype=small)[:, None, None])
        return above

    def _walk(self, leg: Leg) -> list[Opening]:
        sources = self._take_offs(leg)
        if not sources.any():
            return []
        new, corners = self._passed(leg, leg.over)
        cells = _moved(self._footprint, leg, leg.over + 1)
        to = self._highest("floor", cells)
        rise, rough = to - self.floor, self._any("rough", cells) | self._crosses_low_wall(leg)
        able = (to < SKY) & (self.floor < SKY) & (self._highest("floor", corners) <= np.maximum(self.floor, to))
        if not leg.passage.gait:
            able &= self._all("water", new) if self.ground.in_water(leg.passage) else ~self._any("water", new)
        if leg.passage.clearance is not None:
            able &= abs(rise) * self.ground.altitude_step <= leg.passage.clearance
        able &= sources.any(axis=0)
        sources = sources & able
        return [
            Opening(dz, kind, sources & ((rise == dz) & (rough == kind)) & self._arrives(leg, leg.over, dz))
            for dz in np.unique(rise[able]).tolist()
            for kind in np.unique(rough[able]).tolist()
        ]

    def _take_offs(self, leg: Leg) -> Mask:
        """Where a walker stands and can get over the leg's gap, if it has one. Each length builds on the last."""
        lengths = self._gaps.setdefault((leg.dx, leg.dy), [self.grounded])
        while len(lengths) <= leg.over and lengths[-1].any():
            lengths.append(lengths[-1] & self._leaps(leg, len(lengths) - 1))
        return lengths[min(leg.over, len(lengths) - 1)]

    def _leaps(self, leg: Leg, done: int) -> Mask:
        new, corners = self._passed(leg, done)
        gap = reduce(
            np.logical_or, (self._window("floor", *cell) < self.floor for cell in new), self._any("water", new)
        )
        return gap & (self._highest("floor", new + corners) <= self.floor) & self._arrives(leg, done, 0)

    def _arrives(self, leg: Leg, done: int, dz: int) -> Mask:
        """The box, enemies, the ceiling and thin walls, for the cell of the leg that follows `done` others."""
        terrain = self.ground.terrain
        arrives = pulled(self._enterable, dz, leg.dy * (done + 1), leg.dx * (done + 1))
        if terrain.thin_walls is not None and (leg.dx or leg.dy):
            stopped = pulled(self.thin_walls(leg.dx, leg.dy, not done)[None], 0, leg.dy * done, leg.dx * done)
            arrives &= ~(stopped & (self._z + min(dz, 0) < terrain.thin_wall_top))
        if terrain.thin_walls is not None and self.ground.space > 1:
            will_be = pulled(self.astride(self.ground.opened, not done), dz, leg.dy * (done + 1), leg.dx * (done + 1))
            already = pulled(self.astride(terrain.thin_walls.doors, False), 0, leg.dy * done, leg.dx * done)
            arrives &= ~will_be | already
        return arrives

    @cached_property
    def _enterable(self) -> Mask:
        ground = self.ground
        clear = self._clear_of(body for body in ground.others if body.piece.side != ground.side)
        return clear & (self._z + ground.space - 1 <= ground.terrain.ceiling)

    def _clear_of(self, bodies: Iterable[Body]) -> Mask:
        """A crowd is asked about for each of its units, so the sums are written out."""
        clear, ground, (xs, ys, zs) = np.ones(self.box.shape, bool), self.ground, self.box
        coordinates, back, (depth, height, width) = ground.lattice.coordinates, ground.space - 1, clear.shape
        for piece, space in bodies:
            x, y = coordinates(piece.pose.cell)
            x, y, z = x - xs.start, y - ys.start, piece.pose.altitude // ground.altitude_step - zs.start
            if space == 1 and not back:
                if 0 <= x < width and 0 <= y < height and 0 <= z < depth:
                    clear[z, y, x] = False
            elif x + space > 0 and y + space > 0 and z + space > 0:
                clear[max(z - back, 0) : z + space, max(y - back, 0) : y + space, max(x - back, 0) : x + space] = False
        return clear

    def thin_walls(self, dx: int, dy: int, may_open: bool) -> Mask:
        """[y, x]: where one blocks the line of any of the unit's cells."""
        if (dx, dy, may_open) not in self._thin:
            space = self.ground.space
            self._thin[dx, dy, may_open] = _any_in(self._stopped(dx, dy, self.ground.opened, may_open), space, space)
        return self._thin[dx, dy, may_open]

    def astride(self, opened: frozenset[int], may_open: bool) -> Mask:
        """Where a thin wall is between two of the unit's own cells."""
        if (opened, may_open) not in self._split:
            space = self.ground.space
            across = _any_in(self._stopped(1, 0, opened, may_open)[:, :-1], space, space - 1)
            down = _any_in(self._stopped(0, 1, opened, may_open)[:-1], space - 1, space)
            self._split[opened, may_open] = (across | down) & (self._z < self.ground.terrain.thin_wall_top)
        return self._split[opened, may_open]

    def _stopped(self, dx: int, dy: int, opened: frozenset[int], may_open: bool) -> Mask:
        """[y, x], over every cell that the unit may cover: where a thin wall blocks that cell's line."""
        assert self.ground.terrain.thin_walls is not None
        return self._crossing(self.ground.terrain.thin_walls, ((0, 0), (dx, dy)), opened, may_open)

    def _crosses_low_wall(self, leg: Leg) -> Mask:
        """[y, x]: where the line of any of the unit's cells does, in the leg's last cell."""
        walls, space = self.ground.terrain.low_walls, self.ground.space
        if walls is None or not (leg.dx or leg.dy):
            return np.zeros(self.box.shape[1:], bool)
        ends = tuple((leg.dx * cells, leg.dy * cells) for cells in (leg.over, leg.over + 1))
        return _any_in(self._crossing(walls, ends, frozenset(), False), space, space)

    def _crossing(self, walls: ThinWalls, ends: shape.Offsets, opened: frozenset[int], may_open: bool) -> Mask:
        """Each cell of the board is asked about once, however many searches cover it. No line starts off the board."""
        board, (index, inside) = self.ground.board, self._covered
        known = walls.notes(board.width * board.height, ends, opened, may_open)
        if (new := inside & (known[index] == UNKNOWN)).any():
            known[index[new]] = walls.stop(self._steps(*ends)[new], opened, may_open=may_open)
        return np.asarray(inside & (known[index] > 0))

    @cached_property
    def _covered(self) -> tuple[NDArray[np.int64], Mask]:
        return self._on_board(0, 0, self.ground.space - 1)

    def _steps(self, *ends: tuple[int, int]) -> NDArray[np.int64]:
        """[y, x, end, axis], over every cell that the unit may cover: the cells at those offsets from it."""
        cells = (np.broadcast_arrays(*self._cells(*end, margin=self.ground.space - 1)) for end in ends)
        return np.stack([np.stack(each, axis=-1) for each in cells], axis=2)

    # Terrain at an offset from each position, as [y, x]

    @property
    def _footprint(self) -> shape.Offsets:
        return shape.footprint(self.ground.space)

    def _passed(self, leg: Leg, done: int) -> tuple[shape.Offsets, shape.Offsets]:
        """The cells entered and the corners passed, by the cell of the leg that follows `done` others."""
        new = shape.entered(self.ground.space, leg.dx, leg.dy)
        corners = shape.corners(self.ground.board.grid, self.ground.space, leg.dx, leg.dy)
        return _moved(new, leg, done), _moved(corners, leg, done)

    def _highest(self, layer: str, offsets: Iterable[tuple[int, int]]) -> Heights:
        if (key := (layer, tuple(offsets))) not in self._heights:
            lowest = np.full(self.box.shape[1:], -SKY, np.int32)
            self._heights[key] = reduce(np.maximum, (self._window(layer, *offset) for offset in key[1]), lowest)
        return self._heights[key]

    def _any(self, layer: str, offsets: Iterable[tuple[int, int]]) -> Mask:
        nowhere = np.zeros(self.box.shape[1:], bool)
        return reduce(np.logical_or, (self._window(layer, *offset) for offset in offsets), nowhere)

    def _all(self, layer: str, offsets: Iterable[tuple[int, int]]) -> Mask:
        everywhere = np.ones(self.box.shape[1:], bool)
        return reduce(np.logical_and, (self._window(layer, *offset) for offset in offsets), everywhere)

    def _window(self, layer: str, dx: int, dy: int) -> NDArray[Any]:
        """A view of a wider part, which serves for the offsets near this one too."""
        margin, (_, height, width) = _MARGIN * (1 + max(abs(dx), abs(dy)) // _MARGIN), self.box.shape
        if (layer, margin) not in self._windows:
            values = self._rough if layer == "rough" else getattr(self.ground.terrain, layer)
            self._windows[layer, margin] = self._part(values, -margin, -margin, 2 * margin)
        return self._windows[layer, margin][margin + dy : margin + dy + height, margin + dx : margin + dx + width]

    @cached_property
    def _rough(self) -> Mask:
        return rough_with(self.ground.terrain, self.ground.difficult_areas)

    def _part(self, values: NDArray[Any], dx: int, dy: int, margin: int = 0) -> NDArray[Any]:
        index, inside = self._on_board(dx, dy, margin)
        return np.where(inside, values.take(index), values.dtype.type(False if values.dtype == bool else SKY))

    def _on_board(self, dx: int, dy: int, margin: int) -> tuple[NDArray[np.int64], Mask]:
        """[y, x]: each cell's number, row by row, or 0 if it is off the board; and whether it is on it."""
        board, (columns, rows) = self.ground.board, self._cells(dx, dy, margin)
        inside = (columns >= 0) & (columns < board.width) & (rows >= 0) & (rows < board.height)
        return (rows * board.width + columns) * inside, inside

    def _cells(self, dx: int, dy: int, margin: int = 0) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Columns and rows, which broadcast to [y, x]."""
        xs, ys, _ = self.box
        x = np.arange(xs.start + dx, xs.stop + dx + margin)
        y = np.arange(ys.start + dy, ys.stop + dy + margin)[:, None]
        return (x, y + x // 2) if self.ground.board.grid == "hex" else (x, y)


def _moved(offsets: shape.Offsets, leg: Leg, cells: int) -> shape.Offsets:
    return tuple((x + leg.dx * cells, y + leg.dy * cells) for x, y in offsets)


def _any_in(mask: Mask, rows: int, columns: int) -> Mask:
    """At each place, whether the block of that size that starts there holds any."""
    if rows == columns == 1:
        return mask
    return np.asarray(np.lib.stride_tricks.sliding_window_view(mask, (rows, columns)).any(axis=(2, 3)))


def pulled(mask: Mask, *offset: int) -> Mask:
    """At each place, the mask's value at that offset from it; false where that is outside."""
    pulled, along = np.empty(mask.shape, bool), 0
    for by, size in zip(offset, mask.shape, strict=True):
        if abs(by) >= size:
            return np.zeros(mask.shape, bool)
        along = along * size + by
    # Copied as one row, which is quicker than many short ones. What has then come round an edge is cleared.
    back, on = max(-along, 0), max(along, 0)
    pulled.ravel()[back : mask.size - on] = mask.ravel()[on : mask.size - back]
    for axis, by in enumerate(offset):
        if by:
            pulled.swapaxes(0, axis)[slice(-by, None) if by > 0 else slice(-by)] = False
    return pulled
