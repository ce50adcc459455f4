"""Sight in zones: all of a unit's own, and so many moves into each neighbour across a side that is not closed.

In plain Fate it runs across as many open borders as `zones_seen` allows.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import shapely

from rules.board.sight.cover import PLAIN_COVER
from rules.board.sight.eyesight import IN_MOVES
from rules.field import Cover, Field, Piece, Point
from rules.instruments import Sighting, ZoneInSight
from rules.systems.zones import telling
from rules.systems.zones.house import ZONES_SEEN
from rules.systems.zones.map import outline, places
from rules.systems.zones.map.carry import state_of
from rules.systems.zones.map.chart import CENTRE, Chart, Region, ZonePosition, bare_chart, zones_with
from rules.systems.zones.map.footing import Whereabouts, moves_between, position_of, ranges_from
from rules.systems.zones.map.ways import cheapest


@dataclass(frozen=True)
class ZoneVision:
    field: Field

    @cached_property
    def _chart(self) -> Chart:
        return bare_chart(self.field)

    @property
    def _borders_seen(self) -> int:
        return int(ZONES_SEEN.value(self.field.house))

    def limit_words(self, viewer: Piece | str) -> str:
        limit = self._limit(viewer)
        if limit and self._chart.steering.plain and limit >= self._borders_seen:
            return ""  # it sees all that there is a line to
        return "" if limit is None else telling.far(self._chart, limit)

    def sees(self, viewer: Piece | str, target: Piece | str) -> bool:
        start, end, limit = self._footing(viewer), self._footing(target), self._limit(viewer)
        if not self._is_clear(start, end):
            return False
        if limit is None or position_of(start).zone == position_of(end).zone:
            return True
        moves = moves_between(self._chart, start, end)
        return moves is not None and moves <= limit

    def seen_by_any(self, viewers: Sequence[Piece], targets: Sequence[Piece]) -> list[Piece]:
        return [target for target in targets if any(self.sees(viewer, target) for viewer in viewers)]

    def has_line(self, one: Piece | str, other: Piece | str) -> bool:
        return position_of(self._footing(other)).zone in self._open_to(self._footing(one))

    def cells_seen(self, viewer: Piece | str, *, skip: int = 0) -> int:
        return 0

    def zones_seen(self, viewer: Piece | str) -> Sequence[ZoneInSight]:
        start, limit = self._footing(viewer), self._limit(viewer)
        near = {} if limit is None else ranges_from(self._chart, start, limit)
        if self._obscured(start):
            return [self._in_sight(self._chart.regions[position_of(start).zone], [position_of(start)])]
        found = []
        for zone in self._open_to(start, zones_with(self.field, "obscuring")):
            region, whole = self._chart.regions[zone], limit is None or zone == position_of(start).zone
            if seen := [at for at in region.positions() if whole or at in near]:
                found.append(self._in_sight(region, seen))
        return found

    def sighting(self, viewer: Piece | str, target: Piece | str) -> Sighting:
        sees, has_line = self.sees(viewer, target), self.has_line(viewer, target)
        cover: Cover = "none" if has_line else "total"
        clear = self._is_clear(self._footing(viewer), self._footing(target))
        return Sighting(sees, clear and not sees, cover, PLAIN_COVER.words[cover])

    def _limit(self, viewer: Piece | str) -> int | None:
        return IN_MOVES.of(viewer, self.field.house)

    def _footing(self, what: Piece | str) -> Whereabouts:
        if isinstance(what, str):
            return places.read_position(self._chart, self.field, what)
        return state_of(self._chart, self.field, what).footing

    def _obscured(self, footing: Whereabouts) -> bool:
        return position_of(footing).zone in zones_with(self.field, "obscuring")

    def _is_clear(self, start: Whereabouts, end: Whereabouts) -> bool:
        """Whether there is a line with nothing obscuring on it."""
        clouded = zones_with(self.field, "obscuring")
        return not self._obscured(start) and position_of(end).zone in self._open_to(start, clouded)

    def _open_to(self, footing: Whereabouts, clouded: Collection[int] = ()) -> list[int]:
        """Its own zone, and then those that it looks into. It looks neither into a `clouded` one nor through it."""
        own = position_of(footing).zone
        if self._chart.steering.plain:
            return [
                at.zone
                for at in cheapest(self._chart, {ZonePosition(own): 0}, within=self._borders_seen, avoid=clouded)
            ]
        sides = self._chart.regions[own].sides
        beyond = (side.beyond.zone for side in sides if side.beyond and not side.closed)
        return list(dict.fromkeys([own, *(zone for zone in beyond if zone not in clouded)]))

    def _in_sight(self, region: Region, seen: list[ZonePosition]) -> ZoneInSight:
        whole = len(seen) == len(list(region.positions()))
        ground: shapely.Geometry = region.shape
        if not whole:
            slices = (shapely.Polygon(corners) for at in seen for corners in _slices(region, at))
            ground = shapely.intersection(
                shapely.union_all([each.buffer(outline.TOLERANCE) for each in slices]), ground
            )
        parts = (part for part in shapely.get_parts(ground) if isinstance(part, shapely.Polygon))
        rings = tuple(
            tuple((x, y) for x, y in ring.coords) for part in parts for ring in (part.exterior, *part.interiors)
        )
        return ZoneInSight(region.zone.id, region.zone.name, whole, tuple(map(self._chart.name, seen)), rings)


def _slices(region: Region, at: ZonePosition) -> Iterator[list[Point]]:
    """The ground that a position stands for: its sector, from half a move in to half a move out."""
    inner, outer = (min(max((at.depth + half) / region.zone.size, 0), 1) for half in (-0.5, 0.5))
    for side in region.sides if at.side == CENTRE else [region.sides[at.side]]:
        corners = (side.start, inner), (side.start, outer), (side.end, outer), (side.end, inner)
        yield [outline.between(region.centre, corner, share) for corner, share in corners]
