"""Options that several commands share, with their autocomplete."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated

from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About
from bot.referee.messages import Suggestion
from rules.battle.units import Unit
from rules.battle.view import View
from rules.geometry.lattice import lattice_of
from rules.names import fold


def _group_names(typed: str, view: View, units: Iterable[Unit]) -> Iterator[Suggestion | str]:
    """Units, then numbered families and sides. After a comma, each suggestion adds to the list so far."""
    units = list(units)
    head, comma, tail = typed.rpartition(",")
    if comma:
        names = (f"{head}, {unit.name}" for unit in units if fold(tail) in fold(unit.name))
        yield from (Suggestion(name, name) for name in names if fold(name.rpartition(",")[2]) not in fold(head))
    yield from (unit.name for unit in units)
    families: dict[str, list[int]] = {}
    for unit in units:
        if found := re.fullmatch(r"(.+) (\d{1,4})", unit.name):
            families.setdefault(found[1], []).append(int(found[2]))
    yield from (f"{stem} {min(numbers)}-{max(numbers)}" for stem, numbers in families.items() if len(numbers) > 1)
    yield from (side for side in view.sides if sum(unit.side == side for unit in units) > 1)


def _likeliest_first(view: View) -> list[Unit]:
    return sorted(view.units, key=lambda unit: (unit.id not in view.mine, unit.id not in view.waiting))


def any_units(asking: Asking) -> Suggestions:
    return _group_names(asking.typed, asking.view, _likeliest_first(asking.view)) if asking.view else ()


def my_units(asking: Asking) -> Suggestions:
    view = asking.view
    return _group_names(asking.typed, view, filter(view.commands, _likeliest_first(view))) if view else ()


def one_unit(asking: Asking) -> Suggestions:
    return [unit.name for unit in _likeliest_first(asking.view)] if asking.view else ()


def markers(asking: Asking) -> Suggestions:
    return [marker.name for marker in asking.view.markers] if asking.view else ()


def places(asking: Asking) -> Suggestions:
    return [*markers(asking), *asking.view.system.places(asking.view.field)] if asking.view else ()


def units_and_places(asking: Asking) -> Suggestions:
    view = asking.view
    return [*(unit.name for unit in view.units if not unit.exited), *places(asking)] if view else ()


def sides(asking: Asking) -> Suggestions:
    return [*(asking.view.sides if asking.view else ()), "blue", "red", "green", "yellow"]


def facings(asking: Asking) -> Suggestions:
    return lattice_of(asking.view.board.grid).facings if asking.view else ()


MyUnit = Annotated[
    str | None, About("A unit, a group like Goblin 1-4, or a side. Leave out if only one of yours fits", my_units)
]
AnyUnit = Annotated[str | None, About("Any unit you can see, or a group. Yours if left out", any_units)]
Units = Annotated[str, About("A unit, a group like Goblin 1-4, or a side", any_units)]
Say = Annotated[str | None, About("In-character words for the post", spoken=True)]
Public = Annotated[bool, About("Show it to the whole channel")]
Thread = Annotated[bool, About("Open a new thread for it")]
Focus = Annotated[str | None, About("Look closely at a unit, or at cells like B2:M10", units_and_places)]
At = Annotated[str, About("A cell like D7, or in zones a place like Yard > Gate 2", places)]
Facing = Annotated[str | None, About("A compass point, like N or SE", facings)]
Altitude = Annotated[str | None, About("Height above the ground: levels, or feet in vehicles")]
