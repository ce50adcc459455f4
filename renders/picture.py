"""A scene, drawn and encoded."""

from collections.abc import Sequence

from PIL import Image

from renders.drawing.layout import Layout, lay_out
from renders.drawing.room import NAMED, Room
from renders.files.encoding import Picture, encode
from renders.layers import reach, threats
from renders.layers.arcs import draw_arcs
from renders.layers.choices import draw_choices
from renders.layers.coordinates import name_box, name_on_top, name_over_wash
from renders.layers.fog import dim, memory_labels, remembered
from renders.layers.ground import base, finish
from renders.layers.header import header_band
from renders.layers.inset import inset_of
from renders.layers.landmarks import draw_carried, draw_landmarks, landmark_labels
from renders.layers.legend import legend_band
from renders.layers.markings import draw_markings, marking_labels, shown
from renders.layers.paths import draw_paths, failure_labels, mark_grapples, mark_strikes
from renders.layers.placing import Placed, place
from renders.layers.pointers import pointer_band
from renders.layers.profile import side_view
from renders.layers.reach_names import name_cells, naming
from renders.layers.rulers import draw_rulers
from renders.layers.sight import shade_unseen
from renders.layers.spots import spot_labels
from renders.layers.tags import draw_tags
from renders.layers.terrain import height_labels
from renders.layers.units import draw_beneath, draw_units
from renders.layers.walls import door_labels
from renders.layers.zones import counter_size, zone_labels
from renders.scene import Scene, Token


def render(scene: Scene) -> Picture:
    """Safe to call from any thread."""
    return encode(*draw(scene), surface=scene.ground.surface, photographic=scene.has_art)


def draw(scene: Scene) -> list[Image.Image]:
    """The picture's bands, from the top."""
    layout = lay_out(scene.ground, scene.frame)
    sheet, unnamed = draw_map(scene, layout)
    profile = side_view(scene, scene.profile, layout) if scene.profile else None
    legend = legend_band(scene, layout, unnamed, inset_of(scene, layout))
    bands = header_band(scene.header, layout), sheet, pointer_band(scene.pointers, layout), profile, legend
    return [band for band in bands if band]


def draw_map(scene: Scene, layout: Layout, *, tags: bool = True) -> tuple[Image.Image, Sequence[Token]]:
    """The board with all that is on it, and the units that it leaves to the legend to name."""
    sheet, placed, room = draw_board(scene, layout)
    return sheet, draw_labels(sheet, scene, layout, placed, room, tags=tags)


def draw_board(scene: Scene, layout: Layout) -> tuple[Image.Image, Sequence[Placed], Room]:
    """All but the labels, with the tokens and the room that they leave."""
    sheet, room = base(scene.ground, layout), Room(layout)
    ground, counter = scene.ground, counter_size(layout, scene.ground.areas)
    over_art = ground.backdrop is not None
    if scene.lit:
        shade_unseen(sheet, layout, scene.lit)
    elif scene.haze:
        dim(sheet, layout, scene.haze, for_gm=not ground.explored, over_art=over_art)
        if ground.explored:  # a GM's veil is thin enough to read through
            name_on_top(sheet, layout, ground, remembered(scene.haze, scene.frame))
    if scene.reach:
        reach.shade_reach(sheet, layout, scene.reach, room)
        reach.outline_reach(sheet, layout, scene.reach)
    draw_markings(sheet, layout, marked := shown(scene.markings, layout), ground)
    draw_landmarks(sheet, layout, scene, room, counter)
    if scene.threats and not ground.areas:
        threats.draw_threats(sheet, layout, scene, room)
    draw_arcs(sheet, layout, scene.arcs, dotted=not scene.reach)
    if marked or ground.close or (ground.thin_walls and (scene.lit or scene.arcs)):
        finish(sheet, layout, ground, {cell for each in marked for cell in each.cells})
    if scene.reach:
        reach.mark_reach(sheet, layout, scene.reach)
        name_cells(sheet, layout, scene)
    if ground.close and not (scene.reach and naming(layout)):
        name_over_wash(sheet, layout, ground)
    draw_paths(sheet, layout, scene.paths, room, in_zones=bool(ground.areas))
    draw_choices(sheet, layout, scene, room)
    if not all(scene.frame.holds(point) for path in scene.paths for point in path.points):
        draw_rulers(sheet, layout)
    placed = place(scene.tokens, layout, ground.areas, scene.reach.covered if scene.reach else ())
    draw_beneath(sheet, layout, placed, room)
    draw_units(sheet, layout, placed)
    draw_carried(sheet, layout, scene.landmarks, placed, room)
    mark_grapples(sheet, layout, scene.paths, room)
    mark_strikes(sheet, layout, scene.paths, placed, room)
    return sheet, placed, room


def draw_labels(
    sheet: Image.Image, scene: Scene, layout: Layout, placed: Sequence[Placed], room: Room, *, tags: bool
) -> Sequence[Token]:
    """Every label, the most needed first. Returns the units that are left unnamed."""
    ground, counter = scene.ground, counter_size(layout, scene.ground.areas)
    if named := name_box(ground, layout):
        room.take_in_cells(*named, NAMED)
    for labels in (
        failure_labels(layout, scene.paths),
        spot_labels(layout, scene.reach, counter) if scene.reach else (),
        threats.threat_labels(layout, scene),
        door_labels(ground, layout),
        height_labels(ground.terrain, layout),
        zone_labels(layout, ground.areas),
    ):
        room.put_all(sheet, labels)
    for door in (wall for wall in (*ground.thin_walls, *ground.secret_doors) if wall.door is not None):
        room.take_line([layout.at(door.start), layout.at(door.end)], NAMED)
    unnamed = draw_tags(sheet, layout, placed, room, in_zones=bool(ground.areas)) if tags else []
    room.put_all(sheet, landmark_labels(layout, scene.landmarks, counter))
    room.put_all(sheet, marking_labels(layout, shown(scene.markings, layout) if tags else (), shy=ground.close))
    if tags and scene.haze and ground.explored and not (scene.lit or scene.reach):
        room.put_all(sheet, memory_labels(layout, scene.haze))
    return unnamed
