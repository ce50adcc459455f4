import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import read_dice
from rules.refusal import Refusal


class Loaded:
    def __init__(self, *faces):
        self.faces, self.asked = list(faces), []

    def roll(self, sides):
        self.asked.append(sides)
        return self.faces.pop(0)


@pytest.mark.parametrize(
    ("text", "sides", "faces", "total", "working"),
    [
        ("2d6+1", [6, 6], [3, 4], 8, "2d6 (3, 4) + 1 = 8"),
        (" 2 D 6  + 1 ", [6, 6], [3, 4], 8, "2d6 (3, 4) + 1 = 8"),
        ("d20 – 2", [20], [13], 11, "1d20 (13) − 2 = 11"),
        ("2d20kh1+5", [20, 20], [4, 17], 22, "2d20kh1 (4 dropped, 17) + 5 = 22"),
        ("2d20KL", [20, 20], [4, 17], 4, "2d20kl1 (4, 17 dropped) = 4"),
        ("4d6k3", [6] * 4, [2, 5, 2, 6], 13, "4d6kh3 (2, 5, 2 dropped, 6) = 13"),
        ("4dF+2", [3] * 4, [1, 2, 3, 3], 3, "4dF (−, 0, +, +) + 2 = 3"),
        ("d%", [100], [73], 73, "1d100 (73) = 73"),
        ("1D", [6], [5], 5, "1d6 (5) = 5"),
        ("2D-1", [6, 6], [5, 1], 5, "2d6 (5, 1) − 1 = 5"),
        ("1Dx10", [6], [5], 50, "1d6 (5) × 10 = 50"),
        ("-d4+d8", [4, 8], [3, 1], -2, "− 1d4 (3) + 1d8 (1) = -2"),
        ("D66", [6, 6], [3, 5], 35, "1d6 (3) × 10 + 1d6 (5) = 35"),
        ("3", [], [], 3, "3 = 3"),
    ],
)
def test_a_roll_shows_every_face(text, sides, faces, total, working):
    dice = Loaded(*faces)
    rolled = read_dice(text).roll(dice)
    assert (dice.asked, rolled.faces, rolled.total, rolled.working) == (sides, tuple(faces), total, working)


@pytest.mark.parametrize(
    ("text", "lowest", "highest"), [("2d6+1", 3, 13), ("4dF", -4, 4), ("2d20kh1", 1, 20), ("10-1Dx2", -2, 8)]
)
def test_bounds(text, lowest, highest):
    assert (read_dice(text).lowest, read_dice(text).highest) == (lowest, highest)


@pytest.mark.parametrize("text", ["", "fireball", "2d6+", "1 2d6", "2d6 1", "2d6!", "1.5d6", "d1234567890"])
def test_unreadable(text):
    with pytest.raises(Refusal, match="is not a roll") as refused:
        read_dice(text)
    assert refused.value.code == "unreadable"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("101d6", "100 dice"),
        ("60d6+41d4", "has 101"),
        ("999999999d6", "100 dice"),
        ("d1001", "1000 sides"),
        ("d0", "not 0"),
        ("0d6", "at least 1"),
        ("2d6kh3", "1 to 2, not 3"),
        ("1+" * 200 + "1", "200 characters"),
    ],
)
def test_absurd_rolls_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        read_dice(text)
    assert refused.value.code == "limit"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("12dDfkhl%+-x ", max_size=9))
def test_any_text_is_refused_or_reads_back(text):
    try:
        formula = read_dice(text)
    except Refusal:
        return
    assert read_dice(str(formula)) == formula
