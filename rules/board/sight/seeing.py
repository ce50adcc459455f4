"""Who sees whom, and the cells that a unit sees. Sets of cells are the bits of an int: bit `row * width + column`."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from rules.board.bodies import gap, gaps
from rules.board.sight.lines import Lines, Obscuring
from rules.board.sight.plane import ENDLESS, Figure, Flags, Ints
from rules.board.terrain import Terrain, terrain_of
from rules.field import Board, Cell
from rules.geometry.bits import as_bits, as_flags
from rules.geometry.lattice import lattice_of

_VIEWPOINTS_KEPT = 512
_FIGURES_KEPT = 300


class SightLimit(NamedTuple):
    """How far a unit sees, by its system's `measure` of the steps along each axis, which may be arrays."""

    distance: int
    measure: Callable[[Any, Any, Any], Any]


@dataclass
class _Viewpoint:
    """The cells that have been asked about so far, and those of them that are seen; and the same of other `figures`."""

    known: tuple[int, int] = (0, 0)
    figures: dict[Figure, bool] = field(default_factory=dict)


class Sight:
    """Sight on one board. Get it from `sight_of`, which keeps it, with its answers, for every equal board."""

    def __init__(self, board: Board, terrain: Terrain, obscuring: Obscuring) -> None:
        self.lines = Lines(board, terrain, obscuring)
        self._lattice, self._width, self._height = lattice_of(board.grid), board.width, board.height
        self._levels: Ints = np.maximum(self.lines.ground, 0).ravel() // 2
        self._standable: Flags = self.lines.ground < ENDLESS
        self._everything = (1 << board.width * board.height) - 1
        self._viewpoint = lru_cache(_VIEWPOINTS_KEPT)(lambda viewer, limit: _Viewpoint())
        self._points = lru_cache(_FIGURES_KEPT)(lambda figure: self.lines.sight_points(figure).reshape(3, -1))
        self._joined = lru_cache(8 * _VIEWPOINTS_KEPT)(self._any_clear_line)

    def standing_on(self, cell: Cell) -> Figure:
        """What a cell stands for: a one-cube unit on its ground, or at altitude 0 over a pit or water."""
        x, y = cell
        return Figure(cell, int(self._levels[y * self._width + x]) if self._standable[y, x] else 0)

    def sees(self, viewer: Figure, target: Figure, limit: SightLimit | None = None) -> bool:
        """Whether the target is within the limit, and some line between their sight points is clear."""
        if not self._within(viewer, target, limit):
            return False
        asked, seen = self._viewpoint(viewer, limit).known
        bit = target.cell[1] * self._width + target.cell[0]
        if asked >> bit & 1 and target == self.standing_on(target.cell) and target.cell not in viewer.cells:
            return bool(seen >> bit & 1)
        return self._joined(*sorted((viewer, target)))

    def cells_seen(self, viewer: Figure, limit: SightLimit | None = None, *, skip: int = 0) -> int:
        """The viewer's own cells, and those on which it would see a unit. Those in `skip` are left out, untried."""
        viewpoint, wanted = self._viewpoint(viewer, limit), self._everything & ~skip
        asked, seen = viewpoint.known
        if untried := wanted & ~asked:
            seen |= self._look(viewer, limit, untried) | bits_of(viewer.cells, self._width)
            viewpoint.known = asked | untried, seen
        return seen & wanted

    def seen_by_any(
        self, viewers: Iterable[tuple[Figure, SightLimit | None]], targets: Collection[Figure]
    ) -> set[Figure]:
        """The targets that some viewer `sees`. Each viewer takes one look, at all that are still unseen."""
        on_cells = {each.cell: each for each in targets if each == self.standing_on(each.cell)}
        cells, others = bits_of(on_cells, self._width), set(targets).difference(on_cells.values())
        found: set[Figure] = set()
        for viewer, limit in viewers:
            own = bits_of(viewer.cells, self._width)  # these count as seen, whoever is in them
            if seen := self.cells_seen(viewer, limit, skip=~cells | own):
                found.update(on_cells[cell] for cell in cells_in(seen, self._width))
            below = [on_cells[cell] for cell in viewer.cells if cell in on_cells] if cells & own else []
            found.update(self._figures_seen(viewer, limit, [*others, *below]))
            cells, others = cells & ~seen, others - found
        return found

    def _figures_seen(self, viewer: Figure, limit: SightLimit | None, targets: Sequence[Figure]) -> list[Figure]:
        viewpoint = self._viewpoint(viewer, limit)
        known = viewpoint.figures
        if untried := [each for each in targets if each not in known]:
            known = {each: known.get(each, False) for each in targets} if len(known) > _FIGURES_KEPT else dict(known)
            hidden = self._hidden(viewer, near := [each for each in untried if self._within(viewer, each, limit)])
            known |= dict.fromkeys(untried, False) | {each: each not in hidden for each in near}
            viewpoint.figures = known
        return [each for each in targets if known[each]]

    def _hidden(self, viewer: Figure, targets: Collection[Figure]) -> Collection[Figure]:
        """Those to which every line is blocked."""
        eyes = self.lines.sight_points(viewer)
        for own in range(eyes.shape[2]):
            if not (points := [self._points(each) for each in targets]):
                break
            owners = np.repeat(np.arange(len(points)), [each.shape[1] for each in points])
            seen = set(owners[~self.lines.blocked(eyes[:, :, own], np.hstack(points)).all(0)].tolist())
            targets = [each for index, each in enumerate(targets) if index not in seen]
        return targets

    def _within(self, viewer: Figure, target: Figure, limit: SightLimit | None) -> bool:
        return not limit or limit.measure(*gaps(self._lattice, viewer.bulk, target.bulk)) <= limit.distance

    def _any_clear_line(self, one: Figure, other: Figure) -> bool:
        eyes, points = self.lines.sight_points(one), self._points(other)
        return any(not self.lines.blocked(eyes[:, :, cell], points).all() for cell in range(eyes.shape[2]))

    def _look(self, viewer: Figure, limit: SightLimit | None, wanted: int) -> int:
        rows, columns = self._window(viewer, limit)
        first: int = rows.start * self._width
        count = (rows.stop - rows.start) * self._width
        window = as_flags(wanted >> first, count).reshape(-1, self._width)[:, columns] & self._standable[rows, columns]
        y, x = np.nonzero(window)
        x, y = x + columns.start, y + rows.start
        cells = y * self._width + x
        if limit:
            cells = cells[limit.measure(*self._gaps(viewer, x, y, self._levels[cells])) <= limit.distance]
        seen = np.zeros(count, bool)
        eyes = self.lines.sight_points(viewer)
        for own in range(eyes.shape[2]):
            reached = self.lines.reached(eyes[:, :, own], cells, 2 * self._levels[cells] + 1)
            seen[cells[reached] - first] = True
            cells = cells[~reached]
        return as_bits(seen) << first

    def _window(self, viewer: Figure, limit: SightLimit | None) -> tuple[slice, slice]:
        """The rows and columns that the limit may reach."""
        reach = int(limit.distance // limit.measure(1, 0, 0)) if limit else self._width + self._height
        x, y = viewer.cell
        return (
            slice(max(y - reach, 0), min(y + viewer.space + reach, self._height)),
            slice(max(x - reach, 0), min(x + viewer.space + reach, self._width)),
        )

    def _gaps(self, viewer: Figure, x: Ints, y: Ints, levels: Ints) -> tuple[Ints, Ints, Ints]:
        """As `gaps`, to many one-cube units."""
        (own_x, own_y), rise = viewer.cell, gap(levels, 1, viewer.level, viewer.space)
        if self._lattice.grid == "square":
            return gap(x, 1, own_x, viewer.space), gap(y, 1, own_y, viewer.space), rise
        east, south = x - own_x, y - x // 2 - (own_y - own_x // 2)
        return (abs(east) + abs(south) + abs(east + south)) // 2, np.zeros_like(x), rise


def sight_of(board: Board, altitude_step: int, obscuring: Obscuring = frozenset()) -> Sight:
    return _with_this_terrain(board, terrain_of(board, altitude_step), obscuring)


def _what_blocks(board: Board, terrain: Terrain, obscuring: Obscuring) -> tuple[Any, ...]:
    size = board.grid, board.width, board.height, terrain.altitude_step
    return size, board.terrain, board.thin_walls, board.wall_height, obscuring


_with_equal_walls = cached(LRUCache(32), _what_blocks, Lock())(Sight)


# Equal boards share one `Terrain`, so a board that has been met is not hashed a second time.
@cached(LRUCache(16), lambda board, terrain, obscuring: (terrain, obscuring), Lock())
def _with_this_terrain(board: Board, terrain: Terrain, obscuring: Obscuring) -> Sight:
    return _with_equal_walls(board, terrain, obscuring)


def bits_of(cells: Iterable[Cell], width: int) -> int:
    return sum(1 << y * width + x for x, y in set(cells))


def cells_in(bits: int, width: int) -> list[Cell]:
    """Row by row."""
    rows, columns = np.divmod(np.flatnonzero(as_flags(bits, bits.bit_length())), width)
    return list(zip(columns.tolist(), rows.tolist(), strict=True))
