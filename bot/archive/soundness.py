"""Whether an imported battle could have come from play, so that no later command trips over it.

Anyone can edit an export. Every state in its log is checked, since `/map round:` and `/gm rewind` can reach them all.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain, combinations
from math import isfinite, isqrt
from typing import Any

from shapely import Polygon

from bot.archive.file import ART_ID, Logged, damaged
from bot.referee.words import speech
from rules import limits
from rules.battle import clocks, events
from rules.battle.knowledge import Viewer
from rules.battle.parts.hits import Hit
from rules.battle.sight.areas import COLOURS, PATTERNS
from rules.battle.state import Battle
from rules.battle.units import Person, Unit
from rules.battle.view import view_of
from rules.board.fog.cells import unpacked
from rules.dice.notation import read_dice
from rules.field import ARCS, Board, Point
from rules.geometry.cells import on_board
from rules.names import fold, new_name, quoted
from rules.refusal import Refusal
from rules.systems import SYSTEMS
from rules.systems.zones.map.carry import zone_of
from rules.weather import read_wind

_ID_FIELDS = {"person", "people", "speaker", "misses", "pinged", "gm_role", "role_holders"}
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_BIGGEST = 10**9
_LONGEST_TEXT = 20_000
_FIRST_DAY, _LAST_DAY = datetime(2000, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)
_LONGEST_TIME = timedelta(days=36_500)
_FARTHEST = 10 * limits.BOARD_SIDE  # art, walls and trails may overhang a board that was cropped
_HIGHEST = 100_000
_MOST_UNITS = 25 * limits.UNITS  # in format 1, each player could add a battle's worth that was hidden from the others
_MOST_AREAS = 25 * limits.AREAS  # the limit counts only those that a player knows of, and none that has run out
_TALLEST_UNIT = 200  # cubes


class _Unsound(Exception):
    pass


_SETS_OF_ARCS = {arcs for count in range(len(ARCS)) for arcs in combinations(ARCS, count)}


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise _Unsound(otherwise)


@contextmanager
def _reading(where: str) -> Iterator[None]:
    """Only a system knows its own stats and carry. If it cannot work with them, in whatever way, they are unsound."""
    try:
        yield
    except (_Unsound, Refusal) as fault:
        raise damaged(f"in {where}, {str(fault).rstrip('.')}") from None
    except Exception:
        raise damaged(f"{where} holds something that the rules cannot play") from None


class Inspector:
    """Hand it the log in order, and then the battle. It notes the ids of all the `people` that it meets."""

    def __init__(self) -> None:
        self.people: set[int] = set()
        self._battle: Battle | None = None
        self._entries = 0
        self._played: set[object] = set()

    def entry(self, logged: Logged) -> None:
        self._entries += 1
        with _reading(f"log entry {self._entries}"):
            self._values((logged.at, logged.record))
            self._state(events.fold(self._battle, logged.record.events))

    def battle(self, battle: Battle) -> None:
        with _reading("the battle"):
            self._values(battle)
            self._played.clear()
            self._state(battle)
            view_of(battle, Viewer(is_gm=True))
            clocks.next_wake(battle)

    def _values(self, value: Any, is_id: bool = False) -> None:
        """Every number, time and text, however deep, is of a size that play could give."""
        if isinstance(value, str):
            _require(len(value) <= _LONGEST_TEXT and "\0" not in value, f"the text {quoted(value)} cannot be shown")
            self.people |= speech.people_in(value)
        elif isinstance(value, int | float):
            fits = 0 <= value < 2**63 if is_id else abs(value) <= _BIGGEST and isfinite(value)
            _require(fits, f"the number {quoted(str(value))} is out of range")
        elif isinstance(value, tuple | list | dict):
            for each in [*value, *value.values()] if isinstance(value, dict) else value:
                self._values(each, is_id)
        elif isinstance(value, Person):
            _require(0 < value.id < 2**63 and 0 < len(value.name) <= 100, f"{quoted(value.name)} is not a person")
            _require(not _CONTROL.search(value.name), f"the name {quoted(value.name)} has a control character")
            self.people.add(value.id)
        elif isinstance(value, datetime):
            _require(value.tzinfo and _FIRST_DAY < value < _LAST_DAY, f"the time {value} is out of range")
        elif isinstance(value, timedelta):
            _require(timedelta() <= value < _LONGEST_TIME, f"the duration {value} is out of range")
        elif is_dataclass(value):
            for each in fields(value):
                self._values(getattr(value, each.name), each.name in _ID_FIELDS)

    def _state(self, battle: Battle) -> None:
        """An event leaves most of a battle as it was, and that is not checked again."""
        was, self._battle = self._battle, battle
        _require(battle.system in SYSTEMS, f"this bot has no system called {quoted(battle.system)}")
        _require(was is None or was.system == battle.system, "the system changes")
        same_ground = was is not None and was.board == battle.board and was.house == battle.house
        if not same_ground:
            _board(battle, battle.board)
            _areas(battle.board)
            _house(battle)
        _table(battle)
        _roster(battle)
        if not same_ground or was is None or was.markers != battle.markers:
            _markers(battle)
        _goals(battle)
        if was is None or was.fog != battle.fog:
            _fog(battle)
        checked = set(map(id, was.units)) if was and same_ground else ()
        for unit in battle.units:
            if id(unit) not in checked:
                _unit(battle, unit)
                self._play(battle, unit)

    def _play(self, battle: Battle, unit: Unit) -> None:
        """Try each way that a unit can be, once: wherever it stands, its stats and carry work the same."""
        way = json.dumps([unit.stats, unit.pose.carry, unit.pose.facing, battle.house, battle.board.grid])
        if (key := (way, battle.board.zones)) in self._played:
            return
        self._played.add(key)
        _require(len(way) <= _LONGEST_TEXT, f"{unit.name} has too many stats")
        system, field = SYSTEMS[battle.system], battle.field_of(battle.units)
        for name, value in unit.stats.items():
            system.read_stats(f"{name}={value}", unit.stats)
        system.standing(field, unit.piece)
        if unit.active:
            written = system.hold(field, unit.piece).end.carry
            _require(_alike(unit.pose.carry, written), f"what {unit.name} carries from its last move is not valid")
            with suppress(Refusal):
                system.keys(field, unit.piece, "")
                system.effort(field, unit.piece)


def _alike(carry: Mapping[str, Any], written: Mapping[str, Any]) -> bool:
    """Each key has the type that the system itself gives it."""
    return all(type(carry[key]) is type(written[key]) for key in carry.keys() & written.keys())


def _near(points: Iterable[Point], what: str) -> None:
    _require(all(abs(part) <= _FARTHEST for point in points for part in point), f"{what} is far off the board")


def _name(name: str, what: str = "name") -> str:
    """A name is set into lines of text, which a line break in it would undo."""
    _require(not _CONTROL.search(name), f"the {what} {quoted(name)} has a line break or a control character")
    return new_name(name, what)


def _named(names: Iterable[str], what: str) -> None:
    folded = [fold(_name(name, what)) for name in names]
    _require(len(set(folded)) == len(folded), f"a {what} is used twice")


def _board(battle: Battle, board: Board) -> None:
    system = SYSTEMS[battle.system]
    _require(board.grid in system.grids, f"{system.name} has no {board.grid} grid")
    sides_fit = all(1 <= side <= limits.BOARD_SIDE for side in (board.width, board.height))
    _require(sides_fit, f"the board is {board.width} × {board.height}, and a side may be 1 to {limits.BOARD_SIDE}")
    heights = [board.ceiling, board.wall_height or 0, *(patch.height or 0 for patch in board.terrain)]
    _require(all(0 <= height <= _HIGHEST for height in heights), "a height is out of range")
    _require(len(board.terrain) <= limits.TERRAIN_PATCHES, "there is too much terrain")
    walls = (*board.thin_walls, *board.secret_doors)
    _require(all(door.door for door in board.secret_doors), "a secret door has no number")
    _require(len(walls) <= limits.THIN_WALLS, "there are too many walls")
    for patch in board.terrain:
        in_order = patch.first[0] <= patch.last[0] and patch.first[1] <= patch.last[1]
        _require(in_order and on_board(board, patch.first) and on_board(board, patch.last), "terrain is off the board")
    _near((end for wall in walls for end in (wall.start, wall.end)), "a wall")
    _zones(board)
    system.areas(battle.field_of(()))


def _zones(board: Board) -> None:
    _require(len({zone.id for zone in board.zones}) == len(board.zones) <= limits.ZONES, "there are too many zones")
    _named((zone.name for zone in board.zones), "zone's name")
    for zone in board.zones:
        _near(zone.corners, f"the zone {zone.name}")
        drawn = 3 <= len(zone.corners) <= 4 * limits.ZONE_CORNERS and Polygon(zone.corners).is_valid
        _require(drawn, f"the zone {zone.name} has no outline")
        costs_fit = all(0 <= side.cost <= limits.ZONE_MOVES for side in zone.sides)
        _require(costs_fit and 1 <= zone.size <= limits.ZONE_SIZE, f"the zone {zone.name} is out of range in moves")


def _areas(board: Board) -> None:
    _require(len({area.id for area in board.areas}) == len(board.areas) <= _MOST_AREAS, "there are too many areas")
    for area in board.areas:
        name = _name(area.name, "area's name")
        _name(area.shape, "shape")
        _require(area.colour in COLOURS and 0 <= area.pattern < len(PATTERNS), f"{name} cannot be drawn")
        size = 0 <= area.radius <= limits.AREA_SIZE and len(area.by_cell) == len(area.columns)
        tallest = max(2 * limits.AREA_SIZE + _TALLEST_UNIT, isqrt(limits.AREA_CELLS))
        fit = (0 <= each.high - each.low <= tallest and abs(each.low) <= _HIGHEST for each in area.columns)
        _require(size and all(fit), f"the size of {name} is out of range")
        in_a_zone = area.zone in (None, *(zone.id for zone in board.zones))
        _require(in_a_zone and all(on_board(board, each.cell) for each in area.columns), f"{name} is off the board")


def _house(battle: Battle) -> None:
    rules = {rule.name: rule for rule in SYSTEMS[battle.system].house_rules}
    for name, value in battle.house.items():
        _require(name in rules and rules[name].read(value) == value, f"the house rule {quoted(name)} is not valid")


def _table(battle: Battle) -> None:
    _name(battle.name, "battle's name")
    _require(read_wind(battle.wind.source, battle.wind.strength) == battle.wind, "the wind is misspelt")
    _require(1 <= battle.turns.round <= 10**6 and battle.turns.turn >= 0, "the round is out of range")
    _require(battle.status != "paused" or battle.paused_at, "the pause has no time")
    times = filter(lambda time: time is not None, (battle.options.deadline, battle.options.remind))
    _require(all(time and time >= timedelta(minutes=1) for time in times), "a timer is under a minute")
    _require(len({lair.id for lair in battle.lairs}) == len(battle.lairs) <= limits.LAIRS, "a named place is not valid")
    _named((lair.name for lair in battle.lairs), "named place")
    if background := battle.background:
        _require(ART_ID.fullmatch(background.image), "the background is not a picture's id")
        left, top, width, height = background.box or (0, 0, 1, 1)
        _near([(left, top), (width, height)], "the background")
        _require(min(width, height) >= 0.1, "the background has no size")


def _fog(battle: Battle) -> None:
    _require(not battle.board.dark, "the board is only partly known")
    unpacked(battle.fog.shown)
    for memory in battle.fog.memories:
        old = memory.outdated
        for cells in (memory.explored, memory.visible, memory.shown, old.cells):
            unpacked(cells)
        _require(not memory.scout or memory.scout in {unit.id for unit in battle.units}, "a scout is not a unit")
        _board(battle, replace(battle.board, terrain=old.terrain, thin_walls=(*old.gone, *old.new), zones=old.zones))
        _near([waypoint.point for trail in memory.trails.values() for waypoint in trail], "a mark")
    for mark in chain(*(memory.marks for memory in battle.fog.memories), *battle.fog.lost.values()):
        _near([mark.pose.cell], "a mark")
        _name(mark.name)
        SYSTEMS[battle.system].standing(battle.field_of(()), mark)


def _roster(battle: Battle) -> None:
    units = {unit.id: unit for unit in battle.units}
    _require(len(battle.units) <= _MOST_UNITS, f"there are more than {_MOST_UNITS:,} units")
    _require(all(0 < len(request.units) <= limits.UNITS for request in battle.requests), "a request is not valid")
    _require(all(map(_can_be_made, battle.asked_hits)), "a hit that waits for a GM is not valid")
    _require(len(units) == len(battle.units), "two units have the same id")
    _require(len(set(battle.sides)) == len(battle.sides), "a side is listed twice")
    for unit in battle.units:
        _require(unit.side in battle.sides, f"the side of {quoted(unit.name)} is not in the order of turns")
        mount = units.get(unit.riding or "")
        _require(unit.riding is None or (mount and not mount.riding), f"{quoted(unit.name)} rides no mount")
        tied = all(id != unit.id and id in units and unit.id in units[id].grapples for id in unit.grapples)
        _require(tied, f"{quoted(unit.name)} is grappled with a unit that is not grappled with it")


def _markers(battle: Battle) -> None:
    markers, in_zones = battle.markers, "zones" in SYSTEMS[battle.system].map_holds
    _require(len({marker.id for marker in markers}) == len(markers) <= limits.MARKERS, "there are too many markers")
    _named((marker.name for marker in markers), "marker's name")
    for marker in (*markers, *(marker for each in battle.takebacks for marker in each.taken)):
        size = len(marker.cells) <= limits.MARKER_CELLS * (not in_zones)
        size &= len(marker.spots) <= limits.MARKER_PLACES * in_zones and abs(marker.altitude or 0) <= _HIGHEST
        _require(size and not (marker.carrier and (marker.lies or not marker.carried)), f"{marker.name} is not valid")
        _near((spot.cell for spot in marker.spots), marker.name)
        _require(all(0 <= zone_of(spot) <= _BIGGEST for spot in marker.spots), f"{marker.name} is in no zone")
    for marker in (each for each in markers if each.lies):
        _require(all(on_board(battle.board, cell) for cell in marker.cells), f"{marker.name} is off the board")
        SYSTEMS[battle.system].surveyor(battle.field_of(())).nearest(marker)


def _goals(battle: Battle) -> None:
    goals, system, markers = battle.goals, SYSTEMS[battle.system], {marker.id for marker in battle.markers}
    carriers = {None, *(unit.id for unit in battle.units if not unit.down)}
    _require(all(marker.carrier in carriers for marker in battle.markers), "a marker is carried by no unit")
    _require(len({goal.id for goal in goals}) == len(goals) <= limits.GOALS, "there are too many goals")
    for side in (*(battle.victory.sides if battle.victory else ()), *(goal.against or goal.side for goal in goals)):
        _name(side, "side")
    _require(battle.victory is None or battle.victory.sides, "no side has won the win")
    for goal in goals:
        how, side = goal.catching, _name(goal.side, "side")
        numbers = 1 <= goal.rounds <= limits.GOAL_ROUNDS and 0 <= how.range <= limits.ATTACK_RANGE and goal.held >= 0
        counts = all(1 <= each <= limits.UNITS for each in (how.catchers, 1 if goal.count is None else goal.count))
        _require(numbers and counts and len(goal.named) <= _MOST_UNITS, f"a number in a goal of {side} is out of range")
        _require(markers.issuperset(goal.marked), f"a goal of {side} names a marker that is not there")
        plain_dice = not how.roll or ((dice := read_dice(how.roll)).bounds and str(dice) == how.roll)
        _require(plain_dice and how.check in ("", *system.contests), f"the roll in a goal of {side} is not valid")


def _can_be_made(hit: Hit) -> bool:
    shove = hit.shove
    has_way = shove is None or (0 < shove.distance <= limits.SHOVE and bool(shove.to or hit.source))
    return has_way and hit.id.isalnum() and len(hit.id) <= 32 and (hit.amount is None or hit.amount.points >= 0)


def _unit(battle: Battle, unit: Unit) -> None:
    name = _name(unit.name)
    _name(unit.side, "side")
    _require(0 < len(unit.id) <= 32 and ":" not in unit.id, f"the id of {name} is not valid")
    _require(unit.exited or on_board(battle.board, unit.pose.cell), f"{name} is off the board")
    _near([unit.pose.cell, *(step.point for step in unit.trail)], name)
    _require(
        max(map(abs, [unit.pose.altitude, *(step.altitude for step in unit.trail)])) <= _HIGHEST, f"{name} is too high"
    )
    _require(unit.art is None or ART_ID.fullmatch(unit.art), f"the art of {name} is not a picture's id")
    _require(unit.hit_points is None or unit.hit_points.maximum > 0, f"{name} has no maximum of hit points")
    _require(len(unit.aspects) <= limits.ZONE_ASPECTS, f"{name} has too many aspects")
    _named(unit.aspects, "name of an aspect")
    _require(unit.hit_points is None or unit.hit_points.temporary >= 0, f"{name} owes temporary hit points")
    _require(len(unit.conditions) <= 10 * limits.CONDITIONS, f"{name} has too many conditions")
    numbers = (number for each in unit.conditions for number in (each.value, each.out_of) if number is not None)
    _require(all(0 <= each <= limits.CONDITION_NUMBER for each in numbers), f"a condition of {name} has no valid value")
    _require(len(unit.attacks) <= limits.ATTACKS, f"{name} has too many attacks")
    for attack in unit.attacks:
        sound = 0 <= attack.range <= limits.ATTACK_RANGE and attack.arcs in _SETS_OF_ARCS
        _require(sound, f"the range or arcs of {name}'s {_name(attack.name, 'name of an attack')} are not valid")
    trigger = unit.ready.trigger if unit.ready else ""
    _require(len(trigger) <= limits.TRIGGER_LENGTH and not _CONTROL.search(trigger), f"{name}'s trigger is not valid")
    _require(len(unit.notes) <= limits.NOTES_LENGTH, f"the notes of {name} are too long")
