"""The numbers of the zones rules that a GM may change."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from rules import limits
from rules.answers import RuleTable
from rules.house import HouseRule, choice_rule, number_rule, switch_rule
from rules.names import fold, quoted
from rules.refusal import Refusal


def _decimal_rule(name: str, default: str, help: str, low: int, high: int, examples: tuple[str, ...]) -> HouseRule:
    def read(text: str) -> str:
        found = re.fullmatch(r"x? ?([0-9]{1,4}(?:[.,][0-9]{1,2})?) ?(?:x|×|°|deg|degrees)?", fold(text))
        if not found:
            raise Refusal("unreadable", f"{name} must be a number such as {default}, not {quoted(text)}.")
        number = float(found[1].replace(",", "."))
        if not low <= number <= high:
            raise Refusal("limit", f"{name} must be from {low} to {high}, not {number:g}.")
        return f"{number:g}"

    return HouseRule(name, default, help, read, examples)


def _read_zone_rules(text: str) -> str:
    other_names = {"fate": "plain", "plain fate": "plain", "fate core": "plain", "sector": "sectors"}
    return choice_rule("zone_rules", "sectors", "", ("sectors", "plain")).read(other_names.get(fold(text), text))


ZONE_RULES = HouseRule(
    "zone_rules",
    "sectors",
    "sectors gives each zone sides and depths; plain is Fate Core's, a move for each border",
    _read_zone_rules,
    ("sectors", "plain"),
    closed=True,
)
ZONES_SEEN = number_rule("zones_seen", 1, "In plain Fate, how many zones off units can see and shoot", 1, limits.ZONES)
WHEEL_RATIO = _decimal_rule("wheel_ratio", "1.5", "Ratio of a wheel round an unmarked corner", 1, 5, ("1.5", "2"))
MARKED_RATIO = _decimal_rule("marked_ratio", "2", "Ratio of a wheel round a marked corner", 1, 5, ("2", "2.5"))
MARKED_ANGLE = _decimal_rule("marked_angle", "67.5", "The least bend that marks a corner", 1, 180, ("45", "67.5"))
OPPOSITE_ANGLE = _decimal_rule(
    "opposite_angle", "157.5", "Sides that face this far apart are opposite", 90, 180, ("135", "157.5")
)
PROPORTION = _decimal_rule("proportion", "1.5", "A zone longer than this times its width is flagged", 1, 200, ("2",))
LANE_DEBT = switch_rule("lane_debt", True, "Leaving a lane early first costs the moves that it saved")
HOUSE_RULES = (ZONE_RULES, ZONES_SEEN, WHEEL_RATIO, MARKED_RATIO, MARKED_ANGLE, OPPOSITE_ANGLE, PROPORTION, LANE_DEBT)

_DEPTHS_SHOWN = range(1, 6)


@dataclass(frozen=True)
class Steering:
    """The house rules that movement depends on."""

    wheel_ratio: Fraction
    marked_ratio: Fraction
    marked_angle: float
    opposite_angle: float
    lane_debt: bool
    plain: bool

    @classmethod
    def of(cls, house: Mapping[str, str]) -> "Steering":
        return cls(
            Fraction(WHEEL_RATIO.value(house)),
            Fraction(MARKED_RATIO.value(house)),
            float(MARKED_ANGLE.value(house)),
            float(OPPOSITE_ANGLE.value(house)),
            LANE_DEBT.value(house) == "on",
            is_plain(house),
        )


def is_plain(house: Mapping[str, str]) -> bool:
    """Whether a unit is in a zone and nowhere within it."""
    return ZONE_RULES.value(house) == "plain"


def wheel_cost(depth: int, ratio: Fraction) -> int:
    """Depth × ratio − depth, rounded up."""
    return -(-depth * ratio.numerator // ratio.denominator) - depth


def tables(house: Mapping[str, str]) -> list[RuleTable]:
    def shown(rule: HouseRule) -> str:
        return rule.value(house) + "*" * (rule.value(house) != rule.default)

    if is_plain(house):
        rows = (("a border", "1"), ("a costly border", "1 + its cost"), ("into a difficult zone", "1 more"))
        return [RuleTable("Moves to cross", ("crossing", "moves"), rows)]
    wheels = tuple(
        (corner, shown(rule), *(str(wheel_cost(depth, Fraction(rule.value(house)))) for depth in _DEPTHS_SHOWN))
        for corner, rule in (("unmarked", WHEEL_RATIO), ("marked", MARKED_RATIO))
    )
    others = tuple((rule.name, shown(rule)) for rule in (MARKED_ANGLE, OPPOSITE_ANGLE, PROPORTION, LANE_DEBT))
    return [
        RuleTable("Moves to wheel, by depth", ("corner", "ratio", *map(str, _DEPTHS_SHOWN)), wheels),
        RuleTable("Corners, shapes and lanes", ("rule", "value"), others),
    ]
