"""A network as a circuit. At each tick of cost a wire carries all that is reached for so much or less."""

from collections import defaultdict
from functools import lru_cache
from graphlib import TopologicalSorter
from math import gcd, inf
from typing import NamedTuple

from rules.search.sweeping.flooding.network import NETWORKS, Network
from rules.search.sweeping.helms import Stride

Turn = tuple[int, list[tuple[int, int]]]  # a wire; and the wires and ticks that nothing reads after it has


class Tap(NamedTuple):
    """What a wire carried `delay` ticks ago, moved by a stride if there is one."""

    wire: int
    delay: int
    stride: Stride | None = None


class Wiring:
    """For a network whose prices are whole numbers, and whose free links all stay on the spot.

    A wire is the union of its `taps`. Nodes that turn into each other for nothing share one. Other wires, numbered
    after the nodes', join sets that would otherwise each take the same steps.
    """

    def __init__(self, network: Network, firsts: int) -> None:
        tick = gcd(*(int(link.price) for link in network.links)) or 1
        self.last = int(network.budget // tick)
        freely = network.freely
        self.wire_of = [min(to for to in each if node in freely[to]) for node, each in enumerate(freely)]
        self.seeded = self.wire_of[:firsts]
        self.taps = self._taps(network, tick)
        at_once = {wire: [tap.wire for tap in taps if not tap.delay] for wire, taps in self.taps.items()}
        self.taps = {wire: self.taps[wire] for wire in TopologicalSorter(at_once).static_order()}
        self.schedule = self._schedule(self._first_ticks())
        self.most_kept = self._most_kept()

    def _taps(self, network: Network, tick: int) -> dict[int, list[Tap]]:
        feeds: dict[Tap, set[int]] = defaultdict(set)
        for source, price, to, stride in network.links:
            source, to = self.wire_of[source], self.wire_of[to]
            if stride.legs or source != to:
                feeds[Tap(source, int(price // tick), stride if stride.legs else None)].add(to)
        alike: dict[tuple[Stride | None, frozenset[int], int], list[Tap]] = defaultdict(list)
        for tap, wires in feeds.items():
            alike[tap.stride, frozenset(wires), tap.delay if tap.stride else 0].append(tap)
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


wiring_of = lru_cache(maxsize=NETWORKS)(Wiring)
