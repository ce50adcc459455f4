"""Autocomplete for an order: where it ends so far, or what is wrong with it, and the legal next steps."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from bot.commands import choosing
from bot.referee.answering.perform import WhichUnit
from bot.referee.declaring.asking import SUGGESTION_LENGTH, Asking, Suggestions, annotated
from bot.referee.messages import Suggestion
from bot.referee.turns import auto
from bot.referee.words import wording
from rules.answers import Course
from rules.battle.parts.games import is_of_use
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import fold, tidy
from rules.refusal import Refusal

_AUTO_NOTE = "I choose the move"
_SHOWN = 25
_NOTE = re.compile(r"\s*\([^()]*\)")
_LAST_WORD = re.compile(r"(?P<head>.*?)(?P<begun>[a-z]+)", re.IGNORECASE)
_LAST_TO = re.compile(r"(?P<head>.*\bto)\b ?(?P<begun>.*)", re.IGNORECASE)
_EXAMPLE_WORD = re.compile(r"\b[a-z]{3,}\b")


def next_steps(asking: Asking) -> Suggestions:
    """It makes one light search at most, so that it keeps up with the keyboard."""
    view, typed = asking.view, tidy(_NOTE.sub("", asking.typed))
    if view is None or len(typed) > SUGGESTION_LENGTH:
        return ()
    try:
        unit = choosing.looked_at(view, asking.values.get("unit") or None)[0]
    except WhichUnit:
        first = annotated(typed or view.system.example_order, "fill in unit first, to see where this ends")
        return [first, *_left_to_auto(view, None, typed)]
    autos = list(_left_to_auto(view, unit, typed)) if view.commands(unit) else []
    with suppress(Refusal):
        if auto.stance_of(view, unit, typed):
            return autos or [annotated(typed, _AUTO_NOTE)]
    steps = [each for each in _steps(view, unit, typed) if not view.game or is_of_use(each.value)]
    if len(typed) > 1:
        return [*autos, *steps]
    return [*steps[: _SHOWN - len(autos)], *autos]


def _left_to_auto(view: View, unit: Unit | None, typed: str) -> Iterator[Suggestion]:
    """With nothing typed, `auto` alone."""
    begun = fold(typed)
    if "auto".startswith(begun):
        yield annotated("auto", _AUTO_NOTE)
    allies = [each.name for each in view.units if each.active and unit and each.side == unit.side and each != unit]
    places = [*(marker.name for marker in view.markers), *view.system.places(view.field)]
    for order in dict.fromkeys([*(f"guard {name}" for name in places), *(f"escort {name}" for name in allies)]):
        if begun[1:] and fold(order).startswith(begun):
            yield annotated(order, _AUTO_NOTE)


def _steps(view: View, unit: Unit, typed: str) -> list[Suggestion]:
    names = [*_destinations(view, unit, typed), *_attacks(view, unit, typed), *_contacts(view, unit, typed)]
    try:
        if not _is_quick(view, unit, typed):
            return [annotated(typed, "send it, and I will look for the way"), *names]
        course = _plan(view, unit, typed)
    except Refusal as refusal:
        words = _completions(view, typed) if refusal.code == "unreadable" else []
        wrong = annotated(typed, "✖ " + refusal.message.replace(" (", ", "))
        so_far = _keys(view, unit, typed.rpartition(" ")[0])  # the last word may be half typed
        return [*names, *words, wrong, *_endings(view, unit, [*_spelled_out(view, refusal.offers), *so_far])]
    order = course.order if view.system.searches(view.field_ahead, typed) else typed
    following = [*_keys(view, unit, order), *_spelled_out(view, () if course.complete else course.offers)]
    return [_ending(view, typed, course), *names, *_endings(view, unit, [each for each in following if each != typed])]


def _is_quick(view: View, unit: Unit, order: str) -> bool:
    return view.system.effort_to_plan(view.field_ahead, unit.piece, order) == "light"


def _plan(view: View, unit: Unit, order: str) -> Course:
    return view.system.plan(view.field_ahead, unit.piece, order, finish=not view.ends_by_hand)


def _keys(view: View, unit: Unit, order: str) -> list[str]:
    with suppress(Refusal):
        if not view.system.searches(view.field_ahead, order):
            rows = view.system.keys(view.field_ahead, unit.piece, order)
            return [key.order for row in rows for key in row if key.legal]
    return []


def _spelled_out(view: View, offers: Iterable[str]) -> list[str]:
    """Those that need no search, as no key does."""
    return [offer for offer in offers if not view.system.searches(view.field_ahead, offer)]


def _endings(view: View, unit: Unit, orders: list[str]) -> Iterator[Suggestion]:
    for order in dict.fromkeys(filter(None, orders)):
        with suppress(Refusal):
            yield _ending(view, order, _plan(view, unit, order))


def _ending(view: View, order: str, course: Course) -> Suggestion:
    warning = ", risky" if course.risks else "" if course.complete else ", not finished"
    where = wording.place(view, wording.at_end(view, course)).removeprefix("at ")
    return annotated(order, f"{where}, {wording.budget(view, course.left)}{warning}")


def _completions(view: View, typed: str) -> list[Suggestion]:
    """The system's words that begin as the last one typed does."""
    found = _LAST_WORD.fullmatch(typed)
    if not found:
        return []
    examples = " ".join(word.example for word in view.system.words)
    begun = found["begun"].lower()
    words = [
        word for word in dict.fromkeys(_EXAMPLE_WORD.findall(examples)) if word.startswith(begun) and word != begun
    ]
    return [Suggestion(found["head"] + word, found["head"] + word) for word in words]


def _attacks(view: View, unit: Unit, typed: str) -> Iterator[Suggestion]:
    """After `to`, each enemy to attack; and after that, each attack to do it with."""
    found = _LAST_TO.fullmatch(typed)
    if not found or not unit.attacks:
        return
    begun = fold(found["begun"])
    for enemy in view.enemies(unit):
        goal = f"attack {enemy.name}"
        if fold(goal).startswith(begun) and fold(goal) != begun:
            yield Suggestion(f"{found['head']} {goal}", f"{found['head']} {goal}")
        for order in (f"{goal} with {attack.name}" for attack in unit.attacks if begun.startswith(fold(goal))):
            if fold(order).startswith(begun) and fold(order) != begun:
                yield Suggestion(f"{found['head']} {order}", f"{found['head']} {order}")


def _contacts(view: View, unit: Unit, typed: str) -> Iterator[Suggestion]:
    """While a word after `to` is being typed, each enemy to ram or to grapple."""
    found = _LAST_TO.fullmatch(typed)
    if not found or not (begun := fold(found["begun"])):
        return
    for verb in view.system.verbs:
        if f"to {verb.name}" in verb.leads and verb.name.startswith(begun) and verb.name != begun:
            orders = (f"{found['head']} {verb.name} {enemy.name}" for enemy in view.enemies(unit) if not enemy.riding)
            yield from (Suggestion(order, order) for order in orders)


def _destinations(view: View, unit: Unit, typed: str) -> Iterator[Suggestion]:
    """The names that fit what has been typed since a word that takes one."""
    leads = "|".join(re.escape(lead) for verb in view.system.verbs for lead in verb.leads)
    others = [other.name for other in view.units if other.active and other.id != unit.id]
    for found in re.finditer(rf"\b(?:{leads}) ", typed + " ", re.IGNORECASE):
        head, begun = (typed + " ")[: found.end()], fold(typed[found.end() :])
        going = fold(found[0]) in ("to", "toward")
        for name in [*(each.name for each in view.markers if going), *others, *view.system.places(view.field)]:
            if fold(name).startswith(begun) and fold(name) != begun:
                yield Suggestion(head + name, head + name)
