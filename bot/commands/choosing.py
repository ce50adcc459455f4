"""Which units a command is about, and whether the caller may order them now."""

from collections.abc import Sequence

from bot.referee.answering.perform import WhichUnit
from bot.referee.table import Table
from rules.battle.groups import Group, in_short, read_group
from rules.battle.moves import require_in_play
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import fold, listed
from rules.refusal import Refusal


def named_group(view: View, text: str) -> Group:
    if not text.startswith("id:") or any(fold(unit.name) == fold(text) for unit in view.units):
        return read_group(text, view.units)
    if known := [view.unit(id) for id in text.removeprefix("id:").split(",") if view.knows(id)]:  # from a shortcut
        return Group(tuple(known))
    raise Refusal("stale", "That button is for a unit that is no longer on the map. Use /status to see who is.")


def named(view: View, text: str) -> list[Unit]:
    return list(named_group(view, text).units)


def looked_at(view: View, text: str | None) -> list[Unit]:
    """Units in play that the viewer can see: their own, if none is named."""
    if text is None:
        return [_implied(view)]
    group = named_group(view, text)
    units = [unit for unit in group.units if unit.active] or group.units[:1]
    require_in_play(units[0])
    return list(units)


def shown(table: Table, text: str | None, *, public: bool) -> tuple[View, list[Unit]]:
    """The view to answer from, and the units looked at in it. What is `public` is made from the channel's."""
    units = looked_at(table.view, text)
    if not public:
        return table.view, units
    if not all(map(table.is_public, units)):
        raise Refusal("forbidden", "That would show a hidden unit to the channel. Leave out public.")
    return table.public_view, [table.public_view.unit(each.id) for each in units]


def commanded(view: View, text: str | None, *, all_too: bool = False, any_time: bool = False) -> list[Unit]:
    """Units that the viewer may order. Of a whole side, that means those of theirs that can act, if any can.

    For a command that works at `any_time`, whose turn it is does not say which unit is meant.
    """
    if text is None:
        return [_implied(view, all_too=all_too, any_time=any_time)]
    group = named_group(view, text)
    units = list(group.units)
    if group.loose:
        units = [unit for unit in units if view.commands(unit)] or units
        units = [unit for unit in units if unit.active] or units
        units = units if any_time else _able(view, units)
    for unit in units:
        require_command(view, unit)
    return _spare_seals(view, units) if group.loose and not any_time else units


def planned_for(view: View, text: str | None) -> list[Unit]:
    """Of a side that the viewer has units on, those that a move would take. Otherwise any that they can see."""
    units = looked_at(view, text)
    if text and named_group(view, text).loose and any(map(view.commands, units)):
        return commanded(view, text)
    return units


def sealed_by_another(view: View, unit: Unit) -> bool:
    """Someone else's unit, with an order that the viewer did not give."""
    by = unit.sealed.by if unit.sealed else None
    return by is not None and by.id != view.viewer.person and unit.id not in view.mine


def _spare_seals(view: View, units: list[Unit]) -> list[Unit]:
    if free := [unit for unit in units if not sealed_by_another(view, unit)]:
        return free
    names = listed(in_short(units), most=5)
    raise Refusal("illegal", f"Orders are already sealed for {names}. To replace one, name the unit.")


def owned(view: View, text: str | None) -> list[Unit]:
    """Units that the viewer may change, in play or not. Of a whole side, that means theirs."""
    if text is None:
        return [_implied(view, any_time=True)]
    group = named_group(view, text)
    units = [unit for unit in group.units if view.commands(unit) or not group.loose] or list(group.units)
    for unit in units:
        require_command(view, unit)
    return units


def _able(view: View, units: list[Unit]) -> list[Unit]:
    """Those that are waited for, so that no sealed order is replaced unasked; failing that, those that may act."""
    return (
        [unit for unit in units if unit.id in view.waiting]
        or [unit for unit in units if unit.id in view.due]
        or [unit for unit in units if view.may_move(unit)]
        or units
    )


def require_command(view: View, unit: Unit) -> None:
    if not view.commands(unit):
        whose = "free to take with /unit claim" if unit.claimable else f"{unit.owner.name}'s"
        raise Refusal("forbidden", f"{unit.name} is {whose}. Only its owner or a GM may do that.")


def _implied(view: View, *, all_too: bool = False, any_time: bool = False) -> Unit:
    own = [unit for unit in view.units if unit.id in view.mine]
    units = [unit for unit in own or filter(view.commands, view.units) if unit.active] or own
    if not units:
        hint = "Take one with /unit claim." if any(unit.claimable for unit in view.units) else "See /unit add."
        raise Refusal("not_found", f"You have no unit in this battle. {hint}")
    units = units if any_time else _able(view, units)
    if len(units) > 1:
        raise WhichUnit(units, all_too=all_too)
    return units[0]


def require_afoot(unit: Unit, group: Sequence[Unit], order: str) -> None:
    """An order to a mount and its rider together is for the mount. The rider would get off to obey it."""
    mount = unit.riding and next((each for each in group if each.id == unit.riding), None)
    if mount and order and not fold(order).startswith(("leave", "hold")):
        raise Refusal("illegal", f"It stays aboard {mount.name}. If it has a turn, /hold ends that.")


def require_running(view: View) -> None:
    if view.status == "setup":
        raise Refusal("not_your_turn", "The battle has not begun: the GM uses /battle begin. /plan works already.")
    if view.status != "running":
        message = "The battle is paused until the GM uses /battle resume. If it paused itself, /my back resumes it."
        raise Refusal("not_your_turn", message)


def require_turn(view: View, unit: Unit) -> None:
    require_running(view)
    require_in_play(unit)
    if view.may_move(unit) or unit.asleep:
        return
    waiting = listed(in_short(map(view.unit, view.waiting)), most=5) or (
        "something unseen" if view.unseen else "the GM"
    )
    if any(away.person.id == view.viewer.person for away in view.absences):
        advice = "You are marked away: use /my back to take your turns again."
    elif unit.riding and not view.options.riders_act and unit.id not in view.turns.called:
        advice = "A rider may get off in its mount's turn. /queue leaves that order for then."
    elif view.viewer.is_gm:
        advice = "To move it anyway, use /gm force or /gm turn."
    else:
        advice = "You can try a move with /plan, or leave one with /queue."
    raise Refusal("not_your_turn", f"It is not {unit.name}'s turn. The table is waiting for {waiting}. {advice}")
