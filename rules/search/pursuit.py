"""`chase`, `flee` and a hold that must swerve: the best ending of those that leave a safe move next round."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod
from typing import Any

import numpy as np

from rules import limits
from rules.answers import Body
from rules.board.bodies import gap
from rules.ground.masks import Box, Mask
from rules.ground.passages import Ground
from rules.search.aiming.goal import Goal, Numbers
from rules.search.aiming.scent import Scent
from rules.search.sweeping.bitboards import Stencil, common, whole
from rules.search.sweeping.bounds import box_around, farthest, move_box
from rules.search.sweeping.moves import MoveSearch, Origin, Survey, Traced
from rules.search.sweeping.narrowing import Narrowing
from rules.search.sweeping.onward import end_of, plainly_goes_on
from rules.search.sweeping.outset import Outset
from rules.steps import Word

# A system's range, from the gaps along x, y and z, as numbers or arrays. On hexes the first is the hex distance.
Measure = Callable[[Any, Any, Any], Any]

_HEADROOM = 2  # levels beyond this move's reach, in which to look for the next
_OVERHEAD = 3  # ranks right over or under a quarry after the cells around it, whose squared distances are 1 and 2


def pursue(
    outset: Outset, other: Body, measure: Measure, *, flee: bool = False, scent: Scent | None = None
) -> tuple[Word, ...] | None:
    """None if the unit has no safe move. If no ending leaves it another, the best of them all the same.

    Where a `scent` winds round something, the steps left along it count before the range.
    """
    box = _two_moves(outset)
    ranks = _ranks(outset, box, other, measure, flee)
    if scent and scent.winds:
        ranks = scent.steps_over(box) * (int(ranks.max()) + 1) + ranks
    return _best(outset, box, ranks)


def swerve(outset: Outset, aim: tuple[int, int, int]) -> tuple[Word, ...] | None:
    """As `pursue`, for the ending most like a cube, even one in a wall or off the board. It keeps level if it can."""
    box, z = _two_moves(outset), outset.cube[2]
    level = box._replace(zs=range(z, z + 1))
    words = _best(outset, level, _unlike(outset, level, aim), viable_only=True)
    return _best(outset, box, _unlike(outset, box, aim)) if words is None else words


def _unlike(outset: Outset, box: Box, aim: tuple[int, int, int]) -> Numbers:
    """How far each position is from the aim. Going as far as the aim counts for more, or the unit would fly a loop."""

    def apart(one: Sequence[Any], other: Sequence[int]) -> Any:
        x, y, z = (at - to for at, to in zip(one, other, strict=True))
        return np.sqrt(x * x + y * y + x * y * (outset.ground.board.grid == "hex") + z * z)

    cubes = np.ix_(*map(np.array, box[::-1]))[::-1]
    unlike = apart(cubes, aim) + 2 * abs(apart(cubes, outset.cube) - apart(aim, outset.cube))
    return np.asarray(np.rint(unlike * 100), np.int64)


def _best(outset: Outset, box: Box, ranks: Numbers, *, viable_only: bool = False) -> tuple[Word, ...] | None:
    search, best = Narrowing(outset, box, lasting=True), None
    for part, worst in search.by_rank(ranks):
        if not (marks := search.marks(part, ranks, part.arena.safe, worst)):
            continue
        if best is None:
            best = _plainest(part, search.ranks_in(part, ranks) == marks[0])
            if plainly_goes_on(box, part, best):
                break
        if viable := _best_viable(search, part, ranks, marks):
            best = viable
            break
    else:
        best = None if viable_only else best
    return None if best is None else outset.spell([(best.origin.launch.words, best.edges)])[0]


def _best_viable(search: Narrowing, part: MoveSearch, ranks: Numbers, marks: list[int]) -> Traced | None:
    """The way to the best of a part's endings with those ranks that leaves a safe move."""
    whole_move, own, survey = search.whole, part.arena.frame, part.survey(None)
    frame, own_ranks = whole_move.arena.frame, search.ranks_in(part, ranks)
    following = part.following(survey.reached).only_from(Stencil(own.pack(own_ranks <= marks[-1])))
    following = following.moved_to(whole_move.arena)

    def from_best(mark: int) -> MoveSearch:
        return following.only_from(Stencil(frame.pack(ranks <= mark)))

    if not (viable := _viable(marks, from_best)):
        return None
    [viable] = replace(following, origins=[viable]).moved_to(part.arena).origins
    path = _plainest(part, own_ranks == own_ranks[own.unpack(whole(viable.places))].item())
    node, place = end_of(part, path)
    if node.carry == viable.carry and common(place, viable.places)[1]:
        return path
    if part.following({node: place}).moved_to(whole_move.arena).survey(whole_move.arena.safe).hits:
        return path
    return part.path_to(viable, survey)


def _plainest(move: MoveSearch, wanted: Mask) -> Traced:
    stencil = Stencil(move.arena.frame.pack(wanted))
    return move.plainest(lambda node, places: move.arena.safe(node, stencil.of(places)), stencil[0])


def _viable(marks: list[int], from_best: Callable[[int], MoveSearch]) -> Origin | None:
    """The best beginning that has a safe move. It is usually among the first, so the probes start there and widen."""
    surveys: dict[int, tuple[MoveSearch, Survey]] = {}

    def has_move(index: int) -> bool:
        move = from_best(marks[index])
        survey = move.survey(move.arena.safe)
        if survey.hits:
            surveys.clear()  # each success is better than the last
            surveys[index] = move, survey
        return bool(survey.hits)

    low, high = 0, 0
    while not has_move(high):
        if high == len(marks) - 1:
            return None
        low, high = high + 1, min(4 * high + 3, len(marks) - 1)
    move, survey = surveys[bisect_left(range(len(marks)), True, low, high, key=has_move)]
    hit = survey.hits[0]
    node, places = next(iter(hit.places.items()))
    survey.hits = [hit._replace(places={node: move.arena.frame.first(places)})]
    return move.trace(survey).origin


def _two_moves(outset: Outset) -> Box:
    """Room for the next move too, a little faster than this one, unless that would be too big to search."""
    box = move_box(outset)
    wider = box_around(outset, 2 * farthest(outset.starts) + 2, _HEADROOM)
    return wider if prod(wider.shape) <= limits.SEARCH_CUBES else box


def _ranks(outset: Outset, box: Box, other: Body, measure: Measure, flee: bool) -> Numbers:
    """Lower is better: by range, then by the distance over the ground, and then by height.

    A chaser comes as near the other's height as it can, and a unit that flees stays as near its own. For a chaser,
    alongside is best of all, and a cell across a wall is not alongside.
    """
    ground = outset.ground
    x, y, z = _gaps(ground, box, other)
    distance, flat = measure(*np.broadcast_arrays(x, y, z)), x * x + y * y
    if not flee:
        distance = np.maximum(distance, measure(*np.array([1, 0, 0])))
        flat = np.where(flat == 0, _OVERHEAD, flat) + (_OVERHEAD + 1) * _walled_off(ground, box, other)
    height = abs(np.array(box.zs) - outset.cube[2])[:, None, None] if flee else z
    key = (distance.astype(np.int64) * (int(flat.max()) + 1) + flat) * (-1 if flee else 1)
    return np.asarray(np.broadcast_to(key * (int(height.max()) + 1) + height, box.shape))


def _walled_off(ground: Ground, box: Box, other: Body) -> Numbers:
    """[y, x]: 1 in the cells around the other unit that a wall parts from it."""
    goal, walled = Goal(beside=other), np.zeros(box.shape[1:], np.int64)
    for cell in goal.cells(ground):
        x, y = ground.lattice.coordinates(cell)
        if x in box.xs and y in box.ys and goal.wall_at(ground, cell):
            walled[y - box.ys.start, x - box.xs.start] = 1
    return walled


def _gaps(ground: Ground, box: Box, other: Body) -> tuple[Numbers, Numbers, Numbers]:
    pose = other.piece.pose
    at_x, at_y = ground.lattice.coordinates(pose.cell)
    xs, ys, zs = np.array(box.xs)[None, None, :], np.array(box.ys)[None, :, None], np.array(box.zs)[:, None, None]
    up = gap(zs, ground.space, pose.altitude // ground.altitude_step, other.space)
    if ground.board.grid == "hex":
        dx, dy = xs - at_x, ys - at_y
        hexes = np.maximum(np.maximum(abs(dx), abs(dy)), abs(dx + dy))
        return hexes, hexes * 0, up
    return gap(xs, ground.space, at_x, other.space), gap(ys, ground.space, at_y, other.space), up
