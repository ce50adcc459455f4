"""Scenes of one frame, as a looping GIF. Of each still, only the part that has changed is drawn."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from math import ceil, floor

from PIL import Image

from renders.drawing import palette
from renders.drawing.layout import Layout, lay_out
from renders.drawing.pen import Rect, around, overlap, stamp
from renders.drawing.room import NAMED, Room
from renders.files.colours import map_colours
from renders.files.encoding import Picture, stacked
from renders.files.gif import Gif
from renders.layers.header import header_band
from renders.layers.landmarks import draw_carried
from renders.layers.legend import legend_band
from renders.layers.paths import draw_paths
from renders.layers.placing import Placed, place
from renders.layers.tags import passing_tag, passing_tags
from renders.layers.units import draw_beneath, draw_tabs, draw_units
from renders.picture import draw_board, draw_labels, draw_map
from renders.scene import Header, Scene, Trail
from rules.refusal import Refusal

_WIDEST = 1120
_NARROWEST = 320
_NEARLY_HALF = 0.72  # halving is several times quicker than any other scale
_BLUR = 8  # pixels about a change that scaling reads
_AHEAD = 8  # stills, the most that one move takes
_PASSED = 4 * NAMED  # the cost of a label where a token passes

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Still:
    scene: Scene
    milliseconds: int


def animate(stills: Sequence[Still], most_bytes: int) -> Picture:
    """Drawn smaller until the file fits."""
    last = stills[-1].scene
    layout = lay_out(last.ground, last.frame)
    cast = {token.name: token for still in stills for token in still.scene.tokens}
    everyone = replace(last, tokens=tuple(cast.values()))  # with those that have left the map by the end
    legend = legend_band(everyone, layout, [replace(token, notes=()) for token in cast.values()])
    colours = map_colours(last.ground.surface)
    if any(still.scene.has_art for still in (stills[0], stills[-1])):
        samples = (draw_map(still.scene, layout, tags=False)[0] for still in (stills[0], stills[-1]))
        colours = _colours([header_band(last.header, layout), *samples])
    scale = min(1, _WIDEST / layout.size[0])
    scale = 0.5 if 0.5 < scale < _NEARLY_HALF else scale
    while len(data := _filmed(stills, layout, legend, colours, scale)) > most_bytes:
        if layout.size[0] * scale <= _NARROWEST:
            raise Refusal("limit", "That replay is too big to upload here. Ask for fewer rounds.")
        scale *= min(0.8, (most_bytes / len(data)) ** 0.5)
    return Picture(data, "gif")


def _filmed(
    stills: Sequence[Still], layout: Layout, legend: Image.Image | None, colours: Image.Image, scale: float
) -> bytes:
    top = floor(header_band(Header(), layout).height * scale)
    width, height = (floor(each * scale) for each in layout.size)
    gif = Gif((width, top + height + (floor(legend.height * scale) if legend else 0)), colours)

    def paint(band: Image.Image, down: int, box: Box | None = None) -> None:
        left, upper, right, lower = (floor(each * scale) for each in box or (0, 0, *band.size))
        if left < right and upper < lower:
            gif.paint(_scaled(band, (left, upper, right, lower), scale), left, down + upper)

    if legend:
        paint(legend, top + height)
    easel, header = _Easel(layout, [still.scene for still in stills]), None
    for index, still in enumerate(stills):
        if still.scene.header != header:
            paint(header_band(header := still.scene.header, layout), 0)
        if box := easel.draw(index):
            paint(easel.sheet, top, box)
        gif.show(still.milliseconds)
    return gif.done()


def _scaled(image: Image.Image, box: Box, scale: float) -> Image.Image:
    """That box of the scaled image."""
    left, top, right, bottom = box
    if scale == 1:
        return image.crop(box)
    if scale == 0.5:
        return image.reduce(2, (2 * left, 2 * top, 2 * right, 2 * bottom))
    part = (left / scale, top / scale, min(image.width, right / scale), min(image.height, bottom / scale))
    return image.resize((right - left, bottom - top), Image.Resampling.HAMMING, part)


class _Easel:
    """Draws one scene after another. `sheet` is right only within the box that `draw` gave last.

    Labels lie over the trails, and are placed where tokens will pass least. If one comes all the same, they make way.
    """

    def __init__(self, layout: Layout, scenes: Sequence[Scene]) -> None:
        self._layout, self._scenes = layout, scenes
        self._placed = [place(scene.tokens, layout, scene.ground.areas) for scene in scenes]
        self._passed = {each.box for placed in self._placed for each in placed}
        self._setting: Scene | None = None
        self._shown: set[Placed | Trail] = set()
        self._tags: dict[Placed, Rect] = {}
        self._bare = self._room = self._unread = Room(layout)
        self.sheet = self._empty = self._labels = Image.new("RGB", (0, 0))

    def draw(self, index: int) -> Box | None:
        """The next scene. Returns the box that holds all that has changed, if anything has."""
        layout, scene, placed = self._layout, self._scenes[index], self._placed[index]
        whole, setting = (0, 0, *layout.size), replace(scene, header=Header(), tokens=(), paths=())
        shown: set[Placed | Trail] = {*placed, *scene.paths}
        changed = [box for each in shown ^ self._shown for box in self._bounds(each)]
        if afresh := setting != self._setting:
            self._setting, (self._empty, _, self._bare) = setting, draw_board(setting, layout)
            self.sheet = self._empty.copy()
        if afresh or any(self._is_on_a_label(each) for each in placed if each not in self._shown):
            self._label(setting, index)
            changed = [whole]
        elif not changed:
            return None
        elif any(token.transit for token in scene.tokens):  # its figure stands wherever there is room
            changed = [whole]
        tags = passing_tags(layout, placed, self._is_free)
        changed += [box for each, old in tags.items() ^ self._tags.items() for box in (old, each.box)]
        self._shown, self._tags, box = shown, tags, self._about(changed, 2 * _BLUR)
        self.sheet.paste(self._empty if box == whole else self._empty.crop(box), box)
        near = [each for each in placed if overlap(box, self._about(self._bounds(each), 0))]
        room = deepcopy(self._room) if any(each.token.transit for each in near) else self._unread
        draw_paths(self.sheet, layout, scene.paths, room, in_zones=bool(scene.ground.areas))
        draw_beneath(self.sheet, layout, near, room)
        self.sheet.paste(labels := self._labels.crop(box), box, labels)
        draw_units(self.sheet, layout, near)
        draw_tabs(self.sheet, layout, (each for each in near if each not in tags))
        draw_carried(self.sheet, layout, scene.landmarks, near, room)
        for each, (left, top, right, bottom) in tags.items():
            stamp(self.sheet, passing_tag(layout, each), ((left + right) / 2, (top + bottom) / 2))
        return self._about(changed, _BLUR)

    def _is_free(self, box: Rect) -> bool:
        """On the board, and off its labels."""
        left, top, right, bottom = self._layout.inner
        inside = left <= box[0] and top <= box[1] and box[2] <= right and box[3] <= bottom
        return inside and not self._labels.crop(box).getbbox()

    def _is_on_a_label(self, placed: Placed) -> bool:
        return any(self._labels.crop(box).getbbox() for box in placed.boxes(self._layout.grid))

    def _label(self, setting: Scene, index: int) -> None:
        """Clear of the tokens in this still and the next few, and of as many of the others as can be."""
        room, grid = deepcopy(self._bare), self._layout.grid
        for box in self._passed:
            room.take(box, _PASSED)
        for each in {each for placed in self._placed[index : index + _AHEAD] for each in placed}:
            for box in each.boxes(grid):
                room.take(box)
        self._labels = Image.new("RGBA", self._layout.size)
        draw_labels(self._labels, setting, self._layout, (), room, tags=False)
        self._room = room

    def _bounds(self, thing: Placed | Trail) -> list[Rect]:
        if isinstance(thing, Trail):
            return [around(self._layout.at(point), *[self._layout.px(32)] * 2) for point in thing.points]
        if thing.token.transit:
            return [(0, 0, *self._layout.size)]
        return [around(centre, thing.spread, thing.spread) for centre in (thing.centre, thing.home) if centre]

    def _about(self, boxes: Iterable[Rect], margin: int) -> Box:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        right, bottom = (ceil(max(each)) + margin for each in (rights, bottoms))
        width, height = self._layout.size
        left, top = min(width, max(0, floor(min(lefts)) - margin)), min(height, max(0, floor(min(tops)) - margin))
        return left, top, max(left, min(width, right)), max(top, min(height, bottom))


def _colours(samples: Sequence[Image.Image]) -> Image.Image:
    """One palette for every still, so that only what moves is stored again. One entry is left for transparency."""
    both = stacked(*(each.resize((each.width // 2, each.height // 2), Image.Resampling.NEAREST) for each in samples))
    both.thumbnail((600, 600), Image.Resampling.NEAREST)
    both.paste(palette.GOLD, (0, 0, 8, 8))
    return both.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3, dither=Image.Dither.NONE)
