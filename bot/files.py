"""Files on their way in and out. They stand apart so that the process that draws need not import the referee."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Upload:
    """An attached file. Its size is known before it is fetched."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True)
class File:
    """A picture, with its alt text, or a download."""

    name: str
    data: bytes
    alt: str = ""
