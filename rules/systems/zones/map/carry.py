"""A unit's state as its pose stores it.

A side is stored by what it is like (its neighbour, the way it faces, where it lies from the centre), and not by name,
index or coordinates. So a unit keeps its place when zones are renamed, split by a new neighbour, reshaped or shifted.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from rules.field import Field, Piece, Point, Pose
from rules.refusal import Refusal
from rules.systems.zones.map import outline
from rules.systems.zones.map.chart import CENTRE, Chart, Region, Side, ZonePosition
from rules.systems.zones.map.footing import InLane, Transit, Whereabouts, lane_from, point_of, position_of
from rules.systems.zones.map.ways import leg_between


@dataclass(frozen=True)
class State:
    """`bound` is a destination not yet reached. The rest is set only while a turn is under way.

    `cut` is what conditions and `speed_mod` took from its speed when `left` was counted.
    """

    footing: Whereabouts
    bound: ZonePosition | None = None
    left: int | None = None
    doubled: bool = False
    cut: int = 0

    def left_with(self, cut: int) -> int | None:
        """What is left now that its speed is cut by so much."""
        return None if self.left is None else max(0, self.left + (self.cut - cut) * (2 if self.doubled else 1))


def pose_of(chart: Chart, state: State) -> Pose:
    """`place` is the part of the carry that a rider shares with its mount."""
    footing = state.footing
    place: dict[str, Any] = {"at": _stored(chart, position_of(footing))}
    if isinstance(footing, Transit):
        place["transit"] = {"to": _stored(chart, footing.leg.end), "made": footing.made}
    if isinstance(footing, InLane):
        entry, named = (
            footing.lane.entry,
            ZonePosition(footing.lane.entry.zone, footing.lane.named, footing.lane.offset),
        )
        progress = {"made": footing.made, "paid": footing.paid}
        place["lane"] = {"from": _stored(chart, entry), "beside": _stored(chart, named), **progress}
    carry: dict[str, Any] = {"place": place}
    if state.bound:
        carry["bound"] = _stored(chart, state.bound)
    if state.left is not None:
        carry["left"] = state.left
        carry |= {"doubled": True} if state.doubled else {}
        carry |= {"cut": state.cut} if state.cut else {}
    return Pose(outline.cell_of(point_of(chart, footing)), carry=carry)


def state_of(chart: Chart, field: Field, piece: Piece) -> State:
    """A rider is wherever its mount is. A unit whose zone has gone takes the nearest place in the one now there."""
    pose = next((other for other in field.pieces if other.id == piece.riding), piece).pose
    place = pose.carry.get("place", {})
    at = _found(chart, place.get("at")) or chart.nearest(pose.cell)
    if at is None:
        raise Refusal("illegal", f"{piece.name} would be left outside every zone.")
    footing = _transit(chart, at, place.get("transit")) or _in_lane(chart, place.get("lane")) or at
    bound = _found(chart, piece.pose.carry.get("bound"))
    return State(footing, None if bound == footing else bound, *turn_so_far(piece))


def positions_of(chart: Chart, poses: Iterable[Pose]) -> list[ZonePosition]:
    """The positions of a marker's spots, but for any whose zone has gone and has nothing in its place."""
    found = (_found(chart, pose.carry.get("place", {}).get("at")) or chart.nearest(pose.cell) for pose in poses)
    return list(dict.fromkeys(at for at in found if at is not None))


def zone_of(pose: Pose) -> int:
    """The id of the zone that it was stored in."""
    return int(pose.carry["place"]["at"]["zone"])


def turn_so_far(piece: Piece) -> tuple[int | None, bool, int]:
    """The moves left of a turn under way, whether it is a double move, and its `cut`."""
    carry = piece.pose.carry
    return carry.get("left"), bool(carry.get("doubled")), carry.get("cut", 0)


def renumbered(pose: Pose, ids: Mapping[int, int]) -> Pose:
    """With new ids for its zones. A neighbour that has none is forgotten."""

    def within(stored: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: ids.get(value) if key in ("zone", "beyond") else within(value) if isinstance(value, Mapping) else value
            for key, value in stored.items()
        }

    return Pose(pose.cell, pose.altitude, pose.facing, within(pose.carry))


def _stored(chart: Chart, position: ZonePosition) -> dict[str, Any]:
    if position.side == CENTRE:
        return {"zone": position.zone}
    region = chart.regions[position.zone]
    side = region.sides[position.side]
    return {
        "zone": position.zone,
        "depth": "edge" if position.depth == region.zone.size else position.depth,
        "beyond": side.beyond.zone if side.beyond else None,
        "faces": round(side.faces, 2),
        "offset": list(_offset(region, side)),
    }


def _offset(region: Region, side: Side) -> Point:
    return round(side.middle[0] - region.centre[0], 3), round(side.middle[1] - region.centre[1], 3)


def _found(chart: Chart, stored: Mapping[str, Any] | None) -> ZonePosition | None:
    if not stored or stored["zone"] not in chart.regions:
        return None
    region = chart.regions[stored["zone"]]
    if "depth" not in stored or chart.steering.plain:
        return ZonePosition(region.zone.id)

    def unlikeness(index: int) -> tuple[bool, float, bool, float]:
        side = region.sides[index]
        same_beyond = (side.beyond.zone if side.beyond else None) == stored["beyond"]
        turned = round(outline.angle_between(side.faces, stored["faces"]))
        moved = math.dist(_offset(region, side), stored["offset"])
        return not (same_beyond and side.beyond), turned, not same_beyond, moved

    depth = region.zone.size if stored["depth"] == "edge" else min(stored["depth"], region.zone.size)
    return ZonePosition(region.zone.id, min(range(len(region.sides)), key=unlikeness), depth)


def _transit(chart: Chart, at: ZonePosition, stored: Mapping[str, Any] | None) -> Transit | None:
    """None too if the map has changed so that the leg is gone, or can no longer be left half done."""
    if not stored or not (to := _found(chart, stored["to"])):
        return None
    leg = leg_between(chart, at, to)
    return Transit(leg, min(stored["made"], leg.cost - 1)) if leg and leg.cost > 1 else None


def _in_lane(chart: Chart, stored: Mapping[str, Any] | None) -> InLane | None:
    if chart.steering.plain:
        return None
    if not stored or not (entry := _found(chart, stored["from"])) or not (beside := _found(chart, stored["beside"])):
        return None
    lane = lane_from(chart.regions[entry.zone], entry.side, beside.side, beside.depth)
    return InLane(lane, min(stored["made"], lane.cost - 1), stored["paid"]) if lane else None
