"""A track as an order in its one spelling, as a story, and as a trail to draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from rules.answers import Waypoint
from rules.geometry.cells import cell_name
from rules.grid.flight.gauges import Gauges
from rules.grid.flight.track import Track
from rules.ground.passages import Position
from rules.names import counted, listed
from rules.steps import Word

_MOST_PHRASES = 12


@dataclass(frozen=True)
class Phrase:
    """A word and its repeats, from the track before the first to the track after the last.

    Its properties are the fields that a word's `told` may use.
    """

    word: Word
    times: int
    start: Track
    end: Track

    def __getitem__(self, field: str) -> Any:
        return getattr(self, field)

    @property
    def gauges(self) -> Gauges[Any]:
        return self.end.pilot

    @property
    def detail(self) -> str:
        return self.word.detail

    @property
    def gait(self) -> str:
        return self.gauges.gait

    @property
    def speed(self) -> str:
        return self.gauges.speed(self.end.helm)

    @property
    def at(self) -> str:
        return cell_name(self.end.position.cell)

    @property
    def cells(self) -> str:
        repeats = self.end.dialect[self.word.verb].repeats
        return self.end.ground.lattice.counted(self.times if repeats else self.word.amount)

    @property
    def rise(self) -> int:
        return self.end.position.altitude - self.start.position.altitude

    @property
    def height(self) -> str:
        return f"{abs(self.rise)} ft" if self.end.dialect.altitude_step > 1 else counted(abs(self.rise), "level")

    @property
    def way(self) -> str:
        return f"{self.height} {'up' if self.rise > 0 else 'down'}" if self.rise else "across"


@lru_cache(maxsize=1)
def _phrases(track: Track) -> Sequence[Phrase]:
    """A track is spelled, told and drawn, one after the other."""
    phrases: list[Phrase] = []
    for after in track.history():
        if not after.word or not after.before:
            continue
        last = phrases[-1] if phrases else None
        if last and (whole := track.dialect.joined(last.word, after.word)):
            phrases[-1] = replace(last, word=whole, end=after)
        elif last and last.word == after.word and track.dialect[last.word.verb].repeats:
            phrases[-1] = Phrase(last.word, last.times + 1, last.start, after)
        else:
            phrases.append(Phrase(after.word, 1, after.before, after))
    return phrases


def spell(track: Track) -> str:
    """The order that reads back as these words."""
    return (", " if track.dialect.pitched else " ").join(filter(None, map(_spell, _phrases(track)))) or "stay"


def _spell(phrase: Phrase) -> str:
    word, times, dialect = phrase.word, phrase.times, phrase.end.dialect
    verb = dialect[word.verb]
    if verb.spelled:
        return verb.spelled(word, times)
    if verb.repeats:
        could_be_feet = dialect.altitude_step > 1 and times % 5 == 0 and bool(verb.height)
        return (word.detail.lower() or verb.name) + f" {times}" * (times > 1) + "sq" * could_be_feet
    return f"{verb.name} {verb.argument(word)}".strip()


def tell(track: Track) -> list[str]:
    """What the unit does, as phrases that follow its name."""
    return track.dialect.story(track) if track.dialect.story else [told(phrase) for phrase in _phrases(track)]


def sentence(phrases: list[str]) -> str:
    if len(phrases) > _MOST_PHRASES:
        phrases = [*phrases[:5], f"makes {len(phrases) - 10} more steps", *phrases[-5:]]
    if len(phrases) > 1 and any(" and " in phrase for phrase in phrases):
        return f"{', '.join(phrases[:-1])}, then {phrases[-1]}"
    return listed(phrases)


def told(phrase: Phrase) -> str:
    verb = phrase.end.dialect[phrase.word.verb]
    words = (phrase.end.failed and verb.failed) or verb.told
    return words(phrase) if callable(words) else words.format_map(phrase)


def waypoint(position: Position, facing: str, turn: bool = False) -> Waypoint:
    return Waypoint(position.cell, position.altitude, facing, turn)


def trail(track: Track) -> list[Waypoint]:
    start = track.history()[0]
    return [waypoint(start.position, start.facing), *_waypoints(track)]


def _waypoints(track: Track) -> Iterator[Waypoint]:
    for phrase in _phrases(track):
        word, times, start, end = phrase.word, phrase.times, phrase.start, phrase.end
        steps = [end]
        while len(steps) < times and steps[-1].before:
            steps.append(steps[-1].before)
        passed = [position for step in reversed(steps) for position in step.passed]
        if not track.dialect[word.verb].heads and (end.facing != start.facing or word.verb == "turn"):
            yield waypoint(start.position, end.facing, turn=True)
        yield from (waypoint(position, end.facing) for position in passed)
        if word.verb == "board":
            yield waypoint(end.position, end.facing)
