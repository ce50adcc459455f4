"""/goal add, /goal remove and /goal list, and the End button that comes with a win."""

import re
from collections.abc import Mapping
from dataclasses import replace
from hashlib import blake2s
from typing import Annotated, cast, get_args

from bot.commands import choosing
from bot.commands.options import any_units, markers
from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.asking import Asking, Suggestions, annotated, without_note
from bot.referee.declaring.declare import About, Needs, Who, command, press
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import is_under_way
from bot.referee.words import goals as words
from bot.referee.words.text import bare, plain
from rules import limits
from rules.battle.events import GoalsSet
from rules.battle.goals.progress import is_met
from rules.battle.goals.upkeep import flaw_of
from rules.battle.knowledge import Secret
from rules.battle.parts.goals import Catching, GoalKind, SideGoal
from rules.battle.undoing.unwinning import win_reviewed
from rules.battle.view import View
from rules.dice.notation import read_dice
from rules.house import whole_number
from rules.markers import read_marker
from rules.names import fold, listed, pick, quoted
from rules.refusal import Refusal

_TAKES = {
    "reach": ("units", "marker", "count", "including", "exit", "carrying"),
    "catch": (
        *("units", "marker", "count", "including", "carrying", "rounds"),
        *("range", "altitude", "catchers", "by", "busy", "roll", "needs"),
    ),
    "hold": ("units", "marker", "count", "rounds", "carrying"),
    "defeat": ("units", "count", "including"),
    "survive": ("rounds",),
}
_CELLS = "squares?|sq|hex(?:es)?|cubes?|cells?|levels?|zones?|moves?"
_LENGTH = re.compile(rf"([0-9]{{1,9}}) ?(?:(ft|feet|foot|')|({_CELLS}))?")
_OR = re.compile(r" ?[,;] ?(?:or )?| or ")


def _sides(asking: Asking) -> Suggestions:
    return asking.view.sides if asking.view else ()


def _enemies(asking: Asking) -> Suggestions:
    return ["any", *any_units(asking)]


def _rolls(asking: Asking) -> Suggestions:
    return [*(asking.view.system.contests if asking.view else ()), "4dF", "1d20", "2d6"]


@command("goal add", "side:blue kind:reach marker:Gate exit:true", Who.GM)
async def add(
    table: Table,
    side: Annotated[str, About("The side that wins by it", _sides)],
    kind: Annotated[
        str, About("Reach or hold a marker, catch or defeat units, or survive", choices=get_args(GoalKind))
    ],
    units: Annotated[
        str | None, About("Its own units, or those to catch or defeat. Any, if left out", any_units)
    ] = None,
    marker: Annotated[str | None, About("The marker to reach or hold, or whose carrier to catch", markers)] = None,
    count: Annotated[
        int | None, About("How many units it takes: 1, or to defeat, all", bounds=(1, limits.UNITS))
    ] = None,
    rounds: Annotated[
        int | None,
        About("Rounds in a row to hold or catch (1), or the round to survive", bounds=(1, limits.GOAL_ROUNDS)),
    ] = None,
    range_: Annotated[str | None, About("catch: how near a catcher must be. Next to it, if left out")] = None,
    exit_: Annotated[bool | None, About("reach: they must leave the map by the marker")] = None,
    carrying: Annotated[str | None, About("Only a unit that carries this marker counts", markers)] = None,
    including: Annotated[str | None, About("Units that must be among the count", any_units)] = None,
    altitude: Annotated[str | None, About("catch: the greatest difference in altitude")] = None,
    catchers: Annotated[int | None, About("catch: how many catchers it takes (1)", bounds=(1, limits.UNITS))] = None,
    by: Annotated[str | None, About("catch: the units that may do it. The whole side, if left out", any_units)] = None,
    busy: Annotated[str | None, About("catch: one as near these enemies, or any, does not count", _enemies)] = None,
    roll: Annotated[str | None, About("catch: dice or a check that I roll as a catcher ends its move", _rolls)] = None,
    needs: Annotated[
        int | None,
        About(
            "catch: the least total on those dice",
            bounds=(-limits.DICE * limits.DIE_SIDES, limits.DICE * limits.DIE_SIDES),
        ),
    ] = None,
) -> Reply:
    """Give a side a way to win. It wins when any one of its goals is met."""
    given = {name.rstrip("_"): value for name, value in locals().items() if value is not None}
    view = table.view
    _require_room(view)
    if stray := [name for name in given if name not in ("table", "side", "kind", *_TAKES[kind])]:
        raise Refusal("illegal", f"A {kind} goal has no {stray[0]}. It takes {listed(_TAKES[kind])}.")
    if not view.sides:
        raise Refusal("not_found", "There are no sides yet. Add the units first, with /unit add.")
    goal = SideGoal("", pick(side, view.sides, "side"), cast(GoalKind, kind), exit=bool(exit_))
    goal = _with_markers(view, _with_units(view, goal, units, count, including), marker, carrying)
    goal = replace(goal, rounds=_rounds(view, kind, rounds))
    if kind == "catch":
        how = replace(_closeness(view, range_, altitude), by=_ids(view, by))
        how = replace(how, catchers=whole_number(str(1 if catchers is None else catchers), 1, limits.UNITS, "catchers"))
        goal = replace(goal, catching=_with_roll(view, _with_busy(view, how, busy), roll, needs, goal.rounds))
    _require_sound(table, goal)
    goal = replace(goal, id=blake2s(repr((table.now, goal, view.goals)).encode(), digest_size=6).hexdigest())
    table.emit(GoalsSet((*view.goals, goal)))
    table.announce(f"🎯 {words.stated(table.view, goal)}", secret=_secret(table, goal))
    return table.done()


def _require_room(view: View) -> None:
    if len(view.goals) >= limits.GOALS:
        raise Refusal("limit", f"A battle may have {limits.GOALS} goals. Take one away with /goal remove.")
    if view.victory:
        raise Refusal("illegal", "The battle is decided. To play on for a new goal, /goal remove the one that was met.")


def _require_sound(table: Table, goal: SideGoal) -> None:
    if flaw := flaw_of(table.battle, goal):
        raise Refusal("illegal", f"That goal could not be met: {flaw}.")
    if is_met(table.battle, goal):
        raise Refusal("illegal", "That goal is met already, so it would be no contest.")
    if any(replace(each, id="", done=(), streaks=(), held=0) == goal for each in table.view.goals):
        raise Refusal("illegal", f"The {goal.side} side has that goal already.")


def _secret(table: Table, goal: SideGoal) -> Secret | None:
    return None if any(each.id == goal.id for each in table.public_view.goals) else Secret()


def _ids(view: View, text: str | None) -> tuple[str, ...]:
    return tuple(unit.id for unit in choosing.named(view, text)) if text else ()


def _with_units(view: View, goal: SideGoal, text: str | None, count: int | None, including: str | None) -> SideGoal:
    """A whole side stands for whoever is on it at the time, so it takes in those that come later."""
    needed = _ids(view, including)
    if count is not None and whole_number(str(count), 1, limits.UNITS, "count") < len(needed):
        raise Refusal("illegal", f"including names {len(needed)} units, so the count must be at least that.")
    goal = replace(goal, including=needed, count=count or (None if goal.kind == "defeat" else len(needed) or 1))
    group = choosing.named_group(view, text) if text and not _is_any(view, text) else None
    if group is None:
        return goal
    sides = {unit.side for unit in group.units}
    if not group.loose or (len(sides) == 1 and (goal.side in sides) == goal.hostile):
        return replace(goal, units=tuple(unit.id for unit in group.units))
    if len(sides) == 1:
        return replace(goal, against=sides.pop() if goal.hostile else None)
    everyone = sum(map(goal.is_about, view.units))  # of “all”
    return replace(goal, count=count or (None if goal.kind == "defeat" else everyone))


def _is_any(view: View, text: str) -> bool:
    names = {fold(name) for unit in view.units for name in (unit.name, unit.side)}
    return fold(text) in {"any", "anyone", "enemy", "enemies", "any enemy", "true", "yes"} - names


def _with_markers(view: View, goal: SideGoal, marker: str | None, carrying: str | None) -> SideGoal:
    if goal.kind == "catch":
        if marker and carrying:
            raise Refusal("ambiguous", "To catch a marker's carrier, give marker or carrying, not both.")
        marker, carrying = None, carrying or marker
    elif goal.kind in ("reach", "hold") and not marker:
        raise Refusal("incomplete", f"A {goal.kind} goal needs a marker. Put one on the map with /marker add.")
    whole = any(fold(each.name) == fold(marker or "") for each in view.markers)
    names = [] if marker is None else [marker] if whole else list(filter(None, _OR.split(fold(marker)))) or [marker]
    ids = dict.fromkeys(read_marker(view.field, name).id for name in names)
    return replace(goal, markers=tuple(ids), carrying=read_marker(view.field, carrying).id if carrying else None)


def _rounds(view: View, kind: str, rounds: int | None) -> int:
    if rounds is None and kind == "survive":
        raise Refusal("incomplete", "Say which round the side must see out, like rounds:12.")
    if rounds is not None and not 1 <= rounds <= limits.GOAL_ROUNDS:
        raise Refusal("limit", f"A goal may take 1 to {limits.GOAL_ROUNDS:,} rounds.")
    if rounds and kind == "survive" and rounds < view.round:
        raise Refusal("illegal", f"Round {rounds} is over: it is round {view.round}.")
    return rounds or 1


def _closeness(view: View, range: str | None, altitude: str | None) -> Catching:
    system = view.system
    if altitude and not system.altitude_unit:
        raise Refusal("illegal", "There is no altitude in these rules, so leave it out.")
    height = _length(altitude, "altitude", system.altitude_step) if altitude else None
    if range:
        return Catching(_length(range, "range", system.range_step), height)
    if not system.altitude_unit:
        return Catching()
    return Catching(system.range_step, system.altitude_step if height is None else height)


def _length(text: str, what: str, step: int) -> int:
    """In the system's own unit, of which a cell is a `step`."""
    found = _LENGTH.fullmatch(fold(text))
    if not found or (found[2] and step == 1):
        raise Refusal(
            "unreadable", f"The {what} is a whole number like {step}{' ft' * (step > 1)}, not {quoted(text)}."
        )
    length = int(found[1]) * (step if found[3] else 1)
    if length % step:
        raise Refusal("illegal", f"The {what} is in feet, in steps of {step}. For squares, write {length} squares.")
    return whole_number(str(length), 0, limits.ATTACK_RANGE, f"The {what}")


def _with_busy(view: View, how: Catching, busy: str | None) -> Catching:
    if busy is None:
        return how
    return replace(how, busy=True, busy_with=() if _is_any(view, busy) else _ids(view, busy))


def _with_roll(view: View, how: Catching, roll: str | None, needs: int | None, rounds: int) -> Catching:
    if roll is None:
        if needs is not None:
            raise Refusal("incomplete", "needs goes with the dice to roll, like roll:4dF needs:2.")
        return how
    if rounds > 1:
        raise Refusal("illegal", "A catch by a roll is made as a move ends, so it takes no rounds.")
    if fold(roll) in view.system.contests:
        if needs is not None:
            raise Refusal("illegal", f"A {fold(roll)} is won against the other unit's roll, so leave needs out.")
        return replace(how, check=fold(roll))
    dice = read_dice(roll)
    if dice.comment or not dice.count or not dice.bounds:
        raise Refusal("unreadable", f"A catch rolls plain dice, like 4dF or 1d20+3, and not {quoted(roll)}.")
    if needs is None:
        raise Refusal("incomplete", f"Say what the roll must come to, like roll:{dice} needs:{dice.bounds[1]}.")
    if needs > dice.bounds[1]:
        raise Refusal("illegal", f"That goal could not be met: {dice} comes to {dice.bounds[1]} at most.")
    return replace(how, roll=str(dice), needs=needs)


def _goals(asking: Asking) -> Suggestions:
    view = asking.view
    if view is None or not view.goals:
        return ()
    told: Mapping[str, str] = {str(n): bare(words.stated(view, goal)) for n, goal in enumerate(view.goals, 1)}
    return [*(annotated(n, text) for n, text in told.items() if fold(asking.typed) in fold(f"{n} {text}")), "all"]


@command("goal remove", "goal:1", Who.GM)
async def remove(
    table: Table, goal: Annotated[str, About("Its number in /goal list, a side for all of its goals, or all", _goals)]
) -> Reply:
    """Take away a way to win. If it was the one that was met, nobody has won."""
    view = table.view
    doomed = _read_goals(view, goal)
    secrets = [_secret(table, each) for each in doomed]
    table.emit(GoalsSet(tuple(each for each in view.goals if each not in doomed)))
    table.emit(*win_reviewed(table.battle))
    for each, secret in zip(doomed, secrets, strict=True):
        table.announce(f"This goal is removed: {words.stated(view, each)}", secret=secret)
    return table.done()


def _read_goals(view: View, text: str) -> list[SideGoal]:
    if not view.goals:
        raise Refusal("not_found", "This battle has no goals.")
    wanted = fold(without_note(text))
    if number := re.fullmatch(r"(?:goal )?#?([0-9]{1,9})", wanted):
        if not 1 <= int(number[1]) <= len(view.goals):
            raise Refusal("not_found", f"There is no goal {number[1]}. /goal list numbers them 1 to {len(view.goals)}.")
        return [view.goals[int(number[1]) - 1]]
    if wanted == "all":
        return list(view.goals)
    side = pick(text, dict.fromkeys(goal.side for goal in view.goals), "side with a goal")
    return [goal for goal in view.goals if goal.side == side]


@command("goal list", "", needs=Needs.ANY_BATTLE)
async def show(table: Table) -> Reply:
    """Read how each side wins, how far it has got, and where the markers are."""
    view = table.view
    none = [] if view.goals else ["There are no goals here, so the GM says who wins. A GM adds one with /goal add."]
    return Reply("\n".join(filter(None, [plain(view.briefing), *none, *words.briefing(view)])).strip())


@press("end")
async def end_button(table: Table, mark: str) -> Reply:
    if not is_under_way(table, mark):
        raise Refusal("stale", "That battle has ended.")
    if table.view.victory is None:
        raise Refusal("stale", "That win has been taken back. To end the battle anyway, use /battle end.")
    return await perform_pressed(table, "battle end", {})
