"""Markers as people name them. A unit's or zone's whole name wins over a marker's, but not over `marker Gate`."""

from rules.field import Field, Marker, Piece
from rules.names import fold, pick, quoted, without_the
from rules.refusal import Refusal

LEAD = "marker "


def marker_called(field: Field, text: str) -> Marker | None:
    """The one with this whole name, with or without `the`; or after `marker`, with the start of it."""
    if not field.markers:
        return None
    wanted = fold(text).strip("\"' .")
    if wanted in map(fold, [*(piece.name for piece in field.pieces), *(zone.name for zone in field.board.zones)]):
        return None
    for spelling in (wanted, without_the(wanted), f"the {wanted}"):
        if found := [marker for marker in field.markers if fold(marker.name).strip("\"' .") == spelling]:
            return found[0]
    return read_marker(field, wanted.removeprefix(LEAD)) if wanted.startswith(LEAD) else None


def read_marker(field: Field, text: str) -> Marker:
    if not field.markers:
        raise Refusal("not_found", f"There is no marker called {quoted(text)}: the map has none. See /marker add.")
    names = {fold(marker.name) for marker in field.markers}
    spellings = (fold(text), without_the(fold(text)), f"the {fold(text)}")
    return pick(next(filter(names.__contains__, spellings), text), field.markers, "marker", lambda it: it.name)


def carrier_of(field: Field, marker: Marker) -> Piece | None:
    """None for one that lies on the map. Refuses one that is nowhere to be gone to."""
    if marker.lies:
        return None
    if carrier := next((piece for piece in field.pieces if piece.id == marker.carrier), None):
        return carrier
    where = "has been carried off the map" if marker.carrier else "is nowhere that you can see"
    raise Refusal("not_found", f"{marker.name} {where}.")
