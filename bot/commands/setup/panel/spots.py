"""Places for someone who knows no cell names: the points of the compass, or the zones."""

from collections.abc import Callable
from math import atan2, degrees

from bot.referee.declaring.declare import digest
from bot.referee.declaring.forms import menu
from bot.referee.messages import Button, Buttons
from rules.battle.view import View
from rules.geometry.cells import cell_name, is_cell, read_cell
from rules.geometry.lattice import lattice_of
from rules.names import capitalised
from rules.refusal import Refusal

TYPED = "typed"  # the spot of one that is asked for on a form
MOST_ROWS = 4

_COMPASS = (("North-west", "North", "North-east"), ("West", "Middle", "East"), ("South-west", "South", "South-east"))
_POINTS = {name: (x, y) for y, row in enumerate(_COMPASS) for x, name in enumerate(row)}
_MARGIN = 10  # parts of the board, so that nobody starts one step from leaving it


def in_zones(view: View) -> bool:
    return "zones" in view.system.map_holds


def spot_buttons(view: View, button: Callable[[str, str], Button]) -> Buttons:
    """`MOST_ROWS` at most. `button` makes one from its label and its spot."""
    if in_zones(view):
        return menu("Pick a zone", [button(zone.name, str(zone.id)) for zone in view.board.zones])
    return tuple(tuple(button(name, name) for name in row) for row in _COMPASS)


def ways_out(view: View, button: Callable[[str, str], Button]) -> Buttons:
    """The edges of the map, but for those that are whole zones."""
    zones = {zone.name for zone in view.board.zones}
    edges = [each for each in view.system.surveyor(view.field).ways_out() if each not in zones]
    return menu("Or an edge of the map", [button(capitalised(each), digest(each)) for each in edges])


def typed_button(view: View, button: Callable[[str, str], Button]) -> Button:
    return button("Type a place" if in_zones(view) else "Type a cell", TYPED)


def place_of(view: View, spot: str) -> str:
    """As `at` would name it."""
    if spot in _POINTS:
        (x, y), board = _POINTS[spot], view.board
        return cell_name((_along(board.width, x), _along(board.height, y)))
    zones = {str(zone.id): zone.name for zone in view.board.zones}
    places = zones | {digest(each): each for each in view.system.surveyor(view.field).ways_out()}
    if spot not in places:
        raise Refusal("stale", "That zone is no longer on the map.")
    return places[spot]


def _along(length: int, third: int) -> int:
    return (length // _MARGIN, length // 2, length - 1 - length // _MARGIN)[third]


def gathering_place(view: View, side: str, *, west: bool) -> str:
    """By the first of the side's units. A new side starts in the west or the east, or in the first or last zone."""
    if ally := next((unit for unit in view.units if unit.side == side and unit.active), None):
        return view.standing(ally).at
    if not in_zones(view):
        return place_of(view, "West" if west else "East")
    if not view.board.zones:
        raise Refusal("incomplete", "There is nowhere on the map to start from yet. Ask the GM.")
    return view.board.zones[0 if west else -1].name


def inward(view: View, at: str) -> str:
    """The facing nearest to the way to the middle of the board. Empty where there is none to choose."""
    if in_zones(view) or not (view.system.has_facing and is_cell(view.board, at)):
        return ""
    (x, y), facings = read_cell(view.board, at), lattice_of(view.board.grid).facings
    bearing = degrees(atan2(view.board.width // 2 - x, y - view.board.height // 2))
    return facings[round(bearing * len(facings) / 360) % len(facings)]
