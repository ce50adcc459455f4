"""What an opponent is told of the moves to come in zones. A place is a whole position; an ending may be in transit."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from math import inf

import numpy as np

from rules.field import Field, Marker, Piece
from rules.foresight import NO_PLACES, NO_WAY, Choice, Closeness, Numbers, Ways, Work
from rules.refusal import Refusal
from rules.systems.zones.fighting.gunnery import ZoneGunnery
from rules.systems.zones.map.carry import State, pose_of, positions_of, state_of
from rules.systems.zones.map.chart import Chart, ZonePosition, bare_chart, chart_of
from rules.systems.zones.map.footing import (
    Whereabouts,
    cost_of,
    first_positions,
    hops_along,
    hops_off,
    hops_onward,
    position_of,
)
from rules.systems.zones.map.ways import cheapest, legs_from, legs_to
from rules.systems.zones.orders.walk import Walk
from rules.systems.zones.orders.words import walk_of

_SPAN = 1 << 12  # more than the sides or the size of any zone
_A_POSITION = 15  # steps of work
_LONGEST_LEG = 8  # moves: it does not set out on one that is dearer, unless it can finish it
_FAR = 60  # moves, past which one distance is as good as another

Links = Iterable[tuple[int, Whereabouts]]  # each with its cost


def _numbered(footings: Iterable[Whereabouts]) -> Numbers:
    positions = map(position_of, footings)
    return np.array([(at.zone * _SPAN + at.side + 1) * _SPAN + at.depth for at in positions], np.int64)


def _position(place: int) -> ZonePosition:
    rest, depth = divmod(int(place), _SPAN)
    return ZonePosition(rest // _SPAN, rest % _SPAN - 1, depth)


def _spread(starts: Iterable[Whereabouts], most: float, links: Callable[[Whereabouts], Links]) -> list[Whereabouts]:
    """All that is within so many moves."""
    numbers, found = count(), dict[Whereabouts, None]()
    queue = [(0, next(numbers), each) for each in starts]
    while queue:
        moves, _, footing = heappop(queue)
        if footing not in found:
            found[footing] = None
            for cost, to in links(footing):
                if moves + cost <= most and to not in found:
                    heappush(queue, (moves + cost, next(numbers), to))
    return list(found)


class _Hops(dict[Whereabouts, Links]):
    """The safe hops from each footing; and `into` each, those of them that have been asked for."""

    def __init__(self, chart: Chart) -> None:
        self.chart = chart
        self.into: dict[Whereabouts, list[tuple[int, Whereabouts]]] = {}

    def __missing__(self, footing: Whereabouts) -> Links:
        if isinstance(footing, ZonePosition):
            legs = legs_from(self.chart, footing)
            hops = [hops_along(leg)[0] for leg in legs if leg.kind != "cross" or leg.end.zone not in self.chart.hazards]
        else:
            hops = [*hops_onward(footing)[:1], *hops_off(self.chart, footing)[:1]]
        self[footing] = [(hop.cost, hop.to) for hop in hops]
        for hop in hops:
            self.into.setdefault(hop.to, []).append((hop.cost, footing))
        return self[footing]


class ZoneFuture:
    """Implements `Future`."""

    nimble = True

    def __init__(self, walk: Walk, hops: _Hops, work: Work, *, hurried: bool) -> None:
        self._walk, self._hops, self._work = walk, hops, work
        self._speed = walk.speed * (1 + hurried)
        self._budgets = [walk.left, *[walk.left + walk.speed] * (hurried and walk.may_double)]
        self._orders = self._endings()
        self._moves = [list(self._orders)]
        self.ends = _numbered(self._orders)
        self.haste = np.array([order.startswith("double") for order in self._orders.values()], np.int64)
        self.acts = self.haste == 0
        self.rests = np.ones(len(self.ends), bool)

    def _endings(self) -> dict[Whereabouts, str]:
        """Where `to` each position in reach, or one leg beyond, would leave it."""
        chart, footing = self._walk.chart, self._walk.footing
        first = first_positions(chart, footing)
        starts = {at: cost_of(hops) for at, hops in first.items()}
        ways = cheapest(chart, starts, within=self._budgets[-1] + _LONGEST_LEG, avoid=chart.hazards)
        self._work.left -= _A_POSITION * len(ways)
        orders: dict[Whereabouts, str] = {footing: "hold"}
        for double, budget in enumerate(self._budgets):
            for goal, way in ways.items():
                if way.last is None or way.moves <= budget or way.moves - way.last.cost < budget:
                    legs = legs_to(ways, goal)
                    hops = first[legs[0].start if legs else goal] + [hop for leg in legs for hop in hops_along(leg)]
                    while cost_of(hops) > budget:
                        hops.pop()
                    orders.setdefault(hops[-1].to if hops else footing, "double, " * double + f"to {chart.name(goal)}")
        return orders

    def _move(self, move: int) -> list[Whereabouts]:
        while len(self._moves) <= move:
            self._work.spend(_A_POSITION * len(self._moves[-1]))
            self._moves.append(_spread(self._moves[-1], self._speed, self._hops.__getitem__))
        return self._moves[move]

    def places(self, move: int, *, passing: bool = False) -> Numbers:
        footings = self._move(move)
        return np.unique(_numbered(each for each in footings if not passing or isinstance(each, ZonePosition)))

    def leading(self, stops: Sequence[Numbers | None], *, passing: bool = False) -> Ways:
        onward: Collection[Whereabouts] | None = None
        places: list[Numbers] = []
        for move, stop in reversed([*enumerate(stops, 1)]):
            footings = self._move(move)
            self._work.spend(_A_POSITION * len(footings))
            there = np.ones(len(footings), bool) if stop is None else np.isin(_numbered(footings), stop)
            found = (each for each, is_there in zip(footings, there, strict=True) if is_there)
            ends = [each for each in found if onward is None or each in onward]
            places.insert(0, np.unique(_numbered(ends)))
            onward = set(_spread(ends, self._speed, lambda footing: self._hops.into.get(footing, ())))
        endings = np.array([each in (onward or ()) for each in self._orders])
        return Ways(endings, [np.unique(self.ends[endings]), *places])

    def piece_at(self, ending: int) -> Piece:
        return replace(self._walk.piece, pose=pose_of(self._walk.chart, State(self._moves[0][ending])))

    def bearing(self, target: Piece) -> Choice:
        piece, positions = self._walk.piece, map(_position, self.places(0))
        if not piece.attacks:
            return np.zeros(len(self.ends), bool)
        bearing = ZoneGunnery(self._walk.field).bearing_from(positions, piece, target, piece.attacks)
        return np.isin(self.ends, _numbered(bearing))

    def order(self, ending: int, target: Piece | None = None) -> str:
        return self._orders[self._moves[0][ending]]

    def way_out(self, places: Numbers) -> str | None:
        for ending in np.flatnonzero(np.isin(self.ends, places)).tolist():
            steps = self.order(ending).removeprefix("hold")
            for order in (", ".join(filter(None, [first, steps, "exit"])) for first in ("", "double")):
                with suppress(Refusal):
                    return walk_of(self._walk.field, self._walk.piece).take(order).order
        return None


class ZoneForesight:
    """Implements `Foresight`."""

    def __init__(self, field: Field, work: Work) -> None:
        self._field, self._work, self._chart, self._bare = field, work, chart_of(field), bare_chart(field)
        self._hops = _Hops(self._chart)
        self._found: dict[tuple[bytes, float, bool], Mapping[int, int]] = {}

    def place(self, piece: Piece) -> int:
        try:
            return int(_numbered([state_of(self._chart, self._field, piece).footing])[0])
        except Refusal:  # it was last seen in a zone that has gone
            return -1

    def moved(self, piece: Piece, place: int) -> Piece:
        return replace(piece, pose=pose_of(self._chart, State(_position(place))))

    def at(self, piece: Piece, marker: Marker, *, leaving: bool = False) -> Numbers:
        positions = positions_of(self._chart, marker.spots)
        return np.unique(_numbered(at for at in positions if not leaving or self._chart.leads_off(at)))

    def _moves_from(self, places: Numbers, most: float, *, priced: bool = False) -> Mapping[int, int]:
        if (key := (places.tobytes(), most, priced)) not in self._found:
            starts = {_position(each): 0 for each in places if each >= 0}
            ways = cheapest(self._chart if priced else self._bare, starts, within=most)
            self._work.left -= _A_POSITION * len(ways)
            self._found[key] = dict(zip(_numbered(ways).tolist(), (way.moves for way in ways.values()), strict=True))
        return self._found[key]

    def around(self, piece: Piece, other: Piece, places: Numbers, closeness: Closeness) -> Numbers:
        return np.array(sorted(self._moves_from(places, closeness.range)), np.int64)

    def distances(self, places: Numbers, place: int) -> Numbers:
        moves = self._moves_from(np.array([place], np.int64), _FAR)
        return np.array([10 * moves.get(each, _FAR) for each in places.tolist()], np.int64)

    def rises(self, places: Numbers, place: int) -> Numbers:
        return np.zeros_like(places)

    def nooks(self, piece: Piece, places: Numbers) -> Numbers:
        return places

    def steps(self, piece: Piece, places: Numbers, targets: Numbers, barred: Numbers = NO_PLACES) -> Numbers:
        """Nothing is barred, since pieces are never in each other's way."""
        moves = self._moves_from(targets, inf, priced=True)
        return np.array([moves.get(each, NO_WAY) for each in places.tolist()], np.int64)

    def future(self, field: Field, piece: Piece, *, hurried: bool) -> ZoneFuture | None:
        walk = walk_of(field, piece)
        if walk.riding or walk.held or not walk.speed:
            return None
        return ZoneFuture(walk, self._hops, self._work, hurried=hurried and not walk.hindrance.helpless)
