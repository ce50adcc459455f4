"""When reminders and deadlines fall due. Each player has a clock from the moment their turn is announced."""

from dataclasses import replace
from datetime import datetime, timedelta

from rules.battle import turns
from rules.battle.parts.games import HOSTS_DEADLINE
from rules.battle.state import Battle, Clock

MOST_REMINDERS = 3
MISSES_UNTIL_AWAY = 2


def running(battle: Battle) -> list[Clock]:
    """The clocks of those who still owe a move."""
    if battle.status != "running":
        return []
    awaited = {person.id for person in turns.awaited(battle)}
    return [clock for clock in battle.turns.clocks if clock.person in awaited]


def deadline(battle: Battle, clock: Clock) -> datetime | None:
    """A GM's units wait, and so for much longer does a game."""
    if battle.is_host(clock.person):
        return clock.since + HOSTS_DEADLINE
    if battle.options.deadline is None or battle.runs(clock.person):
        return None
    return clock.since + battle.options.deadline + clock.extension


def deadlines(battle: Battle) -> dict[int, datetime]:
    timed = running(battle) if any(deadline(battle, clock) for clock in battle.turns.clocks) else []
    return {clock.person: at for clock in timed if (at := deadline(battle, clock))}


def reminder(battle: Battle, clock: Clock) -> datetime | None:
    if battle.options.remind is None or clock.reminders >= MOST_REMINDERS or battle.is_host(clock.person):
        return None
    at = (clock.reminded or clock.since) + battle.options.remind
    return max(at, clock.quiet_until or at)


def next_wake(battle: Battle) -> datetime | None:
    """When the battle next needs the referee without anyone asking."""
    if battle.status == "ended":
        return None
    times = [when(battle, clock) for clock in running(battle) for when in (deadline, reminder)]
    return min(filter(None, [*times, *(away.until for away in battle.absences)]), default=None)


def delayed(clock: Clock, by: timedelta) -> Clock:
    """The clock after standing still for a while."""
    return replace(clock, since=clock.since + by, reminded=clock.reminded and clock.reminded + by)
