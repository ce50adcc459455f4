"""Wingover's own PNG writer against Pillow's: `python -m benchmarks.encoding`."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from io import BytesIO

from PIL import Image

from benchmarks.drawing import battle_of, moves
from bot.scenes.staging import stage
from renders.files.colours import map_colours
from renders.files.encoding import encode, stacked
from renders.picture import draw

_MAPS = 60


def _milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def _by_pillow(image: Image.Image, level: int) -> bytes:
    file = BytesIO()
    image.quantize(palette=map_colours("grass"), dither=Image.Dither.NONE).save(file, "PNG", compress_level=level)
    return file.getvalue()


def main() -> None:
    image = stacked(*draw(stage(*next(moves(battle_of(26, 14, 20), None)), {})[0]))
    ways = {
        "Wingover's, with ISA-L": lambda: encode(image, surface="grass", photographic=False).data,
        "Pillow's, at its fastest level": partial(_by_pillow, image, 1),
        "Pillow's, at its default level": partial(_by_pillow, image, 6),
    }
    rounds = [[_milliseconds(write) for write in ways.values()] for _ in range(_MAPS)]
    print("| Writer | Time | File |\n|---|--:|--:|")
    for (name, write), times in zip(ways.items(), zip(*rounds, strict=True), strict=True):
        print(f"| {name} | {statistics.median(times):.1f} ms | {len(write()) / 1000:.0f} kB |")


if __name__ == "__main__":
    main()
