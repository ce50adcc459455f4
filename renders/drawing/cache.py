"""Drawn images kept within a budget of bytes, and shared by all threads. Nobody may draw on a cached image."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial, wraps
from threading import Lock
from typing import ParamSpec

from cachetools import LRUCache, cached
from cachetools.keys import hashkey
from isal import isal_zlib
from PIL.Image import Image, frombytes

from renders.scene import Art, Scenery

P = ParamSpec("P")
_Packed = tuple[str, tuple[int, int], bytes]

_MEGABYTE = 1024 * 1024
_OVERHEAD = 1024  # the key and Python's objects, which outweigh a small sprite's pixels


@dataclass(slots=True)
class _Kept:
    image: Image
    asked_for: bool = False


class Shelf:
    """A decorator for pure functions that draw. All the functions on one shelf share its budget.

    A map asks for hundreds of images, so finding one is a single look-up with no lock. When the shelf is full the
    oldest goes, but has a second chance if it was asked for meanwhile.
    """

    def __init__(self, megabytes: int) -> None:
        self.weight = 0
        self._budget = megabytes * _MEGABYTE
        self._kept: dict[Hashable, _Kept] = {}
        self._lock = Lock()

    def __call__(self, draw: Callable[P, Image]) -> Callable[P, Image]:
        @wraps(draw)
        def kept(*args: P.args, **named: P.kwargs) -> Image:
            if found := self._kept.get((draw, args, *named.items())):
                found.asked_for = True
                return found.image
            image = draw(*args, **named)
            self._keep((draw, tuple(map(_light, args)), *named.items()), image)
            return image

        return kept

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
            self.weight = 0

    def _keep(self, key: Hashable, image: Image) -> None:
        with self._lock:
            if _weight(image) > self._budget or key in self._kept:
                return
            self.weight += _weight(image)
            while self.weight > self._budget:
                oldest = self._kept.pop(first := next(iter(self._kept)))
                if oldest.asked_for:
                    self._kept[first] = _Kept(oldest.image)
                else:
                    self.weight -= _weight(oldest.image)
            self._kept[key] = _Kept(image)


class Crate:
    """As a shelf, for what is slow to draw and too bulky to keep at hand: its images are compressed."""

    def __init__(self, megabytes: int) -> None:
        self._packed: LRUCache[Hashable, _Packed] = LRUCache(megabytes * _MEGABYTE, lambda it: len(it[2]) + _OVERHEAD)
        self._lock = Lock()

    def __call__(self, draw: Callable[P, Image]) -> Callable[P, Image]:
        @cached(self._packed, partial(hashkey, draw), self._lock)
        def packed(*args: P.args, **named: P.kwargs) -> _Packed:
            image = draw(*args, **named)
            return image.mode, image.size, isal_zlib.compress(image.tobytes(), 1)

        @wraps(draw)
        def unpacked(*args: P.args, **named: P.kwargs) -> Image:
            mode, size, data = packed(*args, **named)
            return frombytes(mode, size, isal_zlib.decompress(data))

        return unpacked

    def clear(self) -> None:
        with self._lock:
            self._packed.clear()


def _light(argument: object) -> object:
    """An equal key that does not keep the bytes of the GM's art alive, outside the budget."""
    if isinstance(argument, Scenery) and argument.backdrop:
        return replace(argument, backdrop=replace(argument.backdrop, art=Art(argument.backdrop.art.id, b"")))
    return Art(argument.id, b"") if isinstance(argument, Art) else argument


def _weight(image: Image) -> int:
    return (4 if image.getbands()[1:] else 1) * image.width * image.height + _OVERHEAD


sprite = Shelf(8)
wording = Shelf(3)  # every battle has its own names, which would push out the sprites that all battles share
texture = Shelf(6)
terrain_tile = Shelf(6)
original = Crate(14)
base_layer = Shelf(12)


def clear_all() -> None:
    for shelf in sprite, wording, texture, terrain_tile, original, base_layer:
        shelf.clear()
