"""How long a map takes, from a view of the battle to the bytes of its file: `python -m benchmarks.drawing`."""

import random
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice

from benchmarks.painting import jpeg, riverside
from bot.scenes.shot import Shot
from bot.scenes.staging import stage
from renders.drawing.cache import base_layer, clear_all
from renders.files.art import read_background
from renders.files.encoding import encode, stacked
from renders.picture import draw, render
from renders.scene import Art
from rules.answers import Waypoint
from rules.battle.state import Background, Battle, Turns
from rules.battle.units import HitPoints, Person, Unit
from rules.battle.view import View, view_of
from rules.field import Board, Condition, Patch
from rules.geometry.cells import cell_name
from rules.geometry.lattice import SQUARE
from rules.systems import SYSTEMS

_MAPS = 60
_TERRAIN = (
    Patch("wall", (4, 2), (4, 6)),
    Patch("wall", (8, 9), (11, 11), 2),
    Patch("water", (17, 0), (18, 13), 4),
    Patch("difficult", (11, 1), (14, 3)),
)
_HEROES = ("Aldric", "Brenna", "Corvin", "Dagny", "Éowyn", "Fenn", "Griffon", "Hawk")


def battle_of(width: int, height: int, units: int, background: Background | None = None) -> Battle:
    """Fliers with altitudes, hit points and some conditions, all over the board."""
    system, gm, dice = SYSTEMS["cubes"], Person(1, "gm"), random.Random(1)
    board = Board("square", width, height, 20, () if background else _TERRAIN)
    battle = Battle("The ford", "cubes", board, (gm,), "running", background=background)
    stats = system.read_stats("speed=6 maneuver=good", {})
    cells = dice.sample([(x, y) for x in range(width) for y in range(height) if x != 4], units)
    for index, cell in enumerate(cells):
        name, side = (_HEROES[index], "blue") if index < len(_HEROES) else (f"Goblin {index - 7}", "red")
        facing, altitude = dice.choice(SQUARE.facings), str(dice.randint(2, 9))
        [pose] = system.place(battle.field_of(()), stats, cell_name(cell), facing=facing, altitude=altitude)
        conditions = (Condition("slowed"),) * (index % 5 == 0)
        health = HitPoints(dice.randint(1, 20), 20)
        battle = battle.with_units(
            Unit(f"u{index}", name, side, stats, pose, owner=gm, hit_points=health, conditions=conditions)
        )
    return battle


def moves(battle: Battle, focus: str | None) -> Iterator[tuple[View, Shot]]:
    """The post of one move after another, so that no two maps are the same."""
    dice = random.Random(2)
    for turn in range(10**6):
        unit, waiting = (battle.units[(turn + ahead) % len(battle.units)] for ahead in (0, 1))
        trail = [Waypoint(unit.pose.cell)]
        for dx, dy in (offset for offset in dice.sample(SQUARE.offsets, 2) for _ in range(2)):
            x, y = trail[-1].point
            cell = (min(max(0, x + dx), battle.board.width - 1), min(max(0, y + dy), battle.board.height - 1))
            trail.append(Waypoint(cell, turn=len(trail) == 2))
        battle = battle.with_units(replace(unit, pose=replace(unit.pose, cell=cell), trail=tuple(trail)))
        battle = replace(battle, turns=Turns(1 + turn // len(battle.units), due=(waiting.id,)))
        yield view_of(battle), Shot(focus=focus, moved=(unit.id,))


def _timed(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def measure(title: str, battle: Battle, focus: str | None, art: Mapping[str, Art], maps: int = _MAPS) -> None:
    def drawn(view: View, shot: Shot) -> object:
        return render(stage(view, shot, art)[0])

    posts = moves(battle, focus)
    clear_all()
    cold = _timed(partial(drawn, *next(posts)))
    for post in islice(posts, min(maps, 2 * len(battle.units))):
        drawn(*post)
    drawing = [_timed(partial(drawn, *post)) for post in islice(posts, maps)]
    new_base = [_timed(lambda post=post: (base_layer.clear(), drawn(*post))) for post in islice(posts, maps // 4)]
    image = stacked(*draw(stage(*next(posts), art)[0]))
    save = partial(encode, image, surface=SYSTEMS[battle.system].surface, photographic=bool(art))
    encoding = statistics.median(_timed(save) for _ in range(maps // 4))
    warm = statistics.median(drawing)
    figures = (warm, encoding, warm - encoding, statistics.median(new_base), cold)
    file = f"{len(save().data) / 1000:.0f} kB {save().extension.upper()}"
    print(f"| {title} | {image.width} × {image.height} | {' | '.join(f'{ms:.1f}' for ms in figures)} | {file} |")


def main() -> None:
    photo = {"photo": Art("photo", read_background(jpeg(riverside(40, 34, 60))).data)}
    print("| Map | Pixels | Warm, ms | Encoding alone | All but encoding | New base layer | Empty caches | File |")
    print("|---|---|---|---|---|---|---|---|")
    measure("26 × 14, 20 tokens", battle_of(26, 14, 20), None, {})
    measure("40 × 34 over art, 20 tokens", battle_of(40, 34, 20, Background("photo")), "all", photo)
    measure("200 × 200, 200 tokens, cropped to a move", battle_of(200, 200, 200), None, {}, 20)
    measure("200 × 200, 200 tokens, whole", battle_of(200, 200, 200), "all", {}, 8)


if __name__ == "__main__":
    main()
