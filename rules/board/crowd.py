"""Many bodies, found by their cells. A group moves one unit at a time, so each crowd is made from the one before."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import compress, count
from operator import is_not

from rules.answers import Body
from rules.board import shape
from rules.field import Cell, Piece


class Crowd(tuple[Body, ...]):
    """Bodies, in their order."""

    @cached_property
    def _pieces(self) -> Sequence[Piece]:
        return [body.piece for body in self]

    @cached_property
    def _places(self) -> dict[Cell, frozenset[int]]:
        """For each cell, the indices of the bodies that cover it."""
        places: dict[Cell, frozenset[int]] = {}
        for index, body in enumerate(self):
            _toggle(places, index, body)
        return places

    def covering(self, cell: Cell, space: int) -> list[Body]:
        """Those that are on or over any cell of a square with that top left corner, in their order."""
        (x, y), places = cell, self._places
        if space == 1:
            return [self[index] for index in sorted(places[cell])] if cell in places else []
        indices = {index for dx, dy in shape.footprint(space) for index in places.get((x + dx, y + dy), ())}
        return [self[index] for index in sorted(indices)]

    def become(self, pieces: Sequence[Piece], body_of: Callable[[Piece], Body]) -> "Crowd":
        """The crowd of these pieces. Only those that are not the very same as its own are looked at."""
        if pieces is self._pieces:
            return self
        if len(pieces) != len(self):
            return Crowd(map(body_of, pieces))
        if not (changed := list(compress(count(), map(is_not, pieces, self._pieces)))):
            return self
        bodies, places = list(self), self._places.copy()
        for index in changed:
            bodies[index] = body_of(pieces[index])
            _toggle(places, index, self[index])
            _toggle(places, index, bodies[index])
        crowd = Crowd(bodies)
        crowd._pieces, crowd._places = pieces, places
        return crowd


def _toggle(places: dict[Cell, frozenset[int]], index: int, body: Body) -> None:
    """Put the body on its cells, or take it off them."""
    x, y = body.piece.pose.cell
    for dx, dy in shape.footprint(body.space):
        if there := places.pop((x + dx, y + dy), frozenset()) ^ {index}:
            places[x + dx, y + dy] = there
