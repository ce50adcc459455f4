"""Where a unit can be between moves: on a whole position, in transit along a leg, or in a lane of side travel."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from rules.field import Point
from rules.systems.zones.map import outline
from rules.systems.zones.map.chart import Chart, Region, ZonePosition
from rules.systems.zones.map.ways import LegKind, Stretch, cheapest, distance, legs_to


@dataclass(frozen=True)
class Transit:
    """Part of the way through a wheel or a costly crossing."""

    leg: Stretch
    made: int


@dataclass(frozen=True)
class Lane:
    """A crossing `offset` off centre, beside the sides of `flank` in order. `named` is the one that was asked for."""

    entry: ZonePosition
    exit: ZonePosition
    flank: tuple[int, ...]
    named: int
    offset: int

    @property
    def cost(self) -> int:
        return 2 * self.entry.depth

    def aspect(self, made: int) -> ZonePosition:
        """Each side of the flank takes an equal share of the crossing, up to and including its last move."""
        return ZonePosition(self.entry.zone, self.flank[math.ceil(made * len(self.flank) / self.cost) - 1], self.offset)


@dataclass(frozen=True)
class InLane:
    """`paid` is what has been spent on leaving the lane here."""

    lane: Lane
    made: int
    paid: int = 0


Whereabouts = ZonePosition | Transit | InLane


class Hop(NamedTuple):
    """One move, or a free step, and the footing after it."""

    kind: LegKind | Literal["back", "lane", "leave lane", "exit", "teleport"]
    cost: int
    to: Whereabouts


def position_of(footing: Whereabouts) -> ZonePosition:
    """The position that a unit counts as being on."""
    if isinstance(footing, Transit):
        return footing.leg.start
    return footing.lane.aspect(footing.made) if isinstance(footing, InLane) else footing


def point_of(chart: Chart, footing: Whereabouts) -> Point:
    """Where the counter is drawn. In a lane it advances in a line between the two edges, pushed toward the flank."""
    if not isinstance(footing, InLane):
        return chart.point(position_of(footing))
    lane, region = footing.lane, chart.regions[footing.lane.entry.zone]
    x, y = outline.between(region.point(lane.entry), region.point(lane.exit), footing.made / lane.cost)
    beside = [region.point(ZonePosition(region.zone.id, side, lane.offset)) for side in lane.flank]
    east, south = (sum(point[axis] for point in beside) / len(beside) - region.centre[axis] for axis in (0, 1))
    return region.inside((x + east, y + south))


def cost_of(hops: list[Hop]) -> int:
    return sum(hop.cost for hop in hops)


def hops_along(leg: Stretch, made: int = 0) -> list[Hop]:
    partway = [Hop(leg.kind, 1, Transit(leg, done)) for done in range(made + 1, leg.cost)]
    return [*partway, Hop(leg.kind, min(1, leg.cost), leg.end)]


def hops_down(lane: Lane, made: int = 0) -> list[Hop]:
    partway = [Hop("lane", 1, InLane(lane, done)) for done in range(made + 1, lane.cost)]
    return [*partway, Hop("lane", 1, lane.exit)]


def hops_onward(footing: Whereabouts) -> list[Hop]:
    """The rest of whatever is under way."""
    if isinstance(footing, Transit):
        return hops_along(footing.leg, footing.made)
    return hops_down(footing.lane, footing.made) if isinstance(footing, InLane) else []


def hops_off(chart: Chart, footing: Whereabouts) -> list[Hop]:
    """Giving up whatever is under way, to stand on `position_of(footing)`."""
    if isinstance(footing, Transit):
        partway = [Hop("back", 1, Transit(footing.leg, made)) for made in range(footing.made - 1, 0, -1)]
        return [*partway, Hop("back", 1, footing.leg.start)]
    if isinstance(footing, InLane):
        owed = debt(chart, footing)
        partway = [Hop("leave lane", 1, replace(footing, paid=paid)) for paid in range(footing.paid + 1, owed)]
        return [*partway, Hop("leave lane", int(owed > footing.paid), position_of(footing))]
    return []


def debt(chart: Chart, footing: InLane) -> int:
    """What the ordinary way from the lane's entry to here would have cost, beyond the moves made in the lane."""
    ordinary = distance(chart, footing.lane.entry, position_of(footing)) if chart.steering.lane_debt else 0
    return max(0, (ordinary or 0) - footing.made)


def first_positions(chart: Chart, footing: Whereabouts) -> dict[ZonePosition, list[Hop]]:
    """The whole positions that a unit can first stand on, with the cheapest hops to each."""
    found: dict[ZonePosition, list[Hop]] = {}
    for hops in _ways_off(chart, footing):
        at = position_of(hops[-1].to if hops else footing)
        if at not in found or cost_of(hops) < cost_of(found[at]):
            found[at] = hops
    return found


def _ways_off(chart: Chart, footing: Whereabouts) -> Iterator[list[Hop]]:
    yield hops_off(chart, footing)
    onward = hops_onward(footing)
    yield onward
    if isinstance(footing, InLane):
        yield from (onward[: index + 1] + hops_off(chart, hop.to) for index, hop in enumerate(onward[:-1]))


def moves_within(
    chart: Chart, footing: Whereabouts, budget: float, avoid: Collection[int] = ()
) -> dict[ZonePosition, int]:
    """The whole positions within a budget, nearest first, and the moves to each."""
    starts = {at: cost_of(hops) for at, hops in first_positions(chart, footing).items()}
    starts = {at: moves for at, moves in starts.items() if at.zone == position_of(footing).zone or at.zone not in avoid}
    return {at: way.moves for at, way in cheapest(chart, starts, within=budget, avoid=avoid).items()}


def hops_to(chart: Chart, footing: Whereabouts, goal: ZonePosition) -> list[Hop] | None:
    """The cheapest way there, with the fewest wheels, and round hazards if it can be; None if there is no way."""
    first = first_positions(chart, footing)
    starts = {at: cost_of(hops) for at, hops in first.items()}
    for avoid in dict.fromkeys([chart.hazards, chart.hazards - {goal.zone}, frozenset()]):
        if goal in (ways := cheapest(chart, starts, goal=goal, avoid=avoid)):
            break
    if goal not in ways:
        return None
    legs = legs_to(ways, goal)
    return first[legs[0].start if legs else goal] + [hop for leg in legs for hop in hops_along(leg)]


def moves_between(chart: Chart, one: Whereabouts, other: Whereabouts) -> int | None:
    """The range, or None if there is no way. From a lane it is counted from the aspect, or by way of either end."""
    if (apart := gap_in_lane(one, other)) is not None:
        return apart
    ends = _anchors(other)
    ways = (cheapest(chart, _anchors(one), goal=end).get(end) for end in ends)
    return min((way.moves + more for way, more in zip(ways, ends.values(), strict=True) if way), default=None)


def within_range(chart: Chart, one: Whereabouts, other: Whereabouts, most: int) -> bool:
    """As `moves_between` would say, but it looks no farther than it must."""
    if (apart := gap_in_lane(one, other)) is not None:
        return apart <= most
    near = ranges_from(chart, one, most)
    return any(at in near and near[at] + more <= most for at, more in _anchors(other).items())


def ranges_from(chart: Chart, footing: Whereabouts, most: int) -> dict[ZonePosition, int]:
    """The range to each whole position that is no farther than `most`."""
    return {at: way.moves for at, way in cheapest(chart, _anchors(footing), within=most).items()}


def gap_in_lane(one: Whereabouts, other: Whereabouts) -> int | None:
    """How far apart two units in one lane are, whichever way each is going. None unless they share a lane."""
    if not isinstance(one, InLane) or not isinstance(other, InLane) or one.lane.offset != other.lane.offset:
        return None
    ours, theirs = one.lane, other.lane
    if (ours.entry, ours.exit, ours.flank) == (theirs.entry, theirs.exit, theirs.flank):
        return abs(one.made - other.made)
    if (ours.entry, ours.exit, ours.flank) == (theirs.exit, theirs.entry, theirs.flank[::-1]):
        return abs(ours.cost - one.made - other.made)
    return None


def _anchors(footing: Whereabouts) -> dict[ZonePosition, int]:
    """The whole positions that range is counted from, and the moves to each."""
    if not isinstance(footing, InLane):
        return {position_of(footing): 0}
    lane, made = footing.lane, footing.made
    return {lane.entry: made, lane.exit: lane.cost - made, position_of(footing): 0}


def lane_from(region: Region, entry: int, named: int, offset: int) -> Lane | None:
    """The lane from an edge beside the run of the `named` side; None unless that run meets the entry's."""
    if not region.runs_meet(entry, named):
        return None
    count = len(region.sides)
    flank = [side % count for side in range(entry, entry + count) if region.runs[side % count] == region.runs[named]]

    def gap(side: int, point: Point) -> float:
        return round(math.dist(region.sides[side].middle, point), 4)

    # With only two runs the flank meets the entry's run at both ends, and the lane starts at the nearer.
    starts_clockwise = region.runs[flank[0] - 1] == region.runs[entry]
    near, far = region.sides[flank[0]].start, region.sides[flank[-1]].end
    if not starts_clockwise or (max(region.runs) == 1 and gap(entry, far) < gap(entry, near)):
        flank, far = flank[::-1], near

    def unlikeness(side: int) -> tuple[float, bool, float]:
        return (
            -outline.angle_between(region.sides[entry].faces, region.sides[side].faces),
            side in flank,
            gap(side, far),
        )

    opposite = min((side for side in range(count) if side != entry), key=unlikeness)
    return Lane(region.edge(entry), region.edge(opposite), tuple(flank), named, offset)
