"""`System` for one game on foot."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from rules.answers import Body, Course, Reach, RuleTable, Standing
from rules.board.sight.eyesight import sight_options
from rules.board.terrain import terrain_of
from rules.conditions import ConditionRules
from rules.field import Attack, Field, Piece, Pose
from rules.geometry.cells import cell_name, is_cell, on_board, read_cell
from rules.geometry.lattice import lattice_of
from rules.grid.flight.track import Track
from rules.grid.foreseeing.future import Tempo
from rules.grid.notation.order import read_order
from rules.grid.system import GridSystem
from rules.ground.footway import Footway
from rules.ground.passages import Position
from rules.refusal import Refusal
from rules.systems.on_foot import games, stats, tables, ways
from rules.systems.on_foot.games import Game, GameName
from rules.systems.on_foot.keys import FootPad
from rules.systems.on_foot.others import Others, reaches, size_of, space_of
from rules.systems.on_foot.presets import PRESETS
from rules.systems.on_foot.turns import FLY, HOVER, MODES, TURNS, WALK, FootHelm
from rules.systems.on_foot.walker import Walker
from rules.systems.on_foot.words import DIALECTS


class _About(NamedTuple):
    title: str
    good_for: str
    summary: str
    credit: str
    known_as: Mapping[str, Mapping[str, str]]


_ABOUT: Mapping[GameName, _About] = {
    "5e": _About(
        "D&D 5e",
        "Dungeons & Dragons, fifth edition, 2024 or 2014: people and monsters on squares",
        "Fifth-edition D&D, 2024 or 2014, on 5 ft squares: Dash, Disengage and opportunity attacks.",
        "Includes material from the System Reference Documents 5.1 and 5.2.1 by Wizards of the Coast LLC "
        "(dndbeyond.com/srd), under CC-BY-4.0 (creativecommons.org/licenses/by/4.0). This bot is unofficial",
        {
            **{name: {} for name in ("D&D", "One D&D", "5.5e", "D&D 5.5e")},
            **{
                f"{game} {year[short:]}": {"edition": year}
                for game in ("5e", "D&D", "D&D 5e")
                for year in ("2024", "2014")
                for short in (0, 2)
            },
        },
    ),
    "pf2e": _About(
        "Pathfinder 2e",
        "Pathfinder Second Edition: people and monsters on squares",
        "Pathfinder Second Edition on 5 ft squares: three actions, Stride, Step and Reactive Strikes.",
        "Pathfinder Second Edition is Paizo's, used under its Community Use Policy (paizo.com/licenses/communityuse). "
        "This bot is free and unofficial: Paizo has not published, endorsed or approved it",
        {"Pathfinder": {}, "Pathfinder Remaster": {}, "Pathfinder 2e Remaster": {}},
    ),
    "4e": _About(
        "D&D 4e",
        "Dungeons & Dragons, fourth edition: people and monsters on squares",
        "Fourth-edition D&D in squares: shift, run, charge and opportunity attacks.",
        "4th-edition D&D by Wizards of the Coast. This bot is unofficial",
        {},
    ),
}


_STALLING = "It has spent no action on flying, so it will fall as its next turn comes. One action to hover keeps it up"


class OnFoot(GridSystem):
    """Range depends on the option `diagonals`, so whatever measures is asked of the twin that `alternates` or not."""

    grids = ("square", "hex")
    surface = "dungeon"
    pad = FootPad
    has_facing = False
    reads_stat_blocks = True
    ends_by_hand = True

    def __init__(self, game: Game, *, alternates: bool | None = None) -> None:
        self._game, self._alternates = game, game.diagonals == "5-10" if alternates is None else alternates
        self.name, self.dialect = game.name, DIALECTS[game.name]
        self.title, self.good_for, self.summary, self.credit, self.known_as = _ABOUT[game.name]
        self.presets = {name: typed for name, (typed, _) in PRESETS[game.name].items()}
        self.preset_attacks = {name: attacks for name, (_, attacks) in PRESETS[game.name].items()}
        self.example_order = self.dialect.example
        self.altitude_step = self.range_step = game.square
        self.budget_unit = "ft" if game.square > 1 else "squares"
        if game.square > 1:
            self.altitude_unit, self.scale, self.default_ceiling = "ft", "1 square = 5 ft", 2_000
        self.eyesight, self.cover_rules, self.shape_rules = stats.eyesight(game), game.cover, game.shapes
        self.edge_save = game.edge_save
        self.stat_rules = stats.stat_rules(game)
        self.stats = tuple(rule.stat for rule in self.stat_rules)
        self.house_rules = (*tables.house_rules(game), *sight_options(self.eyesight, game.cover))

    def __reduce__(self) -> tuple[Any, ...]:
        return _named, (self.name, self._alternates)

    def game(self, house: Mapping[str, str]) -> Game:
        return games.FIFTH_2014 if self.name == "5e" and tables.EDITION.value(house) == "2014" else self._game

    def condition_rules(self, house: Mapping[str, str]) -> ConditionRules:
        return self.game(house).conditions

    def tables(self, house: Mapping[str, str]) -> Sequence[RuleTable]:
        return tables.tables(self.game(house), alternates=self._alternating(house))

    # Measuring

    def _alternating(self, house: Mapping[str, str]) -> bool:
        return house.get("diagonals", self._game.diagonals) == "5-10"

    @cached_property
    def _twin(self) -> Self:
        return type(self)(self._game, alternates=not self._alternates)

    def measuring(self, field: Field) -> Self:
        return self if self._alternating(field.house) == self._alternates else self._twin

    def measure(self, x: Any, y: Any, z: Any) -> Any:
        largest = np.maximum(np.maximum(x, y), z)
        if self._alternates:
            largest = largest + (x + y + z - largest - np.minimum(np.minimum(x, y), z)) // 2
        return self._game.square * largest

    def reaches(self, reach: int, x: int, y: int, z: int) -> bool:
        return bool(reaches(self._game, self.measure, reach, x, y, z))

    def range_words(self, field: Field, distance: int) -> str:
        return self._game.distance(distance) if self._game.square > 1 else super().range_words(field, distance)

    def height_words(self, height: int) -> str:
        return self._game.distance(height)

    # Setting up

    def merged_stats(self, base: Mapping[str, str], typed: Mapping[str, str]) -> Mapping[str, str]:
        return stats.merged(self._game, base, typed)

    def read_stats(self, text: str, base: Mapping[str, str]) -> Mapping[str, str]:
        return super().read_stats(stats.pasted(self._game, text, self.stat_rules).pairs, base)

    def unread_stats(self, text: str) -> Sequence[str]:
        return stats.pasted(self._game, text, self.stat_rules).unread

    def read_attacks(self, text: str) -> tuple[Attack, ...]:
        attacks = super().read_attacks(text)
        if aimed := next((attack for attack in attacks if attack.arcs), None):
            raise Refusal("unreadable", f"Nobody has a front in these rules, so give {aimed.name} only a range.")
        return attacks

    def restat(self, field: Field, piece: Piece, text: str, base: Mapping[str, str] | None = None) -> Piece:
        return super().restat(field, piece, stats.pasted(self._game, text, self.stat_rules).pairs, base)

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
        """One that is put in the air flies, and one put under water swims."""
        try:
            return super().place(field, stats, at, altitude=altitude, moving=moving, count=count)
        except Refusal:
            for mode in (each for each in MODES[1:3] if each in stats and altitude is not None):
                moved = moving and replace(moving, pose=_in_mode(moving.pose, mode))
                with suppress(Refusal):
                    poses = super().place(
                        field, {**stats, "mode": mode}, at, altitude=altitude, moving=moved, count=count
                    )
                    if mode == "fly" or poses[0].altitude < 0:
                        return [pose.carrying({"idle": False}) for pose in poses]
            raise

    # Looking

    def size(self, field: Field, piece: Piece) -> int:
        return size_of(piece) - games.MEDIUM + 1

    def body(self, field: Field, piece: Piece) -> Body:
        space = self._space(field, piece)
        if space > 1 and on_board(field.board, piece.pose.cell):
            ground = Footway(field.board, self.altitude_step, space)
            space -= ground.squeezed(Position(piece.pose.cell, piece.pose.altitude))
        return Body(piece, space)

    def _space(self, field: Field, piece: Piece) -> int:
        return 1 if field.board.grid == "hex" else space_of(size_of(piece))

    def standing(self, field: Field, piece: Piece) -> Standing:
        standing, space = super().standing(field, piece), self.body(field, piece).space
        squeezed = space < standing.space
        airborne = standing.airborne and not squeezed
        return replace(
            standing, facing=None, space=space, airborne=airborne, state=(*standing.state, *["squeezing"] * squeezed)
        )

    # Moving

    def helm(self, field: Field, piece: Piece) -> tuple[Walker, FootHelm]:
        game, stats, terrain = self.game(field.house), piece.stats, terrain_of(field.board, self.altitude_step)
        speeds = tuple(int(stats[name]) if name in stats else None for name in ("speed", *MODES[1:]))
        name = piece.pose.carry.get("mode", stats.get("mode"))
        mode = MODES.index(name) if name in stats else WALK
        turn = TURNS[game.name](game, speeds, game.conditions.on(field, piece))
        walker = Walker(
            turn=turn,
            dialect=self.dialect,
            lattice=lattice_of(field.board.grid),
            space=self._space(field, piece),
            mode=mode,
            jump=int(stats.get("jump", 2 * game.square)) // game.square,
            alternates=self._alternating(field.house),
            can_hover=stats.get("hover") == "yes",
            uneven=terrain.uneven,
            watery=terrain.has_water,
        )
        return walker, turn.refreshed(FootHelm(mode, prone=bool(turn.hindrance.prone)))

    def _track(self, field: Field, piece: Piece, *, alone: bool = False, forced: bool = False) -> Track:
        """What is left of a move under way is worked out afresh, since its speed may have changed."""
        track = super()._track(field, piece, alone=alone, forced=forced)
        walker, was = track.pilot, track.ground
        assert isinstance(walker, Walker)
        measuring = self.measuring(field)
        others = Others(walker.game, field, piece, measuring.measure, self.vision(field))
        company = others.company(track.bodies)
        ground = Footway(
            was.board, was.altitude_step, was.space, was.id, was.side, was.bodies, company=company, surveyed=was.board
        )
        mode = walker.mode if walker.turn.speeds[track.helm.mode] is None else track.helm.mode
        helm = track.helm._replace(mode=mode, prone=bool(walker.turn.hindrance.prone), dragging=0)
        return replace(track, ground=ground, pilot=replace(walker, mode=mode), helm=walker.turn.refreshed(helm))

    def plan(self, field: Field, piece: Piece, order: str, *, finish: bool = True) -> Course:
        typed = order.strip()
        if typed[:1] in "flr" and typed[1:].isdigit() and is_cell(field.board, typed):
            try:
                read_order(field, self.dialect, f"{typed[0]} {typed[1:]}")
            except Refusal as refusal:
                refusal.offers = (f"to {cell_name(read_cell(field.board, typed))}", *refusal.offers)
                raise
        if typed.casefold() == "hold" and self._must_hover(field, piece):
            order = HOVER.verb
        course = super().plan(field, piece, order, finish=finish)
        names = {word.detail for word in course.plot.words if word.verb in ("drag", "charge")}
        course = replace(course, named=tuple(each.id for each in field.pieces if each.name in names))
        if self._stalls(field, course, finish):
            course = replace(course, caution=_STALLING)
        if course.provoked and course.complete and not course.plot.leeway:
            return replace(course, offers=ways.safer(self._track(field, piece), course.plot.words))
        return course

    def _stalls(self, field: Field, course: Course, finish: bool) -> bool:
        """Whether it leaves a flier aloft, past its last chance to spend an action on flying."""
        stats = course.piece.stats
        if HOVER.verb not in self.dialect.named or "fly" not in stats or stats.get("hover") == "yes":
            return False
        if course.plot.leeway or course.exits or not (finish or course.facts.get("actions") == 0):
            return False
        end = self._track(field, course.piece).follow(course.plot.words)
        return (
            isinstance(end, Track)
            and end.helm.mode == FLY
            and not (end.helm.flew or end.riding or end.footing.grounded)
        )

    def hold(self, field: Field, piece: Piece) -> Course:
        return self.plan(field, piece, HOVER.verb) if self._must_hover(field, piece) else super().hold(field, piece)

    def _must_hover(self, field: Field, piece: Piece) -> bool:
        if HOVER.verb not in self.dialect.named:
            return False
        track = self._track(field, piece, alone=True)
        return not (track.helm.flew or track.footing.grounded) and isinstance(track.take(HOVER), Track)

    def why_it_falls(self, field: Field, piece: Piece) -> str:
        idle = piece.pose.carry.get("idle") and piece.stats.get("hover") != "yes"
        return super().why_it_falls(field, piece) or "it spent no action on flying" * bool(idle)

    # Searching

    def reach(self, field: Field, piece: Piece, *, double: bool = False, after: str = "", risky: bool = True) -> Reach:
        track = self._after(field, piece, read_order(field, self.dialect, after).terms)
        return ways.reach(track, double=double, risky=risky)

    def _disengaged(self, track: Track) -> Track | None:
        return ways.disengaged(track)

    def paces(self, track: Track) -> Sequence[Tempo]:
        return ways.paces(track)


def _in_mode(pose: Pose, mode: str) -> Pose:
    move = pose.carry.get("move")
    under_way = {"move": {**move, "helm": {**move["helm"], "mode": MODES.index(mode)}}} if move else {}
    return pose.carrying({"mode": mode, **under_way})


def _named(name: GameName, alternates: bool) -> OnFoot:
    return OnFoot({"5e": games.FIFTH_2024, "pf2e": games.PF2E, "4e": games.FOURTH}[name], alternates=alternates)
