"""A reach, kept as packed bits until someone asks for its cells."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from rules.answers import Spot
from rules.field import Cell
from rules.geometry.cells import cell_name
from rules.ground.masks import Box, Mask
from rules.ground.passages import Ground

Columns = NDArray[np.uint8]  # [y, x, octet]: a bit for each level


class Endings:
    """Implements `Reach`. Equal sets of altitudes are one tuple.

    `layers` gives one facing's safe and risky endings. A long flight's take 4 MB for each of 42 facings, so they are
    asked for in turn, and kept compressed.
    """

    def __init__(
        self, ground: Ground, box: Box, facings: Iterable[str], layers: Callable[[str], tuple[Mask, Mask]]
    ) -> None:
        self._lattice = ground.lattice
        self._box = box
        self._altitude_step = ground.altitude_step
        self._safe: dict[str, bytes] = {}
        self._risky: dict[str, bytes] = {}
        any_way: list[Columns] = []
        for facing in sorted(facings, key=self._compass_order):
            safe, risky = map(_packed, layers(facing))
            if any_way:  # neither layer repeats what the facing `any` gives, and the risky one nothing that is safe
                safe &= ~any_way[0]
                risky &= ~(any_way[0] | any_way[1])
            risky &= ~safe
            any_way = [safe, risky] if facing == "any" else any_way
            for layer, columns in (self._safe, safe), (self._risky, risky):
                if columns.any():
                    layer[facing] = isal_zlib.compress(columns.tobytes(), 1)

    def _columns(self, risky: bool) -> Iterator[tuple[str, Columns]]:
        """Flat, for each facing in compass order."""
        for facing, packed in (self._risky if risky else self._safe).items():
            yield facing, np.frombuffer(isal_zlib.decompress(packed), np.uint8)

    def _compass_order(self, facing: str) -> tuple[int, str]:
        order = ("any", *self._lattice.facings)
        level, _, pitch = facing.partition("+")
        return (order.index(level), pitch) if level in order else (len(order), facing)

    def cells(self, *, risky: bool = False, altitude: int | None = None) -> Mapping[Cell, Mapping[str, Sequence[int]]]:
        xs, ys, zs = self._box
        names = [self._lattice.cell(x, y) for y in ys for x in xs]
        levels = np.array(zs) * self._altitude_step
        wanted = np.packbits(np.full(len(zs), True) if altitude is None else levels == altitude, bitorder="little")
        altitudes = _Altitudes(levels)
        found: dict[int, dict[str, tuple[int, ...]]] = {}
        for facing, columns in self._columns(risky):
            rows = columns.reshape(len(names), -1) & wanted
            used = np.flatnonzero(rows.any(axis=1))
            for index, column in zip(used.tolist(), rows[used].view(f"V{len(wanted)}").ravel().tolist(), strict=True):
                if index not in found:
                    found[index] = {}
                found[index][facing] = altitudes[column]
        return {names[index]: found[index] for index in sorted(found)}

    def spots(self) -> Sequence[Spot]:
        return ()

    def count(self, *, risky: bool = False) -> int:
        return sum(int(np.bitwise_count(columns).sum()) for _, columns in self._columns(risky))

    def as_json(self) -> Mapping[str, Any]:
        return {
            cell_name(cell): {facing: list(altitudes) for facing, altitudes in facings.items()}
            for cell, facings in self.cells().items()
        }


class _Altitudes(dict[bytes, tuple[int, ...]]):
    def __init__(self, levels: NDArray[np.int64]) -> None:
        super().__init__()
        self._levels = levels

    def __missing__(self, column: bytes) -> tuple[int, ...]:
        bits = np.unpackbits(np.frombuffer(column, np.uint8), count=len(self._levels), bitorder="little")
        self[column] = tuple(self._levels[bits.view(bool)].tolist())
        return self[column]


def _packed(mask: Mask) -> Columns:
    """As `np.packbits` along z, which is many times slower on an outer axis."""
    columns = np.zeros((-(-len(mask) // 8), *mask.shape[1:]), np.uint8)
    for bit in range(8 if mask.any() else 0):
        levels = mask[bit::8].view(np.uint8)
        columns[: len(levels)] |= levels * np.uint8(1 << bit)
    return np.ascontiguousarray(columns.transpose(1, 2, 0))
