"""`/route`: the moves that a search found, as one course for each round."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from rules.answers import Course, Route
from rules.conditions import exchanged
from rules.grid.flight.courses import course_so_far
from rules.grid.flight.track import Track
from rules.grid.notation.terms import Term
from rules.grid.orders import seeking
from rules.refusal import Refusal
from rules.search.routes import route


def route_to(track: Track, term: Term, disengaged: Callable[[Track], Track | None]) -> Route:
    if track.over:
        raise Refusal("unreachable", f"{track.piece.name} must end its turn first.")
    if track.stuck:
        raise Refusal("unreachable", f"{track.piece.name} has no route: {track.stuck}.")
    if not track.riding:
        return _safe_route(track, term, disengaged(track))
    with suppress(Refusal):
        end = seeking.go_to(track, term, then="finish")
        return Route((course_so_far(end),) * (end is not track), proven_fastest=True)
    return replace(_route_off(track, term), proven_fastest=False)


def _safe_route(track: Track, term: Term, careful: Track | None) -> Route:
    """It disengages first only where that saves a round, or there is no other way."""
    if not careful:
        return _route(track, term)
    try:
        plain = _route(track, term)
    except Refusal:
        return _route(careful, term)
    with suppress(Refusal):
        if len(plain.courses) > 1:
            return min(plain, _route(careful, term), key=lambda each: len(each.courses))
    return plain


def _route_off(rider: Track, term: Term) -> Route:
    """Over several rounds, a rider gets off on the side nearest its goal, which need not be the best."""
    off = seeking.ways_off(rider, term)[0]
    if not off.over:
        return _route(off, term)
    first = course_so_far(off)
    afoot = replace(rider.piece, pose=first.end, riding=None, carried=False)
    return Route((first, *_route(rider.track_of(afoot), term).courses), proven_fastest=False)


def _route(track: Track, term: Term) -> Route:
    piece = replace(track.piece, riding=None, carried=False)
    goal = seeking.goal_of(track, term)
    rounds, proven = route(seeking.outset(track, around=goal.beside), goal)
    there = seeking.arrived(track, goal)
    if not rounds and (there.contact or (there.facing, there.ground.opened) != (track.facing, track.ground.opened)):
        rounds = ((),)
    courses: list[Course] = []
    for number, words in enumerate(rounds, 1):
        if number >= len(rounds) - 1 and (gone := seeking.leave_by(track, term)):
            return Route((*courses, course_so_far(gone)), proven)
        end = seeking.followed(track, words)
        end = seeking.arrived(end, goal) if number == len(rounds) else end
        courses.append(course_so_far(end))
        piece = replace(piece, conditions=exchanged(piece.conditions, end.pilot.remarks(end.helm).sheds, ()))
        track = track.track_of(replace(piece, pose=courses[-1].end))
        track = replace(track, ground=replace(track.ground, opened=end.ground.opened))
    gone = seeking.leave_by(track, term)
    return Route((*courses, *([course_so_far(gone)] if gone else [])), proven)
