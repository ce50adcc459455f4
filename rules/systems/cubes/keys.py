"""The helm as a compass rose, with up, down and a pitch toggle."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rules.answers import Key
from rules.grid.notation.terms import Term
from rules.grid.orders.keys import Pad
from rules.grid.orders.offers import words_of
from rules.names import capitalised
from rules.steps import Refused, Word
from rules.systems.cubes.tables import NAMES

_ROSE = (("NW", "N", "NE", "up"), ("W", "", "E", "down"), ("SW", "S", "SE"))
_PITCHES = ("", "+up", "+down")
_PITCH_LABELS = ("Pitch: level", "Pitch: up", "Pitch: down")
_FACE = "face"


class CubesPad(Pad):
    """Its shift is the pitch, after `face` while the keys pivot the unit instead of moving it."""

    def steering(self, shift: str) -> list[list[Key]]:
        if self.track.over or self.track.riding:
            return []
        pitch, verb = _pitch(shift), _FACE * shift.startswith(_FACE)
        rose = [row[:3] for row in _ROSE] if self._walks else _ROSE
        rows = [[self._point(name, pitch, verb) if name else self._tilt(pitch, verb) for name in row] for row in rose]
        if verb:
            rows[2].append(self.shift("Move", pitch))
        elif any(self._point(name, "", _FACE).legal for name in ("N", "S")):
            rows[2].append(self.shift("Face", _FACE))
        return rows

    @property
    def _walks(self) -> bool:
        return self.track.pilot.passage.way == "walk"

    def _tilt(self, pitch: str, verb: str) -> Key:
        index = _PITCHES.index(pitch)
        if pitch or (not self._walks and (verb or self.track.pilot.left(self.track.helm))):
            return replace(self.shift(_PITCH_LABELS[index], verb + _PITCHES[(index + 1) % 3]), name="pitch")
        return Key("•", "", legal=False)

    def _point(self, name: str, pitch: str, verb: str) -> Key:
        heading = name + pitch if name + pitch in NAMES else name
        words = words_of(self.track, Term(verb or "head", detail=heading))
        label = f"Face {heading}" if verb else capitalised(heading)
        key = self.fixed(label, () if isinstance(words, Refused) else words, "" if verb else pitch)
        return replace(key, name=capitalised(name))

    def words(self) -> Sequence[Word]:
        return ()

    def more_of_the_same(self, shift: str) -> Iterable[Key]:
        ahead = self.track.pilot.ahead(self.track.helm)
        return self.repeats(capitalised(ahead.detail), ahead, _pitch(shift))


def _pitch(shift: str) -> str:
    return shift.removeprefix(_FACE) if shift.removeprefix(_FACE) in _PITCHES else ""
