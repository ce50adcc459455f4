"""`auto`, `guard` and `escort`: reading them, asking the opponent, and making its moves for units left to it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.referee.sitting import Sitting
from bot.referee.turns import moving
from bot.referee.turns.moving import Move
from bot.referee.words import errors
from rules.battle import turns
from rules.battle.groups import read_unit
from rules.battle.knowledge import Viewer
from rules.battle.parts.games import HOUSE
from rules.battle.state import Battle, Difficulty
from rules.battle.units import Person, Purpose, Queued, Sealed, Unit
from rules.battle.view import View, side_view
from rules.markers import marker_called
from rules.names import fold, pick, tidy
from rules.opponent.mind import decide
from rules.opponent.orders import AUTO, Decision, Stance
from rules.refusal import Refusal
from rules.system import Effort

_ORDER = re.compile(r"(?:on )?auto(?:pilot)?|(?P<verb>guard|escort)(?: (?P<name>.+))?", re.IGNORECASE)
_NOTE = re.compile(r" ?\([^()]*\)$")
_QUICK_GROUP = 8


def stance_of(view: View, unit: Unit, order: str) -> Stance | None:
    """None for any other order. So is one that the rules can read, as they can the name of a zone called Guard Room."""
    found = _ORDER.fullmatch(_NOTE.sub("", tidy(order)).strip("`.! "))
    if not found or _means_something_else(view, unit, order):
        return None
    verb, name = fold(found["verb"] or ""), found["name"]
    if not verb:
        return AUTO
    if not name:
        example = "a marker, a place or a unit, like guard Gate" if verb == "guard" else "a unit, like escort Thorn"
        raise Refusal("incomplete", f"{verb} needs {example}.")
    name, in_play = name.strip("\"'“”‘’"), [each for each in view.units if each.active]
    if verb == "escort":
        return Stance(escort=read_unit(name, in_play).id)
    if marker := marker_called(view.field, name):
        return Stance(guard=marker.name)
    places = {each: Stance(guard=each) for each in (*view.system.places(view.field), *(m.name for m in view.markers))}
    wards = {**places, **{each.name: Stance(escort=each.id) for each in in_play}}
    if fold(name) not in map(fold, wards) and view.system.is_place(view.field, name):
        return Stance(guard=name)
    return wards[pick(name, wards, "marker, place or unit")]


def _means_something_else(view: View, unit: Unit, order: str) -> bool:
    try:
        view.system.plan(view.field_ahead, unit.piece, order, finish=False)
    except Refusal as refusal:
        return refusal.code not in ("unreadable", "not_found") and refusal.step is not None
    return True


def as_queued(queued: Queued, stance: Stance) -> Queued:
    order = f"guard {stance.guard}" if stance.guard else queued.order
    return replace(queued, order=order, auto=True, quarry=stance.escort)


def queued_stance(queued: Queued) -> Stance:
    """The place is read from the order, which follows it when it is renamed or the board slides."""
    verb, _, place = queued.order.partition(" ")
    return Stance(guard=place) if verb == "guard" and not queued.quarry else Stance(escort=queued.quarry)


def require_a_ward(view: View, unit: Unit, stance: Stance) -> None:
    if stance.escort == unit.id:
        raise Refusal("illegal", f"{unit.name} cannot escort itself.")
    if stance.escort and not (view.knows(stance.escort) and view.unit(stance.escort).active):
        raise Refusal("not_found", f"{unit.name}'s side does not know where that unit is, or it is out of play.")


async def moves_for(sitting: Sitting, units: Sequence[Unit], stance: Stance, asker: Viewer | None) -> list[Move]:
    """A move for each, in the order to fly them. Each side's are chosen from what that side knows."""
    moves: list[Move] = []
    for side in dict.fromkeys(unit.side for unit in units):
        view, ids = side_view(sitting.battle, side, asker), [unit.id for unit in units if unit.side == side]
        effort: Effort = "slow" if len(ids) > _QUICK_GROUP else "heavy"
        decisions = await sitting.search(effort, decide, view, ids, stance, _difficulty(sitting.battle, side))
        moves += map(_move_of, decisions)
    return moves


def _difficulty(battle: Battle, side: str) -> Difficulty:
    """In a game it is the opponent's alone: an easy one must not give the player foolish allies."""
    allied = battle.game is not None and battle.game.side_among(battle.units) == side
    return "normal" if allied else battle.options.difficulty


def _move_of(decision: Decision) -> Move:
    """It leaves the map only for a goal, so nobody need confirm that."""
    return Move(replace(decision.course, caution=""), purpose=Purpose(decision.reason, decision.named))


def to_move(battle: Battle) -> list[Unit]:
    """The units that are left to `auto`, and are to move now. The house's allies go after the people on their side."""
    waiting = turns.waiting(battle)
    if battle.game and any(map(battle.player, waiting)):
        return []
    return [unit for unit in waiting if battle.on_auto(unit)]


async def stand_in(sitting: Sitting, units: Sequence[Unit]) -> None:
    """Move one owner's units, from what that owner may know. They hold if the opponent fails, so that play goes on."""
    owner = units[0].owner
    theirs = [unit for unit in units if unit.owner.id == owner.id]
    try:
        moves = await moves_for(sitting, theirs, AUTO, None if owner == HOUSE else sitting.view_of_player(owner).viewer)
    except Exception as error:
        errors.report(error)
        moves = await moving.holds(sitting, theirs, unasked="auto found no move")
    await make(sitting, moves)


async def make(sitting: Sitting, moves: Sequence[Move], by: Person | None = None) -> None:
    """Fly them, or seal them. They are `by` a player who queued them, or else the referee's own."""
    with sitting.telling_in_order(sitting.battle.units):
        for move in moves:
            unit = sitting.battle.unit(move.course.piece.id)
            typed = unit.queued.order if unit.queued else "auto"
            if sitting.battle.turn_mode == "simultaneous":
                sealed = Sealed(move.course.order or "hold", by, typed, "", not move.course.safe, move.purpose)
                sitting.change(unit, sealed=sealed)
            elif unit.active and sitting.battle.status == "running":
                moving.fly(sitting, [replace(move, typed=typed)])
            await sitting.breathe()
