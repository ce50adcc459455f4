"""The board as a creature meets it. It wades, drops, climbs, squeezes, passes through others, and provokes them.

`footmasks.py` says the same of a whole box at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from rules.board.bodies import Bulk, gap, gaps
from rules.field import Board, Cell, Piece, ThinWall
from rules.geometry.cells import cell_name, on_board
from rules.ground.company import Company
from rules.ground.masks import Mask
from rules.ground.narrows import narrows
from rules.ground.passages import Blocked, Ground, Passed, Position, in_the_way
from rules.steps import A_CUBE_CLIMBED, FALLING, PROVOKING, ROUGH, SQUEEZED, WET, Footing, Leg, Passage


@dataclass(frozen=True)
class Footway(Ground):
    """`space` is the creature's full one. Gaps are those of the board as it was `surveyed`, whatever a search adds."""

    company: Company = field(default_factory=Company)
    surveyed: Board | None = None
    height_unit: str = "square"

    @cached_property
    def full(self) -> Ground:
        """The terrain alone, at its full size."""
        return self._bare(self.space)

    @cached_property
    def small(self) -> Ground:
        """The same while it squeezes."""
        return self._bare(self.space - 1)

    def _bare(self, space: int) -> Ground:
        bare = Ground(self.board, self.altitude_step, space, self.id, self.side, (), self.opened, self.tried, True)
        return replace(bare, height_unit=self.height_unit)

    @cached_property
    def narrows(self) -> Mask:
        return narrows(self.surveyed or self.board, self.altitude_step, self.space)

    # Standing

    def squeezed(self, position: Position) -> bool:
        return self._narrow(position.cell) and position.altitude == self.small.floor(position.cell)

    def _narrow(self, cell: Cell) -> bool:
        return self.space > 1 and on_board(self.board, cell) and self.narrows.item(cell[1], cell[0])

    def _sized(self, position: Position) -> Ground:
        return self.small if self.squeezed(position) else self.full

    def bulk(self, position: Position) -> Bulk:
        return self._sized(position).bulk(position)

    def floor(self, cell: Cell) -> int:
        floor = self.full.floor(cell)
        return self.small.floor(cell) if floor > self.board.ceiling and self._narrow(cell) else floor

    def footing(self, position: Position) -> Footing:
        return Footing(True, False) if self.squeezed(position) else self.full.footing(position)

    def overlapping(self, position: Position) -> list[Piece]:
        """Leaves out those whose space it may share."""
        return [piece for piece in super().overlapping(position) if piece.id not in self.company.sharing]

    def solid(self, position: Position) -> Blocked | None:
        return self._sized(position).solid(position)

    def unfit(self, position: Position, passage: Passage) -> Blocked | None:
        return (self._sized(position) if passage.walks else self.full).unfit(position, passage)

    def doors_beside(self, position: Position) -> list[ThinWall]:
        return self._sized(position).doors_beside(position)

    # Moving

    def go(self, position: Position, leg: Leg) -> Passed | Blocked:
        """A leg that goes nowhere asks only whether the creature can take to its passage there."""
        if not leg.passage.gait:
            return super().go(position, leg)
        moves = leg.dx or leg.dy or leg.dz
        passed = self._over_terrain(position, leg) if moves else self._on_the_spot(position, leg.passage)
        if isinstance(passed, Blocked):
            return passed
        path, going = [position, *passed.over, passed.position], passed.going
        for there in path[1:] if moves else ():
            for piece in super().overlapping(there):
                if self.company.bars(piece, self.side, leg.passage.gait):
                    return in_the_way(piece)
                going |= ROUGH * (there == passed.position and self.company.slows(piece, self.side))
        return passed._replace(going=going | PROVOKING * bool(self.provoked(path, falls=bool(going & FALLING))))

    def provoked(self, path: Sequence[Position], *, falls: bool = False) -> list[tuple[Piece, Position]]:
        """Each enemy that a leg along the path provokes, and from where. If it `falls`, the fall itself does not."""
        if falls:
            path = [*path[:-1], Position(path[-1].cell, path[-2].altitude)]
        company, found = self.company, []
        for start, end in pairwise(path) if company.threats else ():
            here, there = self.bulk(start), self.bulk(end)
            for threat in company.threats:
                columns = gap(here.cell[0], here.space, threat.bulk.cell[0], threat.bulk.space)  # rules out most
                if not (threat.reaches(columns, 0, 0) and threat.reaches(*gaps(self.lattice, threat.bulk, here))):
                    continue
                stays = company.on_leaving and threat.reaches(*gaps(self.lattice, threat.bulk, there))
                if not stays and threat.sees(here):
                    found.append((threat.piece, start))
        return found

    def _on_the_spot(self, position: Position, passage: Passage) -> Passed | Blocked:
        grounded, wet = self.footing(position)
        if passage.walks and not grounded:
            return Blocked("drop", "a drop", "it must be on the ground for that")
        if passage.way == "swim" and not wet:
            return Blocked("shore", "the shore", "it must be in water or beside it for that")
        if passage.way == "fly" and self.squeezed(position):
            return Blocked("wall", "a wall", "it has no room to fly while it squeezes")
        if passage.way == "fly" and position.altitude < self.floor(position.cell):
            return Blocked("water", "the water", "it must come up to the surface before it flies")
        return Passed(position)

    def _over_terrain(self, position: Position, leg: Leg) -> Passed | Blocked:
        if not leg.passage.walks:
            return self.full.go(position, leg)
        squeezed = self.squeezed(position)
        passed = _NO_ROOM if squeezed else self._at_full_size(position, leg)
        if isinstance(passed, Blocked) and self.space > 1 and not leg.over and leg.passage.gait != "climb":
            passed = self._squeezing(position, leg, passed, squeezed)
        if isinstance(passed, Blocked):
            return passed
        size = self._sized(passed.position)
        wet = passed.position.altitude <= 0 and any(map(self._water, size.cells(passed.position.cell)))
        return passed._replace(going=passed.going | WET * wet | SQUEEZED * (size is not self.full))

    def _at_full_size(self, position: Position, leg: Leg) -> Passed | Blocked:
        passed = self.full.go(position, at_any_height(leg))
        if isinstance(passed, Blocked):
            return passed
        rise, at = passed.position.altitude - position.altitude, cell_name(passed.position.cell)
        if leg.passage.gait == "climb":
            if not rise:
                return Blocked(
                    "no gap", f"level ground at {at}", f"{at} is level with it, so there is nothing to climb"
                )
            return passed._replace(going=passed.going + A_CUBE_CLIMBED * (abs(rise) // self.altitude_step))
        if rise > 0 and leg.passage.clearance is not None:
            return Blocked(
                "wall", f"a wall at {at}", f"the ground at {at} is {self.measure(rise)} higher, which takes a climb"
            )
        return passed._replace(going=passed.going | FALLING * (rise < -self.altitude_step))

    def _squeezing(self, position: Position, leg: Leg, blocked: Blocked, squeezed: bool) -> Passed | Blocked:
        """A level step at the smaller size: into a gap, along it, or out to where the full size fits."""
        passed = self.small.go(position, leg._replace(passage=leg.passage._replace(clearance=0)))
        if isinstance(passed, Blocked):
            return passed if squeezed else blocked
        if self.squeezed(passed.position):
            return passed
        if not squeezed:
            return blocked
        rough = any(map(self._rough, filter(lambda cell: on_board(self.board, cell), self.cells(passed.position.cell))))
        return self.full.solid(passed.position) or passed._replace(going=passed.going | rough)


_NO_ROOM = Blocked("wall", "a wall", "it has no room for that while it squeezes")


def at_any_height(leg: Leg) -> Leg:
    """A walking leg for the bare terrain, which leaves its rise or drop to be judged."""
    return leg._replace(passage=Passage("walk", None, "step"))
