"""The band below the map. It explains only what this picture shows, and names the units that had no room for a tag."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain

import numpy as np
from PIL import Image

from renders.drawing import fonts, lettering, palette
from renders.drawing.cache import sprite
from renders.drawing.labels import names_of, series
from renders.drawing.layout import Layout
from renders.drawing.palette import WHITE, mix
from renders.drawing.pen import Pen, pill, stamp, write
from renders.layers import badges, landmarks, tokens
from renders.layers.arcs import arc_sign
from renders.layers.choices import choice_entries
from renders.layers.fog import cells_of, fog_sign, remembered
from renders.layers.ground import paper
from renders.layers.legend_entry import LegendEntry
from renders.layers.markings import shown as shown_markings
from renders.layers.markings import swatch
from renders.layers.paths import mishap, trail_sign, warning
from renders.layers.reach_legend import covered_entries, reach_entries
from renders.layers.sight import light_sign
from renders.layers.terrain import kind_of, layers, stuff_of
from renders.layers.walls import KEYHOLE, door_sign, is_shown, wall_sign
from renders.layers.zones import corner_post, stepping_stone
from renders.scene import Livery, Scene, Scenery, Token
from renders.textures.samples import terrain_sign
from renders.textures.tiles import Stuff
from rules.names import listed

_MOST_ROWS = 3  # fewer, if they would only explain badges
_MOST_ROWS_WITH_GROUND = 5
_MOST_ROWS_OF_A_REACH = 6
_MOST_WITH_NOTES = 10
_MOST_ENDS = 6  # of a group's plan
_TEXT = mix(palette.MUTED, WHITE, 0.55)


def legend_band(
    scene: Scene, layout: Layout, unnamed: Sequence[Token], inset: Image.Image | None = None
) -> Image.Image | None:
    px = layout.px
    size, margin, pitch = px(26), px(10), px(35)
    needed = chain(
        _overlays(scene, layout, size),
        (LegendEntry(None, each) for each in scene.remarks),
        covered_entries(scene, layout),
        _roster(unnamed, names_of(scene.tokens), size),
        _landmarks(scene, size),
        (LegendEntry(tokens.body(livery, size), f"side: {fonts.brief(side, 20)}") for side, livery in scene.sides),
        _markings(scene, layout, size),
        _trails(scene, size),
        _fog(scene, size),
    )
    here = [each for each in scene.tokens if scene.frame.holds(each.point)]
    most_rows = _MOST_ROWS_OF_A_REACH if scene.reach or any(each.choice for each in here) else _MOST_ROWS
    parts: list[tuple[Iterator[LegendEntry], int]] = [
        (needed, most_rows),
        (
            _marks(here, size, in_zones=bool(scene.ground.areas)),
            2 if most_rows == _MOST_ROWS and not scene.sides else 3,
        ),
        (_ground(scene, layout, size), _MOST_ROWS_WITH_GROUND),
    ]
    rows, right = 0, layout.size[0] - margin - (inset.width if inset else 0)
    left = right
    chips: list[tuple[LegendEntry, Image.Image, int, int]] = []
    for entries, most in parts:
        for entry in entries:
            line = lettering.clipped(entry.words, px(18), _TEXT, right - 2 * margin - 2 * size)
            if left + _chip_width(entry, line, px(7)) > right:
                if rows >= most:
                    if entries is needed:
                        chips.append((LegendEntry(None, ""), lettering.text("…", px(18), _TEXT), left - px(7), rows))
                        left = right
                    break
                rows, left = rows + 1, margin
            chips.append((entry, line, left, rows))
            left += _chip_width(entry, line, px(7)) + px(7)
    if not rows and not inset:
        return None
    band = Image.new("RGB", (layout.size[0], max(rows * pitch, inset.height if inset else 0) + px(10)), palette.PANEL)
    if inset:
        band.paste(inset, (band.width - inset.width - px(5), px(5)))
    for entry, line, left, row in chips:
        middle, right = px(5) + row * pitch - pitch // 2, left + _chip_width(entry, line, px(7))
        band.paste(palette.CHIP, (left, middle - px(15), right, middle + px(15)))
        write(band, line, right - px(7) - line.width, middle)
        for image in filter(None, (entry.icon, entry.label)):
            stamp(band, image, (left + px(2) + (entry.icon or image).width // 2, middle))
    return band


def _chip_width(entry: LegendEntry, line: Image.Image, padding: int) -> int:
    """Each entry is on a plate of its own, so that none runs on into the next."""
    return (entry.icon.width if entry.icon else 0) + line.width + 2 * padding


def _overlays(scene: Scene, layout: Layout, size: int) -> Iterator[LegendEntry]:
    if scene.lit:
        yield LegendEntry(light_sign(size, paper(scene.ground), seen=True), "in sight")
        yield LegendEntry(light_sign(size, paper(scene.ground), seen=False), "out of sight")
    yield from reach_entries(scene, layout, size)
    for number, arc in enumerate(scene.arcs):
        yield LegendEntry(arc_sign(size, number), arc.words)
    yield from _plans(scene, size)
    for kind, sign in (("strike", warning), ("failure", mishap)):
        for words in dict.fromkeys(path.words for path in scene.paths if path.kind == kind and path.words):
            yield LegendEntry(sign(size - 8), words)


def _plans(scene: Scene, size: int) -> Iterator[LegendEntry]:
    """Where moves that are not yet made would end, and the lines that lead there."""
    yield from choice_entries(scene.tokens, size)
    ghosts = [token for token in scene.tokens if token.ghost and not token.choice]
    if ghosts and ghosts[0].label == "1st":
        for ghost in ghosts:
            number = lettering.text(ghost.label, size // 2, palette.INK)
            yield LegendEntry(tokens.body(ghost.livery, size + 6, hollow=True), f"round ends at {ghost.at}", number)
    elif ghosts:
        ends = listed(dict.fromkeys(ghost.at for ghost in ghosts), most=_MOST_ENDS)
        yield LegendEntry(tokens.body(ghosts[0].livery, size, hollow=True), f"the plan would end at {ends}")
    if any(path.kind == "plan" and len(path.points) > 1 for path in scene.paths):
        yield LegendEntry(trail_sign(size, planned=True), "possible move")


def _trails(scene: Scene, size: int) -> Iterator[LegendEntry]:
    if any(path.kind in ("past", "moved") and any(map(scene.frame.holds, path.points)) for path in scene.paths):
        yield LegendEntry(trail_sign(size, planned=False), "last move")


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


def _landmarks(scene: Scene, size: int) -> Iterator[LegendEntry]:
    """In zones, its name on the map or on a sign tells where one lies better than the name of its place would."""
    named = [*landmarks.in_frame(scene.landmarks, scene.frame), *(each.to for each in scene.pointers)]
    told = (each for each in scene.landmarks if not (scene.ground.areas and each in named))
    return (LegendEntry(landmarks.sign(each, size), each.words) for each in told)


def _markings(scene: Scene, layout: Layout, size: int) -> Iterator[LegendEntry]:
    for each in shown_markings(scene.markings, layout):
        words = f"{each.name} ({each.notes})" if each.notes else each.name
        yield LegendEntry(swatch(size, each.colour, each.pattern), words)


def _fog(scene: Scene, size: int) -> Iterator[LegendEntry]:
    """A look has a shadow of its own, which takes the place of all but the dark."""
    if haze := scene.haze:
        for_gm = not scene.ground.explored
        sign = partial(fog_sign, size, paper(scene.ground), for_gm=for_gm)
        in_zones = bool(scene.ground.areas)
        if not (for_gm and scene.lit) and (in_zones or not cells_of(haze.explored, scene.frame).all()):
            yield LegendEntry(sign(explored=False), "unexplored by the players" if for_gm else "unexplored")
        if not scene.lit and (haze.explored != haze.visible if in_zones else remembered(haze, scene.frame)):
            yield LegendEntry(sign(explored=True), "out of their sight" if for_gm else "seen before, out of sight now")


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
    if high := next((token for token in units if token.altitude), None):
        yield LegendEntry(badges.altitude_badge(high.altitude, size - 8), "altitude")
    if any(token.heading is not None for token in units):
        yield LegendEntry(_pin(size), "true heading, between two facings")
    if moving := next((token.transit for token in units if token.transit), None):
        yield LegendEntry(
            pill(moving[1], size - 9, WHITE, palette.DOWN), f"on its way: {moving[1].replace('/', ' of ')} moves made"
        )
    if any(token.health is not None and not token.down for token in units):
        yield LegendEntry(badges.health_bar(size, size // 4, 0.7), "hit points")
    if any(token.conditions for token in units):
        yield LegendEntry(badges.condition_badge(1, size - 9), "aspect or condition" if in_zones else "condition")


def _ground(scene: Scene, layout: Layout, size: int) -> Iterator[LegendEntry]:
    ground = scene.ground
    yield from _zones(scene, size)
    yield from _doors(ground, layout, size)
    showing = {*np.unique(layers(ground.terrain, scene.frame)).tolist()} - {-1} if ground.terrain else ()
    patches = (ground.terrain[index] for index in sorted(showing))
    shown = {_terrain_words(kind_of(patch), stuff := stuff_of(patch, ground)): stuff for patch in patches}
    for words, stuff in sorted(shown.items()):
        yield LegendEntry(terrain_sign(size + 2, stuff, ground.surface), words)
    for kind in ("window", "low wall"):
        if any(wall.kind == kind and is_shown(layout, wall) for wall in ground.thin_walls):
            yield LegendEntry(wall_sign(size - 2, paper(ground), kind), kind)


def _zones(scene: Scene, size: int) -> Iterator[LegendEntry]:
    ground, holds = scene.ground, scene.frame.holds
    borders = [each for area in ground.areas for each in area.borders if holds(each.start) or holds(each.end)]
    if any(border.closed for border in borders):
        yield LegendEntry(wall_sign(size - 2, paper(ground), "wall"), "wall: no way through")
    if cost := next((border.cost for border in borders if border.cost and not border.closed), 0):
        yield LegendEntry(pill(f"+{cost}", size - 9, WHITE, palette.RISKY_INK), "extra moves to cross")
    if any(area.edges for area in ground.areas):
        yield LegendEntry(stepping_stone(size / 4), "places to stand, a move apart")
    if any(holds(corner) for area in ground.areas for corner in area.marked_corners):
        yield LegendEntry(corner_post(size // 2), "corner: slow to go round")


def _terrain_words(kind: str, stuff: Stuff) -> str:
    """What it is to the rules, after what it looks like where that does not say so."""
    return kind if stuff.material in (kind, "masonry") else f"{stuff.material} ({kind})"


def _doors(ground: Scenery, layout: Layout, size: int) -> Iterator[LegendEntry]:
    doors = [wall for wall in ground.thin_walls if wall.door is not None and is_shown(layout, wall)]
    if any(is_shown(layout, door) for door in ground.secret_doors):
        yield LegendEntry(door_sign("S1", size - 12, palette.TAIL, locked=False), "secret door")
    for closed, door in sorted({door.closed: door for door in doors if not door.locked}.items(), reverse=True):
        colour, name = (palette.DOOR, "closed door") if closed else (palette.OPEN_DOOR, "open door")
        number = None if ground.explored else door_sign(f"#{door.door}", size - 12, colour, locked=False)
        yield LegendEntry(wall_sign(size - 2, paper(ground), name), name, number)
    if any(door.locked for door in doors):
        name = KEYHOLE if ground.explored else "#1"
        yield LegendEntry(door_sign(name, size - 12, palette.DANGER, locked=True), "locked")


@sprite
def _pin(size: int) -> Image.Image:
    pen = Pen(size)
    pen.box(size - 2, size - 2, 3, palette.PAPER)
    pen.line([(-size * 0.28, size * 0.28), (size * 0.18, -size * 0.18)], palette.TAIL, size / 10)
    pen.disc((size * 0.18, -size * 0.18), size / 6, palette.TAIL)
    return pen.done()
