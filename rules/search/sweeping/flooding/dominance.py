"""Which helms have all the futures of which others, worked out from their edges alone."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from rules.search.sweeping.helms import Node, Stride

Steps = dict[Stride, list[tuple[float, int]]]  # prices, and the numbers of the nodes that they lead to


def dominated(nodes: Sequence[Node], kinds: Sequence[Hashable]) -> list[set[int]]:
    """For each node, those of its kind whose every step it can match, as cheaply, with one to a node that is as good.

    So wherever it is, they may be supposed to be too, and no kind is thereby found where it could not be.
    """
    numbers = {node: number for number, node in enumerate(nodes)}
    steps: list[Steps] = [defaultdict(list) for _ in nodes]
    alike: dict[Hashable, set[int]] = defaultdict(set)
    for number, node in enumerate(nodes):
        alike[kinds[number]].add(number)
        for price, to, stride, _, _ in node.all_edges():
            if to in numbers:
                steps[number][stride].append((price, numbers[to]))
    below = [
        {other for other in alike[kind] if steps[other].keys() <= its.keys()}
        for kind, its in zip(kinds, steps, strict=True)
    ]

    def matches(better: Steps, worse: Steps) -> bool:
        return all(
            any(its_price <= price and to in below[its_to] for its_price, its_to in better[stride])
            for stride, each in worse.items()
            for price, to in each
        )

    while wrong := [
        (number, other)
        for number, others in enumerate(below)
        for other in others
        if other != number and not matches(steps[number], steps[other])
    ]:
        for number, other in wrong:
            below[number].remove(other)
    return below
