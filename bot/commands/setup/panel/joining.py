"""/battle invite, and its Join button: a player takes an open unit, or brings one from a preset."""

from dataclasses import replace

from bot.commands.setup.panel import spots
from bot.commands.setup.panel.adding import HIT_POINTS, SIDE, add_from_preset, preset_menus
from bot.commands.setup.panel.home import key
from bot.referee.answering.perform import exactly, perform_pressed
from bot.referee.declaring.declare import Who, command, press
from bot.referee.declaring.forms import MOST_ENTRIES, form_from, menu
from bot.referee.documents import Letter
from bot.referee.messages import Blank, Form, Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import join_button, require_same_battle
from bot.referee.words import wording
from bot.referee.words.text import bare, bold, named, plain, with_names
from rules.battle.knowledge import PLAYERS_SIDE
from rules.refusal import Refusal

_MOST_OPEN = 2 * MOST_ENTRIES
_OWN = Form(
    (
        Blank("name", "Its name", default=""),
        HIT_POINTS,
        replace(SIDE, note=f"Players are {PLAYERS_SIDE}. Another side may need the GM's yes"),
    ),
    "Your unit",
)


@command("battle invite", "", Who.GM)
async def invite(table: Table) -> Reply:
    """Post a Join button, for players to take an open unit or bring their own."""
    view = table.view
    if view.status != "setup" and not any(unit.claimable for unit in view.units):
        raise Refusal("incomplete", "No unit is open to players. Add one with /unit add, and claimable:True.")
    table.require_posting("the invitation", picture=False)
    text = f"📣 {named(table.person)} is looking for players: {bold(view.name)} ({plain(view.system.title)})."
    table.post.letters.append((None, Letter(with_names(text), buttons=((join_button(table),),))))
    seen = " **Refresh** shows who has joined." if table.pressed else ""
    return Reply(f"I have posted a **Join** button.{seen}")


@press("join")
async def offer_units(table: Table, mark: str) -> Reply:
    require_same_battle(table, mark)
    view = table.view
    free = [unit for unit in view.units if unit.claimable and unit.active][:_MOST_OPEN]
    brings = view.status == "setup" and not view.system.map_lacks(table.battle.board)
    if not (free or brings):
        wait = "The GM has not laid out the map yet. Try again later."
        raise Refusal("not_found", wait if view.status == "setup" else "No unit is open now. Ask the GM for one.")
    own = [unit for unit in view.units if unit.owner.id == table.person.id and not unit.claimable]
    ways = ["take one of the open units"] * bool(free) + ["bring a unit of your own"] * brings
    text = f"{f'You play {wording.names(own)}. You can also' if own else 'To join,'} {', or '.join(ways)}."
    entries = [
        replace(key(table, unit.name, "take", unit.id), note=f"{unit.side} · {bare(wording.stats(view, unit))}")
        for unit in free
    ]
    presets = preset_menus(view, "Bring your own", lambda label, preset: key(table, f"New {label}", "bring", preset))
    return Reply(text, buttons=(*menu("Take an open unit", entries), *(presets if brings else ())))


@press("take")
async def take(table: Table, mark: str, id: str) -> Reply:
    require_same_battle(table, mark)
    if not table.view.knows(id):
        raise Refusal("stale", "That unit is no longer open. Tap Join again.")
    return _welcomed(table, await perform_pressed(table, "unit claim", {"unit": exactly([table.view.unit(id)])}))


@form_from("bring", lambda *_: _OWN)
async def bring(table: Table, mark: str, preset: str, name: str, hp: str, side: str) -> Reply:
    require_same_battle(table, mark)
    near = spots.gathering_place(table.view, side, west=side == PLAYERS_SIDE)
    return _welcomed(table, await add_from_preset(table, preset, near, {"name": name, "hp": hp, "side": side}))


def _welcomed(table: Table, done: Reply) -> Reply:
    if table.battle.status != "setup" or done.facts.get("asked"):
        return done
    return replace(done, text=f"{done.text}\nYou are in. I will ping you when it is your turn.")
