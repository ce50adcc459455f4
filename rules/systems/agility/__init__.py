"""Vehicle Agility, from a draft for Mongoose Traveller's Vehicle Handbook."""

from rules.systems.agility.system import Agility

__all__ = ["Agility"]
