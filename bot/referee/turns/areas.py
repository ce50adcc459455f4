"""Telling the table who enters or leaves an area, who starts a turn in one, and when one runs out."""

from collections.abc import Mapping, Sequence

from bot.referee.sitting import Sitting
from bot.referee.words import wording
from bot.referee.words.text import bold
from rules.answers import Flight
from rules.battle.knowledge import Secret, Viewer, secret_of
from rules.battle.sight.areas import catches, caught, known
from rules.battle.state import Battle
from rules.battle.units import Unit
from rules.battle.view import View, view_of
from rules.field import Area

_REFEREE = Viewer(is_gm=True)
_VERBS = {  # by whether it was in the area before, and is now
    (False, True): ("enters", "enter"),
    (True, False): ("leaves", "leave"),
    (False, False): ("passes through", "pass through"),
}
_STAYING = {(False, True): ("is now in", "are now in"), (True, False): ("is no longer in", "are no longer in")}


def as_they_stand(sitting: Sitting) -> Battle | None:
    """The whole battle before some units move, if it has any areas."""
    return sitting.battle if sitting.battle.board.areas else None


def tell_crossings(
    sitting: Sitting,
    before: Battle | None,
    flights: Sequence[Flight] = (),
    unseen: Mapping[str, Secret | None] | None = None,
) -> None:
    """An aura that moves may take in units that stood still.

    Where a move went partly `unseen`, only those who saw all of it hear what it left or passed through.
    """
    if before is None:
        return
    after, paths = sitting.battle, {flight.piece: flight.path for flight in flights}
    then, now = (sitting.system.aimer(each.field_of(each.units)) for each in (before, after))
    earlier = {area.id: area for area in before.board_now.areas}
    changed = after.changed_since(before)
    for area in after.board_now.areas:
        old, alike = earlier.get(area.id), dict[tuple[tuple[str, str], Secret | None], list[Unit]]()
        unchanged = old == area
        for unit in changed if unchanged else after.units:
            was, mover = before.unit(unit.id), unit.riding or unit.id
            moved = (was.pose, was.exited) != (unit.pose, unit.exited) or mover in paths
            if not moved and unchanged:
                continue
            change = bool(old and catches(then, old, was)), catches(now, area, unit)
            passed = not any(change) and unchanged and catches(then, area, was, paths.get(mover, ()))
            if change[0] != change[1] or passed:
                secret = None if change[1] or unit.hidden else (unseen or {}).get(mover)
                alike.setdefault(((_VERBS if moved else _STAYING)[change], secret), []).append(unit)
        for (verbs, secret), units in alike.items():
            tell_of(sitting, area, units, *verbs, unseen=secret)


def tell_turn_starts(sitting: Sitting, units: Sequence[Unit]) -> None:
    """A rider's turn starts with its mount's."""
    if sitting.battle.board.areas:
        view = sitting.view_for(_REFEREE)
        ids = {*(unit.id for unit in units), *view.passengers}
        for area in view.board.areas:
            inside = [unit for unit in caught(view, area) if unit.id in ids]
            tell_of(sitting, area, inside, "starts its turn in", "start their turn in")


def tell_ended(sitting: Sitting) -> None:
    """The areas that have run out in this sitting."""
    start, now = sitting.at_start, sitting.battle.turns.moment
    if start and start.board.areas and start.turns.moment != now:
        public = view_of(start)
        for area in start.board_now.areas:
            if not area.lasts(now):
                sitting.tell(f"{bold(area.name)} has ended.", secret=secret_of_area(sitting, public, area))


def tell_of(
    sitting: Sitting, area: Area, units: Sequence[Unit], one: str, many: str, *, unseen: Secret | None = None
) -> None:
    """A line for those that the channel knows of, and secret ones for the others. Two secrets leave it to the GM."""
    if not units:
        return
    unknown = secret_of_area(sitting, sitting.public_view, area)
    groups: dict[Secret | None, list[Unit]] = {}
    for unit in units:
        secrets = {unknown, unseen, secret_of(sitting.battle, [unit])} - {None}
        groups.setdefault(Secret() if len(secrets) > 1 else next(iter(secrets), None), []).append(unit)
    sign = "⚠️ " * (area.effect == "hazard")
    for secret, group in groups.items():
        text = f"{sign}{wording.names(group)} {many if group[1:] else one} {bold(area.name)}."
        sitting.tell(text, *group, secret=secret)


def secret_of_area(sitting: Sitting, public: View, area: Area) -> Secret | None:
    """Who may hear of an area: everyone, if the channel's view has it."""
    if known(public, area):
        return None
    return secret_of(sitting.battle, [unit for unit in sitting.battle.units if unit.id == area.follows]) or Secret()
