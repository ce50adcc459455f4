"""Stats and presets of the agility system."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from rules.answers import CheckRequest, CheckResult, Initiative, Range, Roll, RuleTable, Standing
from rules.board.sight.cover import PLAIN_COVER
from rules.board.sight.eyesight import IN_CELLS, sight_options
from rules.conditions import BINDING, Hindrance
from rules.dice.pools import Dice
from rules.field import Field, Grid, Piece
from rules.geometry.lattice import lattice_of
from rules.grid.system import GridSystem
from rules.names import pick
from rules.refusal import Refusal
from rules.stats import INIT, SPEED_MOD, Pairs, StatRule, choice_stat, flag_stat, number_stat, without_none
from rules.steps import Passage
from rules.systems.agility import checks, tables
from rules.systems.agility.crew import Crew
from rules.systems.agility.mover import AgilityHelm, Craft
from rules.systems.agility.ranges import in_metres
from rules.systems.agility.tables import AGILITIES, BANDS, TICKS
from rules.systems.agility.words import DIALECT

_DEFAULTS = {"agility": "0", "skill": "0", "band": "0", "max_band": "5", "tl": "9"}
_G_BONUSES = {"agile": 1, "afv": 1, "grav": 2}


def _band_stat(name: str, help: str, *examples: int) -> StatRule:
    """A Speed Band, by number or by name."""
    by_number, by_name = number_stat(name, help, 0, len(BANDS) - 1, *examples), choice_stat(name, help, BANDS)
    return StatRule(
        by_number.stat,
        lambda text: str(BANDS.index(by_name.read(text))) if text[:1].isalpha() else by_number.read(text),
    )


_STATS = (
    number_stat("agility", "The vehicle's Agility (0)", AGILITIES[0], AGILITIES[-1], 2, 0, -3),
    number_stat("skill", "The operator's skill and characteristic DMs together (0)", -6, 15, 1, 2),
    _band_stat("band", "The Speed Band it is at (0)", 0, 3),
    _band_stat("max_band", "Its top Speed Band (5)", 5, 7),
    number_stat("tl", "Tech Level, which is the g it can stand (9)", 0, 30, 7, 12),
    flag_stat("agile", "Stands 1 g more"),
    flag_stat("afv", "An armoured fighting vehicle: stands 1 g more"),
    flag_stat("grav", "Stands 2 g more, and as a flier can go straight up or down"),
    flag_stat("flier", "Can climb and dive"),
    flag_stat("boat", "Keeps to water, where there is any"),
    number_stat("space", "Squares along each side, on a square grid (1)", 1, 12, 2),
    number_stat("step", "Levels it can drive up or down (0)", 0, 20, 1),
    *IN_CELLS.stats,
    SPEED_MOD,
    INIT,
)


class Agility(GridSystem):
    name = "agility"
    title = "Agility"
    credit = "A draft of the Agility rules for Mongoose Traveller's Vehicle Handbook, from the publisher's forum"
    good_for = "Car chases and dogfights, for Traveller"
    known_as = {"Traveller": {}, "Traveler": {}}  # noqa: RUF012
    summary = "Traveller vehicles: your Speed Band is how far you must go, and your Agility how many degrees you turn."
    grids = ("hex", "square")
    surface = "desert"
    budget_unit = "cells"
    example_order = DIALECT.example
    changes_of_pace = ("slower", "faster")
    check_kinds = ("task", "dogfight")
    contests = ("dogfight",)
    difficulties = tuple(tables.DIFFICULTIES)
    dialect = DIALECT
    stat_rules = _STATS
    crew_keys = ("minor_actions", "task_until", "actions", checks.MARGINS)
    stats = tuple(rule.stat for rule in _STATS)
    house_rules = (*tables.HOUSE_RULES, BINDING, *sight_options(IN_CELLS, PLAIN_COVER))
    presets = {  # noqa: RUF012
        "ground car": "agility=0 max_band=5 tl=7",
        "ATV": "agility=-1 max_band=4 tl=12 step=1",
        "grav bike": "agility=3 max_band=7 tl=12 agile grav flier",
        "air/raft": "agility=1 max_band=5 tl=9 grav flier",
        "G-carrier": "agility=-1 max_band=7 tl=15 afv grav flier",
        "jet fighter": "agility=3 max_band=9 tl=7 agile flier",
        "airship": "agility=-4 max_band=3 tl=5 flier",
        "ocean freighter": "agility=-6 max_band=2 tl=6 boat",
        "crew": "agility=3 max_band=1 step=1",
    }
    preset_attacks = {  # noqa: RUF012
        "grav bike": "gun 6 fore",
        "G-carrier": "turret 12",
        "jet fighter": "cannon 10 fore; missiles 20 fore",
        "crew": "small arms 1",
    }

    def merged_stats(self, base: Mapping[str, str], typed: Mapping[str, str]) -> Mapping[str, str]:
        stats = _DEFAULTS | without_none({**base, **typed})
        band, top = int(stats["band"]), int(stats["max_band"])
        if band > top and "band" in typed:
            raise Refusal("illegal", f"band={band} is above its top speed of max_band={top}. Raise max_band too.")
        return stats | {"band": str(min(band, top))}

    def helm(self, field: Field, piece: Piece) -> tuple[Craft, AgilityHelm]:
        rules = tuple(piece.stats.items()), tuple(field.house.items())
        craft = _craft(*rules, field.board.grid, self.hindrance(field, piece))
        return craft, craft.next_round(_carried(field, piece))

    def standing(self, field: Field, piece: Piece) -> Standing:
        helm = _carried(field, piece)
        heading = helm.heading / TICKS
        standing, crew = super().standing(field, piece), Crew.of(field, piece)
        return replace(
            standing,
            heading=heading,
            state=(*standing.state, *crew.state),
            badges=(*standing.badges, *[f"busy through round {crew.until}"] * bool(crew.until)),
            facts={"heading": heading, "band": helm.band, **({"task_until": crew.until} if crew.until else {})},
        )

    def range(self, field: Field, one: Piece | str, other: Piece | str) -> Range:
        apart = super().range(field, one, other)
        return in_metres(field, apart, self.range_words(field, int(apart.distance or 0)))

    def tables(self, house: Mapping[str, str]) -> Sequence[RuleTable]:
        return tables.tables(house)

    def check(self, field: Field, piece: Piece, request: CheckRequest, dice: Dice) -> CheckResult:
        kind = pick(request.kind or ("dogfight" if request.against else "task"), self.check_kinds, "check")
        if kind == "task" and request.against:
            raise Refusal("illegal", "Only a dogfight is rolled against another unit.")
        roll, crew = checks.dogfight if kind == "dogfight" else checks.task, Crew.of(field, piece)
        if not crew.until:
            return roll(field, piece, request, dice)
        freed = replace(piece, pose=piece.pose.carrying(replace(crew, until=0).carry))
        result = roll(field, freed, request, dice)
        given_up = f"{piece.name} gives up the task that would have ended with round {crew.until}."
        return replace(result, lines=(*result.lines, given_up))

    def initiative(self, field: Field, piece: Piece, dice: Dice) -> Initiative:
        thrown = checks.throw(piece, dice).plus(int(piece.stats.get("init", 0)), "init")
        roll = Roll(thrown.faces, f"{thrown.working} = {thrown.total}")
        return Initiative(thrown.total, thrown.total - sum(thrown.faces), roll)


def _carried(field: Field, piece: Piece) -> AgilityHelm:
    """The heading and speed that it brings from its last move."""
    lattice, stats, carry = lattice_of(field.board.grid), {**_DEFAULTS, **piece.stats}, piece.pose.carry
    facing = lattice.facings.index(piece.pose.facing)
    heading = tables.ticks(carry.get("heading", facing * lattice.notch))
    return AgilityHelm(facing, heading, min(int(carry.get("band", stats["band"])), int(stats["max_band"])))


@lru_cache(maxsize=64)
def _craft(stat_pairs: Pairs, house_pairs: Pairs, grid: Grid, hindrance: Hindrance) -> Craft:
    stats, house = {**_DEFAULTS, **dict(stat_pairs)}, dict(house_pairs)
    lattice, agility, top = lattice_of(grid), int(stats["agility"]), int(stats["max_band"])
    has = {name for name, value in stats.items() if value == "yes"}
    g_limit = int(stats["tl"]) + sum(bonus for name, bonus in _G_BONUSES.items() if name in has)
    return Craft(
        lattice=lattice,
        passage=Passage("fly" if "flier" in has else "float" if "boat" in has else "walk", int(stats.get("step", 0))),
        space=1 if lattice.grid == "hex" else int(stats.get("space", 1)),
        agility=agility,
        skill=int(stats["skill"]),
        rates=tuple(tables.rate(house, each) for each in range(agility, agility + 3) if each in AGILITIES),
        cells=tables.band_cells(house)[: top + 1],
        grav="grav" in has,
        g_limit=g_limit if tables.G_FORCE.value(house) == "on" else None,
        push_crashes=tables.PUSH_CRASH.value(house) == "on",
        hindrance=hindrance,
    )
