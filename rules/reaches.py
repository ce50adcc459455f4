"""Several reaches as one: those of a group's pieces, or of a rider after each way of getting off."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from rules.answers import Reach, Spot
from rules.field import Cell
from rules.geometry.cells import cell_name

Cells = Mapping[Cell, Mapping[str, Sequence[int]]]

_MOST_KEPT = 1500  # cells


@dataclass(frozen=True)
class OneEnding:
    """A safe ending that takes no search to find."""

    cell: Cell
    facing: str
    altitude: int

    def cells(self, *, risky: bool = False, altitude: int | None = None) -> Cells:
        wanted = not risky and altitude in (None, self.altitude)
        return {self.cell: {self.facing: [self.altitude]}} if wanted else {}

    def spots(self) -> Sequence[Spot]:
        return ()


@dataclass(frozen=True)
class Listed:
    """Implements `Reach`, for safe endings that have been picked from another."""

    endings: Cells = field(default_factory=dict)
    places: tuple[Spot, ...] = ()

    def cells(self, *, risky: bool = False, altitude: int | None = None) -> Cells:
        if risky or altitude is None:
            return {} if risky else self.endings
        level = {cell: [way for way in ways if altitude in ways[way]] for cell, ways in self.endings.items()}
        return {cell: {way: [altitude] for way in ways} for cell, ways in level.items() if ways}

    def spots(self) -> Sequence[Spot]:
        return self.places

    def count(self, *, risky: bool = False) -> int:
        return (
            0
            if risky
            else len(self.places) + sum(len(each) for ways in self.endings.values() for each in ways.values())
        )

    def as_json(self) -> Mapping[str, Any]:
        return Combined((self,)).as_json()


@dataclass(frozen=True)
class Combined:
    """Implements `Reach`: an ending that is safe in any part is not risky, and the facing `any` covers the others."""

    parts: tuple[Reach | OneEnding, ...]

    def cells(self, *, risky: bool = False, altitude: int | None = None) -> Cells:
        levels = _Levels()
        found = self._merged(levels, risky, altitude)
        safe = self._merged(levels, False, altitude) if risky and found else {}
        left = ((cell, _uncovered(levels, found.pop(cell), safe.get(cell, {}))) for cell in list(found))
        return {cell: facings for cell, facings in left if facings}

    def _merged(self, levels: "_Levels", risky: bool, altitude: int | None) -> dict[Cell, dict[str, int]]:
        found: dict[Cell, dict[str, int]] = {}
        for part in self.parts:
            for cell, facings in levels.as_bits(part.cells(risky=risky, altitude=altitude)):
                if (merged := found.setdefault(cell, facings)) is not facings:
                    for facing, bits in facings.items():
                        merged[facing] = merged.get(facing, 0) | bits
        return found

    def spots(self) -> Sequence[Spot]:
        spots = (spot for part in self.parts for spot in part.spots())
        worst_first = sorted(spots, key=lambda spot: (not spot.risky, -spot.moves))
        return list({spot.name: spot for spot in worst_first}.values())

    def count(self, *, risky: bool = False) -> int:
        endings = sum(len(each) for facings in self.cells(risky=risky).values() for each in facings.values())
        return endings + sum(spot.risky == risky for spot in self.spots())

    def as_json(self) -> Mapping[str, Any]:
        cells = {cell_name(cell): {way: list(ways[way]) for way in ways} for cell, ways in self.cells().items()}
        return {**cells, **{spot.name: spot.moves for spot in self.spots() if not spot.risky}}


@dataclass(frozen=True)
class Layered(Combined):
    """A reach with more to tell, by cell. In those of `provoking` it can end only by provoking.

    The way to each of those provokes at least one of the `provoked`, which are pieces' ids. That to the `perilous`
    among them has another risk as well, such as a fall.
    Each of the `farther` has what a player would call a longer move, and its safe endings.
    """

    provoking: frozenset[Cell] = frozenset()
    farther: tuple[tuple[str, Reach], ...] = ()
    provoked: frozenset[str] = frozenset()
    perilous: frozenset[Cell] = frozenset()
    _read: dict[tuple[bool, int | None], Cells] = field(default_factory=dict, init=False, repr=False, compare=False)

    def provoking_at(self, altitude: int | None) -> frozenset[Cell]:
        if altitude is None or not self.provoking:
            return self.provoking
        return self.provoking.intersection(self.cells(risky=True, altitude=altitude))

    def merely_provoking(self, altitude: int | None) -> frozenset[Cell]:
        return self.provoking_at(altitude) - self.perilous

    def bands_at(self, altitude: int | None) -> list[tuple[str, frozenset[Cell]]]:
        """For each longer move, the safe cells that no shorter one gives, if there are any."""
        nearer, bands = set(self.cells(altitude=altitude)), []
        for name, reach in self.farther:
            bands.append((name, frozenset(reach.cells(altitude=altitude)) - nearer))
            nearer |= bands[-1][1]
        return [band for band in bands if band[1]]

    def cells(self, *, risky: bool = False, altitude: int | None = None) -> Cells:
        """Its words, menus and picture each ask several times, so a walker's few are kept."""
        if (risky, altitude) in self._read:
            return self._read[risky, altitude]
        cells = (self.parts[0].cells if len(self.parts) == 1 else super().cells)(risky=risky, altitude=altitude)
        if len(cells) <= _MOST_KEPT:
            self._read[risky, altitude] = cells
        return cells


def together(reaches: Sequence[Reach]) -> Reach:
    """A group's reach. A cell is in the best layer that any of them has it in."""
    layered = [each for each in reaches if isinstance(each, Layered)]
    if len(reaches) == 1 or not layered:
        return reaches[0] if len(reaches) == 1 else Combined(tuple(reaches))
    better = {cell for each in reaches for cell in each.cells()}
    provoking = frozenset(cell for each in layered for cell in each.provoking) - better
    bands: dict[str, list[Reach]] = {}
    for name, reach in (band for each in layered for band in each.farther):
        bands.setdefault(name, []).append(reach)
    farther = tuple((name, Combined(tuple(each))) for name, each in bands.items())
    provoked = frozenset(id for each in layered if each.provoking & provoking for id in each.provoked)
    perilous = provoking.difference(*(each.merely_provoking(None) for each in layered))
    return Layered(tuple(reaches), provoking, farther, provoked, perilous)


class _Levels(dict[int, tuple[int, ...]]):
    """Sets of altitudes as bits, and back. Millions of endings share a few thousand sets, so each is one tuple."""

    def __init__(self) -> None:
        super().__init__()
        self._bits: dict[int, int] = {}  # by altitude

    def as_bits(self, cells: Cells) -> Iterator[tuple[Cell, dict[str, int]]]:
        shared = {id(each): each for facings in cells.values() for each in facings.values()}
        bits = {key: sum(map(self._bit, set(altitudes))) for key, altitudes in shared.items()}
        return ((cell, {way: bits[id(each)] for way, each in facings.items()}) for cell, facings in cells.items())

    def _bit(self, altitude: int) -> int:
        return self._bits.get(altitude) or self._bits.setdefault(altitude, 1 << len(self._bits))

    def __missing__(self, bits: int) -> tuple[int, ...]:
        self[bits] = tuple(sorted(altitude for altitude, bit in self._bits.items() if bits & bit))
        return self[bits]


def _uncovered(levels: _Levels, facings: Mapping[str, int], safe: Mapping[str, int]) -> dict[str, tuple[int, ...]]:
    """One cell's endings, without those that a safe one or the facing `any` already gives."""
    kept, any_way, safe_any_way = {}, facings.get("any", 0), safe.get("any", 0)
    for facing, bits in facings.items():
        if left := bits & ~(any_way * (facing != "any") | safe.get(facing, 0) | safe_any_way):
            kept[facing] = levels[left]
    return kept
