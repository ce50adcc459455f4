"""A flood of many helms with few positions each: a state is a number, and all of one cost are one sorted array."""

import mmap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rules.search.sweeping.flooding.gates import Gates, Octets
from rules.search.sweeping.flooding.network import NETWORKS, Network

States = NDArray[np.uint32]  # the node's number in the high bits, and the position in the low
Flags = NDArray[np.bool_]

_MOST_STATES = 300_000  # of one cost, which bounds the memory
_CROWD = 200  # positions to a helm, past which whole sets are quicker in any box
_CUBES_A_POSITION = 2_000  # a set costs more in a larger box, so that many cubes allow one more
_FEWEST_HELMS = 20
_BATCH = 50_000  # states, whose arrays stay in the cache


class TooManyStates(Exception):
    """There are too many states to take one by one."""


class _Links:
    """A network's links as columns, from the cheapest up. Each also leads straight to the free turns that follow it."""

    def __init__(self, network: Network) -> None:
        numbers = {stride: number for number, stride in enumerate(network.strides)}
        rows = {
            (price, source, then, numbers[stride])
            for source, price, to, stride in network.links
            if price or stride.legs
            for then in network.freely[to]
        }
        columns = np.array(sorted(rows)).reshape(-1, 4).T
        self.prices = columns[0]
        self.sources, self.ends, self.strides = columns[1:].astype(np.intp)


_links_of = lru_cache(maxsize=NETWORKS)(_Links)


class SparseFlood:
    """`seeds` are the positions of the first nodes."""

    def __init__(self, network: Network, gates: Gates, seeds: Sequence[int]) -> None:
        self._network, self._frame, self._seeds = network, gates.frame, seeds
        # The numbers for one node, with enough to spare that no stride leads to another's positions.
        self._span = span = 1 << (gates.frame.size + gates.longest).bit_length()
        if (len(network.nodes) + 1) * span >> 32:
            raise TooManyStates
        self._room = _flags(gates.room, span)
        self._starts = np.arange(len(network.nodes) + 1, dtype=np.uint32) * np.uint32(span)
        # A bit for every state. The system finds memory only for the pages that are used.
        self._seen = np.frombuffer(mmap.mmap(-1, len(network.nodes) * span // 8), "<u4")
        self._lowest, self._highest = self._starts[1:].copy(), self._starts[:-1].copy()
        self._pending: dict[float, list[States]] = defaultdict(list)
        self._screens = np.frombuffer(b"".join(each.to_bytes(span // 8, "little") for each in gates.screens), "<u4")

        links = _links_of(network)
        of_strides = [(gate.delta, -1 if gate.screen is None else gate.screen) for gate in gates.values()]
        deltas, screens = np.array(of_strides, np.intp).reshape(-1, 2)[links.strides].T
        order = np.lexsort((screens >= 0, links.prices))
        prices, screened = links.prices[order], screens[order] >= 0
        self._sources = links.sources[order]
        self._moves = ((links.ends - links.sources) * span + deltas)[order].astype(np.uint32)
        self._to_screens = ((screens - links.ends) * span)[order].astype(np.uint32)
        # Runs of links with one price, which all have a screen or all have none.
        cuts = np.flatnonzero(np.diff(prices, prepend=-1) + np.diff(screened, prepend=False)).tolist()
        self._runs = [
            (prices[a].item(), screened[a], a, b) for a, b in zip(cuts, [*cuts[1:], len(order)], strict=False)
        ]

    def run(self) -> Iterator[tuple[int, Octets]]:
        """The positions of every node, each as an offset and the bytes from there."""
        for number, bits in enumerate(self._seeds):
            positions = np.flatnonzero(_flags(bits, self._frame.size)).astype(np.uint32)
            self._pending[0] += [positions + self._starts[to] for to in self._network.freely[number]]
        crowd = _CROWD + self._frame.size // _CUBES_A_POSITION
        while self._pending:
            cost = min(self._pending)
            arrived = np.concatenate(self._pending.pop(cost))
            arrived.sort()
            states = helms = 0
            for start in range(0, len(arrived), _BATCH):
                new = self._settle(arrived[start : start + _BATCH])
                states, helms = states + len(new), helms + self._spend(cost, new)
                if states > min(crowd * max(helms, _FEWEST_HELMS), _MOST_STATES):
                    raise TooManyStates
        bounds = zip(self._lowest.tolist(), self._highest.tolist(), strict=True)
        octets = self._seen.view(np.uint8)
        return ((low % self._span // 8, octets[low // 8 : high // 8 + (low <= high)]) for low, high in bounds)

    def _settle(self, states: States) -> States:
        """Those of some sorted states that are new."""
        new = _clear(self._seen, states)
        new[1:] &= states[1:] != states[:-1]
        states = states.compress(new)
        inside = self._room.take(states & (self._span - 1))
        if not inside.all():
            states = states.compress(inside)
        np.add.at(self._seen, states >> 5, 1 << (states & 31))
        return states

    def _spend(self, cost: float, states: States) -> int:
        """Take every link that the budget allows from those states, and say how many nodes they have."""
        bounds = states.searchsorted(self._starts)
        counts = bounds[1:] - bounds[:-1]
        live = counts.nonzero()[0]
        self._lowest[live] = np.minimum(self._lowest[live], states[bounds[live]])
        self._highest[live] = np.maximum(self._highest[live], states[bounds[live + 1] - 1])
        runs = [run for run in self._runs if cost + run[0] <= self._network.budget]
        if not runs:
            return len(live)
        sources = self._sources[: runs[-1][3]]
        takers = counts[sources]
        ends = takers.cumsum()
        begins = ends - takers
        taken = (bounds[sources] - begins).repeat(takers)
        taken += np.arange(len(taken))
        moved = states.take(taken)
        moved += self._moves[: len(sources)].repeat(takers)
        for price, screened, first, last in runs:
            arrived = moved[begins[first] : ends[last - 1]]
            if screened:
                at = arrived + self._to_screens[first:last].repeat(takers[first:last])
                arrived = arrived.compress(_clear(self._screens, at))
            if len(arrived):
                self._pending[cost + price].append(arrived if screened else arrived.copy())
        return len(live)


def _flags(bits: int, size: int) -> Flags:
    return np.unpackbits(np.frombuffer(bits.to_bytes(size // 8, "little"), np.uint8), bitorder="little").view(bool)


def _clear(words: States, numbers: States) -> Flags:
    """Whether each of those bits is clear. Any answer will do for a state that has left the box."""
    found = words.take(numbers >> 5, mode="clip")
    found >>= numbers & 31
    found &= 1
    return np.equal(found, 0)
