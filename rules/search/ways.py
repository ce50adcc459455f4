"""`to`: the cheapest safe way to a goal within one move, with the fewest turns."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial
from math import dist, inf
from typing import NamedTuple

from rules.ground.footway import Footway
from rules.ground.passages import Position
from rules.names import listed
from rules.search.aiming.goal import Aim, Goal, Miss, Then
from rules.search.aiming.scent import Scent, flood, leg_shifts, scent_of
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import whole
from rules.search.sweeping.bounds import farthest, move_box, walks
from rules.search.sweeping.moves import MoveSearch, Survey
from rules.search.sweeping.narrowing import Narrowing
from rules.search.sweeping.outset import Outset
from rules.steps import Word, widest


class Approach(NamedTuple):
    """If the goal is out of reach, `missed` says why, and `words` go to the nearest ending: None if there is none.

    A goal that is `closed` is out of reach in any number of moves.
    """

    words: tuple[Word, ...] | None
    missed: str = ""
    closed: bool = False


def way_to(outset: Outset, goal: Goal, *, then: Then = "finish") -> Approach:
    """Only a way that is to `finish` need be a whole move. It never rolls dice of its own."""
    outset = replace(outset, risky=False)
    search = Narrowing(outset, move_box(outset), narrow=not (goal.fire or goal.touch), finish=then == "finish")
    aims = cache(lambda move: Aim(move.arena, goal, outset.cube[2], then=then))
    for move in search.by_cost(lambda: aims(search.whole).spot_on):
        if (survey := move.survey(aims(move).target(Miss()))).hits:
            return Approach(_words(outset, move, survey))
    nearest = _nearest(search, aims, in_place=True)
    if not nearest and (scent := _detour(outset, goal)):
        steps = cache(lambda move: scent.steps_over(move.arena.frame.box))
        aims = cache(lambda move: Aim(move.arena, goal, outset.cube[2], then=then, detours=steps(move)))
    if not (nearest := nearest or _nearest(search, aims)):
        return Approach(None, "It has no safe move at all from here.")
    move, misses = nearest
    miss = min(misses.values())
    words = _words(outset, move, _missing_by(miss, move, aims(move)))
    if miss.arrives:
        return Approach(words)
    closed = closed_to_it(outset, goal)
    return Approach(words, closed or _why_not(outset, goal, misses), bool(closed))


def _nearest(
    search: Narrowing, aims: Callable[[MoveSearch], Aim], *, in_place: bool = False
) -> tuple[MoveSearch, dict[str, Miss]] | None:
    """A part of the move that holds its nearest endings, and their misses. With `in_place`, only in the right place."""
    move = search.whole
    if search.narrows:
        ranks, worst = aims(move).ranks()
        parts = search.by_rank(ranks, worst if in_place else inf)
        found = (part for part, mark in parts if search.marks(part, ranks, aims(part).ends, mark))
        if not (part := next(found, None)):
            return None
        move = part
    misses = aims(move).misses(move.survey(None).reached)
    return (move, misses) if misses and not (in_place and min(misses.values()).place) else None


def _detour(outset: Outset, goal: Goal) -> Scent | None:
    """The scent, if it goes round something."""
    ground = outset.ground
    if not (ground.board.terrain or ground.board.thin_walls or ground.hazards) or _lies_open(outset, goal):
        return None
    if isinstance(ground, Footway):  # a scent takes no notice of what provokes, which is dear to work out
        outset = replace(outset, ground=replace(ground, company=replace(ground.company, threats=())))
    return scent if (scent := scent_of(outset, goal)) and scent.winds else None


def _lies_open(outset: Outset, goal: Goal) -> bool:
    """True only if there is nothing but level ground between the unit and the nearest cell of its goal."""
    ground, (here, altitude) = outset.ground, outset.position
    if (
        goal.beside
        or goal.altitude is not None
        or ground.board.thin_walls
        or ground.hazards
        or ground.terrain.has_water
    ):
        return False
    if altitude and all(map(walks, outset.starts)):
        return False
    cells = goal.cells(ground)
    there, room = min(cells, key=partial(dist, here)), ground.space + 1
    if ground.lattice.distance(here, there) > min(map(partial(ground.lattice.distance, here), cells)):
        return False
    xs, ys = (range(max(min(ends) - 1, 0), max(ends) + room) for ends in zip(here, there, strict=True))
    if there[0] + ground.space > ground.board.width or there[1] + ground.space > ground.board.height:
        return False
    enemies = ((body.piece.pose.cell, body.space) for body in ground.bodies if body.piece.side != ground.side)
    return not ground.terrain.floor[ys.start : ys.stop, xs.start : xs.stop].any() and not any(
        xs.start - space < x < xs.stop and ys.start - space < y < ys.stop for (x, y), space in enemies
    )


def _missing_by(miss: Miss, move: MoveSearch, aim: Aim) -> Survey:
    return move.survey(aim.target(miss), move.corridor(aim.positions(miss), move.survey(None)))


def _words(outset: Outset, move: MoveSearch, survey: Survey) -> tuple[Word, ...]:
    origin, edges = move.trace(survey)
    return outset.spell([(origin.launch.words, edges)])[0]


def may_arrive(arena: Arena, outset: Outset, goal: Goal) -> bool:
    """False if a creature's legs do not lead to the goal in so few steps at any price. It needs no graph of helms."""
    ground, most = outset.ground, widest(start.mover.extent(start.helm) for start in outset.starts)
    if all(ground.lattice.distance(outset.position.cell, cell) > most.across for cell in goal.cells(ground)):
        return False
    legs = [leg for start in outset.starts for leg in start.mover.repertoire]
    wanted, here = Aim(arena, goal, None).arrivals, whole(arena.frame.only(*outset.cube))
    rings = flood(leg_shifts(arena, legs), here, wanted, max(most) + 1)
    return any(ring & wanted for ring in rings)


def way_within(arena: Arena, outset: Outset, goal: Goal, then: Then) -> tuple[Word, ...] | None:
    """The words of `way_to` if they arrive, with no work spent on how near it could get."""
    move = MoveSearch.within(arena, Outset(outset.ground, outset.position, outset.starts))
    aim = Aim(arena, goal, outset.cube[2], then=then)
    survey = move.survey(aim.target(Miss()))
    if not survey.hits:
        miss = min(aim.misses(survey.reached).values(), default=Miss(1))
        if not miss.arrives:
            return None
        survey = _missing_by(miss, move, aim)
    return _words(outset, move, survey)


def _why_not(outset: Outset, goal: Goal, misses: Mapping[str, Miss]) -> str:
    miss = min(misses.values())
    if miss.place:
        return _out_of_reach(outset, goal)
    if miss.altitude:
        by = outset.ground.measure(miss.altitude * outset.ground.altitude_step)
        return f"It can end {goal.place} in this move, but not at altitude {goal.altitude}: the nearest is {by} off."
    facings = sorted((each, facing) for facing, each in misses.items() if not (each.place or each.altitude))
    choices = listed((facing for _, facing in facings), "or", 6)
    return f"It can end {goal.place} in this move, but only facing {choices}, not {goal.facing}."


def _out_of_reach(outset: Outset, goal: Goal) -> str:
    ground, (here, altitude) = outset.ground, outset.position
    open_cells = (cell for cell in goal.cells(ground) if not goal.wall_at(ground, cell))
    cells = min((ground.lattice.distance(here, cell) for cell in open_cells), default=0)
    if goal.fire:
        too_far = cells > farthest(outset.starts)
        why = f"it is {ground.lattice.counted(cells)} out of range" if too_far else "range, arc or sight rules it out"
        return f"No safe order ends {goal.place} in this move: {why}."
    away = f"{ground.lattice.counted(cells)} away"
    if goal.beside and (rise := goal.beside.piece.pose.altitude - altitude):
        away += f" and {ground.measure(abs(rise))} {'higher' if rise > 0 else 'lower'}"
    if cells > farthest(outset.starts):
        return f"It cannot end {goal.place} in this move: that is {away}, too far for it."
    causes = listed(
        [
            "speed",
            *["turning"] * (not outset.starts[0].mover.passage.gait),
            "obstacles",
            *["hazards"] * bool(ground.hazards),
        ],
        "or",
    )
    return f"No safe order ends {goal.place} in this move. It is {away}, but {causes} rule it out."


def closed_to_it(outset: Outset, goal: Goal) -> str:
    """Why the unit could not be at the goal however it moved, or nothing."""
    if goal.fire:
        return ""
    reasons = (_closed(outset, goal, Position(cell, 0)) for cell in goal.cells(outset.ground))
    first = next(reasons)
    return f"It cannot end {goal.place}: {first}." if first and all(reasons) else ""


def _closed(outset: Outset, goal: Goal, position: Position) -> str:
    ground, reasons = outset.ground, []
    floor = ground.floor(position.cell)
    for passage in (each for start in outset.starts for each in start.mover.passages):
        if passage.walks and goal.altitude not in (None, floor) and floor <= ground.board.ceiling:
            reasons.append(f"it moves on the ground, which is at altitude {floor} there")
            continue
        at = position._replace(altitude=min(floor, ground.board.ceiling) if goal.altitude is None else goal.altitude)
        blocked = ground.unfit(at, passage) or goal.wall_at(ground, position.cell)
        pieces = ground.overlapping(at) if passage.walks or goal.altitude is not None else []
        entered = ground.hazards_entered([outset.position, at]) if passage.walks or goal.altitude is not None else []
        hazard = f"{entered[0][0].name} is a hazard there, and only steps that you give go into one" if entered else ""
        reasons.append(blocked.why if blocked else f"{pieces[0].name} is there" if pieces else hazard)
    return reasons[0] if all(reasons) else ""
