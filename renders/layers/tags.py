"""Units' names, wherever there is room beside them."""

from collections.abc import Sequence
from itertools import product
from math import dist

from PIL import Image

from renders.drawing import fonts, lettering, palette
from renders.drawing.cache import wording
from renders.drawing.labels import names_of, series
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, mix
from renders.drawing.pen import XY, plate, write
from renders.drawing.room import MARKED, Label, Room, beside
from renders.layers.placing import Placed
from renders.layers.reach import ALTITUDES_FROM
from renders.scene import Token

_MOST_TAGS = 10
_MOST_ACTING = 3  # when more may move, their names are no likelier to be wanted than any other
_TOLERATED = 2.5  # the mean cost of what a tag may cover


def draw_tags(sheet: Image.Image, layout: Layout, placed: Sequence[Placed], room: Room) -> list[Token]:
    """Name the units that have room beside them. Returns the rest, for the legend."""
    units = [each for each in placed if not (each.token.ghost or each.riding)]
    acting = sum(each.token.active for each in units) <= _MOST_ACTING
    units.sort(key=lambda each: (not (acting and each.token.active), not each.token.featured))
    crowded = len(units) > _MOST_TAGS
    unnamed = [rider for each in units for rider in each.token.riders]
    names = names_of(each.token for each in units)
    for each in units:
        token = each.token
        leading = token.featured or (acting and token.active)
        if (crowded and not leading) or not _name(sheet, layout, each, units, names[token.name], room, leading):
            unnamed.append(token)
    return unnamed


def _name(
    sheet: Image.Image, layout: Layout, placed: Placed, units: Sequence[Placed], name: str, room: Room, leading: bool
) -> bool:
    """False if the legend must tell its name or its notes."""
    token = placed.token
    notes = fonts.brief(" · ".join(token.notes), 30)
    if token.name == token.label and not (notes or token.icon or token.art):
        return True
    if series(token.name)[1] and not notes and not leading:
        return False  # its number says it already
    most = MARKED * 1.4 if leading and layout.cell < ALTITUDES_FROM else _TOLERATED  # easily lost, as in a wide reach
    sizes = (24, 19) if token.active and leading else (18,)  # size tells whose turn it is where colour cannot
    for line, size in product([notes] * bool(notes) + [""], sizes):
        if room.put(sheet, _tag(placed, units, _tag_image(name, line, layout.px(size), active=token.active), most)):
            return line == notes
    return False


def _tag(unit: Placed, all_units: Sequence[Placed], image: Image.Image, most: float = _TOLERATED) -> Label:
    """Only where it is nearer to its own token than to any other."""

    def off(each: Placed, place: XY) -> float:
        return dist(each.centre, place) - each.size / 2

    others = [each for each in all_units if each is not unit and off(each, unit.centre) < image.width + 2 * unit.size]
    places = beside(unit.centre, unit.size, image.size)
    own = (place for place in places if all(off(each, place) > off(unit, place) for each in others))
    return Label(image, own, most=most)


@wording
def _tag_image(name: str, notes: str, size: int, *, active: bool = False) -> Image.Image:
    """Dark, but gold for a unit that may move."""
    lines = [lettering.text(name, size, INK if active else WHITE)]
    if notes:
        lines.append(
            lettering.text(notes, max(16, round(size * 0.72)), INK if active else mix(palette.GOLD, WHITE, 0.5))
        )
    width, height = max(line.width for line in lines) + size * 0.4, size * (0.05 + 0.95 * len(lines))
    fill, edge = (palette.GOLD, INK) if active else (palette.PANEL, palette.PANEL)
    image = plate(4 * round(width / 4), round(height), fill, edge, size * 0.28).copy()
    for index, line in enumerate(lines):
        middle = image.height / 2 + (index - (len(lines) - 1) / 2) * size * 0.95 - 1
        write(image, line, (image.width - line.width) / 2, middle)
    return image
