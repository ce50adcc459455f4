import re
from pathlib import Path

import pytest

from bot.referee.declaring.declare import COMMANDS, GROUPS
from bot.referee.words.text import MESSAGE_LENGTH
from bot.reference import reference
from rules.systems import SYSTEMS


async def every_page(game):
    """What a reader can get to from the first page by buttons."""
    pages, waiting = {}, [(await game("/help")).reply]
    while waiting:
        for button in (button for row in waiting.pop().buttons for button in row if button.id not in pages):
            if not button.id.startswith("~help"):
                continue
            pages[button.id] = await game.referee.press(game.caller(), button.id)
            waiting.append(pages[button.id])
    return pages.values()


async def test_the_first_page_says_what_to_do_next(game):
    assert "/battle new" in (await game("@ann /help")).text
    await game("/battle new system:cubes")
    first = (await game("@ann /help")).text
    assert all(words in first for words in ("/unit claim", "Plan", SYSTEMS["cubes"].example_order))
    assert len(first) < 800


async def test_every_command_has_its_example_and_options(game):
    for name, command in COMMANDS.items():
        text = (await game(f"/help topic:/{name.upper()}")).text
        assert command.example in text
        assert all(f"`{option}`" in text for option in command.options)


async def test_buttons_lead_to_every_command_and_system_and_name_no_other(game):
    pages = await every_page(game)
    assert not any(page.refusal for page in pages)
    assert max(len(page.text) for page in pages) <= MESSAGE_LENGTH
    text = "\n".join(page.text for page in pages)
    named = {" ".join(words).strip() for words in re.findall(r"`/(\w+)(?: (\w+)(?![\w:]))?", text)}
    assert named - set(GROUPS) == set(COMMANDS)
    assert all(system.words[0].example in text for system in SYSTEMS.values())


@pytest.mark.parametrize("name", SYSTEMS)
async def test_the_pages_of_this_battles_system(game, name):
    system = SYSTEMS[name]
    await game(f"/battle new system:{name}")
    for topic, expected in {
        "moving": [word.example for word in system.words],
        "stats": [stat.name for stat in system.stats],
        "presets": system.presets,
    }.items():
        sheets = [await game(f"/help topic:{topic}")]
        while any(button.label == "More ▶" for row in sheets[-1].reply.buttons for button in row):
            sheets.append(await game("!press More ▶"))
        assert all(any(each in sheet.text for sheet in sheets) for each in expected)


async def test_tables_show_the_gms_changes_for_this_battle_alone(game):
    await game("/battle new system:zones\n/battle set option:marked_ratio value:2.5")
    text = (await game("@ann /help topic:tables")).text
    assert re.search(r"marked +2\.5\* +2 +3 +5 +6 +8", text)
    assert "`marked_ratio` is 2.5, not 2" in text
    assert "2.5" not in (await game("!channel other\n/help topic:zones tables")).text


async def test_topics_are_suggested_and_misspellings_are_not_assumed(game):
    [first, *_] = await game.suggest("help", "topic", topic="/zone g")
    assert first.value == "zone grid"
    assert "/zone grid" in (await game(f"/help topic:{first.label}")).text
    assert "/unit claim" in (await game("/help topic:claim")).text
    assert "Did you mean tables" in (await game.refused("/help topic:tabels", "not_found")).text


def test_the_command_reference_is_current():
    assert (Path(__file__).parents[4] / "docs" / "commands.md").read_text("utf-8") == reference(), "run `make docs`"


@pytest.mark.parametrize(
    ("question", "page", "answer"),
    [
        ("How do I move?", "Moving", "/move order:"),
        ("hit points", "Attacks", "hp:-5"),
        ("can i shoot", "Attacks", "I roll no attack"),
        ("temporary", "Hitting", "/heal unit:"),
        ("advantage", "Dice", "2d20kh1"),
        ("exit", "Finding the way", "`exit`"),
        ("delete my data", "Privacy", "/my forget"),
    ],
)
async def test_a_question_in_the_players_own_words_finds_its_page(game, question, page, answer):
    await game("/battle new system:skyship")
    assert page.lower() in [each.value for each in await game.suggest("help", "topic", topic=question)]
    assert page in (await game(f"/help topic:{question}"))["buttons"]
    assert answer in (await game(f"!press {page}")).text
