"""Every search of the grid systems, run over their step functions on sets of positions at once."""

from rules.search.bounds import effort
from rules.search.goal import Goal
from rules.search.outset import Outset
from rules.search.pursuit import pursue
from rules.search.reaching import reach
from rules.search.routes import Voyage, approach, arrives_within, route
from rules.search.ways import Way, way_to

__all__ = [
    "Goal",
    "Outset",
    "Voyage",
    "Way",
    "approach",
    "arrives_within",
    "effort",
    "pursue",
    "reach",
    "route",
    "way_to",
]
