"""Where a name ends in a folded order, and whether it is a marker's."""

import re

from rules.field import Field, Marker, Piece
from rules.grid.notation.terms import Target
from rules.markers import LEAD, carrier_of, read_marker
from rules.names import fold, pick, without_the

PHRASE = r".*?(?= ?[,;]| (?:then|facing|heading|(?:at )?altitude)(?![a-z])|$)"


def begins_with(text: str, name: str) -> bool:
    return text.startswith(name) and not re.match(r"\w", text[len(name) :])


def marker_ahead(field: Field, text: str, *, loosely: bool = False) -> tuple[Marker, int] | None:
    """The marker that the text begins with, and how much of the text names it.

    That is its whole name, unless a unit's fits as well. Read `loosely`, it may be the start of one.
    """
    if not field.markers:
        return None
    phrase = found[0] if (found := re.match(PHRASE, text)) else ""
    bare = text.lstrip("\"'")
    unit = max((len(name) for each in field.pieces if begins_with(bare, name := fold(each.name))), default=0)
    for lead in ("", "the ", LEAD):
        rest = text.removeprefix(lead).lstrip("\"'")
        fitting = [each for each in field.markers if begins_with(rest, fold(each.name))]
        if marker := max(fitting, key=lambda each: len(each.name), default=None):
            end = len(text) - len(rest) + len(fold(marker.name))
            longer = len(phrase) > end and any(fold(each.name).startswith(phrase) for each in _named(field))
            if unit < end and not longer:
                return marker, end + text.startswith(("'", '"'), end)
    if text.startswith(LEAD) and not any(fold(each.name).startswith(phrase) for each in field.pieces) and not unit:
        return read_marker(field, phrase.removeprefix(LEAD)), len(phrase)
    if not loosely:
        return None
    whole = [each for each in field.markers if without_the(fold(each.name)) == phrase]  # The Gate, not Gatekeeper
    meant = whole[0] if whole else pick(phrase, _named(field), "unit or marker", lambda each: each.name)
    return (meant, len(phrase)) if isinstance(meant, Marker) else None


def _named(field: Field) -> list[Piece | Marker]:
    return [*field.pieces, *field.markers]


def target_of(field: Field, marker: Marker) -> Target:
    """One that is being carried stands for its carrier."""
    if carrier := carrier_of(field, marker):
        return Target(piece=carrier)
    return Target(marker=marker, leavers=frozenset(piece for id, piece in field.ways_out if id == marker.id))
