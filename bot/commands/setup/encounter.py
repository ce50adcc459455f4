"""/unit party and /unit monsters: a whole side in one command."""

import re
from contextlib import suppress
from typing import Annotated, NamedTuple

from bot.commands import roster
from bot.commands.options import At
from bot.commands.setup.units import SideOption, preset_stats
from bot.referee.answering.perform import perform
from bot.referee.declaring.declare import About, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words import wording
from rules.battle.view import View
from rules.names import fold, pick, quoted, tidy
from rules.refusal import Refusal

_PERSON = "person"
_BREAK = re.compile(r"[,;]+(?: and\b)?| (?:and|&|\+) ", re.IGNORECASE)
_PARTS = {
    "preset": r"\(([^()]*)\)",
    "hp": r"\bhp[ :=]*(\d[\dd/]*(?: ?[+-] ?\d+)?)|\b(\d[\dd/+-]*) ?hp\b",
    "count": r"^(\d{1,9})(?: ?[x×])? | [x×] ?(\d{1,9})\b",
    "at": r"(?: at |@)(.+)",
}
_PLURALS = (("", ""), ("s$", ""), ("es$", ""), ("ies$", "y"), ("ves$", "f"), ("men$", "man"))


class Recruit(NamedTuple):
    name: str
    preset: str | None
    hp: str | None
    how_many: int
    at: str | None


def _read_entry(text: str) -> Recruit:
    """`6 goblins at K4 hp 2d6`, or `Grik (goblin)`."""
    parts: dict[str, str] = {}
    for part, pattern in _PARTS.items():
        if found := re.search(pattern, text, re.IGNORECASE):
            parts[part], text = tidy(found[found.lastindex or 0]), tidy(text.replace(found[0], " ", 1))
    if re.search(r"[()]", text) or not re.search(r"[^\d\s]", text):
        raise Refusal("unreadable", "Each needs a name, with any preset in brackets and no comma, like Vex (elf).")
    return Recruit(text.strip(" ."), parts.get("preset"), parts.get("hp"), int(parts.get("count", 1)), parts.get("at"))


def _as_monster(view: View, entry: Recruit) -> Recruit:
    """One with no preset in brackets is named for its preset, in the singular."""
    if entry.preset:
        return entry
    name = re.sub("^an? ", "", fold(entry.name))
    forms = [re.sub(plural, singular, name) for plural, singular in _PLURALS]
    try:
        preset = next((each for each in forms if each in view.system.presets), None)
        preset = preset or pick(forms[1], view.system.presets, "preset")
    except Refusal as refusal:
        advice = "For a name of your own, put a preset in brackets after it. For other stats, use /unit add."
        raise Refusal(refusal.code, f"{refusal.message} {advice}") from None
    return entry._replace(name=preset.title(), preset=preset)


def _as_hero(view: View, entry: Recruit) -> Recruit:
    return entry._replace(preset=entry.preset or (_PERSON if _PERSON in view.system.presets else None))


def free_place(view: View, preset: str | None, at: str, altitude: str | None = None) -> str:
    """The place itself if there is room, and otherwise the nearest."""
    stats = view.system.read_stats(preset_stats(view, preset) if preset else "", {})
    with suppress(Refusal):
        view.system.place(view.field, stats, at, altitude=altitude)
        return at
    return view.system.free_places(view.field, stats, at, altitude, 1)[0]


async def _add_all(table: Table, text: str, at: str | None, options: dict[str, str | bool | None]) -> Reply:
    """All of them, or none."""
    known, notes = {unit.id for unit in table.view.units}, []
    typed = [tidy(each) for each in _BREAK.split(text) if tidy(each)]
    if not typed:
        raise Refusal("unreadable", "Name them, with commas between.")
    roster.require_room(table, len(typed))
    for each in typed:
        try:
            entry = (_as_hero if options.get("claimable") else _as_monster)(table.view, _read_entry(each))
            if not (at := entry.at or at):
                raise Refusal("incomplete", f"Say where, like {quoted(f'{each} at K4')}.")
            lone_monster = entry.how_many == 1 and not options.get("claimable")
            name = unused_name(table, entry.name) if lone_monster else entry.name
            place = free_place(table.view, entry.preset, at)
            values = {"name": name, "at": place, "preset": entry.preset, "count": entry.how_many, "hp": entry.hp}
            given = {key: value for key, value in {**values, **options}.items() if value is not None}
            reply = await perform(table, "unit add", given)
        except Refusal as refusal:
            raise Refusal(refusal.code, f"Nobody was added, because of {quoted(each)}. {refusal.message}") from None
        notes += [line for line in reply.text.splitlines() if line.startswith("🎲")]
    added = [unit for unit in table.view.units if unit.id not in known]
    return table.done("\n".join(notes), facts=wording.facts_of(table.view, added))


def unused_name(table: Table, name: str) -> str:
    """For one more of a kind, which is numbered on from others of its name."""
    taken = any(re.fullmatch(rf"{re.escape(fold(name))}(?: \d+)?", fold(each.name)) for each in table.view.units)
    return roster.names_for(table, name, 2)[0] if taken else name


@command("unit party", "names:Brann, Vex, Mira, Pip at:B5", Who.GM)
async def party(
    table: Table,
    names: Annotated[str, About("With commas between, and any preset or hit points: Brann (dwarf) hp 24, Vex")],
    at: At,
    side: SideOption = None,
) -> Reply:
    """Add the players' units together, for them to claim."""
    return await _add_all(table, names, at, {"claimable": True, "side": side})


@command("unit monsters", "list:6 goblins at K4, 2 wolves at M9", Who.GM)
async def monsters(
    table: Table,
    list_: Annotated[str, About("Presets, with numbers and places: 6 goblins at K4 hp 10, Grik (ogre) at M9")],
    at: Annotated[str | None, About("Where they gather, if the list does not say")] = None,
    side: SideOption = None,
    hidden: Annotated[bool, About("Known only to the GM and their side")] = False,
) -> Reply:
    """Add several kinds of unit together, each from its preset."""
    return await _add_all(table, list_, at, {"side": side, "hidden": hidden})
