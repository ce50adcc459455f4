"""Which part of the board a picture shows. Under fog, the board is only as much of it as is known."""

from collections.abc import Iterable, Sequence
from math import ceil, dist, floor
from statistics import median

from bot.scenes.areas import bounds, markings
from bot.scenes.cast import Cast
from bot.scenes.fog import known_extent
from bot.scenes.landmarks import landmarks
from bot.scenes.shot import Shot
from renders.scene import Frame, Scenery, Token
from rules.battle.view import View
from rules.field import Board, Point
from rules.geometry.cells import read_cells
from rules.names import fold, pick, quoted
from rules.refusal import Refusal

_READABLE = (27, 18)  # the most cells that stay legible in Discord's preview
_ON_A_PHONE = {"square": (19, 16), "hex": (22, 16)}  # the most that are each 26 pixels, in a picture 550 wide
_CLOSE = (17, 12)  # for a reach, which has more in each cell
_SMALLEST = (13, 8)
_SMALLEST_CLOSE = (9, 6)
_STILL_NAMED = 32  # the most cells across in which each is named, or touches one that is
_WHOLE_IN_SETUP = 40
_WIDE = 1.5  # about the shape of the preview
_EVERYTHING = {"all", "everything", "whole", "board", "map"}


def shows_everything(shot: Shot) -> bool:
    return fold(shot.focus or "") in _EVERYTHING


def frame_for(cast: Cast, ground: Scenery, action: Sequence[Point]) -> Frame:
    """All of `action`, and as much as fits beside it: units that are due, then the nearest enemies, then the rest.

    A small board is shown whole. With no action every unit is, unless that would leave cells too small to move by.
    A game's turn is a newcomer's first picture, and is always shown up close.
    """
    view, shot = cast.view, cast.shot
    if shot.focus and fold(shot.focus):
        return _focused(cast, ground, shot.focus)
    if ground.areas:
        return _of_zones(cast, ground, action)
    close = bool(shot.reach or shot.threats)
    near = _CLOSE if close else _ON_A_PHONE[view.board.grid]
    in_a_game = bool(view.game) and view.status == "running" and not shot.overview
    most = near if close or in_a_game else _READABLE
    if not action and view.status == "setup":
        most = (_WHOLE_IN_SETUP, _WHOLE_IN_SETUP)
    side = next((each.side for each in cast.leads()), None)
    enemies = [corners(token) for id, token in cast.tokens.items() if cast.units[id].side != side]
    enemies += [corners(mark) for mark in cast.marks.values()]
    rest = [] if close else [corners(token) for id, token in cast.tokens.items() if cast.units[id].side == side]
    whole = known_extent(view, [*action, *(point for each in (*enemies, *rest) for point in each)])
    rest += [] if close else [[point] for each in landmarks(view) for point in each.points]
    rest += [] if close else [ends for each in markings(view, shot) if (ends := bounds(each))]
    every = [point for each in (*enemies, *rest) for point in each]
    if not (action or every) or (not close and whole.columns <= most[0] and whole.rows <= most[1]):
        return whole
    due = [] if close else [corners(token) for token in cast.tokens.values() if token.active]
    together = not (action or in_a_game) and max(_box(every).columns, _box(every).rows) <= _STILL_NAMED
    if together or (not action and (shot.overview or not due)):
        return fitted(view, every, close=close)
    box = _with_nearest(action or due[0], due, most)
    for others in (enemies, rest):
        box = _with_nearest(box, others, near)
    return fitted(view, box, close=close)


def fits_close(points: Sequence[Point]) -> bool:
    box = _box(points)
    return max(box.columns, box.rows) + 2 <= _CLOSE[0]


def corners(token: Token) -> list[Point]:
    (x, y), half = token.point, (token.space - 1) / 2
    return [(x - half, y - half), (x + half, y + half)]


def fitted(view: View, points: Sequence[Point], *, close: bool = False) -> Frame:
    """The points with a margin, within the board. Widened to suit the preview, but less so if it is `close`.

    Only the points themselves, and one cell about them, make it larger than suits a phone.
    """
    box, whole = _box(points), known_extent(view, points)
    margin, least, wide = (1, _SMALLEST_CLOSE, 0.8) if close else (2, _SMALLEST, _WIDE)
    widest, tallest = _ON_A_PHONE[view.board.grid]
    rows = max(least[1], box.rows + 2, min(tallest, box.rows + 2 * margin))
    pitch = 0.866 if view.board.grid == "hex" else 1
    wanted = max(box.columns + 2 * margin, int(min(rows, whole.rows) * wide / pitch))
    return _about(box, max(least[0], box.columns + 2, min(widest, wanted)), rows, whole)


def _about(box: Frame, columns: int, rows: int, whole: Frame) -> Frame:
    """A frame of that size about the box, within the whole."""
    left, right = _span(box.left - whole.left, box.right - whole.left, columns, whole.columns)
    top, bottom = _span(box.top - whole.top, box.bottom - whole.top, rows, whole.rows)
    return Frame(whole.left + left, whole.top + top, whole.left + right, whole.top + bottom)


def _span(low: int, high: int, length: int, board: int) -> tuple[int, int]:
    if length >= board - max(1, min(3, board // 8)):  # so little is not worth cropping
        return 0, board - 1
    first = max(0, min(board - length, (low + high + 1 - length) // 2))
    return first, first + length - 1


def _box(points: Iterable[Point]) -> Frame:
    columns, rows = zip(*points, strict=True)
    return Frame(floor(min(columns)), floor(min(rows)), ceil(max(columns)), ceil(max(rows)))


def _with_nearest(action: Sequence[Point], others: Iterable[Sequence[Point]], most: tuple[int, int]) -> list[Point]:
    """The corners of a box about the action and those others that fit, with a margin, in a frame of the `most`."""
    box = _box(action)
    middle = ((box.left + box.right) / 2, (box.top + box.bottom) / 2)
    columns, rows = max(most[0] - 2, box.columns), max(most[1] - 2, box.rows)
    for points in sorted(others, key=lambda each: dist(each[0], middle)):
        grown = _box([(box.left, box.top), (box.right, box.bottom), *points])
        if grown.columns <= columns and grown.rows <= rows:
            box = grown
    return [(box.left, box.top), (box.right, box.bottom)]


def _of_zones(cast: Cast, ground: Scenery, action: Sequence[Point]) -> Frame:
    """Every zone, unless there are too many to read. In set-up the GM needs the whole grid, to name corners."""
    outlines = [[border.start for border in area.borders] for area in ground.areas]
    if cast.view.status == "setup" and not action and max(ground.extent.columns, ground.extent.rows) <= 40:
        return ground.extent
    every = _tight(cast.view, [corner for outline in outlines for corner in outline])
    across, down = (2, 1) if cast.shot.choices else (3, 2) if cast.shot.reach or cast.shot.threats else (4, 3)
    if not action or len(outlines) <= across * down:
        return every
    zone = median(max(_box(each).columns, _box(each).rows) for each in outlines)
    visited = [min(ground.areas, key=lambda area: dist(area.centre, point)) for point in action]
    box = _box([*action, *(border.start for area in visited for border in area.borders)])
    columns, rows = max(box.columns, round(across * zone)), max(box.rows, round(down * zone))
    return _about(box, columns, rows, every)


def _tight(view: View, points: Sequence[Point]) -> Frame:
    box = _box(points)
    return _about(box, max(5, box.columns), max(4, box.rows), known_extent(view, points))


def _focused(cast: Cast, ground: Scenery, focus: str) -> Frame:
    """A whole name comes before a cell, and a cell before the start of a name."""
    view = cast.view
    named: dict[str, list[Point]] = {}
    for id, token in cast.tokens.items():
        named.setdefault(cast.units[id].side, []).extend(corners(token))
    for each in landmarks(view):
        named[each.name] = [*each.points] or [it.point for it in cast.tokens.values() if it.name == each.carrier]
    named |= {area.name: [border.start for border in area.borders] for area in ground.areas}
    named |= {token.name: corners(token) for token in (*cast.marks.values(), *cast.tokens.values())}
    if fold(focus) not in map(fold, named):
        if shows_everything(cast.shot):
            return ground.extent
        if away := next((unit for unit in cast.view.units if unit.exited and fold(unit.name) == fold(focus)), None):
            raise Refusal("not_found", f"{away.name} has left the board.")
        if cells := _cells(view.board, focus, named):
            return fitted(view, cells) if len(set(cells)) == 1 else _tight(view, cells)
    try:
        return fitted(view, named[pick(focus, named, "unit")])
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        hint = f"The focus is a unit, cells like B2:H9, or all, and {quoted(focus)} is none of them."
        raise Refusal("not_found", f"{hint} {refusal.message.partition('”. ')[2]}".strip()) from None


def _cells(board: Board, focus: str, names: Iterable[str]) -> list[Point]:
    try:
        return [corner for rectangle in read_cells(board, focus) for corner in rectangle]
    except Refusal as refusal:
        if refusal.code == "unreadable" or any(fold(name).startswith(fold(focus)) for name in names):
            return []
        raise
