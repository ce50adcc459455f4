"""The Trinity setting's Greasemonkey rules for d20 mechs, land vehicles and aircraft."""

from rules.systems.vehicles.system import Vehicles

__all__ = ["Vehicles"]
