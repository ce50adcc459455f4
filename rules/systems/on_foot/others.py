"""What the other units are to one that moves: who lets it by, and who threatens it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from rules.answers import Body
from rules.board.bodies import Bulk, bulk_of, gaps
from rules.conditions import word_of
from rules.field import Field, Piece, Pose
from rules.geometry.lattice import lattice_of
from rules.ground.company import Company, Threat
from rules.ground.nearness import wall_between
from rules.ground.passages import Ground, Position
from rules.instruments import Vision
from rules.systems.on_foot.games import MEDIUM, SENSELESS, SIZES, TINY, Game

_GRAPPLED = ("grappled", "grabbed", "restrained")


def size_of(piece: Piece) -> int:
    """An index into `SIZES`."""
    return SIZES.index(piece.stats["size"]) if "size" in piece.stats else MEDIUM


def space_of(size: int) -> int:
    return max(size - MEDIUM, 0) + 1


def reaches(game: Game, measure: Callable[[Any, Any, Any], Any], reach: int, x: Any, y: Any, z: Any) -> Any:
    """Whether a reach takes in what is so many steps off along each axis."""
    if reach <= game.square or (game.long_diagonal_reach and reach == 2 * game.square):
        cells = reach // game.square
        return (x <= cells) & (y <= cells) & (z <= cells)
    return np.less_equal(measure(x, y, z), reach)


@dataclass(frozen=True)
class Others:
    game: Game
    field: Field
    mover: Piece
    measure: Callable[[Any, Any, Any], Any]
    vision: Vision

    def company(self, bodies: Sequence[Body]) -> Company:
        others = [body for body in bodies if body.piece.id != self.mover.id]
        pieces = [body.piece for body in others]
        ways = {piece.id: self._way_through(piece) for piece in pieces}
        unseen = self.game.conditions.on(self.field, self.mover).invisible
        return Company(
            passable=frozenset(id for id, way in ways.items() if way is not None),
            difficult=frozenset(id for id, way in ways.items() if way),
            sharing=frozenset(piece.id for piece in pieces if self._shares_with(piece)),
            threats=() if unseen else tuple(self._threat(body) for body in others if self._may_react(body.piece)),
            on_leaving=self.game.provoking.on_leaving,
            grappled=frozenset(piece.id for piece in pieces if piece.conditions and self._is_grappled(piece)),
        )

    def _way_through(self, other: Piece) -> bool | None:
        """Whether its space is difficult; None if it bars the way."""
        rules, own, its = self.game.passing, size_of(self.mover), size_of(other)
        if other.side == self.mover.side:
            return rules.allies_difficult
        if (rules.tiny_enemy and its == TINY) or (rules.tiny_mover and own == TINY) or self._has_fallen(other):
            return False
        helpless = rules.helpless & self.game.conditions.on(self.field, other).words
        return rules.difficult if helpless or abs(own - its) >= rules.apart else None

    def _shares_with(self, other: Piece) -> bool:
        share, own, its = self.game.passing.share, size_of(self.mover), size_of(other)
        tiny = TINY in (own, its) if share == "anyone" else share == "larger" and own == TINY < its
        return tiny or self._has_fallen(other)

    def _has_fallen(self, other: Piece) -> bool:
        """So that the mover may stand over it."""
        fallen = self.game.passing.fallen
        if fallen == "none" or (fallen == "no larger" and size_of(other) > size_of(self.mover)):
            return False
        its = self.game.conditions.on(self.field, other)
        return bool(its.words & SENSELESS or (its.prone and other.side == self.mover.side))

    def _is_grappled(self, other: Piece) -> bool:
        """Even where conditions are only labels."""
        now = self.field.round, self.field.turn
        return any(word_of(each.name)[0] in _GRAPPLED and each.lasts(now) for each in other.conditions)

    def _may_react(self, other: Piece) -> bool:
        if other.side == self.mover.side or (
            self.game.provoking.only_reactive and other.stats.get("reactive") != "yes"
        ):
            return False
        return not self.game.conditions.on(self.field, other).no_reaction

    def _threat(self, body: Body) -> Threat:
        game = self.game
        reach = int(body.piece.stats.get("reach", game.square))
        reach = min(reach, game.square) if game.provoking.only_adjacent else reach
        within = partial(reaches, game, self.measure, reach)
        return Threat(body.piece, bulk_of(body, game.square), within, partial(self._sees, body, {}))

    def _sees(self, enemy: Body, known: dict[Bulk, bool], bulk: Bulk) -> bool:
        """`functools.cache` takes longer to set up, for each enemy of each move, than it would save."""
        if bulk not in known:
            known[bulk] = self._looks(enemy, bulk)
        return known[bulk]

    def _looks(self, enemy: Body, bulk: Bulk) -> bool:
        """Nobody strikes through a window that it stands beside."""
        board, step = self.field.board, self.game.square
        position = Position(bulk.cell, bulk.level * step)
        if not self.vision.sees(enemy.piece, replace(self.mover, pose=Pose(*position))):
            return False
        if not board.thin_walls or max(gaps(lattice_of(board.grid), bulk, bulk_of(enemy, step))) > 1:
            return True
        return not (self._has_windows and wall_between(Ground(board, step, bulk.space), position, enemy))

    @cached_property
    def _has_windows(self) -> bool:
        return any(wall.kind == "window" for wall in self.field.board.thin_walls)
