"""docs/limits.md gives each limit in its own row. tests/bot/test_limits.py shows that each is enforced."""

import re
from pathlib import Path

import pytest

from rules import limits

PAGE = (Path(__file__).parents[2] / "docs" / "limits.md").read_text("utf-8")
ROWS = dict(re.findall(r"^\| (.+?) \| (.*\d.*) \|$", PAGE, re.MULTILINE))
UNIT = {"BYTES": 1024 * 1024, "PIXELS": 1_000_000}
FIGURES = {
    name: f"{value // UNIT.get(name.rpartition('_')[2], 1):,}" for name, value in vars(limits).items() if name.isupper()
}
STATED = {
    "Board": ["{BOARD_SIDE} × {BOARD_SIDE} cells"],
    "Ceiling, height or depth": ["{LEVELS} levels"],
    "Units in a battle": ["{UNITS}"],
    "Initiative": ["{INITIATIVE}, and {LAIRS} named"],
    "What a `/ready` waits for": ["{TRIGGER_LENGTH} characters"],
    "Named GMs": ["{GMS}"],
    "One person's `/play` battles": ["{GAMES} at a time"],
    "One player's requests waiting for a GM": ["{REQUESTS}"],
    "Terrain": ["{TERRAIN_PATCHES} rectangles", "{THIN_WALLS} thin walls", "{WALL_CORNERS} corners"],
    "Attacks": ["{ATTACKS} for a unit", "up to {ATTACK_RANGE}"],
    "Areas": ["{AREAS} on a map", "{AREA_ROUNDS} rounds", "cone of {AREA_SIZE} cells", "{AREA_CELLS} listed"],
    "Zones": [
        "{ZONES}, each",
        "{ZONE_CORNERS} corners",
        "size {ZONE_SIZE}",
        "{ZONE_ASPECTS} aspects",
        "{ZONE_MOVES} moves",
    ],
    "Markers": ["{MARKERS} on a map", "{MARKER_CELLS} cells", "{MARKER_PLACES} places"],
    "Goals": ["{GOALS} in a battle", "{GOAL_ROUNDS} rounds"],
    "Name": ["{NAME_LENGTH} characters"],
    "Order, and stats": ["{ORDER_LENGTH} characters each", "{STATS_LENGTH} characters each"],
    "`say`": ["{SAY_LENGTH} characters"],
    "A roll's `reason`": ["{SAY_LENGTH} characters"],
    "Notes": ["{NOTES_LENGTH} characters"],
    "Any other option": ["{OPTION_LENGTH} characters"],
    "Conditions on a unit": ["{CONDITIONS}"],
    "A condition's rounds or value, or a counter": ["{CONDITION_NUMBER}"],
    "Push, pull or slide": ["{SHOVE} cells"],
    "Dice": ["{DICE} in a roll", "{DIE_SIDES} sides", "{DICE_LENGTH} characters", "{DICE_THROWN} thrown"],
    "Uploaded picture or map": ["{UPLOAD_BYTES} MB, and {IMAGE_PIXELS} megapixels"],
    "A picture that must be unpacked whole": ["{DECODED_BYTES} MB"],
    "Import": ["{IMPORT_BYTES} MB", "{IMPORT_ENTRIES} log entries"],
    "Commands and presses": ["{COMMANDS_A_MINUTE} a minute"],
    "`/route`": ["{ROUTE_ROUNDS} rounds"],
    "`/replay`": ["{REPLAY_ROUNDS} rounds"],
    "Units in one `/reach`, `/threats` or `/route`": ["{SEARCHES}"],
    "Search for reach, `to` and routes": [
        "{SEARCH_CELLS} cells in the air",
        "{SEARCH_CELLS_ON_GROUND} on the ground",
        "{SEARCH_CUBES} cubes",
        "{SEARCH_BYTES} MB",
    ],
}


@pytest.mark.parametrize(("row", "phrase"), [(row, each) for row, phrases in STATED.items() for each in phrases])
def test_a_row_gives_its_own_limit(row, phrase):
    assert re.search(rf"(?<![\d,]){re.escape(phrase.format(**FIGURES))}(?!,?\d)", ROWS[row])


def test_every_limit_has_a_row_and_every_row_a_limit():
    assert set(re.findall(r"{([A-Z_]+)}", str(list(STATED.values())))) == set(FIGURES)
    assert set(STATED) == set(ROWS)
