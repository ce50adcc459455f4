"""Cells by name, and the two lattices that grid systems move on."""

from rules.geometry.cells import cell_name, is_cell, on_board, read_cell, read_cells
from rules.geometry.lattice import HEX, SQUARE, Lattice, lattice_of

__all__ = [
    "HEX",
    "SQUARE",
    "Lattice",
    "cell_name",
    "is_cell",
    "lattice_of",
    "on_board",
    "read_cell",
    "read_cells",
]
