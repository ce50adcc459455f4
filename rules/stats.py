"""Reading `key=value` stats, however they are spaced, cased or separated."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from rules import limits
from rules.dice.notation import read_dice
from rules.house import whole_number, yes_or_no
from rules.names import fold, listed, quoted
from rules.refusal import Refusal
from rules.system import Stat

Pairs = tuple[tuple[str, str], ...]  # stats or house rules, as a key to what is made from them

NONE = "none"  # typed as a value, it takes a stat away
_KEY_ALIASES = {
    **dict.fromkeys(["maneuverability", "manoeuvre", "manoeuvrability", "manoeuverability", "manoeuver"], "maneuver"),
    "initiative": "init",
}


@dataclass(frozen=True)
class StatRule:
    """`read` gives a folded value's one spelling, or raises a `Refusal`. A `flag` may be typed alone, for yes."""

    stat: Stat
    read: Callable[[str], str]
    flag: bool = False


def number_stat(name: str, help: str, low: int, high: int, *examples: int, unit: str = "") -> StatRule:
    """`unit` is a pattern for what may follow the number."""

    def read(text: str) -> str:
        return str(whole_number(re.sub(rf" ?(?:{unit})$|(?<=\d),(?=\d{{3}})", "", text), low, high, name))

    return StatRule(Stat(name, help, tuple(map(str, examples))), read)


def choice_stat(name: str, help: str, choices: Sequence[str], aliases: Mapping[str, str] | None = None) -> StatRule:
    spellings = {re.sub("[ _-]", "", fold(choice)): choice for choice in choices} | dict(aliases or {})

    def read(text: str) -> str:
        choice = spellings.get(re.sub("[ _-]", "", text))
        if choice is None:
            raise Refusal("unreadable", f"{name} must be {listed(choices, 'or')}, not {quoted(text)}.")
        return choice

    return StatRule(Stat(name, help, tuple(choices)), read)


def flag_stat(name: str, help: str) -> StatRule:
    return StatRule(Stat(name, help, ("yes", "no")), lambda text: "yes" if yes_or_no(text, name) else "no", flag=True)


def mode_stat(name: str, speed: StatRule, maneuver: StatRule, example: str) -> StatRule:
    """One of several modes: `fly=40/poor`."""

    def read(text: str) -> str:
        found = re.fullmatch(r"([^/,(]*?[^a-z/,( ][^/,(]*?)[ /,(]+([a-z]+)\)?", text)
        if not found or found[2] in ("ft", "feet"):
            raise Refusal("unreadable", f"{name} takes a speed and a maneuverability, like {name}={example}.")
        return f"{speed.read(found[1].strip())}/{maneuver.read(found[2])}"

    return StatRule(Stat(name, f"Speed and maneuverability in {name} mode, for a unit with several", (example,)), read)


def _read_init(text: str) -> str:
    """A number, dice with a sign to add to the system's roll, or dice to roll instead; then any adv or dis."""
    found = re.fullmatch(r"(?P<roll>.*?)[ ,(]*(?:with )?(?P<edge>adv|dis)(?:adv)?(?:antage)?\)?", text)
    roll, edge = (found["roll"] or "0", found["edge"]) if found else (text, "")
    if not re.search(r"d[\d%f]|\dd\b", roll):
        return f"{whole_number(roll, -30, 30, 'init')} {edge}".strip()
    formula = read_dice(roll)
    if formula.comment or re.search(r"\[|adv|dis", roll):
        raise Refusal("unreadable", f"init is a number or dice, and may end in adv, like 2 adv: not {quoted(text)}.")
    spelled = str(formula).replace(" ", "").replace("−", "-")
    added = not spelled.startswith("-") and (roll.startswith("+") or not re.search(r"^\(*\d+d|\d+d20", spelled))
    return f"{'+' * added}{spelled} {edge}".strip()


INIT = StatRule(Stat("init", "Modifier to initiative (0), or dice. It may end in adv", ("2", "d20+2")), _read_init)
SPEED_MOD = number_stat("speed_mod", "Added to what it can spend in each move (0)", -1000, 1000, -2, 1)


def read_pairs(text: str, rules: Sequence[StatRule]) -> dict[str, str]:
    """The stats that the text gives, each checked by its own rule."""
    if len(text) > limits.STATS_LENGTH:
        raise Refusal("limit", f"Stats may have {limits.STATS_LENGTH} characters; these have {len(text)}.")
    by_name = {rule.stat.name: rule for rule in rules}
    typed = fold(text).replace('"', " ")
    if not re.search("[=:]", typed):  # speed 6 maneuver poor
        valued = "|".join(name for name in (*by_name, *_KEY_ALIASES) if name not in by_name or not by_name[name].flag)
        typed = re.sub(rf"\b({valued}) (\S+)", r"\1=\2", typed)
    flags = "|".join(name for name, rule in by_name.items() if rule.flag) or "(?!)"
    typed = re.sub(rf"(?<![=:])\b({flags})\b(?! ?[=:])", r"\1=yes", typed)
    spaced = "|".join(name.replace("_", "[ -]") for name in by_name if "_" in name) or "(?!)"
    lead, *parts = re.split(rf"(?<![a-z_])({spaced}|[a-z_]+)'? *[=:]", typed)
    if _bare(lead):
        example = " ".join(f"{rule.stat.name}={rule.stat.examples[0]}" for rule in rules[:2])
        raise Refusal("unreadable", f"Stats are key=value pairs, like {example}, and {quoted(lead)} is not one.")
    pairs: dict[str, str] = {}
    for key, value in zip(parts[::2], map(_bare, parts[1::2]), strict=True):
        name = _name(key, by_name)
        read = NONE if value == NONE else by_name[name].read(value)
        if pairs.setdefault(name, read) != read:
            raise Refusal("ambiguous", f"{name} is given twice, as {pairs[name]} and as {read}. Which do you mean?")
    return pairs


def without_none(stats: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in stats.items() if value != NONE}


def _bare(text: str) -> str:
    return re.sub(r" and$", "", text.strip(" ,;.|&'{}[]"))


def _name(key: str, rules: Mapping[str, StatRule]) -> str:
    name = _KEY_ALIASES.get(key) or {each.replace("_", ""): each for each in rules}.get(re.sub("[ _-]", "", key))
    if name and name in rules:
        return name
    near = process.extractOne(key, list(rules), scorer=fuzz.ratio, score_cutoff=70)
    hint = f"Did you mean {near[0]}?" if near else f"The stats here are {listed(rules)}."
    raise Refusal("unreadable", f"There is no stat called {quoted(key)}. {hint}")
