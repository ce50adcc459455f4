"""/play: a scenario against `auto`, with no GM."""

from dataclasses import replace
from typing import Annotated, cast, get_args

from bot.commands.options import Thread
from bot.commands.setup.laying_out import starting_battle
from bot.commands.setup.new_battle import read_scenario
from bot.referee.answering.perform import authorise, offer_thread, perform_pressed
from bot.referee.declaring.asking import Asking, Suggestions, annotated
from bot.referee.declaring.declare import COMMANDS, About, Needs, button_id, command, press
from bot.referee.documents import BATTLE
from bot.referee.messages import Button, Reply, in_rows
from bot.referee.table import Table
from bot.referee.turns import rounds
from bot.referee.turns.buttons import MOVED_ON, battle_mark, is_under_way
from bot.referee.words.text import bold, named, plain
from bot.scenarios import Scenario, scenarios
from rules import limits
from rules.battle.events import StatusSet
from rules.battle.parts.games import FRIENDS_DEADLINE, HostedGame
from rules.battle.state import Battle, Difficulty
from rules.names import fold, listed
from rules.refusal import Refusal

_ROW = 2  # whole names fit a phone


def _scenarios(asking: Asking) -> Suggestions:
    fitting = (each for each in scenarios() if fold(asking.typed) in fold(f"{each.name} {each.system}"))
    return [annotated(each.name, f"{each.system}: {each.play.blurb}") for each in fitting]


@command("play", "scenario:The Cloud Wall difficulty:easy", needs=Needs.NOTHING)
async def play(
    table: Table,
    scenario: Annotated[str | None, About("Leave out to choose by buttons", _scenarios)] = None,
    difficulty: Annotated[str, About("normal, if left out", choices=get_args(Difficulty))] = "normal",
    thread: Thread = False,
) -> Reply:
    """Start here: a short battle against the bot, with no GM and nothing to type."""
    if thread:
        table.head_for_thread()
    elif table.is_taken:
        return await offer_thread(table, "play", {"scenario": scenario or "", "difficulty": difficulty})
    table.require_free_channel()
    await _require_room(table)
    if scenario is None:
        return _menu(difficulty, "yes" * thread)
    ready = read_scenario(scenario, None)
    table.start(_for_host(table, ready, await starting_battle(ready), cast(Difficulty, difficulty)))
    table.emit(StatusSet("running", table.now))
    lead = bold(ready.play.lead)
    table.tell(f"⚔️ {bold(ready.name)}, at {difficulty}. {lead} is for {named(table.person)}, and I play the rest.")
    table.tell(plain(table.battle.briefing))
    rounds.roll_initiative(table)
    if thread:
        table.once_saved = lambda reply: replace(reply, text=f"Go to <#{table.channel}>. {reply.text}")
    return Reply(f"You have {lead}. Tap a numbered move under the map.")


def _menu(difficulty: str, thread: str) -> Reply:
    lines = (f"- {bold(each.name)} ({each.system}): {plain(each.play.blurb)}" for each in scenarios())
    buttons = [
        Button(each.name, button_id("play", each.system, difficulty, thread, in_place=True)) for each in scenarios()
    ]
    rows = in_rows(buttons, _ROW)
    return Reply("\n".join(["**Pick a battle.** You steer one unit, and I play the rest.", *lines]), buttons=rows)


async def _require_room(table: Table) -> None:
    battles = ((each, BATTLE.read(each.state).game) for each in await table.store.battles.of_person(table.person.id))
    hosted = [stored for stored, game in battles if game and game.host.id == table.person.id]
    if len(hosted) >= limits.GAMES:
        here = sum(stored.server == table.server for stored in hosted)
        where = [*["in this server (/my turns lists them)"] * bool(here), *["in other servers"] * (here < len(hosted))]
        raise Refusal(
            "limit",
            f"You have {limits.GAMES} /play battles going, which is the most. They are {listed(where)}. "
            "Finish one, or press End on its post.",
        )


def _for_host(table: Table, ready: Scenario, battle: Battle, difficulty: Difficulty) -> Battle:
    lead = next(unit for unit in battle.units if unit.name == ready.play.lead)
    return replace(
        battle.with_units(replace(lead, owner=table.person, claimable=False)),
        options=replace(battle.options, difficulty=difficulty, deadline=FRIENDS_DEADLINE),
        game=HostedGame(ready.name, table.person, lead.id, table.now),
    )


@press("play")
async def pick_scenario(table: Table, scenario: str = "", difficulty: str = "normal", thread: str = "") -> Reply:
    return await perform_pressed(table, "play", {"scenario": scenario, "difficulty": difficulty, "thread": thread})


@press("again")
async def play_on(table: Table, mark: str, scenario: str, difficulty: str) -> Reply:
    """For anyone, but only while the battle that it followed is the channel's last."""
    if not table.has_battle or battle_mark(table) != mark:
        raise MOVED_ON
    return await pick_scenario(table, scenario, difficulty)


@press("give up")
async def ask_to_end(table: Table, mark: str, sure: str = "") -> Reply:
    """It asks first, since the button is beside those of every turn."""
    if not is_under_way(table, mark):
        raise MOVED_ON
    if sure:
        return await perform_pressed(table, "battle end", {})
    authorise(table, COMMANDS["battle end"])
    confirm = Button("Confirm", button_id("give up", mark, "sure", in_place=True), "danger")
    return Reply(f"End {bold(table.view.name)} with no winner?", buttons=((confirm,),), facts={"confirm": True})
