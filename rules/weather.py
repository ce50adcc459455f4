"""The wind, as a GM sets it."""

import re

from rules.field import Wind
from rules.names import fold, listed, quoted
from rules.refusal import Refusal

WIND_POINTS = ("N", "NNE", "NE", "E", "SE", "SSE", "S", "SSW", "SW", "W", "NW", "NNW")  # clockwise, 30° apart
STRONGEST = 6


def read_wind(source: str, strength: int) -> Wind:
    """`source` is a point's letters or its name: `nne`, `north-east`, `the west`."""
    spelled = re.sub(r"(?<=[nsew])(?:orth|outh|ast|est)(?:erly)?|\b(?:from|the)\b|[\s.-]", "", fold(source)).upper()
    if spelled not in WIND_POINTS:
        raise Refusal("unreadable", f"The wind blows from {listed(WIND_POINTS, 'or')}, not {quoted(source)}.")
    if not 0 <= strength <= STRONGEST:
        raise Refusal("illegal", f"The wind's strength is from 0 to {STRONGEST}, not {strength}.")
    return Wind(spelled, strength)
