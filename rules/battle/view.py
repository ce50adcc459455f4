"""A battle as someone knows it. Whatever is shown or suggested comes from a `View`, never a `Battle`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from rules.answers import Standing
from rules.battle import clocks, turns
from rules.battle.goals.catching import counts_for
from rules.battle.knowledge import SPECTATOR, Knowledge, Secret, Trust, Viewer
from rules.battle.parts.fog import Mark, Memory
from rules.battle.parts.games import HostedGame
from rules.battle.parts.goals import SideGoal, Victory
from rules.battle.parts.grapples import UNSEEN
from rules.battle.state import Absence, Background, Battle, Lair, Options, Status, TurnMode, Turns, without
from rules.battle.units import Person, Unit
from rules.board.bodies import bulk_of, overlap
from rules.board.copies import altered
from rules.field import Board, Field, Marker, Moment, Wind
from rules.system import System
from rules.systems import SYSTEMS


@dataclass(frozen=True)
class View:
    """A battle as one viewer knows it.

    `units` include those that are `down` or have `exited`; only the latter are off the map. `sides` are in turn order,
    with any that only hidden units are on last. `due` are the ids of the units that may act now, and `waiting` those of
    them that still owe an order. `players` says who moves each unit, and lacks those whose player is away. `mine` are
    the units that the viewer plays, `my_sides` the sides whose secrets they share, and `welcome_on` those where they
    share only their fellow players' notes and hit points. Under `fog` they see with the `eyes` of some sides, and
    `unseen` are the people who are waited for to move something that they cannot see. `passengers` are the riders
    that may get off now. A GM's side has no `fog`, but knows where it `lost` sight of its enemies.
    """

    viewer: Viewer
    name: str
    system_name: str
    status: Status
    options: Options
    board: Board
    wind: Wind
    house: Mapping[str, str]
    background: Background | None
    briefing: str
    gms: tuple[Person, ...]
    units: tuple[Unit, ...]
    sides: tuple[str, ...]
    moment: Moment
    turn_side: str | None
    due: tuple[str, ...]
    waiting: tuple[str, ...]
    initiative: Mapping[str, int]
    players: Mapping[str, Person]
    deadlines: Mapping[int, datetime]
    absences: tuple[Absence, ...]
    mine: tuple[str, ...]
    my_sides: tuple[str, ...]
    welcome_on: tuple[str, ...] = ()
    turns: Turns = field(default_factory=Turns)
    eyes: tuple[str, ...] = ()
    fog: Memory | None = None
    lost: tuple[Mark, ...] = ()
    unseen: tuple[Person, ...] = ()
    passengers: tuple[str, ...] = ()
    lairs: tuple[Lair, ...] = ()
    game: HostedGame | None = None
    markers: tuple[Marker, ...] = ()
    goals: tuple[SideGoal, ...] = ()
    victory: Victory | None = None

    @property
    def turn_mode(self) -> TurnMode:
        """How turns go just now."""
        return "free" if self.turns.exploring else self.options.turns

    @property
    def system(self) -> System:
        return SYSTEMS[self.system_name].under(self.house)

    @property
    def round(self) -> int:
        return self.moment[0]

    @property
    def ends_by_hand(self) -> bool:
        """A turn lasts until `/done`. A sealed order is always the whole move."""
        return self.options.manual_end and self.turn_mode != "simultaneous" and not self.turns.exploring

    @cached_property
    def field(self) -> Field:
        pieces = tuple([unit.piece for unit in self.units if unit.active])
        return Field(
            self.board, self.wind, self.house, pieces, *self.moment, markers=self.markers, ways_out=self._ways_out
        )

    @property
    def _ways_out(self) -> frozenset[tuple[str, str]]:
        goals = (goal for goal in self.goals if goal.exit and self.victory is None)
        leavers = ((goal, unit) for goal in goals for unit in self.units if counts_for(goal, unit, self.markers))
        return frozenset((marker, unit.id) for goal, unit in leavers for marker in goal.markers)

    @cached_property
    def field_ahead(self) -> Field:
        """The field that orders are judged on."""
        return altered(self.field, together=self.turn_mode == "simultaneous", unhurried=self.turns.exploring)

    def unit(self, id: str) -> Unit:
        return self._by_id[id]

    @cached_property
    def _by_id(self) -> Mapping[str, Unit]:
        return {unit.id: unit for unit in self.units}

    def hears(self, secret: Secret | None) -> bool:
        return secret is None or secret.reaches(self.viewer, self._trust)

    @cached_property
    def _trust(self) -> Trust:
        owners = {self.unit(id).owner.id for id in self.mine}
        return Trust(self.my_sides, self.welcome_on, self.eyes, owners)

    def knows(self, id: str) -> bool:
        return id in self._by_id

    def standing(self, unit: Unit) -> Standing:
        return self.system.standing(self.field, unit.piece)

    def commands(self, unit: Unit) -> bool:
        """Only its owner, their stand-in or a GM gives a unit orders."""
        return self.viewer.is_gm or unit.id in self.mine

    def may_move(self, unit: Unit) -> bool:
        """In its turn, to get off its mount, or on what it has readied."""
        return unit.id in self.due or unit.id in self.passengers or unit.ready is not None

    def enemies(self, unit: Unit) -> Sequence[Unit]:
        if unit.side not in self._enemies:
            self._enemies[unit.side] = [other for other in self.units if other.side != unit.side and other.active]
        return self._enemies[unit.side]

    @cached_property
    def _enemies(self) -> dict[str, Sequence[Unit]]:
        return {}

    def riders(self, mount: Unit) -> list[Unit]:
        return [unit for unit in self.units if unit.riding == mount.id]

    def sharing_space(self, unit: Unit) -> list[Unit]:
        """The others in play that take up some of the room that it would. A rider takes none."""
        step, body = self.system.altitude_step, self.system.body(self.field, unit.piece)
        if body is None or unit.riding:
            return []
        others = (other for other in self.units if other.active and not other.riding and other.id != unit.id)
        bodies = ((other, self.system.body(self.field, other.piece)) for other in others)
        return [other for other, its in bodies if its and overlap(bulk_of(body, step), bulk_of(its, step))]

    def as_battle(self) -> Battle:
        """A battle of just what the viewer knows, which can be played on from where the real one stands."""
        unseen = {unit.side for unit in self.units} - {unit.side for unit in self.units if not unit.hidden}
        # Another's sealed order is known only to exist. Kept, it would be flown as a hold.
        units = (replace(unit, moves=0, sealed=unit.sealed if self.commands(unit) else None) for unit in self.units)
        units = (replace(unit, grapples=without(unit.grapples, [UNSEEN])) if unit.grapples else unit for unit in units)
        return Battle(
            name=self.name,
            system=self.system_name,
            board=self.board,
            gms=self.gms,
            status=self.status,
            options=replace(self.options, role_holders=(), fog="off"),
            house=self.house,
            wind=self.wind,
            background=self.background,
            briefing=self.briefing,
            units=tuple(units),
            sides=self.sides,
            secret_sides=tuple(side for side in self.sides if side in unseen),
            turns=self.turns,
            absences=self.absences,
            lairs=self.lairs,
            markers=self.markers,
            goals=self.goals,
            victory=self.victory,
        )


def view_of(battle: Battle, viewer: Viewer = SPECTATOR) -> View:
    known = Knowledge(battle, viewer)
    ids, players = {unit.id for unit in known.units}, battle.players(known.units)
    due = [unit for unit in turns.due(battle) if unit.id in ids]
    waiting = [unit for unit in due if unit.sealed is None]
    unseen = {unit.id for unit in known.unseen} if battle.turn_mode != "free" else set()
    awaited = (battle.player(unit) for unit in turns.waiting(battle) if unit.id in unseen) if unseen else ()
    return View(
        viewer=viewer,
        name=battle.name,
        system_name=battle.system,
        status=battle.status,
        options=battle.options,
        board=known.board,
        wind=battle.wind,
        house=battle.house,
        background=battle.background,
        briefing=battle.briefing,
        gms=battle.gms,
        units=known.units,
        sides=known.order_of_sides,
        moment=battle.turns.moment,
        turn_side=battle.turns.side,
        due=tuple([unit.id for unit in due]),
        waiting=tuple([unit.id for unit in waiting if unit.id in players or not battle.on_auto(unit)]),
        initiative={
            unit.id: battle.turns.initiative[unit.id].score
            for unit in (turns.in_order(battle) if battle.turn_mode == "initiative" else ())
            if unit.id in ids and unit.id in battle.turns.initiative and not turns.is_carried(battle, unit)
        },
        players=players,
        deadlines={id: at for id, at in clocks.deadlines(battle).items() if not battle.is_host(id)},
        absences=known.absences,
        mine=tuple([unit.id for unit in known.played]),
        my_sides=known.sides,
        welcome_on=known.welcome_on,
        turns=known.turns,
        eyes=known.eyes,
        fog=known.fog,
        lost=known.lost,
        passengers=tuple(unit.id for unit in turns.passengers(battle) if unit.id in ids),
        lairs=battle.lairs,
        game=battle.game,
        markers=known.markers,
        goals=known.goals,
        victory=battle.victory,
        unseen=tuple({player.id: player for player in awaited if player}.values()),
    )


def side_view(battle: Battle, side: str, asker: Viewer | None = None) -> View:
    """What `auto` plays a side from: all that the side knows, and nothing that whoever asks may not."""
    if asker and not asker.is_gm and side not in Knowledge(battle, asker).sides:
        return view_of(battle, asker)
    return view_of(battle, Viewer(side=side))
