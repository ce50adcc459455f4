"""The side view: altitude against the frame's columns or rows."""

from dataclasses import dataclass, replace
from math import ceil, cos, radians, sin

from PIL import Image, ImageDraw

from renders.drawing import lettering, palette
from renders.drawing.layout import Layout, column_name
from renders.drawing.palette import INK, MUTED, WHITE, line_colour, mix
from renders.drawing.pen import XY, stamp, stroke, write
from renders.layers.badges import draw_badges
from renders.layers.terrain import COLOURS, lies
from renders.layers.tokens import draw_body
from renders.scene import Profile, Scene, Token

_FEWEST_LEVELS = 6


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

    def cell(self, place: int, altitude: float, gap: float = 0) -> tuple[float, float, float, float]:
        (x, y), (width, height) = self.at(place, altitude), self.slot
        return x - width / 2 + gap, y - height / 2 + gap, x + max(0, width / 2 - 1), y + max(0, height / 2 - 1)


def side_view(scene: Scene, profile: Profile, layout: Layout) -> Image.Image:
    px, frame = layout.px, scene.frame
    units = [token for token in scene.tokens if frame.holds(token.point)]
    levels = _levels(profile, units)
    height = max(px(150), min(px(260), len(levels) * px(24)))
    places = range(frame.top, frame.bottom + 1) if profile.axis else range(frame.left, frame.right + 1)
    box = (px(58), px(36), layout.size[0] - px(28), px(36) + height)
    plot = _Axes(box, places, levels, profile.step)
    band = Image.new("RGB", (layout.size[0], box[3] + px(30)), palette.SLATE)
    band.paste(palette.SKY, box)
    _draw_ground(band, plot, scene, profile.axis)
    _draw_reach(band, plot, profile)
    _draw_axes(band, plot, profile.axis, layout)
    _draw_units(band, plot, profile, units, layout)
    title = "Side view, looking east: north is on the left" if profile.axis else "Side view, looking north"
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


def _draw_ground(band: Image.Image, plot: _Axes, scene: Scene, axis: int) -> None:
    """The skyline of all the terrain in the frame, pale because most of it is not in line with the unit."""
    draw = ImageDraw.Draw(band)
    _, top, _, bottom = plot.box
    surface = min(bottom, max(top, plot.at(0, -plot.step / 2)[1]))
    draw.rectangle((plot.box[0], surface, plot.box[2] - 1, bottom + 2), palette.RISE)
    bars = {(cell[axis], kind, height) for cell, (kind, height) in lies(scene.ground.terrain, scene.frame).items()}
    for place, kind, height in sorted(bars, key=lambda bar: (bar[1] != "wall", bar[1], bar[2] or 0, bar[0])):
        level = {"wall": 10**6, "high ground": height, "difficult": 0}.get(kind, -(height or 4 * plot.step)) or 0
        edge = min(bottom, max(top, plot.at(0, level - plot.step / 2)[1]))
        left, _, right, _ = plot.cell(place, 0)
        if edge != surface:
            colour = mix(COLOURS[kind], palette.SKY, 0.78 if kind == "wall" else 0.35)
            draw.rectangle((left, min(edge, surface), right + 1, max(edge, surface)), colour)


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
    size, taken = layout.px(42), dict[tuple[float, int], int]()
    for token in sorted(units, key=lambda each: not each.featured):
        place = token.point[profile.axis]
        before = taken[place, token.altitude] = taken.get((place, token.altitude), -1) + 1
        x, y = plot.at(place, token.altitude + (token.space - 1) * plot.step / 2)
        if plot.box[1] <= y <= plot.box[3]:
            facing, centre = _seen_from_the_side(token, profile.axis), (x + before * size * 1.05, y)
            seen = replace(token, facing=facing, altitude=0, pitch=0, health=None, conditions=0)
            draw_body(band, seen, centre, size)
            draw_badges(band, seen, centre, size, "square")


def _seen_from_the_side(token: Token, axis: int) -> float | None:
    along = 0.0
    if token.facing is not None:
        along = -cos(radians(token.facing)) if axis else sin(radians(token.facing))
    if abs(along) < 0.1:
        return {1: 0, -1: 180}.get(token.pitch)
    return (90 - 45 * token.pitch) * (1 if along > 0 else -1) % 360
