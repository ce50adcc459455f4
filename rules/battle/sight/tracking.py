"""Where a GM's side lost sight of its enemies under fog, for `auto` to search. That is all that it remembers."""

from collections.abc import Iterator, Mapping, Sequence

from rules.answers import Stage
from rules.battle.knowledge import players_sides
from rules.battle.parts.fog import Mark
from rules.battle.state import Battle
from rules.board.doors import at_stage
from rules.field import Piece
from rules.refusal import Refusal
from rules.systems import SYSTEMS


def lost_from_sight(before: Battle, now: Battle, moves: Mapping[str, Sequence[Stage]]) -> dict[str, tuple[Mark, ...]]:
    """By side, after a change in which some units made those `moves`. A side with nobody awake forgets."""
    if now.status == "setup" or before.options.fog == "off":
        return {}
    awake = dict.fromkeys(unit.side for unit in now.units if unit.active and not unit.asleep)
    sides = [side for side in awake if side not in players_sides(now)]
    found = ((side, _Tracker(before, now, side, moves).marks()) for side in sides)
    return {side: marks for side, marks in found if marks}


class _Tracker:
    """A change is one of many in a group's move, so it looks only with the eyes, or at the enemies, that have moved."""

    def __init__(self, before: Battle, now: Battle, side: str, moves: Mapping[str, Sequence[Stage]]) -> None:
        self.system, self.moves, self.kept = SYSTEMS[now.system], moves, now.fog.lost.get(side, ())
        self.was, self.field = before.field_of(before.units), now.field_of(now.units)
        self.earlier = {unit.id: unit.piece for unit in before.units if unit.active and not unit.hidden}
        self.enemies = [unit.piece for unit in now.units if unit.side != side and not unit.hidden]
        asleep = {unit.id for unit in now.units if unit.asleep}
        self.eyes_before, self.eyes = (
            [unit.piece for unit in battle.units if unit.side == side and unit.active and unit.id not in asleep]
            for battle in (before, now)
        )
        places = [
            {(eye.id, eye.pose.cell, eye.pose.altitude) for eye in eyes} for eyes in (self.eyes_before, self.eyes)
        ]
        self.still = {id for id, *_ in places[0] & places[1]} - moves.keys() if before.board == now.board else set()

    def marks(self) -> tuple[Mark, ...]:
        """One that a unit has come to has been searched."""
        there = {enemy.id for enemy in self.enemies}
        marks = {mark.id: mark for mark in self.kept if mark.id in there and not self._is_searched(mark)}
        marks |= {seen.id: Mark(seen.id, seen.name, seen.side, seen.stats, seen.pose) for seen in self._just_lost()}
        return tuple(marks.values())

    def _is_searched(self, mark: Mark) -> bool:
        surveyor = self.system.surveyor(self.field)
        try:
            return any(surveyor.are_close(eye, mark, 0) for eye in self.eyes if eye.id not in self.still)
        except Refusal:  # its zone has gone
            return True

    def _just_lost(self) -> Iterator[Piece]:
        """Each as it was last seen."""
        earlier = [self.earlier[enemy.id] for enemy in self.enemies if enemy.id in self.earlier]
        moved = {
            each.id for each in self.enemies if each.id in self.earlier and each.pose != self.earlier[each.id].pose
        }
        stirred = [eye for eye in self.eyes_before if eye.id not in self.still]
        at_risk = moved | {each.id for each in self.system.vision(self.was).seen_by_any(stirred, earlier)}
        suspects = [enemy for enemy in self.enemies if enemy.id in at_risk]
        in_sight = self.system.vision(self.field).seen_by_any(self.eyes, suspects)
        for enemy in suspects:
            if enemy not in in_sight and (seen := self._last_seen(self.earlier[enemy.id])):
                yield seen

    def _last_seen(self, start: Piece) -> Piece | None:
        steps = [(at_stage(self.was, stage), stage.piece) for stage in self.moves.get(start.id, ())]
        for field, piece in reversed(steps or [(self.was, start)]):
            if self.system.vision(field).seen_by_any(self.eyes_before, [piece]):
                return piece
        return None
