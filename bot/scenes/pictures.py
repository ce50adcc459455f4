"""The way in from the event loop. Art is fetched here, and all other work on a picture is done off the loop."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial

from cachetools import LRUCache

from bot.files import File
from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.picture import render
from renders.scene import Art, Scene
from rules.battle.view import View

ImageSource = Callable[[str], Awaitable[bytes | None]]
Painter = Callable[[Callable[[], File]], Awaitable[File]]
Stager = Callable[[Callable[[], tuple[Scene, str]]], Awaitable[tuple[Scene, str]]]

_KEPT_BYTES = 16 * 1024 * 1024
_kept: LRUCache[str, Art] = LRUCache(_KEPT_BYTES, lambda art: len(art.data))


async def picture(
    view: View, shot: Shot, images: ImageSource, painter: Painter = asyncio.to_thread, stager: Stager | None = None
) -> File:
    """The same view and shot always give the same bytes. Refuses a focus that names nothing in the view.

    A busy bot's `painter` is a worker process. A map is hundreds of small steps that each take the GIL back, so many
    at once in threads spend their time handing it to and from the database's threads, and posts fall behind.
    It makes the scene too, unless there is a `stager`.
    """
    art = await art_of([view], images)
    if stager is None:
        return await painter(partial(_paint, view, shot, art))
    return await painter(partial(_draw, *await stager(partial(stage, view, shot, art))))


def _paint(view: View, shot: Shot, art: Mapping[str, Art]) -> File:
    return _draw(*stage(view, shot, art))


def _draw(scene: Scene, alt: str) -> File:
    drawn = render(scene)
    return File(f"map.{drawn.extension}", drawn.data, alt)


async def likeness(view: View, shot: Shot) -> str:
    """Differs between any two pictures that do, and is found without drawing them."""
    art = {id: Art(id, b"") for id in _art_ids([view])}
    return await asyncio.to_thread(lambda: hashlib.sha256(repr(stage(view, shot, art)).encode()).hexdigest())


def _art_ids(views: Sequence[View]) -> set[str]:
    ids = {unit.art for view in views for unit in view.units if unit.art}
    return ids | {view.background.image for view in views if view.background}


async def art_of(views: Sequence[View], images: ImageSource) -> dict[str, Art]:
    found = {}
    for id in sorted(_art_ids(views)):
        if id in _kept:
            found[id] = _kept[id]
        elif data := await images(id):
            found[id] = Art(id, data)
            if len(data) <= _KEPT_BYTES:
                _kept[id] = found[id]
    return found
