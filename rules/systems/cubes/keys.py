"""The helm as a compass rose, with up, down and a pitch toggle."""

from collections.abc import Sequence

from rules.answers import Key
from rules.grid.keys import Pad
from rules.grid.offers import words_of
from rules.grid.steps import Refused, Word
from rules.grid.terms import Term
from rules.systems.cubes.tables import NAMES

_ROSE = (("NW", "N", "NE", "up"), ("W", "", "E", "down"), ("SW", "S", "SE"))
_PITCHES = ("", "+up", "+down")
_PITCH_LABELS = ("Pitch: level", "Pitch: up", "Pitch: down")
_FACE = "face"


class Rose(Pad):
    """Its shift is the pitch, after `face` while the keys pivot the unit instead of moving it."""

    def steering(self, shift: str) -> list[list[Key]]:
        if self.track.over or self.track.riding:
            return []
        pitch = shift.removeprefix(_FACE) if shift.removeprefix(_FACE) in _PITCHES else ""
        verb = _FACE * shift.startswith(_FACE)
        rows = [[key for name in row for key in self._point(name, pitch, verb)] for row in _ROSE]
        if verb:
            rows[2].append(self.shift("Move", pitch))
        elif any(self._point(name, "", _FACE) for name in ("N", "S")):
            rows[2].append(self.shift("Face", _FACE))
        return rows

    def _point(self, name: str, pitch: str, verb: str) -> list[Key]:
        if not name:
            index = _PITCHES.index(pitch)
            tilts = self.track.pilot.passage.way != "walk" and (verb or self.track.pilot.left(self.track.helm))
            return [self.shift(_PITCH_LABELS[index], verb + _PITCHES[(index + 1) % 3])] * bool(tilts or pitch)
        heading = name + pitch if name + pitch in NAMES else name
        words = words_of(self.track, Term(verb or "head", detail=heading))
        if isinstance(words, Refused):
            return []
        label = f"Face {heading}" if verb else heading[0].upper() + heading[1:]
        return self.keys(((label, word) for word in words), "" if verb else pitch)

    def words(self) -> Sequence[Word]:
        return ()
