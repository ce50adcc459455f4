"""What autocomplete knows as someone types."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.referee.messages import Caller, Suggestion
from rules.battle.view import View
from rules.names import fold

if TYPE_CHECKING:  # search workers would pay for SQLAlchemy in memory
    from storage.store import Store

MOST_SUGGESTIONS = 25
SUGGESTION_LENGTH = 100


@dataclass(frozen=True)
class Asking:
    """`typed` is the option being filled in, and `values` are the others so far. `view` is the caller's own."""

    caller: Caller
    view: View | None
    typed: str
    values: Mapping[str, str]
    store: "Store"


Suggestions = Iterable[Suggestion | str]  # a plain string is offered only if it matches what has been typed
Suggester = Callable[[Asking], Suggestions | Awaitable[Suggestions]]


def offered(suggestions: Suggestions, typed: str) -> list[Suggestion]:
    """Those that fit Discord. Plain strings must match what was typed, and those that begin with it come first."""
    wanted = fold(typed)
    fitting = [each for each in suggestions if isinstance(each, Suggestion) or wanted in fold(each)]
    fitting.sort(key=lambda each: isinstance(each, str) and not fold(each).startswith(wanted))
    choices = (each if isinstance(each, Suggestion) else Suggestion(each, each) for each in fitting)
    usable = (each for each in choices if each.value and max(len(each.value), len(each.label)) <= SUGGESTION_LENGTH)
    return list(dict.fromkeys(usable))[:MOST_SUGGESTIONS]


def annotated(value: str, note: str) -> Suggestion:
    """A suggestion with a note in brackets, which is ignored if a client sends the label in place of the value."""
    room = SUGGESTION_LENGTH - len(value) - len(" ()")
    note = note.translate(str.maketrans("", "", "()[]{}"))
    if room < 8 or not note:
        return Suggestion(value, value)
    return Suggestion(f"{value} ({note if len(note) <= room else note[: room - 1] + '…'})".strip(), value)


def without_note(text: str) -> str:
    return text.partition(" (")[0].strip()
