"""Orders as courses: judged, flown, or chosen for the player."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import groupby, pairwise
from typing import Any

from rules import limits
from rules.answers import Course, Flight, Risk, Route, Spot, Stage, Waypoint
from rules.board.areas.effects import acting_on
from rules.field import Cell, Field, Piece, Point, Pose
from rules.markers import marker_called
from rules.names import listed
from rules.refusal import Refusal
from rules.systems.zones import telling
from rules.systems.zones.map.carry import State, pose_of, state_of
from rules.systems.zones.map.chart import ZonePosition, bare_chart, chart_of
from rules.systems.zones.map.footing import cost_of, hops_to, moves_within, point_of, position_of
from rules.systems.zones.map.ways import cheapest
from rules.systems.zones.orders.walk import Walk
from rules.systems.zones.orders.words import walk_of

_REFUGES_WEIGHED = 12


@dataclass(frozen=True)
class _Itinerary:
    still_riding: bool
    words_on_foot: str  # if its mount is not there to be boarded
    passed: tuple[tuple[Pose, Point], ...] = ()
    doubled: bool = False
    unhurried: bool = False
    teleported: bool = False


@dataclass(frozen=True)
class ZoneReach:
    """Whole positions, nearest first. The risky ones lie in or beyond a hazard. None is a cell."""

    endings: tuple[Spot, ...]

    def cells(self, *, risky: bool = False, altitude: int | None = None) -> Mapping[Cell, Mapping[str, Sequence[int]]]:
        return {}

    def spots(self) -> Sequence[Spot]:
        return self.endings

    def count(self, *, risky: bool = False) -> int:
        return sum(spot.risky == risky for spot in self.endings)

    def as_json(self) -> Mapping[str, Any]:
        return {spot.name: spot.moves for spot in self.endings if not spot.risky}


def course_of(walk: Walk, *, finish: bool = True) -> Course:
    """The GM's move spends none of a turn that is under way."""
    own = max(walk.left - walk.leeway, 0)
    left = walk.start.left if walk.forced else None if finish else own
    state = State(walk.footing, walk.bound, left, walk.start.doubled or (walk.doubled and not walk.forced), walk.cut)
    if None not in (left, walk.start.left) and (walk.forced or not (walk.doubled or cost_of(walk.hops))):
        state = replace(state, left=walk.start.left, cut=walk.start.cut)
    return Course(
        walk.piece,
        walk.order,
        _words(walk, state, "boards"),
        tuple(Waypoint(point) for point, _ in groupby(_trail(walk))),
        pose_of(walk.chart, state),
        0 if walk.forced else own,
        risks=() if walk.forced else tuple(_hazards(walk)),
        caution=f"{walk.piece.name} will leave the battle until the GM places it again." if walk.exits else "",
        exits=walk.exits,
        boards=walk.mount.id if walk.mount else None,
        plot=_Itinerary(
            walk.riding,
            _words(walk, state, "fails to board") if walk.mount else "",
            tuple((pose_of(walk.chart, State(hop.to)), point_of(walk.chart, hop.to)) for hop in walk.hops),
            walk.doubled,
            bool(walk.leeway),
            walk.teleported,
        ),
    )


def _hazards(walk: Walk) -> Iterator[Risk]:
    zones = [position_of(footing).zone for footing in (walk.start.footing, *(hop.to for hop in walk.hops))]
    entered = {zone for before, zone in pairwise(zones) if zone != before}
    for area in acting_on(walk.field.board, walk.piece.id, "hazard"):
        if area.zone is not None and area.zone in entered:
            yield Risk(
                f"It enters {area.name}, a hazard, in {walk.chart.regions[area.zone].zone.name}", Fraction(0), ""
            )


def _trail(walk: Walk) -> Iterator[Point]:
    """A wheel past several sides is drawn round them, so that it does not seem to cut through the centre.

    In plain Fate a crossing is drawn by way of its border.
    """
    yield point_of(walk.chart, walk.start.footing)
    before = position_of(walk.start.footing)
    for hop in walk.hops:
        after = position_of(hop.to)
        if hop.kind == "wheel":
            passed = walk.chart.regions[after.zone].sides_between(before.side, after.side)
            yield from (walk.chart.point(after._replace(side=side)) for side in passed)
        if walk.plain and after != before:
            yield walk.chart.ways_out(before.zone)[after.zone].middle
        yield point_of(walk.chart, hop.to)
        before = after


def _words(walk: Walk, state: State, boards: str) -> str:
    told = ["gets off"] if walk.piece.riding and not walk.riding else []
    told += ["takes a double move"] if walk.doubled else []
    told += telling.phrases(walk.chart, walk.start.footing, walk.hops)
    told += [f"{boards} {walk.mount.name}"] if walk.mount else ["leaves the map"] if walk.exits else []
    stays = "rides on" if walk.riding else "stays where it is" if walk.start.left is None else "ends its move"
    ahead = telling.still_to_go(walk.chart, state, walk.speed) if walk.steps else ""
    return (listed(told) or stays) + (f". It is {ahead}" if ahead else "")


def stages(field: Field, course: Course) -> list[Stage]:
    """It can stop at any whole position, unless it teleports on the way."""
    chart, piece, plot = chart_of(field), course.piece, course.plot

    def stop(at: ZonePosition) -> Course:
        walk = walk_of(field, piece, unhurried=plot.unhurried)
        return course_of(walk.take("double, " * plot.doubled + f"to {chart.name(at)}"), finish=False)

    found = [Stage(piece, course.path[0])]
    for pose, point in plot.passed:
        there = replace(piece, pose=pose, riding=None)
        at = state_of(chart, field, there).footing
        stopping = partial(stop, at) if isinstance(at, ZonePosition) and not plot.teleported else None
        found.append(Stage(there, Waypoint(point), stop=stopping))
    return found


def flights(courses: Sequence[Course]) -> list[Flight]:
    """Units never block one another, so only boarding can fail."""
    by_id = {course.piece.id: course for course in courses}
    flown = []
    for course in courses:
        missed = (mount := by_id.get(course.boards or "")) is not None and _misses(course, mount)
        words = course.plot.words_on_foot if missed else course.words
        flight = Flight(course.piece.id, course.order, words, course.path, course.end, course.left)
        riding = course.piece.riding if course.plot.still_riding else None if missed else course.boards
        flown.append(replace(flight, riding=riding, exited=course.exits))
    return flown


def _misses(rider: Course, mount: Course) -> bool:
    """One that boards without moving is aboard at once. Any other needs its mount still there as the round ends."""
    return bool(mount.boards or mount.exits) or (len(rider.path) > 1 and mount.path[-1] != mount.path[0])


def reach(field: Field, piece: Piece, after: str, *, double: bool, risky: bool) -> ZoneReach:
    walk = walk_of(field, piece).take(after)
    if walk.riding and not (piece.carried or walk.held):
        walk.take("leave")
    if double and walk.may_double and not walk.held:
        walk.take("double")
    spent = cost_of(walk.hops)
    stuck = walk.riding or walk.over or walk.held
    moves = {walk.at: 0} if stuck and walk.footing == walk.at else {}
    safe = moves
    if not stuck:
        moves = safe = moves_within(walk.chart, walk.footing, walk.left, walk.chart.hazards)
        if walk.chart.hazards:
            moves = moves_within(walk.chart, walk.footing, walk.left) | safe
    if any(_hazards(walk)):
        safe = {}
    spots = (
        Spot(walk.chart.name(at), walk.chart.point(at), spent + more, at not in safe) for at, more in moves.items()
    )
    return ZoneReach(tuple(sorted((spot for spot in spots if risky or not spot.risky), key=lambda spot: spot.moves)))


def _turn_toward(field: Field, piece: Piece, goal: ZonePosition) -> Course | None:
    """One turn of the cheapest way, if there is a way.

    Queued goals are secret, so the order names only the first whole position that this turn's moves do not pass.
    """
    walk = walk_of(field, piece)
    if walk.riding and walk.take("leave").over:
        return course_of(walk)
    hops = hops_to(walk.chart, walk.footing, goal)
    if hops is None:
        return None
    stop, spent = goal, 0
    for hop, following in pairwise(hops):
        spent += hop.cost
        if isinstance(hop.to, ZonePosition) and spent + following.cost > walk.left:
            stop = hop.to
            break
    return course_of(walk.take(f"to {walk.chart.name(stop)}"))


def route(field: Field, piece: Piece, text: str) -> Route:
    walk = walk_of(field, piece)
    goal = walk.destination(text)
    try:
        walk.head_for(goal)
    except Refusal as refusal:
        raise Refusal("unreachable", refusal.message, offers=refusal.offers) from None
    courses: list[Course] = []
    while state_of(walk.chart, field, piece).footing != goal:
        if len(courses) == limits.ROUTE_ROUNDS or not (course := _turn_toward(field, piece, goal)):
            name = walk.chart.name(goal)
            message = f"{name} is more than {limits.ROUTE_ROUNDS} rounds away, but “to” remembers any destination."
            raise Refusal("unreachable", message, offers=(f"to {name}",))
        if course.risks:
            raise Refusal("unreachable", f"There is no safe way. {course.risks[0].what}.")
        if gone := _way_out(field, piece, text):
            return Route((*courses, gone), proven_fastest=True)
        courses.append(course)
        piece = replace(piece, pose=course.end, riding=None, carried=False)
    courses += filter(None, [_way_out(field, piece, text)])
    return Route(tuple(courses), proven_fastest=True)


def _way_out(field: Field, piece: Piece, goal: str) -> Course | None:
    """This turn's course off the map, where the goal is a marker that the piece is to leave by."""
    if not field.ways_out or piece.riding or not marker_called(field, goal):
        return None
    walk = walk_of(field, piece).take(f"to {goal}")
    return course_of(walk) if walk.exits else None


def pursue(field: Field, piece: Piece, other: Piece, *, flee: bool) -> Course:
    walk = walk_of(field, piece)
    quarry = position_of(state_of(walk.chart, field, other).footing)
    course = None
    if not walk.riding and walk.speed:
        course = _turn_toward(field, piece, _refuge(walk, quarry) if flee else quarry)
    return course if course and course.safe else course_of(walk)


def _refuge(walk: Walk, hunter: ZonePosition) -> ZonePosition:
    """The position in reach that is farthest from the hunter; of equals, the one that leads on farthest."""
    from_hunter = {at: way.moves for at, way in cheapest(bare_chart(walk.field), {hunter: 0}).items()}

    def gap(at: ZonePosition) -> float:
        return from_hunter.get(at, math.inf)

    within = moves_within(walk.chart, walk.footing, walk.left, walk.chart.hazards) or {walk.at: 0}
    widest = max(map(gap, within))
    lookahead = (1 if walk.plain else 2 * walk.region.zone.size) + walk.speed
    farthest = [at for at in within if gap(at) == widest][:_REFUGES_WEIGHED]
    return max(farthest, key=lambda at: max(map(gap, moves_within(walk.chart, at, lookahead))))
