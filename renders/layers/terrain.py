"""Terrain: what lies in each cell, drawn from the lowest to the highest, and the figures for its heights."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from heapq import nsmallest
from math import dist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from renders.drawing import palette
from renders.drawing.layout import Layout, neighbours
from renders.drawing.palette import INK, WHITE, mix
from renders.drawing.pen import pill
from renders.drawing.room import Label
from renders.layers.fog import cells_of
from renders.scene import Frame, Scenery
from renders.textures.cells import DETAILED, Cut
from renders.textures.noise import lots
from renders.textures.props import has_props, prop
from renders.textures.surfaces import LANDS
from renders.textures.tiles import TOPLESS, Stuff, tile
from rules.field import Cell, Grid, Patch, Surface

COLOURS = {
    "wall": palette.WALL,
    "high ground": palette.RISE,
    "pit": palette.PIT,
    "water": palette.WATER,
    "difficult": palette.MUD,
}
Lie = tuple[str, int | None]  # a key of COLOURS, and the height
Whole = NDArray[np.int64]
Cells = NDArray[np.bool_]

_ORDER = ("difficult", "water", "pit", "high ground", "wall")
_USUAL_DEPTH = 4  # cubes
_OVER_ART = 0.55
_TILE_VARIANTS, _PROP_VARIANTS = 3, 6
_SMALLEST_LETTERED = 22
_PLACES_TRIED = 12


class Stratum(NamedTuple):
    """One kind of terrain at one height. It lies on its `own` cells, and runs on under higher terrain of its sort."""

    kind: str
    stuff: Stuff
    own: Cells
    under: Cells


@dataclass(frozen=True)
class Geology:
    """The terrain of a frame and of the cells round it, as [column, row]. What is `strewn` lies on other terrain."""

    strata: Sequence[Stratum] = ()
    strewn: Sequence[tuple[Stuff, Cells]] = ()


def kind_of(patch: Patch) -> str:
    return "high ground" if patch.kind == "wall" and patch.height else patch.kind


def stuff_of(patch: Patch, ground: Scenery) -> Stuff:
    """As the GM said, or as suits the ground."""
    land, cubes = LANDS[ground.surface], -(-patch.height // ground.step) if patch.height else _USUAL_DEPTH
    level = (cubes > 1) + (cubes > 3)
    if patch.kind == "wall":
        return Stuff(patch.look or land.high, level) if patch.height else Stuff(patch.look or land.wall, TOPLESS)
    if patch.kind == "pit":
        return Stuff("pit", level)
    return Stuff("water" if patch.kind == "water" else patch.look or land.rough)


def layers(patches: tuple[Patch, ...], frame: Frame) -> tuple[Whole, Whole]:
    """[x, y] over the frame: the index of the patch that a cell shows, and of any that lies on top of it, or -1."""
    topmost, strewn = np.full((2, frame.columns, frame.rows), -1)
    # Nothing shows on water or on a wall with no top. The last entry is for -1.
    kinds = np.array([*(_ORDER.index(kind) if kind in _ORDER else 0 for kind in map(kind_of, patches)), 0])
    for index, patch in enumerate(patches):
        (left, top), (right, bottom) = patch.first, patch.last
        if right < frame.left or left > frame.right or bottom < frame.top or top > frame.bottom:
            continue
        area = np.s_[
            max(0, left - frame.left) : right + 1 - frame.left, max(0, top - frame.top) : bottom + 1 - frame.top
        ]
        if patch.on_top:
            below = kinds[topmost[area]]
            strewn[area] = np.where((below == _ORDER.index("pit")) | (below == _ORDER.index("high ground")), index, -1)
            topmost[area][below == 0] = index
        else:
            topmost[area], strewn[area] = -1 if patch.kind == "clear" else index, -1
    return topmost, strewn


def lies(patches: tuple[Patch, ...], frame: Frame) -> dict[Cell, Lie]:
    """The terrain of each cell in the frame that has any."""
    shown, _ = layers(patches, frame)
    kinds = [(kind_of(patch), patch.height) for patch in patches]
    found = zip(np.argwhere(shown >= 0).tolist(), shown[shown >= 0].tolist(), strict=True)
    return {(x + frame.left, y + frame.top): kinds[index] for (x, y), index in found}


def survey(ground: Scenery, frame: Frame) -> Geology:
    if not ground.terrain:
        return Geology()
    shown, on_top = _with_surroundings(ground, frame)
    groups: dict[tuple[int, int, Stuff], list[int]] = {}
    for index in _present(shown):
        patch = ground.terrain[index]
        height = 0 if patch.kind == "difficult" else patch.height or _USUAL_DEPTH * ground.step
        groups.setdefault((_ORDER.index(kind_of(patch)), height, stuff_of(patch, ground)), []).append(index)
    strata: list[Stratum] = []
    above: dict[str, Cells] = {}
    for (order, _, stuff), indices in sorted(groups.items(), reverse=True):
        chosen = np.zeros(len(ground.terrain) + 1, bool)
        chosen[indices] = True
        own = chosen[shown]
        under = above[stuff.material] = own | above.get(stuff.material, False)
        if stuff.material == "water" and strata and strata[-1].kind == "water":
            strata[-1], own = strata[-1]._replace(stuff=Stuff("deeps")), under
        strata.append(Stratum(_ORDER[order], stuff, own, under))
    strewn = [(stuff_of(ground.terrain[index], ground), on_top == index) for index in _present(on_top)]
    return Geology(strata[::-1], _joined(strewn))


def _present(indices: Whole) -> list[int]:
    present: list[int] = np.flatnonzero(np.bincount(indices.ravel() + 1)[1:]).tolist()
    return present


def _joined(parts: Sequence[tuple[Stuff, Cells]]) -> list[tuple[Stuff, Cells]]:
    whole: dict[Stuff, Cells] = {}
    for stuff, cells in parts:
        whole[stuff] = cells | whole.get(stuff, False)
    return sorted(whole.items())


def _with_surroundings(ground: Scenery, frame: Frame) -> tuple[Whole, Whole]:
    """`layers`, two cells wider each way. Terrain runs on off the board, and into the dark, where no end is known."""
    near = Frame(max(0, frame.left - 2), max(0, frame.top - 2), frame.right + 2, frame.bottom + 2)
    shown, on_top = layers(ground.terrain, near)
    if ground.explored:
        shown = _into_the_dark(shown, cells_of(ground.explored, near).T)
    columns = np.arange(frame.left - 2, frame.right + 3).clip(0, ground.width - 1) - near.left
    rows = np.arange(frame.top - 2, frame.bottom + 3).clip(0, ground.height - 1) - near.top
    return shown[columns][:, rows], on_top[columns][:, rows]


def _into_the_dark(shown: Whole, known: Cells) -> Whole:
    """A dark cell is like its known neighbours, if they all have terrain."""
    unknown = np.iinfo(np.int64).max
    padded = np.pad(np.where(known, shown, unknown), 1, constant_values=unknown)
    beside = np.lib.stride_tricks.sliding_window_view(padded, (3, 3))
    sides, corners = (beside.reshape(*shown.shape, 9)[..., first::2].min(axis=2) for first in (1, 0))
    likeliest = np.where(sides < unknown, sides, np.where(corners < unknown, corners, -1))
    return np.where(known, shown, likeliest)


def draw_terrain(sheet: Image.Image, layout: Layout, plan: Geology, surface: Surface, *, over_art: bool) -> None:
    opacity = _OVER_ART if over_art else 1
    for stratum in plan.strata:
        _lay_tiles(sheet, layout, stratum, surface, opacity)
    for stuff, cells in (*plan.strewn, *((each.stuff, each.own) for each in plan.strata if has_props(each.stuff))):
        _set_props(sheet, layout, cells, partial(prop, stuff, surface, layout.cell, opacity))


def _lay_tiles(sheet: Image.Image, layout: Layout, stratum: Stratum, surface: Surface, opacity: float) -> None:
    """One wherever any of four neighbouring cells is the stratum's own."""
    frame, hexes = layout.frame, layout.grid == "hex"
    members = _corners(stratum.under.view(np.uint8) | stratum.own.view(np.uint8) << 4, layout)
    columns, rows = np.nonzero(members >> 4)
    members = members[columns, rows] & 15
    columns, rows = columns + frame.left - 2, rows + (frame.top - 2) * (1 + hexes) + hexes
    variants = lots(columns, rows, _TILE_VARIANTS if layout.cell >= DETAILED else 1)
    keys = (members + 16 * ((columns + rows) % 2 * hexes) + 32 * variants).tolist()
    cuts = ((key, Cut(*layout.shape, key & 15, bool(key & 16), key >> 5)) for key in set(keys))
    images = {key: tile(stratum.stuff, surface, cut, opacity) for key, cut in cuts}
    (x, y), height = map(round, layout.at((0, 0))), layout.cell // (1 + hexes)
    _stamp_all(sheet, images, keys, x + (2 * columns + 1) * layout.pitch // 2, y + (2 * rows + 1) * height // 2)


def _set_props(sheet: Image.Image, layout: Layout, cells: Cells, prop_of: Callable[[int], Image.Image]) -> None:
    """From the north, so that the nearer stand in front."""
    rows, columns = np.nonzero(cells.T)
    columns, rows = columns + layout.frame.left - 2, rows + layout.frame.top - 2
    variants = lots(columns, rows, _PROP_VARIANTS if layout.cell >= DETAILED else 1).tolist()
    (x, y), sag = map(round, layout.at((0, 0))), layout.cell // 2 * (layout.grid == "hex")
    images = {each: prop_of(each) for each in set(variants)}
    _stamp_all(sheet, images, variants, x + columns * layout.pitch, y + rows * layout.cell + columns % 2 * sag)


def _stamp_all(sheet: Image.Image, images: Mapping[int, Image.Image], keys: list[int], xs: Whole, ys: Whole) -> None:
    """As `stamp`, for thousands: the image of each key, about its centre."""
    inks = {key: (each.im, *each.size, each.mode == "RGBA") for key, each in images.items()}
    paste = sheet.im.paste
    for key, x, y in zip(keys, xs.tolist(), ys.tolist(), strict=True):
        ink, width, height, sheer = inks[key]
        left, top = x - width // 2, y - height // 2
        if sheer:
            paste(ink, (left, top, left + width, top + height), ink)
        else:
            paste(ink, (left, top, left + width, top + height))


def _corners(cells: NDArray[np.integer], layout: Layout) -> NDArray[np.integer]:
    """For each tile, its four cells' values, each shifted to its own bit. On hexes there are two tiles to a row."""
    if layout.grid == "hex":
        halves = np.arange(1, 2 * cells.shape[1] - 2) - (np.arange(len(cells))[:, None] + layout.frame.left) % 2
        upper, lower = (np.take_along_axis(cells, halves // 2 + down, 1) for down in (0, 1))
    else:
        upper, lower = cells[:, :-1], cells[:, 1:]
    return upper[:-1] | upper[1:] << 1 | lower[:-1] << 2 | lower[1:] << 3


def height_labels(patches: tuple[Patch, ...], layout: Layout) -> list[Label]:
    """One figure for each stretch of terrain that has a height or depth, as near its middle as there is room."""
    return _height_labels(patches, layout) if any(patch.height for patch in patches) else []


@lru_cache(maxsize=16)
def _height_labels(patches: tuple[Patch, ...], layout: Layout) -> list[Label]:
    labels = []
    for (kind, height), cells in _stretches(layout.grid, lies(patches, layout.frame)):
        if height and kind != "difficult" and (layout.cell >= _SMALLEST_LETTERED or len(cells) >= 9):
            middle = (sum(x for x, _ in cells) / len(cells), sum(y for _, y in cells) / len(cells))
            nearest = map(layout.at, nsmallest(_PLACES_TRIED, cells, key=partial(dist, middle)))
            places = [(x, y + layout.cell * 0.3) for x, y in nearest]
            words = f"{'+' if kind == 'high ground' else '–'}{abs(height)}"
            labels.append(Label(pill(words, layout.legible, WHITE, mix(COLOURS[kind], INK, 0.65)), places, places[0]))
    return labels


def _stretches(grid: Grid, terrain: dict[Cell, Lie]) -> Iterator[tuple[Lie, list[Cell]]]:
    unseen = {cell: lie for cell, lie in terrain.items() if lie[1]}
    while unseen:
        start, lie = unseen.popitem()
        cells = [start]
        for cell in cells:
            for each in neighbours(grid, cell):
                if unseen.get(each) == lie:
                    del unseen[each]
                    cells.append(each)
        yield lie, cells
