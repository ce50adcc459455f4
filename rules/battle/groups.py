"""Which units someone means: `Wolf`, `Goblin 1-4`, `Goblin 2, Wolf`, or a side."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rules import limits
from rules.battle.units import Unit
from rules.names import fold, pick, quoted, without_the
from rules.refusal import Refusal

_SEPARATOR = re.compile(r"\s*(?:[,;&+]|\band\b)\s*")
_NUMBERED = re.compile(r"(?P<stem>.*?) ?#?(?P<first>\d{1,4})(?: ?(?:-|\.\.|to) ?(?P<last>\d{1,4}))?")


@dataclass(frozen=True)
class Group:
    """A group that is `loose` was named by its side, so only those of its units that fit the command are meant."""

    units: tuple[Unit, ...]
    loose: bool = False


def read_group(text: str, units: Sequence[Unit]) -> Group:
    """A unit's own name comes first, so one called `Salt and Pepper` or `Red` is never misread."""
    wanted = fold(text)
    if whole := _exactly(wanted, units) or _exactly(wanted.strip("\"' "), units):
        return whole
    if family := _family(wanted, units):  # Orcs are the orcs, though there is an Orcslayer
        return Group(tuple(family))
    parts = [part for part in _SEPARATOR.split(wanted) if part]
    if not parts or any(fold(unit.name).startswith(wanted) for unit in units):
        return Group((read_unit(text, units),))
    found: dict[str, Unit] = {}
    stem = ""
    for part in parts:
        numbered = _NUMBERED.fullmatch(part)
        if numbered and numbered["stem"]:
            stem = numbered["stem"]
        if exact := _exactly(part, units):
            named = list(exact.units)
        elif numbered and stem:
            named = _numbered(stem, int(numbered["first"]), int(numbered["last"] or numbered["first"]), units)
        elif family := _family(part, units):
            named = family
        else:
            named = [read_unit(text if len(parts) == 1 else part, units)]
        found.update((unit.id, unit) for unit in named)
    return Group(tuple(found.values()))


def read_unit(text: str, units: Sequence[Unit]) -> Unit:
    if not units:
        raise Refusal("not_found", f"There is no unit called {quoted(text)}: the battle has none yet.")
    return pick(text, units, "unit", lambda unit: unit.name)


def in_short(units: Iterable[Unit]) -> list[str]:
    """Their names, with three or more in a row as a range that can be typed back: `Goblin 1-4`."""
    runs: list[list[str]] = []
    for unit in units:
        stem, _, number = unit.name.rpartition(" ")
        if runs and stem and number.isdecimal() and runs[-1][-1] == f"{stem} {int(number) - 1}":
            runs[-1].append(unit.name)
        else:
            runs.append([unit.name])
    return [name for run in runs for name in ([f"{run[0]}-{run[-1].rpartition(' ')[2]}"] if run[2:] else run)]


def _exactly(wanted: str, units: Sequence[Unit]) -> Group | None:
    if named := tuple(unit for unit in units if fold(unit.name) == wanted):
        return Group(named[:1])
    side = tuple(unit for unit in units if wanted in (fold(unit.side), f"{fold(unit.side)} side", "all"))
    return Group(side, loose=True) if side else None


def _family(plural: str, units: Sequence[Unit]) -> list[Unit]:
    """`Goblins` are Goblin 1, 2 and 3."""
    split = ((fold(unit.name).rpartition(" "), unit) for unit in units)
    numbered = [((f"{name}s", f"{name}es"), unit) for (name, _, number), unit in split if number.isdigit()]
    families = ([unit for plurals, unit in numbered if wanted in plurals] for wanted in (plural, without_the(plural)))
    return next(filter(None, families), [])


def _numbered(stem: str, first: int, last: int, units: Sequence[Unit]) -> list[Unit]:
    """Numbers missing from a range are units that have left the battle."""
    first, last = sorted((first, last))
    numbers = {str(number) for number in range(first, min(last, first + limits.UNITS * 10) + 1)}
    split = [(fold(unit.name).rpartition(" "), unit) for unit in units]
    stems = {name: unit.name.rpartition(" ")[0] for (name, _, number), unit in split if name and number.isdigit()}
    if not any(name.startswith(stem.removesuffix("s")) for name in stems):
        stem = without_the(stem)
    if stem not in stems and stem.removesuffix("s") in stems:
        stem = stem.removesuffix("s")
    if any(name.startswith(stem) for name in stems):
        family = fold(pick(stem, stems.values(), "group"))
        if members := [unit for (name, _, number), unit in split if name == family and number in numbers]:
            return members
    return [read_unit(f"{stem} {first}", units)]
