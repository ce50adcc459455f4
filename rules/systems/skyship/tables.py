"""The wind and turning tables, cell by cell."""

import re
from collections.abc import Mapping

from rules.answers import RuleTable
from rules.grid.house import numbers, numbers_rule, read_numbers, shown
from rules.house import HouseRule, number_rule, switch_rule, whole_number
from rules.names import fold, listed, quoted
from rules.refusal import Refusal
from rules.weather import STRONGEST

STRENGTHS = range(STRONGEST + 1)
CLASSES = ("A", "B", "C", "D")
DRIVES = ("sail", "oars", "magic", "engine", "wings", "fixed-wing")
PACES = ("slow", "medium", "fast")
# By degrees off the wind: the point of sail, and which of a rig's four numbers it uses.
POINTS_OF_SAIL = {
    0: ("in irons", None),
    30: ("close hauled", 0),
    60: ("close hauled", 0),
    90: ("beam reach", 1),
    120: ("broad reach", 2),
    150: ("broad reach", 2),
    180: ("running", 3),
}
LEVELS_A_PENALTY = {"B": 5, "C": 4, "D": 3}  # when pulling out of a plunge

# What the wind adds at each strength.
_SHARES = {
    "none": (0, 0, 0, 0, 0, 0, 0),
    "half": (0, 0, 1, 1, 2, 2, 3),
    "full": (0, 1, 2, 3, 4, 5, 6),
    "-half": (0, 0, -1, -1, -2, -2, -3),
    "-full": (0, -1, -2, -3, -4, -5, -6),
}
_WIND = {
    "sail": ("none", "half", "half", "full", "full", "full", "full"),
    "wings": ("-full", "-full", "none", "none", "none", "full", "full"),
}
_TURNING = {
    "A": ("3/1", "2/1", "1/1"),
    "B": ("2/2", "1/2", "1/3"),
    "C": ("1/3", "1/3", "1/4"),
    "D": ("1/4", "1/4", "1/5"),
}
_MODIFIER = re.compile(r"(-?\d{1,2}) ?(?:->|>|→|to) ?(-?\d{1,2}) ?[:= ] ?([+-]?\d{1,2})(?:[ ,;]+|$)")


def _wind_rule(drive: str, angle: int, default: str) -> HouseRule:
    name = f"{drive}_wind_{angle}"

    def read(text: str) -> str:
        if fold(text) in _SHARES:
            return fold(text)
        example = "0/0/1/1/2/2/3 for strengths 0 to 6 (or none, half, full, -half or -full)"
        return "/".join(map(str, read_numbers(text, name, len(STRENGTHS), -12, 12, example)))

    help = f"What the wind's strength adds to {drive} MV at {angle}° off the wind"
    return HouseRule(name, default, help, read, (*_SHARES, "0/0/1/1/2/2/3"))


def _turn_rule(rating: str, pace: str, default: str) -> HouseRule:
    name = f"turn_{rating.lower()}_{pace}"

    def read(text: str) -> str:
        most, run = read_numbers(text, name, 2, 1, 20, default)
        return f"{whole_number(str(most), 1, 5, 'The hexsides in one turn')}/{run}"

    return HouseRule(name, default, f"Class {rating}, {pace}: most hexsides / straight hexes first", read, (default,))


def _read_modifiers(text: str) -> str:
    typed = fold(text)
    if typed in ("none", "formula"):
        return "none"
    if not typed or _MODIFIER.sub("", typed):
        raise Refusal(
            "unreadable",
            f"turn_modifiers takes old MV > new MV : modifier, like 9>3:+3 3>9:-3, or none; not {quoted(text)}.",
        )
    return " ".join(f"{old}>{new}:{modifier:+}" for (old, new), modifier in sorted(modifiers(typed).items()))


def _read_rolls(text: str) -> str:
    rolls = read_numbers(text, "wind_shift_rolls", 4, 2, 12, "2/12/3/11")
    if len(set(rolls)) < len(rolls):
        raise Refusal("illegal", f"The four numbers of wind_shift_rolls must differ, and {quoted(text)} repeats one.")
    return "/".join(map(str, rolls))


def _read_drives(text: str) -> str:
    typed = set(re.split(r"[ ,;/+]+", fold(text).replace("fixed wing", "fixed-wing"))) - {"and"}
    if typed != {"none"} and not typed <= set(DRIVES):
        raise Refusal("unreadable", f"must_spend takes any of {listed(DRIVES)}, or none; not {quoted(text)}.")
    return " ".join(drive for drive in DRIVES if drive in typed) or "none"


WIND_RULES = {
    (drive, angle): _wind_rule(drive, angle, share)
    for drive, shares in _WIND.items()
    for angle, share in zip(POINTS_OF_SAIL, shares, strict=True)
}
TURN_RULES = {
    (rating, pace): _turn_rule(rating, pace, cell)
    for rating, cells in _TURNING.items()
    for pace, cell in zip(PACES, cells, strict=True)
}
RIG_RULES = {
    masts: numbers_rule(f"rig_{masts}_masts", rig, f"{masts} masts: close hauled / beam / broad / running", 0, 20)
    for masts, rig in {2: "1/3/3/2", 3: "1/4/4/3", 4: "1/5/5/4"}.items()
}
SLOW_MV = number_rule("slow_mv", 5, "The highest MV that turns by the slow column", 0, 40)
FAST_MV = number_rule("fast_mv", 9, "The lowest MV that turns by the fast column", 1, 40)
TURN_MODIFIERS = HouseRule(
    "turn_modifiers",
    "none",
    "Turning modifiers to use in place of (old MV − new MV) / 2",
    _read_modifiers,
    ("3>9:-3 9>3:+3", "none"),
)
MUST_SPEND = HouseRule(
    "must_spend", "sail fixed-wing", "The drives that must spend all their MV", _read_drives, ("sail", "none")
)
SAIL_NOTCHES = number_rule("sail_notches", 1, "Notches of sail that shorten or hoist changes", 1, 2)
PULL_OUT = number_rule("pull_out", 10, "What a check to pull out of a plunge must reach", 1, 40)
WIND_SHIFT = switch_rule("wind_shift", False, "Roll 2d6 each round for a change of wind")
SHIFT_ROLLS = HouseRule(
    "wind_shift_rolls", "2/12/3/11", "The 2d6 that make the wind back / veer / drop / rise", _read_rolls, ("3/11/4/10",)
)
_OTHERS = (SLOW_MV, FAST_MV, TURN_MODIFIERS, MUST_SPEND, SAIL_NOTCHES, PULL_OUT, WIND_SHIFT, SHIFT_ROLLS)
HOUSE_RULES = (*_OTHERS, *TURN_RULES.values(), *RIG_RULES.values(), *WIND_RULES.values())


def modifiers(stored: str) -> dict[tuple[int, int], int]:
    """The GM's turning modifiers, by old and new MV."""
    return {(int(old), int(new)): int(modifier) for old, new, modifier in _MODIFIER.findall(stored)}


def wind_bonus(house: Mapping[str, str], drive: str, angle: int, strength: int) -> int:
    stored = WIND_RULES[drive, angle].value(house)
    return (_SHARES.get(stored) or numbers(stored))[strength]


def tables(house: Mapping[str, str]) -> list[RuleTable]:
    slow = int(SLOW_MV.value(house))
    fast = max(int(FAST_MV.value(house)), slow + 1)  # where the two overlap, slow wins
    medium = f"MV {slow + 1} to {fast - 1}" if fast > slow + 1 else "(unused)"
    return [
        RuleTable(
            "Turning: most hexsides / straight hexes first",
            ("Class", f"MV ≤ {slow}", medium, f"MV ≥ {fast}"),
            tuple((rating, *(shown(TURN_RULES[rating, pace], house) for pace in PACES)) for rating in CLASSES),
        ),
        RuleTable(
            "How much of the wind's strength is added to MV",
            ("Off the wind", "Point of sail", "Sail", "Wings"),
            tuple(
                (f"{angle}°", point, *(shown(WIND_RULES[drive, angle], house) for drive in _WIND))
                for angle, (point, _) in POINTS_OF_SAIL.items()
            ),
        ),
        RuleTable(
            "Rigs: close hauled / beam reach / broad reach / running",
            ("Masts", "MV before the wind is added"),
            tuple((str(masts), shown(rule, house)) for masts, rule in RIG_RULES.items()),
        ),
        RuleTable("House rulings", ("Rule", "In force"), tuple((rule.name, shown(rule, house)) for rule in _OTHERS)),
    ]
