"""A track as a course: what the player is shown before anything is rolled."""

from collections import Counter
from fractions import Fraction
from itertools import product

from rules.answers import Course, Flight, Risk, Waypoint
from rules.dice.formula import signed
from rules.geometry.cells import cell_name
from rules.grid.flight.mishaps import Fall
from rules.grid.flight.outcome import Plot, attempt, conclude, harm_of
from rules.grid.flight.telling import spell
from rules.grid.flight.track import Track
from rules.names import capitalised
from rules.steps import Check, Word

_EXIT = "It will take no more turns until the GM places it on the board again."
_AFTER_CONTACT = {
    "ram": "its move ends there, and the GM rules on the damage",
    "grapple": "neither can move until one of them cuts free",
    "board": "it goes wherever that unit goes, and the GM rules on the fight",
}


def course_of(track: Track, plot: Plot, offers: tuple[str, ...] = ()) -> Course:
    flight, fall = conclude(track, spell(track), finish=plot.finish)
    short = plot.finish and not track.met and track.ending().kind == "short"
    piece = track.history()[0].piece
    risks = (
        *_checks(track, plot),
        *_hazards(track),
        *_provocations(track),
        *_certainties(track, flight, fall, plot),
        *_collision(track, flight),
        *_contact(track),
    )
    eventful = risks or piece.riding or track.crowding() or (track.word and track.dialect[track.word.verb].for_gm)
    return Course(
        piece=piece,
        order=flight.order,
        words=flight.words,
        path=flight.path,
        end=flight.end,
        left=flight.left,
        complete=not short,
        lacking=f"{capitalised(track.pilot.shortfall(track.helm))}." if short else "",
        offers=offers,
        risks=risks,
        caution=_EXIT * track.exited,
        exits=track.exited,
        notes=flight.notes,
        provoked=flight.provoked,
        boards=track.riding,
        opened=frozenset(track.opened),
        closed=frozenset(track.closed),
        facts={**flight.facts, "provokes": [enemy.name for enemy, _ in track.provoked]}
        if track.pilot.reaction
        else flight.facts,
        plot=plot._replace(leeway=track.leeway, flight=None if eventful else flight),
    )


def course_so_far(track: Track) -> Course:
    """The track's words as a whole move."""
    return course_of(track, Plot(tuple(track.words())))


def odds(check: Check) -> Fraction:
    totals = Counter(map(sum, product(range(1, check.sides + 1), repeat=check.dice)))
    wins = sum(ways for total, ways in totals.items() if total + check.modifier >= check.target)
    return Fraction(wins, totals.total())


def dice_name(dice: int, sides: int) -> str:
    return f"{dice if dice > 1 else ''}d{sides}"


def _checks(track: Track, plot: Plot) -> list[Risk]:
    risks = []
    for index, each in enumerate(track.history()[1:]):
        if (check := each.check) and each.before:
            what = f"{check.name}: {dice_name(check.dice, check.sides)}{signed(check.modifier)} against {check.target}"
            risks.append(Risk(what, odds(check), *_failure(each.before, check, plot.words[index:], plot)))
    return risks


def _hazards(track: Track) -> list[Risk]:
    first = {area.id: (area, at) for area, at in reversed(track.hazards)}
    words = (f"It enters {area.name}, a hazard, at {cell_name(at.cell)}" for area, at in reversed(first.values()))
    return [Risk(what, Fraction(0), "") for what in words]


def _provocations(track: Track) -> list[Risk]:
    lead = f"It provokes {track.pilot.reaction} from"
    return [Risk(f"{lead} {enemy.name}, at {cell_name(at.cell)}", Fraction(0), "") for enemy, at in track.provoked]


def _failure(before: Track, check: Check, words: tuple[Word, ...], plot: Plot) -> tuple[str, tuple[Waypoint, ...]]:
    stopped = attempt(before, words, lambda track: -1 if track.before is before else 0)
    flight, fall = conclude(stopped, "", finish=plot.finish)
    end = flight.end
    if fall:
        return f"it {_fall_words(fall)}", flight.path
    at = cell_name(end.cell) + f", altitude {end.altitude}" * (end.altitude != before.position.altitude)
    if check.failure:
        told = f"{check.failure}, and it ends at {at} facing {end.facing}"
    else:
        told = f"it {'stays' if end.cell == before.position.cell else 'comes down'} at {at}"
    return told + (f", stopped by {stopped.met.what}" if stopped.met else ""), flight.path


def _certainties(track: Track, flight: Flight, fall: Fall | None, plot: Plot) -> list[Risk]:
    harms = [_fall_words(fall)] if fall else filter(None, [harm_of(track, finish=plot.finish)])
    why = capitalised(track.pilot.shortfall(track.helm)) if track.ending().kind != "safe" else "The move ends badly"
    if fall and track.ending().kind == "safe" and track.pilot.reaction:
        return [Risk(f"It {harm}, and lands prone", Fraction(0), "") for harm in harms]
    return [Risk(why, Fraction(0), f"it {harm}", flight.path) for harm in harms]


def _collision(track: Track, flight: Flight) -> list[Risk]:
    """Only a hold is planned into something."""
    if track.met is None:
        return []
    what = f"Going straight on, it meets {track.met.what} at {track.pilot.speed(track.helm)}"
    return [
        Risk(
            what,
            Fraction(0),
            f"it stops at {cell_name(flight.end.cell)}, and the GM rules on the collision",
            flight.path,
        )
    ]


def _contact(track: Track) -> list[Risk]:
    if track.contact is None:
        return []
    verb, _, what = track.contact
    return [Risk(f"It {verb}s {what}", Fraction(0), _AFTER_CONTACT[verb])]


def _fall_words(fall: Fall) -> str:
    dice, sides = fall.damage
    return fall.words + f", for {dice}d{sides} damage" * bool(dice)
