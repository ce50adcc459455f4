"""The markers of a view, as a scene shows them."""

from collections.abc import Iterator
from dataclasses import replace

from renders.drawing.pen import bearing
from renders.scene import Landmark
from rules.answers import ZoneOutline
from rules.battle.view import View
from rules.field import Marker, Piece, Point
from rules.names import fold


def landmarks(view: View) -> Iterator[Landmark]:
    """Those whose places the viewer knows."""
    exits = {id for goal in view.goals if goal.exit for id in goal.markers}
    for marker in view.markers:
        if marker.lies:
            points = _points(view, marker)
            ways = ((point, _way_out(view, point)) for point in points if marker.id in exits)
            out = tuple((point, angle) for point, angle in ways if angle is not None)
            yield Landmark(
                marker.name, f"{marker.name} at {_at(view, marker)}", points, _height(view, marker), marker.carried, out
            )
        elif marker.carrier and not (carrier := view.unit(marker.carrier)).exited:
            yield Landmark(marker.name, f"{marker.name}, carried by {carrier.name}", carried=True, carrier=carrier.name)


def _points(view: View, marker: Marker) -> tuple[Point, ...]:
    spots = (view.system.standing(view.field, Piece("", "", "", {}, spot)).point for spot in marker.spots)
    return (*marker.cells, *spots)


def _at(view: View, marker: Marker) -> str:
    return view.system.surveyor(view.field).place_words(marker)


def _height(view: View, marker: Marker) -> str:
    if not marker.altitude:
        return ""
    return f"{marker.altitude} ft up" if view.system.altitude_unit == "ft" else f"alt {marker.altitude}"


def _way_out(view: View, point: Point) -> int | None:
    """The angle at which a unit leaves the map from there. In plain Fate a zone has no one way out."""
    (x, y), board = point, view.board
    if areas := view.system.areas(view.field):
        centre = min((area.centre for area in areas), key=lambda centre: abs(complex(x - centre[0], y - centre[1])))
        return None if centre == point else 45 * round(bearing(centre, point) / 45)
    edges = {90: x == board.width - 1, 270: x == 0, 0: y == 0, 180: y == board.height - 1}
    return next((angle for angle, there in edges.items() if there), None)


def without_named_sides(view: View, zone: ZoneOutline) -> ZoneOutline:
    """A side that a marker is named after needs no label of its own.

    In a game, nor does one that is nothing to the rules: a newcomer would take its name for a way out.
    """
    names = {fold(marker.name) for marker in view.markers if marker.lies}
    idle = {each for each in zone.borders if fold(each.name) in names or (view.game and not (each.cost or each.closed))}
    return replace(zone, borders=tuple(replace(each, name="") if each in idle else each for each in zone.borders))
