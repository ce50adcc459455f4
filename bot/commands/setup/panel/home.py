"""The panel's first page: what is on the map, what comes next, and the way to the other pages."""

from dataclasses import replace
from functools import partial

from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.declare import Who, button_id, command, press
from bot.referee.documents import Letter
from bot.referee.messages import Button, Buttons, Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import SET_UP, battle_mark, require_same_battle
from bot.referee.words.text import bold, mention, named, pages, plain
from bot.scenes.shot import Shot
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import counted, listed
from rules.refusal import Refusal
from rules.systems.zones.house import ZONE_RULES

_DONE_LENGTH = 900  # a page must fit one message
_SIDES_TOLD = 4
_UNITS_TOLD = 5
_TWO_WAYS = """There are two ways to play zones, and you can switch at any time:
- **Sectors**: a unit is at a zone's centre or some way out toward a side, and can wheel round.
- **Plain Fate**, as in Fate Core: a unit is simply in a zone, and each border is one move."""


def key(table: Table, label: str, name: str, *arguments: object) -> Button:
    """A button that redraws the panel. Its handler's first argument is the battle's mark."""
    return Button(label, button_id(name, battle_mark(table), *arguments, in_place=True))


def back(table: Table) -> Button:
    return key(table, "Back", "set up")


def require_gm(table: Table, mark: str) -> None:
    require_same_battle(table, mark)
    if not table.is_gm:
        raise Refusal("forbidden", "That button is for the GM.")


def require_setting_up(table: Table, mark: str) -> None:
    require_gm(table, mark)
    if table.battle.status != "setup":
        raise Refusal("stale", "The battle has begun, so set-up is over. /unit add and /battle set still change it.")


def page(table: Table, lines: list[str], buttons: Buttons, done: Reply | None = None) -> Reply:
    """With the map, and under what has just been `done`."""
    table.shot = Shot(focus="all")
    told, *rest = pages(done.text if done else "", _DONE_LENGTH)
    text = "\n\n".join(filter(None, [told + "\n…" * bool(rest), "\n".join(filter(None, lines))]))
    return replace(done or Reply(""), text=text, buttons=buttons)


def home(table: Table, done: Reply | None = None, hint: str = "") -> Reply:
    view = table.view
    lines = [f"🛠️ {bold(view.name)} · {plain(view.system.title)} · only you see this", *_sides(view)]
    aims = [counted(len(them), noun) for them, noun in ((view.goals, "goal"), (view.markers, "marker")) if them]
    return page(table, [*lines, f"🎯 {listed(aims)}" * bool(aims), _next_step(view), hint], _buttons(table), done)


def _sides(view: View) -> list[str]:
    sides = [(side, units) for side in view.sides if (units := [each for each in view.units if each.side == side])]
    lines = [f"{bold(side)}: {listed(map(_entry, units), most=_UNITS_TOLD)}" for side, units in sides[:_SIDES_TOLD]]
    more = len(sides) - len(lines)
    return [*lines, f"And {counted(more, 'more side')}: see /status." if more else ""]


def _entry(unit: Unit) -> str:
    return f"{plain(unit.name)} ({'open' if unit.claimable else named(unit.owner)}{', hidden' * unit.hidden})"


def _next_step(view: View) -> str:
    if view.system.map_lacks(view.board):
        return f"{_TWO_WAYS}\nNext: tap **Lay out zones**."
    if not view.units:
        return "Next: tap **Add heroes** for the players' units, or **Invite players** to let them bring their own."
    if len({unit.side for unit in view.units}) < 2:
        foes_only = all(unit.owner.id == view.viewer.person and not unit.claimable for unit in view.units)
        return f"Next: tap {'**Add heroes** or **Invite players**' if foes_only else '**Add foes**'}."
    if any(unit.claimable for unit in view.units):
        return "Next: **Begin** posts the map, with a button to take the open units. Or **Invite players** first."
    return "Next: **Begin** posts the map and pings whoever goes first."


def _buttons(table: Table) -> Buttons:
    view, on = table.view, partial(key, table)
    ready = len({unit.side for unit in view.units}) > 1
    units = (
        on("Add heroes", "presets", "heroes"),
        on("Add foes", "presets", "foes"),
        replace(on("Edit units", "units", 0), disabled=not view.units),
    )
    return (
        _before_zones(table) if view.system.map_lacks(view.board) else units,
        (
            on("Map", "board"),
            replace(on("Goals", "goals"), disabled=bool(view.system.map_lacks(view.board))),
            on("Settings", "settings"),
            *([on("Use a thread", "thread")] if table.has_threads else []),
        ),
        (
            on("Invite players", "invite"),
            on("Refresh", "set up"),
            replace(on("Begin", "begin"), style="success" if ready else "secondary", disabled=not view.units),
        ),
    )


def _before_zones(table: Table) -> tuple[Button, ...]:
    """The way that is in force is green."""
    now = ZONE_RULES.value(table.view.house)
    ways = (
        replace(key(table, label, "zone rules", value), style="success" if value == now else "secondary")
        for label, value in (("Sectors", "sectors"), ("Plain Fate", "plain"))
    )
    return (*ways, replace(key(table, "Lay out zones", "zones"), style="primary"))


@press("zone rules")
async def set_zone_rules(table: Table, mark: str, value: str) -> Reply:
    require_gm(table, mark)
    done = await perform_pressed(table, "battle set", {"option": ZONE_RULES.name, "value": value})
    return home(table, done) if table.battle.status == "setup" else done


@press("set up")
async def show_home(table: Table, mark: str = "") -> Reply:
    require_setting_up(table, mark or battle_mark(table))
    return home(table)


@press("begin")
async def begin_pressed(table: Table, mark: str) -> Reply:
    require_setting_up(table, mark)
    return await perform_pressed(table, "battle begin", {})


@press("invite")
async def invite_pressed(table: Table, mark: str) -> Reply:
    require_setting_up(table, mark)
    return home(table, await perform_pressed(table, "battle invite", {}))


@press("thread")
async def thread_pressed(table: Table, mark: str) -> Reply:
    require_setting_up(table, mark)
    return await perform_pressed(table, "battle thread", {})


@command("battle thread", "", Who.GM)
async def move_to_thread(table: Table) -> Reply:
    """Open a thread for the battle that you are setting up here, and move it there."""
    if table.battle.status != "setup":
        raise Refusal("illegal", "The battle has begun. To move it, open a thread and use /battle bring there.")
    table.head_for_thread()
    return continue_in_thread(table, Reply(""))


def continue_in_thread(table: Table, done: Reply) -> Reply:
    """A private message cannot be sent ahead, so a post there brings the GM in and leads back to the panel."""
    name = bold(table.view.name)
    text = f"{mention(table.person)} is setting up {name} here."
    table.post.letters.append((None, Letter(text, (table.person,), ((SET_UP,),))))
    table.once_saved = lambda reply: replace(
        reply, text=f"{reply.text}\n{name} has a thread: <#{table.channel}>. Go there and tap **Set up**.".strip()
    )
    return done
