"""An order as a whole: its length, its comments, and whether a lone word is a step or a cell."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rules import limits
from rules.board.same import Same
from rules.field import Field
from rules.geometry.cells import cell_name, is_cell, read_cell
from rules.grid.notation.dialect import Dialect
from rules.grid.notation.reader import ALTITUDE_CLAUSE, FACING_CLAUSE, Reader
from rules.grid.notation.terms import Term
from rules.names import fold, quoted
from rules.refusal import Refusal


@dataclass(frozen=True)
class Order:
    """`other_reading` is the cell that a lone `f3`, `l2` or `r1` could also have meant.

    An order that trails off in an ellipsis `goes_on`: more steps are still to come.
    """

    terms: tuple[Term, ...]
    other_reading: tuple[str, ...] = ()
    goes_on: bool = False

    @cached_property
    def placed(self) -> bool:
        """Whether it names a piece or a marker, so that its meaning rests on where that is."""
        return any(term.target.piece or term.target.marker for term in self.terms)

    def searches(self, dialect: Dialect) -> int:
        return sum(bool(dialect[term.verb].seek) for term in self.terms)


def read_order(field: Field, dialect: Dialect, text: str) -> Order:
    """An `ambiguous` refusal offers the two readings. They are not judged: the player says which was meant."""
    order = _read(_SameNames(field), dialect, text)
    return _read(Same(field), dialect, text) if order.placed else order


class _SameNames(Same[Field]):
    """Equal for the members of a group, whose fields differ only in where the pieces stand."""

    def __hash__(self) -> int:
        return id(self.thing.board)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _SameNames) and (other.thing is self.thing or other._names == self._names)

    @cached_property
    def _names(self) -> object:
        return Same(self.thing.board), self.thing.markers, [piece.name for piece in self.thing.pieces]


@lru_cache(maxsize=4)
def _read(same: Same[Field], dialect: Dialect, text: str) -> Order:
    """An order is read to see whether it searches, and then again to judge it."""
    field = same.thing
    if len(text) > limits.ORDER_LENGTH:
        raise Refusal("limit", f"An order may have {limits.ORDER_LENGTH} characters; this one has {len(text)}.")
    typed = _without_comments(fold(re.sub(r"[\r\n]+", ", ", text)), field, dialect).strip(" ,.!;")
    typed = re.sub(r"""^(["'])(.*)\1$""", r"\2", typed).strip(" ,.!;")
    lone = re.fullmatch(rf"(?P<cell>[a-z0-9,]+)(?:{FACING_CLAUSE}|{ALTITUDE_CLAUSE})*", typed)
    if not lone or not is_cell(field.board, lone["cell"]) or text.endswith(" …"):
        return Order(Reader(field, dialect, typed).terms(), goes_on=fold(text).endswith("..."))
    cell = cell_name(read_cell(field.board, lone["cell"]))
    as_cell = f"to {cell}{typed[lone.end('cell') :]}"
    try:
        steps = () if lone["cell"].isdigit() else Reader(field, dialect, typed).terms()
    except Refusal:
        steps = ()
    if not steps:
        return Order(Reader(field, dialect, fold(as_cell)).terms())
    if typed[0] in "flr" and lone["cell"] in text:
        return Order(steps, (as_cell,))
    meaning = ", ".join(step.label for step in steps)
    as_steps = re.sub(r"^([a-z]+|[0-9]+,)", r"\1 ", typed)
    message = f"{quoted(text)} could mean {meaning}, or going to the cell {cell}. Which do you mean?"
    raise Refusal("ambiguous", message, 1, (as_steps, as_cell))


def _without_comments(typed: str, field: Field, dialect: Dialect) -> str:
    """Brackets that are part of a name stay."""
    if not re.search(r"[(\[{]", typed):
        return " ".join(typed.split())
    known = [*(piece.name for piece in field.pieces), *(marker.name for marker in field.markers)]
    names = "|".join(re.escape(fold(name)) for name in known if re.search(r"[(\[{]", name)) or "(?!)"
    led = "|".join(f"(?<={lead} )" for verb in dialect.verbs for lead in verb.leads)
    comment = rf"((?:{led})(?:{names}))|\([^()]*\)|\[[^\[\]]*\]|\{{[^{{}}]*\}}"
    while (bare := " ".join(re.sub(comment, lambda found: found[1] or " ", typed).split())) != typed:
        typed = bare
    return typed
