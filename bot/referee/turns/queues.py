"""Queued orders: run when the turn comes, or cancelled with a reason that only their player can read."""

from bot.referee.declaring.declare import button_id
from bot.referee.messages import Button
from bot.referee.sitting import Sitting
from bot.referee.turns import auto, moving
from bot.referee.turns.moving import Move
from bot.referee.words import errors, wording
from bot.referee.words.text import bold, plain
from rules.answers import Course
from rules.battle import turns
from rules.battle.goals.foresight import gets_away
from rules.battle.knowledge import Secret
from rules.battle.moves import require_complete, require_in_play
from rules.battle.units import Person, Queued, Sealed, Unit
from rules.battle.view import View, side_view
from rules.refusal import Refusal

_WHY = Button("Why?", button_id("why"))


async def run(sitting: Sitting, unit: Unit) -> None:
    """Afterwards the unit has moved, has sealed an order, or has no queued order."""
    player = sitting.battle.player(unit) or unit.owner
    view, queued = sitting.view_of_player(player), unit.queued
    assert queued is not None
    if queued.auto:
        await _run_auto(sitting, unit, queued, player)
        return
    try:
        _check_unless(view, unit, queued)
        course, stands = await next_course(sitting, view, unit, queued)
    except Refusal as refusal:
        cancel(sitting, unit, refusal.message)
        return
    except Exception as error:  # or one player's secret order would fail every command that brings its turn
        cancel(sitting, unit, errors.report(error))
        return
    if not unit.hidden:
        moving.count_as_present(sitting, player)
    if not stands:
        sitting.change(unit, queued=None)
    if sitting.battle.turn_mode == "simultaneous":
        sitting.change(unit, sealed=Sealed(course.order, player, queued.order))
    else:
        moving.fly(sitting, [Move(course, player, queued.order, reason="queued")])


async def _run_auto(sitting: Sitting, unit: Unit, queued: Queued, player: Person) -> None:
    """With those of its side that wait with the same order, since they work together."""
    view, stance = sitting.view_of_player(player), auto.queued_stance(queued)
    others = (each for each in turns.waiting(sitting.battle) if each.id != unit.id)
    alike = [each for each in others if (each.queued, each.side, each.owner) == (queued, unit.side, unit.owner)]
    group = []
    for each in (unit, *alike):
        try:
            _check_unless(view, each, queued)
            auto.require_a_ward(side_view(sitting.battle, each.side, view.viewer), each, stance)
            group.append(each)
        except Refusal as refusal:
            cancel(sitting, each, refusal.message)
    try:
        moves = await auto.moves_for(sitting, group, stance, view.viewer)
    except Exception as error:
        why = error.message if isinstance(error, Refusal) else errors.report(error)
        for each in group:
            cancel(sitting, each, why)
    else:
        await auto.make(sitting, moves, player)


async def next_course(sitting: Sitting, view: View, unit: Unit, queued: Queued) -> tuple[Course, bool]:
    """This turn's safe course, and whether the order still stands after it."""
    system, field = view.system, view.field_ahead
    require_in_play(unit)
    if queued.quarry:
        if view.fog and any(mark.id == queued.quarry for mark in view.fog.marks):
            raise Refusal("not_found", "The other unit has been lost from sight.")
        if held := system.hindrance(field, unit.piece).held:
            raise Refusal("illegal", f"{unit.name} cannot move ({held}).")
        if not view.knows(queued.quarry) or not view.unit(queued.quarry).active:
            raise Refusal("not_found", "The other unit is no longer on the map.")
        quarry = view.unit(queued.quarry).piece
        effort = system.effort_to_look_ahead(field, unit.piece)
        course, stands = await sitting.search(effort, system.pursue, field, unit.piece, quarry, flee=queued.flee), True
    elif queued.goal:
        route = await sitting.search(
            system.effort_to_route(field, unit.piece), system.route, field, unit.piece, queued.goal
        )
        if not route.courses:
            raise Refusal("illegal", f"{unit.name} is there already.")
        course, stands = route.courses[0], len(route.courses) > 1
    else:
        course, stands = require_complete(await moving.plan(sitting, view, field, unit, queued.order)), False
    if course.risks or (course.caution and not gets_away(view.as_battle(), course)):
        danger = course.risks[0].what if course.risks else course.caution
        raise Refusal("illegal", f"A queued order must be safe, and this one is not. {wording.sentence(danger)}")
    return course, stands


def _check_unless(view: View, unit: Unit, queued: Queued) -> None:
    if queued.unless_wind_leaves not in (None, view.wind):
        raise Refusal("illegal", "The wind has changed.")
    if queued.unless_within is None:
        return
    for enemy in view.enemies(unit):
        distance = view.system.range(view.field, unit.piece, enemy.piece).distance
        if distance is not None and distance <= queued.unless_within:
            raise Refusal("illegal", f"{enemy.name} is within {queued.unless_within}.")


def cancel(sitting: Sitting, unit: Unit, reason: str) -> None:
    """The unit is now waited for like any other, so its player gets the turn's ping."""
    assert unit.queued is not None
    player = sitting.battle.player(unit) or unit.owner
    why = f"Its order, {unit.queued.order}, was cancelled. {reason}"
    sitting.change(unit, queued=None, cancelled=why)
    sitting.tell(f"{bold(unit.name)} has stopped for new orders.", unit)
    sitting.tell(f"{bold(unit.name)}: {plain(why)}", unit, secret=Secret(people=(player.id,)))
    if sitting.is_public(unit) and _WHY not in sitting.post.buttons:
        sitting.post.buttons.append(_WHY)
