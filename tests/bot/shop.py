"""A menu of 30 wares on a button, each of which opens a form: all that the front ends need, with no battle."""

import pytest

from bot.referee.declaring.declare import COMMANDS, PRESSES, button_id
from bot.referee.declaring.forms import FORMS, menu
from bot.referee.documents import Letter
from bot.referee.messages import Blank, Button, Form, Reply
from rules.refusal import Refusal

LONG = "A ware whose name is far too long for the title of any form, " * 3


def _wares(in_place):
    names = ["Rope", "Rope", LONG, *(f"Ware {number}" for number in range(4, 31))]
    entries = [Button(name, button_id("buy", n, in_place=in_place), note=LONG) for n, name in enumerate(names, 1)]
    return menu("Pick a ware", [*entries[:-1], Button("Nothing", button_id("leave", in_place=in_place))])


async def _open(table, **_):
    table.post.letters.append((None, Letter("For sale.", buttons=_wares(in_place=False))))
    return Reply("For you.", buttons=_wares(in_place=True))


async def _buy(table, ware, answer):
    if not answer.isdigit():
        raise Refusal("unreadable", "That is no number.")
    return Reply(f"Bought {answer} of ware {ware}.")


async def _leave(table):
    return Reply("Goodbye.")


@pytest.fixture
def shop(monkeypatch):
    """`/help` opens it."""
    monkeypatch.setitem(COMMANDS, "help", type(COMMANDS["help"])(**{**vars(COMMANDS["help"]), "handler": _open}))
    monkeypatch.setitem(PRESSES, "buy", _buy)
    monkeypatch.setitem(PRESSES, "leave", _leave)
    monkeypatch.setitem(FORMS, "buy", lambda *_: Form((Blank("answer", "How many", "3"),)))
