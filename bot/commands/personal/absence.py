"""Being away: /my away, /my back and /gm away."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated

from bot.reading import times
from bot.referee import saving
from bot.referee.clock import timers
from bot.referee.declaring.declare import About, Needs, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import flow
from bot.referee.words import wording
from bot.referee.words.text import bold, named
from rules.battle.events import StatusSet
from rules.battle.knowledge import Knowledge
from rules.battle.parts.games import HOSTS_DEADLINE
from rules.battle.state import Absence, Battle
from rules.battle.units import Person
from rules.refusal import Refusal
from storage.errors import Conflict

Until = Annotated[str | None, About("A date or a length of time, like Friday, 14 March or 10 days")]
StandIn = Annotated[Person | None, About("Who plays the units meanwhile. Without one, they hold")]
OnAuto = Annotated[bool, About("Leave the units to auto, in place of holding")]

_TRIES = 5


async def _read(table: Table, person: Person, until: str | None, stand_in: Person | None, *, auto: bool) -> Absence:
    if stand_in and auto:
        raise Refusal("ambiguous", "Give stand_in or auto, not both.")
    if stand_in and stand_in.id == person.id:
        raise Refusal("illegal", "Nobody can stand in for themselves.")
    zone = (await table.preferences([table.person.id]))[table.person.id].timezone
    return Absence(person, times.read_moment(until, table.now, zone) if until else None, stand_in, auto=auto)


def _takes_part(table: Table, person: Person) -> bool:
    return table.has_battle and table.battle.status != "ended" and person.id in table.battle.people()


@command("my away", "until:10 days stand_in:@Bob", needs=Needs.NOTHING)
async def away(
    table: Table,
    until: Until = None,
    stand_in: StandIn = None,
    everywhere: Annotated[bool, About("In all your battles in this server, not only this one")] = False,
    auto: OnAuto = False,
) -> Reply:
    """Let the game go on without you: your units hold, or a stand-in or auto plays them."""
    absence = await _read(table, table.person, until, stand_in, auto=auto)
    battles = await _in_each(table, absence, everywhere=everywhere or not _takes_part(table, table.person))
    if not battles and _takes_part(table, table.person):
        waits = f"A /play battle waits {HOSTS_DEADLINE.days} days for your move. To leave it to me, add auto:True."
        raise Refusal("illegal", waits)
    if not battles:
        raise Refusal("not_found", "No battle in this server needs to know: you are in none, or only in /play.")
    here = table.battle.absence(table.person.id) if _takes_part(table, table.person) else None
    return Reply(f"{wording.absence(here or absence)}\nThat is for {', '.join(map(bold, battles))}.")


@command("my back", "", needs=Needs.NOTHING)
async def back(table: Table) -> Reply:
    """Take your turns again, in every battle of this server."""
    battles = await _in_each(table, None, everywhere=True)
    if _takes_part(table, table.person) and _rouse(table):
        battles.insert(0, table.view.name)
    if not battles:
        raise Refusal("not_found", "You are not marked away in any battle in this server.")
    return Reply(f"Welcome back to {', '.join(map(bold, battles))}. /catchup tells what you missed.")


async def _in_each(table: Table, absence: Absence | None, *, everywhere: bool) -> list[str]:
    """Mark the caller away or back, and name the battles. This channel's is saved with the command, the others now."""
    names = [_mark(table, absence)]
    others = await table.store.battles.of_person(table.person.id, table.server) if everywhere else []
    names += [await _elsewhere(table, stored.id, absence) for stored in others if stored.channel != table.channel]
    return list(filter(None, names))


def _mark(table: Table, absence: Absence | None) -> str | None:
    if not _takes_part(table, table.person) or not (absence or table.battle.absence(table.person.id)):
        return None
    if absence and table.battle.game and not (absence.auto or absence.stand_in):
        if _plays_alone(table.battle, table.person):
            return None
        absence = replace(absence, auto=True)  # in a game, no unit merely holds
    table.post.with_map = False
    timers.set_absence(table, table.person, absence and replace(absence, vouched=table.is_gm))
    if absence is None:
        _rouse(table)
    return table.view.name


def _plays_alone(battle: Battle, person: Person) -> bool:
    """Then nobody is kept waiting, and `auto` would only play their game out for them."""
    return all(player is None or player.id == person.id for player in map(battle.player, battle.units))


def _rouse(table: Table) -> bool:
    """A battle that paused for want of players need not wait for the GM once one is here. Says whether it was such."""
    if not (flow.has_paused_itself(table.battle) and Knowledge(table.battle).knows_player(table.person)):
        return False
    table.emit(StatusSet("running", table.now))
    table.tell(f"▶️ The battle goes on, since {named(table.person)} is here.")
    return True


async def _elsewhere(table: Table, battle: int, absence: Absence | None) -> str | None:
    for _ in range(_TRIES):
        if stored := await table.store.battles.get(battle):
            there = Table(table.services, replace(table.caller, channel=stored.channel, interaction=None), stored)
            name = _mark(there, absence)
            with suppress(Conflict):
                await saving.conclude(there, "my away" if absence else "my back")
                return name
    return None


@command("gm away", "player:@Bob until:Monday", Who.GM)
async def gm_away(
    table: Table,
    player: Annotated[Person, About("Who is away")],
    until: Until = None,
    stand_in: StandIn = None,
    back: Annotated[bool, About("They have returned")] = False,
    auto: OnAuto = False,
) -> Reply:
    """Mark a player away, so that the table does not wait for them, or back."""
    if not _takes_part(table, player):
        raise Refusal("not_found", f"{player.name} has no unit in this battle.")
    if back and not table.battle.absence(player.id):
        raise Refusal("illegal", f"{player.name} is not marked away.")
    table.post.with_map, table.edited = False, True
    absence = None if back else await _read(table, player, until, stand_in, auto=auto)
    timers.set_absence(table, player, absence, f"⚖️ GM {named(table.person)}: ")
    return table.done()
