"""Whom a reach provokes."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product

from rules.board.bodies import gaps
from rules.field import Cell
from rules.grid.flight.track import Track
from rules.ground.footway import Footway
from rules.ground.passages import Position
from rules.reaches import Cells


def first_provoked(track: Track, endings: Cells, provoking: Collection[Cell]) -> frozenset[str]:
    """The ids of the enemies that a step out of the other `endings`, towards the `provoking` cells, would provoke.

    Every way to such a cell has a step like that, so this takes no search for each enemy. It may pass others later.
    """
    ground = track.ground
    if track.provoked or not (provoking and isinstance(ground, Footway)):
        return frozenset(enemy.id for enemy, _ in track.provoked if provoking)
    steps, found = list(_steps_out(track, ground, endings, provoking)), set()
    for threat in ground.company.threats:
        alone = replace(ground, company=replace(ground.company, threats=(threat,)))
        near = (each for each in steps if threat.reaches(*gaps(ground.lattice, threat.bulk, ground.bulk(each[0]))))
        if any(alone.provoked([start, end]) for start, ends in near for end in ends):
            found.add(threat.piece.id)
    return frozenset(found)


def _steps_out(
    track: Track, ground: Footway, endings: Cells, provoking: Collection[Cell]
) -> Iterator[tuple[Position, list[Position]]]:
    """Each position that takes no provoking, with those beside it that do, or that can only be passed through."""
    levels = {cell: {each for way in endings[cell].values() for each in way} for cell in endings.keys() - provoking}
    levels.setdefault(track.position.cell, set()).add(track.position.altitude)
    passable, waiting = _passable(ground) - endings.keys(), sorted(levels)
    for cell in waiting:
        beside = [ground.lattice.neighbour(cell, way) for way in range(len(ground.lattice.facings))]
        for each in (each for each in beside if each in passable and each not in levels):
            levels[each] = levels[cell]
            waiting.append(each)
        if out := [each for each in beside if each in provoking or each in passable]:
            for altitude in levels[cell]:
                yield Position(cell, altitude), [Position(each, altitude) for each in out]


def _passable(ground: Footway) -> set[Cell]:
    """Where the mover would be in the space of a unit that lets it by."""
    return {
        ground.lattice.shifted(body.piece.pose.cell, across, down)
        for body in ground.bodies
        if not ground.company.bars(body.piece, ground.side, "")
        for across, down in product(range(1 - ground.space, body.space), repeat=2)
    }
