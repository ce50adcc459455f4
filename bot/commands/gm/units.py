"""The GM's hand on the units: /gm place, force, hide and reveal. None of them spends a turn."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from typing import Annotated

from bot.commands import choosing, roster
from bot.commands.options import Altitude, At, Facing, Units
from bot.referee.declaring.declare import About, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import areas, moving, sightings
from bot.referee.turns.moving import Move
from bot.referee.words import wording
from bot.referee.words.text import bold, named, plain
from rules import limits
from rules.battle.events import UnitsSet
from rules.battle.moves import party, require_in_play
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import within
from rules.refusal import Refusal


@command("gm place", "unit:Bat at:T20 altitude:3", Who.GM)
async def place(table: Table, unit: Units, at: At, facing: Facing = None, altitude: Altitude = None) -> Reply:
    """Put a unit anywhere. A group lands on the nearest free cells."""
    units = _without_riders(choosing.named(table.view, unit))
    ids, system = {each.id for each in units}, table.system
    field = replace(table.view.field, pieces=tuple(piece for piece in table.view.field.pieces if piece.id not in ids))
    placed = []
    for (stats, height), alike in groupby(units, lambda each: _kind(table.view, each, altitude)):
        group = list(alike)
        spots = [at] if len(units) == 1 else system.free_places(field, stats, at, height, len(group))
        for each, spot in zip(group, spots, strict=True):
            (pose,) = system.place(field, each.stats, spot, facing=facing, altitude=altitude, moving=each.piece)
            placed.append(
                replace(table.battle.unit(each.id), pose=pose, trail=(), riding=None, carried=False, exited=False)
            )
            await table.breathe()
        field = replace(field, pieces=(*field.pieces, *(each.piece for each in placed[-len(group) :] if each.active)))
    before = areas.as_they_stand(table)
    roster.enter(table, placed)
    view = table.view
    for each in placed:
        table.announce(f"{bold(each.name)} is placed {plain(wording.place(view, each))}.", each)
    areas.tell_crossings(table, before)
    return table.done(facts=wording.facts_of(view, units))


def _without_riders(units: list[Unit]) -> list[Unit]:
    """A rider whose mount is in the group stays aboard, and goes with it."""
    ids = {unit.id for unit in units}
    return [unit for unit in units if unit.riding not in ids]


def _kind(view: View, unit: Unit, altitude: str | None) -> tuple[Mapping[str, str], str | None]:
    """Units of one kind, at one height, are found places in one search."""
    standing = view.standing(unit)
    return view.system.present_stats(unit.piece), altitude or (str(standing.altitude) if standing.airborne else None)


@command("gm force", "unit:Wind Thorn order:r3 f2", Who.GM)
async def force(
    table: Table, unit: Units, order: Annotated[str, About("Steps, with no limit on turning or speed")]
) -> Reply:
    """Move a unit past the turning and speed rules."""
    units = _without_riders(choosing.named(table.view, unit))
    within(order, limits.ORDER_LENGTH, "order")
    with table.telling_in_order(table.battle.units):
        refused = await _force_each(table, units, order)
        while refused and len(again := await _force_each(table, [each for each, _ in refused], order)) < len(refused):
            refused = again  # one that an ally was blocking follows it
    if len(refused) == len(units):
        raise refused[0][1]
    table.edited = True
    return table.done(wording.left_out(refused), facts=wording.facts_of(table.view, units))


async def _force_each(table: Table, units: list[Unit], order: str) -> list[tuple[Unit, Refusal]]:
    refused = []
    for unit in units:
        view = table.view
        try:
            if unit.exited:
                require_in_play(unit)
            course = await table.think(view.system.force, view.field, view.unit(unit.id).piece, order)
        except Refusal as refusal:
            refused.append((unit, refusal))
            continue
        moving.carry_out(table, [Move(course, table.person, order, reason=f"⚖️ forced by GM {named(table.person)}")])
        if unit.sealed:  # an override spends no turn, so the order stands
            table.change(unit, sealed=unit.sealed)
    return refused


@command("gm hide", "unit:Lurker", Who.GM)
async def hide(table: Table, unit: Units) -> Reply:
    """Make a unit known only to you, its owner and its side."""
    chosen = [each for each in choosing.named(table.view, unit) if not each.hidden]
    if not chosen:
        raise Refusal("illegal", "It is hidden already.")
    units = {rider.id: replace(rider, hidden=True) for each in chosen for rider in party(table.battle, each)}
    table.emit(UnitsSet(tuple(units.values())))
    table.announce_each(list(units.values()), lambda group: f"🌫️ {wording.are(group)} now hidden.")
    return table.done(roster.unpinged(table, list(units.values())))


@command("gm reveal", "unit:Lurker", Who.GM)
async def reveal(table: Table, unit: Units) -> Reply:
    """Show a hidden unit to everyone."""
    units = [each for each in choosing.named(table.view, unit) if each.hidden]
    if not units:
        raise Refusal("illegal", "It is not hidden.")
    sightings.reveal(table, [table.battle.unit(each.id) for each in units])
    table.edited = True
    return table.done(facts=wording.facts_of(table.view, units))
