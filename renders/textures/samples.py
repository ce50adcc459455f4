"""One cell of terrain on its ground."""

from PIL import Image

from renders.drawing.cache import sprite
from renders.drawing.pen import stamp
from renders.textures.cells import Cut
from renders.textures.props import has_props, prop
from renders.textures.surfaces import LANDS
from renders.textures.tiles import Stuff, tile
from rules.field import Surface


def sample(stuff: Stuff, surface: Surface, cell: int, size: int) -> Image.Image:
    """In the middle of a square of that `size`."""
    image, middle = Image.new("RGB", (size, size), LANDS[surface].colour), size // 2
    for members, (x, y) in zip((8, 4, 2, 1), ((-1, -1), (0, -1), (-1, 0), (0, 0)), strict=True):
        piece = tile(stuff, surface, Cut("square", cell, cell, members, False, 0), 1).convert("RGBA")
        image.paste(piece, (middle + x * cell, middle + y * cell), piece)
    if has_props(stuff):
        stamp(image, prop(stuff, surface, cell, 1, 0), (middle, middle))
    return image


@sprite
def terrain_sign(size: int, stuff: Stuff, surface: Surface) -> Image.Image:
    """For the legend."""
    return sample(stuff, surface, size * 3 // 4 * 2, 2 * size).reduce(2).convert("RGBA")
