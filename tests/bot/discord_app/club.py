"""The real bot in simcord, with a clock that the test moves and the guards on every exchange."""

import asyncio
import io
import re
from datetime import UTC, datetime, timedelta

import discord
from PIL import Image

from bot.discord_app.client import Wingover
from bot.referee.referee import Referee
from bot.settings import Settings
from tests.bot.discord_app import guards

START = datetime(2025, 1, 6, 12, tzinfo=UTC)  # not ahead of the times in simcord's message ids

_MESSAGE = re.compile(r"/channels/(\d+)/messages|/webhooks/.+")


async def _here(function, *arguments):
    return function(*arguments)


class Host:
    """What outlives a restart."""

    def __init__(self, store, folder):
        self.store, self.now, self.workers, self.pictures = store, START, _here, True
        self.settings = Settings(_env_file=None, wingover_data=folder, shard_count=1, shard_ids=None)

    def bot(self):
        self.referee = Referee(
            self.store, clock=lambda: self.now, workers=lambda *call: self.workers(*call), pictures=self.pictures
        )
        return Wingover(self.settings, self.store, self.referee, lambda: self.now, sleep=self._sleep)

    async def _sleep(self, seconds):
        """The bot's routines rest until simcord's time moves."""
        await self.env.external_wait(asyncio.sleep(seconds), reason="a routine's rest")


class Club:
    """A server with a channel. `notices` holds (time, name, "ping" or "DM") for everyone Discord would notify."""

    def __init__(self, env, host):
        self.env, self.host = env, host
        self.server = env.create_guild()
        self.channel = self.server.create_text_channel("battle")
        self.notices = []
        self._people = {}
        self._checked = 0
        self._watch()

    def __getitem__(self, name):
        if name not in self._people:
            self.join(name)
        return self._people[name]

    def join(self, name, *roles):
        self._people[name] = self.server.add_member(self.env.create_user(name), roles=roles)

    async def slash(self, who, command, channel=None, /, **options):
        return self._answered(await self[who].slash(channel or self.channel, command, **options))

    async def press(self, who, message, label):
        result = await self[who].click(message, label=label)
        return result if result.modal else self._answered(result)

    async def pick(self, who, message, label):
        """Choose from a menu. The result may be a form, for `fill_in`."""
        ((menu, value),) = [
            (menu["custom_id"], entry["value"])
            for menu in _parts(message)
            for entry in menu.get("options", ())
            if entry["label"] == label
        ]
        result = await self[who].select(message, [value], custom_id=menu)
        return result if result.modal else self._answered(result)

    async def choose(self, who, message, person_or_role):
        (menu,) = [part["custom_id"] for part in _parts(message) if part["type"] in (guards.PEOPLE, guards.ROLES)]
        return self._answered(await self[who].select(message, [person_or_role], custom_id=menu))

    async def fill_in(self, who, form, answer=None, /, **blanks):
        return self._answered(await self[who].submit_modal(form, blanks if answer is None else {"answer": answer}))

    async def suggest(self, who, command, option, typed, **filled):
        choices = await self[who].autocomplete(self.channel, command, option, typed, **filled)
        self.check()
        return choices

    async def wait(self, **duration):
        """Move the clock of a bot that works all the while, and let its own loops come round once."""
        self.host.now += timedelta(**duration)
        if self.env.bot.uptime.worked:
            self.env.bot.uptime.worked += timedelta(**duration)
        await self.env.advance_time(2)
        self.check()

    async def restart(self, **downtime):
        await self.env.bot.finish()
        self.host.now += timedelta(**downtime)
        await self.env.restart_bot(self.host.bot())
        self._watch()
        await self.wait()  # it gives the downtime back
        await self.wait()

    async def stop_drawing(self):
        self.host.pictures = False
        await self.restart()

    def posts(self, channel=None):
        return [message for message in (channel or self.channel).history() if not message.flags.ephemeral]

    def pinged(self):
        """The names notified since this was last asked."""
        names, self.notices = sorted(name for _, name, _ in self.notices), []
        return names

    def download(self, message, number=0):
        return self.env.backend.cdn.get(message.attachments[number].url)

    def picture(self, message):
        image = Image.open(io.BytesIO(self.download(message)))
        image.load()
        return image

    def check(self):
        fresh, self._checked = self.env.http_requests[self._checked :], len(self.env.http_requests)
        for request in fresh:
            if request.method == "PUT":
                guards.check_commands(request.json)
            elif request.path.endswith("/callback"):
                guards.check_suggestions(request.json.get("data", {}).get("choices", []))
                if request.json["type"] == discord.InteractionResponseType.modal.value:
                    guards.check_form(request.json["data"])
            elif request.method != "GET" and (message := _MESSAGE.fullmatch(request.path)):
                guards.check_message(request.json)
                if message[1]:
                    self._notice(int(message[1]), request.json)

    def _notice(self, channel, body):
        assert body["enforce_nonce"]
        names = {member.id: name for name, member in self._people.items()}
        place = self.env.backend.get_channel(channel)
        assert all(
            each["size"] <= 10 * 2**20 for m in self.env.backend.messages[channel].values() for each in m.attachments
        )
        if place.guild_id:
            assert guards.notified(body) == {int(each) for each in body["allowed_mentions"].get("users", [])}
            self.notices += [(self.host.now, names[each], "ping") for each in guards.notified(body)]
        else:
            self.notices += [(self.host.now, names[each], "DM") for each in place.recipient_ids if each in names]

    def _answered(self, result):
        assert result.acknowledged
        answers = [result.response, *result.followups]
        assert not any(answer.flags.loading for answer in answers), "left thinking"
        assert all(answer.ephemeral for answer in answers)
        self.check()
        return result

    def _watch(self):
        """The referee, which may be slow, is never asked before Discord has its acknowledgement."""
        for name in "run", "press":
            setattr(self.host.referee, name, self._after_acknowledgement(getattr(self.host.referee, name)))

    def _after_acknowledgement(self, ask):
        async def checked(caller, *arguments):
            assert self.env.backend.interactions[caller.interaction].responded
            return await ask(caller, *arguments)

        return checked


def said(result):
    return "\n".join(answer.content for answer in [result.response, *result.followups])


def labels(message):
    """Of its buttons, and of its menus' entries."""
    return [
        each.get("label") or each["placeholder"] for part in _parts(message) for each in part.get("options", [part])
    ]


def _parts(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [part for row in rows for part in row["components"]]


HOVER = "speed=4 maneuver=hover"
IN_A_CIRCLE = "e 1 w 1"  # legal for ever, for a unit that hovers


async def duel(club, channel=None, begin=True, **options):
    """Ann's Owl at B10 is to move, then Bob's Imp at P10."""
    await club.slash("gm", "battle new", channel, system="cubes", size="20x20", **options)
    await club.slash("gm", "unit add", channel, name="Owl", at="B10", owner=club["ann"], stats=HOVER)
    await club.slash("gm", "unit add", channel, name="Imp", at="P10", owner=club["bob"], side="red", stats=HOVER)
    if begin:
        await club.slash("gm", "battle begin", channel)
