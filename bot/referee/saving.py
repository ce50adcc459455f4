"""The end of a sitting: move the turn on, then save its events, timer and posts in one transaction."""

from dataclasses import replace

from bot.referee import posting
from bot.referee.documents import BATTLE, LETTER, RECORD
from bot.referee.sitting import Sitting
from bot.referee.table import Table
from bot.referee.turns import contact, flow, goals, popcorn, sightings
from bot.referee.words import speech, wording
from bot.referee.words.text import named
from rules.battle import clocks, rewording
from rules.battle.events import RulesSet, TakebackSet, UnitsSet
from rules.battle.knowledge import Secret
from rules.battle.log import Line, Record, condensed
from rules.battle.state import Takeback
from rules.battle.units import Person
from storage.records import Change, NewEntry, NewPost


async def conclude(table: Table, command: str) -> None:
    if table.events:
        _note_role(table)
        _adopt(table)
        if table.stored and (reworded := rewording.with_new_names(table.at_start or table.battle, table.battle)):
            table.emit(UnitsSet(tuple(reworded)))
        table.post.notices = goals.keep_up(table, table.viewer)
        if table.edited and table.is_gm and table.stored:
            takeback = Takeback(table.person.id, table.battle.moves, entry=table.stored.entries + 1)
            table.emit(TakebackSet(table.person.id, takeback))
        sightings.tell_if_the_map_changed(table)
        contact.tell_who_is_free(table)
        if any(line.secret is None for line in table.post.story):
            flow.human_acted(table)
        popcorn.close_pick(table)
        await flow.advance(table)
    if table.events or table.lines or table.post.letters:
        await save(table, command, table.person)


def _note_role(table: Table) -> None:
    """The clock cannot ask who holds the GM role, and a GM's units wait at a deadline."""
    battle, person = table.battle, table.person.id
    holders, holds = battle.options.role_holders, battle.options.gm_role in table.caller.held_roles
    if holds != (person in holders):
        options = replace(battle.options, role_holders=tuple(sorted({*holders} ^ {person})))
        table.emit(RulesSet(battle.name, options, battle.house, battle.sides))


def _adopt(table: Table) -> None:
    """The units of someone who has left for good wait for a GM."""
    battle = table.battle
    heir = battle.gms[0] if battle.gms else table.person if table.is_gm else None
    orphans = [unit for unit in battle.units if battle.has_left(unit.owner.id)] if battle.absences else []
    if heir and orphans:
        table.emit(UnitsSet(tuple(replace(unit, owner=heir) for unit in orphans)))
        table.announce_each(orphans, lambda group: f"{named(heir)} now plays {wording.names(group)}.")


def _logged(sitting: Sitting, by: Person | None) -> tuple[Line, ...]:
    """Set-up is private in the log too, which would otherwise tell of a unit that was hidden after it was added."""
    told = sitting.post.letters and not (isinstance(sitting, Table) and sitting.to_thread)
    if sitting.battle.status != "setup" or sitting.post.aloud or told or by is None:
        return tuple(sitting.lines)
    return tuple(replace(line, secret=line.secret or Secret(people=(by.id,))) for line in sitting.lines)


def _spoken_of(sitting: Sitting) -> set[int]:
    """Someone who is only named in a speech can ask to be forgotten too."""
    said = [line.text for line in sitting.lines if line.speaker]
    sealed = [unit.sealed.say for unit in sitting.battle.units if unit.sealed]
    return speech.people_in(" ".join([*said, *sealed]))


async def save(sitting: Sitting, command: str, by: Person | None = None) -> None:
    """Raises Conflict if the battle has changed since the sitting read it."""
    letters = [*await posting.letters(sitting, by), *sitting.post.letters]
    change = Change(
        sitting.channel,
        sitting.server,
        sitting.now,
        sitting.stored,
        posts=[NewPost(LETTER.write(letter), person) for person, letter in letters],
    )
    if sitting.events or sitting.lines:
        battle = sitting.battle
        people = battle.people() | ({by.id} if by else set()) | _spoken_of(sitting)
        record = Record(by, command, condensed(sitting.events), _logged(sitting, by))
        change = replace(
            change,
            state=BATTLE.write(battle),
            open=battle.status != "ended",
            entries=[NewEntry(sitting.turns_at_start.round, RECORD.write(record))],
            wake=clocks.next_wake(battle),
            people=None if people == sitting.people_saved else people,
        )
    if isinstance(sitting, Table):
        change = replace(
            change,
            past=sitting.enclosures.earlier_entries,
            people=change.people and {*change.people, *sitting.enclosures.earlier_people},
            images=sitting.enclosures.images,
            copy_images=sitting.enclosures.copy_images,
            interaction=sitting.caller.interaction,
        )
    sitting.stored = await sitting.store.commit(change) or sitting.stored
    sitting.people_saved = set(change.people or sitting.people_saved)
