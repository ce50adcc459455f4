"""Two battles that differ only in what is unexplored give a player, and the channel, the same bytes.

Every command of the registry is tried, with its suggestions and with the names of things in the dark, and so
is every kind of button that comes of it. WINGOVER_FOG_TRIES=20 tries every option and button, in some minutes.
 Column J begins the dark, behind a barrier that no single command gets past.
"""

import os
import random
from contextlib import AsyncExitStack
from dataclasses import dataclass, replace
from itertools import zip_longest

import pytest
from PIL import Image

from bot.files import Upload
from bot.referee.declaring.declare import COMMANDS, Who
from bot.terminal.script import read_line
from renders.files.encoding import Picture
from renders.picture import render
from rules.battle.units import Person
from tests.bot.referee.test_secrets import shown, unzipped
from tests.bot.skirmish import option
from tests.harness import Game

TRIES = int(os.environ.get("WINGOVER_FOG_TRIES", "1"))
PIXELS = 45  # a cell of the art: no multiple of a JPEG's block
LAST = ("my forget",)
NAMES = ["Ogre", "green", "Cloud", "Vault", "M4", "K5", "to M4", "to Ogre", "e 6", "all"]
IDS = random.Random()
SAME = "/status"  # in place of a line that the other battle has, so that both clocks agree


@dataclass(frozen=True)
class Dungeon:
    """`dark` pairs a line of one battle with the other's. `play` is what the party does before it is asked anything."""

    known: list[str]
    dark: list[tuple[str, str]]
    play: list[str]


def party(kind, first, second, enemy):
    return [
        f"/unit add name:Ada at:{first} owner:ann {kind}",
        f"/unit add name:Bo at:{second} owner:bob {kind}",
        f"/unit add name:Orc at:{enemy} {kind}",
    ]


def sleepers(kind, here, there):
    return [
        (f"/unit add name:Ogre at:{here} side:green {kind}", SAME),
        (f"/unit add name:Ant at:{there} count:2 {kind}", f"/unit add name:Bear at:{here} side:yellow {kind}"),
    ]


ART = ("/battle background file:one.png size:20x12", "/battle background file:other.png size:20x12")
TERRAIN = [
    ("/terrain kind:pit cells:K2:L3", "/terrain kind:wall cells:K8:N9 height:2"),
    ("/terrain kind:water cells:H11:N11", "/terrain kind:water cells:H11:J11"),
    ("/area add shape:burst 1 at:M6 name:Cloud effect:obscuring", SAME),
]
SPELL = "/area add shape:burst 1 at:D8 name:Web"
DUNGEONS = {
    "squares": Dungeon(
        [
            "/battle new system:cubes size:20x12 turns:initiative",
            "/wall add line:J1 J13; A7 F7",
            *party("preset:person", "H5", "B2", "H9"),
        ],
        [
            ART,
            ("/wall add line:P1 P2 kind:door", SAME),
            ("/wall add line:J5 J6 kind:door",) * 2,
            ("/gm door door:2 action:lock", "/gm door door:1 action:lock"),
            ("/wall add line:J3 S3", "/wall add line:N1 N9 kind:window"),
            ("/wall add line:J8 J9 kind:secret door", "/wall add line:R2 R6 kind:low wall"),
            *TERRAIN,
            *sleepers("preset:person", "K5", "R9"),
        ],
        [
            SPELL,
            "/gm turn unit:Bo",
            "@bob /move order:e 5",
            "/gm turn unit:Orc",
            "/move order:w 6",
            "/gm turn unit:Ada",
        ],
    ),
    "hexes": Dungeon(
        [
            "/battle new system:agility grid:hex size:20x12",
            "/terrain kind:wall cells:I1:I12",
            *party("preset:ground car", "G5", "B2", "Q2"),
        ],
        [ART, *TERRAIN[::2], *sleepers("preset:ground car", "K5", "R9")],
        [SPELL, "@bob /move order:faster f"],
    ),
    "zones": Dungeon(
        [
            "/battle new system:zones size:20x12 turns:simultaneous",
            "/zone add name:Yard corners:A1 E1 E9 A9 size:2",
        ],
        [
            ART,
            ("/zone add name:Crypt corners:O1 S1 S9 O9 size:1", SAME),
            ("/zone add name:Hall corners:E1 I1 I9 E9 size:2",) * 2,
            ("/zone add name:Vault corners:I1 O1 O9 I9 size:3", "/zone add name:Well corners:I1 S1 S9 I9 size:1"),
            ("/zone edit zone:Hall side:Vault closed:yes", "/zone edit zone:Hall side:Well closed:yes"),
            ("/area add shape:zone at:Vault name:Cloud", SAME),
            sleepers("", "K5", "L4")[0],
            *zip(*[party("", "Hall", "Yard", "Hall")] * 2, strict=True),
            sleepers("", "K5", "L4")[1],
        ],
        ["/area add shape:zone at:Yard name:Web", "@ann /hold", "@bob /move order:to Hall", "/hold unit:Orc"],
    ),
}


def paint(folder):
    """The two pictures differ in every pixel from column J on."""
    art = Image.frombytes("RGB", (20, 12), random.Random(1).randbytes(720)).resize((20 * PIXELS, 12 * PIXELS))
    art.save(folder / "one.png")
    art.paste((255, 0, 255), (round(9.2 * PIXELS) if "hex" in folder.name else 9 * PIXELS, 0, *art.size))
    art.save(folder / "other.png")


@pytest.fixture(autouse=True)
def _the_same_random_ids(monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda length: IDS.randbytes(length).hex())


@pytest.fixture(autouse=True)
def _each_ground_drawn_once(monkeypatch):
    """Equal scenes give equal bytes. Only their art differs, so a scene stands for its picture once that is drawn."""
    drawn = set()

    def quickly(scene):
        if (ground := (scene.ground, scene.frame)) not in drawn:
            drawn.add(ground)
            picture = render(scene)
            if scene.ground.backdrop:  # with none, the twin has the same ground, and will not be drawn
                return picture
        return Picture(repr(replace(scene, ground=replace(scene.ground, backdrop=None))).encode(), "png")

    def film(stills, _):
        return Picture(
            b"".join(quickly(still.scene).data + str(still.milliseconds).encode() for still in stills), "gif"
        )

    monkeypatch.setattr("bot.scenes.pictures.render", quickly)
    monkeypatch.setattr("bot.scenes.replay.animate", film)


def seen_of(result, *, private):
    posts = [(*shown(post), post.pings, post.buttons) for post in result.posts]
    if "A player has left" in result.posted:  # from each of their channels, which keep no order among them
        posts.sort(key=repr)
    if private:
        return posts
    facts = {key: value for key, value in result.items() if key not in ("ms", "image", "file", "posts")}
    download = result.reply.download
    return posts, shown(result.reply), facts, download and (download.name, unzipped(download))


def first_difference(one, other):
    """pytest would spend minutes comparing two pictures."""
    here, there = repr(one), repr(other)
    if here == there:
        return None
    at = next(index for index, pair in enumerate(zip_longest(here, there)) if pair[0] != pair[1])
    return [each[max(0, at - 120) : at + 120] for each in (here, there)]


class Twins:
    def __init__(self, games):
        self.games, self.pressed, self.accepted, self.offered = games, set(), set(), {}

    async def send(self, *lines):
        """One line for both battles, or one for each. Only the GM's own answers may differ."""
        results = []
        for game, line in zip(self.games, (lines * 2)[:2], strict=True):
            IDS.seed(game.clock().isoformat())
            game.dice.fix([3] * 20)
            results.append(await game.send(line))
            assert "fault" not in results[-1], line
            assert results[-1]["ok"] or line.startswith("@ann"), f"{line}: {results[-1].text}"
        one, other = (seen_of(each, private=not lines[0].startswith("@ann")) for each in results)
        assert not first_difference(one, other), lines
        return results[0]

    async def suggest(self, command, option):
        """Many options share one source of suggestions, which is asked once."""
        if (source := option.about.suggest) and source not in self.offered:
            for typed in ("to o", "v", ""):
                values = {option.name: typed}
                one, other = [await game.suggest(command.name, option.name, "ann", **values) for game in self.games]
                assert one == other, (command.name, values)
            self.offered[source] = [each.value for each in one]
        return self.offered.get(source, [])

    async def entries(self):
        return [(await game.stored()).entries for game in self.games]

    async def put_back(self):
        if await self.entries() != self.start:
            await self.send(*(f"/gm rewind entry:{each}" for each in self.start))
            self.start = await self.entries()

    async def attempt(self, command, values):
        """Send it, press what comes of it, and put both battles back."""
        result = await self.send(f"@ann /{command.name} " + " ".join(f"{key}:{each}" for key, each in values.items()))
        self.accepted |= {command.name} if result["ok"] else set()
        await self.press_on(result)
        if result["ok"] and command.name not in LAST:
            await self.put_back()
        if result["ok"] and command.name == "my away":
            await self.send("@ann /my back")

    async def press_on(self, result):
        for message in (result.reply, *result.posts):
            for button in (each for row in message.buttons for each in row):
                kind = button.id.partition(":")[0], button.label * (TRIES > 1)
                if kind not in self.pressed:
                    self.pressed.add(kind)
                    pressed = await self.send(f"@ann !press {button.label}")
                    await self.press_on(await self.send("@ann !type e 6") if "form" in pressed else pressed)


async def ways_to_ask(twins, command, chance):
    """With only what it needs, and then with one more option at a time: a suggestion, or a name from the dark."""
    example = {} if "file:" in command.example else read_line(command.example, twins.games[0].folder)[1].values
    options = [each for each in command.options.values() if each.kind is not Upload]
    needed, ways = {}, []
    for each in options:
        offered = await twins.suggest(command, each)
        plain = {bool: "true", int: "1", Person: "bob"}.get(each.kind)
        if each.required:
            needed[each.name] = plain or (offered[0] if offered else example.get(each.name))
        texts = [chance.choice(NAMES), *chance.sample(offered, min(1, len(offered)))]
        ways += [{each.name: value} for value in ([plain] if plain else texts)]
    more = chance.sample(ways, min(TRIES, len(ways))) if command.who is Who.ANYONE else []
    return [needed, *({**needed, **way} for way in more)]


POINTED = [
    "/map focus:all",
    "/map focus:J1:T12",
    "/map round:0",
    "/plan order:e 2, open, e 4",
    "/move order:e 2, open, e 4",
    "/range from:Ada to:M6",
    "/range from:K5 to:M9",
    "/aim shape:burst 4 at:K5",
    "/area add shape:burst 4 at:L5 name:Cloud",
    "/unit add name:Ogre at:K5 side:green",
    "/unit add name:Ant at:C3 count:2",
    "/battle export",
]


@pytest.mark.parametrize("name", DUNGEONS)
async def test_nothing_unexplored_shows_by_any_route(tmp_path, name):
    dungeon, chance = DUNGEONS[name], random.Random(name + os.environ.get("WINGOVER_FUZZ_SEED", ""))
    async with AsyncExitStack() as stack:
        folders = [tmp_path / f"{name}{number}" for number in (1, 2)]
        for folder in folders:
            folder.mkdir()
            paint(folder)
        twins = Twins([await stack.enter_async_context(Game(folder)) for folder in folders])
        for line in [*dungeon.known, option("fog", "sight")]:
            await twins.send(line)
        for pair in dungeon.dark:
            await twins.send(*pair)
        for game in twins.games:
            await game.restart(pictures=True)
        for line in ["/battle begin", *dungeon.play]:
            last = await twins.send(line)
        twins.start = await twins.entries()
        await twins.press_on(last)
        for line in POINTED:
            await twins.put_back()
            await twins.send(f"@ann {line}")
        await twins.put_back()
        # A GM's commands refuse a player before they look at the map, so one dungeon will do for those.
        commands = (each for each in COMMANDS.values() if each.who is Who.ANYONE or name == "squares")
        for command in sorted(commands, key=lambda each: each.name in LAST):
            for values in await ways_to_ask(twins, command, chance):
                await twins.attempt(command, values)
    assert twins.accepted >= {"map", "look", "reach", "plan", "hold", "replay", "status", "log", "battle export"}
