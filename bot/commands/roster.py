"""Bringing units into a battle: their ids, names, sides and places in the turn."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from bot.referee.declaring.declare import digest
from bot.referee.table import Table
from bot.referee.words import wording
from bot.referee.words.text import bold, named, plain
from rules import limits
from rules.battle import sides, turns
from rules.battle.events import TurnsSet, UnitsSet
from rules.battle.knowledge import Secret, Viewer
from rules.battle.units import Person, Unit
from rules.names import fold, listed, new_name
from rules.refusal import Refusal


def new_id(table: Table, name: str) -> str:
    """Not a count, which would tell how many hidden units came before."""
    taken = {unit.id for unit in table.battle.units}
    ids = (digest(f"{name}|{table.now:%F %T.%f}|{attempt}", 8) for attempt in count())
    return next(id for id in ids if id not in taken)


def names_for(
    table: Table, name: str, how_many: int, replacing: Sequence[Unit] = (), *, hidden: bool = False
) -> list[str]:
    """The name itself for one unit. Several are numbered on from any that share it.

    Units in sight are numbered as if there were no hidden ones, since a gap would show those.
    """
    name, own = new_name(name), {unit.id for unit in replacing}
    others = [unit for unit in table.view.units if hidden or how_many == 1 or not unit.hidden]
    taken = {fold(unit.name): unit.name for unit in others if unit.id not in own}
    if how_many == 1:
        if fold(name) in taken:
            raise Refusal("illegal", f"There is already a unit called {taken[fold(name)]}. Give this one another name.")
        return [name]
    numbers = (found[1] for each in taken if (found := re.fullmatch(rf"{re.escape(fold(name))} (\d+)", each)))
    first = max(map(int, numbers), default=0) + 1
    return [new_name(f"{name} {number}") for number in range(first, first + how_many)]


def read_side(table: Table, text: str) -> str:
    """A side keeps the spelling that it was first given. Sides are in lower case, so that no spelling is a secret."""
    side = new_name(text, "side").lower()
    return next((each for each in table.view.sides if fold(each) == fold(side)), side)


def has_room(table: Table, more: int) -> bool:
    """Counting hidden units, so a player must never be refused by it."""
    return len(table.battle.units) + more <= limits.UNITS


def require_room(table: Table, more: int) -> None:
    if (total := len(table.view.units) + more) > limits.UNITS:
        raise Refusal("limit", f"A battle may have {limits.UNITS} units, and that would make {total:,}.")


def may_join(table: Table, side: str) -> bool:
    return table.is_gm or sides.is_open(table.battle, table.view.units, table.person, side)


def joining(table: Table, unit: Unit, *, offered: bool = False) -> Unit:
    """A unit that the caller puts on its side, or claims."""
    return sides.vouched_for(unit) if table.is_gm else sides.joined_unasked(table.battle, unit, offered=offered)


def handed(unit: Unit, owner: Person) -> Unit:
    """Secret orders do not pass to the new owner."""
    return replace(unit, owner=owner, claimable=False, queued=None, sealed=None, cancelled="")


def enter(table: Table, units: Sequence[Unit]) -> None:
    """Add or replace units. One that comes into play in mid-round takes its place in the order."""
    playing = {unit.id for unit in table.battle.units if unit.takes_turns}
    _step_aside(table, units)
    table.emit(UnitsSet(tuple(units)))
    battle = table.battle
    ranked = (
        battle.unit(unit.id) for unit in units if battle.turn_mode == "sides" or unit.id in battle.turns.initiative
    )
    if new := [unit for unit in ranked if unit.takes_turns and unit.id not in playing]:
        table.emit(TurnsSet(turns.arrive(battle, new)))


def set_down(table: Table, before: Sequence[Unit]) -> None:
    """Riders whose mount has gone, and that cannot fly, are put on the ground below. Any damage is the GM's call."""
    for old in before:
        view = table.view
        if not old.riding or not view.knows(old.id) or (unit := view.unit(old.id)).riding or unit.exited:
            continue
        with suppress(Refusal):
            if (pose := view.system.settle(view.field, unit.piece)) != unit.pose:
                unit = table.change(unit, pose=pose)
        drop = old.pose.altitude - unit.pose.altitude
        fall = f" ⚠️ For the GM: it has dropped from {wording.height(view, old.pose.altitude)}." if drop > 0 else ""
        table.tell(f"{bold(unit.name)} has lost its mount, and is {plain(wording.place(view, unit))}.{fall}", unit)


def tell_of_crowding(table: Table, before: Sequence[Unit]) -> None:
    """Say so if one that was down has come round where another stands. Only a GM hears of one that is unseen."""
    were_down = {unit.id for unit in before if unit.down}
    for unit in (each for each in table.battle.units if each.active and each.id in were_down):
        for other in table.view_for(Viewer(is_gm=True)).sharing_space(unit):
            text = f"⚠️ {bold(unit.name)} is in the same space as {bold(other.name)}. One of them must move out of it."
            if other.id not in were_down or other.id < unit.id:
                table.tell(text, unit, other, secret=Secret() if table.secret_of([unit, other]) else None)


def unpinged(table: Table, units: Sequence[Unit]) -> str:
    """What a GM should know on hiding a player's unit."""
    owners = {unit.owner.id: unit.owner for unit in units if unit.hidden and not table.battle.is_gm(unit.owner.id)}
    owners.pop(table.person.id, None)
    if not owners or table.view.turn_mode == "free":
        return ""
    return (
        f"The table neither pings nor waits for a hidden unit. Tell {listed(map(named, owners.values()), most=5)} "
        "to watch /my turns, or to turn on direct messages in /my settings."
    )


def _step_aside(table: Table, units: Sequence[Unit]) -> None:
    """Refusing a name would give away the hidden unit that has it, so that unit is renamed instead."""
    wanted, ids = {fold(unit.name) for unit in units}, {unit.id for unit in units}
    for other in table.battle.units:
        if fold(other.name) in wanted and other.id not in ids:
            taken = {*wanted, *(fold(unit.name) for unit in table.battle.units)}
            name = next(each for each in _variants(other.name) if fold(each) not in taken)
            text = f"The hidden {bold(other.name)} is now called {bold(name)}, since its name was taken."
            table.tell(text, table.change(other, name=name))


def _variants(name: str) -> Iterator[str]:
    stem = re.sub(r" \d+$", "", name)[: limits.NAME_LENGTH - 5].strip()
    return (f"{stem} {number}" for number in count(2))
