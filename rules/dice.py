"""Dice notation. The dice themselves are handed in, so the rules hold no randomness."""

from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Protocol

from lark import Lark, Token, Tree, UnexpectedInput

from rules import limits
from rules.names import fold, quoted
from rules.refusal import Refusal

_GRAMMAR = r"""
start: [SIGN] term (SIGN term)*
term: (pool | NUMBER) [_TIMES NUMBER]
pool: [NUMBER] "d" [NUMBER | FATE | PERCENT] [KEEP [NUMBER]]
SIGN: "+" | "-"
_TIMES: "*" | "x" | "×"
FATE: "f"
PERCENT: "%"
KEEP: /k ?[hl]?/
NUMBER: /[0-9]{1,9}(?![0-9])/
%ignore " "
"""
_EXAMPLES = "Write dice like 2d6+1, d20, 2d20kh1 (keep the highest), 4dF, d% or 2D."
_D66 = "d6 x 10 + d6"  # Traveller's tables read two dice as tens and units
_FATE_FACES = {-1: "−", 0: "0", 1: "+"}


class Dice(Protocol):
    def roll(self, sides: int) -> int:
        """One face, from 1 to `sides`."""


@dataclass(frozen=True)
class Rolled:
    """`faces` are as the dice gave them. `working` shows each: "2d20kh1 (17, 4 dropped) + 5 = 22"."""

    total: int
    faces: tuple[int, ...]
    working: str


@dataclass(frozen=True)
class _Pool:
    """Like dice, of which the `keep` highest or lowest count. A Fate die is a d3 read as −, 0 or +."""

    count: int
    sides: int | Literal["F"]
    keep: int
    lowest: bool = False

    def __str__(self) -> str:
        kept = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep < self.count else ""
        return f"{self.count}d{self.sides}{kept}"

    @property
    def bounds(self) -> tuple[int, int]:
        return (-self.keep, self.keep) if self.sides == "F" else (self.keep, self.keep * self.sides)

    def roll(self, dice: Dice) -> Rolled:
        faces = tuple(dice.roll(3 if self.sides == "F" else self.sides) for _ in range(self.count))
        values = [face - 2 if self.sides == "F" else face for face in faces]
        kept = sorted(range(self.count), key=values.__getitem__, reverse=not self.lowest)[: self.keep]
        shown = (
            f"{_FATE_FACES[value] if self.sides == 'F' else value}{'' if index in kept else ' dropped'}"
            for index, value in enumerate(values)
        )
        return Rolled(sum(values[index] for index in kept), faces, f"{self} ({', '.join(shown)})")


@dataclass(frozen=True)
class _Term:
    sign: int
    amount: _Pool | int
    times: int

    @property
    def bounds(self) -> list[int]:
        ends = self.amount.bounds if isinstance(self.amount, _Pool) else (self.amount, self.amount)
        return sorted(self.sign * end * self.times for end in ends)

    def roll(self, dice: Dice) -> Rolled:
        alone = self.amount.roll(dice) if isinstance(self.amount, _Pool) else Rolled(self.amount, (), str(self.amount))
        return Rolled(self.sign * alone.total * self.times, alone.faces, self.written(alone.working))

    def written(self, amount: str) -> str:
        return f"{'+' if self.sign > 0 else '−'} {amount}{f' × {self.times}' if self.times != 1 else ''}"


@dataclass(frozen=True)
class Formula:
    """Notation that has been read and checked. `str` gives its one spelling, which reads back the same."""

    terms: tuple[_Term, ...]

    def __str__(self) -> str:
        return " ".join(term.written(str(term.amount)) for term in self.terms).removeprefix("+ ")

    @property
    def count(self) -> int:
        """How many dice it rolls: none for a plain number."""
        return sum(term.amount.count for term in self.terms if isinstance(term.amount, _Pool))

    @property
    def lowest(self) -> int:
        return sum(term.bounds[0] for term in self.terms)

    @property
    def highest(self) -> int:
        return sum(term.bounds[1] for term in self.terms)

    def roll(self, dice: Dice) -> Rolled:
        """Roll from left to right."""
        parts = [term.roll(dice) for term in self.terms]
        total = sum(part.total for part in parts)
        working = " ".join(part.working for part in parts).removeprefix("+ ")
        return Rolled(total, tuple(face for part in parts for face in part.faces), f"{working} = {total}")


def read_dice(text: str) -> Formula:
    """The formula that `text` spells, in any case and spacing. A die with no sides given is Traveller's d6."""
    if len(text) > limits.DICE_LENGTH:
        raise Refusal("limit", f"A roll may have {limits.DICE_LENGTH} characters; this one has {len(text)}.")
    try:
        parts: list[Any] = _parser().parse(_D66 if fold(text) in ("d66", "1d66") else fold(text)).children
    except UnexpectedInput:
        raise Refusal("unreadable", f"{quoted(text)} is not a roll. {_EXAMPLES}") from None
    formula = Formula(tuple(_term(sign, term) for sign, term in zip(parts[::2], parts[1::2], strict=True)))
    if formula.count > limits.DICE:
        raise Refusal("limit", f"A roll may have {limits.DICE} dice; this one has {formula.count}.")
    return formula


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _term(sign: object, tree: Tree[Token]) -> _Term:
    amount, times = tree.children
    return _Term(-1 if sign == "-" else 1, _pool(amount) if isinstance(amount, Tree) else int(amount), _number(times))


def _pool(tree: Tree[Token]) -> _Pool:
    typed_count, typed_sides, keeping, typed_keep = tree.children
    count = _number(typed_count)
    keep = _number(typed_keep) if keeping else count
    sides: int | Literal["F"] = "F" if typed_sides == "f" else 100 if typed_sides == "%" else _number(typed_sides, 6)
    if count < 1:
        raise Refusal("limit", "A roll needs at least 1 die, not 0.")
    if sides != "F" and not 2 <= sides <= limits.DIE_SIDES:
        raise Refusal("limit", f"A die has from 2 to {limits.DIE_SIDES} sides, not {sides}.")
    if not 1 <= keep <= count:
        raise Refusal("limit", f"Of {count}d{sides} you can keep from 1 to {count}, not {keep}.")
    return _Pool(count, sides, keep, lowest=str(keeping).endswith("l"))


def _number(token: object, default: int = 1) -> int:
    return default if token is None else int(str(token))


def signed(modifier: int, name: str = "") -> str:
    """What follows the dice in a roll's working: ` + 2`, ` − 4 skill`, or nothing for 0."""
    return f" {'+' if modifier > 0 else '−'} {abs(modifier)} {name}".rstrip() if modifier else ""
