"""/battle set."""

from typing import Annotated

from bot.commands.setup.panel import setting_menus
from bot.commands.setup.settings import DEFAULT, HEIGHTS, find_setting, loose, settings_of, value_of
from bot.referee.declaring.asking import Asking, Suggestions, annotated
from bot.referee.declaring.declare import About, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words import wording
from bot.referee.words.text import bold, code, plain
from rules.names import fold
from rules.refusal import Refusal


def _names(asking: Asking) -> Suggestions:
    view, words = asking.view, loose(asking.typed).split("_")
    fitting = (
        [each for each in settings_of(view) if all(w in fold(f"{each.name} {each.help}") for w in words)]
        if view
        else []
    )
    fitting.sort(key=lambda each: not loose(each.name).startswith(loose(asking.typed)))
    return [annotated(each.name, f"now {value_of(each, view, asking.caller)}: {each.help}") for each in fitting if view]


def _values(asking: Asking) -> Suggestions:
    if asking.view is None or not asking.values.get("option"):
        return ()
    return find_setting(asking.view, asking.values["option"]).examples(asking.view, asking.caller)


@command("battle set", "option:deadline value:24h", Who.GM)
async def set_option(
    table: Table,
    option: Annotated[
        str, About("An option, house rule or table cell. Type to search, or leave out for menus", _names)
    ] = "",
    value: Annotated[str, About("Its new value. default puts a house rule back", _values)] = "",
) -> Reply:
    """Change an option, a house rule or a table cell for this battle."""
    if not option and value:
        raise Refusal("unreadable", "Say which option that value is for. /battle set alone shows them all.")
    if not option:
        return setting_menus.options_page(table)
    setting = find_setting(table.view, option)
    if not value:
        return setting_menus.setting_page(table, setting)
    was = value_of(setting, table.public_view, table.caller)
    sealed = any(unit.sealed for unit in table.public_view.units)
    moving = [unit for unit in table.public_view.units if unit.id in table.battle.turns.underway]
    setting.change(table, setting.default if fold(value) in DEFAULT and setting.default else value)
    now = value_of(setting, table.public_view, table.caller)
    table.announce(f"{code(setting.name)} is now {bold(now)}{f' (it was {plain(was)})' if was and was != now else ''}.")
    if sealed and table.view.options.turns != "simultaneous":
        table.tell("The orders that were sealed are dropped, and must be given again.")
    if stopped := [unit for unit in moving if unit.id not in table.battle.turns.underway]:
        table.tell(f"That ends the move that {wording.names(stopped)} had begun.", *stopped)
    table.post.with_map = setting in HEIGHTS or setting.name in ("turns", "end_turn", "fog", "ground", "zone_rules")
    idle = setting.name in ("deadline", "remind") and now != "off" and table.view.options.turns == "free"
    return table.done("It has no effect while turns are free, since nobody is waited for." if idle else "")
