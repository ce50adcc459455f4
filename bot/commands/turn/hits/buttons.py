"""Hitting with no command to type: the turn post's Hit button, and the one under /aim."""

import re
import secrets
from dataclasses import replace

from bot.commands import aiming
from bot.commands.turn.hits import approving, striking, targets
from bot.commands.turn.hits.commands import require_part
from bot.reading import amounts
from bot.referee.answering.perform import perform_pressed
from bot.referee.declaring.declare import button_id, press
from bot.referee.declaring.forms import MOST_ENTRIES, form, menu
from bot.referee.messages import Button, Buttons, Reply
from bot.referee.table import Table
from bot.referee.turns.buttons import battle_mark, require_same_battle
from bot.referee.words.text import bold
from rules.battle.parts.hits import Hit
from rules.battle.units import Unit
from rules.refusal import Refusal

_MENUS = 4
_NEAREST = 3
_HALF = re.compile(r"[,;]?\s+half\b(?:\s*:|\s+(?:for|to)\b)?", re.IGNORECASE)


@press("hit")
async def pick_a_target(table: Table, mark: str) -> Reply:
    require_same_battle(table, mark)
    view, once = table.view, secrets.token_hex(4)
    origin = targets.likeliest(view)
    entries = [
        Button(unit.name, button_id("strike", mark, once, unit.id, in_place=True), note=_note(unit, far))
        for unit, far in targets.nearest_first(view, origin)
    ]
    if not entries:
        raise Refusal("not_found", "There is no unit in sight to hit.")
    text = f"Whom does {bold(origin.name)} hit?" if origin and not targets.able(view)[1:] else "Who is hit?"
    if entries[_MENUS * MOST_ENTRIES :]:
        text += f" These are the nearest {_MENUS * MOST_ENTRIES}."
    text += " For conditions, pushes or several at once, use /hit."
    return Reply(text, buttons=menu("Pick a target", entries[: _MENUS * MOST_ENTRIES]))


def on_the_nearest(table: Table, unit: Unit) -> Buttons:
    """For the reply to a move, where they save going back to the post and through its menu."""
    mark, once = battle_mark(table), secrets.token_hex(4)
    enemies = targets.nearest_enemies(table.view, unit)[:_NEAREST]
    row = (Button(f"Hit {each.name}", button_id("strike", mark, once, each.id, in_place=True)) for each in enemies)
    return (tuple(row),) if enemies else ()


def _note(unit: Unit, far: str) -> str:
    state = "down" if unit.down else str(unit.hit_points or "")
    return " · ".join(filter(None, [far, unit.side, state]))


@form("strike", "Damage", "7, or 2d6+3")
async def hit_one(table: Table, mark: str, _once: str, unit: str, answer: str) -> Reply:
    require_same_battle(table, mark)
    return await perform_pressed(table, "hit", {"unit": f"id:{unit}", "damage": answer})


@form("blast", "Damage, and who takes half", "28, or 8d6 half Goblin 1, Orc")
async def hit_those_caught(table: Table, draft_id: str, answer: str) -> Reply:
    require_part(table)
    id, (damage, *half) = striking.unused_id(table), _HALF.split(answer, maxsplit=1)
    aimed = await aiming.aimed_again(table, draft_id)
    area = aimed.area
    whom = targets.in_area(table, area if area.follows else aiming.as_it_falls(table, aimed), f"the {area.shape}")
    formula, saved = (
        amounts.read_amount(damage),
        targets.saved(table.view, whom, (half[0].strip() or "all") if half else None),
    )
    caster = aimed.units.get("unit")
    source = caster if caster and caster.id in table.view.mine else None
    hit = Hit(id, table.person, whom.ids, source.id if source else None, saved=saved, area=whom.area)
    table.command = "hit"
    return await approving.submit(table, replace(hit, amount=amounts.rolled(formula, table.dice)))
