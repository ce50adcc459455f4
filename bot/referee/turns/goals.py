"""Refereeing markers and goals: judging each move and round, telling what came of it, and naming the winner."""

from collections.abc import Sequence

from bot.referee.declaring.declare import button_id
from bot.referee.documents import Letter
from bot.referee.messages import Button
from bot.referee.sitting import Sitting
from bot.referee.turns import games, sightings
from bot.referee.turns.buttons import battle_mark
from bot.referee.words import goals as words
from bot.referee.words import wording
from bot.referee.words.text import bold, plain
from rules.battle.events import Decided, GoalsSet
from rules.battle.goals import upkeep
from rules.battle.goals.judging import Deed, Upshot, all_have_moved, move_ended, round_ended
from rules.battle.goals.progress import victory_in
from rules.battle.knowledge import Knowledge, Secret, Viewer
from rules.battle.parts.goals import Victory
from rules.battle.state import Battle
from rules.battle.undoing import takeback
from rules.battle.view import view_of
from rules.field import Marker
from rules.names import fold, quoted
from rules.refusal import Refusal

_GM = Viewer(is_gm=True)


def end_move(sitting: Sitting, ids: Sequence[str], *, finish: bool) -> None:
    _record(sitting, move_ended(sitting.battle, ids, sitting.dice, finish=finish))


def end_round(sitting: Sitting) -> bool:
    """Says whether there was anything to judge."""
    upshot = round_ended(sitting.battle)
    _record(sitting, upshot)
    return bool(upshot.events)


def end_free_round(sitting: Sitting) -> None:
    if sitting.battle.goals and all_have_moved(sitting.battle, sitting.battle.turns):
        end_round(sitting)


def _record(sitting: Sitting, upshot: Upshot) -> None:
    if not upshot.events:
        return
    before = sitting.battle
    sitting.emit(*upshot.events)
    if upshot.exposed:
        sitting.emit(takeback.bar_all(sitting.battle, "a hidden unit has been revealed since"))
    sightings.reveal(sitting, upshot.exposed)
    for deed in upshot.deeds:
        _tell(sitting, deed)
    _tell_drops(sitting, before.markers)
    if sitting.battle.victory and not before.victory:
        _announce(sitting)


def _tell(sitting: Sitting, deed: Deed) -> None:
    """To those who know of all its units. A unit that is caught unseen is still seen to be."""
    view = sitting.view_for(_GM)
    quarry = [view.unit(deed.quarry)] if deed.quarry else []
    about = [*map(view.unit, deed.units), *quarry]
    for line in words.told(view, deed):
        sitting.tell(line, *about, secret=_secret_of(sitting, deed))
    if deed.kind == "catches" and sitting.secret_of(about) != sitting.secret_of(quarry):
        sitting.tell(f"🕸️ {bold(quarry[0].name)} is caught by something unseen!", *quarry)
    for rider in map(view.unit, deed.riders):
        sitting.tell(f"{bold(rider.name)} has lost its mount, and is {plain(wording.place(view, rider))}.", rider)
    sitting.post.catch_rolled |= bool(deed.rolls)
    sitting.post.with_map = True


def _secret_of(sitting: Sitting, deed: Deed) -> Secret | None:
    """Progress is told to the channel only where its view of the goal shows it."""
    goal = deed.goal
    if goal is None or deed.kind in ("catches", "misses"):
        return None
    public = next((each for each in sitting.public_view.goals if each.id == goal.id), None)
    if public and (goal.kind != "hold" or Knowledge(sitting.battle).follows_hold(goal.side)):
        return None
    its_own = view_of(sitting.battle, Viewer(side=goal.side)).goals
    return Secret((goal.side,), shared=bool(public)) if any(each.id == goal.id for each in its_own) else Secret()


def _tell_drops(sitting: Sitting, before: Sequence[Marker]) -> None:
    carried = {marker.id for marker in before if marker.carrier}
    for marker in sitting.battle.markers:
        if marker.id in carried and marker.dropped_by:
            where = plain(words.whereabouts(sitting.view_for(_GM), marker))
            known = (*sitting.battle.units, *(sitting.at_start.units if sitting.at_start else ()))
            unit = next(each for each in known if each.id == marker.dropped_by)
            sitting.tell(f"{bold(unit.name)} drops {bold(marker.name)} {where}.", unit)
            sitting.post.dropped.add(marker.id)


def _announce(sitting: Sitting) -> None:
    sitting.tell(words.victory(sitting.public_view))
    sitting.post.with_map = True
    crown(sitting)


def call_a_forfeit(sitting: Sitting) -> bool:
    """A game is lost with its lead unit. Says whether this one has just been."""
    battle = sitting.battle
    if battle.game is None or not games.is_forfeit(battle):
        return False
    lead = battle.unit(battle.game.lead)
    others = tuple(side for side in battle.sides if side != lead.side)
    sitting.tell(f"{bold(lead.name)} is out of the battle.")
    sitting.emit(Decided(Victory(others, battle.turns.round, ())))
    _announce(sitting)
    return True


def crown(sitting: Sitting) -> None:
    """A side has just won, and the story says so. A GM's battle goes on, and the replay has a button that ends it."""
    if sitting.battle.game:
        games.end(sitting, so_far(sitting))
        return
    view = sitting.public_view
    text = f"{words.progress(view)} {bold(view.name)} goes on until a GM taps **End**."
    end = Button("End", button_id("end", battle_mark(sitting)), "danger")
    sitting.post.letters.append((None, Letter(text, buttons=((end,),), replay_to=so_far(sitting))))


def so_far(sitting: Sitting) -> tuple[int, int]:
    """The `replay_to` of a letter whose replay ends with this sitting."""
    return (sitting.stored.entries if sitting.stored else 0) + 1, sitting.battle.turns.round


def keep_up(sitting: Sitting, viewer: Viewer) -> list[str]:
    """After a command by that viewer: what its edits and blows did to markers and goals. Gives notices for a GM."""
    start, battle = sitting.at_start, sitting.battle
    if start is None or not (battle.goals or battle.markers or start.victory):
        return []
    if start.victory and not battle.victory:
        sitting.tell("The win is taken back.")
    if start.rewinds != battle.rewinds or sitting.stored is None:
        return []
    if (start.status, battle.status) == ("setup", "running") and not battle.briefing:
        for goal in sitting.public_view.goals:
            sitting.tell(f"🎯 {words.stated(sitting.public_view, goal)}")
    _require_names_apart(sitting, start, viewer)
    _tell_drops(sitting, [each for each in start.markers if each.id not in sitting.post.dropped])
    notices = _keep_goals_true(sitting, start)
    if battle.status in ("running", "paused") and not battle.victory and (victory := victory_in(sitting.battle)):
        sitting.emit(Decided(victory))
        _announce(sitting)
    return notices


def _require_names_apart(sitting: Sitting, start: Battle, viewer: Viewer) -> None:
    """Or `to Gate` would come to mean another place. A marker that the viewer does not know of keeps no name."""
    for name in sorted(_names(sitting.battle) - _names(start)):
        if any(fold(marker.name) == fold(name) for marker in sitting.view_for(viewer).markers):
            raise Refusal("ambiguous", f"There is a marker called {quoted(name)}. Choose another name.")


def _names(battle: Battle) -> set[str]:
    return {*(unit.name for unit in battle.units), *(zone.name for zone in battle.board.zones)}


def _keep_goals_true(sitting: Sitting, start: Battle) -> list[str]:
    battle, notices, present = sitting.battle, [], {unit.id for unit in sitting.battle.units}
    removed = [unit for unit in start.units if unit.id not in present]
    kept = [(goal, upkeep.kept_true(goal, battle, removed)) for goal in battle.goals]
    if (goals := tuple(filter(None, (new for _, new in kept)))) != battle.goals:
        sitting.emit(GoalsSet(goals))
    for old in (old for old, new in kept if new is None):
        notices.append(f"This goal has gone with a unit that it needed: {words.stated(view_of(start, _GM), old)}")
        public = any(each.id == old.id for each in view_of(start).goals)
        sitting.tell(notices[-1], secret=None if public else Secret())
    if (start.board, start.markers, _sides(start)) != (battle.board, battle.markers, _sides(battle)):
        sound = {goal.id for goal in start.goals if not upkeep.flaw_of(start, goal)}
        for number, goal in enumerate(goals, 1):
            if goal.id in sound and not battle.victory and (flaw := upkeep.flaw_of(sitting.battle, goal)):
                notices.append(f"⚠️ Goal {number}, of {bold(goal.side)}, can no longer be met: {plain(flaw)}.")
                sitting.note(notices[-1], secret=Secret())
    return notices


def _sides(battle: Battle) -> list[tuple[str, str]]:
    return [(unit.id, unit.side) for unit in battle.units]
