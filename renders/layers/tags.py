"""Units' names, wherever there is room beside them. Each is tied to its own token."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import dist

from PIL import Image

from renders.drawing import fonts, lettering, palette
from renders.drawing.cache import wording
from renders.drawing.labels import names_of, series
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, mix
from renders.drawing.pen import XY, Rect, around, bearing, overlap, plate, stroke, toward, write
from renders.drawing.room import MARKED, Label, Room
from renders.layers.placing import Placed, is_lost
from renders.layers.reach import ALTITUDES_FROM
from renders.layers.tokens import seat
from renders.layers.units import draw_tabs, first_touch
from renders.scene import Token

_MOST_TAGS = 12  # with more, a series goes by its numbers; with more still, all but those that lead go in the legend
_MOST_ACTING = 3  # when more may move, their names are no likelier to be wanted than any other
_TOLERATED = 2.5  # the mean cost of what a tag may cover
_GAPS = (4, 10, 16, 22)  # pixels from a token's cell
_WAYS = [(angle, shift) for shift in (0, 1, -1) for angle in (0, 180, 90, 270)]  # each side, and slid along it


def draw_tags(
    sheet: Image.Image, layout: Layout, placed: Sequence[Placed], room: Room, *, in_zones: bool
) -> list[Token]:
    """Name the units that have room beside them. The rest get their tabs, and are returned for the legend."""
    units = [each for each in placed if not (each.token.ghost or each.riding)]
    acting = sum(each.token.active for each in units) <= _MOST_ACTING
    numbered = {each.token.name for each in units if series(each.token.name)[1]}
    units.sort(key=lambda it: (not (acting and it.token.active), not it.token.featured, it.token.name in numbered))
    unnamed = [rider for each in units for rider in each.token.riders]
    names = names_of(each.token for each in units)
    lost = is_lost(layout, (each.token for each in units))
    for each in units:
        token = each.token
        leading = token.featured or (acting and token.active)
        wanted = len(units) - (0 if token.name in numbered else len(numbered)) <= _MOST_TAGS
        wordings = _wordings(names[token.name], each, layout, lost=lost, in_zones=in_zones)
        if not ((leading or wanted) and _name(sheet, layout, each, placed, wordings, room, leading)):
            unnamed.append(token)
    bare = {token.name for token in unnamed}
    draw_tabs(sheet, layout, (each for each in placed if each.token.name in bare))
    return unnamed


def passing_tags(layout: Layout, placed: Sequence[Placed], is_free: Callable[[Rect], bool]) -> dict[Placed, Rect]:
    """For a replay: where the `passing_tag` of each of the few units that are moving hides no token, and `is_free`."""
    movers, tags = [each for each in placed if each.token.active], dict[Placed, Rect]()
    for unit in movers if len(movers) <= _MOST_ACTING else ():
        size, taken = passing_tag(layout, unit).size, [*(each.box for each in placed), *tags.values()]
        boxes = (around(spot, *size) for spot in _places(unit, (), size, _GAPS[:2]))
        if box := next((it for it in boxes if not any(overlap(it, each) for each in taken) and is_free(it)), None):
            tags[unit] = box
    return tags


def passing_tag(layout: Layout, unit: Placed) -> Image.Image:
    return _tag_image((names_of([unit.token])[unit.token.name],), "", max(layout.legible, layout.px(20)), active=True)


def _wordings(name: str, unit: Placed, layout: Layout, *, lost: bool, in_zones: bool) -> list[str]:
    """With its cell where the rulers do not plainly tell it: on hexes, whose rows zigzag, or if it stands aside."""
    aside = unit.home and not in_zones and dist(unit.home, unit.centre) > layout.cell / 2
    if not unit.token.at or not (lost or aside or layout.grid == "hex"):
        return [name]
    return [f"{name} · {unit.token.at}", *[name] * (not lost)]


def _name(
    sheet: Image.Image,
    layout: Layout,
    unit: Placed,
    placed: Sequence[Placed],
    names: Sequence[str],
    room: Room,
    leading: bool,
) -> bool:
    """False if the legend must tell its name or its notes."""
    token = unit.token
    notes = fonts.brief(" · ".join(token.notes), 30)
    if token.name == token.label and not (notes or token.icon or token.art):
        return True
    near = (each for each in placed if dist(each.centre, unit.centre) < unit.size + each.size + 2 * _GAPS[-1])
    others = [each for each in near if each is not unit and not each.riding]
    most = MARKED * 1.4 if leading and layout.cell < ALTITUDES_FROM else _TOLERATED  # easily lost, as in a wide reach
    if room.cheapest(around(unit.centre, *[unit.size + 3 * _GAPS[-1]] * 2)) > 4 * most:
        return False  # as deep in a reach
    large = token.subject or (token.active and leading)  # size tells whose turn it is where colour cannot
    sizes = (24, 19) if large else (18,)
    for lines, told, size in _forms(names, notes, [*map(layout.px, sizes)], layout.legible):
        image = _tag_image(lines, told, size, active=token.active)
        last = not told and size <= layout.px(sizes[-1])  # a fuller form is worth only the nearest places
        places = _places(unit, others, image.size, _GAPS if last else _GAPS[: 2 if leading else 1])
        if centre := room.put(sheet, Label(image, places, most=most)):
            _tie(sheet, layout, unit, around(centre, image.width - 4, image.height - 4), room)
            return told == notes
    return False


def _forms(
    names: Sequence[str], notes: str, sizes: Sequence[int], legible: int
) -> Iterator[tuple[tuple[str, ...], str, int]]:
    """From the fullest down. The last is narrow enough to stand between the names of cells."""
    for told in dict.fromkeys([notes, ""]):
        yield from (((name,), told, size) for name in names for size in sizes)
    first, _, last = names[-1].rpartition(" ")
    if first or legible < sizes[-1]:
        yield tuple(filter(None, (first, last))), "", min(legible, sizes[-1])


def _places(unit: Placed, others: Sequence[Placed], size: XY, gaps: Sequence[int]) -> Iterator[XY]:
    """About it, the nearest first: not before its nose, and only where it is nearer than any other token."""
    (x, y), (width, height), half = unit.centre, size, unit.size / 2
    slide, wide, facing = max(0, width / 2 - 12), unit.box[2] - x, unit.token.facing
    ways = [way for way in _WAYS if facing is None or abs((way[0] - facing + 180) % 360 - 180) > 35]
    for gap, (angle, shift) in product(gaps, ways):
        if angle % 180:
            spot = x + (wide + gap + width / 2) * (1 if angle == 90 else -1), y + shift * half * 0.45
        else:
            spot = x + shift * slide, y + (half + gap + height / 2) * (1 if angle else -1)
        if not others or _is_nearest(unit, others, _nearest(around(spot, width, height), unit.centre)):
            yield spot


def _is_nearest(unit: Placed, others: Sequence[Placed], point: XY) -> bool:
    own = dist(unit.centre, point) - unit.size / 2
    return all(dist(each.centre, point) - each.size / 2 > own for each in others)


def _nearest(box: Rect, point: XY) -> XY:
    return min(max(point[0], box[0]), box[2]), min(max(point[1], box[1]), box[3])


def _tie(sheet: Image.Image, layout: Layout, unit: Placed, tag: Rect, room: Room) -> None:
    """A stalk from the tag to the token's rim, or to a badge there. It is blunt, so that it is not taken for a nose."""
    place = seat(unit.build(layout.grid))
    middle = (unit.centre[0] + place.middle[0], unit.centre[1] + place.middle[1])
    root = _nearest(tag, middle)
    rim = first_touch(layout, unit, root, toward(bearing(middle, root), place.radius + 2, middle))
    ends = [(round(x), round(y)) for x, y in (root, rim)]
    stroke(sheet, ends, palette.PANEL, layout.px(4 if unit.token.active else 3))
    if dist(*ends) > _GAPS[-1]:
        room.take_line(ends)


@wording
def _tag_image(name: tuple[str, ...], notes: str, size: int, *, active: bool = False) -> Image.Image:
    """Dark, but gold for a unit that may move."""
    lines = [lettering.text(line, size, INK if active else WHITE) for line in name]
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
