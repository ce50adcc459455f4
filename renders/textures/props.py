"""What stands in a cell of terrain: trees, stones, puddles, crags and billows of cloud."""

from collections.abc import Callable, Mapping, Sequence

from PIL import Image

from renders.drawing import palette
from renders.drawing.cache import original, terrain_tile
from renders.drawing.palette import INK, WHITE, faded, mix
from renders.drawing.pen import XY, Pen, between, toward
from renders.scene import Colour
from renders.textures.cells import painted_size
from renders.textures.noise import Chance, chance_of
from renders.textures.surfaces import LANDS, Land
from renders.textures.tiles import TOPLESS, Material, Stuff, colour_of, resized
from rules.field import Surface

_SHADOW = faded(INK, 0.3)


def has_props(stuff: Stuff) -> bool:
    return stuff.material in _PAINTERS and (stuff.material != "rock" or stuff.level == TOPLESS)


@terrain_tile
def prop(stuff: Stuff, surface: Surface, cell: int, opacity: float, variant: int) -> Image.Image:
    painted, scale = _painted(stuff, surface, painted_size(cell), variant), cell / painted_size(cell)
    return resized(painted, (round(painted.width * scale), round(painted.height * scale)), opacity)


@original
def _painted(stuff: Stuff, surface: Surface, cell: int, variant: int) -> Image.Image:
    """Cut as close as keeps its centre."""
    pen = Pen(cell * 1.6)
    _PAINTERS[stuff.material](pen, chance_of(stuff.material, variant), cell, LANDS[surface], colour_of(stuff, surface))
    image = pen.done()
    left, top, right, bottom = image.getbbox() or (0, 0, *image.size)
    aside, above = min(left, image.width - right), min(top, image.height - bottom)
    return image.crop((aside, above, image.width - aside, image.height - above)).convert("RGBa")


def _scattered(chance: Chance, count: int, spread: float) -> list[XY]:
    """Round the centre, from back to front."""
    first = chance.uniform(0, 360)
    spots = (toward(first + 360 * n / count, spread * chance.uniform(0.75, 1.1)) for n in range(count))
    return sorted(spots, key=lambda spot: spot[1])


def _lumps(pen: Pen, lumps: list[tuple[XY, float]], colours: Sequence[Colour], shares: Sequence[float]) -> None:
    """Each colour takes a smaller share of every lump, towards the light."""
    for colour, share in zip(colours, shares, strict=True):
        for (x, y), radius in lumps:
            aside = radius * (1 - share) * 0.62
            pen.disc((x - aside * 0.8, y - aside), radius * share, colour)


def _trees(pen: Pen, chance: Chance, cell: int, land: Land, _: Colour) -> None:
    count = chance.choice((2, 3, 3))
    trees = [
        (at, cell * chance.uniform(0.23, 0.29) * (1.15 if count == 2 else 1))
        for at in _scattered(chance, count, cell * 0.25)
    ]
    for (x, y), radius in trees:
        pen.disc((x + cell * 0.06, y + cell * 0.07), radius, _SHADOW)
    for at, radius in trees:
        leaves = palette.LEAVES[chance.randint(len(palette.LEAVES))]
        lumps = [
            (toward(angle + chance.uniform(-15, 15), radius * 0.58, at), radius * 0.46) for angle in range(0, 360, 52)
        ]
        for centre, size in lumps:
            pen.disc(centre, size + cell * 0.02, mix(leaves, INK, 0.55))
        lit = WHITE if land.colour[2] > 240 else mix(leaves, palette.SUNLIT, 0.4)
        _lumps(pen, [*lumps, (at, radius * 0.7)], (mix(leaves, INK, 0.25), leaves), (1, 0.84))
        for angle, out, size in ((315, 0.42, 0.3), (20, 0.5, 0.19), (255, 0.5, 0.17)):
            pen.disc(toward(angle + chance.uniform(-14, 14), radius * out, at), radius * size, lit)


def _stones(pen: Pen, chance: Chance, cell: int, land: Land, _: Colour) -> None:
    stones = [(at, cell * chance.uniform(0.035, 0.06)) for at in _scattered(chance, 5, cell * 0.36)]
    stones += [(at, cell * chance.uniform(0.09, 0.17)) for at in _scattered(chance, 3, cell * 0.22)]
    _heap(pen, chance, cell, land.rock, stones)


def _heap(pen: Pen, chance: Chance, cell: int, rock: Colour, stones: Sequence[tuple[XY, float]]) -> None:
    for (x, y), radius in stones:
        pen.disc((x + radius * 0.35, y + radius * 0.4), radius, _SHADOW)
    for at, radius in stones:
        colour, first = mix(rock, WHITE, chance.uniform(0.05, 0.35)), chance.uniform(0, 72)
        corners = [toward(first + angle, radius * chance.uniform(0.8, 1.2), at) for angle in range(0, 360, 72)]
        pen.polygon(corners, mix(colour, INK, 0.2), mix(colour, INK, 0.65), cell / 70)
        pen.polygon([between(each, toward(320, radius, at), 0.3) for each in corners], mix(colour, WHITE, 0.25))


def _puddles(pen: Pen, chance: Chance, cell: int, _: Land, colour: Colour) -> None:
    for x, y in _scattered(chance, 2, cell * 0.2):
        pools = [
            (
                (x + cell * chance.uniform(-0.13, 0.13), y + cell * chance.uniform(-0.05, 0.05)),
                cell * chance.uniform(0.05, 0.1),
            )
            for _ in range(5)
        ]
        for paint, rim in (mix(colour, INK, 0.3), cell * 0.03), (mix(colour, palette.SHALLOWS, 0.35), 0):
            for (across, down), radius in pools:
                pen.disc((across, down - rim / 2), radius + rim, paint)
    x, y = toward(chance.uniform(0, 360), cell * 0.3)
    for lean in (-25, 0, 22):
        pen.line([(x, y + cell * 0.08), toward(lean, cell * 0.2, (x, y + cell * 0.08))], palette.LEAVES[0], cell / 30)


def _crag(pen: Pen, chance: Chance, cell: int, land: Land, colour: Colour) -> None:
    """Peaks, or in a built place boulders."""
    if land.built:
        boulders = [
            ((x, y - cell * 0.1), cell * chance.uniform(0.17, 0.29)) for x, y in _scattered(chance, 3, cell * 0.24)
        ]
        _heap(pen, chance, cell, mix(colour, INK, 0.25), boulders)
        return
    lit, shaded, side = mix(land.rock, WHITE, 0.24), mix(land.rock, INK, 0.42), chance.choice((-1, 1))
    for across, down, size in (
        (side * 0.28, -0.1, 0.75),
        (-side * chance.uniform(0, 0.14), chance.uniform(0.12, 0.26), 1.15),
    ):
        x, y, size = across * cell, down * cell, size * cell * chance.uniform(0.7, 1.05)
        peak = (x + size * chance.uniform(-0.08, 0.08), y - size * 0.66)
        left, right, foot = (x - size * 0.46, y), (x + size * 0.46, y), (x + size * 0.06, y + size * 0.12)
        bend = (peak[0] + size * chance.uniform(-0.12, 0.02), y - size * 0.32)
        shoulders = [
            (a + chance.uniform(-0.06, 0.06) * size, b)
            for a, b in (between(peak, left, 0.5), between(peak, right, 0.5))
        ]
        pen.line([left, shoulders[0], peak, shoulders[1], right], mix(land.rock, INK, 0.7), cell / 22)
        pen.polygon([peak, shoulders[1], right, foot, left, shoulders[0]], shaded)
        pen.polygon([peak, bend, foot, left, shoulders[0]], lit)
        for shoulder, snow in (
            zip(shoulders, (WHITE, mix(WHITE, palette.DEEPS, 0.25)), strict=True) if land.snowy else ()
        ):
            notch = between(peak, between(shoulder, bend, 0.5), 0.55)
            pen.polygon([peak, between(peak, shoulder, 0.8), notch, between(peak, bend, 0.85)], snow)


def _billows(pen: Pen, chance: Chance, cell: int, _: Land, colour: Colour) -> None:
    under, lit = mix(colour, palette.WALL, 0.3), mix(colour, WHITE, 0.3 if sum(colour) < 600 else 1)
    for spots, radius in (_scattered(chance, 4, cell * 0.36), 0.27), (_scattered(chance, 2, cell * 0.16), 0.4):
        lumps = [(at, cell * radius * chance.uniform(0.8, 1.25)) for at in spots]
        _lumps(pen, lumps, (mix(colour, under, 0.8), colour, mix(colour, lit, 0.6), lit), (1, 0.92, 0.76, 0.52))


_PAINTERS: Mapping[Material, Callable[[Pen, Chance, int, Land, Colour], None]] = {
    "forest": _trees,
    "rubble": _stones,
    "mud": _puddles,
    "rock": _crag,
    "cloud": _billows,
}
