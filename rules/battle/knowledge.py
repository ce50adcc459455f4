"""Who knows what. Nothing else decides it: a `View` is made from this, and everything that is shown from a view.

A unit is `hidden` when the GM has hidden it. That is one reason why a viewer may not `know` of it, and fog is
the other. A unit is `public` when a spectator, and so the channel, knows of it.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from rules.battle.events import BackgroundSet, BoardSet, Event, TerrainLaid
from rules.battle.parts.fog import Mark, Memory, in_common, pooled, recalled
from rules.battle.parts.goals import SideGoal
from rules.battle.parts.grapples import UNSEEN
from rules.battle.state import Absence, Battle, Turns
from rules.battle.units import Person, Unit
from rules.board.fog.cells import unpacked
from rules.board.fog.terrain import bounding
from rules.board.sight.seeing import bits_of
from rules.field import Area, Board, Condition, Marker, ThinWall
from rules.systems import SYSTEMS


@dataclass(frozen=True)
class Viewer:
    """Who looks. The default is a spectator, which is what the channel sees. A `side` looks as `auto` does."""

    person: int | None = None
    is_gm: bool = False
    side: str | None = None


SPECTATOR = Viewer()
PLAYERS_SIDE = "blue"


class Trust(NamedTuple):
    """As in `Knowledge`. `owners` are those of the units played: a stand-in hears what they would of those units."""

    sides: Collection[str]
    welcome_on: Collection[str]
    eyes: Collection[str]
    owners: Collection[int]


@dataclass(frozen=True)
class Secret:
    """Known to the GMs, to these people, and to those who share the secrets of these sides.

    A `shared` one is also for those only welcome on a side. One `seen_by` some sides is for all who share their sight.
    """

    sides: tuple[str, ...] = ()
    people: tuple[int, ...] = ()
    shared: bool = False
    seen_by: tuple[str, ...] = ()

    def reaches(self, viewer: Viewer, trust: Trust) -> bool:
        if viewer.is_gm or viewer.person in self.people or not set(trust.eyes).isdisjoint(self.seen_by):
            return True
        if self.sides and any(owner in self.people for owner in trust.owners):
            return True
        return not {*trust.sides, *(trust.welcome_on if self.shared else ())}.isdisjoint(self.sides)


class Knowledge:
    """What one viewer knows of a battle.

    `played` are the units that they own or stand in for, `sides` those whose secrets they share, and `welcome_on` those
    where they share only their fellow players' notes and hit points.
    """

    def __init__(self, battle: Battle, viewer: Viewer = SPECTATOR) -> None:
        self.battle, self.viewer = battle, viewer
        foggy = battle.options.fog != "off" and not viewer.is_gm
        # Under fog a GM's side knows its own ground, whomever it sees just now, and where it `lost` the others.
        self._at_home = foggy and viewer.side is not None and viewer.side not in players_sides(battle)
        self.in_fog = foggy and not self._at_home

    @cached_property
    def played(self) -> list[Unit]:
        units, viewer = self.battle.units, self.viewer
        if viewer.side is not None:
            return [unit if unit.vouched else replace(unit, vouched=True) for unit in units if unit.side == viewer.side]
        if viewer.person is None:
            return []
        if not self.battle.absences:
            return [unit for unit in units if unit.owner.id == viewer.person]
        return [self._held(unit) for unit in units if self._plays(unit)]

    @cached_property
    def sides(self) -> tuple[str, ...]:
        return tuple({unit.side: None for unit in self.played if unit.vouched})

    @cached_property
    def welcome_on(self) -> tuple[str, ...]:
        return tuple({unit.side: None for unit in self.played if unit.welcome})

    @cached_property
    def _own(self) -> set[str]:
        return {unit.id for unit in self.played}

    def _plays(self, unit: Unit) -> bool:
        player = self.battle.player(unit)
        return self.viewer.person in (unit.owner.id, player and player.id)

    def _held(self, unit: Unit) -> Unit:
        """With the trust that it gives them. Only a GM can pass an owner's on to a stand-in."""
        away = None if unit.owner.id == self.viewer.person else self.battle.absence(unit.owner.id)
        if away is None or (away.vouched and unit.vouched):
            return unit
        shared, kept = unit.side in away.shared, unit.side in away.kept
        return replace(unit, vouched=shared, welcome=away.vouched and unit.welcome, kept_out=kept)

    def knows_orders(self, unit: Unit) -> bool:
        """Queued and sealed orders are their player's own secret."""
        return self.viewer.is_gm or unit.id in self._own

    def is_friend(self, unit: Unit) -> bool:
        """Whether they know all else about it: its notes, its exact hit points, and where it is even if hidden."""
        if self.knows_orders(unit) or unit.side in self.sides:
            return True
        return unit.side in self.welcome_on and is_shared(self.battle, unit)

    @cached_property
    def eyes(self) -> tuple[str, ...]:
        """The sides whose sight they share under fog. A second side is no spyglass, unless a GM gave them it."""
        sides = {unit.side: None for unit in self.played}
        return tuple(sides if len(sides) == 1 else dict.fromkeys((*self.sides, *self.welcome_on)))

    @cached_property
    def memory(self) -> Memory:
        """What they have seen under fog. For a GM, who needs none, it is what the channel has."""
        fog, everyone = self.battle.fog, players_sides(self.battle)
        own = [fog.of(side) for side in self.eyes if side in everyone and not self.viewer.is_gm]
        scouts = (each for each in fog.memories if each.scout and not self.viewer.is_gm)
        scouting = [each for each in scouts if self.is_friend(self.battle.unit(each.scout))]
        return pooled([*(own or [in_common([fog.of(side) for side in everyone])]), *scouting])

    def knows(self, unit: Unit) -> bool:
        if self.is_friend(unit):
            return True
        if self._at_home:
            return unit.id in self._seen_now
        return not unit.hidden and (not self.in_fog or unit.id in self.memory.in_sight)

    @cached_property
    def _seen_now(self) -> set[str]:
        vision = SYSTEMS[self.battle.system].vision(self.battle.field_of(self.battle.units))
        eyes = [unit.piece for unit in self.played if unit.active]
        others = (unit for unit in self.battle.units if not (unit.hidden or unit.exited or unit.id in self._own))
        return {unit.id for unit in others if any(vision.sees(each, unit.piece) for each in eyes)}

    def knows_player(self, person: Person) -> bool:
        """Whether they know that this person takes part, as a GM, an owner or a stand-in."""
        owners = {unit.owner.id for unit in (*self.units, *self.unseen)}
        stand_ins = {away.stand_in.id for away in self.battle.absences if away.stand_in and away.person.id in owners}
        return person.id in (self.viewer.person, *owners, *stand_ins) or self.battle.is_gm(person.id)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        return tuple([self._as_known(unit) for unit in self._known])

    @property
    def _known(self) -> list[Unit]:
        clear = not (self.in_fog or self._at_home)
        return [unit for unit in self.battle.units if (clear and not unit.hidden) or self.knows(unit)]

    @property
    def positions(self) -> list[object]:
        """Equal for two states of a battle in which they know the same units to be in the same places."""
        units = self.units if self.in_fog else self._known
        return [each for unit in units for each in (unit.id, unit.pose, unit.trail, unit.exited, unit.down)]

    @property
    def unseen(self) -> list[Unit]:
        """Those whose turns they know of, and nothing else: fog hides a unit's place and moves, but never its turn."""
        units = self.battle.units if self.in_fog else ()
        return [unit for unit in units if unit.takes_turns and not unit.hidden and not self.knows(unit)]

    @property
    def fog(self) -> Memory | None:
        """What a picture shows of the fog. A GM's is where the party's lies."""
        if self.battle.options.fog == "off" or self._at_home:
            return None
        memory = self.memory
        marks = (mark for mark in memory.marks if self.in_fog and mark.id not in {unit.id for unit in self.units})
        seen = {mark.id: mark for mark in marks}
        trails = {id: trail for id, trail in memory.trails.items() if id in seen and trail}
        return Memory("", explored=memory.explored, visible=memory.visible, marks=tuple(seen.values()), trails=trails)

    @property
    def lost(self) -> tuple[Mark, ...]:
        """For a GM's side, what the marks of the `fog` are to any other."""
        marks = self.battle.fog.lost.get(self.viewer.side or "", ()) if self._at_home else ()
        return tuple(mark for mark in marks if mark.id not in self._seen_now)

    def _as_known(self, unit: Unit) -> Unit:
        if self.in_fog and unit.id in self.memory.trails and not self.is_friend(unit):
            unit = replace(unit, trail=self.memory.trails[unit.id])
        if unit.conditions:
            now = self.battle.turns.moment
            known = tuple(self._condition(each) for each in unit.conditions if each.lasts(now))
            unit = unit if known == unit.conditions else replace(unit, conditions=known)
        if (unit.queued or unit.cancelled or unit.sealed) and not self.knows_orders(unit):
            unit = unit.without_orders
        if unit.ready and not self.battle.is_ready(unit):
            unit = replace(unit, ready=None)
        if unit.summoner and not any(each.id == unit.summoner and self.knows(each) for each in self.battle.units):
            unit = replace(unit, summoner=None)
        if unit.grapples:
            ids = (id if self.knows(self.battle.unit(id)) else UNSEEN for id in unit.grapples)
            unit = replace(unit, grapples=tuple(dict.fromkeys(ids)))
        if unit.kept_out:  # a GM is asked about secrets only where there are some
            unit = replace(unit, kept_out=False)
        if (unit.notes or unit.hit_points) and not self.is_friend(unit):
            unit = unit.from_outside
        return unit

    def _condition(self, condition: Condition) -> Condition:
        """Without the id of an unknown unit whose turn it waits for."""
        others = (unit for unit in self.battle.units if unit.id == condition.turn_of)
        return replace(condition, turn_of=None) if condition.turn_of and not any(map(self.knows, others)) else condition

    @property
    def absences(self) -> tuple[Absence, ...]:
        """Without a GM's answers about stand-ins, which would tell that there are secrets."""
        known = (away for away in self.battle.absences if self.knows_player(away.person))
        return tuple(away if self.viewer.is_gm else replace(away, shared=(), kept=()) for away in known)

    @property
    def order_of_sides(self) -> tuple[str, ...]:
        """In turn order, with any that only hidden units are on last. One that is all in the dark is left out."""
        public = (side for side in self.battle.sides if side not in self.battle.secret_sides)
        if self.in_fog:
            met = {*players_sides(self.battle), *(each.side for each in (*self.units, *self.memory.marks))}
            public = (side for side in public if side in met)
        return tuple(dict.fromkeys([*public, *{unit.side: None for unit in self.units}]))

    @property
    def board(self) -> Board:
        board = self.whole_board
        if not self.in_fog:
            return board
        areas = (self.area(area) for area in board.areas)
        return replace(recalled(board, self.memory), areas=tuple(filter(None, areas)))

    def area(self, area: Area) -> Area | None:
        """As much of it as is in sight. Nobody sees into a cloud, so one is known by its edge, as a wall is.

        A cloud that is known, and an area of their own, are known wherever they have explored.
        """
        board, visible, explored = self.battle.board, unpacked(self.memory.visible), unpacked(self.memory.explored)
        own = any(unit.id in (area.by, area.follows) and self.is_friend(unit) for unit in self.battle.units)
        if area.zone is not None:
            return area if (explored if own or area.effect == "obscuring" else visible) >> area.zone & 1 else None
        if area.effect == "obscuring":
            cells = bits_of(area.cells, board.width)
            edge = bounding(board, visible, cells, SYSTEMS[self.battle.system].altitude_step)
            visible |= edge | explored * bool(edge or visible & cells)
        known = visible | explored * own
        columns = tuple(each for each in area.columns if known >> each.y * board.width + each.x & 1)
        return replace(area, columns=columns) if own or any(each.shown for each in columns) else None

    @property
    def markers(self) -> tuple[Marker, ...]:
        """One whose place they do not know is left out, unless a goal that they know names it."""
        named = {id for goal in self.goals for id in goal.marked}
        known = (self._marker(marker) for marker in self.battle.markers)
        return tuple(marker for marker in known if marker.lies or marker.carrier or marker.id in named)

    def _marker(self, marker: Marker) -> Marker:
        """One that is carried is known with its carrier. Under fog, one that could be is known only while in sight."""
        if marker.dropped_by or marker.carrier:
            carrier = marker.carrier if any(unit.id == marker.carrier for unit in self.units) else None
            marker = replace(marker, carrier=carrier, dropped_by=None)
        if not self.in_fog:
            return marker
        known, width = (
            unpacked(self.memory.visible if marker.carried else self.memory.explored),
            self.battle.board.width,
        )
        cells = tuple((x, y) for x, y in marker.cells if known >> y * width + x & 1)
        spots = tuple(spot for spot in marker.spots if known >> spot.carry["place"]["at"]["zone"] & 1)
        return replace(marker, cells=cells, spots=spots, altitude=marker.altitude if cells else None)

    @cached_property
    def goals(self) -> tuple[SideGoal, ...]:
        """Those whose sides and named units they all know of, with the progress of the units that they know of."""
        if self.viewer.is_gm or not self.battle.goals:
            return self.battle.goals
        seen, sides = {unit.id for unit in self.units}, {None, *self.order_of_sides}
        met = seen | {mark.id for mark in (self.memory.marks if self.in_fog else ())}
        present = {unit.id for unit in self.battle.units}
        return tuple(
            replace(
                goal,
                done=tuple(id for id in goal.done if id in seen or id not in present),
                streaks=tuple(each for each in goal.streaks if {each.catcher, each.quarry} <= seen),
                held=goal.held * self.follows_hold(goal.side),
            )
            for goal in self.battle.goals
            if {goal.side, goal.against} <= sides and (present - met).isdisjoint(goal.named)
        )

    def follows_hold(self, side: str) -> bool:
        """Under fog, they do not know how long another side has held a marker."""
        return self.battle.options.fog == "off" or side in self.eyes or players_sides(self.battle) == (side,)

    @property
    def whole_board(self) -> Board:
        """A door whose lock they do not know of is only closed, and a secret door is only the wall that it is in."""
        board = self._with_known_areas(self.battle.board_now)
        if board.secret_doors and not self.viewer.is_gm:
            board = replace(board, secret_doors=())
        if self.viewer.is_gm or not any(wall.secret for wall in board.thin_walls):
            return board
        return replace(board, thin_walls=tuple(self._door(wall) if wall.secret else wall for wall in board.thin_walls))

    def _with_known_areas(self, board: Board) -> Board:
        """An aura is known with its unit. No area says that it was left by a unit that they do not know."""
        if not board.areas:
            return board
        ids = {None, *(unit.id for unit in self.units)}
        known = (area for area in board.areas if area.follows in ids)
        return replace(board, areas=tuple(area if area.by in ids else replace(area, by=None) for area in known))

    def _door(self, door: ThinWall) -> ThinWall:
        known_to = tuple(side for side in door.known_to if side in self.sides)
        return replace(door, locked=bool(known_to), secret=bool(known_to), known_to=known_to)

    @property
    def turns(self) -> Turns:
        """Enough of where the round stands to play on from it."""
        turns, ids = self.battle.turns, [unit.id for unit in self.units]
        called, due, underway, acting, picked, pickers = (
            each and tuple(filter(set(each).__contains__, [*ids, *(lair.id for lair in self.battle.lairs)]))
            for each in (turns.called, turns.due, turns.underway, turns.acting, turns.picked, turns.pickers)
        )
        rolled = [(id, turns.initiative[id]) for id in ids if id in turns.initiative] if turns.initiative else []
        scores = {id: replace(each, gave=False) if each.gave else each for id, each in rolled}
        return Turns(
            *turns.moment,
            turns.side,
            None,
            called,
            due,
            (),
            underway,
            initiative=scores,
            human_acted=True,
            exploring=turns.exploring,
            acting=acting,
            picked=picked,
            pickers=pickers,
        )


def players_sides(battle: Battle) -> tuple[str, ...]:
    """The sides that the table knows to have a player. Until there is one, the side that players would join."""
    kinds = {(unit.side, unit.owner.id, unit.claimable): unit for unit in battle.units if not unit.hidden}
    return tuple(dict.fromkeys(unit.side for unit in kinds.values() if not battle.gm_keeps(unit))) or (PLAYERS_SIDE,)


def is_shared(battle: Battle, unit: Unit) -> bool:
    """Whether those who are only welcome on its side see its notes and exact hit points."""
    return not unit.hidden and not battle.gm_keeps(unit)


def is_public(battle: Battle, unit: Unit) -> bool:
    return secret_of(battle, [unit]) is None


def secret_of(battle: Battle, units: Collection[Unit]) -> Secret | None:
    """Who may hear of something that concerns all these units: None for everyone."""
    hidden = [unit for unit in units if unit.hidden]
    if not hidden and (battle.options.fog == "off" or not units):
        return None
    if not hidden:
        seeing = (each for each in battle.fog.memories if all(_in_sight(each, unit) for unit in units))
        return seen_by(battle, [*seeing], units)
    sides, owners = {unit.side for unit in hidden}, {unit.owner.id for unit in hidden}
    return Secret(tuple(sides) if len(sides) == 1 else (), tuple(owners) if len(owners) == 1 else ())


def _in_sight(memory: Memory, unit: Unit) -> bool:
    return unit.side == memory.side or unit.id in memory.in_sight


def seen_by(battle: Battle, memories: Collection[Memory], units: Collection[Unit] = ()) -> Secret | None:
    """Who may hear of what these saw under fog, with the owner of the `units` concerned: None for everyone."""
    sides = tuple(dict.fromkeys(each.side for each in memories if not each.scout))
    if set(sides).issuperset(players_sides(battle)):
        return None
    scouts = [battle.unit(each.scout) for each in memories if each.scout]
    owners = {unit.owner.id for unit in units}
    people = {*(unit.owner.id for unit in scouts), *(owners if len(owners) == 1 else ())}
    return Secret(tuple(dict.fromkeys(unit.side for unit in scouts)), tuple(sorted(people)), seen_by=sides)


def secret_of_change(before: Board, battle: Battle, events: Iterable[Event]) -> Secret | None:
    """Who may be told of an edit to the board in its own words, which under fog might name what lies in the dark.

    That holds of one that changed nothing, too. An area is no such edit: it is told from its hearers' view.
    """
    if battle.options.fog == "off":
        return None
    drawn = any(isinstance(event, BoardSet | TerrainLaid | BackgroundSet) for event in events)
    return Secret() if drawn or replace(before, areas=battle.board.areas) != battle.board else None


def sides_secret(battle: Battle, unit: Unit) -> Secret:
    """Who may hear of its notes and exact hit points."""
    return Secret((unit.side,), (unit.owner.id,), is_shared(battle, unit))
