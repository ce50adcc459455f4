"""Who is close enough to catch whom. It takes bare positions, so that an opponent can ask it of many."""

from collections.abc import Collection, Iterable, Sequence

from rules.battle.parts.goals import Catching, SideGoal
from rules.field import Marker, Piece
from rules.instruments import Surveyor


def counts_for(goal: SideGoal, piece: Piece, markers: Iterable[Marker]) -> bool:
    """Whether it is one of the goal's units, and carries what it must."""
    if not goal.is_about(piece):
        return False
    return goal.carrying is None or any(each.id == goal.carrying and each.carrier == piece.id for each in markers)


def may_catch(goal: SideGoal, piece: Piece) -> bool:
    """A rider is only a passenger."""
    by = goal.catching.by
    return piece.side == goal.side and piece.riding is None and (not by or piece.id in by)


def closing_on(
    surveyor: Surveyor, goal: SideGoal, quarry: Piece, pieces: Sequence[Piece], unseen: Collection[str] = ()
) -> list[Piece]:
    """Those of the pieces that may catch the quarry, are close to it, and are not kept busy by one not `unseen`."""
    how = goal.catching
    near = [each for each in pieces if may_catch(goal, each) and _close(surveyor, how, each, quarry)]
    if not near or not how.busy:
        return near
    others = [each for each in pieces if each.id not in unseen and keeps_busy(goal, each, quarry)]
    return [each for each in near if not any(_close(surveyor, how, each, other) for other in others)]


def streak(goal: SideGoal, catcher: Piece, quarry: Piece) -> int:
    """The rounds in a row that have ended with the one close to the other."""
    return next((each.rounds for each in goal.streaks if (each.catcher, each.quarry) == (catcher.id, quarry.id)), 0)


def _close(surveyor: Surveyor, how: Catching, one: Piece, other: Piece) -> bool:
    return surveyor.are_close(one, other, how.range, how.altitude)


def keeps_busy(goal: SideGoal, piece: Piece, quarry: Piece) -> bool:
    """Never a rider or the quarry's own mount, which are always where it is."""
    if piece.riding or piece.id in (quarry.id, quarry.riding):
        return False
    return piece.id in goal.catching.busy_with if goal.catching.busy_with else piece.side != goal.side
