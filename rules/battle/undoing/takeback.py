"""Undo: when a move or a GM's edit may be taken back, and the events that do it."""

from collections.abc import Iterable, Sequence
from dataclasses import fields, replace
from typing import TypeVar

from rules import limits
from rules.battle.events import BoardSet, Event, Grappled, TakebacksBarred, TurnsSet, UnitsRemoved, UnitsSet, WindSet
from rules.battle.state import Battle, Clock, Takeback, Turns, joined, without
from rules.battle.units import Unit
from rules.battle.view import View
from rules.board.doors import after_working, doors_of
from rules.conditions import exchanged, word_of
from rules.refusal import Refusal

T = TypeVar("T", Battle, Unit)

_EDITABLE = (
    *("name", "board", "gms", "status", "paused_at", "options"),
    *("house", "wind", "background", "absences", "requests", "fog", "lairs"),
    *("markers", "goals", "victory", "round_end"),
)


def bars(battle: Battle, actors: Sequence[Unit]) -> list[Event]:
    """What these units' acting puts beyond undoing. Hidden units bar nothing, or the refusal would give them away."""
    sides = {unit.side for unit in actors if not unit.hidden and not unit.asleep}
    reasons: dict[str, list[int]] = {}
    for takeback in battle.takebacks:
        if sides and not takeback.barred and (why := _why_barred(battle, takeback, sides)):
            reasons.setdefault(why, []).append(takeback.person)
    return [TakebacksBarred(tuple(people), why) for why, people in reasons.items()]


def _why_barred(battle: Battle, takeback: Takeback, sides: set[str]) -> str:
    if takeback.side:
        return "another side has acted since" if sides - {takeback.side} else ""
    if takeback.turns is None or takeback.reorder:
        return "a unit has acted since"
    if sides - {unit.side for unit in takeback.units if unit.id in takeback.ends}:
        return "another side has acted since"
    if battle.turn_mode != "free" and takeback.turns.round != battle.turns.round:
        return "the next round is under way"
    return ""


def bar_all(battle: Battle, why: str) -> TakebacksBarred:
    return TakebacksBarred(tuple(each.person for each in battle.takebacks), why)


def bar_on_a_change_of_pace(battle: Battle) -> TakebacksBarred:
    """When a fight starts or ends. A GM's edit that did it can still be undone, and so can the blow that ended one."""
    ends = not battle.turns.exploring
    people = (each.person for each in battle.takebacks if each.entry is None and not (each.hit and ends))
    return TakebacksBarred(tuple(people), "a fight has started or ended since")


def bar_reorders(battle: Battle) -> TakebacksBarred:
    people = tuple(each.person for each in battle.takebacks if each.reorder)
    return TakebacksBarred(people, "the order of turns has changed since")


def cannot_undo(why: str) -> Refusal:
    return Refusal("forbidden", f"That cannot be undone: {why}. A GM can still use /gm rewind.")


def round_back(battle: Battle, takeback: Takeback, then: Turns) -> int:
    """The round that it will be once the move is undone."""
    return _all_turns_back(battle, then, [unit for unit in takeback.units if unit.id in takeback.ends]).round


def undo_move(battle: Battle, view: View, takeback: Takeback, then: Turns) -> list[Event]:
    """Put the units back, and give them their turn again. `view` is the player's, who may not see every obstacle."""
    if battle.status == "paused":
        raise cannot_undo("the battle is paused")
    restored = [_put_back(battle, view, old, takeback) for old in takeback.units if old.id in takeback.ends]
    _require_same_riders(view, takeback)
    riders = [
        replace(battle.unit(old.id), carried=old.carried, trail=old.trail)
        for old in takeback.units
        if old.id not in takeback.ends and view.knows(old.id) and view.unit(old.id).riding == old.riding
    ]
    turns, dice = _all_turns_back(battle, then, restored), battle.turns.dice
    events: list[Event] = [UnitsSet((*restored, *riders, *_undragged(battle, view, takeback))), TurnsSet(turns)]
    if takeback.opened or takeback.closed:
        locked = {number for number, door in doors_of(battle.board).items() if door.locked}
        events.append(BoardSet(after_working(battle.board, set(takeback.closed) - locked, takeback.opened)))
    if pairs := tuple((old.id, id) for old in takeback.units if old.id in takeback.cut for id in old.grapples):
        events.append(Grappled(pairs))
    if dice and dice.wind_was and turns.round < dice.round == battle.turns.round and battle.wind == dice.wind:
        events.append(WindSet(dice.wind_was))
    return events


def _require_same_riders(view: View, takeback: Takeback) -> None:
    """Or the undo would drag a new rider back, or leave an old one where it had been carried for nothing."""
    before = {unit.id: unit for unit in takeback.units}
    for unit in (unit for unit in view.units if unit.id not in takeback.ends):
        old = before.get(unit.id)
        if old is None and unit.riding in takeback.ends:
            raise cannot_undo(f"{unit.name} has boarded since")
        if old and unit.riding != old.riding and unit.moves != old.moves:
            raise cannot_undo(f"{unit.name} has got off since")


def _put_back(battle: Battle, view: View, old: Unit, takeback: Takeback) -> Unit:
    if not view.knows(old.id) or view.unit(old.id).down:
        raise cannot_undo(f"{old.name} is out of the fight")
    now = battle.unit(old.id)
    if not view.commands(now):
        raise cannot_undo(f"{now.name} has changed hands")
    if (now.pose, now.stats, now.hidden) != (takeback.ends[old.id], old.stats, old.hidden):
        raise cannot_undo(f"{now.name} has been moved or changed since")
    unit = replace(
        now, pose=old.pose, trail=old.trail, riding=old.riding, carried=old.carried, exited=old.exited, ready=old.ready
    )
    if changed := takeback.conditions.get(old.id):
        had = [each for each in old.conditions if word_of(each.name)[0] in changed]
        unit = replace(unit, conditions=exchanged(now.conditions, changed, had))
    unit = replace(unit, grapples=tuple(id for id in now.grapples if (old.id, id) not in takeback.tied))
    unit = replace(unit, queued=None)  # it was meant for the next turn, and would spend this one at once
    if old.riding is not None:
        if not view.knows(old.riding) or view.unit(old.riding).pose.cell != old.pose.cell:
            raise cannot_undo("its mount has moved on")
        return unit
    try:
        unit = replace(unit, pose=view.system.settle(view.field, unit.piece))
    except Refusal:
        raise cannot_undo("its old place is no longer open") from None
    _require_room(view, unit, takeback)
    return unit


def _require_room(view: View, unit: Unit, takeback: Takeback) -> None:
    going_back = {*takeback.ends, *takeback.dragged}
    if blocker := next((other for other in view.sharing_space(unit) if other.id not in going_back), None):
        raise cannot_undo(f"{blocker.name} is now in its old place")


def _undragged(battle: Battle, view: View, takeback: Takeback) -> list[Unit]:
    units = []
    for id, (was, now) in takeback.dragged.items():
        if not view.knows(id) or battle.unit(id).pose != now:
            raise cannot_undo("the unit that it dragged has moved since")
        units.append(replace(battle.unit(id), pose=was))
        _require_room(view, units[-1], takeback)
    return units


def _all_turns_back(battle: Battle, then: Turns, units: Sequence[Unit]) -> Turns:
    """Those that moved with no turn get none back. A rider is carried again."""
    aside = [unit for unit in units if unit.id not in then.due and battle.turn_mode != "free"]
    own = [unit for unit in units if unit not in aside]
    now = _turns_back(battle, then, own) if own else battle.turns
    riders = [unit.id for unit in aside if unit.riding]
    called, due, underway = (without(each, riders) for each in (now.called, now.due, now.underway))
    return replace(now, called=called, due=due, underway=underway, undone=joined(now.undone, (u.id for u in aside)))


def _turns_back(battle: Battle, then: Turns, units: Sequence[Unit]) -> Turns:
    """Allies who have moved since stay moved, and pings that were sent stay sent."""
    now, ids = battle.turns, [unit.id for unit in units]
    underway = joined(without(now.underway, ids), (id for id in ids if id in then.underway))
    now = replace(now, underway=underway, undone=joined(now.undone, ids))
    if battle.turn_mode == "free":
        if now.round == then.round + 1 and not without(now.called, ids):  # this move alone began the round
            return replace(then, underway=underway, undone=now.undone, dice=now.dice)
        return replace(now, called=without(now.called, without(ids, underway)))
    if then.moment == now.moment or all(unit.hidden for unit in units):
        return replace(now, due=joined(now.due, ids))
    finished, ahead = without(now.called, now.due), now.ahead
    if then.round != now.round:
        hidden = {unit.id for unit in battle.units if unit.hidden}
        ahead = tuple(id for id in finished if id in hidden)
        finished = tuple(unit.id for unit in battle.units if unit.id not in hidden or unit.id not in now.due)
    lingering = (unit.id for unit in battle.units if unit.hidden and unit.id in then.due and unit.id in now.due)
    return replace(
        then,
        called=joined(then.called, finished),
        due=joined(ids, lingering),
        ahead=ahead,
        underway=now.underway,
        undone=now.undone,
        initiative={**now.initiative, **then.initiative} if then.round != now.round else now.initiative,
        dice=now.dice,
        clocks=(),
        pinged=now.pinged,
        pinged_at=now.pinged_at,
    )


def undo_reorder(battle: Battle, takeback: Takeback, then: Turns) -> TurnsSet:
    """The order as it was. Other hidden units, and named places that have been announced, stay as they are now."""
    now, shifted = battle.turns, {unit.id for unit in takeback.units}
    if battle.status == "paused" or now.round != then.round:
        raise cannot_undo("the battle is paused" if battle.status == "paused" else "the next round is under way")
    back = {unit.id for unit in battle.units if unit.id in shifted or not unit.hidden}
    called, due = (
        joined(filter(back.__contains__, old), without(new, back))
        for old, new in ((then.called, now.called), (then.due, now.due))
    )
    scores = {id: score for id, score in now.initiative.items() if id not in shifted}
    scores |= {id: score for id, score in then.initiative.items() if id in shifted}
    kept = replace(then, called=called, due=due, underway=now.underway, initiative=scores, dice=now.dice)
    clocks = now.clocks if now.moment == then.moment else ()
    return TurnsSet(replace(kept, clocks=clocks, pinged=now.pinged, pinged_at=now.pinged_at))


def fight_resumed(before: Battle, after: Battle, lately: Battle, now: Battle) -> list[Event]:
    """The turns, moves under way and orders from `before` a fight ended. Nothing, if anyone had moved on `lately`."""
    if before.turns.exploring or not after.turns.exploring or _order(lately.turns) != _order(after.turns):
        return []
    present, units = {unit.id: unit for unit in now.units}, []
    for old in before.units:
        if (unit := present.get(old.id)) and unit.active:
            under_way = old.id in before.turns.underway and unit.pose == unit.pose.beside(old.pose)
            unit = replace(unit, queued=unit.queued or old.queued, sealed=old.sealed, ready=old.ready)
            units.append(replace(unit, pose=old.pose) if under_way else unit)
    then, gone = before.turns, [unit.id for unit in before.units if unit.id not in present]
    called, due, underway = (without(each, gone) for each in (then.called, then.due, then.underway))
    then = replace(then, called=called, due=due, underway=underway, clocks=(), pinged=())
    return [UnitsSet(tuple(units)), TurnsSet(then)]


def undo_summons(battle: Battle, takeback: Takeback) -> UnitsRemoved:
    if battle.status == "paused":
        raise cannot_undo("the battle is paused")
    if changed := [unit for unit in takeback.summons if unit not in battle.units]:
        raise cannot_undo(f"{changed[0].name} has been moved or changed since")
    return UnitsRemoved(tuple(unit.id for unit in takeback.summons))


def undo_edit(before: Battle, after: Battle, now: Battle) -> Battle:
    """`now` without the change from `before` to `after`. Whatever else has happened since stays."""
    battle = _reverted(before, after, now, _EDITABLE)
    if (before.sides, before.secret_sides) != (after.sides, after.secret_sides) == (now.sides, now.secret_sides):
        battle = replace(battle, sides=before.sides, secret_sides=before.secret_sides)
    turns = now.turns
    if _order(before.turns) != _order(after.turns):
        if _order(now.turns) != _order(after.turns):
            raise cannot_undo("the turn has moved on")
        turns = replace(before.turns, dice=turns.dice, pinged=turns.pinged, pinged_at=turns.pinged_at)
    clocks = _clocks_reverted(before.turns, after.turns, now.turns) if turns.moment == now.turns.moment else ()
    battle = replace(battle, turns=replace(turns, clocks=clocks), units=())
    battle = battle.with_units(*_units_reverted(before, after, now))
    if len(battle.units) > max(limits.UNITS, len(before.units)):
        raise cannot_undo(f"the battle would have more than {limits.UNITS} units")
    return battle


def _clocks_reverted(before: Turns, after: Turns, now: Turns) -> tuple[Clock, ...]:
    """The clocks as they run now, less any time that the edit gave."""
    old, edited = ({clock.person: clock.extension for clock in each.clocks} for each in (before, after))
    return tuple(
        replace(clock, extension=old[clock.person])
        if clock.person in old and clock.extension == edited.get(clock.person)
        else clock
        for clock in now.clocks
    )


def _order(turns: Turns) -> object:
    return turns.moment, turns.called, turns.due, turns.initiative


def _units_reverted(before: Battle, after: Battle, now: Battle) -> Iterable[Unit]:
    old, edited, present = ({unit.id: unit for unit in each.units} for each in (before, after, now))
    names = [each.name for each in fields(Unit) if each.name != "moves"]
    for id in joined(old, present):
        if id in old and id not in edited:
            yield old[id]
        elif id in old and id in present:
            yield _reverted(old[id], edited[id], present[id], names)
        elif id in present and id not in edited:
            yield present[id]


def _reverted(before: T, after: T, now: T, names: Iterable[str]) -> T:
    changed = [name for name in names if getattr(before, name) != getattr(after, name)]
    if any(getattr(now, name) != getattr(after, name) for name in changed):
        raise cannot_undo("the same thing has been changed again since")
    return replace(now, **{name: getattr(before, name) for name in changed})
