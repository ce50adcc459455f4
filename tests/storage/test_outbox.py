import asyncio

import pytest
from sqlalchemy import delete

from storage.errors import Conflict
from storage.records import NewPost
from storage.schema import outbox
from storage.store import Store
from tests.storage.changes import CHANNEL, MINUTE, NOW, drain, say, start, then


async def test_only_the_first_post_of_each_queue_is_offered(store):
    for change in say("a", "b"), say("other", channel=7), say("dm", person=5), say("c"):
        await store.commit(change)
    a, other, dm = await store.outbox.claim(NOW)
    assert [(post.document, post.person) for post in (a, other, dm)] == [("a", None), ("other", None), ("dm", 5)]
    await store.commit(say("d"))
    assert await store.outbox.claim(NOW) == []
    await store.outbox.done(a)
    assert await drain(store) == ["b", "c", "d"]


async def test_a_lost_claim_is_offered_again_and_its_holder_can_do_no_harm(store):
    await store.commit(say("a", "b"))
    [lost] = await store.outbox.claim(NOW)
    [again] = await store.outbox.claim(NOW + MINUTE)
    assert (again.document, again.nonce, again.attempts, again.first_tried_at) == ("a", lost.nonce, 2, NOW)
    assert not await store.outbox.retry(lost, NOW)
    await store.outbox.done(again, message=99)
    [b] = await store.outbox.claim(NOW + MINUTE)
    assert (b.attempts, b.previous_message, b.first_tried_at) == (1, 99, NOW + MINUTE)
    assert not await store.outbox.block(lost, "late")
    await store.outbox.done(lost)
    assert await store.outbox.claim(NOW + MINUTE) == []


async def test_a_retry_holds_back_the_posts_behind_it(store):
    await store.commit(say("a", "b"))
    [a] = await store.outbox.claim(NOW)
    assert await store.outbox.retry(a, NOW + 5 * MINUTE)
    assert await drain(store, NOW + 4 * MINUTE) == []
    assert await store.outbox.backlog() == (2, NOW)
    assert await drain(store, NOW + 5 * MINUTE) == ["a", "b"]


async def test_release_ends_a_dead_process_s_leases(store):
    await store.commit(say("a"))
    await store.outbox.claim(NOW)
    await store.outbox.release(NOW)
    assert await drain(store) == ["a"]


async def test_a_blocked_channel_keeps_its_posts_and_blocks_no_other(store):
    battle = await store.commit(start(posts=[NewPost("a")]))
    [a] = await store.outbox.claim(NOW)
    await store.outbox.block(a, "locked")
    for change in say("b"), say("other", channel=7), say("dm", person=5):
        await store.commit(change)
    assert await drain(store, NOW + 999 * MINUTE) == ["other", "dm"]
    assert [await store.outbox.blocked(channel) for channel in (CHANNEL, 7)] == ["locked", None]
    assert await store.outbox.backlog() == (0, None)
    assert await store.outbox.undelivered(battle.id)
    await store.outbox.unblock(CHANNEL, NOW)
    assert await drain(store) == ["a", "b"]
    assert not await store.outbox.undelivered(battle.id)


async def test_racing_couriers_send_every_post_once_and_in_order(store, database_url):
    sent = {channel: [] for channel in (1, 2, 3)}

    async def write(channel):
        for number in range(15):
            await store.commit(say(str(number), channel=channel))

    async def deliver(through):
        while sum(map(len, sent.values())) < 45:
            for post in await through.outbox.claim(NOW, limit=2):
                sent[post.channel].append(int(post.document))
                await through.outbox.done(post)

    async with await Store.open(database_url) as other, asyncio.timeout(60):
        await asyncio.gather(*map(write, sent), deliver(store), deliver(other), deliver(other))
    assert list(sent.values()) == [list(range(15))] * 3


async def test_a_battle_leaves_a_dead_channel_with_its_posts(store):
    battle = await store.commit(start(posts=[NewPost("a"), NewPost("b")], people=[1]))
    newer = await store.commit(start(channel=7))
    [a] = await store.outbox.claim(NOW)
    await store.outbox.block(a, "deleted")
    assert [(await store.arrive(person, 0))[1] for person in (1, 2)] == [[(CHANNEL, "deleted")], []]
    with pytest.raises(Conflict):
        await store.battles.rehome(battle, 7)
    newer = await store.commit(then(newer, open=False))
    moved = await store.battles.rehome(battle, 7)
    await store.outbox.done(a)  # a late answer from the old channel
    assert (await store.battles.newest(7), await store.battles.before(moved)) == (moved, newer)
    assert await store.battles.newest(CHANNEL) is await store.outbox.blocked(CHANNEL) is None
    with pytest.raises(Conflict):
        await store.commit(then(battle))
    [a] = await store.outbox.claim(NOW)
    assert (a.channel, a.document) == (7, "a")
    assert await drain(store, NOW + MINUTE) == ["a", "b"]


async def test_a_queue_whose_posts_were_erased_under_it_holds_up_nothing(store):
    await store.commit(say("erased"))
    await store._database.write(delete(outbox))
    await store.commit(say("other", channel=7))
    assert await drain(store) == ["other"]
    await store.commit(say("later"))
    assert await drain(store) == ["later"]
