"""Autocomplete for an order: where it ends so far, or what is wrong with it, and the legal next steps."""

import re
from collections.abc import Iterator
from contextlib import suppress

from bot.commands import choosing
from bot.referee import wording
from bot.referee.asking import Asking, annotated
from bot.referee.declare import Suggestions
from bot.referee.messages import Suggestion
from bot.referee.perform import WhichUnit
from rules.battle.units import Unit
from rules.battle.view import View
from rules.names import fold, tidy
from rules.refusal import Refusal

_NOTE = re.compile(r"\s*\([^()]*\)")
_BOUND_FOR = re.compile(r"(?P<head>.*?\b(?:to|behind|board|toward)\s+)(?P<name>(?!behind\b).*)", re.IGNORECASE)


def next_steps(asking: Asking) -> Suggestions:
    """It never searches, so that it keeps up with the keyboard."""
    view, typed = asking.view, tidy(_NOTE.sub("", asking.typed))
    if view is None:
        return ()
    try:
        unit = choosing.looked_at(view, asking.values.get("unit") or None)[0]
    except WhichUnit:
        return [annotated(typed or view.system.example_order, "fill in unit first, to see where this ends")]
    if view.system.searches(view.field_ahead, typed):
        return [annotated(typed, "I will find the way"), *_destinations(view, unit, typed)]
    return list(_judged(view, unit, typed))


def _judged(view: View, unit: Unit, typed: str) -> Iterator[Suggestion]:
    field, finish = view.field_ahead, not view.ends_by_hand
    try:
        course = view.system.plan(field, unit.piece, typed, finish=finish)
    except Refusal as refusal:
        yield from _destinations(view, unit, typed)
        yield annotated(typed, f"✖ {refusal.message}")
        orders = list(refusal.offers)
        with suppress(Refusal):  # the last word may be half typed
            orders += _keys(view, unit, typed.rpartition(" ")[0])
    else:
        orders = [typed, *_keys(view, unit, typed), *(() if course.complete else course.offers)]
    for order in dict.fromkeys(filter(None, orders)):
        with suppress(Refusal):
            if not view.system.searches(field, order):
                yield _ending(view, unit, order)


def _keys(view: View, unit: Unit, order: str) -> list[str]:
    return [key.order for row in view.system.keys(view.field_ahead, unit.piece, order) for key in row]


def _ending(view: View, unit: Unit, order: str) -> Suggestion:
    course = view.system.plan(view.field_ahead, unit.piece, order, finish=not view.ends_by_hand)
    warning = ", risky" if course.risks else "" if course.complete else ", not finished"
    where = wording.place(view, wording.at_end(view, course)).removeprefix("at ")
    return annotated(order, f"{where}, {wording.budget(view, course.left)}{warning}")


def _destinations(view: View, unit: Unit, typed: str) -> Iterator[Suggestion]:
    found = _BOUND_FOR.fullmatch(typed + " ")
    if not found:
        return
    others = [other.name for other in view.units if other.active and other.id != unit.id]
    for name in [*others, *view.system.places(view.field)]:
        if fold(name).startswith(fold(found["name"])):
            yield Suggestion(found["head"] + name, found["head"] + name)
