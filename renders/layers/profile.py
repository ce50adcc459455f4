"""The side view: altitude against the frame's columns or rows."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from math import ceil, copysign, cos, radians, sin

from PIL import Image, ImageDraw

from renders.drawing import lettering, palette
from renders.drawing.layout import Layout, column_name
from renders.drawing.palette import INK, MUTED, WHITE, line_colour, mix
from renders.drawing.pen import XY, around, pill, stamp, stroke, write
from renders.layers.badges import tab_of
from renders.layers.terrain import COLOURS, lies
from renders.layers.tokens import Build, draw_body, facing_of
from renders.scene import Profile, Scene, Token

_FEWEST_LEVELS = 6
_SMALLEST = 32  # pixels to a token
_RISING = ("wall", "high ground")

_Bar = tuple[int, str, int | None]  # terrain in a column or row: its kind, and its height or depth


@dataclass(frozen=True)
class _Axes:
    """Places and levels in pixels. A level is `step` units of altitude."""

    box: tuple[int, int, int, int]
    places: range
    levels: range
    step: int

    @property
    def slot(self) -> XY:
        return (self.box[2] - self.box[0]) / len(self.places), (self.box[3] - self.box[1]) / len(self.levels)

    def at(self, place: float, altitude: float) -> XY:
        across, up = place - self.places.start + 0.5, altitude / self.step - self.levels.start + 0.5
        return self.box[0] + across * self.slot[0], self.box[3] - up * self.slot[1]

    def floor(self, altitude: float) -> float:
        """The underside of that level, or the edge of the plot."""
        return min(self.box[3], max(self.box[1], self.at(0, altitude - self.step / 2)[1]))

    def cell(self, place: int, altitude: float, gap: float = 0) -> tuple[float, float, float, float]:
        (x, y), (width, height) = self.at(place, altitude), self.slot
        return x - width / 2 + gap, y - height / 2 + gap, x + max(0, width / 2 - 1), y + max(0, height / 2 - 1)


def side_view(scene: Scene, profile: Profile, layout: Layout) -> Image.Image:
    px, frame = layout.px, scene.frame
    units = [token for token in scene.tokens if frame.holds(token.point)]
    levels = _levels(profile, units)
    height = max(px(150), min(px(400), len(levels) * px(38)))
    places = range(frame.top, frame.bottom + 1) if profile.axis else range(frame.left, frame.right + 1)
    box = (px(58), px(36), layout.size[0] - px(28), px(36) + height)
    plot = _Axes(box, places, levels, profile.step)
    band = Image.new("RGB", (layout.size[0], box[3] + px(30)), palette.SLATE)
    band.paste(palette.SKY, box)
    terrain = lies(scene.ground.terrain, frame).items()
    bars = {(cell[profile.axis], kind, height) for cell, (kind, height) in terrain}
    _draw_depths(band, plot, bars)
    if _draw_skyline(band, plot, bars):
        key = lettering.text(f"grey: the highest ground in each {('column', 'row')[profile.axis]}", px(17), MUTED)
        write(band, key, box[2] - key.width, px(17))
    _draw_reach(band, plot, profile)
    _draw_axes(band, plot, profile.axis, layout)
    _draw_units(band, plot, profile, units, layout)
    title = "Side view, north on the left" if profile.axis else "Side view, looking north"
    write(band, lettering.text(title, px(19), WHITE), box[0], px(17))
    return band


def _levels(profile: Profile, units: list[Token]) -> range:
    """Those of the reach or path, and of the units and ground that are not far above or below it."""
    own = [altitude // profile.step for _, altitude in (*profile.safe, *profile.risky, *profile.path)]
    others = [
        level for each in units for level in (each.altitude // profile.step + rise for rise in (0, each.space - 1))
    ]
    own = own or others or [0]
    least, most = min(own), max(own)
    shown = [*own, *(level for level in (*others, 0) if least - 12 <= level <= most + 12)]
    return range(min(shown) - (min(shown) != 0), max(max(shown) + 2, min(shown) + _FEWEST_LEVELS))


def _draw_depths(band: Image.Image, plot: _Axes, bars: Collection[_Bar]) -> None:
    """The earth, with its pits and waters."""
    draw, surface = ImageDraw.Draw(band), plot.floor(0)
    draw.rectangle((plot.box[0], surface, plot.box[2] - 1, plot.box[3] + 2), palette.RISE)
    for place, kind, depth in sorted(bars, key=lambda bar: (bar[1], bar[2] or 0, bar[0])):
        left, _, right, _ = plot.cell(place, 0)
        if kind not in (*_RISING, "difficult") and (edge := plot.floor(-(depth or 4 * plot.step))) > surface:
            draw.rectangle((left, surface, right + 1, edge), mix(COLOURS[kind], palette.SKY, 0.35))


def _draw_skyline(band: Image.Image, plot: _Axes, bars: Collection[_Bar]) -> bool:
    """Behind the reach, which may pass beside it. False if nothing rises."""
    tops: dict[int, int] = {}
    for place, kind, height in bars:
        if kind in _RISING and (top := round(plot.floor(10**6 if kind == "wall" else height or 0))) < plot.floor(0):
            tops[place] = min(top, tops.get(place, top))
    for place, top in tops.items():
        left, right = (round(plot.cell(each, 0)[0]) for each in (place, place + 1))
        band.paste(palette.DOWN, (left, top, right, round(plot.floor(0))))
    return bool(tops)


def _draw_reach(band: Image.Image, plot: _Axes, profile: Profile) -> None:
    draw = ImageDraw.Draw(band)
    gap = 1 if min(plot.slot) >= 8 else 0
    for endings, colour, ink in (
        (profile.risky - profile.safe, palette.RISKY, palette.RISKY_INK),
        (profile.safe, palette.SAFE, None),
        (profile.tails, palette.ASTERN, None),
    ):
        for place, altitude in sorted(endings):
            if place in plot.places:
                draw.rectangle(plot.cell(place, altitude, gap), colour, ink if gap else None)


def _draw_axes(band: Image.Image, plot: _Axes, axis: int, layout: Layout) -> None:
    draw, size = ImageDraw.Draw(band, "RGBA"), layout.px(17)
    left, _, right, bottom = plot.box
    every = ceil(size * 1.25 / plot.slot[1])
    for level in (level for level in plot.levels if level % every == 0):
        y = plot.at(0, level * plot.step)[1]
        draw.line((left, y, right, y), palette.faded(INK, 0.12))
        number = lettering.text(str(level * plot.step), size, MUTED)
        write(band, number, left - 6 - number.width, y)
    for place in plot.places[:: ceil(size * 1.9 / plot.slot[0])]:
        name = lettering.text(str(place + 1) if axis else column_name(place), size, MUTED)
        stamp(band, name, (plot.at(place, 0)[0], bottom + layout.px(16)))


def _draw_units(band: Image.Image, plot: _Axes, profile: Profile, units: list[Token], layout: Layout) -> None:
    featured = next((token for token in units if token.featured), None)
    if featured and len(profile.path) > 1:
        points = [plot.at(place, altitude) for place, altitude in profile.path]
        stroke(band, points, WHITE, 7)
        stroke(band, points, line_colour(featured.livery.colour), 4)
    stacks: dict[tuple[float, int, int], list[Token]] = {}
    for token in sorted(units, key=lambda each: (-each.space, not each.featured)):
        stacks.setdefault((token.point[profile.axis], token.altitude, token.space), []).append(token)
    for (place, altitude, space), stack in stacks.items():
        centre = plot.at(place, altitude + (space - 1) * plot.step / 2)
        if plot.box[1] <= centre[1] <= plot.box[3]:
            _draw_stack(band, plot, [_seen_from_the_side(each, profile.axis) for each in stack], centre, layout)


def _draw_stack(band: Image.Image, plot: _Axes, stack: list[Token], centre: XY, layout: Layout) -> None:
    """Units in one place, on the cubes that they fill. None leaves its column: those with no room are counted."""
    width, height = (each * stack[0].space for each in plot.slot)
    colour = stack[0].livery.colour
    cubes = around(centre, max(width - 1, 1), max(height - 1, 1))
    ImageDraw.Draw(band, "RGBA").rectangle(cubes, palette.faded(colour, 0.3), colour, 2)
    least = layout.px(_SMALLEST)
    shown = stack if width >= least * len(stack) else stack[:1]
    size = 2 * round(max(least, min(width / len(shown), max(height, layout.px(44)))) / 2)
    for index, token in enumerate(shown):
        at = (centre[0] + (index - (len(shown) - 1) / 2) * size, centre[1])
        build = Build(token.livery.shape, size, facing_of(token), side_on=True)
        draw_body(band, token, at, build)
        if tab := tab_of(token, build):
            stamp(band, tab[0], (at[0] + tab[1][0], at[1] + tab[1][1]))
    if more := len(stack) - len(shown):
        count = pill(f"{more} more", layout.px(16), INK, WHITE, INK)
        stamp(band, count, (centre[0], centre[1] - (size + count.height) / 2))


def _seen_from_the_side(token: Token, axis: int) -> Token:
    along = 0.0
    if token.facing is not None:
        along = -cos(radians(token.facing)) if axis else sin(radians(token.facing))
    facing = (
        {1: 0, -1: 180}.get(token.pitch) if abs(along) < 0.1 else (90 - 45 * token.pitch) * copysign(1, along) % 360
    )
    return replace(token, facing=facing, health=None)
