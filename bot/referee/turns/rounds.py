"""The start of a round: the wind, and initiative."""

from collections.abc import Sequence
from dataclasses import replace

from bot.referee.sitting import Sitting
from bot.referee.turns import goals, order
from bot.referee.words import wording
from bot.referee.words.text import plain
from rules.battle import initiative, turns
from rules.battle.events import Rolled, TurnsSet, WindSet
from rules.battle.state import Battle, RoundDice, Score, joined, without
from rules.battle.units import Unit


def begin(sitting: Sitting) -> None:
    """A unit that dropped out in mid-move starts its next turn afresh."""
    due = {unit.id for unit in turns.due(sitting.battle)}
    if dropped_out := without(sitting.battle.turns.underway, due):
        finish_moves_under_way(sitting, dropped_out)
    sitting.emit(TurnsSet(turns.begin_round(sitting.battle)))
    roll_for_round(sitting)


def finish_moves_under_way(sitting: Sitting, ids: Sequence[str]) -> None:
    """Whatever these units had left of a part-made move is lost."""
    battle = sitting.battle
    field = battle.field_of(battle.units)
    for unit in [unit for unit in battle.units if unit.id in ids and unit.id in battle.turns.underway]:
        sitting.change(unit, pose=sitting.system.finish_turn(field, unit.piece))
    sitting.emit(TurnsSet(turns.end_turn(sitting.battle.turns, ids)))


def free_move(sitting: Sitting, units: Sequence[Unit]) -> bool:
    """With no turns, a round lasts until some unit moves a second time. Says whether these have begun a new one."""
    battle = sitting.battle
    starting = [unit.id for unit in units if not (unit.hidden or unit.asleep) and unit.id not in battle.turns.underway]
    if battle.turn_mode != "free" or not starting:
        return False
    again = any(id in battle.turns.called for id in starting)
    if again:
        goals.end_round(sitting)
    state = turns.begin_round(sitting.battle) if again else battle.turns
    sitting.emit(TurnsSet(replace(state, called=joined(state.called, starting))))
    return again


def roll_for_round(sitting: Sitting) -> None:
    battle = sitting.battle
    kept = battle.turns.dice
    if kept and kept.round == battle.turns.round:
        if kept.wind:
            sitting.emit(WindSet(kept.wind))
            sitting.tell(f"💨 As already rolled, the wind is from {kept.wind.source}, strength {kept.wind.strength}.")
        given = {id: score for id, score in battle.turns.initiative.items() if score.gave}
        sitting.change_turns(initiative={**battle.turns.initiative, **kept.initiative, **given})
        return
    weather = sitting.system.weather(sitting.public_view.field, sitting.dice)
    if weather:
        sitting.emit(Rolled((weather.roll,)), WindSet(weather.wind))
        sitting.tell(f"🎲 {plain(weather.roll.working)}")
    rerolled = sitting.system.rerolls_initiative and battle.turn_mode == "initiative"
    if rerolled:
        sitting.change_turns(initiative={id: score for id, score in battle.turns.initiative.items() if score.gave})
        roll_initiative(sitting)
    if weather or rerolled:
        scores = sitting.battle.turns.initiative if rerolled else {}
        winds = (battle.wind, weather.wind) if weather else (None, None)
        sitting.change_turns(dice=RoundDice(battle.turns.round, scores, *winds))


def roll_initiative(sitting: Sitting, *, afresh: bool = False) -> list[Unit]:
    """Give a score to those that have none, and return them. Hidden units roll last, so they shift nobody's dice.

    One of a group takes the roll that the others have, unless it is to roll `afresh`.
    """
    battle = sitting.battle
    if battle.turn_mode != "initiative":
        return []
    scores = dict(battle.turns.initiative)
    lacking = [unit for unit in battle.units if unit.takes_turns and unit.id not in scores]
    units = [unit for unit in lacking if _rolls_its_own(battle, unit)]
    bands: dict[object, list[Unit]] = {}
    for unit in sorted(units, key=lambda unit: unit.hidden):
        bands.setdefault(initiative.band_of(battle, unit), []).append(unit)
    for band in bands.values():
        shared = None if afresh else initiative.of_band(battle, band[0])
        score, working = (shared, f"{shared.score}, with its group") if shared else _roll(sitting, band[0])
        scores |= dict.fromkeys((unit.id for unit in band), score)
        for group in sitting.alike(band):
            sitting.tell(f"🎲 {wording.names(group)}, initiative: {plain(working)}", *group)
    sitting.change_turns(initiative=scores)
    order.seat_summons(sitting)
    return turns.with_summons(battle, units, lacking)


def _rolls_its_own(battle: Battle, unit: Unit) -> bool:
    leader = turns.leader_of(battle, unit)
    return leader is unit or not (leader.takes_turns or leader.id in battle.turns.initiative)


def _roll(sitting: Sitting, unit: Unit) -> tuple[Score, str]:
    rolled = initiative.roll(sitting.system, sitting.public_view.field, unit.piece, sitting.dice)
    if rolled.roll:
        sitting.emit(Rolled((rolled.roll,)))
    working = rolled.roll.working if rolled.roll else str(rolled.score)
    return Score(rolled.score, rolled.tiebreak), working.removeprefix("Initiative: ")
