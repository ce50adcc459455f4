"""Squares and flat-topped hexes, in coordinates where a step is the same offset everywhere.

On squares those are the cell's own column and row. On hexes they are axial: the column, and the row less half the
column. A facing is an index into `Lattice.facings`, clockwise from north.
"""

import math
from dataclasses import dataclass

from rules.field import Cell, Grid


@dataclass(frozen=True)
class Lattice:
    grid: Grid
    noun: str
    nouns: str
    facings: tuple[str, ...]
    offsets: tuple[tuple[int, int], ...]  # one step along each facing

    @property
    def notch(self) -> int:
        """Degrees from one facing to the next."""
        return 360 // len(self.facings)

    def coordinates(self, cell: Cell) -> tuple[int, int]:
        return (cell[0], cell[1] - cell[0] // 2) if self.grid == "hex" else cell

    def cell(self, x: int, y: int) -> Cell:
        return (x, y + x // 2) if self.grid == "hex" else (x, y)

    def shifted(self, cell: Cell, dx: int, dy: int) -> Cell:
        if self.grid == "square":
            return cell[0] + dx, cell[1] + dy
        x, y = self.coordinates(cell)
        return self.cell(x + dx, y + dy)

    def neighbour(self, cell: Cell, facing: int) -> Cell:
        return self.shifted(cell, *self.offsets[facing])

    def distance(self, one: Cell, other: Cell) -> int:
        """The fewest steps, with a diagonal as one."""
        (x, y), (to_x, to_y) = self.coordinates(one), self.coordinates(other)
        dx, dy = to_x - x, to_y - y
        return max(abs(dx), abs(dy), abs(dx + dy) if self.grid == "hex" else 0)

    def centre(self, cell: Cell) -> tuple[float, float]:
        """Where the cell lies on a flat map, with neighbours across a side 1 apart and y growing southwards."""
        if self.grid == "hex":
            return cell[0] * math.sqrt(3) / 2, cell[1] + cell[0] % 2 / 2
        return cell

    def short_turn(self, facing: int, to: int) -> int:
        """Notches the short way round: right is positive, and an about-face goes right."""
        notches = (to - facing) % len(self.facings)
        return notches if 2 * notches <= len(self.facings) else notches - len(self.facings)

    def counted(self, cells: int) -> str:
        """`1 hex`, `3 squares`."""
        return f"{cells} {self.noun if cells == 1 else self.nouns}"


SQUARE = Lattice(
    "square",
    "square",
    "squares",
    ("N", "NE", "E", "SE", "S", "SW", "W", "NW"),
    ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)),
)
HEX = Lattice(
    "hex",
    "hex",
    "hexes",
    ("N", "NE", "SE", "S", "SW", "NW"),
    ((0, -1), (1, -1), (1, 0), (0, 1), (-1, 1), (-1, 0)),
)


def lattice_of(grid: Grid) -> Lattice:
    return HEX if grid == "hex" else SQUARE
