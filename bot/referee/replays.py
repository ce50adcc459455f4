"""States of a battle's past, from its log, and which of them a replay shows."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING

from bot.files import File
from bot.referee.documents import RECORD
from bot.scenes.replay import MOST_BEATS, evenly, replay
from bot.workers import InWorker
from rules import limits
from rules.battle import log
from rules.battle.knowledge import SPECTATOR, Knowledge, Viewer
from rules.battle.state import Battle
from rules.battle.view import View, view_of
from storage.records import Entry

if TYPE_CHECKING:  # the workers read logs, and would pay for SQLAlchemy in memory
    from storage.store import Store

LARGEST = 4 * 1024 * 1024  # well under Discord's limit, since phones load it on mobile data


async def for_the_channel(store: "Store", battle: int, last: int, round: int, in_worker: InWorker) -> File | None:
    """As many rounds as a replay may have, up to that entry and round. None if nothing moved in them."""
    entries = await store.battles.log(battle, last)
    views = await in_worker(views_of, entries, SPECTATOR, round, limits.REPLAY_ROUNDS, MOST_BEATS)
    return await replay(views, partial(store.battles.image, battle), LARGEST, in_worker) if views[1:] else None


def views_of(entries: Iterable[Entry], viewer: Viewer, now: int, rounds: int, most: int) -> list[View]:
    """The last rounds with a move in them up to round `now`, as the viewer saw them. Empty if nothing has moved.

    The start, then a view for each change of position, or for `most` of them, evenly spread.
    """
    battles = (battle for _, battle in _states(entries))
    states = _changes(battles, viewer, now - rounds)  # this round may have no move yet
    if len(states) < 2:
        return []
    last = states[-2].turns.round  # a move belongs to the round of the state before it
    states = [each for each in states if each.turns.round > last - rounds]
    if len(states) > most + 1:  # the last move is kept apart, since it says which round the replay ends with
        states = [*evenly(states[:-1], most - 1), states[-1]]
    return [view_of(each, viewer) for each in states]


def _states(entries: Iterable[Entry]) -> Iterator[tuple[int, Battle]]:
    return log.replay(RECORD.read(entry.document) for entry in entries)


def last_two(entries: Iterable[Entry]) -> list[Battle]:
    """The battle after each of the last two entries that changed it."""
    after_each = (deque(states, 1)[0][1] for _, states in groupby(_states(entries), itemgetter(0)))
    return list(deque(after_each, 2))


def last_in_round(entries: Iterable[Entry], round: int) -> Battle | None:
    last = deque((battle for _, battle in _states(entries) if round_of(battle) == round), 1)
    return last[0] if last else None


def round_of(battle: Battle) -> int:
    """0 is the set-up."""
    return 0 if battle.status == "setup" else battle.turns.round


def _changes(states: Iterable[Battle], viewer: Viewer, first: int) -> list[Battle]:
    """From round `first`, the last state in which the viewer saw each position. Moves taken back are left out."""
    kept: list[Battle] = []
    seen: list[object] = []
    for battle in states:
        if round_of(battle) < max(first, 1):
            kept, seen = [], []
        if kept and replace(kept[-1], turns=battle.turns) == battle:  # only the turn has passed
            kept[-1] = battle
        elif round_of(battle) >= first - 1:
            positions = Knowledge(battle, viewer).positions
            again = seen.index(positions) if positions in seen else len(seen)
            kept[again:], seen[again:] = [battle], [positions]
    return kept
