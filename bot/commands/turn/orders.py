"""Giving one order to one unit or many: judge it for each, then make the moves."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bot.commands.choosing import require_afoot, require_command, require_turn, sealed_by_another
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import auto, flow, moving
from bot.referee.turns.moving import Move
from bot.referee.words import wording
from bot.referee.words.text import bold, code, named, plain
from rules.answers import Course, Flight
from rules.battle import turns
from rules.battle.events import TakebackSet
from rules.battle.moves import field_after, require_complete, require_in_play
from rules.battle.sight.scouting import has_seen_more
from rules.battle.state import Battle, Takeback
from rules.battle.undoing import unwinning
from rules.battle.units import Purpose, Sealed, Unit
from rules.battle.view import View, side_view
from rules.field import Field
from rules.opponent.orders import Stance
from rules.refusal import Crowded, Refusal


@dataclass(frozen=True)
class Chosen:
    """The order that `auto` chose for the unit with that id."""

    unit: str
    order: str
    purpose: Purpose


@dataclass
class Judged:
    """The courses of those that can obey, in an order in which they can be flown, and the refusals of the rest.

    Those that `auto` chose have `purposes`, by unit, and each is a whole turn.
    """

    courses: list[Course] = field(default_factory=list)
    refused: list[tuple[Unit, Refusal]] = field(default_factory=list)
    purposes: dict[str, Purpose] = field(default_factory=dict)

    @property
    def needs_confirm(self) -> bool:
        return any(course.risks or course.caution for course in self.courses)

    @property
    def chosen(self) -> tuple[Chosen, ...]:
        courses = self.courses if self.purposes else ()
        return tuple(Chosen(each.piece.id, each.order or "hold", self.purposes[each.piece.id]) for each in courses)

    def outlook(self) -> str:
        """Changes whenever Confirm would do something other than what was shown."""
        shown = [(c.piece.id, c.order, c.path, c.risks, c.caution, c.complete) for c in self.courses]
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]

    def left_out(self) -> str:
        return wording.left_out(self.refused)


async def judge(table: Table, units: Sequence[Unit], order: str, *, finish: bool, now: bool) -> Judged:
    """With `now`, the order must be complete and the turn the unit's. Raises a refusal if no unit can obey."""
    if stance := auto.stance_of(table.view, units[0], order):
        return await choose(table, units, stance, now=now)
    return await judge_each(table, {unit.id: order for unit in units}, finish=finish, now=now)


async def judge_each(table: Table, orders: Mapping[str, str], *, finish: bool, now: bool) -> Judged:
    """As `judge`, with an order for each unit's id.

    A unit that is refused is tried again once another has moved, so a column advances as one. One that would end on
    an ally is not, until that ally has.
    """
    view, courses = table.view, dict[str, Course]()
    units = left = [view.unit(id) for id in orders]
    field = replace(view.field_ahead, making_way=True) if units[1:] else view.field_ahead
    refused, behind = dict[str, Refusal](), dict[str, str]()
    while len(refused) < len(left):
        for unit in left:
            if unit.id in refused or (unit.id in behind and behind[unit.id] not in courses):
                continue
            try:
                if now:
                    require_turn(view, unit)
                require_afoot(unit, units, orders[unit.id])
                whole = finish or (unit.ready is not None and unit.id not in view.due)  # a readied move is one order
                course = await moving.plan(table, view, field, unit, orders[unit.id], finish=whole)
                courses[unit.id] = require_complete(course) if now else course
                field, refused = field_after(field, [course]), {}
            except Crowded as crowded:
                behind[unit.id] = crowded.by
            except Refusal as refusal:
                refused[unit.id] = refusal
        if not any(unit.id in courses for unit in left):  # nobody else will make way, so those behind are told why
            field, behind = replace(field, making_way=False), {}
        left = [unit for unit in left if unit.id not in courses]
    judged = Judged(list(courses.values()), [(unit, refused[unit.id]) for unit in left])
    if not judged.courses:
        raise _nobody(judged.refused)
    return judged


async def choose(table: Table, units: Sequence[Unit], stance: Stance, *, now: bool) -> Judged:
    """Let `auto` choose. Nobody may ask it about another's unit, which would show what that side means to do."""
    view, judged, able = table.view, Judged(), []
    for unit in units:
        try:
            require_command(view, unit)
            if now:
                require_turn(view, unit)
            require_in_play(unit)
            auto.require_a_ward(side_view(table.battle, unit.side, view.viewer), unit, stance)
            able.append(unit)
        except Refusal as refusal:
            judged.refused.append((unit, refusal))
    if not able:
        raise _nobody(judged.refused)
    for move in await auto.moves_for(table, able, stance, view.viewer):
        judged.courses.append(move.course)
        judged.purposes |= {move.course.piece.id: move.purpose} if move.purpose else {}
    return judged


async def judge_chosen(table: Table, chosen: Sequence[Chosen]) -> Judged:
    """The orders that `auto` chose earlier, judged again as it would: by what each side knows."""
    judged, fields = Judged(), dict[str, Field]()
    for each in chosen:
        unit = table.view.unit(each.unit)
        require_turn(table.view, unit)
        view = side_view(table.battle, unit.side, table.viewer)
        field = fields.get(unit.side, view.field_ahead)
        course = require_complete(await moving.plan(table, view, field, view.unit(unit.id), each.order))
        fields[unit.side] = field_after(field, [course])
        judged.courses.append(replace(course, caution=""))
        judged.purposes[unit.id] = each.purpose
    return judged


def _nobody(refused: list[tuple[Unit, Refusal]]) -> Refusal:
    first = refused[0][1]
    if all(why.message == first.message or why.code == first.code == "not_your_turn" for _, why in refused):
        return first
    return Refusal(first.code, "\n".join(f"{unit.name}: {why.message}" for unit, why in refused[:10]), first.step)


def facts_of(view: View, judged: Judged, *, planned: bool = True) -> dict[str, Any]:
    """The `unit`, or a group's `units`, are as `planned`, or else left for the caller to fill in."""
    ends = [wording.unit_facts(view, wording.at_end(view, course)) if planned else {} for course in judged.courses]
    if len(judged.courses) == 1 and not judged.refused:
        return {"unit": ends[0], **wording.course_facts(judged.courses[0])}
    return {
        "units": ends,
        "safe": all(course.safe for course in judged.courses),
        "complete": all(course.complete for course in judged.courses),
        "refused": [unit.name for unit, _ in judged.refused],
        **(_provokes(view, judged.courses) if "provokes" in judged.courses[0].facts else {}),
    }


def _provokes(view: View, moves: Sequence[Course | Flight]) -> dict[str, list[str]]:
    ids = dict.fromkeys(each.enemy for move in moves for each in move.provoked)
    return {"provokes": [view.unit(id).name for id in ids if view.knows(id)]}


async def make(table: Table, judged: Judged, typed: str | None, say: str, *, finish: bool = True) -> Reply:
    """Move the units, or seal their orders. A `typed` of None is a hold."""
    view, before, finish = table.view, table.battle, finish or bool(judged.purposes)
    units = [before.unit(course.piece.id) for course in judged.courses]
    if any(not unit.hidden and not unit.asleep for unit in units):
        moving.count_as_present(table, table.person)
    if before.turn_mode == "simultaneous" and not all(unit.asleep for unit in units):
        return await _seal(table, judged, typed, say, facts_of(view, judged))
    facts = facts_of(view, judged, planned=False)
    table.post.actors += [unit.id for unit in units]
    flights: list[Flight] = []
    speaker, stopped = _speaker(table, judged), False
    with table.telling_in_order(before.units):
        for course, unit in zip(judged.courses, units, strict=True):
            words = say if unit.id == speaker else ""
            move = Move(course, table.person, typed or "hold", words, purpose=judged.purposes.get(unit.id))
            flights += moving.fly(table, [move], finish=finish)
            if unit.queued or (unit.follows and before.turns.exploring):
                table.change(unit, queued=None, follows=None if before.turns.exploring else unit.follows)
            if stopped := _stopped_on_sight(table, before, unit):
                break
            await table.breathe()
    table.emit(TakebackSet(table.person.id, _takeback(table, before, flights)))
    after = [wording.unit_facts(table.view, table.view.unit(unit.id)) for unit in units]
    if "unit" in facts:
        facts |= {"unit": after[0], "left": wording.whole(max(flights[0].left, 0)), **flights[0].facts}
    else:
        facts["units"] = after
    if "provokes" in facts:
        facts |= _provokes(table.view, flights)
    hints = [wording.dropped(units), judged.left_out()]
    if waiting := units[len(flights) :]:
        hints.append(f"So {wording.are(waiting)} waiting for new orders.")
    if (stopped or not finish) and len(flights) == 1 and units[0].id in table.battle.turns.underway:
        end = "Move again, or end" if flights[0].left > 0 else "End"
        hints.append(f"{wording.budget(table.view, flights[0].left)}. {end} the turn with /done.")
    return table.done("\n".join(filter(None, hints)), facts=facts)


def _stopped_on_sight(table: Table, before: Battle, unit: Unit) -> bool:
    battle = table.battle
    stops = battle.options.stop_on_sight and unit.id in battle.turns.underway
    return stops and has_seen_more(before, battle, unit, enemies_only=True)


def _speaker(table: Table, judged: Judged) -> str:
    """The id of the unit that speaks for a group: the last that the table can hear."""
    moving = {course.piece.id for course in judged.courses}
    units = [unit for unit in table.battle.units if unit.id in moving]
    return ([*filter(table.is_public, units)] or units)[-1].id


def _takeback(table: Table, before: Battle, flights: Sequence[Flight]) -> Takeback:
    battle, ids = table.battle, [flight.piece for flight in flights]
    takeback = Takeback(table.person.id, battle.moves)
    if any(flight.rolls for flight in flights):
        return replace(takeback, barred="the move rolled dice")
    if table.post.catch_rolled:
        return replace(takeback, barred="the move ended with a roll to catch")
    if any(unit.hidden and not battle.unit(unit.id).hidden for unit in before.units):
        return replace(takeback, barred="the move revealed a hidden unit")
    if any(has_seen_more(before, battle, before.unit(id)) for id in ids):
        return replace(takeback, barred="the move showed something new")
    if any(flight.tried for flight in flights):
        return replace(takeback, barred="the move found a door locked")
    if any(id in before.turns.undone for id in ids):
        return replace(takeback, barred="a unit may take back only one move a turn")
    dragged = filter(None, (flight.dragged for flight in flights))
    takeback = replace(
        takeback,
        units=tuple(unit for unit in before.units if unit.id in ids or unit.riding in ids),
        ends={id: battle.unit(id).pose for id in ids},
        turns=replace(before.turns, pinged=(), dice=None),
        opened=tuple(door for flight in flights for door in flight.opened),
        closed=tuple(door for flight in flights for door in flight.closed),
        conditions={flight.piece: changed for flight in flights if (changed := flight.gains + flight.sheds)},
        tied=tuple((flight.piece, flight.touched) for flight in flights if flight.grapples and flight.touched),
        cut=tuple(flight.piece for flight in flights if flight.cuts),
        dragged={id: (before.unit(id).pose, pose) for id, pose in dragged},
    )
    return unwinning.noted(takeback, before, battle)


async def _seal(table: Table, judged: Judged, typed: str | None, say: str, facts: dict[str, Any]) -> Reply:
    """Only who has ordered is public, so a player's change of order posts nothing."""
    table.post.with_map, lines, overruled = False, [], []
    view = table.view  # serves them all, since a seal moves nothing
    dropped = wording.dropped(view.unit(course.piece.id) for course in judged.courses)
    speaker = _speaker(table, judged)
    for course in judged.courses:
        unit = table.battle.unit(course.piece.id)
        words = say if unit.id == speaker else ""
        order = None if typed is None else course.order
        if sealed_by_another(view, unit):
            overruled.append(unit)
        purpose = judged.purposes.get(unit.id)
        order = order or "hold" if purpose else order
        sealed = Sealed(order, table.person, typed or "hold", words, not course.safe, purpose)
        table.change(unit, sealed=sealed, queued=None)
        if unit.sealed is None:
            table.tell(f"🔒 {bold(unit.name)} has sealed an order.", unit)
        if not unit.hidden:
            flow.human_acted(table)
        ending = plain(wording.place(view, wording.at_end(view, course)))
        lines.append(f"🔒 {bold(unit.name)}: {code(order or 'hold')}, to end {ending}.")
        await table.breathe()
    table.emit(TakebackSet(table.person.id, None))
    due = [unit for unit in turns.due(table.battle) if not unit.hidden]
    last = due and all(unit.sealed for unit in due)
    if last:
        table.post.story = []  # the flights say it all
    for unit in overruled:
        table.tell(f"⚖️ GM {named(table.person)} has replaced the order sealed for {bold(unit.name)}.", unit)
    if last:
        await flow.resolve(table)
        flown = wording.facts_of(table.view, (table.view.unit(course.piece.id) for course in judged.courses))
        return table.done(f"{dropped}\n{judged.left_out()}".strip(), facts={**facts, **flown})
    lines += [f"That replaces what was sealed for {wording.names(overruled)}."] if overruled else []
    lines += [dropped, judged.left_out(), "You may change it until the last order is in."]
    return Reply("\n".join(filter(None, lines)), facts={**facts, "sealed": True})
