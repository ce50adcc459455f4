"""Zones, sides, positions and destinations, as people type them."""

import math
import re
from collections.abc import Iterator

from rules.field import Field, Marker, Piece
from rules.geometry.cells import is_cell, read_cell
from rules.markers import carrier_of, marker_called
from rules.names import fold, listed, pick, quoted
from rules.refusal import Refusal
from rules.systems.zones.map import outline
from rules.systems.zones.map.carry import positions_of, state_of
from rules.systems.zones.map.chart import Chart, Region, ZonePosition
from rules.systems.zones.map.footing import position_of
from rules.systems.zones.map.ways import cheapest

ARROW = re.compile(r" ?(?:-?>|[→›»]) ?")
NOWHERE_WITHIN = "In plain Fate a unit is in a zone, and nowhere within it."
_CENTRE = "(?:the )?(?:centre|center|middle)"
_DEPTH = re.compile(r"(.+?),? (?:depth )?(edge|[0-9]{1,4})")
_WINDS = {"north": "n", "south": "s", "east": "e", "west": "w"}
_LONG_COMPASS = re.compile(r"(?:the )?(?:(north|south)[ -]?)?(east|west)?([ -][a-z])?")


def bare(text: str) -> str:
    """Folded, and without the quotes or full stop that may surround a name."""
    return fold(text).strip("\"' .")


def read_zone(chart: Chart, text: str) -> Region:
    if not chart.regions:
        raise Refusal("not_found", "The map has no zones yet. The GM draws them with /zone grid or /zone add.")
    return pick(text, chart.regions.values(), "zone", lambda region: region.zone.name)


def sides_called(chart: Chart, region: Region, text: str) -> list[int]:
    """The sides with this name of their own; failing that, with it before their letter, beyond them or as a bearing."""
    wanted = bare(text)
    short = wanted
    if compass := _LONG_COMPASS.fullmatch(wanted):
        short = "".join(_WINDS.get(part) or f"-{part[1]}" for part in compass.groups() if part)
    names = [
        (side.name, side.given_name, chart.regions[side.beyond.zone].zone.name if side.beyond else "", side.compass)
        for side in region.sides
    ]
    for tier, spelling in ((0, wanted), (0, short), (1, wanted), (2, wanted), (3, short)):
        if found := [index for index, known in enumerate(names) if known[tier] and bare(known[tier]) == spelling]:
            return found
    return [index for index, side in enumerate(region.sides) if bare(side.bearing) == short]


def read_side(chart: Chart, region: Region, text: str) -> int:
    found = sides_called(chart, region, text)
    if len(found) > 1:
        choices = listed(sorted(region.sides[index].name for index in found), "or")
        raise Refusal("ambiguous", f"{quoted(text)} could be {choices}. Which side of {region.zone.name} do you mean?")
    if found:
        return found[0]
    if bare(text).upper() in outline.COMPASS:  # a bearing is never the start of a name
        choices = listed((side.name for side in region.sides), "or", 12)
        raise Refusal("not_found", f"No side of {region.zone.name} faces {bare(text).upper()}. Choose {choices}.")
    return pick(text, range(len(region.sides)), f"side of {region.zone.name}", lambda index: region.sides[index].name)


def read_side_and_depth(chart: Chart, region: Region, text: str) -> tuple[int, int | None]:
    """A name may itself end in a number, so a last number is a depth unless only the whole text names a side."""
    found = _DEPTH.fullmatch(bare(text))
    if not found or (sides_called(chart, region, text) and not sides_called(chart, region, found[1])):
        return read_side(chart, region, text), None
    side, size = read_side(chart, region, found[1]), region.zone.size
    depth = size if found[2] == "edge" else int(found[2])
    if not 1 <= depth <= size:
        raise Refusal("illegal", f"{region.zone.name} is size {size}, so a depth is from 1 to {size}, not {depth}.")
    return side, depth


def read_position(chart: Chart, field: Field, text: str) -> ZonePosition:
    """`Yard`, `Yard > Gate 2`, `Yard > north edge`, a marker, or a cell, which stands for the position nearest it."""
    if marker := marker_called(field, text):
        carrier = carrier_of(field, marker)
        return _whereabouts(chart, field, carrier) if carrier else positions_of(chart, marker.spots)[0]
    zone, *side = ARROW.split(fold(text), maxsplit=1)
    if side:
        return _position_in(chart, read_zone(chart, zone), side[0])
    named = any(bare(region.zone.name) == bare(text) for region in chart.regions.values())
    if named or not chart.regions or not is_cell(field.board, text):  # B2 is a cell before it is short for B2 Lab
        return ZonePosition(_zone_meant(chart, text).zone.id)
    if nearest := chart.nearest(read_cell(field.board, text)):
        return nearest
    raise Refusal("illegal", f"{bare(text).upper()} is outside every zone.")


def read_position_or_side(chart: Chart, field: Field, text: str) -> ZonePosition:
    """Also `Yard > Gate`, or a name that the GM gave to one side: either stands for the position at that edge."""
    zone, *side = ARROW.split(fold(text), maxsplit=1)
    if side and sides_called(chart, region := read_zone(chart, zone), side[0]):
        edges = [region.edge(read_side(chart, region, side[0]))]
    elif any(bare(each.zone.name) == bare(text) for each in chart.regions.values()):
        edges = []
    else:
        edges = _edges_named(chart, bare(text))
    if len(edges) > 1:
        raise _which_edge(chart, bare(text), edges)
    if not edges:
        return read_position(chart, field, text)
    return ZonePosition(edges[0].zone) if chart.steering.plain else edges[0]


def _zone_meant(chart: Chart, text: str) -> Region:
    """A zone's name, or `the Yard`, `Yard centre` or `the middle of Yard`."""
    try:
        return read_zone(chart, text)
    except Refusal as refusal:
        found = re.fullmatch(rf"{_CENTRE} of (.+)|(.+) {_CENTRE}|the (.+)", bare(text))
        if refusal.code != "not_found" or not found:
            raise
        return read_zone(chart, found[1] or found[2] or found[3])


def _position_in(chart: Chart, region: Region, text: str) -> ZonePosition:
    """In plain Fate a whole position, as a scenario or a queued order may hold, stands for its zone."""
    if re.fullmatch(_CENTRE, bare(text)) and not sides_called(chart, region, text):
        return ZonePosition(region.zone.id)
    if chart.steering.plain:
        if _DEPTH.fullmatch(bare(text)) and not sides_called(chart, region, text):
            return ZonePosition(region.zone.id)
        raise Refusal("ambiguous", f"{NOWHERE_WITHIN} Name one zone, like {region.zone.name}.")
    side, depth = read_side_and_depth(chart, region, text)
    if depth is None and region.zone.size > 1:
        example = chart.name(region.edge(side))
        raise Refusal("ambiguous", f"How far out? Add a depth from 1 to {region.zone.size}, the edge: {example}.")
    return ZonePosition(region.zone.id, side, depth or 1)


def read_goal(chart: Chart, field: Field, mover: Piece, here: ZonePosition, text: str) -> ZonePosition:
    """What may follow `to`: a position, unit, marker, `behind UNIT`, named side, or this zone's `centre` or edge."""
    if marker := marker_called(field, text):
        return _marked(chart, field, here, marker)
    wanted = bare(text)
    others = [other for other in field.pieces if other.id != mover.id]
    if not any(bare(region.zone.name) == wanted for region in chart.regions.values()):
        if named := [other for other in others if bare(other.name) == wanted]:
            return _whereabouts(chart, field, named[0])
        if re.fullmatch(_CENTRE, wanted):
            return ZonePosition(here.zone)
        if wanted.startswith("behind "):
            other = pick(wanted.removeprefix("behind "), others, "unit", lambda other: other.name)
            there = _whereabouts(chart, field, other)
            return there if chart.steering.plain else _behind(chart, here, there)
        if landmark := (_zone_by_side if chart.steering.plain else _landmark)(chart, here, wanted):
            return landmark
        if not ARROW.search(wanted) and (loose := _loose_goal(chart, field, others, here, wanted)):
            return loose
    return read_position(chart, field, text)


def _marked(chart: Chart, field: Field, here: ZonePosition, marker: Marker) -> ZonePosition:
    carrier = carrier_of(field, marker)
    return _whereabouts(chart, field, carrier) if carrier else nearest_spot(chart, marker, here)


def nearest_spot(chart: Chart, marker: Marker, here: ZonePosition) -> ZonePosition:
    spots = positions_of(chart, marker.spots)
    ways = cheapest(chart, {here: 0}) if spots[1:] else {}
    return min(spots, key=lambda at: ways[at].moves if at in ways else math.inf)


def _landmark(chart: Chart, here: ZonePosition, wanted: str) -> ZonePosition | None:
    """The edge that the GM gave this name. Of several, the one in the mover's zone."""
    edges = _edges_named(chart, wanted)
    edges = [edge for edge in edges if edge.zone == here.zone] or edges
    if len(edges) > 1:
        raise _which_edge(chart, wanted, edges)
    return edges[0] if edges else None


def _edges_named(chart: Chart, wanted: str) -> list[ZonePosition]:
    return [
        region.edge(index)
        for region in chart.regions.values()
        for index, side in enumerate(region.sides)
        if side.given_name and bare(side.given_name) in (wanted, wanted.removeprefix("the "))
    ]


def _which_edge(chart: Chart, wanted: str, edges: list[ZonePosition]) -> Refusal:
    places = listed(map(chart.name, edges), "or", 6)
    return Refusal("ambiguous", f"{quoted(wanted)} could be {places}. Which do you mean?")


def _zone_by_side(chart: Chart, here: ZonePosition, wanted: str) -> ZonePosition | None:
    """In plain Fate: the zone beyond a side of this one, or the nearest that has a named side or a map's edge."""
    region, side = chart.regions[here.zone], wanted.removeprefix("the ")
    if own := sides_called(chart, region, wanted) or sides_called(chart, region, side):
        sides = [region.sides[index] for index in own]
        beyond = list(dict.fromkeys(ZonePosition(each.beyond.zone) for each in sides if each.beyond))
        if len(beyond) > 1:
            names = [chart.name(at) for at in beyond]
            message = f"{quoted(wanted)} could be {listed(names, 'or', 6)}. Which do you mean?"
            raise Refusal("ambiguous", message, offers=tuple(f"to {name}" for name in names))
        if not beyond and not sides[0].given_name:
            raise Refusal("illegal", f"No zone lies beyond the {sides[0].name} side of {region.zone.name}.")
        return beyond[0] if beyond else here
    rim = side.removesuffix(" edge") if side.endswith(" edge") else ""
    for at in dict.fromkeys([*cheapest(chart, {here: 0}), *map(ZonePosition, chart.regions)]):
        other = chart.regions[at.zone]
        named = any(each.given_name and bare(each.given_name) in (wanted, side) for each in other.sides)
        if named or (rim and any(not other.sides[index].beyond for index in sides_called(chart, other, rim))):
            return at
    return None


def _loose_goal(
    chart: Chart, field: Field, others: list[Piece], here: ZonePosition, wanted: str
) -> ZonePosition | None:
    """A side of the mover's zone, or the start of a unit's name."""
    region = chart.regions[here.zone]
    found = None if chart.steering.plain else _DEPTH.fullmatch(wanted)
    if found and found[2] == "edge":
        _require_one_edge(chart, here, found[1])
        if sides_called(chart, region, found[1]):
            return _position_in(chart, region, wanted)
    if sides_called(chart, region, found[1] if found else wanted):
        side, depth = read_side_and_depth(chart, region, wanted)
        place = chart.name(ZonePosition(here.zone, side, depth or region.zone.size))
        message = f"{quoted(wanted)} is a side of {region.zone.name}. A place there is written like {place}."
        raise Refusal("ambiguous", message, offers=(f"to {place}",))
    if is_cell(field.board, wanted):
        return None
    goals = [(each.zone.name, ZonePosition(each.zone.id)) for each in chart.regions.values()]
    goals += [(other.name, _whereabouts(chart, field, other)) for other in others]
    begun = (each for each in field.markers if each.lies and fold(each.name).startswith(wanted[:1]))
    goals += [(marker.name, nearest_spot(chart, marker, here)) for marker in begun]
    try:
        return pick(wanted, goals, "zone or unit", lambda goal: goal[0])[1]
    except Refusal as refusal:
        if refusal.code == "not_found" and re.search(f"{_CENTRE}|^the ", wanted):
            return None
        raise


def _require_one_edge(chart: Chart, here: ZonePosition, text: str) -> None:
    """`east edge` may be this zone's or the map's. Where those differ, the player is asked."""
    compass = _LONG_COMPASS.fullmatch(text)
    point = "".join(_WINDS.get(part, "-") for part in compass.groups() if part) if compass else text
    if point.upper() not in outline.COMPASS:
        return
    region = chart.regions[here.zone]
    own = [region.edge(index) for index in sides_called(chart, region, text)]
    rim = (at for at in cheapest(chart, {here: 0}) if (side := chart.edge_side(at)) and not side.beyond)
    outer = [at for at in rim if chart.regions[at.zone].sides[at.side].compass == point.upper()]
    if not outer or (own and all(at in outer for at in own)):
        return
    angle = math.radians(45 * outline.COMPASS.index(point.upper()))

    def how_far_out(at: ZonePosition) -> float:
        x, y = chart.regions[at.zone].sides[at.side].middle
        return round(x * math.sin(angle) - y * math.cos(angle), 3)

    choices = [chart.name(at) for at in dict.fromkeys([max(outer, key=how_far_out), *own])]
    nearer = f", or the edge of {region.zone.name}" if own else ""
    message = f"Do you mean the edge of the map, at {choices[0]}{nearer}?"
    raise Refusal("ambiguous", message, offers=tuple(f"to {choice}" for choice in choices))


def _whereabouts(chart: Chart, field: Field, piece: Piece) -> ZonePosition:
    return position_of(state_of(chart, field, piece).footing)


def _behind(chart: Chart, here: ZonePosition, target: ZonePosition) -> ZonePosition:
    """Units have no facing, so behind one is a move past it: the position beside it that is farthest from here."""
    from_here = cheapest(chart, {here: 0})
    beside = [at for at, way in cheapest(chart, {target: 0}, within=1).items() if way.moves and at in from_here]
    origin = chart.point(here)
    return max(beside, key=lambda at: (from_here[at].moves, math.dist(origin, chart.point(at))), default=target)


def place_names(chart: Chart) -> Iterator[str]:
    """Centres first, then edges, then the positions between."""
    regions = chart.regions.values()
    yield from (region.zone.name for region in regions)
    if chart.steering.plain:
        return
    yield from (chart.name(region.edge(side)) for region in regions for side in range(len(region.sides)))
    for region in regions:
        yield from (chart.name(at) for at in region.positions() if 0 < at.depth < region.zone.size)
