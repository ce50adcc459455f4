"""Stats, presets and trip checks of the vehicles system."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from rules.answers import CheckRequest, CheckResult, Roll, RuleTable
from rules.board.areas.shapes import SHAPES_PF2E
from rules.board.sight.cover import PLAIN_COVER
from rules.board.sight.eyesight import IN_FEET, sight_options
from rules.board.sight.plane import Figure
from rules.conditions import BINDING, Hindrance
from rules.dice.formula import signed
from rules.dice.pools import Dice
from rules.field import Field, Piece
from rules.geometry.lattice import SQUARE
from rules.grid.flight.pilot import LONG_RUN
from rules.grid.flight.poses import MOVE
from rules.grid.modes import merge_modes, modes_of
from rules.grid.system import GridSystem
from rules.ground.passages import Ground
from rules.house import whole_number
from rules.names import fold, pick
from rules.refusal import Refusal
from rules.stats import INIT, SPEED_MOD, Pairs, choice_stat, mode_stat, number_stat
from rules.system import Effort
from rules.systems.vehicles import tables
from rules.systems.vehicles.mover import FRESH, PRONE, Vehicle, VehicleHelm
from rules.systems.vehicles.tables import MANEUVERS, MODES
from rules.systems.vehicles.words import DIALECT, SQUARE_FEET

_FEET = "ft|feet"
_SPEED = number_stat("speed", "Feet in one move", 0, 1_000, 30, 40, 60, unit=_FEET)
_MANEUVER = choice_stat("maneuver", "Its column of the tables (average)", MANEUVERS)
_STATS = (
    _SPEED,
    _MANEUVER,
    *(mode_stat(mode, _SPEED, _MANEUVER, "40/average") for mode in MODES),
    choice_stat("mode", "How it is moving now (land)", MODES),
    number_stat("space", "Squares along each side (1)", 1, 12, 1, 2, 3),
    number_stat("height", "A mech's height in ft, for clearance and sight (10 × space)", 1, 500, 10, 20, unit=_FEET),
    number_stat("step", "Feet it can step up or down (0; a mech's clearance)", 0, 500, 5, unit=_FEET),
    number_stat("pilot", "The pilot's skill modifier (0)", -20, 60, 5),
    number_stat("run", "Feet it has already gone straight (plenty)", 0, LONG_RUN, 0, unit=_FEET),
    *IN_FEET.stats,
    SPEED_MOD,
    INIT,
)


class Vehicles(GridSystem):
    name = "vehicles"
    title = "Vehicles"
    credit = "The Greasemonkey rules of the Trinity setting, on the RPGnet wiki"
    good_for = "Mechs, cars and aircraft, for d20 games"
    known_as = {"Mechs": {}, "Greasemonkey": {}}  # noqa: RUF012
    summary = "d20 mechs, cars and aircraft on 5 ft squares: turns need a run-up, and slow aircraft stall."
    grids = ("square",)
    surface = "road"
    budget_unit = "ft"
    example_order = DIALECT.example
    altitude_unit = "ft"
    altitude_step = SQUARE_FEET
    range_step = SQUARE_FEET
    shape_rules = SHAPES_PF2E
    scale = "1 square = 5 ft"
    default_ceiling = 2_000
    check_kinds = ("trip",)
    dialect = DIALECT
    stat_rules = _STATS
    stats = tuple(rule.stat for rule in _STATS)
    eyesight = IN_FEET
    house_rules = (*tables.HOUSE_RULES, BINDING, *sight_options(IN_FEET, PLAIN_COVER))
    presets = {  # noqa: RUF012
        "person": "mode=land speed=30 maneuver=perfect step=5",
        "motorbike": "mode=land speed=60 maneuver=good",
        "go-kart": "mode=land speed=50 maneuver=average",
        "truck": "mode=land speed=50 maneuver=poor space=2",
        "land crawler": "mode=land speed=30 maneuver=clumsy space=3 step=5",
        "power armor": "mode=mech speed=30 maneuver=perfect",
        "scout mech": "mode=mech speed=40 maneuver=good space=2",
        "mech": "mode=mech speed=20 maneuver=average",
        "siege mech": "mode=mech speed=30 maneuver=poor space=3",
        "colossus": "mode=mech speed=40 maneuver=clumsy space=4",
        "drone": "mode=fly speed=30 maneuver=perfect",
        "gyrocopter": "mode=fly speed=50 maneuver=good",
        "ornithopter": "mode=fly speed=40 maneuver=average",
        "biplane": "fly=80/poor land=30/poor space=2",
        "sky barge": "mode=fly speed=40 maneuver=clumsy space=4",
        "diving suit": "swim=20/perfect land=15/perfect",
        "sea sled": "mode=swim speed=40 maneuver=good",
        "submersible": "mode=swim speed=60 maneuver=average",
        "submarine": "mode=swim speed=50 maneuver=poor space=2",
        "leviathan": "mode=swim speed=40 maneuver=clumsy space=3",
        "flying car": "land=50/average fly=40/poor",
        "crew": "mode=land speed=30 maneuver=perfect step=5",
    }
    preset_attacks = {  # noqa: RUF012
        "person": "melee 5",
        "land crawler": "turret 120",
        "power armor": "fist 5; rifle 60",
        "scout mech": "gun 90 fore",
        "mech": "fist 5; cannon 120 fore",
        "siege mech": "fist 10; cannon 200 fore",
        "colossus": "fist 15; cannon 200 fore port starboard",
        "biplane": "guns 100 fore",
        "sky barge": "cannon 120 port starboard",
        "diving suit": "harpoon 30",
        "submarine": "torpedo 150 fore",
        "leviathan": "ram 5 fore; torpedo 150 fore aft",
        "crew": "melee 5",
    }

    def merged_stats(self, base: Mapping[str, str], typed: Mapping[str, str]) -> Mapping[str, str]:
        return merge_modes(base, typed, MODES)

    def effort(self, field: Field, piece: Piece, *, double: bool = False, after: str = "") -> Effort:
        """Turning by the square multiplies the helms, which the size of the search's box does not show."""
        needed = super().effort(field, piece, double=double, after=after)
        return "slow" if needed == "heavy" and tables.MAX_TURN.value(field.house) == "square" else needed

    def helm(self, field: Field, piece: Piece) -> tuple[Vehicle, VehicleHelm]:
        stats, carry = piece.stats, piece.pose.carry
        rules = tuple(stats.items()), tuple(field.house.items())
        vehicle = _vehicle(*rules, carry.get("mode", ""), self._on_the_helm(field, piece))
        helm = VehicleHelm(
            facing=SQUARE.facings.index(piece.pose.facing),
            left=0,
            run=int(carry.get("run", stats.get("run", LONG_RUN))),
            debt=carry.get("debt", 0),
            phase=PRONE if carry.get("prone") and vehicle.mode.name == "mech" else FRESH,
            fallen=carry.get("fallen", 0) if vehicle.mode.name == "fly" else 0,
        )
        return vehicle, vehicle.next_round(helm)

    def _on_the_helm(self, field: Field, piece: Piece) -> Hindrance:
        """On the ground, a vehicle whose pilot cannot act has no need to go on."""
        hindrance, pose = self.hindrance(field, piece), piece.pose
        if hindrance.helpless and not hindrance.held:
            ground = Ground(field.board, SQUARE_FEET, self.body(field, piece).space)
            if pose.altitude <= ground.floor(pose.cell):
                return hindrance._replace(held=hindrance.helpless)
        return hindrance

    def figure(self, field: Field, what: Piece | str) -> Figure:
        """A mech is as tall as its `height`, rounded up to a cube."""
        figure = super().figure(field, what)
        if isinstance(what, str) or self.present_stats(what)["mode"] != "mech":
            return figure
        return figure._replace(tall=-(-self.helm(field, what)[0].height // SQUARE_FEET))

    def measure(self, x: Any, y: Any, z: Any) -> Any:
        largest, least = np.maximum(np.maximum(x, y), z), np.minimum(np.minimum(x, y), z)
        return SQUARE_FEET * (largest + (x + y + z - largest - least) // 2)

    def range_words(self, field: Field, distance: int) -> str:
        return f"{distance:,} ft"

    def tables(self, house: Mapping[str, str]) -> Sequence[RuleTable]:
        return tables.tables(house)

    def check(self, field: Field, piece: Piece, request: CheckRequest, dice: Dice) -> CheckResult:
        pick(request.kind or "trip", self.check_kinds, "check")
        vehicle, _ = self.helm(field, piece)
        if vehicle.mode.name != "mech":
            raise Refusal("illegal", f"Only a mech makes trip checks, and {piece.name} is in {vehicle.mode.name} mode.")
        if request.duration or request.hurry or request.minor_actions or request.against:
            raise Refusal("illegal", "A trip check takes only a difficulty.")
        if request.difficulty is None:
            raise Refusal("incomplete", "A trip check needs the number to reach, like difficulty:15.")
        target = whole_number(fold(request.difficulty).removeprefix("dc"), 1, 99, "The difficulty")
        face = dice.roll(20)
        total = face + vehicle.skill + vehicle.handling.trip
        added = signed(vehicle.skill, "pilot") + signed(vehicle.handling.trip, vehicle.mode.maneuver)
        verdict = "a success" if total >= target else "a failure"
        roll = Roll((face,), f"Trip check: d20 ({face}){added} = {total} against {target}, {verdict}")
        facts = {"check": {"total": total, "success": total >= target}}
        if total >= target:
            return CheckResult((roll.working, f"{piece.name} keeps its feet."), (roll,), facts)
        carry = {**piece.pose.carry, "prone": True, "run": 0}
        if MOVE in carry:  # it has moved already this turn, and can do no more
            helm = {**carry[MOVE]["helm"], "phase": PRONE}
            carry[MOVE] = {"helm": helm, "rank": carry[MOVE]["rank"], "over": True}
        line = f"{piece.name} falls prone, and must stand before it can move again."
        return CheckResult((roll.working, line), (roll,), facts, {piece.id: replace(piece.pose, carry=carry)})


@lru_cache(maxsize=64)
def _vehicle(stat_pairs: Pairs, house_pairs: Pairs, using: str, hindrance: Hindrance) -> Vehicle:
    stats, house = dict(stat_pairs), dict(house_pairs)
    modes, space = modes_of(stats, MODES), int(stats.get("space", 1))
    return Vehicle(
        mode=modes.get(using, modes[stats["mode"]]),
        handlings=tuple((mode, tables.handling(house, mode.name, mode.maneuver)) for mode in modes.values()),
        space=space,
        height=int(stats.get("height", 10 * space)),
        step_up=int(stats["step"]) if "step" in stats else None,
        skill=int(stats.get("pilot", 0)),
        turns_by_square=tables.MAX_TURN.value(house) == "square",
        scale_check=int(tables.SCALE_CHECK.value(house)),
        jump_check=int(tables.JUMP_CHECK.value(house)),
        stands_in_half=tables.STAND_COST.value(house) == "half",
        hindrance=hindrance,
    )
