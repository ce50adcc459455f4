"""A view, as a scene."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from math import dist, inf

from bot.scenes.arcs import arcs_of
from bot.scenes.areas import bounds, markings
from bot.scenes.captions import alt_text, header_of
from bot.scenes.cast import Cast
from bot.scenes.fog import explored_by, haze_of, known_extent
from bot.scenes.framing import corners, fits_close, frame_for, shows_everything
from bot.scenes.landmarks import landmarks, without_named_sides
from bot.scenes.overlays import ReachLayers, profile_of
from bot.scenes.pointers import pointers
from bot.scenes.shot import Shot
from bot.scenes.sight import lit_by, worth_a_look
from bot.scenes.threats import Threatened, lunges, menaces, threatened, verdicts_of
from renders.scene import Art, Backdrop, Scene, Scenery, Shading, Token
from rules.battle.view import View
from rules.field import Cell, Point

_FAR_OFF = 8  # cells


def stage(view: View, shot: Shot, art: Mapping[str, Art]) -> tuple[Scene, str]:
    """The scene and its alt text. Art that is missing is left out. Refuses a focus that names nothing."""
    cast, ground = Cast(view, shot, art), ground_of(view, shot, art)
    reach = ReachLayers(cast, shot.reach) if shot.reach else None
    shading, threats, paths = reach.shading() if reach else None, threatened(cast), tuple(cast.paths())
    told = not shot.choices  # a choice comes before the moves that led to it
    left_out = ("past", "grapple") if told else ("past", "grapple", "moved")
    action: list[Point] = [point for path in paths if path.kind not in left_out for point in path.points]
    about = (shot.subject, *(shot.moved if told else ()))
    action += [point for id in about if id in cast.tokens for point in corners(cast.tokens[id])]
    if shading:
        action += [*_worth_framing(shot, [*shading.safe, *shading.risky]), *(spot.point for spot in shading.spots)]
        action += [] if threats else _bands_that_fit(shading, action)
    if shot.target and shot.target[0] in cast.tokens:
        action += corners(cast.tokens[shot.target[0]])
    if threats:
        action += [*(() if shading else chain(*threats.values())), *_dangers(cast, threats, action)]
    if shot.look:
        action += worth_a_look(cast, shot.look)
    marked = tuple(markings(view, shot))
    action += bounds(marked[-1]) if shot.area else []
    frame, markers = frame_for(cast, ground, action), tuple(landmarks(view))
    remarks = [*reach.example(frame, shading.covered), *reach.remarks()] if reach and shading else []
    verdicts = verdicts_of(cast)
    paths += tuple(lunges(cast, verdicts.pop(0))) if shot.closing and verdicts else ()
    scene = Scene(
        ground=ground,
        frame=frame,
        header=header_of(cast),
        tokens=(*_units(cast), *cast.ghosts(), *cast.marks.values()),
        paths=paths,
        reach=shading,
        arcs=arcs_of(cast),
        threats=menaces(cast, threats, frame),
        profile=profile_of(cast, reach),
        markings=marked,
        landmarks=markers,
        pointers=tuple(pointers(cast, frame, markers)),
        remarks=(*verdicts, *remarks),
        lit=lit_by(shot.look) if shot.look else None,
        haze=haze_of(view),
        sides=cast.sides(),
    )
    return scene, alt_text(cast, scene, reach)


def _units(cast: Cast) -> Iterable[Token]:
    """In a picture about some of them, the others do not show that it is their turn."""
    shot, tokens = cast.shot, cast.standing_alone()
    if shot.choices or not (shot.reach or shot.threats or shot.courses):
        return tokens.values()
    about = {shot.subject, *(course.piece.id for course in shot.courses)}
    return [
        replace(token, active=token.active and id in about, subject=id == shot.subject) for id, token in tokens.items()
    ]


def _bands_that_fit(shading: Shading, action: list[Point]) -> list[Point]:
    """Longer moves run off the picture rather than shrink the plain one."""
    framed: list[Point] = []
    for _, cells in shading.farther:
        if not fits_close([*action, *framed, *cells]):
            break
        framed += cells
    return framed


def _worth_framing(shot: Shot, cells: list[Cell]) -> list[Cell]:
    """At the helm the path matters most, so a wide reach runs off the picture rather than shrink it."""
    if shot.course is None:
        return cells
    x, y = shot.course.end.cell
    return [cell for cell in cells if abs(cell[0] - x) <= _FAR_OFF and abs(cell[1] - y) < _FAR_OFF - 1]


def _dangers(cast: Cast, threats: Threatened, action: list[Point]) -> list[Point]:
    """Each enemy that can come among these places. If none can, the nearest enemy, unless it is very far off."""
    enemies = [(cast.tokens[id], places) for id, places in threats.items()]
    if near := [token for token, cells in enemies if not cells.isdisjoint(action)]:
        return [corner for token in near for corner in corners(token)]
    gaps = ((dist(token.point, point), corners(token)) for token, _ in enemies for point in action)
    gap, nearest = min(gaps, default=(inf, []))
    return nearest if gap <= 2 * _FAR_OFF else []


def ground_of(view: View, shot: Shot, art: Mapping[str, Art]) -> Scenery:
    board, background = view.board, view.background
    backdrop = None
    if background and background.image in art:
        backdrop = Backdrop(art[background.image], *(background.box or (0, 0, board.width, board.height)))
    areas = tuple(without_named_sides(view, area) for area in view.system.areas(view.field))
    parts = (board.grid, board.width, board.height, board.terrain, board.thin_walls, areas, backdrop)
    # Once zones are laid out, cells matter only to a GM who adds another.
    ruled = not areas or view.status == "setup" or shows_everything(shot)
    close = not areas and bool(shot.reach or shot.threats)
    ground = Scenery(
        *parts,
        view.options.ground or view.system.surface,
        view.system.altitude_step,
        ruled=ruled,
        close=close,
        secret_doors=board.secret_doors,
    )
    explored = explored_by(view)
    return replace(ground, explored=explored, known=known_extent(view)) if explored else ground
