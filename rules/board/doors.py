"""A board's doors, and their locks."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from rules.answers import Stage
from rules.field import Board, Field, ThinWall
from rules.geometry.cells import cell_name
from rules.names import counted, listed


def doors_of(board: Board) -> dict[int, ThinWall]:
    return {wall.door: wall for wall in board.thin_walls if wall.door is not None}


def secret_name(door: ThinWall) -> str:
    """What a GM calls a secret door."""
    return f"S{door.door}"


def door_state(door: ThinWall) -> str:
    return "locked" if door.locked else "closed" if door.closed else "open"


def cell_by(door: ThinWall) -> str:
    """The name of a cell that the middle of the door touches."""
    x, y = (max(0, int((one + other) / 2 + 0.5)) for one, other in zip(door.start, door.end, strict=True))
    return cell_name((x, y))


def wall_counts(walls: Iterable[ThinWall]) -> str:
    """ "40 walls, 2 windows and 1 door"."""
    counts = Counter(wall.name for wall in walls)
    return listed(counted(counts[name], name) for name in ("wall", "low wall", "window", "door") if counts[name])


def worked(door: ThinWall, action: str) -> ThinWall:
    """After the GM's `lock`, `unlock`, `open` or `close`. A new lock is secret."""
    if action == "close" or (action == "lock" and door.locked):
        return replace(door, closed=True)
    locks = action == "lock"
    return replace(door, closed=locks or (door.closed and action != "open"), locked=locks, secret=locks, known_to=())


def with_doors(board: Board, doors: Iterable[int], *, closed: bool) -> Board:
    numbers = set(doors)
    if not numbers:
        return board
    walls = (replace(wall, closed=closed) if wall.door in numbers else wall for wall in board.thin_walls)
    return replace(board, thin_walls=tuple(walls))


def after_working(board: Board, opened: Iterable[int], closed: Iterable[int]) -> Board:
    return with_doors(with_doors(board, opened, closed=False), closed, closed=True)


def at_stage(field: Field, stage: Stage) -> Field:
    """With the doors as a move has left them so far."""
    board = after_working(field.board, stage.opened, stage.closed)
    return field if board is field.board else replace(field, board=board)


def after_trying(board: Board, doors: Collection[int], hidden_side: str | None) -> Board:
    """Everyone learns of these locks; or, if it was a hidden unit that tried them, only its side."""
    if not doors:
        return board

    def found(door: ThinWall) -> ThinWall:
        if hidden_side is None:
            return replace(door, secret=False, known_to=())
        return replace(door, known_to=tuple(dict.fromkeys((*door.known_to, hidden_side))))

    return replace(board, thin_walls=tuple(found(wall) if wall.door in doors else wall for wall in board.thin_walls))
