"""What sets a `/play` battle apart: it has no GM, and `auto` has every unit that no person does."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from rules.battle.units import Person, Unit
from rules.refusal import Refusal

HOUSE = Person(999_999, "auto")  # too small an id to be Discord's
LAST_ROUND = 12
FRIENDS_DEADLINE = timedelta(hours=24)
HOSTS_DEADLINE = timedelta(days=7)

_NEEDS_A_RULING = re.compile(r"\b(?:teleport|ram|grapple|board|mount|drag)\b", re.IGNORECASE)
_FOR_A_FIGHT = re.compile(r"\b(?:to attack|disengage|act)\b", re.IGNORECASE)


@dataclass(frozen=True)
class HostedGame:
    """The `host` plays the unit whose id is `lead`."""

    scenario: str
    host: Person
    lead: str
    started: datetime

    def side_among(self, units: Iterable[Unit]) -> str:
        """The host's."""
        return next(unit.side for unit in units if unit.id == self.lead)


def is_of_use(order: str) -> bool:
    """Whether it is worth offering in a game, where nobody rules on anything and nobody strikes."""
    return not (_NEEDS_A_RULING.search(order) or _FOR_A_FIGHT.search(order))


def require_no_ruling(order: str) -> None:
    """Only a GM could say that the unit may do it, or what comes of it."""
    if found := _NEEDS_A_RULING.search(order):
        raise Refusal("forbidden", f"There is no “{found[0].lower()}” in /play: it is won by moving alone.")
