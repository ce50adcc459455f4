import pytest


async def test_a_roll_is_posted_in_a_channel_with_no_battle(game):
    rolled = await game("!dice 3 4\n@ann /roll dice:2D6 + 1 reason:to *hide* from @everyone")
    assert rolled["total"] == 8
    assert "ann rolls **8**" in rolled.posted
    assert "2d6 (3, 4) + 1 = 8" in rolled.posted
    assert "\\*hide\\*" in rolled.posted
    assert "@everyone" not in rolled.posted


@pytest.mark.parametrize("begin", ["", "/battle begin"])
async def test_a_roll_in_a_battle_is_posted_and_logged(game, begin):
    await game(f"/battle new system:zones\n/zone grid\n/unit add name:Ada at:Zone A owner:ann\n{begin}")
    rolled = await game("!dice 4 17\n@ann /roll dice:2d20kh1")
    assert (len(rolled.posts), rolled.pings) == (1, [])
    assert "(4 dropped, 17)" in (await game("@bob /log")).text


async def test_the_biggest_roll_fits_one_post(game):
    [post] = (await game("/roll dice:100d1000kh1")).posts
    assert len(post.text) <= 2000


@pytest.mark.parametrize(("dice", "code"), [("9999d6", "limit"), ("20", "unreadable"), ("fireball", "unreadable")])
async def test_a_refused_roll_posts_nothing(game, dice, code):
    assert not (await game.refused(f"/roll dice:{dice}", code)).posts


async def test_a_suggestion_shows_the_range_and_may_be_sent_as_shown(game):
    [suggestion] = await game.suggest("roll", "dice", dice="2d6+1")
    assert suggestion.label == "2d6+1 (3 to 13)"
    assert (await game(f"!dice 1 1\n/roll dice:{suggestion.label}"))["total"] == 3
