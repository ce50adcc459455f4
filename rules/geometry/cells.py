"""Cell names: `D5`, and on hexes also `0405` and `4,5`."""

import re
from collections.abc import Iterable
from string import ascii_uppercase

from rules.field import Board, Cell
from rules.names import fold, listed, quoted
from rules.refusal import Refusal

_LETTERED = re.compile(r"([a-z]{1,3}) ?([0-9]{1,4})")
_NUMBERED = re.compile(r"([0-9]{1,3}) ?, ?([0-9]{1,3})|([0-9]{2})([0-9]{2})|([0-9]{3})([0-9]{3})")
_CELL = r"(?:[a-z]{1,3} ?[0-9]{1,4}|[0-9]{6}|[0-9]{4}|[0-9]{1,3} ?, ?[0-9]{1,3})(?![0-9a-z])"
_RANGE = re.compile(rf"({_CELL})(?: ?(?::|-|\.{{2,3}}|to ) ?({_CELL}))?(?:[ ,;&+/]|and )*")


def cell_name(cell: Cell) -> str:
    """A1 is (0, 0), and column AA follows Z."""
    letters, column = "", cell[0] + 1
    while column > 0:
        column, letter = divmod(column - 1, 26)
        letters = ascii_uppercase[letter] + letters
    return f"{letters}{cell[1] + 1}"


def cells_in_words(cells: Iterable[Cell]) -> str:
    """As rectangles, the way they are typed: `B2:D4 and F7`."""
    left, blocks = set(cells), []
    for x, y in sorted(left):
        if (x, y) not in left:
            continue
        right, bottom = x, y
        while (x, bottom + 1) in left:
            bottom += 1
        while all((right + 1, row) in left for row in range(y, bottom + 1)):
            right += 1
        left -= {(column, row) for column in range(x, right + 1) for row in range(y, bottom + 1)}
        blocks.append(":".join(dict.fromkeys(map(cell_name, [(x, y), (right, bottom)]))))
    return listed(blocks, most=4)


def on_board(board: Board, cell: Cell) -> bool:
    return 0 <= cell[0] < board.width and 0 <= cell[1] < board.height


def is_cell(board: Board, text: str) -> bool:
    """Whether the text names a cell of this board."""
    cell = parse_cell(board, text)
    return cell is not None and on_board(board, cell)


def read_cell(board: Board, text: str) -> Cell:
    """The cell of this board that the text names."""
    cell = parse_cell(board, text)
    if cell is None:
        raise Refusal("unreadable", f"{quoted(text)} is not a cell. Give its column and then its row, like D7.")
    if not on_board(board, cell):
        last = cell_name((board.width - 1, board.height - 1))
        extent = "" if board.dark else f", which runs from A1 to {last}"
        raise Refusal("illegal", f"{quoted(text.upper())} is off the board{extent}.")
    return cell


def read_cells(board: Board, text: str) -> list[tuple[Cell, Cell]]:
    """Cells and rectangles such as `B2:D4 F7`, each as its top left and bottom right cell."""
    typed, at = fold(text).strip("\"'()[],;. "), 0
    rectangles: list[tuple[Cell, Cell]] = []
    while at < len(typed) or not rectangles:
        found = _RANGE.match(typed, at)
        if not found:
            raise Refusal("unreadable", f"{quoted(typed[at:])} is not a cell or a range. Write them like B2:D4 F7.")
        columns, rows = zip(read_cell(board, found[1]), read_cell(board, found[2] or found[1]), strict=True)
        rectangles.append(((min(columns), min(rows)), (max(columns), max(rows))))
        at = found.end()
    return rectangles


def parse_cell(board: Board, text: str) -> Cell | None:
    """The cell that the text names, on the board or not."""
    typed = fold(text).strip("\"'()[],;. ")
    if found := _LETTERED.fullmatch(typed):
        column = 0
        for letter in found[1].upper():
            column = column * 26 + ascii_uppercase.index(letter) + 1
        return column - 1, int(found[2]) - 1
    if board.grid == "hex" and (found := _NUMBERED.fullmatch(typed)):
        column, row = (int(digits) for digits in found.groups() if digits)
        return column - 1, row - 1
    return None
