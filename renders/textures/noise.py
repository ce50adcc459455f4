"""Smooth random fields that repeat without a seam, and the chance that belongs to a cell."""

from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Values = NDArray[Any]  # of floats
Chance = np.random.RandomState  # numpy keeps its stream the same in every release


def chance_of(*key: object) -> Chance:
    """The same for the same key, in any process."""
    return Chance(crc32(repr(key).encode()))


def noise(chance: Chance, size: tuple[int, int], *scales: tuple[int, int, float]) -> Values:
    """[y, x]. Each scale is so many bumps across and down, and how strong they are."""
    total = np.zeros(size[::-1], np.float32)
    for across, down, strength in scales:
        knots = np.pad(chance.uniform(-strength, strength, (down, across)).astype(np.float32), 2, "wrap")
        total += np.asarray(Image.fromarray(knots).resize(size, Image.Resampling.BICUBIC, (2, 2, across + 2, down + 2)))
    return total


def lots(columns: NDArray[np.int64], rows: NDArray[np.int64], count: int) -> NDArray[np.int64]:
    """One of `count` for each cell, by its place on the board alone, so that every crop agrees."""
    mixed = (columns * 73856093 ^ rows * 19349663) * 83492791
    return (mixed >> 13 ^ mixed >> 27) % count
