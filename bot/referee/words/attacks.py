"""Which attacks bear on whom, in words and in `--json` facts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.referee.words.text import bold, plain
from rules.answers import Course
from rules.battle.groups import in_short
from rules.battle.sight.bearing import Exchange, exchange, field_at_end
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Attack
from rules.names import listed

_MOST_NAMED = 6
_IDLE = "None of its attacks bears on anyone."


def bearing_lines(view: View, found: Exchange, verb: str = "bears", idle: str = _IDLE) -> list[str]:
    """A line for each direction. `idle` is said of a unit that has attacks, if none of them bears."""
    given = [
        f"{plain(attack.name)} {verb} on {_names(view.unit(id) for id in ids)}"
        for attack, ids in found.given.items()
        if ids
    ]
    alike: dict[tuple[str, ...], list[Unit]] = {}
    for id, attacks in found.taken.items():
        alike.setdefault(tuple(attack.name for attack in attacks), []).append(view.unit(id))
    taken = [f"{_names(units)} ({plain(', '.join(attacks))})" for attacks, units in alike.items()]
    lines = [f"🎯 Its {'; its '.join(given)}."] if given else [idle] * bool(found.given and idle)
    return lines + ([f"🛡️ In the line of fire of {listed(taken, most=_MOST_NAMED)}."] if taken else [])


def _names(units: Iterable[Unit]) -> str:
    return listed(map(bold, in_short(units)), most=_MOST_NAMED)


def bearing_facts(view: View, found: Exchange) -> dict[str, Mapping[str, Sequence[str]]]:
    def names(attacks: Iterable[Attack]) -> list[str]:
        return [attack.name for attack in attacks]

    return {
        "bears": {attack.name: [view.unit(id).name for id in ids] for attack, ids in found.given.items()},
        "exposed_to": {view.unit(id).name: names(attacks) for id, attacks in found.taken.items()},
    }


def at_the_end(view: View, course: Course) -> Exchange:
    """Between a unit and its enemies as they stand, once it has made that move. Nothing, if it leaves the map."""
    unit = view.unit(course.piece.id)
    enemies = [] if course.exits else [enemy.piece for enemy in view.enemies(unit) if enemy.riding != unit.id]
    if not unit.attacks and not any(enemy.attacks for enemy in enemies):
        return Exchange({}, {})
    return exchange(view.system, field_at_end(view.field, course), replace(unit.piece, pose=course.end), enemies)


def planned_lines(view: View, course: Course, found: Exchange) -> list[str]:
    if view.game:  # nobody attacks there
        return []
    opposed = bool(view.enemies(view.unit(course.piece.id))) and not course.exits
    return bearing_lines(view, found, "would bear", "None of its attacks would bear on an enemy." * opposed)
