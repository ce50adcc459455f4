"""For a piece with too many endings to weigh, such as a fast flier in a flight of them: the navigator aims its move."""

from dataclasses import replace

from rules.answers import Course
from rules.field import Marker, Piece
from rules.opponent.errands import ErrandKind
from rules.opponent.orders import Decision
from rules.opponent.situation import Situation


def make_for(situation: Situation, piece: Piece, marker: Marker, kind: ErrandKind) -> Decision | None:
    """To end there, or leave the map there, or else as near as it gets. It lands on what it must hold, if it can."""
    foresight, here = situation.foresight, situation.foresight.place(piece)
    landing = replace(marker, altitude=0) if kind == "hold" and not marker.altitude else marker
    if not len(places := foresight.at(piece, landing, leaving=kind == "exit")):
        return None
    for each in dict.fromkeys([landing, marker]):
        order = f"to {situation.surveyor.nearest(each, piece)}"
        if kind == "exit" and (course := situation.judged(piece, f"{order}, exit")):
            return Decision(course, f"leaves by {marker.name}")
        if course := situation.judged(piece, order):
            return Decision(course, f"reaches {marker.name}")
    nearest = int(places[foresight.distances(places, here).argmin()])
    if not (course := _pursuit(situation, piece, replace(foresight.moved(piece, nearest), id=""))):
        return None
    before, after = foresight.distances(situation.places([piece, replace(piece, pose=course.end)]), nearest)
    return Decision(course, f"{'makes for' if after < before else 'circles back to'} {marker.name}")


def follow(situation: Situation, piece: Piece, other: Piece) -> Decision | None:
    course, does = _pursuit(situation, piece, other), "escorts" if other.side == piece.side else "goes after"
    return Decision(course, f"{does} {other.name}", (other.id,)) if course else None


def flee(situation: Situation, piece: Piece, catcher: Piece) -> Decision | None:
    course = _pursuit(situation, piece, catcher, flee=True)
    return Decision(course, f"keeps away from {catcher.name}", (catcher.id,)) if course else None


def _pursuit(situation: Situation, piece: Piece, other: Piece, *, flee: bool = False) -> Course | None:
    """None where it goes nowhere."""
    course = situation.system.pursue(situation.field, piece, other, flee=flee)
    return situation.judged(piece, course.order) if course.order and len(course.path) > 1 else None
