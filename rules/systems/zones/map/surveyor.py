"""Markers in zones, and how close one piece is to another. A side stands for the position at its edge."""

from collections.abc import Iterable
from dataclasses import replace

from rules import limits
from rules.field import Field, Marker, Piece
from rules.names import counted, fold, listed, quoted
from rules.refusal import Refusal
from rules.systems.zones.map import places
from rules.systems.zones.map.carry import State, pose_of, positions_of, state_of, zone_of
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
        positions = [places.read_position_or_side(self.chart, self.field, part) for part in parts]
        zones = self.field.board.zones
        names = {places.bare(name) for zone in zones for name in (zone.name, *(side.name for side in zone.sides))}
        name = places.bare(marker.name)
        elsewhere = name in names and [places.read_position_or_side(self.chart, self.field, name)] != positions
        if elsewhere or places.ARROW.search(name):
            raise Refusal("ambiguous", f"In an order, {quoted(marker.name)} is a place already. Choose another name.")
        return self._at(marker, positions)

    def _at(self, marker: Marker, positions: Iterable[ZonePosition]) -> Marker:
        spots = tuple(pose_of(self.chart, State(at)) for at in dict.fromkeys(positions))
        return replace(marker, spots=spots, carrier=None)

    def settle(self, marker: Marker) -> Marker:
        """In plain Fate it stays as it is stored while its zones do, so that it has its side again afterwards."""
        if not (positions := positions_of(self.chart, marker.spots)):
            raise Refusal("illegal", f"{marker.name} would be left outside every zone.")
        kept = self.chart.steering.plain and all(zone_of(spot) in self.chart.regions for spot in marker.spots)
        return marker if kept else self._at(marker, positions)

    def _position(self, piece: Piece) -> ZonePosition:
        return position_of(state_of(self.chart, self.field, piece).footing)

    def dropped(self, marker: Marker, piece: Piece) -> Marker:
        return self._at(marker, [self._position(piece)])

    def is_at(self, piece: Piece, marker: Marker) -> bool:
        return bool(marker.spots) and self._position(piece) in positions_of(self.chart, marker.spots)

    def is_way_out(self, marker: Marker) -> bool:
        return any(self.chart.leads_off(at) for at in positions_of(self.chart, marker.spots))

    def ways_out(self) -> list[str]:
        regions, plain = self.chart.regions.values(), self.chart.steering.plain
        edges = (region.edge(side) for region in regions for side in range(len(region.sides)))
        positions = dict.fromkeys(ZonePosition(at.zone) if plain else at for at in edges)
        return [self.chart.name(at) for at in positions if self.chart.leads_off(at)]

    def nearest(self, marker: Marker, to: Piece | str | None = None) -> str:
        if to is None:
            return self.chart.name(positions_of(self.chart, marker.spots)[0])
        start = self._position(to) if isinstance(to, Piece) else places.read_position(self.chart, self.field, to)
        return self.chart.name(places.nearest_spot(self.chart, marker, start))

    def place_words(self, marker: Marker) -> str:
        return listed(map(self.chart.name, positions_of(self.chart, marker.spots)), "or")

    def are_close(self, one: Piece, other: Piece, range: int, altitude: int | None = None) -> bool:
        here, there = (state_of(self.chart, self.field, piece).footing for piece in (one, other))
        return within_range(self.chart, here, there, range)

    def close_words(self, range: int, altitude: int | None = None) -> str:
        if self.chart.steering.plain:
            return f"within {counted(range, 'zone')} of" if range else "in the same zone as"
        return f"within {counted(range, 'move')} of" if range else "at range 0 of"
