"""What players ask of the GM: a place on a side, its secrets, or a hit. A GM answers with a button."""

from collections.abc import Sequence
from dataclasses import replace

from bot.referee.declaring.declare import button_id, digest
from bot.referee.documents import Letter
from bot.referee.messages import MOST_ROWS, Button, Reply
from bot.referee.table import Table
from bot.referee.words import wording
from bot.referee.words.text import bold, mention, named
from rules import limits
from rules.battle import sides
from rules.battle.events import RequestsSet
from rules.battle.state import Battle, Request, RequestKind
from rules.battle.units import Person, Unit
from rules.names import clipped, counted, listed
from rules.refusal import Refusal

_SHOWN = 2
_VERBS = {"add": "add {} to side {}", "side": "move {} to side {}", "claim": "claim {}, of side {}"}


def ask(table: Table, kind: RequestKind, units: Sequence[Unit]) -> Reply:
    """Ask for the battle to have these units. It replaces the caller's earlier request for the same ones."""
    battle, names = table.battle, [unit.name for unit in units]
    theirs = [each for each in battle.requests if each.person.id == table.person.id]
    kept = [each for each in battle.requests if each not in theirs or [unit.name for unit in each.units] != names]
    if sum(each in theirs for each in kept) >= limits.REQUESTS:
        raise Refusal("limit", f"You have {limits.REQUESTS} requests waiting, which is the most. Ask the GM to answer.")
    request = Request(_mark(table.person.id, table.now), table.person, kind, tuple(units))
    table.emit(RequestsSet((*kept, request)))
    if not any(unit.hidden for unit in units):
        gms = () if theirs else battle.gms
        text = " ".join(["🙋", *map(mention, gms), _asks(request, mention(table.person))])
        table.post.letters.append((None, Letter(text, gms, (answers("request", request.id),))))
    wish = _VERBS[kind].format(wording.names(units), bold(units[0].side))
    return Reply(f"I have asked the GM to let you {wish}. Nothing changes until they answer.", facts={"asked": True})


def _asks(request: Request, who: str) -> str:
    return f"{who} asks to {_VERBS[request.kind].format(wording.names(request.units), bold(request.units[0].side))}."


def _mark(*facts: object) -> str:
    return digest(repr(facts))


def secrets_mark(side: str, people: Sequence[Person]) -> str:
    """A button shares a side's secrets only with those whom its message named."""
    return _mark(side, [person.id for person in people])


def answers(name: str, id: str, whom: str = "") -> tuple[Button, ...]:
    return (
        Button(clipped(f"Allow {whom}".strip(), 40), button_id(name, id, "yes"), "success"),
        Button(clipped(f"Refuse {whom}".strip(), 40), button_id(name, id, "no")),
    )


def _questions(battle: Battle) -> list[tuple[str, str, str, str]]:
    """Each with its button's name and id, and whom it concerns."""
    found = [(_asks(each, named(each.person)), "request", each.id, each.person.name) for each in battle.requests]
    found += [(each.words, "hit_answer", each.id, each.by.name) for each in battle.asked_hits]
    for side, people in sides.left_in_the_dark(battle).items():
        text = (
            f"{listed(map(named, people), most=8)} joined {bold(side)} unasked. "
            "May they see its hidden units, notes and exact hit points?"
        )
        found.append((text, "secrets", secrets_mark(side, people), side))
    return found


def with_questions(reply: Reply, table: Table) -> Reply:
    """A GM's reply, with what waits for their answer. No post may ask about secrets, since it would tell of them."""
    if not table.is_gm or table.battle.status == "ended" or not (questions := _questions(table.battle)):
        return reply
    shown = questions[: min(_SHOWN, MOST_ROWS - len(reply.buttons))]
    lines = [f"🙋 {text}" for text, *_ in shown]
    if more := len(questions) - len(shown):
        lines.append(f"🙋 {counted(more, 'more question')} will follow. /status shows the next.")
    rows = [answers(name, id, whom if len(shown) > 1 else "") for _, name, id, whom in shown]
    return replace(reply, text="\n".join(filter(None, [reply.text, *lines])), buttons=(*reply.buttons, *rows))
