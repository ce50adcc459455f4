"""Running one command at a table, whether it was typed or pressed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from bot.referee.declaring.declare import COMMANDS, Command, Needs, Value, Who, button_id, press
from bot.referee.declaring.values import read_values
from bot.referee.documents import Document
from bot.referee.messages import LABEL_LENGTH, Button, Buttons, Reply, in_rows
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON
from bot.referee.words import wording
from rules.battle.parts.games import HOSTS_DEADLINE, HostedGame
from rules.battle.units import Unit
from rules.names import clipped, listed, quoted
from rules.refusal import Refusal

_MOST_BUTTONS = 25
# What a table lets players do because a GM is watching.
_ON_TRUST = {"hit", "heal", "unit add", "unit edit", "unit remove", "area add", "initiative", "delay", "ready"}
_IN_GAMES = {
    "battle invite": "friends join by tapping Claim a unit, under the map",
    "battle pause": f"it waits {HOSTS_DEADLINE.days} days for each move",
    "battle set": "its difficulty is chosen as it starts",
}


class WhichUnit(Refusal):
    """The `option` that names a unit was left out, and several can be meant.

    The answer goes stale once that unit has moved, unless the question is `lasting`.
    """

    def __init__(
        self, units: Sequence[Unit], *, all_too: bool = False, option: str = "unit", lasting: bool = False
    ) -> None:
        super().__init__("ambiguous", f"Which unit: {listed((unit.name for unit in units), 'or', 8)}?")
        self.units, self.all_too, self.option, self.lasting = units, all_too, option, lasting


@dataclass(frozen=True)
class Shortcut:
    """A command on a button. It goes stale once any unit in `moves` has made another move than that many."""

    label: str
    command: str
    values: Mapping[str, str | int | bool]
    moves: Mapping[str, int] = field(default_factory=dict)
    in_place: bool = False


@dataclass(frozen=True)
class _Shortcuts:
    battle: int | None
    person: int
    shortcuts: tuple[Shortcut, ...]


_SHORTCUTS: Document[_Shortcuts] = Document(_Shortcuts)


async def perform(table: Table, name: str, values: Mapping[str, Value]) -> Reply:
    if name not in COMMANDS:
        raise Refusal("not_found", f"There is no command {quoted('/' + name)}. See /help.")
    command = COMMANDS[name]
    authorise(table, command)
    try:
        return await command.handler(table, **read_values(command, values))
    except WhichUnit as question:
        typed = {key: value for key, value in values.items() if isinstance(value, str | int)}
        if len(typed) < len(values):  # a button cannot carry a person or a file, and must not drop one
            raise Refusal("ambiguous", f"{question.message} Send the command again, with unit.") from None
        groups = [(unit.name, [unit]) for unit in question.units[: _MOST_BUTTONS - 1]]
        if question.all_too:
            groups.append(("All of them", list(question.units)))
        lasting = question.lasting
        choices = [
            Shortcut(label, name, {**typed, question.option: exactly(units)}, moves_of(() if lasting else units))
            for label, units in groups
        ]
        return replace(wording.refused(question), buttons=await shortcuts(table, choices))


async def perform_pressed(table: Table, name: str, values: Mapping[str, Value]) -> Reply:
    """For a button that stands for a command, which the log then names."""
    table.command = name
    return await perform(table, name, values)


def exactly(units: Sequence[Unit]) -> str:
    """A `unit` option for a shortcut, which still means these units after they are renamed."""
    return "id:" + ",".join(unit.id for unit in units)


def moves_of(units: Sequence[Unit]) -> dict[str, int]:
    return {unit.id: unit.moves for unit in units}


def authorise(table: Table, command: Command) -> None:
    if command.needs is Needs.NOTHING:
        return
    view = table.view
    if command.needs is Needs.BATTLE and view.status == "ended":
        start = "/play" if view.game else "/battle new"
        raise Refusal("not_found", f"{view.name} has ended. Start the next battle with {start}.")
    if view.game:
        _authorise_in_game(table, view.game, command)
        return
    managing = command.who is Who.GM_OR_MANAGER and table.caller.manages_server
    if command.who is not Who.ANYONE and not table.is_gm and not managing:
        gms = listed((gm.name for gm in view.gms), "or", 4) or "nobody"
        raise Refusal("forbidden", f"Only {command.who.value} may use /{command.name}. The GM here is {gms}.")


def _authorise_in_game(table: Table, game: HostedGame, command: Command) -> None:
    if command.name == "battle end":
        if table.person.id != game.host.id and not table.caller.manages_server:
            raise Refusal("forbidden", f"Only {game.host.name}, or a member with Manage Server, may end this battle.")
    elif not is_for_games(command):
        why = _IN_GAMES.get(command.name, "it is won by moving alone")
        raise Refusal("forbidden", f"There is no /{command.name} in /play: {why}.")


def is_for_games(command: Command) -> bool:
    return command.who is Who.ANYONE and command.name not in _ON_TRUST


async def shortcuts(table: Table, choices: Sequence[Shortcut]) -> Buttons:
    """Buttons that run these commands for the caller, after a restart too."""
    if not choices:
        return ()
    battle = table.stored.id if table.stored else None
    document = _SHORTCUTS.write(_Shortcuts(battle, table.person.id, tuple(choices)))
    draft = await table.store.drafts.add(document, table.now, battle=battle, person=table.person.id)
    return in_rows(
        Button(clipped(choice.label, LABEL_LENGTH), button_id("run", draft.id, index, in_place=choice.in_place))
        for index, choice in enumerate(choices)
    )


async def offer_thread(table: Table, name: str, values: Mapping[str, str]) -> Reply:
    """Refuse to start a battle where there is one, with a button that starts it in a thread."""
    refusal = wording.refused(table.taken())
    way_out = [Shortcut("Start in a new thread", name, {**values, "thread": True}, in_place=True)]
    return replace(refusal, buttons=await shortcuts(table, way_out * table.has_threads))


@press("run")
async def run_shortcut(table: Table, draft_id: str, index: str) -> Reply:
    draft = await table.store.drafts.get(draft_id)
    if draft is None:
        raise MOVED_ON
    saved = _SHORTCUTS.read(draft.document)
    if saved.person != table.person.id:
        raise Refusal("forbidden", "That button is someone else's.")
    choice = saved.shortcuts[int(index)]
    if saved.battle is not None and (table.stored is None or table.stored.id != saved.battle):
        raise MOVED_ON
    if any(not table.view.knows(id) or table.view.unit(id).moves != moves for id, moves in choice.moves.items()):
        raise MOVED_ON
    return await perform_pressed(table, choice.command, choice.values)
