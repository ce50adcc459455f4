"""Telling who may strike at a unit that has moved. Play does not stop for it."""

from bot.referee.sitting import Sitting
from bot.referee.words.text import bold, plain
from rules.answers import Flight
from rules.battle.knowledge import Secret, seen_by
from rules.battle.parts.fog import Memory
from rules.battle.units import Unit
from rules.geometry.cells import cell_name


def tell(sitting: Sitting, flight: Flight) -> None:
    mover = sitting.battle.unit(flight.piece)
    for each in () if sitting.battle.game else flight.provoked:  # nobody strikes there
        enemy = sitting.battle.unit(each.enemy)
        secret = _audience(sitting, mover, enemy)
        about = (mover, enemy) if secret or not sitting.secret_of([mover, enemy]) else ()
        text = f"⚔️ {bold(enemy.name)} may make {plain(each.reaction)} on {bold(mover.name)} at {cell_name(each.cell)}."
        sitting.tell(text, *about, secret=secret)


def _audience(sitting: Sitting, mover: Unit, enemy: Unit) -> Secret | None:
    """The enemy saw the mover, whose side hears of it only if it saw the enemy too. Either may be out of sight now."""
    battle = sitting.battle
    memory = battle.fog.of(mover.side, mover.id * mover.hidden)
    passed = any(mark.id == enemy.id and mark.pose.cell == enemy.pose.cell for mark in memory.marks)
    noticed = battle.options.fog == "off" or enemy.id in memory.in_sight or passed
    if mover.hidden or enemy.hidden:
        return sitting.secret_of([mover, enemy]) if noticed or enemy.hidden else Secret()
    if battle.options.fog == "off":
        return None
    return seen_by(battle, [Memory(enemy.side), *[Memory(mover.side)] * noticed], [enemy])
