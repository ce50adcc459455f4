"""Reaches, as the shading and side view of a scene."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, groupby, product

from bot.scenes.cast import Cast, angle_of
from renders.scene import VERTICAL, Frame, Profile, ShadedCell, Shading
from rules.answers import Reach, Spot, Standing
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.terrain import terrain_of
from rules.field import Cell, Grid
from rules.geometry.cells import cell_name
from rules.geometry.lattice import lattice_of
from rules.names import clipped, listed
from rules.reaches import Cells, Layered

_MOST_TAILS_TOLD = 2
_MOST_COVERED_TOLD = 4
_SOME_OF = "…"
_FEW = 14  # cells, whose marks can be read however many each has
_WIDEST_MARKED = 18  # columns, beyond which a phone has no room for both names and marks
_MOST_ARROWS = 2.5  # to the average cell


@dataclass(frozen=True)
class Tail:
    """A safe ending right behind an enemy, pointing at it, and within a level of it."""

    enemy: str
    cell: Cell
    facing: str
    altitudes: frozenset[int]


def _runs(altitudes: frozenset[int], step: int) -> list[str]:
    runs = groupby(enumerate(sorted(altitudes)), lambda pair: pair[1] - pair[0] * step)
    ends = [(run[0], run[-1]) for run in ([altitude for _, altitude in group] for _, group in runs)]
    return [str(low) if low == high else f"{low}{' to ' if low < 0 else '–'}{high}" for low, high in ends]


def spans(altitudes: frozenset[int], step: int) -> str:
    """`0, 3–5`."""
    return ", ".join(_runs(altitudes, step))


def _in_a_cell(altitudes: frozenset[int], step: int) -> str:
    """At most two short lines, the higher on top."""
    runs = _runs(altitudes, step)
    if len(runs) > 2:
        return f"{min(altitudes)}{_SOME_OF}{max(altitudes)}"
    if len(runs) == 1 and len(runs[0]) > 5:
        return runs[0].replace("to ", "to\n").replace("–", "–\n")
    return "\n".join(reversed(runs))


def _angles(grid: Grid, facings: tuple[str, ...]) -> tuple[int, ...]:
    """None where every facing can be had, since a full ring of arrows in each cell would hide the rest."""
    angles = sorted({angle for facing in facings if (angle := angle_of(facing, grid)) is not None})
    if "any" in facings or len(angles) == len(lattice_of(grid).facings):
        return ()
    return tuple(angles) or (VERTICAL,)


def is_busy(grid: Grid, safe: Cells, risky: Cells) -> bool:
    """Whether facings and altitudes would hide where a reach goes."""
    cells = safe.keys() | risky.keys()
    if len(cells) <= _FEW:
        return False
    angles = cache(partial(_angles, grid))
    arrows = sum(len(angles(tuple(facings))) for layer in (safe, risky) for facings in layer.values())
    if max(cells)[0] - min(cells)[0] < _WIDEST_MARKED:
        return arrows > _MOST_ARROWS * len(cells)
    return bool(arrows) or len({_hashable(each) for facings in safe.values() for each in facings.values()}) > 1


def provoked_by(view: View, reach: Reach) -> list[Unit]:
    """The way to each cell that only provoking gives provokes at least one of these."""
    return [unit for unit in view.units if unit.id in reach.provoked] if isinstance(reach, Layered) else []


class ReachLayers:
    """A reach read once. `altitudes` are all those of its endings.

    In a cell from which an attack bears on the shot's target, only the endings from which it does are shown.
    """

    def __init__(self, cast: Cast, reach: Reach) -> None:
        self.cast, self.step = cast, cast.view.system.altitude_step
        self.safe = reach.cells(altitude=cast.shot.altitude)
        self.risky = reach.cells(risky=True, altitude=cast.shot.altitude)
        self.spots = tuple(reach.spots())
        layered = reach if isinstance(reach, Layered) else Layered(())
        self.provoking = layered.merely_provoking(cast.shot.altitude)
        self.farther = layered.bands_at(cast.shot.altitude)
        self.provoked = tuple(each.name for each in provoked_by(cast.view, reach) if self.provoking)
        self._target, self._vantage = "", frozenset[Cell | Spot]()
        if cast.shot.target and cast.shot.target[0] in cast.units:
            id, vantages = cast.shot.target
            cells = vantages.cells(altitude=cast.shot.altitude)
            self._target, self._vantage = cast.units[id].name, frozenset([*cells, *vantages.spots()])
            self.safe = {**self.safe, **cells}
            self.risky = {cell: facings for cell, facings in self.risky.items() if cell not in cells}
        # Thousands of cells share a few sets of altitudes, so each set is worked on once.
        union = cache(lambda lists: frozenset().union(*lists))
        self._safe_levels, self._risky_levels = (
            {cell: union(frozenset(map(_hashable, facings.values()))) for cell, facings in layer.items()}
            for layer in (self.safe, self.risky)
        )
        self.altitudes: frozenset[int] = union(frozenset([*self._safe_levels.values(), *self._risky_levels.values()]))
        # What most cells share is told once, which leaves them room for their names.
        [(usual, most)] = Counter(self._safe_levels.values()).most_common(1) or [(frozenset(), 0)]
        self._usual = usual if 3 * most >= 2 * len(self._safe_levels) else frozenset()
        self._grounded = self._on_the_ground()
        self._angles = cache(partial(_angles, cast.view.board.grid))
        self._aloft = len(self.altitudes) > 1 and not self._grounded.issuperset([*self.safe, *self.risky])
        self._details = ["facings"] * cast.view.system.has_facing + ["altitudes"] * self._aloft
        self.brief = bool(self._details) and not (cast.shot.details or self._target or self.spots)
        self.brief = self.brief and (bool(cast.shot.threats) or is_busy(cast.view.board.grid, self.safe, self.risky))
        self.tails = () if self._target else tuple(self._tails())

    def _on_the_ground(self) -> set[Cell]:
        """Where it can only stand, if that is most of a reach over uneven ground. The terrain tells those heights."""
        levels = {**self._risky_levels, **self._safe_levels}
        single = {cell: min(each) for cell, each in levels.items() if len(each) == 1}
        if len(self.altitudes) < 2 or 3 * len(single) < 2 * len(levels):
            return set()
        floor = terrain_of(self.cast.view.board, self.step).floor
        standing = {(x, y) for (x, y), altitude in single.items() if altitude == floor[y, x] * self.step}
        return standing if 3 * len(standing) >= 2 * len(levels) else set()

    def shading(self) -> Shading:
        grid = self.cast.view.board.grid
        safe, risky = self._marks()
        tails = {tail.cell: angle_of(tail.facing, grid) or 0 for tail in self.tails}
        covered, farther = self._covered(safe, risky), tuple((name, cells - {*risky}) for name, cells in self.farther)
        aim = (self._vantage, self._target)
        return Shading(safe, risky, tails, self.spots, covered, *aim, self.provoking, farther, self.provoked)

    def _marks(self) -> tuple[dict[Cell, ShadedCell], dict[Cell, ShadedCell]]:
        """For the safe endings, and the risky."""
        if self.brief:
            return dict.fromkeys(self.safe, ShadedCell()), dict.fromkeys(self.risky, ShadedCell())
        usual = frozenset() if self._grounded else self._usual
        words = cache(lambda levels: _in_a_cell(levels, self.step) * (levels != usual and len(self.altitudes) > 1))
        safe = {
            cell: ShadedCell(self._angles(tuple(self.safe[cell])), "" if cell in self._grounded else words(each))
            for cell, each in self._safe_levels.items()
        }
        risky = {
            cell: ShadedCell(self._risky_angles(cell), words(each - self._safe_levels.get(cell, frozenset())))
            for cell, each in self._risky_levels.items()
        }
        risky |= {cell: ShadedCell(risky[cell].facings) for cell in self._grounded - safe.keys()}
        return safe, risky

    def _covered(self, safe: Mapping[Cell, ShadedCell], risky: Mapping[Cell, ShadedCell]) -> dict[Cell, str]:
        """The endings under tokens. The legend tells the first few that have marks to hide, enemies' first."""
        cast, covered = self.cast, dict[Cell, str]()
        mover, told = cast.units.get(cast.shot.subject or ""), 0
        for id in sorted(cast.standing_alone(), key=lambda id: mover is not None and cast.units[id].side == mover.side):
            (x, y), space = cast.standings[id].point, cast.standings[id].space
            alike: dict[tuple[ShadedCell, ...], list[Cell]] = {}
            for cell in product(range(round(x), round(x) + space), range(round(y), round(y) + space)):
                if cell not in covered and (cell in safe or cell in risky):
                    covered[cell] = ""
                    alike.setdefault((safe.get(cell, ShadedCell()), risky.get(cell, ShadedCell())), []).append(cell)
            for marks, cells in alike.items():
                if {*marks} != {ShadedCell()} and told < _MOST_COVERED_TOLD:
                    where = "" if len(cells) == space**2 > 1 else f"{listed(map(cell_name, cells), most=2)} "
                    heights = f", {self._heights(cells[0])}" if any(each.altitudes for each in marks) else ""
                    covered[cells[0]], told = f"{where}under {clipped(cast.units[id].name, 20)}{heights}", told + 1
        return covered

    def _heights(self, cell: Cell) -> str:
        safe = self._safe_levels.get(cell, frozenset())
        layers = (("altitude", safe), ("risky at", self._risky_levels.get(cell, safe) - safe))
        return ", ".join(f"{word} {spans(levels, self.step)}" for word, levels in layers if levels)

    def _risky_angles(self, cell: Cell) -> tuple[int, ...]:
        """Beside safe arrows, the risky ones must all be drawn; where any facing is safe, none need be."""
        if cell not in self.safe:
            return self._angles(tuple(self.risky[cell]))
        if not self._angles(tuple(self.safe[cell])):
            return ()
        notch = lattice_of(self.cast.view.board.grid).notch
        return self._angles(tuple(self.risky[cell])) or tuple(range(0, 360, notch))

    def remarks(self) -> Iterator[str]:
        """What the legend adds in words."""
        shot, subject = self.cast.shot, self.cast.standings.get(self.cast.shot.subject or "")
        feet = " ft" if self.cast.view.system.altitude_unit == "ft" else ""
        if shot.altitude is not None:
            yield f"only altitude {shot.altitude}{feet} is shown"
        if not self.brief:
            yield from self._on_marks(feet)
        else:
            yield f"for {listed(self._details)}: /reach details:True"
        if subject and subject.space > 1:
            yield "cells are for its top left corner"
        if not (self.safe or self.risky or self.spots):
            yield "nowhere to end a move"
        if self._target and not self._vantage:
            yield f"no attack can bear on {self._target}"
        for tail in self.tails[:_MOST_TAILS_TOLD]:
            height = f", altitude {spans(tail.altitudes, self.step)}{feet}" if self.altitudes != {0} else ""
            yield f"behind {tail.enemy}: {cell_name(tail.cell)} facing {tail.facing}{height}"

    def example(self, frame: Frame, covered: Collection[Cell]) -> Iterator[str]:
        """A whole command that ends in a safe, free cell of the picture."""
        cast, mover = self.cast, self.cast.standings.get(self.cast.shot.subject or "")
        if not (cast.shot.command and mover):
            return
        taken, layer = {*covered, mover.point}, self.safe
        cells = [cell for cell in layer if frame.holds(cell) and cell not in taken]
        if not (cells := sorted([cell for cell in cells if cell in self._vantage] or cells)):
            return
        cell = cells[len(cells) // 2]
        facing = min(layer[cell], key=lambda each: ("+" in each, each != mover.facing, each))
        altitude = min(layer[cell][facing], key=lambda each: abs(each - mover.altitude))
        words = [
            f"to {cell_name(cell)}",
            *[f"facing {mover.facing if facing == 'any' else facing}"] * bool(mover.facing),
            *[f"altitude {altitude}"] * (self._aloft or bool(cast.shot.altitude)),
        ]
        yield f"to move, for example: {cast.shot.command}{' '.join(words)}"

    def _on_marks(self, feet: str) -> Iterator[str]:
        marked = {*self._safe_levels.values(), *self._risky_levels.values()} - {self._usual}
        if self._grounded:
            yield from ["on the ground unless marked"] * self._aloft
        elif self.cast.shot.altitude is None and self._usual and self.altitudes != {0}:
            yield f"altitude {spans(self._usual, self.step)}{feet} {'unless marked' if marked else 'in every cell'}"
        if any(_SOME_OF in _in_a_cell(each, self.step) for each in marked):
            yield f"{_SOME_OF} skips some altitudes"
        arrows = {bool(self._angles(tuple(each))) for each in {**self.risky, **self.safe}.values()}
        if False in arrows and self.cast.view.system.has_facing:
            yield "no arrows: any facing" if True in arrows else "may end facing any way"

    def seen_along(self, axis: int) -> tuple[frozenset[tuple[int, int]], frozenset[tuple[int, int]]]:
        """The safe and the risky endings, as (column or row, altitude)."""
        safe, risky = (
            frozenset((place, each) for place, levels in {(c[axis], v) for c, v in layer.items()} for each in levels)
            for layer in (self._safe_levels, self._risky_levels)
        )
        return safe, risky

    def _tails(self) -> Iterator[Tail]:
        cast = self.cast
        mover = cast.units.get(cast.shot.subject or "")
        for enemy in cast.view.enemies(mover) if mover else ():
            assert mover
            target = cast.standings[enemy.id]
            facing = (target.facing or "").partition("+")[0]
            space = cast.standings[mover.id].space
            touching = range(target.altitude - space * self.step, target.altitude + target.space * self.step + 1)
            for cell in self._astern(target, facing, space) if not enemy.riding else ():
                ways = (each for name, each in self.safe.get(cell, {}).items() if name.split("+")[0] in (facing, "any"))
                if altitudes := frozenset(touching).intersection(chain.from_iterable(ways)):
                    yield Tail(enemy.name, cell, facing, altitudes)
                    break

    def _astern(self, target: Standing, facing: str, space: int) -> list[Cell]:
        """Where a unit of that space touches the target's stern."""
        lattice = lattice_of(self.cast.view.board.grid)
        if facing not in lattice.facings:
            return []
        cell, index = (round(target.point[0]), round(target.point[1])), lattice.facings.index(facing)
        abreast = sorted(range(1 - space, target.space), key=lambda aside: abs(2 * aside + space - target.space))
        shifts = [{1: [-space], -1: [target.space], 0: abreast}[ahead] for ahead in lattice.offsets[index]]
        return [lattice.shifted(cell, *shift) for shift in product(*shifts)]


def _hashable(altitudes: Sequence[int]) -> Sequence[int]:
    return tuple(altitudes) if isinstance(altitudes, list) else altitudes


def profile_of(cast: Cast, reach: ReachLayers | None) -> Profile | None:
    """Seen from the side of the unit that the picture is about."""
    system, token = cast.view.system, cast.tokens.get(cast.shot.subject or "")
    if not cast.shot.side_view or system.altitude_unit is None:
        return None
    axis = int(token is not None and token.facing in (0, 180))
    safe, risky = reach.seen_along(axis) if reach else (frozenset(), frozenset())
    middle = (token.space - 1) / 2 if token else 0
    path = tuple((each.point[axis] + middle, each.altitude) for course in cast.shot.courses for each in course.path)
    tails = frozenset((tail.cell[axis], each) for tail in (reach.tails if reach else ()) for each in tail.altitudes)
    return Profile(axis, system.altitude_step, safe, risky, tails, path)
