"""The options that aim an area, and the area that they come to in the caller's view."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from bot.commands import choosing
from bot.commands.options import one_unit, units_and_places
from bot.reading.shapes import read_template, template_words, usual_templates
from bot.referee.answering.perform import WhichUnit
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, button_id
from bot.referee.documents import Document
from bot.referee.messages import Button, Suggestion
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON
from rules.battle.moves import party
from rules.battle.sight.areas import caught
from rules.battle.units import Unit
from rules.battle.view import View
from rules.field import Area, Piece
from rules.geometry.cells import cell_name, is_cell
from rules.geometry.lattice import SQUARE
from rules.instruments import Aiming
from rules.markers import carrier_of, marker_called
from rules.names import fold, listed, quoted
from rules.refusal import Refusal

_FROM_A_UNIT = ("aura", "cone", "line")
_COMPASS = re.compile(r"(?:n|s|north|south)[ -]?(?:e|w|east|west)|[nsew]|north|south|east|west")
_LIKE_A_CELL = re.compile(r"[a-z]{1,3} ?[0-9]+|[0-9 ,]+")


def _shapes(asking: Asking) -> Suggestions:
    """What has been typed, made whole: with each shape after a length, or with the usual lengths after a shape."""
    if (view := asking.view) is None:
        return []
    system, grid, typed = view.system, view.board.grid, fold(asking.typed)
    usual = usual_templates(system, grid)
    begun = re.sub(r"^[^a-z]*(?:(?:ft|feet|foot|sq|hex)\b)?[ -]*", "", typed)
    kinds: list[str] = [each.kind for each in usual if each.kind.startswith(begun)]
    tries = [typed, *(f"{typed.removesuffix(begun)} {kind}" for kind in kinds if typed)]
    if typed and typed == begun:
        tries += [f"{size} sq {kind}" for kind in kinds or [typed] for size in (1, 2, 3, 4, 6, 12)]
    found = []
    for text in tries:
        with suppress(Refusal):
            found.append(template_words(read_template(text, system, grid), system))
    return [Suggestion(words, words) for words in found or (template_words(each, system) for each in usual)]


def _directions(asking: Asking) -> Suggestions:
    compass = SQUARE.facings if asking.view and "zones" not in asking.view.system.map_holds else ()
    return [*compass, *units_and_places(asking)]


ShapeOption = Annotated[str, About("Like burst 2, 15 ft cone, line 6, cube 3, aura 1, or cells", _shapes)]
Origin = Annotated[str | None, About("A cell, unit or zone. An aura, cone or line starts at yours", units_and_places)]
Toward = Annotated[str | None, About("For a cone or line: a cell, a unit or a compass point", _directions)]
Caster = Annotated[str | None, About("The unit that aims it. Yours if left out", one_unit)]
Height = Annotated[str | None, About("Its altitude. The unit's, or the ground's, if left out")]


@dataclass(frozen=True)
class Aimed:
    """`units` are those that were named or meant, by option."""

    aiming: Aiming
    area: Area
    units: dict[str, Unit]


def aim(view: View, shape: str, at: str | None, toward: str | None, unit: str | None, altitude: str | None) -> Aimed:
    template = read_template(shape, view.system, view.board.grid)
    words, in_zones = template_words(template, view.system), "zones" in view.system.map_holds
    if at is None and template.kind not in _FROM_A_UNIT:
        example = _somewhere(view, several=template.kind == "cells")
        raise Refusal("incomplete", f"Say where, like shape:{words} at:{example}.")
    if toward is not None and template.kind not in ("cone", "line"):
        raise Refusal("illegal", f"Only a cone or a line has a direction. Leave toward out, as in shape:{words}.")
    caster = _caster(view, unit, needed=at is None)
    origin = caster if at is None else at if template.kind == "cells" and not in_zones else _end(view, at)
    target = toward if toward is None or _is_compass(view, toward) else _end(view, toward)
    assert origin is not None
    if template.kind == "aura" and (isinstance(origin, str) or altitude is not None):
        cause = "An aura stays around a unit, so it takes no other place or altitude."
        instead = template_words(template._replace(kind="burst"), view.system)
        raise Refusal("illegal", f"{cause} For one that stays put, use shape:{instead}.")
    aiming = Aiming(template, _piece(origin), target and _piece(target), caster and caster.piece, altitude)
    area = replace(view.system.aimer(view.field).lay(aiming), shape=words)
    if template.kind == "aura" and isinstance(origin, Unit):
        along = tuple(each.id for each in party(view.as_battle(), origin))
        area = replace(area, follows=origin.id, radius=template.size, party=along)
    ends = {"unit": caster, "at": origin, "toward": target}
    return Aimed(aiming, area, {option: end for option, end in ends.items() if isinstance(end, Unit)})


def as_it_falls(table: Table, aimed: Aimed) -> Area:
    """On the real board, whose walls the caller may not all know. An aura's place is never stored."""
    if aimed.area.follows:
        return replace(aimed.area, columns=(), zone=None, party=())
    with suppress(Refusal):
        real = table.system.aimer(table.battle.field_of(table.battle.units)).lay(aimed.aiming)
        return replace(aimed.area, columns=real.columns)
    return aimed.area


@dataclass(frozen=True)
class _Shown:
    """The options of an `/aim`, and the ids of those that it was seen to catch."""

    battle: int
    person: int
    options: dict[str, str]
    caught: list[str]


_SHOWN: Document[_Shown] = Document(_Shown)


async def hit_button(table: Table, aimed: Aimed, options: dict[str, str]) -> Button:
    battle = table.stored.id if table.stored else 0
    shown = _Shown(battle, table.person.id, options, [unit.id for unit in caught(table.view, aimed.area)])
    draft = await table.store.drafts.add(_SHOWN.write(shown), table.now, battle=battle, person=shown.person)
    return Button("Hit those caught", button_id("blast", draft.id), "danger")


async def aimed_again(table: Table, draft_id: str) -> Aimed:
    """What a `hit_button` was made for. It is refused unless it still catches those that it was seen to."""
    draft = await table.store.drafts.get(draft_id)
    shown = _SHOWN.read(draft.document) if draft else None
    battle = table.stored.id if table.stored and table.stored.open else None
    if shown is None or (shown.battle, shown.person) != (battle, table.person.id):
        raise MOVED_ON
    aimed = aim(table.view, shown.options["shape"], *map(shown.options.get, ("at", "toward", "unit", "altitude")))
    if [unit.id for unit in caught(table.view, aimed.area)] != shown.caught:
        raise Refusal("stale", "That would now catch other units, so nobody was hit. Look again with /aim.")
    return aimed


def area_facts(view: View, area: Area) -> dict[str, Any]:
    zone = next(({"zone": zone.name} for zone in view.board.zones if zone.id == area.zone), {})
    return {"cells": list(map(cell_name, area.cells)), **zone, "caught": [unit.name for unit in caught(view, area)]}


def _piece(end: Unit | str) -> Piece | str:
    return end if isinstance(end, str) else end.piece


def _somewhere(view: View, *, several: bool = False) -> str:
    if "zones" in view.system.map_holds:
        return next((zone.name for zone in view.board.zones), "a zone")
    x, y = (view.board.width - 1) // 2, (view.board.height - 1) // 2
    return cell_name((x, y)) + f":{cell_name((view.board.width // 2, y))}" * several


def _caster(view: View, text: str | None, *, needed: bool) -> Unit | None:
    """Where the shape does not start from it, nobody is asked which unit is meant."""
    if text is not None:
        return _one(view, text)
    try:
        return _on_map(choosing.looked_at(view, None)[0])
    except Refusal as refusal:
        if not needed:
            return None
        if isinstance(refusal, WhichUnit):
            raise
        raise Refusal(refusal.code, f"{refusal.message} Or say where it starts, with at.") from None


def _is_name(view: View, text: str) -> bool:
    return any(fold(unit.name) == fold(text) for unit in view.units)


def _is_compass(view: View, text: str) -> bool:
    return not ("zones" in view.system.map_holds or _is_name(view, text)) and bool(
        _COMPASS.fullmatch(fold(text).strip("\"'. "))
    )


def _end(view: View, text: str) -> Unit | str:
    """A unit's exact name comes first, then a place, and then any other way of naming a unit."""
    if marker := marker_called(view.field, text):
        carrier = carrier_of(view.field, marker)
        return (
            view.unit(carrier.id)
            if carrier
            else view.system.surveyor(view.field).nearest(replace(marker, altitude=None))
        )
    is_place = is_cell(view.board, text) or fold(text) in map(fold, view.system.places(view.field))
    if is_place and not _is_name(view, text):
        return text
    try:
        return _one(view, text)
    except Refusal as refusal:
        if refusal.code == "not_found" and ("zones" in view.system.map_holds or _LIKE_A_CELL.fullmatch(fold(text))):
            return text
        if refusal.code == "not_found":
            raise Refusal("not_found", f"{refusal.message} Or give a cell, like {_somewhere(view)}.") from None
        raise


def _one(view: View, text: str) -> Unit:
    first, *others = choosing.named(view, text)
    if others:
        choices = listed((unit.name for unit in (first, *others)), "or", 8)
        raise Refusal("ambiguous", f"{quoted(text)} is several units. Name one: {choices}.")
    return _on_map(first)


def _on_map(unit: Unit) -> Unit:
    if unit.exited:
        raise Refusal("illegal", f"{unit.name} has left the map.")
    return unit
