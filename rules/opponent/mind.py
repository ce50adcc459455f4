"""Deciding the moves of a group."""

from collections.abc import Sequence

from rules.battle.moves import field_after
from rules.battle.view import View
from rules.opponent.orders import AUTO, Decision, Difficulty, Stance


def decide(
    view: View, units: Sequence[str], stance: Stance = AUTO, difficulty: Difficulty = "normal"
) -> list[Decision]:
    """A move for each of these units of one side, by id, in the order to fly them. `view` is the `side_view`."""
    if view.viewer.is_gm:
        raise ValueError("A GM's view knows more than a side does.")
    system, field, decisions = view.system, view.field_ahead, []
    for unit in map(view.unit, units):
        others = [view.unit(stance.escort)] if stance.escort else view.enemies(unit)
        ranges = [(system.range(field, unit.piece, each.piece).distance, each) for each in others]
        if known := [(distance, each) for distance, each in ranges if distance is not None]:
            other = min(known, key=lambda each: each[0])[1]
            course = system.pursue(field, unit.piece, other.piece)
            decisions.append(Decision(course, f"closes on {other.name}", (other.id,)))
        else:
            decisions.append(
                Decision(system.swerve(field, unit.piece) or system.hold(field, unit.piece), "keeps watch")
            )
        field = field_after(field, [decisions[-1].course])
    return decisions
