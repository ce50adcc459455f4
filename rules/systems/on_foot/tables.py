"""The options of each game, and its rules as a table for `/help`."""

from collections.abc import Sequence

from rules.answers import RuleTable
from rules.conditions import BINDING
from rules.house import HouseRule, choice_rule
from rules.names import fold
from rules.systems.on_foot.games import Game

EDITION = choice_rule("edition", "2024", "Which edition of 5e is played", ("2024", "2014"))


def diagonals_option(game: Game) -> HouseRule:
    help = "What diagonal steps cost: 5 for as much as a straight one, or 5-10 for double on every second"
    by_name = choice_rule("diagonals", game.diagonals, help, ("5", "5-10"))

    def read(text: str) -> str:
        digits = "".join(filter(str.isdigit, fold(text)))
        return by_name.read(
            "5-10" if digits.startswith(("510", "12")) else "5" if digits in ("5", "555", "1") else text
        )

    return HouseRule(by_name.name, by_name.default, help, read, by_name.examples, closed=True)


def house_rules(game: Game) -> tuple[HouseRule, ...]:
    return (*[EDITION] * (game.name == "5e"), diagonals_option(game), BINDING)


def tables(game: Game, *, alternates: bool) -> Sequence[RuleTable]:
    square, passing, more = game.distance(game.square), game.passing, f"+{game.distance(game.square)}"
    through = [f"{passing.apart} or more sizes apart", *["helpless"] * bool(passing.helpless)]
    tiny = [*["it is tiny"] * passing.tiny_enemy, *["the mover is tiny"] * passing.tiny_mover]
    sides, most = game.falling
    fall = f"1d{sides} for each {game.distance(2 * game.square)}, {most}d{sides} at most" if sides else "half the feet"
    changed = "*" * (alternates != (game.diagonals == "5-10"))
    rows = (
        ("Straight", square),
        (
            "Diagonal",
            (f"{square}, then {game.distance(2 * game.square)}, by turns" if alternates else square) + changed,
        ),
        ("Difficult terrain", more),
        ("Through an ally", "difficult" if passing.allies_difficult else "free"),
        ("Through an enemy", f"{'difficult' if passing.difficult else 'free'} if {' or '.join(through)}"),
        *([("Tiny", f"free if {' or '.join(tiny)}")] if tiny else []),
        ("Climbing or swimming", f"+{game.distance(game.unskilled * game.square)} without that speed"),
        ("Flying up", more if game.rising else "no extra"),
        ("Squeezing", more if game.squeezing_adds else "difficult"),
        ("Falling", fall),
    )
    return [RuleTable("A step", ("Step", "Cost"), rows)]
