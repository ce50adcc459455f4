"""The whole board in small, or all that is known of it, with the frame and every unit on it."""

from math import ceil

import numpy as np
from PIL import Image, ImageDraw, ImageOps

from renders.drawing import palette
from renders.drawing.cache import sprite
from renders.drawing.layout import Layout
from renders.drawing.palette import INK, WHITE, faded, mix
from renders.drawing.pen import XY, dot, stamp
from renders.files.art import decoded
from renders.layers.fog import DARK, cells_of
from renders.layers.ground import paper
from renders.layers.terrain import layers, stuff_of
from renders.layers.zones import floors_of
from renders.scene import Art, Scene, Scenery
from renders.textures.floors import FLOORS
from renders.textures.tiles import colour_of
from rules.field import Point

_LARGEST = (136, 96)
_RIM = 4


def inset_of(scene: Scene, layout: Layout) -> Image.Image | None:
    """None if the picture shows everything anyway."""
    ground, frame, extent = scene.ground, scene.frame, scene.ground.extent
    corners = [border.start for area in ground.areas for border in area.borders]
    if all(map(frame.holds, corners or [(extent.left, extent.top), (extent.right, extent.bottom)])):
        return None
    across = extent.columns * layout.pitch / layout.cell
    scale = layout.zoom * min(_LARGEST[0] / across, _LARGEST[1] / extent.rows)
    board = _whole_board(ground, (max(12, round(across * scale)), max(12, round(extent.rows * scale))))
    window = [
        _on(board, ground, each)
        for each in ((frame.left - 0.5, frame.top - 0.5), (frame.right + 0.5, frame.bottom + 0.5))
    ]
    rim = palette.GOLD if ground.explored else INK
    ImageDraw.Draw(board, "RGBA").rectangle(window, faded(WHITE, 0.2), rim, 2)
    radius = layout.px(4 if len(scene.tokens) < 40 else 2)
    for token in (token for token in scene.tokens if not (token.ghost or token.last_seen)):
        stamp(board, dot(radius, token.livery.colour, WHITE, 1), _on(board, ground, token.point))
    return ImageOps.expand(board, _RIM, palette.SLATE)


def _on(board: Image.Image, ground: Scenery, point: Point) -> XY:
    extent = ground.extent
    x, y = point[0] - extent.left + 0.5, point[1] - extent.top + 0.5
    return x * (board.width - 1) / extent.columns, y * (board.height - 1) / extent.rows


def _whole_board(ground: Scenery, size: tuple[int, int]) -> Image.Image:
    """Under fog it has no art, which at this size would blend with what is unexplored."""
    plain = mix(paper(ground), INK, 0.08)
    colours = np.array(
        [*(colour_of(stuff_of(patch, ground), ground.surface) for patch in ground.terrain), plain], np.uint8
    )
    shown, _ = layers(ground.terrain, ground.extent)
    pixels = colours[shown.T]
    if ground.explored:
        pixels[~cells_of(ground.explored, ground.extent)] = DARK
    cells = Image.fromarray(pixels)
    board = cells.resize(size, Image.Resampling.NEAREST if size[1] > cells.height else Image.Resampling.BOX)
    if (backdrop := ground.backdrop) and not ground.explored:
        across, down = size[0] / ground.width, size[1] / ground.height
        art = _thumbnail(backdrop.art, (ceil(backdrop.width * across), ceil(backdrop.height * down)))
        board.paste(art, (round(backdrop.left * across), round(backdrop.top * down)), art)
    draw = ImageDraw.Draw(board)
    for area, floor in zip(ground.areas, floors_of(ground.areas), strict=True):
        draw.polygon([_on(board, ground, border.start) for border in area.borders], FLOORS[floor].colour, palette.WALL)
    return board


@sprite
def _thumbnail(art: Art, size: tuple[int, int]) -> Image.Image:
    image = decoded(art, "RGBA", size)
    return image.resize(size, Image.Resampling.BOX) if image else Image.new("RGBA", size)
