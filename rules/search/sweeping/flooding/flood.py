"""Every position that a move reaches, by the quickest of three ways that all give the same."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from math import inf
from typing import TypeVar

import numpy as np

from rules.ground.masks import Mask
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import Places, add, whole
from rules.search.sweeping.bounds import require_room
from rules.search.sweeping.flooding.dense import DenseFlood
from rules.search.sweeping.flooding.gates import LEVELS, ROWS, Aligned, Gates, Octets
from rules.search.sweeping.flooding.network import Network, network_of
from rules.search.sweeping.flooding.sparse import SparseFlood, TooManyStates
from rules.search.sweeping.flooding.wiring import wiring_of
from rules.search.sweeping.helms import Graph, Node
from rules.search.sweeping.sweep import Layer, Seeds, Sweep

K = TypeVar("K", bound=Hashable)

Unpack = Callable[[], Mask]  # a set, which takes an eighth of the memory until it is asked for
Flooded = tuple[Aligned, Iterator[tuple[int, Octets]]]

_LEAST_WORK = 250_000  # cubes times first steps: with less, a sweep is over before a flood is ready
_FEW_HELMS = 64
_MOST_HELMS = 400  # to wire
_MOST_BYTES = 150_000_000  # of a dense flood's arrays


def flood(
    arena: Arena, seeds: Iterable[Seeds], key: Callable[[Node], K | None], *, risky: bool = False
) -> list[tuple[K, Unpack]]:
    """What a `Sweep` would have seen, joined by the `key` of its nodes. None drops a node. A key may come again."""
    found: list[tuple[K, Unpack]] = []
    swept: dict[K, Places] = {}
    for each in _by_graph(seeds):
        if _is_large_flight(arena, each):
            network = network_of(tuple(each.places), each.budget, risky)
            kinds = tuple(map(key, network.nodes))
            if flooded := _flooded(arena, each, network, kinds):
                found += _joined(kinds, *flooded)
                continue
            require_room(len(network.nodes) * arena.frame.size)
        sweep = Sweep(arena, each, risky=risky)
        for _ in sweep:
            pass
        for node, places in sweep.seen.items():
            if (kind := key(node)) is not None:
                add(swept, kind, *places)
    return found + [(kind, partial(arena.frame.unpack, whole(places))) for kind, places in swept.items()]


def _by_graph(seeds: Iterable[Seeds]) -> Iterator[Seeds]:
    for budget, layer in seeds:
        parts: dict[Graph, Layer] = defaultdict(dict)
        for node, places in layer.items():
            parts[node.graph][node] = places
        yield from (Seeds(budget, part) for part in parts.values())


def _is_large_flight(arena: Arena, seeds: Seeds) -> bool:
    """A mover that counts its own budget meets each helm at one cost, so its sweep is short anyway."""
    mover = next(iter(seeds.places)).graph.mover
    steps = max(len(mover.words(node.helm)) for node in seeds.places)
    aloft = not (mover.repertoire or any(passage.walks for passage in mover.passages))
    return aloft and seeds.budget < inf and arena.frame.size * steps >= _LEAST_WORK


def _flooded(arena: Arena, seeds: Seeds, network: Network, kinds: tuple[Hashable, ...]) -> Flooded | None:
    """Many helms mostly part the positions thinly among them. Where they do not, that soon shows."""
    if len(network.nodes) > _FEW_HELMS:
        gates, positions = _gates(arena, seeds, network, ROWS)
        with suppress(TooManyStates):
            return gates.frame, SparseFlood(network, gates, positions).run()
    if len(network.nodes) <= _MOST_HELMS and network.is_clocked:
        wiring = wiring_of(network, len(seeds.places), kinds)
        if wiring.most_kept * arena.frame.size // 8 <= _MOST_BYTES:
            gates, positions = _gates(arena, seeds, network, LEVELS)
            return gates.frame, DenseFlood(wiring, gates, positions).run()
    return None


def _gates(arena: Arena, seeds: Seeds, network: Network, outer: int) -> tuple[Gates, list[int]]:
    frame = Aligned(arena.frame.box, outer)
    positions = [frame.pack(arena.frame.unpack(whole(places))) for places in seeds.places.values()]
    return Gates(arena, frame, network.strides, positions), positions


def _joined(kinds: Iterable[K | None], frame: Aligned, sets: Iterator[tuple[int, Octets]]) -> list[tuple[K, Unpack]]:
    joined: dict[K, Octets] = defaultdict(lambda: np.zeros(frame.size // 8, np.uint8))
    for kind, (offset, octets) in zip(kinds, sets, strict=True):
        if kind is not None and len(octets):
            joined[kind][offset : offset + len(octets)] |= octets
    return [(kind, partial(frame.mask, octets)) for kind, octets in joined.items() if octets.any()]
