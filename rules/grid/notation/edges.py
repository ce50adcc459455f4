"""The edges of the board, as people type them."""

import re

from rules.field import Board, Cell
from rules.geometry.cells import read_cell, read_cells
from rules.names import fold, quoted
from rules.refusal import Refusal

_EDGES = {"north": "north|n|top", "east": "east|e|right", "south": "south|s|bottom", "west": "west|w|left"}
WHOLE_EDGES = tuple(f"{edge} edge" for edge in _EDGES)
EDGE = rf"(?:the )?(?P<side>{'|'.join(_EDGES.values())})(?:ern)? edge(?![a-z])"
_PART = re.compile(r"(?:from )?(?:rows? |columns? )?([a-z]+|[0-9]+)(?: ?(?::|-|\.{2,3}| to ) ?([a-z]+|[0-9]+))?")


def edge_called(word: str) -> str:
    """From the `side` of a match of `EDGE`."""
    return next(name for name, form in _EDGES.items() if re.fullmatch(form, word))


def read_cells_or_edge(board: Board, text: str) -> list[tuple[Cell, Cell]]:
    """As `read_cells`; or `east edge`, or a part of one: `east edge 1-6`, `north edge C:F`."""
    typed = fold(text).strip("\"' .")
    if not (found := re.match(EDGE, typed)):
        return read_cells(board, text)
    edge, part = edge_called(found["side"]), typed[found.end() :].strip(" ,:()")
    east, south = board.width - 1, board.height - 1
    first, last = (
        (east * (edge == "east"), south * (edge == "south")),
        (east * (edge != "west"), south * (edge != "north")),
    )
    if not part:
        return [(first, last)]
    upright, span = edge in ("east", "west"), _PART.fullmatch(part)
    ends = [span[1], span[2] or span[1]] if span else []
    if not ends or any(end.isdigit() != upright for end in ends):
        example = "1-6" if upright else "C-F"
        raise Refusal("unreadable", f"{quoted(part)} is no part of that edge. Write one like “{edge} edge {example}”.")
    if upright:
        rows = sorted(read_cell(board, f"A{end}")[1] for end in ends)
        return [((first[0], rows[0]), (first[0], rows[1]))]
    columns = sorted(read_cell(board, f"{end}1")[0] for end in ends)
    return [((columns[0], first[1]), (columns[1], first[1]))]
