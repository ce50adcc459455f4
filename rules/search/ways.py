"""`to`: the cheapest safe way to a goal within one move, with the fewest turns."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.grid.steps import Word
from rules.ground import Position
from rules.names import listed
from rules.search.bounds import farthest, move_box, walks
from rules.search.goal import Aim, Goal, Miss
from rules.search.moves import Move
from rules.search.outset import Outset


class Way(NamedTuple):
    """If the goal is out of reach, `missed` says why, and `words` go to the nearest ending: None if there is none."""

    words: tuple[Word, ...] | None
    missed: str = ""


def way_to(outset: Outset, goal: Goal, *, finish: bool = True) -> Way:
    """Without `finish` more steps follow, so the way need not be a whole move. It never rolls dice of its own."""
    move = Move.first(Outset(outset.ground, outset.position, outset.starts), move_box(outset))
    aim = Aim(move.arena, goal, outset.cube[2], finish=finish)
    survey = move.survey(aim.target(Miss()))
    misses = {} if survey.hits else aim.misses(survey.reached)
    if misses:
        miss = min(misses.values())
        corridor = move.corridor(aim.positions(miss), survey)
        survey = move.survey(aim.target(miss), corridor)
    elif not survey.hits:
        return Way(None, "It has no safe move at all from here.")
    origin, edges = move.trace(survey)
    arrives = not misses or min(misses.values()).arrives
    return Way(outset.spell([(origin.launch.words, edges)])[0], "" if arrives else _why_not(outset, goal, misses))


def _why_not(outset: Outset, goal: Goal, misses: Mapping[str, Miss]) -> str:
    if closed := closed_to_it(outset, goal):
        return closed
    miss = min(misses.values())
    if miss.cell:
        lattice, most = outset.ground.lattice, farthest(outset.starts)
        away = min(lattice.distance(outset.position.cell, cell) for cell in goal.cells(outset.ground))
        if away > most:
            return f"It cannot end {goal.place} in this move: that is {lattice.counted(away)} away, too far for it."
        return (
            f"No safe order ends {goal.place}, {lattice.counted(away)} away, in this move: its speed, its turning "
            "and what is in the way rule it out."
        )
    if miss.altitude:
        height = "near enough in height" if goal.altitude is None else f"at altitude {goal.altitude}"
        by = miss.altitude * outset.ground.altitude_step
        return (
            f"It can end {goal.place} in this move, but not {height}: the nearest is {outset.ground.measure(by)} off."
        )
    facings = sorted((each, facing) for facing, each in misses.items() if not (each.cell or each.altitude))
    choices = listed((facing for _, facing in facings), "or", 6)
    return f"It can end {goal.place} in this move, but only facing {choices}, not {goal.facing}."


def closed_to_it(outset: Outset, goal: Goal) -> str:
    """Why the unit could not be at the goal however it moved, or nothing."""
    reasons = [_closed(outset, goal, Position(cell, 0)) for cell in goal.cells(outset.ground)]
    return f"It cannot end {goal.place}: {reasons[0]}." if all(reasons) else ""


def _closed(outset: Outset, goal: Goal, position: Position) -> str:
    ground, reasons = outset.ground, []
    floor = ground.floor(position.cell)
    for start in outset.starts:
        if walks(start) and goal.altitude not in (None, floor) and floor <= ground.board.ceiling:
            reasons.append(f"it moves on the ground, which is at altitude {floor} there")
            continue
        at = position._replace(altitude=min(floor, ground.board.ceiling) if goal.altitude is None else goal.altitude)
        blocked = ground.unfit(at, start.mover.passage)
        pieces = ground.overlapping(at) if walks(start) or goal.altitude is not None else []
        reasons.append(blocked.why if blocked else f"{pieces[0].name} is there" if pieces else "")
    return reasons[0] if all(reasons) else ""
