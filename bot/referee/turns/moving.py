"""Judging orders against a view, and flying them in the real battle."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.referee.sitting import Sitting
from bot.referee.turns import areas, contact, goals, order, provoking, rounds, sightings
from bot.referee.words import speech, wording
from bot.referee.words.no_gm import without_gm
from bot.referee.words.text import bold, named
from rules.answers import Course, Flight
from rules.battle.events import AttendanceSet
from rules.battle.knowledge import Knowledge
from rules.battle.moves import field_after, fly_together, require_allowed, require_no_giveaway, turns_spent
from rules.battle.sight.scouting import Witnesses, journey_of, may_stop_on_sight, stopped_on_sight
from rules.battle.undoing import takeback
from rules.battle.units import Person, Purpose, Unit
from rules.battle.view import View
from rules.field import Field, Piece


@dataclass(frozen=True)
class Move:
    """A course, and how to tell it: who typed what, what the unit says, and a `reason` if it was automatic.

    One that `auto` chose has its `purpose`.
    """

    course: Course
    by: Person | None = None
    typed: str = ""
    say: str = ""
    reason: str = ""
    purpose: Purpose | None = None


async def plan(sitting: Sitting, view: View, field: Field, unit: Unit, order: str, *, finish: bool = True) -> Course:
    """`field` is the view's own; for a member of a group, after the moves of those before it."""
    require_allowed(view, unit, order)
    system = view.system
    searches = system.searches(view.field_ahead, order)  # read once for a whole group
    effort = system.effort_to_plan(field, unit.piece, order) if searches else "light"
    course = await sitting.search(effort, system.plan, field, unit.piece, order, finish=finish)
    return require_no_giveaway(view, unit, course)


async def swerve(sitting: Sitting, field: Field, piece: Piece) -> Course | None:
    system = sitting.system
    return await sitting.search(system.effort_to_look_ahead(field, piece), system.swerve, field, piece)


def _open_field(sitting: Sitting, unit: Unit) -> Field:
    """What everyone knows; or under fog, what the unit's player does, but for hidden units."""
    if sitting.battle.options.fog == "off":
        return sitting.public_view.field_ahead
    view = sitting.view_of_player(unit.owner)
    field = view.field_ahead
    return replace(field, pieces=tuple(piece for piece in field.pieces if not view.unit(piece.id).hidden))


def hold(sitting: Sitting, unit: Unit, after: Sequence[Course] = (), view: View | None = None) -> Course:
    """Its story is public, so without a `view` no hidden unit is in its way. Flying it finds them."""
    field = field_after(view.field_ahead if view else _open_field(sitting, unit), after)
    return sitting.system.hold(field, sitting.battle.unit(unit.id).piece)


async def safe_hold(sitting: Sitting, unit: Unit, reason: str = "", after: Sequence[Course] = ()) -> Move:
    """A hold that no player has asked to end badly. Where it would, the safe order nearest to it, if there is one."""
    course = hold(sitting, unit, after)
    field = field_after(_open_field(sitting, unit), after)
    if not course.safe and (steered := await swerve(sitting, field, course.piece)):
        return Move(steered, reason="; ".join(filter(None, [reason, "steered, since holding was not safe"])))
    return Move(course, reason=reason)


async def holds(sitting: Sitting, units: Sequence[Unit], *, unasked: str = "", view: View | None = None) -> list[Move]:
    """In the order to fly them. One that would be stopped waits for the others, which may clear its way.

    With a reason why they are held `unasked`, each is a `safe_hold`.
    """
    moves: list[Move] = []
    patient = True
    while units:
        stopped = []
        for unit in units:
            await sitting.breathe()
            after = [move.course for move in moves]
            course = hold(sitting, unit, after, view)
            if patient and course.stopped:
                stopped.append(unit)
            elif unasked and not course.safe:
                moves.append(await safe_hold(sitting, unit, unasked, after))
            else:
                moves.append(Move(course, reason=unasked))
        patient, units = len(stopped) < len(units), stopped
    return moves


def fly(sitting: Sitting, moves: Sequence[Move], *, finish: bool = True) -> list[Flight]:
    """Fly one unit's move, or several at the same time, and spend their turns."""
    units = [sitting.battle.unit(move.course.piece.id) for move in moves]
    out_of_turn = order.step_in(sitting, units)
    may_stop = sitting.battle.turn_mode != "simultaneous" and not out_of_turn
    may_stop = may_stop and may_stop_on_sight(sitting.battle, units[0])
    if may_stop and (short := sitting.look_out(partial(stopped_on_sight, sitting.battle, moves[0].course))):
        reason = "; ".join(filter(None, [moves[0].reason, "stopped on sight, with its turn still open"]))
        moves, finish = [replace(moves[0], course=short, reason=reason)], False
        sitting.change(units[0], queued=None)
    sitting.emit(*takeback.bars(sitting.battle, units))
    fresh_round = rounds.free_move(sitting, units)
    if sitting.battle.status == "ended" or sitting.battle.unit(units[0].id).down:  # by the end of that round
        flights = [_unflown(move.course) for move in moves]
    else:
        flights = carry_out(sitting, moves)
        sitting.emit(turns_spent(sitting.battle, flights, finish=finish))
        goals.end_move(sitting, [unit.id for unit in units], finish=finish)
    if turnless := [unit.id for unit in units if unit.asleep or unit.id in out_of_turn]:
        rounds.finish_moves_under_way(sitting, turnless)
    if fresh_round:
        rounds.roll_for_round(sitting)
    return flights


def _unflown(course: Course) -> Flight:
    return Flight(course.piece.id, "", "", course.path[:1], course.piece.pose)


def count_as_present(sitting: Sitting, player: Person) -> None:
    """An order given in time ends a run of missed deadlines."""
    battle = sitting.battle
    if player.id in battle.misses:
        sitting.emit(AttendanceSet(battle.absences, {id: n for id, n in battle.misses.items() if id != player.id}))


def carry_out(sitting: Sitting, moves: Sequence[Move]) -> list[Flight]:
    """Roll the dice, move the units and tell the story. Turns are not touched."""
    flown = fly_together(sitting.battle, [move.course for move in moves], sitting.dice, [move.typed for move in moves])
    made = zip(moves, flown.flights, strict=True) if sitting.battle.options.fog != "off" else ()
    before = areas.as_they_stand(sitting)
    witnesses = sitting.emit(
        *flown.events, journeys=[journey_of(sitting.battle, m.course, flight) for m, flight in made]
    )
    for move, flight in zip(moves, flown.flights, strict=True):
        sitting.post.moved.append(flight.piece)
        _tell(sitting, move, flight, witnesses.get(flight.piece, Witnesses()))
    unseen = [flight for flight in flown.flights if sitting.battle.unit(flight.piece).hidden]
    sightings.reveal(sitting, flown.met)
    contact.tell_ambushes(sitting, [flight for flight in unseen if not sitting.battle.unit(flight.piece).hidden])
    sightings.tell_who_is_seen(sitting)
    areas.tell_crossings(sitting, before, flown.flights, {id: seen.whole for id, seen in witnesses.items()})
    return list(flown.flights)


def _tell(sitting: Sitting, move: Move, flight: Flight, seen: Witnesses) -> None:
    unit = sitting.battle.unit(flight.piece)
    secret = None if unit.hidden else seen.whole
    if move.purpose and flight.path == move.course.path and not (flight.rolls or flight.exited):
        flight = replace(flight, words=_in_public(sitting, move.purpose))
        if sitting.battle.game and flight.order != "stay":  # a newcomer has no use for the workings
            flight = replace(flight, order="", notes=())
    riders = _hearers_view(sitting, unit).riders(unit) if flight.exited else ()
    first, *rest = wording.flown(unit, flight, place_now(sitting, unit), riders)
    if move.reason:
        first += f" ({move.reason})"
    elif move.by and move.by.id != unit.owner.id:
        first += f" (moved by {named(move.by)})"
    for text in (first, *rest):
        sitting.tell(without_gm(text) if sitting.battle.game else text, unit, secret=secret)
    if secret:
        sightings.tell_the_rest(sitting, unit, seen)
    provoking.tell(sitting, flight)
    if move.say and not unit.hidden and not sitting.is_public(unit):  # it can be heard where it cannot be seen
        sitting.tell(f"> **Something unseen**: {speech.shown(move.say)}", speaker=move.by)
    elif move.say:
        sitting.tell(f"> {bold(unit.name)}: {speech.shown(move.say)}", unit, speaker=move.by)


def place_now(sitting: Sitting, unit: Unit) -> str:
    """A group would need a view for each of its moves, so one is made only where the words rest on who knows what.

    That is so of a mount, and of a place in a zone under fog, whose name tells of the zone beyond.
    """
    battle, system = sitting.battle, sitting.system
    if unit.riding or unit.exited or not (battle.options.fog == "off" or system.orders_name_cells):
        return wording.place(_hearers_view(sitting, unit), unit)
    return wording.position(system, system.standing(battle.field_of([unit]), unit.piece))


def _hearers_view(sitting: Sitting, unit: Unit) -> View:
    return sitting.public_view if sitting.is_public(unit) else sitting.view_of_player(unit.owner)


def _in_public(sitting: Sitting, purpose: Purpose) -> str:
    """One that names what the channel does not know becomes what `auto` says when it has no reason to give."""
    battle, known = sitting.battle, Knowledge(sitting.battle)
    places = {each.name for each in battle.markers} - {each.name for each in known.markers}
    if battle.board.zones:
        places |= {each.name for each in battle.board.zones} - {each.name for each in known.board.zones}
    units = (each for each in battle.units if each.id in purpose.named)
    secret = any(name in purpose.words for name in places) or not all(map(sitting.is_public, units))
    return "keeps watch" if secret else purpose.words
