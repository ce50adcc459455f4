"""Sight, cover and flanking among the pieces of a field with cells."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, Protocol

from rules.answers import Body
from rules.board.bodies import gaps, overlap
from rules.board.fog.cells import unpacked
from rules.board.sight.cover import CoverRules, Screen, are_between, board_cover, on_opposite_sides, with_screens
from rules.board.sight.eyesight import Eyesight, cover_option, flanking_option
from rules.board.sight.lines import Obscuring
from rules.board.sight.plane import Figure
from rules.board.sight.seeing import Sight, SightLimit, sight_of
from rules.conditions import Hindrance
from rules.field import Field, Piece
from rules.geometry.lattice import lattice_of
from rules.ground.nearness import wall_between
from rules.ground.passages import Ground, Position
from rules.instruments import Sighting, ZoneInSight


class SightRules(Protocol):
    """What sight asks of a grid system."""

    altitude_step: int
    eyesight: Eyesight
    cover_rules: CoverRules

    def figure(self, field: Field, what: Piece | str) -> Figure: ...
    def hindrance(self, field: Field, piece: Piece) -> Hindrance: ...
    def size(self, field: Field, piece: Piece) -> int: ...
    def obscuring(self, field: Field) -> Obscuring: ...
    def measure(self, x: Any, y: Any, z: Any) -> Any: ...
    def reaches(self, reach: int, x: int, y: int, z: int) -> bool: ...
    def range_words(self, field: Field, distance: int) -> str: ...


class GridVision:
    def __init__(self, system: SightRules, field: Field) -> None:
        self._system, self._field, self._rules = system, field, system.cover_rules
        self._figure, self._size = partial(system.figure, field), partial(system.size, field)

    @cached_property
    def _sight(self) -> Sight:
        return sight_of(self._field.board, self._system.altitude_step, self._system.obscuring(self._field))

    @cached_property
    def _clear_air(self) -> Sight:
        return sight_of(self._field.board, self._system.altitude_step)

    @cached_property
    def _figures(self) -> list[tuple[Piece, Figure]]:
        return [(piece, self._figure(piece)) for piece in self._field.pieces]

    def limit_words(self, viewer: Piece | str) -> str:
        limit = self._limit(viewer)
        return self._system.range_words(self._field, limit.distance) if limit else ""

    def sees(self, viewer: Piece | str, target: Piece | str) -> bool:
        return self._sight.sees(self._figure(viewer), self._figure(target), self._limit(viewer))

    def seen_by_any(self, viewers: Sequence[Piece], targets: Sequence[Piece]) -> list[Piece]:
        if not (viewers and targets):
            return []
        figures = [self._figure(each) for each in targets]
        seen = self._sight.seen_by_any(((self._figure(each), self._limit(each)) for each in viewers), figures)
        return [target for target, figure in zip(targets, figures, strict=True) if figure in seen]

    def has_line(self, one: Piece | str, other: Piece | str) -> bool:
        return self._clear_air.sees(self._figure(one), self._figure(other))

    def cells_seen(self, viewer: Piece | str, *, skip: int = 0) -> int:
        """Cells in the dark of a partly known board are no open ground, and are left out."""
        dark = unpacked(self._field.board.dark) if self._field.board.dark else 0
        return self._sight.cells_seen(self._figure(viewer), self._limit(viewer), skip=skip | dark)

    def zones_seen(self, viewer: Piece | str) -> Sequence[ZoneInSight]:
        return ()

    def sighting(self, viewer: Piece | str, target: Piece | str) -> Sighting:
        one, other = self._figure(viewer), self._figure(target)
        by_centres = cover_option(self._rules).value(self._field.house) == "centres"
        cover = board_cover(self._clear_air, one, other, "centres" if by_centres else "corners")
        between = self._between(one, other)
        largest = max(1 if isinstance(end, str) else self._size(end) for end in (viewer, target))
        screens = (
            Screen(isinstance(viewer, Piece) and piece.side != viewer.side, self._size(piece) - largest)
            for piece in between
        )
        cover = with_screens(cover, screens, self._rules)
        flanking = self._flanking(viewer, target) if isinstance(viewer, Piece) and isinstance(target, Piece) else ()
        sees = self.sees(viewer, target)
        too_far = not sees and self._sight.sees(one, other)
        return Sighting(sees, too_far, cover, self._rules.words[cover], between, flanking)

    def _limit(self, viewer: Piece | str) -> SightLimit | None:
        distance = self._system.eyesight.of(viewer, self._field.house)
        return None if distance is None else SightLimit(distance, self._system.measure)

    def _apart(self, one: Figure, other: Figure) -> tuple[int, int, int]:
        return gaps(lattice_of(self._field.board.grid), one.bulk, other.bulk)

    def _between(self, one: Figure, other: Figure) -> tuple[Piece, ...]:
        """Nearest first. A rider takes up no room, and whatever shares a cube with an end is that end or its mount."""
        crossed = are_between(self._sight.lines.plane, one, other, [figure for _, figure in self._figures])
        found = [
            (piece, figure)
            for (piece, figure), crosses in zip(self._figures, crossed, strict=True)
            if crosses and not (piece.riding or overlap(figure.bulk, one.bulk) or overlap(figure.bulk, other.bulk))
        ]
        return tuple(piece for piece, _ in sorted(found, key=lambda each: sum(self._apart(one, each[1]))))

    def _flanking(self, viewer: Piece, target: Piece) -> tuple[Piece, ...]:
        """The allies that flank with the viewer. Only the field's pieces can act."""
        if flanking_option(self._rules).value(self._field.house) == "off" or viewer.side == target.side:
            return ()
        if all(piece.id != viewer.id for piece in self._field.pieces) or not self._threatens(viewer, target):
            return ()
        plane, one, other = self._sight.lines.plane, self._figure(viewer), self._figure(target)
        return tuple(
            ally
            for ally, figure in self._figures
            if ally.side == viewer.side and ally.id != viewer.id
            if self._threatens(ally, target) and on_opposite_sides(plane, one, figure, other)
        )

    def _threatens(self, piece: Piece, target: Piece) -> bool:
        """In reach and in sight. Nobody reaches through glass."""
        if self._system.hindrance(self._field, piece).helpless:
            return False
        one, other, step = self._figure(piece), self._figure(target), int(self._system.measure(1, 0, 0))
        reach = int(piece.stats.get("reach", step)) if self._rules.flanks_at_reach else step
        apart = self._apart(one, other)
        if not self._system.reaches(reach, *apart) or not self.sees(piece, target):
            return False
        ground = Ground(self._field.board, self._system.altitude_step, one.space)
        return max(apart) > 1 or not wall_between(
            ground, Position(one.cell, piece.pose.altitude), Body(target, other.space)
        )
