"""One thing that the legend explains."""

from dataclasses import dataclass

from PIL import Image


@dataclass(frozen=True)
class LegendEntry:
    """`label` is stamped on the icon."""

    icon: Image.Image | None
    words: str
    label: Image.Image | None = None
