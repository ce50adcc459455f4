"""The part of the graph of helms that one move can use, laid out before any position is."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
from math import inf
from typing import NamedTuple

from rules.search.sweeping.helms import Node, Stride

NETWORKS = 8  # to remember


class Link(NamedTuple):
    """An edge, between nodes by their numbers."""

    source: int
    price: float
    to: int
    stride: Stride


class Network:
    """The nodes that the budget could reach if nothing were in the way, numbered from the `first` ones.

    Its links are those that a unit off the ground needs, to reach each node at each position for the least cost.
    """

    def __init__(self, first: tuple[Node, ...], budget: float, risky: bool) -> None:
        self.budget = budget
        numbers: dict[Node, int] = {}
        edges: list[tuple[int, float, Node, Stride]] = []
        order = count()
        queue: list[tuple[float, int, Node]] = [(0, next(order), node) for node in first]
        while queue:
            cost, _, node = heappop(queue)
            if node in numbers:
                continue
            numbers[node] = len(numbers)
            for price, to, stride in _steps(node):
                if cost + price <= budget and (risky or not to.risky):
                    edges.append((numbers[node], price, to, stride))
                    heappush(queue, (cost + price, next(order), to))
        self.nodes = list(numbers)
        links = [Link(source, price, numbers[to], stride) for source, price, to, stride in edges]
        late = _late(links, len(first))
        self.links = [link for link in links if link not in late]
        self.strides = list(dict.fromkeys(link.stride for link in self.links))
        self.freely = _freely(self.links, len(self.nodes))
        # Whether costs go up in whole ticks, and nothing moves without one.
        self.is_clocked = all(price % 1 == 0 and (price or not stride.legs) for _, price, _, stride in self.links)


def _steps(node: Node) -> Iterator[tuple[float, Node, Stride]]:
    for price, to, stride, _, _ in node.edges()[0]:
        yield price, to, stride
    for fan in node.fans():
        yield from (step for step in fan.steps if not _goes_by_halves(node, *step))


def _goes_by_halves(node: Node, price: float, to: Node, stride: Stride) -> bool:
    """Whether a stride of two legs is no better than two strides of one."""
    return len(stride.legs) == 2 and any(
        second.to is to and second.stride.legs == stride.legs[1:] and first.cost + second.cost <= price
        for first in node.all_edges()
        if first.stride.legs == stride.legs[:1]
        for second in first.to.all_edges()
    )


def _late(links: list[Link], firsts: int) -> set[Link]:
    """Strides that only ever follow a turn on the spot, and could as well have come before it.

    No board forbids a turn, so a way that takes one of these can be reordered until it takes none.
    """
    turns_into: dict[int, list[Link]] = defaultdict(list)
    turn_price: dict[tuple[int, int], float] = {}
    taking: dict[tuple[int, Stride], list[Link]] = defaultdict(list)
    for link in links:
        if link.stride.legs:
            taking[link.source, link.stride].append(link)
        else:
            turns_into[link.to].append(link)
            turn_price[link.source, link.to] = link.price

    def swaps(turn: Link, link: Link) -> bool:
        return any(
            early.price + turn_price.get((early.to, link.to), inf) <= turn.price + link.price
            for early in taking.get((turn.source, link.stride), ())
        )

    strides = [link for link in links if link.stride.legs]
    late = {
        link
        for link in strides
        if link.source >= firsts and link.source in turns_into
        if all(swaps(turn, link) for turn in turns_into[link.source])
    }
    while True:
        entered = {link.to for link in strides if link not in late}
        if not (needed := {link for link in late if link.source in entered}):
            return late
        late -= needed


def _freely(links: list[Link], nodes: int) -> list[set[int]]:
    """For each node, itself and all that it can become on the spot for nothing."""
    freely = [{number} for number in range(nodes)]
    for source, price, to, stride in links:
        if not (price or stride.legs):
            freely[source].add(to)
    return closed(freely)


def closed(relation: list[set[int]]) -> list[set[int]]:
    """With all that each number leads to in any number of steps. Each must lead to itself."""
    while (wider := [set[int]().union(*(relation[to] for to in each)) for each in relation]) != relation:
        relation = wider
    return relation


network_of = lru_cache(maxsize=NETWORKS)(Network)
