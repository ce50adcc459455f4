"""/aim shows an area in private. /area add leaves one on the map, and /area remove takes it off."""

from collections import Counter
from dataclasses import replace
from hashlib import blake2s
from itertools import count
from typing import Annotated, cast, get_args

from bot.commands import aiming
from bot.commands.aiming import Aimed, Caster, Height, Origin, ShapeOption, Toward, area_facts
from bot.referee.answering.perform import Shortcut, exactly, moves_of, shortcuts
from bot.referee.declaring.asking import Asking, Suggestions
from bot.referee.declaring.declare import About, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns.areas import secret_of_area, tell_of
from bot.referee.words import wording
from bot.referee.words.text import bold, plain
from bot.scenes import area_words
from bot.scenes.shot import Shot
from rules import limits
from rules.battle.events import AreasChanged
from rules.battle.knowledge import Secret, Viewer
from rules.battle.sight.areas import COLOURS, PATTERNS, by_label, caught, known, may_remove, read_area
from rules.battle.view import View
from rules.board.fog.cells import unpacked
from rules.board.sight.plane import Figure
from rules.board.sight.seeing import bits_of
from rules.field import Area, Effect
from rules.names import capitalised, clipped, counted, fold, new_name, quoted
from rules.refusal import Refusal

_USUAL_COLOURS = {"hazard": "red", "difficult": "brown", "obscuring": "grey"}


@command("aim", "shape:20 ft burst at:E6")
async def aim(
    table: Table,
    shape: ShapeOption,
    at: Origin = None,
    toward: Toward = None,
    unit: Caster = None,
    altitude: Height = None,
) -> Reply:
    """See, in private, which cells and units a burst, cone, line, cube or aura would catch."""
    view = table.view
    aimed = aiming.aim(view, shape, at, toward, unit, altitude)
    area, inside = aimed.area, caught(view, aimed.area)
    extent = area_words.extent(view, area)
    lines = [plain(wording.sentence(capitalised(extent)))]
    sides = {side: units for side in view.sides if (units := [each for each in inside if each.side == side])}
    fogged = _in_the_fog(view, area)
    catches = [f"🎯 It catches {wording.names(units)} ({plain(side)})." for side, units in sides.items()]
    lines += catches or ["It catches nobody that you can see." if fogged else "It catches nobody."]
    lines += [*_other_heights(view, area), *fogged]
    typed = {"shape": shape, "at": at, "toward": toward, "altitude": altitude}
    values = {key: text for key, text in typed.items() if text}
    values |= {option: exactly([each]) for option, each in aimed.units.items()}
    leave = Shortcut("Leave it on the map", "area add", values, moves_of(list(aimed.units.values())), in_place=True)
    table.shot = Shot(area=area, title=f"Aiming: {area.shape}")
    buttons = await shortcuts(table, [leave] if _may_add(view) and _covers_something(area) else [])
    if buttons:
        buttons = ((await aiming.hit_button(table, aimed, values), *buttons[0]),)
    return Reply("\n".join(lines), buttons=buttons, facts=area_facts(view, area))


def _other_heights(view: View, area: Area) -> list[str]:
    """On the map these look caught."""
    cells, inside = set(area.cells), caught(view, area)
    others = (unit for unit in view.units if not (unit.exited or unit in inside or unit.id in area.party))
    missed = [each for each in others if cells & set(Figure(each.pose.cell, space=view.standing(each).space).cells)]
    return [f"{wording.are(missed)} above or below it."] if missed else []


def _in_the_fog(view: View, area: Area) -> list[str]:
    """Out of sight there may be units, and in the dark walls too."""
    if view.fog is None or view.viewer.is_gm:
        return []
    places = bits_of(area.cells, view.board.width) if area.zone is None else 1 << area.zone
    if dark := (places & ~unpacked(view.fog.explored)).bit_count():
        return [f"🌫️ It reaches {counted(dark, 'unexplored cell')}, where walls may stop it and units may be caught."]
    return ["🌫️ Some of it is out of sight, where units may be caught."] if places & ~unpacked(view.fog.visible) else []


def _may_add(view: View) -> bool:
    return view.viewer.is_gm or bool(view.mine and not view.game)


def _covers_something(area: Area) -> bool:
    return bool(area.cells or area.follows or area.zone is not None)


@command("area add", "shape:burst 2 at:E6 name:Fog effect:obscuring rounds:3")
async def add(
    table: Table,
    shape: ShapeOption,
    at: Origin = None,
    toward: Toward = None,
    unit: Caster = None,
    altitude: Height = None,
    name: Annotated[str | None, About("What to call it, like Wall of Fire")] = None,
    colour: Annotated[str | None, About("Its colour on the map", choices=COLOURS)] = None,
    rounds: Annotated[
        int | None, About("How long it lasts. Until it is removed, if left out", bounds=(1, limits.AREA_ROUNDS))
    ] = None,
    effect: Annotated[
        str | None, About("It slows walkers, blocks sight, or is risky to enter", choices=get_args(Effect))
    ] = None,
) -> Reply:
    """Leave a spell, a cloud or an aura on the map."""
    view = table.view
    if not _may_add(view):
        raise Refusal("forbidden", "Only the GM and those who play a unit may leave an area. /aim is open to all.")
    if len(view.board.areas) >= limits.AREAS:
        raise Refusal("limit", f"A map may have {limits.AREAS} areas. Take one off with /area remove.")
    if rounds is not None and not 1 <= rounds <= limits.AREA_ROUNDS:
        raise Refusal("limit", f"An area lasts 1 to {limits.AREA_ROUNDS:,} rounds. Leave rounds out for no end.")
    aimed = aiming.aim(view, shape, at, toward, unit, altitude)
    if not _covers_something(aimed.area):
        raise Refusal("illegal", "That covers nothing: all of it is solid, behind a wall or off the board.")
    name = _name(view, name, aimed)
    area = replace(
        aiming.as_it_falls(table, aimed),
        id=blake2s(repr((table.now, table.is_gm, name, aimed.area.follows)).encode(), digest_size=6).hexdigest(),
        name=name,
        colour=colour or _USUAL_COLOURS.get(effect or "") or _colour(table.public_view),
        pattern=_pattern(table.public_view),
        effect=cast(Effect | None, effect),
        until=(view.round + rounds, view.moment[1]) if rounds else None,
        by=_left_by(view, aimed),
    )
    if not (colour or _USUAL_COLOURS.get(effect or "")) and _secret(table, area):
        area = replace(area, colour=_secret_colour(view, area))
    # One that has just run out is kept, for an undo to bring back.
    over = (old.id for old in table.battle.board.areas if old.id == area.id or not old.lasts((view.round - 1, 0)))
    table.emit(AreasChanged((area,), tuple(over)))
    _announce(table, area)
    return table.done(facts=area_facts(table.view, known(table.view, area) or aimed.area))


def _announce(table: Table, area: Area) -> None:
    secret = _secret(table, area)
    view = table.view if secret else table.public_view
    told = f": {plain(area_words.describe(view, seen))}" if (seen := known(view, area)) else ""
    table.announce(f"{bold(area.name)} is on the map{told}.", secret=secret)
    if secret:
        table.shot = Shot()
    truth = table.view_for(Viewer(is_gm=True))
    if real := known(truth, area):
        tell_of(table, real, caught(truth, real), "is in", "are in")


def _secret(table: Table, area: Area) -> Secret | None:
    secret = secret_of_area(table, table.public_view, area)
    return secret and replace(secret, people=tuple({*secret.people, table.person.id}))


def _name(view: View, typed: str | None, aimed: Aimed) -> str:
    taken = set(map(fold, by_label(view)))
    if typed is not None:
        if fold(name := new_name(typed)) in taken:
            raise Refusal("illegal", f"There is already an area called {quoted(name)}. Remove it, or use another name.")
        return name
    kind, follows = aimed.aiming.template.kind, aimed.area.follows
    stem = "Area" if kind == "cells" or "zones" in view.system.map_holds else kind.capitalize()
    stem = f"{clipped(view.unit(follows).name, limits.NAME_LENGTH - 12)}’s aura" if follows else stem
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    return next(name for name in names if fold(name) not in taken)


def _colour(view: View) -> str:
    return min(COLOURS[:7], key=Counter(area.colour for area in view.board.areas).__getitem__)


def _secret_colour(view: View, area: Area) -> str:
    """Unlike the others that its maker knows. The next in order would later tell how many those were."""
    uses = Counter(each.colour for each in view.board.areas)
    return min(COLOURS[:7], key=lambda colour: (uses[colour], blake2s(f"{area.id}{colour}".encode()).digest()))


def _pattern(view: View) -> int:
    return min(range(len(PATTERNS)), key=Counter(area.pattern for area in view.board.areas).__getitem__)


def _left_by(view: View, aimed: Aimed) -> str | None:
    """A unit of the caller's, so that the area passes with it to a stand-in or a new owner. A GM's has none."""
    if view.viewer.is_gm:
        return None
    return next((unit.id for unit in aimed.units.values() if unit.id in view.mine), view.mine[0])


def _removable(asking: Asking) -> Suggestions:
    view = asking.view
    return [label for label, area in by_label(view).items() if may_remove(view, area)] if view else ()


@command("area remove", "name:Fog")
async def remove(
    table: Table, name: Annotated[str, About("One that you left. The GM may remove any", _removable)]
) -> Reply:
    """Take an area off the map."""
    view = table.view
    area = read_area(view, name)
    if not may_remove(view, area):
        raise Refusal("forbidden", f"{area.name} is not yours. Only whoever left it, or a GM, may remove it.")
    secret = _secret(table, area)
    table.emit(AreasChanged(removed=(area.id,)))
    table.announce(f"{bold(area.name)} is gone.", secret=secret)
    return table.done()
