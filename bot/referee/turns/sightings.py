"""Telling what is seen: part of a move under fog, a unit that comes into sight, a map that has changed."""

from collections.abc import Sequence

from bot.referee.sitting import Sitting
from bot.referee.words import wording
from bot.referee.words.text import bold, plain
from rules.battle.knowledge import Knowledge, Secret, Viewer, seen_by
from rules.battle.moves import revealed
from rules.battle.parts.fog import Fog, Memory
from rules.battle.sight.scouting import Glimpse, Witnesses
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.field import Piece
from rules.names import listed

_UNSEEN = "🌫️ Something moves, unseen."
_PLACES_TOLD = 8


def tell_the_rest(sitting: Sitting, unit: Unit, seen: Witnesses) -> None:
    """For those who did not see the whole of a move. Fog never hides a turn, but a sleeper takes none."""
    tell_the_glimpses(sitting, unit, seen)
    public = any(secret is None for _, secret in seen.parts)
    if not public and not unit.asleep and all(line.text != _UNSEEN for line in sitting.post.story):
        sitting.tell(_UNSEEN)


def tell_the_glimpses(sitting: Sitting, unit: Unit, seen: Witnesses) -> None:
    for glimpse, secret in seen.parts:
        sitting.tell(f"👁️ {bold(unit.name)} {plain(_glimpsed(sitting, glimpse, secret))}.", secret=secret)
    sitting.post.glimpsed.add(unit.id)


def _glimpsed(sitting: Sitting, glimpse: Glimpse, secret: Secret | None) -> str:
    first, last = (_at(sitting, piece, secret) for piece in (glimpse.first, glimpse.last))
    if not glimpse.appears:
        return f"leaves {first}, and is lost from sight" + f" at {last}" * (last != first)
    if glimpse.vanishes:
        return f"is glimpsed at {first}" if first == last else f"is seen passing from {first} to {last}"
    return f"comes into sight at {first}" + f", and is now at {last}" * (last != first)


def _at(sitting: Sitting, piece: Piece, secret: Secret | None) -> str:
    """On the board as its hearers know it, since the name of a place in a zone tells of the zone beyond."""
    battle = sitting.battle
    hearers = (unit.owner.id for unit in battle.units if secret and unit.side in (*secret.seen_by, *secret.sides))
    view = sitting.view_for(Viewer(next((id for id in hearers if not battle.runs(id)), None)))
    return view.system.standing(view.field, piece).at


def tell_who_is_seen(sitting: Sitting) -> None:
    """Name the units that have come into sight, or been seen in passing, since this was last done."""
    battle, post = sitting.battle, sitting.post
    was, post.fog_told = post.fog_told or (sitting.at_start.fog if sitting.at_start else Fog()), battle.fog
    if battle.options.fog == "off" or was == battle.fog or (sitting.at_start and sitting.at_start.options.fog == "off"):
        return
    told = post.glimpsed | {id for line in post.story if line.secret is None for id in line.units}
    found: dict[Secret | None, list[Unit]] = {}
    for unit in battle.units:
        if unit.id not in told and (seeing := [each for each in battle.fog.memories if _is_news(was, each, unit)]):
            sees = [each for each in battle.fog.memories if each in seeing or unit.id in each.in_sight]
            found.setdefault(seen_by(battle, sees), []).append(unit)
    for secret, units in found.items():
        places = (f"{bold(unit.name)} at {plain(_at(sitting, _as_seen(battle, unit), secret))}" for unit in units)
        many = f" ({wording.names(units)})" if len(units) > _PLACES_TOLD + 1 else ""
        sitting.tell(f"👁️ Seen: {listed(places, most=_PLACES_TOLD)}{many}.", secret=secret)
        post.with_map = True


def _is_news(was: Fog, memory: Memory, unit: Unit) -> bool:
    before = was.of(memory.side, memory.scout)
    newly = unit.id in memory.in_sight and unit.id not in before.in_sight
    return unit.side != memory.side and (newly or unit.id in memory.met - before.met)


def _as_seen(battle: Battle, unit: Unit) -> Piece:
    if any(unit.id in each.in_sight for each in battle.fog.memories if each.side != unit.side):
        return unit.piece
    return next((mark for each in battle.fog.memories for mark in each.marks if mark.id == unit.id), unit.piece)


def tell_if_the_map_changed(sitting: Sitting) -> None:
    """For an edit whose own words are secret, but whose effect is in plain sight."""
    before, battle = sitting.at_start, sitting.battle
    if not before or battle.options.fog == "off" or any(line.secret is None for line in sitting.post.story):
        return
    if battle.status != "setup" and _as_drawn(before) != _as_drawn(battle):
        sitting.tell("🗺️ The map has changed.")
        sitting.post.with_map = True


def _as_drawn(battle: Battle) -> object:
    known = Knowledge(battle)
    return known.board, battle.background, [(unit.id, unit.pose.cell, unit.pose.altitude) for unit in known.units]


def reveal(sitting: Sitting, units: Sequence[Unit]) -> None:
    if not units:
        return
    sitting.emit(shown := revealed(sitting.battle, units))
    for unit in shown.units:
        sitting.tell(f"👁️ {bold(unit.name)} is revealed {plain(wording.place(sitting.public_view, unit))}.", unit)
