"""The skyship system: its wind, initiative and presets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from rules.answers import Initiative, Roll, RuleTable, Weather
from rules.board.sight.cover import PLAIN_COVER
from rules.board.sight.eyesight import IN_CELLS, sight_options
from rules.conditions import BINDING, Hindrance
from rules.dice.pools import Dice
from rules.field import Field, Piece, Wind
from rules.geometry.lattice import HEX
from rules.grid.flight.pilot import LONG_RUN
from rules.grid.house import numbers
from rules.grid.system import GridSystem
from rules.stats import Pairs
from rules.systems.skyship import stats as ships
from rules.systems.skyship import tables
from rules.systems.skyship.mover import FULL_SAIL, SAILS, Skyship, SkyshipHelm
from rules.systems.skyship.tables import PACES, POINTS_OF_SAIL, STRENGTHS, TURN_RULES
from rules.systems.skyship.words import DIALECT
from rules.weather import WIND_POINTS

_SHIFTS = (("backs", -2, 0), ("veers", 2, 0), ("drops", 0, -1), ("rises", 0, 1))  # points of the compass, and strength


class Skyships(GridSystem):
    name = "skyship"
    title = "Skyships"
    credit = "Bruce Heard's Skyship Combat Mechanics for Calidar (2017)"
    good_for = "Flying ships and monsters that sail with the wind, on hexes"
    known_as = {"Calidar": {}, "Airships": {}}  # noqa: RUF012
    summary = "Flying ships and monsters on hexes: the wind sets your speed, and you must fly straight before you turn."
    grids = ("hex",)
    surface = "sky"
    budget_unit = "MV"
    example_order = DIALECT.example
    scale = "1 level ≈ 100 ft"
    has_wind = True
    lowest_first = True
    rerolls_initiative = True
    dialect = DIALECT
    stat_rules = ships.STATS
    stats = tuple(rule.stat for rule in ships.STATS)
    house_rules = (*tables.HOUSE_RULES, BINDING, *sight_options(IN_CELLS, PLAIN_COVER))
    presets = {  # noqa: RUF012
        "galley": "drive=oars speed=3",
        "longship": "drive=oars speed=3",
        "twin-master": "drive=sail masts=2",
        "galleon": "drive=sail masts=3",
        "clipper": "drive=sail masts=4",
        "draconic warship": "class=C drive=sail masts=3",
        "small airship": "drive=magic length=30 speed=5",
        "medium airship": "drive=magic length=90 speed=5",
        "large airship": "drive=magic length=150 speed=4",
        "ironclad": "drive=engine speed=4",
        "monolith": "drive=magic size=monolith speed=2",
        "small dragon": "drive=wings size=horse speed=3",
        "large dragon": "drive=wings size=large speed=4",
        "pegasus": "drive=wings size=horse speed=5",
        "roc": "drive=wings size=gargantuan speed=5",
        "ghost": "drive=magic speed=3",
        "glider": "drive=fixed-wing speed=5",
        "crew": "drive=oars speed=1",
    }
    preset_attacks = {  # noqa: RUF012
        "galley": "ram 1 fore; catapult 3 fore",
        "longship": "archers 2",
        "twin-master": "ballistas 3 port starboard",
        "galleon": "ballistas 3 port starboard; catapult 4 fore",
        "clipper": "ballistas 3 port starboard",
        "draconic warship": "ballistas 3 port starboard; fire 2 fore",
        "small airship": "ballista 3 fore",
        "medium airship": "ballistas 3 port starboard",
        "large airship": "ballistas 3 port starboard; catapult 4 fore",
        "ironclad": "cannon 5 port starboard; ram 1 fore",
        "monolith": "catapults 4",
        "small dragon": "claws 1; breath 1 fore",
        "large dragon": "claws 1; breath 2 fore",
        "pegasus": "hooves 1",
        "roc": "talons 1",
        "ghost": "touch 1",
        "crew": "melee 1",
    }

    def merged_stats(self, base: Mapping[str, str], typed: Mapping[str, str]) -> Mapping[str, str]:
        return ships.merged(base, typed)

    def helm(self, field: Field, piece: Piece) -> tuple[Skyship, SkyshipHelm]:
        stats, carry, drive = piece.stats, piece.pose.carry, piece.stats["drive"]
        ship = _ship(tuple(stats.items()), tuple(field.house.items()), field.wind, self.hindrance(field, piece))
        run = int(carry.get("run", stats.get("run", LONG_RUN)))
        sail = SAILS.index(carry.get("sail", "full")) if drive == "sail" else FULL_SAIL
        plunged = carry.get("plunged", 0) if drive in ("wings", "fixed-wing") else 0
        return ship, ship.next_round(SkyshipHelm(HEX.facings.index(piece.pose.facing), run, sail, plunged))

    def tables(self, house: Mapping[str, str]) -> Sequence[RuleTable]:
        return tables.tables(house)

    def initiative(self, field: Field, piece: Piece, dice: Dice) -> Initiative:
        return replace(super().initiative(field, piece, dice), tiebreak=self.helm(field, piece)[1].mv)

    def weather(self, field: Field, dice: Dice) -> Weather | None:
        if tables.WIND_SHIFT.value(field.house) != "on":
            return None
        faces = dice.roll(6), dice.roll(6)
        shifts = dict(zip(numbers(tables.SHIFT_ROLLS.value(field.house)), _SHIFTS, strict=True))
        verb, points, gust = shifts.get(sum(faces), ("holds", 0, 0))
        source = WIND_POINTS[(WIND_POINTS.index(field.wind.source) + points) % len(WIND_POINTS)]
        wind = Wind(source, min(max(field.wind.strength + gust, STRENGTHS[0]), STRENGTHS[-1]))
        working = f"Wind: 2d6 ({faces[0]}, {faces[1]}) = {sum(faces)}, and it {'holds' if wind == field.wind else verb}"
        return Weather(wind, Roll(faces, working))


def _mv(house: Mapping[str, str], wind: Wind, stats: Mapping[str, str], angle: int) -> int:
    """Under full sail, at so many degrees off the wind."""
    drive, strength, point = stats["drive"], wind.strength, POINTS_OF_SAIL[angle][1]
    if drive not in ("sail", "wings"):
        return int(stats["speed"])
    bonus = tables.wind_bonus(house, drive, angle, strength)
    if drive == "wings":
        return int(stats["speed"]) + bonus
    return (0 if point is None else ships.rig(stats, house)[point]) + bonus if strength else 0


@lru_cache(maxsize=64)
def _ship(stat_pairs: Pairs, house_pairs: Pairs, wind: Wind, hindrance: Hindrance) -> Skyship:
    stats, house = dict(stat_pairs), dict(house_pairs)
    drive, rating, source = stats["drive"], ships.rating(stats), 30 * WIND_POINTS.index(wind.source)
    angles = [abs((HEX.notch * facing - source + 180) % 360 - 180) for facing in range(6)]
    return Skyship(
        rating=rating,
        drive=drive,
        base_speed=int(stats.get("speed", 0)),
        skill=int(stats.get("skill", 0)),
        mvs=tuple(_mv(house, wind, stats, angle) for angle in angles),
        points=tuple(POINTS_OF_SAIL[angle][0] for angle in angles),
        turning=tuple(numbers(TURN_RULES[rating, pace].value(house)) for pace in PACES),
        slow_mv=int(tables.SLOW_MV.value(house)),
        fast_mv=int(tables.FAST_MV.value(house)),
        modifiers=tuple(tables.modifiers(tables.TURN_MODIFIERS.value(house)).items()),
        must_spend=drive in tables.MUST_SPEND.value(house).split(),
        sail_notches=int(tables.SAIL_NOTCHES.value(house)),
        pull_out=int(tables.PULL_OUT.value(house)),
        hindrance=hindrance,
    )
