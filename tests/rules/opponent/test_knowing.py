"""An order depends on what the side knows, and on nothing else."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest

from rules.battle.events import fold
from rules.battle.knowledge import Viewer
from rules.battle.parts.goals import Catching
from rules.battle.sight.scouting import look
from rules.battle.state import Options
from rules.battle.view import side_view, view_of
from rules.opponent.mind import decide
from tests.rules.opponent.stage import ANN, GM, Stage

WALKS = "speed=30"


def orders(stage, side):
    return [(each.unit, each.order, each.reason) for each in stage.decide(side)]


def under_fog(stage):
    foggy = replace(stage.battle, options=Options(fog="sight"))
    stage.battle = fold(foggy, look(replace(foggy, status="setup"), foggy)[0])
    return stage


@pytest.mark.parametrize(("side", "other"), [("red", "blue"), ("blue", "red")])
@pytest.mark.parametrize("fog", [False, True], ids=["hidden", "under fog"])
def test_moving_a_unit_that_it_cannot_know_of_does_not_change_its_order(side, other, fog):
    def with_lurker(at, known=False):
        stage = Stage("5e", 24, 9, walls="A4:H4").add("Wolf", side, "B6", WALKS, "bite 5")
        stage.add("Brann", other, "X6", WALKS, "axe 5").add("Lurker", other, at, WALKS, hidden=not (fog or known))
        return orders(under_fog(stage) if fog and not known else stage, side)

    assert with_lurker("B3") == with_lurker("A1") == with_lurker("E2")
    assert with_lurker("B3")[0][2] == "closes on Brann"
    assert with_lurker("B3", known=True)[0][2] == "closes on Lurker"


def test_a_gms_own_view_is_never_played_from():
    stage = Stage("5e").add("Wolf", "red", "A1", WALKS).add("Lurker", "blue", "C1", WALKS, hidden=True)
    with pytest.raises(ValueError, match="GM's view"):
        decide(view_of(stage.battle, Viewer(GM.id, is_gm=True)), ["Wolf"])
    assert not side_view(stage.battle, "red", Viewer(GM.id, is_gm=True)).knows("Lurker")


def test_a_player_who_does_not_share_a_sides_secrets_learns_none_through_auto():
    stage = Stage("5e").add("Brann", "blue", "A1", WALKS, vouched=False).add("Spy", "blue", "C1", WALKS, hidden=True)
    stage.battle = stage.battle.with_units(replace(stage.unit("Spy"), owner=GM))
    assert side_view(stage.battle, "blue").knows("Spy")
    assert not side_view(stage.battle, "blue", Viewer(ANN.id)).knows("Spy")


def blockade():
    stage = Stage("skyship", 20, 12, walls="J1:J5", ceiling=3).marker("Port", "T1:T12")
    stage.add("Thorn", "blue", "B6", "drive=engine speed=5 class=B", facing="SE")
    stage.add("Duke", "red", "P3", "drive=engine speed=4 class=C", facing="SW")
    stage.add("Ember", "red", "P9", "drive=wings speed=5 class=B", facing="NW", altitude="2")
    stage.goal("blue", "reach", markers=("Port",), exit=True)
    return stage.goal("red", "catch", catching=Catching(1, 1, catchers=2))


def test_another_process_with_other_hashes_and_other_ids_gives_the_same_orders():
    stage = blockade()
    here = [each.order for side in ("blue", "red") for each in stage.decide(side)]
    units = tuple(replace(unit, id=unit.id[::-1].swapcase()) for unit in stage.battle.units)
    views = [side_view(replace(stage.battle, units=units), side) for side in ("red", "blue")]
    script = (
        "import pickle, sys; from rules.opponent.mind import decide; "
        "red, blue = ([d.order for d in decide(v, v.mine)] for v in pickle.load(sys.stdin.buffer)); print(blue + red)"
    )
    env = {**os.environ, "PYTHONHASHSEED": "7"}
    there = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(views), env=env, capture_output=True)
    assert there.stdout.decode().strip() == str(here), there.stderr
