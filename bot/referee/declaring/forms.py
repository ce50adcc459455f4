"""Menus and forms. Both stand for buttons, whose ids are all their state, so they outlive a restart."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from bot.referee.declaring.declare import H, press, read_button
from bot.referee.messages import Answer, Blank, Button, Buttons, Form, in_rows
from rules import limits
from rules.names import clipped, pick, tidy, within
from rules.refusal import Refusal

MOST_ENTRIES = 25

_PAGE = 3 * MOST_ENTRIES
_LABEL = 74  # leaves room to number those that are alike

FORMS: dict[str, Callable[..., Form]] = {}


def menu(prompt: str, entries: Sequence[Button]) -> tuple[tuple[Button, ...], ...]:
    """Rows that show these buttons as menus, one for each 25. Picking an entry presses it."""
    return tuple(
        tuple(replace(entry, menu=f"{prompt} (more)" if number else prompt) for entry in row)
        for number, row in enumerate(in_rows(told_apart(entries), MOST_ENTRIES))
    )


def paged(prompt: str, entries: Sequence[Button], page: int, turn: Callable[[int], str]) -> Buttons:
    """Three menus at most, and a row to reach the rest. `turn` gives the id of the button for a page, from 0."""
    pages = in_rows(entries, _PAGE) or ((),)
    page = min(page, len(pages) - 1)
    turns = tuple(Button(f"Page {n + 1}", turn(n), disabled=n == page) for n in range(len(pages)))
    return (*menu(prompt, pages[page]), *([turns] if pages[1:] else []))


def told_apart(buttons: Sequence[Button]) -> Iterator[Button]:
    """A label that repeats an earlier one gets a number."""
    seen: Counter[str] = Counter()
    for button in buttons:
        label = clipped(button.label, _LABEL)
        seen[label] += 1
        yield replace(button, label=label if seen[label] == 1 else f"{label} ({seen[label]})")


def form(name: str, question: str, example: str = "") -> Callable[[H], H]:
    """As `form_from`, for one line of text."""
    return form_from(name, lambda *_: Form((Blank("answer", question, example),)))


def form_from(name: str, make: Callable[..., Form]) -> Callable[[H], H]:
    """Register `async def handler(table, *arguments: str)` for `button_id(name, …)`, whose press opens a form.

    The handler runs only once the form is sent, and its last arguments are the answers. The form must be Discord's
    first answer, so `make` has no battle to look at: it is given the button's arguments alone.
    """
    FORMS[name] = make
    return press(name)


def form_of(button: str) -> Form | None:
    """A front end asks this before it acknowledges a press."""
    name, arguments = read_button(button)
    return FORMS[name](*arguments) if name in FORMS else None


def read_answers(asked: Form, answers: Sequence[Answer]) -> list[Answer]:
    """One for each blank, in order. A blank that was left alone has its default."""
    padded = [*answers, *[""] * len(asked.blanks)]
    return [_read_answer(blank, answer) for blank, answer in zip(asked.blanks, padded, strict=False)]


def _read_answer(blank: Blank, answer: Answer) -> Answer:
    if not isinstance(answer, str):
        return answer
    if not tidy(answer):
        if blank.default is None:
            raise Refusal("unreadable", f"The form was left empty. It asks for: {blank.question}.")
        return blank.default
    within(answer, limits.OPTION_LENGTH, blank.name)
    return pick(answer, blank.choices, blank.name) if blank.choices else tidy(answer)
