"""From a battle to a file that fits, and from a file to a battle that has been checked."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from bot.archive import file
from bot.archive.file import Contents
from bot.archive.soundness import Inspector
from bot.archive.spool import Spool
from bot.referee.documents import BATTLE
from rules.battle.state import Battle
from rules.refusal import Refusal
from storage.packed import PackedLog
from storage.records import Entry, NewEntry

_ART = re.compile(rf'"(?:art|image)":"({file.ART_ID.pattern})"')


@dataclass(frozen=True)
class Unpacked:
    battle: Battle
    log: PackedLog[NewEntry]
    art: Mapping[str, bytes]
    people: Collection[int]


def art_in(documents: Iterable[str]) -> set[str]:
    """The ids of the pictures that these states and entries use."""
    return {id for document in documents for id in _ART.findall(document)}


def pack(contents: Contents, most: int) -> tuple[bytes, str]:
    """The fullest file of at most so many bytes, and what it had to leave out."""
    for smaller, left_out in _ever_smaller(contents):
        if sum(map(len, smaller.art.values())) <= most and (data := file.write(smaller)) and len(data) <= most:
            return data, left_out
    raise Refusal("limit", f"Even with no art and no log, the battle is over the {most:,} bytes I may attach here.")


def _ever_smaller(whole: Contents) -> Iterator[tuple[Contents, str]]:
    """Art goes before the log does, because its owner can upload it again."""
    in_use = art_in([BATTLE.write(whole.battle)])
    art = {id: data for id, data in whole.art.items() if id in in_use}
    tokens = {
        id: data for id, data in art.items() if not whole.battle.background or id != whole.battle.background.image
    }
    choices = [
        (whole.art, ""),
        (art, "art that is no longer in use"),
        (tokens, "the background"),
        ({}, "the token art"),
    ]
    for log in whole.log, PackedLog[Entry]():
        gone = [] if log is whole.log else ["the log"]
        before = None
        for kept, name in choices:
            if kept != before:
                gone += [name] * bool(name)
                yield replace(whole, log=log, art=kept), ", ".join(gone)
            before = kept


def unpack(data: bytes) -> Unpacked:
    reader, inspector, log = file.ExportReader(data), Inspector(), PackedLog[NewEntry]()
    for logged in reader.log():
        inspector.entry(logged)
        log.extend([logged.entry()])
    inspector.battle(reader.battle)
    return Unpacked(reader.battle, log, Spool(reader.art()), inspector.people)
