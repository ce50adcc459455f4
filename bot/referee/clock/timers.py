"""What the clock does: deadlines, reminders, and returns from absence. What is overdue happens once."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from greenback import with_portal_run

from bot.referee import saving
from bot.referee.documents import Preferences
from bot.referee.sitting import Services, Sitting
from bot.referee.turns import flow, games
from bot.referee.words import errors, wording
from bot.referee.words.text import mention, named
from rules.battle import clocks, turns
from rules.battle.events import AttendanceSet
from rules.battle.knowledge import Knowledge, Secret
from rules.battle.state import Absence, Clock
from rules.battle.units import Person, Sealed
from rules.names import listed
from storage.errors import Conflict
from storage.records import Shards, StoredBattle

_LOOK_AGAIN = timedelta(minutes=10)


async def tick(services: Services, shards: Shards) -> None:
    """Battles wake side by side, since a deadline can set off queued routes that take seconds."""
    while due := await services.store.battles.claim_due(services.clock(), shards):
        await asyncio.gather(*(_try_to_wake(services, stored) for stored in due))


async def _try_to_wake(services: Services, stored: StoredBattle) -> None:
    """A battle that fails keeps its lease, so it is tried again later and holds up no other."""
    try:
        await with_portal_run(_wake, services, stored)  # for `Sitting.look_out`
    except Conflict:
        return  # whoever won has set the timer afresh
    except Exception as error:
        errors.report(error)


async def _wake(services: Services, stored: StoredBattle) -> None:
    sitting = Sitting(services, stored.channel, stored.server, stored)
    if await services.store.outbox.undelivered(stored.id):  # nobody is hurried over a turn that they have not seen
        await services.store.battles.set_wake(stored, sitting.now + _LOOK_AGAIN)
        return
    _welcome_back(sitting)
    await _pass_deadlines(sitting)
    await flow.advance(sitting)
    await _remind(sitting)
    if sitting.events:
        await saving.save(sitting, "clock")
    else:
        await services.store.battles.set_wake(stored, clocks.next_wake(sitting.battle))


def _welcome_back(sitting: Sitting) -> None:
    for away in sitting.battle.absences:
        if away.until and away.until <= sitting.now:
            set_absence(sitting, away.person, None)


def set_absence(sitting: Sitting, person: Person, absence: Absence | None, preface: str = "") -> None:
    """Mark someone away, or back. It is told in public only if the table knows that they play."""
    battle = sitting.battle
    others = [each for each in battle.absences if each.person.id != person.id]
    misses = {id: count for id, count in battle.misses.items() if id != person.id}
    sitting.emit(AttendanceSet(tuple(filter(None, [*others, absence])), misses))
    sitting.change_turns(clocks=tuple(clock for clock in battle.turns.clocks if clock.person != person.id))
    for unit in battle.units:  # a hold that was sealed for want of a player is theirs to give again
        if unit.sealed == Sealed(None) and not battle.player(unit) and sitting.battle.player(unit):
            sitting.change(unit, sealed=None)
    known = Knowledge(battle).knows_player(person)
    sitting.tell(
        preface + (wording.absence(absence) if absence else f"{named(person)} is back."),
        secret=None if known else Secret(people=(person.id,)),
    )


async def _pass_deadlines(sitting: Sitting) -> None:
    battle = sitting.battle
    overdue = {person for person, at in clocks.deadlines(battle).items() if at <= sitting.now}
    for player in (person for person in turns.awaited(battle) if person.id in overdue):
        if battle.game:
            games.let_go(sitting, player, f"{named(player)} has not moved in time")
            continue
        sitting.tell(f"⏰ The deadline has passed for {named(player)}.")
        theirs = [unit for unit in turns.waiting(battle) if (mover := battle.player(unit)) and mover.id == player.id]
        await flow.hold(sitting, theirs, "no order in time")
        misses = sitting.battle.misses.get(player.id, 0) + 1
        if misses < clocks.MISSES_UNTIL_AWAY:
            sitting.emit(AttendanceSet(sitting.battle.absences, {**sitting.battle.misses, player.id: misses}))
        else:
            sitting.tell(f"That is {misses} in a row, so later rounds will not wait.")
            set_absence(sitting, player, Absence(player))


async def _remind(sitting: Sitting) -> None:
    battle, now = sitting.battle, sitting.now
    due = [clock for clock in clocks.running(battle) if (at := clocks.reminder(battle, clock)) and at <= now]
    wishes = await sitting.preferences(clock.person for clock in due)
    players = {person.id: person for person in turns.awaited(battle)}
    changed: dict[int, Clock] = {}
    for clock in due:
        if wakes := end_of_quiet(wishes[clock.person], now):
            changed[clock.person] = replace(clock, quiet_until=wakes)
            continue
        changed[clock.person] = replace(clock, reminders=clock.reminders + 1, reminded=now, quiet_until=None)
        _send_reminder(sitting, players[clock.person], last=clock.reminders + 1 == clocks.MOST_REMINDERS)
    sitting.change_turns(clocks=tuple(changed.get(clock.person, clock) for clock in battle.turns.clocks))


def _send_reminder(sitting: Sitting, player: Person, *, last: bool) -> None:
    sitting.call_out(f"🔔 {mention(player)}, the table is waiting for your move.", [player])
    if last and (gms := [gm for gm in sitting.battle.gms if gm.id != player.id]):
        text = (
            f"{listed(map(mention, gms))}: that was the last reminder. /hold, /gm skip or /gm away will move things on."
        )
        sitting.call_out(text, gms)


def end_of_quiet(wish: Preferences, now: datetime) -> datetime | None:
    """When the quiet hours that someone is in will end."""
    if wish.quiet_hours is None:
        return None
    (start, end), local = wish.quiet_hours, now.astimezone(ZoneInfo(wish.timezone))
    clock = local.time()
    if not (start <= clock < end if start < end else clock >= start or clock < end):
        return None
    day = local.date() + timedelta(days=clock >= end)
    ends = datetime.combine(day, end.replace(fold=local.fold), local.tzinfo).astimezone(now.tzinfo)
    return ends if ends > now else None
