"""What a new battle takes from an earlier one: its party, its options and, under the same rules, its map."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product

from bot.commands import roster
from bot.referee.answering.perform import perform
from bot.referee.clock import timers
from bot.referee.table import Table
from bot.referee.words import wording
from rules.battle.groups import read_group
from rules.battle.sides import with_trust_of
from rules.battle.state import Battle, Options
from rules.battle.units import Unit
from rules.battle.view import View
from rules.conditions import BINDING
from rules.field import Attack, Condition, Pose
from rules.geometry.cells import cell_name
from rules.names import fold
from rules.refusal import Refusal
from rules.system import System
from rules.systems import SYSTEMS


def inherited(battle: Battle, old: Battle, *, same_map: bool) -> Battle:
    """A background goes with its board, so both carry over unless the GM asks for a new size, grid, map or system."""
    gms = tuple({gm.id: gm for gm in (*old.gms, *battle.gms)}.values())
    if battle.system != old.system:
        house = {name: value for name, value in old.house.items() if name == BINDING.name}
        return replace(battle, house=house, options=_options_for(battle, old), gms=gms)
    battle = replace(battle, house=old.house, options=old.options, gms=gms)
    if not same_map:
        return battle
    ceiling = old.board.ceiling if battle.board.ceiling == SYSTEMS[old.system].default_ceiling else battle.board.ceiling
    return replace(battle, background=old.background, board=replace(old.board, ceiling=ceiling, terrain=(), areas=()))


def _options_for(battle: Battle, old: Battle) -> Options:
    """Whether turns end by hand follows the new system, unless the GM had chosen otherwise than the old one."""
    chosen = old.options.manual_end != SYSTEMS[old.system].ends_by_hand
    return old.options if chosen else replace(old.options, manual_end=battle.options.manual_end)


async def bring_party(table: Table, old: Battle, keep: str | None, at: str | None) -> None:
    """Hit points, lasting conditions, notes, art, trust and absences come along; the last fight's turns stay behind."""
    party = _party(table, old, keep)
    roster.require_room(table, len(party))
    ids: dict[str | None, str] = {}
    converted = old.system != table.battle.system
    if converted and party and table.system.map_lacks(table.battle.board):
        await perform(table, "zone grid", {"layout": "1x1", "names": "Deck"})
    for unit in party:
        stats, attacks = _outfit(table.system) if converted else (table.system.present_stats(unit.piece), unit.attacks)
        if at:
            pose = _near(table, stats, at)
        else:
            pose = _near_the_middle(table, unit, stats) if converted else _starting_pose(table, old, unit)
        ids[unit.id] = roster.new_id(table, unit.name)
        fresh = Unit(
            ids[unit.id],
            roster.names_for(table, unit.name, 1)[0],
            unit.side,
            stats,
            pose,
            owner=unit.owner,
            claimable=unit.claimable,
            hidden=unit.hidden,
            down=unit.down,
            hit_points=unit.hit_points,
            conditions=_running_on(unit, old) if converted else _lasting(unit),
            aspects=unit.aspects,
            notes=unit.notes,
            art=unit.art,
            icon=unit.icon,
            icon_chosen=unit.icon_chosen,
            attacks=attacks,
            summoner=ids.get(unit.summoner),
            band=unit.band,
        )
        roster.enter(table, [with_trust_of(fresh, unit)])
        table.tell(f"• {wording.unit_line(table.view, fresh)}", fresh)
    if converted and party:
        table.tell("They have the usual stats of these rules. /unit edit changes those, and /gm place their places.")
    for away in old.absences:
        if any(unit.owner.id == away.person.id for unit in party) and (away.until is None or away.until > table.now):
            timers.set_absence(table, away.person, away)


def _outfit(system: System) -> tuple[Mapping[str, str], tuple[Attack, ...]]:
    """A system whose stats have no defaults has a crew."""
    with suppress(Refusal):
        return system.read_stats("", {}), ()
    return system.read_stats(system.presets["crew"], {}), system.read_attacks(system.preset_attacks["crew"])


def _lasting(unit: Unit) -> tuple[Condition, ...]:
    return tuple(each for each in unit.conditions if each.until is None and each.waits is None)


def _running_on(unit: Unit, old: Battle) -> tuple[Condition, ...]:
    """The fight goes on, so each keeps the rounds it has left. One that waited for a turn lasts the first round."""
    now = old.turns.moment
    left = ((each, 1 if each.waits else each.rounds_left(now)) for each in unit.conditions if each.lasts(now))
    return tuple(
        each if rounds is None else replace(each, until=(1 + rounds, 0), waits=None, turn_of=None)
        for each, rounds in left
    )


def _near(table: Table, stats: Mapping[str, str], at: str) -> Pose:
    view = table.view
    [free] = view.system.free_places(view.field, stats, at, None, 1)
    return view.system.place(view.field, stats, free)[0]


def _near_the_middle(table: Table, unit: Unit, stats: Mapping[str, str]) -> Pose:
    with suppress(Refusal):
        return _near(table, stats, middle(table.view))
    raise Refusal("illegal", f"There is no place for {unit.name} on the new map. Give a larger size.")


def _party(table: Table, old: Battle, keep: str | None) -> Sequence[Unit]:
    if keep is None:
        gms = {table.person.id, *(gm.id for gm in old.gms), *old.options.role_holders}
        return [unit for unit in old.units if unit.owner.id not in gms]
    return () if fold(keep) in ("none", "nobody") else read_group(keep, old.units).units


def _starting_pose(table: Table, old: Battle, unit: Unit) -> Pose:
    """Where and as it stood, or failing that the nearest free place to the middle."""
    view, system = table.view, table.system
    was = system.standing(old.field_of(old.units), unit.piece)
    centre = middle(view)
    altitude = str(min(was.altitude, view.board.ceiling)) if was.airborne else None
    stats, facings = system.present_stats(unit.piece), (was.facing and was.facing.partition("+")[0], None)
    for (at, height, count), facing in product(
        ((was.at, altitude, 1), (centre, altitude, 2), (centre, None, 2)), facings
    ):
        with suppress(Refusal):
            return system.place(view.field, stats, at, facing=facing, altitude=height, count=count)[0]
    raise Refusal("illegal", f"There is no place for {unit.name} on the new map. Leave out size to keep the old map.")


def middle(view: View) -> str:
    return next(iter(view.system.places(view.field)), cell_name((view.board.width // 2, view.board.height // 2)))
