"""What follows from the polygons: each zone's sides, their names, neighbours and runs, and the wheels between them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

import shapely
from shapely import Polygon, STRtree, ops

from rules.field import Cell, Field, Point, SideRule, Zone
from rules.geometry.cells import cell_name
from rules.names import fold
from rules.systems.zones.house import Steering
from rules.systems.zones.map import outline

CENTRE = -1
_HALF_DIAGONAL = 0.71
_FRINGE = 0.6  # cells from the border to a counter that touches it


class ZonePosition(NamedTuple):
    """A whole position: a zone's id, and the index of the side favoured with a depth, unless at the centre."""

    zone: int
    side: int = CENTRE
    depth: int = 0


@dataclass(frozen=True)
class Side:
    """It runs clockwise from `start`. `marked` is said of that corner; `beyond` is the edge across the border."""

    start: Point
    end: Point
    marked: bool
    beyond: ZonePosition | None
    given_name: str
    closed: bool
    cost: int
    name: str = ""
    bearing: str = ""  # its compass point, lettered where several sides face that way

    @property
    def faces(self) -> float:
        return (outline.bearing(self.start, self.end) - 90) % 360

    @property
    def middle(self) -> Point:
        return outline.between(self.start, self.end)

    @property
    def compass(self) -> str:
        return outline.compass_point(self.faces)


@dataclass(frozen=True, eq=False)
class Region:
    """A zone, among its neighbours."""

    zone: Zone
    shape: Polygon
    sides: tuple[Side, ...]
    steering: Steering

    @cached_property
    def centre(self) -> Point:
        return outline.centre_of(self.shape)

    @cached_property
    def runs(self) -> tuple[int, ...]:
        """The number of each side's run. Runs are numbered clockwise."""
        marks = [int(side.marked) for side in self.sides]
        return tuple(passed % max(1, sum(marks)) for passed in accumulate(marks))

    def runs_meet(self, one: int, other: int) -> bool:
        """Whether two sides are in different runs with a corner in common."""
        count = max(self.runs) + 1
        return count > 1 and (self.runs[one] - self.runs[other]) % count in (1, count - 1)

    def sides_between(self, one: int, other: int) -> list[int]:
        """Those passed in going from one side to another, the way round that passes fewer."""
        count = len(self.sides)
        way = 1 if (other - one) % count <= (one - other) % count else -1
        return [(one + way * step) % count for step in range(1, (other - one) * way % count)]

    @cached_property
    def wheels(self) -> tuple[Mapping[int, Fraction], ...]:
        """For each side, the sides that a unit can wheel to, with the ratio."""
        indices = range(len(self.sides))
        return tuple({other: ratio for other in indices if (ratio := self._ratio(one, other))} for one in indices)

    def _ratio(self, one: int, other: int) -> Fraction | None:
        for before, after in ((one, other), (other, one)):
            if (before + 1) % len(self.sides) == after:
                return self.steering.marked_ratio if self.sides[after].marked else self.steering.wheel_ratio
        apart = outline.angle_between(self.sides[one].faces, self.sides[other].faces)
        if self.runs_meet(one, other) and apart < self.steering.opposite_angle:
            return self.steering.marked_ratio
        return None

    @cached_property
    def _fringe(self) -> float:
        return min(_FRINGE, self.shape.exterior.distance(shapely.Point(self.centre)) / 3)

    @cached_property
    def _floor(self) -> shapely.Geometry:
        return self.shape.buffer(-self._fringe / 2)

    def inside(self, point: Point) -> Point:
        """The point, or the nearest one that is clear of the border."""
        if not shapely.contains_xy(self._floor, *point):
            nearest = ops.nearest_points(self._floor, shapely.Point(point))[0]
            point = nearest.x, nearest.y
        return round(point[0], 3), round(point[1], 3)

    def point(self, position: ZonePosition) -> Point:
        """Where a counter sits: in its side's sector, at its share of the way out."""
        if position.side == CENTRE:
            return self.centre
        side = self.sides[position.side]
        angle = math.radians(side.faces)
        fringe = side.middle[0] - self._fringe * math.sin(angle), side.middle[1] + self._fringe * math.cos(angle)
        return self.inside(outline.between(self.centre, fringe, position.depth / self.zone.size))

    def edge(self, side: int) -> ZonePosition:
        return ZonePosition(self.zone.id, side, self.zone.size)

    @cached_property
    def edge_points(self) -> tuple[Point, ...]:
        return tuple(self.point(self.edge(side)) for side in range(len(self.sides)))

    def positions(self) -> Iterator[ZonePosition]:
        yield ZonePosition(self.zone.id)
        for side in range(0 if self.steering.plain else len(self.sides)):
            yield from (ZonePosition(self.zone.id, side, depth) for depth in range(1, self.zone.size + 1))


@dataclass(frozen=True, eq=False)
class Chart:
    """The whole map, by zone id. Areas make some zones `difficult`, and some `hazards`."""

    regions: Mapping[int, Region]
    steering: Steering
    difficult: frozenset[int] = frozenset()
    hazards: frozenset[int] = frozenset()
    priced: bool = True  # whether the GM's costs count

    def crossing(self, side: Side) -> int:
        """The moves that it takes. Going into a difficult zone takes one more."""
        difficult = side.beyond is not None and side.beyond.zone in self.difficult
        return self.steering.plain + side.cost * self.priced + difficult

    def ways_out(self, zone: int) -> dict[int, Side]:
        """The cheapest open side into each neighbour."""
        found: dict[int, Side] = {}
        for side in sorted(self.regions[zone].sides, key=self.crossing):
            if side.beyond and not side.closed:
                found.setdefault(side.beyond.zone, side)
        return found

    def name(self, position: ZonePosition) -> str:
        region = self.regions[position.zone]
        if position.side == CENTRE:
            return region.zone.name
        return f"{region.zone.name} > {region.sides[position.side].name} {position.depth}"

    def point(self, position: ZonePosition) -> Point:
        return self.regions[position.zone].point(position)

    def edge_side(self, position: ZonePosition) -> Side | None:
        """The side whose edge this is, if it is one."""
        region = self.regions[position.zone]
        return region.sides[position.side] if position.depth == region.zone.size else None

    def leads_off(self, position: ZonePosition) -> bool:
        """Whether a unit may leave the map from there."""
        sides = self.regions[position.zone].sides if self.steering.plain else filter(None, [self.edge_side(position)])
        return any(not (side.beyond or side.closed) for side in sides)

    def nearest(self, cell: Cell) -> ZonePosition | None:
        """The position that a cell stands for, if it touches a zone: a centre in it, or else the nearest."""
        spot = shapely.Point(cell)
        touching = [region for region in self.regions.values() if region.shape.distance(spot) < _HALF_DIAGONAL]
        if self.steering.plain:
            touching = [region for region in touching if region.shape.contains(spot)] or touching

        def remoteness(at: ZonePosition) -> tuple[bool, float]:
            return at.side != CENTRE or outline.cell_of(self.point(at)) != cell, math.dist(self.point(at), cell)

        return min((at for region in touching for at in region.positions()), key=remoteness, default=None)

    @cached_property
    def position_count(self) -> int:
        if self.steering.plain:
            return len(self.regions)
        return sum(1 + len(region.sides) * region.zone.size for region in self.regions.values())


def chart_of(field: Field) -> Chart:
    chart = _chart(field.board.zones, Steering.of(field.house))
    difficult, hazards = (zones_with(field, effect) for effect in ("difficult", "hazard"))
    return replace(chart, difficult=difficult, hazards=hazards) if difficult or hazards else chart


def bare_chart(field: Field) -> Chart:
    """The chart that range is counted on. Areas change no range, and in plain Fate neither do costly borders."""
    chart = _chart(field.board.zones, Steering.of(field.house))
    return replace(chart, priced=False) if chart.steering.plain else chart


def zones_with(field: Field, effect: str) -> frozenset[int]:
    return frozenset(area.zone for area in field.board.areas if area.effect == effect and area.zone is not None)


@lru_cache(maxsize=128)
def _chart(zones: tuple[Zone, ...], steering: Steering) -> Chart:
    shapes = [Polygon(zone.corners) for zone in zones]
    tree = STRtree(shapes)
    rings = [
        _ring(zone, [zones[near] for near in tree.query(shape, "dwithin", outline.TOLERANCE)])
        for zone, shape in zip(zones, shapes, strict=True)
    ]
    edges = {
        _key(*ends): (zone, ZonePosition(zone.id, index, zone.size))
        for zone, ring in zip(zones, rings, strict=True)
        for index, ends in enumerate(outline.around(ring))
    }
    names = {zone.id: zone.name for zone in zones}
    regions = {
        zone.id: Region(zone, shape, _named(list(_sides(zone, ring, edges, steering)), names), steering)
        for zone, shape, ring in zip(zones, shapes, rings, strict=True)
    }
    return Chart(regions, steering)


def _ring(zone: Zone, touching: Sequence[Zone]) -> list[Point]:
    """The zone's corners clockwise, with those of its neighbours that lie on its outline."""
    others = {corner for other in touching if other is not zone for corner in other.corners}
    return [
        point for ends in outline.around(outline.clockwise(zone.corners)) for point in outline.split_at(*ends, others)
    ]


def _key(start: Point, end: Point) -> tuple[float, ...]:
    return tuple(round(number, 3) for number in (*start, *end))


def _sides(
    zone: Zone, ring: list[Point], edges: Mapping[tuple[float, ...], tuple[Zone, ZonePosition]], steering: Steering
) -> Iterator[Side]:
    for index, (start, end) in enumerate(outline.around(ring)):
        bend = outline.angle_between(outline.bearing(ring[index - 1], start), outline.bearing(start, end))
        rulings = [marked for corner, marked in zone.marks if outline.same_point(corner, start)]
        neighbour, beyond = edges.get(_key(end, start), (None, None))
        ours, theirs = _rule(zone, start, end), _rule(neighbour, start, end)
        marked = rulings[-1] if rulings else bend >= steering.marked_angle
        cost = max(ours.cost, theirs.cost) if beyond else 0
        yield Side(start, end, marked, beyond, ours.name, ours.closed or theirs.closed, cost)


def _rule(zone: Zone | None, start: Point, end: Point) -> SideRule:
    rules = reversed(zone.sides if zone else ())
    covering = (rule for rule in rules if outline.share_a_stretch((rule.start, rule.end), (start, end)))
    return next(covering, SideRule(start, end))


def _named(sides: list[Side], zone_names: Mapping[int, str]) -> tuple[Side, ...]:
    names = [side.given_name or (zone_names[side.beyond.zone] if side.beyond else side.compass) for side in sides]
    named = zip(sides, _lettered(names), _lettered([side.compass for side in sides]), strict=True)
    return tuple(replace(side, name=name, bearing=bearing) for side, name, bearing in named)


def _lettered(plain: Sequence[str]) -> list[str]:
    """Names that are shared are lettered clockwise, from after the widest gap."""
    names, sharing = list(plain), defaultdict(list)
    for index, name in enumerate(names):
        sharing[fold(name)].append(index)
    for group in (group for group in sharing.values() if len(group) > 1):
        first = max(range(len(group)), key=lambda at: (group[at] - group[at - 1]) % len(names))
        letters = (cell_name((column, 0))[:-1].lower() for column in range(2 * len(names)))
        for index in group[first:] + group[:first]:
            lettered = (f"{names[index]}-{letter}" for letter in letters)
            names[index] = next(name for name in lettered if fold(name) not in sharing)
    return names
