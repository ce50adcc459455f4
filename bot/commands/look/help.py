"""`/help`: made from the commands as they are declared, and from the rules in force in this channel."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import zip_longest
from textwrap import wrap
from typing import Annotated

from bot.commands.look.help_pages import PAGES, without_facing
from bot.reading.systems import read_system
from bot.referee.declaring.asking import Asking, Suggestions, annotated, without_note
from bot.referee.declaring.declare import COMMANDS, GROUPS, About, Command, Needs, Who, button_id, command, press
from bot.referee.messages import Button, Buttons, Reply, in_rows
from bot.referee.table import Table
from bot.referee.words.text import bold, code, pages, plain, prose
from rules.answers import RuleTable
from rules.battle.parts.games import is_of_use
from rules.battle.view import View
from rules.names import capitalised, fold, listed, pick, quoted
from rules.refusal import Refusal
from rules.system import Rulebook
from rules.systems import SYSTEMS

House = Mapping[str, str]

_FIRST = ("play", "move", "plan", "hold", "battle new", "battle begin", "gm place", "gm force")
_GAME = """\
**Playing against me**
The line with 🎯 says how each side wins, and `/status` says it in full. Nobody attacks: it is won by moving alone.
1. Tap a numbered move under the map, which shows where each ends. With ⚠️, enough enemies could get close to catch you.
2. For any other move, **Plan** steers step by step. Or type it: {example}.
3. **Reach** shows everywhere you can go, and `/threats` where the enemy can.

Friends join with **Claim a unit**. **End** gives up."""
_SHEET = 1900  # leaves room for the sheet's number
_LINK = 24  # what a command grows by as a mention
_PHONE_COLUMNS = 36  # of a code block, before it wraps
_MENTIONS = 5
# The words of a question that say nothing of its subject.
_FILLER = frozenset(
    {"a", "about", "an", "and", "are", "can", "do", "does", "for", "how", "i", "in", "is", "it", "me", "my"}
    | {"of", "on", "the", "this", "to", "use", "we", "what", "when", "where", "who", "why", "with", "work", "you"}
)


def _welcome(view: View | None) -> str:
    if view is None:
        return (
            "**Wingover** referees movement in play-by-post battles. You say where to go; I check the rules, "
            "draw the map and ping whoever is next.\n\n"
            "There is no battle in this channel.\n"
            "- **To try one now:** tap **Play**, or use `/play`. I am your opponent, and you need no GM.\n"
            "- **To run one for friends:** `/battle new`.\n"
            "- **To join one:** go to its channel and use `/unit claim`."
        )
    if view.game:
        return _GAME.format(example=code(f"/move order:{view.system.example_order}"))
    steps = [] if view.mine or view.viewer.is_gm else ["Take a unit with `/unit claim`, or ask the GM for one."]
    steps += [
        "When you are pinged, press **Plan** under the map. Tap out your move, then **Confirm**.",
        f"Or type it: {code(f'/move order:{view.system.example_order}')}. If it is not legal I say why, at no cost.",
        "**Reach** shows where you can go, to pick from. **Hold** does the least you can. **Undo** takes a move back.",
        "**Hit** records your damage, with no wait for the GM. `/look` says whom you see, and who has cover.",
    ]
    return "\n".join(
        [
            f"{bold(view.name)} uses the {bold(view.system.name)} rules. {plain(view.system.summary)}\n",
            *(f"{number}. {step}" for number, step in enumerate(steps, 1)),
            "\nLost? `/status` says whose turn it is, and `/map` shows the board. Only you see my answers.",
        ]
    )


def _systems() -> str:
    lines = (f"- {bold(system.name)}: {plain(system.good_for)}." for system in SYSTEMS.values())
    return "\n".join(["**Rule systems**", *lines, f"For more on one: `/help topic:{next(iter(SYSTEMS))}`."])


def _moving(system: Rulebook, _: House) -> str:
    words = (f"- {code(word.example)}: {prose(word.meaning)}" for word in system.words)
    example = f"For example: {code(f'/move order:{system.example_order}')}"
    return "\n".join([bold(system.title), plain(system.summary), example, *words, f"-# {plain(system.credit)}"])


def _stats(system: Rulebook, _: House) -> str:
    lines = (f"- {code(stat.name)}: {prose(stat.help)}" for stat in system.stats)
    example = code(f"stats:{next(iter(system.presets.values()))}")
    how = f"Give them to `/unit add` or `/unit edit`: {example}"
    pasting = ["Or paste the size, speed and senses from a stat block. I name whatever I do not use."]
    return "\n".join([bold(f"Stats in {system.name}"), how, *pasting * system.reads_stat_blocks, *lines])


def _presets(system: Rulebook, _: House) -> str:
    armed = {name: f", with {code(attacks)}" for name, attacks in system.preset_attacks.items()}
    lines = (f"- {bold(name)}: {code(stats)}{armed.get(name, '')}" for name, stats in system.presets.items())
    return "\n".join(
        [bold(f"Presets in {system.name}"), "Give one to `/unit add`. `stats` and `attacks` override it.", *lines]
    )


def _tables(system: Rulebook, house: House) -> str:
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


def _house_rules(system: Rulebook, house: House) -> str:
    lines = (
        f"- {code(rule.name)} = {bold(rule.value(house))}{' (changed)' * (rule.value(house) != rule.default)}: "
        + prose(rule.help)
        for rule in system.house_rules
    )
    return "\n".join([bold(f"House rules in {system.name}"), "The GM changes them with `/battle set`.", *lines])


_OF_A_SYSTEM: dict[str, Callable[[Rulebook, House], str]] = {
    "moving": _moving,
    "stats": _stats,
    "presets": _presets,
    "tables": _tables,
    "house rules": _house_rules,
}
_TOPICS = {
    "start": "the first page",
    "moving": "the words of an order",
    "finding the way": "let me count the cells",
    "sight": "who sees whom, cover and flanking",
    "fog": "exploring, and what your side knows",
    "areas": "bursts, cones, clouds and auras",
    "winning": "markers, goals, catches and who has won",
    "attacks": "what bears, and hit points",
    "hitting": "damage, healing and pushes",
    "conditions": "what binds a unit, for how long, and counters",
    "aspects": "on zones and units",
    "commands": "every command",
    "turns": "whose turn it is, and being away",
    "the order": "initiative, delay, ready, summons and riders",
    "stats": "what describes a unit",
    "presets": "ready-made units",
    "tables": "the rules in force",
    "house rules": "what the GM can change",
    "dice": "what /roll reads",
    "setting up": "how to run a battle",
    "systems": "the rule systems",
    "privacy": "secrets, and what I keep about you",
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
    lines = (f"- `/{each.name}`: {each.help}\n  {code(each.example)}" for each in commands_in(name))
    return "\n".join([f"**/{name}**: {GROUPS[name]}", *lines])


def _command(found: Command) -> str:
    lines = [f"`/{found.name}`: {found.help}", f"For example: {code(found.example)}"]
    for option in found.options.values():
        choices = f" ({listed(map(code, option.about.choices), 'or')})" if option.about.choices else ""
        lines.append(f"- `{option.name}`{' (needed)' * option.required}: {prose(option.about.help)}{choices}")
    return "\n".join(lines + [f"Only for {found.who.value}."] * (found.who is not Who.ANYONE))


def _every_topic() -> dict[str, str]:
    """Each topic, with what it is about."""
    of_systems = {f"{name} {page}": _TOPICS[page] for name in SYSTEMS for page in _OF_A_SYSTEM if page != "moving"}
    commands = {name: each.help for name, each in COMMANDS.items()}
    return {**_TOPICS, **{name: each.title for name, each in SYSTEMS.items()}, **commands, **GROUPS, **of_systems}


def _topics(asking: Asking) -> Suggestions:
    wanted = fold(asking.typed).lstrip("/")
    topics = sorted(_every_topic().items(), key=lambda topic: not topic[0].startswith(wanted))
    named = [annotated(name, about) for name, about in topics if wanted in fold(f"{name} {about}")]
    return named or [annotated(name, _every_topic()[name]) for name in _mentioning(asking.view, asking.typed)]


def _stems(text: str) -> list[str]:
    """Near enough for move, moves and moving to meet."""
    words = (word for word in re.findall(r"[^\W_]+", fold(text)) if word not in _FILLER)
    return [re.sub(r"(?<=...)(?:ing|ed|es|e|s)$", "", word) for word in words]


def _mentioning(view: View | None, question: str) -> list[str]:
    """The pages with the most of the question's words. A word counts for more in a page's heading."""
    wanted, scores = set(_stems(question)), {}
    for topic, about in _every_topic().items():
        system = topic.partition(" ")[0]
        twin = system in SYSTEMS if view else topic in _OF_A_SYSTEM  # a battle's own pages go by their short names
        if not (twin or topic in GROUPS or topic == "commands"):
            heading = _stems(topic if topic in COMMANDS else f"{topic} {about}")
            if found := wanted & {*heading, *_stems(_page(view, topic).text)}:
                scores[topic] = len(found) + len(found.intersection(heading)), topic in _TOPICS
    return sorted(scores, key=scores.__getitem__, reverse=True)[:_MENTIONS]


def _read_topic(text: str) -> str:
    try:
        return pick(without_note(text).lstrip("/"), _every_topic(), "help topic")
    except Refusal:
        # The second word of a command will do, where only one command has it.
        endings = [name for name in COMMANDS if name.endswith(f" {fold(text)}")]
        if len(endings) == 1:
            return endings[0]
        with suppress(Refusal):
            return read_system(text)[0].name
        raise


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
        return Reply(
            _systems(),
            buttons=_buttons({f"{name} {page}".strip(): each.title for name, each in SYSTEMS.items()}, ["start"]),
        )
    if topic == "commands":
        return Reply(_commands(), buttons=_buttons({group: f"/{group}" for group in GROUPS}, ["start"]))
    menu = ["start", "moving" if view else "systems", *PAGES, "commands"]
    if view and view.game and view.status != "ended":
        menu = ["start", "moving", "finding the way"]
    text = PAGES.get(topic) or _welcome(view)
    text = without_facing(text) if view and not view.system.has_facing else text
    play = topic == "start" and (view is None or view.status == "ended")
    playing = ((Button("Play", button_id("play", in_place=True), "primary"),),) * play
    return Reply(text, buttons=(*playing, *_buttons(each for each in menu if each != topic)))


def _system_page(view: View | None, system: Rulebook, page: str) -> Reply:
    house: House = {}
    if view and view.system.name == system.name:
        system, house = view.system, view.house
    others = {f"{system.name} {each}".removesuffix(" moving"): each for each in _OF_A_SYSTEM if each != page}
    text = _OF_A_SYSTEM[page](system, house)
    if view and view.game and view.status != "ended" and page == "moving":
        text = "\n".join(line for line in text.split("\n") if line[:3] != "- `" or is_of_use(line.partition(":")[0]))
    return Reply(text, buttons=_buttons(others, ["start"]))


def _buttons(*groups: Iterable[str]) -> Buttons:
    """A row or more for each group of topics. A mapping gives their labels."""
    rows: Buttons = ()
    for group in groups:
        labels = group if isinstance(group, Mapping) else {topic: topic for topic in group}
        rows += in_rows(
            Button(capitalised(label), button_id("help", topic, in_place=True)) for topic, label in labels.items()
        )
    return rows


@command("help", "topic:moving", needs=Needs.NOTHING)
async def help_(
    table: Table,
    topic: Annotated[str, About("A command, a rule system, or any words, like hit points", _topics)] = "start",
) -> Reply:
    """How to play, and the rules in force here."""
    try:
        return await leaf_through(table, _read_topic(topic))
    except Refusal:
        if not (found := _mentioning(table.view if table.has_battle else None, topic)):
            raise
    titles = {name: f"/{name}" if name in COMMANDS else name.capitalize() for name in found}
    lines = (f"- {bold(title)}: {plain(_every_topic()[name])}" for name, title in titles.items())
    return Reply("\n".join([f"These pages speak of {plain(quoted(topic))}:", *lines]), buttons=_buttons(titles))


@press("help")
async def leaf_through(table: Table, topic: str, sheet: str = "1") -> Reply:
    """A topic that is longer than one message is read a sheet at a time."""
    whole = _page(table.view if table.has_battle else None, topic)
    linked = len(whole.text) + _LINK * whole.text.count("`/")
    sheets = pages(whole.text, _SHEET * len(whole.text) // linked)
    if len(sheets) == 1:
        return whole
    number = min(int(sheet), len(sheets))
    turning = tuple(
        Button(label, button_id("help", topic, to, in_place=True), "primary")
        for label, to in (("◀ Back", number - 1), ("More ▶", number + 1))
        if 1 <= to <= len(sheets)
    )
    return Reply(f"{sheets[number - 1]}\n-# {number} of {len(sheets)}", buttons=(turning, *whole.buttons))
