"""What conditions do to a piece. Each system picks a table of meanings, and any other word is only a label."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from rules.field import Condition, Field, Piece
from rules.house import switch_rule
from rules.names import fold, listed
from rules.refusal import Refusal

BINDING = switch_rule("conditions", True, "Conditions such as immobilized change how units move; off makes them labels")

_PACE = ("held", "prone", "halvings", "at_most", "less", "lost_actions", "speed_mod")
_SPELLINGS = {
    "immobilised": "immobilized",
    "immobile": "immobilized",
    "paralysed": "paralyzed",
    "exhausted": "exhaustion",
    "no reactions": "no reaction",
}
_NAME = re.compile(r"(?P<word>.*?)(?: (?:level )?(?P<value>\d{1,4}))?(?: ?\(.*| (?:by|from|until|save ends)\b.*)?")


@dataclass(frozen=True)
class Meaning:
    """What one condition does. Speeds are in cells."""

    holds: bool = False  # it cannot move, but for teleports and forced moves
    helpless: bool = False  # it cannot act
    prone: bool = False
    halves: bool = False
    at_most: int | None = None
    less_a_level: int = 0
    halves_from: int | None = None  # a level
    holds_from: int | None = None
    costs_actions: bool = False  # as many as its value. Given a value, it does not hold
    no_reaction: bool = False
    invisible: bool = False
    loses_turn: bool = False  # its next, and then the condition ends
    falls: Literal["never", "without hover", "always"] = "never"  # a flier, as its turn comes


class Hindrance(NamedTuple):
    """All that binds one piece. Each string is the condition to blame, as it is shown, or empty."""

    held: str = ""
    helpless: str = ""
    prone: str = ""
    slowed: str = ""  # any that take from its speed or its actions
    halvings: int = 0
    at_most: int | None = None
    less: int = 0
    lost_actions: int = 0
    no_reaction: bool = False  # also when it is helpless
    invisible: bool = False
    loses_turn: str = ""
    falls: str = ""
    falls_without_hover: str = ""
    words: frozenset[str] = frozenset()  # the conditions that mean something, each in its one spelling
    speed_mod: int = 0  # the stat, in the unit of the budget
    borne: bool = False  # a grapple keeps it up

    def speed(self, full: int, cell: int = 1) -> int:
        """What is left of a speed or a budget, of which `cell` pays for one cell. Being prone is left to the system."""
        speed = max(0, full + self.speed_mod - self.less * cell)
        if self.halvings:
            speed = speed // (cell * 2**self.halvings) * cell
        return 0 if self.held else speed if self.at_most is None else min(speed, self.at_most * cell)

    @property
    def pace(self) -> dict[str, Any]:
        """What its speed depends on, as JSON, to be kept with a move that is under way."""
        plain = self._replace(held="held" * bool(self.held), prone="prone" * bool(self.prone))
        return {name: value for name in _PACE if (value := getattr(plain, name))}

    @property
    def why_stuck(self) -> str:
        if self.held:
            return f"it cannot move ({self.held})"
        return f"its pilot cannot act ({self.helpless}), so it can only hold"

    @property
    def why_helpless(self) -> str:
        return f"it cannot act ({self.helpless})"

    def blamed(self, refusal: Refusal) -> Refusal:
        """An order's refusal, with any conditions that shorten the move and that it does not name already."""
        unnamed = [name for name in (self.slowed, self.prone) if name and name not in refusal.message]
        if not unnamed or self.held or refusal.code not in ("illegal", "unreachable"):
            return refusal
        message = f"{refusal.message} Its move is cut short by its conditions: {', '.join(unnamed)}."
        return Refusal(refusal.code, message, refusal.step, refusal.offers, refusal.goal)

    def fall(self, hovers: bool) -> str:
        """The condition that brings it down as its turn comes, if it is flying."""
        return self.falls or ("" if hovers else self.falls_without_hover)


UNHINDERED = Hindrance()


@dataclass(frozen=True)
class ConditionRules:
    """After a `valued` name, a bare number is a value and not rounds."""

    meanings: Mapping[str, Meaning]
    valued: frozenset[str] = frozenset({"exhaustion", "ongoing"})
    held_fliers_fall: bool = False  # without hover, whatever holds them

    def but(self, **meanings: Meaning) -> "ConditionRules":
        return replace(self, meanings={**self.meanings, **meanings})

    def on(self, field: Field, piece: Piece) -> Hindrance:
        """What binds the piece now. With the option `conditions` off, only its `speed_mod` and grapples do."""
        if not (piece.conditions or piece.grapples or "speed_mod" in piece.stats):  # asked of all units, for each move
            return UNHINDERED
        found = Hindrance(speed_mod=int(piece.stats.get("speed_mod", 0)))
        if piece.conditions and BINDING.value(field.house) == "on":
            for word, value, shown in _in_force(piece.conditions, field):
                if word in self.meanings:
                    found = self._with(found, word, value, shown)
        if piece.grapples:
            return found._replace(held=grappled_with(field, piece), borne=True, falls="", falls_without_hover="")
        return found

    def _with(self, was: Hindrance, word: str, value: int | None, shown: str) -> Hindrance:
        means, level = self.meanings[word], 1 if value is None else value
        holds = (means.holds and not (means.costs_actions and value)) or _reached(level, means.holds_from)
        halves = means.halves or _reached(level, means.halves_from)
        slows = halves or means.at_most is not None or means.less_a_level or means.costs_actions
        falls = means.falls == "without hover" or (holds and self.held_fliers_fall)
        again = word in was.words
        return was._replace(
            held=was.held or shown * holds,
            helpless=was.helpless or shown * means.helpless,
            prone=was.prone or shown * means.prone,
            slowed=", ".join(filter(None, [was.slowed, shown * bool(slows)])),
            halvings=was.halvings + (halves and not again),
            at_most=min((most for most in (was.at_most, means.at_most) if most is not None), default=None),
            less=max(was.less, level * means.less_a_level),
            lost_actions=max(was.lost_actions, level * means.costs_actions),
            no_reaction=was.no_reaction or means.no_reaction or means.helpless,
            invisible=was.invisible or means.invisible,
            loses_turn=was.loses_turn or word * means.loses_turn,
            falls=was.falls or shown * (means.falls == "always"),
            falls_without_hover=was.falls_without_hover or shown * falls,
            words=was.words | {word},
        )


def grappled_with(field: Field, piece: Piece) -> str:
    """ "grappled with Raider". It names only pieces of the field."""
    names = {each.id: each.name for each in field.pieces}
    return f"grappled with {listed(dict.fromkeys(names.get(id, 'something unseen') for id in piece.grapples))}"


def _reached(level: int, threshold: int | None) -> bool:
    return threshold is not None and level >= threshold


def _in_force(conditions: Iterable[Condition], field: Field) -> Iterable[tuple[str, int | None, str]]:
    for each in conditions:
        if each.lasts((field.round, field.turn)) and each.value != 0:
            word, value = word_of(each.name)
            yield word, value if each.value is None else each.value, each.label


@lru_cache(maxsize=1024)
def word_of(name: str) -> tuple[str, int | None]:
    """The condition that a name stands for, and any level in it: `Grappled by Orc`, `exhaustion level 2`."""
    found = _NAME.fullmatch(fold(name))
    assert found
    return _SPELLINGS.get(found["word"], found["word"]), int(found["value"]) if found["value"] else None


def without_level(name: str) -> str:
    return re.sub(r"(?i) level \d+$", "", name)


def exchanged(old: Iterable[Condition], shed: Iterable[str], gained: Sequence[Condition]) -> tuple[Condition, ...]:
    """Without those that are `shed`, however they were spelled, and with those `gained` in place of any alike."""
    gone = {*shed, *(word_of(each.name)[0] for each in gained)}
    return (*(each for each in old if word_of(each.name)[0] not in gone), *gained)


_HELD, _OUT = Meaning(holds=True), Meaning(holds=True, helpless=True)
_OUT_AND_FALLS = replace(_OUT, falls="always")
_SURPRISED = Meaning(no_reaction=True, loses_turn=True)
_PF2E_VALUED = frozenset(
    "clumsy doomed drained dying enfeebled frightened sickened slowed stunned stupefied wounded".split()  # noqa: SIM905
)

COMMON = ConditionRules(
    {
        **dict.fromkeys(("immobilized", "grappled", "grabbed", "restrained"), _HELD),
        **dict.fromkeys(("paralyzed", "petrified", "unconscious", "dying", "stunned"), _OUT),
        **dict.fromkeys(("blinded", "no reaction"), Meaning(no_reaction=True)),
        "incapacitated": Meaning(helpless=True),
        "slowed": Meaning(halves=True),
        "invisible": Meaning(invisible=True),
    }
)
# In both games, whoever is unconscious is prone too.
_GROUNDING = COMMON.but(prone=Meaning(prone=True, falls="always"), unconscious=_OUT_AND_FALLS, dying=_OUT_AND_FALLS)
FOURTH = _GROUNDING.but(
    slowed=Meaning(at_most=2),
    stunned=replace(_OUT, falls="without hover"),
    dazed=Meaning(no_reaction=True),
    surprised=_SURPRISED,
)
PF2E = replace(_GROUNDING, valued=COMMON.valued | _PF2E_VALUED).but(
    slowed=Meaning(costs_actions=True), stunned=replace(_OUT, costs_actions=True)
)
_FIFTH = replace(COMMON, held_fliers_fall=True).but(prone=Meaning(prone=True, falls="without hover"))
FIFTH_2014 = _FIFTH.but(exhaustion=Meaning(halves_from=2, holds_from=5), surprised=_SURPRISED)
FIFTH_2024 = _FIFTH.but(
    incapacitated=Meaning(helpless=True, falls="without hover"),
    stunned=Meaning(helpless=True, falls="without hover"),
    exhaustion=Meaning(less_a_level=1),
)
