"""Tables VM-1 (mech), VM-2 (land) and VM-3 (fly), cell by cell."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from rules.answers import RuleTable
from rules.grid.house import numbers, read_numbers, shown
from rules.house import HouseRule, choice_rule, number_rule, whole_number
from rules.names import fold, listed, quoted
from rules.refusal import Refusal

MANEUVERS = ("perfect", "good", "average", "poor", "clumsy")
MODES = ("land", "mech", "fly", "swim")

_TITLES = {"mech": "VM-1: mechs", "land": "VM-2: land vehicles", "fly": "VM-3: flight"}
_WHEELS = {
    "reverse": "free 5 no no no",
    "turn": "any 90/10 45/10 45/10 45/20",
    "turn_in_place": "any 90/10 45/10 no no",
    "maximum_turn": "any any 90 45 45",
}
_CELLS = {
    "mech": {
        "reverse": "free 10 no no no",
        "turn": "any 90/20 45/20 45/20 45/40",
        "turn_in_place": "any 90/20 45/20 no no",
        "maximum_turn": "any any 90 45 45",
        "trip": "+4 +0 +0 -4 -8",
        "climb": "+0 -4 no no no",
        "jump": "+0 -4 -8 no no",
        "clearance": "3/4 1/2 1/2 1/4 1/4",
    },
    "land": _WHEELS,
    "fly": {
        "minimum_speed": "none none half half half",
        "hover": "yes yes no no no",
        "backward": "yes yes no no no",
        **_WHEELS,
        "up_angle": "any any 60 45 45",
        "up_speed": "full half half half quarter",
        "down_angle": "any any any 45 45",
        "down_speed": "double double double double double",
        "between": "0 0 5 10 20",
    },
}
_COSTS = {"double": 1, "full": 2, "half": 4, "quarter": 8}  # half-feet of speed for each foot moved
_SHARES = {"none": 0, "quarter": 1, "half": 2, "full": 4}  # quarters of the speed


class Handling(NamedTuple):
    """One column of a table. Turns are degrees and feet; None is the table's No, or Any for `maximum_turn`."""

    reverse: int | None
    turn: tuple[int, ...]
    turn_in_place: tuple[int, ...] | None
    maximum_turn: int | None
    trip: int
    climb: int | None
    jump: int | None
    clearance: Fraction
    minimum_quarters: int
    hover: bool
    backward: bool
    up_angle: int
    up_cost: int
    down_angle: int
    down_cost: int
    between: int


def _degrees(text: str, name: str) -> str:
    degrees = whole_number(text, 45, 360, f"The degrees of {name}")
    if degrees % 45:
        raise Refusal("unreadable", f"The degrees of {name} must be a multiple of 45, not {degrees}.")
    return str(degrees)


def _feet(text: str, name: str, least: int = 0) -> str:
    return str(whole_number(text.lstrip("-"), least, 200, f"The feet of {name}"))


def _turn(text: str, name: str) -> str:
    degrees, feet = read_numbers(text, name, 2, -200, 360, "45/10 (degrees / feet)")
    return f"{_degrees(str(degrees), name)}/{_feet(str(feet), name, 5)}"


def _modifier(text: str, name: str) -> str:
    return f"{whole_number('0' if text == 'yes' else text, -20, 20, name):+}"


def _fraction(text: str, name: str) -> str:
    if not re.fullmatch(r"\d{1,2}( ?[/⁄] ?[1-9]\d?|\.\d\d?)?", text):
        raise Refusal("unreadable", f"{name} takes a fraction of the mech's height, like 1/2, not {quoted(text)}.")
    return str(Fraction(text.replace(" ", "").replace("⁄", "/")))


# For each row: what it means, the words that it takes, and the reader of anything else.
_ROWS: Mapping[str, tuple[str, tuple[str, ...], Callable[[str, str], str] | None]] = {
    "reverse": ("feet it costs to go into reverse", ("free", "no"), _feet),
    "turn": ("degrees of the free turn / feet of run before it", ("any",), _turn),
    "turn_in_place": ("degrees bought / feet they cost", ("any", "no"), _turn),
    "maximum_turn": ("most degrees turned", ("any",), _degrees),
    "trip": ("modifier to trip checks", (), _modifier),
    "climb": ("modifier to scale", ("no",), _modifier),
    "jump": ("modifier to jump", ("no",), _modifier),
    "clearance": ("fraction of its height that it can step", (), _fraction),
    "minimum_speed": ("share of its speed that it must fly forward", tuple(_SHARES), None),
    "hover": ("whether it can stay still in the air", ("yes", "no"), None),
    "backward": ("whether it can fly backward", ("yes", "no"), None),
    "up_angle": ("steepest climb", ("any", "60", "45"), None),
    "up_speed": ("speed when climbing", tuple(_COSTS), None),
    "down_angle": ("steepest descent", ("any", "45"), None),
    "down_speed": ("speed when descending", tuple(_COSTS), None),
    "between": ("feet of level flight between down and up", (), _feet),
}


def _cell_rule(mode: str, maneuver: str, row: str, default: str) -> HouseRule:
    name = f"{mode}_{maneuver}_{row}"
    meaning, words, reader = _ROWS[row]

    def read(text: str) -> str:
        typed = re.sub(r"°|degrees|\bdeg\b|feet|ft\.?|height", "", fold(text)).strip()
        if typed in words:
            return typed
        if reader is None or (words and not re.search(r"\d|yes", typed)):
            choices = (*words, *(["a number"] if reader else []))
            raise Refusal("unreadable", f"{name} ({meaning}) takes {listed(choices, 'or')}, not {quoted(text)}.")
        return reader(typed, name)

    examples = tuple(dict.fromkeys([*_CELLS[mode][row].split(), *words]))
    return HouseRule(name, default, f"{mode.capitalize()}, {maneuver}: {meaning}", read, examples)


_RULES = {
    (mode, maneuver, row): _cell_rule(mode, maneuver, row, cell)
    for mode, rows in _CELLS.items()
    for row, cells in rows.items()
    for maneuver, cell in zip(MANEUVERS, cells.split(), strict=True)
}
MAX_TURN = choice_rule("max_turn", "round", "Whether Maximum Turn counts by round or by square", ("round", "square"))
SCALE_CHECK = number_rule("scale_check", 15, "What a mech's check to scale must reach", 1, 40)
JUMP_CHECK = number_rule("jump_check", 5, "What a mech's jump must reach for each 5 ft cleared", 1, 20)
STAND_COST = choice_rule("stand_cost", "move", "How much of its move a prone mech spends to stand", ("move", "half"))
SWIM_TABLE = choice_rule("swim_table", "land", "The table that swimmers turn by", tuple(_CELLS))
_OTHERS = (MAX_TURN, SCALE_CHECK, JUMP_CHECK, STAND_COST, SWIM_TABLE)
HOUSE_RULES = (*_OTHERS, *_RULES.values())


def handling(house: Mapping[str, str], mode: str, maneuver: str) -> Handling:
    """The column in force. Rows that the mode's table lacks limit nothing, and allow no scaling or jumping."""
    return _handling(tuple(house.items()), mode, maneuver)


@lru_cache(maxsize=256)
def _handling(rulings: tuple[tuple[str, str], ...], mode: str, maneuver: str) -> Handling:
    house = dict(rulings)
    table = SWIM_TABLE.value(house) if mode == "swim" else mode
    cells = {row: _RULES[table, maneuver, row].value(house) for row in (_WHEELS if mode == "swim" else _CELLS[mode])}

    def number(row: str, default: str, **words: int) -> int:
        cell = cells.get(row, default)
        return words[cell] if cell in words else int(cell)

    def unless(row: str, word: str, **words: int) -> int | None:
        return None if cells.get(row, word) == word else number(row, word, **words)

    def turn(row: str) -> tuple[int, ...]:
        return (360_000, 0) if cells[row] == "any" else numbers(cells[row])

    return Handling(
        reverse=unless("reverse", "no", free=0),
        turn=turn("turn"),
        turn_in_place=None if cells["turn_in_place"] == "no" else turn("turn_in_place"),
        maximum_turn=unless("maximum_turn", "any"),
        trip=number("trip", "0"),
        climb=unless("climb", "no"),
        jump=unless("jump", "no"),
        clearance=Fraction(cells.get("clearance", 0)),
        minimum_quarters=number("minimum_speed", "none", **_SHARES),
        hover=cells.get("hover") != "no",
        backward=cells.get("backward") != "no",
        up_angle=number("up_angle", "any", any=90),
        up_cost=number("up_speed", "full", **_COSTS),
        down_angle=number("down_angle", "any", any=90),
        down_cost=number("down_speed", "full", **_COSTS),
        between=number("between", "0"),
    )


def tables(house: Mapping[str, str]) -> list[RuleTable]:
    return [
        *(
            RuleTable(
                f"{_TITLES[mode]} (turns are degrees / feet)",
                ("", *MANEUVERS),
                tuple(
                    (row.replace("_", " "), *(shown(_RULES[mode, maneuver, row], house) for maneuver in MANEUVERS))
                    for row in rows
                ),
            )
            for mode, rows in _CELLS.items()
        ),
        RuleTable("House rulings", ("Rule", "In force"), tuple((rule.name, shown(rule, house)) for rule in _OTHERS)),
    ]
