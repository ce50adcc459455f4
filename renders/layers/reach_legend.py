"""What the legend says of a reach, and of the threats to it."""

from collections.abc import Iterator
from dataclasses import replace

from PIL import Image

from renders.drawing import fonts, palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, Paint
from renders.drawing.pen import Pen, barb, pill
from renders.layers import reach
from renders.layers.ground import paper
from renders.layers.legend_entry import LegendEntry
from renders.layers.reach_names import naming
from renders.layers.spots import spot_entries
from renders.layers.threats import is_outlined, rows_of, threat_sign
from renders.scene import Frame, Scene, Shading
from rules.geometry.cells import cell_name
from rules.names import listed


def reach_entries(scene: Scene, layout: Layout, size: int) -> Iterator[LegendEntry]:
    if scene.reach and scene.reach.spots:
        yield from spot_entries(layout, scene.reach, size)
    elif scene.reach:
        shading = _within(scene.frame, scene.reach)
        yield from _tiles(scene, shading, size)
        yield from _endings(shading, size, layout.cell)
    yield from _threats(scene, layout, size)
    yield from _closer(scene, layout)


def _within(frame: Frame, shading: Shading) -> Shading:
    return replace(
        shading,
        safe={cell: each for cell, each in shading.safe.items() if frame.holds(cell)},
        risky={cell: each for cell, each in shading.risky.items() if frame.holds(cell)},
        tails={cell: each for cell, each in shading.tails.items() if frame.holds(cell)},
        farther=tuple((name, frozenset(filter(frame.holds, cells))) for name, cells in shading.farther),
    )


def _tiles(scene: Scene, shading: Shading, size: int) -> Iterator[LegendEntry]:
    ground = paper(scene.ground)
    if shading.vantage:
        yield LegendEntry(reach.tile_sign(size, ground, palette.ASTERN), f"an attack bears on {shading.target}")
    if shading.safe:
        yield LegendEntry(reach.reach_sign(size, ground, None), "can go here")
    if shading.provoking & shading.risky.keys():
        whom = listed((fonts.brief(name, 20) for name in shading.provoked), "or", most=2)
        yield LegendEntry(reach.tile_sign(size, ground, palette.PROVOKING), f"can go, but provokes {whom}".strip())
    for band, (name, cells) in enumerate(shading.farther):
        if cells:
            yield LegendEntry(reach.reach_sign(size, ground, band), f"with {name}")
    if shading.risky.keys() - shading.safe.keys() - shading.provoking:
        yield LegendEntry(reach.tile_sign(size, ground, palette.RISKY), "risky: a roll, a fall or a hazard")


def _endings(shading: Shading, size: int, cell: int) -> Iterator[LegendEntry]:
    safe, risky = shading.safe, shading.risky
    if cell >= reach.ARROWS_FROM and any(each.facings for each in (*safe.values(), *risky.values())):
        yield LegendEntry(_arrow(size, palette.SAFE, palette.SAFE_INK), "facing")
        both = (at for at in risky if at in safe and at not in shading.covered)
        if any({*risky[at].facings} - {*safe[at].facings} for at in both):
            yield LegendEntry(_arrow(size, palette.SAFE, WHITE, palette.RISKY_INK), "risky facing")
    for layer, fill, words in ((safe, palette.FARTHER, "altitudes"), (risky, palette.RISKY, "risky altitudes")):
        shown = (each.altitudes for at, each in layer.items() if each.altitudes and at not in shading.covered)
        if cell >= reach.ALTITUDES_FROM and (example := min(shown, default="")):
            yield LegendEntry(pill(example.partition("\n")[0], size - 9, INK, fill), words)
    if shading.tails:
        yield LegendEntry(_arrow(size, palette.ASTERN, palette.TAIL), "behind an enemy, facing it")


def _threats(scene: Scene, layout: Layout, size: int) -> Iterator[LegendEntry]:
    for number, each in enumerate(scene.threats):
        yield LegendEntry(threat_sign(size, (number,)), f"{each.who} can end here")
    rows = rows_of(scene.threats).items() if any(each.names[1:] for each in scene.threats) else ()
    doubled = (n for row, places in rows for n in row if row.count(n) > 1 and any(map(scene.frame.holds, places)))
    if (twice := min(doubled, default=None)) is not None:
        yield LegendEntry(threat_sign(size, (twice, twice)), "two or more can")
    if scene.threats and not scene.ground.areas and is_outlined(layout):
        yield LegendEntry(_broken_line(size), "as far as they can get")


def _closer(scene: Scene, layout: Layout) -> Iterator[LegendEntry]:
    """How to see a part of a reach whose cells are too small to hold their names."""
    if scene.ground.close and naming(layout) != "line":
        frame, command = scene.frame, "/threats" if scene.threats else "/reach"
        example = cell_name((frame.left + frame.columns // 3, frame.top + frame.rows // 3))
        yield LegendEntry(None, f"to see round any cell up close: {command} focus:{example}")


def covered_entries(scene: Scene, layout: Layout) -> Iterator[LegendEntry]:
    """The cells that tokens hide."""
    size, shading = layout.px(29), scene.reach or Shading()
    for cell, words in shading.covered.items():
        if words and layout.frame.holds(cell):
            icon = reach.tile_sign(size, paper(scene.ground), reach.colour_of(shading, cell), layout.grid)
            yield LegendEntry(icon, words, reach.arrows_of(shading, cell, size))


def _swatch(size: int, colour: Paint) -> Pen:
    pen = Pen(size)
    pen.box(size - 2, size - 2, 3, colour)
    return pen


@sprite
def _arrow(size: int, ground: Paint, colour: Paint, edge: Paint | None = None) -> Image.Image:
    pen = _swatch(size, ground)
    pen.polygon(barb(0, -size * 0.24, size * 0.26, size * 0.6), colour, edge, 1.5)
    return pen.done()


@sprite
def _broken_line(size: int) -> Image.Image:
    pen = _swatch(size, WHITE)
    for side in (-1, 1):
        pen.box(size * 0.3, size / 6, 0, palette.DANGER, (side * size * 0.23, 0))
    return pen.done()
