"""Past views, as an animation in which each unit flies its course."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TypeVar

from bot.files import File
from bot.scenes.captions import ALT_LENGTH, header_of
from bot.scenes.cast import Cast, angle_of, centre
from bot.scenes.fog import haze_of, known_extent
from bot.scenes.framing import corners, frame_for
from bot.scenes.landmarks import landmarks
from bot.scenes.pictures import ImageSource, Painter, art_of
from bot.scenes.shot import Shot
from bot.scenes.staging import ground_of
from renders.animation import Still, animate
from renders.drawing.cache import clear_all
from renders.drawing.pen import between
from renders.scene import Art, Haze, Scene
from rules.answers import Waypoint
from rules.battle.view import View
from rules.names import clipped, listed

T = TypeVar("T")

_STILLS = 90
MOST_BEATS = 30  # with more moves than this, several are shown at once
_MOST_STEPS = 8
_FIRST, _STEP, _LANDED, _LAST = 900, 110, 650, 2500  # milliseconds


async def replay(views: Sequence[View], images: ImageSource, most_bytes: int, run: Painter) -> File:
    """`views` are the start and then each change, oldest first."""
    return await run(partial(_film, views, await art_of(views, images), most_bytes))


def _film(views: Sequence[View], art: Mapping[str, Art], most_bytes: int) -> File:
    try:
        drawn = animate(stills_of(views, art), most_bytes)
    finally:
        clear_all()  # a search worker draws it, and would hold a second set of the painter's caches
    return File(f"replay.{drawn.extension}", drawn.data, _alt_text(views))


def stills_of(views: Sequence[View], art: Mapping[str, Art]) -> list[Still]:
    """All share one frame. Views from before the board was last resized are left out."""
    size = (views[-1].board.width, views[-1].board.height)
    views = [view for view in views if (view.board.width, view.board.height) == size]
    most_stills = _most_stills(views[-1])
    views = evenly(views, min(MOST_BEATS, most_stills))
    casts = [
        Cast(views[0], Shot(title="Replay"), art),
        *(Cast(after, _shot(before, after), art) for before, after in pairwise(views)),
    ]
    action = [point for cast in casts for token in cast.tokens.values() for point in corners(token)]
    action += [point for cast in casts for path in cast.paths() if path.kind == "moved" for point in path.points]
    frame = frame_for(casts[-1], ground_of(views[-1], Shot(), art), action)
    steps = min(_MOST_STEPS, most_stills // max(1, len(views) - 1))
    stills: list[Still] = []
    for before, cast in zip([casts[0], *casts], casts, strict=False):
        stage = "Replay" if cast.view.options.turns == "free" else f"Round {before.view.round}"
        header = replace(header_of(cast), stage=stage, subtitle=cast.view.name)
        scene = Scene(ground_of(cast.view, cast.shot, art), frame, header, haze=haze_of(cast.view))
        scene = replace(scene, landmarks=tuple(landmarks(cast.view)))
        stills += _beat(before, cast, scene, steps)
    return [replace(stills[0], milliseconds=_FIRST), *stills[1:-1], replace(stills[-1], milliseconds=_LAST)]


def evenly(states: Sequence[T], most: int) -> list[T]:
    """The first, and up to `most` more that end with the last."""
    beats = min(most, len(states) - 1)
    return [states[index * (len(states) - 1) // max(1, beats)] for index in range(beats + 1)]


def _most_stills(view: View) -> int:
    """Fewer where each is costly, so that no replay takes more than a few seconds."""
    extent = known_extent(view)
    cost = max(1, len(view.units) / 20) + min(3, extent.columns * extent.rows / 4000)
    return max(6, round(_STILLS / cost))


def _shot(before: View, after: View) -> Shot:
    was = {unit.id: unit.trail for unit in before.units}
    if after.fog:  # one that walks into sight was not known before
        was = {unit.id: () for unit in after.units if len(unit.trail) > 1} | was
    movers = [unit for unit in after.units if unit.trail and unit.trail != was.get(unit.id, unit.trail)]
    title = f"{listed((unit.name for unit in movers), most=2)} {'moves' if len(movers) == 1 else 'move'}"
    return Shot(moved=tuple(unit.id for unit in movers), title=title if movers else "Replay")


def _beat(before: Cast, cast: Cast, scene: Scene, most_steps: int) -> Iterator[Still]:
    """The movers on their way, then where they end."""
    movers = [cast.view.unit(id) for id in cast.shot.moved]
    steps = max(1, min(most_steps, max((2 * len(unit.trail) - 2 for unit in movers), default=1)))
    setting_out = replace(
        scene, haze=_lit_by_both(scene.haze, haze_of(before.view)), landmarks=tuple(landmarks(before.view))
    )
    landed = {id: replace(token, active=id in cast.shot.moved) for id, token in cast.standing_alone().items()}
    for step in range(1, steps + 1):
        tokens, paths = dict(landed), []
        for unit in movers:
            flown = _so_far(unit.trail, step / steps)
            paths.append(cast.path("moved", unit, flown))
            if step < steps and (token := before.tokens.get(unit.id) or cast.tokens.get(unit.id)):
                facing = None if token.facing is None else angle_of(flown[-1].facing, scene.ground.grid)
                point = centre(flown[-1].point, token.space)
                tokens[unit.id] = replace(
                    token,
                    point=point,
                    facing=facing,
                    heading=None,
                    altitude=flown[-1].altitude,
                    transit=None,
                    active=True,
                )
        yield Still(
            replace(
                scene if step == steps else setting_out,
                tokens=(*cast.marks.values(), *tokens.values()),
                paths=tuple(paths),
            ),
            _STEP if step < steps else _LANDED,
        )


def _lit_by_both(now: Haze | None, was: Haze | None) -> Haze | None:
    """On the way, what was in sight at the start of a move has not yet dimmed."""
    if not (now and was):
        return now
    visible = now.visible
    cells, outlines = visible.cells | was.visible.cells, (*visible.outlines, *was.visible.outlines)
    return replace(now, visible=replace(visible, cells=cells, outlines=outlines))


def _so_far(trail: Sequence[Waypoint], share: float) -> list[Waypoint]:
    whole, part = divmod(share * (len(trail) - 1), 1)
    flown = list(trail[: int(whole) + 1])
    if part:
        ahead = trail[len(flown)]
        flown.append(replace(ahead, point=between(flown[-1].point, ahead.point, part)))
    return flown


def _alt_text(views: Sequence[View]) -> str:
    first, last = views[0], views[-1]
    journeys = []
    for unit in last.units:
        if first.knows(unit.id):
            start, end = first.standing(first.unit(unit.id)).at, last.standing(unit).at
            end = "off the board" if unit.exited else end
            journeys.append(f"{unit.name} from {start} to {end}." if start != end else f"{unit.name} at {end}.")
    return clipped(" ".join([f"Animated replay, up to round {last.round}.", *journeys]), ALT_LENGTH)
