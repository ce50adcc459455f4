"""A standing `chase` or `flee`: where this round's move ends."""

from collections.abc import Callable
from dataclasses import replace

from rules.answers import Body
from rules.board.bodies import bulk_of, gaps
from rules.grid.flight.courses import course_so_far
from rules.grid.flight.track import Track
from rules.grid.orders import seeking
from rules.ground.nearness import wall_between
from rules.search.aiming.goal import Goal
from rules.search.aiming.leads import lead_of
from rules.search.aiming.scent import Scent, scent_of
from rules.search.pursuit import Measure, pursue
from rules.search.routes import better_move, gets_there


def pursued(
    track: Track, other: Body, measure: Measure, disengaged: Callable[[Track], Track | None], *, flee: bool
) -> Track | None:
    """None if it has no safe move. It disengages first only where that lets it end somewhere else."""
    move = _fled if flee else _chased
    if not (end := move(track, other, measure)):
        return None
    if (careful := disengaged(track)) and (flee or not is_alongside(end, other, measure)):
        freed = move(careful, other, measure) or careful
        unwarily = seeking.followed(track, freed.words()[len(careful.words()) :])
        if freed.position != end.position and unwarily.risky:
            return freed
    return end


def is_alongside(track: Track, other: Body, measure: Measure) -> bool:
    """Within one step by the system's own range, with no wall between."""
    ground = track.ground
    apart = gaps(ground.lattice, ground.bulk(track.position), bulk_of(other, ground.altitude_step))
    return bool(measure(*apart) <= measure(1, 0, 0)) and not wall_between(ground, track.position, other)


def _fled(track: Track, other: Body, measure: Measure) -> Track | None:
    words = pursue(seeking.outset(track, around=other), other, measure, flee=True)
    return None if words is None else seeking.followed(track, words)


def _chased(track: Track, other: Body, measure: Measure) -> Track | None:
    """On a long way round, range says nothing, so a lead is followed with no search for the nearest ending."""
    outset, goal = seeking.outset(track, around=other), Goal(beside=other)
    scent = scent_of(outset, goal)
    if scent and scent.is_long_way_round and (lead := lead_of(scent)) and (words := lead.words()) is not None:
        return seeking.followed(track, words)
    if (words := pursue(outset, other, measure, scent=scent)) is None:
        return None
    nearest = seeking.arrived(seeking.followed(track, words), goal)
    if scent is None or is_alongside(nearest, other, measure):
        return nearest
    return _or_sooner(track, nearest, scent)


def _or_sooner(track: Track, nearest: Track, scent: Scent) -> Track:
    """The nearest ending may leave a long way to turn, or the ship in irons."""
    afterwards = track.track_of(replace(track.piece, pose=course_so_far(nearest).end))
    second = seeking.outset(afterwards, around=scent.goal.beside)
    lead = None if scent.is_long_way_round else lead_of(scent)
    if lead and (not lead.rounds or lead.passes(second) or gets_there(second, scent.goal, lead.rounds)):
        return nearest
    if not lead or (words := lead.words()) is None:
        words = better_move(scent, second)
    return nearest if words is None else seeking.followed(track, words)
