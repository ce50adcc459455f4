"""The places of a reach, as menus will offer them. Search workers work these out, so no table comes into it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self, TypeVar

from bot.referee.declaring.forms import MOST_ENTRIES
from bot.referee.messages import MOST_ROWS
from bot.referee.words import reach_words
from bot.scenes.overlays import is_busy
from renders.drawing.labels import lettered
from rules.answers import Reach, Spot
from rules.field import Cell, Grid
from rules.geometry.lattice import lattice_of
from rules.reaches import Cells, Layered

T = TypeVar("T")
Tier = tuple[int, ...]  # its lowest and highest altitudes, or nothing for a whole cell
Ways = Mapping[str, Sequence[int]]  # each facing's altitudes

MOST_ENDINGS = (MOST_ROWS - 2) * MOST_ENTRIES  # under a preview: above the menu of hits, and the row with Confirm
ALL_NAMED = 26  # the most columns of a reach in which a phone can show every name
_IN_A_PART = (MOST_ROWS - 1) * MOST_ENTRIES
_MOST_IN_TIERS = 3 * MOST_ENTRIES * _IN_A_PART * MOST_ENDINGS  # more could not be told apart by three picks


@dataclass(frozen=True)
class Destinations:
    """The safe places of a reach. `cells` go down each column in turn, each with the longer move that it takes, if any.

    A cell with more endings than a preview can offer is offered in `tiers`. `spots` have their letters on the map.
    `levels` are all the reach's altitudes. It is `busy` if its picture leaves out facings and altitudes.
    """

    cells: Mapping[Cell, str]
    tiers: Mapping[Cell, Sequence[Tier]]
    spots: Sequence[tuple[str, Spot]]
    levels: Sequence[int]
    busy: bool

    @property
    def is_wide(self) -> bool:
        return bool(self.cells) and max(self.cells)[0] - min(self.cells)[0] >= ALL_NAMED

    def between(self, first: Cell, last: Cell) -> Self:
        return replace(self, cells={cell: band for cell, band in self.cells.items() if first <= cell <= last})

    def entries(self, cell: Cell) -> int:
        return len(self.tiers.get(cell, ())) or 1

    def parts(self, cells: Iterable[Cell]) -> list[list[Cell]]:
        """Those cells, in as few runs as fit a message each."""
        return _packed(((cell, self.entries(cell)) for cell in cells), _IN_A_PART)

    @property
    def is_vast(self) -> bool:
        """Whether its parts need a third menu."""
        return bool(self.tiers) and len(self.parts(self.cells)) > 2 * MOST_ENTRIES


def destinations(grid: Grid, has_facing: bool, reach: Reach, altitude: int | None) -> Destinations:
    safe, risky = reach.cells(altitude=altitude), reach.cells(risky=True, altitude=altitude)
    bands = reach.bands_at(altitude) if isinstance(reach, Layered) else []
    cells = {cell: name for name, band in bands for cell in band} | dict.fromkeys(safe, "")
    spots = lettered(spot for spot in reach.spots() if not spot.risky)
    tiers = _tiers(safe, len(lattice_of(grid).facings) if has_facing else 1)
    levels, busy = reach_words.levels(reach), is_busy(grid, safe, risky)
    return Destinations(dict(sorted(cells.items())), tiers, spots, levels, busy)


def _tiers(cells: Cells, compass: int) -> dict[Cell, list[Tier]]:
    """The facing `any` is an ending for each point of the `compass`."""
    tiers, endings = dict[Cell, list[Tier]](), 0
    for cell, ways in cells.items():
        lists = [*ways.values(), *[ways.get("any", ())] * (compass - 1)]
        endings += (here := sum(map(len, lists)))
        if endings > _MOST_IN_TIERS:
            return {}
        if here > MOST_ENDINGS:
            by_level = sorted(Counter(chain(*lists)).items())
            tiers[cell] = [(levels[0], levels[-1]) for levels in _packed(by_level, MOST_ENDINGS)]
    return tiers


def _packed(sizes: Iterable[tuple[T, int]], most: int) -> list[list[T]]:
    """The things in order, in runs whose sizes come to no more than `most`."""
    runs, room = list[list[T]](), 0
    for thing, size in sizes:
        if size > room:
            runs.append([])
            room = most
        runs[-1].append(thing)
        room -= size
    return runs


def ways_to_end(reach: Reach, cell: Cell, altitude: int | None) -> tuple[int, Ways]:
    """How many more moves it takes to end safely in the cell, and its endings then."""
    bands = [reach, *(band for _, band in (reach.farther if isinstance(reach, Layered) else ()))]
    found = ((extra, band.cells(altitude=altitude).get(cell)) for extra, band in enumerate(bands))
    return next(((extra, dict(ways)) for extra, ways in found if ways), (0, {}))
