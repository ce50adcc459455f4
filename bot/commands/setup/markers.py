"""/marker add and /marker remove: named places and things on the map."""

from dataclasses import replace
from hashlib import blake2s
from typing import Annotated

from bot.commands.options import markers
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, Who, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words import goals
from bot.referee.words.text import bold, code, plain
from rules import limits
from rules.battle.events import MarkersSet
from rules.battle.knowledge import Secret
from rules.battle.view import View
from rules.field import Marker
from rules.markers import read_marker
from rules.names import fold, listed, new_name, quoted
from rules.refusal import Refusal


def _places(asking: Asking) -> Suggestions:
    if (view := asking.view) is None:
        return ()
    places = view.system.places(view.field) or view.system.surveyor(view.field).ways_out()
    return [*places, *(unit.name for unit in view.units if unit.active)]


@command("marker add", "name:Gate at:east edge 7-13", Who.GM)
async def add(
    table: Table,
    name: Annotated[str, About("What to call it. The name of one that is there moves it", markers)],
    at: Annotated[str, About("Cells like B2:D4, east edge, east edge 1-6, a unit, or a zone's place or side", _places)],
    altitude: Annotated[str | None, About("The one altitude at which a unit is there. Any, if left out")] = None,
    carried: Annotated[bool | None, About("A unit picks it up by ending a move on it")] = None,
) -> Reply:
    """Put a named place or thing on the map. It is a destination, and a goal can name it."""
    view, name = table.view, new_name(name)
    old = next((each for each in view.markers if fold(each.name) == fold(name)), None)
    if not old and len(view.markers) >= limits.MARKERS:
        raise Refusal("limit", f"A map may have {limits.MARKERS} markers. Take one off with /marker remove.")
    if any(fold(unit.name) == fold(name) for unit in view.units):
        raise Refusal("ambiguous", f"There is a unit called {quoted(name)}. Choose another name.")
    id = old.id if old else blake2s(repr((table.now, name)).encode(), digest_size=6).hexdigest()
    marker = _laid(
        view, Marker(id, name, carried=bool(old and old.carried) if carried is None else carried), at, altitude
    )
    table.emit(MarkersSet(tuple({each.id: each for each in (*view.markers, marker)}.values())))
    where = f"{plain(goals.whereabouts(table.view, marker))}{', and can be carried' * (marker.carried and marker.lies)}"
    table.announce(f"🚩 {bold(name)} is {'now ' * bool(old)}{where}.", secret=_secret(table, marker))
    hint = f"Units go there with {code(f'to {name}')}, and /goal add makes it a way to win."
    return table.done("" if old or view.goals or view.markers or table.pressed else hint)


def _laid(view: View, marker: Marker, at: str, altitude: str | None) -> Marker:
    """At a unit, one that can be carried is in its hands, and any other is where it stands."""
    if lacking := view.system.map_lacks(view.board):
        raise Refusal("incomplete", f"There is nowhere for a marker yet. First, {lacking}.")
    surveyor = view.system.surveyor(view.field)
    unit = next((each for each in view.units if fold(each.name) == fold(at) and each.active), None)
    if unit is None or view.system.is_place(view.field, at):
        return surveyor.lay(marker, at, altitude)
    if marker.carried and altitude:
        raise Refusal("illegal", f"It would be as high as {unit.name}, which carries it. Leave altitude out.")
    laid = surveyor.lay(marker, surveyor.nearest(surveyor.dropped(marker, unit.piece)), altitude)
    return replace(laid, cells=(), spots=(), carrier=unit.id) if marker.carried else laid


def _secret(table: Table, marker: Marker) -> Secret | None:
    """Only the GMs hear of one that the channel does not know the whole of."""
    return None if replace(marker, dropped_by=None) in table.public_view.markers else Secret()


@command("marker remove", "name:Gate", Who.GM)
async def remove(table: Table, name: Annotated[str, About("The marker", markers)]) -> Reply:
    """Take a marker off the map."""
    view = table.view
    marker = read_marker(view.field, name)
    if needing := [str(number) for number, goal in enumerate(view.goals, 1) if marker.id in goal.marked]:
        advice = "Remove that first with /goal remove, or move the marker with /marker add."
        raise Refusal("illegal", f"{marker.name} is needed by goal {listed(needing)}. {advice}")
    secret = _secret(table, marker)
    table.emit(MarkersSet(tuple(each for each in view.markers if each.id != marker.id)))
    table.announce(f"The marker {bold(marker.name)} is gone.", secret=secret)
    return table.done()
