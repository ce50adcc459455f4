"""Flying courses in the real battle: rolling their dice, and cutting them short where they meet something."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rules.answers import Body, Course, Flight, Roll
from rules.board.copies import altered
from rules.dice.formula import signed
from rules.dice.pools import Dice
from rules.field import Piece
from rules.geometry.cells import cell_name
from rules.grid.flight.contact import made_good
from rules.grid.flight.courses import dice_name
from rules.grid.flight.mishaps import Fall
from rules.grid.flight.outcome import attempt, conclude, harm_of
from rules.grid.flight.together import untangled
from rules.grid.flight.track import Track
from rules.ground.passages import Position
from rules.names import listed

_DID = {"ram": "rammed", "grapple": "grappled", "board": "boarded"}


class _Rolls:
    """Judges a course's checks by the dice, and remembers each by how many words came before it."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.made: list[tuple[int, Roll, dict[str, Any]]] = []

    def __call__(self, track: Track) -> int:
        check = track.check
        assert check
        faces = tuple(self.dice.roll(check.sides) for _ in range(check.dice))
        total = sum(faces) + check.modifier
        effect = total - check.target
        working = (
            f"{check.name}: {dice_name(check.dice, check.sides)} ({', '.join(map(str, faces))}){signed(check.modifier)}"
            f" = {total} against {check.target}, a {'success' if effect >= 0 else 'failure'}"
        )
        self.made.append(
            (len(track.words()) - 1, Roll(faces, working), {"total": total, "success": effect >= 0, "effect": effect})
        )
        return effect

    def reached(self, track: Track) -> list[tuple[Roll, dict[str, Any]]]:
        """Those that the move got as far as."""
        words = len(track.words())
        return [(roll, facts) for before, roll, facts in self.made if before <= words]


def fly(starts: Sequence[Track], courses: Sequence[Course], dice: Dice) -> list[Flight]:
    """`starts` are the courses' pieces on a ground where only the pieces without a course are in the way.

    Dice are rolled in the order of the pieces' ids, so the order of the list changes nothing.
    """
    order = sorted(range(len(courses)), key=lambda index: courses[index].piece.id)
    rolls = [_Rolls(dice) for _ in order]
    meant = [
        attempt(starts[index], courses[index].plot.words, rolled) for index, rolled in zip(order, rolls, strict=True)
    ]
    tracks = made_good(meant, untangled(meant))
    concluded = [
        conclude(track, courses[index].order, finish=courses[index].plot.finish)
        for index, track in zip(order, tracks, strict=True)
    ]
    ended = tuple(
        Body(altered(track.piece, pose=flight.end, riding=track.riding), track.ground.space)
        for track, (flight, _) in zip(tracks, concluded, strict=True)
        if not track.exited
    )
    flights = {}
    for index, track, (flight, fall), rolled in zip(order, tracks, concluded, rolls, strict=True):
        checks, damage = rolled.reached(track), falling_damage(fall.damage, dice) if fall else []
        fallen_on = _fallen_on(track, flight, ended) if fall else []
        reports = _reports(track, fall, damage, fallen_on, finish=courses[index].plot.finish)
        flights[index] = altered(
            flight,
            rolls=(*(roll for roll, _ in checks), *damage),
            for_gm=tuple(f"{track.piece.name} {report}." for report in reports if report),
            met=tuple(piece.id for piece in ([track.met.piece] if track.met and track.met.piece else fallen_on)),
            facts={**flight.facts, **({"check": checks[-1][1]} if checks else {})},
        )
    return [flights[index] for index in range(len(courses))]


def _fallen_on(track: Track, flight: Flight, ended: tuple[Body, ...]) -> list[Piece]:
    """Those in the space that a fall ends in, counting the others that moved or fell at the same time."""
    ground = replace(track.ground, bodies=(*track.ground.bodies, *ended))
    return ground.overlapping(Position(flight.end.cell, flight.end.altitude))


def _reports(
    track: Track, fall: Fall | None, damage: Sequence[Roll], fallen_on: Sequence[Piece], *, finish: bool
) -> Iterator[str]:
    """What the GM must rule on, each to follow the unit's name. Some may be empty."""
    if track.met:
        at = cell_name(track.position.cell)
        yield f"met {track.met.what} at {track.pilot.speed(track.helm)}, and stopped at {at}"
    if track.contact:
        yield f"{_DID[track.contact.verb]} {track.contact.what}"
    yield harm_of(track, finish=finish)
    if fall and (damage or fall.for_gm):
        yield f"takes {sum(damage[0].faces)} falling damage" if damage else fall.words
    if fallen_on:
        yield f"fell onto {listed(piece.name for piece in fallen_on)}"
    if track.word:
        yield track.dialect[track.word.verb].for_gm.format(facing=track.facing)


def falling_damage(damage: tuple[int, int], dice: Dice) -> list[Roll]:
    count, sides = damage
    faces = tuple(dice.roll(sides) for _ in range(count))
    working = f"Falling damage: {count}d{sides} ({', '.join(map(str, faces))}) = {sum(faces)}"
    return [Roll(faces, working)] if faces else []
