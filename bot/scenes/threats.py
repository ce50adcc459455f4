"""Where enemies can end their next move, under a mark for each."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from bot.scenes.cast import Cast
from renders.drawing.labels import series
from renders.scene import MOST_MENACES, Frame, Menace, Trail
from rules.answers import Reach
from rules.battle.sight.bearing import can_close
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Attack, Point
from rules.names import clipped, listed

Threatened = Mapping[str, set[Point]]


def threatened(cast: Cast) -> Threatened:
    """By enemy, the nearest first: every cell that it could cover, or spot that it could take."""
    found = {}
    for id, reach in (each for each in cast.shot.threats if each[0] in cast.units):
        spread = range(cast.standings[id].space)
        ends = {cell for risky in (False, True) for cell in reach.cells(risky=risky, altitude=cast.shot.altitude)}
        covered: set[Point] = {(x + across, y + down) for x, y in ends for across in spread for down in spread}
        found[id] = covered | {spot.point for spot in reach.spots()}
    return found


def menaces(cast: Cast, places: Threatened, frame: Frame) -> tuple[Menace, ...]:
    """For those that can come into the picture. With too many, a series shares a mark, and then so do the farthest."""
    groups = [[id] for id in places if any(map(frame.holds, places[id]))]
    if len(groups) > MOST_MENACES:
        kinds: dict[str, list[str]] = {}
        for (id,) in groups:
            kinds.setdefault(series(cast.units[id].name)[0], []).append(id)
        groups = list(kinds.values())
        groups[MOST_MENACES - 1 :] = filter(None, [[id for group in groups[MOST_MENACES - 1 :] for id in group]])
    named = ([cast.units[id].name for id in group] for group in groups)
    return tuple(
        Menace(_who(names), tuple(names), Counter(place for id in group for place in places[id]))
        for group, names in zip(groups, named, strict=True)
    )


def _attacks_from(view: View, enemy: Unit) -> tuple[Attack, ...]:
    """Its own, and its riders'."""
    aboard = (each for each in view.units if each.active and enemy.id in (each.id, each.riding))
    return tuple(attack for each in aboard for attack in each.piece.attacks)


def closing_on(view: View, unit: Unit, found: Sequence[tuple[Unit, Reach]]) -> frozenset[str]:
    """The ids of the enemies that can get at it."""
    armed = ((replace(enemy.piece, attacks=_attacks_from(view, enemy)), reach) for enemy, reach in found)
    return frozenset(it.id for it, reach in armed if can_close(view.system, view.field, it, unit.piece, reach))


def verdicts(view: View, unit: Unit, enemies: Sequence[Unit], closing: Collection[str], most: int = 3) -> Iterator[str]:
    """Which of the enemies can get at the unit, and then which cannot."""
    for can, word in (True, "can"), (False, "cannot"):
        for armed, deed in (True, "attack"), (False, "be alongside"):
            names = [it.name for it in enemies if (it.id in closing, bool(_attacks_from(view, it))) == (can, armed)]
            if names:
                who = listed((clipped(name, 20) for name in names), most=most)
                yield f"{who} {word} {deed} {clipped(unit.name, 20)} within one safe move"


def verdicts_of(cast: Cast) -> list[str]:
    shot = cast.shot
    enemies = [cast.units[id] for id, _ in shot.threats if id in cast.units]
    return [*verdicts(cast.view, cast.units[shot.unit], enemies, shot.closing)] if shot.unit in cast.units else []


def lunges(cast: Cast, words: str) -> Iterator[Trail]:
    """From the nearest few enemies that can get at the unit. More would hide the cells between."""
    if target := cast.tokens.get(cast.shot.unit or ""):
        for id in [id for id, _ in cast.shot.threats if id in cast.shot.closing & cast.tokens.keys()][:MOST_MENACES]:
            yield Trail("strike", target.livery.colour, (cast.tokens[id].point, target.point), words=words)


def _who(names: list[str]) -> str:
    stems = {series(name)[0] for name in names}
    if len(names) > 1 and len(stems) == 1:
        return f"any {clipped(stems.pop(), 20)}"
    return listed((clipped(name, 20) for name in names), "or", most=2)
