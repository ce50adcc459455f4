"""House rules: the numbers and table cells that a GM may change for one battle."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from rules.names import fold, listed, quoted
from rules.refusal import Refusal

_YES = frozenset({"yes", "y", "on", "true", "1"})
_NO = frozenset({"no", "n", "off", "false", "0"})


@dataclass(frozen=True)
class HouseRule:
    """`read` turns what the GM typed into the one spelling that is stored, or raises a `Refusal`.

    One that is `closed` has no other values than its `examples`.
    """

    name: str
    default: str
    help: str
    read: Callable[[str], str]
    examples: tuple[str, ...] = ()
    closed: bool = False

    def value(self, house: Mapping[str, str]) -> str:
        return house.get(self.name, self.default)


def whole_number(text: str, low: int, high: int, what: str) -> int:
    """A whole number within bounds."""
    typed = re.sub(r"^([+-]) ", r"\1", fold(text))
    if not re.fullmatch(r"[+-]?\d{1,9}", typed):
        raise Refusal("unreadable", f"{what} must be a whole number from {low} to {high}, not {quoted(text)}.")
    if not low <= int(typed) <= high:
        raise Refusal("limit", f"{what} must be from {low} to {high}, not {int(typed)}.")
    return int(typed)


def yes_or_no(text: str, what: str) -> bool:
    if fold(text) not in _YES | _NO:
        raise Refusal("unreadable", f"{what} must be yes or no (or on or off), not {quoted(text)}.")
    return fold(text) in _YES


def number_rule(name: str, default: int, help: str, low: int, high: int) -> HouseRule:
    return HouseRule(name, str(default), help, lambda text: str(whole_number(text, low, high, name)))


def switch_rule(name: str, default: bool, help: str) -> HouseRule:
    """A rule stored as `on` or `off`."""
    spelled = {True: "on", False: "off"}
    return HouseRule(
        name, spelled[default], help, lambda text: spelled[yes_or_no(text, name)], ("on", "off"), closed=True
    )


def choice_rule(name: str, default: str, help: str, choices: tuple[str, ...]) -> HouseRule:
    def read(text: str) -> str:
        if fold(text) not in choices:
            raise Refusal("unreadable", f"{name} must be {listed(choices, 'or')}, not {quoted(text)}.")
        return fold(text)

    return HouseRule(name, default, help, read, choices, closed=True)
