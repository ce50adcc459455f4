"""A network as a circuit. At each tick of cost a wire carries all that is reached for so much or less."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property, lru_cache
from graphlib import TopologicalSorter
from math import gcd, inf
from typing import NamedTuple

from rules.search.sweeping.flooding.dominance import dominated
from rules.search.sweeping.flooding.network import NETWORKS, Network, closed
from rules.search.sweeping.helms import Stride

Turn = tuple[int, list[tuple[int, int]]]  # a wire; and the wires and ticks that nothing reads after it has


class Tap(NamedTuple):
    """What a wire carried `delay` ticks ago, moved by a stride if there is one."""

    wire: int
    delay: int
    stride: Stride | None = None


Feed = tuple[Tap, int]  # and the wire that it goes into


class Wiring:
    """For a network that `is_clocked`. Only the union of the nodes of each of the `kinds` comes out exact.

    A wire is the union of its `taps`. A node's also carries those that dominate it, and nodes that come to carry the
    same share one. Other wires, numbered after the nodes', join sets that would otherwise each take the same steps.
    """

    def __init__(self, network: Network, firsts: int, kinds: tuple[Hashable, ...]) -> None:
        tick = gcd(*(int(link.price) for link in network.links)) or 1
        self.last = int(network.budget // tick)
        below = dominated(network.nodes, kinds)
        within = closed([lesser | freely for lesser, freely in zip(below, network.freely, strict=True)])
        self.wire_of = wire_of = [min(to for to in each if node in within[to]) for node, each in enumerate(within)]
        self.seeded = wire_of[:firsts]
        steps = [
            (Tap(wire_of[source], int(price // tick), stride if stride.legs else None), wire_of[to])
            for source, price, to, stride in network.links
        ]
        copies = {(Tap(wire_of[node], 0), wire_of[to]) for node, lesser in enumerate(below) for to in lesser}
        feeds = _needed([*steps, *copies], within)
        self.taps = self._taps([feed for feed in feeds if feed not in copies])
        for tap, to in copies.intersection(feeds):
            self.taps[to].append(tap)
        self.taps = {wire: self.taps[wire] for wire in _in_order(self.taps)}
        self.schedule = self._schedule(self._first_ticks())
        self.most_kept = self._most_kept()

    @cached_property
    def spread(self) -> list[int]:
        """For each tick, the most cells that anything has gone by then along x or y."""
        across = {tap: tap.stride.across if tap.stride else 0 for taps in self.taps.values() for tap in taps}
        gone: dict[tuple[int, int], int] = {}
        spread = [0]
        for tick, turns in enumerate(self.schedule):
            for wire, _ in turns:
                taps = (tap for tap in self.taps[wire] if (tap.wire, tick - tap.delay) in gone)
                gone[wire, tick] = max((gone[tap.wire, tick - tap.delay] + across[tap] for tap in taps), default=0)
            spread.append(max([spread[-1], *(gone[wire, tick] for wire, _ in turns)]))
        return spread[1:]

    def _taps(self, feeds: list[Feed]) -> dict[int, list[Tap]]:
        fed: dict[Tap, set[int]] = defaultdict(set)
        for tap, to in feeds:
            fed[tap].add(to)
        alike: dict[tuple[Stride | None, frozenset[int], int], list[Tap]] = defaultdict(list)
        for tap, targets in fed.items():
            alike[tap.stride, frozenset(targets), tap.delay if tap.stride else 0].append(tap)
        taps: dict[int, list[Tap]] = {wire: [] for wire in self.wire_of}
        joints: dict[frozenset[Tap], int] = {}
        for (way, wires, _), each in alike.items():
            wire, delay = each[0].wire, min(tap.delay for tap in each)
            if len(each) > 1:
                joined = [Tap(tap.wire, tap.delay - delay) for tap in each]
                wire = joints.setdefault(frozenset(joined), len(self.wire_of) + len(joints))
                taps[wire] = joined
            for to in wires:
                taps[to].append(Tap(wire, delay, way))
        return taps

    def _schedule(self, first: dict[int, float]) -> list[list[Turn]]:
        """For each tick, the wires that have anything by then, and that the last tick depends on."""
        needed = [set[int]() for _ in range(self.last)] + [set(self.wire_of)]
        schedule = []
        for tick in range(self.last, -1, -1):
            turns = []
            for wire in reversed(self.taps):
                if wire in needed[tick] and first[wire] <= tick:
                    done = []
                    for source, delay, _ in self.taps[wire]:
                        if first[source] <= tick - delay and source not in needed[tick - delay]:
                            needed[tick - delay].add(source)
                            done.append((source, tick - delay))
                    turns.append((wire, done))
            schedule.append(turns[::-1])
        return schedule[::-1]

    def _first_ticks(self) -> dict[int, float]:
        first = dict.fromkeys(self.taps, inf) | dict.fromkeys(self.seeded, 0)
        while sooner := {
            wire: tick
            for wire, taps in self.taps.items()
            if (tick := min((first[tap.wire] + tap.delay for tap in taps), default=inf)) < first[wire]
        }:
            first |= sooner
        return first

    def _most_kept(self) -> int:
        kept = most = 0
        for turns in self.schedule:
            for _, done in turns:
                most = max(most, kept + 1)
                kept += 1 - len(done)
        return most


def _needed(feeds: list[Feed], within: list[set[int]]) -> dict[Feed, None]:
    """All but those that another makes idle: one as soon, from a wire that carries more, into one that carries less."""
    by_stride: dict[Stride | None, list[Feed]] = defaultdict(list)
    for tap, to in dict.fromkeys(feeds):
        if tap.stride or tap.wire != to:
            by_stride[tap.stride].append((tap, to))
    needed: dict[Feed, None] = {}
    for each in by_stride.values():
        into: dict[int, list[Feed]] = defaultdict(list)
        for feed in each:
            for to in within[feed[1]]:
                into[to].append(feed)
        for feed in each:
            (source, delay, _), to = feed
            if not any(
                other != feed and other[0].delay <= delay and other[0].wire in within[source] for other in into[to]
            ):
                needed[feed] = None
    return needed


def _in_order(taps: dict[int, list[Tap]]) -> Iterator[int]:
    """Each soon after those that it reads in the same tick, while they are still in the cache."""
    sorter = TopologicalSorter({wire: [tap.wire for tap in each if not tap.delay] for wire, each in taps.items()})
    sorter.prepare()
    ready: list[int] = []
    while sorter.is_active():
        ready += sorter.get_ready()
        yield (wire := ready.pop())
        sorter.done(wire)


wiring_of = lru_cache(maxsize=NETWORKS)(Wiring)
