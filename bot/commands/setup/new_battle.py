"""/battle new: from nothing, from a scenario, or with the party of an earlier battle. /battle bring moves one."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, cast, get_args

from bot.commands.options import Thread
from bot.commands.setup import sequel
from bot.commands.setup.laying_out import perform_steps
from bot.commands.setup.panel import home
from bot.files import Upload
from bot.reading.sizes import read_height, read_size
from bot.reading.systems import read_system, systems_like
from bot.referee.answering.perform import Shortcut, offer_thread, perform, shortcuts
from bot.referee.declaring.asking import Asking, Suggestions, annotated, without_note
from bot.referee.declaring.declare import About, Needs, command
from bot.referee.declaring.forms import menu
from bot.referee.documents import BATTLE
from bot.referee.messages import Button, Caller, Reply, Suggestion, in_rows
from bot.referee.table import Table, runs
from bot.referee.turns.buttons import SET_UP
from bot.referee.words import wording
from bot.referee.words.text import bold, code, named, plain
from bot.scenarios import Scenario, scenarios
from rules.battle.state import Battle, TurnMode
from rules.battle.view import View
from rules.field import Board, Grid
from rules.names import clipped, fold, listed, new_name, pick, tidy
from rules.refusal import Refusal
from rules.system import Rulebook
from rules.systems import SYSTEMS
from storage.records import StoredBattle
from storage.store import Store

_ROW = 3  # whole names fit a phone
_USUAL_SIZE = "26x18"
_CHANNEL = re.compile(r"(?:<#)?(\d{1,19})>?")


def _systems(asking: Asking) -> Suggestions:
    with suppress(Refusal):
        system, house = read_system(asking.typed)
        if house:
            return [annotated(" ".join([system.name, *house.values()]), system.good_for)]
    return [annotated(each.name, each.good_for) for each in systems_like(asking.typed)]


def _scenarios(asking: Asking) -> Suggestions:
    wanted = {each.name for each in systems_like(without_note(asking.values.get("system", "")))}
    fitting = [each for each in scenarios() if each.system in wanted and fold(asking.typed) in fold(each.name)]
    return [annotated(each.name, f"{each.system}: {each.briefing}") for each in fitting]


async def _battles_run_by(caller: Caller, store: Store) -> list[tuple[StoredBattle, Battle]]:
    battles = [
        (each, BATTLE.read(each.state)) for each in await store.battles.of_person(caller.person.id, caller.server)
    ]
    return [(stored, battle) for stored, battle in battles if runs(caller, battle)]


def _label(caller: Caller, stored: StoredBattle, battle: Battle) -> str:
    """An archived thread's name is not to hand."""
    channel = caller.channels.get(stored.channel)
    return f"{battle.name} ({f'#{clipped(tidy(channel), 40)}' if channel else f'round {battle.turns.round}'})"


async def _earlier_battles(asking: Asking) -> Suggestions:
    others = await _battles_run_by(asking.caller, asking.store)
    fitting = [(stored, battle) for stored, battle in others if fold(asking.typed) in fold(battle.name)]
    named = [Suggestion(_label(asking.caller, *each), f"<#{each[0].channel}>") for each in fitting]
    return [*(["last"] if asking.view else []), *named]


def _old_sides(asking: Asking) -> Suggestions:
    return [*(asking.view.sides if asking.view else ()), "blue", "all", "none"]


Rules = About("The game that you play, like 5e or Pathfinder. Not needed with scenario or from", _systems)
Keep = About("With from: the side or units that come along. The players' units, if left out", _old_sides)
Earlier = About("last, or the name or #channel of another battle that you run", _earlier_battles)


@command("battle new", "system:skyship size:30x20", needs=Needs.NOTHING)
async def new(
    table: Table,
    system: Annotated[str | None, Rules] = None,
    size: Annotated[str | None, About("Width by height in cells, like 30x20")] = None,
    grid: Annotated[str | None, About("For rules that have both", choices=get_args(Grid))] = None,
    ceiling: Annotated[
        str | None, About("The highest altitude: in feet where the rules use them, or else levels")
    ] = None,
    turns: Annotated[str | None, About("How turns go. sides, if left out", choices=get_args(TurnMode))] = None,
    name: Annotated[str | None, About("What to call the battle")] = None,
    scenario: Annotated[str | None, About("Start from a ready-made battle", _scenarios)] = None,
    from_: Annotated[str | None, Earlier] = None,
    keep: Annotated[str | None, Keep] = None,
    map_: Annotated[Upload | None, About("A picture or Universal VTT file to play on")] = None,
    at: Annotated[str | None, About("With from: where the party gathers. Where it stood, if left out")] = None,
    thread: Thread = False,
) -> Reply:
    """Start a battle with you as its GM. Send it with no options to set up by buttons."""
    asked = {"size": size, "grid": grid, "ceiling": ceiling, "turns": turns, "name": name}
    if thread:
        table.head_for_thread()
    elif table.is_taken and not map_:  # a button cannot carry the file
        rest = {"system": system, "scenario": scenario, "from": from_, "keep": keep, "at": at}
        return await _already_taken(table, _given({**asked, **rest}))
    table.require_free_channel()
    if (keep or at) and not from_:
        option = "keep" if keep else "at"
        raise Refusal("incomplete", f"{option} needs from, to say which battle the units come from. Try from:last.")
    if map_ and scenario:
        raise Refusal("illegal", "A scenario has a map of its own. Leave out one or the other.")
    chosen, house = _read_rules(system) if system else (None, {})
    system = chosen.name if chosen else None
    ready = read_scenario(scenario, system) if scenario else None
    source, old = await _read_earlier(table, from_) if from_ else (None, None)
    system = system or (ready.system if ready else old.system if old else None)
    if system is None and map_:  # a button cannot carry the file
        raise Refusal("incomplete", "Which rules? Send that again with system, like system:5e.")
    if system is None:
        return await _which_rules(table, _given(asked))
    rules = SYSTEMS[system]
    if ready:
        size, grid, ceiling = size or ready.size, grid or ready.grid, ceiling or ready.ceiling
        turns, name = turns or ready.turns, name or ready.name
    battle = Battle(
        new_name(name or f"{system.capitalize()} battle"), system, _board(rules, size, grid, ceiling), (table.person,)
    )
    battle = replace(battle, options=replace(battle.options, manual_end=rules.ends_by_hand))
    battle = sequel.inherited(battle, old, same_map=not (size or grid or map_)) if old else battle
    options = replace(battle.options, turns=cast(TurnMode, turns or battle.options.turns))
    table.start(
        replace(battle, options=options, house={**battle.house, **house}, briefing=ready.briefing if ready else "")
    )
    if ready:
        await _lay_out(table, ready)
    advice = await _lay_map(table, map_, size) if map_ else ""
    table.post.story, table.lines, table.edited, table.post.with_map, table.shot = [], [], False, True, None
    table.tell(f"{bold(table.view.name)} is set up. Rules: {plain(rules.title)}. GM: {named(table.person)}.")
    if source and old:
        await sequel.bring_party(table, old, keep, at)
        background = None if map_ else table.battle.background
        art = [background.image if background else None, *(unit.art for unit in table.battle.units)]
        table.enclosures.copy_images[source.id] = set(filter(None, art))
    done = table.done("\n".join(filter(None, [advice, plain(table.battle.briefing)])))
    if thread:
        table.shot = None
        return home.continue_in_thread(table, done)
    table.once_saved = partial(home.home, table, hint=_by_typing(table.view))
    return done


def _given(options: Mapping[str, str | None]) -> dict[str, str]:
    return {option: value for option, value in options.items() if value}


async def _already_taken(table: Table, values: Mapping[str, str]) -> Reply:
    reply = await offer_thread(table, "battle new", values)
    return (
        replace(reply, buttons=((SET_UP,), *reply.buttons)) if table.is_gm and table.view.status == "setup" else reply
    )


def _read_rules(text: str) -> tuple[Rulebook, Mapping[str, str]]:
    """Brackets hold a suggestion's note, unless they hold an edition, as in 5e (2014)."""
    return read_system(text if re.search(r"\(\d+\w?\)", text) else without_note(text))


async def _lay_map(table: Table, file: Upload, size: str | None) -> str:
    """With what `/battle background` says of it."""
    table.post.story = []
    return (await perform(table, "battle background", {"file": file, "size": size or ""})).text


async def _lay_out(table: Table, ready: Scenario) -> None:
    try:
        await perform_steps(table, ready.setup)
    except Refusal as refusal:
        advice = f"{ready.name} does not fit that board. Leave out size, grid and ceiling."
        raise Refusal(refusal.code, f"{advice} {refusal.message}") from None


async def _which_rules(table: Table, given: Mapping[str, str]) -> Reply:
    """With options but no rules, it is a refusal. A scenario might not fit those options, so none is offered."""
    values: dict[str, str | bool] = {**given, "thread": table.to_thread}

    async def buttons(choices: Mapping[str, Mapping[str, str | bool]]) -> list[Button]:
        made = [Shortcut(label, "battle new", {**values, **more}, in_place=True) for label, more in choices.items()]
        return [button for row in await shortcuts(table, made) for button in row]

    rows = in_rows(await buttons({each.title: {"system": name} for name, each in SYSTEMS.items()}), _ROW)
    lines = [f"- {bold(each.title)}: {plain(each.good_for)}" for each in SYSTEMS.values()]
    if given:
        asked = wording.refused(Refusal("incomplete", "Which rules? /help compares them."))
        return replace(asked, text="\n".join([asked.text, *lines]), buttons=rows)
    ready = await buttons({each.name: {"scenario": each.name} for each in scenarios()})
    noted = [replace(one, note=SYSTEMS[each.system].title) for one, each in zip(ready, scenarios(), strict=True)]
    where = "It will have a new thread. " * table.to_thread
    text = "\n".join([f"{where}**Which rules?** Tap one to build your own battle, or pick a ready-made one.", *lines])
    return Reply(text, buttons=(*rows, *menu("Ready-made battles", noted)))


def read_scenario(text: str, system: str | None) -> Scenario:
    """By its name, any words of it, or its rules."""
    wanted = fold(without_note(text))
    fitting = [each for each in scenarios() if wanted == each.system or f" {wanted}" in f" {fold(each.name)}"]
    fitting = [each for each in fitting if each.system == system] or fitting
    scenario = fitting[0] if len(fitting) == 1 else pick(wanted, scenarios(), "scenario", lambda each: each.name)
    if system not in (None, scenario.system):
        raise Refusal("illegal", f"{scenario.name} is a battle for the {scenario.system} rules. Leave system out.")
    return scenario


def _board(rules: Rulebook, size: str | None, grid: str | None, ceiling: str | None) -> Board:
    if grid and grid not in rules.grids:
        raise Refusal("illegal", f"The {rules.name} rules are played on a {listed(rules.grids, 'or')} grid.")
    top = read_height(rules, ceiling, "ceiling", 0) if ceiling else rules.default_ceiling
    return Board(grid or rules.grids[0], *read_size(size or _USUAL_SIZE), top)


async def _read_earlier(table: Table, text: str) -> tuple[StoredBattle, Battle]:
    stored: StoredBattle | None
    if fold(text) == "last":
        stored = table.stored
    elif (channel := _CHANNEL.fullmatch(text) or re.search(r"<#(\d{1,19})>", text)) and int(channel[1]) < 2**63:
        stored = await table.store.battles.newest(int(channel[1]))
    else:
        mine = await _battles_run_by(table.caller, table.store)
        if labelled := [each for each in mine if fold(_label(table.caller, *each)) == fold(text)]:
            return pick(text, labelled, "battle of yours", lambda each: _label(table.caller, *each))
        return pick(text, mine, "battle of yours", lambda each: each[1].name)
    while stored and BATTLE.read(stored.state).game:  # /play since then hides no GM's battle
        stored = await table.store.battles.before(stored)
    if stored is None or stored.server != table.server:
        raise Refusal("not_found", "There has been no battle in that channel.")
    battle = BATTLE.read(stored.state)
    if not runs(table.caller, battle):
        raise Refusal("forbidden", "You can only carry on from a battle that you run.")
    return stored, battle


def _by_typing(view: View) -> str:
    if view.system.map_lacks(view.board) or (view.briefing and view.units):
        return ""
    if view.system.reads_stat_blocks:
        party = [] if view.units else ["/unit party names:Brann, Vex at:B2"]
        examples = [*party, f"/unit monsters list:3 wolves at {sequel.middle(view)}"]
    else:
        examples = [f"/unit add name:Scout at:{sequel.middle(view)} preset:{next(iter(view.system.presets))}"]
    return f"-# To type instead: {listed(map(code, examples))}, then /battle begin."


@command("battle bring", "from:Cloud Wall", needs=Needs.NOTHING)
async def bring(
    table: Table, from_: Annotated[str, About("The name or #channel of a battle that you run", _earlier_battles)]
) -> Reply:
    """Move a battle that you run to this channel, say because its own was deleted."""
    table.require_free_channel()
    stored, battle = await _read_earlier(table, from_)
    if not stored.open:
        raise Refusal("illegal", f"{battle.name} has ended. To carry on from it, use /battle new with from.")
    await table.store.battles.rehome(stored, table.channel)
    return Reply(f"{bold(battle.name)} now lives in this channel. Posts that it still owed will arrive here.")
