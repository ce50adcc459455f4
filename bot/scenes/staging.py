"""A view, as a scene."""

from collections.abc import Mapping
from math import dist, inf

from bot.scenes.captions import alt_text, header_of
from bot.scenes.cast import Cast
from bot.scenes.framing import corners, frame_for
from bot.scenes.overlays import ReachLayers, profile_of, threats_of
from bot.scenes.shot import Shot
from renders.scene import Art, Backdrop, Ground, Scene
from rules.battle.view import View
from rules.field import Cell, Point

_FAR_OFF = 8  # cells


def stage(view: View, shot: Shot, art: Mapping[str, Art]) -> tuple[Scene, str]:
    """The scene and its alt text. Art that is missing is left out. Refuses a focus that names nothing."""
    cast, ground = Cast(view, shot, art), ground_of(view, art)
    reach = ReachLayers(cast, shot.reach) if shot.reach else None
    shading, threats, paths = reach.shading() if reach else None, threats_of(cast), tuple(cast.paths())
    action: list[Point] = [point for path in paths if path.kind != "past" for point in path.points]
    action += [point for id in (shot.subject, *shot.moved) if id in cast.tokens for point in corners(cast.tokens[id])]
    if shading:
        action += [*_worth_framing(shot, [*shading.safe, *shading.risky]), *(spot.point for spot in shading.spots)]
    if threats:
        action += [] if shading else [*threats.cells, *threats.spots]
        action += _nearest_enemy(cast, action)
    scene = Scene(
        ground=ground,
        frame=frame_for(cast, ground, action),
        header=header_of(cast),
        tokens=(*cast.standing_alone().values(), *cast.ghosts()),
        paths=paths,
        reach=shading,
        threats=threats,
        profile=profile_of(cast, reach),
        remarks=(*(reach.remarks() if reach else ()), *(["numbers mark the end of each round"] if shot.route else [])),
    )
    return scene, alt_text(cast, scene, reach)


def _worth_framing(shot: Shot, cells: list[Cell]) -> list[Cell]:
    """At the helm the path matters most, so a wide reach runs off the picture rather than shrink it."""
    if shot.course is None:
        return cells
    x, y = shot.course.end.cell
    return [cell for cell in cells if abs(cell[0] - x) <= _FAR_OFF and abs(cell[1] - y) < _FAR_OFF - 1]


def _nearest_enemy(cast: Cast, action: list[Point]) -> list[Point]:
    """Kept in the picture of the threats, unless it is too far off to matter."""
    enemies = [cast.tokens[id] for id, _ in cast.shot.threats if id in cast.tokens]
    gap, nearest = min(
        ((dist(each.point, point), index) for index, each in enumerate(enemies) for point in action), default=(inf, 0)
    )
    return corners(enemies[nearest]) if gap <= _FAR_OFF else []


def ground_of(view: View, art: Mapping[str, Art]) -> Ground:
    board, background = view.board, view.background
    backdrop = None
    if background and background.image in art:
        backdrop = Backdrop(art[background.image], *(background.box or (0, 0, board.width, board.height)))
    areas = tuple(view.system.areas(view.field))
    parts = (board.terrain, board.thin_walls, areas, backdrop)
    ruled = not areas or view.status == "setup"  # once zones are laid out, cells mean nothing to the players
    return Ground(board.grid, board.width, board.height, *parts, sky=view.system.has_wind, ruled=ruled)
