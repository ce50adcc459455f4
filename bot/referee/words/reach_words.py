"""A reach in words, so that the game can be played without seeing the map."""

from collections.abc import Collection, ItemsView, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice, starmap
from typing import Any

from bot.referee.words import wording
from bot.referee.words.text import bold, code, plain
from bot.scenes.overlays import provoked_by
from bot.scenes.threats import verdicts
from renders.drawing.labels import lettered
from rules.answers import Reach, Spot
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.bodies import bulk_of, cells_touching
from rules.field import Cell
from rules.geometry.cells import cell_name
from rules.geometry.lattice import lattice_of
from rules.ground.nearness import wall_between
from rules.ground.passages import Ground, Position
from rules.names import counted, listed
from rules.reaches import Layered

Cells = Mapping[Cell, Mapping[str, Sequence[int]]]

_ONE_BY_ONE = 14
_VANTAGES_ONE_BY_ONE = 4
_SPOTS_TOLD = 20
_ROOM = 650


class ReachJson(Mapping[str, Any]):
    """The `reach` key of `--json`. A big reach has a million endings, so they are listed only if someone looks."""

    def __init__(self, reach: Reach, altitude: int | None) -> None:
        self._reach, self._altitude = reach, altitude

    @cached_property
    def _listed(self) -> Mapping[str, Any]:
        return self._list()

    def _list(self) -> Mapping[str, Any]:
        """Cells share their lists of altitudes. A copy for each would take a gigabyte."""
        if self._altitude is None and self._reach.spots():
            return self._reach.as_json()
        return {cell_name(cell): ways for cell, ways in self._reach.cells(altitude=self._altitude).items()}

    def items(self) -> ItemsView[str, Any]:
        """They are not kept, so that only one of many threats is listed at a time."""
        return self._list().items()

    def __getitem__(self, key: str) -> Any:
        return self._listed[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


def levels(reach: Reach) -> list[int]:
    return _levels(reach.cells())


def _levels(cells: Cells) -> list[int]:
    lists = {id(each): each for facings in cells.values() for each in facings.values()}  # most are shared
    return sorted(set[int]().union(*lists.values()))


def describe(view: View, units: Sequence[Unit], reach: Reach, altitude: int | None) -> str:
    who = wording.names(units) + (f" ({plain(wording.place(view, units[0]))})" if len(units) == 1 else "")
    if spots := reach.spots():
        return _describe_spots(who, spots)
    safe, risky = reach.cells(altitude=altitude), reach.cells(risky=True, altitude=altitude)
    there = "" if altitude is None else f" at {wording.height(view, altitude)}"
    lines = [f"{who} can end safely in {counted(len(safe), 'cell')}{there}."]
    if not safe:
        lines = [f"{who} has no safe ending{there}. /hold is always accepted."]
    if any(unit.grapples for unit in units):
        lines.append("A grappled unit goes nowhere, unless its order starts with `cut free`.")
    lines += _cell_lines(view, safe) + _next_to_enemies(view, units[0], safe)
    provoking = reach.merely_provoking(altitude) if isinstance(reach, Layered) else frozenset()
    bands = list(reach.bands_at(altitude)) if isinstance(reach, Layered) else []
    if provoking:
        whom = listed((bold(each.name) for each in provoked_by(view, reach)), "or", most=3)
        lines.append(f"⚔️ Only by provoking{f' {whom}' if whom else ''}: {_spans(provoking, _ROOM // 2)}.")
    if any(not provoking.isdisjoint(cells) for _, cells in bands):
        lines[-1] += " Those also listed below are safe with the longer move."
    if risky.keys() - provoking:
        lines.append(f"🎲 With a risk, other endings in: {_spans(risky.keys() - provoking)}.")
    for name, cells in bands:
        lines.append(f"With {name}, {counted(len(cells), 'cell')} more: {_spans(cells, _ROOM // 4)}.")
    if len(safe) > _ONE_BY_ONE:
        lines.append(f"To ask about one cell, try /plan order:to {cell_name(sorted(safe)[len(safe) // 2])}.")
    return "\n".join(lines)


def describe_pace(word: str, words: str, reach: Reach, altitude: int | None) -> str:
    """Where it can end after a first word, which does what `words` say."""
    cells = reach.cells(altitude=altitude)
    where = f"ends safely in {_spans(cells, _ROOM // 3)}" if cells else "has no safe ending"
    return f"After {code(word)} it {plain(words)}, and {where}."


def _describe_spots(who: str, spots: Sequence[Spot]) -> str:
    safe, risky = ([each for each in lettered(spots) if each[1].risky == wanted] for wanted in (False, True))
    lines = [
        f"{counted(moves, 'move')}: {listed(starmap(_order_for, places), most=_SPOTS_TOLD)}"
        for moves, places in groupby(safe, lambda each: each[1].moves)
    ]
    if risky:
        told = (f"{_order_for(letter, spot)} ({counted(spot.moves, 'move')})" for letter, spot in risky)
        lines.append(f"⚠️ Risky, in or beyond a hazard: {listed(told, most=_SPOTS_TOLD)}.")
        lines.append("`to` goes round a hazard if it can. To go through, make a place in it a step of your order.")
    return "\n".join([f"{who} can reach {counted(len(safe), 'place')}{' safely' * bool(risky)}.", *lines])


def _order_for(letter: str, spot: Spot) -> str:
    """Its letter on the map, and what to type."""
    return f"{bold(letter)} {code(f'to {spot.name}')}" if letter else plain(spot.name)


def _cell_lines(view: View, cells: Cells) -> list[str]:
    if not _ending(view, cells):
        return [f"Cells: {_spans(cells)}."] * bool(cells)
    if len(cells) <= _ONE_BY_ONE:
        return [cell_name(cell) + _with_ending(view, {cell: cells[cell]}, ": {}") for cell in sorted(cells)]
    return [f"Cells: {_spans(cells)}.", f"Across them: {_ending(view, cells)}."]


def _ending(view: View, cells: Cells) -> str:
    facings = list(dict.fromkeys(facing.partition("+")[0] for each in cells.values() for facing in each))
    compass = [facing for facing in lattice_of(view.board.grid).facings if facing in facings]
    every = "any" in facings or len(compass) == len(lattice_of(view.board.grid).facings)
    facing = "any facing" if every else f"facing {listed(dict.fromkeys([*compass, *facings]), 'or')}"
    heights = _levels(cells)
    if heights in ([], [0]):
        return facing * view.system.has_facing
    runs = listed((f"{a}" if a == b else f"{a} to {b}" for a, b in _runs(heights, view.system.altitude_step)), "or", 4)
    height = f"at {runs} ft" if view.system.altitude_unit == "ft" else f"altitude {runs}"
    return f"{facing}, {height}" if view.system.has_facing else height


def _with_ending(view: View, cells: Cells, form: str) -> str:
    """On level ground, a unit with no facing has nothing to add."""
    return form.format(ending) if (ending := _ending(view, cells)) else ""


def describe_vantages(view: View, target: Unit, vantages: Mapping[str, Reach], altitude: int | None) -> str:
    """A line for each attack, by name."""
    lines = []
    for attack, reach in vantages.items():
        lead, cells = f"🎯 {plain(attack)} bears on {bold(target.name)} from", reach.cells(altitude=altitude)
        if spots := reach.spots():
            lines.append(f"{lead} {plain(listed((spot.name for spot in spots), 'or', 12))}.")
        elif 0 < len(cells) <= _VANTAGES_ONE_BY_ONE:
            endings = (cell_name(cell) + _with_ending(view, {cell: cells[cell]}, " ({})") for cell in sorted(cells))
            lines.append(f"{lead} {'; '.join(endings)}.")
        elif cells:
            lines.append(f"{lead} {_spans(cells, _ROOM // 3)}{_with_ending(view, cells, '; across them, {}')}.")
    if not lines:
        return f"No safe ending brings an attack to bear on {bold(target.name)}."
    return "\n".join([*lines, f"For the cheapest way, try {code(f'to attack {target.name}')}."])


def _next_to_enemies(view: View, unit: Unit, cells: Cells) -> list[str]:
    lines = (
        f"Beside {bold(enemy.name)}: {_spans(near)}{_with_ending(view, near, '; {}')}."
        for enemy in view.enemies(unit)
        if (near := {cell: cells[cell] for cell in _beside(view, unit, enemy, cells)})
    )
    return list(islice(lines, 3))


def _beside(view: View, unit: Unit, other: Unit, cells: Cells) -> list[Cell]:
    """The cells from which the unit would touch the other, seen from above, with no wall or window between them."""
    mine, theirs = (view.system.body(view.field, each.piece) for each in (unit, other))
    if mine is None or theirs is None:
        return []
    near = set(cells_touching(lattice_of(view.board.grid), mine.space, bulk_of(theirs, view.system.altitude_step)))
    ground = Ground(view.board, view.system.altitude_step, mine.space)

    def is_open(position: Position) -> bool:
        walled = wall_between(ground, position, theirs)
        return not (walled and wall_between(ground.after_opening(position), position, theirs))

    return [cell for cell in cells if cell in near and is_open(Position(cell, _levels({cell: cells[cell]})[-1]))]


def _runs(numbers: Sequence[int], step: int = 1) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0] * step):
        first, *rest = (number for _, number in run)
        yield first, rest[-1] if rest else first


def _spans(cells: Iterable[Cell], room: int = _ROOM) -> str:
    """Column by column: `C4–C9, D3–D10`."""
    spans = [
        cell_name((x, top)) + ("" if top == bottom else f"–{cell_name((x, bottom))}")
        for x, column in groupby(sorted(cells), lambda cell: cell[0])
        for top, bottom in _runs([y for _, y in column])
    ]
    return listed(spans, most=room // max(map(len, [*spans, "AA10"])))


def describe_threats(
    view: View,
    units: Sequence[Unit],
    own: Reach | None,
    threats: Sequence[tuple[Unit, Reach]],
    closing: Collection[str],
) -> str:
    if not threats:
        return f"{wording.names(units)} can see no enemy to search for."
    unit, enemies = units[0], [enemy for enemy, _ in threats]
    lines = [f"{plain(each)}." for each in verdicts(view, unit, enemies, closing, len(enemies))]
    lines.append("After their next safe move:")
    taken: set[Cell | str] = set()
    for enemy, reach in threats:
        cells, spots = reach.cells(), [spot.name for spot in reach.spots()]
        taken.update(cells, spots)
        near = _beside(view, enemy, unit, cells)
        where = plain(listed(spots, "or", 6)) if spots else counted(len(cells), "cell")
        close = f", and beside {bold(unit.name)} at {_spans(near)}" if near else ""
        heights = _with_ending(view, {cell: cells[cell] for cell in near}, " ({})") if near else ""
        lines.append(f"▸ {bold(enemy.name)} can be in {where}{close}{heights}.")
    if own:
        free = (each for each in lettered(own.spots()) if each[1].name not in taken and not each[1].risky)
        clear = _spans(set(own.cells()) - taken) or listed(starmap(_order_for, free), most=12)
        lines.append(f"In your reach and in none of theirs: {clear or 'nowhere'}.")
    return "\n".join(lines)
