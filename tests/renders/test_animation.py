"""A replay draws only what changes, and must show just what whole drawings would."""

import random
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from renders import animation
from renders.animation import Still, animate
from renders.drawing import palette
from renders.drawing.pen import around, overlap
from renders.drawing.room import Room
from renders.scene import Frame, Header, Landmark, Scene, Scenery, Token, Trail
from rules.answers import Border, ZoneOutline
from rules.field import Patch

BLUE, RED = palette.liveries(["blue", "red"]).values()


def chase(ground):
    """One unit at a time takes a step, among others that it brushes, stacks with and overshadows."""
    dice = random.Random(3)
    rider = Token("An", "Ann", RED, (0, 0), icon="archer")
    tokens = [
        Token(f"G{n}", "Goblin", (BLUE, RED)[n % 2], (3 + n, 3), facing=0, lift=4 * n, icon="ship", tab=str(n))
        for n in range(4)
    ]
    tokens[0] = replace(tokens[0], riders=(rider,), heading=30)
    for step in range(8):
        mover = tokens[step % 4]
        end = (mover.point[0] + dice.choice((-1, 1)), mover.point[1] + dice.choice((0, 1)))
        tokens[step % 4] = replace(mover, point=end, facing=180)
        shown = tuple(replace(each, active=index == step % 4) for index, each in enumerate(tokens))
        path = Trail("moved", mover.livery.colour, (mover.point, end), (mover.point,))
        frame = Frame(0, 0, ground.width - 1, ground.height - 1)
        yield Still(Scene(ground, frame, Header(f"Round {step // 4}"), shown, (path,)), 100 + 10 * step)


def frames(stills):
    gif = Image.open(BytesIO(animate(stills, 10**7).data))
    return [(np.asarray(each.convert("RGB"), int), each.info["duration"]) for each in ImageSequence.Iterator(gif)]


@pytest.mark.parametrize(
    "ground",
    [Scenery("square", 13, 8), Scenery("hex", 13, 8), Scenery("square", 34, 9)],
    ids=["square", "hex", "scaled"],
)
def test_each_still_is_as_if_drawn_afresh(ground):
    stills = list(chase(ground))
    film = frames(stills)
    assert [duration for _, duration in film] == [still.milliseconds for still in stills]
    for index in (1, 4, 7):
        [(whole, _)] = frames(stills[index : index + 1])
        assert np.abs(film[index][0] - whole).max() <= 32  # scaling a part may round to a neighbouring colour


def test_a_pause_keeps_its_time():
    still = next(chase(Scenery("square", 13, 8)))
    assert [duration for _, duration in frames([still, still])] == [100, 100]


def two_zones():
    areas = []
    for name, left in (("Gate", 0), ("Great Hall", 8)):
        corners = [(left, 0), (left + 8, 0), (left + 8, 8), (left, 8)]
        borders = tuple(Border(a, b) for a, b in zip(corners, [*corners[1:], corners[0]], strict=True))
        areas.append(ZoneOutline(name, 2, ("Muddy",), (left + 4, 4), borders, ()))
    return Scenery("square", 17, 9, areas=tuple(areas), ruled=False)


@pytest.mark.parametrize(
    "ground",
    [two_zones(), *(Scenery(grid, 17, 9, (Patch("wall", (3, 2), (5, 3), 2),)) for grid in ("square", "hex"))],
    ids=["zones", "square", "hex"],
)
def test_no_token_passes_over_a_label_and_no_label_is_lost(ground, monkeypatch):
    """A unit sweeps the board row by row, so that no label can stay where it began."""
    sweep = [(x, y) for y in (2, 3, 4, 5, 6) for x in range(1, 16, 2)]
    relic = Landmark("Relic", "Relic", ((12, 4),), carried=True)
    setting = Scene(ground, Frame(0, 0, 16, 8), landmarks=(relic,))
    stills = [Still(replace(setting, tokens=(Token("Ad", "Ada", BLUE, at),)), 100) for at in sweep]
    sheets, seen, stamp, draw_units = [], [], Room._stamp, animation.draw_units

    def noted(room, sheet, image, centre):
        if not sheets or sheets[-1][0] is not sheet:
            sheets.append((sheet, []))
        sheets[-1][1].append(around(centre, image.width - 4, image.height - 4))  # less its clear margin
        stamp(room, sheet, image, centre)

    def drawn(sheet, layout, placed):
        seen.extend((each.box, sheets[-1][1]) for each in placed)
        draw_units(sheet, layout, placed)

    monkeypatch.setattr(Room, "_stamp", noted)
    monkeypatch.setattr(animation, "draw_units", drawn)
    animate(stills, 10**7)
    assert len(seen) == len(sweep)
    assert {len(labels) for _, labels in seen} == {3 if ground.areas else 2}
    assert not [(token, label) for token, labels in seen for label in labels if overlap(token, label)]
