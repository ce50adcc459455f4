"""The forced moves of a hit: found on what the caller knows, and made in the real battle."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.referee.table import Table
from bot.referee.turns import areas, moving, sightings
from bot.referee.words.text import bold, plain
from rules import limits
from rules.answers import Flight
from rules.battle.events import UnitsSet
from rules.battle.knowledge import Secret, Viewer
from rules.battle.parts import hits
from rules.battle.parts.hits import Hit
from rules.battle.sight.scouting import Journey, Witnesses
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import listed
from rules.refusal import Refusal
from rules.shoves import Shove, Shoved, ShoveKind

PAST = {"push": "pushed", "pull": "pulled", "slide": "slid"}


def read(view: View, push: str | None, pull: str | None, slide: str | None, to: str | None) -> Shove | None:
    typed: dict[ShoveKind, str | None] = {"push": push, "pull": pull, "slide": slide}
    given = {kind: text for kind, text in typed.items() if text is not None}
    if not given and to is not None:
        raise Refusal("incomplete", "to goes with a push, a pull or a slide, which says how far it may go: slide:3.")
    if len(given) > 1:
        raise Refusal("ambiguous", f"A hit moves its target in one way. Choose {listed(given, 'or')}.")
    for kind, text in given.items():
        distance = view.system.shover(view.field).distance(text)
        if not 1 <= distance <= limits.SHOVE:
            raise Refusal("limit", f"A {kind} goes from 1 to {limits.SHOVE} cells or moves, not {distance:,}.")
        if kind == "slide" and to is None:
            raise Refusal("incomplete", "A slide may go any way, so say where it ends, with to.")
        return Shove(kind, distance, to)
    return None


async def ways(table: Table, view: View, hit: Hit) -> dict[str, Sequence[Any] | Refusal]:
    """By id, in the order to move them, so that none stops one that was about to clear its way.

    A hit that is meant for one unit is refused if that unit has no way. `view` is that of whoever asked for the hit.
    """
    if hit.shove is None:
        return {}
    truth = table.view_for(Viewer(is_gm=True))
    units = [unit for unit in truth.units if unit.id in hit.targets and unit.id not in hit.saved and not unit.exited]
    source = truth.unit(hit.source) if hit.source else None
    found: dict[str, Sequence[Any] | Refusal] = {}
    for unit in _in_order(truth, units, source, hit.shove):
        try:
            found[unit.id] = await _way(table, view if view.knows(unit.id) else truth, unit, source, hit.shove)
        except Refusal as refusal:
            if not hit.area and len(hit.targets) == 1:
                raise
            found[unit.id] = refusal
    return found


def _in_order(view: View, units: list[Unit], source: Unit | None, shove: Shove) -> list[Unit]:
    if source is None or not units[1:]:
        return units
    ranges = {unit.id: view.system.range(view.field, source.piece, unit.piece).distance or 0 for unit in units}
    return sorted(units, key=lambda unit: ranges[unit.id], reverse=shove.kind == "push")


async def _way(table: Table, view: View, unit: Unit, source: Unit | None, shove: Shove) -> Sequence[Any]:
    if unit.riding:
        raise Refusal("illegal", f"{unit.name} is riding, and goes where its mount goes.")
    if source and source.id == unit.id and shove.kind != "slide":
        raise Refusal("illegal", f"{unit.name} cannot {shove.kind} itself.")
    shover, origin = view.system.shover(view.field), source.piece if source else None
    await table.breathe()
    if shove.to is None:
        return shover.way(unit.piece, origin, shove)
    return await table.think(shover.way, unit.piece, origin, shove)


def carry_out(table: Table, shove: Shove, id: str, way: Sequence[Any] | Refusal) -> Shoved | None:
    """Move one unit, and tell of it. Its riders go with it."""
    unit = table.battle.unit(id)
    if isinstance(way, Refusal):
        table.tell(f"{bold(unit.name)} is not {PAST[shove.kind]}: it has no way to go.", unit)
        return None
    shoved = table.system.shover(table.battle.field_of(table.battle.units)).follow(unit.piece, way, table.dice)
    new, seen = hits.with_condition(unit, hits.PRONE) if shoved.prone else unit, Witnesses()
    if shoved.stages[1:]:
        trail = tuple(stage.waypoint for stage in shoved.stages)
        new = replace(new, pose=shoved.stages[-1].piece.pose, trail=trail, moves=unit.moves + 1)
        seen = table.emit(UnitsSet((new,)), journeys=[Journey(id, shoved.stages)]).get(id, seen)
        table.post.moved.append(id)
    else:
        table.emit(UnitsSet((new,)))
    secret = None if unit.hidden else seen.whole
    for line in _story(table, shove, table.battle.unit(id), shoved):
        table.tell(line, new, secret=secret)
    if secret:
        sightings.tell_the_glimpses(table, new, seen)
    if shoved.met and not table.is_public(met := table.battle.unit(shoved.met)):
        table.tell(f"{bold(unit.name)} was stopped by {bold(met.name)}.", unit, met, secret=Secret())
    return shoved


def tell_crossings(table: Table, stood: Battle | None, shoved: Mapping[str, Shoved | None]) -> None:
    """The areas that they were forced into, through or out of since they `stood` so. Under fog, only a GM sees all."""
    ways = {id: each.stages for id, each in shoved.items() if each and each.stages[1:]}
    flights = [Flight(id, "", "", tuple(at.waypoint for at in way), way[-1].piece.pose) for id, way in ways.items()]
    unseen = dict.fromkeys(ways, Secret()) if table.battle.options.fog != "off" else None
    areas.tell_crossings(table, stood, flights, unseen)


def _story(table: Table, shove: Shove, unit: Unit, shoved: Shoved) -> list[str]:
    moved = bool(shoved.stages[1:])
    phrases = [f"is {PAST[shove.kind]} {shoved.far}" if moved else f"is not {PAST[shove.kind]}"]
    phrases += [f"{'stops short of' if moved else 'stays up against'} {_obstacle(table, shoved)}"] * bool(
        shoved.stopped
    )
    phrases += ["catches hold of the edge"] * shoved.clung + [f"falls {shoved.fall}"] * bool(shoved.fall)
    phrases += ["is prone"] * shoved.prone
    now = f" Now {plain(moving.place_now(table, unit))}." * moved
    lines = [f"{bold(unit.name)} {plain(listed(phrases))}.{now}", *(f"🎲 {plain(r.working)}" for r in shoved.rolls)]
    if shoved.fall:
        harm = f"falls {shoved.fall}" if shoved.harm is None else f"takes {shoved.harm} falling damage"
        lines.append(f"⚠️ For the GM: {plain(unit.name)} {harm}.")
    return lines


def _obstacle(table: Table, shoved: Shoved) -> str:
    """Under fog, a wall may be one that the table has not seen."""
    if shoved.met:
        return shoved.stopped if table.is_public(table.battle.unit(shoved.met)) else "something unseen"
    return shoved.stopped if table.battle.options.fog == "off" else "something"
