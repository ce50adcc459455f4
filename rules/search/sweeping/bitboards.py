"""Sets of positions in a box, as the bits of an integer, so that a step is a mask and a shift.

Bits run along x, then z, then y. An operation costs as much as its integers are long, so a set is kept as an offset
and the bits from there up. y is outermost because a typical set of a long flight spans 6 rows, but 25 levels.
"""

from collections.abc import Hashable, Iterable
from functools import reduce
from operator import or_
from typing import TypeVar

import numpy as np

from rules.ground.masks import Box, Mask

K = TypeVar("K", bound=Hashable)

Places = tuple[int, int]  # offset, bits
NOWHERE: Places = (0, 0)

_PAGES = 32
_LEAST_PAGE = 16_000  # bits: below this, Python's own overhead hides what paging saves


class Stencil(dict[int, int]):
    """A fixed set, looked up by the offset of the set that it is to mask."""

    def __init__(self, bits: int) -> None:
        super().__init__({0: bits})

    def __missing__(self, offset: int) -> int:
        self[offset] = self[0] >> offset
        return self[offset]

    def of(self, places: Places) -> Places:
        """Those of the places, which must be paged, that are in the stencil."""
        return places[0], places[1] & self[places[0]]


class Bitboard:
    def __init__(self, box: Box) -> None:
        self.box = box
        depth, height, width = box.shape
        self._shape = height, depth, width
        self.size = height * depth * width
        self._page = max(self.size // _PAGES, _LEAST_PAGE)
        self._ones = _Ones()

    def delta(self, dx: int, dy: int, dz: int) -> int:
        _, depth, width = self._shape
        return (dy * depth + dz) * width + dx

    def only(self, x: int, y: int, z: int) -> Places:
        xs, ys, zs = self.box
        return self.paged((self.delta(x - xs.start, y - ys.start, z - zs.start), 1))

    def where(self, places: Places) -> tuple[int, int]:
        """The x and y, from the box's corner, of the highest member."""
        _, depth, width = self._shape
        index = places[0] + places[1].bit_length() - 1
        return index % width, index // (width * depth)

    def pack(self, mask: Mask) -> int:
        return int.from_bytes(np.packbits(mask.swapaxes(0, 1).ravel(), bitorder="little").tobytes(), "little")

    def unpack(self, bits: int) -> Mask:
        octets = np.frombuffer(bits.to_bytes(-(-self.size // 8), "little"), np.uint8)
        mask = np.unpackbits(octets, count=self.size, bitorder="little").view(bool)
        return np.ascontiguousarray(mask.reshape(self._shape).swapaxes(0, 1))

    def first(self, places: Places) -> Places:
        """The lowest member alone."""
        return self.paged((places[0], places[1] & -places[1]))

    def paged(self, places: Places) -> Places:
        """The same set, which must not be empty, from the start of the page of its lowest member.

        Stencils are kept for those offsets only.
        """
        offset, bits = places
        start = self.page_of(offset, bits)
        return places if start == offset else (start, shifted(bits, offset - start))

    def page_of(self, offset: int, bits: int) -> int:
        """Where the page of the lowest member starts."""
        page = self._page
        if self.size <= page:
            return 0
        end = page - offset % page
        while not bits & self._ones[end]:
            end += page
        return offset + end - page


class _Ones(dict[int, int]):
    def __missing__(self, count: int) -> int:
        self[count] = (1 << count) - 1
        return self[count]


def shifted(bits: int, by: int) -> int:
    """A shift by nothing would still copy the integer."""
    return bits << by if by > 0 else bits >> -by if by else bits


def whole(places: Places) -> int:
    return shifted(places[1], places[0])


def union(sets: Iterable[Places]) -> int:
    bits = 0
    for places in sets:
        bits |= whole(places)
    return bits


def joined(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def common(places: Places, other: Places) -> Places:
    """The members of both, at the offset of the first."""
    return places[0], places[1] & shifted(other[1], other[0] - places[0])


def add(table: dict[K, Places], key: K, offset: int, bits: int) -> None:
    """Join a set to the one that the table holds under the key."""
    old = table.get(key)
    if old is None:
        table[key] = offset, bits
    elif offset == old[0]:
        table[key] = offset, old[1] | bits
    elif offset > old[0]:
        table[key] = old[0], old[1] | bits << (offset - old[0])
    else:
        table[key] = offset, bits | old[1] << (old[0] - offset)


def add_new(table: dict[K, Places], key: K, places: Places) -> Places:
    """As `add`, and return the members that were not there before."""
    old = table.get(key)
    if old is None:
        table[key] = places
        return places
    (offset, before), (start, bits) = old, places
    if start > offset:
        bits <<= start - offset
    elif start < offset:
        offset, before = start, before << (offset - start)
    after = before | bits
    table[key] = offset, after
    return offset, after ^ before
