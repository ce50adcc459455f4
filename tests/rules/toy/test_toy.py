"""A new system is one folder and one line, and a new word one entry. The conformance suite tries the toy too."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from rules.field import Piece
from rules.grid.notation.dialect import GridVerb
from rules.grid.notation.terms import Target, Term
from rules.grid.words.places import TO
from rules.grid.words.steering import FORWARD
from rules.grid.words.table import table
from rules.system import WordHelp
from rules.systems import SYSTEMS
from rules.systems.zones.orders import words
from rules.systems.zones.orders.notation import ZoneVerb
from tests.rules.grid.battles import Battle, where
from tests.rules.systems.zone_maps import drawn
from tests.rules.toy.system import DIALECT, DODGE, Frog, Frogs


@pytest.fixture
def pond(monkeypatch):
    monkeypatch.setitem(SYSTEMS, "frogs", Frogs())
    return Battle("frogs").add("frog", "C8", "N").add("toad", "C5", name="Heron", side="red")


@pytest.fixture
def speaking(monkeypatch):
    def speak(verbs):
        for owner in (Frog, Frogs):
            monkeypatch.setattr(owner, "dialect", replace(DIALECT, verbs=verbs))

    return speak


def test_its_words_are_read_judged_spelled_and_told(pond):
    course = pond.plan("Duck then f, croak at her")
    assert (where(course), course.left) == (("C8", 0, "N"), 0)
    assert course.order == "dodge f croak at Heron"
    assert course.words == "dodges to C9, moves 1 square and croaks at Heron"
    assert "a frog dodges once a move" in pond.refusal("dodge, duck").message
    assert "Did you mean “dodge”?" in pond.refusal("dodeg", "unreadable").message
    assert "must be followed by a unit's name" in pond.refusal("croak", "unreadable").message


def test_its_words_are_no_other_systems(pond):
    assert "is not a word of frogs orders" in pond.refusal("double", "unreadable").message
    assert "is not a word of cubes orders" in Battle("cubes").add("hawk").refusal("dodge", "unreadable").message


def test_the_pad_has_a_key_for_each_while_it_is_legal(pond):
    keys = pond.keys()
    assert (keys["Dodge back"].order, keys["Croak at Heron"].order) == ("dodge", "croak at Heron")
    assert "Croak at One" not in keys
    assert "Dodge back" not in pond.keys("dodge")


def test_searches_use_its_step(pond):
    assert pond.plan("to C9").order == "dodge"  # turning round would take four points


def test_the_bot_helps_suggests_and_plays_it(tmp_path):
    command = [sys.executable, "-m", "tests.rules.toy.play", str(tmp_path)]
    seen = json.loads(subprocess.check_output(command, cwd=Path(__file__).parents[3]))
    assert "A square back for 1 point, once a move" in seen["help"]
    assert "dodge" in seen["suggested"]["dod"]
    assert "f dodge" in seen["suggested"]["f"]
    assert "dodge, croak at Heron" in seen["suggested"]["dodge, croak at he"]
    assert "dodges to C9 and croaks at Heron" in seen["moved"]


def _read_pester(reader):
    return (
        Term("to pester", label="to pester", target=Target(piece=reader.piece())) if reader.take("to pester ") else None
    )


def test_a_word_that_searches_and_starts_with_to_yields_to_a_whole_name(pond, speaking):
    speaking(table(*DIALECT.verbs, GridVerb(name="to pester", takes="grammar", read=_read_pester, seek=TO.seek)))
    assert pond.system.searches(pond.field, "to pester Heron") == 1
    assert where(pond.plan("to pester Heron"))[0] == "C6"
    pond.add("toad", "C9", name="Pester Heron")
    assert where(pond.plan("to pester Heron"))[0] == "C8"  # beside that one already


def test_a_system_may_go_without_the_words_for_facing(pond, speaking):
    speaking(table(FORWARD, DODGE, without=("turn", "face", "head", "come about", "mode", "double")))
    assert "is not a word of frogs orders" in pond.refusal("left", "unreadable").message
    assert {"Forward", "Left", "Right", "Come about"} & set(pond.keys()) == {"Forward"}


def _rest(walk, _):
    walk.left = 0
    return "rest"


def test_a_new_word_of_zones_is_one_entry_and_yields_to_a_whole_name(request):
    line = WordHelp("rest", "give up the moves that are left")
    words.VERBS.append(ZoneVerb(name="rest", help=(line,), rule=_rest, alone=True, keys=lambda _: [("Rest", "rest")]))
    request.addfinalizer(words.VERBS.pop)
    zones = SYSTEMS["zones"]

    def in_the_yard(neighbour):
        field = drawn({"Yard": ("A1:E5", 1), neighbour: ("E1:I5", 1)})
        return field, Piece("one", "One", "blue", {"speed": "1"}, zones.place(field, {}, "Yard")[0])

    course = zones.plan(*in_the_yard("Gate"), "Rest")
    assert (course.order, course.left) == ("rest", 0)
    assert line in zones.words
    assert ("Rest", "rest") in [(key.label, key.order) for row in zones.keys(*in_the_yard("Gate"), "") for key in row]
    assert zones.plan(*in_the_yard("Rest"), "rest").order == "to Rest"
