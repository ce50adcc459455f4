"""/range: how far apart two things are, and what lies between them."""

from typing import Annotated

from bot.commands import choosing
from bot.commands.look.sight_words import sighting_facts, sighting_words
from bot.commands.options import units_and_places
from bot.referee.declaring.declare import About, Needs, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.words import wording
from bot.referee.words.text import bold, plain
from rules import limits
from rules.battle.groups import read_unit
from rules.battle.sight.looking import measured
from rules.battle.view import View
from rules.board.fog.cells import unpacked
from rules.board.sight.seeing import bits_of
from rules.field import Marker, Piece
from rules.geometry.cells import read_cell
from rules.markers import LEAD, carrier_of, marker_called
from rules.names import fold
from rules.refusal import Refusal

End = Piece | Marker | str

_NOT_KNOWN = "That is in the fog, so sight and cover are not known."


@command("range", "from:Hawk to:Dragon", needs=Needs.ANY_BATTLE)
async def measure(
    table: Table,
    from_: Annotated[str, About("A unit, a group or a place", units_and_places)],
    to: Annotated[str, About("A unit, a group or a place", units_and_places)],
) -> Reply:
    """Measure the range between two units or places, with the bearing, arcs, sight and cover."""
    view = table.view
    pairs = [(one, other) for one in _ends(view, from_) for other in _ends(view, to)]
    if len(pairs) > limits.UNITS:
        raise Refusal("limit", f"That is {len(pairs)} ranges, and I measure at most {limits.UNITS} at once.")
    asked = [
        (*_placed(view, one, other), not (_in_the_dark(view, one) or _in_the_dark(view, other))) for one, other in pairs
    ]
    found, lines = await table.think(measured, view.system, view.field, asked), []
    for (one, other), (apart, sighting, limit) in zip(pairs, found, strict=True):
        words = f"{wording.sentence(apart.words)} {sighting_words(sighting, limit) if sighting else _NOT_KNOWN}"
        lines.append(f"{bold(_label(one))} to {bold(_label(other))}: {plain(words)}")
    distances = [apart.distance for apart, *_ in found if apart.distance is not None]
    if not distances:
        raise Refusal("unreachable", wording.sentence(found[0][0].words))
    apart, sighting, _ = next(each for each in found if each[0].distance == min(distances))
    facts = {**apart.facts, "range": wording.whole(min(distances)), **(sighting_facts(sighting) if sighting else {})}
    return Reply("\n".join(lines), facts=facts)


def _placed(view: View, one: End, other: End) -> tuple[Piece | str, Piece | str]:
    """A marker is measured to at its nearest part."""
    nearest = view.system.surveyor(view.field).nearest
    start = nearest(one) if isinstance(one, Marker) else one
    end = nearest(other, start) if isinstance(other, Marker) else other
    return nearest(one, end) if isinstance(one, Marker) else start, end


def _ends(view: View, text: str) -> list[End]:
    """A unit's exact name comes first, then a marker or a place, and then any other way of naming units."""
    if marker := marker_called(view.field, text):
        return [carrier_of(view.field, marker) or marker]
    exact = any(fold(unit.name) == fold(text) for unit in view.units)
    if not exact and (">" in text or view.system.is_place(view.field, text)):
        return [text]
    try:
        units = [read_unit(text, view.units)] if exact else choosing.named(view, text)
    except Refusal as refusal:
        if refusal.code == "not_found" and any(fold(p).startswith(fold(text)) for p in view.system.places(view.field)):
            return [text]
        if refusal.code == "not_found" and any(fold(each.name).startswith(fold(text)) for each in view.markers):
            return _ends(view, LEAD + text)
        raise
    if all(unit.exited for unit in units):
        raise Refusal("unreachable", f"{units[0].name} has left the map.")
    return [unit.piece for unit in units if not unit.exited]


def _in_the_dark(view: View, end: End) -> bool:
    """A cell that the viewer knows nothing of looks like open ground, and may be behind any wall."""
    if not isinstance(end, str) or not view.board.dark or not view.system.orders_name_cells:
        return False
    return bool(unpacked(view.board.dark) & bits_of([read_cell(view.board, end)], view.board.width))


def _label(end: End) -> str:
    return end if isinstance(end, str) else end.name
