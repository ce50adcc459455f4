"""A battle's options and the house rules of its system: how each is shown, and changed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any, cast, get_args

from bot.commands.settling import resettle
from bot.reading import times
from bot.reading.sizes import read_height
from bot.referee.declaring.asking import without_note
from bot.referee.messages import Caller
from bot.referee.table import Table
from bot.referee.turns import rounds
from rules.battle import turns
from rules.battle.events import BoardSet, RulesSet, TurnsSet, UnitsSet
from rules.battle.state import Difficulty, FogMode, Options, Trusted, TurnMode, joined
from rules.battle.undoing import takeback
from rules.battle.view import View
from rules.field import Surface
from rules.house import HouseRule, yes_or_no
from rules.names import fold, new_name, pick, quoted
from rules.refusal import Refusal

DEFAULT = ("default", "reset")
_ROLE = re.compile(r"(?:<@&)?(\d{1,19})>?")


@dataclass(frozen=True)
class Setting:
    """One that is `closed` has no other values than its `examples`."""

    name: str
    help: str
    shown: Callable[[View], str]
    change: Callable[[Table, str], None]
    examples: Callable[[View, Caller], Sequence[str]] = lambda *_: ()
    default: str = ""
    closed: bool = False


def _set(table: Table, **changes: Any) -> None:
    battle = table.battle
    table.emit(replace(RulesSet(battle.name, battle.options, battle.house, battle.sides), **changes))


def _set_option(table: Table, **changes: Any) -> None:
    _set(table, options=replace(table.battle.options, **changes))


def _turns(table: Table, text: str) -> None:
    mode = cast(TurnMode, pick(text, get_args(TurnMode), "way of taking turns"))
    if mode == table.battle.options.turns:
        return
    rounds.finish_moves_under_way(table, table.battle.turns.underway)
    table.emit(UnitsSet(tuple(replace(unit, sealed=None) for unit in table.battle.units if unit.sealed)))
    state = turns.reopen(table.battle)
    table.emit(TurnsSet(replace(state, turn=state.turn + 1 if state.turn else 0, acting=(), picked=(), pickers=())))
    table.emit(takeback.bar_all(table.battle, "the way turns go has changed since"))
    _set_option(table, turns=mode)


def _end_turn(table: Table, text: str) -> None:
    words = {"move": False, "auto": False, "automatic": False, "manual": True, "by hand": True}
    if fold(text) not in words:
        raise Refusal(
            "unreadable", f"end_turn is move (a move ends the turn) or manual (/done does), not {quoted(text)}."
        )
    _set_option(table, manual_end=words[fold(text)])


def _riders(table: Table, text: str) -> None:
    _set_option(table, riders_act=pick(text, ("carried", "act"), "choice for riders") == "act")


def _fog(table: Table, text: str) -> None:
    words = {"none": "off", "no": "off", "by sight": "sight", "line of sight": "sight", "by hand": "manual"}
    if fold(text) in ("on", "yes", "true"):
        raise Refusal("ambiguous", "Which fog: sight (players know what their units see) or manual (what you reveal)?")
    _set_option(table, fog=words.get(fold(text)) or pick(text, get_args(FogMode), "kind of fog"))


def _ground(table: Table, text: str) -> None:
    _set_option(table, ground=None if fold(text) in DEFAULT else pick(text, get_args(Surface), "ground"))


def _deadline(table: Table, text: str) -> None:
    """A deadline that is set in mid-turn runs from now, so that nobody misses one they never knew of."""
    _set_option(table, deadline=None if fold(text) in times.OFF else times.read_duration(text, "deadline"))
    restarted = (replace(clock, extension=_stood(table) - clock.since) for clock in table.battle.turns.clocks)
    table.change_turns(clocks=tuple(restarted))


def _stood(table: Table) -> datetime:
    return table.battle.paused_at or table.now


def _remind(table: Table, text: str) -> None:
    _set_option(table, remind=None if fold(text) in times.OFF else times.read_duration(text, "remind"))


def _span(duration: timedelta | None) -> str:
    return times.spelled(duration) if duration else "off"


def _side_order(table: Table, text: str) -> None:
    known = table.view.sides
    parts = [part for part in re.split(r"\s*(?:[,;>]|\bthen\b)\s*", text) if part]
    if len(parts) == 1 and fold(text) not in map(fold, known):
        parts = text.split()
    _set(table, sides=joined((pick(part, known, "side") for part in parts), table.battle.sides))


def _gm_role(table: Table, text: str) -> None:
    roles, found = table.caller.roles, _ROLE.fullmatch(text) or re.search(r"<@&(\d{1,19})>", text)
    if fold(text) in times.OFF:
        role = None
    elif found and (not roles or int(found[1]) in roles):
        role = int(found[1])
    else:
        role = pick(text.removeprefix("@"), roles, "role", lambda id: roles[id].removeprefix("@"))
    if role == table.server:  # Discord gives @everyone the server's id
        raise Refusal("illegal", "That would make everyone a GM. Choose a role that only GMs hold.")
    _set_option(table, gm_role=role, role_holders=())


def _ceiling(table: Table, text: str) -> None:
    table.emit(BoardSet(replace(table.battle.board, ceiling=read_height(table.system, text, "ceiling", 0))))
    resettle(table)


def _wall_height(table: Table, text: str) -> None:
    height = (
        None
        if fold(text) in ("all", "full", "off", "none", *DEFAULT)
        else read_height(table.system, text, "wall_height")
    )
    table.emit(BoardSet(replace(table.battle.board, wall_height=height)))
    resettle(table)


def _fixed(*examples: str) -> Callable[[View, Caller], Sequence[str]]:
    return lambda *_: examples


_choice = partial(Setting, closed=True)


_OPTIONS = (
    _choice("turns", "How turns go", lambda v: v.options.turns, _turns, _fixed(*get_args(TurnMode)), Options.turns),
    Setting(
        "deadline",
        "Time for a turn before a player's units hold",
        lambda v: _span(v.options.deadline),
        _deadline,
        _fixed("24h", "36h", "2 days", "off"),
        _span(Options.deadline),
    ),
    Setting(
        "remind",
        "Time between reminders",
        lambda v: _span(v.options.remind),
        _remind,
        _fixed("12h", "24h", "off"),
        _span(Options.remind),
    ),
    _choice(
        "end_turn",
        "Whether a move ends the turn, or /done does",
        lambda v: "manual" if v.options.manual_end else "move",
        _end_turn,
        _fixed("move", "manual"),
        "move",
    ),
    Setting(
        "side_order",
        "The order in which sides move",
        lambda v: ", ".join(v.sides),
        _side_order,
        lambda v, _: [", ".join(v.sides), ", ".join(reversed(v.sides))],
    ),
    Setting(
        "gm_role",
        "A role whose holders are GMs",
        lambda v: f"role {v.options.gm_role}" if v.options.gm_role else "off",
        _gm_role,
        lambda _, caller: [*caller.roles.values(), "off"],
        "off",
    ),
    _choice(
        "fog",
        "Whether players know the whole map, what you reveal, or what their units see",
        lambda v: v.options.fog,
        _fog,
        _fixed(*get_args(FogMode)),
        Options.fog,
    ),
    _choice(
        "stop_on_sight",
        "Under fog, whether a move stops when it first shows an enemy",
        lambda v: "on" if v.options.stop_on_sight else "off",
        lambda table, text: _set_option(table, stop_on_sight=yes_or_no(text, "stop_on_sight")),
        _fixed("on", "off"),
        "on",
    ),
    _choice(
        "trust",
        "Whether a player's hit or healing happens at once, or waits for a GM's button",
        lambda v: v.options.trust,
        lambda table, text: _set_option(table, trust=pick(text, get_args(Trusted), "kind of trust")),
        _fixed(*get_args(Trusted)),
        Options.trust,
    ),
    _choice(
        "riders",
        "Whether riders are carried with no turn, or act in turns of their own",
        lambda v: "act" if v.options.riders_act else "carried",
        _riders,
        _fixed("carried", "act"),
        "carried",
    ),
    _choice(
        "group_initiative",
        "Whether units added together with count share one roll",
        lambda v: "on" if v.options.group_initiative else "off",
        lambda table, text: _set_option(table, group_initiative=yes_or_no(text, "group_initiative")),
        _fixed("on", "off"),
        "on",
    ),
    _choice(
        "difficulty",
        "How far ahead auto looks",
        lambda v: v.options.difficulty,
        lambda table, text: _set_option(table, difficulty=pick(text, get_args(Difficulty), "difficulty")),
        _fixed(*get_args(Difficulty)),
        Options.difficulty,
    ),
    _choice(
        "ground",
        "What the map's ground looks like",
        lambda v: v.options.ground or v.system.surface,
        _ground,
        _fixed(*get_args(Surface)),
    ),
    Setting("name", "The battle's name", lambda v: v.name, lambda table, text: _set(table, name=new_name(text))),
)
HEIGHTS = (
    Setting("ceiling", "The highest altitude", lambda v: str(v.board.ceiling), _ceiling),
    Setting(
        "wall_height",
        "How high a map's thin walls are",
        lambda v: str(v.board.wall_height or "all"),
        _wall_height,
        _fixed("all"),
    ),
)
_OTHER_NAMES = {"sides": "side_order", "order": "side_order", "reminder": "remind", "reminders": "remind"}


def _house_setting(rule: HouseRule) -> Setting:
    def change(table: Table, text: str) -> None:
        value = rule.default if fold(text) in DEFAULT else rule.read(text)
        others = {name: each for name, each in table.battle.house.items() if name != rule.name}
        _set(table, house=others if value == rule.default else {**others, rule.name: value})

    examples = _fixed(*rule.examples, rule.default, "default")
    return Setting(rule.name, rule.help, lambda v: rule.value(v.house), change, examples, closed=rule.closed)


def options_of(view: View) -> list[Setting]:
    return [*_OPTIONS, *(HEIGHTS if view.system.altitude_unit else ())]


def house_settings(view: View) -> list[Setting]:
    return [_house_setting(rule) for rule in view.system.house_rules]


def settings_of(view: View) -> list[Setting]:
    return [*options_of(view), *house_settings(view)]


def loose(name: str) -> str:
    return re.sub(r"[\s._-]+", "_", fold(name))


def find_setting(view: View, text: str) -> Setting:
    wanted = loose(without_note(text))
    known = settings_of(view)
    exact = next((each for each in known if loose(each.name) == _OTHER_NAMES.get(wanted, wanted)), None)
    return exact or pick(without_note(text), known, "option", lambda each: each.name)


def value_of(setting: Setting, view: View, caller: Caller) -> str:
    """A role's name is known only to the server."""
    role = view.options.gm_role if setting.name == "gm_role" else None
    return caller.roles.get(role or 0) or setting.shown(view)
