"""A move, from an order to the battle after it. It needs no referee, database or clock."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rules import limits
from rules.answers import Course, Flight
from rules.battle import turns
from rules.battle.events import Event, Grappled, Moved, TurnsSet, UnitsSet, fold
from rules.battle.goals.judging import move_ended
from rules.battle.knowledge import is_public
from rules.battle.parts.games import require_no_ruling
from rules.battle.state import Battle, joined
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.copies import altered
from rules.dice.pools import Dice
from rules.field import Field
from rules.names import within
from rules.refusal import Refusal
from rules.systems import SYSTEMS


@dataclass(frozen=True)
class Flown:
    """Courses as they really went, in the order given, and the `events` that record it. `met` are hidden units."""

    flights: tuple[Flight, ...]
    events: tuple[Event, ...]
    met: tuple[Unit, ...]


def after(view: View, unit: Unit, order: str, dice: Dice, *, finish: bool = True) -> Battle:
    """The battle that the viewer would expect after this order. Refuses one that the referee would, turns aside.

    The referee takes the same steps, but flies the course in the real battle, where the viewer may not know all.
    """
    require_allowed(view, unit, order)
    course = require_no_giveaway(view, unit, view.system.plan(view.field_ahead, unit.piece, order, finish=finish))
    course, battle = require_complete(course), view.as_battle()
    flown = fly_together(battle, [course], dice, [order])
    battle = fold(battle, flown.events)
    battle = fold(battle, [revealed(battle, flown.met)])
    if (upshot := move_ended(battle, [unit.id], dice, finish=finish)).events:
        battle = fold(upshot.battle, [revealed(upshot.battle, upshot.exposed)])
    return fold(battle, [turns_spent(battle, flown.flights, finish=finish)])


def require_allowed(view: View, unit: Unit, order: str) -> None:
    """What the battle asks of an order before its system plans it."""
    within(order, limits.ORDER_LENGTH, "order")
    require_in_play(unit)
    if view.game:
        require_no_ruling(order)


def require_no_giveaway(view: View, unit: Unit, course: Course) -> Course:
    if course.boards and view.unit(course.boards).hidden != unit.hidden:
        raise Refusal("illegal", "A rider and its mount must be both hidden or both in sight. Ask the GM.")
    if not unit.hidden and (hidden := [view.unit(id).name for id in course.named if view.unit(id).hidden]):
        raise Refusal("illegal", f"That order would give away {hidden[0]}, which is hidden. Reveal it first.")
    return course


def field_after(field: Field, courses: Sequence[Course]) -> Field:
    """The field as it will be once these courses are flown."""
    moved = {each.piece.id: each.arrived for each in courses}
    bound = field.bound | {each.piece.id for each in courses if not each.exits}
    pieces = tuple([moved.get(piece.id, piece) for piece in field.pieces])
    return altered(field, pieces=pieces, bound=bound)


def require_in_play(unit: Unit) -> None:
    if unit.down:
        raise Refusal("illegal", f"{unit.name} is down. The GM can bring it back with /unit edit.")
    if unit.exited:
        raise Refusal("illegal", f"{unit.name} has left the map. The GM can bring it back with /gm place.")


def require_complete(course: Course) -> Course:
    if not course.complete:
        raise Refusal("incomplete", course.lacking.removesuffix(".") + ".", offers=course.offers)
    return course


def fly_together(battle: Battle, courses: Sequence[Course], dice: Dice, typed: Sequence[str]) -> Flown:
    """Roll the dice, and move these units at the same time. `typed` are their orders as written."""
    flown = SYSTEMS[battle.system].fly(_flown_on(battle), courses, dice)
    by_unit = {flight.piece: flight for flight in flown}
    flights = tuple(by_unit[course.piece.id] for course in courses)
    # Riders first, so that their mount's move is the one that marks them as carried; those that drag last.
    in_order = sorted(
        zip(flights, typed, strict=True), key=lambda pair: (pair[0].riding is None, bool(pair[0].dragged))
    )
    events = (Moved(flight, order, continues=flight.piece in battle.turns.underway) for flight, order in in_order)
    meetings = ((battle.unit(flight.piece), battle.unit(id)) for flight in flights for id in flight.met)
    met = {other.id: other for mover, other in meetings if _exposes(mover, other)}
    touching = [(battle.unit(each.piece), battle.unit(each.touched)) for each in flights if each.touched]
    met |= {one.id: one for pair in touching for one, other in (pair, pair[::-1]) if _exposes(other, one)}
    pairs = tuple((flight.piece, flight.touched) for flight in flights if flight.grapples and flight.touched)
    return Flown(flights, (*events, *[Grappled(pairs)] * bool(pairs)), tuple(met.values()))


def _flown_on(battle: Battle) -> Field:
    """A secret aura cuts no move short, since that would give its unit away."""
    field = battle.field_of(battle.units)
    areas = tuple(
        area for area in field.board.areas if not area.follows or is_public(battle, battle.unit(area.follows))
    )
    return field if areas == field.board.areas else replace(field, board=replace(field.board, areas=areas))


def _exposes(mover: Unit, met: Unit) -> bool:
    """Two hidden allies that jostle tell nobody anything."""
    return met.hidden and not (mover.hidden and mover.side == met.side)


def turns_spent(battle: Battle, flights: Sequence[Flight], *, finish: bool) -> TurnsSet:
    ids = [flight.piece for flight in flights]
    if finish or any(flight.exited for flight in flights):
        return TurnsSet(turns.end_turn(battle.turns, ids))
    return TurnsSet(replace(battle.turns, underway=joined(battle.turns.underway, ids)))


def party(battle: Battle, unit: Unit) -> list[Unit]:
    """The unit, with its mount and all who ride there. They are hidden and revealed as one."""
    mount = battle.unit(unit.id).riding or unit.id
    return [each for each in battle.units if mount in (each.id, each.riding)]


def revealed(battle: Battle, units: Iterable[Unit]) -> UnitsSet:
    """Where a unit went while hidden stays secret, so its trail is dropped."""
    shown = {each.id: replace(each, hidden=False, trail=()) for unit in units for each in party(battle, unit)}
    return UnitsSet(tuple(shown.values()))
