"""For a piece with too many endings to weigh, such as a fast flier in a flight of them: the navigator aims its move."""

from dataclasses import replace

from rules.answers import Course
from rules.field import Marker, Piece
from rules.opponent.orders import Decision
from rules.opponent.situation import Situation


def make_for(situation: Situation, piece: Piece, marker: Marker, *, leaving: bool = False) -> Decision | None:
    """To end there, or leave the map there, or else as near as it gets."""
    foresight = situation.foresight
    if not len(places := foresight.at(piece, marker, leaving=leaving)):
        return None
    order = f"to {situation.surveyor.nearest(marker, piece)}"
    if leaving and (course := situation.judged(piece, f"{order}, exit")):
        return Decision(course, f"leaves by {marker.name}")
    if course := situation.judged(piece, order):
        return Decision(course, f"reaches {marker.name}")
    nearest = int(places[foresight.distances(places, foresight.place(piece)).argmin()])
    course = _pursuit(situation, piece, replace(foresight.moved(piece, nearest), id=""))
    return Decision(course, f"makes for {marker.name}") if course else None


def follow(situation: Situation, piece: Piece, other: Piece) -> Decision | None:
    course = _pursuit(situation, piece, other)
    return Decision(course, f"goes after {other.name}", (other.id,)) if course else None


def flee(situation: Situation, piece: Piece, catcher: Piece) -> Decision | None:
    course = _pursuit(situation, piece, catcher, flee=True)
    return Decision(course, f"keeps away from {catcher.name}", (catcher.id,)) if course else None


def _pursuit(situation: Situation, piece: Piece, other: Piece, *, flee: bool = False) -> Course | None:
    """None where it goes nowhere."""
    course = situation.system.pursue(situation.field, piece, other, flee=flee)
    return situation.judged(piece, course.order) if course.order and len(course.path) > 1 else None
