"""/unit edit: everything a table tracks about a unit, so that a fight needs no second tracker."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from bot.commands import choosing, counters, roster
from bot.commands.options import MyUnit
from bot.commands.setup.icons import IconOption, with_icon
from bot.commands.setup.units import (
    ArtOption,
    AttacksOption,
    HitPointsOption,
    Preset,
    SideOption,
    Stats,
    preset_stats,
    read_attacks,
    typed_stats,
    unread_stats,
)
from bot.reading import amounts, tracker
from bot.reading.conditions import DOWN, ConditionReader
from bot.referee.answering import requests
from bot.referee.answering.perform import exactly
from bot.referee.declaring.declare import About, command
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns.conditions import drop_the_fallen
from bot.referee.words import wording
from bot.referee.words.conditions import told as in_words
from bot.referee.words.text import bold, code, named, plain
from rules import limits
from rules.attacks import spelled
from rules.battle import sides
from rules.battle.knowledge import Secret, sides_secret
from rules.battle.parts import hits
from rules.battle.units import HitPoints, Person, Unit
from rules.battle.view import View
from rules.field import Condition
from rules.names import counted, fold, listed, quoted, within
from rules.refusal import Refusal


@command("unit edit", "unit:Goblin 2 hp:-5 conditions:stunned 2 rounds")
async def edit(
    table: Table,
    unit: MyUnit = None,
    hp: HitPointsOption = None,
    conditions: Annotated[
        str | None, About("Add: prone, stunned 2 rounds, dazed save ends, ammo=12. Remove: -prone, or none")
    ] = None,
    down: Annotated[bool | None, About("A unit that is down takes no turns and blocks nobody")] = None,
    name: Annotated[str | None, About("A new name")] = None,
    stats: Stats = None,
    preset: Preset = None,
    owner: Annotated[Person | None, About("Hand it to this player")] = None,
    side: SideOption = None,
    notes: Annotated[str | None, About("Seen only by its side and the GM. none clears them")] = None,
    image: ArtOption = None,
    no_image: Annotated[bool, About("Remove its picture")] = False,
    claimable: Annotated[bool | None, About("Let a player take it with /unit claim")] = None,
    attacks: AttacksOption = None,
    icon: IconOption = None,
) -> Reply:
    """Change a unit. After the start, players change only their own hit points, conditions and art."""
    view = table.view
    units = choosing.owned(view, unit)
    if not table.is_gm and (owner or claimable is not None):
        raise Refusal("forbidden", "Only the GM hands units over.")
    if not table.is_gm and view.status != "setup" and (name or stats or preset or attacks or side or notes):
        raise Refusal("forbidden", "Once the battle has begun, players change only hit points, conditions and art.")
    hidden = not any(map(table.is_public, units))
    names = roster.names_for(table, name, len(units), units, hidden=hidden) if name else [each.name for each in units]
    art = {"art": await table.keep_token_art(image)} if image else {"art": None} if no_image else {}
    wanted = roster.read_side(table, side) if side else None
    asks = wanted is not None and not roster.may_join(table, wanted)
    hp, working = amounts.hit_points_rolled(hp, table.dice) if hp else (None, "")
    edited: list[Unit] = []
    refused = []
    reader = ConditionReader(view, shared=[each for one in units for each in _conditions(one)])
    for each, new_name in zip(units, names, strict=True):
        try:
            new = replace(table.battle.unit(each.id), name=new_name, **art)
            new = _restatted(_with(view, edited), new, preset, stats)
            new = replace(new, attacks=read_attacks(view, preset, attacks)) if preset or attacks else new
            new = with_icon(view, new, icon, preset) if icon or preset or image else new
            new = _tracked(reader, new, hp, conditions, down, notes)
            edited.append(_handed(table, new, owner, None if asks else wanted, claimable))
        except Refusal as refusal:
            if name:  # its old name may be among the group's new ones
                raise
            refused.append((each, refusal))
    if all(each == table.battle.unit(each.id) for each in edited) and (refused or not asks):
        why = refused[0][1] if refused else _no_change(edited, hp)
        if not refused and (unread := view.system.unread_stats(typed_stats(view, stats))):
            raise Refusal(why.code, f"That changes nothing. Not used from stats: {listed(map(quoted, unread))}.")
        raise why
    roster.enter(table, edited)
    _tell(table, units)
    _tell_dice(table, edited, working, openly=not table.is_gm and hp is not None and hp[0] in "+-")
    roster.set_down(table, view.units)
    drop_the_fallen(table, view.units)
    roster.tell_of_crowding(table, view.units)
    fallen = [
        each for each in edited if hp and each.active and hits.is_spent(each.hit_points) and not hits.is_out(each)
    ]
    hint = f"{wording.are(fallen)} still in the fight, until you set down:True." if fallen else ""
    asked = requests.ask(table, "side", [replace(each, side=wanted) for each in edited]).text if wanted and asks else ""
    reading, buttons = await counters.reading_of(table, reader, "unit edit", {"unit": exactly(edited)})
    extra = "\n".join(filter(None, [wording.left_out(refused), unread_stats(view, stats), hint, asked, reading]))
    return table.done(extra, buttons, facts=wording.facts_of(table.view, units))


def _no_change(units: list[Unit], hp: str | None) -> Refusal:
    if not hp or (points := units[0].hit_points) is None:
        return Refusal("incomplete", "That changes nothing. Give something to change, like hp:-5 or conditions:prone.")
    limit = ", which is its maximum" if points.current >= points.maximum else ""
    raise_it = f" To raise that, give both numbers, like hp:{points.maximum + 5}/{points.maximum + 5}." * bool(limit)
    return Refusal("incomplete", f"{units[0].name} already has {points}{limit}, so that changes nothing.{raise_it}")


def _with(view: View, edited: list[Unit]) -> View:
    """So that two of a group do not grow into each other."""
    new = {unit.id: unit for unit in edited}
    return replace(view, units=tuple(new.get(unit.id, unit) for unit in view.units))


def _restatted(view: View, unit: Unit, preset: str | None, stats: str | None) -> Unit:
    if not (preset or stats):
        return unit
    piece, text = unit.piece, typed_stats(view, stats)
    base = view.system.read_stats(preset_stats(view, preset), {}) if preset else None
    piece = view.system.restat(view.field, piece, text, base)
    return replace(unit, stats=piece.stats, pose=piece.pose)


def _conditions(unit: Unit) -> tuple[Condition, ...]:
    return (*unit.conditions, *([Condition(DOWN)] if unit.down else []))


def _tracked(
    reader: ConditionReader,
    unit: Unit,
    hp: str | None,
    conditions: str | None,
    down: bool | None,
    notes: str | None,
) -> Unit:
    if hp:
        unit = _with_hit_points(unit, tracker.read_hit_points(hp, unit.hit_points))
    if conditions:
        new = reader.read(conditions, _conditions(unit), unit)
        others = tuple(each for each in new if fold(each.name) != DOWN)
        unit = replace(unit, conditions=others, down=len(others) < len(new))
    if notes:
        unit = replace(unit, notes="" if fold(notes) == "none" else within(notes, limits.NOTES_LENGTH, "notes"))
    unit = unit if down is None else replace(unit, down=down)
    return replace(unit, queued=None, sealed=None) if unit.down else unit


def _with_hit_points(unit: Unit, new: HitPoints | None) -> Unit:
    """One that was dying comes round, as it does for /heal."""
    healed = new and unit.hit_points and new.current > max(unit.hit_points.current, 0)
    if healed and hits.has(unit, hits.DYING):
        unit = hits.with_condition(hits.without_condition(unit, hits.DYING), hits.PRONE)
    return replace(unit, hit_points=new)


def _tell_dice(table: Table, units: list[Unit], working: str, *, openly: bool) -> None:
    """Those who are not told the size of a change are not shown its dice either."""
    by_secret = {table.secret_of([unit]) if openly else sides_secret(table.battle, unit): unit for unit in units}
    for secret, unit in by_secret.items() if working else ():
        if None not in by_secret or secret is None:
            table.tell(f"🎲 {plain(working)}", unit, secret=secret)


def _handed(table: Table, unit: Unit, owner: Person | None, side: str | None, claimable: bool | None) -> Unit:
    if owner and (owner.id != unit.owner.id or unit.claimable):
        unit = sides.vouched_for(roster.handed(unit, owner))
    if side and side != unit.side:
        unit = roster.joining(table, replace(unit, side=side))
    if claimable:
        unit = sides.vouched_for(unit) if table.battle.runs(unit.owner.id) else unit
    return unit if claimable is None else replace(unit, claimable=claimable)


def _tell(table: Table, units: list[Unit]) -> None:
    """Units that changed alike share a line. Notes and exact hit points are told only to the unit's side."""
    view = table.view
    openly: dict[tuple[str, ...], list[Unit]] = {}
    quietly: dict[tuple[tuple[str, ...], Secret], list[Unit]] = {}
    for old in units:
        new = table.battle.unit(old.id)
        if changes := _open_changes(
            view, table.public_view, old, new, in_full=not table.is_gm and view.status != "setup"
        ):
            openly.setdefault(changes, []).append(replace(new, name=old.name))
        if changes := _side_changes(old, new):
            quietly.setdefault((changes, sides_secret(table.battle, new)), []).append(new)
    for changes, alike in openly.items():
        table.announce_each(alike, partial(_sentence, changes))
    for (changes, secret), alike in quietly.items():
        table.edited = True
        table.tell(_sentence(changes, alike), *alike, secret=secret, speaker=table.person)


def _sentence(changes: tuple[str, ...], units: list[Unit]) -> str:
    verbs = {"is": "are", "has": "have"} if len(units) > 1 else {}
    split = (change.partition(" ") for change in changes)
    told = "; ".join(f"{verbs.get(verb, verb)} {rest}" for verb, _, rest in split)
    return wording.sentence(f"{wording.names(units)} {told}")


def _open_changes(view: View, public: View, old: Unit, new: Unit, *, in_full: bool) -> tuple[str, ...]:
    """A player's edit is told `in_full`, so that the table can check it: what was there before, and by how much."""
    lasting = tuple(each for each in new.conditions if each.lasts(view.moment))
    has, had = (plain(", ".join(in_words(public, new, c) for c in each)) for each in (lasting, old.conditions))
    conditions = f"has the conditions: {has}" if lasting else "has no conditions"
    health = f"is {new.hit_points.roughly()}" if new.hit_points else "has no hit points"
    if in_full:
        conditions += f" (before: {had or 'none'})"
        health += f" ({_by_how_much(old.hit_points, new.hit_points)})"
    changes = [
        (old.name != new.name, f"is now called {bold(new.name)}"),
        ((old.stats, old.pose) != (new.stats, new.pose), f"has the stats {wording.stats(view, new)}"),
        (
            old.attacks != new.attacks,
            f"has the attacks {code(spelled(new.attacks))}" if new.attacks else "has no attacks",
        ),
        (old.owner.id != new.owner.id, f"is played by {named(new.owner)}"),
        (old.claimable != new.claimable, f"is {'' if new.claimable else 'no longer '}free to claim"),
        (old.side != new.side, f"is on side {plain(new.side)}"),
        (old.hit_points != new.hit_points, health),
        (has != had, conditions),
        (old.down != new.down, "is down" if new.down else "is back up"),
        (old.art != new.art, "has new art" if new.art else "has no art"),
        (old.icon != new.icon and bool(new.icon), f"has the icon {plain(new.icon)}"),
    ]
    return tuple(text for changed, text in changes if changed)


def _by_how_much(old: HitPoints | None, new: HitPoints | None) -> str:
    """The differences alone, since other sides may not know the numbers themselves."""
    if old is None or new is None:
        return f"before: {old.roughly() if old else 'no hit points'}"
    gain, growth = new.current - old.current, new.maximum - old.maximum
    told = [f"{counted(abs(gain), 'hit point')} {'gained' if gain > 0 else 'lost'}"] * bool(gain)
    told += [f"**maximum {'raised' if growth > 0 else 'lowered'} by {abs(growth)}**"] * bool(growth)
    return f"{', '.join(told)}; before: {old.roughly()}"


def _side_changes(old: Unit, new: Unit) -> tuple[str, ...]:
    before = f" (before: {old.hit_points})" if old.hit_points else ""
    changes = [
        (old.hit_points != new.hit_points, f"has {new.hit_points or 'no hit points'}{before}"),
        (old.notes != new.notes, f"has the notes: {plain(new.notes)}" if new.notes else "has no notes"),
    ]
    return tuple(text for changed, text in changes if changed)
