"""Taking a person out of everything that is stored, and leaving their battles playable."""

import asyncio
import json
import re
import secrets
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from bot.referee import saving
from bot.referee.referee import FairDice
from bot.referee.sitting import Services, Sitting
from bot.referee.turns import flow, games
from bot.referee.words import wording
from bot.referee.words.text import FORGOTTEN, MESSAGE_LENGTH, named, plain, with_capitals, with_names
from rules.battle.events import AttendanceSet, GmsSet, HitsAsked, RequestsSet, RulesSet
from rules.battle.state import Absence
from rules.battle.units import Person
from rules.names import clipped
from storage.errors import Conflict
from storage.records import StoredBattle
from storage.store import Store

_BATCH = 500


async def forget(services: Services, person: Person) -> int:
    """Returns how many battles they were in. Cut short at any point, it can simply be done again."""
    store = services.store
    battles = await store.erase.battles_of(person.id)
    for battle in battles:
        await _leave(services, battle, person)
    await store.erase.person(person.id)
    return len(battles)


async def forget_on_request(database: str, person: int) -> tuple[int, str]:
    """For the host, who knows only their id. Also returns the database's name. The bot sends any posts."""
    async with await Store.open(database) as store:
        services = Services(store, FairDice(), lambda: datetime.now(UTC))
        return await forget(services, Person(person, FORGOTTEN)), store.name


async def _leave(services: Services, battle: int, person: Person) -> None:
    while stored := await services.store.battles.get(battle):
        try:
            sitting = Sitting(services, stored.channel, stored.server, stored)
            if stored.open:
                await _hand_over(sitting, person)
            await _erase(services.store, sitting.stored or stored, person)
        except Conflict:
            continue
        break


async def _hand_over(sitting: Sitting, person: Person) -> None:
    """Their units go to a GM, or hold until there is one. A player's may be claimed meanwhile, and a GM's may not.

    A game has no GM: it ends without its host, and a friend's units go back to `auto`.
    """
    if sitting.battle.game:
        games.let_go(sitting, person, "A player has left")
    battle = sitting.battle
    gms = tuple(gm for gm in battle.gms if gm.id != person.id)
    theirs = [unit for unit in battle.units if unit.owner.id == person.id]
    # They stay absent for good, so that nobody waits for them after a rewind gives them a unit back.
    others = (away for away in battle.absences if away.person.id != person.id)
    absences = [
        replace(away, stand_in=None) if away.stand_in and away.stand_in.id == person.id else away for away in others
    ]
    sitting.emit(GmsSet(gms), AttendanceSet((*absences, Absence(person, for_good=True)), battle.misses))
    sitting.emit(RequestsSet(tuple(each for each in battle.requests if each.person.id != person.id)))
    sitting.emit(HitsAsked(tuple(each for each in battle.asked_hits if each.by.id != person.id)))
    if person.id in battle.options.role_holders:
        options = replace(
            battle.options, role_holders=tuple(id for id in battle.options.role_holders if id != person.id)
        )
        sitting.emit(RulesSet(battle.name, options, battle.house, battle.sides))
    if gms != battle.gms:
        hint = "" if gms else " A member with Manage Server can take over with /gm add."
        sitting.tell(f"A GM has left the table.{hint}")
    heir, was_gm = gms[0] if gms else person, battle.runs(person.id)
    for unit in theirs:
        offer = {} if was_gm else {"claimable": not unit.hidden, "vouched": False, "welcome": False}
        sitting.change(unit, owner=heir, queued=None, sealed=None, cancelled="", **offer)
    seen = [] if battle.game else [*filter(sitting.is_public, theirs)]
    if seen and was_gm:
        who = f"{named(heir)} now plays" if gms else "Until there is a GM, nobody plays"
        sitting.tell(f"{who} {wording.names(seen)}.", *seen)
    elif seen:
        meanwhile = "the GM plays them" if gms else "they hold"
        sitting.tell(f"A player has left {wording.names(seen)}. Until someone uses /unit claim, {meanwhile}.", *seen)
    await flow.advance(sitting)
    await saving.save(sitting, "my forget")


async def _erase(store: Store, battle: StoredBattle, person: Person) -> None:
    eraser = _Eraser(person)
    log: dict[int, str] = {}
    for first in range(1, battle.entries + 1, _BATCH):
        entries = await store.battles.entries(battle.id, first=first, limit=_BATCH)
        theirs = [entry for entry in entries if str(person.id) in entry.document]
        log |= await asyncio.to_thread(lambda some: {e.number: eraser.document(e.document) for e in some}, theirs)
    await store.erase.from_battle(person.id, battle, eraser.document(battle.state), log, eraser.post)


class _Eraser:
    """Works on the JSON, so that it finds their id in any field, including those that a later release adds."""

    def __init__(self, person: Person) -> None:
        self._id = person.id
        self._alias = 10**6 + secrets.randbelow(10**12)  # unlike in each battle, and too small to be Discord's
        self._token = re.compile(rf"<@{person.id}(?:\|[^>]*)?>")
        self._names = {person.name}
        self._said: set[str] = set()
        self._told: dict[str, str] = {}

    def document(self, text: str) -> str:
        return json.dumps(self._without(json.loads(text)), ensure_ascii=False, separators=(",", ":"))

    def post(self, text: str) -> str:
        """A waiting post has names in plain text, so its lines are found by the log's. Call this after the log's."""
        letter = json.loads(text)
        letter["pings"] = [each for each in letter["pings"] if each["id"] != self._id]
        lines = (self._told.get(line, line) for line in letter["text"].split("\n") if line not in self._said)
        words = "\n".join(lines) or "…"
        for name in self._names:  # the list of who is waited for is not in the log
            words = re.sub(rf"(?m)^▸ {re.escape(plain(name.replace('>', '›')))}:", f"▸ {FORGOTTEN}:", words)
        letter["text"] = clipped(with_capitals(self._token.sub(FORGOTTEN, words)), MESSAGE_LENGTH)
        return self.document(json.dumps(letter))

    def _without(self, value: Any) -> Any:
        if isinstance(value, str):
            erased = self._token.sub(FORGOTTEN, value)
            if erased != value:
                erased = with_capitals(erased)
                self._told[with_names(value)] = with_names(erased)
            return erased
        if isinstance(value, list):
            return [self._without(each) for each in value if not self._is_speech(each)]
        if isinstance(value, dict):
            return self._object(value)
        return self._alias if value == self._id else value

    def _object(self, value: dict[str, Any]) -> dict[str, Any]:
        if value.get("id") == self._id:
            self._names.add(value["name"])
            return {"id": self._alias, "name": FORGOTTEN}
        if "say" in value and (value.get("by") or {}).get("id") == self._id:  # a sealed order
            value = {**value, "say": ""}
        return {str(self._alias) if key == str(self._id) else key: self._without(each) for key, each in value.items()}

    def _is_speech(self, value: Any) -> bool:
        if theirs := isinstance(value, dict) and value.get("speaker") == self._id:
            self._said.add(with_names(value["text"]))
        return theirs
