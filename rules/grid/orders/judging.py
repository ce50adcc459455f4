"""Judging an order: each typed step in turn, and a refusal that names the first at fault."""

from collections.abc import Sequence
from dataclasses import replace

from rules.answers import Course
from rules.geometry.cells import cell_name
from rules.grid.flight.courses import course_of
from rules.grid.flight.outcome import Plot, backed_off
from rules.grid.flight.track import Stop, Track
from rules.grid.notation.dialect import Dialect, GridVerb
from rules.grid.notation.order import Order
from rules.grid.notation.terms import Term
from rules.grid.orders.offers import Snag, finished, mended, way_out, words_of
from rules.grid.orders.seeking import leave_by
from rules.names import capitalised, listed
from rules.refusal import Crowded, Refusal
from rules.search.aiming.goal import Then
from rules.steps import Refused, Word


def plan(start: Track, order: Order, *, finish: bool, making_way: bool = False) -> Course:
    """An order that ends on an ally is refused, unless it is empty or goes on: then it is only incomplete."""
    track = follow(start, order.terms, finish=finish)
    kind = track.ending().kind if finish else "safe"
    plot = Plot(tuple(track.words()), finish, start.forced)
    if kind != "short" and (crowd := track.crowding()) and not start.over:
        at = cell_name(crowd[0].pose.cell)
        snag = Snag(track, Stop(f"it may pass through {crowd[0].name} at {at}, but not end its move there"))
        if order.terms and not order.goes_on:
            if making_way and not (order.placed or order.searches(track.dialect)):
                raise Crowded(crowd[0].id)
            raise refusal_of(order.terms[-1], snag, finish)
        course = course_of(track, plot, tuple(mended(snag, finish=finish)))
        return replace(course, order=f"{course.order} …", complete=False, lacking=f"{capitalised(snag.stop.why)}.")
    offers = finished(track) if kind in ("short", "grounded") else ()
    return course_of(track, plot, offers or ("hold",) * (kind == "short"))


def follow(track: Track, terms: Sequence[Term], *, finish: bool) -> Track:
    """The track after every step. Whether the move may end there is not judged, except after a final `to`."""
    terms = track.dialect.reword(terms)
    for index, term in enumerate(terms):
        verb, rest = track.dialect[term.verb], terms[index + 1 :]
        if verb.guard and (refusal := verb.guard(track, term, finish)):
            raise refusal
        if verb.seek and not track.over:
            if not rest and (gone := leave_by(track, term)):
                return gone
            track = verb.seek(track, term, _then([track.dialect[each.verb] for each in rest], finish))
            continue
        words = words_of(track, term)
        if isinstance(words, Refused):
            raise refusal_of(term, Snag(track, Stop(words.why), words.nearest, rest), finish)
        for done, word in enumerate(words):
            taken = track.take(word)
            if isinstance(taken, Stop):
                stop = taken._replace(why=_in_context(taken.why, term, words[:done].count(word), track.dialect))
                raise refusal_of(term, Snag(track, stop, words[done:], rest), finish)
            track = taken
    return track


def _then(rest: Sequence[GridVerb], finish: bool) -> Then:
    """What follows a `to`. Unless a later step takes the unit on, it must not stop on an ally."""
    changes = {verb.changes for verb in rest}
    if "place" in changes:
        return "go on"
    return "finish" if finish and "state" not in changes else "stand"


def _in_context(why: str, term: Term, repeats: int, dialect: Dialect) -> str:
    """Say how much of a counted step was possible, and whether its count looks like feet."""
    count = term.count or 0
    looks_like_feet = dialect.altitude_step > 1 and count > 10 and count % 5 == 0 and not term.feet
    hint = f". A bare number counts squares; for feet, write {count}ft" * (looks_like_feet and bool(repeats))
    return f"it can do only {repeats} of those, because " * bool(repeats) + why + hint


def refusal_of(term: Term, snag: Snag, finish: bool) -> Refusal:
    """It names the step at fault, and offers whole orders near the one refused."""
    mends = {} if snag.track.forced else mended(snag, finish=finish)
    offers, message = tuple(mends), f"Step {term.number}, {term.label}: {snag.stop.why}."
    if offers in ((), ("hold",), ("stay",)) and snag.stop.blocked and may_come_about(snag.track.history()[0]):
        facings = snag.track.ground.lattice.facings
        about = facings[(snag.track.pilot.compass(snag.track.history()[0].helm) + len(facings) // 2) % len(facings)]
        message, offers = f"{message} It is boxed in, so it may come about.", (f"come about {about.lower()}", *offers)
    if risky := [f"“{order}”" for order, safe in mends.items() if not safe]:
        message += f" {listed(risky)} would be risky."
    return Refusal("illegal", message, term.number, offers)


def may_come_about(start: Track) -> bool:
    facing = start.ground.lattice.facings[0]
    allowed = isinstance(start.take(Word("come about", 0, facing)), Track) and not start.plight.becalmed
    return allowed and not start.forced and way_out(start) is None


def hold(track: Track, *, finish: bool = True) -> Course:
    """Straight on for as long as the rules demand, after any check that the unit owes."""
    words: list[Word] = []
    met = None
    while track.ending().kind in ("short", "grounded") and not met:
        word = track.plight.duty or track.pilot.ahead(track.helm)
        taken = track.take(word)
        if isinstance(taken, Stop) and not taken.blocked:
            break
        words.append(word)
        track, met = (track, taken.blocked) if isinstance(taken, Stop) else (taken, None)
    stopped = backed_off(track, met)
    course = course_of(stopped, Plot(tuple(words), finish))
    stands_alone = not stopped.met and not track.crowding() and course.complete
    if stands_alone:
        return course
    plot = course.plot._replace(flight=None)
    return replace(course, order="hold", stopped=True, complete=True, lacking="", plot=plot)
