"""The areas of a view, and one that is being aimed, as a scene shows them."""

from collections.abc import Iterator, Sequence

from bot.scenes.shot import Shot
from renders.drawing.palette import SIDES
from renders.scene import Marking
from rules.battle.sight.areas import PATTERNS
from rules.battle.view import View
from rules.field import Area, Condition, Point
from rules.names import counted


def markings(view: View, shot: Shot) -> Iterator[Marking]:
    for area, pattern in zip(view.board.areas, _patterns(view.board.areas), strict=True):
        left = Condition(area.name, area.until).rounds_left(view.moment)
        notes = (area.effect, left and counted(left, "round"), _aloft(view, area))
        words = ", ".join(note for note in notes if note)
        yield Marking(area.name, words, SIDES[area.colour], PATTERNS[pattern], *_place(view, area))
    if aimed := shot.area:
        yield Marking(aimed.shape, _aloft(view, aimed), SIDES["purple"], "plain", *_place(view, aimed))


def _patterns(areas: Sequence[Area]) -> Iterator[int]:
    """Each has its own, unless it was left in ignorance of another that has it, and one is spare."""
    spare = (each for each in range(len(PATTERNS)) if all(area.pattern != each for area in areas))
    used: set[int] = set()
    for area in areas:
        yield next(spare, area.pattern) if area.pattern in used else area.pattern
        used.add(area.pattern)


def bounds(marking: Marking) -> list[Point]:
    """Its top left and bottom right, if it is anywhere."""
    points = [*marking.cells, *marking.corners]
    return [(end(x for x, _ in points), end(y for _, y in points)) for end in (min, max) if points]


def _place(view: View, area: Area) -> tuple[frozenset[tuple[int, int]], tuple[Point, ...]]:
    return frozenset(area.cells), next((zone.corners for zone in view.board.zones if zone.id == area.zone), ())


def _aloft(view: View, area: Area) -> str:
    """Its altitudes, unless it reaches down to 0."""
    low, step = min((column.low for column in area.columns), default=0), view.system.altitude_step
    if low <= 0:
        return ""
    ends = dict.fromkeys([low * step, max(column.high for column in area.columns) * step])
    return f"altitude {'–'.join(map(str, ends))}"
