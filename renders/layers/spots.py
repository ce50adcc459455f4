"""A reach in zones: the moves to each place, and beside them its name."""

from collections.abc import Iterator
from math import dist

from PIL import Image

from renders.drawing import fonts, palette
from renders.drawing.layout import Layout
from renders.drawing.palette import WHITE
from renders.drawing.pen import pill
from renders.drawing.room import Label, beside
from renders.scene import Shading
from rules.answers import Spot

_LONGEST = 14  # letters of a side's name
_ALL_NAMED = 16


def shown_spots(layout: Layout, reach: Shading) -> list[Spot]:
    """Where the unit stands, only if an attack bears from there."""
    return [spot for spot in reach.spots if (spot.moves or spot in reach.vantage) and layout.frame.holds(spot.point)]


def are_all_named(layout: Layout, reach: Shading) -> bool:
    """Among many places, a name that has no room is left to the words and the menu."""
    return len(shown_spots(layout, reach)) <= _ALL_NAMED


def spot_labels(layout: Layout, reach: Shading, counter: int) -> Iterator[Label]:
    for spot in shown_spots(layout, reach):
        yield Label(_moves(layout, reach, spot, counter), [layout.at(spot.point)], layout.at(spot.point))


def _moves(layout: Layout, reach: Shading, spot: Spot, counter: int) -> Image.Image:
    ink, paint = (WHITE, palette.TAIL) if spot in reach.vantage else (palette.SAFE_INK, palette.SAFE)
    ink, paint = (palette.RISKY_INK, palette.RISKY) if spot.risky else (ink, paint)
    return pill(f"{spot.moves}{'!' * spot.risky}", max(layout.legible, round(counter * 0.34)), ink, paint, ink)


def spot_names(layout: Layout, reach: Shading, counter: int) -> Iterator[Label]:
    """The farthest first, and each only where it is nearer to its own place than to any other."""
    spots, needed = shown_spots(layout, reach), are_all_named(layout, reach)
    centres = [layout.at(spot.point) for spot in spots]
    for spot, centre in sorted(zip(spots, centres, strict=True), key=lambda each: -each[0].moves):
        image, width = spot_name(spot, layout.legible), _moves(layout, reach, spot, counter).height
        near = [each for each in centres if 0 < dist(each, centre) < 2 * (image.width + width)]
        places = beside(centre, width + 6, image.size)
        own = [at for at in places if all(dist(at, each) > dist(at, centre) + width * 0.4 for each in near)]
        yield Label(image, own, centre if needed else None)


def spot_name(spot: Spot, size: int) -> Image.Image:
    """Without its zone's name, which is on the zone: `> Gate 2`. A zone's centre has its whole order."""
    zone, _, place = spot.name.rpartition(" > ")
    side, _, depth = place.rpartition(" ")
    words = f"> {fonts.brief(side, _LONGEST)} {depth}" if zone else f"to {fonts.brief(place, _LONGEST)}"
    return pill(words, size, palette.NAME_INK, palette.FARTHER, palette.SAFE_INK)
