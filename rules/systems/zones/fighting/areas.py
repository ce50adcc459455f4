"""In zones an area is a whole zone, whatever its shape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import shapely

from rules.answers import Waypoint
from rules.field import Area, Field, Piece
from rules.instruments import Aiming
from rules.names import fold, quoted
from rules.refusal import Refusal
from rules.systems.zones.map import places
from rules.systems.zones.map.carry import state_of
from rules.systems.zones.map.chart import chart_of
from rules.systems.zones.map.footing import position_of


@dataclass(frozen=True)
class ZoneAimer:
    field: Field

    def lay(self, aiming: Aiming) -> Area:
        if aiming.altitude is not None and fold(aiming.altitude) != "0":
            raise Refusal("illegal", f"Zones have no altitude, so leave out {quoted(aiming.altitude)}.")
        return Area(zone=self._zone(aiming.toward or aiming.at))

    def follow(self, aura: Area, piece: Piece) -> Area:
        return replace(aura, zone=self._zone(piece))

    def catches(self, area: Area, piece: Piece, path: Sequence[Waypoint] = ()) -> bool:
        if area.zone is None:
            return False
        shape = chart_of(self.field).regions[area.zone].shape
        return self._zone(piece) == area.zone or any(shapely.contains_xy(shape, *step.point) for step in path)

    def _zone(self, what: Piece | str) -> int:
        chart = chart_of(self.field)
        if isinstance(what, str):
            return places.read_position(chart, self.field, what).zone
        return position_of(state_of(chart, self.field, what).footing).zone
