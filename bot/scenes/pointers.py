"""Who and what is outside the picture, and how far off."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import dist

from bot.scenes.cast import Cast, angle_of
from bot.scenes.choices import spoken
from renders.drawing.labels import series
from renders.drawing.pen import bearing
from renders.scene import Frame, Landmark, Pointer, Token
from rules.battle.units import Unit
from rules.field import Piece, Point

_MOST_MARKERS, _MOST_UNITS = 3, 6  # the inset has the rest


def pointers(cast: Cast, frame: Frame, landmarks: Sequence[Landmark]) -> Iterator[Pointer]:
    """Markers first. Distances are from the first of the cast's `leads` in the picture; with none, places are given."""
    view = cast.view
    lead = next((each for each in cast.leads() if frame.holds(cast.tokens[each.id].point)), None)
    here = cast.tokens[lead.id].point if lead else ((frame.left + frame.right) / 2, (frame.top + frame.bottom) / 2)
    unseen = (each for each in landmarks if each.points and not any(map(frame.holds, each.points)))
    for each in islice(unseen, _MOST_MARKERS):
        marker = next(marker for marker in view.markers if marker.name == each.name)
        place = view.system.surveyor(view.field).nearest(marker, lead.piece if lead else None)
        nearest, far = min(each.points, key=lambda point: dist(point, here)), _how_far(cast, lead, place)
        yield Pointer(each, _angle(far, here, nearest), far or spoken(place))
    for id, token in _worth_pointing_at(cast, frame, here, lead):
        far = _how_far(cast, lead, cast.units[id].piece) if id in cast.units else ""
        yield Pointer(
            token, _angle(far, here, token.point), far or f"{'last seen ' * token.last_seen}{spoken(token.at)}"
        )


def _angle(far: str, here: Point, there: Point) -> int:
    """That of the compass point which ends its words, if one does."""
    told = angle_of(far.rpartition(" ")[2], "square")
    return 45 * round(bearing(here, there) / 45) % 360 if told is None else told


def _worth_pointing_at(cast: Cast, frame: Frame, here: Point, lead: Unit | None) -> list[tuple[str, Token]]:
    """Those that may move, then enemies, then friends, the nearest first. One stands for its whole series."""
    livery = cast.liveries[lead.side] if lead else None
    beyond = [
        (id, token)
        for id, token in (*cast.standing_alone().items(), *cast.marks.items())
        if not (frame.holds(token.point) or token.down)
    ]
    beyond.sort(key=lambda each: (not each[1].active, each[1].livery == livery, dist(each[1].point, here)))
    firsts: dict[object, tuple[str, Token]] = {}
    for id, token in beyond:
        firsts.setdefault((series(token.name)[0], token.livery), (id, token))
    return [*firsts.values()][:_MOST_UNITS]


def _how_far(cast: Cast, lead: Unit | None, other: Piece | str) -> str:
    """As `/range` counts it: "70 ft E". Empty where there is no telling."""
    return cast.view.system.range(cast.view.field, lead.piece, other).brief.partition(", ")[0] if lead else ""
