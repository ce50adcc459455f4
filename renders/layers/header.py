"""The band above the map: the round, whose turn it is, the scale and the wind."""

from PIL import Image

from renders.drawing import lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, MUTED, WHITE
from renders.drawing.pen import Pen, arrowhead, pill, stamp, toward, write
from renders.layers.tokens import Build, figure
from renders.scene import Header, Rose


def header_band(header: Header, layout: Layout) -> Image.Image:
    px = layout.px
    band = Image.new("RGB", (layout.size[0], px(64)), palette.PANEL)
    left, right, middle = float(px(16)), float(band.width - px(14)), band.height / 2
    if header.stage:
        left = write(band, pill(header.stage, px(26), INK, palette.GOLD), left, middle) + px(12)
    if header.wind:
        right = _draw_wind(band, layout, header.wind, right)
    if header.livery:
        sign = figure(header.livery.colour, header.icon, Build(header.livery.shape, px(48 if header.icon else 32)))
        left = write(band, sign, left - px(2), middle) + px(6)
    width = round(right - left)
    if header.title:
        write(band, lettering.clipped(header.title, px(25), WHITE, width), left, px(21) if header.subtitle else middle)
    if header.subtitle:
        write(band, _subtitle(header.subtitle, px(18), width), left, px(47) if header.title else middle)
    return band


def _subtitle(words: str, size: int, width: int) -> Image.Image:
    """As many of its parts as fit whole."""
    while " · " in words and lettering.text(words, size, MUTED).width > width:
        words = words.rpartition(" · ")[0]
    return lettering.clipped(words, size, MUTED, width)


def _draw_wind(band: Image.Image, layout: Layout, wind: Rose, right: float) -> float:
    """Returns where the title must end."""
    px = layout.px
    stamp(band, _rose(wind, px(58)), (right - px(29), band.height / 2))
    lines = [lettering.text(wind.words, px(20), WHITE), lettering.text(f"strength {wind.strength}", px(18), MUTED)]
    for line, middle in zip(lines, (px(21), px(46)), strict=True):
        write(band, line, right - px(68) - line.width, middle)
    return right - px(84) - max(line.width for line in lines)


@sprite
def _rose(wind: Rose, size: int) -> Image.Image:
    """The arrow flies with the wind."""
    pen, radius = Pen(size), size / 2 - 1
    pen.disc((0, 0), radius, MUTED)
    pen.disc((0, 0), radius - 1.5, palette.SLATE)
    for angle in range(0, 360, 30):
        pen.line([toward(angle, radius * (0.84 if angle % 90 else 0.74)), toward(angle, radius - 1)], MUTED, size / 40)
    pen.polygon(arrowhead(0, radius * 0.66, radius, radius * 0.3), palette.GOLD)
    if wind.strength:
        colour = (134, 208, 255)
        pen.line([toward(wind.source, radius * 0.62), toward(wind.source, -radius * 0.2)], colour, size / 9)
        pen.polygon(arrowhead(wind.source + 180, radius * 0.1, radius * 0.78, radius * 0.72), colour)
    return pen.done()
