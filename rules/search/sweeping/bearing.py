"""Between ways that are equally good, the one that a player would draw: straight for the goal, and level if it can."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import Places, union
from rules.search.sweeping.helms import Edge


class Choice(NamedTuple):
    """A step, and whether it leads `away` from the goal."""

    edge: Edge
    away: bool


class Bearing:
    """Measures over the map with nothing in the way, so it orders steps and never rules one out."""

    def __init__(self, arena: Arena, goal: Iterable[Places]) -> None:
        self._frame = arena.frame
        self._hexes = arena.ground.board.grid == "hex"
        self._ys, self._xs = np.nonzero(arena.frame.unpack(union(goal)).any(axis=0))

    def choices(self, edges: list[Edge], place: Places, path: list[Edge]) -> list[Choice]:
        """The best first: level steps, those that add least to the way, and among those the last word again."""
        x, y = self._to_goal(*self._frame.where(place))
        last, before = path[-1].word if path else None, self._length(x, y)
        ranked = []
        for edge in edges:
            legs = edge.stride.legs
            dx, dy = sum(leg.dx for leg in legs), sum(leg.dy for leg in legs)
            after = self._length(x - dx, y - dy)
            rank = edge.stride.vertical, self._length(dx, dy) + after, edge.word != last, not legs
            ranked.append((rank, Choice(edge, after > before)))
        return [choice for _, choice in sorted(ranked, key=lambda each: each[0])]

    def _to_goal(self, x: int, y: int) -> tuple[int, int]:
        """To its nearest cell."""
        dx, dy = self._xs - x, self._ys - y
        nearest = (dx * dx + dy * dy + dx * dy * self._hexes).argmin()
        return int(dx[nearest]), int(dy[nearest])

    def _length(self, dx: int, dy: int) -> int:
        """In half cells. A diagonal of a square is three."""
        return abs(dx) + abs(dy) + (abs(dx + dy) if self._hexes else max(abs(dx), abs(dy)))
