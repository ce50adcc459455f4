"""Units' names, wherever there is room beside them."""

from collections.abc import Sequence

from PIL import Image

from renders.drawing import fonts, lettering, palette
from renders.drawing.cache import wording
from renders.drawing.labels import briefs, names_of, series
from renders.drawing.layout import Layout
from renders.drawing.palette import WHITE, faded, mix
from renders.drawing.pen import plate, write
from renders.drawing.room import MARKED, Label, Room, beside
from renders.layers.reach import ALTITUDES_FROM
from renders.layers.units import Placed
from renders.scene import Token

_MOST_TAGS = 10
_TOLERATED = 2.5  # the mean cost of what a tag may cover


def draw_tags(sheet: Image.Image, layout: Layout, placed: Sequence[Placed], room: Room) -> list[Token]:
    """Name the units that have room beside them. Returns the rest, for the legend."""
    units = [each for each in placed if not each.token.ghost]
    units.sort(key=lambda each: (not each.token.featured, not each.token.active, each.bearing is not None))
    crowded = sum(each.bearing is None for each in units) > _MOST_TAGS
    unnamed = [rider for each in units for rider in each.token.riders]
    places = {each.token.at: True for each in units if each.bearing is not None}
    places = places if len(places) <= _MOST_TAGS else {}
    names, place_names = names_of(each.token for each in placed), briefs(places, 18)
    for each in units:
        token = each.token
        if each.bearing is not None:
            unnamed.append(token)
            if places.pop(token.at, False):
                _tag(sheet, each, _tag_image(place_names[token.at], "", layout.px(15)), room)
        elif (crowded and not token.featured) or not _name(sheet, layout, each, names[token.name], room):
            unnamed.append(token)
    return unnamed


def _name(sheet: Image.Image, layout: Layout, placed: Placed, name: str, room: Room) -> bool:
    token = placed.token
    notes = fonts.brief(" · ".join(token.notes), 30)
    if token.name == token.label and not notes:
        return True
    if series(token.name)[1] and not notes and not token.featured:
        return False  # G3 says it already
    easily_lost = token.featured and layout.cell < ALTITUDES_FROM  # as in a wide reach
    tolerated = MARKED * 1.4 if easily_lost else _TOLERATED
    return _tag(sheet, placed, _tag_image(name, notes, layout.px(19)), room, tolerated)


def _tag(sheet: Image.Image, placed: Placed, image: Image.Image, room: Room, tolerated: float = _TOLERATED) -> bool:
    return room.put(sheet, Label(image, list(beside(placed.centre, placed.size * 1.04, image.size)), most=tolerated))


@wording
def _tag_image(name: str, notes: str, size: int) -> Image.Image:
    lines = [lettering.text(name, size, WHITE)]
    if notes:
        lines.append(lettering.text(notes, round(size * 0.8), mix(palette.GOLD, WHITE, 0.5)))
    width, height = max(line.width for line in lines) + size * 0.7, size * (0.4 + 0.98 * len(lines))
    image = plate(round(width), round(height), faded(palette.PANEL, 0.86), radius=size * 0.4).copy()
    for index, line in enumerate(lines):
        write(image, line, (image.width - line.width) / 2, image.height / 2 + (index - (len(lines) - 1) / 2) * size - 1)
    return image
