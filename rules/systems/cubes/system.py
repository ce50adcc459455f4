"""Stats and presets of the cubes system."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from rules.answers import RuleTable
from rules.board.sight.cover import COVER_4E
from rules.board.sight.eyesight import IN_CUBES, sight_options
from rules.conditions import BINDING, FOURTH, ConditionRules, Hindrance
from rules.field import Field, Piece
from rules.geometry.lattice import SQUARE
from rules.grid.flight.pilot import LONG_RUN, Pilot
from rules.grid.modes import merge_modes, modes_of
from rules.grid.notation.compass import level_facing, whole_cells
from rules.grid.system import GridSystem
from rules.names import counted
from rules.stats import INIT, SPEED_MOD, Pairs, StatRule, choice_stat, mode_stat, number_stat
from rules.systems.cubes import tables
from rules.systems.cubes.keys import CubesPad
from rules.systems.cubes.mover import Creature, CubesHelm
from rules.systems.cubes.words import DIALECT

_MODES = ("fly", "land", "swim")
_CUBES = number_stat("speed", "Cubes in one move", 0, 100, 6, 8, 12, unit="cubes?|squares?|sq")


def _read_speed(text: str) -> str:
    feet = re.fullmatch(r"([0-9]{1,4}) ?(?:ft|feet)", text)
    return _CUBES.read(str(whole_cells(int(feet[1]), DIALECT)) if feet else text)


_SPEED = StatRule(_CUBES.stat, _read_speed)
_MANEUVER = choice_stat("maneuver", "How sharply it turns (average)", tables.MANEUVERS, {"perfect": "hover"})
_STATS = (
    _SPEED,
    _MANEUVER,
    *(mode_stat(mode, _SPEED, _MANEUVER, "8/average") for mode in _MODES),
    choice_stat("mode", "How it is moving now (fly)", _MODES),
    number_stat("space", "Cubes along each side (1)", 1, 12, 1, 2, 3),
    number_stat("step", "Levels it can step up or down on land (0)", 0, 20, 1),
    number_stat("run", "Cubes it has already gone straight (plenty)", 0, LONG_RUN, 0),
    *IN_CUBES.stats,
    SPEED_MOD,
    INIT,
)


class Cubes(GridSystem):
    name = "cubes"
    title = "Cubes"
    credit = "Wrecan's flying maneuverability for 4th-edition D&D"
    good_for = "Dragons and other fliers in three dimensions, for D&D 4e"
    summary = (
        "Flight in three dimensions: each step goes to one of 26 cubes, and clumsy fliers have few to choose from."
    )
    grids = ("square",)
    budget_unit = "cubes"
    example_order = DIALECT.example
    scale = "1 square = 1 cube"
    dialect = DIALECT
    pad = CubesPad
    stat_rules = _STATS
    stats = tuple(rule.stat for rule in _STATS)
    eyesight = IN_CUBES
    cover_rules = replace(COVER_4E, flanking=False)
    house_rules = (*tables.HOUSE_RULES, BINDING, *sight_options(IN_CUBES, cover_rules))
    presets = {  # noqa: RUF012
        "stirge": "fly=6/hover land=2/hover",
        "hawk": "fly=8/good land=2/hover",
        "griffon": "fly=10/average land=6/average space=2",
        "wyvern": "fly=8/poor land=4/average space=2",
        "young dragon": "fly=8/average land=6/good space=2",
        "ancient dragon": "fly=12/poor land=8/average space=4 step=1",
        "person": "speed=6 maneuver=hover mode=land",
        "horse": "speed=10 maneuver=average mode=land space=2",
        "elephant": "speed=8 maneuver=poor mode=land space=3",
        "bulette": "speed=6 maneuver=average mode=land space=2",
        "chariot": "speed=8 maneuver=poor mode=land space=2",
        "shark": "speed=10 maneuver=average mode=swim space=2",
        "crew": "speed=6 maneuver=hover mode=land",
    }
    preset_attacks = {  # noqa: RUF012
        "stirge": "bite 1",
        "hawk": "talons 1",
        "griffon": "claws 1",
        "wyvern": "bite 1; sting 2",
        "young dragon": "bite 2; breath 5 fore",
        "ancient dragon": "bite 3; breath 10 fore; tail 4 aft",
        "person": "melee 1",
        "horse": "hooves 1",
        "elephant": "tusks 1 fore",
        "bulette": "bite 1",
        "shark": "bite 1 fore",
        "crew": "melee 1",
    }

    def merged_stats(self, base: Mapping[str, str], typed: Mapping[str, str]) -> Mapping[str, str]:
        return merge_modes(base, typed, _MODES)

    def helm(self, field: Field, piece: Piece) -> tuple[Pilot[Any], CubesHelm]:
        stats, pose = piece.stats, piece.pose
        rules = tuple(stats.items()), tuple(field.house.items())
        creature = _creature(*rules, pose.carry.get("mode", ""), self.hindrance(field, piece))
        run = int(pose.carry.get("run", stats.get("run", LONG_RUN)))
        return creature, creature.next_round(
            CubesHelm(tables.NAMES.index(pose.facing), level_facing(SQUARE, pose), run, 0)
        )

    def condition_rules(self, house: Mapping[str, str]) -> ConditionRules:
        return FOURTH

    def measure(self, x: Any, y: Any, z: Any) -> Any:
        return np.maximum(np.maximum(x, y), z)

    def range_words(self, field: Field, distance: int) -> str:
        return counted(distance, "cube")

    def tables(self, house: Mapping[str, str]) -> Sequence[RuleTable]:
        return tables.tables(house)


@lru_cache(maxsize=64)
def _creature(stat_pairs: Pairs, house_pairs: Pairs, mode: str, hindrance: Hindrance) -> Creature:
    """The members of a group are mostly alike, and so share one."""
    stats, house = dict(stat_pairs), dict(house_pairs)
    modes = modes_of(stats, _MODES)
    return Creature(
        mode=modes.get(mode, modes[stats["mode"]]),
        modes=tuple(modes.values()),
        space=int(stats.get("space", 1)),
        clearance=int(stats.get("step", 0)),
        min_move=int(tables.MIN_MOVE.value(house)),
        pivot_cost=int(tables.PIVOT_COST.value(house)),
        exit_rules=tuple((maneuver, rule.value(house)) for maneuver, rule in tables.EXIT_RULES.items()),
        hindrance=hindrance,
    )
