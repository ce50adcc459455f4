"""What a command's handler works with: a sitting, and the person who asked for it."""

import base64
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from bot.files import File, Upload
from bot.referee.documents import Letter
from bot.referee.messages import Buttons, Caller, Reply
from bot.referee.sitting import Services, Sitting
from bot.referee.words.text import named, pages, with_names
from bot.scenes import pictures
from bot.scenes.shot import Shot
from renders.files.art import check_upload_size, read_token
from rules.battle.events import Restored
from rules.battle.knowledge import Secret, Viewer, secret_of_change
from rules.battle.state import Battle
from rules.battle.units import Person, Unit
from rules.battle.view import View
from rules.refusal import Refusal
from storage.commit import image_id
from storage.packed import PackedLog
from storage.records import NewEntry, StoredBattle

SHUT_OUT = "I cannot post in this private thread until I am added. To add me, @mention me in a message here."


@dataclass
class Enclosures:
    """What is saved with a command, besides its events: new art, art from other battles, and an import's past."""

    images: Mapping[str, bytes] = field(default_factory=dict)
    copy_images: dict[int, Collection[str]] = field(default_factory=dict)
    earlier_entries: PackedLog[NewEntry] = field(default_factory=PackedLog)
    earlier_people: Collection[int] = ()


class Table(Sitting):
    def __init__(self, services: Services, caller: Caller, stored: StoredBattle | None) -> None:
        super().__init__(services, caller.channel, caller.server, stored)
        self.caller = caller
        self.person = caller.person
        self.shot: Shot | None = None  # drawn for the reply, once the change is saved
        self.edited = False
        self.command = ""  # the one that a button stood for
        self.pressed = ""  # the id of the button, if it was one
        self.enclosures = Enclosures()
        self.to_thread = False
        self.once_saved: Callable[[Reply], Reply] = lambda reply: reply  # only then has a new battle its id and thread

    @property
    def asker(self) -> Person:
        return self.person

    @property
    def is_gm(self) -> bool:
        return self.has_battle and runs(self.caller, self.battle)

    @property
    def viewer(self) -> Viewer:
        return Viewer(self.person.id, self.is_gm)

    @property
    def view(self) -> View:
        """The battle as the caller knows it, with every event so far."""
        return self.view_for(self.viewer)

    def start(
        self, battle: Battle, earlier_entries: PackedLog[NewEntry] | None = None, earlier_people: Collection[int] = ()
    ) -> None:
        """Make this the channel's battle. An import brings its earlier log, and the people named there."""
        self.require_free_channel()
        self.stored, self._battle, self.at_start, self.people_saved = None, None, battle, set()
        self.enclosures.earlier_entries, self.enclosures.earlier_people = earlier_entries or PackedLog(), earlier_people
        self.emit(Restored(battle))

    @property
    def is_taken(self) -> bool:
        return self.has_battle and self.battle.status != "ended"

    @property
    def has_threads(self) -> bool:
        return self.caller.threads is not None and self.caller.threads.has_room

    def head_for_thread(self) -> None:
        """Have the battle saved in a new thread, and not in the caller's channel."""
        if not (self.caller.threads and self.has_threads):
            raise Refusal("illegal", "A thread, forum post or voice chat has no threads of its own. Play here.")
        self.caller.threads.require_permission()
        self.to_thread = True

    def require_free_channel(self) -> None:
        if self.to_thread:
            return
        if self.is_taken:
            raise self.taken()
        self.require_posting("the map and the pings")

    def taken(self) -> Refusal:
        advice = "End it with /battle end, or use a new thread."
        return Refusal("illegal", f"This channel already has a battle, {self.view.name}. {advice}")

    def require_posting(self, what: str, *, picture: bool = True) -> None:
        """Refuse now what the channel would refuse later."""
        if self.caller.shut_out:
            raise Refusal("forbidden", f"{SHUT_OUT} Then send that again.")
        if lacking := [name for name in self.caller.missing_permissions if picture or name != "Attach Files"]:
            raise Refusal(
                "forbidden", f"I could not post {what} here. Give me these permissions first: {', '.join(lacking)}."
            )

    async def keep_token_art(self, upload: Upload) -> str:
        check_upload_size(upload.size)
        return self.keep_image((await self.read_file(upload, read_token)).data)

    def keep_image(self, data: bytes) -> str:
        """Save art with this change, and return its id."""
        self.enclosures.images = {**self.enclosures.images, image_id(data): data}
        return image_id(data)

    async def image(self, id: str) -> bytes | None:
        if id in self.enclosures.images or self.stored is None:
            return self.enclosures.images.get(id)
        return await self.store.battles.image(self.stored.id, id)

    async def picture(self, shot: Shot, view: View | None = None) -> File | None:
        """The painter draws every table's maps, so a heavy reach is staged by a search worker."""
        if not self.services.pictures:
            return None
        stager = None if shot.effort == "light" else partial(self.search, shot.effort)
        return await pictures.picture(view or self.view, shot, self.image, self.services.painter, stager)

    def announce(self, text: str, *about: Unit, secret: Secret | None = None) -> None:
        """Tell an edit, which a GM can then `/undo`. Once the battle has begun, it says who made it."""
        self.edited = True
        if not secret and self.at_start and (unseen := secret_of_change(self.at_start.board, self.battle, self.events)):
            secret = replace(unseen, people=(self.person.id,))
        if self.battle.status != "setup":
            text = f"{'⚖️ GM ' if self.is_gm else ''}{named(self.person)}: {text}"
        self.tell(text, *about, secret=secret)

    def announce_each(self, units: Sequence[Unit], text: Callable[[list[Unit]], str]) -> None:
        """Announce one edit to many units: a line for the public ones, and a secret one for each side's others."""
        for group in self.alike(units):
            self.announce(text(group), *group)

    def done(self, extra: str = "", buttons: Buttons = (), facts: Mapping[str, Any] | None = None) -> Reply:
        """The reply to a change: the lines told so far. Where no post will show the map, the reply does."""
        lines = [line for line in self.post.story if self.view.hears(line.secret)]
        told_of = [unit for unit in self.view.units if any(unit.id in line.units for line in lines)]
        if self.post.with_map and (self.battle.status == "setup" or self.secret_of(told_of)):
            self.shot = self.shot or Shot(moved=tuple(id for id in self.post.moved if self.view.knows(id)))
        text = "\n".join(filter(None, [*(line.text for line in lines), extra]))
        return Reply(text, buttons=buttons, facts=facts or {})

    def publish(self, text: str, picture: File | None = None) -> None:
        """Post something that is no part of the battle's story. Make it from `public_view`."""
        self.require_posting("that", picture=picture is not None)
        *first, last = pages(with_names(text))
        packed = (picture.name, base64.b64encode(picture.data).decode(), picture.alt) if picture else None
        self.post.letters += [*((None, Letter(page)) for page in first), (None, Letter(last, picture=packed))]


def runs(caller: Caller, battle: Battle) -> bool:
    """Whether the caller is one of the battle's GMs, by name or by role."""
    role = battle.options.gm_role
    return battle.is_gm(caller.person.id) or (role is not None and role in caller.held_roles)
