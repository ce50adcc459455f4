"""Wrecan's flying maneuverability, by the faces, edges and vertices of cubes."""

from rules.systems.cubes.system import Cubes

__all__ = ["Cubes"]
