"""Asking for a unit's reach, and reading it: in line if it is light, and otherwise in a worker."""

from collections.abc import Iterable

from bot.referee.table import Table
from rules import limits
from rules.answers import Reach
from rules.battle.units import Unit
from rules.battle.view import View
from rules.refusal import Refusal
from rules.system import Effort


def effort_to_read(view: View, units: Iterable[Unit], *, double: bool = False) -> Effort:
    """Putting these units' reaches into words or a picture is about as much work as finding them."""
    efforts = [view.system.effort(view.field_ahead, unit.piece, double=double) for unit in units]
    return "slow" if "slow" in efforts else "light" if efforts in ([], ["light"]) else "heavy"


async def reach_of(
    table: Table,
    view: View,
    unit: Unit,
    *,
    double: bool = False,
    after: str = "",
    risky: bool = True,
    light: bool = False,
) -> Reach:
    """One that is known to be `light` is not weighed again."""
    system, field = view.system, view.field_ahead
    effort: Effort = "light" if light else system.effort(field, unit.piece, double=double, after=after)
    if effort == "too big":
        raise Refusal(
            "limit",
            f"{unit.name} has too many ways to {'make a double move' if double else 'move'} for me to search them all. "
            f"The limit is {limits.SEARCH_CELLS} cells in the air or water, or {limits.SEARCH_CELLS_ON_GROUND} on the "
            f"ground, within {limits.SEARCH_CUBES:,} cubes of board. Typed orders and /plan still work.",
        )
    return await table.search(effort, system.reach, field, unit.piece, double=double, after=after, risky=risky)
