"""One cell or one swing of a vehicle that keeps a true heading."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from rules.geometry.lattice import Lattice
from rules.grid.flight.gauges import Remarks
from rules.grid.flight.hindered import Hindered
from rules.grid.flight.mishaps import Failure
from rules.grid.flight.pilot import FORWARD
from rules.grid.notation.terms import Term
from rules.names import counted
from rules.steps import SAFE, SHORT, Check, Ending, Extent, Footing, Passage, Refused, Start, Step, Word
from rules.systems.agility.tables import BANDS, DIFFICULTIES, EXCEPTIONAL, TICKS, degrees
from rules.systems.agility.words import DIALECT

_CIRCLE = 360 * TICKS
_PUSHES = {1: DIFFICULTIES["Difficult"], 2: DIFFICULTIES["Very Difficult"]}
_GRAV_PLATING = 2  # the g that occupants are spared
_FAILED_PUSH = 3


class AgilityHelm(NamedTuple):
    facing: int
    heading: int  # in ticks, like `turned`
    band: int
    left: int = 0
    turned: int = 0
    push: int = 0  # the Agility added this round, or _FAILED_PUSH
    lifted: int = 0
    crashed: int = 0


@dataclass(frozen=True)
class Craft(Hindered[AgilityHelm]):
    lattice: Lattice
    passage: Passage
    space: int
    agility: int
    skill: int
    rates: tuple[int, ...]  # its own, then with each push that the table has a row for
    cells: tuple[int, ...]  # by band, up to its highest
    grav: bool
    g_limit: int | None  # None while the g-force rule is off
    push_crashes: bool

    dialect = DIALECT

    @property
    def gait(self) -> str:
        return {"fly": "flies", "float": "sails"}.get(self.passage.way, "drives")

    @cached_property
    def _cells(self) -> tuple[int, ...]:
        """As its conditions leave them. Nothing moves a vehicle that is stopped."""
        return tuple(cells and self.hindrance.speed(cells) for cells in self.cells)

    def step(self, helm: AgilityHelm, word: Word, rough: bool = False) -> Step | Refused:
        if self.bound and (refused := self.barred(helm, word)):
            return refused
        if word.verb == "turn":
            return self._turn(helm, word.amount)
        if word.verb == "push":
            return self._push(helm, word.amount)
        if word.verb not in ("forward", "climb", "dive", "up", "down"):
            return Refused(f"there is no {word.verb} in these rules")
        if word.verb != "forward" and self.passage.way != "fly":
            return Refused("only a flier can change level")
        if word.verb in ("up", "down"):
            return self._rise(helm, word.verb)
        if not helm.left:
            return Refused(f"at {self.speed(helm)} it goes exactly {self._distance(helm)}, and it has none left")
        return Step(helm._replace(left=helm.left - 1), self.legs(helm, word.verb), 1)

    def _distance(self, helm: AgilityHelm) -> str:
        return self.lattice.counted(self._cells[min(helm.band, len(self.cells) - 1)])

    def _rate(self, helm: AgilityHelm) -> int:
        return self.rates[helm.push if helm.push < len(self.rates) else 0]

    def _turn(self, helm: AgilityHelm, notches: int) -> Step | Refused:
        rate, notch, way = self._rate(helm), self.lattice.notch * TICKS, 1 if notches > 0 else -1
        facing, heading, turned = helm.facing, helm.heading, helm.turned
        for _ in range(abs(notches)):
            swing = min(notch, rate - turned)
            if swing <= 0:
                pushed = ", pushed," * (rate != self.rates[0])
                return Refused(
                    f"at Agility {self.agility:+}{pushed} it turns {degrees(rate)} a round,"
                    f" and this would make {degrees(helm.turned + abs(notches) * notch)}"
                )
            heading, turned = (heading + way * swing) % _CIRCLE, turned + swing
            facing = self._nearest(heading, facing)
        return Step(helm._replace(facing=facing, heading=heading, turned=turned), turns=1)

    def expand(self, helm: AgilityHelm, term: Term, start: Footing | None) -> Sequence[Word] | Refused:
        """A facing that is asked for by name must be reached, which a swing of less than a notch may not do."""
        words = super().expand(helm, term, start)
        if term.verb not in ("face", "head") or isinstance(words, Refused) or not words or words[0].verb != "turn":
            return words
        step = self._turn(helm, words[0].amount)
        if isinstance(step, Refused) or self.facing(step.helm) == term.detail:
            return words
        return Refused(
            f"at {degrees(self._rate(helm))} a round, its true heading gets only to {degrees(step.helm.heading)},"
            f" which is still {self.facing(step.helm)}. Turn {'right' if words[0].amount > 0 else 'left'} now,"
            f" and it will come round to {term.detail} later",
            words,
        )

    def _nearest(self, heading: int, previous: int) -> int:
        """The facing nearest a true heading; a tie goes to the one nearer the previous facing."""
        notch, count = self.lattice.notch * TICKS, len(self.lattice.facings)
        below, past = divmod(heading, notch)
        choices = [(past, below), (notch - past, (below + 1) % count)]
        return min(choices, key=lambda each: (each[0], abs(self.lattice.short_turn(previous, each[1]))))[1]

    def _push(self, helm: AgilityHelm, levels: int) -> Step | Refused:
        if levels not in _PUSHES:
            return Refused("a push is by 1 or by 2")
        if helm.push or helm.turned:
            return Refused("it may push once a round, before its first turn")
        if levels >= len(self.rates):
            return Refused(f"it has Agility {self.agility:+}, and the turning table stops at +6")
        if self.rates[levels] <= self.rates[0]:
            return Refused(
                f"Agility {self.agility + levels:+} turns no faster than the {degrees(self.rates[0])} a round"
                f" that it has at {self.agility:+}"
            )
        failure = f"its turns are cut to {degrees(self.rates[0])}"
        if self.push_crashes and _PUSHES[levels] - EXCEPTIONAL - self.skill >= 2:
            failure += f" (with a crash at the end on a total of {_PUSHES[levels] - EXCEPTIONAL} or less)"
        check = Check("Push the turn", 2, 6, self.skill, _PUSHES[levels], failure)
        return Step(helm._replace(push=levels), check=check)

    def _rise(self, helm: AgilityHelm, verb: str) -> Step | Refused:
        if not self.grav:
            return Refused(f"only a grav flier can go straight {verb}; others climb or dive as they go")
        if helm.lifted:
            return Refused("it may go straight up or down one level a round")
        return Step(helm._replace(lifted=1), self.legs(helm, verb))

    def words(self, helm: AgilityHelm) -> Sequence[Word]:
        flies = self.passage.way == "fly"
        words = [FORWARD, *[Word("climb"), Word("dive")] * flies] if helm.left else []
        notches = math.ceil((self._rate(helm) - helm.turned) / (self.lattice.notch * TICKS))
        most = min(notches, len(self.lattice.facings) // 2)
        words += [Word("turn", way * count) for count in range(1, most + 1) for way in (1, -1)]
        if flies and self.grav and not helm.lifted:
            words += [Word("up"), Word("down")]
        if not helm.push and not helm.turned:
            words += [Word("push", levels) for levels in _PUSHES]
        return words

    def _g(self, helm: AgilityHelm) -> Fraction:
        return Fraction(helm.band * helm.turned, 180 * TICKS)

    def _criticals(self, helm: AgilityHelm) -> int:
        return 0 if self.g_limit is None else max(0, math.ceil(self._g(helm) - self.g_limit))

    def ending(self, helm: AgilityHelm) -> Ending:
        if self.hindrance.held:
            return SAFE
        return SHORT if helm.left else Ending("risky") if self._criticals(helm) else SAFE

    def merged(self, helm: AgilityHelm, lasting: bool = False) -> AgilityHelm:
        if not lasting and helm.turned >= self._rate(helm):
            return helm._replace(heading=helm.facing * self.lattice.notch * TICKS)
        return helm

    def extent(self, helm: AgilityHelm) -> Extent:
        rise = helm.left + self.grav if self.passage.way == "fly" else 0
        return Extent(helm.left, rise, rise)

    def utmost(self) -> Extent:
        return self.extent(AgilityHelm(0, 0, 0, max(self._cells)))

    def next_round(self, helm: AgilityHelm) -> AgilityHelm:
        band = 0 if helm.crashed else helm.band
        return AgilityHelm(helm.facing, helm.heading, band, self._cells[band])

    def openers(self, helm: AgilityHelm) -> Sequence[Word]:
        return [Word("faster"), Word("slower")]

    def prepare(self, helm: AgilityHelm, word: Word, footing: Footing) -> Start | Refused:
        if self.bound and (refused := self.barred(helm, word)):
            return refused
        if word.verb not in ("faster", "slower"):
            return Refused("these rules have one mode and no double move; change speed with faster or slower")
        band = helm.band + (1 if word.verb == "faster" else -1)
        if not 0 <= band < len(self.cells):
            return Refused("it is already stopped" if band < 0 else f"{self.speed(helm)} is its top speed")
        return Start((word,), self, self.next_round(helm._replace(band=band)))

    def compass(self, helm: AgilityHelm) -> int:
        return helm.facing

    def left(self, helm: AgilityHelm) -> float:
        return helm.left

    def carry(self, helm: AgilityHelm) -> dict[str, Any]:
        return {"band": helm.band, "heading": str(Fraction(helm.heading, TICKS))}

    def state(self, helm: AgilityHelm) -> tuple[str, ...]:
        state = self.speed(helm), f"turns {degrees(self.rates[0])} a round", self.aside(helm, helm)
        return tuple(filter(None, state))

    def aside(self, before: AgilityHelm, after: AgilityHelm) -> str:
        off_the_grid = after.heading != after.facing * self.lattice.notch * TICKS
        return f"true heading {degrees(after.heading)}" * off_the_grid

    def badges(self, helm: AgilityHelm) -> tuple[str, ...]:
        """Its band is its speed, unless a house rule or a condition makes that some other number of cells."""
        cells = self._cells[min(helm.band, len(self.cells) - 1)]
        return (f"speed {cells}" if cells == helm.band else f"speed band {helm.band}",)

    def remarks(self, helm: AgilityHelm) -> Remarks:
        criticals, force = self._criticals(helm), self._g(helm)
        harms = [f"takes {counted(criticals, 'critical hit')} from g-force"] * bool(criticals)
        harm = " and ".join(harms + [f"crashes at {self.speed(helm)}"] * helm.crashed)
        if self.g_limit is None:
            return Remarks(harm)
        felt = max(force - _GRAV_PLATING * self.grav, Fraction(0))
        note = f"The turn pulls {_g(force)} against a limit of {self.g_limit}; the occupants feel {_g(felt)}."
        return Remarks(harm, (note,) * bool(force), {"g": float(force), "criticals": criticals})

    def pointed(self, helm: AgilityHelm, facing: str) -> AgilityHelm:
        index = self.lattice.facings.index(facing)
        return helm._replace(facing=index, heading=index * self.lattice.notch * TICKS)

    def halted(self, helm: AgilityHelm) -> AgilityHelm:
        return helm._replace(band=0, left=0)

    def shortfall(self, helm: AgilityHelm) -> str:
        if helm.left:
            return f"at {self.speed(helm)} it must go exactly {self._distance(helm)}, and it has {helm.left} to go"
        turn = f"turning {degrees(helm.turned)} at band {helm.band}"
        return f"{turn} pulls {_g(self._g(helm))}, and its limit is {self.g_limit}"

    def speed(self, helm: AgilityHelm) -> str:
        return f"band {helm.band} ({BANDS[helm.band]})"

    def failed(self, helm: AgilityHelm, word: Word, effect: int) -> Failure:
        crashed = int(self.push_crashes and effect <= -EXCEPTIONAL)
        return Failure(helm._replace(push=_FAILED_PUSH, crashed=crashed), goes_on=True)

    def instead(self, helm: AgilityHelm, word: Word) -> Sequence[Sequence[Word]]:
        others = {"up": [[Word("climb")]], "down": [[Word("dive")]], "push": [[Word("push", 1)], [Word("push", 2)]]}
        return [*others.get(word.verb, []), *super().instead(helm, word)]


def _g(force: Fraction) -> str:
    return f"{round(float(force), 2):g} g"
