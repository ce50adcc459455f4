"""Which of a unit's attacks bear on others, and which of its enemies' bear on it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, product
from typing import NamedTuple

from rules.answers import Course, Reach
from rules.board.doors import after_working
from rules.field import Attack, Field, Piece
from rules.reaches import Listed
from rules.system import System


class Exchange(NamedTuple):
    """`given` has the ids that each of the unit's attacks bears on, and `taken` each enemy's that bear on it, by id."""

    given: Mapping[Attack, Sequence[str]]
    taken: Mapping[str, Sequence[Attack]]


def exchange(system: System, field: Field, piece: Piece, others: Sequence[Piece]) -> Exchange:
    """No attack counts of a piece that cannot act, or that is not among the field's."""
    gunnery = system.gunnery(field)
    armed = {other.id for other in others if other.attacks}
    able = {each.id for each in field.pieces if each.id in armed and not system.hindrance(field, each).helpless}
    targets = () if not piece.attacks or system.hindrance(field, piece).helpless else others
    borne = [(other.id, gunnery.bearing(piece, other)) for other in targets if other.id != piece.id]
    enemies = (other for other in others if other.side != piece.side and other.id in able)
    return Exchange(
        {attack: [id for id, attacks in borne if attack in attacks] for attack in piece.attacks},
        {enemy.id: attacks for enemy in enemies if (attacks := gunnery.bearing(enemy, piece))},
    )


def field_at_end(field: Field, course: Course) -> Field:
    """With the piece where the course ends, and the doors as it leaves them."""
    pieces = tuple(replace(each, pose=course.end) if each.id == course.piece.id else each for each in field.pieces)
    return replace(field, board=after_working(field.board, course.opened, course.closed), pieces=pieces)


def can_close(system: System, field: Field, piece: Piece, target: Piece, reach: Reach) -> bool:
    """Whether an attack bears on the target, now or from a safe ending. With no attacks, whether it is alongside."""
    if system.hindrance(field, piece).helpless:
        return False
    if piece.attacks or reach.spots():
        gunnery, armed = system.gunnery(field), replace(piece, attacks=piece.attacks or (Attack("", 0),))
        return bool(gunnery.bearing(armed, target) or gunnery.vantages(armed, target, armed.attacks, reach).count())
    mine, theirs = (system.standing(field, each).space for each in (piece, target))
    surveyor, cells, (x, y) = system.surveyor(field), reach.cells(), target.pose.cell
    ended = (
        replace(piece, pose=replace(piece.pose, cell=cell, altitude=altitude))
        for cell in product(range(x - mine, x + theirs + 1), range(y - mine, y + theirs + 1))
        for altitude in set[int]().union(*cells.get(cell, {}).values())
    )
    return any(surveyor.are_close(each, target, system.range_step) for each in chain([piece], ended))


def vantages(system: System, field: Field, piece: Piece, target: Piece, reach: Reach) -> dict[str, Reach]:
    """For each of its attacks, by name, the safe endings from which it bears on the target."""
    gunnery = system.gunnery(field)
    if system.hindrance(field, piece).helpless:
        return {attack.name: Listed() for attack in piece.attacks}
    return {attack.name: gunnery.vantages(piece, target, [attack], reach) for attack in piece.attacks}
