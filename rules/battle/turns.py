"""Whose turn it is, and whose comes next.

Hidden units never hold a turn, or others could tell that they exist. One falls due when its place in the order is
reached or passed, and stays due, alongside whoever is acting, until it moves or its next turn comes.
A rider that is carried has no turn either, but may take one by getting off.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile

from rules.battle.state import Battle, Lair, Score, Turns, joined, without
from rules.battle.units import Person, Unit
from rules.board.copies import altered
from rules.systems import SYSTEMS


def due(battle: Battle) -> list[Unit]:
    """The units that may act now."""
    if battle.status not in ("running", "paused"):
        return []
    units = [unit for unit in battle.units if unit.takes_turns]
    if battle.turn_mode == "free" or all(unit.hidden for unit in units):
        return units
    ids = set(battle.turns.due)
    return [unit for unit in units if unit.id in ids or (unit.sealed and is_carried(battle, unit))]


def is_carried(battle: Battle, unit: Unit) -> bool:
    """Whether it rides, and so has no turn of its own."""
    if unit.riding is None or battle.options.riders_act or battle.turn_mode == "free":
        return False
    return battle.unit(unit.riding).takes_turns


def passengers(battle: Battle) -> list[Unit]:
    """The riders that may get off now: in their side's turn or their mount's, unless they have acted in this round."""
    state = battle.turns
    riders = [unit for unit in battle.units if unit.riding and unit.takes_turns and is_carried(battle, unit)]
    if not riders or battle.status not in ("running", "paused"):
        return []
    now = (unit for unit in riders if unit.riding in state.due or unit.side == state.side)
    return [unit for unit in now if unit.id not in state.called and unit.id not in state.due]


def leader_of(battle: Battle, unit: Unit) -> Unit:
    """The summoner whose turn it shares, or else itself. Nothing in sight goes by one that is hidden."""
    if unit.summoner is None or battle.turns.initiative.get(unit.id, Score(0)).gave:
        return unit
    found = (each for each in battle.units if each.id == unit.summoner and each.side == unit.side)
    return next((each for each in found if unit.hidden or not each.hidden), unit)


def with_summons(battle: Battle, units: Sequence[Unit], among: Iterable[Unit]) -> list[Unit]:
    """These units, and then those of the others that share their turns."""
    ids = {unit.id for unit in units}
    return [*units, *(unit for unit in among if unit.id not in ids and leader_of(battle, unit).id in ids)]


def waiting(battle: Battle) -> list[Unit]:
    """Those of them that have not sealed an order."""
    return [unit for unit in due(battle) if unit.sealed is None]


def awaited(battle: Battle) -> list[Person]:
    """The people whom the table knows it is waiting for."""
    if battle.turn_mode == "free":
        return []
    players = battle.players([unit for unit in waiting(battle) if not unit.hidden])
    return list({player.id: player for player in players.values()}.values())


def rank(battle: Battle, unit: Unit) -> tuple[int, int]:
    """The unit's place in the round: the lower goes first."""
    if battle.turn_mode == "sides":
        return battle.sides.index(unit.side), 0
    if battle.turn_mode == "initiative":
        return rank_of(battle, battle.turns.initiative.get(unit.id, Score(0)))
    return 0, 0


def rank_of(battle: Battle, score: Score) -> tuple[int, int]:
    return score.score if SYSTEMS[battle.system].lowest_first else -score.score, -score.tiebreak


def in_order(battle: Battle) -> list[Unit]:
    """Equals go in the order added, each with its summons, unless they have delayed."""
    added = {unit.id: index for index, unit in enumerate(battle.units)}
    scores = battle.turns.initiative if battle.turn_mode == "initiative" else {}

    def place(unit: Unit) -> tuple[int, ...]:
        return (
            *rank(battle, unit),
            scores[unit.id].behind if unit.id in scores else 0,
            added[leader_of(battle, unit).id],
        )

    return sorted(battle.units, key=place)


def in_line(battle: Battle) -> list[Unit]:
    """The units that have a turn in every round, in order."""
    return [unit for unit in in_order(battle) if unit.takes_turns and not is_carried(battle, unit)]


def uncalled(battle: Battle) -> list[Unit]:
    """The units whose turn in this round is still to come, in order."""
    called = set(battle.turns.called)
    return [unit for unit in in_line(battle) if unit.id not in called]


def _lairs_to_come(battle: Battle) -> list[Lair]:
    lairs = battle.lairs if battle.turn_mode == "initiative" else ()
    return sorted(
        (each for each in lairs if each.id not in battle.turns.called), key=lambda it: rank_of(battle, it.place)
    )


def lairs_up(battle: Battle) -> list[Lair]:
    """The named places that come before the next turn, or before the round's end."""
    if not (lairs := _lairs_to_come(battle)):
        return []
    first = next((rank(battle, unit) for unit in uncalled(battle) if not unit.hidden), None)
    return [lair for lair in lairs if first is None or rank_of(battle, lair.place) <= first]


def next_up(battle: Battle) -> list[Unit]:
    """The units of the next turn, in order; none if the round is over."""
    left = uncalled(battle)
    seen = [unit for unit in left if not unit.hidden]
    if not seen:
        return []
    if battle.turn_mode == "initiative":
        return with_summons(battle, left[: left.index(_in_a_row(battle, seen)[-1]) + 1], left)
    if battle.turn_mode == "popcorn":
        picked = [unit for unit in seen if unit.id in battle.turns.picked] or seen[:1]
        return with_summons(battle, [*picked, *(unit for unit in left if unit.hidden)], left)
    return [unit for unit in left if rank(battle, unit) <= rank(battle, seen[0])]


def _in_a_row(battle: Battle, units: list[Unit]) -> list[Unit]:
    """The first of these, and those after it that have the same owner, as far as the next named place."""
    lairs = (rank_of(battle, lair.place) for lair in _lairs_to_come(battle))
    end = next((each for each in lairs if each > rank(battle, units[0])), None)
    same = takewhile(lambda unit: unit.owner.id == units[0].owner.id, units)
    return [unit for unit in same if end is None or rank(battle, unit) < end]


def latecomers(battle: Battle) -> list[Unit]:
    """Units that belong in the turn under way but came after it began."""
    if battle.turn_mode == "simultaneous":
        return uncalled(battle) if battle.turns.turn else []
    side, called = battle.turns.side, set(battle.turns.called)
    if called.issuperset([unit.id for unit in battle.units if unit.side == side and unit.takes_turns]):
        return []  # with no need to put them all in order
    return [unit for unit in uncalled(battle) if unit.side == side]


def call(turns: Turns, units: Iterable[Unit]) -> Turns:
    ids = [unit.id for unit in units]
    return replace(turns, called=joined(turns.called, ids), due=joined(turns.due, ids))


def begin_turn(battle: Battle, units: list[Unit]) -> Turns:
    """The next turn, for these units. Any visible unit that was still due gets its turn later in the round."""
    was = battle.turns
    seen = [unit for unit in units if not unit.hidden]
    put_off = [unit.id for unit in due(battle) if not unit.hidden]
    lingering = [unit.id for unit in battle.units if unit.hidden and unit.active and unit.id in was.due]
    one_side = battle.turn_mode == "sides" and all(unit.side == seen[0].side for unit in seen)
    ids = {unit.id for unit in seen}
    whole_side = one_side and all(
        unit.id in ids for unit in uncalled(battle) + due(battle) if unit.side == seen[0].side and not unit.hidden
    )
    turns = replace(
        was,
        turn=was.turn + 1,
        side=seen[0].side if whole_side else None,
        rank=rank(battle, seen[-1]),
        called=without(was.called, put_off),
        due=tuple(lingering),
        clocks=(),
        picked=(),
    )
    if battle.turn_mode == "popcorn":
        unpicked = not put_off and not any(unit.id in was.picked for unit in seen)
        turns = replace(turns, acting=tuple(unit.id for unit in seen), pickers=was.acting if unpicked else ())
    return call(turns, units)


def begin_round(battle: Battle) -> Turns:
    """The next round, before its first turn. Hidden units that came last in the old one are due alongside it."""
    was = battle.turns
    hidden = [unit.id for unit in battle.units if unit.hidden and unit.active and not is_carried(battle, unit)]
    return Turns(
        round=was.round + 1,
        called=was.ahead,
        due=tuple(id for id in hidden if id in was.due or id not in was.called),
        underway=was.underway,
        undone=was.undone if battle.turn_mode == "free" else (),
        initiative=was.initiative,
        dice=was.dice,
        pinged=tuple(ping for ping in was.pinged if ping[0] >= was.round),
        pinged_at=was.pinged_at,
        exploring=was.exploring,
        acting=was.acting,
        picked=was.picked,
    )


def end_turn(turns: Turns, ids: Iterable[str]) -> Turns:
    ids = list(ids)
    return altered(
        turns, due=without(turns.due, ids), underway=without(turns.underway, ids), undone=without(turns.undone, ids)
    )


def arrive(battle: Battle, units: Sequence[Unit]) -> Turns:
    """A unit that enters play after its place in the order has gone by waits for the next round.

    A turn that the GM gave out of order does not move the order on past those who are still to come.
    """
    turns, ids = battle.turns, {unit.id for unit in units}
    present = turns.rank
    if battle.turn_mode == "sides":
        present = (battle.sides.index(turns.side), 0) if turns.side in battle.sides else None
    if present is None:
        return turns
    reached = min([present, *(rank(battle, u) for u in uncalled(battle) if not u.hidden and u.id not in ids)])
    return replace(turns, called=joined(turns.called, (unit.id for unit in units if rank(battle, unit) < reached)))


def hand_over(battle: Battle, ids: tuple[str, ...]) -> Turns:
    """In popcorn order, call off a turn that nobody picked, so that these units have it."""
    return replace(reopen(battle), picked=ids)


def reopen(battle: Battle) -> Turns:
    """Call off the turn under way, because the order has changed. Units that have moved this round stay moved."""
    turns = battle.turns
    return replace(turns, side=None, rank=None, called=without(turns.called, turns.due), due=(), clocks=())
