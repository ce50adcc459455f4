"""The room that units take up: how far apart two are, and whether they overlap."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rules.answers import Body
from rules.field import Cell
from rules.geometry.lattice import Lattice

Along = TypeVar("Along", int, NDArray[np.int64])


class Bulk(NamedTuple):
    """A unit's top left cell, its lowest level in cubes, and the cells along each side of it, which is 1 on hexes."""

    cell: Cell
    level: int
    space: int

    @property
    def corner(self) -> tuple[int, int, int]:
        return (*self.cell, self.level)


def bulk_of(body: Body, altitude_step: int) -> Bulk:
    """The cubes that a body fills where its piece stands."""
    pose = body.piece.pose
    return Bulk(pose.cell, pose.altitude // altitude_step, body.space)


def gap(start: Along, space: int, other_start: int, other_space: int) -> Along:
    """Along one axis, the steps between the nearest parts of two units. `start` may be an array of many."""
    before, after = other_start - (start + space - 1), start - (other_start + other_space - 1)
    return before * (before > 0) + after * (after > 0)


def gaps(lattice: Lattice, one: Bulk, other: Bulk) -> tuple[int, int, int]:
    """Steps along each axis. On hexes the first is the whole distance across, and the second 0."""
    x, y, z = (gap(at, one.space, to, other.space) for at, to in zip(one.corner, other.corner, strict=True))
    return (lattice.distance(one.cell, other.cell), 0, z) if lattice.grid == "hex" else (x, y, z)


def across(lattice: Lattice, one: Bulk, other: Bulk) -> int:
    """Steps between their nearest parts, seen from above, with a diagonal as one."""
    return max(gaps(lattice, one, other)[:2])


def overlap(one: Bulk, other: Bulk) -> bool:
    """Whether they share a cube, so that every gap is 0."""
    ((x, y), z, space), ((other_x, other_y), other_z, other_space) = one, other
    return (
        -space < x - other_x < other_space and -space < y - other_y < other_space and -space < z - other_z < other_space
    )


def cells_touching(lattice: Lattice, space: int, other: Bulk) -> list[Cell]:
    """The top left cells, row by row, from which a unit is beside the other or over it. Some may be off the board."""
    (x, y), offsets = other.cell, range(-space, other.space + 1)
    cells = ((x + dx, y + dy) for dy in offsets for dx in offsets)
    return [cell for cell in cells if across(lattice, Bulk(cell, other.level, space), other) <= 1]
