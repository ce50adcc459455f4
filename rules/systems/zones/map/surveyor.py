"""Markers in zones, and how close one piece is to another. A side stands for the position at its edge."""

from collections.abc import Iterable
from dataclasses import replace

from rules import limits
from rules.field import Field, Marker, Piece
from rules.names import fold, listed, quoted
from rules.refusal import Refusal
from rules.systems.zones.map import places
from rules.systems.zones.map.carry import State, pose_of, positions_of, state_of
from rules.systems.zones.map.chart import ZonePosition, bare_chart
from rules.systems.zones.map.footing import position_of, within_range


class ZoneSurveyor:
    def __init__(self, field: Field) -> None:
        self.field, self.chart = field, bare_chart(field)

    def lay(self, marker: Marker, at: str, altitude: str | None = None) -> Marker:
        if altitude is not None and fold(altitude) != "0":
            raise Refusal("illegal", f"Zones have no altitude, so leave out {quoted(altitude)}.")
        parts = [part for part in at.split(";") if part.strip()] or [at]
        if len(parts) > limits.MARKER_PLACES:
            raise Refusal("limit", f"A marker may have {limits.MARKER_PLACES} places at most.")
        return self._at(marker, (places.read_position_or_side(self.chart, self.field, part) for part in parts))

    def _at(self, marker: Marker, positions: Iterable[ZonePosition]) -> Marker:
        spots = tuple(pose_of(self.chart, State(at)) for at in dict.fromkeys(positions))
        return replace(marker, spots=spots, carrier=None)

    def settle(self, marker: Marker) -> Marker:
        """It is stored as it was, so that it keeps its side through a spell of plain Fate."""
        if not (spots := [spot for spot in marker.spots if positions_of(self.chart, [spot])]):
            raise Refusal("illegal", f"{marker.name} would be left outside every zone.")
        return replace(marker, spots=tuple(spots))

    def _position(self, piece: Piece) -> ZonePosition:
        return position_of(state_of(self.chart, self.field, piece).footing)

    def dropped(self, marker: Marker, piece: Piece) -> Marker:
        return self._at(marker, [self._position(piece)])

    def is_at(self, piece: Piece, marker: Marker) -> bool:
        return bool(marker.spots) and self._position(piece) in positions_of(self.chart, marker.spots)

    def is_way_out(self, marker: Marker) -> bool:
        return any(self.chart.leads_off(at) for at in positions_of(self.chart, marker.spots))

    def place_words(self, marker: Marker) -> str:
        return listed(map(self.chart.name, positions_of(self.chart, marker.spots)), "or")

    def are_close(self, one: Piece, other: Piece, range: int, altitude: int | None = None) -> bool:
        here, there = (state_of(self.chart, self.field, piece).footing for piece in (one, other))
        return within_range(self.chart, here, there, range)
