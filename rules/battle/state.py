"""A whole battle, secrets included. Only the referee's decisions read it; whatever is shown comes from a `View`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from itertools import filterfalse
from typing import Any, Literal

from rules.battle.parts.auras import with_areas_laid
from rules.battle.parts.fog import Fog
from rules.battle.parts.games import HOUSE, HostedGame
from rules.battle.parts.goals import RoundEnd, SideGoal, Victory
from rules.battle.parts.grapples import still_held
from rules.battle.parts.hits import Hit
from rules.battle.units import Person, Unit
from rules.board.copies import altered
from rules.field import Board, Field, Marker, Moment, Pose, Surface, Wind
from rules.systems import SYSTEMS

Status = Literal["setup", "running", "paused", "ended"]
TurnMode = Literal["sides", "initiative", "popcorn", "simultaneous", "free"]
FogMode = Literal["off", "manual", "sight"]
Trusted = Literal["players", "gm"]
Difficulty = Literal["easy", "normal", "hard"]
RequestKind = Literal["add", "side", "claim"]


@dataclass(frozen=True)
class Options:
    turns: TurnMode = "sides"
    manual_end: bool = False
    deadline: timedelta | None = None
    remind: timedelta | None = timedelta(hours=12)
    gm_role: int | None = None
    role_holders: tuple[int, ...] = ()  # those seen holding it: Discord tells a member's roles only when they act
    fog: FogMode = "off"
    stop_on_sight: bool = True
    riders_act: bool = False
    group_initiative: bool = True
    trust: Trusted = "players"
    ground: Surface | None = None  # in place of the system's own
    difficulty: Difficulty = "normal"


@dataclass(frozen=True)
class Background:
    """Stored art, and the part of the board it covers: (left, top, width, height) in cells from the board's corner.

    Without a `box` it is fitted to the whole board.
    """

    image: str
    box: tuple[float, float, float, float] | None = None


@dataclass(frozen=True)
class Score:
    """A unit's initiative. One that the GM `gave` is not rolled again. Of equals, it goes `behind` so many."""

    score: int
    tiebreak: int = 0
    gave: bool = False
    behind: int = 0

    def ties(self, other: "Score") -> bool:
        return (self.score, self.tiebreak) == (other.score, other.tiebreak)


@dataclass(frozen=True)
class Lair:
    """A named place in the order of initiative, with no token. It is `called` as a unit is, and is never due."""

    id: str
    name: str
    score: int

    @property
    def place(self) -> Score:
        """It loses every tie."""
        return Score(self.score, -1_000_000)


@dataclass(frozen=True)
class Clock:
    """The time that one player has had for this turn. No reminder is sent before `quiet_until`."""

    person: int
    since: datetime
    extension: timedelta = timedelta()
    reminders: int = 0
    reminded: datetime | None = None
    quiet_until: datetime | None = None


@dataclass(frozen=True)
class RoundDice:
    """What was rolled at the start of a round, kept so that an undo buys no second roll."""

    round: int
    initiative: Mapping[str, Score]
    wind_was: Wind | None = None
    wind: Wind | None = None


@dataclass(frozen=True)
class Turns:
    """Where the round stands. Units are named by id.

    A unit is `called` once its turn in this round has come, and `due` until it has ended that turn. Nothing points
    into a list of units, so units can come, go and change sides without anyone being skipped or repeated. `side` and
    `rank` place the present turn in the order. `ahead` are hidden units that have already had next round's turn,
    `underway` have made part of a move, and `undone` have used this turn's undo. `pinged` holds the latest pings as
    (round, turn, person); the last of them went at `pinged_at`.

    In popcorn order, the turn is that of the units `acting`, and the next is for those `picked`. Where it came without
    a pick, the `pickers` ended the turn before it, and may still give it to another.
    """

    round: int = 1
    turn: int = 0
    side: str | None = None
    rank: tuple[int, int] | None = None
    called: tuple[str, ...] = ()
    due: tuple[str, ...] = ()
    ahead: tuple[str, ...] = ()
    underway: tuple[str, ...] = ()
    undone: tuple[str, ...] = ()
    initiative: Mapping[str, Score] = field(default_factory=dict)
    dice: RoundDice | None = None
    human_acted: bool = False
    clocks: tuple[Clock, ...] = ()
    pinged: tuple[tuple[int, int, int], ...] = ()
    pinged_at: datetime | None = None
    exploring: bool = False  # under fog, with no enemy awake: there are no turns
    acting: tuple[str, ...] = ()
    picked: tuple[str, ...] = ()
    pickers: tuple[str, ...] = ()

    @property
    def moment(self) -> Moment:
        return self.round, self.turn


@dataclass(frozen=True)
class Absence:
    """Someone who is away `for_good` has asked to be forgotten.

    A stand-in whom a player named is not `vouched`: they know the units that they play, and a side's other secrets
    once it is among those `shared`. A GM has said no to the sides `kept`. With `auto`, that moves their units.
    """

    person: Person
    until: datetime | None = None
    stand_in: Person | None = None
    for_good: bool = False
    vouched: bool = True
    shared: tuple[str, ...] = ()
    kept: tuple[str, ...] = ()
    auto: bool = False


@dataclass(frozen=True)
class Request:
    """A player's wish for a place on a side, waiting for a GM. `units` are as they would be."""

    id: str
    person: Person
    kind: RequestKind
    units: tuple[Unit, ...]


@dataclass(frozen=True)
class AspectChange:
    """An aspect added or removed, `on` the zone or the unit with that id."""

    on: int | str
    aspect: str
    added: bool


@dataclass(frozen=True)
class Takeback:
    """What one person's `/undo` would take back: a move, the edit in log `entry`, or a `side`'s `hit` or `aspect`.

    A move keeps the `units` and `turns` from before it, the poses it ended in, the doors it opened and closed, and the
    `conditions` that each unit gained or shed by it. `number` is the battle's count of public moves just after it.
    `barred` says why it can no longer be undone. A `reorder` of turns keeps the `turns` from before it and the `units`
    that it shifted. `summons` are as they were added.
    """

    person: int
    number: int
    entry: int | None = None
    units: tuple[Unit, ...] = ()
    ends: Mapping[str, Pose] = field(default_factory=dict)
    turns: Turns | None = None
    opened: tuple[int, ...] = ()
    barred: str = ""
    reorder: bool = False
    summons: tuple[Unit, ...] = ()
    hit: str | None = None
    aspect: AspectChange | None = None
    side: str | None = None
    closed: tuple[int, ...] = ()
    conditions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    tied: tuple[tuple[str, str], ...] = ()  # the grapples that it made, each by the first unit
    cut: tuple[str, ...] = ()  # the units whose moves cut them free
    dragged: Mapping[str, tuple[Pose, Pose]] = field(default_factory=dict)  # from where, and to where
    taken: tuple[Marker, ...] = ()  # the markers that it picked up, as they lay
    arrivals: tuple[tuple[str, str], ...] = ()  # each a goal, and a unit that it made count for that


@dataclass(frozen=True)
class Battle:
    """`sides` are in turn order; those that only hidden units have been on are `secret_sides` too.

    `moves` counts public moves and `rewinds` the GM's rewinds; with `imported_at` they tell a stale button. `misses`
    counts each player's deadlines missed in a row. `blows` are the ids of the latest, and `asked_hits` wait for a GM.
    """

    name: str
    system: str
    board: Board
    gms: tuple[Person, ...]
    status: Status = "setup"
    paused_at: datetime | None = None
    options: Options = Options()
    house: Mapping[str, str] = field(default_factory=dict)
    wind: Wind = field(default_factory=Wind)
    background: Background | None = None
    briefing: str = ""
    units: tuple[Unit, ...] = ()
    sides: tuple[str, ...] = ()
    secret_sides: tuple[str, ...] = ()
    turns: Turns = Turns()
    absences: tuple[Absence, ...] = ()
    misses: Mapping[int, int] = field(default_factory=dict)
    takebacks: tuple[Takeback, ...] = ()
    moves: int = 0
    rewinds: int = 0
    imported_at: datetime | None = None
    requests: tuple[Request, ...] = ()
    fog: Fog = field(default_factory=Fog)
    lairs: tuple[Lair, ...] = ()
    blows: tuple[str, ...] = ()
    asked_hits: tuple[Hit, ...] = ()
    game: HostedGame | None = None
    markers: tuple[Marker, ...] = ()
    goals: tuple[SideGoal, ...] = ()
    victory: Victory | None = None
    round_end: RoundEnd | None = None

    @property
    def turn_mode(self) -> TurnMode:
        """How turns go just now."""
        return "free" if self.turns.exploring else self.options.turns

    def unit(self, id: str) -> Unit:
        return self._by_id[id]

    @cached_property
    def _by_id(self) -> Mapping[str, Unit]:
        return {unit.id: unit for unit in self.units}

    @cached_property
    def board_now(self) -> Board:
        """The board that is played on. The stored one has no place for its auras, and keeps areas that have run out."""
        if all(area.follows is None and area.lasts(self.turns.moment) for area in self.board.areas):
            return self.board
        bare = Field(self.board, self.wind, self.house, tuple(unit.piece for unit in self.units))
        return with_areas_laid(SYSTEMS[self.system], bare, self.units, self.turns.moment)

    def field_of(self, units: Iterable[Unit]) -> Field:
        pieces = tuple([unit.piece for unit in units if not (unit.down or unit.exited)])
        return Field(self.board_now, self.wind, self.house, pieces, *self.turns.moment, markers=self.markers)

    def is_ready(self, unit: Unit) -> bool:
        """What it has readied lasts until its next turn comes."""
        if unit.ready is None or not unit.takes_turns or self.turn_mode in ("free", "simultaneous"):
            return False
        since = self.turns.round - unit.ready.round
        return since == 0 or (since == 1 and unit.id not in self.turns.called)

    def is_gm(self, person: int) -> bool:
        return any(gm.id == person for gm in self.gms)

    def runs(self, person: int) -> bool:
        """Whether they are a GM by name, or were seen to hold the GMs' role."""
        return self.is_gm(person) or person in self.options.role_holders

    def is_host(self, person: int) -> bool:
        return self.game is not None and self.game.host.id == person

    def has_left(self, person: int) -> bool:
        return any(away.for_good and away.person.id == person for away in self.absences)

    def gm_keeps(self, unit: Unit) -> bool:
        """It is neither a player's, nor on offer to one."""
        return not unit.claimable and (self.runs(unit.owner.id) or self.has_left(unit.owner.id))

    def absence(self, person: int) -> Absence | None:
        return next((each for each in self.absences if each.person.id == person), None)

    def player(self, unit: Unit) -> Person | None:
        """Who is expected to move the unit: its owner or their stand-in, or nobody while they are away."""
        away = self.absence(unit.owner.id) if self.absences else None
        if away is None:
            return None if unit.owner.id == HOUSE.id else unit.owner
        return None if away.stand_in is None or self.absence(away.stand_in.id) else away.stand_in

    def players(self, units: Iterable[Unit]) -> dict[str, Person]:
        """The `player` of each that has one, by the unit's id."""
        away = {HOUSE.id, *(each.person.id for each in self.absences)}
        return {unit.id: it for unit in units if (it := self.player(unit) if unit.owner.id in away else unit.owner)}

    def on_auto(self, unit: Unit) -> bool:
        """Whether `auto` moves it, for want of a player. In a game, no unit merely holds."""
        away = self.absence(unit.owner.id)
        return self.player(unit) is None and bool(self.game or away is None or away.auto)

    def people(self) -> set[int]:
        """Everyone with a part in the battle."""
        stand_ins = (away.stand_in for away in self.absences if away.stand_in)
        others = [*(away.person for away in self.absences), *(request.person for request in self.requests)]
        return {each.id for each in (*self.gms, *(unit.owner for unit in self.units), *stand_ins, *others)} - {HOUSE.id}

    def changed_since(self, earlier: "Battle") -> list[Unit]:
        """The units that are new, or that an event has touched."""
        were = earlier._by_id
        return [unit for unit in self.units if unit is not were.get(unit.id)]

    def with_same_units(self, **changes: Any) -> "Battle":
        return self._indexed(self._by_id, **changes)

    def _indexed(self, by_id: Mapping[str, Unit], /, **changes: Any) -> "Battle":
        """A copy that is handed its index, which each move of a group would otherwise make again."""
        battle = altered(self, **changes)
        vars(battle)["_by_id"] = by_id
        return battle

    def with_units(self, *changed: Unit) -> "Battle":
        """These units in place of those with their ids, or added. Riders go with their mounts, and grapples may part.

        One that goes down drops what it carries. A side whose last unit is hidden before the battle begins has
        never been seen, and becomes a secret.
        """
        units = {**self._by_id, **{unit.id: unit for unit in changed}}
        if attached := [unit for unit in units.values() if unit.riding or unit.grapples]:
            seated = {unit.id: _seated(unit, units) for unit in attached}
            units |= seated
            system, bare = SYSTEMS[self.system], Field(self.board, self.wind, self.house)
            units |= {id: still_held(unit, units, system, bare) for id, unit in seated.items() if unit.grapples}
        battle = self._indexed(units, units=tuple(units.values()))
        if self.markers:
            battle = battle.letting_go(unit for unit in changed if unit.down)
        for unit in changed:
            battle = battle._with_side(unit)
        if self.status != "setup":
            return battle
        unseen = {old.side for old in self.units if not old.hidden and units[old.id].hidden}
        unseen -= {unit.side for unit in battle.units if not unit.hidden}
        return replace(battle, secret_sides=joined(battle.secret_sides, sorted(unseen)))

    def letting_go(self, units: Iterable[Unit]) -> "Battle":
        """With whatever these units carry dropped where they are."""
        carriers = {unit.id: unit for unit in units}
        if not any(marker.carrier in carriers for marker in self.markers):
            return self
        surveyor = SYSTEMS[self.system].surveyor(Field(self.board, self.wind, self.house))
        markers = (
            replace(surveyor.dropped(each, unit.piece), dropped_by=unit.id)
            if (unit := carriers.get(each.carrier or ""))
            else each
            for each in self.markers
        )
        return replace(self, markers=tuple(markers))

    def _with_side(self, unit: Unit) -> "Battle":
        """A side takes its place in the order when it is first seen, so that a hidden unit never shifts the order."""
        if unit.side not in self.sides:
            secret = (*self.secret_sides, unit.side) if unit.hidden else self.secret_sides
            return replace(self, sides=(*self.sides, unit.side), secret_sides=secret)
        if unit.side in self.secret_sides and not unit.hidden:
            sides = (*without(self.sides, [unit.side]), unit.side)
            return replace(self, sides=sides, secret_sides=without(self.secret_sides, [unit.side]))
        return self


def _seated(unit: Unit, units: Mapping[str, Unit]) -> Unit:
    if unit.riding is None:
        return unit
    mount = units.get(unit.riding)
    if mount is None or mount.down or mount.hidden != unit.hidden:
        return replace(unit, riding=None, carried=False)
    return replace(unit, pose=unit.pose.beside(mount.pose), exited=mount.exited)


def without(items: Iterable[str], unwanted: Iterable[str]) -> tuple[str, ...]:
    dropped = set(unwanted)
    return tuple(filterfalse(dropped.__contains__, items))


def joined(items: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*items, *more]))
