"""A standing `chase` or `flee`: where this round's move ends."""

from collections.abc import Callable
from dataclasses import replace

from rules.answers import Body
from rules.board.bodies import bulk_of, gaps
from rules.grid.flight.courses import course_so_far
from rules.grid.flight.track import Track
from rules.grid.orders import seeking
from rules.ground.nearness import wall_between
from rules.search.aiming.crowding import lead_past_allies
from rules.search.aiming.goal import Goal
from rules.search.aiming.leads import Lead, lead_of
from rules.search.aiming.scent import Scent, scent_of
from rules.search.pursuit import Measure, pursue
from rules.search.routes import better_move, gets_there
from rules.search.sweeping.bounds import farthest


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
    near = measure(*_apart(track, other)) <= measure(1, 0, 0)
    return bool(near) and not wall_between(track.ground, track.position, other)


def _apart(track: Track, other: Body) -> tuple[int, int, int]:
    ground = track.ground
    return gaps(ground.lattice, ground.bulk(track.position), bulk_of(other, ground.altitude_step))


def _fled(track: Track, other: Body, measure: Measure) -> Track | None:
    words = pursue(seeking.outset(track, around=other), other, measure, flee=True)
    return None if words is None else seeking.followed(track, words)


def _chased(track: Track, other: Body, measure: Measure) -> Track | None:
    """A lead needs no search for the nearest ending on a long way round, nor where none could be nearer."""
    outset, goal = seeking.outset(track, around=other), Goal(beside=other)
    scent = scent_of(outset, goal)
    planned = lead_of(scent) if scent else None
    lead = None if planned is None or planned.is_crowded else planned
    if lead and (lead.scent.is_long_way_round or lead.is_flat_out) and (words := lead.words()) is not None:
        end = seeking.followed(track, words)
        if lead.scent.is_long_way_round or _could_be_no_nearer(track, end, other, measure):
            return end
    past = planned and _is_far(track, other) and lead_past_allies(planned)
    if past and (words := past.words()) is not None:
        return seeking.followed(track, words)
    if (words := pursue(outset, other, measure, scent=scent)) is None:
        return None
    nearest = seeking.arrived(seeking.followed(track, words), goal)
    if scent is None or is_alongside(nearest, other, measure):
        return nearest
    return _or_sooner(track, nearest, scent, lead)


def _is_far(track: Track, other: Body) -> bool:
    """Whether it is too far off to come alongside in this move, at any height."""
    return max(_apart(track, other)[:2]) > farthest(track.starts()) + 1


def _could_be_no_nearer(start: Track, end: Track, other: Body, measure: Measure) -> bool:
    """Even if it had gone as far as it can along both axes at once."""
    across, (x, y, _) = farthest(start.starts()), _apart(start, other)
    return bool(measure(*_apart(end, other)) <= measure(max(x - across, 0), max(y - across, 0), 0))


def _or_sooner(track: Track, nearest: Track, scent: Scent, lead: Lead | None) -> Track:
    """The nearest ending may leave a long way to turn, or the ship in irons."""
    afterwards = track.track_of(replace(track.piece, pose=course_so_far(nearest).end))
    second = seeking.outset(afterwards, around=scent.goal.beside)
    if lead and (not lead.rounds or lead.passes(second) or gets_there(second, scent.goal, lead.rounds)):
        return nearest
    if not lead or (words := lead.words()) is None:
        words = better_move(scent, second)
    return nearest if words is None else seeking.followed(track, words)
