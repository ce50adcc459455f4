"""A battle as a file: /battle export and /battle import."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Annotated

from bot.archive import file, known, packing
from bot.files import File, Upload
from bot.referee.declaring.declare import About, Needs, command
from bot.referee.documents import BATTLE
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words.text import bold, named
from rules import limits
from rules.battle.state import Battle
from rules.names import counted, fold
from storage.packed import PackedLog

_MUCH_ART = 30 * 2**20  # bytes


@command("battle export", "", needs=Needs.ANY_BATTLE)
async def export(table: Table) -> Reply:
    """Save this battle as a file, with its art and history."""
    assert table.stored is not None
    battle, log = table.battle, await table.store.battles.log(table.stored.id, table.stored.entries)
    if not table.is_gm:
        battle = known.known_battle(battle, table.viewer)
        log = await table.labour(partial(PackedLog, known.known_log(log, table.view)))
    used = await table.labour(partial(packing.art_in, chain([BATTLE.write(battle)], (each.document for each in log))))
    art = {id: data for id in used if (data := await table.image(id))}
    most = min(table.caller.attachment_limit, limits.IMPORT_BYTES)
    large = sum(map(len, art.values())) > _MUCH_ART
    data, left_out = await table.labour(partial(packing.pack, file.Contents(battle, log, art), most), large=large)
    lines = [
        f"Here is {bold(battle.name)}. To play on from it, use /battle import in a channel with no battle.",
        "It holds every secret, hidden units and orders included, so keep it from the players."
        if table.is_gm
        else "It holds what you can see. Only a GM's export has the whole battle.",
        f"⚠️ To fit the {most / 2**20:.3g} MB that I may attach here, it leaves out: {left_out}." if left_out else "",
    ]
    return Reply("\n".join(filter(None, lines)), download=File(_file_name(battle), data))


def _file_name(battle: Battle) -> str:
    """Discord drops all but ASCII from a file's name."""
    words = "-".join(re.findall(r"[a-z0-9]+", fold(battle.name).replace("'", "")))
    return f"{words or 'battle'}-round-{battle.turns.round}.zip"


@command("battle import", "file:dragon-chase-round-4.zip", needs=Needs.NOTHING)
async def import_(table: Table, file_: Annotated[Upload, About("A file from /battle export")]) -> Reply:
    """Play on from an exported battle, with you as a GM."""
    table.require_free_channel()
    file.require_size(file_.size)
    unpacked = await table.read_file(file_, packing.unpack)
    table.start(_at_this_table(table, unpacked.battle), unpacked.log, unpacked.people)
    table.enclosures.images = unpacked.art
    table.tell(f"{named(table.person)} imported {bold(table.battle.name)}.")
    brought = counted(len(unpacked.log), "log entry", "log entries")
    return table.done(f"It came with {brought} and {counted(len(unpacked.art), 'picture')}. You are a GM of it.")


def _at_this_table(table: Table, battle: Battle) -> Battle:
    """The turn is announced again with new clocks, so that time spent in the file passes nobody's deadline."""
    same_server = battle.options.gm_role in table.caller.roles
    return replace(
        battle,
        gms=battle.gms if battle.is_gm(table.person.id) else (*battle.gms, table.person),
        options=battle.options if same_server else replace(battle.options, gm_role=None, role_holders=()),
        turns=replace(battle.turns, clocks=(), pinged=()),
        paused_at=battle.paused_at and table.now,
        takebacks=(),
        imported_at=table.now,
        game=None,
    )
