"""The GM's hand on the units: /gm place, force, hide and reveal. None of them spends a turn."""

from dataclasses import replace
from typing import Annotated

from bot.commands import choosing, roster
from bot.commands.options import Altitude, At, Facing, Units
from bot.referee import moving, wording
from bot.referee.declare import About, Who, command
from bot.referee.messages import Reply
from bot.referee.moving import Move
from bot.referee.table import Table
from bot.referee.text import bold, named, plain
from bot.referee.values import within
from rules import limits
from rules.battle.events import UnitsSet
from rules.battle.units import Unit
from rules.field import Pose
from rules.refusal import Refusal


@command("gm place", "unit:Bat at:T20 altitude:3", Who.GM)
async def place(table: Table, unit: Units, at: At, facing: Facing = None, altitude: Altitude = None) -> Reply:
    """Put a unit anywhere. A group lands on the nearest free cells."""
    units = choosing.named(table.view, unit)
    for index, each in enumerate(units):
        pose = _pose(table, each, units[index:], at, facing, altitude, crowd=len(units) > 1)
        real = table.battle.unit(each.id)
        roster.enter(table, [replace(real, pose=pose, trail=(), riding=None, carried=False, exited=False)])
        table.announce(
            f"{bold(each.name)} is placed {plain(wording.place(table.view, table.view.unit(each.id)))}.", each
        )
    return table.done(facts=wording.facts_of(table.view, units))


def _pose(
    table: Table, unit: Unit, unplaced: list[Unit], at: str, facing: str | None, altitude: str | None, *, crowd: bool
) -> Pose:
    view, system = table.view, table.system
    field = replace(view.field, pieces=tuple(p for p in view.field.pieces if all(p.id != u.id for u in unplaced)))
    if crowd:
        standing = view.standing(unit)
        height = altitude or (str(standing.altitude) if standing.airborne else None)
        free = system.place(field, system.present_stats(unit.piece), at, altitude=height, count=2)[0]
        at = system.standing(field, replace(unit.piece, pose=free, riding=None)).at
    return system.place(field, unit.stats, at, facing=facing, altitude=altitude, moving=unit.piece)[0]


@command("gm force", "unit:Wind Thorn order:r3 f2", Who.GM)
async def force(
    table: Table, unit: Units, order: Annotated[str, About("Steps, with no limit on turning or speed")]
) -> Reply:
    """Move a unit past the turning and speed rules."""
    units = choosing.named(table.view, unit)
    within(order, limits.ORDER_LENGTH, "order")
    for each in units:
        view = table.view
        if each.exited:
            moving.require_in_play(each)
        course = await table.think(view.system.force, view.field, view.unit(each.id).piece, order)
        moving.carry_out(table, [Move(course, table.person, order, reason=f"⚖️ forced by GM {named(table.person)}")])
    table.edited = True
    return table.done(facts=wording.facts_of(table.view, units))


@command("gm hide", "unit:Lurker", Who.GM)
async def hide(table: Table, unit: Units) -> Reply:
    """Make a unit known only to you, its owner and its side."""
    chosen = [each for each in choosing.named(table.view, unit) if not each.hidden]
    if not chosen:
        raise Refusal("illegal", "It is hidden already.")
    units = {rider.id: replace(rider, hidden=True) for each in chosen for rider in moving.party(table, each)}
    table.emit(UnitsSet(tuple(units.values())))
    table.announce_each(list(units.values()), lambda group: f"🌫️ {wording.names(group)} now hidden.")
    return table.done()


@command("gm reveal", "unit:Lurker", Who.GM)
async def reveal(table: Table, unit: Units) -> Reply:
    """Show a hidden unit to everyone."""
    units = [each for each in choosing.named(table.view, unit) if each.hidden]
    if not units:
        raise Refusal("illegal", "It is not hidden.")
    moving.reveal(table, [table.battle.unit(each.id) for each in units])
    table.edited = True
    return table.done(facts=wording.facts_of(table.view, units))
