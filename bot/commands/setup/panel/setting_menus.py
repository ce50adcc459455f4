"""The settings as menus, before the battle begins and after."""

from dataclasses import replace
from urllib.parse import quote, unquote

from bot.commands.setup.panel.home import back, key, require_gm
from bot.commands.setup.settings import Setting, find_setting, house_settings, options_of, value_of
from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.declare import press
from bot.referee.declaring.forms import form_from, menu, paged
from bot.referee.messages import BUTTON_ID_LENGTH, Blank, Button, Form, Reply
from bot.referee.table import Table
from bot.referee.words.text import bold, plain, prose
from rules.names import clipped, listed

_TOLD = 12
_VALUE = 40
_MEANINGS = {  # of values that do not speak for themselves
    "turns": {
        "sides": "A whole side at a time, its units in any order",
        "initiative": "One unit at a time, by a roll",
        "popcorn": "One unit at a time, and each picks who goes next",
        "simultaneous": "Everyone seals an order, and all move together",
        "free": "Anyone moves at any time, and nobody is pinged",
    },
    "end_turn": {"move": "A move ends the turn", "manual": "A turn lasts until Done"},
    "fog": {"off": "They know the whole map", "manual": "What you reveal", "sight": "What their units see"},
}


def _label(name: str) -> str:
    return name.replace("_", " ").capitalize().replace("Gm ", "GM ")


def _now(table: Table, setting: Setting) -> str:
    return clipped(value_of(setting, table.view, table.caller), _VALUE) or "none yet"


def _entries(table: Table, settings: list[Setting]) -> list[Button]:
    return [
        replace(key(table, _label(each.name), "setting", each.name), note=f"Now {_now(table, each)}. {each.help}")
        for each in settings
    ]


def _told(table: Table, setting: Setting) -> str:
    return f"{plain(_label(setting.name))}: {bold(_now(table, setting))}"


def _under(done: Reply | None, text: str) -> Reply:
    return replace(done, text=f"{done.text}\n\n{text}") if done else Reply(text)


def options_page(table: Table, done: Reply | None = None) -> Reply:
    options = options_of(table.view)
    text = "\n".join(["⚙️ **Settings**", *(_told(table, each) for each in options)])
    row = (key(table, "House rules", "house", 0), *[back(table)] * (table.battle.status == "setup"))
    return replace(_under(done, text), buttons=(*menu("Change an option", _entries(table, options)), row))


def _house_page(table: Table, number: int, done: Reply | None = None) -> Reply:
    rules = house_settings(table.view)
    if len(rules) <= _TOLD:
        lines = [_told(table, each) for each in rules]
    else:
        changed = [_told(table, each) for each in rules if each.name in table.view.house]
        lines = [f"The menus show each value. Changed here: {listed(changed, most=_TOLD) or 'none'}."]
    menus = paged("Change a house rule", _entries(table, rules), number, lambda n: key(table, "", "house", n).id)
    reply = _under(done, "\n".join(["⚙️ **House rules**", *lines]))
    return replace(reply, buttons=(*menus, (key(table, "Back", "settings"),)))


@press("settings")
async def show_options(table: Table, mark: str) -> Reply:
    require_gm(table, mark)
    return options_page(table)


@press("house")
async def show_house_rules(table: Table, mark: str, number: str) -> Reply:
    require_gm(table, mark)
    return _house_page(table, int(number))


@press("setting")
async def show_setting(table: Table, mark: str, name: str) -> Reply:
    require_gm(table, mark)
    return setting_page(table, find_setting(table.view, name))


def setting_page(table: Table, setting: Setting) -> Reply:
    name = setting.name
    values = dict.fromkeys(each for each in setting.examples(table.view, table.caller) if each and each != "default")
    meanings = _MEANINGS.get(name, {})
    entries = [replace(key(table, it, "set", name, quote(it)), note=meanings.get(it, "")) for it in values]
    menus = menu("Pick a value", [each for each in entries if len(each.id) <= BUTTON_ID_LENGTH])
    row = [] if setting.closed else [key(table, "Type a value", "set typed", name)]
    if name == "gm_role":
        menus, row = ((key(table, "Pick a role", "set role", name),),), [key(table, "No role", "set", name, "off")]
    elif name in table.view.house:
        row.append(key(table, "Back to the default", "set", name, "default"))
    row.append(key(table, "Back", *(("house", 0) if _is_house_rule(table, name) else ("settings",))))
    return Reply(f"{_told(table, setting)}\n{prose(setting.help)}.", buttons=(*menus, tuple(row)))


def _is_house_rule(table: Table, name: str) -> bool:
    return any(rule.name == name for rule in table.system.house_rules)


@press("set")
async def set_picked(table: Table, mark: str, name: str, value: str) -> Reply:
    return await set_given(table, mark, name, unquote(value))


@form_from("set role", lambda *_: Form((Blank("role", "Role", kind="role"),)))
@form_from("set typed", lambda _mark, name: Form((Blank("value", "Its new value"),), _label(name)))
async def set_given(table: Table, mark: str, name: str, value: str) -> Reply:
    require_gm(table, mark)
    done = await perform_pressed(table, "battle set", {"option": name, "value": value})
    return _house_page(table, 0, done) if _is_house_rule(table, name) else options_page(table, done)
