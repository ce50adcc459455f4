"""All that one unit sees, or all that /range measures, worked out in one go so that a worker can do it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rules.answers import Range
from rules.battle.sight.bearing import Exchange, exchange
from rules.board.sight.seeing import cells_in
from rules.field import Cell, Field, Piece
from rules.instruments import Sighting, ZoneInSight
from rules.system import System


class Sighted(NamedTuple):
    piece: Piece
    range: Range
    sighting: Sighting


@dataclass(frozen=True)
class Look:
    """The `cells` or `zones` that a unit sees, and the other units that it sees, nearest first."""

    cells: tuple[Cell, ...]
    zones: tuple[ZoneInSight, ...]
    units: tuple[Sighted, ...]
    exchange: Exchange


def look_around(system: System, field: Field, viewer: Piece, others: Sequence[Piece]) -> Look:
    """`others` are all that are on the map, which the field's pieces are not: those leave out the fallen."""
    vision = system.vision(field)
    cells = cells_in(vision.cells_seen(viewer), field.board.width)
    seen = (other for other in others if other.id != viewer.id and vision.sees(viewer, other))
    units = (Sighted(other, system.range(field, viewer, other), vision.sighting(viewer, other)) for other in seen)
    nearest_first = sorted(units, key=lambda each: math.inf if each.range.distance is None else each.range.distance)
    zones = tuple(vision.zones_seen(viewer))
    return Look(tuple(cells), zones, tuple(nearest_first), exchange(system, field, viewer, others))


def measured(
    system: System, field: Field, pairs: Sequence[tuple[Piece | str, Piece | str, bool]]
) -> list[tuple[Range, Sighting | None, str]]:
    """Each pair's range; its sighting, if the third value says that this is known; and how far the first one sees."""
    vision = system.vision(field)
    return [
        (system.range(field, one, other), vision.sighting(one, other) if known else None, vision.limit_words(one))
        for one, other, known in pairs
    ]
