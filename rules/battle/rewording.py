"""Keeping the orders that wait true to what they meant, when what they name is renamed or the board slides."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from rules.battle.knowledge import Viewer
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.battle.view import View, view_of
from rules.field import Board, Cell
from rules.geometry.cells import cell_name, is_cell, on_board, read_cell
from rules.names import fold, pick
from rules.refusal import Refusal

_BEFORE_A_NAME = re.compile(
    r"""(?:\b(?:(?:go)?to|towards?|attack|behind|beside|board|mount|ram|grapple|"""
    r"""chase|follow|flee|from|wheel|along|cross|teleport|guard|escort) |> ?)["'“‘]?""",
    re.IGNORECASE,
)
_CELL = re.compile(
    r"""(?P<lead>\b(?:(?:go)?to|leave|dismount|teleport|guard|at) ?["'“‘`]?)"""
    r"""(?P<cell>[a-z]{1,2} ?\d{1,4}|\d{1,3} ?, ?\d{1,3}|\d{4,6})\b""",
    re.IGNORECASE,
)
_WORD_END = re.compile(r"(?<=\S)(?!\w)")
_AFTER_A_PREFIX = re.compile(
    r"""["'”’]? ?(?:[,;>]|$)| (?:then|with|facing|heading|(?:at )?altitude|edge|\d+)\b""", re.IGNORECASE
)


def with_new_names(before: Battle, now: Battle) -> list[Unit]:
    """The units whose queued or sealed orders name something that has been renamed between the two, rewritten."""
    old_names, new_names = _names(before), _names(now)
    renamed = {id: new_names[id] for id, name in old_names.items() if new_names.get(id, name) != name}
    if not renamed:
        return []
    orders = {unit.id: (unit.queued, unit.sealed) for unit in before.units if unit.queued or unit.sealed}
    waiting = [unit for unit in now.units if orders.get(unit.id) == (unit.queued, unit.sealed)]
    rewritten = (_rewritten(unit, before, renamed) for unit in waiting)
    return [new for old, new in zip(waiting, rewritten, strict=True) if new != old]


def _names(of: Battle | View) -> dict[str | int, str]:
    names: dict[str | int, str] = {marker.id: marker.name for marker in of.markers}
    return names | {zone.id: zone.name for zone in of.board.zones} | {unit.id: unit.name for unit in of.units}


def _rewritten(unit: Unit, before: Battle, renamed: Mapping[str | int, str]) -> Unit:
    """Read as its player would have meant it, so that the new name of a unit hidden from them stays unknown."""
    view = view_of(before, Viewer(unit.owner.id, before.runs(unit.owner.id)))
    names = [(name, renamed.get(id, name)) for id, name in _names(view).items()]

    return _reworded(unit, lambda order: _with_names(order, names, view.board))


def with_cells_shifted(unit: Unit, before: Battle, board: Board, by: Cell) -> Unit:
    """Refuses if its queued order names a cell that has slid off the new board."""
    names = {fold(name) for name in _names(before).values()}

    def shifted(found: re.Match[str]) -> str:
        rest = found.string[found.start("cell") :]
        if any(fold(rest[: end.end()]) in names for end in _WORD_END.finditer(rest)) or not is_cell(
            before.board, found["cell"]
        ):
            return found[0]
        x, y = read_cell(before.board, found["cell"])
        if on_board(board, cell := (x + by[0], y + by[1])):
            return found["lead"] + cell_name(cell)
        if unit.queued and found[0] in f"to {unit.queued.order}":
            raise Refusal("illegal", f"It named {cell_name((x, y))}, which has since slid off the board.")
        return found["lead"] + "the edge"  # no such place, so a sealed order is judged illegal, and holds

    return _reworded(unit, lambda order: _CELL.sub(shifted, order))


def _reworded(unit: Unit, rewrite: Callable[[str], str]) -> Unit:
    queued, sealed = unit.queued, unit.sealed
    if queued:
        goal = queued.goal and rewrite(f"to {queued.goal}").removeprefix("to ")
        order = goal if goal and queued.order == queued.goal else rewrite(queued.order)
        queued = replace(queued, order=order, goal=goal)
    if sealed:
        typed = queued.order if queued and unit.queued and sealed.typed == unit.queued.order else sealed.typed
        sealed = replace(sealed, order=sealed.order and rewrite(sealed.order), typed=typed)
    return replace(unit, queued=queued, sealed=sealed)


def _with_names(order: str, names: Collection[tuple[str, str]], board: Board) -> str:
    """`names` are each name as it was, and as it is."""
    done, at = "", 0
    while lead := _BEFORE_A_NAME.search(order, at):
        done, at = done + order[at : lead.end()], lead.end()
        if found := _name_at_start(order[at:], names, board):
            length, (old, new) = found
            done, at = done + (new if new != old else order[at : at + length]), at + length
    return done + order[at:]


def _name_at_start(text: str, names: Collection[tuple[str, str]], board: Board) -> tuple[int, tuple[str, str]] | None:
    """The longest whole name that the text begins with, or else the one that its first phrase is a prefix of."""
    whole = {fold(old): (old, new) for old, new in names}
    for end in reversed([found.end() for found in _WORD_END.finditer(text)]):
        if fold(text[:end]) in whole:
            return end, whole[fold(text[:end])]
    after = _AFTER_A_PREFIX.search(text)
    phrase = text[: after.start()] if after else text
    with suppress(Refusal):
        if not is_cell(board, phrase) or board.zones:
            return len(phrase), pick(phrase, names, "name", lambda each: each[0])
    return None
