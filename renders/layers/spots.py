"""A reach in zones: a letter on each place, which is the paler the more moves it takes."""

from collections.abc import Iterator
from itertools import groupby

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.labels import lettered
from renders.drawing.layout import Layout
from renders.drawing.palette import WHITE, ink_on, mix
from renders.drawing.pen import dot, stamp
from renders.drawing.room import Label
from renders.layers.legend_entry import LegendEntry
from renders.scene import Colour, Shading
from rules.answers import Spot
from rules.names import counted

_MOST_COSTS_TOLD = 4


def _shown(layout: Layout, reach: Shading) -> Iterator[tuple[str, Spot, Colour]]:
    """Where the unit stands, only if an attack bears from there."""
    farthest = max((spot.moves for spot in reach.spots), default=0)
    for letter, spot in lettered(reach.spots):
        if (letter or spot in reach.vantage) and layout.frame.holds(spot.point):
            paint = mix(palette.SAFE, WHITE, 0.8 * max(0, spot.moves - 1) / max(1, farthest - 1))
            yield letter, spot, palette.RISKY if spot.risky else palette.TAIL if spot in reach.vantage else paint


def spot_labels(layout: Layout, reach: Shading, counter: int) -> Iterator[Label]:
    size = max(round(layout.legible * 1.4), round(counter * 0.48))
    for letter, spot, paint in _shown(layout, reach):
        yield Label(_disc(letter + "!" * spot.risky, size, paint), [layout.at(spot.point)], layout.at(spot.point))


def spot_entries(layout: Layout, reach: Shading, size: int) -> Iterator[LegendEntry]:
    """Of many costs, only the least and the greatest."""
    shown = list(_shown(layout, reach))
    safe = (each for each in shown if each[0] and not each[1].risky)
    costs = [list(places) for _, places in groupby(safe, lambda each: each[1].moves)]
    for places in costs if len(costs) <= _MOST_COSTS_TOLD else (costs[0], costs[-1]):
        (first, spot, paint), last = places[0], places[-1][0]
        letters = f"{first}–{last} are" if places[1:] else f"{first} is"
        yield LegendEntry(_disc("", size, paint), f"{letters} {counted(spot.moves, 'move')} away")
    if risky := next((letter for letter, spot, _ in shown if spot.risky), None):
        yield LegendEntry(_disc(f"{risky}!", size, palette.RISKY), "in or past a hazard")
    if reach.vantage:
        yield LegendEntry(_disc("", size, palette.TAIL), f"an attack bears on {reach.target}")
    if any(letter for letter, *_ in shown):
        yield LegendEntry(None, "what to type for each letter is in the message")


@sprite
def _disc(letter: str, size: int, paint: Colour) -> Image.Image:
    image = dot(size / 2 - 1, paint, palette.NAME_INK, 2).copy()
    line = lettering.shrunk(letter, round(size * 0.72), ink_on(paint), round(size * 0.85))
    stamp(image, line, (image.width / 2, image.height / 2))
    return image
