"""Reading and showing the table cells that a GM may change."""

import re
from collections.abc import Mapping

from rules.house import HouseRule, whole_number
from rules.names import fold, quoted
from rules.refusal import Refusal


def shown(rule: HouseRule, house: Mapping[str, str], words: str | None = None) -> str:
    """The value in force, or `words` for it, with an asterisk if the GM has changed it."""
    value = rule.value(house)
    return (value if words is None else words) + "*" * (value != rule.default)


def read_numbers(text: str, what: str, count: int, low: int, high: int, example: str) -> list[int]:
    """A row of whole numbers, such as `1/4/4/3`."""
    parts = [part for part in re.split(r"[ /,;|\\]+", fold(text).strip("\"'()[] ")) if part]
    if len(parts) != count:
        raise Refusal("unreadable", f"{what} takes {count} numbers, like {example}, not {quoted(text)}.")
    return [whole_number(part, low, high, f"Each number of {what}") for part in parts]


def numbers_rule(name: str, default: str, help: str, low: int, high: int) -> HouseRule:
    """A rule with as many numbers as its default, stored with slashes between."""

    def read(text: str) -> str:
        return "/".join(map(str, read_numbers(text, name, default.count("/") + 1, low, high, default)))

    return HouseRule(name, default, help, read, (default,))


def numbers(stored: str) -> tuple[int, ...]:
    return tuple(map(int, stored.split("/")))
