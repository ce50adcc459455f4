"""What goes wherever there is room: units' names, and the inset of the whole board."""

from collections.abc import Iterator, Sequence

from PIL import Image, ImageDraw

from renders import fonts, lettering, palette
from renders.cache import sprite
from renders.ground import paper
from renders.labels import series
from renders.layout import Layout
from renders.palette import INK, WHITE, faded, mix
from renders.pen import XY, around, dot, plate, stamp, write
from renders.room import LINE, Room
from renders.scene import Colour, Frame, Ground, Scene, Token
from renders.terrain import COLOURS, kind_of
from renders.units import Placed
from renders.zones import tints
from rules.field import Point

_MOST_TAGS = 10
_TOLERATED = 2.5  # the mean cost of what a tag may cover
_INSET = 136


def draw_tags(sheet: Image.Image, layout: Layout, placed: Sequence[Placed], room: Room) -> list[Token]:
    """Name the units that have room beside them. Returns the rest, for the legend."""
    units = [each for each in placed if not each.token.ghost]
    units.sort(key=lambda each: (not each.token.featured, not each.token.active, each.bearing is not None))
    crowded = sum(each.bearing is None for each in units) > _MOST_TAGS
    unnamed = [rider for each in units for rider in each.token.riders]
    places = {each.token.at: True for each in units if each.bearing is not None}
    places = places if len(places) <= _MOST_TAGS else {}
    for each in units:
        token = each.token
        if each.bearing is not None:
            unnamed.append(token)
            if places.pop(token.at, False):
                _tag(sheet, each, _tag_image(fonts.brief(token.at, 18), "", layout.px(15)), room)
        elif (crowded and not token.featured) or not _name(sheet, layout, each, room):
            unnamed.append(token)
    return unnamed


def _name(sheet: Image.Image, layout: Layout, placed: Placed, room: Room) -> bool:
    token = placed.token
    notes = fonts.brief(" · ".join(token.notes), 30)
    if token.name == token.label and not notes:
        return True
    if series(token.name)[1] and not notes and not token.featured:
        return False  # G3 says it already
    tolerated = LINE * 1.4 if token.featured and layout.cell < 40 else _TOLERATED  # or it is lost in a wide reach
    return _tag(sheet, placed, _tag_image(fonts.brief(token.name, 20), notes, layout.px(19)), room, tolerated)


def _tag(sheet: Image.Image, placed: Placed, image: Image.Image, room: Room, tolerated: float = _TOLERATED) -> bool:
    centre, cost = room.best(_beside(placed, image.size), image.size)
    fits = cost <= tolerated
    if fits:
        stamp(sheet, image, centre)
        room.take(around(centre, image.width + 6, image.height + 4))
    return fits


def _beside(placed: Placed, size: XY) -> Iterator[XY]:
    x, y = placed.centre
    for gap in (placed.size * 0.54 + 3, placed.size * 0.7 + 6):
        across, down, slide = gap + size[0] / 2, gap + size[1] / 2, max(0, size[0] - placed.size) / 2
        yield from ((x, y + down), (x, y - down), (x + across, y), (x - across, y))
        yield from ((x + side * slide, y + end * down) for end in (1, -1) for side in (1, -1))
        yield from ((x + side * (across - gap / 3), y + end * down) for end in (1, -1) for side in (1, -1))


@sprite
def _tag_image(name: str, notes: str, size: int) -> Image.Image:
    lines = [lettering.text(name, size, WHITE)]
    if notes:
        lines.append(lettering.text(notes, round(size * 0.8), mix(palette.GOLD, WHITE, 0.5)))
    width, height = max(line.width for line in lines) + size * 0.7, size * (0.4 + 0.98 * len(lines))
    image = plate(round(width), round(height), faded(palette.PANEL, 0.86), radius=size * 0.4).copy()
    for index, line in enumerate(lines):
        write(image, line, (image.width - line.width) / 2, image.height / 2 + (index - (len(lines) - 1) / 2) * size - 1)
    return image


def draw_inset(sheet: Image.Image, layout: Layout, scene: Scene, room: Room) -> None:
    """The whole board in the emptiest corner, with the frame and every unit on it."""
    ground, frame = scene.ground, scene.frame
    corners = [border.start for area in ground.areas for border in area.borders]
    if frame == Frame(0, 0, ground.width - 1, ground.height - 1) or (corners and all(map(frame.holds, corners))):
        return
    left, top, right, bottom = layout.inner
    for side in (layout.px(_INSET), _INSET * 2 // 3):
        image = _whole_board(ground, min(side, (right - left) // 3, (bottom - top) // 3))
        size = (image.width + 8, image.height + 8)
        xs, ys = (right - size[0] / 2, left + size[0] / 2), (bottom - size[1] / 2, top + size[1] / 2)
        spots = [(x, y) for y in (*ys, (top + bottom) / 2) for x in xs] + [((left + right) / 2, y) for y in ys]
        centre, cost = room.best(spots, size)
        if cost <= _TOLERATED:
            break
    if cost < LINE * 0.6 or not scene.reach:  # the endings under it would matter more
        room.take(around(centre, *size))
        stamp(sheet, plate(*size, palette.SLATE, radius=4), centre)
        corner = (round(centre[0]) - image.width // 2, round(centre[1]) - image.height // 2)
        sheet.paste(_marked(image.copy(), scene), corner)


def _marked(inset: Image.Image, scene: Scene) -> Image.Image:
    ground, frame = scene.ground, scene.frame
    window = [(frame.left - 0.5, frame.top - 0.5), (frame.right + 0.5, frame.bottom + 0.5)]
    corners = [_on_inset(each, ground, inset) for each in window]
    ImageDraw.Draw(inset, "RGBA").rectangle(corners, faded(WHITE, 0.55), INK, 2)
    radius = max(2, round(inset.width / (38 if len(scene.tokens) < 40 else 70)))
    for token in (token for token in scene.tokens if not token.ghost):
        stamp(inset, dot(radius, token.livery.colour, WHITE, 1), _on_inset(token.point, ground, inset))
    return inset


def _on_inset(point: Point, ground: Ground, image: Image.Image) -> XY:
    return (point[0] + 0.5) * (image.width - 1) / ground.width, (point[1] + 0.5) * (image.height - 1) / ground.height


@sprite
def _whole_board(ground: Ground, side: int) -> Image.Image:
    plain: Colour = mix(paper(ground), INK, 0.16)
    cells = Image.new("RGB", (ground.width, ground.height), plain)
    for patch in ground.terrain:
        cells.paste(COLOURS.get(kind_of(patch), plain), (*patch.first, patch.last[0] + 1, patch.last[1] + 1))
    across = ground.width * (0.866 if ground.grid == "hex" else 1)
    scale = side / max(across, ground.height)
    image = cells.resize((max(12, round(across * scale)), max(12, round(ground.height * scale))), Image.Resampling.BOX)
    draw = ImageDraw.Draw(image)
    for area, tint in zip(ground.areas, tints(ground.areas), strict=True):
        draw.polygon([_on_inset(border.start, ground, image) for border in area.borders], tint, palette.WALL)
    for wall in ground.thin_walls:
        draw.line([_on_inset(wall.start, ground, image), _on_inset(wall.end, ground, image)], palette.WALL)
    return image
