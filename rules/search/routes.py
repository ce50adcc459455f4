"""`/route`: the fewest safe moves to a goal, supposing that the wind and the other units stay as they are.

Each round is one sweep, from every ending of the round before that no earlier round had. A tall board makes that
dear, so the first try keeps between the unit's altitude and the goal's. Later tries have more height, and look only
for fewer rounds, within the part of the board that so few rounds could cross. The route is proven fastest once a try
with all the height there is has run to its end, or if the goal is too far for fewer rounds at any speed.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod

import numpy as np

from rules import limits
from rules.field import Cell
from rules.geometry.cells import cell_name
from rules.ground.footway import Footway
from rules.ground.masks import Box
from rules.refusal import Refusal
from rules.search.aiming.goal import Aim, Goal
from rules.search.aiming.heights import BRIEF_CUBES, level_tries
from rules.search.aiming.scent import Scent
from rules.search.sweeping.bitboards import NOWHERE, Places, add_new, union
from rules.search.sweeping.bounds import ground_levels, overlap, whole_board
from rules.search.sweeping.helms import Node
from rules.search.sweeping.moves import MoveSearch, Origin, Survey, Traced, hits
from rules.search.sweeping.outset import Outset
from rules.search.sweeping.rounds import Round, leads_there
from rules.search.sweeping.smoothing import Smoother
from rules.search.sweeping.sweep import Layer
from rules.search.ways import closed_to_it
from rules.steps import Word, widest

# Work is counted in steps on small sets, never by a clock, so a route is the same on every machine.
_WORK = 3_000_000
_BRIEF_WORK = 1_000_000  # to better a route
_CHASE_WORK = 40_000  # each, to look ahead, to weigh the nearest ending, and to smooth
_SMOOTHING = 1_000_000
_KEPT_BITS = 800_000_000  # of what the rounds reached, which smoothing needs
_BITS_A_STEP = 20_000
_NEW_HELM = 6  # steps' worth, for each of its edges

Moves = tuple[tuple[Word, ...], ...]
Swept = list[tuple[MoveSearch, Survey]]


class _Spent(Exception):
    pass


class _Progress:
    """The work that is left, and if it `notes` that, the cell nearest the goal at which any round has ended."""

    def __init__(self, work: int, *, notes: bool = False) -> None:
        self.work, self._notes = work, notes
        self.nearest: tuple[int, Cell] | None = None
        self._weights: dict[Node, int] = {}

    def charge(self, layer: Layer) -> None:
        weights = self._weights
        for node in layer.keys() - weights.keys():
            weights[node] = sum(map(len, node.edges())) + 2
            self.work -= weights[node] * _NEW_HELM
        self.work -= sum([weights[node] * (1 + at[1].bit_length() // _BITS_A_STEP) for node, at in layer.items()])
        if self.work < 0:
            raise _Spent

    def note(self, aim: Aim, following: MoveSearch) -> None:
        if self._notes and following.origins:
            nearest = aim.nearest(union(origin.places for origin in following.origins))
            self.nearest = min(nearest, self.nearest or nearest)


def route(outset: Outset, goal: Goal) -> tuple[Moves, bool]:
    """The words of each move, none if the unit is there already; and whether it is proven that no way is faster."""
    if closed := closed_to_it(outset, goal):
        raise Refusal("unreachable", closed)
    if _there(outset, goal):
        return (), True
    best: Moves = ()
    progress, proven = _Progress(_WORK, notes=True), True
    try:
        for swept in _ever_faster(outset, goal, progress):
            best = _spelled(outset, goal, swept, _SMOOTHING)
            progress.work = min(progress.work, _BRIEF_WORK)
    except _Spent:
        proven = False
    if not best:
        raise Refusal("unreachable", _no_route(outset, goal, progress, proven))
    return best, proven


def better_move(scent: Scent, nearest: Outset) -> tuple[Word, ...] | None:
    """The first move of the route that a brief search gets farthest along the scent.

    None if the unit does as well by way of the `nearest` ending.
    """
    goal, swept = _look_ahead(scent)
    if len(swept) < 2 or _goes_through(nearest, goal, swept) or gets_there(nearest, goal, len(swept) - 1):
        return None
    return _spelled(scent.outset, goal, swept, _CHASE_WORK)[0]


def gets_there(outset: Outset, goal: Goal, rounds: int) -> bool:
    """Whether a brief search, at any height, finds a route of no more rounds."""
    with suppress(_Spent):
        return any(_ever_faster(outset, goal, _Progress(_CHASE_WORK), rounds))
    return False


def _goes_through(second: Outset, goal: Goal, swept: Swept) -> bool:
    """Whether the rounds already swept show a way to the goal whose second move begins there. It spares a search."""
    last, survey = swept[-1]
    arena = last.arena
    if next(iter(level_tries(second, goal))) != arena.frame.box.zs:
        return False
    here = arena.frame.only(*second.cube)
    origins = [Origin(last.helms.launch(start), here) for start in second.starts]
    ends = hits(survey.reached, Aim(arena, goal, second.cube[2]).target(None))
    return leads_there([Round(move, each.reached) for move, each in swept[1:]], ends, origins)


def _look_ahead(scent: Scent) -> tuple[Goal, Swept]:
    """The goal or a point on the way to it, and the fewest rounds that end there."""
    arena = scent.arena
    move = MoveSearch.within(arena, scent.outset, lasting=True)
    ends: list[tuple[int, int, Swept]] = []
    with suppress(_Spent):
        for swept, following in _rounds(move, limits.ROUTE_ROUNDS, _Progress(_CHASE_WORK)):
            if not (positions := union([origin.places for origin in following.origins])):
                break
            ends.append((scent.steps_left(positions), positions, swept))
            if not ends[-1][0]:
                break
    if not ends:
        return scent.goal, []
    fewest = min(steps for steps, _, _ in ends)
    farthest = ((*scent.farthest_along(positions), swept) for steps, positions, swept in ends if steps == fewest)
    (_, distance), positions, swept = min(farthest, key=lambda each: each[0])
    if not distance:
        return scent.goal, swept
    box = arena.frame.box
    z, y, x = np.argwhere(arena.frame.unpack(positions))[0].tolist()
    ground = arena.ground
    return Goal(ground.lattice.cell(box.xs[x], box.ys[y]), altitude=box.zs[z] * ground.altitude_step), swept


def _ever_faster(outset: Outset, goal: Goal, progress: _Progress, rounds: int | None = None) -> Iterator[Swept]:
    """Routes, each shorter than the last. With no `rounds` to keep within, it looks all over the board."""
    for levels in level_tries(outset, goal):
        box = whole_board(outset.ground)._replace(zs=levels) if rounds is None else _crossed(outset, goal, rounds)
        if box is None:
            return
        box = box._replace(zs=overlap(box.zs, levels))
        if prod(box.shape) > (limits.SEARCH_CUBES if progress.work > _BRIEF_WORK else BRIEF_CUBES):
            raise _Spent
        if swept := _fastest(outset, goal, box, rounds or limits.ROUTE_ROUNDS, progress):
            yield swept
            rounds = len(swept) - 1


def _no_route(outset: Outset, goal: Goal, progress: _Progress, proven: bool) -> str:
    if proven:
        why = f"No safe course of {limits.ROUTE_ROUNDS} rounds or fewer ends {goal.place}{_asked(goal)}."
    else:
        why = f"No safe course that ends {goal.place}{_asked(goal)} was found before the search grew too big."
    if isinstance(outset.ground, Footway) and outset.ground.company.threats:
        why += " A route never provokes."
    distance, cell = progress.nearest or (0, outset.position.cell)
    return f"{why} It can get as near as {cell_name(cell)}." if distance and cell != outset.position.cell else why


def _asked(goal: Goal) -> str:
    return (f" facing {goal.facing}" if goal.facing else "") + (
        "" if goal.altitude is None else f" at altitude {goal.altitude}"
    )


def _there(outset: Outset, goal: Goal) -> bool:
    move = MoveSearch.first(outset, Box(*(range(at, at + 1) for at in outset.cube)))
    launch, place, _ = move.origins[0]
    mover = outset.starts[0].mover
    if mover.faces_freely and goal.facing is not None:
        return False  # turning to face that way is a move
    return bool(Aim(move.arena, goal, outset.cube[2], then="go on").target(None)(launch.node, place)[1])


def _crossed(outset: Outset, goal: Goal, rounds: int) -> Box | None:
    """A box around every course that gets to the goal in so many rounds. None if it is too far for them."""
    ground, board, (x, y, z) = outset.ground, whole_board(outset.ground), outset.cube
    now = [start.mover.extent(start.helm) for start in outset.starts]
    across, up, down = (rounds * most for most in widest([*now, outset.starts[0].mover.utmost()]))
    cells = [cell for cell in goal.cells(ground) if ground.lattice.distance(outset.position.cell, cell) <= across]
    if not cells or not rounds:
        return None
    xs, ys = (
        range((at + min(ends) - across + 1) // 2, (at + max(ends) + across) // 2 + 1)
        for at, ends in zip((x, y), zip(*map(ground.lattice.coordinates, cells), strict=True), strict=True)
    )
    lowest, highest = ground_levels(ground, board)
    bottom, top = (min(z, lowest), max(z, highest)) if z - down <= highest else (z, z)  # a walker follows the ground
    return Box(overlap(xs, board.xs), overlap(ys, board.ys), range(bottom - down, top + up + 1))


def _fastest(outset: Outset, goal: Goal, box: Box, rounds: int, progress: _Progress) -> Swept:
    """Nothing, if that many rounds are too few."""
    move = MoveSearch.first(outset, box, lasting=True)
    aim = Aim(move.arena, goal, outset.cube[2])
    if not aim.arrivals:
        return []
    arrives = aim.target(None)
    for swept, following in _rounds(move, rounds, progress):
        if hits(swept[-1][1].reached, arrives):
            return swept
        progress.note(aim, following)
    return []


def _rounds(move: MoveSearch, rounds: int, progress: _Progress) -> Iterator[tuple[Swept, MoveSearch]]:
    """After each round, those so far and the move that follows."""
    swept: Swept = []
    begun: dict[tuple[Node, float], Places] = {}
    kept = 0
    for _ in range(rounds):
        move = _without_repeats(move, begun)
        survey = move.survey(None, watch=progress.charge)
        swept = [*swept, (move, survey)]
        move = move.following(survey.reached)
        yield swept, move
        kept += sum([bits.bit_length() for _, bits in survey.reached.values()])
        for _, each in swept if kept > _KEPT_BITS else ():
            each.reached = dict.fromkeys(each.reached, NOWHERE)  # tracing round by round needs only the helms


def _spelled(outset: Outset, goal: Goal, swept: Swept, smoothing: int) -> Moves:
    can_smooth = len(swept) > 1 and NOWHERE not in swept[0][1].reached.values()
    paths = _plainest(outset, goal, swept, smoothing) if can_smooth else ()
    paths = paths or _cheapest(Aim(swept[0][0].arena, goal, outset.cube[2]), swept)
    return outset.spell((origin.launch.words, edges) for origin, edges in paths)


def _without_repeats(move: MoveSearch, begun: dict[tuple[Node, float], Places]) -> MoveSearch:
    origins = [
        Origin(launch, new, carry)
        for launch, places, carry in move.origins
        if (new := add_new(begun, launch[1:], places))[1]
    ]
    return move.starting(origins)


def _plainest(outset: Outset, goal: Goal, swept: Swept, work: int) -> Sequence[Traced]:
    """Nothing, if that is too much work. A unit in the air stays at any height that its way has brought it to."""
    last, survey = swept[-1]
    aim = Aim(last.arena, goal, outset.cube[2] if outset.ground.footing(outset.position).grounded else None)
    arrivals = hits(survey.reached, aim.target(min(aim.misses(survey.reached).values())))
    try:
        rounds = [Round(move, each.reached) for move, each in swept]
        return Smoother(rounds, arrivals, _Progress(work).charge).paths()
    except _Spent:
        return ()


def _cheapest(aim: Aim, swept: Swept) -> Sequence[Traced]:
    """The cheapest path of each round, from the last round back."""
    *earlier, (last, survey) = swept
    miss = min(aim.misses(survey.reached).values())
    paths = [last.trace(last.survey(aim.target(miss), last.corridor(aim.positions(miss), survey)))]
    for move, whole_move in reversed(earlier):
        paths.append(move.path_to(paths[-1].origin, whole_move))
    return paths[::-1]
