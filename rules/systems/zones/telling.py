"""Moves and positions in plain words."""

import math
from collections.abc import Sequence
from itertools import groupby

from rules.answers import Standing
from rules.names import listed
from rules.systems.zones.map.carry import State
from rules.systems.zones.map.chart import CENTRE, Chart, ZonePosition
from rules.systems.zones.map.footing import (
    Hop,
    InLane,
    Transit,
    Whereabouts,
    cost_of,
    debt,
    hops_to,
    moves_between,
    point_of,
    position_of,
)

_MOST_PHRASES = 5


def counted(count: int, thing: str = "move") -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"


def _place(chart: Chart, at: ZonePosition) -> str:
    """Such as "the centre of Yard", "Yard > Gate 2" or "the Gate edge of Yard"."""
    zone = chart.regions[at.zone].zone.name
    if chart.steering.plain:
        return zone
    if side := chart.edge_side(at):
        return f"the {side.name} edge of {zone}"
    return f"the centre of {zone}" if at.side == CENTRE else chart.name(at)


def phrases(chart: Chart, start: Whereabouts, hops: Sequence[Hop]) -> list[str]:
    """What the hops do, each phrase to follow a unit's name. A long journey is told by the zones it passes."""
    hops = [hop for hop in hops if hop.kind != "exit"]
    if (jump := next((index for index, hop in enumerate(hops) if hop.kind == "teleport"), None)) is not None:
        end = hops[jump].to
        moves = moves_between(chart, hops[jump - 1].to if jump else start, end)
        leap = f"teleports {f'{counted(moves)} ' if moves else ''}to {_place(chart, position_of(end))}"
        return [*phrases(chart, start, hops[:jump]), leap, *phrases(chart, end, hops[jump + 1 :])]
    told = [_phrase(chart, list(group)) for _, group in groupby(hops, _stretch)]
    if len(told) <= _MOST_PHRASES:
        return told
    zones = [zone for zone, _ in groupby(position_of(at).zone for at in [start, *(hop.to for hop in hops)])]
    passed = listed((chart.regions[zone].zone.name for zone in zones[1:-1]), most=_MOST_PHRASES)
    through = f" through {passed}" if passed else ""
    whole = f"makes {counted(cost_of(list(hops)))}{through} to {_place(chart, position_of(hops[-1].to))}"
    return [whole] if isinstance(hops[-1].to, ZonePosition) else [f"{whole}, where it {told[-1]}"]


def _stretch(hop: Hop) -> tuple[str, int]:
    """Hops are told together while this stays the same."""
    if hop.kind == "cross":
        return hop.kind, hop.to.leg.end.zone if isinstance(hop.to, Transit) else position_of(hop.to).zone
    return hop.kind, 0


def _phrase(chart: Chart, hops: list[Hop]) -> str:
    kind, _, end = hops[-1]
    moves, at = cost_of(hops), position_of(end)
    usual = kind == "cross" and chart.steering.plain
    price = f" ({counted(moves)})" if moves > usual else ""
    if not isinstance(end, ZonePosition) and kind != "back":
        to, made, cost = _progress(chart, end)
        at, price = to if kind != "lane" else at, f" ({made} of {counted(cost)})"
    region, arrived = chart.regions[at.zone], end == at
    side = "" if at.side == CENTRE else region.sides[at.side].name
    told = {
        "in": f"moves {moves} in{'' if side else ' to the centre'}",
        "out": f"moves {moves} out to the {side} edge" if chart.edge_side(at) else f"moves {moves} out toward {side}",
        "wheel": f"wheels {'to' if arrived else 'toward'} the {side} side{price}",
        "cross": f"{'crosses' if arrived else 'works its way'} into {region.zone.name}{price}",
        "back": f"turns back{price}",
        "lane": f"follows the lane to the {side} edge" if arrived else f"skirts the {side} side{price}",
        "leave lane": f"{'leaves' if arrived else 'edges out of'} the lane{price}",
    }
    return told[kind]


def _under_way(chart: Chart, footing: Transit | InLane) -> str:
    _, made, cost = _progress(chart, footing)
    region = chart.regions[position_of(footing).zone]
    if isinstance(footing, Transit) and footing.leg.kind == "cross":
        doing = f"crossing into {chart.regions[footing.leg.end.zone].zone.name}"
    elif isinstance(footing, Transit):
        doing = f"wheeling to {_place(chart, footing.leg.end)}"
    elif footing.paid:
        doing = f"leaving the lane at {_place(chart, position_of(footing))}"
    else:
        beside, lane = region.sides[position_of(footing).side].name, footing.lane
        doing = f"skirting the {beside} side, {lane.offset} off centre, toward {_place(chart, lane.exit)}"
    return f"{doing} ({made} of {counted(cost)})"


def _progress(chart: Chart, footing: Transit | InLane) -> tuple[ZonePosition, int, int]:
    if isinstance(footing, Transit):
        return footing.leg.end, footing.made, footing.leg.cost
    if footing.paid:
        return position_of(footing), footing.paid, max(footing.paid, debt(chart, footing))
    return footing.lane.exit, footing.made, footing.lane.cost


def still_to_go(chart: Chart, state: State, speed: int) -> str:
    """Such as "bound for Gate: 3 moves, 2 more turns"; empty for a unit that is bound nowhere."""
    if not state.bound:
        return ""
    hops = hops_to(chart, state.footing, state.bound)
    if hops is None:
        return f"bound for {chart.name(state.bound)}: no way there now"
    turns = f", {counted(math.ceil(cost_of(hops) / speed), 'more turn')}" if speed and cost_of(hops) else ""
    return f"bound for {chart.name(state.bound)}: {counted(cost_of(hops))}{turns}"


def standing(chart: Chart, state: State, speed: int) -> Standing:

    footing, at = state.footing, position_of(state.footing)
    told = [f"speed {speed}"]
    transit, facts = None, {}
    if not isinstance(footing, ZonePosition):
        to, made, cost = _progress(chart, footing)
        told.append(_under_way(chart, footing))
        ahead = InLane(footing.lane, cost) if isinstance(footing, InLane) and not footing.paid else to
        transit, facts = (point_of(chart, ahead), f"{made}/{cost}"), {"transit": f"{made}/{cost}"}
    elif chart.edge_side(at):
        told.append("on the edge")
    if state.bound:
        told.append(f"bound for {chart.name(state.bound)}")
    edge, point = chart.edge_side(at), point_of(chart, footing)
    badges = (f"in {chart.regions[at.zone].zone.name}",) if edge and edge.beyond else ()  # its counter is on the border
    return Standing(chart.name(at), point, 0, None, state=tuple(told), badges=badges, transit=transit, facts=facts)


def far(chart: Chart, count: int) -> str:
    """A range, or the length of a shove."""
    return counted(count, "zone" if chart.steering.plain else "move")
