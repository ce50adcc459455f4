"""One piece of refereeing: the events decided and the lines told, to be saved together or not at all."""

import asyncio
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from time import monotonic
from typing import Any, ParamSpec, TypeVar

from greenback import await_, has_portal

from bot.files import Upload
from bot.memory import give_back
from bot.referee.documents import BATTLE, PREFERENCES, Letter, Preferences
from bot.referee.messages import Button
from bot.scenes.pictures import Painter
from bot.workers import InWorker, Rota, Workers
from renders.files.art import needs_room
from rules.answers import Course
from rules.battle.events import Event, Restored, TurnsSet, UnitsSet, fold
from rules.battle.knowledge import Secret, Viewer, is_public, secret_of
from rules.battle.log import Line
from rules.battle.parts.fog import Fog
from rules.battle.sight.scouting import Journey, Witnesses, effort_to_look, is_unchanged, look
from rules.battle.state import Battle, Turns
from rules.battle.units import Person, Unit
from rules.battle.view import View, view_of
from rules.board.copies import altered
from rules.dice.pools import Dice
from rules.refusal import Refusal
from rules.system import Effort, System
from rules.systems import SYSTEMS
from storage.records import StoredBattle
from storage.store import Store

P = ParamSpec("P")
T = TypeVar("T")

_BREATH = 0.002  # seconds


@dataclass(frozen=True)
class Services:
    """What the referee is handed. Without `workers`, heavy searches run in line."""

    store: Store
    dice: Dice
    clock: Callable[[], datetime]
    workers: InWorker | None = None
    pictures: bool = True
    painter: Painter = asyncio.to_thread
    rota: Rota = field(default_factory=lambda: Rota(1))
    pools: Sequence[Workers] = ()  # whose idle processes stop when a file needs their memory


def _by_unit(lines: Sequence[Line], places: Mapping[str, int], moved: Collection[str]) -> list[Line]:
    """A line goes with a unit that has `moved`, if it is about one. Lines about no unit come last."""

    def place(line: Line) -> int:
        ids = [id for id in line.units if id in moved] or line.units
        return min(
            (places[id] + len(places) * (id not in moved) for id in ids if id in places), default=2 * len(places)
        )

    return sorted(lines, key=place)


@dataclass
class PostDraft:
    """What a sitting has to tell the channel, so far."""

    story: list[Line] = field(default_factory=list)  # the reply is made from it too
    moved: list[str] = field(default_factory=list)
    actors: list[str] = field(default_factory=list)  # the units that the caller gave an order
    pings: list[Person] = field(default_factory=list)
    announced: list[Person] = field(default_factory=list)  # whose turn begins with it
    present: Person | None = None  # has brought their own turn back, and needs no ping
    buttons: list[Button] = field(default_factory=list)
    fog_told: Fog | None = None  # as it was when the story last said what has come into sight
    glimpsed: set[str] = field(default_factory=set)  # units whose moves were told only in part
    dropped: set[str] = field(default_factory=set)  # markers whose dropping has been told
    choices: list[tuple[Button, Course]] = field(default_factory=list)  # in a game: moves to tap, drawn on the map
    catch_rolled: bool = False
    notices: list[str] = field(default_factory=list)  # for a GM's reply: what the command did to the goals
    following: bool = False  # the command is done, and the referee is moving the turn on
    with_map: bool = True
    aloud: bool = False  # posted even during set-up
    letters: list[tuple[int | None, Letter]] = field(default_factory=list)  # others: for the channel, or a DM


class Sitting:
    """Nothing here is saved or sent until the referee commits it, so a refusal at any point changes nothing."""

    def __init__(self, services: Services, channel: int, server: int, stored: StoredBattle | None) -> None:
        self.services = services
        self.store = services.store
        self.dice = services.dice
        self.now = services.clock()
        self.channel, self.server = channel, server
        self.stored = stored
        self._battle = self.at_start = BATTLE.read(stored.state) if stored else None
        self.people_saved = self._battle.people() if self._battle else set()
        self._views: dict[Viewer, View] = {}
        self.events: list[Event] = []
        self.lines: list[Line] = []  # for the log
        self.post = PostDraft()
        self._next_breath = 0.0

    @property
    def has_battle(self) -> bool:
        return self._battle is not None

    @property
    def battle(self) -> Battle:
        """The whole truth, for deciding. Nothing shown may come from it: use a view."""
        if self._battle is None:
            raise Refusal("not_found", "There is no battle in this channel. Try /play, or /battle new.")
        return self._battle

    @property
    def turns_at_start(self) -> Turns:
        return self.at_start.turns if self.at_start else Turns()

    @property
    def system(self) -> System:
        return SYSTEMS[self.battle.system].under(self.battle.house)

    @property
    def public_view(self) -> View:
        return self.view_for(Viewer())

    def view_for(self, viewer: Viewer) -> View:
        if viewer not in self._views:
            self._views[viewer] = view_of(self.battle, viewer)
        return self._views[viewer]

    def view_of_player(self, person: Person) -> View:
        return self.view_for(Viewer(person.id, self.battle.is_gm(person.id)))

    def is_public(self, unit: Unit) -> bool:
        """Whether the channel knows of it."""
        return is_public(self.battle, unit)

    def secret_of(self, units: Collection[Unit]) -> Secret | None:
        """One that has just been removed is known to those who knew of it."""
        battle = self.battle
        if self.at_start and battle.options.fog != "off":
            gone = {unit.id for unit in units} - {unit.id for unit in battle.units}
            battle = self.at_start if gone else battle
        return secret_of(battle, units)

    def alike(self, units: Iterable[Unit]) -> list[list[Unit]]:
        """The units in groups that can each be told of in one line: the public ones, and each side's others."""
        groups: dict[Secret | None, list[Unit]] = {}
        for unit in units:
            secret = self.secret_of([unit])
            groups.setdefault(secret and replace(secret, people=()), []).append(unit)
        return list(groups.values())

    def emit(self, *events: Event, journeys: Sequence[Journey] = ()) -> Mapping[str, Witnesses]:
        """Under fog, every side then looks about. Returns who saw each of the `journeys` that the events record."""
        before = self._battle
        self._apply(events)
        if before is None or before.options.fog == self.battle.options.fog == "off":
            return {}
        if any(isinstance(event, Restored) for event in events):  # its fog is not coming down: it was there already
            before = replace(before, options=self.battle.options)
        if self.battle.options.fog != "off" and not journeys and is_unchanged(before, self.battle):
            return {}
        looked, witnesses = self.look_out(partial(look, before, self.battle, journeys))
        self._apply(looked)
        return witnesses

    def look_out(self, question: Callable[[], T]) -> T:
        """Answer a question of sight under fog: in a worker if it is heavy, while other tables play on.

        Any change may raise one, so it is awaited from plain functions, through a portal that the referee opens.
        """
        if self.services.workers is None or not has_portal() or effort_to_look(self.battle) == "light":
            return question()
        return await_(self.think(question))

    def _apply(self, events: Iterable[Event]) -> None:
        for event in events:
            self._battle = fold(self._battle, [event])
            self.events.append(event)
            self._views.clear()

    def change(self, unit: Unit, **changes: Any) -> Unit:
        """Change the real unit, whichever view `unit` came from."""
        self.emit(UnitsSet((altered(self.battle.unit(unit.id), **changes),)))
        return self.battle.unit(unit.id)

    def change_turns(self, **changes: Any) -> None:
        if (turns := altered(self.battle.turns, **changes)) != self.battle.turns:
            self.emit(TurnsSet(turns))

    def tell(self, text: str, *about: Unit, secret: Secret | None = None, speaker: Person | None = None) -> None:
        """Add a line of Markdown to the post and the log. It is kept to those who know of the units it is about."""
        self.post.story.append(self.note(text, *about, secret=secret, speaker=speaker))

    def note(self, text: str, *about: Unit, secret: Secret | None = None, speaker: Person | None = None) -> Line:
        """Add a line to the log alone."""
        ids = tuple(unit.id for unit in about)
        round = 0 if self.battle.status == "setup" else self.battle.turns.round
        line = Line(
            text,
            ids,
            secret or self.secret_of(about),
            speaker.id if speaker else None,
            self.post.following,
            round,
        )
        self.lines.append(line)
        return line

    @contextmanager
    def telling_in_order(self, units: Sequence[Unit]) -> Iterator[None]:
        """Tell of a group in its own order. The order that it moves in may be down to a hidden member."""
        places = {unit.id: place for place, unit in enumerate(units)}
        starts = len(self.lines), len(self.post.story), len(self.post.moved)
        yield
        for lines, start in zip((self.lines, self.post.story), starts, strict=False):
            lines[start:] = _by_unit(lines[start:], places, set(self.post.moved[starts[2] :]))
        self.post.moved[starts[2] :] = sorted(self.post.moved[starts[2] :], key=lambda id: places.get(id, 0))

    def call_out(self, text: str, people: Iterable[Person]) -> None:
        """Add a line that mentions people to the post alone, and notify them."""
        self.post.story.append(Line(text))
        self.ping(people)

    def ping(self, people: Iterable[Person]) -> None:
        self.post.pings = list({person.id: person for person in (*self.post.pings, *people)}.values())

    @property
    def asker(self) -> Person | None:
        """Whose share of the workers its searches take. What the clock sets off is the first GM's, or the host's."""
        if not self.has_battle:
            return None
        return self.battle.game.host if self.battle.game else next(iter(self.battle.gms), None)

    async def think(self, function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        """Run a heavy function of the rules in a worker process."""
        return await self.search("heavy", function, *arguments, **options)

    async def search(self, effort: Effort, function: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        """Run a function of the rules in a worker, when its turn comes.

        One that is light waits for no worker, and nor does one that is too big, since it will only refuse.
        """
        if self.services.workers is None or effort in ("light", "too big"):
            await self.breathe()
            return function(*arguments, **options)
        async with self._turn(slow=effort == "slow"):
            result: T = await self.services.workers(partial(function, *arguments, **options))
        return result

    async def labour(self, work: Callable[[], T], *, large: bool = False) -> T:
        """Work on a whole file, in a thread. It may take as much memory as a slow search, so it waits as one does."""
        async with self._turn(slow=True):
            return await self._in_thread(work, large=large)

    async def read_file(self, upload: Upload, read: Callable[[bytes], T]) -> T:
        """As `labour`. It is fetched only when its turn has come, so files that wait take no memory."""
        async with self._turn(slow=True):
            data = await upload.read()
            return await self._in_thread(partial(read, data), large=await asyncio.to_thread(needs_room, data))

    async def _in_thread(self, work: Callable[[], T], *, large: bool) -> T:
        """What is `large` has the other processes' memory as well."""
        if large:
            await self.services.rota.clear_for(self.channel)
            for pool in self.services.pools:
                pool.make_room()
        try:
            return await asyncio.to_thread(work)
        finally:
            give_back()

    def _turn(self, *, slow: bool) -> AbstractAsyncContextManager[None]:
        return self.services.rota.turn(self.channel, self.asker.id if self.asker else None, slow=slow)

    async def breathe(self) -> None:
        """Let other tables in. An order to 200 units would otherwise hold the event loop for seconds."""
        if monotonic() >= self._next_breath:
            await asyncio.sleep(0)
            self._next_breath = monotonic() + _BREATH

    async def preferences(self, people: Iterable[int]) -> dict[int, Preferences]:
        ids = list(people)
        saved = await self.store.settings.many(ids) if ids else {}
        return {id: PREFERENCES.read(saved[id]) if id in saved else Preferences() for id in ids}
