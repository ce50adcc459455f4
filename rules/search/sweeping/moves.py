"""One move, searched from a set of beginnings: what it reaches, its cheapest way to a target, and the move after."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from math import inf
from typing import NamedTuple

import numpy as np

from rules.ground.masks import Box
from rules.search.sweeping.arena import Arena
from rules.search.sweeping.bitboards import Places, Stencil, add, common, union, whole
from rules.search.sweeping.bounds import cropped, overlap
from rules.search.sweeping.helms import Carry, Edge, Helms, Launch, Node
from rules.search.sweeping.lane import Airlane
from rules.search.sweeping.openings import OpenSteps
from rules.search.sweeping.outset import Outset
from rules.search.sweeping.sharing import open_steps
from rules.search.sweeping.small import SmallSweep
from rules.search.sweeping.sweep import Layer, Seeds, Sweep
from rules.search.sweeping.tracing import Corridor, Tracer

Wanted = Callable[[Node, Places], Places]  # those of some paged places that are wanted with that helm

_KEPT_BITS = 400_000_000  # if every set of every layer filled the box


class Origin(NamedTuple):
    """`carry` is what the move before must have ended with; a first move has none."""

    launch: Launch
    places: Places
    carry: Carry | None = None


class Traced(NamedTuple):
    """From an origin of one place."""

    origin: Origin
    edges: list[Edge]


class Arrival(NamedTuple):
    seeds: Seeds
    cost: float
    places: Layer


@dataclass
class Survey:
    """`hits` are the target's cheapest members; with none, all is `reached`. `cost` is the most that was spent."""

    reached: dict[Node, Places] = field(default_factory=dict)
    hits: list[Arrival] = field(default_factory=list)
    cost: float = 0
    layers: dict[float, dict[float, Layer]] = field(default_factory=dict)  # by budget and cost, unless too many


@dataclass(eq=False)
class MoveSearch:
    arena: Arena
    helms: Helms
    origins: list[Origin]  # the plainest first
    lanes: dict[float, Airlane] | None = None  # by budget, if it is only a part of the move
    _whole: Survey | None = field(default=None, init=False)

    @classmethod
    def first(cls, outset: Outset, box: Box, *, lasting: bool = False) -> "MoveSearch":
        return cls.within(Arena(outset.ground, box), outset, lasting=lasting)

    @classmethod
    def within(cls, arena: Arena, outset: Outset, *, lasting: bool = False) -> "MoveSearch":
        helms = Helms(lasting=lasting, goings=arena.goings)
        here = arena.frame.only(*outset.cube)
        return cls(arena, helms, [Origin(helms.launch(start, outset.risky), here) for start in outset.starts])

    @cached_property
    def open_steps(self) -> OpenSteps:
        return open_steps(self.arena)

    @cached_property
    def seeds(self) -> list[Seeds]:
        budgets: dict[float, Layer] = {}
        for launch, places, _ in self.origins:
            add(budgets.setdefault(launch.budget, {}), launch.node, *places)
        return [Seeds(budget, places) for budget, places in budgets.items()]

    def survey(
        self, target: Wanted | None, corridor: Corridor | None = None, watch: Callable[[Layer], None] | None = None
    ) -> Survey:
        """Sweep the safe steps until the target is met. `watch` sees each layer, and may raise.

        What a whole sweep reached is not swept for again, nor is a target if its layers were few enough to keep.
        """
        if self._whole and (target is None or self._whole.layers):
            return self._whole if target is None else self._recalled(self._whole, target)
        survey, least = Survey(), inf
        room = 0 if watch else _KEPT_BITS // self.arena.frame.size
        for seeds in self.seeds:
            paid, sweep, layers = self._paid(seeds), self._sweep(seeds, corridor), {}
            for cost, layer in self._in_lane(seeds, sweep):
                if paid + cost > least:
                    break
                survey.cost = max(survey.cost, cost)
                if watch:
                    watch(layer)
                if (room := room - len(layer)) >= 0:
                    layers[cost] = layer
                if hit := hits(layer, target):
                    survey.hits = [*(survey.hits if paid + cost == least else ()), Arrival(seeds, cost, hit)]
                    least = paid + cost
                    break
            survey.layers[seeds.budget] = layers
            if not survey.reached:
                survey.reached = sweep.seen
                continue
            for node, places in sweep.seen.items():
                add(survey.reached, node, *places)
        if room < 0:
            survey.layers.clear()
        if not (survey.hits or corridor):
            self._whole = survey
        return survey

    def _recalled(self, whole_move: Survey, target: Wanted) -> Survey:
        found: list[Arrival] = []
        for seeds in self.seeds:
            met = ((cost, hits(layer, target)) for cost, layer in whole_move.layers[seeds.budget].items())
            found += islice((Arrival(seeds, cost, hit) for cost, hit in met if hit), 1)
        least = min((self._paid(seeds) + cost for seeds, cost, _ in found), default=inf)
        return replace(whole_move, hits=[each for each in found if self._paid(each.seeds) + each.cost == least])

    def _sweep(self, seeds: Seeds, corridor: Corridor | None) -> Sweep | SmallSweep:
        within = corridor.within(seeds.budget) if corridor else None
        if self.arena.frame.page_of(self.arena.frame.size - 1, 1):
            return Sweep(self.arena, seeds, within=within)
        return SmallSweep(self.open_steps, seeds, within)

    def _in_lane(self, seeds: Seeds, sweep: Iterable[tuple[float, Layer]]) -> Iterator[tuple[float, Layer]]:
        """A helm that is taken out of a layer is not swept on from."""
        if self.lanes is None:
            yield from sweep
        elif lane := self.lanes.get(seeds.budget):
            for cost, layer in sweep:
                lane.trim(cost, layer, self.arena.frame)
                yield cost, layer

    def _paid(self, seeds: Seeds) -> float:
        """What their first words cost, where those make a turn that the order has begun into a wider one."""
        if len(self.seeds) == 1:
            return 0
        graph = next(iter(seeds.places)).graph
        most = max(launch.budget for launch, _, _ in self.origins if launch.node.graph is graph)
        return most - seeds.budget if most < inf else 0

    def trace(self, survey: Survey) -> Traced:
        """The path to one of the survey's hits with the fewest turns, and then the plainest first words."""
        best: tuple[float, int, Traced] | None = None
        for seeds, cost, hit in survey.hits:
            spent, corridor = seeds._replace(budget=cost), self.corridor(union(hit.values()), survey)
            layers = survey.layers.get(seeds.budget) or dict(self._in_lane(seeds, self._sweep(spent, corridor)))
            tracer = Tracer(self.arena, spent, hit, layers)
            fuss, beginnings = tracer.sweep_back()
            for rank, origin in enumerate(self.origins):
                places = common(origin.places, beginnings.get(origin.launch.node, (0, 0)))
                if places[1] and origin.launch.budget == seeds.budget and (fuss, rank) < (best or (inf, 0))[:2]:
                    place = self.arena.frame.first(places)
                    path = Traced(origin._replace(places=place), tracer.walk(origin.launch.node, place, fuss))
                    best = fuss, rank, path
        assert best is not None
        return best[2]

    def plainest(self, target: Wanted, positions: int) -> Traced:
        """The cheapest path to a target among those positions, with no change of sail, band or mode if it can."""
        corridor = self.corridor(positions, self.survey(None))
        unchanged = replace(self, origins=self.origins[:1]) if len(self.origins) > 1 else self
        if (survey := unchanged.survey(target, corridor)).hits:
            return unchanged.trace(survey)
        return self.trace(self.survey(target, corridor))

    def following(self, reached: dict[Node, Places]) -> "MoveSearch":
        """The next move, from every safe ending of this one."""
        carried: dict[Carry, Places] = {}
        safe, next_round, origins = self.arena.safe, self.helms.next_round, []
        for node, places in reached.items():
            if node.ending.kind != "short" and (ends := safe(node, places))[1]:
                add(carried, node.carry, *ends)
        for carry, (offset, bits) in carried.items():
            for footing, stencil in self.arena.footings.items():
                if part := bits & stencil[offset]:
                    for launch in next_round(carry, footing):
                        origins.append(Origin(launch, (offset, part), carry))  # noqa: PERF401
        return self.starting(sorted(origins, key=lambda origin: len(origin.launch.words)))

    def starting(self, origins: list[Origin]) -> "MoveSearch":
        """Another whole move in the same arena."""
        move = MoveSearch(self.arena, self.helms, origins)
        move.open_steps = self.open_steps
        return move

    def only_from(self, stencil: Stencil) -> "MoveSearch":
        origins = (Origin(launch, stencil.of(places), carry) for launch, places, carry in self.origins)
        return self.starting([origin for origin in origins if origin.places[1]])

    def moved_to(self, arena: Arena) -> "MoveSearch":
        """The same move in another arena, which holds all its origins."""
        if arena is self.arena:
            return self
        own, frame = self.arena.frame, arena.frame
        shared = Box(*map(overlap, own.box, frame.box))

        def moved(places: Places) -> Places:
            mask = np.zeros(frame.box.shape, bool)
            cropped(mask, frame.box, shared)[...] = cropped(own.unpack(whole(places)), own.box, shared)
            return frame.paged((0, frame.pack(mask)))

        return MoveSearch(arena, self.helms, [each._replace(places=moved(each.places)) for each in self.origins])

    def path_to(self, origin: Origin, whole_move: Survey) -> Traced:
        """The way to an origin of the following move."""

        def target(node: Node, places: Places) -> Places:
            ends = self.arena.safe(node, common(places, origin.places))
            return ends if ends[1] and node.carry == origin.carry else (0, 0)

        return self.trace(self.survey(target, self.corridor(whole(origin.places), whole_move)))

    def corridor(self, positions: int, survey: Survey) -> Corridor:
        return Corridor(self.arena, positions, survey.reached, survey.cost)


def hits(layer: Layer, target: Wanted | None) -> Layer:
    return {node: hit for node, places in layer.items() if (hit := target(node, places))[1]} if target else {}
