"""Conditions as turns go by: those that run out, turns that they cost, and fliers that they bring down."""

from collections.abc import Sequence

from bot.referee.sitting import Sitting
from bot.referee.turns import moving, rounds
from bot.referee.turns.moving import Move
from bot.referee.words.text import bold, plain
from rules.battle import turns
from rules.battle.durations import brought_up_to_date
from rules.battle.events import UnitsSet
from rules.battle.parts.hits import without_condition
from rules.battle.undoing import takeback
from rules.battle.units import Unit


def keep_up(sitting: Sitting) -> None:
    """After anything that may have begun or ended a turn. A flier whose move is under way stays up till its next."""
    if changed := brought_up_to_date(sitting.battle):
        sitting.emit(UnitsSet(tuple(changed)))
    underway = set(sitting.battle.turns.underway)
    _drop(sitting, [unit for unit in turns.due(sitting.battle) if unit.id not in underway], down=False)


def skip_the_surprised(sitting: Sitting) -> bool:
    """Each that is waited for loses this turn, and with it the condition. Says whether there were any."""
    field, system = sitting.battle.field_of(()), sitting.system
    bound = (unit for unit in turns.waiting(sitting.battle) if unit.conditions)
    found = [(unit, system.hindrance(field, unit.piece).loses_turn) for unit in bound]
    for unit, condition in (each for each in found if each[1]):
        sitting.emit(UnitsSet((without_condition(unit, condition),)))
        rounds.finish_moves_under_way(sitting, [unit.id])
        sitting.tell(f"{bold(unit.name)} is {condition}, and loses this turn.", unit)
    return any(condition for _, condition in found)


def drop_the_fallen(sitting: Sitting, before: Sequence[Unit]) -> None:
    """A flying creature that has gone down since then falls at once."""
    were_up = {unit.id for unit in before if unit.active}
    if sitting.battle.status != "setup":
        _drop(sitting, [unit for unit in sitting.battle.units if unit.down and unit.id in were_up], down=True)


def _drop(sitting: Sitting, units: Sequence[Unit], *, down: bool) -> None:
    """The fall is no part of the unit's move, so an order that it has sealed stands."""
    before, system, field = sitting.battle, sitting.system, sitting.battle.field_of(())
    for unit in units:
        now = unit if sitting.battle is before else sitting.battle.unit(unit.id)
        if fall := system.falling(field, now.piece, down=down):
            course, why = fall
            if (
                not down and sitting.battle.turns.moment != sitting.turns_at_start.moment
            ):  # the move that brought its turn stands
                sitting.emit(*takeback.bars(sitting.battle, [unit]))
            moving.carry_out(sitting, [Move(course, reason=plain(why))])
            if unit.sealed:
                sitting.change(unit, sealed=unit.sealed)
            sitting.post.with_map = True


def tell_ended(sitting: Sitting) -> None:
    """Those that have run out in this sitting."""
    was, now = sitting.turns_at_start.moment, sitting.battle.turns.moment
    before = sitting.at_start.units if sitting.at_start else ()
    lasted = {(unit.id, each.name) for unit in before for each in unit.conditions if each.lasts(was)}
    for unit in sitting.battle.units:
        over = (each for each in unit.conditions if not each.lasts(now))
        if ended := [each.name for each in over if each.lasts(was) or (unit.id, each.name) in lasted]:
            sitting.tell(f"{bold(unit.name)}: {plain(', '.join(ended))} has ended.", unit)
