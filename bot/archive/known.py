"""A battle and its log as one player knows them. They are built from views, so they hold nothing kept from them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from bot.referee.documents import RECORD
from rules.battle.events import Event, Restored, TurnsSet, UnitsSet, fold
from rules.battle.knowledge import Viewer
from rules.battle.log import Line, Record
from rules.battle.parts.goals import RoundEnd
from rules.battle.state import Battle
from rules.battle.view import View, view_of
from rules.systems.zones.map.carry import renumbered
from storage.records import Entry


def known_battle(battle: Battle, viewer: Viewer) -> Battle:
    """A battle that can be played on from the point where the real one stands."""
    known = view_of(battle, viewer).as_battle()
    if battle.options.fog != "off":  # the art shows the whole map
        known = _zones_numbered_afresh(replace(known, board=replace(known.board, dark=""), background=None))
    judged = RoundEnd(battle.round_end.round, ()) if battle.round_end and known.goals else None
    return replace(known, paused_at=battle.paused_at, round_end=judged)


def _zones_numbered_afresh(battle: Battle) -> Battle:
    """A gap in their ids would tell of a zone in the dark."""
    board = battle.board
    if not (ids := {zone.id: number for number, zone in enumerate(board.zones, 1)}):
        return battle
    zones = tuple(replace(zone, id=ids[zone.id]) for zone in board.zones)
    areas = tuple(replace(area, zone=area.zone and ids[area.zone]) for area in board.areas)
    units = tuple(replace(unit, pose=renumbered(unit.pose, ids)) for unit in battle.units)
    markers = tuple(replace(it, spots=tuple(renumbered(spot, ids) for spot in it.spots)) for it in battle.markers)
    return replace(battle, board=replace(board, zones=zones, areas=areas), units=units, markers=markers)


def known_log(entries: Iterable[Entry], now: View) -> Iterator[Entry]:
    """An entry for each that showed the viewer something, numbered afresh, since a gap would show a secret."""
    known: Battle | None = None
    numbers = count(1)
    for entry, record, battle in _played(entries):
        was, known = known, known_battle(battle, now.viewer)
        seen = {unit.id for unit in (*known.units, *(was.units if was else ()))}
        lines = tuple(_known_line(line, seen) for line in record.lines if now.hears(line.secret))
        if lines or known != was:
            shown = Record(record.by if lines else None, "seen", _difference(was, known), lines)
            yield replace(entry, number=next(numbers), document=RECORD.write(shown))


def _played(entries: Iterable[Entry]) -> Iterator[tuple[Entry, Record, Battle]]:
    """Each entry with the battle after it. Set-up is private, so it shows only as it stood when the battle began."""
    battle: Battle | None = None
    for entry in entries:
        record, before = RECORD.read(entry.document), battle
        battle = fold(battle, record.events)
        if battle.status != "setup":
            if before and before.status == "setup":
                yield entry, Record(None, "", (), ()), before
            yield entry, record, battle


def _known_line(line: Line, seen: set[str]) -> Line:
    return replace(line, units=tuple(id for id in line.units if id in seen))


def _difference(was: Battle | None, now: Battle) -> tuple[Event, ...]:
    """Most entries move one unit, and need not repeat the whole battle."""
    if was is None:
        return (Restored(now),)
    before = {unit.id: unit for unit in was.units}
    moved, turned = UnitsSet(tuple(unit for unit in now.units if before.get(unit.id) != unit)), TurnsSet(now.turns)
    return (moved, turned) if fold(was, (moved, turned)) == now else (Restored(now),)
