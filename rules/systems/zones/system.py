"""The zones rules, as the referee asks for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

from rules import limits
from rules.answers import (
    Body,
    Border,
    Course,
    Flight,
    Key,
    Range,
    Reach,
    Route,
    RuleTable,
    Stage,
    Standing,
    ZoneOutline,
)
from rules.attacks import read_attacks
from rules.board.sight.eyesight import IN_MOVES, Eyesight
from rules.conditions import BINDING
from rules.dice.pools import Dice
from rules.field import Attack, Board, Cell, Field, Piece, Pose
from rules.foresight import Foresight, Work
from rules.house import HouseRule
from rules.instruments import Aimer, Surveyor
from rules.names import fold, quoted
from rules.refusal import Refusal
from rules.stats import INIT, SPEED_MOD, StatRule, number_stat, read_pairs, without_none
from rules.system import Effort, System
from rules.systems.zones import telling
from rules.systems.zones.fighting.areas import ZoneAimer
from rules.systems.zones.fighting.gunnery import ZoneGunnery
from rules.systems.zones.fighting.shoving import ZoneShover
from rules.systems.zones.fighting.vision import ZoneVision
from rules.systems.zones.house import HOUSE_RULES, ZONE_RULES, ZONES_SEEN, is_plain, tables
from rules.systems.zones.map import outline, places
from rules.systems.zones.map.carry import State, pose_of, state_of, turn_so_far
from rules.systems.zones.map.chart import Region, bare_chart, chart_of
from rules.systems.zones.map.footing import moves_between, point_of
from rules.systems.zones.map.surveyor import ZoneSurveyor
from rules.systems.zones.orders import helm
from rules.systems.zones.orders.courses import course_of, flights, pursue, reach, route, stages
from rules.systems.zones.orders.foresight import ZoneForesight
from rules.systems.zones.orders.walk import speed_of
from rules.systems.zones.orders.words import PLAIN_VERBS, VERBS, walk_of

_IN_ZONES = Eyesight("zones", (("zones?|moves?", 1),), ("0", "1"), default=IN_MOVES.default)
_LIGHT_POSITIONS = 1_000  # a search of this many takes a few milliseconds


def _stats(eyesight: Eyesight) -> tuple[StatRule, ...]:
    speed = number_stat("speed", "Moves a turn (1)", 0, limits.ZONE_MOVES, 1, 2, 3, unit=eyesight.spellings[0][0])
    return speed, *eyesight.stats, SPEED_MOD, INIT


class Zones(System):
    name = "zones"
    title = "Zones"
    credit = "After “FATE-style zones with polygonal grid”, a movement guide published on Gingko."
    good_for = "Named areas in place of a grid, for Fate and other story games"
    known_as = {"Fate": {}, "Fate Core": {}}  # noqa: RUF012
    summary = "No grid and no facing: units move through named zones, at the centre or some way out toward a side."
    grids = ("square",)
    surface = "parchment"
    budget_unit = "moves"
    example_order = "to Gate"
    eyesight = IN_MOVES
    stats = tuple(rule.stat for rule in _stats(IN_MOVES))
    verbs = VERBS
    presets = MappingProxyType(
        {"walker": "speed=1", "runner": "speed=2", "horse": "speed=3", "car": "speed=4", "fixture": "speed=0"}
    )
    preset_attacks = MappingProxyType({"walker": "melee 0", "runner": "melee 0", "horse": "melee 0"})
    house_rules: Sequence[HouseRule] = (*HOUSE_RULES, BINDING, IN_MOVES.option)
    altitude_unit = None
    map_holds = ("zones",)
    orders_name_cells = False

    def under(self, house: Mapping[str, str]) -> "Zones":
        return _PLAIN if is_plain(house) else self

    def extent(self, board: Board) -> Sequence[str]:
        return ()

    def is_place(self, field: Field, text: str) -> bool:
        return fold(text) in map(fold, self.places(field))

    def map_lacks(self, board: Board) -> str:
        return "" if board.zones else "lay out the map with /zone grid"

    def read_stats(self, text: str, base: Mapping[str, str]) -> Mapping[str, str]:
        return {"speed": "1", **without_none({**base, **read_pairs(text, _stats(self.eyesight))})}

    def read_attacks(self, text: str) -> tuple[Attack, ...]:
        return read_attacks(text, self.eyesight.spellings, has_arcs=False)

    def place(
        self,
        field: Field,
        stats: Mapping[str, str],
        at: str,
        *,
        facing: str | None = None,
        altitude: str | None = None,
        moving: Piece | None = None,
        count: int = 1,
    ) -> list[Pose]:
        if altitude is not None and fold(altitude) != "0":
            raise Refusal("illegal", f"Zones have no altitude, so leave out {quoted(altitude)}.")
        chart = chart_of(field)
        so_far = turn_so_far(moving) if moving else (None, False, 0)
        return [pose_of(chart, State(places.read_position(chart, field, at), None, *so_far))] * count

    def restat(self, field: Field, piece: Piece, text: str, base: Mapping[str, str] | None = None) -> Piece:
        return replace(piece, stats=self.read_stats(text, piece.stats if base is None else base))

    def settle(self, field: Field, piece: Piece) -> Pose:
        chart = chart_of(field)
        return pose_of(chart, state_of(chart, field, piece))

    def shifted(self, pose: Pose, by: Cell) -> Pose:
        """A place is kept by its zone, which has slid."""
        return pose

    def standing(self, field: Field, piece: Piece) -> Standing:
        chart = chart_of(field)
        try:
            state = state_of(chart, field, piece)
        except Refusal:  # where it was last seen is in the fog, or the zone that it left by has been removed
            return Standing("an unknown place", piece.pose.cell, 0, None)
        speed, cut = speed_of(field, piece)
        return telling.standing(chart, replace(state, left=state.left_with(cut)), speed)

    def body(self, field: Field, piece: Piece) -> Body | None:
        return None

    def aimer(self, field: Field) -> Aimer:
        return ZoneAimer(field)

    def surveyor(self, field: Field) -> Surveyor:
        return ZoneSurveyor(field)

    def range(self, field: Field, one: Piece | str, other: Piece | str) -> Range:
        chart = bare_chart(field)
        start, end = (
            places.read_position(chart, field, each) if isinstance(each, str) else state_of(chart, field, each).footing
            for each in (one, other)
        )
        moves = moves_between(chart, start, end)
        if moves is None:
            return Range(None, "Unreachable: no open border leads there")
        far = telling.far(chart, moves)
        if not moves:
            return Range(0, f"{far}: the same zone" if chart.steering.plain else far, brief=far)
        bearing = outline.compass_point(outline.bearing(point_of(chart, start), point_of(chart, end)))
        return Range(moves, f"{far}, to the {bearing}", brief=f"{far} {bearing}")

    def gunnery(self, field: Field) -> ZoneGunnery:
        return ZoneGunnery(field)

    def vision(self, field: Field) -> ZoneVision:
        return ZoneVision(field)

    def tables(self, house: Mapping[str, str]) -> Sequence[RuleTable]:
        return tables(house)

    def areas(self, field: Field) -> Sequence[ZoneOutline]:
        return [_area(region) for region in chart_of(field).regions.values()]

    def places(self, field: Field) -> Sequence[str]:
        return list(places.place_names(chart_of(field)))

    def plan(self, field: Field, piece: Piece, order: str, *, finish: bool = True) -> Course:
        return course_of(walk_of(field, piece, unhurried=field.unhurried).take(order), finish=finish)

    def force(self, field: Field, piece: Piece, order: str) -> Course:
        return course_of(walk_of(field, piece, forced=True).take(order))

    def shover(self, field: Field) -> ZoneShover:
        return ZoneShover(field)

    def hold(self, field: Field, piece: Piece) -> Course:
        return self.plan(field, piece, "")

    def fly(self, field: Field, courses: Sequence[Course], dice: Dice) -> list[Flight]:
        return flights(courses)

    def stages(self, field: Field, course: Course) -> Sequence[Stage]:
        return stages(field, course)

    def finish_turn(self, field: Field, piece: Piece) -> Pose:
        return self.hold(field, piece).end

    def keys(self, field: Field, piece: Piece, order: str, shift: str = "") -> Sequence[Sequence[Key]]:
        return helm.keys(field, piece, order, shift)

    def searches(self, field: Field, order: str) -> int:
        bare_goal = any(fold(zone.name) == fold(order) for zone in field.board.zones)
        return int(bare_goal or chart_of(field).position_count > _LIGHT_POSITIONS)

    def effort(self, field: Field, piece: Piece, *, double: bool = False, after: str = "") -> Effort:
        return "heavy" if self.searches(field, "") else "light"

    def reach(self, field: Field, piece: Piece, *, double: bool = False, after: str = "", risky: bool = True) -> Reach:
        return reach(field, piece, after, double=double, risky=risky)

    def route(self, field: Field, piece: Piece, goal: str) -> Route:
        return route(field, piece, goal)

    def foresight(self, field: Field, work: Work) -> Foresight:
        return ZoneForesight(field, work)

    def pursue(self, field: Field, piece: Piece, other: Piece, *, flee: bool = False) -> Course:
        return pursue(field, piece, other, flee=flee)


class PlainZones(Zones):
    """How the rules read under `zone_rules` plain. Moves are judged by the field's house rules in either class."""

    title = "Plain Fate zones"
    credit = "Zones as Fate Core plays them."
    summary = "No grid and no facing: a unit is in a named zone, each border is one move, and range is in zones."
    eyesight = _IN_ZONES
    stats = tuple(rule.stat for rule in _stats(_IN_ZONES))
    verbs = PLAIN_VERBS
    house_rules = (ZONE_RULES, ZONES_SEEN, BINDING, _IN_ZONES.option)


_PLAIN = PlainZones()


def _area(region: Region) -> ZoneOutline:
    borders = tuple(Border(side.start, side.end, side.given_name, side.closed, side.cost) for side in region.sides)
    if region.steering.plain:
        return ZoneOutline(region.zone.name, 0, region.zone.aspects, region.centre, borders, ())
    marked = tuple(side.start for side in region.sides if side.marked)
    zone = region.zone
    return ZoneOutline(zone.name, zone.size, zone.aspects, region.centre, borders, marked, region.edge_points)
