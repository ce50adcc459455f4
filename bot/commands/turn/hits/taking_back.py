"""Taking a hit back: a GM's button, which always works, and the hitter's own /undo."""

from dataclasses import replace

from bot.commands import roster
from bot.commands.turn.hits import striking, telling
from bot.referee.answering.history import around
from bot.referee.declaring.declare import press
from bot.referee.documents import RECORD
from bot.referee.messages import Reply
from bot.referee.table import Table
from bot.referee.turns import exploring
from bot.referee.turns.buttons import is_under_way
from bot.referee.words import wording
from bot.referee.words.text import bold, plain
from rules.battle.events import Grappled, HitsAsked, Struck, TakebackSet
from rules.battle.parts import grapples
from rules.battle.parts.hits import Blow, Hit, is_out
from rules.battle.undoing import takeback, unwinning
from rules.battle.undoing.unhitting import aloft_again, pose_back, unhit
from rules.battle.units import Unit
from rules.field import Pose
from rules.refusal import Refusal

_BATCH = 50


@press("unhit")
async def take_back_button(table: Table, mark: str, id: str) -> Reply:
    if not table.is_gm:
        raise Refusal("forbidden", "Only a GM may use that button. To take back your own last hit, use /undo.")
    if not is_under_way(table, mark):
        raise Refusal("stale", "That hit was in a battle that has ended.")
    return await take_back(table, id)


async def take_back(table: Table, id: str) -> Reply:
    """One that still waits for a GM is withdrawn."""
    before = table.battle
    table.emit(*(TakebackSet(each.person, None) for each in before.takebacks if each.hit == id))
    if asked := next((each for each in before.asked_hits if each.id == id), None):
        table.emit(HitsAsked(tuple(each for each in before.asked_hits if each.id != id)))
        _tell(table, asked, "withdraws")
        table.post.with_map = False
        return table.done()
    history, entry = await _history(table, id)
    blow = next(each for each in history if each.id == id)
    assert blow.hit
    units = [unit for unit in before.units if blow.of(unit.id)]
    restored = [_aloft(table, unit, unhit(unit, blow, history, gms=before.gm_keeps(unit)), blow) for unit in units]
    unseen = {unit.id for unit in units if not table.is_public(unit)}
    touched = blow.hit.targets if blow.hit.amount and not blow.hit.amount.temporary else ()
    _tell(table, blow.hit, "takes back")
    roster.enter(table, restored)
    table.emit(*unwinning.picked_up_again(table.battle, [unit.id for unit in restored if not unit.down]))
    table.emit(*unwinning.win_reviewed(table.battle))
    telling.tell_changes(table, units, touched)
    _tell_who_is_aloft(table, units)
    _put_back(table, blow)
    if back := [unit for unit in table.public_view.units if unit.id in unseen]:
        table.tell(f"↩️ A hit on {wording.names(back)} has been taken back.", *back)
    _tie_again(table, blow)
    striking.aftermath(table, before)
    await _resume_the_fight(table, entry)
    table.emit(Struck(striking.blow_since(table, before, f"{id}-", [unit.id for unit in units], undoes=id)))
    targets = [unit for unit in table.view.units if unit.id in blow.hit.targets]
    return table.done(facts=wording.facts_of(table.view, targets))


async def _resume_the_fight(table: Table, entry: int) -> None:
    """Under fog, the blow may have felled the last enemy. Its taking back starts no new fight."""
    if not table.battle.turns.exploring or exploring.is_quiet(table.battle):
        return
    if events := takeback.fight_resumed(*await around(table, entry), table.at_start or table.battle, table.battle):
        table.emit(*events)
        table.tell("⚔️ The fight goes on from where it stood.")


def _aloft(table: Table, now: Unit, restored: Unit, blow: Blow) -> Unit:
    """One that fell later because of the blow is in the air again, if nothing else would bring it down."""
    ends = blow.of(now.id)
    if not ends or now.moves == ends[1].moves or not _falls(table, ends[1]):
        return restored
    flying = aloft_again(now, restored, ends[1])
    lain = is_out(now) or now.moves == ends[1].moves + 1
    return flying if lain and not _falls(table, flying) else restored


def _falls(table: Table, unit: Unit) -> Pose | None:
    """Where it would land, if it is in the air and cannot stay there."""
    fall = table.system.falling(table.battle.field_of(()), unit.piece, down=unit.down)
    return fall[0].end if fall else None


def _tell_who_is_aloft(table: Table, before: list[Unit]) -> None:
    for old in before:
        if (unit := table.battle.unit(old.id)).pose.altitude > old.pose.altitude:
            table.tell(f"{bold(unit.name)} is in the air again.", unit)


def _tell(table: Table, hit: Hit, verb: str) -> None:
    what = f"the {'healing' if hit.heals else 'hit'}" + (f" for {telling.amount(hit.amount)}" if hit.amount else "")
    lead = f"↩️ {telling.person(table, table.person, hit)} {verb} {what}"
    if hit.area:
        table.tell(f"{lead} with {plain(hit.area)}.")
        return
    for group in telling.audiences(table, [unit for unit in table.battle.units if unit.id in hit.targets]):
        table.tell(f"{lead} on {wording.names(group)}.", *group)


async def _history(table: Table, id: str) -> tuple[list[Blow], int]:
    """The blows that stand, oldest first: back to that one, and to each that one of them undoes. Then its entry."""
    found: list[Blow] = []
    number = 0
    wanted, follows = {id}, table.battle.blows[-1] if table.battle.blows else None
    for top in range(table.stored.entries if table.stored else 0, 0, -_BATCH):
        assert table.stored
        for entry in await table.store.battles.entries(table.stored.id, last=top, newest_first=True, limit=_BATCH):
            events = RECORD.read(entry.document).events if follows and follows in entry.document else ()
            for blow in (each.blow for each in reversed(events) if isinstance(each, Struck)):
                if blow.id != follows:
                    continue
                if blow.undoes == id:
                    raise Refusal("stale", "That has already been taken back.")
                found, follows = [blow, *found], blow.follows
                number = entry.number if blow.id == id else number
                wanted = (wanted - {blow.id}) | set(filter(None, [blow.undoes]))
                if not wanted:
                    return found, number
    raise Refusal("stale", "That no longer stands: the battle was rewound to before it.")


def _put_back(table: Table, blow: Blow) -> None:
    """Return those that it moved, unless they have moved since. One may be in the way of another until it has gone."""
    present = {unit.id for unit in table.battle.units}
    pairs = [(old, new) for old, new in zip(blow.before, blow.after, strict=True) if old.id in present]
    left = [(old, new) for old, new in pairs if not old.riding and old.pose != new.pose]
    while left and len(stuck := [pair for pair in left if not _return(table, blow, *pair)]) < len(left):
        left = stuck
    for old, _ in left:
        unit = table.battle.unit(old.id)
        table.tell(f"{bold(unit.name)} stays where it is: it has moved since, or its old place is not free.", unit)
    for old, new in pairs:
        unit = table.battle.unit(old.id)
        if old.riding in present and not (new.riding or unit.riding) and unit.pose.cell == new.pose.cell:
            _reseat(table, unit, table.battle.unit(old.riding), blow)


def _tie_again(table: Table, blow: Blow) -> None:
    """The grapples that it parted, where both units are alongside once more."""
    before = set(grapples.pairs(table.battle.units))
    if parted := tuple(sorted(set(grapples.pairs(blow.before)) - set(grapples.pairs(blow.after)))):
        table.emit(Grappled(parted))
    for pair in sorted(set(grapples.pairs(table.battle.units)) - before):
        units = [table.battle.unit(id) for id in pair]
        table.tell(f"{wording.are(units)} grappled again.", *units)


def _return(table: Table, blow: Blow, old: Unit, new: Unit) -> bool:
    """A unit that not everyone knows of keeps nobody out, or the post would give it away."""
    unit, view = table.battle.unit(old.id), table.public_view
    if unit.exited or unit.riding or unit.pose != unit.pose.beside(new.pose):
        return False
    trail = () if table.battle.options.fog != "off" else old.trail
    back = replace(unit, pose=pose_back(unit.pose, old.pose, new.pose), trail=trail)
    if back.down and (ground := _falls(table, back)):  # a later hit would have brought it down too
        back = replace(back, pose=ground)
    try:
        back = replace(back, pose=table.system.settle(table.battle.field_of(table.battle.units), back.piece))
    except Refusal:
        return False
    riders = {each.id for each in blow.before if each.riding == unit.id}
    if back.active and any(other.id not in riders for other in view.sharing_space(back)):
        return False
    back = table.change(back, pose=back.pose, trail=back.trail, moves=unit.moves + 1)
    known_to = table.public_view if table.is_public(back) else table.view_of_player(back.owner)
    table.tell(f"{bold(back.name)} is {plain(wording.place(known_to, back))} again.", back)
    return True


def _reseat(table: Table, rider: Unit, mount: Unit, blow: Blow) -> None:
    """One that fell with its mount, if both are as the blow left them."""
    ends = blow.of(mount.id)
    if ends and mount.active and mount.pose.cell == ends[0].pose.cell and not rider.exited:
        rider = table.change(rider, riding=mount.id)
        if rider.riding:
            table.tell(f"{bold(rider.name)} is riding {bold(mount.name)} again.", rider, mount)
