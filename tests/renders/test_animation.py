"""A replay draws only what changes, and must show just what whole drawings would."""

import random
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from renders.animation import Still, animate
from renders.drawing import palette
from renders.scene import Frame, Header, Scene, Scenery, Token, Trail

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
        assert np.abs(film[index][0] - whole).max() <= 24  # scaling a part may round to a neighbouring colour


def test_a_pause_keeps_its_time():
    still = next(chase(Scenery("square", 13, 8)))
    assert [duration for _, duration in frames([still, still])] == [100, 100]
