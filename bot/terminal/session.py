"""One sitting at the terminal: each line goes to the referee, and what the channel would see comes back."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from pydantic import BaseModel

import bot.commands  # noqa: F401 - declares the commands
from bot.courier import Courier
from bot.referee.clock import outages
from bot.referee.declaring.forms import form_of
from bot.referee.messages import Caller, Form, Post, Reply
from bot.referee.referee import Referee
from bot.referee.words.text import code, plain, prose, when
from bot.terminal import ids
from bot.terminal.props import FixedDice, ScriptClock
from bot.terminal.screen import OpenForm, ScriptScreen
from bot.terminal.script import Action, FillIn, FixDice, GoTo, Press, Typed, Wait, read_form, read_line
from bot.terminal.threads import ScriptThreads
from rules.battle.units import Person
from rules.names import listed
from rules.refusal import Refusal
from storage.records import Outgoing
from storage.store import Store

FIRST_CHANNEL = "table"

_LINE_TAKES = timedelta(seconds=1)  # as it would a person, so that a long script is not refused for its speed
_NOTE = "terminal"


@dataclass(frozen=True)
class Response:
    """All that came of one line. Each DM is listed with its reader's id, and `names` has the people behind ids."""

    speaker: Person
    reply: Reply
    posts: list[Post]
    dms: list[tuple[int, Post]]
    names: dict[int, str]
    ms: float


class _Saved(BaseModel):
    """What the next sitting on this database takes up."""

    now: datetime
    screen: ScriptScreen


@dataclass
class _Inbox:
    """Stands where Discord would, at the courier's far end."""

    arrived: list[tuple[Outgoing, Post]] = field(default_factory=list)

    async def send(self, row: Outgoing, post: Post) -> int:
        self.arrived.append((row, post))
        return row.id

    async def edit(self, row: Outgoing, message: int, post: Post) -> None:
        self.arrived.append((row, post))

    async def find(self, row: Outgoing, texts: list[str]) -> None:
        return None


class Session:
    """`options` go to the referee."""

    def __init__(self, store: Store, clock: ScriptClock, dice: FixedDice, **options: Any) -> None:
        self.store, self.clock, self.dice = store, clock, dice
        self.referee = Referee(store, dice=dice, clock=clock, shards=ids.SHARDS, **options)
        self.channel = ids.channel(FIRST_CHANNEL)
        self.screen = ScriptScreen()
        self._names: dict[int, str] = {}
        self._inbox = _Inbox()
        self._courier = Courier(store, self.referee.compose, self._inbox, clock, ids.SHARDS)

    def caller(self, person: Person, **more: Any) -> Caller:
        return Caller(person, self.channel, ids.SERVER, **more)

    async def play(self, line: str, folder: Path, **caller: Any) -> Response:
        """Do what the line says, and whatever is due by then. `caller` sets more of the Caller's fields."""
        started = time.perf_counter()
        self.clock.move_to(self.clock() + _LINE_TAKES)
        await self._do_what_is_due()
        speaker = ids.person("gm")
        threads = ScriptThreads(self.store, self.channel)
        try:
            speaker, action = read_line(line, folder)
            reply = await self._act(self.caller(speaker, **{"threads": threads, **caller}), action, folder)
        except Refusal as refusal:
            reply = Reply(prose(refusal.message), refusal=refusal)
        if threads.name:
            reply = replace(reply, text=f"{reply.text}\nTo go there: {code(f'!channel {threads.name}')}")
        self.screen.show(self.channel, speaker.id, reply.buttons)
        await self._deliver()
        ms = 1000 * (time.perf_counter() - started)
        arrived, self._inbox.arrived = self._inbox.arrived, []
        await self._learn_names(speaker, arrived)
        posts = [post for row, post in arrived if row.person is None]
        dms = [(row.person, post) for row, post in arrived if row.person]
        return Response(speaker, reply, posts, dms, self._names, ms)

    async def _act(self, caller: Caller, action: Action, folder: Path) -> Reply:
        match action:
            case Typed(name, values):
                return await self.referee.run(caller, name, values)
            case Press(label):
                return await self._press(caller, label)
            case FillIn(answer):
                return await self._fill_in(caller, answer, folder)
            case FixDice(faces):
                self.dice.fix(faces)
                return Reply(f"The dice will show {listed(map(str, faces))}.")
            case Wait(length):
                await self._wait_until(self.clock() + length)
                return Reply(f"It is now {when(self.clock(), 'f')}.", facts=await self._turn(caller))
            case GoTo(name):
                self.channel = ids.channel(name)
                return Reply(f"Now in {plain('#' + name.removeprefix('#'))}, channel {self.channel}.")

    async def _press(self, caller: Caller, label: str) -> Reply:
        message, button = self.screen.find(self.channel, caller.person.id, label)
        self.screen.forms.pop(caller.person.id, None)
        if form := form_of(button):
            self.screen.forms[caller.person.id] = OpenForm(message=message, button=button)
            return Reply(plain(_questions(form)), facts={"form": form.title or form.blanks[0].question})
        reply = await self.referee.press(caller, button)
        if not reply.refusal:
            self.screen.answered(message, button)
        return reply

    async def _fill_in(self, caller: Caller, answer: str, folder: Path) -> Reply:
        """A form whose answer is refused stays open."""
        form = self.screen.open_form(self.channel, caller.person.id)
        asked = form_of(form.button)
        reply = await self.referee.press(caller, form.button, *(read_form(asked, answer, folder) if asked else ()))
        if not reply.refusal:
            self.screen.answered(form.message, form.button)
            del self.screen.forms[caller.person.id]
        return reply

    async def _turn(self, caller: Caller) -> dict[str, Any]:
        facts = (await self.referee.run(caller, "status", {})).facts
        return {key: facts[key] for key in ("round", "waiting") if key in facts}

    async def _wait_until(self, end: datetime) -> None:
        """The bot runs all the while, so each timer fires at its own time and may set the next."""
        while self.clock() < end:
            wake = await self.store.battles.next_wake(ids.SHARDS) or end
            self.clock.move_to(min(end, max(wake, self.clock() + _LINE_TAKES)))
            await self._do_what_is_due()

    async def _do_what_is_due(self) -> None:
        wake = await self.store.battles.next_wake(ids.SHARDS)
        if wake and wake <= self.clock():
            await self.referee.tick()
            await self._deliver()

    async def _deliver(self) -> None:
        seen = len(self._inbox.arrived)
        await self._courier.deliver()
        for row, post in self._inbox.arrived[seen:]:
            self.screen.show(row.channel, row.person, post.buttons, post.replaces or row.id)

    async def _learn_names(self, speaker: Person, arrived: list[tuple[Outgoing, Post]]) -> None:
        """A mention may be of someone from an earlier sitting, whose name only the battle knows."""

        def learn(found: dict[str, Any]) -> None:
            if found.keys() == {"id", "name"}:
                self._names[found["id"]] = found["name"]

        if battle := await self.store.battles.newest(self.channel):
            json.loads(battle.state, object_hook=learn)
        self._names |= {each.id: each.name for each in (speaker, *(one for _, post in arrived for one in post.pings))}


def _questions(form: Form) -> str:
    lines = []
    for blank in form.blanks:
        hint = listed(blank.choices, "or") or blank.example
        usual = f" [{blank.default or 'optional'}]" * (blank.default is not None)
        lines.append(f"{blank.question}{f' ({hint})' if hint else ''}{usual}")
    if not lines[1:]:
        return f"{lines[0]}: answer with !type."
    named = (f"{blank.name}: {line}" for blank, line in zip(form.blanks, lines, strict=True))
    return "\n".join([f"{form.title}. Answer with !type, as you would give options.", *named])


@asynccontextmanager
async def sitting(database: str | Path, clock: ScriptClock, dice: FixedDice, **options: Any) -> AsyncIterator[Session]:
    """A session that takes up the clock and the buttons where the last one on this database left them."""
    async with await Store.open(database) as store:
        session = Session(store, clock, dice, **options)
        if note := await store.notes.get(_NOTE):
            saved = _Saved.model_validate_json(note)
            session.screen = saved.screen
            clock.move_to(saved.now)
            await outages.give_back(session.referee.services, ids.SHARDS, saved.now)
        await store.outbox.release(clock(), ids.SHARDS)
        try:
            yield session
        finally:
            await store.notes.set(_NOTE, _Saved(now=clock(), screen=session.screen).model_dump_json())
