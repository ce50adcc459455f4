"""What the channel sees of a sitting: one message with the story, the map, the buttons and the pings."""

import base64
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import TypeVar

from bot.files import File
from bot.referee import chapters, replays
from bot.referee.chapters import Chapter
from bot.referee.documents import BATTLE, LETTER, RECORD, Letter
from bot.referee.messages import MOST_ROWS, Post, in_rows
from bot.referee.sitting import Services, Sitting
from bot.referee.turns.buttons import turn_buttons
from bot.referee.words import errors, goals, wording
from bot.referee.words.text import MESSAGE_LENGTH, bold, mention, pages, with_names
from bot.scenes.pictures import likeness, picture
from bot.scenes.shot import Shot
from rules.battle import clocks
from rules.battle.log import Line, Record
from rules.battle.state import Status
from rules.battle.units import Person
from rules.battle.view import View
from storage.errors import Conflict
from storage.records import Change, NewEntry, OpenPost, Outgoing

T = TypeVar("T")

_LATE = timedelta(minutes=5)
_PAGE = MESSAGE_LENGTH - 10


async def letters(sitting: Sitting, by: Person | None = None) -> list[tuple[int | None, Letter]]:
    """The channel's post, in parts only if it must be, and a DM for each pinged player who asked for them."""
    lines = [line for line in sitting.post.story if line.secret is None]
    if not (lines or sitting.post.pings) or (sitting.battle.status == "setup" and not sitting.post.aloud):
        return []
    story = _by_round(lines, sitting.battle.status)
    view = sitting.public_view
    full = sitting.post.with_map or bool(sitting.post.pings)
    footer = wording.whose_turn(view, sitting.post.announced) if full or sitting.events else ""
    if full and view.status == "running" and not (view.victory and sitting.at_start and not sitting.at_start.victory):
        footer = f"{goals.progress(view)}\n{footer}".strip()
    posts = [Letter(page) for page in _pages(with_names("\n".join(story)), with_names(footer))]
    posts = [replace(post, pings=tuple(p for p in sitting.post.pings if mention(p) in post.text)) for post in posts]
    if full:
        groups = [button for button, _ in sitting.post.choices], turn_buttons(sitting), sitting.post.buttons
        posts[-1] = replace(
            posts[-1],
            buttons=tuple(row for group in groups for row in in_rows(group))[:MOST_ROWS],
            choices=tuple(course for _, course in sitting.post.choices),
            view=view,
            moved=tuple(id for id in dict.fromkeys(sitting.post.moved) if view.knows(id)),
        )
    if sitting.post.announced:
        deadline = next(filter(None, (view.deadlines.get(person.id) for person in sitting.post.announced)), None)
        posts[-1] = replace(posts[-1], announces=view.moment, deadline=deadline)
    if len(posts) == 1:
        posts = [replace(posts[0], part=chapters.part_of(sitting, by, posts[0]))]
    wishes = await sitting.preferences(person.id for person in sitting.post.pings)
    dm = Letter(f"{bold(view.name)} needs you in <#{sitting.channel}>.")
    return [*((None, post) for post in posts), *((id, dm) for id, wish in wishes.items() if wish.dms)]


def _by_round(lines: Sequence[Line], status: Status) -> list[str]:
    """Where whole rounds have gone by with no post, each has a heading."""
    rounds = {line.round for line in lines if line.round}
    unheaded = set(sorted(rounds)[1:]) if len(rounds) > 2 or status != "running" else set()
    story = []
    for line in lines:
        if line.round in unheaded and line.followed:
            unheaded.remove(line.round)
            heading = f"**Round {line.round}"
            story += [] if line.text.startswith(heading) else [f"{heading}**"]
        story.append(line.text)
    return story


def _pages(story: str, footer: str) -> list[str]:
    """The footer stays whole where it can, so that its pings arrive with the map."""
    parts = [*pages(story, _PAGE), *pages(footer, _PAGE)]
    parts = list(filter(None, parts))
    if len(parts) > 1 and len(parts[-2]) + len(parts[-1]) < _PAGE:
        parts[-2:] = ["\n\n".join(parts[-2:])]
    return parts


async def compose(services: Services, row: Outgoing) -> Post:
    letter = LETTER.read(row.document)
    if letter.announces and services.clock() - row.at > _LATE:
        letter = await _start_clocks_now(services, row, letter)
    if letter.part is None:
        aside = letter.view is None  # such as a roll, which leaves the turn's message open
        drawn = await _picture(services, row, letter)
        return Post(letter.text, drawn, letter.buttons, letter.pings, open_post=row.open_post if aside else None)
    new = chapters.begun(row, letter, letter.part)
    if row.open_post and (whole := chapters.joined(row, new)):
        edit = await _with_map(services, row, letter, whole, row.open_post)
        # The map is just above, so the ping needs none of its own.
        ping = Post(new.footer, None, letter.buttons, letter.pings) if letter.part.ends == "turn" else None
        return replace(edit, replaces=row.open_post.message, then=ping if new.footer else None)
    post = await _with_map(services, row, letter, new, OpenPost("", row.at + chapters.OPEN_FOR))
    return replace(post, text=letter.text, buttons=letter.buttons, pings=letter.pings)


async def _with_map(services: Services, row: Outgoing, letter: Letter, chapter: Chapter, kept: OpenPost) -> Post:
    """The chapter's message. Its map is drawn unless it would look like the one that is there."""
    letter, looks = replace(letter, moved=chapter.moved), chapter.likeness
    if letter.view and services.pictures:
        looks = await _or_report(likeness(letter.view, Shot(moved=letter.moved))) or ""
    same = looks == chapter.likeness
    drawn = None if same else await _picture(services, row, letter)
    document = chapters.CHAPTER.write(replace(chapter, likeness=looks if same or drawn else ""))
    open_post = None if chapter.part.ends else replace(kept, document=document)
    return Post(chapter.text, drawn, chapter.buttons, same_picture=same, open_post=open_post)


async def _picture(services: Services, row: Outgoing, letter: Letter) -> File | None:
    if letter.picture:
        name, data, alt = letter.picture
        return File(name, base64.b64decode(data), alt)
    if row.battle is None or not services.pictures:
        return None
    if letter.replay_to:
        in_worker = partial(Sitting(services, row.channel, row.server, None).search, "slow")
        return await _or_report(replays.for_the_channel(services.store, row.battle, *letter.replay_to, in_worker))
    if letter.view is None:
        return None
    images = partial(services.store.battles.image, row.battle)
    return await _or_report(picture(letter.view, _shot(letter, letter.view), images, services.painter))


def _shot(letter: Letter, view: View) -> Shot:
    """Choices are shown with no trail of their side's own to tangle with them."""
    if not letter.choices:
        return Shot(moved=letter.moved)
    moved = tuple(id for id in letter.moved if view.unit(id).side != letter.choices[0].piece.side)
    return Shot(moved=moved, choices=letter.choices)


async def _or_report(drawing: Awaitable[T]) -> T | None:
    try:
        return await drawing
    except Exception as error:  # the words and the ping matter more than the map
        errors.report(error)
        return None


async def _start_clocks_now(services: Services, row: Outgoing, letter: Letter) -> Letter:
    """A turn's clock starts when it is announced, so time that its post spent waiting is given back."""
    stored = await services.store.battles.get(row.battle) if row.battle else None
    if stored is None or BATTLE.read(stored.state).turns.moment != letter.announces:
        return letter
    sitting = Sitting(services, stored.channel, stored.server, stored)
    now, pinged = sitting.battle.paused_at or sitting.now, {person.id for person in letter.pings}
    sitting.change_turns(
        clocks=tuple(
            clocks.delayed(clock, now - clock.since) if clock.person in pinged and now - clock.since > _LATE else clock
            for clock in sitting.battle.turns.clocks
        )
    )
    battle = sitting.battle
    if sitting.events:
        entry = NewEntry(battle.turns.round, RECORD.write(Record(None, "announce", tuple(sitting.events), ())))
        change = Change(stored.channel, stored.server, sitting.now, stored, BATTLE.write(battle), stored.open, [entry])
        try:
            await services.store.commit(replace(change, wake=clocks.next_wake(battle)))
        except Conflict:
            return await _start_clocks_now(services, row, letter)
    deadline = next((at for person, at in clocks.deadlines(battle).items() if person in pinged), None)
    if letter.deadline is None or deadline is None:
        return letter
    return replace(letter, text=letter.text.replace(wording.by(letter.deadline), wording.by(deadline)))
