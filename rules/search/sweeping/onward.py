"""A quick look, one step at a time, for a safe move after this one. Failing proves nothing."""

import numpy as np

from rules.field import Cell
from rules.ground.masks import Box
from rules.ground.passages import Blocked, Ground, Position
from rules.search.sweeping.bitboards import Places, whole
from rules.search.sweeping.helms import Edge, Node, Stride
from rules.search.sweeping.moves import MoveSearch, Traced

_FEW_STEPS = 400


def end_of(move: MoveSearch, path: Traced) -> tuple[Node, Places]:
    node, place = path.origin.launch.node, path.origin.places
    for edge in path.edges:
        node, place = edge.to, move.arena.frame.paged(next(move.arena.after(edge.stride, place)))
    return node, place


def plainly_goes_on(box: Box, move: MoveSearch, path: Traced) -> bool:
    """Whether a few tries, straight on where it can, find a safe move within the box after that one."""
    ground, (node, place) = move.arena.ground, end_of(move, path)
    frame = move.arena.frame
    at = np.unravel_index(frame.unpack(whole(place)).argmax(), frame.box.shape)
    x, y, z = (axis[index] for axis, index in zip(frame.box, at[::-1], strict=True))
    position = Position(ground.lattice.cell(x, y), z * ground.altitude_step)
    launches = () if ground.hazards else move.helms.next_round(node.carry, ground.footing(position))
    tries: list[tuple[Edge | None, Node, Position, float]] = [
        (None, launch.node, position, launch.budget) for launch in reversed(launches)
    ]
    entered: set[tuple[Cell, str]] = set()  # at any height, or it would spend its tries diving in front of a wall
    for _ in range(_FEW_STEPS):
        if not tries:
            break
        edge, node, position, left = tries.pop()
        if not (after := _after(ground, box, position, edge.stride) if edge else position):
            continue
        if node.ending.kind == "safe" and not ground.overlapping(after):
            return True
        if edge and edge.stride.legs:
            if (after.cell, node.facing) in entered:
                continue
            entered.add((after.cell, node.facing))
        edges = [edge for edge in node.all_edges() if edge.cost <= left and not edge.to.risky]
        edges.sort(key=lambda edge: (not edge.is_odd, bool(edge.stride.legs)))
        tries += [(edge, edge.to, after, left - edge.cost) for edge in edges]
    return False


def _after(ground: Ground, box: Box, position: Position, stride: Stride) -> Position | None:
    """None unless the stride is open from there, within the box."""
    going = stride.going
    for leg in stride.legs:
        if isinstance(passed := ground.go(position, leg), Blocked):
            return None
        position, going = passed.position, passed.going
        x, y = ground.lattice.coordinates(position.cell)
        if x not in box.xs or y not in box.ys or position.altitude // ground.altitude_step not in box.zs:
            return None
    return position if going == stride.going else None
