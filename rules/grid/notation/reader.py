"""Reading the steps of an order: loose spellings in, typed steps out."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rapidfuzz import fuzz, process

from rules.field import Field, Piece
from rules.geometry.cells import cell_name, is_cell, read_cell
from rules.geometry.lattice import lattice_of
from rules.grid.notation.compass import ALTITUDE, COMPASS, read_altitude, read_facing, whole_cells
from rules.grid.notation.dialect import Dialect, GridVerb
from rules.grid.notation.edges import EDGE, edge_called
from rules.grid.notation.naming import PHRASE, begins_with, marker_ahead, target_of
from rules.grid.notation.terms import Target, Term
from rules.names import fold, pick, quoted
from rules.refusal import Refusal

END = r"(?![a-z])"
NUMBER = r"[0-9]{1,9}(?![0-9]|[.⁄][0-9])"
UNIT = rf"(?: ?(?:feet|foot|ft|'|squares?|sq|hexes|hex|cubes?|cells?|spaces?|levels|(?<=\b1 )level(?! ?[0-9f])){END})"
COUNT = rf"(?:(?! [0-9]+{COMPASS}{END})(?: ?[x×])? ?(?P<count>{NUMBER})(?P<unit>{UNIT})?)?"
_NUMBER_WORDS = "one|two|three|four|five|six|seven|eight|nine|ten"
_ODD_COUNT = rf"[-+.⁄][0-9]|[0-9]+[.⁄][0-9]|(?:{_NUMBER_WORDS}){END}"
SIDE = rf"(?P<side>left|right|port|starboard|l|r){END}"
ANGLE = rf"(?P<angle>{NUMBER})(?P<unit> ?(?:°|degrees?|deg|(?<=[0-9])o|notch(?:es)?|hexsides?){END})?"
_CELL = r"(?:[a-z]{1,3} ?[0-9]{1,4}|[0-9]{6}|[0-9]{4}|[0-9]{1,3} ?, ?[0-9]{1,3})(?![0-9a-z])"
_FACING = rf"(?P<facing>{COMPASS}|up|down){END}"
FACING_CLAUSE = rf",? ?(?:and )?(?:facing|heading)[ :=]*{_FACING}"
ALTITUDE_CLAUSE = rf",? ?(?:and )?(?:at )?(?:altitude|alt|height)[ :=]*(?P<altitude>{ALTITUDE})"
_BREAK = rf"[,;!>→&/|]|->|\.(?![0-9])|(?:then|and){END}"
_SPELLED_OUT = frozenset({"left", "right", "port", "starboard", "north", "south", "east", "west", "behind", "facing"})
_MOST_CELLS = 2_000
_WITH = " (?:with|using) "
_GOING = r"(?:go)?to "
# What follows a word, by what it takes.
_ARGUMENTS = {
    "nothing": END,
    "number": rf"{END}(?: ?(?P<count>{NUMBER}))?",
    "name": rf"[ :=]*(?P<name>[a-z]{{1,20}}){END}",
    "unit": r" (?=.)",
    "cell": rf" ?(?:to |at )?(?P<cell>{_CELL})",
    "facing": rf"(?: to)?[ :=]+{_FACING}",
}
_NEEDS = {"name": "a name", "unit": "a unit's name", "cell": "a cell", "facing": "a facing"}


class _Spellings(NamedTuple):
    """A dialect's words as patterns. `distance` is any of the `distances`, or a compass point."""

    named: tuple[tuple[GridVerb, re.Pattern[str]], ...]
    distances: dict[str, str]
    distance: str


@cache
def _spellings(dialect: Dialect) -> _Spellings:
    """The longest names come first, so that no word hides another that begins with it."""
    forms = [(verb, verb.typed or verb.name) for verb in sorted(dialect.verbs, key=lambda verb: -len(verb.name))]
    named = tuple(
        (verb, re.compile(f"(?:{form}){_ARGUMENTS[verb.takes]}")) for verb, form in forms if verb.takes in _ARGUMENTS
    )
    distances = {verb.name: form for verb, form in forms if verb.takes == "distance"}
    return _Spellings(named, distances, "|".join([COMPASS, *distances.values()]))


class Reader:
    """Works through folded text, one step at a time. A word with a grammar of its own uses the public methods."""

    def __init__(self, field: Field, dialect: Dialect, text: str) -> None:
        self.field = field
        self.dialect = dialect
        self.spellings = _spellings(dialect)
        self.lattice = lattice_of(field.board.grid)
        self.text = text
        self.at = 0

    def terms(self) -> tuple[Term, ...]:
        terms: list[Term] = []
        while True:
            gap = self.take(rf"(?:[ \"]|{_BREAK})*")
            if self.at == len(self.text):
                return tuple(terms)
            try:
                term = self._term()
            except Refusal as refusal:
                raise Refusal(refusal.code, refusal.message, len(terms) + 1, refusal.offers) from None
            terms.append(replace(term, number=len(terms) + 1, attached=not (gap and gap[0].strip())))

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.compile(pattern).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def _term(self) -> Term:
        start = self.at
        self.take(rf"(?:(?:{self.dialect.fillers}) (?!mode{END}))?")
        readers: tuple[Callable[[], Term | None], ...] = (
            self._own,
            self._place,
            self._facing,
            self._turn,
            self._count_first,
            self._distance,
        )
        term = next(filter(None, (reader() for reader in readers)), None)
        if term is None or term.verb not in self.dialect.named:
            raise self._unknown(start)
        return term

    def _unknown(self, start: int) -> Refusal:
        word = re.split(r"[ ,;]", self.text[start:])[0]
        needs = {verb.name.split()[0]: verb.needs or _NEEDS.get(verb.takes) for verb in reversed(self.dialect.verbs)}
        if needs.get(word):
            return Refusal("unreadable", f"{quoted(word)} must be followed by {needs[word]}.")
        if is_cell(self.field.board, word):
            return Refusal("unreadable", f"To go to a cell within an order, write “to {word.upper()}”.")
        if re.match(r"[(\[{]", word):
            return Refusal("unreadable", f"The bracket at {quoted(word)} is never closed.")
        if re.match(r"[-+.⁄]?[0-9]", word):
            return Refusal("unreadable", f"A count must be a whole number from 1 up, not {quoted(word)}.")
        if re.fullmatch(_NUMBER_WORDS, word):
            return Refusal("unreadable", f"Write a count in digits, like “forward 2”, not as {quoted(word)}.")
        known = sorted(_SPELLED_OUT.union(verb.name for verb in self.dialect.verbs if verb.takes != "untyped"))
        near = process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=75)
        hint = f"An order looks like “{self.dialect.example}” or “to D7”, and /help lists the words."
        if near and near[0] != word:
            hint = f"Did you mean “{near[0]}”?"
        return Refusal("unreadable", f"{quoted(word)} is not a word of {self.dialect.system} orders. {hint}")

    def _own(self) -> Term | None:
        """A word of the table, before the grammar that all systems share. A whole name after `to` wins."""
        going = re.compile(_GOING).match(self.text, self.at)
        if going and (self._named(going.end()) or marker_ahead(self.field, self.text[going.end() :])):
            return None
        for verb in self.dialect.verbs:
            if verb.read and (term := verb.read(self)):
                return term
        for verb, pattern in self.spellings.named:
            if found := pattern.match(self.text, self.at):
                self.at = found.end()
                return self._with_argument(verb, found)
        return None

    def _with_argument(self, verb: GridVerb, found: re.Match[str]) -> Term:
        detail, target = "", Target()
        match verb.takes:
            case "number":
                return Term(verb.name, label=found[0], count=self.cells(found["count"], None))
            case "name":
                detail = found["name"]
            case "unit":
                piece = self.piece()
                detail, target = piece.name, Target(piece=piece)
            case "cell":
                cell = read_cell(self.field.board, found["cell"])
                detail, target = cell_name(cell), Target(cell=cell)
            case "facing":
                detail = read_facing(found["facing"], self.lattice, pitched=False)
        return Term(verb.name, label=f"{verb.name} {detail}".strip(), detail=detail, target=target)

    def _facing(self) -> Term | None:
        found = self.take(rf"(?:face|facing|turn(?= (?:to )?{COMPASS}{END})){_ARGUMENTS['facing']}")
        if not found:
            return None
        facing = read_facing(found["facing"], self.lattice, self.dialect.pitched)
        return Term("face", label=f"face {facing}", detail=facing)

    def _turn(self) -> Term | None:
        if self.take(rf"(?:turn around|about[ -]?face){END}"):
            return Term("turn", label="turn around", notches=len(self.lattice.facings) // 2)
        found = self.take(rf"turn {ANGLE} (?:to )?(?:the )?{SIDE}") or self.take(
            rf"(?:turn (?:to )?(?:the )?)?{SIDE}(?:(?! [0-9]+(?:{COMPASS}{END}|{UNIT})) ?{ANGLE})?"
        )
        return self.turn_of(found) if found else None

    def turn_of(self, found: re.Match[str]) -> Term:
        """From a match of `SIDE` and `ANGLE`."""
        way, side = (-1, "left") if found["side"][0] in "lp" else (1, "right")
        notches = self._notches(int(found["angle"] or 1), found["unit"])
        label = f"turn {side}" + f" {notches * self.lattice.notch}°" * (notches > 1)
        return Term("turn", label=label, notches=way * notches)

    def _notches(self, angle: int, unit: str | None) -> int:
        notch = self.lattice.notch
        in_degrees = not re.search("notch|hexside", unit) if unit else angle > 8
        if not in_degrees and 1 <= angle <= 8:
            return angle
        if in_degrees and angle % notch == 0 and 0 < angle <= 360:
            return angle // notch
        raise Refusal(
            "unreadable",
            f"A turn is 1 to 8 notches, or degrees in steps of {notch} up to 360, and {angle}{unit or ''} is neither.",
        )

    def _count_first(self) -> Term | None:
        """`2ne` and `3 hexes north`; but `2 ne` may also be two steps, so it is asked about."""
        distance, forward = self.spellings.distance, self.spellings.distances.get("forward", "")
        pair = rf"(?P<count>{NUMBER})(?P<unit>{UNIT})?(?P<gap> ?)(?P<word>{distance}){END}"
        found = re.compile(pair).match(self.text, self.at)
        if not found:
            return None
        chain = re.compile(rf"(?:{pair} ?)++(?![0-9])").match(self.text, self.at)
        glued = not found["gap"] and not self.text[found.end() : found.end() + 1].isdigit()
        if not glued and not chain:
            return None
        if chain and not (glued or found["unit"] or re.fullmatch(forward, found["word"])):
            # The first reading settles every such pair that follows in a list: `2 north, 3 east`.
            pairs = re.compile(rf"(?:{pair}(?![ x×]*[0-9]+(?! ?(?:{distance}){END}))[ ,]*)+").match(self.text, self.at)
            listed = pairs or chain
            before, after, count = self.text[: self.at], self.text[listed.end() :].lstrip(", "), found["count"]
            swapped = ", ".join(each.expand(r"\g<word> \g<count>\g<unit>") for each in re.finditer(pair, listed[0]))
            raise Refusal(
                "ambiguous",
                f"{quoted(found[0])} could mean {found['word']} {count}, or forward {count} and then {found['word']}."
                " Which do you mean?",
                offers=(f"{before}{swapped}, {after}".strip(", "), f"{before}f{self.text[self.at :]}"),
            )
        self.at = found.end()
        return self._stride(found["word"], found)

    def _distance(self) -> Term | None:
        if found := self.take(rf"(?P<word>{self.spellings.distance}){END}{COUNT}"):
            if not found["count"] and (odd := self.take(rf" ?(?={_ODD_COUNT})")):
                raise self._unknown(odd.end())
            return self._stride(found["word"], found)
        found = self.take(rf"(?P<count>{NUMBER})(?P<unit>{UNIT})?")
        return self._stride("f", found) if found else None

    def _stride(self, word: str, found: re.Match[str]) -> Term:
        verb = next((verb for verb, form in self.spellings.distances.items() if re.fullmatch(form, word)), "head")
        detail = read_facing(word, self.lattice, self.dialect.pitched) if verb == "head" else ""
        count, unit = found["count"], found["unit"]
        height = self.dialect[verb].height if verb in self.dialect.named else 0
        if height and self.dialect.altitude_step > 1 and count and not unit and int(count) % 5 == 0 and int(count):
            before, after = self.text[: found.end("count")], self.text[found.end("count") :]
            message = f"“{verb} {count}” could mean {count} ft or {count} squares. Which do you mean?"
            raise Refusal("ambiguous", message, offers=(f"{before}ft{after}", f"{before}sq{after}"))
        cells, feet = self.cells(count, unit), _in_feet(unit)
        if cells and feet and height > 1:
            cells, odd = divmod(cells, height)
            if odd:
                rise = height * self.dialect.altitude_step
                raise Refusal("unreadable", f"A {verb} rises {rise} ft at a time, and {count} ft falls between two.")
        label = " ".join(filter(None, [detail or verb, count, "ft" * feet]))
        return Term(verb, label=label, count=cells, feet=feet, detail=detail)

    def cells(self, count: str | None, unit: str | None) -> int | None:
        if count is None:
            return None
        cells = whole_cells(int(count), self.dialect) if _in_feet(unit) else int(count)
        if not cells:
            raise Refusal("unreadable", "A count must be 1 or more. To stay where it is, write “stay”.")
        if cells > _MOST_CELLS:
            raise Refusal("limit", f"One step may count {_MOST_CELLS:,} cells at most, not {cells:,}.")
        return cells

    def _place(self) -> Term | None:
        found = self.take(rf"(?:to )?(?P<where>behind|beside|next to) (?=.)|(?:go)?to(?: (?=.)|(?={_CELL}))")
        if not found:
            if re.compile("attack ").match(self.text, self.at):
                message = "I roll no attacks. To go where one bears, write “to attack” and the unit."
                raise Refusal("unreadable", message, offers=(f"{self.text[: self.at]}to {self.text[self.at :]}",))
            return None
        if not found["where"] and (marker := self._marker()):
            return marker
        if not found["where"] and (attack := self._attack()):
            return attack
        if not found["where"] and (edge := self.take(EDGE)):
            side = edge_called(edge["side"])
            return Term("to", label=f"to the {side} edge", target=self.clauses(Target(edge=side)))
        if found["where"] or not (target := self._cell()):
            if not found["where"] and not self._named(self.at) and (marker := self._marker(loosely=True)):
                return marker
            target = Target(piece=self.piece(), behind=found["where"] == "behind")
        name = target.piece.name if target.piece else cell_name(target.cell or (0, 0))
        return Term("to", label=f"{'behind' if target.behind else 'to'} {name}", target=self.clauses(target))

    def _marker(self, *, loosely: bool = False) -> Term | None:
        if not (found := marker_ahead(self.field, self.text[self.at :], loosely=loosely)):
            return None
        marker, length = found
        self.at += length
        target = self.clauses(target_of(self.field, marker))
        if None not in (target.altitude, marker.altitude) and target.marker and target.altitude != marker.altitude:
            raise Refusal("illegal", f"{marker.name} is at altitude {marker.altitude}, so leave the altitude out.")
        return Term("to", label=f"to {marker.name}", target=target)

    def _attack(self) -> Term | None:
        """`attack Raider with cannon`, unless that is a unit's name or the start of one."""
        if self.begins_a_name() or not self.take(rf"attack{END} ?"):
            return None
        if not re.compile("[^,;]").match(self.text, self.at):
            raise Refusal("unreadable", "“to attack” must be followed by a unit's name.")
        if self._named(self.at) or not (short := self.take(rf"[^,;]*?(?={_WITH})")):
            piece = self.piece()
        else:
            piece = pick(short[0], self.field.pieces, "unit", lambda piece: piece.name)
        name = found["name"] if (found := self.take(rf",?{_WITH}(?P<name>{PHRASE})")) else ""
        label = f"to attack {piece.name}" + f" with {name}" * bool(name)
        return Term("to", label=label, target=self.clauses(Target(piece=piece, attack=name)))

    def begins_a_name(self) -> bool:
        """Whether a unit's whole name comes next, or the start of one and nothing more."""
        phrase = re.compile(PHRASE).match(self.text, self.at)
        begun = phrase and any(fold(piece.name).startswith(phrase[0]) for piece in self.field.pieces)
        return bool(begun or self._named(self.at))

    def _cell(self) -> Target | None:
        """A cell, unless a unit's name fits better: Orc 1 is no cell of any board."""
        found = re.compile(_CELL).match(self.text, self.at)
        named = self._named(self.at)
        if not found or (named and (len(fold(named.name)) > len(found[0]) or not is_cell(self.field.board, found[0]))):
            return None
        if re.match("[a-z]{3}", found[0]):
            return None
        self.at = found.end()
        return Target(cell=read_cell(self.field.board, found[0]))

    def _named(self, at: int) -> Piece | None:
        rest = self.text[at:].lstrip("\"'")
        fitting = [each for each in self.field.pieces if begins_with(rest, fold(each.name))]
        return max(fitting, key=lambda piece: len(piece.name), default=None)

    def piece(self) -> Piece:
        """A whole name, with any steps after it; or the start of one, up to the next comma or clause."""
        start = self.at
        if piece := self._named(start):
            self.at = len(self.text) - len(self.text[start:].lstrip("\"'")) + len(fold(piece.name))
            self.take("[\"']?")
            if (end := self._end_of_longer_name(start)) is None:
                return piece
            self.at = end
            return pick(self.text[start:end], self.field.pieces, "unit", lambda piece: piece.name)
        found = self.take(PHRASE)
        return pick(found[0] if found else "", self.field.pieces, "unit", lambda piece: piece.name)

    def _end_of_longer_name(self, start: int) -> int | None:
        """After the whole name Orc, `ch` is no step, so it is more of Orc Chief."""
        found = re.compile(rf"[^,;]*?(?={_WITH})|{PHRASE}").match(self.text, start)
        if not found or found.end() <= self.at:
            return None
        if not any(fold(piece.name).startswith(found[0]) for piece in self.field.pieces):
            return None
        try:
            Reader(self.field, self.dialect, self.text[self.at : found.end()]).terms()
        except Refusal:
            return found.end()
        return None

    def clauses(self, target: Target) -> Target:
        while True:
            if target.facing is None and (found := self.take(FACING_CLAUSE)):
                target = replace(target, facing=read_facing(found["facing"], self.lattice, self.dialect.pitched))
            elif target.altitude is None and (found := self.take(ALTITUDE_CLAUSE)):
                target = replace(target, altitude=read_altitude(found["altitude"], self.dialect))
            else:
                return target


def _in_feet(unit: str | None) -> bool:
    return bool(unit and unit.strip()[0] in "f'")
