"""A painted battle map, made from seeded noise: a tower by a river. It is as costly to encode as a photograph."""

import base64
import json
from io import BytesIO
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

Colour = tuple[int, int, int]

# In squares from the top left corner.
_FLOORS = [(3, 2, 10, 8), (10, 4, 13, 8)]
_WALLS = [
    [(6, 8), (3, 8), (3, 2), (10, 2), (10, 5)],
    [(7, 8), (13, 8), (13, 7)],
    [(10, 4), (13, 4), (13, 6)],
    [(10, 6), (10, 8)],
]
_DOORS = [[(6, 8), (7, 8)], [(10, 5), (10, 6)], [(13, 6), (13, 7)]]
_RIVER = 17
_ROAD = 10.5


class _Easel:
    def __init__(self, columns: int, rows: int, square: int) -> None:
        self.square, self.size = square, (columns * square, rows * square)
        self.random = np.random.default_rng(7)
        self.y, self.x = np.indices(self.size[::-1], np.float32) / square
        self.image = self.texture((58, 92, 44), (132, 152, 70), 3)

    def noise(self, squares: float) -> np.ndarray:
        """From 0 to 1, in blots of about that size with finer ones over them."""
        total = np.zeros(self.size[::-1], np.float32)
        for octave in range(6):
            blot = max(1.5, squares * self.square / 2.4**octave)
            coarse = self.random.random((int(self.size[1] / blot) + 2, int(self.size[0] / blot) + 2), np.float32)
            total += np.asarray(Image.fromarray(coarse).resize(self.size, Image.Resampling.BICUBIC)) * 0.75**octave
        return np.asarray((total - total.min()) / np.ptp(total))

    def texture(self, dark: Colour, light: Colour, squares: float) -> Image.Image:
        share = self.noise(squares)[..., None]
        return Image.fromarray((np.array(dark) * (1 - share) + np.array(light) * share).astype(np.uint8))

    def mask(self, depth: np.ndarray) -> Image.Image:
        return Image.fromarray((np.clip(depth, 0, 1) * 255).astype(np.uint8))

    def shade(self, mask: Image.Image, drop: float) -> None:
        moved = mask.rotate(0, translate=(round(drop * self.square),) * 2)
        self.image.paste(
            (12, 18, 16), mask=moved.filter(ImageFilter.GaussianBlur(self.square / 9)).point(lambda v: v * 0.6)
        )


def riverside(columns: int, rows: int, square: int) -> Image.Image:
    easel = _Easel(columns, rows, square)
    road = np.abs(easel.y - _ROAD - 0.25 * np.sin(easel.x / 2.5)) + easel.noise(1) * 0.9
    river = np.abs(easel.x - _RIVER - 0.6 * np.sin(easel.y / 2.2)) + easel.noise(2) * 0.8
    easel.image.paste(easel.texture((112, 88, 58), (190, 164, 116), 1), mask=easel.mask((1.3 - road) * 3))
    easel.image.paste(easel.texture((120, 108, 78), (204, 188, 140), 0.5), mask=easel.mask((2.2 - river) * 4))
    easel.image.paste(easel.texture((52, 116, 128), (120, 184, 182), 1), mask=easel.mask((1.8 - river) * 8))
    easel.image.paste(easel.texture((22, 66, 98), (58, 122, 146), 1), mask=easel.mask(1.55 - river))
    _build_bridge(easel)
    _build_tower(easel)
    _plant_trees(
        easel, (road > 2.2) & (river > 2.8) & ((easel.x < 1.5) | (easel.x > 14.5) | (easel.y > 11) | (easel.y < 0.6))
    )
    return easel.image


def _build_bridge(easel: _Easel) -> None:
    planks = Image.new("L", easel.size)
    for x in np.arange(_RIVER - 2.8, _RIVER + 1.8, 0.25):
        plank = np.array([x, _ROAD - 1, x + 0.22, _ROAD + 0.7]) + easel.random.normal(0, 0.03, 4) * (0, 1, 0, 1)
        ImageDraw.Draw(planks).rectangle((plank * easel.square).tolist(), 255)
    easel.shade(planks, 0.1)
    easel.image.paste(easel.texture((92, 60, 34), (176, 128, 78), 0.4), mask=planks)


def _build_tower(easel: _Easel) -> None:
    square, flags, walls = easel.square, Image.new("L", easel.size), Image.new("L", easel.size)
    for left, top, right, bottom in _FLOORS:
        easel.image.paste((70, 66, 62), (left * square, top * square, right * square, bottom * square))
        for x in np.arange(left, right):
            for y in np.arange(top, bottom):
                flag = (np.array([x + 0.02, y + 0.02, x + 0.97, y + 0.97]) * square).tolist()
                ImageDraw.Draw(flags).rounded_rectangle(flag, square / 16, int(easel.random.integers(170, 255)))
    easel.image.paste(easel.texture((128, 120, 108), (204, 194, 174), 1.5), mask=flags)
    for one, other in (pair for wall in _WALLS for pair in pairwise(wall)):
        box = np.array([*np.minimum(one, other) - 0.16, *np.maximum(one, other) + 0.16]) * square
        ImageDraw.Draw(walls).rectangle(box.tolist(), 255)
    easel.shade(walls, 0.14)
    easel.image.paste(easel.texture((60, 60, 68), (150, 148, 150), 0.3), mask=walls)


def _plant_trees(easel: _Easel, open_ground: np.ndarray) -> None:
    spots, leaves = np.argwhere(open_ground) / easel.square, easel.noise(0.35)
    crowns = np.full(open_ground.shape, -1, np.float32)
    for y, x in easel.random.choice(spots, min(60, len(spots) // easel.square**2 // 4)).tolist():
        crowns = np.maximum(crowns, easel.random.uniform(0.5, 0.95) - np.hypot(easel.x - x, easel.y - y))
    crowns += (leaves - 0.5) * 0.6
    easel.shade(easel.mask(crowns * 20), 0.22)
    easel.image.paste(easel.texture((16, 46, 28), (52, 98, 46), 0.3), mask=easel.mask(crowns * 20))
    easel.image.paste(easel.texture((44, 92, 40), (136, 172, 74), 0.2), mask=easel.mask(crowns * 1.3 - 0.15))


def jpeg(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "JPEG", quality=92)
    return file.getvalue()


def as_vtt(columns: int, rows: int, square: int) -> bytes:
    """The painting with its walls and doors, as a Universal VTT file."""
    walls, doors = ([[{"x": x, "y": y} for x, y in line] for line in lines] for lines in (_WALLS, _DOORS))
    file = {
        "format": 0.3,
        "resolution": {
            "map_origin": {"x": 0, "y": 0},
            "map_size": {"x": columns, "y": rows},
            "pixels_per_grid": square,
        },
        "line_of_sight": walls,
        "portals": [{"bounds": door, "closed": True} for door in doors],
        "image": base64.b64encode(jpeg(riverside(columns, rows, square))).decode(),
    }
    return json.dumps(file).encode()


def portrait() -> Image.Image:
    """A dragon's eye, for a token."""
    easel = _Easel(2, 2, 128)
    x, y = easel.x - 1, easel.y - 1
    image = easel.texture((30, 8, 8), (130, 36, 24), 0.2)
    image.paste(easel.texture((230, 110, 10), (255, 226, 90), 0.3), mask=easel.mask((0.5 - 0.7 * x**2 - abs(y)) * 30))
    image.paste((10, 4, 4), mask=easel.mask((0.14 - 0.6 * y**2 - abs(x)) * 40))
    return image
