"""One post a turn: what a player does in a turn that ends by hand is added to one message.

A letter tells only what is new, and is joined to the channel's open post as it is sent. So a second try makes the
same edit, and a letter whose edit is refused can go as it is.
"""

from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile

from bot.referee.declaring.declare import read_button
from bot.referee.declaring.forms import told_apart
from bot.referee.documents import Document, Letter, Part
from bot.referee.messages import MOST_ROWS, Buttons, in_rows
from bot.referee.sitting import Sitting
from bot.referee.words.text import MESSAGE_LENGTH, mention, with_names
from rules.battle.units import Person
from storage.records import Outgoing

OPEN_FOR = timedelta(minutes=30)


@dataclass(frozen=True)
class Chapter:
    """A message as it stands. `likeness` tells its map from any that looks different."""

    battle: int | None
    part: Part
    story: str
    footer: str
    turn_buttons: Buttons
    moved: tuple[str, ...]
    likeness: str = ""

    @property
    def text(self) -> str:
        return f"{self.story}\n\n{self.footer}".strip()

    @property
    def buttons(self) -> Buttons:
        return (*self.turn_buttons, *in_rows(told_apart(self.part.kept)))


CHAPTER: Document[Chapter] = Document(Chapter)


def part_of(sitting: Sitting, by: Person | None, letter: Letter) -> Part | None:
    """None for a letter that stands alone. It rests on public facts, so that an edit gives no secret away."""
    was, now, view = sitting.at_start, sitting.battle, sitting.public_view
    if not (by and was and view.ends_by_hand and was.status == now.status == "running" and was.rewinds == now.rewinds):
        return None
    moment = now.turns.moment if now.turn_mode == "free" else was.turns.moment
    passes = moment != now.turns.moment
    told = [line for line in sitting.post.story if line.secret is None]
    own = takewhile(lambda line: not (line.followed and passes), told)
    story = with_names("\n".join(line.text for line in own))
    actors = tuple(filter(view.knows, sitting.post.actors))
    calls_out = any(mention(person) in story for person in letter.pings) if passes else letter.pings
    if calls_out or not story or (passes and not {*letter.moved} <= {*actors}):
        return None
    ended = any(id in was.turns.due and id not in view.due for id in actors)
    kept = tuple(button for button in sitting.post.buttons if read_button(button.id)[0] != "claim")
    tail = letter.text.count("\n") - story.count("\n")
    return Part(by.id, (now.rewinds, *moment), actors, tail, kept, "turn" if passes else "unit" if ended else None)


def begun(row: Outgoing, letter: Letter, part: Part) -> Chapter:
    """The letter as a message of its own."""
    lines = letter.text.split("\n")
    story, footer = lines[: len(lines) - part.tail], lines[len(lines) - part.tail :]
    others = (tuple(button for button in each if button not in part.kept) for each in letter.buttons)
    buttons = tuple(filter(None, others))
    return Chapter(row.battle, part, "\n".join(story), "\n".join(footer).strip(), buttons, letter.moved)


def joined(row: Outgoing, new: Chapter) -> Chapter | None:
    """The open post with this added, if it belongs there and fits. Its `likeness` is still that of the old map."""
    if row.open_post is None or row.at >= row.open_post.until:
        return None
    old = CHAPTER.read(row.open_post.document)
    if not _belongs(new, old):
        return None
    passes = new.part.ends == "turn"  # what comes next is told in a new message, with the new buttons
    own = (button for button in new.part.kept if not passes or read_button(button.id)[0] == "unhit")
    actors, kept = (*old.part.actors, *new.part.actors), (*old.part.kept, *own)
    whole = replace(
        old,
        part=replace(new.part, actors=(*dict.fromkeys(actors),), kept=(*{each.id: each for each in kept}.values(),)),
        story=f"{old.story}\n{new.story}",
        footer="" if passes else new.footer or old.footer,
        turn_buttons=() if passes else new.turn_buttons or old.turn_buttons,
        moved=(*dict.fromkeys((*old.moved, *new.moved)),),
    )
    return whole if len(whole.text) <= MESSAGE_LENGTH and len(whole.buttons) <= MOST_ROWS else None


def _belongs(new: Chapter, old: Chapter) -> bool:
    """A hit or an edit has no actors, and goes with whichever unit its player is moving."""
    others = old.part.actors and new.part.actors and {*old.part.actors}.isdisjoint(new.part.actors)
    return (new.battle, new.part.by, new.part.turn) == (old.battle, old.part.by, old.part.turn) and not others
