"""A piece of the board between the centres of four cells, and where a stretch of terrain ends within it.

Terrain is drawn in such pieces, since each depends on those four cells alone: a few dozen serve for any map.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renders.drawing.layout import HEX_PITCH
from renders.drawing.pen import XY
from renders.scene import Colour
from renders.textures.noise import Chance, Values, chance_of, noise
from rules.field import Grid

DETAILED = 18  # pixels to a cell, below which small detail is left out

_FARTHEST = 0.3  # cells from an edge that anything may reach. On hexes a fifth cell lies beyond


class Cut(NamedTuple):
    """`members` has a bit for each cell with the terrain: upper left, upper right, lower left, lower right.

    On hexes a piece is half a cell high, and `rising` if the centres in it are at its lower left and upper right.
    """

    grid: Grid
    pitch: int
    cell: int
    members: int
    rising: bool
    variant: int

    @property
    def size(self) -> tuple[int, int]:
        return self.pitch, self.cell // 2 if self.grid == "hex" else self.cell

    def as_painted(self) -> "Cut":
        cell = painted_size(self.cell)
        return self._replace(pitch=round(cell * HEX_PITCH) if self.grid == "hex" else cell, cell=cell)


def within(grid: Grid, x: Values, y: Values) -> Values:
    """How far a point is inside the cell whose centre it is measured from, in cells. Negative outside."""
    x, y = np.abs(x), np.abs(y)
    inside: Values = 0.5 - np.maximum(y, x * np.float32(HEX_PITCH) + y / 2 if grid == "hex" else x)
    return inside


def painted_size(cell: int) -> int:
    """Terrain is painted at one of two sizes of cell and then resized, which is far quicker than painting each size."""
    return 64 if cell >= DETAILED else 16


@cache
def _grain(size: tuple[int, int], across: int, down: int, variant: int) -> Values:
    rows, columns = (np.sin(np.pi * (np.arange(each, dtype=np.float32) + 0.5) / each) for each in size[::-1])
    own, scale = np.minimum(1, 1.6 * np.outer(rows, columns)), (across, down, 1)
    shared = noise(chance_of(across), size, scale) * (0.6 if across > 4 else 0)
    return np.asarray(noise(chance_of(across, variant), size, scale) * own + shared * (1 - own))


@dataclass
class Tile:
    """One piece, to paint on. Lengths are in cells. A `rough` edge is rounded and wanders by about that much."""

    cut: Cut
    rough: float = 0

    def __post_init__(self) -> None:
        self.size, cell = self.cut.size, self.cut.cell
        self._soften = round(cell * 0.17) if self.rough else 0
        self._pad = ceil(cell * _FARTHEST) + 1
        self._paint = np.zeros((*self.size[::-1], 4), np.float32)  # premultiplied
        self.x, self.y = self._points(0)

    def depth(self, east: float = 0, south: float = 0) -> Values:
        """How far inside the terrain each pixel is, or the point that lies so far from it."""
        left, top = (self._pad + round(each * self.cut.cell) for each in (east, south))
        return self._depths[top : top + self.size[1], left : left + self.size[0]] + self._wander

    def along(self, east: float, south: float) -> NDArray[np.float32]:
        """The depths at several steps of the way there."""
        return np.array([self.depth(east * step / 4, south * step / 4) for step in range(5)])

    def over(self, depth: Values, least: float = 0) -> Values:
        """1 where it is deeper than that, with a smooth edge."""
        return np.clip((depth - least) * self.cut.cell + 0.5, 0, 1)

    def facing(self, east: float, south: float) -> Values:
        """From 1 where the nearest edge faces that way, to -1 where it faces away."""
        down, across = np.gradient(self.depth() * self.cut.cell)
        facing: Values = np.clip(-east * across - south * down, -1, 1)
        return facing

    def grain(self, bumps: int, down: int | None = None) -> Values:
        """Noise of so many bumps to a cell. It is this piece's own in the middle, and every piece's at its sides."""
        return _grain(self.size, bumps, max(1, (down or bumps) * self.size[1] // self.cut.cell), self.cut.variant)

    def lay(self, colour: Colour, cover: Values) -> None:
        cover = np.clip(cover, 0, 1)[..., None]
        self._paint += (np.array((*colour, 255), np.float32) - self._paint) * cover

    def borders(self) -> Values:
        """1 on the lines between cells."""
        inside = np.max([within(self.cut.grid, self.x - x, self.y - y) for x, y in self._centres], axis=0)
        lines: Values = np.clip(1.6 - inside * self.cut.cell, 0, 1) * (1 if self.cut.cell >= DETAILED else 0.4)
        return lines

    def done(self) -> Image.Image:
        """Premultiplied, ready to be resized."""
        return Image.frombytes("RGBa", self.size, np.rint(self._paint).astype(np.uint8).tobytes())

    @cached_property
    def chance(self) -> Chance:
        return chance_of(self.cut.members, self.cut.rising, self.cut.variant)

    @property
    def _centres(self) -> list[XY]:
        if self.cut.grid == "square":
            return [(0, 0), (1, 0), (0, 1), (1, 1)]
        left, right = (-0.5, 0) if self.cut.rising else (0, -0.5)
        return [(0, left), (HEX_PITCH, right), (0, left + 1), (HEX_PITCH, right + 1)]

    def _points(self, pad: int) -> tuple[Values, Values]:
        across, down = (np.arange(-pad, each + pad, dtype=np.float32) + 0.5 for each in self.size)
        wide = HEX_PITCH if self.cut.grid == "hex" else 1
        x, y = np.meshgrid(across * wide / self.cut.pitch, down / self.cut.cell)
        return x, y

    @cached_property
    def _depths(self) -> Values:
        x, y = self._points(self._pad + self._soften)
        away = np.full((2, *x.shape), 0.5, np.float32)  # from the other cells, and from the terrain's
        for bit, (across, down) in enumerate(self._centres):
            side = away[self.cut.members >> bit & 1]
            np.minimum(side, np.maximum(0, -within(self.cut.grid, x - across, y - down)), out=side)
        depths: Values = away[0] - away[1]
        for _ in range(2 * bool(self._soften)):
            sums = np.pad(depths, ((1, 0), (0, 0))).cumsum(axis=0)
            depths = ((sums[2 * self._soften + 1 :] - sums[: -2 * self._soften - 1]) / (2 * self._soften + 1)).T
        return depths

    @cached_property
    def _wander(self) -> Values | float:
        return self.rough * (self.grain(3) + 0.45 * self.grain(7)) if self.rough else 0
