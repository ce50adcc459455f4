"""Everything that can happen to a battle. Events record results, so a rule fix never rewrites an old game.

They are stored as JSON under their `kind`: a released kind or field is never renamed or removed.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from rules.answers import Flight, Roll
from rules.battle.parts.fog import Fog
from rules.battle.parts.goals import RoundEnd, SideGoal, Victory
from rules.battle.parts.grapples import Pair, tied
from rules.battle.parts.hits import Blow, Hit
from rules.battle.state import Absence, Background, Battle, Lair, Options, Request, Status, Takeback, Turns, without
from rules.battle.units import Person, Unit
from rules.board.copies import altered
from rules.board.doors import after_trying, after_working
from rules.conditions import exchanged
from rules.field import Area, Board, Condition, Marker, Patch, Wind
from rules.refusal import Refusal

_BLOWS_KEPT = 20  # enough to tell a second press from a first


@dataclass(frozen=True)
class Restored:
    """The battle becomes this: the first event of every log, and the result of a rewind or an undone edit."""

    battle: Battle
    kind: Literal["restored"] = "restored"


@dataclass(frozen=True)
class UnitsSet:
    """Units are added, or changed to this."""

    units: tuple[Unit, ...]
    kind: Literal["units"] = "units"

    def apply(self, battle: Battle) -> Battle:
        return battle.with_units(*self.units)


@dataclass(frozen=True)
class UnitsRemoved:
    ids: tuple[str, ...]
    kind: Literal["removed"] = "removed"

    def apply(self, battle: Battle) -> Battle:
        was = battle.turns
        scores = {id: score for id, score in was.initiative.items() if id not in self.ids}
        turns = replace(was, called=without(was.called, self.ids), due=without(was.due, self.ids), initiative=scores)
        units = tuple(unit for unit in battle.units if unit.id not in self.ids)
        if auras := tuple(area.id for area in battle.board.areas if area.follows in self.ids):
            battle = AreasChanged(removed=auras).apply(battle)
        battle = battle.letting_go(unit for unit in battle.units if unit.id in self.ids)
        return replace(battle, units=units, turns=turns).with_units()


@dataclass(frozen=True)
class Moved:
    """`typed` is the order as its player wrote it. A move that `continues` one of this turn adds to its trail."""

    flight: Flight
    typed: str = ""
    continues: bool = False
    kind: Literal["moved"] = "moved"

    def apply(self, battle: Battle) -> Battle:
        flight, unit = self.flight, battle.unit(self.flight.piece)
        moved = altered(
            unit,
            pose=flight.end,
            trail=(*unit.trail[:-1], *flight.path) if self.continues else flight.path,
            moves=unit.moves + 1,
            riding=flight.riding,
            carried=False,
            exited=flight.exited,
            sealed=None,
            cancelled="",
            grapples=() if flight.cuts else unit.grapples,
            conditions=exchanged(unit.conditions, flight.sheds, [*map(Condition, flight.gains)]),
        )
        went = any(each.point != flight.path[0].point or each.altitude != unit.pose.altitude for each in flight.path)
        riders = [replace(each, carried=True, trail=()) for each in battle.units if each.riding == unit.id and went]
        if flight.dragged:
            riders.append(replace(battle.unit(flight.dragged[0]), pose=flight.dragged[1], trail=()))
        board = after_working(battle.board, flight.opened, flight.closed)
        board = after_trying(board, flight.tried, unit.side if unit.hidden else None)
        return battle.with_same_units(
            board=board, moves=battle.moves + (not unit.hidden and not unit.asleep)
        ).with_units(moved, *riders)


@dataclass(frozen=True)
class Grappled:
    """It follows all the moves that were made together, so each pair is tied where both have ended."""

    pairs: tuple[Pair, ...]
    kind: Literal["grappled"] = "grappled"

    def apply(self, battle: Battle) -> Battle:
        return battle.with_units(*tied(battle.units, self.pairs))


@dataclass(frozen=True)
class Struck:
    """What it takes to take a hit back. The events before it have made its changes."""

    blow: Blow
    kind: Literal["struck"] = "struck"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, blows=(*battle.blows, self.blow.id)[-_BLOWS_KEPT:])


@dataclass(frozen=True)
class HitsAsked:
    hits: tuple[Hit, ...]
    kind: Literal["hits asked"] = "hits asked"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, asked_hits=self.hits)


@dataclass(frozen=True)
class Rolled:
    """Dice outside a move. They change nothing, and are kept for the log."""

    rolls: tuple[Roll, ...]
    kind: Literal["rolled"] = "rolled"

    def apply(self, battle: Battle) -> Battle:
        return battle


@dataclass(frozen=True)
class TerrainLaid:
    patches: tuple[Patch, ...]
    kind: Literal["terrain"] = "terrain"

    def apply(self, battle: Battle) -> Battle:
        terrain = battle.board.terrain
        for patch in self.patches:
            terrain = tuple(old for old in terrain if not _covers(patch, old) or patch.on_top > old.on_top)
            if patch.kind != "clear" or any(_touches(patch, old) for old in terrain):
                terrain = (*terrain, patch)
        return replace(battle, board=replace(battle.board, terrain=terrain))


@dataclass(frozen=True)
class BoardSet:
    board: Board
    kind: Literal["board"] = "board"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, board=self.board)


@dataclass(frozen=True)
class AreasChanged:
    """Areas are taken off the map, by id, and then others put on it."""

    added: tuple[Area, ...] = ()
    removed: tuple[str, ...] = ()
    kind: Literal["areas"] = "areas"

    def apply(self, battle: Battle) -> Battle:
        kept = (area for area in battle.board.areas if area.id not in self.removed)
        return replace(battle, board=replace(battle.board, areas=(*kept, *self.added)))


@dataclass(frozen=True)
class MarkersSet:
    markers: tuple[Marker, ...]
    kind: Literal["markers"] = "markers"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, markers=self.markers)


@dataclass(frozen=True)
class GoalsSet:
    goals: tuple[SideGoal, ...]
    kind: Literal["goals"] = "goals"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, goals=self.goals)


@dataclass(frozen=True)
class RoundJudged:
    """With None, the last round to end is to be judged again."""

    round_end: RoundEnd | None
    kind: Literal["round judged"] = "round judged"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, round_end=self.round_end)


@dataclass(frozen=True)
class Decided:
    """With None, a win is taken back."""

    victory: Victory | None
    kind: Literal["decided"] = "decided"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, victory=self.victory)


@dataclass(frozen=True)
class BackgroundSet:
    background: Background | None
    kind: Literal["background"] = "background"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, background=self.background)


@dataclass(frozen=True)
class WindSet:
    wind: Wind
    kind: Literal["wind"] = "wind"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, wind=self.wind)


@dataclass(frozen=True)
class RulesSet:
    """The battle's name, options, house rules and order of sides."""

    name: str
    options: Options
    house: Mapping[str, str]
    sides: tuple[str, ...]
    kind: Literal["rules"] = "rules"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, name=self.name, options=self.options, house=self.house, sides=self.sides)


@dataclass(frozen=True)
class GmsSet:
    gms: tuple[Person, ...]
    kind: Literal["gms"] = "gms"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, gms=self.gms)


@dataclass(frozen=True)
class AttendanceSet:
    absences: tuple[Absence, ...]
    misses: Mapping[int, int]
    kind: Literal["attendance"] = "attendance"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, absences=self.absences, misses=self.misses)


@dataclass(frozen=True)
class FogSet:
    fog: Fog
    kind: Literal["fog"] = "fog"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, fog=self.fog)


@dataclass(frozen=True)
class RequestsSet:
    requests: tuple[Request, ...]
    kind: Literal["requests"] = "requests"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, requests=self.requests)


@dataclass(frozen=True)
class StatusSet:
    status: Status
    at: datetime
    kind: Literal["status"] = "status"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, status=self.status, paused_at=self.at if self.status == "paused" else None)


@dataclass(frozen=True)
class TurnsSet:
    turns: Turns
    kind: Literal["turns"] = "turns"

    def apply(self, battle: Battle) -> Battle:
        return battle.with_same_units(turns=self.turns)


@dataclass(frozen=True)
class LairsSet:
    lairs: tuple[Lair, ...]
    kind: Literal["lairs"] = "lairs"

    def apply(self, battle: Battle) -> Battle:
        return replace(battle, lairs=self.lairs)


@dataclass(frozen=True)
class TakebackSet:
    """What this person's `/undo` would now take back, if anything."""

    person: int
    takeback: Takeback | None
    kind: Literal["takeback"] = "takeback"

    def apply(self, battle: Battle) -> Battle:
        others = [each for each in battle.takebacks if each.person != self.person]
        return replace(battle, takebacks=tuple(filter(None, [*others, self.takeback])))


@dataclass(frozen=True)
class TakebacksBarred:
    people: tuple[int, ...]
    why: str
    kind: Literal["barred"] = "barred"

    def apply(self, battle: Battle) -> Battle:
        takebacks = (
            Takeback(each.person, each.number, barred=self.why) if each.person in self.people else each
            for each in battle.takebacks
        )
        return replace(battle, takebacks=tuple(takebacks))


Event = (
    Restored
    | UnitsSet
    | UnitsRemoved
    | Moved
    | Grappled
    | Struck
    | HitsAsked
    | Rolled
    | TerrainLaid
    | BoardSet
    | AreasChanged
    | MarkersSet
    | GoalsSet
    | RoundJudged
    | Decided
    | BackgroundSet
    | WindSet
    | RulesSet
    | GmsSet
    | AttendanceSet
    | RequestsSet
    | FogSet
    | StatusSet
    | TurnsSet
    | LairsSet
    | TakebackSet
    | TakebacksBarred
)


def fold(battle: Battle | None, events: Iterable[Event]) -> Battle:
    """The battle after these events. Where there is none yet, the first of them must bring one."""
    for event in events:
        battle = event.battle if isinstance(event, Restored) else battle and event.apply(battle)
        if battle is None:
            break
    if battle is None:
        raise Refusal("unreadable", "the log does not begin with a battle")
    return battle


def _covers(new: Patch, old: Patch) -> bool:
    return all(new.first[axis] <= old.first[axis] and old.last[axis] <= new.last[axis] for axis in (0, 1))


def _touches(new: Patch, old: Patch) -> bool:
    return all(new.first[axis] <= old.last[axis] and old.first[axis] <= new.last[axis] for axis in (0, 1))
