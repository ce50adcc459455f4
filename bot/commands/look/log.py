"""Reading the story back: /log and /catchup."""

from dataclasses import replace
from typing import Annotated

from bot.commands import choosing
from bot.commands.options import any_units
from bot.referee.answering import history
from bot.referee.answering.history import Told
from bot.referee.answering.perform import Shortcut, shortcuts
from bot.referee.declaring.declare import About, Needs, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words import wording
from bot.referee.words.text import when
from bot.scenes.shot import Shot
from rules.refusal import Refusal

_PAGE = 8
_CATCH_UP = 40
# Coming back, rolling or marking damage is not acting: people do those before they catch up.
_TURN_TAKING = ("move", "hold", "done", "confirm", "undo")


@command("log", "unit:Dragon", needs=Needs.ANY_BATTLE)
async def log(
    table: Table,
    unit: Annotated[str | None, About("Only what concerns this unit or group", any_units)] = None,
    page: Annotated[int, About("1 is the newest", bounds=(1, None))] = 1,
) -> Reply:
    """Read what has happened, a page at a time. A GM sees the numbers that /gm rewind takes."""
    ids = {each.id for each in choosing.named(table.view, unit)} if unit else None
    found: list[Told] = []
    async for entry in history.told(table.store, table.stored, table.view):
        if lines := tuple(line for line in entry.lines if ids is None or ids.intersection(line.units)):
            found.append(replace(entry, lines=lines))
        if len(found) > page * _PAGE:
            break
    shown = found[(page - 1) * _PAGE : page * _PAGE] if page > 0 else []
    if not shown and page != 1:
        raise Refusal("not_found", f"The log has no page {page}. Page 1 is the newest.")
    values: dict[str, str | int | bool] = {"unit": unit} if unit else {}
    turning = [("Older", page + 1, len(found) > page * _PAGE), ("Newer", page - 1, page > 1)]
    choices = [Shortcut(label, "log", {**values, "page": to}, in_place=True) for label, to, there in turning if there]
    return Reply(_story(table, shown) or "Nothing has happened yet.", buttons=await shortcuts(table, choices))


@command("catchup", "", needs=Needs.ANY_BATTLE)
async def catchup(table: Table) -> Reply:
    """Hear and see what has happened since you last acted."""
    view, found = table.view, []
    async for entry in history.told(table.store, table.stored, view):
        acted = entry.by == table.person.id and entry.command in _TURN_TAKING
        if lines := tuple(line for line in entry.lines if line.followed or not acted):
            found.append(replace(entry, lines=lines))
        if acted or len(found) > _CATCH_UP:
            break
    entries = found[:_CATCH_UP]
    concerned = dict.fromkeys(id for entry in entries for line in entry.lines for id in line.units)
    table.shot = Shot(moved=tuple(id for id in concerned if view.knows(id)))
    older = "There is more before this: see /log." if len(found) > _CATCH_UP else ""
    story = _story(table, entries) or "Nothing has happened since you last acted."
    return Reply("\n".join(filter(None, [older, story, "\n" + wording.whose_turn(view)])).strip())


def _story(table: Table, newest_first: list[Told]) -> str:
    """One entry can run on into the next round, so each line goes under its own."""
    story, round = [], None
    for entry in reversed(newest_first):
        number = f"`#{entry.number}` " if table.is_gm else ""
        for index, line in enumerate(entry.lines):
            if line.round != round:
                round = line.round
                story.append(f"**Round {round}**" if round else "**Set-up**")
            story.append(line.text if index else f"{number}{line.text} {when(entry.at)}")
    return "\n".join(story)
