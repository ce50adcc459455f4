"""A move so far: the step function folded over some words, on a board."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from rules.answers import Body
from rules.board.copies import made_of
from rules.conditions import UNHINDERED, Hindrance
from rules.field import Area, Piece
from rules.geometry.cells import cell_name
from rules.grid.flight import riders
from rules.grid.flight.mishaps import Plight
from rules.grid.flight.pilot import DOUBLE, Pilot
from rules.grid.gunnery import GridGunnery
from rules.grid.notation.dialect import Dialect
from rules.ground.footway import Footway
from rules.ground.passages import Blocked, Ground, Position
from rules.steps import BEGUN, DOUBLING, PLENTY, SAFE, Check, Ending, Footing, Refused, Start, Step, Word


class Stop(NamedTuple):
    """Why a word was not taken. `blocked` is set when it was the board that said no."""

    why: str
    blocked: Blocked | None = None


class Contact(NamedTuple):
    """The `ram`, `grapple` or hostile `board` that ends a move. `what` follows the verb, and starts with the name."""

    verb: str
    piece: Piece
    what: str


class Turning(NamedTuple):
    """The last word and the helm before it, kept because the next word may be part of the same turn."""

    helm: Any
    word: Word


@dataclass(frozen=True, eq=False)
class Track:
    """Each word taken gives a new track, whose `before` is the one that it was taken from.

    `step` is what the last word did, and `passed` the positions that it went through. `rank` is that of the first
    words still allowed, and `over` says why no word may follow. `bodies` are all the known pieces, even those that
    block nothing. `doubled` lasts for the whole turn. `met` is what cut the move short here. `track_of` starts
    another piece on the same field.
    """

    piece: Piece
    pilot: Pilot[Any]
    helm: Any
    ground: Ground
    position: Position
    bodies: tuple[Body, ...]
    gunnery: GridGunnery
    track_of: Callable[[Piece], "Track"]
    riding: str | None = None
    rank: int = 0
    over: str = ""
    forced: bool = False
    doubled: bool = False
    leeway: int = 0  # budget lent to a walker that nobody is waiting for
    hindrance: Hindrance = UNHINDERED
    overspent: int = 0  # beyond a budget that has shrunk since
    dropping: bool = False  # it falls out of the air, whatever its helm
    shut: frozenset[int] = frozenset()  # the doors that it found open and has closed, even if it has opened them again
    turning: Turning | None = None
    before: "Track | None" = None
    word: Word | None = None
    passed: tuple[Position, ...] = ()
    step: Step | None = None
    failed: bool = False
    met: Blocked | None = None
    balked: bool = False  # the next word of its order was refused in flight, though nothing was in the way
    contact: Contact | None = None

    def history(self) -> list["Track"]:
        """The start, and the track after each word."""
        tracks = [track := self]
        while track.before:
            tracks.append(track := track.before)
        return tracks[::-1]

    def words(self) -> list[Word]:
        return [track.word for track in self.history() if track.word]

    @property
    def dialect(self) -> Dialect:
        return self.pilot.dialect

    @property
    def plight(self) -> Plight:
        return self.pilot.plight(self.helm)

    @property
    def stuck(self) -> str:
        """Why its conditions let it go nowhere that it chooses. The GM's move is never bound."""
        return self.hindrance.why_stuck if (self.hindrance.held or self.pilot.adrift) and not self.forced else ""

    @property
    def opened(self) -> tuple[int, ...]:
        """The doors that it found closed and leaves open."""
        return tuple(sorted(self.ground.opened - self.shut))

    @property
    def closed(self) -> tuple[int, ...]:
        return tuple(sorted(self.shut - self.ground.opened))

    @property
    def tried(self) -> tuple[int, ...]:
        """The doors whose secret locks it found."""
        return tuple(sorted(self.ground.tried.union(self.met.tried if self.met else ())))

    @property
    def check(self) -> Check | None:
        return self.step.check if self.step else None

    @property
    def hazards(self) -> list[tuple[Area, Position]]:
        """Each that it has entered so far, and where. The GM's move runs no risk."""
        if self.forced or not self.ground.hazards:
            return []
        return self.ground.hazards_entered(at for each in self.history() for at in (*each.passed, each.position))

    @property
    def risky(self) -> bool:
        """Whether any word so far needs a check, provokes, falls, enters a hazard or makes contact."""
        return any(each.step and each.step.risky for each in self.history()) or bool(self.hazards or self.contact)

    @property
    def provoked(self) -> list[tuple[Piece, Position]]:
        """Each enemy that it has provoked so far, and where it first did."""
        found: dict[str, tuple[Piece, Position]] = {}
        for each in self.history():
            if each.before and each.step and each.step.provokes and isinstance(each.ground, Footway):
                path = [each.before.position, *(each.passed or [each.position])]
                for enemy, at in each.ground.provoked(path, falls=each.step.falls):
                    found.setdefault(enemy.id, (enemy, at))
        return list(found.values())

    @property
    def footing(self) -> Footing:
        return self.ground.footing(self.position)

    @property
    def facing(self) -> str:
        return self.pilot.facing(self.helm)

    @property
    def exited(self) -> bool:
        return self.word == Word("exit")

    def ending(self) -> Ending:
        """What comes of ending here. A `grounded` ending is given only in the air."""
        if self.dropping:
            return Ending("risky", PLENTY)
        ending = SAFE if self.over or self.riding or self.forced else self.pilot.ending(self.helm)
        if ending.kind == "grounded" and self.position.altitude <= self.ground.floor(self.position.cell):
            return SAFE
        return ending

    def crowding(self) -> list[Piece]:
        """The pieces that keep the move from ending here."""
        return [] if self.riding or self.exited else self.ground.overlapping(self.position)

    def starts(self, *, double: bool = False) -> list[Start]:
        """The ways that a search may go on from here: with first words, or with more of the turn just made."""
        if double and self.rank > DOUBLING and isinstance(doubled := self.take(DOUBLE), Track):
            return [start._replace(words=(DOUBLE, *start.words)) for start in doubled.starts()]
        found = self.pilot.beginnings(self.helm, self.footing, double=double, first=self.rank)
        if self.turning:
            for word in (*self.pilot.words(self.turning.helm), *self.pilot.openers(self.turning.helm)):
                if self.dialect.joined(self.turning.word, word) and isinstance(taken := self.take(word), Track):
                    found.append(Start((word,), taken.pilot, taken.helm))
        return found

    def follow(self, words: Iterable[Word]) -> "Track | Stop":
        track: Track | Stop = self
        for word in words:
            track = track.take(word) if isinstance(track, Track) else track
        return track

    def take(self, word: Word) -> "Track | Stop":
        if self.over:
            return Stop(self.over)
        verb = self.pilot.dialect.named.get(word.verb)
        if verb is None:
            return Stop(f"there is no {word.verb} in these rules")
        if self.riding and not verb.mounted:
            return Stop("it is riding, so its order must start with leave and a cell beside its mount")
        if verb.rule:
            return cast("Track | Stop", verb.rule(self, word))
        return self.step_by(word) if verb.rank is None else self._prepare(word, verb.rank)

    def then(self, word: Word, **changes: Any) -> "Track":
        """The track after a word that changes only what is given. `replace` would take longer than the step."""
        return made_of(Track, {**vars(self), **_CLEARED, "before": self, "word": word, **changes})

    def _whole(self, word: Word) -> Turning:
        """The word, or the one turn that it makes with the last; and the helm that it starts from."""
        if self.turning and (whole := self.dialect.joined(self.turning.word, word)):
            return Turning(self.turning.helm, whole)
        return Turning(self.helm, word)

    def _prepare(self, word: Word, rank: int) -> "Track | Stop":
        whole = self._whole(word)
        relining = self.turning is not None and self.dialect.joined(self.turning.word, word) is not None
        start = self.pilot.prepare(*whole, self.footing)
        if rank < self.rank and not relining and (isinstance(start, Start) or self.rank < BEGUN):
            return Stop(f"{word.verb} must be the first word of the move")
        if isinstance(start, Refused):
            return Stop(start.why)
        pilot = cast(Pilot[Any], start.mover)
        turning = whole if self.dialect.joined(word, word) else None
        return self.then(word, pilot=pilot, helm=start.helm, rank=rank + 1, turning=turning)

    def step_by(self, word: Word) -> "Track | Stop":
        """Take a word that the pilot judges."""
        whole = self._whole(word)
        step = self._forced(word) if self.forced else self.pilot.step(*whole)
        if isinstance(step, Refused):
            return Stop(step.why)
        passed, going = [self.position], 0
        for leg in step.legs:
            moved = self.ground.go(passed[-1], leg)
            if isinstance(moved, Blocked):
                return Stop(moved.why, moved)
            passed += [*moved.over, moved.position] if leg.dx or leg.dy or leg.dz else []
            going = moved.going
        if going and not self.forced and isinstance(step := self.pilot.step_on(*whole, going), Refused):
            return Stop(step.why)
        turning = whole if self.dialect.joined(word, word) else None
        return self.then(
            word, helm=step.helm, position=passed[-1], passed=tuple(passed[1:]), step=step, turning=turning
        )

    def _forced(self, word: Word) -> Step | Refused:
        forced = self.dialect[word.verb].forced
        return forced(self.pilot, self.helm, word) if forced else self.pilot.forced(self.helm, word)

    def mount(self) -> Body:
        """What it rides. Where the viewer does not know that piece, the rider's own place stands in for it."""
        return next((body for body in self.bodies if body.piece.id == self.riding), Body(self.piece, 1))

    def ways_off(self) -> list["Track"]:
        """A rider after each `leave` that is open to it."""
        cells = riders.cells_around(self.ground, self.mount()) if self.riding else []
        taken = (self.take(Word("leave", 0, cell_name(cell))) for cell in cells)
        return [each for each in taken if isinstance(each, Track)]

    def failing(self, effect: int) -> "Track":
        """The track in place of this one, if the check for its last word fails."""
        assert self.before
        assert self.word
        failure = self.pilot.failed(self.before.helm, self.word, effect)
        passed = self.passed[: self.word.amount]
        if passed:  # a leap over so many cells falls short, and comes down in the last of them
            passed += (Position(passed[-1].cell, self.ground.floor(passed[-1].cell)),)
        position = passed[-1] if passed else self.before.position
        return replace(self, helm=failure.helm, position=position, passed=passed, failed=True)


_CLEARED = {"rank": BEGUN, "turning": None, "passed": (), "step": None, "failed": False}
