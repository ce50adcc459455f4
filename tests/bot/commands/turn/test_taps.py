"""Any ordinary turn by taps alone, in at most six, in every system.

A tap is one thing that Discord sends: a button pressed, an entry picked from a menu (opening the menu sends nothing),
or a form sent. So typing the damage is two: one opens the form, and one sends it.
"""

import re

import pytest

from bot.referee.declaring.forms import form_of
from bot.referee.messages import Reply
from rules.geometry.cells import read_cell
from tests.bot.skirmish import battle_of, labels

MOST = 6
ZONES = "/zone grid layout:3x2 names:Gate, Yard, Hall, Stables, Well, Chapel"
# The system, Ann's unit, the enemy's, and where the marker lies.
TABLES = {
    "skyship": ("skyship", "at:M14 facing:NE altitude:5 preset:pegasus", "at:W8 altitude:5 preset:pegasus", "Z22"),
    "cubes": ("cubes", "at:M14 facing:E altitude:6 stats:speed=7 maneuver=good", "at:W8 preset:person", "Z22"),
    "vehicles": ("vehicles", "at:M14 facing:E stats:mode=mech speed=40 maneuver=good", "at:W8 preset:person", "Z22"),
    "agility": ("agility", "at:M14 altitude:2 preset:grav bike stats:band=4", "at:W8 preset:ground car", "Z22"),
    "zones": ("zones", "at:Gate preset:runner", "at:Yard", "Chapel"),
    "5e": ("5e", "at:M14 preset:elf", "at:W8 preset:orc", "Z22"),
    "5e flier": ("5e", "at:M14 altitude:20 stats:speed=30 fly=30", "at:W8 preset:orc", "Z22"),
    "pf2e": ("pf2e", "at:M14 stats:speed=25", "at:W8 stats:speed=25", "Z22"),
    "4e": ("4e", "at:M14 stats:speed=6", "at:W8 stats:speed=6", "Z22"),
}
every_system = pytest.mark.parametrize("name", TABLES)


async def turn_post(game, name, end_turn="move", *more):
    system, mine, theirs, marker = TABLES[name]
    await game(f"""/battle new system:{system} size:30x26 turns:sides
        {ZONES if system == "zones" else "/status"}
        /unit add name:Ada owner:ann side:blue {mine}
        /unit add name:Orc side:red hp:15 {theirs}
        /marker add name:Flag at:{marker}
        /battle set option:sides value:blue, red
        /battle set option:end_turn value:{end_turn}""")
    for line in more:
        await game(line)
    return (await game("/battle begin")).posts[-1]


class Thumb:
    """Ann's. It can press only what is on the message before her."""

    def __init__(self, game, post):
        self.game, self.shown, self.taps = game, post, 0

    async def tap(self, label, typed=None):
        [button] = [each for row in self.shown.buttons for each in row if each.label == label]
        assert bool(form_of(button.id)) == (typed is not None)
        self.taps += 1 if typed is None else 2
        self.shown = await self.game.referee.press(self.game.caller("ann"), button.id, *[typed] * (typed is not None))
        assert_fits_discord(self.shown)
        return self.shown

    async def go(self, place, facing=None, altitude=None):
        await self.tap("Reach")
        if not any(names(label, place, altitude) for label in labels(self.shown)):
            await self.tap(next(label for label in labels(self.shown) if holds(label, place)))
        await self.tap(next(label for label in labels(self.shown) if names(label, place, altitude)))
        for _ in range(2):
            unit = self.shown.facts["unit"]
            if (facing or unit.get("facing"), altitude or 0) != (unit.get("facing"), unit.get("altitude") or 0):
                wanted = [f"facing {facing}", f"altitude {altitude}", f"{altitude} ft"]
                fitting = [it for it in labels(self.shown) if {*it.lower().split(", ")} <= {*map(str.lower, wanted)}]
                await self.tap(fitting[0])


def names(label, place, altitude):
    """`N15`, `N15, altitude 0 to 8`, or `A. Gate > N 1`."""
    label = label.rpartition(". ")[2]
    name, _, tier = label.partition(", ")
    ends = [int(each) for each in re.findall(r"\d+", tier)]
    return label == place or (name == place and ends[0] <= altitude <= ends[-1])


def holds(label, cell):
    """`Column N`, or `M20 … N14`, which goes down each column in turn."""

    def rank(name):
        column = name.rstrip("0123456789")
        return len(column), column, int(name[len(column) :])

    first, span, last = label.partition(" … ")
    return rank(first) <= rank(cell) <= rank(last) if span else label == f"Column {rank(cell)[1]}"


def assert_fits_discord(reply: Reply):
    ids = [button.id for row in reply.buttons for button in row]
    assert len(reply.buttons) <= 5
    assert all(0 < len(row) <= (25 if row[0].menu else 5) for row in reply.buttons)
    assert len(set(ids)) == len(ids)
    assert all(len(each) <= 90 for each in ids)


async def endings(game):
    """All that `/reach` gives, as (place, facing, altitude)."""
    reach = dict((await game("@ann /reach")).reply.facts["reach"].items())
    return [
        (place, None if facing == "any" else facing, altitude)
        for place, ways in reach.items()
        for facing, altitudes in (ways.items() if isinstance(ways, dict) else [("any", [None])])
        for altitude in altitudes
    ]


def ending(reply, wanted):
    unit = reply.facts["unit"]
    return unit["at"], wanted[1] and unit["facing"], None if wanted[2] is None else unit["altitude"]


async def waiting(game):
    return (await game("/status"))["waiting"]


@every_system
async def test_every_safe_place_is_on_a_menu(game, name):
    thumb = Thumb(game, await turn_post(game, name))
    first = await thumb.tap("Reach")
    offered = set(labels(first))
    for part in [label for label in offered if label.startswith("Column ") or " … " in label]:
        offered |= set(labels(await Thumb(game, first).tap(part)))
    assert {place for place, _, _ in await endings(game)} <= {
        it.partition(", ")[0].rpartition(". ")[2] for it in offered
    }


@every_system
async def test_any_safe_ending_is_confirmed_within_six_taps(game, name):
    post = await turn_post(game, name)
    every = await endings(game)
    for wanted in [*every[:: len(every) // 5 + 1], every[-1]]:
        thumb = Thumb(game, post)
        await thumb.go(*wanted)
        assert (ending(thumb.shown, wanted), thumb.shown.facts["safe"]) == (wanted, True)
        assert ("Confirm" in labels(thumb.shown), thumb.taps < MOST) == (True, True)
    assert ending(await thumb.tap("Confirm"), wanted) == wanted
    assert await waiting(game) == ["Orc"]


@every_system
async def test_where_turns_end_by_hand_move_hit_and_done_take_at_most_six(game, name):
    thumb = Thumb(game, await turn_post(game, name, "manual"))
    wanted = (await endings(game))[-1]
    await thumb.go(*wanted)
    assert ending(await thumb.tap("Hit Orc", "9"), wanted) == wanted
    assert thumb.taps <= MOST
    assert "6/15" in (await game("/unit show unit:Orc")).reply.text
    assert await waiting(game) == ["Orc"]


@every_system
async def test_closing_in_getting_away_and_making_for_a_marker_take_three_taps(game, name):
    post = await turn_post(game, name)
    reach, ends = await Thumb(game, post).tap("Reach"), {}
    for label in ("Close on Orc", "Get away from Orc", "🚩 To Flag"):
        thumb = Thumb(game, reach)
        ends[label] = (await thumb.tap(label)).facts["unit"]["at"]
        assert (thumb.shown.facts["safe"], "Confirm" in labels(thumb.shown)) == (True, True)

    async def far(place, other):
        return (await game(f"/range from:{place} to:{other}"))["range"]

    flag = TABLES[name][3]
    assert await far(ends["Close on Orc"], "Orc") < await far(ends["Get away from Orc"], "Orc")
    assert await far(ends["🚩 To Flag"], flag) < await far(reach.facts["unit"]["at"], flag)
    await thumb.tap("Confirm")
    assert (1 + thumb.taps, await waiting(game)) == (3, ["Orc"])


@every_system
@pytest.mark.parametrize("end_turn", ["move", "manual"])
async def test_holding_takes_one_tap(game, name, end_turn):
    await Thumb(game, await turn_post(game, name, end_turn)).tap("Hold")
    assert await waiting(game) == ["Orc"]


@pytest.mark.parametrize(("name", "cell"), [("5e", "M26"), ("4e", "M26"), ("pf2e", "M24"), ("pf2e", "AB14")])
async def test_a_cell_of_a_farther_band_takes_the_longer_move(game, name, cell):
    thumb = Thumb(game, await turn_post(game, name))
    await thumb.go(cell)
    assert ((await thumb.tap("Confirm")).facts["unit"]["at"], thumb.taps) == (cell, 4)


async def test_damage_that_cannot_be_read_moves_nothing_and_the_menu_works_once(game):
    thumb = Thumb(game, await turn_post(game, "5e", "manual"))
    await thumb.go("S10")
    plan = thumb.shown
    assert (await Thumb(game, plan).tap("Hit Orc", "lots")).refusal.code == "unreadable"
    battle = await battle_of(game)
    assert battle.units[0].pose.cell == read_cell(battle.board, "M14")
    await game.restart()
    assert (await Thumb(game, plan).tap("Hit Orc", "4")).refusal is None
    assert (await Thumb(game, plan).tap("Hit Orc", "4")).refusal.code == "stale"
    assert "11/15" in (await game("/unit show unit:Orc")).reply.text


async def test_a_move_that_meets_a_hidden_unit_hits_nobody_and_keeps_the_turn(game):
    post = await turn_post(game, "5e", "manual", "/unit add name:Imp at:S14 side:red hidden:yes preset:orc")
    thumb = Thumb(game, post)
    assert not any("Imp" in label for label in labels(await Thumb(game, post).tap("Reach")))
    await thumb.go("S14")
    assert "nobody was hit" in (await thumb.tap("Hit Orc", "9")).text
    assert ("15/15" in (await game("/unit show unit:Orc")).reply.text, await waiting(game)) == (True, ["Ada"])


async def test_an_old_menu_refuses_a_cell_that_is_no_longer_in_reach(game):
    reach = await Thumb(game, await turn_post(game, "skyship")).tap("Reach")
    cell = (await endings(game))[0][0]
    await game("/gm place unit:Ada at:AC2")
    assert (await Thumb(game, reach).tap(cell)).refusal.code == "stale"


async def test_back_returns_to_the_reach_and_another_players_reach_has_no_menus(game):
    thumb = Thumb(game, await turn_post(game, "skyship"))
    first = await thumb.tap("Reach")
    await thumb.tap("Close on Orc")
    assert labels(await thumb.tap("Back")) == labels(first)
    assert not any(row[0].menu for row in (await game("@bob /reach unit:Ada")).reply.buttons)


async def test_a_sealed_order_is_picked_in_the_same_way(game):
    thumb = Thumb(game, await turn_post(game, "skyship", "move", "/battle set option:turns value:simultaneous"))
    await thumb.go(*(await endings(game))[0])
    assert (await thumb.tap("Confirm")).facts["sealed"]


@pytest.mark.parametrize(
    ("name", "stats", "wanted"),
    [
        ("cubes", "speed=12 maneuver=hover", ("N15", "SW", 3)),
        ("cubes", "speed=10 maneuver=average", ("O13", "S+down", 6)),
        ("cubes", "speed=12 maneuver=good", ("O13", "S+down", 6)),
        ("vehicles", "mode=fly speed=60 maneuver=perfect", ("N15", "SW", 85)),
    ],
)
async def test_a_flier_with_more_endings_in_a_cell_than_one_message_holds_still_takes_six(game, name, stats, wanted):
    aloft = f"/gm place unit:Ada at:M14 altitude:{10 if name == 'cubes' else 50}"
    thumb = Thumb(game, await turn_post(game, name, "manual", f"/unit edit unit:Ada stats:{stats}", aloft))
    assert sum(1 if facing else 8 for place, facing, _ in await endings(game) if place == wanted[0]) > 75
    await thumb.go(*wanted)
    assert (ending(await thumb.tap("Hit Orc", "9"), wanted), thumb.taps) == (wanted, MOST)
    assert await waiting(game) == ["Orc"]


async def test_a_cells_tiers_offer_each_of_its_endings_once_and_start_from_the_nearest_altitude(game):
    more = ("/unit edit unit:Ada stats:speed=12 maneuver=hover", "/gm place unit:Ada at:M14 altitude:10")
    thumb = Thumb(game, await turn_post(game, "cubes", "move", *more))
    await thumb.tap("Reach")
    column, offered, first = await thumb.tap("Column N"), [], []
    for tier in [label for label in labels(column) if label.startswith("N15, ")]:
        plan = await Thumb(game, column).tap(tier)
        offered += [label for label in labels(plan) if label.startswith("Facing")]
        first.append(plan.facts["unit"]["altitude"])
    compass = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
    assert sorted(offered) == sorted(f"Facing {way}, altitude {level}" for way in compass for level in range(21))
    assert first == [8, 10, 18]  # 8 facings at each of 9 altitudes fill a message


async def test_in_a_small_room_that_flier_picks_a_cell_then_a_facing(game):
    await game("""/battle new system:cubes size:6x6 turns:sides
        /unit add name:Ada owner:ann at:B2 altitude:10 stats:speed=12 maneuver=hover
        /unit add name:Orc side:red hp:15 at:F6 preset:person
        /battle set option:end_turn value:manual""")
    thumb = Thumb(game, (await game("/battle begin")).posts[-1])
    await thumb.go("C4", "SW", 3)
    assert (ending(await thumb.tap("Hit Orc", "9"), ("C4", "SW", 3)), thumb.taps) == (("C4", "SW", 3), MOST)


async def test_a_game_against_the_bot_has_the_same_menus(game):
    thumb = Thumb(game, (await game("@ann /play scenario:The Goblin Gate difficulty:easy")).posts[-1])
    await thumb.tap("Reach")
    await thumb.tap(next(label for label in labels(thumb.shown) if label.startswith("🚩")))
    await thumb.tap("Confirm")
    assert (await game("@ann /status"))["round"] == 2
