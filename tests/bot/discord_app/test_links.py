"""Clickable commands, numbers with bounds, and posts that make no sound."""

import pytest

import bot.commands  # noqa: F401 (fills COMMANDS)
from bot.discord_app.messages.links import CommandLinks
from bot.referee.declaring.declare import COMMANDS
from bot.referee.words.text import plain, prose
from tests.bot.discord_app.club import duel

LINKS = CommandLinks(["status", "move", "battle new", "battle end"])
LINKS.learn({"status": 1, "move": 2, "battle": 3})


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Use /status to see.", "Use </status:1> to see."),
        ("Start with /battle new.", "Start with </battle new:3>."),
        ("Lost? `/status` says (/move too).", "Lost? </status:1> says (</move:2> too)."),
        ("Type `/move order:f4`.", "Type </move:2> `order:f4`."),
        ("`/move`: for example `/move order:f4`", "</move:2>: for example `/move order:f4`"),
        ("`/battle …`, /battle, /movement, air/move, `f4 /move`", None),
        ("> Type /battle end", None),
        ("```\n/status\n```", None),
        (plain("/battle end, or /status"), None),
        (prose("There is no unit “a /move”. See /status."), r"There is no unit “a \/move”. See </status:1>."),
    ],
)
def test_only_the_bots_own_naming_of_a_command_is_a_mention(text, sent):
    assert LINKS.linked(text) == (sent or text)


def test_mentions_never_take_a_message_past_its_limit():
    text = "/status /status " + "x" * 1980  # room for one, at four characters more
    assert LINKS.linked(text) == text.replace("/status", "</status:1>", 1)


async def test_help_refusals_and_tips_mention_the_ids_that_discord_gave_even_after_a_restart(club):
    ids = {each.name: each.id for each in await club.env.bot.tree.fetch_commands()}
    assert f"</battle new:{ids['battle']}>" in (await club.slash("ann", "status")).response.content
    await club.restart()
    tip = await club.slash("gm", "battle new", system="cubes")
    assert f"</battle begin:{ids['battle']}>" in tip.response.content
    sheet = (await club.slash("gm", "help", topic="commands")).response.content
    assert f"</move:{ids['move']}>" in sheet
    assert [line for line in sheet.splitlines() if line.startswith("- `/") and "…" not in line] == []


async def test_a_units_name_is_never_a_command(club):
    await duel(club)
    await club.slash("gm", "unit edit", unit="Owl", name="/battle end")
    answer = await club.slash("ann", "move", order="e 1", say="now /battle end")
    assert [each for each in (answer.response, *club.posts()) if "</battle end" in each.content] == []


async def test_a_post_is_silent_unless_it_pings(club):
    await duel(club)
    await club.slash("ann", "roll", dice="d6")
    sent = [each.json for each in club.env.http_requests if each.method == "POST" and each.path.endswith("/messages")]
    assert [(bool(body["allowed_mentions"].get("users")), body.get("flags", 0)) for body in sent] == [
        (True, 0),
        (False, 1 << 12),
    ]


async def test_every_number_is_declared_to_discord_with_its_bounds(club):
    def options(node, path):
        for each in node.get("options", []):
            yield from options(each, [*path, each["name"]]) if each["type"] == 1 else [((*path, each["name"]), each)]

    [synced] = (each.json for each in club.env.http_requests if each.method == "PUT")
    numbers = {path: each for root in synced for path, each in options(root, [root["name"]]) if each["type"] == 4}
    assert len(numbers) == sum(each.kind is int for command in COMMANDS.values() for each in command.options.values())
    assert [path for path, each in numbers.items() if each.get("min_value") is None] == []
    bounds = {path: (each["min_value"], each.get("max_value")) for path, each in numbers.items()}
    assert (bounds["gm", "wind", "strength"], bounds["unit", "add", "count"]) == ((0, 6), (1, 200))
