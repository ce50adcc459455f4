"""Keeping the battle moving: after any change, play whatever needs no human, then announce who is needed."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from bot.referee.documents import Letter
from bot.referee.sitting import Sitting
from bot.referee.turns import areas, auto, conditions, exploring, games, goals, moving, order, queues, rounds, sightings
from bot.referee.turns.buttons import claim_button
from bot.referee.turns.moving import Move
from bot.referee.words import wording
from bot.referee.words.text import bold, mention, named, plain
from rules.answers import Course
from rules.battle import turns
from rules.battle.events import StatusSet, TurnsSet
from rules.battle.moves import require_complete
from rules.battle.state import Battle, Clock
from rules.battle.undoing import takeback
from rules.battle.units import Sealed, Unit
from rules.battle.view import side_view
from rules.refusal import Refusal

_STILL_RINGING = timedelta(minutes=5)


def human_acted(sitting: Sitting) -> None:
    """Only for what the table could know of: when a battle pauses itself must not depend on a hidden unit."""
    if sitting.battle.turns.turn and not has_paused_itself(sitting.battle):
        sitting.change_turns(human_acted=True)


async def advance(sitting: Sitting) -> None:
    """It always ends: a whole round with no human action pauses the battle, and a game has a last round."""
    if sitting.battle.status != "running":
        return
    sitting.post.following = True
    sitting.post.buttons += [] if sitting.battle.game else claim_button(sitting)
    sightings.tell_who_is_seen(sitting)
    while sitting.battle.status == "running" and await _has_turns(sitting):
        if not (goals.call_a_forfeit(sitting) or conditions.skip_the_surprised(sitting) or await _step(sitting)):
            break
        await sitting.breathe()
    conditions.tell_ended(sitting)
    areas.tell_ended(sitting)
    if sitting.battle.status == "running" and sitting.battle.turn_mode != "free":
        _announce(sitting)
        await _whisper(sitting, sitting.turns_at_start.due)
        await games.guide(sitting)


async def _has_turns(sitting: Sitting) -> bool:
    """Start or end a fight if it is time to, and give those who have come into play their places."""
    await exploring.carry_on(sitting)
    if sitting.battle.turn_mode == "free":
        goals.end_free_round(sitting)
        conditions.keep_up(sitting)
        return False
    if rolled := rounds.roll_initiative(sitting):
        sitting.emit(TurnsSet(turns.arrive(sitting.battle, rolled)))
    if late := turns.latecomers(sitting.battle):
        sitting.emit(TurnsSet(turns.call(sitting.battle.turns, late)))
    conditions.keep_up(sitting)
    return True


async def _step(sitting: Sitting) -> bool:
    """Do one thing that needs no human. False when there is none."""
    battle = sitting.battle
    if all(unit.hidden for unit in battle.units if unit.takes_turns):
        return False
    if await _move_unasked(sitting):
        return True
    if any(not unit.hidden for unit in turns.waiting(battle)):
        return False
    if any(unit.sealed and not unit.hidden for unit in turns.due(battle)):
        await resolve(sitting)
    elif unseen := [unit for unit in turns.due(battle) if unit.sealed]:  # everyone in sight was skipped
        moving.fly(sitting, [await unsealed(sitting, unit) for unit in unseen])
    elif lairs := turns.lairs_up(battle):
        order.tell_of_lairs(sitting, lairs)
    elif units := turns.next_up(battle):
        await begin_turn(sitting, units)
    elif battle.turns.turn and goals.end_round(sitting):
        pass  # it may have ended the battle, or caught the last unit
    elif battle.turns.human_acted or not battle.turns.turn or battle.game:
        rounds.begin(sitting)
    else:
        _pause(sitting)
    return True


async def _move_unasked(sitting: Sitting) -> bool:
    """Give orders to some units that wait for no player: they have one queued, or nobody plays them."""
    battle = sitting.battle
    if rider := next((unit for unit in turns.passengers(battle) if unit.queued and not unit.sealed), None):
        await queues.run(sitting, rider)
        return True
    waiting = turns.waiting(battle)
    for unit in waiting:
        if unit.queued:
            await queues.run(sitting, unit)
            return True
        if battle.player(unit) is None and not battle.on_auto(unit):
            theirs = [each for each in waiting if each.owner.id == unit.owner.id and not each.queued]
            await hold(sitting, [each for each in theirs if each.hidden == unit.hidden], f"{named(unit.owner)} is away")
            return True
    if left := auto.to_move(battle):
        await auto.stand_in(sitting, left)
    return bool(left)


async def begin_turn(sitting: Sitting, units: list[Unit]) -> None:
    for unit in units:
        if unit.hidden and unit.id in sitting.battle.turns.due:
            moving.fly(sitting, [await moving.safe_hold(sitting, unit, "its last turn went unused")])
    sitting.emit(TurnsSet(turns.begin_turn(sitting.battle, [sitting.battle.unit(unit.id) for unit in units])))
    order.rest_riders(sitting)
    areas.tell_turn_starts(sitting, units)
    sitting.post.with_map = True


async def hold(sitting: Sitting, units: Sequence[Unit], reason: str) -> None:
    """Hold units that nobody has ordered."""
    if sitting.battle.turn_mode == "simultaneous":
        for unit in units:
            sitting.change(unit, sealed=Sealed(None))
            sitting.tell(f"{bold(unit.name)} will hold ({reason}).", unit)
    else:
        for move in await moving.holds(sitting, units, unasked=reason):
            moving.fly(sitting, [move])
            await sitting.breathe()


async def resolve(sitting: Sitting) -> None:
    """Fly the sealed orders together. A unit without one holds."""
    due = turns.due(sitting.battle)
    moves: dict[str, Move] = {}
    for unit in sorted(due, key=lambda unit: unit.sealed is None or unit.sealed.order is None):
        moves[unit.id] = await unsealed(sitting, unit, [move.course for move in moves.values()])
    sitting.emit(takeback.bar_all(sitting.battle, "the orders have been flown"))
    sitting.tell(f"**Round {sitting.battle.turns.round}: the orders are flown.**")
    moving.fly(sitting, [moves[unit.id] for unit in due])
    sitting.post.with_map = True


async def unsealed(sitting: Sitting, unit: Unit, after: Sequence[Course] = ()) -> Move:
    """What the unit would do if the orders were flown now. A hold keeps clear of where allies end `after` theirs."""
    sealed = unit.sealed or Sealed(None)
    await sitting.breathe()
    if sealed.order is None:
        held = Move(moving.hold(sitting, unit)) if sealed.risky else await moving.safe_hold(sitting, unit, after=after)
        return replace(held, by=sealed.by, say=sealed.say)
    view = sitting.view_of_player(unit.owner)
    if sealed.purpose:
        view = side_view(sitting.battle, unit.side, sitting.view_of_player(sealed.by).viewer if sealed.by else None)
    try:
        course = require_complete(await moving.plan(sitting, view, view.field_ahead, unit, sealed.order))
    except Refusal:
        bound = sitting.system.hindrance(view.field, unit.piece)
        cause = bound.held or bound.helpless or bound.slowed or bound.prone
        why = "its order is no longer legal" + f": {plain(cause)}" * bool(cause)
        return await moving.safe_hold(sitting, unit, why, after)
    if course.risks and not sealed.risky:
        return await moving.safe_hold(sitting, unit, "its order has become risky", after)
    return Move(course, sealed.by, sealed.typed, sealed.say, purpose=sealed.purpose)


def _pause(sitting: Sitting) -> None:
    gms = sitting.battle.gms
    sitting.emit(StatusSet("paused", sitting.now))
    sitting.tell("⏸️ A whole round has passed with nobody acting, so the battle has paused itself.")
    ways = "Use /battle resume when the table is ready. A player may use /my back."
    sitting.call_out(f"{' '.join(map(mention, gms))} {ways}".strip(), gms)


def has_paused_itself(battle: Battle) -> bool:
    """It does so after a round with no human act, whereas a GM's pause is such an act, in someone's turn."""
    if battle.status != "paused" or battle.turn_mode == "free" or battle.turns.human_acted or not battle.turns.turn:
        return False
    seen = any(unit.takes_turns and not unit.hidden for unit in battle.units)
    return seen and {unit.id for unit in battle.units if unit.hidden}.issuperset(battle.turns.due)


def _announce(sitting: Sitting) -> None:
    """Start the clock of each player who is newly waited for, and ping them once.

    A clock is dropped once its player owes nothing, so an undo or a new unit never finds their time already gone.
    A turn that comes back is pinged afresh, since its player may have looked while it was gone; but not within minutes.
    """
    state, now = sitting.battle.turns, sitting.now
    awaited = turns.awaited(sitting.battle)
    timed = {clock.person: clock for clock in state.clocks}
    ringing = state.pinged if state.pinged_at and now - state.pinged_at < _STILL_RINGING else ()
    fresh = [
        person
        for person in {each.id: each for each in (*awaited, *order.riders_to_tell(sitting))}.values()
        if person.id not in timed
        and (*state.moment, person.id) not in ringing
        and not (sitting.post.present and sitting.post.present.id == person.id)
    ]
    sitting.change_turns(clocks=tuple(timed.get(person.id, Clock(person.id, now)) for person in awaited))
    if fresh:
        sitting.change_turns(pinged=(*ringing, *((*state.moment, person.id) for person in fresh)), pinged_at=now)
    sitting.post.announced += fresh
    sitting.ping(fresh)


async def _whisper(sitting: Sitting, were_due: Sequence[str]) -> None:
    """A ping would give a hidden unit away, so its turn is told only by DM, to players who asked for DMs."""
    battle = sitting.battle
    newly: dict[int, list[Unit]] = {}
    for unit in turns.waiting(battle):
        if unit.hidden and unit.id not in were_due and (player := battle.player(unit)):
            newly.setdefault(player.id, []).append(unit)
    for person, wish in (await sitting.preferences(newly)).items():
        if wish.dms:
            text = f"{wording.names(newly[person])} may move now in <#{sitting.channel}>, unseen."
            sitting.post.letters.append((person, Letter(text)))
