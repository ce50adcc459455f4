"""`/help`: made from the commands as they are declared, and from the rules in force in this channel."""

from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest
from textwrap import wrap
from typing import Annotated

from bot.referee.asking import Asking, annotated, without_note
from bot.referee.declare import COMMANDS, GROUPS, About, Command, Needs, Suggestions, Who, button_id, command, press
from bot.referee.messages import Button, Buttons, Reply
from bot.referee.table import Table
from bot.referee.text import bold, code, pages, plain
from rules.answers import RuleTable
from rules.battle.view import View
from rules.names import fold, listed, pick
from rules.refusal import Refusal
from rules.system import System
from rules.systems import SYSTEMS

House = Mapping[str, str]

_FIRST = ("move", "plan", "hold", "battle new", "battle begin", "gm place", "gm force")
_SHEET = 1900  # leaves room for the sheet's number
_PHONE_COLUMNS = 36  # of a code block, before it wraps

_TURNS = """\
**Turns**
You are pinged when it is your turn. A move ends it, unless the GM has made turns end by hand, with `/done`.
- `sides`: one side moves all its units, in any order, then the next side.
- `initiative`: one unit at a time.
- `simultaneous`: everyone seals an order, and all are flown together.
- `free`: anyone moves at any time.

**When life gets in the way**
- `/queue` leaves an order for when your turn comes.
- `/my away` holds your units, or lends them to a friend. `/catchup` shows what you missed.
- `/my settings` sets quiet hours and DMs.
- `/undo` takes back a move, if it rolled no dice and no other side has acted."""

_DICE = """\
**Dice**
`/roll` posts every face, and the battle's log keeps it.
- `d20+5`, `2d6-1`, `d8+2d6`: add them up
- `2d20kh1`, `2d20kl1`, `4d6kh3`: keep the highest, or the lowest
- `4dF`: Fate dice
- `d%`: 1 to 100
- `2D`, `1Dx10`: six-sided dice, as Traveller writes them

A move that needs dice shows you its odds first. Nothing is rolled until you press Confirm."""

_SETTING_UP = """\
**Running a battle**
1. `/battle new` in a channel or thread makes you its GM. Choose a `system`, and a `scenario` for a ready-made fight.
2. Draw the map with `/terrain` or `/zone grid`, or upload one with `/battle background`.
3. `/unit add` for each unit. Players can add their own, or take yours with `/unit claim`.
4. `/battle begin`. From then on I post each move and ping whoever is next.

`/battle set` changes deadlines, turns and house rules. Everything under `/gm` overrides the rules, and `/undo` takes \
back your last edit."""


def _welcome(view: View | None) -> str:
    if view is None:
        return (
            "**Wingover** referees movement in play-by-post battles. You say where to go; I check the turning rules, "
            "draw the map and ping whoever is next.\n\n"
            "There is no battle in this channel.\n"
            "- **To try one:** `/battle new`, and pick a `scenario`.\n"
            "- **To join one:** go to its channel and use `/unit claim`."
        )
    steps = [] if view.mine or view.viewer.is_gm else ["Take a unit with `/unit claim`, or ask the GM for one."]
    steps += [
        "When you are pinged, press **Plan** under the map. Tap out your move, then **Confirm**.",
        f"Or type it: {code(f'/move order:{view.system.example_order}')}. If it is not legal I say why, at no cost.",
        "**Reach** shows everywhere you can go. **Hold** does the least you can. **Undo** takes a move back.",
    ]
    return "\n".join(
        [
            f"{bold(view.name)} uses the {bold(view.system.name)} rules. {plain(view.system.summary)}\n",
            *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
            "\nLost? `/status` says whose turn it is, and `/map` shows the board. Only you see my answers.",
        ]
    )


def _systems() -> str:
    lines = (f"- {bold(system.name)}: {plain(system.summary)}" for system in SYSTEMS.values())
    return "\n".join(["**Rule systems**", *lines, f"For more on one: `/help topic:{next(iter(SYSTEMS))}`."])


def _moving(system: System, _: House) -> str:
    words = (f"- {code(word.example)}: {plain(word.meaning)}" for word in system.words)
    example = f"For example: {code(f'/move order:{system.example_order}')}"
    return "\n".join([bold(system.title), plain(system.summary), example, *words, f"-# {plain(system.credit)}"])


def _stats(system: System, _: House) -> str:
    lines = (f"- {code(stat.name)}: {plain(stat.help)}" for stat in system.stats)
    example = code(f"stats:{next(iter(system.presets.values()))}")
    return "\n".join([bold(f"Stats in {system.name}"), f"Give them to `/unit add` or `/unit edit`: {example}", *lines])


def _presets(system: System, _: House) -> str:
    lines = (f"- {bold(name)}: {code(stats)}" for name, stats in system.presets.items())
    return "\n".join([bold(f"Presets in {system.name}"), "Give one to `/unit add`. `stats` overrides it.", *lines])


def _tables(system: System, house: House) -> str:
    changes = [
        f"- {code(rule.name)} is {plain(house[rule.name])}, not {plain(rule.default)}"
        for rule in system.house_rules
        if rule.value(house) != rule.default
    ]
    legend = ["**Changed by the GM** (\\* in a table)", *changes] if changes else ["The GM has changed no house rule."]
    return "\n".join([*map(_table, system.tables(house)), *legend, f"-# {plain(system.credit)}"])


def _table(table: RuleTable) -> str:
    """Columns where they fit a phone, and otherwise a line to a row."""
    columns = zip(table.header, *table.rows, strict=True)
    widths = [max(map(len, [*title.split(), *cells])) for title, *cells in columns]
    if sum(widths) + 2 * (len(widths) - 1) <= _PHONE_COLUMNS:
        whole = [max(width, len(title)) for width, title in zip(widths, table.header, strict=True)]
        widths = whole if sum(whole) + 2 * (len(whole) - 1) <= _PHONE_COLUMNS else widths
        header = zip_longest(*map(wrap, table.header, widths), fillvalue="")
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in [*header, *table.rows])
        return "\n".join([bold(table.title), "```", *lines, "```"])
    heading, *rows = (
        plain(": ".join(filter(None, [first, " · ".join(rest)]))) for first, *rest in [table.header, *table.rows]
    )
    return "\n".join([bold(table.title), f"-# {heading}", *(f"- {row}" for row in rows), ""])


def _house_rules(system: System, house: House) -> str:
    lines = (
        f"- {code(rule.name)} = {bold(rule.value(house))}{' (changed)' * (rule.value(house) != rule.default)}: "
        + plain(rule.help)
        for rule in system.house_rules
    )
    return "\n".join([bold(f"House rules in {system.name}"), "The GM changes them with `/battle set`.", *lines])


_OF_A_SYSTEM: dict[str, Callable[[System, House], str]] = {
    "moving": _moving,
    "stats": _stats,
    "presets": _presets,
    "tables": _tables,
    "house rules": _house_rules,
}
_TOPICS = {
    "start": "the first page",
    "moving": "the words of an order",
    "commands": "every command",
    "turns": "whose turn it is, and being away",
    "stats": "what describes a unit",
    "presets": "ready-made units",
    "tables": "the rules in force",
    "house rules": "what the GM can change",
    "dice": "what /roll reads",
    "setting up": "how to run a battle",
    "systems": "the rule systems",
}


def commands_in(group: str) -> list[Command]:
    """A group's commands, or those in no group, with the ones that a newcomer needs first."""
    members = (each for each in COMMANDS.values() if each.name.rpartition(" ")[0] == group)
    return sorted(members, key=lambda each: (each.name not in _FIRST, not group and each.who is not Who.ANYONE))


def _commands() -> str:
    alone = (f"- `/{each.name}`: {each.help}" for each in commands_in(""))
    groups = (f"- `/{group} …`: {about}." for group, about in GROUPS.items())
    return "\n".join(["**Commands**", *alone, *groups, "For options and examples: `/help topic:move`."])


def _group(name: str) -> str:
    lines = (f"- **/{each.name}**: {each.help}\n  {code(each.example)}" for each in commands_in(name))
    return "\n".join([f"**/{name}**: {GROUPS[name]}", *lines])


def _command(found: Command) -> str:
    lines = [f"**/{found.name}**: {found.help}", f"For example: {code(found.example)}"]
    for option in found.options.values():
        choices = f" ({listed(map(code, option.about.choices), 'or')})" if option.about.choices else ""
        lines.append(f"- `{option.name}`{' (needed)' * option.required}: {plain(option.about.help)}{choices}")
    return "\n".join(lines + [f"Only for {found.who.value}."] * (found.who is not Who.ANYONE))


def _every_topic() -> dict[str, str]:
    """Each topic, with what it is about."""
    of_systems = {f"{name} {page}": _TOPICS[page] for name in SYSTEMS for page in _OF_A_SYSTEM if page != "moving"}
    commands = {name: each.help for name, each in COMMANDS.items()}
    return {**_TOPICS, **{name: each.title for name, each in SYSTEMS.items()}, **commands, **GROUPS, **of_systems}


def _topics(asking: Asking) -> Suggestions:
    wanted = fold(asking.typed).lstrip("/")
    topics = sorted(_every_topic().items(), key=lambda topic: not topic[0].startswith(wanted))
    return [annotated(name, about) for name, about in topics if wanted in fold(f"{name} {about}")]


def _read_topic(text: str) -> str:
    try:
        return pick(without_note(text).lstrip("/"), _every_topic(), "help topic")
    except Refusal:
        # The second word of a command will do, where only one command has it.
        endings = [name for name in COMMANDS if name.endswith(f" {fold(text)}")]
        if len(endings) != 1:
            raise
        return endings[0]


def _page(view: View | None, topic: str) -> Reply:
    first, _, rest = topic.partition(" ")
    if topic in COMMANDS:
        return Reply(_command(COMMANDS[topic]), buttons=_buttons(["start", "commands"]))
    if topic in GROUPS:
        return Reply(_group(topic), buttons=_buttons(["start", "commands"]))
    if first in SYSTEMS:
        return _system_page(view, SYSTEMS[first], rest or "moving")
    if topic in _OF_A_SYSTEM and view:
        return _system_page(view, view.system, topic)
    if topic == "systems" or topic in _OF_A_SYSTEM:
        page = "" if topic in ("systems", "moving") else topic
        return Reply(_systems(), buttons=_buttons({f"{name} {page}".strip(): name for name in SYSTEMS}, ["start"]))
    if topic == "commands":
        return Reply(_commands(), buttons=_buttons({group: f"/{group}" for group in GROUPS}, ["start"]))
    text = {"turns": _TURNS, "dice": _DICE, "setting up": _SETTING_UP}.get(topic) or _welcome(view)
    menu = ["start", "moving" if view else "systems", "turns", "dice", "commands", "setting up"]
    return Reply(text, buttons=_buttons(each for each in menu if each != topic))


def _system_page(view: View | None, system: System, page: str) -> Reply:
    house = view.house if view and view.system is system else {}
    others = {f"{system.name} {each}".removesuffix(" moving"): each for each in _OF_A_SYSTEM if each != page}
    return Reply(_OF_A_SYSTEM[page](system, house), buttons=_buttons(others, ["start"]))


def _buttons(*groups: Iterable[str]) -> Buttons:
    """A row or more for each group of topics. A mapping gives their labels."""
    rows = []
    for group in groups:
        labels = group if isinstance(group, Mapping) else {topic: topic for topic in group}
        row = [Button(label.capitalize(), button_id("help", topic, in_place=True)) for topic, label in labels.items()]
        rows += [tuple(row[start : start + 5]) for start in range(0, len(row), 5)]
    return tuple(rows)


@command("help", "topic:moving", needs=Needs.NOTHING)
async def help_(
    table: Table, topic: Annotated[str, About("A command, a rule system, or moving, turns, tables…", _topics)] = "start"
) -> Reply:
    """How to play, and the rules in force here."""
    return await leaf_through(table, _read_topic(topic))


@press("help")
async def leaf_through(table: Table, topic: str, sheet: str = "1") -> Reply:
    """A topic that is longer than one message is read a sheet at a time."""
    whole = _page(table.view if table.has_battle else None, topic)
    sheets = pages(whole.text, _SHEET)
    if len(sheets) == 1:
        return whole
    number = min(int(sheet), len(sheets))
    turning = tuple(
        Button(label, button_id("help", topic, to, in_place=True), "primary")
        for label, to in (("◀ Back", number - 1), ("More ▶", number + 1))
        if 1 <= to <= len(sheets)
    )
    return Reply(f"{sheets[number - 1]}\n-# {number} of {len(sheets)}", buttons=(turning, *whole.buttons))
