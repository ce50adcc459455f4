"""Bruce Heard's skyship combat for Calidar, on hexes and under the wind."""

from rules.systems.skyship.system import Skyships

__all__ = ["Skyships"]
