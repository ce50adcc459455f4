"""The real process among faults. SOAK_KILLS, SOAK_RUNS and SOAK_SEED lengthen, repeat and vary the storms."""

import asyncio
import os
import random
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count, cycle

import psutil
import pytest

import bot.commands  # noqa: F401 (fills COMMANDS)
from bot.referee.documents import BATTLE
from bot.referee.messages import Caller
from bot.referee.referee import Referee
from rules.battle.units import Person
from storage.store import Store
from tests.bot.discord_app import guards
from tests.bot.discord_app.club import HOVER, IN_A_CIRCLE
from tests.bot.discord_app.process import answered, until
from tests.bot.discord_app.standin import TOKEN

KILLS, RUNS, SEED = (int(os.environ.get(*each)) for each in [("SOAK_KILLS", 3), ("SOAK_RUNS", 1), ("SOAK_SEED", 1)])
SEEDS = range(SEED, SEED + RUNS)
DONE, NOT_DONE = "That was done, but", "The battle is as it was"
GM, ANN, BOB = 11, 12, 13
TAG = re.compile(r"tag\d+x")


async def stage(url, channels, turns="sides", at=None, by_hand=()):
    """Begun battles, in which the first post has been seen: Ann's Owl is to move, then Bob's Imp.

    In the channels that are `by_hand`, a turn lasts until /done.
    """
    at = at or datetime.now(UTC)
    async with await Store.open(url) as store:
        referee = Referee(store, clock=lambda: at, pictures=False, commands_a_minute=None)
        for channel in channels:
            ann, bob = players(channel)
            for name, values in [
                ("battle new", {"system": "cubes", "size": "8x6", "turns": turns}),
                ("unit add", {"name": "Owl", "at": "B2", "owner": Person(ann, "ann"), "stats": HOVER}),
                ("unit add", {"name": "Imp", "at": "E5", "owner": Person(bob, "bob"), "side": "red", "stats": HOVER}),
                ("battle set", {"option": "end_turn", "value": "manual" if channel in by_hand else "move"}),
                ("battle begin", {}),
            ]:
                reply = await referee.run(Caller(Person(GM, "gm"), channel.id, channel.server), name, values)
                assert not reply.refusal, reply.text
        while rows := await store.outbox.claim(at):
            for row in rows:
                await store.outbox.done(row)


def players(channel):
    return channel.id + ANN, channel.id + BOB


def move(standin, channel, player, tag):
    return standin.slash(channel, player, "move", order=IN_A_CIRCLE, say=tag)


def posted(standin, channel):
    return [tag for message in standin.messages[channel.id] for tag in TAG.findall(message["content"])]


async def logged(store, channel):
    entries = await store.battles.entries((await store.battles.newest(channel.id)).id)
    return [found[0] for entry in entries if (found := TAG.search(entry.document))]


async def drained(store):
    async with asyncio.timeout(180):
        while (await store.outbox.backlog())[0]:
            await asyncio.sleep(0.05)


def whole(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.fixture
async def channel(standin, tmp_path):
    channel = standin.channel()
    await stage(tmp_path / "wingover.db", [channel])
    return channel


class Storm:
    """Players who keep moving, on a Discord that keeps failing, with a host who keeps killing the bot.

    In the last two channels they hit too, and end their turns by hand, so that posts there are edited.
    """

    def __init__(self, standin, processes, channels, seed):
        self.standin, self.processes, self.channels = standin, processes, channels
        self.random, self.tags, self.asked = random.Random(seed), count(), {channel: {} for channel in channels}
        self.by_hand = channels[-2:]
        self.kills = self.starts = self.faults = 0
        self.ambush = None

    def fault(self, kind, request):
        if self.ambush:
            self.ambush(kind)
        if kind in ("post", "edit", "history", "acknowledge", "reply") and self.random.random() < 0.12:
            self.faults += 1
            return self.random.choice([429, 429, 500, 503, "lost", "lost", "late"])
        return None

    async def blow(self, shards):
        bots = [await self.processes.serve(forked=True, **settings) for settings in shards]
        self.standin.fault = self.fault
        playing = [asyncio.create_task((self.fight if c in self.by_hand else self.play)(c)) for c in self.channels]
        while self.kills < KILLS or not self.standin.count("edit"):
            if self.kills % 10 == 0:
                await self.standin.drop_gateway()
            await self.some_posts()
            victim = self.random.randrange(len(bots))
            await self.kill(bots[victim])
            if len(bots) == 1:
                await asyncio.sleep(0.1)  # for a request that was on the wire
                self.standin.nonces.clear()  # as after a long downtime
            bots[victim] = await self.processes.serve(forked=self.kills % 25 != 1, **shards[victim])
            self.starts += 1
        for task in playing:
            task.cancel()
        self.standin.fault = lambda *_: None
        for each in bots:  # so that every command that was taken has been decided
            each.terminate()
            assert await each.wait() == 0
        for settings in shards:
            await self.processes.serve(forked=True, **settings)

    async def kill(self, bot):
        """At any moment, or just as Discord gets a request of some kind."""
        if wanted := self.random.choice([None, None, "acknowledge", "reply", "post"]):
            self.ambush = lambda kind: kind == wanted and bot.kill()
        else:
            bot.kill()
        await bot.wait()
        self.ambush = None
        self.kills += 1

    async def some_posts(self):
        enough = self.standin.count("post") + self.random.randint(1, 3)
        await until(lambda: self.standin.count("post") >= enough)
        await asyncio.sleep(self.random.random() / 10)

    async def play(self, channel):
        while True:
            for player in self.random.sample(players(channel), 2):  # both at once, in or out of turn
                tag = f"tag{next(self.tags)}x"
                asked = self.asked[channel][tag] = await move(self.standin, channel, player, tag)
                if self.random.random() < 0.2:
                    await self.standin.repeat(asked)
            await self.pause(asked)

    async def fight(self, channel):
        for player, enemy in cycle(zip(players(channel), ("Imp", "Owl"), strict=True)):
            for command, options in ("move", {"order": IN_A_CIRCLE}), ("hit", {"unit": enemy, "damage": "1"}):
                tag = f"tag{next(self.tags)}x"
                self.asked[channel][tag] = await self.standin.slash(channel, player, command, say=tag, **options)
                await self.pause(self.asked[channel][tag])
            await self.pause(await self.standin.slash(channel, player, "done"))

    async def pause(self, asked):
        """Until the answer or the next start, so that a slow machine is not swamped."""
        starts = self.starts
        await asyncio.sleep(self.random.uniform(0.1, 0.5))
        await until(lambda: asked.replies or self.starts > starts)

    async def check(self, url):
        async with await Store.open(url) as store:
            await drained(store)
            await until(lambda: not any(asked.thinking for asked in self.standin.asked.values()))
            for channel in self.channels:
                made = await logged(store, channel)
                assert len(set(made)) == len(made) > 0, "a move was made twice"
                answers = {tag: asked.text for tag, asked in self.asked[channel].items() if asked.replies}
                told = {tag: tag in text or DONE in text for tag, text in answers.items()}
                assert told == {tag: tag in made for tag in told}, "a player was told wrongly"
                assert posted(self.standin, channel) == made, "a post was lost, repeated or out of order"
                ann, bob = players(channel)
                pings = [guards.notified(message["sent"]) for message in self.standin.messages[channel.id]]
                round, turn = BATTLE.read((await store.battles.newest(channel.id)).state).turns.moment
                ended = 2 * (round - 1) + turn - 1 if channel in self.by_hand else len(made)
                pings = list(filter(None, pings)) if channel in self.by_hand else pings
                assert pings == [{ann if number % 2 else bob} for number in range(ended)]
        for kind, _, body in self.standin.requests:
            if kind in ("post", "edit", "reply", "followup"):
                guards.check_message(body)
        log = self.processes.log
        assert [secret for secret in (TOKEN, IN_A_CIRCLE, "interaction-token", "ERROR") if secret in log] == []
        assert (TAG.search(log), self.standin.count("sync")) == (None, 1)
        posts = sum(len(self.standin.messages[channel.id]) for channel in self.channels)
        cut_off = sum("interrupted" in asked.text for asked in self.standin.asked.values())
        edits = self.standin.count("edit")
        print(f"{posts} posts, {edits} edits, {self.kills} kills, {self.faults} faults, {cut_off} replies cut off")


@pytest.mark.parametrize("seed", SEEDS)
async def test_storm_on_sqlite(standin, processes, tmp_path, seed):
    channels = [standin.channel(number % 2) for number in range(4)]
    storm = Storm(standin, processes, channels, seed)
    await stage(tmp_path / "wingover.db", channels, by_hand=storm.by_hand)
    await storm.blow([{}])
    await storm.check(tmp_path / "wingover.db")
    assert whole(tmp_path / "wingover.db")


def two_shards(url):
    return [{"DATABASE_URL": url, "SHARD_COUNT": "2", "SHARD_IDS": shard} for shard in "01"]


@pytest.mark.parametrize("seed", SEEDS)
async def test_storm_on_two_shards_sharing_postgresql(standin, processes, postgres_url, seed):
    channels = [standin.channel(number % 2) for number in range(4)]
    storm = Storm(standin, processes, channels, seed)
    await stage(postgres_url, channels, by_hand=storm.by_hand)
    await storm.blow(two_shards(postgres_url))
    await storm.check(postgres_url)


async def test_two_shards_fire_each_timer_and_send_each_post_once(standin, processes, postgres_url):
    channels = [standin.channel(number % 2) for number in range(12)]
    await stage(postgres_url, channels, at=datetime.now(UTC) - timedelta(hours=13))
    bots = await asyncio.gather(*(processes.serve(**settings) for settings in two_shards(postgres_url)))
    await until(lambda: all(standin.messages[channel.id] for channel in channels))
    for channel in channels:
        await answered(move(standin, channel, players(channel)[0], "tag1x"))
    for each in bots:
        each.terminate()
        assert await each.wait() == 0
    for channel in channels:
        ann, bob = players(channel)
        assert [guards.notified(message["sent"]) for message in standin.messages[channel.id]] == [{ann}, {bob}]
        assert standin.count("post", channel) == 2  # so not even a nonce had to help
    assert sorted(session.shard for session in standin.sessions.values()) == [(0, 2), (1, 2)]


async def test_a_kill_between_sending_and_saving_repeats_nothing_even_when_the_nonce_is_gone(
    standin, processes, channel
):
    bot = await processes.serve()
    standin.fault = lambda kind, _: bot.kill() if kind == "post" else None
    asked = await move(standin, channel, players(channel)[0], "tag1x")
    await bot.wait()
    standin.fault = lambda *_: None
    standin.nonces.clear()
    await processes.serve()
    await answered(move(standin, channel, players(channel)[1], "tag2x"))
    await standin.repeat(asked)  # it is Ann's turn again, and this process has never seen her command
    await until(lambda: "already been done" in asked.text and "tag2x" in posted(standin, channel))
    assert posted(standin, channel) == ["tag1x", "tag2x"]


@pytest.mark.parametrize(
    ("killed_at", "taken", "told", "made"),
    [("acknowledge", True, NOT_DONE, []), ("reply", False, DONE, ["tag1x"]), ("reply", True, "tag1x", ["tag1x"])],
)
async def test_a_kill_before_the_reply_leaves_nobody_thinking_and_a_given_reply_stands(
    standin, processes, channel, tmp_path, killed_at, taken, told, made
):
    bot = await processes.serve(forked=True)
    standin.fault = lambda kind, _: (bot.kill() or (None if taken else 500)) if kind == killed_at else None
    asked = await move(standin, channel, players(channel)[0], "tag1x")
    await bot.wait()
    assert asked.thinking == (told != "tag1x")
    standin.fault = lambda *_: None
    await processes.serve(forked=True)
    await until(lambda: not any((tmp_path / "unanswered").iterdir()))
    assert told in asked.text
    async with await Store.open(tmp_path / "wingover.db") as store:
        assert await logged(store, channel) == made


async def test_a_token_that_has_run_out_is_dropped_unused(standin, processes, tmp_path):
    (tmp_path / "unanswered").mkdir()
    sixteen_minutes_ago = standin.new_id() - (16 * 60_000 << 22)
    (file := tmp_path / "unanswered" / str(sixteen_minutes_ago)).write_text("interaction-token-old")
    await processes.serve(forked=True)
    await until(lambda: not file.exists())
    assert standin.count("original") == 0


async def test_a_kill_before_an_edit_is_made_or_saved_loses_and_repeats_nothing(standin, processes, tmp_path):
    channels = unmade, unsaved = standin.channel(), standin.channel()
    await stage(tmp_path / "wingover.db", channels, by_hand=channels)
    bot, killed = await processes.serve(), asyncio.Event()

    async def until_the_kill(kind, request):
        if kind == "edit":
            await killed.wait()

    standin.gate = until_the_kill
    standin.fault = lambda kind, request: 500 if kind == "edit" and str(unmade.id) in request.path else None
    for channel in channels:
        await answered(move(standin, channel, players(channel)[0], "tag1x"))
        await answered(standin.slash(channel, players(channel)[0], "hit", unit="Imp", damage="3", say="tag2x"))
    await until(lambda: standin.count("edit") == 2)
    bot.kill()
    await bot.wait()
    killed.set()
    await until(lambda: "tag2x" in posted(standin, unsaved))
    assert posted(standin, unmade) == ["tag1x"]
    standin.fault = lambda *_: None
    await processes.serve()
    await until(lambda: standin.count("edit", unsaved) == 2 and "tag2x" in posted(standin, unmade))
    assert [(len(standin.messages[c.id]), posted(standin, c)) for c in channels] == [(1, ["tag1x", "tag2x"])] * 2


async def test_simultaneous_presses_count_once_for_a_turn_and_once_for_each_players_hit(standin, processes, channel):
    ann, bob = players(channel)
    bot = await processes.serve()
    await answered(move(standin, channel, ann, "tag1x"))
    [post] = await until(lambda: standin.messages[channel.id])
    presses = await asyncio.gather(*(answered(standin.press(channel, who, post, "Hold")) for who in [bob, GM] * 3))
    assert sorted("moved on" in each.text for each in presses) == [False] + [True] * 5

    await answered(standin.slash(channel, GM, "unit edit", unit="Imp", hp="20"))
    menus = [(who, (await answered(standin.press(channel, who, post, "Hit"))).replies[0]) for who in (ann, bob)]
    await asyncio.gather(*(answered(standin.fill_in(channel, who, menu, "Imp", "4")) for who, menu in menus * 2))
    assert "12/20" in (await answered(standin.slash(channel, GM, "unit show", unit="Imp"))).text
    bot.terminate()
    await bot.wait()
    pings = [guards.notified(message["sent"]) for message in standin.messages[channel.id]]
    assert pings == [{bob}, {ann}, set(), set(), set()]  # two turns, the edit, and each player's hit once


async def test_sigterm_finishes_what_was_taken_and_turns_the_rest_away(standin, processes, channel):
    ann, bob = players(channel)
    bot, arrived, go_on = await processes.serve(), asyncio.Event(), asyncio.Event()

    async def hold_the_first(kind, request):
        if not arrived.is_set():
            arrived.set()
            await go_on.wait()

    standin.gate = hold_the_first
    taken = await move(standin, channel, ann, "tag1x")
    await arrived.wait()
    bot.terminate()
    await until(lambda: "Finishing" in processes.log)
    late = await answered(move(standin, channel, bob, "tag2x"))
    go_on.set()
    assert await bot.wait() == 0
    assert ("tag1x" in taken.text, "restarting" in late.text, posted(standin, channel)) == (True, True, ["tag1x"])


async def test_a_painter_that_dies_in_mid_map_loses_nothing_even_as_the_bot_stops(standin, processes, channel):
    ann, bob = players(channel)
    bot = await processes.serve()
    await answered(move(standin, channel, ann, "tag1x"))
    await until(lambda: posted(standin, channel))
    [painter] = (each for each in psutil.Process(bot.pid).children() if "spawn_main" in " ".join(each.cmdline()))
    painter.suspend()
    await answered(move(standin, channel, bob, "tag2x"))
    bot.terminate()
    painter.kill()
    assert await bot.wait() == 0
    assert posted(standin, channel) == ["tag1x", "tag2x"]
    assert all(message["sent"]["attachments"] for message in standin.messages[channel.id])


async def test_a_locked_thread_stays_quiet_through_a_restart_and_then_gets_every_post(standin, processes, tmp_path):
    locked, other = standin.channel(), standin.channel()
    await stage(tmp_path / "wingover.db", [locked, other])
    standin.refusing[locked.id] = 403, 160005
    bot = await processes.serve()
    await answered(move(standin, locked, players(locked)[0], "tag1x"))
    await until(lambda: "are held" in processes.log)
    bot.kill()
    await bot.wait()
    await processes.serve()
    await answered(move(standin, other, players(other)[0], "tag2x"))
    await until(lambda: posted(standin, other))
    assert standin.count("post", locked) == 1

    standin.refusing.clear()
    assert "Unlock" in (await answered(standin.slash(locked, GM, "status"))).text
    await until(lambda: posted(standin, locked) == ["tag1x"])


async def test_a_full_disk_is_said_plainly_and_play_goes_on_when_there_is_room(standin, processes, channel, tmp_path):
    flag, made = tmp_path / "full", []
    await processes.serve(DISK_FULL_FLAG=str(flag))
    flag.touch()
    for number in range(100):
        player, tag = players(channel)[number % 2], f"tag{number}x"
        if "disk is full" in (await answered(move(standin, channel, player, tag + " padding" * 70))).text:
            break
        made.append(tag)
    assert len(made) < 100
    assert whole(tmp_path / "wingover.db")

    flag.unlink()
    await answered(move(standin, channel, player, "tag999x"))
    await until(lambda: "tag999x" in posted(standin, channel))
    assert posted(standin, channel) == [*made, "tag999x"]
