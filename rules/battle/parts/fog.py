"""What each side has seen under fog, as it is stored, and the board as it remembers it.

Sets of cells are stored as `rules.board.fog.cells` packs them.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_, or_

from rules.answers import Waypoint
from rules.board.fog.cells import everywhere, packed, shifted, unpacked
from rules.board.fog.terrain import differing, terrain_on, walled
from rules.board.fog.walls import in_order, joined_up, walls_by
from rules.board.shifting import shifted_board, shifted_trail
from rules.field import Board, Cell, Patch, Piece, ThinWall, Zone
from rules.geometry.cells import on_board


@dataclass(frozen=True)
class Outdated:
    """Where the board has changed since a side last saw it.

    It still believes in this `terrain` on these `cells`, in these `zones`, and in the `gone` walls but not the `new`.
    """

    cells: str = ""
    terrain: tuple[Patch, ...] = ()
    zones: tuple[Zone, ...] = ()
    gone: tuple[ThinWall, ...] = ()
    new: tuple[ThinWall, ...] = ()


@dataclass(frozen=True)
class Mark(Piece):
    """A unit as it was last seen. `icon` is its own, empty if it had the usual one, and None if none was seen."""

    icon: str | None = None


@dataclass(frozen=True)
class Memory:
    """What a side has seen. A hidden unit has a memory of its own, as a `scout`, since others may not know of it.

    `shown` are the cells that a GM has revealed. `in_sight` are the ids of its own units and of those that it sees,
    and `marks` those it has lost sight of, as they last were. `trails` are the last moves that it saw only in part.
    """

    side: str
    scout: str = ""
    explored: str = ""
    visible: str = ""
    shown: str = ""
    outdated: Outdated = Outdated()
    in_sight: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    trails: Mapping[str, tuple[Waypoint, ...]] = field(default_factory=dict)

    @property
    def met(self) -> set[str]:
        return {*self.in_sight, *(mark.id for mark in self.marks)}


@dataclass(frozen=True)
class Fog:
    """`shown` are the cells revealed to every side, and so to any that is still to come.

    A GM's side has no memory, but for where it `lost` sight of each enemy.
    """

    memories: tuple[Memory, ...] = ()
    shown: str = ""
    lost: Mapping[str, tuple[Mark, ...]] = field(default_factory=dict)

    def of(self, side: str, scout: str = "") -> Memory:
        found = (each for each in self.memories if (each.side, each.scout) == (side, scout))
        return next(found, Memory(side, scout, shown=self.shown))


def recalled(board: Board, memory: Memory) -> Board:
    """The board as it is remembered. It is the same whatever lies in the dark."""
    explored, outdated, size = unpacked(memory.explored), memory.outdated, (board.width, board.height)
    terrain = (*terrain_on(board.terrain, *size, explored & ~unpacked(outdated.cells)), *outdated.terrain)
    zones = {zone.id: zone for zone in (*board.zones, *outdated.zones) if explored >> zone.id & 1}
    return replace(
        board,
        terrain=terrain_on(terrain, *size, explored),
        thin_walls=joined_up(_walls_recalled(board, memory)),
        zones=tuple(zones.values()),
        dark="" if board.zones else packed(everywhere(board) & ~explored),
    )


def _walls_round(board: Board, walls: tuple[ThinWall, ...], cells: int) -> frozenset[ThinWall]:
    """Wall terrain is seen from outside, so it shows nothing of what lies behind it."""
    return walls_by(walls, board.width, board.height, cells & ~walled(board)) if walls else frozenset()


def _walls_recalled(board: Board, memory: Memory) -> frozenset[ThinWall]:
    explored, outdated = unpacked(memory.explored), memory.outdated
    walls = _walls_round(board, board.thin_walls, explored)
    if not (outdated.gone or outdated.new):
        return walls
    return walls.difference(outdated.new) | _walls_round(board, outdated.gone, explored)


def outdated_by(before: Board, now: Board, memory: Memory, seen: int) -> Outdated:
    """What a memory of one board has wrong about another, once the `seen` cells are looked at afresh."""
    if before == now and memory.outdated == Outdated():
        return memory.outdated
    size, explored = (now.width, now.height), unpacked(memory.explored)
    was, unseen = recalled(before, memory), explored & ~seen
    cells = differing(was.terrain, now.terrain, *size) & unseen
    believed, real = _walls_recalled(before, memory), _walls_round(now, now.thin_walls, explored)
    gone = in_order(believed - real)
    return Outdated(
        packed(cells),
        terrain_on(was.terrain, *size, cells),
        tuple(zone for zone in was.zones if unseen >> zone.id & 1 and zone not in now.zones),
        in_order(set(gone) - _walls_round(now, gone, seen)),
        in_order(real - believed - _walls_round(now, now.thin_walls, seen)),
    )


def pooled(memories: Sequence[Memory]) -> Memory:
    """What any of them has seen."""
    if len(memories) == 1:
        return memories[0]
    in_sight = tuple(dict.fromkeys(id for each in memories for id in each.in_sight))
    marks = {mark.id: mark for each in memories for mark in each.marks if mark.id not in in_sight}
    followed = {id for each in memories for id in each.in_sight if id not in each.trails}
    parts = (pair for each in memories for pair in each.trails.items() if pair[0] not in followed)
    trails = sorted(parts, key=lambda pair: len(pair[1]))
    explored, visible = (reduce(or_, sets, 0) for sets in _cells(memories))
    return _joint(memories, explored, visible, in_sight=in_sight, marks=tuple(marks.values()), trails=dict(trails))


def in_common(memories: Sequence[Memory]) -> Memory:
    """What all of them have seen. There is at least one."""
    first, *others = memories
    if not others:
        return first
    in_sight = tuple(id for id in first.in_sight if all(id in each.in_sight for each in others))
    marks = tuple(mark for mark in first.marks if all(mark in each.marks for each in others))
    partial = {id: trail for each in memories for id, trail in each.trails.items()}
    trails = {id: trail * all(each.trails.get(id) == trail for each in memories) for id, trail in partial.items()}
    explored, visible = (reduce(and_, sets) for sets in _cells(memories))
    return _joint(memories, explored, visible, in_sight=in_sight, marks=marks, trails=trails)


def _cells(memories: Sequence[Memory]) -> tuple[list[int], list[int]]:
    return [unpacked(each.explored) for each in memories], [unpacked(each.visible) for each in memories]


def _joint(
    memories: Sequence[Memory],
    explored: int,
    visible: int,
    *,
    in_sight: tuple[str, ...],
    marks: tuple[Mark, ...],
    trails: Mapping[str, tuple[Waypoint, ...]],
) -> Memory:
    """Where they disagree about the board, the older belief stands, since that gives nothing away."""
    olds = [each.outdated for each in memories]
    outdated = Outdated(
        packed(reduce(or_, (unpacked(old.cells) for old in olds), 0)),
        tuple(patch for old in olds for patch in old.terrain),
        tuple(zone for old in olds for zone in old.zones),
        tuple(wall for old in olds for wall in old.gone),
        tuple(wall for old in olds for wall in old.new),
    )
    return Memory("", "", packed(explored), packed(visible), "", outdated, in_sight, marks, trails)


def showing(fog: Fog, sides: Iterable[str] | None, cells: int, *, shown: bool) -> Fog:
    """After a GM reveals cells to some sides or to all, or takes them back. What is in sight is then seen again."""

    def changed(text: str) -> str:
        return packed(unpacked(text) | cells if shown else unpacked(text) & ~cells)

    memories = {(each.side, each.scout): each for each in (*fog.memories, *map(fog.of, sides or ()))}
    return Fog(
        tuple(
            replace(each, shown=changed(each.shown), explored=each.explored if shown else changed(each.explored))
            if sides is None or each.side in sides
            else each
            for each in memories.values()
        ),
        changed(fog.shown) if sides is None else fog.shown,
        fog.lost,
    )


def shifted_fog(fog: Fog, old: Board, new: Board, by: Cell) -> Fog:
    """After the board has slid and changed size."""

    def slid(text: str) -> str:
        return text if old.zones else packed(shifted(unpacked(text), old, new, by))

    def slid_board(terrain: tuple[Patch, ...], walls: tuple[ThinWall, ...]) -> Board:
        return shifted_board(Board(old.grid, old.width, old.height, 0, terrain, walls), new.width, new.height, by)

    def slid_mark(mark: Mark) -> Mark:
        x, y = mark.pose.cell
        return mark if old.zones else replace(mark, pose=replace(mark.pose, cell=(x + by[0], y + by[1])))

    def slid_marks(marks: tuple[Mark, ...]) -> tuple[Mark, ...]:
        return tuple(mark for mark in map(slid_mark, marks) if on_board(new, mark.pose.cell))

    def slid_memory(memory: Memory) -> Memory:
        was = memory.outdated
        kept, added = slid_board(was.terrain, was.gone), slid_board((), was.new)
        return replace(
            memory,
            explored=slid(memory.explored),
            visible=slid(memory.visible),
            shown=slid(memory.shown),
            outdated=Outdated(slid(was.cells), kept.terrain, (), kept.thin_walls, added.thin_walls),
            marks=slid_marks(memory.marks),
            trails={id: shifted_trail(trail, new, by) for id, trail in memory.trails.items()},
        )

    lost = {side: slid_marks(marks) for side, marks in fog.lost.items()}
    return Fog(tuple(map(slid_memory, fog.memories)), slid(fog.shown), lost)
