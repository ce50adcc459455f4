"""`/route`: the fewest safe moves to a goal, supposing that the wind and the other units stay as they are.

Each round is one sweep, from every ending of the round before that no earlier round had. A tall board makes that
dear, so the first try keeps between the unit's altitude and the goal's. Later tries have more height, and look only
for fewer rounds, within the part of the board that so few rounds could cross. The route is proven fastest once a try
with all the height there is has run to its end, or if the goal is too far for fewer rounds at any speed.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from rules import limits
from rules.field import Cell
from rules.geometry import cell_name
from rules.grid.steps import Word, widest
from rules.ground import Box
from rules.refusal import Refusal
from rules.search.bitboards import NOWHERE, Places, add_new, union
from rules.search.bounds import ground_levels, top_level, walks, whole_board
from rules.search.goal import Aim, Goal
from rules.search.helms import Node
from rules.search.moves import Move, Path, Survey, hits
from rules.search.outset import Outset
from rules.search.smoothing import Round, Smoother
from rules.search.sweep import Layer
from rules.search.ways import closed_to_it

# Work is counted in steps on small sets, never by a clock, so a route is the same on every machine.
_WORK = 3_000_000
_BRIEF_WORK, _BRIEF_CUBES = 1_000_000, 400_000  # to better a route, or to guide a chase
_SMOOTHING = 1_000_000
_KEPT_BITS = 800_000_000  # of what the rounds reached, which smoothing needs
_BITS_A_STEP = 20_000
_NEW_HELM = 6  # steps' worth, for each of its edges

Moves = tuple[tuple[Word, ...], ...]


class Voyage(NamedTuple):
    """The words of each move. There are none if the unit is at the goal already."""

    rounds: Moves
    proven_fastest: bool


class _Spent(Exception):
    pass


class _Progress:
    """The work that is left, and the cell nearest the goal at which any round has ended."""

    def __init__(self, work: int) -> None:
        self.work = work
        self.nearest: tuple[int, Cell] | None = None
        self._known: set[Node] = set()

    def charge(self, layer: Layer) -> None:
        for node, (_, bits) in layer.items():
            free, paid = node.edges()
            each = 1 + bits.bit_length() // _BITS_A_STEP + (0 if node in self._known else _NEW_HELM)
            self.work -= (len(free) + len(paid) + 2) * each
        self._known.update(layer)
        if self.work < 0:
            raise _Spent

    def note(self, aim: Aim, following: Move) -> None:
        if following.origins:
            nearest = aim.nearest(union(origin.places for origin in following.origins))
            self.nearest = min(nearest, self.nearest or nearest)


def route(outset: Outset, goal: Goal) -> Voyage:
    if closed := closed_to_it(outset, goal):
        raise Refusal("unreachable", closed)
    if _there(outset, goal):
        return Voyage((), True)
    best: Moves = ()
    progress, proven = _Progress(_WORK), True
    try:
        for best in _ever_faster(outset, goal, progress):  # noqa: B007
            progress.work = min(progress.work, _BRIEF_WORK)
    except _Spent:
        proven = False
    if not best:
        raise Refusal("unreachable", _no_route(outset, goal, progress, proven))
    return Voyage(best, proven)


def approach(outset: Outset, goal: Goal) -> tuple[Goal, Moves]:
    """The first route that a brief search finds: to the goal, or else to the nearest cell. It may find none."""
    progress = _Progress(_BRIEF_WORK)
    moves = _first(_ever_faster(outset, goal, progress))
    if moves or not progress.nearest or progress.nearest[1] == outset.position.cell:
        return goal, moves
    goal = Goal(progress.nearest[1])
    return goal, _first(_ever_faster(outset, goal, _Progress(_BRIEF_WORK)))


def arrives_within(outset: Outset, goal: Goal, rounds: int) -> bool:
    """Whether a brief search finds a way."""
    return bool(_first(_ever_faster(outset, goal, _Progress(_BRIEF_WORK), rounds)))


def _first(routes: Iterator[Moves]) -> Moves:
    try:
        return next(routes, ())
    except _Spent:
        return ()


def _ever_faster(outset: Outset, goal: Goal, progress: _Progress, rounds: int | None = None) -> Iterator[Moves]:
    """Routes, each shorter than the last. With no `rounds` to keep within, it looks all over the board."""
    for levels in _tries(outset, goal):
        box = whole_board(outset.ground)._replace(zs=levels) if rounds is None else _crossed(outset, goal, rounds)
        if box is None:
            return
        box = box._replace(zs=_overlap(box.zs, levels))
        if prod(box.shape) > (limits.SEARCH_CUBES if progress.work > _BRIEF_WORK else _BRIEF_CUBES):
            raise _Spent
        if moves := _fastest(outset, goal, box, rounds or limits.ROUTE_ROUNDS, progress):
            yield moves
            rounds = len(moves) - 1


def _no_route(outset: Outset, goal: Goal, progress: _Progress, proven: bool) -> str:
    if proven:
        why = f"No safe course of {limits.ROUTE_ROUNDS} rounds or fewer ends {goal.place}{_asked(goal)}."
    else:
        why = f"No safe course that ends {goal.place}{_asked(goal)} was found before the search grew too big."
    distance, cell = progress.nearest or (0, outset.position.cell)
    return f"{why} It can get as near as {cell_name(cell)}." if distance and cell != outset.position.cell else why


def _asked(goal: Goal) -> str:
    return (f" facing {goal.facing}" if goal.facing else "") + (
        "" if goal.altitude is None else f" at altitude {goal.altitude}"
    )


def _there(outset: Outset, goal: Goal) -> bool:
    move = Move.first(outset, Box(*(range(at, at + 1) for at in outset.cube)))
    launch, place, _ = move.origins[0]
    mover = outset.starts[0].mover
    if mover.faces_freely and goal.facing is not None:
        return False  # turning to face that way is a move
    return bool(Aim(move.arena, goal, outset.cube[2], finish=False).target(None)(launch.node, place)[1])


def _tries(outset: Outset, goal: Goal) -> Iterable[range]:
    """The levels of the unit and its goal, then those over all the board's terrain, then every level."""
    ground, board = outset.ground, whole_board(outset.ground)
    step, z = ground.altitude_step, outset.cube[2]
    lowest, highest = ground_levels(ground, board)
    deepest, top = int(ground.terrain.bed.min()), top_level(ground)
    wanted = goal.altitude if goal.beside is None or goal.altitude is not None else goal.beside.piece.pose.altitude
    ends = [z, z if wanted is None else min(max(wanted // step, deepest), top)]
    over = [*ends, lowest if z <= highest else z, min(max(highest + 1, z), top)]
    tries = (
        [[z, lowest, highest]]
        if all(map(walks, outset.starts)) and not _changes_mode(outset)
        else [ends, over, [z, deepest, top]]
    )
    return dict.fromkeys(range(min(levels), max(levels) + 1) for levels in tries)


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
    return Box(_overlap(xs, board.xs), _overlap(ys, board.ys), range(bottom - down, top + up + 1))


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def _changes_mode(outset: Outset) -> bool:
    """Whether it has another mode, even one that it cannot take here."""
    return any(word.verb == "mode" for start in outset.starts for word in start.mover.openers(start.helm))


def _fastest(outset: Outset, goal: Goal, box: Box, rounds: int, progress: _Progress) -> Moves:
    """Nothing, if that many rounds are too few."""
    move = Move.first(outset, box, lasting=True)
    aim = Aim(move.arena, goal, outset.cube[2])
    if not aim.positions(None):
        return ()
    arrives, kept = aim.target(None), 0
    swept: list[tuple[Move, Survey]] = []
    begun: dict[tuple[Node, float], Places] = {}
    for _ in range(rounds):
        move = _without_repeats(move, begun)
        survey = move.survey(None, watch=progress.charge)
        swept.append((move, survey))
        if hits(survey.reached, arrives):
            paths = (_plainest(outset, goal, swept) if 0 < kept <= _KEPT_BITS else ()) or _cheapest(aim, swept)
            return outset.spell((origin.launch.words, edges) for origin, edges in paths)
        move = move.following(survey.reached)
        progress.note(aim, move)
        kept += sum(bits.bit_length() for _, bits in survey.reached.values())
        for _, each in swept if kept > _KEPT_BITS else ():
            each.reached = dict.fromkeys(each.reached, NOWHERE)  # tracing round by round needs only the helms
    return ()


def _without_repeats(move: Move, begun: dict[tuple[Node, float], Places]) -> Move:
    origins = [
        origin._replace(places=new)
        for origin in move.origins
        if (new := add_new(begun, (origin.launch.node, origin.launch.budget), origin.places))[1]
    ]
    return Move(move.arena, move.helms, origins)


def _plainest(outset: Outset, goal: Goal, swept: list[tuple[Move, Survey]]) -> Sequence[Path]:
    """Nothing, if that is too much work. A unit in the air stays at any height that its way has brought it to."""
    last, survey = swept[-1]
    aim = Aim(last.arena, goal, outset.cube[2] if outset.ground.footing(outset.position).grounded else None)
    arrivals = hits(survey.reached, aim.target(min(aim.misses(survey.reached).values())))
    try:
        rounds = [Round(move, each.reached) for move, each in swept]
        return Smoother(rounds, arrivals, _Progress(_SMOOTHING).charge).paths()
    except _Spent:
        return ()


def _cheapest(aim: Aim, swept: list[tuple[Move, Survey]]) -> Sequence[Path]:
    """The cheapest path of each round, from the last round back."""
    *earlier, (last, survey) = swept
    miss = min(aim.misses(survey.reached).values())
    paths = [last.trace(last.survey(aim.target(miss), last.corridor(aim.positions(miss), survey)))]
    for move, whole_move in reversed(earlier):
        paths.append(move.path_to(paths[-1].origin, whole_move))
    return paths[::-1]
