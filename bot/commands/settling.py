"""What a change to the board does to the units and markers on it."""

from dataclasses import replace
from functools import partial

from bot.referee.table import Table
from bot.referee.words import wording
from rules.battle.events import MarkersSet, UnitsSet
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.bodies import Bulk, bulk_of, overlap
from rules.field import Marker
from rules.ground.passages import Ground, Position
from rules.refusal import Code, Refusal


def resettle(table: Table) -> None:
    """After the board has changed, stand each unit and marker on its new ground. Refuses if one has nowhere to be."""
    view, changed = table.view, []
    for unit in table.battle.units:
        if not unit.exited and not unit.riding:
            try:
                pose = view.system.settle(view.field, unit.piece)
            except Refusal as refusal:
                raise _in_the_way(unit, refusal.message, refusal.code) from None
            changed += [replace(unit, pose=pose)] if pose != unit.pose else []
    if changed:
        table.emit(UnitsSet(tuple(changed)))
        _require_apart(view, table.view, changed)
    if (markers := tuple(_settled(view, marker) for marker in table.battle.markers)) != table.battle.markers:
        table.emit(MarkersSet(markers))


def _settled(view: View, marker: Marker) -> Marker:
    try:
        return view.system.surveyor(view.field).settle(marker) if marker.lies else marker
    except Refusal as refusal:
        raise Refusal(
            refusal.code, f"{refusal.message} Move it first with /marker add, or use /marker remove."
        ) from None


def _in_the_way(unit: Unit, why: str, code: Code = "illegal") -> Refusal:
    return Refusal(code, f"{why} Move {unit.name} first, with /gm place.")


def _require_apart(before: View, after: View, moved: list[Unit]) -> None:
    """Those that shared a space before may go on sharing it."""
    were, are = _bulks(before), _bulks(after)
    for unit in (each for each in moved if each.id in are):
        for id, bulk in are.items():
            if id != unit.id and overlap(are[unit.id], bulk) and not overlap(were[unit.id], were[id]):
                raise _in_the_way(unit, f"That would leave {unit.name} in the same space as {after.unit(id).name}.")


def _bulks(view: View) -> dict[str, Bulk]:
    """By id, those that take up room of their own."""
    system, field = view.system, view.field
    bodies = (system.body(field, piece) for piece in field.pieces if not piece.riding)
    return {body.piece.id: bulk_of(body, system.altitude_step) for body in bodies if body}


def tell_new_ground(table: Table, before: View) -> None:
    """Say whose ground has changed since that view, and what it did to them. Those that fare alike share a line."""
    after = table.view
    alike: dict[str, list[Unit]] = {}
    for unit in after.units:
        if not unit.exited and not unit.riding and (effects := _effects(before, after, unit)):
            alike.setdefault(", ".join(effects), []).append(unit)
    for told, units in alike.items():
        table.announce_each(units, partial(_sentence, told))


def _sentence(effects: str, units: list[Unit]) -> str:
    return f"The ground under {wording.names(units)} has changed: {effects}."


def _effects(before: View, after: View, unit: Unit) -> list[str]:
    """Nothing for a unit that is above it all."""
    old, new = _ground(before, unit), _ground(after, unit)
    (cell, was), now = _position(before.unit(unit.id)), unit.pose.altitude
    if was > old.floor(cell) and now > new.floor(cell):
        return []
    effects = []
    if now != was:
        way = "a fall of" if now < was else "a rise of"
        effects.append(f"{way} {new.measure(abs(now - was))}, to {wording.height(after, now)}")
    elif now > new.floor(cell):
        effects.append(f"now in the air, {new.measure(now - new.floor(cell))} above it")
    elif was > old.floor(cell):
        effects.append("no longer in the air")
    for layer, name in (("water", "in water"), ("rough", "on difficult ground")):
        had, has = (any(getattr(each.terrain, layer)[y, x] for x, y in each.cells(cell)) for each in (old, new))
        if had != has and now <= new.floor(cell):
            effects.append(f"{'now' if has else 'no longer'} {name}")
    return effects


def _ground(view: View, unit: Unit) -> Ground:
    return Ground(view.board, view.system.altitude_step, view.standing(unit).space, unit.id, unit.side)


def _position(unit: Unit) -> Position:
    return Position(unit.pose.cell, unit.pose.altitude)
