"""A chaser that its allies hold up keeps to its group's countdown, and goes over or under them if it must.

The nearest of the endings that they leave would scatter a crowd over many levels, each with a search of its own.
"""

from rules.search.aiming.leads import Lead, lead_of
from rules.search.aiming.scent import Scent
from rules.search.sweeping.bitboards import joined
from rules.search.sweeping.bounds import farthest, top_level, walks


def lead_past_allies(lead: Lead) -> Lead | None:
    """None unless they crowd its way or stand on any of its soonest endings; and if only a look ahead can pass them."""
    scent = lead.scent
    if not (lead.rounds and farthest(scent.outset.starts) and (alone := lead.if_alone())):
        return None
    taken = joined(alone.endings.values()) & ~scent.arena.vacant[0]
    if not (taken or lead.is_crowded):
        return None
    wider = _with_another_level(scent) if lead.rounds > alone.rounds or lead.is_crowded else None
    if wider and (over := lead_of(wider)) and (over.rounds, over.is_crowded) < (lead.rounds, lead.is_crowded):
        lead = over
    return None if lead.is_jammed else lead


def _with_another_level(scent: Scent) -> Scent | None:
    """The one above, or under the ceiling the one below. None for a walker, and if it has several already."""
    outset, box = scent.outset, scent.arena.frame.box
    if len(box.zs) > 1 or all(map(walks, outset.starts)):
        return None
    low = min(box.zs.start, top_level(outset.ground) - 1)
    return Scent(outset, scent.goal, box._replace(zs=range(low, low + 2))) if low >= 0 else None
