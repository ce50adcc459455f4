"""Under fog, what each side sees after a change, and on the way there. It is recorded, so views need no geometry."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import groupby
from operator import or_

from rules.answers import Course, Flight, Stage, Waypoint
from rules.battle import turns
from rules.battle.events import Event, FogSet, TurnsSet, UnitsSet, fold
from rules.battle.knowledge import Knowledge, Secret, players_sides, seen_by
from rules.battle.parts.fog import Mark, Memory, Outdated, outdated_by, pooled
from rules.battle.sight.tracking import lost_from_sight
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.doors import at_stage
from rules.board.fog.cells import packed, unpacked
from rules.board.fog.terrain import walls_round
from rules.field import Field, Piece
from rules.instruments import Vision
from rules.system import Effort, System
from rules.systems import SYSTEMS

# The work of a look, counted in cells.
_A_LOOK, _A_WALL, _A_UNIT = 2_000, 5, 50
_LIGHT = 80_000
_STEPS = 8  # of a move, each of which is a look


@dataclass(frozen=True)
class Journey:
    """A move as it went: where the unit was at each step, from its start to its end, and whom it ran into."""

    unit: str
    stages: tuple[Stage, ...]
    met: tuple[str, ...] = ()


@dataclass(frozen=True)
class Glimpse:
    """The last stretch seen of a move. It `appears` if the move began unseen, and `vanishes` if it ends so."""

    first: Piece
    last: Piece
    appears: bool
    vanishes: bool


@dataclass(frozen=True)
class Witnesses:
    """Who saw the `whole` of a move, and who only each of some `parts`. None stands for everyone."""

    whole: Secret | None = None
    parts: tuple[tuple[Glimpse, Secret | None], ...] = ()


def journey_of(battle: Battle, course: Course, flight: Flight) -> Journey:
    """`battle` is from before the move. Its stages suppose that every roll succeeds, so they are held to the flight."""
    start, *planned = SYSTEMS[battle.system].stages(battle.field_of(battle.units), course)
    path = [(each.point, each.altitude) for each in flight.path]
    made, at = [replace(start, stop=None)], 0  # a journey may go to a worker, and a function cannot
    for stage in planned:
        if (place := (stage.waypoint.point, stage.waypoint.altitude)) not in path[at:]:
            break
        made, at = [*made, replace(stage, stop=None)], path.index(place, at)
    there = replace(course.piece, pose=flight.end, riding=flight.riding)
    end = Stage(there, flight.path[-1], flight.opened, flight.closed)
    return Journey(flight.piece, (*made, end), flight.met)


def may_stop_on_sight(battle: Battle, unit: Unit) -> bool:
    stops = battle.options.fog == "sight" and battle.options.stop_on_sight
    return stops and _has_eyes(battle, unit) and bool(_strangers(battle, unit))


def _strangers(battle: Battle, unit: Unit) -> list[Piece]:
    met = battle.fog.of(unit.side).met | battle.fog.of(unit.side, unit.id).met
    return [each.piece for each in _others(battle, unit.side) if each.active and each.id not in met]


def stopped_on_sight(battle: Battle, course: Course) -> Course | None:
    """The course up to the first free place from which it has shown an enemy never seen before, if it does."""
    system, strangers = SYSTEMS[battle.system], _strangers(battle, battle.unit(course.piece.id))
    field, shown = battle.field_of(battle.units), False
    for stage in system.stages(field, course)[1:]:
        there = at_stage(field, stage)
        shown = shown or bool(system.vision(there).seen_by_any([stage.piece], strangers))
        if shown and stage.stop:
            return stage.stop()
    return None


def _has_eyes(battle: Battle, unit: Unit) -> bool:
    """Whether what it sees is recorded. A GM needs no record, and sees all."""
    return not battle.gm_keeps(unit) or unit.side in players_sides(battle)


def _others(battle: Battle, side: str) -> list[Unit]:
    return [unit for unit in battle.units if unit.side != side and not unit.hidden]


def _visible(looks: Iterable[tuple[Vision, Piece]], skip: int = 0) -> int:
    """What any of the pieces sees. Each tries only the cells that are neither in `skip` nor seen already."""
    seen = 0
    for vision, piece in looks:
        seen |= vision.cells_seen(piece, skip=skip | seen) | sum(1 << zone.id for zone in vision.zones_seen(piece))
    return seen


def _covered(system: System, field: Field, piece: Piece) -> int:
    """The cells that it stands on, or its zone."""
    if (body := system.body(field, piece)) is None:
        return sum(1 << zone.id for zone in system.vision(field).zones_seen(piece)[:1])
    (x, y), row = piece.pose.cell, (1 << body.space) - 1
    return sum(row << (y + down) * field.board.width + x for down in range(body.space))


def stands_in_sight(view: View, unit: Unit) -> bool:
    """Whether the viewer sees all of the place where the unit would be."""
    return view.fog is None or not _covered(view.system, view.field, unit.piece) & ~unpacked(view.fog.visible)


def has_seen_more(before: Battle, now: Battle, unit: Unit, *, enemies_only: bool = False) -> bool:
    """Whether the unit's side has met a unit, or explored a place, between the two."""
    old, new = (each.fog.of(unit.side, unit.id * unit.hidden) for each in (before, now))
    return now.options.fog == "sight" and bool(new.met - old.met or (new.explored != old.explored and not enemies_only))


def is_unchanged(before: Battle, now: Battle) -> bool:
    """Whether there is no need to `look`, unless something has made a journey."""
    return _scene(before) == _scene(now)


def effort_to_look(battle: Battle) -> Effort:
    """It is light if it takes a few hundredths of a second, even where nothing has been kept from an earlier look."""
    if battle.options.fog != "sight" or battle.status == "setup":
        return "light"
    board, sides = battle.board, {*players_sides(battle), *(each.side for each in battle.fog.memories)}
    eyes = sum(unit.side in sides or not battle.gm_keeps(unit) for unit in battle.units)
    each = board.width * board.height + _A_LOOK + _A_WALL * len(board.thin_walls) + _A_UNIT * len(battle.units)
    return "light" if (eyes + _STEPS) * each <= _LIGHT else "heavy"


def look(before: Battle, now: Battle, journeys: Sequence[Journey] = ()) -> tuple[list[Event], dict[str, Witnesses]]:
    """The events that bring the fog up to date after a change, and who saw each journey."""
    if now.options.fog == "off":
        return _woken(now, ()), {}
    if before.fog != now.fog:  # by a GM's hand, so that what is remembered may be of another board
        before = replace(before, board=now.board, units=now.units)
    lookouts = [_Lookout(before, now, memory, journeys) for memory in _memories(before, now)]
    memories = tuple(lookout.memory() for lookout in lookouts)
    woken = _woken(now, memories)
    lost = lost_from_sight(before, fold(now, woken), {journey.unit: journey.stages for journey in journeys})
    fog = replace(now.fog, memories=memories, lost=lost)
    witnesses = {journey.unit: _witnesses(now, journey, lookouts) for journey in journeys}
    return [*[FogSet(fog)] * (fog != now.fog), *woken], witnesses


def _scene(battle: Battle) -> object:
    """All that sight and sleep depend on."""
    units = [
        (each.id, each.pose, each.stats, each.side, each.hidden, each.active, each.lulled, battle.gm_keeps(each))
        for each in battle.units
    ]
    return battle.board, battle.house, battle.options.fog, battle.status == "setup", battle.fog, units


def _memories(before: Battle, now: Battle) -> Iterator[Memory]:
    """One for each side that has or had a player, and each scout. A scout that is revealed tells its side all."""
    scouts = {unit.id: unit.side for unit in now.units if unit.hidden and _has_eyes(now, unit)}
    known = dict.fromkeys([*(each.side for each in now.fog.memories if not each.scout), *players_sides(now)])
    # What a table knew before the fog came down counts as seen.
    public = before.options.fog == "off" and before.status != "setup"
    for side in known:
        memory = now.fog.of(side)
        told = [each for each in now.fog.memories if each.side == side and each.scout and each.scout not in scouts]
        whole = pooled([memory, *told])
        memory = replace(memory, explored=whole.explored, outdated=whole.outdated)
        yield replace(memory, in_sight=tuple(unit.id for unit in now.units), marks=()) if public else memory
    yield from (now.fog.of(side, id) for id, side in scouts.items())


def _woken(battle: Battle, memories: Iterable[Memory]) -> list[Event]:
    """A GM's unit sleeps until players have seen it. One that wakes in mid-round takes its place in the order."""
    sides = players_sides(battle) if battle.options.fog != "off" else None
    met = {id for each in memories if not each.scout and each.side in (sides or ()) for id in each.met}
    changed = []
    for unit in battle.units:
        may_sleep = sides is not None and unit.side not in sides and not unit.hidden
        lulled = may_sleep and unit.lulled and unit.id in met
        if (asleep := lulled or (may_sleep and unit.id not in met)) != unit.asleep or lulled != unit.lulled:
            changed.append(replace(unit, asleep=asleep, lulled=lulled, sealed=None))
    if not changed:
        return []
    after = fold(battle, [UnitsSet(tuple(changed))])
    ranked = [each for each in changed if battle.turn_mode == "sides" or each.id in battle.turns.initiative]
    return [UnitsSet(tuple(changed)), TurnsSet(turns.arrive(after, [each for each in ranked if each.takes_turns]))]


def _witnesses(battle: Battle, journey: Journey, lookouts: Sequence["_Lookout"]) -> Witnesses:
    unit = battle.unit(journey.unit)
    seen = [(lookout.was, lookout.glimpse(journey)) for lookout in lookouts if lookout.was.side != unit.side]
    whole = [memory for memory, glimpse in seen if glimpse and not (glimpse.appears or glimpse.vanishes)]
    parts: list[tuple[Glimpse, list[Memory]]] = []
    for memory, glimpse in seen:
        if glimpse and memory not in whole:
            if alike := next((memories for each, memories in parts if each == glimpse), None):
                alike.append(memory)
            else:
                parts.append((glimpse, [memory]))
    return Witnesses(
        seen_by(battle, [Memory(unit.side), *whole], [unit]),
        tuple((glimpse, seen_by(battle, memories)) for glimpse, memories in parts),
    )


class _Lookout:
    """One memory, being brought up to date. Nobody looks about during set-up, while the GM may still be drawing."""

    def __init__(self, before: Battle, now: Battle, was: Memory, journeys: Sequence[Journey]) -> None:
        self.before, self.now, self.was = before, now, was
        self.system = SYSTEMS[now.system]
        self.field = now.field_of(now.units)
        self.journeys = {journey.unit: journey for journey in journeys}
        own = (unit.id == was.scout if was.scout else unit.side == was.side and not unit.hidden for unit in now.units)
        self.own = [unit for unit, is_own in zip(now.units, own, strict=True) if is_own]
        self._earlier = {unit.id: unit for unit in before.units}
        self._marks = {mark.id: mark for mark in was.marks}
        self.by_sight = now.options.fog == "sight" and now.status != "setup"
        self.eyes = [unit.piece for unit in self.own if unit.active] if self.by_sight else []
        underfoot = reduce(
            or_, (_covered(self.system, self.field, unit.piece) for unit in self.own if not unit.exited), 0
        )
        self.lit = underfoot | (unpacked(was.shown) if now.options.fog == "manual" else 0)
        self.setting_out = replace(self.field, board=before.board)
        self.passed = [
            (self.system.vision(at_stage(self.setting_out, stage)), stage.piece)
            for eye in self.eyes
            for stage in (self.journeys[eye.id].stages[1:-1] if eye.id in self.journeys else ())
        ]
        self._run_into = {id for each in self.own if each.id in self.journeys for id in self.journeys[each.id].met}
        self._stretch = cache(self._last_stretch)

    def memory(self) -> Memory:
        was, vision = self.was, self.system.vision(self.field)
        old = unpacked(was.explored) if self.by_sight else 0
        visible = self._bounded(self.lit | _visible((vision, eye) for eye in self.eyes))
        skip = old if was.outdated == Outdated() else 0
        passed = _visible(self.passed, skip | visible)
        seen = visible | self._bounded(passed & ~visible)
        outdated = Outdated()
        if old:
            outdated = outdated_by(Knowledge(self.before).whole_board, Knowledge(self.now).whole_board, was, seen)
        others = _others(self.now, was.side)
        in_sight = self._in_sight(others)
        unseen = [unit for unit in others if unit.id not in in_sight]
        passed_by = self._seen_in_passing([unit.piece for unit in unseen if not unit.exited])
        marks = tuple(filter(None, (self._mark(unit, passed_by=unit.id in passed_by) for unit in unseen)))
        known, shown = in_sight | {mark.id for mark in marks}, in_sight | {unit.id for unit in self.own}
        trails = ((unit.id, self._trail(unit, in_sight=unit.id in in_sight)) for unit in others if unit.id in known)
        return replace(
            was,
            explored=packed(old | seen | self._bounded(unpacked(was.shown) & ~old)),
            visible=packed(visible),
            outdated=outdated,
            in_sight=tuple(unit.id for unit in self.now.units if unit.id in shown),
            marks=marks,
            trails={id: trail for id, trail in trails if trail is not None},
        )

    def _bounded(self, cells: int) -> int:
        return cells and cells | walls_round(self.now.board, cells, self.system.altitude_step)

    def _seen(self, field: Field, pieces: Sequence[Piece]) -> set[str]:
        lit = {piece.id for piece in pieces if _covered(self.system, field, piece) & self.lit}
        dark = [piece for piece in pieces if piece.id not in lit]
        return lit | {piece.id for piece in self.system.vision(field).seen_by_any(self.eyes, dark)}

    def _in_sight(self, units: Sequence[Unit]) -> set[str]:
        """One that was seen to leave the map is known to be gone."""
        gone = {unit.id for unit in units if unit.exited and unit.id not in self.journeys}
        there = [unit.piece for unit in units if unit.id not in gone]
        return gone.intersection(self.was.in_sight) | self._seen(self.field, there)

    def _seen_in_passing(self, pieces: Sequence[Piece]) -> set[str]:
        return {piece.id for vision, eye in self.passed for piece in vision.seen_by_any([eye], pieces)}

    def _last_stretch(self, id: str) -> range:
        """The indices of the last stages of a journey that were seen with no break."""
        stages = self.journeys[id].stages
        seen = [
            id in self.was.in_sight,
            *(bool(self._seen(at_stage(self.setting_out, each), [each.piece])) for each in stages[1:]),
        ]
        stretches = [list(run) for sees, run in groupby(range(len(seen)), seen.__getitem__) if sees]
        return range(stretches[-1][0], stretches[-1][-1] + 1) if stretches else range(0)

    def glimpse(self, journey: Journey) -> Glimpse | None:
        if self.now.unit(journey.unit).hidden or not (stretch := self._stretch(journey.unit)):
            return None
        first, last = journey.stages[stretch[0]].piece, journey.stages[stretch[-1]].piece
        return Glimpse(first, last, stretch.start > 0, stretch.stop < len(journey.stages))

    def _mark(self, unit: Unit, *, passed_by: bool) -> Mark | None:
        """Where a unit that is out of sight was last seen, if it ever was."""
        if unit.lulled:
            return None
        if passed_by or unit.id in self._run_into:
            return _as_marked(unit, unit.piece)
        if unit.id in self.journeys and (glimpse := self.glimpse(self.journeys[unit.id])):
            return _as_marked(unit, glimpse.last)
        if unit.id in self.was.in_sight:
            earlier = self._earlier.get(unit.id, unit)
            return _as_marked(earlier, earlier.piece)
        return self._marks.get(unit.id)

    def _trail(self, unit: Unit, *, in_sight: bool) -> tuple[Waypoint, ...] | None:
        """What was seen of its last move. None for one in sight whose whole trail was."""
        was_in_sight, kept = unit.id in self.was.in_sight, self.was.trails.get(unit.id)
        if unit.id in self.journeys and (stretch := self._stretch(unit.id)):
            stages = self.journeys[unit.id].stages
            fresh = unit.id not in self.before.turns.underway
            if len(stretch) == len(stages) and (fresh or kept is None):
                return None
            return tuple(dict.fromkeys(stages[index].waypoint for index in stretch))
        if not in_sight:
            return () if was_in_sight else kept
        same = unit.id in self._earlier and self._earlier[unit.id].trail == unit.trail
        return kept if was_in_sight and same else ()


def _as_marked(unit: Unit, seen: Piece) -> Mark:
    """A portrait hides the unit's icon."""
    icon = None if unit.art else unit.icon
    return Mark(
        seen.id, seen.name, seen.side, seen.stats, seen.pose, attacks=seen.attacks, grapples=seen.grapples, icon=icon
    )
