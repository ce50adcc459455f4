"""`to`, `charge` and reach: the safe way first, then the one that provokes least, then the longer move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any

from rules.answers import Reach
from rules.board.bodies import bulk_of, gaps
from rules.field import Cell
from rules.grid.flight.telling import spell
from rules.grid.flight.track import Stop, Track
from rules.grid.foreseeing.future import Tempo
from rules.grid.notation.terms import Term
from rules.grid.orders import seeking
from rules.ground.footway import Footway
from rules.ground.nearness import wall_between
from rules.reaches import Layered
from rules.refusal import Refusal
from rules.search import reaching
from rules.search.aiming.goal import Goal, Then
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bounds import move_box
from rules.search.sweeping.outset import Outset
from rules.search.ways import may_arrive, way_within
from rules.steps import PROVOKING, Word
from rules.systems.on_foot.provoking import first_provoked
from rules.systems.on_foot.turns import DISENGAGE, DOUBLE, STRIDE
from rules.systems.on_foot.walker import SIDESTEPS, Walker

CHARGED = Word("charged")
_LEAST_CHARGE = 2  # squares
_QUICK_SEARCH = 12  # cells, in one mode: few enough to search while an order is judged


def _walker(track: Track) -> Walker:
    assert isinstance(track.pilot, Walker)
    return track.pilot


def _with(outset: Outset, **changes: Any) -> Outset:
    """The same, for a walker that is changed."""
    starts = [start._replace(mover=replace(start.mover, **changes)) for start in outset.starts]  # type: ignore[type-var]
    return replace(outset, starts=starts)


def _longer(track: Track) -> list[Track]:
    """After each move that could be added. An explorer needs none."""
    turn, found = _walker(track).turn, [track]
    for _ in () if track.leeway else turn.longer(track.helm):
        found.append(seeking.followed(found[-1], [turn.farther]))
    return found[1:]


def paces(track: Track) -> list[Tempo]:
    """The plain move, a careful one where an enemy could be provoked, and the longer ones.

    Of three actions, a second Stride leaves one to attack with.
    """
    careful, threats = track.take(DISENGAGE), isinstance(track.ground, Footway) and track.ground.company.threats
    wary = [careful] if isinstance(careful, Track) and threats else []
    longer, done = _longer(track), len(track.words())

    def pace(after: Track, acts: bool) -> Tempo:
        return Tempo([start._replace(words=(*after.words()[done:], *start.words)) for start in after.starts()], acts)

    others = (pace(each, each in longer[:-1]) for each in (*wary, *longer))
    return [pace(track, acts=True), *others]


def disengaged(track: Track) -> Track | None:
    """After Disengage, if the game has that and an enemy threatens the creature where it stands."""
    ground = track.ground
    here, threats = ground.bulk(track.position), ground.company.threats if isinstance(ground, Footway) else ()
    if not any(each.reaches(*gaps(ground.lattice, each.bulk, here)) and each.sees(here) for each in threats):
        return None
    return careful if isinstance(careful := track.take(DISENGAGE), Track) else None


def _shared_arena(outsets: list[Outset]) -> Arena:
    """For the last of them, which is the longest. Any that is too big to search is dropped, unless it is the first."""
    while True:
        try:
            return Arena(outsets[-1].ground, move_box(outsets[-1]))
        except Refusal:
            if len(outsets) == 1:
                raise
            outsets.pop()


def go_to(track: Track, term: Term, then: Then) -> Track:
    """A way that provokes is taken only where no safe one arrives. One that needs a longer move is only offered."""
    if track.forced or track.riding:
        return seeking.go_to(track, term, then=then)
    goal = seeking.goal_of(track, term)
    if end := _arrival([track], goal, then):
        return end
    try:
        return seeking.go_to(track, term, then=then)
    except Refusal as refusal:
        if not (end := _arrival(_longer(track), goal, then)):
            raise
        turn, provokes = _walker(track).turn, bool(end.provoked) and not track.provoked
        band = turn.bands[end.words()[len(track.words()) :].count(turn.farther) - 1]
        message = f"Step {term.number}, {term.label}: that takes {band}{', and provokes' * provokes}."
        raise Refusal("unreachable", message, term.number, (spell(_in_strides(track, end)), *refusal.offers)) from None


def _arrival(tracks: Sequence[Track], goal: Goal, then: Then) -> Track | None:
    """From the first of the tracks that gets there safely, or failing that from the first that gets there at all."""
    if not tracks:
        return None
    outsets = [seeking.outset(track, around=goal.beside) for track in tracks]
    arena = _shared_arena(outsets)
    near = [(track, outset) for track, outset in zip(tracks, outsets, strict=False) if may_arrive(arena, outset, goal)]
    for nerve in ("plain", "bold"):
        for track, outset in near:
            if nerve == "bold" and not _may_provoke(arena, outset):
                continue
            if (words := way_within(arena, _with(outset, nerve=nerve), goal, then)) is not None:
                return seeking.arrived(seeking.followed(track, words), goal)
    return None


def _may_provoke(arena: Arena, outset: Outset) -> bool:
    legs = (leg for start in outset.starts for leg in start.mover.repertoire)
    return any(going & PROVOKING for leg in legs for going, _, _ in arena.leg(leg))


def _in_strides(start: Track, end: Track) -> Track:
    """In pf2e, with a `stride` where each Stride ends, unless a climb takes several."""
    track: Track | Stop = start
    for word in end.words()[len(start.words()) :] if STRIDE.verb in start.dialect.named else [Word("")]:
        if word != DOUBLE and isinstance(track, Track):
            taken = track.take(word)
            track = taken if isinstance(taken, Track) else track.follow([STRIDE, word])
    return track if isinstance(track, Track) else end


def safer(start: Track, words: Sequence[Word]) -> tuple[str, ...]:
    """For words that provoke, safe orders that end in the same place: by a way round, or by going carefully."""
    end, walker = seeking.followed(start, words), _walker(start)
    found = [*_carefully(start, words)]
    if walker.extent(start.helm).across <= _QUICK_SEARCH and all(word.verb == "go" for word in words):
        outset = _with(seeking.outset(start), keeps_mode=True)
        goal = Goal(end.position.cell, altitude=end.position.altitude)
        way = way_within(_shared_arena([outset]), outset, goal, "stand")
        found[:0] = [] if way is None else [seeking.followed(start, way)]
    return tuple(dict.fromkeys(spell(each) for each in found if not each.risky and each.position == end.position))


def _carefully(start: Track, words: Sequence[Word]) -> Iterator[Track]:
    turn = _walker(start).turn
    tries = [[Word(turn.careful), *words]]
    if turn.careful in SIDESTEPS:
        sidestep = [Word(turn.careful, 0, word.detail) if word.verb == "go" else word for word in words[:1]]
        tries = [[*sidestep, *more, *words[1:]] for more in ([], [turn.farther])]
    yield from islice((each for each in map(start.follow, tries) if isinstance(each, Track)), 1)


def reach(track: Track, *, double: bool, risky: bool) -> Reach:
    """With `risky`, also the cells that only provoking gives, and a band for each longer move."""
    if track.over or track.riding or not risky:
        return seeking.reach(track, double=double, risky=risky)
    tracks = [track, *_longer(track)]
    skipped = double and len(tracks) > 1
    outsets = [seeking.outset(each) for each in tracks[skipped:]]
    arena = _shared_arena(outsets)
    plain = Layered((reaching.reach(outsets[0], arena=arena),))  # which keeps its cells once they are read
    safe, unsafe = plain.cells(), plain.cells(risky=True)
    provoking = unsafe.keys() - safe.keys()
    if provoking and not track.provoked:
        provoking -= reaching.reach(_with(outsets[0], nerve="wary"), arena=arena).cells(risky=True).keys()
    farther = (reaching.reach(outset, risky=False, arena=arena) for outset in outsets[1:])
    bands = tuple(zip(_walker(track).turn.bands, farther, strict=False))
    provoked, board = first_provoked(track, {**unsafe, **safe}, provoking), track.ground.board
    perilous = set[Cell]()
    if provoking and (board.terrain or board.areas) and not track.provoked:
        perilous = provoking - reaching.reach(_with(outsets[0], nerve="bold"), risky=False, arena=arena).cells().keys()
    return Layered((plain,), frozenset(provoking), bands, provoked, frozenset(perilous))


def charge(track: Track, term: Term, then: Then) -> Track:
    """Of the ways that come nearer with every step, one with the fewest provoking steps, and then the cheapest."""
    assert term.target.piece
    lead, target = f"Step {term.number}, {term.label}", seeking.body_of(track, term.target.piece)
    begun = track.take(Word("charge", 0, target.piece.name))
    if isinstance(begun, Stop) or target.piece.id == track.piece.id:
        why = begun.why if isinstance(begun, Stop) else "that is the unit itself"
        raise Refusal("illegal", f"{lead}: {why}.", term.number)
    ground, reach = track.ground, int(track.piece.stats.get("reach", 1))

    def apart(each: Track) -> int:
        return max(gaps(ground.lattice, ground.bulk(each.position), bulk_of(target, ground.altitude_step)))

    numbers, seen = count(), set()
    waiting: list[tuple[tuple[int, int, int], int, Track]] = [((0, 0, 0), next(numbers), begun)]
    while waiting:
        (provoked, _, bends), _, here = heappop(waiting)
        if (here.position, here.helm) in seen:
            continue
        seen.add((here.position, here.helm))
        far_enough = apart(begun) - apart(here) >= _LEAST_CHARGE
        if (
            far_enough
            and apart(here) <= reach
            and not here.crowding()
            and not wall_between(ground, here.position, target)
        ):
            return seeking.followed(here, [CHARGED])
        for word in (Word("rush", 0, each.detail) for each in here.pilot.words(here.helm) if each.verb == "go"):
            after = here.take(word)
            if isinstance(after, Stop) or not after.step or after.step.falls or after.hazards != begun.hazards:
                continue
            if 0 < apart(after) < apart(here):
                rank = provoked + after.step.provokes, after.helm.paid, bends + len(word.detail)
                heappush(waiting, (rank, next(numbers), after))
    why = f"a charge goes at least {_LEAST_CHARGE} squares, each nearer, and ends in reach, and no such way is open"
    raise Refusal("illegal", f"{lead}: {why} ({track.pilot.speed(track.helm)}).", term.number)
