"""Where some words lead when checks may fail and things may be in the way, and what comes of ending there."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from rules import limits
from rules.answers import Flight, Provocation
from rules.field import Field, Piece
from rules.geometry.cells import cell_name
from rules.grid.flight.mishaps import Fall
from rules.grid.flight.poses import MOVE, pose_after
from rules.grid.flight.telling import sentence, tell, trail, waypoint
from rules.grid.flight.track import Stop, Track
from rules.ground.passages import Blocked
from rules.names import listed
from rules.steps import Word

Judge = Callable[[Track], int]  # a check's total less its target, given the track after its word

_DOOR_WORDS = ("open", "close")  # under fog, someone may have done it since the door was last seen


class Plot(NamedTuple):
    """All that it takes to fly a course again from where its piece stands.

    One that leaves nothing to dice or the GM has its `flight`, which holds on the `field` that it was judged on.
    """

    words: tuple[Word, ...]
    finish: bool = True
    forced: bool = False
    leeway: int = 0
    dropping: bool = False
    flight: Flight | None = None
    field: Field | None = None

    def flight_on(self, real: Field) -> Flight | None:
        """None where it must be flown, as when the real field holds something that its player did not know of."""
        return self.flight if self.field and _as_flown(self.field) == _as_flown(real) else None


def _as_flown(field: Field) -> object:
    return field.round, field.turn, field.together, field.unhurried, field.wind, field.house, field.board, field.pieces


def meeting(piece: Piece) -> Blocked:
    return Blocked("unit", piece.name, f"{piece.name} is in the way", piece)


def attempt(track: Track, words: Sequence[Word], judge: Judge) -> Track:
    """Follow words as far as they go. After a failed check that `goes_on`, those that are refused are left out."""
    lenient = False
    for word in words:
        for part in _notches(word) if lenient else [word]:
            taken = track.take(part)
            if isinstance(taken, Stop):
                if taken.blocked or not (lenient or part.verb in _DOOR_WORDS):
                    return replace(backed_off(track, taken.blocked), balked=not taken.blocked)
                continue
            if taken.check and (effect := judge(taken)) < 0:
                lenient = taken.pilot.failed(track.helm, word, effect).goes_on
                taken = taken.failing(effect)
                if not lenient:
                    return backed_off(taken)
            track = taken
    return backed_off(track)


def _notches(word: Word) -> list[Word]:
    return [Word("turn", 1 if word.amount > 0 else -1)] * abs(word.amount) if word.verb == "turn" else [word]


def last_move(track: Track) -> Track | None:
    """The latest track whose word changed its position."""
    return next((each for each in reversed(track.history()) if each.passed), None)


def backed_off(track: Track, met: Blocked | None = None) -> Track:
    """The move, stopped by what it `met`. It may pass through an ally but not end there, so it goes back if need be."""
    while (crowd := track.crowding()) and (moved := last_move(track)) and moved.before:
        track, met = moved.before, met or meeting(crowd[0])
    return replace(track, met=met) if met else track


def _pushed_off(track: Track) -> Fall | None:
    """The falls of a walker that steps off an edge, or is forced down more than it can step. A climb is no fall."""
    drops = [
        (drop, each.position.cell)
        for each in track.history()
        if each.before and each.word and (track.forced or (each.step and each.step.falls))
        if not track.dialect[each.word.verb].gentle
        if (passage := each.pilot.passage).way == "walk" and passage.clearance is not None
        if (drop := each.before.position.altitude - each.position.altitude) > passage.clearance
    ]
    if not drops:
        return None
    damage = [track.pilot.fall_damage(drop) for drop, _ in drops]
    words = f"falls {listed(f'{track.ground.measure(drop)} at {cell_name(cell)}' for drop, cell in drops)}"
    fixed, dice = sum(track.pilot.fixed_damage(drop) for drop, _ in drops), sum(dice for dice, _ in damage)
    prone = track.helm.prone or track.forced if track.pilot.passage.gait else False
    words += f", for {fixed} damage" * bool(fixed)
    return Fall(track.helm, words, (min(dice, limits.DICE), damage[0][1]), for_gm=True, prone=bool(prone))


def harm_of(track: Track, *, finish: bool) -> str:
    """What the unit suffers for ending here, falls apart."""
    ends_now = (finish or track.met) and not (track.history()[0].over or track.forced)
    return track.pilot.remarks(track.helm).harm if ends_now else ""


def _repaid(track: Track) -> Track:
    """What it has spent counts against its own budget, down to 0. A change of mode has already dropped the loan."""
    if not track.leeway or track.pilot != track.history()[0].pilot:
        return track
    return replace(track, helm=track.helm._replace(left=max(track.helm.left - track.leeway, 0)), turning=None, leeway=0)


def conclude(track: Track, order: str, *, finish: bool) -> tuple[Flight, Fall | None]:
    """The flight that ends here, less what needs dice, and its fall. A move cut short is over, and does not fall."""
    track = _repaid(track)
    pilot, helm, position, met = track.pilot, track.helm, track.position, track.met
    path, phrases, remarks = trail(track), tell(track), pilot.remarks(helm)
    ending = track.ending()
    if fall := _pushed_off(track):
        phrases.append(fall.words)
    if doors := track.tried:
        phrases.append(f"finds the door{'s' * (len(doors) > 1)} locked")  # under fog, a number would tell of others
    contact = track.contact
    if contact and contact.verb == "ram" and not track.forced:
        helm = pilot.halted(helm)
    if track.balked and not met:
        phrases.append("gets no farther, since the going is not what it expected")
    if met:
        phrases.append("stops" if met.tried else f"stops short of {met.what}")
        helm = helm if track.forced else pilot.halted(helm)
    elif ending.fall and (finish or ending.kind == "risky"):
        position = track.ground.fall(position, ending.fall)
        landed = position.altitude <= track.ground.floor(position.cell)
        fall = pilot.fell(helm, track.position.altitude - position.altitude, landed)
        helm = fall.helm
        path.append(waypoint(position, track.facing))
        phrases.append(fall.words)
    end = pose_after(track, helm, position, finish=finish or track.exited, over=bool(met) and not track.forced)
    idle = "ends its move" if MOVE in track.piece.pose.carry else "stays"
    words = sentence(phrases) or f"{idle} {'aboard' if track.riding else 'at ' + cell_name(position.cell)}"
    left = 0 if met or (track.over and not track.exited) else pilot.left(track.helm)
    flight = Flight(
        piece=track.piece.id,
        order=order,
        words=words,
        path=tuple(path),
        end=end,
        left=left,
        notes=() if track.forced else remarks.notes,
        riding=track.riding,
        opened=track.opened,
        closed=track.closed,
        tried=track.tried,
        exited=track.exited,
        facts=dict(remarks.facts),
        gains=("prone",) if fall and fall.prone else (),
        sheds=remarks.sheds,
        touched=contact.piece.id if contact else None,
        grapples=bool(contact and contact.verb == "grapple"),
        cuts=Word("cut free") in track.words(),
        dragged=track.dialect.dragged(track) if track.dialect.dragged else None,
        provoked=tuple(Provocation(enemy.id, at.cell, pilot.reaction) for enemy, at in track.provoked),
    )
    return flight, fall
