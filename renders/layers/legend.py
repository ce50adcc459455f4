"""The band below the map. It explains only what this picture shows, and names the units that had no room for a tag."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain

from PIL import Image

from renders.drawing import fonts, lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.labels import names_of, series
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, mix
from renders.drawing.pen import XY, Pen, barb, dot, pill, stamp
from renders.layers import badges, landmarks, reach, tokens
from renders.layers.arcs import arc_sign
from renders.layers.fog import fog_sign
from renders.layers.ground import paper
from renders.layers.markings import shown as shown_markings
from renders.layers.markings import swatch
from renders.layers.paths import warning
from renders.layers.reach_names import naming
from renders.layers.sight import light_sign
from renders.layers.terrain import kind_of, stuff_of
from renders.layers.threats import threat_sign
from renders.layers.walls import KEYHOLE, door_sign, wall_sign
from renders.scene import Colour, Frame, Livery, Scene, Scenery, Shading, Token
from renders.textures.samples import terrain_sign
from renders.textures.tiles import Stuff
from rules.geometry.cells import cell_name

_MOST_ROWS = 3  # fewer, if they would only explain badges
_MOST_ROWS_WITH_GROUND = 5
_MOST_ROWS_OF_A_REACH = 6
_MOST_WITH_NOTES = 10
_TEXT = mix(palette.MUTED, WHITE, 0.55)


@dataclass(frozen=True)
class LegendEntry:
    """`label` is stamped on the icon."""

    icon: Image.Image | None
    words: str
    label: Image.Image | None = None


def legend_band(
    scene: Scene, layout: Layout, unnamed: Sequence[Token], inset: Image.Image | None = None
) -> Image.Image | None:
    px = layout.px
    size, gap, pitch = px(26), px(16), px(32)
    needed = chain(
        _overlays(scene, size, layout.cell),
        _closer(scene, layout),
        (LegendEntry(None, each) for each in scene.remarks),
        _covered(scene.reach or Shading(), layout),
        _roster(unnamed, names_of(scene.tokens), size),
        (LegendEntry(landmarks.sign(each, size), each.words) for each in scene.landmarks),
        _markings(scene, layout, size),
        _fog(scene, size),
    )
    here = [each for each in scene.tokens if scene.frame.holds(each.point)]
    most_rows = _MOST_ROWS_OF_A_REACH if scene.reach else _MOST_ROWS
    parts: list[tuple[Iterator[LegendEntry], int]] = [
        (needed, most_rows),
        (_marks(here, size, in_zones=bool(scene.ground.areas)), 1 if scene.reach else 2),
        (_ground(scene, size), 1 if scene.reach else _MOST_ROWS_WITH_GROUND),
    ]
    rows, right = 0, layout.size[0] - gap - (inset.width if inset else 0)
    left = right
    stamps: list[tuple[Image.Image, XY]] = []
    for entries, most in parts:
        for entry in entries:
            line = lettering.clipped(entry.words, px(18), _TEXT, right - gap - 2 * size)
            indent = entry.icon.width + px(5) if entry.icon else 0
            if left + indent + line.width > right:
                if rows >= most:
                    if entries is needed:
                        stamps.append((lettering.text("…", px(18), _TEXT), (left - gap // 2, stamps[-1][1][1])))
                        left = right
                    break
                rows, left = rows + 1, gap
            middle = px(5) + (rows - 0.5) * pitch
            stamps += [(each, (left + (indent - px(5)) // 2, middle)) for each in (entry.icon, entry.label) if each]
            stamps.append((line, (left + indent + line.width // 2, middle)))
            left += indent + line.width + gap
    if not rows and not inset:
        return None
    band = Image.new("RGB", (layout.size[0], max(rows * pitch, inset.height if inset else 0) + px(10)), palette.PANEL)
    if inset:
        band.paste(inset, (band.width - inset.width - px(5), px(5)))
    for image, centre in stamps:
        stamp(band, image, centre)
    return band


def _overlays(scene: Scene, size: int, cell: int) -> Iterator[LegendEntry]:
    if scene.lit:
        yield LegendEntry(light_sign(size, paper(scene.ground), seen=True), "in sight")
        yield LegendEntry(light_sign(size, paper(scene.ground), seen=False), "out of sight")
    if scene.reach:
        yield from _reach(
            _within(scene.frame, scene.reach), size, paper(scene.ground), cell, "in reach" if scene.threats else "safe"
        )
    if scene.threats:
        most = max([*scene.threats.cells.values(), *scene.threats.spots.values()], default=0)
        words = f"{scene.threats.who} can end here"
        if scene.threats.spots:
            yield LegendEntry(dot(size * 0.36, palette.PAPER, palette.DANGER, 3), words)
        elif most:
            yield LegendEntry(threat_sign(size, 1), words)
            if most > 1:
                yield LegendEntry(threat_sign(size, 2), "two or more can")
    for number, arc in enumerate(scene.arcs):
        yield LegendEntry(arc_sign(size, number), arc.words)
    if any(token.ghost and not token.label.isdigit() for token in scene.tokens):
        yield LegendEntry(tokens.body(Livery(palette.DOWN, "circle"), size, hollow=True), "where the plan would end")
    if any(path.kind == "strike" for path in scene.paths):
        yield LegendEntry(warning(size - 8), "provokes here")
    if any(path.kind == "failure" for path in scene.paths):
        yield LegendEntry(tokens.cross(size - 4, palette.DANGER), "if it goes wrong")


def _within(frame: Frame, shading: Shading) -> Shading:
    return replace(
        shading,
        safe={cell: each for cell, each in shading.safe.items() if frame.holds(cell)},
        risky={cell: each for cell, each in shading.risky.items() if frame.holds(cell)},
        tails={cell: each for cell, each in shading.tails.items() if frame.holds(cell)},
        farther=tuple((name, frozenset(filter(frame.holds, cells))) for name, cells in shading.farther),
    )


def _washes(shading: Shading, size: int, paper: Colour, safe: str) -> Iterator[LegendEntry]:
    if shading.safe:
        yield LegendEntry(reach.reach_sign(size, paper, None), safe)
    if shading.provoking & shading.risky.keys():
        yield LegendEntry(reach.tile_sign(size, paper, palette.PROVOKING), "provokes")
    for band, (name, cells) in enumerate(shading.farther):
        if cells:
            yield LegendEntry(reach.reach_sign(size, paper, band), f"with {name}")
    if shading.risky.keys() - shading.safe.keys() - shading.provoking:
        yield LegendEntry(reach.tile_sign(size, paper, palette.RISKY), "risky")


def _reach(shading: Shading, size: int, paper: Colour, cell: int, safe: str) -> Iterator[LegendEntry]:
    """`safe` is the word for an ending that takes no roll."""
    if shading.spots:
        yield LegendEntry(pill("1", size - 8, palette.SAFE_INK, palette.SAFE), "moves to get there")
    if any(spot.risky for spot in shading.spots):
        yield LegendEntry(pill("1!", size - 8, palette.RISKY_INK, palette.RISKY), "risky")
    if shading.vantage:
        sign = (
            pill("1", size - 8, WHITE, palette.TAIL) if shading.spots else reach.tile_sign(size, paper, palette.ASTERN)
        )
        yield LegendEntry(sign, f"an attack bears on {shading.target}")
    yield from _washes(shading, size, paper, safe)
    endings = [*shading.safe.items(), *shading.risky.items()]
    if cell >= reach.ARROWS_FROM and any(each.facings for _, each in endings):
        yield LegendEntry(_arrow(size, palette.SAFE, palette.SAFE_INK), "facing")
        if any(
            {*each.facings} - {*shading.safe[at].facings} for at, each in shading.risky.items() if at in shading.safe
        ):
            yield LegendEntry(_arrow(size, palette.SAFE, WHITE, palette.RISKY_INK), "risky facing")
    for layer, ink, words in ((shading.safe, INK, "altitudes"), (shading.risky, palette.RISKY_INK, "risky altitudes")):
        shown = (each.altitudes for at, each in layer.items() if each.altitudes and at not in shading.covered)
        if cell >= reach.ALTITUDES_FROM and (example := min(shown, default="")):
            fill = palette.SAFE if layer is shading.safe else palette.RISKY
            yield LegendEntry(pill(example.partition("\n")[0], size - 9, ink, fill), words)
    if shading.tails:
        yield LegendEntry(_arrow(size, palette.ASTERN, palette.TAIL), "behind an enemy, facing it")


def _closer(scene: Scene, layout: Layout) -> Iterator[LegendEntry]:
    """How to see a part of a reach whose cells are too small to hold their names."""
    if scene.ground.close and naming(layout) not in ("line", "stacked"):
        frame, command = scene.frame, "/threats" if scene.threats else "/reach"
        example = cell_name((frame.left + frame.columns // 3, frame.top + frame.rows // 3))
        yield LegendEntry(None, f"to see round any cell up close: {command} focus:{example}")


def _covered(shading: Shading, layout: Layout) -> Iterator[LegendEntry]:
    """The cells that tokens hide."""
    size = layout.px(31)
    for cell, words in shading.covered.items():
        if words and layout.frame.holds(cell):
            icon = reach.tile_sign(size, palette.PAPER, reach.colour_of(shading, cell), layout.grid)
            yield LegendEntry(icon, words, reach.arrows_of(shading, cell, size))


def _roster(unnamed: Sequence[Token], names: Mapping[str, str], size: int) -> Iterator[LegendEntry]:
    """A series is one entry."""
    groups: dict[tuple[str, Livery, str, bool], list[Token]] = {}
    for token in unnamed:
        groups.setdefault((series(token.name)[0], token.livery, token.icon, token.last_seen), []).append(token)
    for (stem, *_), members in groups.items():
        first, alone = members[0], len(members) == 1
        number = "" if alone else series(first.name)[1]
        name = names[first.name if alone else stem]
        notes = fonts.brief(", ".join(first.notes), 30) if alone and len(groups) <= _MOST_WITH_NOTES else ""
        sign = badges.sign_of(first, size + 8, number)
        yield LegendEntry(sign, f"{name} ({notes})" if notes else name)


def _markings(scene: Scene, layout: Layout, size: int) -> Iterator[LegendEntry]:
    for each in shown_markings(scene.markings, layout):
        words = f"{each.name} ({each.notes})" if each.notes else each.name
        yield LegendEntry(swatch(size, each.colour, each.pattern), words)


def _fog(scene: Scene, size: int) -> Iterator[LegendEntry]:
    """A look has a shadow of its own, which takes the place of all but the dark."""
    if haze := scene.haze:
        for_gm = not scene.ground.explored
        sign = partial(fog_sign, size, paper(scene.ground), for_gm=for_gm)
        if not (for_gm and scene.lit):
            yield LegendEntry(sign(explored=False), "unexplored by the players" if for_gm else "unexplored")
        if haze.explored != haze.visible and not scene.lit:
            yield LegendEntry(sign(explored=True), "out of their sight" if for_gm else "remembered")


def _marks(units: Sequence[Token], size: int, *, in_zones: bool) -> Iterator[LegendEntry]:
    grey = Livery(palette.DOWN, "circle")
    if any(token.hidden for token in units):
        yield LegendEntry(tokens.body(grey, size, hollow=True), "hidden from other sides")
    if any(token.down for token in units):
        yield LegendEntry(tokens.cross(size - 6, palette.DOWN), "down")
    if any(token.last_seen for token in units):
        yield LegendEntry(badges.fog_badge(size - 9, asleep=False), "last seen here")
    if any(token.asleep for token in units):
        yield LegendEntry(badges.fog_badge(size - 9, asleep=True), "asleep")
    if pitched := next((token for token in units if token.pitch), None):
        badge = badges.altitude_badge(pitched.altitude, size - 8, pitched.pitch)
        yield LegendEntry(badge, f"altitude, nose {'up' if pitched.pitch > 0 else 'down'}")
    elif high := next((token for token in units if token.altitude), None):
        yield LegendEntry(badges.altitude_badge(high.altitude, size - 8), "altitude")
    if any(token.heading is not None for token in units):
        yield LegendEntry(_pin(size), "true heading")
    if moving := next((token.transit for token in units if token.transit), None):
        yield LegendEntry(pill(moving[1], size - 9, WHITE, palette.DOWN), "moves made in transit")
    if any(token.conditions for token in units):
        yield LegendEntry(badges.condition_badge(1, size - 9), "aspect or condition" if in_zones else "condition")


def _ground(scene: Scene, size: int) -> Iterator[LegendEntry]:
    ground, frame = scene.ground, scene.frame
    shown = {
        _terrain_words(kind_of(patch), stuff := stuff_of(patch, ground)): stuff
        for patch in ground.terrain
        if patch.kind != "clear" and patch.first[0] <= frame.right and patch.last[0] >= frame.left
        if patch.first[1] <= frame.bottom and patch.last[1] >= frame.top
    }
    for words, stuff in sorted(shown.items()):
        yield LegendEntry(terrain_sign(size + 2, stuff, ground.surface), words)
    for kind in ("window", "low wall"):
        if any(wall.kind == kind for wall in ground.thin_walls):
            yield LegendEntry(wall_sign(size - 2, paper(ground), kind), kind)
    if ground.secret_doors:
        yield LegendEntry(door_sign("S1", size - 12, palette.TAIL, locked=False), "secret door")
    yield from _doors(ground, size)
    if any(area.marked_corners for area in ground.areas):
        yield LegendEntry(dot(size / 6, palette.BORDER, WHITE, 1.5), "marked corner")
    if any(border.closed for area in ground.areas for border in area.borders):
        yield LegendEntry(wall_sign(size - 2, paper(ground), "wall"), "closed side")
    if any(border.cost for area in ground.areas for border in area.borders):
        yield LegendEntry(pill("+1", size - 9, WHITE, palette.RISKY_INK), "extra moves to cross")


def _terrain_words(kind: str, stuff: Stuff) -> str:
    """What it is to the rules, after what it looks like where that does not say so."""
    return kind if stuff.material in (kind, "masonry") else f"{stuff.material} ({kind})"


def _doors(ground: Scenery, size: int) -> Iterator[LegendEntry]:
    doors = [wall for wall in ground.thin_walls if wall.door is not None]
    if ground.explored:
        for closed in sorted({door.closed for door in doors if not door.locked}, reverse=True):
            name = "door" if closed else "open door"
            yield LegendEntry(wall_sign(size - 2, paper(ground), name), name)
    else:
        for closed, door in sorted({door.closed: door for door in doors if not door.locked}.items(), reverse=True):
            colour, name = (palette.DOOR, "door") if closed else (palette.OPEN_DOOR, "open door")
            yield LegendEntry(door_sign(str(door.door), size - 12, colour, locked=False), name)
    if any(door.locked for door in doors):
        name = KEYHOLE if ground.explored else "1"
        yield LegendEntry(door_sign(name, size - 12, palette.DANGER, locked=True), "locked")


def _swatch(size: int, colour: palette.Paint) -> Pen:
    pen = Pen(size)
    pen.box(size - 2, size - 2, 3, colour)
    return pen


@sprite
def _arrow(size: int, ground: palette.Paint, colour: palette.Paint, edge: palette.Paint | None = None) -> Image.Image:
    pen = _swatch(size, ground)
    pen.polygon(barb(0, -size * 0.24, size * 0.26, size * 0.6), colour, edge, 1.5)
    return pen.done()


@sprite
def _pin(size: int) -> Image.Image:
    pen = _swatch(size, palette.PAPER)
    pen.line([(-size * 0.28, size * 0.28), (size * 0.18, -size * 0.18)], palette.TAIL, size / 10)
    pen.disc((size * 0.18, -size * 0.18), size / 6, palette.TAIL)
    return pen.done()
