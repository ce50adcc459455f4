"""What an opponent may ask of any system about the moves to come.

A *place* is a number that only the system reads: a cube, or a position in a zone. An *ending* is a place together with
all that the piece takes into its next move. Everything is asked of whole arrays, and answered in whole numbers.
"""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from rules.field import Field, Marker, Piece

Numbers = NDArray[np.int64]
Choice = NDArray[np.bool_]

NO_PLACES: Numbers = np.zeros(0, np.int64)
NO_WAY = 1_000  # steps, before those as the crow flies


class Spent(Exception):
    """There is no work left for this question."""


class Work:
    """Counted in steps of about a microsecond and never by a clock, so that every machine thinks alike."""

    def __init__(self, left: int) -> None:
        self.left = left

    def spend(self, steps: int) -> None:
        if self.left <= 0:
            raise Spent
        self.left -= steps


class Closeness(NamedTuple):
    """Within a `range`, and within an `altitude` of each other if one is given, in the system's own units."""

    range: int
    altitude: int | None = None


class Ways(NamedTuple):
    """The `endings` of this move from which some courses go on, and the `places` at which each of their moves ends."""

    endings: Choice
    places: Sequence[Numbers]


class Future(Protocol):
    """One piece's safe moves: this one, which is move 0, among the other pieces, and later ones on an empty board.

    The arrays have an entry for each ending of this move. Questions about later moves may raise `Spent`.
    """

    @property
    def ends(self) -> Numbers:
        """Their places."""

    @property
    def haste(self) -> Numbers:
        """0 for a plain move, and more for each longer or more careful kind."""

    @property
    def acts(self) -> Choice:
        """Whether the move leaves it time to attack."""

    @property
    def rests(self) -> Choice:
        """Whether it could stay there."""

    @property
    def nimble(self) -> bool:
        """Whether it stops and turns at will, so that nothing but its place matters to its next move."""

    def places(self, move: int, *, passing: bool = False) -> Numbers:
        """Where that move may end; or with `passing`, all that it may get to on the way."""

    def leading(self, stops: Sequence[Numbers | None], *, passing: bool = False) -> Ways:
        """The courses whose moves after this one end at those places in turn. With `passing`, the last only gets there.

        None is anywhere.
        """

    def piece_at(self, ending: int) -> Piece: ...

    def bearing(self, target: Piece) -> Choice:
        """Whether one of its attacks bears."""

    def order(self, ending: int, target: Piece | None = None) -> str:
        """The plainest, with any free turn that brings an attack to bear on the target."""

    def way_out(self, places: Numbers) -> str | None:
        """An order that leaves the map from one of these places, if one does."""


class Foresight(Protocol):
    """One board. It remembers what it has worked out, so it serves for one decision."""

    def place(self, piece: Piece) -> int: ...

    def moved(self, piece: Piece, place: int) -> Piece:
        """The piece there, to be looked at."""

    def at(self, piece: Piece, marker: Marker, *, leaving: bool = False) -> Numbers:
        """The places in which the piece is at the marker; with `leaving`, those from which it could also exit."""

    def around(self, piece: Piece, other: Piece, places: Numbers, closeness: Closeness) -> Numbers:
        """In rising order, where the piece is close to the other at any one of these places. Walls may part them."""

    def distances(self, places: Numbers, place: int) -> Numbers:
        """In tenths of a cell as the crow flies, or of a move."""

    def rises(self, places: Numbers, place: int) -> Numbers:
        """The levels by which each is higher."""

    def nooks(self, piece: Piece, places: Numbers) -> Numbers:
        """Those of the places that are by a wall or the like, and so may have cover."""

    def steps(self, piece: Piece, places: Numbers, targets: Numbers, barred: Numbers = NO_PLACES) -> Numbers:
        """From each place to the nearest target, round walls and `barred` places, for something that turns at will."""

    def future(self, field: Field, piece: Piece, *, hurried: bool) -> Future | None:
        """Only one that is `hurried` makes longer moves. None if it has no safe move to choose, or too many."""


def thinned(places: Numbers, most: int) -> Numbers:
    """No more than so many of them, evenly spread."""
    return places[:: max(-(-len(places) // max(most, 1)), 1)]
