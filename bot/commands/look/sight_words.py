"""Sight, cover and flanking, in words and as JSON."""

from typing import Any

from bot.referee.words.text import bold, plain
from rules.battle.sight.looking import Look, Sighted
from rules.battle.units import Unit
from rules.battle.view import View
from rules.geometry.cells import cell_name
from rules.geometry.lattice import lattice_of
from rules.instruments import Sighting, ZoneInSight
from rules.names import capitalised, counted, listed

_MOST_NAMED = 5


def sighting_words(sighting: Sighting, limit: str) -> str:
    """Plain text, to follow a range. `limit` is how far the viewer sees."""
    if sighting.sees:
        sight = f"In sight, with {sighting.cover_words}"
    elif sighting.cover == "total":
        sight = f"Out of sight, with {sighting.cover_words}"
    else:
        why = f"past the {limit} that can be seen" if sighting.too_far else "as the way is obscured"
        sight = f"Out of sight, {why}. It has {sighting.cover_words}"
    return " ".join(f"{capitalised(sentence)}." for sentence in [sight, *_company(sighting)])


def _company(sighting: Sighting) -> list[str]:
    groups = (("between: {}", sighting.between), ("flanking with {}", sighting.flanking))
    return [words.format(listed((p.name for p in pieces), most=_MOST_NAMED)) for words, pieces in groups if pieces]


def sighting_facts(sighting: Sighting) -> dict[str, Any]:
    return {
        "sight": sighting.sees,
        "cover": sighting.cover,
        "between": [piece.name for piece in sighting.between],
        "flanking": [piece.name for piece in sighting.flanking],
    }


def look_words(view: View, unit: Unit, look: Look) -> str:
    limit = view.system.vision(view.field).limit_words(unit.piece)
    cells = lattice_of(view.board.grid).counted(len(look.cells))
    ground = listed(map(_zone, look.zones)) if look.zones else cells
    lines = [f"{bold(unit.name)} sees {plain(ground)}{f', with a sight of {limit}' if limit else ''}."]
    lines.append(f"{counted(len(look.units), 'unit')} in sight:" if look.units else "No other unit is in sight.")
    return "\n".join([*lines, *(_sighted(view.unit(each.piece.id), each) for each in look.units)])


def _zone(zone: ZoneInSight) -> str:
    return f"{'all' if zone.whole else 'part'} of {zone.name}"


def _sighted(unit: Unit, sighted: Sighted) -> str:
    facts = "; ".join([sighted.range.brief, sighted.sighting.cover_words, *_company(sighted.sighting)])
    return f"• {bold(unit.name)} ({plain(unit.side)}{', down' * unit.down}): {plain(facts)}"


def look_facts(look: Look) -> dict[str, Any]:
    places = [place for zone in look.zones for place in zone.places]
    return {"visible": places or [*map(cell_name, sorted(look.cells))], "sees": [u.piece.name for u in look.units]}
