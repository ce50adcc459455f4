"""The registry. A new system is a folder here and a line below."""

from collections.abc import Mapping

from rules.system import System
from rules.systems.agility import Agility
from rules.systems.cubes import Cubes
from rules.systems.skyship import Skyships
from rules.systems.vehicles import Vehicles
from rules.systems.zones import Zones

SYSTEMS: Mapping[str, System] = {
    system.name: system
    for system in (
        Skyships(),
        Cubes(),
        Vehicles(),
        Agility(),
        Zones(),
    )
}

__all__ = ["SYSTEMS"]
