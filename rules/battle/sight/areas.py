"""Areas as a viewer knows them: whom one catches, which one is meant, and who may remove it."""

from collections import Counter
from collections.abc import Sequence

from rules.answers import Waypoint
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Area
from rules.instruments import Aimer
from rules.names import fold, pick
from rules.refusal import Refusal

COLOURS = ("orange", "purple", "blue", "green", "pink", "cyan", "yellow", "red", "brown", "grey", "black", "white")
PATTERNS = ("stripes", "dots", "lattice", "bars", "rings", "grid")


def caught(view: View, area: Area) -> list[Unit]:
    """The units in an area, stored or only aimed, down or not. An aura never catches those that it moves with."""
    aimer = view.system.aimer(view.field)
    return [unit for unit in view.units if catches(aimer, area, unit)]


def catches(aimer: Aimer, area: Area, unit: Unit, path: Sequence[Waypoint] = ()) -> bool:
    """Whether the unit is in the area, or was at some point of the path."""
    return not unit.exited and unit.id not in area.party and aimer.catches(area, unit.piece, path)


def known(view: View, area: Area) -> Area | None:
    """As much of a stored area as this viewer knows."""
    return next((each for each in view.board.areas if each.id == area.id), None)


def by_label(view: View) -> dict[str, Area]:
    """By name. Two may share one, if whoever left the second did not know of the first."""
    met: Counter[str] = Counter()
    labelled = {}
    for area in view.board.areas:
        met[fold(area.name)] += 1
        labelled[area.name + f" #{met[fold(area.name)]}" * (met[fold(area.name)] > 1)] = area
    return labelled


def read_area(view: View, text: str) -> Area:
    if not (areas := by_label(view)):
        raise Refusal("not_found", "There is no area on the map. Leave one with /area add.")
    return areas[pick(text, areas, "area")]


def may_remove(view: View, area: Area) -> bool:
    return view.viewer.is_gm or area.by in view.mine
