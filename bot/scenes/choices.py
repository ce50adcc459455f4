"""What the picture and the buttons say of a move that a game offers."""

from collections.abc import Iterator

from rules.answers import Course, Standing
from rules.battle.view import View
from rules.names import listed


def spoken(place: str) -> str:
    """`Yard > Gate 2` as "Yard, Gate side". Any other place is as it is typed."""
    zone, _, way = place.partition(" > ")
    return f"{zone}, {way.rpartition(' ')[0] or way} side" if way else place


def outcome(view: View, start: Standing, end: Standing) -> Iterator[str]:
    """Where it ends, with its altitude and speed if they change."""
    yield f"{'stay at' if end.at == start.at and end.transit == start.transit else 'to'} {spoken(end.at)}"
    if end.altitude != start.altitude:
        yield f"altitude {end.altitude}{' ft' * (view.system.altitude_unit == 'ft')}"
    if not view.system.areas(view.field):  # there, a badge only names the zone
        yield from (badge for badge in end.badges if badge not in start.badges)


def dangers(view: View, course: Course) -> Iterator[str]:
    """Nothing, if it is safe."""
    if any(risk.odds for risk in course.risks):
        yield "needs a roll"
    if sum(not risk.odds for risk in course.risks) > len(course.provoked):  # each of those is a certain risk too
        yield "may come to harm"
    if enemies := dict.fromkeys(view.unit(each.enemy).name for each in course.provoked if view.knows(each.enemy)):
        yield f"provokes {listed(enemies, most=2)}"
    yield from course.notes
