"""A GIF that is written still by still, and holds of each only what has changed.

Pillow's own writer compares whole stills in colour, which takes longer than drawing them.
"""

import numpy as np
from PIL import GifImagePlugin, Image

_UNCHANGED = 255  # the one index that no colour has


class Gif:
    """`colours` is the palette of every still, with at most 255 entries."""

    def __init__(self, size: tuple[int, int], colours: Image.Image) -> None:
        self._colours = colours
        self._shown = np.full(size[::-1], _UNCHANGED, np.uint8)
        self._next = self._shown.copy()
        screen = Image.new("P", size)
        screen.putpalette(bytes(colours.getpalette() or ()).ljust(768, b"\0"))
        self._parts = GifImagePlugin.getheader(screen, info={"loop": 0})[0]

    def paint(self, image: Image.Image, left: int, top: int) -> None:
        """Change a part of the next still."""
        indexed = image.quantize(palette=self._colours, dither=Image.Dither.NONE)
        self._next[top : top + image.height, left : left + image.width] = np.asarray(indexed)

    def show(self, milliseconds: int) -> None:
        changed = self._next != self._shown
        changed[0, 0] |= not changed.any()  # a pause is still a still
        rows, columns = (np.flatnonzero(changed.any(axis=axis)).tolist() for axis in (1, 0))
        box = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        part = Image.fromarray(self._next[box] | (changed[box].view(np.uint8) - np.uint8(1)))
        self._parts += GifImagePlugin.getdata(
            part, (columns[0], rows[0]), duration=milliseconds, transparency=_UNCHANGED, disposal=1
        )
        self._shown[box] = self._next[box]

    def done(self) -> bytes:
        return b"".join([*self._parts, b";"])
