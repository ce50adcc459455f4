"""Legal whole orders near one that was refused or left unfinished, found with a few hundred steps at most."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.grid.steps import BEGUN, Refused, Word
from rules.grid.telling import spell
from rules.grid.terms import Dialect, Term
from rules.grid.track import Stop, Track

_STEPS_A_COMPLETION = 120
_BACK_UPS = 6
_LONGEST_RUN_UP = 8
_OFFERS = 2


@dataclass(frozen=True)
class Snag:
    """Where an order was refused: the track so far, the words left of the step at fault, and the steps after it."""

    track: Track
    stop: Stop
    words: Sequence[Word] = ()
    terms: Sequence[Term] = ()


def words_of(track: Track, term: Term) -> Sequence[Word] | Refused:
    """What a typed step means at this point of the move. `to` is left to the caller, since it needs a search."""
    if term.verb == "stay":
        return ()
    start = track.footing if track.rank < BEGUN and not track.forced else None
    return track.pilot.expand(track.helm, term, start)


def mended(snag: Snag, dialect: Dialect, *, finish: bool) -> tuple[str, ...]:
    """Those that keep most of what was asked for come first, and among them those that roll no dice."""
    ranked = []
    for track, counts in _repairs(snag):
        track, kept = _as_far_as(track, snag.words[1:], snag.terms) if counts else (track, -1)
        if (whole := completed(track, finish=finish)) and (whole.before or kept < 0):
            history = whole.history()
            kept = kept if track in history else -1
            ranked.append((-kept, any(each.check for each in history), spell(whole, dialect)))
    ranked.sort(key=lambda each: each[:2])
    orders = list(dict.fromkeys(order for _, _, order in ranked))
    return tuple(order for order in orders[:_OFFERS] if order != "stay" or len(orders) == 1) or ("hold",)


def finished(track: Track, dialect: Dialect) -> tuple[str, ...]:
    """Safe whole orders like one that ends short or falls: with more steps, or with another first word."""
    others = [other for other in _reopened(track) if _ends_safely(other, finish=True)]
    wholes = [whole for whole in (completed(track, finish=True), *others) if whole]
    return tuple(dict.fromkeys(spell(whole, dialect) for whole in wholes))[:_OFFERS]


def _repairs(snag: Snag) -> Iterator[tuple[Track, bool]]:
    """Tracks that get past the refused word, and last the one that gives it up."""
    track, pilot = snag.track, snag.track.pilot
    if snag.words:
        word, ahead = snag.words[0], pilot.ahead(track.helm)
        first = [duty for duty in (pilot.duty(track.helm), Word("open"), Word("stand")) if duty]
        tries = [[other, word] for other in first] + list(map(list, pilot.instead(track.helm, word)))
        run_ups = (track.follow([ahead] * count + [word]) for count in range(1, _LONGEST_RUN_UP + 1))
        run_up = None if snag.stop.blocked else next((each for each in run_ups if isinstance(each, Track)), None)
        others = (other.take(word) for other in _reopened(track))
        for repaired in (run_up, *map(track.follow, tries), *others):
            if isinstance(repaired, Track):
                yield repaired, True
    yield track, False


def _reopened(track: Track) -> Iterator[Track]:
    """The same words after each first word that they lack: `slower`, `double`, `push`."""
    start, words = track.history()[0], track.words()
    pushes = [word for word in start.pilot.words(start.helm) if word.verb == "push"]
    for opener in (*start.pilot.openers(start.helm), *pushes[:1]):
        if opener.verb != "line up" and isinstance(other := start.follow([opener, *words]), Track):
            yield other


def _as_far_as(track: Track, words: Sequence[Word], terms: Sequence[Term]) -> tuple[Track, int]:
    """Follow the rest of an order up to its next refusal, and count the words kept."""
    kept = 0
    for term in (None, *terms):
        meant = words if term is None else Refused("") if term.verb in ("to", "come about") else words_of(track, term)
        if isinstance(meant, Refused):
            break
        for word in meant:
            if isinstance(taken := track.take(word), Stop):
                return track, kept
            track, kept = taken, kept + 1
    return track, kept


def completed(track: Track, *, finish: bool) -> Track | None:
    """The track with a few steps added, or taken back and replaced, so that it ends safely."""
    for shorter in track.history()[::-1][:_BACK_UPS]:
        if whole := _extended(shorter, finish):
            return whole
    return None


def _ends_safely(track: Track, *, finish: bool) -> bool:
    return (not finish or track.ending().kind == "safe") and not track.crowding()


def _extended(start: Track, finish: bool) -> Track | None:
    """Depth first, going straight on wherever it can."""
    seen, stack = set(), [(start, Word(""))]
    for _ in range(_STEPS_A_COMPLETION):
        if not stack:
            break
        before, word = stack.pop()
        track = before.take(word) if word.verb else before
        if isinstance(track, Stop) or (track.check and word.verb and word != before.pilot.duty(before.helm)):
            continue
        if _ends_safely(track, finish=finish):
            return track
        if (state := (track.position, track.pilot.merged(track.helm))) not in seen:
            seen.add(state)
            ahead = track.pilot.ahead(track.helm)
            words = sorted(track.pilot.words(track.helm), key=lambda each: (each != ahead, each.verb != "turn"))
            stack += [(track, each) for each in reversed(words)]
    return None


def way_out(start: Track) -> Track | None:
    """Any legal order, safe or not, that ends in another cell. A unit without one is boxed in."""
    openings = [*start.starts(), *start.starts(double=True)]
    firsts = [start.follow(opening.words) for opening in openings]
    stack = [track for track in firsts[::-1] if isinstance(track, Track)]
    seen = set()
    while stack:
        track = stack.pop()
        state = track.pilot, track.position, track.pilot.merged(track.helm), track.ground.opened
        if state in seen:
            continue
        seen.add(state)
        if track.position.cell != start.position.cell and track.ending().kind != "short" and not track.crowding():
            return track
        taken = (track.take(word) for word in (*track.pilot.words(track.helm), Word("open")))
        stack += sorted((each for each in taken if isinstance(each, Track)), key=lambda each: _progress(each, start))
    return None


def _progress(track: Track, start: Track) -> tuple[bool, bool]:
    return track.position.cell != start.position.cell, track.word == track.pilot.ahead(track.helm)
