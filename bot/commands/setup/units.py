"""/unit add, show, remove and claim."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from bot.commands import choosing, roster
from bot.commands.options import Altitude, AnyUnit, At, Facing, Units, sides
from bot.commands.setup import summons
from bot.commands.setup.icons import IconOption, with_icon
from bot.files import Upload
from bot.reading import amounts, tracker
from bot.referee.answering import requests
from bot.referee.answering.perform import WhichUnit, perform
from bot.referee.declaring.asking import SUGGESTION_LENGTH, Asking, Suggestions, annotated, without_note
from bot.referee.declaring.declare import About, Needs, command, press
from bot.referee.messages import Reply, Suggestion
from bot.referee.table import Table
from bot.referee.turns.buttons import MOVED_ON, battle_mark
from bot.referee.words import wording
from bot.referee.words.text import bold, code, named, plain
from bot.scenes.shot import Shot
from rules import limits
from rules.attacks import spelled
from rules.battle.events import UnitsRemoved
from rules.battle.groups import Group
from rules.battle.knowledge import PLAYERS_SIDE, Knowledge
from rules.battle.sides import has_secrets
from rules.battle.units import HitPoints, Person, Unit
from rules.battle.view import View
from rules.field import Attack
from rules.names import fold, listed, pick, within
from rules.refusal import Refusal

_ONLY_THEIR_OWN = Refusal(
    "forbidden",
    "Players add units only for themselves, and only before the battle begins. To summon, add with, or ask the GM.",
)


def presets(asking: Asking) -> Suggestions:
    known = asking.view.system.presets if asking.view else {}
    return [annotated(name, stats) for name, stats in known.items() if fold(asking.typed) in fold(name)]


def stat_pairs(asking: Asking) -> Suggestions:
    """What has been typed, with each way to finish its last pair or add another."""
    if asking.view is None:
        return
    if "=" not in asking.typed and " " in asking.typed.strip():  # pasted from a stat block
        yield Suggestion(asking.typed, asking.typed)
    head, _, last = asking.typed.rpartition(" ")
    key, equals, value = fold(last).partition("=")
    given = {fold(pair).partition("=")[0] for pair in head.split()}
    for stat in asking.view.system.stats:
        if stat.name not in given and (stat.name == key if equals else stat.name.startswith(key)):
            examples = [each for each in stat.examples if each.startswith(value)] if equals else stat.examples[:1]
            yield from (annotated(f"{head} {stat.name}={each}".strip(), stat.help) for each in examples)
    if equals and value:
        yield Suggestion(asking.typed, asking.typed)


def _attacks_now(asking: Asking) -> Suggestions:
    """A new list replaces the old, so that is offered to start from."""
    if asking.view is None or asking.typed:
        return [Suggestion(asking.typed, asking.typed)] if 0 < len(asking.typed) <= SUGGESTION_LENGTH else ()
    own = [
        spelled(unit.attacks) for unit in asking.view.units if fold(unit.name) == fold(asking.values.get("unit") or "")
    ]
    lists = dict.fromkeys([*own, "none", *asking.view.system.preset_attacks.values()])
    return [each for each in lists if 0 < len(each) <= SUGGESTION_LENGTH]


def _summoners(asking: Asking) -> Suggestions:
    view = asking.view
    return [unit.name for unit in view.units if unit.active and view.commands(unit)] if view else ()


Preset = Annotated[str | None, About("A ready-made set of stats", presets)]
Stats = Annotated[
    str | None, About("Pairs like speed=6 maneuver=good, or a stat block's size and speed. See /help stats", stat_pairs)
]
AttacksOption = Annotated[
    str | None, About("Name, range and any arcs: cannon 6 port starboard; ballista 10 fore. Or none", _attacks_now)
]
SideOption = Annotated[str | None, About("Its side, like blue or red", sides)]
ArtOption = Annotated[Upload | None, About("A picture for its token")]
HitPointsOption = Annotated[str | None, About("Hit points: 20, 12/20, -5 or -2d6 for damage, or +3 for healing")]


def preset_stats(view: View, preset: str) -> str:
    known = view.system.presets
    return known[pick(without_note(preset), known, "preset")]


def read_attacks(view: View, preset: str | None, attacks: str | None) -> tuple[Attack, ...]:
    """Those that were typed, or else the preset's."""
    if attacks is None and preset:
        attacks = view.system.preset_attacks.get(pick(without_note(preset), view.system.presets, "preset"))
    return view.system.read_attacks(attacks or "")


def typed_stats(view: View, stats: str | None) -> str:
    """Without the note that a suggestion carried. Other brackets, like (hover), are part of the stats."""
    helps = [fold(re.sub(r"[()\[\]{}]", "", stat.help)) for stat in view.system.stats]

    def unless_a_note(found: re.Match[str]) -> str:
        note = fold(found[1])
        is_note = note in helps or (found[1].endswith("…") and any(each.startswith(note[:-3]) for each in helps))
        return "" if is_note else found[0]

    return within(re.sub(r" \(([^()]*)\)", unless_a_note, stats or "").strip(), limits.STATS_LENGTH, "stats")


def unread_stats(view: View, stats: str | None) -> str:
    unread = view.system.unread_stats(typed_stats(view, stats))
    return f"Not used from stats: {listed(plain(f'“{each}”') for each in unread)}." if unread else ""


def _read_stats(view: View, preset: str | None, stats: str | None) -> Mapping[str, str]:
    base = view.system.read_stats(preset_stats(view, preset), {}) if preset else {}
    return view.system.read_stats(typed_stats(view, stats), base)


@command("unit add", "name:Wind Thorn at:M21 altitude:5 preset:clipper")
async def add(
    table: Table,
    name: Annotated[str, About("What to call it")],
    at: At,
    facing: Facing = None,
    altitude: Altitude = None,
    side: SideOption = None,
    owner: Annotated[Person | None, About("Who plays it. You, if left out")] = None,
    preset: Preset = None,
    stats: Stats = None,
    count: Annotated[
        int, About("How many: they are numbered, and placed on the nearest free cells", bounds=(1, limits.UNITS))
    ] = 1,
    hidden: Annotated[bool, About("Known only to the GM, its owner and its side")] = False,
    image: ArtOption = None,
    hp: HitPointsOption = None,
    claimable: Annotated[bool, About("Let a player take it with /unit claim")] = False,
    attacks: AttacksOption = None,
    with_: Annotated[str | None, About("The unit that summons it. They share a side and a turn", _summoners)] = None,
    icon: IconOption = None,
) -> Reply:
    """Put a unit on the map. Players may add their own before the battle begins, and summon after."""
    view, before = table.view, table.battle
    summoner = summons.read_summoner(table, with_, side, owner, hidden=hidden) if with_ else None
    if summoner:
        side, owner = summoner.side, owner or summoner.owner
        hidden = hidden or summoner.hidden
    owner = owner or table.person
    if not table.is_gm and (claimable or not (summoner or (view.status == "setup" and owner.id == table.person.id))):
        raise _ONLY_THEIR_OWN
    if count < 1:
        raise Refusal("illegal", f"count must be at least 1, not {count}.")
    roster.require_room(table, count)
    read = _read_stats(view, preset, stats)
    gms = table.is_gm if owner.id == table.person.id else table.battle.is_gm(owner.id)
    poses = view.system.place(view.field, read, at, facing=facing, altitude=altitude, count=count)
    first = Unit(
        "",
        name,
        roster.read_side(table, side or ("red" if gms and not claimable else PLAYERS_SIDE)),
        read,
        poses[0],
        owner=owner,
        claimable=claimable,
        hidden=hidden,
        attacks=read_attacks(view, preset, attacks),
        band=roster.new_id(table, f"{name} and the rest") if count > 1 else "",
        art=await table.keep_token_art(image) if image else None,
    )
    first = with_icon(view, first, icon, preset)
    first, names = roster.joining(table, first), roster.names_for(table, name, count, hidden=hidden)
    first = summons.bound(table, first, summoner) if summoner else first
    units = [
        replace(first, id=roster.new_id(table, n), name=n, pose=pose) for n, pose in zip(names, poses, strict=True)
    ]
    if summoner:
        summons.require_in_sight(table, units)
    points = [_first_hit_points(table, hp) for _ in units]
    units = [replace(unit, hit_points=its) for unit, (its, _) in zip(units, points, strict=True)]
    if not ((summoner or roster.may_join(table, first.side)) and roster.has_room(table, count)):
        asked = requests.ask(table, "add", units)
        return replace(asked, text=f"{asked.text}\n{unread_stats(view, stats)}".strip())
    roster.enter(table, units)
    where = plain(wording.place(table.view, units[0]))
    joins = f"joins {plain(first.side)} {where}" if count == 1 else f"join {plain(first.side)}, the first {where}"
    table.announce(f"{wording.names(units)} {joins}{', hidden' if hidden else ''}.", *units)
    rolls = [
        f"🎲 {bold(unit.name)}, hit points: {plain(how)}" for unit, (_, how) in zip(units, points, strict=True) if how
    ]
    if summoner:
        summons.arrive(table, before, units, rolled=bool(rolls))
    facts = {**wording.facts_of(table.view, units), **wording.facts_of(table.view, units[:1])}
    unread = unread_stats(view, stats)
    as_read = unread and f"Stats: {wording.stats(table.view, units[0])}\n{unread}"
    return table.done("\n".join(filter(None, [*rolls, as_read, roster.unpinged(table, units)])), facts=facts)


def _first_hit_points(table: Table, hp: str | None) -> tuple[HitPoints | None, str]:
    """With the working, if they were rolled. No roll leaves it with less than 1."""
    points, working = amounts.hit_points_rolled(hp or "none", table.dice)
    return tracker.read_hit_points("1" if working and points == "0" else points, None), working


@command("unit show", "unit:Wind Thorn", needs=Needs.ANY_BATTLE)
async def show(table: Table, unit: AnyUnit = None) -> Reply:
    """See a unit's place, stats, attacks, hit points and conditions."""
    view = table.view
    units = (
        choosing.named(view, unit) if unit else [view.unit(id) for id in view.mine] or choosing.looked_at(view, None)
    )
    table.shot = Shot(unit=units[0].id, moved=tuple(each.id for each in units))
    return Reply("\n\n".join(_sheet(view, each) for each in units), facts=wording.facts_of(view, units))


def _sheet(view: View, unit: Unit) -> str:
    lines = [
        wording.unit_line(view, unit),
        f"Side: {plain(unit.side)} · Stats: {wording.stats(view, unit)}",
        f"Attacks: {code(spelled(unit.attacks))}" if unit.attacks else "",
        f"Notes: {plain(unit.notes)}" if unit.notes else "",
        f"Queued: {code(unit.queued.order)}" if unit.queued else "",
        f"Sealed: {code(unit.sealed.order or 'hold')}" if unit.sealed and view.commands(unit) else "",
    ]
    return "\n".join(filter(None, lines))


@command("unit remove", "unit:Goblin 2")
async def remove(table: Table, unit: Units) -> Reply:
    """Take units out of the battle. Players may remove their own before it begins, and summons after."""
    units = choosing.named(table.view, unit)
    for each in units:
        choosing.require_command(table.view, each)
    if not table.is_gm and table.view.status != "setup" and not all(table.battle.unit(u.id).summoner for u in units):
        raise Refusal("forbidden", "Once the battle has begun, only the GM removes units that were not summoned.")
    before = table.view.units
    table.emit(UnitsRemoved(tuple(each.id for each in units)))
    table.announce_each(units, lambda group: f"{wording.are(group)} removed from the battle.")
    roster.set_down(table, before)
    return table.done()


def _claimable(asking: Asking) -> Suggestions:
    return [unit.name for unit in asking.view.units if unit.claimable] if asking.view else ()


@command("unit claim", "unit:Wind Thorn")
async def claim(
    table: Table, unit: Annotated[str | None, About("A unit that is free to claim", _claimable)] = None
) -> Reply:
    """Take a ready-made unit as your own."""
    view = table.view
    free = [each for each in view.units if each.claimable]
    if unit is None and len(free) > 1:
        raise WhichUnit(free, lasting=True)
    group = choosing.named_group(view, unit) if unit else Group(tuple(free))
    units = [each for each in group.units if each.claimable or not group.loose] or group.units
    if not units:
        raise Refusal("not_found", "No unit is free to claim. Ask the GM for one.")
    if taken := [each for each in units if not each.claimable]:
        raise Refusal(
            "forbidden", f"{taken[0].name} is {taken[0].owner.name}'s. The GM can hand it over with /unit edit."
        )
    own = {each.side for each in view.units if each.owner.id == table.person.id}
    if not table.is_gm and len(own | {each.side for each in units}) > 1:
        raise Refusal("forbidden", "You can claim units of one side only. The GM can hand you others with /unit edit.")
    real = [table.battle.unit(each.id) for each in units]
    if not (table.is_gm or all(each.vouched for each in real)) and has_secrets(_newly_known(table, real)):
        return requests.ask(table, "claim", units)  # a player left them, and no GM has offered them
    for each in real:
        claimed = roster.joining(table, roster.handed(each, table.person), offered=each.vouched)
        roster.enter(table, [claimed])
        table.tell(f"{named(table.person)} takes {bold(each.name)}.", claimed)
    return table.done(facts=wording.facts_of(table.view, units))


def _newly_known(table: Table, claimed: list[Unit]) -> list[Unit]:
    """The units that a claim would tell the caller all about. A newcomer to a side is welcomed by the rest of it."""
    battle, view = table.battle, table.view
    if any(each.owner.id == table.person.id for each in battle.units):
        return [each for each in claimed if not Knowledge(battle, table.viewer).is_friend(each)]
    return [each for each in battle.units if each.side == claimed[0].side and view.knows(each.id)]


@press("claim")
async def claim_button(table: Table, battle: str) -> Reply:
    """It works all through its battle, since a player may join in any round."""
    if not table.has_battle or battle_mark(table) != battle:
        raise MOVED_ON
    return await perform(table, "unit claim", {})
