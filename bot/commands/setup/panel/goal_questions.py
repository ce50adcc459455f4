"""What the panel asks about a new goal. Each pick stands for some options of `/goal add`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from bot.commands.setup.panel.editing import unit_entries
from bot.referee.answering.perform import exactly
from bot.referee.declaring.declare import digest
from bot.referee.messages import Blank
from rules.battle.view import View
from rules.field import Marker
from rules.names import capitalised, counted, fold
from rules.refusal import Refusal

Values = Mapping[str, str]

# A form is made from its button's id alone, which has a letter for each blank.
BLANKS = {
    "n": Blank("count", "How many of them does it take?", default="1"),
    "a": Blank("count", "How many of them does it take?", "All, if left empty", default=""),
    "h": Blank("rounds", "For how many rounds in a row?", default="1"),
    "s": Blank("rounds", "Until the end of which round?", "10"),
    "d": Blank("roll", "Which dice?", "4dF, or 1d20+3"),
    "t": Blank("needs", "What must they come to?", "12"),
    "c": Blank("catchers", "How many catchers must be near?", default="1"),
    "r": Blank("range", "How near?", "2 cells, or 2 zones", default="", note="Right by it, if left empty"),
    "b": Blank("busy", "Who keeps a catcher busy by being as near?", "Nobody", choices=("any enemy",), default=""),
}


class Pick(NamedTuple):
    """One answer to a question. It may leave some `blanks` to fill in at the end."""

    label: str
    values: Values
    note: str = ""
    blanks: str = ""

    @property
    def answer(self) -> str:
        """How a button's id names it."""
        return digest(repr(self.values), 8)


class Question(NamedTuple):
    prompt: str
    picks: Callable[[View, Values], Iterable[Pick]]
    applies: Callable[[View, Values], bool] = lambda _view, _values: True


_KINDS = (
    Pick("Reach a marker", {"kind": "reach"}, "End a move on it"),
    Pick("Escape by a marker", {"kind": "reach", "exit": "yes"}, "Leave the map there"),
    Pick("Hold a marker", {"kind": "hold"}, "Be there, with no enemy, as rounds end", "h"),
    Pick("Catch enemies", {"kind": "catch"}, "Get near them"),
    Pick("Defeat enemies", {"kind": "defeat"}, "Have them down or gone"),
    Pick("Survive", {"kind": "survive"}, "Last until a round ends", "s"),
)


def _sides(view: View, _: Values) -> Iterator[Pick]:
    for side in view.sides:
        if size := sum(unit.side == side for unit in view.units):
            yield Pick(capitalised(side), {"side": side}, counted(size, "unit"))


def _is_hostile(values: Values) -> bool:
    return values["kind"] in ("catch", "defeat")


def _units(view: View, values: Values) -> Iterator[Pick]:
    hostile, count = _is_hostile(values), "a" if values["kind"] == "defeat" else "n"
    units = [unit for unit in view.units if (unit.side == values["side"]) != hostile]
    yield Pick("Any or all of them" if hostile else "Any of its units", {}, blanks=count * bool(units[1:]))
    if values["kind"] == "catch":
        yield from (Pick(f"Whoever carries {it.name}", {"carrying": it.name}) for it in _to_carry(view, values))
    sides, names = dict.fromkeys(unit.side for unit in units), {fold(unit.name) for unit in view.units}
    for side in sides if len(sides) > 1 else ():
        if fold(side) not in names:
            yield Pick(f"The {side} side", {"units": side}, blanks=count)
    for entry in unit_entries(view, units):
        yield Pick(entry.label, {"units": exactly(entry.units)}, entry.note, count * bool(entry.units[1:]))


def _markers(view: View, values: Values) -> Iterator[Pick]:
    surveyor = view.system.surveyor(view.field)
    for marker in view.markers:
        if "exit" not in values or (not marker.carried and surveyor.is_way_out(marker)):
            yield Pick(marker.name, {"marker": marker.name})


def _to_carry(view: View, values: Values) -> list[Marker]:
    return [marker for marker in view.markers if marker.carried and marker.name != values.get("marker")]


def _loads(view: View, values: Values) -> list[Pick]:
    return [Pick("Nothing", {}), *(Pick(it.name, {"carrying": it.name}) for it in _to_carry(view, values))]


def _catches(view: View, _: Values) -> Iterator[Pick]:
    yield Pick("By being near", {}, "As a round ends", "chrb")
    yield Pick("By a roll of dice", {"roll": ""}, "As a catcher ends its move near it", "dtrb")
    for contest in view.system.contests:
        yield Pick(f"By winning a {contest}", {"roll": contest}, "As a catcher ends its move near it", "crb")


_QUESTIONS = (
    Question("How is it won?", lambda _view, _values: _KINDS),
    Question("Which marker?", _markers, lambda _, values: values["kind"] in ("reach", "hold")),
    Question("Which side wins by it?", _sides),
    Question("Who must do it?", _units, lambda _, values: "marker" in values),
    Question("Which enemies?", _units, lambda _, values: _is_hostile(values)),
    Question("Carrying what?", _loads, lambda view, values: "marker" in values and bool(_to_carry(view, values))),
    Question("How is a catch made?", _catches, lambda _, values: values["kind"] == "catch"),
)


def values_of(picks: Sequence[Pick]) -> dict[str, str]:
    return {name: value for pick in picks for name, value in pick.values.items()}


def blanks_of(picks: Sequence[Pick]) -> str:
    return "".join(letter for letter in BLANKS if any(letter in pick.blanks for pick in picks))


def next_question(view: View, picks: Sequence[Pick]) -> Question | None:
    """Whether one applies rests only on the picks before it."""
    values = values_of(picks)
    return next(islice((each for each in _QUESTIONS if each.applies(view, values)), len(picks), None), None)


def picked(view: View, answers: Sequence[str]) -> list[Pick]:
    picks: list[Pick] = []
    for answer in answers:
        question = next_question(view, picks)
        offered = question.picks(view, values_of(picks)) if question else ()
        if not (pick := next((each for each in offered if each.answer == answer), None)):
            raise Refusal("stale", "A unit or a marker of that goal has changed. Go back, and start it again.")
        picks.append(pick)
    return picks
