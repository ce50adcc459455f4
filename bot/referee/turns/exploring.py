"""Exploring: while one side has all the players and no enemy is awake, there are no turns."""

from dataclasses import replace

from bot.referee.sitting import Sitting
from bot.referee.turns import moving, rounds
from bot.referee.turns.moving import Move
from bot.referee.words import wording
from bot.referee.words.text import bold, mention, plain
from rules.answers import Course
from rules.battle import turns
from rules.battle.events import RulesSet, TurnsSet, UnitsSet
from rules.battle.knowledge import players_sides
from rules.battle.state import Battle, Turns, joined, without
from rules.battle.undoing import takeback
from rules.battle.units import Unit
from rules.battle.view import View
from rules.refusal import Refusal


def is_quiet(battle: Battle) -> bool:
    """A hidden enemy does not count, or its being there would show."""
    if battle.options.fog == "off" or len(sides := players_sides(battle)) > 1:
        return False
    return not any(unit.takes_turns and not unit.hidden and unit.side not in sides for unit in battle.units)


async def carry_on(sitting: Sitting) -> None:
    """Bring followers along, and then start or end a fight if it is time to."""
    if sitting.battle.turns.exploring:
        await _bring_followers(sitting)
    if is_quiet(sitting.battle) != sitting.battle.turns.exploring:
        sitting.emit(takeback.bar_on_a_change_of_pace(sitting.battle))
        if sitting.battle.turns.exploring:
            _start_a_fight(sitting)
        else:
            _start_exploring(sitting)
        sitting.post.with_map = True


def _start_exploring(sitting: Sitting) -> None:
    """Orders that were meant for a fight go with it. A GM's hidden unit that is left to the bot still lies in wait."""
    rounds.finish_moves_under_way(sitting, sitting.battle.turns.underway)
    battle = sitting.battle
    ordered = [unit for unit in battle.units if (unit.queued or unit.sealed) and not unit.asleep]
    lurking = {unit.id: unit.queued for unit in ordered if _lies_in_wait(battle, unit)}
    sitting.emit(UnitsSet(tuple(replace(unit, queued=lurking.get(unit.id), sealed=None) for unit in ordered)))
    sitting.emit(UnitsSet(tuple(replace(unit, ready=None) for unit in sitting.battle.units if unit.ready)))
    fought = battle.turns.turn > 0 or bool(battle.turns.called)
    given = {id: score for id, score in battle.turns.initiative.items() if score.gave or not fought}
    sitting.emit(TurnsSet(Turns(round=battle.turns.round + fought, initiative=given, exploring=True)))
    sitting.tell(
        f"🧭 No enemy is {'left awake' if fought else 'in sight'}, so there are no turns: move when you like. "
        "`to` goes any distance over known ground, and `follow` with a name keeps you with a leader."
        + " Queued and sealed orders are dropped."
        * any(not unit.hidden for unit in ordered)
    )
    party = (battle.player(unit) for unit in sitting.public_view.units if unit.takes_turns)
    players = {player.id: player for player in party if player and not battle.runs(player.id)}
    if players:
        sitting.call_out(" ".join(map(mention, players.values())), players.values())


def _lies_in_wait(battle: Battle, unit: Unit) -> bool:
    return unit.hidden and battle.gm_keeps(unit) and unit.queued is not None and unit.queued.auto


def _start_a_fight(sitting: Sitting) -> None:
    """A unit that stopped on sight keeps what it had left. In `sides` the players go first."""
    battle, was = sitting.battle, sitting.battle.turns
    sitting.emit(RulesSet(battle.name, battle.options, battle.house, joined(_players_first(battle), battle.sides)))
    state = turns.begin_round(battle) if without(was.called, was.underway) else replace(was, called=())
    sitting.emit(TurnsSet(replace(state, due=(), undone=(), exploring=False, human_acted=True)))
    sitting.tell("⚔️ **A fight starts!**" if battle.options.fog != "off" else "The fog has lifted, so turns begin.")
    if battle.gms and battle.options.fog != "off":
        sitting.call_out(" ".join(map(mention, battle.gms)), battle.gms)


def _players_first(battle: Battle) -> list[str]:
    return [side for side in battle.sides if side in players_sides(battle)] if battle.options.fog != "off" else []


async def _bring_followers(sitting: Sitting) -> None:
    """Each unit that has just moved draws its followers after it, and they theirs."""
    leaders = list(dict.fromkeys(sitting.post.moved))
    for leader in leaders:
        for unit in sitting.battle.units:
            if unit.follows == leader and unit.id not in leaders and await catch_up(sitting, unit):
                leaders.append(unit.id)


async def catch_up(sitting: Sitting, unit: Unit) -> bool:
    """Move a follower next to its leader, or as near as it can safely get. Says whether it moved."""
    view = sitting.view_of_player(sitting.battle.player(unit) or unit.owner)
    if not unit.active or unit.riding or not unit.follows or not view.knows(unit.follows):
        return False
    leader = view.unit(unit.follows)
    try:
        course = await _way_to(sitting, view, unit, leader)
    except Refusal as refusal:
        why = plain(refusal.message.partition(": ")[2] or refusal.message)
        sitting.tell(
            f"{bold(unit.name)} cannot keep up with {bold(leader.name)}: {wording.sentence(why)}", unit, leader
        )
        return False
    if len(course.path) < 2 or not course.safe or not course.complete:
        return False
    moving.fly(sitting, [Move(course, unit.owner, f"follow {leader.name}", reason=f"following {plain(leader.name)}")])
    return True


async def _way_to(sitting: Sitting, view: View, unit: Unit, leader: Unit) -> Course:
    try:
        return await moving.plan(sitting, view, view.field_ahead, unit, f"to {leader.name}")
    except Refusal as refusal:
        if not refusal.offers:
            raise
        return await moving.plan(sitting, view, view.field_ahead, unit, refusal.offers[0])
