"""How far units see, and the options that say how cover is judged."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from rules.board.sight.cover import CoverRules
from rules.field import Piece
from rules.house import HouseRule, choice_rule, switch_rule, whole_number
from rules.names import fold, quoted
from rules.refusal import Refusal
from rules.stats import StatRule
from rules.system import Stat

UNLIMITED = "unlimited"
_FARTHEST = 10_000
_NO_LIMIT = (UNLIMITED, "no limit", "none", "off", "all", "infinite")


@dataclass(frozen=True)
class Eyesight:
    """Distances are kept in `unit`. `spellings` are patterns that may follow a number, each with its worth in that."""

    unit: str
    spellings: tuple[tuple[str, Fraction | int], ...]
    examples: tuple[str, ...]
    default: str = UNLIMITED

    @property
    def stats(self) -> tuple[StatRule, ...]:
        helps = {
            "sight": f"How far it sees, in {self.unit} (the battle's sight)",
            "darkvision": f"It sees at least this far, in {self.unit}, however short its sight is",
        }
        return tuple(StatRule(Stat(name, helps[name], self.examples), partial(self._read, name)) for name in helps)

    @property
    def option(self) -> HouseRule:
        help = f"How far units see, in {self.unit}. Make it short for darkness"
        return HouseRule("sight", self.default, help, partial(self._read, "sight"), (*self.examples, UNLIMITED))

    def of(self, viewer: Piece | str, house: Mapping[str, str]) -> int | None:
        """None for no limit. From a place, it is the battle's."""
        stats = {} if isinstance(viewer, str) else viewer.stats
        distances = stats.get("sight", house.get("sight", self.default)), stats.get("darkvision", "0")
        return None if UNLIMITED in distances else max(map(int, distances))

    def _read(self, name: str, text: str) -> str:
        typed = fold(text).strip("\"'. ")
        if typed in _NO_LIMIT:
            return UNLIMITED
        for spelling, worth in (("", 1), *self.spellings):
            if found := re.fullmatch(rf"(-?\d{{1,9}}|\d{{1,3}},\d{{3}}) ?(?:{spelling})", typed):
                distance = int(found[1].replace(",", "")) * worth // 1
                return str(whole_number(str(distance), 0, _FARTHEST, name))
        example = f"like {self.examples[0]}, or {UNLIMITED}"
        raise Refusal("unreadable", f"{name} must be a whole number of {self.unit}, {example}, not {quoted(text)}.")


IN_CUBES = Eyesight("cubes", (("cubes?|squares?|sq", 1), ("ft|feet", Fraction(1, 5))), ("6", "12"))
IN_FEET = Eyesight("feet", (("ft|feet", 1), ("squares?|sq", 5)), ("30", "60"))
IN_CELLS = Eyesight("cells", (("cells?|hex(?:es)?|squares?|sq", 1),), ("6", "12"))
IN_MOVES = Eyesight("moves", (("moves?", 1),), ("2", "6"), default="4")


def cover_option(rules: CoverRules) -> HouseRule:
    help = "Whether cover is judged by lines from corners, or by one between centres"
    by_name = choice_rule("cover", rules.method, help, ("corners", "centres"))

    def read(text: str) -> str:
        return by_name.read("centres" if fold(text) in ("centre", "center", "centers") else text)

    return HouseRule("cover", rules.method, help, read, by_name.examples, closed=True)


def flanking_option(rules: CoverRules) -> HouseRule:
    return switch_rule("flanking", rules.flanking, "Whether two allies on opposite sides of an enemy flank it")


def sight_options(eyesight: Eyesight, rules: CoverRules) -> tuple[HouseRule, ...]:
    """Those of a system with cells."""
    return eyesight.option, cover_option(rules), flanking_option(rules)
