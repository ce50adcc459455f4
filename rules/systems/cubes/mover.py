"""One step from cube to cube."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

from rules import limits
from rules.geometry.lattice import SQUARE
from rules.grid.flight.gauges import Remarks
from rules.grid.flight.hindered import Hindered
from rules.grid.flight.mishaps import Fall
from rules.grid.flight.pilot import DOUBLE, LONG_RUN
from rules.grid.modes import Mode, changed_mode
from rules.grid.notation.terms import Term
from rules.names import counted, listed
from rules.steps import PLENTY, SAFE, Ending, Extent, Footing, Leg, Passage, Refused, Start, Step, Word
from rules.systems.cubes.tables import NAMES, PITCHES, VECTORS, exits, in_words
from rules.systems.cubes.words import DIALECT, PITCH_OF

GO = tuple(Word("go", index, name) for index, name in enumerate(NAMES))
FACE = tuple(Word("face", index, name) for index, name in enumerate(NAMES))
LINE_UP = tuple(Word("line up", index, name) for index, name in enumerate(SQUARE.facings))

_LEVEL, _VERTICAL = 8, 24  # headings below the first are level; those from the second have no compass facing
_FALLS = Ending("grounded", 100_000)


class CubesHelm(NamedTuple):
    heading: int
    compass: int  # the last level facing
    run: int
    left: int
    moved: int = 0


@cache
def _exits_within(rule: str, headings: int) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(to for to in exits(rule, on) if to < headings) for on in range(len(NAMES)))


@dataclass(frozen=True)
class Creature(Hindered[CubesHelm]):
    mode: Mode
    modes: tuple[Mode, ...]
    space: int
    clearance: int
    min_move: int
    pivot_cost: int
    exit_rules: tuple[tuple[str, str], ...]  # by maneuverability
    stood: bool = False  # up, in this order

    dialect = DIALECT
    lattice = SQUARE

    @cached_property
    def passage(self) -> Passage:  # type: ignore[override]
        return {"fly": Passage("fly"), "swim": Passage("swim")}.get(self.mode.name, Passage("walk", self.clearance))

    @property
    def gait(self) -> str:
        return {"fly": "flies", "swim": "swims"}.get(self.mode.name, "moves")

    @cached_property
    def pace(self) -> int:
        """The cubes in one move."""
        return self.hindrance.speed(self.mode.speed) // (2 if self.hindrance.prone else 1)

    @property
    def creature(self) -> bool:
        return self.mode.name == "fly"

    @property
    def adrift(self) -> str:
        return ""

    @cached_property
    def hovers(self) -> bool:
        return self.mode.maneuver == "hover"

    @cached_property
    def faces_freely(self) -> bool:
        return self.hovers and dict(self.exit_rules)["hover"] == "any" and not self.bound

    @property
    def counts_turns(self) -> bool:
        return not self.faces_freely

    @cached_property
    def _headings(self) -> int:
        return _LEVEL if self.mode.name == "land" else len(NAMES)

    @cached_property
    def _exits(self) -> tuple[tuple[int, ...], ...]:
        return _exits_within(dict(self.exit_rules)[self.mode.maneuver], self._headings)

    @cached_property
    def _run_needed(self) -> int:
        return 0 if self.hovers else self.space

    @cached_property
    def _minimum(self) -> int:
        return self.min_move if self.mode.name == "fly" and not self.hovers else 0

    @cached_property
    def pivots(self) -> bool:
        return self.hovers or self.mode.name != "fly"

    def step(self, helm: CubesHelm, word: Word, rough: bool = False) -> Step | Refused:
        if self.bound and (refused := self.barred(helm, word)):
            return refused
        if word.verb not in ("go", "face"):
            return Refused(f"there is no {word.verb} in these rules; name the direction to go in")
        if word.amount >= self._headings:
            return Refused("on land it keeps to the eight level directions")
        return self._go(helm, word.amount, 1 + rough) if word.verb == "go" else self._pivot(helm, word.amount)

    def _go(self, helm: CubesHelm, to: int, cost: int) -> Step | Refused:
        if helm.left < cost:
            return Refused(self._too_dear(helm, "difficult ground" if cost > 1 else "a step", cost))
        turns = to != helm.heading
        if turns and helm.run < self._run_needed:
            return Refused(
                f"a unit of space {self.space} must go {counted(self.space, 'cube')} on one heading before it turns,"
                f" and it has gone {helm.run} heading {NAMES[helm.heading]}"
            )
        if turns and to not in self._exits[helm.heading]:
            return Refused(self._too_sharp(helm, to))
        run = 1 if turns else min(helm.run + 1, LONG_RUN)
        after = CubesHelm(to, to % _LEVEL if to < _VERTICAL else helm.compass, run, helm.left - cost, helm.moved + 1)
        return Step(after, (Leg(*VECTORS[to], self.passage),), cost, turns and self.counts_turns)

    def _pivot(self, helm: CubesHelm, to: int) -> Step | Refused:
        if not self.pivots:
            return Refused("a flier without hover cannot turn on the spot; it turns by stepping in a new direction")
        if to == helm.heading:
            return Step(helm)
        cost = 0 if self.hovers else self.pivot_cost
        if helm.left < cost:
            return Refused(self._too_dear(helm, "a pivot", cost))
        return Step(self.pointed(helm, NAMES[to])._replace(run=0, left=helm.left - cost), (), cost, 1)

    def _too_dear(self, helm: CubesHelm, what: str, cost: int) -> str:
        return f"{what} costs {counted(cost, 'cube')} and it has {helm.left} left (speed {self.pace})"

    def _too_sharp(self, helm: CubesHelm, to: int) -> str:
        allowed = [NAMES[index] for index in self._exits[helm.heading]]
        barred = [name for name in NAMES[: self._headings] if name not in allowed]
        rule = f"only {listed(allowed, 'or')}" if len(allowed) <= len(barred) else f"any way but {listed(barred, 'or')}"
        return (
            f"{NAMES[to]} is too sharp a turn. With {self.mode.maneuver} maneuverability and heading"
            f" {NAMES[helm.heading]}, it may go {rule}"
        )

    def words(self, helm: CubesHelm) -> Sequence[Word]:
        turns = self._exits[helm.heading] if helm.run >= self._run_needed else (helm.heading,)
        words = [GO[to] for to in turns] if helm.left else []
        if self.pivots and not self.faces_freely and (self.hovers or helm.left >= self.pivot_cost):
            words += [word for word in FACE[: self._headings] if word.amount != helm.heading]
        return words

    def ending(self, helm: CubesHelm) -> Ending:
        return SAFE if helm.moved >= self._minimum or self.hindrance.borne else _FALLS

    def facing(self, helm: CubesHelm) -> str:
        return NAMES[helm.heading]

    def merged(self, helm: CubesHelm, lasting: bool = False) -> CubesHelm:
        moved = min(helm.moved, self._minimum)
        if lasting and len(self.modes) > 1:
            return CubesHelm(helm.heading, helm.compass, min(helm.run, self.space), helm.left, moved)
        if self.faces_freely:
            return CubesHelm(0, 0, 0, helm.left)
        return CubesHelm(helm.heading, helm.heading % _LEVEL, min(helm.run, self._run_needed), helm.left, moved)

    def spare(self, helm: CubesHelm) -> tuple[CubesHelm, float]:
        return helm._replace(left=PLENTY), helm.left

    def extent(self, helm: CubesHelm) -> Extent:
        rise = 0 if self.mode.name == "land" else helm.left
        return Extent(helm.left, rise, rise)

    def utmost(self) -> Extent:
        speed = self.hindrance.speed(max(mode.speed for mode in self.modes))
        return Extent(speed, speed, speed)

    def next_round(self, helm: CubesHelm) -> CubesHelm:
        """Also how a helm enters this mode."""
        heading = helm.heading if helm.heading < self._headings else helm.compass
        return CubesHelm(heading, helm.compass, helm.run, self.pace)

    def openers(self, helm: CubesHelm) -> Sequence[Word]:
        modes = [Word("mode", 0, mode.name) for mode in self.modes if mode != self.mode]
        return [*modes, DOUBLE, *(() if self.pivots else LINE_UP)]

    def prepare(self, helm: CubesHelm, word: Word, footing: Footing) -> Start | Refused:
        if self.bound and (refused := self.barred(helm, word)):
            return refused
        if word.verb == "double":
            if self.hindrance.helpless:
                return Refused(self.hindrance.why_helpless)
            return Start((word,), self, helm._replace(left=helm.left + self.pace))
        if word.verb == "line up":
            if self.pivots or not footing.grounded:
                return Refused("only a flier on the ground may line up for nothing")
            return Start((word,), self, self.pointed(helm, word.detail))
        mode = changed_mode(self.modes, self.mode, word.detail, footing)
        if isinstance(mode, Refused):
            return mode
        creature = replace(self, mode=mode)
        return Start((word,), creature, creature.next_round(helm))

    def stand(self, helm: CubesHelm, *, doubled: bool, free: bool) -> tuple["Creature", CubesHelm] | Refused:
        """It takes one whole move, so only the second of a double move can be left."""
        if not self.hindrance.prone:
            return Refused("it is not prone")
        up = replace(self, hindrance=self.hindrance._replace(prone=""), stood=True)
        if free:
            return up, up.repaced(helm, self.hindrance, doubled)
        if self.hindrance.helpless:
            return Refused(self.hindrance.why_helpless)
        if helm.left < self.pace:
            return Refused("standing takes a whole move, and it has used some of this one")
        return up, helm._replace(left=up.pace if doubled and helm.left >= 2 * self.pace else 0)

    def remarks(self, helm: CubesHelm) -> Remarks:
        return Remarks(sheds=("prone",) * self.stood)

    def compass(self, helm: CubesHelm) -> int:
        return helm.compass

    def left(self, helm: CubesHelm) -> float:
        return helm.left

    def carry(self, helm: CubesHelm) -> dict[str, Any]:
        return {"mode": self.mode.name, "run": helm.run, "compass": SQUARE.facings[helm.compass]}

    def state(self, helm: CubesHelm) -> tuple[str, ...]:
        state = in_words(self.mode.name, self.pace, self.mode.maneuver)
        owed = self._run_needed - helm.run
        return (state, f"{counted(owed, 'cube')} straight before it can turn") if owed > 0 else (state,)

    def pointed(self, helm: CubesHelm, facing: str) -> CubesHelm:
        to = NAMES.index(facing)
        return helm._replace(heading=to, compass=to % _LEVEL if to < _VERTICAL else helm.compass, run=LONG_RUN)

    def come_about(self, helm: CubesHelm, facing: str) -> CubesHelm:
        return self.pointed(helm, facing)._replace(run=0)

    def forced(self, helm: CubesHelm, word: Word) -> Step | Refused:
        if word.verb not in ("go", "face") or word.amount >= self._headings:
            return self.step(helm, word)
        leg = Leg(*VECTORS[word.amount], self.passage._replace(clearance=None))
        return Step(self.pointed(helm, word.detail), (leg,) * (word.verb == "go"))

    def shortfall(self, helm: CubesHelm) -> str:
        least = counted(self._minimum, "cube")
        return f"a flier without hover must move at least {least} to stay up, and it has moved {helm.moved}"

    def speed(self, helm: CubesHelm) -> str:
        return f"speed {self.pace}"

    def fall_damage(self, drop: int) -> tuple[int, int]:
        return min(drop // 2, limits.DICE), 10

    def fell(self, helm: CubesHelm, drop: int, landed: bool) -> Fall:
        words = f"falls {counted(drop, 'cube')}" + " to the ground" * landed
        return Fall(helm, words, self.fall_damage(drop))

    def expand(self, helm: CubesHelm, term: Term, start: Footing | None) -> Sequence[Word] | Refused:
        if term.verb not in ("turn", "face", "head", "forward", "up", "down", *PITCH_OF):
            return super().expand(helm, term, start)
        to = NAMES.index(self._aim(helm, term))
        if term.verb not in ("turn", "face"):
            return [GO[to]] * (term.count or 1)
        if start and start.grounded and not self.pivots:
            return [LINE_UP[to]] if to < _LEVEL else Refused("a flier lines up on one of the eight level directions")
        return [FACE[to]] * (self.pivots or to != helm.heading)

    def _aim(self, helm: CubesHelm, term: Term) -> str:
        if term.detail or term.verb in ("up", "down"):
            return term.detail or term.verb
        if term.verb == "forward" and not term.notches:
            return NAMES[helm.heading]
        pitch = PITCH_OF.get(term.verb, VECTORS[helm.heading][2] if helm.heading < _VERTICAL else 0)
        return SQUARE.facings[(helm.compass + term.notches) % _LEVEL] + PITCHES[pitch]

    def ahead(self, helm: CubesHelm) -> Word:
        return GO[helm.heading]

    def instead(self, helm: CubesHelm, word: Word) -> Sequence[Sequence[Word]]:
        if word.verb not in ("go", "face"):
            return []
        to = word.amount
        pivots = [[FACE[to], GO[to]], *([[LINE_UP[to], GO[to]]] if to < _LEVEL else [])]
        between = sorted(
            (via for via in self._exits[helm.heading] if via != helm.heading),
            key=lambda via: sum((a - b) ** 2 for a, b in zip(VECTORS[via], VECTORS[to], strict=True)),
        )[:2]
        curves = [[GO[via]] * self._run_needed + [GO[to]] for via in between]
        return [[GO[to]], *pivots, *curves, *([GO[via]] for via in between)]
