"""An order as it was typed, before any unit tries to follow it."""

from dataclasses import dataclass

from rules.field import Cell, Marker, Piece


@dataclass(frozen=True)
class Target:
    """What follows `to`: a cell, an edge of the board, a marker, or a piece to get next to or behind.

    With `attack`, the piece is one to bring that attack to bear on; or any attack, if the name is empty.
    With `contact`, it is one to `ram` or `grapple`. The `leavers` are the pieces that go off the map by the marker.
    """

    cell: Cell | None = None
    edge: str | None = None
    piece: Piece | None = None
    behind: bool = False
    facing: str | None = None
    altitude: int | None = None
    attack: str | None = None
    contact: str = ""
    marker: Marker | None = None
    leavers: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Term:
    """One typed step. `number` is its place in the order, from 1, and `label` its name in a refusal.

    `count` is None where none was typed; `feet` says that it was typed in feet. `notches` are to the right.
    `detail` is a facing, a cell or a name. `attached` says that no comma or "then" came before it.
    """

    verb: str
    number: int = 0
    label: str = ""
    count: int | None = None
    feet: bool = False
    notches: int = 0
    detail: str = ""
    target: Target = Target()
    attached: bool = False
