"""Small battles for the opponent to play. A unit's id is its name, and so is a marker's."""

from dataclasses import replace

from rules.battle import turns
from rules.battle.events import fold
from rules.battle.goals.judging import move_ended, round_ended
from rules.battle.moves import fly_together
from rules.battle.parts.goals import SideGoal
from rules.battle.state import Battle
from rules.battle.units import Person, Unit
from rules.battle.view import side_view
from rules.field import Board, Marker, Patch
from rules.geometry.cells import read_cells
from rules.opponent.mind import decide
from rules.opponent.orders import AUTO
from rules.systems import SYSTEMS

GM, ANN = Person(1, "gm"), Person(2, "ann")


class Stage:
    """Blue moves first in each round. A side that is decided for before the other has moved is first instead."""

    def __init__(self, system, width=12, height=9, walls="", ceiling=0, **house):
        self.system = SYSTEMS[system]
        board = Board(self.system.grids[0], width, height, ceiling)
        terrain = tuple(Patch("wall", *each) for each in read_cells(board, walls)) if walls else ()
        self.battle = Battle("Test", system, replace(board, terrain=terrain), (GM,), "running", house=house)

    @property
    def field(self):
        return self.battle.field_of(self.battle.units)

    def add(self, name, side, at, stats, attacks="", facing=None, altitude=None, **more):
        stats = self.system.read_stats(stats, {})
        [pose] = self.system.place(replace(self.field, pieces=()), stats, at, facing=facing, altitude=altitude)
        attacks, owner = self.system.read_attacks(attacks), ANN if side == "blue" else GM
        self.battle = self.battle.with_units(Unit(name, name, side, stats, pose, attacks=attacks, owner=owner, **more))
        return self

    def marker(self, name, at, **more):
        marker = self.system.surveyor(self.field).lay(Marker(name, name, **more), at)
        return self.change(markers=(*self.battle.markers, marker))

    def goal(self, side, kind, **more):
        return self.change(goals=(*self.battle.goals, SideGoal(str(len(self.battle.goals)), side, kind, **more)))

    def change(self, **changes):
        self.battle = replace(self.battle, **changes)
        return self

    def has_moved(self, side):
        ids = tuple(unit.id for unit in self.battle.units if unit.side == side)
        return self.change(turns=replace(self.battle.turns, called=(*self.battle.turns.called, *ids)))

    def decide(self, side, stance=AUTO, difficulty="normal", only=None):
        ids = only or [unit.id for unit in self.battle.units if unit.side == side and unit.active]
        return decide(side_view(self.battle, side), ids, stance, difficulty)

    def play(self, side, *how, **more):
        """Decide and fly. Gives the decisions by name."""
        decisions = self.decide(side, *how, **more)
        for decision in decisions:
            self._fly(decision.course)
        self.has_moved(side)
        return {decision.unit: decision for decision in decisions}

    def order(self, name, order):
        self._fly(self.system.plan(self.field, self.unit(name).piece, order))
        return self.has_moved(self.unit(name).side)

    def _fly(self, course):
        assert course.safe
        battle = fold(self.battle, fly_together(self.battle, [course], None, [course.order]).events)
        self.battle = move_ended(battle, [course.piece.id], None).battle

    def end_round(self):
        self.battle = round_ended(self.battle).battle
        return self.change(turns=turns.begin_round(self.battle))

    def unit(self, name):
        return self.battle.unit(name)

    def at(self, name):
        return self.system.standing(self.field, self.unit(name).piece).at

    def range(self, one, other):
        other = other if self.system.is_place(self.field, other) else self.unit(other).piece
        return self.system.range(self.field, self.unit(one).piece, other).distance

    def bears(self, one, other):
        return [each.name for each in self.system.gunnery(self.field).bearing(self.unit(one), self.unit(other))]

    @property
    def winner(self):
        return self.battle.victory and self.battle.victory.sides[0]
