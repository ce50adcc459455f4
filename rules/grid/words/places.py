"""Going to a place, staying in one, and getting out of one."""

import re

from rules.geometry.cells import cell_name, cells_in_words, read_cell
from rules.grid.flight.telling import spell
from rules.grid.flight.track import Stop, Track
from rules.grid.notation.dialect import GridVerb
from rules.grid.notation.naming import marker_ahead
from rules.grid.notation.reader import Reader
from rules.grid.notation.terms import Target, Term
from rules.grid.orders import seeking
from rules.grid.orders.judging import refusal_of
from rules.grid.orders.offers import Snag, finished, way_out
from rules.ground.passages import Position
from rules.markers import carrier_of
from rules.refusal import Refusal
from rules.steps import Word
from rules.system import WordHelp

_MOST_OFFERED = 5


def at_a_marker(verb: str, typed: str, reader: Reader) -> Term | None:
    """A word that takes a cell, with a marker's name in its place. Of a marker with several, it asks which."""
    lead = re.compile(rf"(?:{typed}) (?:to |at )?").match(reader.text, reader.at)
    if not lead or not (found := marker_ahead(reader.field, reader.text[lead.end() :])):
        return None
    marker, reader.at = found[0], lead.end() + found[1]
    cells = [carrier.pose.cell] if (carrier := carrier_of(reader.field, marker)) else marker.cells
    if cells[1:]:
        before, after = reader.text[: lead.end()], reader.text[reader.at :]
        offers = tuple(f"{before}{cell_name(cell)}{after}" for cell in cells[:_MOST_OFFERED])
        raise Refusal("ambiguous", f"{marker.name} is at {cells_in_words(cells)}. Which cell?", offers=offers)
    return Term(verb, label=f"{verb} {cell_name(cells[0])}", detail=cell_name(cells[0]), target=Target(cell=cells[0]))


def _put(track: Track, word: Word) -> Track | Stop:
    """The GM's `to`, which goes straight there. The word's amount is the altitude."""
    position = Position(read_cell(track.ground.board, word.detail), word.amount)
    if blocked := track.ground.solid(position):
        return Stop(blocked.why, blocked)
    return track.then(word, position=position, passed=(position,))


TO = GridVerb(
    name="to",
    help=(
        WordHelp("to D7 facing ne altitude 4", "The cheapest safe way there; facing and altitude are optional"),
        WordHelp("to Roc, behind Roc", "Next to a unit, or next to it in its aft arc"),
        WordHelp("to attack Roc with bow", "To where that attack bears on it; without with, any of them"),
        WordHelp("to Gate", "To a marker, and off the map by it if that meets the unit's goal"),
        WordHelp("to east edge", "To that edge of the board, from where the unit may exit"),
    ),
    before_name=("to", "behind", "to attack"),
    takes="grammar",
    needs="a cell, a unit, a marker or an edge",
    seek=lambda track, term, then: seeking.go_to(track, term, then=then),
    rule=_put,
    told="goes to {at}",
    spelled=lambda word, times: f"to {word.detail} altitude {word.amount}",
)
STAY = GridVerb(
    name="stay",
    help=(WordHelp("stay", "No steps at all"),),
    typed="stay(?: put)?|wait",
    means=lambda pilot, helm, term: (),
    changes="nothing",
)


def _not_among_steps(track: Track, term: Term, finish: bool) -> Refusal:
    """`hold` by itself is never followed as a step."""
    return refusal_of(term, Snag(track, Stop("hold must be the whole order")), finish)


HOLD = GridVerb(name="hold", guard=_not_among_steps)


def _exit(track: Track, word: Word) -> Track | Stop:
    board, (x, y), space = track.ground.board, track.position.cell, track.ground.space
    if why := track.stuck or track.plight.helpless:
        return Stop(why)
    if x and y and x + space < board.width and y + space < board.height:
        return Stop(f"a unit can exit only from the edge of the board, and it is at {cell_name((x, y))}")
    return track.then(word, over="exit must be the last step")


EXIT = GridVerb(
    name="exit",
    help=(WordHelp("exit", "Last step, at the edge: leave the board"),),
    rule=_exit,
    told="leaves the board",
    label="Exit the board",
    keys=lambda track: [Word("exit")],
)


def _come_about(track: Track, word: Word) -> Track | Stop:
    if track.rank or track.before:
        return Stop("come about must be the whole move")
    if why := track.stuck or track.plight.helpless:
        return Stop(why)
    helm = track.pilot.come_about(track.helm, word.detail)
    return track.then(word, helm=helm, over="come about must be the whole move")


def _unless_boxed_in(track: Track, term: Term, finish: bool) -> Refusal | None:
    """Judged with the order and not in flight, so from what its player can see."""
    if track.forced or isinstance(track.take(Word("come about", 0, term.detail)), Stop):
        return None
    lead, lattice = f"Step {term.number}, {term.label}: this is only for a unit that is boxed in", track.ground.lattice
    if why := track.plight.becalmed:
        notches = lattice.short_turn(track.pilot.compass(track.helm), lattice.facings.index(term.detail))
        return Refusal("illegal", f"{lead}, and {why}.", term.number, ("r" if notches > 0 else "l",))
    if way := way_out(track):
        message = f"{lead}, and it can still get to {cell_name(way.position.cell)}."
        return Refusal("illegal", message, term.number, finished(way)[:1] or (spell(way),))
    return None


COME_ABOUT = GridVerb(
    name="come about",
    help=(WordHelp("come about s", "Take a new facing when boxed in"),),
    takes="facing",
    typed="come[ -]?about",
    needs="about and a facing",
    guard=_unless_boxed_in,
    rule=_come_about,
    told="comes about to face {detail}",
    for_gm="had no way to move, and came about to face {facing}",
    spelled=lambda word, times: f"come about {word.detail.lower()}",
)
